//! What the level does to a character: teleporters, jump pads, hazards and the drop below it.

use super::Character;
use super::tolerance::FALL_DEPTH;
use super::walker::Walker;
use crate::combat::{Cause, Damage};
use crate::level::Trigger;
use crate::math::{Aim, Angle, Vec3, max};
use crate::world::World;

pub(super) fn apply<'a>(world: &mut World<'_>, walkers: impl Iterator<Item = &'a Walker>) {
    let sizes = world.rules.settings().profiles.iter();
    let largest = sizes.map(|it| Vec3::new(it.radius, it.height, it.radius)).reduce(Vec3::highest);
    let is_near_trigger = world.level.triggers().near(largest.unwrap_or_default());
    let bottom = world.level.bounds()[0];
    for walker in walkers {
        let teleported = is_near_trigger(walker.feet) && touch(world, walker);
        if !teleported && (bottom - walker.feet).y > FALL_DEPTH {
            world.damage(&Damage::new(walker.id, f32::MAX, Cause::OutOfWorld));
        }
    }
}

/// True if it was teleported.
fn touch(world: &mut World<'_>, walker: &Walker) -> bool {
    let (id, level) = (walker.id, world.level);
    let profile = world.rules.profile(&walker.character);
    let crouch = walker.character.crouch;
    let centre = walker.feet + Vec3::Y * (0.5 * profile.height_at(crouch));

    // One pool of lava is often many brushes: only the worst of them counts.
    let mut damage_per_second = 0.0;
    for trigger in level.trigger_at(profile.capsule(crouch), centre) {
        match *trigger {
            Trigger::Teleport { feet, yaw } => {
                world.teleport(id, feet, yaw);
                let ahead = Aim { yaw, pitch: Angle::ZERO }.direction();
                world.update(id, |it: &mut Character| {
                    it.velocity = ahead * it.velocity.flat().length()
                });
                return true;
            }
            Trigger::Push { velocity } => world.update(id, |character: &mut Character| {
                character.velocity = Vec3::ZERO;
                character.knock(velocity);
            }),
            Trigger::Hurt { damage_per_second: rate } => {
                damage_per_second = max(damage_per_second, rate)
            }
        }
    }
    if damage_per_second > 0.0 {
        let amount = damage_per_second * world.rules.tick_seconds();
        world.damage(&Damage::new(id, amount, Cause::Hazard));
    }
    false
}
