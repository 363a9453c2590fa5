//! Where a moving sphere first meets a hitbox or a prop, which may itself be moving.

use super::bounds::BoundsCache;
use super::{Bounds, Hitboxes, Zone};
use crate::bodies::sweep_collider;
use crate::geometry::{Capsule, Layers, Surface, Sweep};
use crate::level::Level;
use crate::math::{Position, Vec3};
use crate::world::{
    Claim, EntityId, MAX_ENTITY_WORDS, Moment, Picture, Pose, Rules, Scene, State, Transform, World,
};

/// The pictures at the start and at the end of a passage.
#[derive(Clone, Copy, PartialEq)]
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

/// Whether shots meet an entity by its collider, as it has no hitboxes.
#[inline]
pub(crate) fn is_prop(rules: &Rules, id: EntityId) -> bool {
    rules.kinds.get(id.kind().index()).is_some_and(|spec| spec.poser.is_none())
}

/// Whether a target is the shooter or what they ride, which their shots pass through.
#[inline]
pub(crate) fn is_shooters_own(state: &State, shooter: Option<EntityId>, target: EntityId) -> bool {
    let ride = || state.get::<Transform>(shooter?)?.parent;
    shooter == Some(target) || is_prop(state.rules(), target) && ride() == Some(target)
}

/// An entity's hitboxes in a scene, along the world's axes and relative to its position.
pub(crate) struct Posed {
    pub id: EntityId,
    pub pose: Pose,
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
        Some(Self { id, pose, hitboxes, life })
    }

    /// A point of the world, in the entity's own frame.
    pub fn inward(&self, point: Position) -> Vec3 {
        self.pose.rotation.inverse() * (point - self.pose.position)
    }

    /// From a point to the nearest point of any hitbox.
    pub fn way_to_hitboxes(&self, from: Position) -> Option<Vec3> {
        let ways = self.hitboxes.iter().map(|hitbox| hitbox.way_from(from - self.pose.position));
        ways.min_by(|one, other| one.length_squared().total_cmp(&other.length_squared()))
    }

    fn travel_to(&self, after: Option<&Self>) -> Vec3 {
        after.map_or(Vec3::ZERO, |after| after.pose.position - self.pose.position)
    }

    fn meeting(&self, passage: &Passage, travel: Vec3, fraction: f32, normal: Vec3) -> Meeting {
        let offset = passage.from - self.pose.position;
        Meeting {
            target: self.id,
            surface: None,
            life: self.life,
            hitbox: 0,
            zone: Zone::Torso,
            multiplier: 1.0,
            fraction,
            point: passage.from + passage.delta * fraction,
            local: self.pose.rotation.inverse() * (offset + (passage.delta - travel) * fraction),
            normal,
            direction: passage.delta.normalized().unwrap_or(-normal),
        }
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

/// The first touch of a passage on a hitbox or a prop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    pub target: EntityId,
    /// `None` for a hitbox.
    pub surface: Option<Surface>,
    pub life: u8,
    pub hitbox: u8,
    pub zone: Zone,
    pub multiplier: f32,
    pub fraction: f32,
    /// The centre of the sphere, in the world and in the target's own frame.
    pub point: Position,
    pub local: Vec3,
    pub normal: Vec3,
    pub direction: Vec3,
}

impl Meeting {
    pub fn is_prop(&self) -> bool {
        self.surface.is_some()
    }

    /// The earlier of two. In a tie it is the lower id, whichever was found first.
    pub fn first_of(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        match (one, other) {
            (Some(one), Some(other))
                if (other.fraction, other.target) < (one.fraction, one.target) =>
            {
                Some(other)
            }
            _ => one.or(other),
        }
    }
}

/// The targets, as they go from one scene to another.
#[derive(Clone, Copy)]
pub(crate) struct Lineup<'a> {
    pub level: &'a Level,
    pub bounds: &'a Bounds,
    pub start: Scene<'a>,
    pub end: Scene<'a>,
}

impl<'a> Lineup<'a> {
    pub fn still(level: &'a Level, bounds: &'a Bounds, scene: Scene<'a>) -> Self {
        Self { level, bounds, start: scene, end: scene }
    }

    /// From the history.
    #[inline]
    pub(super) fn during(span: Span, world: &'a World<'_>, cache: &'a mut BoundsCache) -> Self {
        let [start, end] = [span.start, span.end].map(|picture| world.scene(picture));
        Self { level: world.level, bounds: cache.over(world, span), start, end }
    }

    pub fn with(self, claims: &'a [Claim]) -> Self {
        Self { start: Scene { claims, ..self.start }, end: Scene { claims, ..self.end }, ..self }
    }

    /// The first meeting of a passage with an `eligible` target.
    #[inline]
    pub fn meet(&self, passage: &Passage, eligible: impl Fn(EntityId) -> bool) -> Option<Meeting> {
        let mut first = None;
        let mut test = |target: EntityId| {
            if eligible(target) {
                let meeting =
                    self.meet_target(passage, target).filter(|it| it.fraction <= passage.limit);
                first = Meeting::first_of(first, meeting);
            }
        };
        let Scene { claims, reckoned, .. } = self.start;
        let radius = passage.radius + reckoned.slack();
        self.bounds.along(passage.from, passage.delta * passage.limit, radius, &mut test);
        // A claim or a reckoning may have taken a target out of its bounds, with its riders.
        for id in claims.iter().map(|claim| claim.id).chain(reckoned.strays()) {
            test(id);
            self.bounds.riders_of(id).for_each(&mut test);
        }
        first
    }

    /// Each shape keeps its first orientation and slides to its last place, and the sweep is made
    /// relative to it. So nothing tunnels, however fast either of them moves.
    fn meet_target(&self, passage: &Passage, target: EntityId) -> Option<Meeting> {
        let Self { start, end, .. } = *self;
        let before = Posed::new(start, target)?;
        let moves = !start.is(end) && start.from.entity(target)?.continued_in(end.from).is_some();
        let after = if moves { Posed::new(end, target) } else { None };
        match is_prop(start.from.rules(), target) {
            true => {
                meet_collider(passage, &before, after.as_ref(), start, self.level, Layers::SHOTS)
            }
            false => meet_hitboxes(passage, &before, after.as_ref()),
        }
    }
}

pub(super) fn meet_collider(
    passage: &Passage,
    before: &Posed,
    after: Option<&Posed>,
    scene: Scene<'_>,
    level: &Level,
    layers: Layers,
) -> Option<Meeting> {
    let (travel, rotation) = (before.travel_to(after), before.pose.rotation);
    let sweep = Sweep {
        shape: Capsule::sphere(passage.radius),
        start: before.inward(passage.from),
        delta: rotation.inverse() * (passage.delta - travel),
    };
    let buffer = &mut [0; MAX_ENTITY_WORDS];
    let (contact, surface) =
        sweep_collider(scene.entity(before.id, buffer)?, level, &sweep, layers)?;
    let meeting = before.meeting(passage, travel, contact.fraction, rotation * contact.normal);
    Some(Meeting { surface: Some(surface), ..meeting })
}

pub(super) fn meet_hitboxes(
    passage: &Passage,
    before: &Posed,
    after: Option<&Posed>,
) -> Option<Meeting> {
    let (travel, offset) = (before.travel_to(after), passage.from - before.pose.position);
    let touches = (0..).zip(before.hitboxes.iter()).map(|(index, hitbox)| {
        let later = after.and_then(|after| after.hitboxes.get(usize::from(index)));
        let drift = travel + (later.unwrap_or(hitbox).centre() - hitbox.centre());
        let (fraction, normal) = hitbox.sweep(offset, passage.delta - drift, passage.radius)?;
        Some(Meeting {
            hitbox: index,
            zone: hitbox.zone,
            multiplier: hitbox.multiplier,
            ..before.meeting(passage, travel, fraction, normal)
        })
    });
    touches.fold(None, Meeting::first_of)
}
