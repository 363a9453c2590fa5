//! Where a moving sphere first meets a hitbox or a prop, which may itself be moving.

use std::cell::Cell;
use std::ops::Deref;

use super::bounds::BoundsCache;
use super::{Bounds, Hitbox, Hitboxes, Zone};
use crate::bodies::sweep_collider;
use crate::geometry::{Capsule, Layers, Surface, Sweep};
use crate::level::Level;
use crate::math::{Position, Vec3, min};
use crate::world::{
    Claim, Entity, EntityId, MAX_ENTITY_WORDS, Moment, Picture, Pose, Rules, Scene, State,
    Transform, World,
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

/// Where an entity is in a scene, and which life it is living.
pub(crate) struct Stance {
    pub id: EntityId,
    pub pose: Pose,
    pub life: u8,
}

/// The same with its hitboxes, along the world's axes and relative to its position.
pub(crate) struct Posed {
    stance: Stance,
    pub hitboxes: Hitboxes,
}

impl Posed {
    pub fn new(scene: Scene<'_>, id: EntityId) -> Option<Self> {
        let buffer = &mut [0; MAX_ENTITY_WORDS];
        let (entity, mut hitboxes) = (scene.entity(id, buffer)?, Hitboxes::default());
        let stance = Stance::of(entity, scene)?;
        hitboxes.pose(entity, stance.pose.rotation);
        Some(Self { stance, hitboxes })
    }

    /// From a point to the nearest point of any hitbox.
    pub fn way_to_hitboxes(&self, from: Position) -> Option<Vec3> {
        let ways = self.hitboxes.iter().map(|hitbox| hitbox.way_from(from - self.pose.position));
        ways.min_by(|one, other| one.length_squared().total_cmp(&other.length_squared()))
    }
}

impl Deref for Posed {
    type Target = Stance;

    fn deref(&self) -> &Stance {
        &self.stance
    }
}

impl Stance {
    /// `None` if it is dead.
    #[inline(always)]
    fn of(entity: Entity<'_>, scene: Scene<'_>) -> Option<Self> {
        Some(Self { id: entity.id(), life: entity.life()?, pose: scene.pose(entity)? })
    }

    /// A point of the world, in the entity's own frame.
    #[inline]
    pub fn inward(&self, point: Position) -> Vec3 {
        self.pose.rotation.inverse() * (point - self.pose.position)
    }

    /// Meets its collider, as that slides by `travel`.
    #[inline(always)]
    pub fn meet_collider(
        &self,
        passage: &Passage,
        entity: Entity<'_>,
        travel: Vec3,
        level: &Level,
        layers: Layers,
    ) -> Option<Meeting> {
        let rotation = self.pose.rotation;
        let sweep = Sweep {
            shape: Capsule::sphere(passage.radius),
            start: self.inward(passage.from),
            delta: rotation.inverse() * (passage.delta - travel),
        };
        let (contact, surface) = sweep_collider(entity, level, &sweep, layers)?;
        let meeting = self.meeting(passage, travel, contact.fraction, rotation * contact.normal);
        Some(Meeting { surface: Some(surface), ..meeting })
    }

    /// Meets its hitboxes, as it slides by `travel` and each of them goes to its `later` place.
    #[inline]
    pub fn meet_hitboxes(
        &self,
        passage: &Passage,
        hitboxes: &[Hitbox],
        travel: Vec3,
        later: &[Hitbox],
    ) -> Option<Meeting> {
        let (offset, mut first) = (passage.from - self.pose.position, None);
        for (index, hitbox) in hitboxes.iter().enumerate() {
            let drift = travel + (later.get(index).unwrap_or(hitbox).centre() - hitbox.centre());
            if let Some((fraction, normal)) =
                hitbox.sweep(offset, passage.delta - drift, passage.radius)
                && first.is_none_or(|(_, _, first, _)| fraction < first)
            {
                first = Some((index as u8, hitbox, fraction, normal));
            }
        }
        let (hitbox, &Hitbox { zone, multiplier, .. }, fraction, normal) = first?;
        Some(Meeting {
            hitbox,
            zone,
            multiplier,
            ..self.meeting(passage, travel, fraction, normal)
        })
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
        let (start, end) = (world.scene(span.start), world.scene(span.end));
        Self { level: world.level, bounds: cache.over(world, span), start, end }
    }

    pub fn with(self, claims: &'a [Claim]) -> Self {
        Self { start: Scene { claims, ..self.start }, end: Scene { claims, ..self.end }, ..self }
    }

    /// The first meeting of a passage with an `eligible` target.
    #[inline]
    pub fn meet(&self, passage: &Passage, eligible: impl Fn(EntityId) -> bool) -> Option<Meeting> {
        let (mut first, limit) = (None, Cell::new(passage.limit));
        self.each_within(passage, &limit, |id, row| {
            let meet = || Figure::meet([self.start, self.end], (id, row), passage, self.level);
            if let Some(meeting) = eligible(id).then(meet).flatten() {
                limit.set(min(limit.get(), meeting.fraction));
                first = Meeting::first_of(first, Some(meeting));
            }
        });
        first
    }

    /// Visits the targets that a passage may meet, each with its likely row.
    pub(super) fn each_near(&self, passage: &Passage, visit: impl FnMut(EntityId, usize)) {
        self.each_within(passage, &Cell::new(passage.limit), visit);
    }

    /// The same, up to a fraction of the passage that the visitor may lower.
    #[inline]
    fn each_within(
        &self,
        passage: &Passage,
        limit: &Cell<f32>,
        mut visit: impl FnMut(EntityId, usize),
    ) {
        let Scene { claims, reckoned, .. } = self.start;
        let wide = Passage { radius: passage.radius + reckoned.slack(), ..*passage };
        self.bounds.around_passage(&wide, |target| {
            if target.envelope.is_near(&Passage { limit: limit.get(), ..wide }) {
                visit(target.id, target.row as usize);
            }
        });
        // A claim or a reckoning may have taken a target out of its bounds, with its riders.
        for id in claims.iter().map(|claim| claim.id).chain(reckoned.strays()) {
            visit(id, 0);
            self.bounds.riders_of(id).for_each(|rider| visit(rider, 0));
        }
    }
}

/// A target as it goes from one scene to another.
///
/// Each shape keeps its first orientation and slides to its last place, and the sweep is made
/// relative to it. So nothing tunnels, however fast either of them moves.
pub(super) struct Figure {
    pub stance: Stance,
    pub travel: Vec3,
}

impl Figure {
    /// Also gives the target as it is at the start, and adds its hitboxes in each scene to `poses`.
    #[inline(always)]
    pub fn pose<'a>(
        [start, end]: [Scene<'a>; 2],
        (id, row): (EntityId, usize),
        buffer: &'a mut Option<[i32; MAX_ENTITY_WORDS]>,
        [before, after]: &mut [Hitboxes; 2],
    ) -> Option<(Self, Entity<'a>)> {
        let (entity, later_buffer) = (start.from.entity_near(id, row)?, &mut None);
        let later = if start.is(end) { None } else { entity.continued_near(end.from, row) };
        let later =
            later.map(|it| end.show(it, row, later_buffer)).filter(|it| it.life().is_some());
        let entity = start.show(entity, row, buffer);
        let stance = Stance::of(entity, start)?;
        let travel = later
            .and_then(|it| end.position(it))
            .map_or(Vec3::ZERO, |it| it - stance.pose.position);
        if entity.spec.poser.is_some() {
            before.pose(entity, stance.pose.rotation);
            if let Some(later) = later {
                after.pose(later, end.pose(later)?.rotation);
            }
        }
        Some((Self { stance, travel }, entity))
    }

    /// Poses a target for one passage.
    #[inline(never)]
    pub fn meet(
        scenes: [Scene<'_>; 2],
        target: (EntityId, usize),
        passage: &Passage,
        level: &Level,
    ) -> Option<Meeting> {
        let (buffer, mut poses) = (&mut None, [Hitboxes::default(), Hitboxes::default()]);
        let (Self { stance, travel }, entity) = Self::pose(scenes, target, buffer, &mut poses)?;
        let meeting = match entity.spec.poser {
            Some(_) => stance.meet_hitboxes(passage, &poses[0], travel, &poses[1]),
            None => stance.meet_collider(passage, entity, travel, level, Layers::SHOTS),
        };
        meeting.filter(|it| it.fraction <= passage.limit)
    }
}
