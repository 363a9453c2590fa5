//! Rays, sweeps and overlaps for a game's own logic.

use super::envelope::Gauge;
use super::meeting::Posed;
use super::{Meeting, Passage, Zone};
use crate::bodies::overlap_collider;
use crate::geometry::{Capsule, Layers, Surface};
use crate::level::Level;
use crate::math::{Aim, Position, Vec3, max};
use crate::schema::Fields;
use crate::world::{Entity, EntityId, MAX_ENTITY_WORDS, Pose, Scene, State, World};

/// The level, colliders and hitboxes at one time, to be queried.
///
/// A query meets the level and the colliders that are on its layers. On [`Layers::SHOTS`] it meets
/// an entity that has hitboxes by those, as a shot does. `accept` picks the entities that count.
#[derive(Clone, Copy)]
pub struct Space<'a> {
    level: &'a Level,
    scene: Scene<'a>,
}

/// What a player was looking at when they sent an
/// [aimed command](crate::client::Client::send_aimed), as the server accepted it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Seen<'a> {
    /// Where they looked from.
    pub eye: Position,
    /// Which way.
    pub aim: Aim,
    /// The world as they drew it. What they own, and props near them, are as their snapshots had
    /// them, and not as predicted.
    pub space: Space<'a>,
}

/// Something that a query of a [`Space`] met.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Touch {
    /// The entity, or `None` for the level.
    pub target: Option<EntityId>,
    /// For a ray or a sweep, where its centre got to. For an overlap, the target's nearest point.
    pub point: Position,
    /// Out of what it met, at unit length.
    pub normal: Vec3,
    /// From where the query started to `point`, in metres.
    pub distance: f32,
    /// The index and zone of the hitbox, if it met one.
    pub hitbox: Option<(u8, Zone)>,
    /// What it met is made of. `None` for a hitbox.
    pub surface: Option<Surface>,
    pub(super) meeting: Option<Meeting>,
}

impl Touch {
    fn on_entity(meeting: Meeting, from: Position) -> Self {
        let Meeting { target, point, normal, surface, hitbox, zone, .. } = meeting;
        Self {
            target: Some(target),
            point,
            normal,
            distance: (point - from).length(),
            hitbox: surface.is_none().then_some((hitbox, zone)),
            surface,
            meeting: Some(meeting),
        }
    }
}

impl<'a> Space<'a> {
    /// A state in its level, such as a client's view.
    pub fn new(level: &'a Level, state: &'a State) -> Self {
        Self { level, scene: Scene::still(state) }
    }

    /// An entity's `T` at this time.
    pub fn get<T: Fields>(self, id: EntityId) -> Option<T> {
        self.scene.entity(id, &mut [0; MAX_ENTITY_WORDS])?.get()
    }

    /// Where an entity is at this time.
    pub fn pose(self, id: EntityId) -> Option<Pose> {
        self.scene.pose(self.scene.entity(id, &mut [0; MAX_ENTITY_WORDS])?)
    }

    /// The first thing between `from` and `from + delta`.
    pub fn cast_ray(
        self,
        from: Position,
        delta: Vec3,
        layers: Layers,
        accept: impl Fn(Entity<'_>) -> bool,
    ) -> Option<Touch> {
        self.sweep(0.0, from, delta, layers, accept)
    }

    /// The first thing that a sphere meets as its centre moves by `delta`.
    pub fn sweep(
        self,
        radius: f32,
        from: Position,
        delta: Vec3,
        layers: Layers,
        accept: impl Fn(Entity<'_>) -> bool,
    ) -> Option<Touch> {
        let wall = self.level.sweep(Capsule::sphere(radius), from, delta, layers);
        let limit = wall.map_or(1.0, |wall| wall.fraction);
        let passage = Passage { from, delta, radius: max(radius, 0.0), limit };
        let meet = |entity: Entity<'_>| {
            self.meet(
                &Posed::new(self.scene, entity.id())?,
                by_hitboxes(entity, layers),
                &passage,
                layers,
            )
        };
        let meetings =
            self.near(passage, accept).map(|it| meet(it).filter(|it| it.fraction <= limit));
        let on_level = wall.map(|wall| Touch {
            target: None,
            point: from + delta * limit,
            normal: wall.normal,
            distance: delta.length() * limit,
            hitbox: None,
            surface: Some(wall.surface),
            meeting: None,
        });
        meetings.fold(None, Meeting::first_of).map(|it| Touch::on_entity(it, from)).or(on_level)
    }

    /// Every entity that reaches into a sphere, once each and nearest first. Walls hide nothing.
    pub fn overlaps(
        self,
        centre: Position,
        radius: f32,
        layers: Layers,
        accept: impl Fn(Entity<'_>) -> bool,
    ) -> Vec<Touch> {
        let still = Passage { from: centre, delta: Vec3::ZERO, radius, limit: 1.0 };
        let nearest = |entity: Entity<'_>| {
            let posed = Posed::new(self.scene, entity.id())?;
            let way = match by_hitboxes(entity, layers) {
                true => posed.way_to_hitboxes(centre)?,
                false => self.way_to_collider(&posed, centre, radius, layers)?,
            };
            // A little more than the way there, and a little wide, so that it cannot fall short.
            let probe = Passage { delta: way * 1.01, radius: PROBE_RADIUS, ..still };
            (way.length() <= radius)
                .then(|| self.meet(&posed, by_hitboxes(entity, layers), &probe, layers))?
        };
        let mut touches: Vec<Touch> = self
            .near(still, accept)
            .filter_map(nearest)
            .map(|it| Touch::on_entity(it, centre))
            .collect();
        touches.sort_by(|one, other| one.distance.total_cmp(&other.distance));
        touches
    }

    /// From a point towards the nearest point of a collider. From inside, into it.
    fn way_to_collider(
        self,
        posed: &Posed,
        from: Position,
        radius: f32,
        layers: Layers,
    ) -> Option<Vec3> {
        let buffer = &mut [0; MAX_ENTITY_WORDS];
        let (entity, local) = (self.scene.entity(posed.id, buffer)?, posed.inward(from));
        let overlap = overlap_collider(entity, self.level, Capsule::sphere(radius), local, layers)?;
        Some(posed.pose.rotation * overlap.normal * -max(radius - overlap.depth, PROBE_RADIUS))
    }

    fn meet(
        self,
        posed: &Posed,
        by_hitboxes: bool,
        passage: &Passage,
        layers: Layers,
    ) -> Option<Meeting> {
        if by_hitboxes {
            return posed.meet_hitboxes(passage, &posed.hitboxes, Vec3::ZERO, &[]);
        }
        let buffer = &mut [0; MAX_ENTITY_WORDS];
        posed.meet_collider(
            passage,
            self.scene.entity(posed.id, buffer)?,
            Vec3::ZERO,
            self.level,
            layers,
        )
    }

    /// The accepted entities that a passage might touch, in order of id.
    fn near(
        self,
        passage: Passage,
        accept: impl Fn(Entity<'_>) -> bool,
    ) -> impl Iterator<Item = Entity<'a>> {
        let Scene { from, to, reckoned, .. } = self.scene;
        let passage = Passage { radius: passage.radius + reckoned.slack(), ..passage };
        let strayed = move |id: EntityId| reckoned.get(id).is_some_and(|it| it.strayed);
        let targets = Gauge::all(self.level, from, [Some(to), None])
            .flat_map(|gauge| gauge.entities().enumerate().map(move |it| (gauge, it)));
        let near = targets.filter(move |&(gauge, (row, entity))| {
            let is_near = gauge.holding(row, entity).is_some_and(|it| it.is_near(&passage));
            (is_near || strayed(entity.id()) || gauge.parent(entity).is_some_and(strayed))
                && accept(entity)
        });
        near.map(|(_, (_, entity))| entity)
    }
}

/// The radius of the sweep that finds an overlap's nearest point, in metres: two grid steps.
const PROBE_RADIUS: f32 = 0.0005;

fn by_hitboxes(entity: Entity<'_>, layers: Layers) -> bool {
    entity.spec.poser.is_some() && layers.intersects(Layers::SHOTS)
}

impl World<'_> {
    /// The world as it is now, to query.
    pub fn space(&self) -> Space<'_> {
        Space::new(self.level, self.state)
    }

    /// What the player saw, while [`Hooks::command`](crate::world::Hooks::command) has one of their
    /// [aimed commands](crate::client::Client::send_aimed). Their client and the server get the
    /// same answers from it.
    pub fn seen(&self) -> Option<Seen<'_>> {
        let sight = self.sight?;
        let scene = self.scene(sight.picture);
        Some(Seen { eye: sight.origin, aim: sight.aim, space: Space { level: self.level, scene } })
    }
}
