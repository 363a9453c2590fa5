//! Where a moving sphere first meets a hitbox or a prop, which may itself be moving.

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
    #[inline]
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
        Self::within(cache.over(world, span), span, world)
    }

    #[inline]
    fn within(bounds: &'a Bounds, span: Span, world: &'a World<'_>) -> Self {
        Self {
            level: world.level,
            bounds,
            start: world.scene(span.start),
            end: world.scene(span.end),
        }
    }

    pub fn with(self, claims: &'a [Claim]) -> Self {
        Self { start: Scene { claims, ..self.start }, end: Scene { claims, ..self.end }, ..self }
    }

    /// The first meeting of a passage with an `eligible` target.
    #[inline]
    pub fn meet(&self, passage: &Passage, eligible: impl Fn(EntityId) -> bool) -> Option<Meeting> {
        let Scene { claims, reckoned, .. } = self.start;
        let meet = |target| self.meet_target(passage, target, &eligible);
        let mut first = self.bounds.first_along(passage, reckoned.slack(), meet);
        // A claim or a reckoning may have taken a target out of its bounds, with its riders.
        for id in claims.iter().map(|claim| claim.id).chain(reckoned.strays()) {
            for target in [id].into_iter().chain(self.bounds.riders_of(id)) {
                first = Meeting::first_of(first, meet((target, 0)));
            }
        }
        first
    }

    /// Each shape keeps its first orientation and slides to its last place, and the sweep is made
    /// relative to it. So nothing tunnels, however fast either of them moves.
    #[inline(never)]
    fn meet_target(
        &self,
        passage: &Passage,
        (id, row): (EntityId, usize),
        eligible: &dyn Fn(EntityId) -> bool,
    ) -> Option<Meeting> {
        let Self { start, end, level, .. } = *self;
        let has_hitboxes = !is_prop(start.from.rules(), id);
        // Asking costs more than missing a prop does, and less than posing hitboxes.
        if has_hitboxes && !eligible(id) {
            return None;
        }
        let (entity, mut buffers) = (start.from.entity_near(id, row)?, (None, None));
        let later = if start.is(end) { None } else { entity.continued_near(end.from, row) };
        let later =
            later.map(|it| end.show(it, row, &mut buffers.1)).filter(|it| it.life().is_some());
        let entity = start.show(entity, row, &mut buffers.0);
        let stance = Stance::of(entity, start)?;
        let travel = later
            .and_then(|it| end.position(it))
            .map_or(Vec3::ZERO, |it| it - stance.pose.position);
        if !has_hitboxes {
            return stance
                .meet_collider(passage, entity, travel, level, Layers::SHOTS)
                .filter(|it| it.fraction <= passage.limit && eligible(id));
        }
        let (mut before, mut after) = (Hitboxes::default(), Hitboxes::default());
        before.pose(entity, stance.pose.rotation);
        if let Some(later) = later {
            after.pose(later, end.pose(later)?.rotation);
        }
        stance
            .meet_hitboxes(passage, &before, travel, &after)
            .filter(|it| it.fraction <= passage.limit)
    }
}

impl Bounds {
    /// The first of the meetings with the targets whose bounds come within `slack` of a passage.
    #[inline(always)]
    fn first_along(
        &self,
        passage: &Passage,
        slack: f32,
        meet: impl Fn((EntityId, usize)) -> Option<Meeting>,
    ) -> Option<Meeting> {
        let (mut first, mut limit) = (None, passage.limit);
        let wide = Passage { radius: passage.radius + slack, ..*passage };
        self.around_passage(&wide, |target| {
            if target.sphere.is_near(&Passage { limit, ..wide })
                && let Some(meeting) = meet((target.id, target.row))
            {
                (first, limit) =
                    (Meeting::first_of(first, Some(meeting)), min(limit, meeting.fraction));
            }
        });
        first
    }
}

impl BoundsCache {
    /// As [`Lineup::meet`], from the history. Most steps of a flight come near nothing, and so need
    /// no scene.
    #[inline(always)]
    pub fn meet(
        &mut self,
        span: Span,
        world: &World<'_>,
        passage: &Passage,
        eligible: &dyn Fn(EntityId) -> bool,
    ) -> Option<Meeting> {
        let bounds = self.over(world, span);
        let lineup = || Lineup::within(bounds, span, world);
        if span.start.has_reckonings() {
            return lineup().meet(passage, eligible);
        }
        bounds.first_along(passage, 0.0, |target| lineup().meet_target(passage, target, eligible))
    }
}
