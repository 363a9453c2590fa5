//! Where a moving sphere first meets a hitbox that may itself be moving.

use super::bounds::BoundsCache;
use super::{Bounds, Hitboxes, Zone};
use crate::math::{Position, Vec3};
use crate::world::{EntityId, MAX_ENTITY_WORDS, Moment, Picture, Scene, World};

/// The pictures at the start and at the end of a passage.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub start: Picture,
    pub end: Picture,
}

impl Span {
    /// Nothing moves.
    pub fn still(picture: Picture) -> Self {
        Self { start: picture, end: picture }
    }

    /// The one tick that ends at `end`.
    pub fn tick_until(end: Moment) -> Self {
        Self { start: Picture::at(end.shifted(-Moment::PARTS)), end: Picture::at(end) }
    }
}

/// An entity's hitboxes in a scene, along the world's axes and relative to `origin`.
pub(super) struct Posed {
    pub origin: Position,
    pub hitboxes: Hitboxes,
    pub life: u8,
}

impl Posed {
    pub fn new(scene: Scene<'_>, id: EntityId) -> Option<Self> {
        let buffer = &mut [0; MAX_ENTITY_WORDS];
        let entity = scene.entity(id, buffer)?;
        let (life, pose) = (entity.life()?, scene.pose(entity)?);
        let mut hitboxes = entity.hitboxes();
        hitboxes.turn(pose.rotation);
        Some(Self { origin: pose.position, hitboxes, life })
    }
}

/// The straight move of a ray or a sphere.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passage {
    pub from: Position,
    pub delta: Vec3,
    pub radius: f32,
    /// The fraction of the move at which the level stops it.
    pub limit: f32,
}

/// The first touch of a passage on a hitbox.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    pub target: EntityId,
    pub life: u8,
    pub hitbox: u8,
    pub zone: Zone,
    pub multiplier: f32,
    pub fraction: f32,
    /// The centre of the sphere.
    pub point: Position,
    pub normal: Vec3,
    pub direction: Vec3,
}

impl Meeting {
    pub fn first_of(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        match (one, other) {
            (Some(one), Some(other)) if other.fraction < one.fraction => Some(other),
            _ => one.or(other),
        }
    }
}

impl Passage {
    /// Finds the first meeting with an `eligible` target, as the targets go from `start` to `end`.
    pub fn meet(
        &self,
        bounds: &Bounds,
        [start, end]: [Scene<'_>; 2],
        eligible: impl Fn(EntityId) -> bool,
    ) -> Option<Meeting> {
        let mut first = None;
        bounds.along(self.from, self.delta * self.limit, self.radius, |target| {
            if eligible(target) {
                first = Meeting::first_of(first, self.meet_target(target, start, end));
            }
        });
        first
    }

    /// The same, against the history.
    #[inline]
    pub(super) fn meet_during(
        &self,
        span: Span,
        world: &World<'_>,
        cache: &mut BoundsCache,
        eligible: impl Fn(EntityId) -> bool,
    ) -> Option<Meeting> {
        let scenes = [span.start, span.end].map(|picture| world.history.scene(picture, world));
        self.meet(cache.over(world, span), scenes, eligible)
    }

    /// Each hitbox keeps its first orientation and slides to its last place, and the sweep is
    /// made relative to it. So nothing tunnels, however fast either of them moves.
    fn meet_target(&self, target: EntityId, start: Scene<'_>, end: Scene<'_>) -> Option<Meeting> {
        let before = Posed::new(start, target)?;
        let moves = !start.is(end) && start.from.entity(target)?.continued_in(end.from).is_some();
        let after = if moves { Posed::new(end, target) } else { None };
        let offset = self.from - before.origin;

        let mut first = None;
        for (index, hitbox) in before.hitboxes.iter().enumerate() {
            let drift = after.as_ref().map_or(Vec3::ZERO, |after| {
                let later = after.hitboxes.get(index).unwrap_or(hitbox);
                (after.origin - before.origin) + (later.centre() - hitbox.centre())
            });
            let touch = hitbox.sweep(offset, self.delta - drift, self.radius);
            let meeting =
                touch.filter(|(fraction, _)| *fraction <= self.limit).map(|(fraction, normal)| {
                    Meeting {
                        target,
                        life: before.life,
                        hitbox: index as u8,
                        zone: hitbox.zone,
                        multiplier: hitbox.multiplier,
                        fraction,
                        point: self.from + self.delta * fraction,
                        normal,
                        direction: self.delta.normalized().unwrap_or(-normal),
                    }
                });
            first = Meeting::first_of(first, meeting);
        }
        first
    }
}
