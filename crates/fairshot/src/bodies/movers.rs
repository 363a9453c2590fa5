//! The level's lifts, doors and platforms, as entities.

use super::{Collider, ModelId, collider_radius};
use crate::level::{Cue, Mover};
use crate::math::{Position, Vec3};
use crate::motion::Character;
use crate::schema::Fields;
use crate::world::{Entity, EntityId, Kind, Rules, Transform, World};

/// A door opens for a character within this many metres of it: half a second's walk.
const DOOR_RANGE: f32 = 2.5;

/// A mover is blocked by what it has gone this far into, in metres, and is still heading for.
const CRUSH_DEPTH: f32 = 0.02;

/// Where along its route an entity of [`Kind::MOVER`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
#[non_exhaustive]
pub struct Transit {
    /// Its index in [`Level::movers`](crate::level::Level::movers).
    pub mover: u16,
    /// In ticks of travel from home.
    #[field(range = 0..=i32::MAX)]
    progress: i32,
    /// The ticks before it moves on.
    wait: u16,
    outbound: bool,
    /// It was blocked, and heeds no cue until it gets to an end.
    retreating: bool,
}

impl Transit {
    fn advance(&mut self, mover: &Mover, cued: bool, rules: &Rules) {
        let (route, length) = (mover.route(), length(mover, rules));
        let wait = rules.ticks(route.wait) as u16;
        if cued && self.progress == length {
            self.wait = wait.max(1);
        } else if cued && !self.retreating && (route.cue == Cue::Approach || self.progress == 0) {
            self.outbound = true;
        }
        if self.wait > 0 {
            self.wait -= 1;
            return;
        }
        self.outbound |= route.cue == Cue::Always && self.progress == 0;
        self.progress =
            self.progress.saturating_add(if self.outbound { 1 } else { -1 }).clamp(0, length);
        if self.progress == length || self.progress == 0 {
            let pauses = self.progress == length || route.cue == Cue::Always || self.retreating;
            (self.outbound, self.retreating, self.wait) =
                (false, false, if pauses { wait } else { 0 });
        }
    }
}

/// A living character, on foot or riding, for whom doors open and lifts set off.
pub(super) struct Caller {
    centre: Position,
    /// Of its vehicle.
    reach: f32,
    support: Option<EntityId>,
}

impl Caller {
    fn of(world: &World<'_>, entity: Entity<'_>) -> Option<Self> {
        let centre = world.pose_of(entity)?.position + Vec3::Y * entity.capsule()?.half_extents().y;
        let ride = entity.get::<Transform>()?.parent.and_then(|parent| world.entity(parent));
        let reach = ride.and_then(|ride| collider_radius(ride, world.level)).unwrap_or(0.0);
        let support = entity.get::<Character>().filter(|it| it.grounded && ride.is_none());
        Some(Self { centre, reach, support: support.and_then(|character| character.support) })
    }
}

/// In ticks.
fn length(mover: &Mover, rules: &Rules) -> i32 {
    rules.ticks(mover.route().travel.length() / mover.route().speed).max(1)
}

pub(crate) fn spawn_movers(world: &mut World<'_>) {
    for (index, mover) in (0..).zip(world.level.movers()) {
        let Some(id) = world.insert(EntityId::from_serial(Kind::MOVER, index.into()), None) else {
            return;
        };
        world.set(id, &Transform::at(mover.home()));
        world.set(id, &Transit { mover: index, ..Transit::default() });
        world.set(id, &Collider::new(ModelId::default()));
    }
}

/// Decides where each mover will be at the end of the tick. It gets there once its contacts are found.
pub(super) fn advance(world: &mut World<'_>, callers: &mut Vec<Caller>) {
    callers.clear();
    if !world.level.movers().is_empty() {
        callers.extend(world.with::<Character>().filter_map(|entity| Caller::of(world, entity)));
    }
    world.for_each(Kind::MOVER, |world, id| {
        let solid = world.get::<Collider>(id).is_some_and(|collider| collider.solid);
        let Some(mut transit) = world.get::<Transit>(id).filter(|_| solid) else { return };
        let Some(mover) = world.level.movers().get(usize::from(transit.mover)) else { return };
        let is_near = |position: Position, reach: f32| {
            let outside = (position - mover.home()).abs() - mover.half_extents();
            outside.highest(Vec3::ZERO).length_squared()
                < (DOOR_RANGE + reach) * (DOOR_RANGE + reach)
        };
        let cued = match mover.route().cue {
            Cue::Always => false,
            Cue::Rider => callers.iter().any(|caller| caller.support == Some(id)),
            Cue::Approach => callers.iter().any(|caller| is_near(caller.centre, caller.reach)),
        };
        transit.advance(mover, cued, world.rules);
        world.set(id, &transit);
    });
}

/// Where a mover's progress puts it.
pub(super) fn goal(world: &World<'_>, id: EntityId) -> Option<Position> {
    let transit = world.get::<Transit>(id)?;
    let mover = world.level.movers().get(usize::from(transit.mover))?;
    let share = transit.progress as f32 / length(mover, world.rules) as f32;
    Some(mover.home() + mover.route().travel * share)
}

/// Moves a mover to its goal, and returns that. One that was blocked turns back on the next tick.
pub(super) fn arrive(world: &mut World<'_>, id: EntityId, blocked: bool) -> Position {
    let position = goal(world, id).unwrap_or_default();
    let Some(words) = world.state.part_mut::<Transform>(id) else { return position };
    let before = Transform::read(words);
    Transform { position, ..before }.write(words);
    let movers = world.level.movers();
    world.update(id, |transit: &mut Transit| {
        if let Some(mover) = movers.get(usize::from(transit.mover)).filter(|_| blocked) {
            let outbound = (position - before.position).dot(mover.route().travel) < 0.0;
            *transit = Transit { outbound, wait: 0, retreating: true, ..*transit };
        }
    });
    position
}

/// Whether a mover is blocked by something that is `depth` inside it, and would leave along `normal`.
pub(super) fn crushes(velocity: Vec3, normal: Vec3, depth: f32, allowance: f32) -> bool {
    depth > CRUSH_DEPTH + allowance && velocity.dot(normal) > 0.5 * velocity.length()
}
