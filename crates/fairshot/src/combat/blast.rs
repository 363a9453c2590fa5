//! Damage and knockback around a detonation.

use super::bounds::BoundsCache;
use super::meeting::{Posed, Span};
use super::{Cause, Damage, Round};
use crate::geometry::Layers;
use crate::math::{Vec3, min};
use crate::motion::Character;
use crate::world::{EntityId, Picture, Scene, World};

/// The mass that a weapon's knockback is stated for, in kilograms.
const REFERENCE_MASS: f32 = 80.0;

/// Blasts everyone but the shooter, where they were in `picture`.
pub(super) fn detonate(
    world: &mut World<'_>,
    cache: &mut BoundsCache,
    round: &Round,
    picture: Picture,
) {
    let Some(blast) = world.rules.weapon(round.weapon).and_then(|weapon| weapon.blast) else {
        return;
    };
    let bounds = cache.over(world, Span::still(picture));
    bounds.along(round.flight.0.position(), Vec3::ZERO, blast.radius, |target| {
        if Some(target) != round.shooter
            && let Some(posed) = Posed::new(world.history.scene(picture, world), target)
        {
            blow(world, round, target, &posed);
        }
    });
}

/// Blasts the shooter, where they are now. That needs no history, so their client predicts it
/// exactly, and a rocket jump is the same at any lag.
pub(super) fn throw_shooter(world: &mut World<'_>, round: &Round) {
    if let Some(shooter) = round.shooter
        && let Some(posed) = Posed::new(Scene::still(world), shooter)
    {
        blow(world, round, shooter, &posed);
    }
}

/// The force falls linearly to the nearest hitbox. Walls take away the share of the hitboxes
/// whose centres they hide.
fn blow(world: &mut World<'_>, round: &Round, target: EntityId, posed: &Posed) {
    let Some(blast) = world.rules.weapon(round.weapon).and_then(|weapon| weapon.blast) else {
        return;
    };
    let centre = round.flight.0.position();
    let local = centre - posed.origin;
    let distance =
        posed.hitboxes.iter().fold(blast.radius, |least, it| min(least, it.distance(local)));
    let same_life = world.entity(target).and_then(|entity| entity.life()) == Some(posed.life);
    if distance >= blast.radius || !same_life {
        return;
    }
    let ways = posed.hitboxes.iter().map(|hitbox| hitbox.centre() - local);
    let open = ways.filter(|way| world.level.cast_ray(centre, *way, Layers::SHOTS).is_none());
    let (exposed, outward) =
        open.fold((0.0, Vec3::ZERO), |(count, sum), way| (count + 1.0, sum + way));
    let force = (1.0 - distance / blast.radius) * exposed / posed.hitboxes.len() as f32;
    if force <= 0.0 {
        return;
    }

    let rules = world.rules;
    world.update(target, |character: &mut Character| {
        let speed = blast.knockback * force * REFERENCE_MASS / rules.profile(character).mass;
        character.knock(outward.normalized().unwrap_or(Vec3::Y) * speed);
    });
    let share = if Some(target) == round.shooter { blast.self_damage } else { 1.0 };
    let damage = Damage::new(target, blast.damage * force * share, Cause::Blast(round.weapon));
    world.damage(&Damage { attacker: round.shooter, ..damage });
}
