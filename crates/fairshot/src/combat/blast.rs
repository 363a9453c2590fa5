//! Damage and knockback around a detonation.

use super::bounds::BoundsCache;
use super::hit::shove;
use super::meeting::{Posed, Span};
use super::{Cause, Damage, Lineup, Passage, is_prop};
use crate::bodies::{Collider, overlap_collider};
use crate::geometry::{Capsule, Layers};
use crate::math::{Position, Vec3, min};
use crate::motion::Character;
use crate::weapons::{Blast, WeaponId};
use crate::world::{EntityId, MAX_ENTITY_WORDS, Picture, World};

/// The mass that a weapon's knockback is stated for, in kilograms.
const REFERENCE_MASS: f32 = 80.0;

/// A weapon's blast going off.
#[derive(Clone, Copy)]
pub(super) struct Burst {
    pub weapon: WeaponId,
    pub centre: Position,
    pub shooter: Option<EntityId>,
}

/// What a blast does to one target.
pub(super) struct Blow {
    target: EntityId,
    /// From 1 at the centre to 0 at the radius, less what is shielded.
    force: f32,
    direction: Vec3,
    /// Where it lands, in the target's own frame.
    local: Vec3,
}

struct Detonation<'a> {
    centre: Position,
    radius: f32,
    lineup: Lineup<'a>,
}

/// Blasts the `chosen` targets, where they were in `picture`.
///
/// Every blow is measured before any lands, so cover shields from the blast that breaks it.
pub(super) fn detonate(
    world: &mut World<'_>,
    (cache, blows): (&mut BoundsCache, &mut Vec<Blow>),
    burst: Burst,
    picture: Picture,
    chosen: impl Fn(EntityId) -> bool,
) {
    let Some(blast) = world.rules.weapon(burst.weapon).and_then(|weapon| weapon.blast) else {
        return;
    };
    /// Room from the first blast on, so that a later one in a full server's crowd allocates nothing.
    const ROOM: usize = 128;
    blows.reserve(ROOM);
    let lineup = Lineup::during(Span::still(picture), world, cache);
    let detonation = Detonation { centre: burst.centre, radius: blast.radius, lineup };
    lineup.bounds.along(detonation.centre, Vec3::ZERO, blast.radius, |target| {
        let posed = chosen(target).then(|| Posed::new(lineup.start, target)).flatten();
        let same_life =
            |posed: &Posed| world.entity(target).and_then(|it| it.life()) == Some(posed.life);
        blows.extend(posed.filter(same_life).and_then(|posed| {
            match is_prop(world.rules, target) {
                true => detonation.on_prop(target, &posed),
                false => detonation.on_hitboxes(target, &posed),
            }
        }));
    });
    blows.sort_unstable_by_key(|blow| blow.target);
    blows
        .drain(..)
        .filter(|blow| blow.force > 0.0)
        .for_each(|blow| blow.land(world, burst, &blast));
}

impl Detonation<'_> {
    /// The force falls linearly to the nearest hitbox. Walls and props take away the share of the
    /// hitboxes whose centres they hide.
    fn on_hitboxes(&self, target: EntityId, posed: &Posed) -> Option<Blow> {
        let centre = self.centre - posed.pose.position;
        let distance =
            posed.hitboxes.iter().fold(self.radius, |least, it| min(least, it.distance(centre)));
        let ways = posed.hitboxes.iter().map(|hitbox| hitbox.centre() - centre);
        let open = ways.filter(|way| distance < self.radius && self.reaches(*way, target));
        let (exposed, outward) =
            open.fold((0.0, Vec3::ZERO), |(count, sum), way| (count + 1.0, sum + way));
        (exposed > 0.0).then(|| Blow {
            target,
            force: (1.0 - distance / self.radius) * exposed / posed.hitboxes.len() as f32,
            direction: outward.normalized().unwrap_or(Vec3::Y),
            local: Vec3::ZERO,
        })
    }

    /// The force falls linearly to the prop's nearest point, and is all or nothing.
    fn on_prop(&self, target: EntityId, posed: &Posed) -> Option<Blow> {
        let buffer = &mut [0; MAX_ENTITY_WORDS];
        let centre = posed.inward(self.centre);
        let (prop, ball) =
            (self.lineup.start.entity(target, buffer)?, Capsule::sphere(self.radius));
        let overlap = overlap_collider(prop, self.lineup.level, ball, centre, Layers::SHOTS)?;
        let force = min(overlap.depth / self.radius, 1.0);
        let (direction, distance) =
            (posed.pose.rotation * -overlap.normal, self.radius * (1.0 - force));
        // Stopping short keeps a flush neighbour, or the floor, from hiding a shared edge.
        self.reaches(direction * (0.98 * distance), target).then(|| Blow {
            target,
            force,
            direction,
            local: centre - overlap.normal * distance,
        })
    }

    fn reaches(&self, way: Vec3, target: EntityId) -> bool {
        let ray = Passage { from: self.centre, delta: way, radius: 0.0, limit: 1.0 };
        let is_shield =
            |other: EntityId| other != target && is_prop(self.lineup.start.from.rules(), other);
        // A prop that has moved over the centre since the impact must not smother the blast.
        self.lineup.level.cast_ray(self.centre, way, Layers::SHOTS).is_none()
            && self.lineup.meet(&ray, is_shield).is_none_or(|shield| shield.fraction == 0.0)
    }
}

impl Blow {
    fn land(&self, world: &mut World<'_>, burst: Burst, blast: &Blast) {
        let share = if Some(self.target) == burst.shooter { blast.self_damage } else { 1.0 };
        let damage =
            Damage::new(self.target, blast.damage * self.force * share, Cause::Blast(burst.weapon));
        let (rules, change) = (world.rules, self.direction * (blast.knockback * self.force));
        world.update(self.target, |character: &mut Character| {
            character.knock(change * (REFERENCE_MASS / rules.profile(character).mass));
        });
        world.damage(&Damage { attacker: burst.shooter, ..damage });
        // After the damage, so that what it has knocked loose flies. A light body catches less of
        // the blast, and goes no faster than a character would.
        if let Some(model) = world.get::<Collider>(self.target).and_then(|it| rules.model(it.model))
        {
            shove(world, self.target, change * min(model.mass(), REFERENCE_MASS), self.local);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use super::*;
    use crate::bodies::{Model, ModelId};
    use crate::level::Level;
    use crate::math::Quat;
    use crate::world::{
        History, Hooks, Kind, KindSpec, Record, Rules, Settings, Simulation, State, Tick,
    };

    /// A long row of posts, numbered out of turn, and a rocket beside its middle on every tick.
    struct Fence {
        posts: (Kind, ModelId),
        rocket: WeaponId,
        hurt: Arc<Mutex<Vec<EntityId>>>,
    }

    impl Hooks for Fence {
        fn started(&self, world: &mut World<'_>) {
            for place in (0..300).map(|post| post * 7 % 300) {
                // The widest gap is in the middle, which is where the broad phase cuts the row.
                let along = 0.3 * f64::from(place - 150) + if place < 150 { 0.0 } else { 0.2 };
                let (kind, model) = self.posts;
                world.place(kind, model, Position::new(along, 50.0, 0.0), Quat::IDENTITY);
            }
        }

        fn end_tick(&self, world: &mut World<'_>) {
            world.blast(EntityId::MATCH, self.rocket, Position::new(0.0, 50.0, 1.0));
        }

        fn damaged(&self, _: &mut World<'_>, damage: &Damage) {
            self.hurt.lock().unwrap().push(damage.target);
        }
    }

    #[test]
    fn blast_in_a_wide_world_hurts_in_order_of_id_however_its_targets_are_grouped() {
        let (mut rules, hurt) = (Rules::builder(Settings::default()), Arc::default());
        let post = rules.model(Model::cuboid(Vec3::splat(0.02), 1.0).unwrap());
        let posts = (rules.kind(KindSpec::collider("post").limit(300)), post);
        let rocket = rules.settings().weapons.find("rocket").unwrap();
        rules.hooks(Fence { posts, rocket, hurt: Arc::clone(&hurt) });
        let rules = rules.build().unwrap();
        let mut simulation = Simulation::new(Arc::new(Level::builder().build().unwrap()));
        let (mut state, mut history) = (State::new(&rules, Tick(0)), History::new(&rules));
        for tick in 0..10 {
            simulation.step(&mut state, &mut history, &Record::default());
            let hurt = std::mem::take(&mut *hurt.lock().unwrap());
            assert!(hurt.len() > 10 && hurt.is_sorted(), "tick {tick}: {hurt:?}");
        }
    }
}
