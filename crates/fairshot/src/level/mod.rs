//! The collision world that a match is played in.
//!
//! A [`Level`] is fixed geometry, the places where characters start, and volumes that act on
//! whoever touches them. It comes from a file, from code, or built in:
//!
//! ```
//! use fairshot::geometry::Layers;
//! use fairshot::level::Level;
//! use fairshot::math::{Angle, Position, Vec3};
//!
//! let level = Level::builder()
//!     .cuboid(Position::new(0.0, -0.5, 0.0), Vec3::new(20.0, 0.5, 20.0))
//!     .spawn(Position::ORIGIN, Angle::ZERO)
//!     .build()?;
//! let hit = level.cast_ray(Position::new(0.0, 2.0, 0.0), Vec3::Y * -4.0, Layers::SHOTS);
//! assert_eq!(hit.unwrap().point, Position::ORIGIN);
//! # Ok::<(), fairshot::level::LevelError>(())
//! ```

mod arena;
mod baked;
mod builder;
mod crossings;
mod description;
mod draft;
mod error;
#[cfg(feature = "gltf")]
pub(crate) mod gltf;
#[cfg(feature = "png")]
mod image;
mod limits;
mod load;
#[cfg(feature = "map")]
mod map;
mod mover;
mod parts;
mod solid;
mod spawning;
mod terrain;
mod trigger;
mod walk;

use std::fmt;
use std::sync::OnceLock;

pub use self::builder::{LevelBuilder, Prefab};
pub use self::crossings::Crossing;
pub use self::error::LevelError;
#[cfg(any(feature = "gltf", feature = "replay"))]
pub(crate) use self::limits::FILE_BYTES;
pub(crate) use self::limits::MOVERS as MAX_MOVERS;
pub use self::load::LevelLoader;
#[cfg(feature = "gltf")]
pub(crate) use self::load::read_file;
pub use self::mover::{Cue, Mover, Route};
pub use self::solid::Solid;
pub use self::terrain::Terrain;
pub use self::trigger::Trigger;
use self::trigger::Triggers;
use crate::geometry::{Capsule, Contact, Layers, Nearby, StaticGeometry, Surface, Sweep};
use crate::math::{Angle, Position, Vec3};

/// Fixed geometry, spawns and triggers. It never changes, so any number of matches can share one.
pub struct Level {
    geometry: StaticGeometry,
    triggers: Triggers,
    spawns: Vec<Spawn>,
    movers: Vec<Mover>,
    materials: Vec<String>,
    warnings: Vec<String>,
    source: SourceCounts,
    fingerprint: OnceLock<u64>,
}

/// A place to start, with room for a standing default character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spawn {
    /// The lowest point of the character.
    pub feet: Position,
    /// The way it faces.
    pub yaw: Angle,
}

/// Where a ray or a sweep first meets the level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelHit {
    /// How much of the move was made, from 0 to 1.
    pub fraction: f32,
    /// The unit vector out of the surface.
    pub normal: Vec3,
    /// The point of the surface that was touched.
    pub point: Position,
    /// What was touched.
    pub surface: Surface,
}

/// What a level's file held, before anything was skipped or added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceCounts {
    /// Brushes of every class, solid or not. For a level from code, its boxes and hulls.
    pub brushes: usize,
    /// Triangles of every mesh instance, with or without area.
    pub triangles: usize,
    /// Deathmatch starts, or other starts if there are none.
    pub spawns: usize,
    /// Cells of terrain, holes included.
    pub terrain_cells: usize,
    /// Placings of prefabs. What a prefab is made of counts once among the brushes and triangles.
    pub instances: usize,
}

impl LevelHit {
    #[inline]
    pub(crate) fn new(origin: Position, (contact, surface): (Contact, Surface)) -> Self {
        let Contact { fraction, normal, point } = contact;
        Self { fraction, normal, point: origin + point, surface }
    }
}

impl Level {
    /// Starts a level made from code.
    pub fn builder() -> LevelBuilder {
        LevelBuilder::new()
    }

    /// The places to start. There is always at least one.
    pub fn spawns(&self) -> &[Spawn] {
        &self.spawns
    }

    /// Its lifts, doors and platforms.
    #[inline]
    pub fn movers(&self) -> &[Mover] {
        &self.movers
    }

    /// The lowest and the highest corner of a box around all that is solid.
    pub fn bounds(&self) -> [Position; 2] {
        self.geometry.bounds().unwrap_or_default()
    }

    /// What was skipped or made up while loading, with its place in the file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What the level's file held.
    pub fn source_counts(&self) -> SourceCounts {
        self.source
    }

    /// The names of the file's textures or materials, indexed by [`Surface::material`].
    /// The first is empty, and stands for a surface that has none.
    pub fn materials(&self) -> &[String] {
        &self.materials
    }

    /// The first surface on any of `layers` between `from` and `from + delta`.
    #[inline]
    pub fn cast_ray(&self, from: Position, delta: Vec3, layers: Layers) -> Option<LevelHit> {
        self.sweep(Capsule::POINT, from, delta, layers)
    }

    /// The first surface on any of `layers` that `shape` meets as its centre moves by `delta`.
    #[inline]
    pub fn sweep(
        &self,
        shape: Capsule,
        centre: Position,
        delta: Vec3,
        layers: Layers,
    ) -> Option<LevelHit> {
        let sweep = Sweep { shape, start: Vec3::ZERO, delta };
        self.geometry.sweep(centre, &sweep, layers).map(|found| LevelHit::new(centre, found))
    }

    /// How deep `shape` is in the solid that it overlaps most, in metres, or 0 if it is clear.
    pub fn penetration(&self, shape: Capsule, centre: Position, layers: Layers) -> f32 {
        let deepest = self.geometry.overlap(centre, shape, Vec3::ZERO, layers);
        deepest.map_or(0.0, |overlap| overlap.depth)
    }

    /// The triggers that `shape` overlaps, in the order in which they were added.
    #[inline]
    pub fn trigger_at(&self, shape: Capsule, centre: Position) -> impl Iterator<Item = &Trigger> {
        self.triggers.touching(shape, centre)
    }

    /// Every trigger, with the triangles around its volume, for drawing.
    pub fn trigger_volumes(&self) -> impl Iterator<Item = (Trigger, Vec<[Position; 3]>)> {
        self.triggers.outlines()
    }

    pub(crate) fn triggers(&self) -> &Triggers {
        &self.triggers
    }

    /// Every hull and triangle, for drawing or for handing to another engine. Those of terrain and
    /// instances are worked out on the way, and may be tens of millions: see [`solids_in`](Self::solids_in).
    pub fn solids(&self) -> impl Iterator<Item = Solid<'_>> {
        self.geometry.primitives().map(|(primitive, surface)| Solid { primitive, surface })
    }

    /// The solids that reach into a box, and some that are only near it, in the same order.
    pub fn solids_in(&self, [low, high]: [Position; 2]) -> impl Iterator<Item = Solid<'_>> {
        let mut nearby = Nearby::default();
        self.geometry.gather(low, Vec3::ZERO, high - low, Layers::ALL, &mut nearby);
        let found = nearby.into_primitives(&self.geometry);
        found.map(|(primitive, surface)| Solid { primitive, surface })
    }

    /// The memory that its fixed geometry takes: solids, terrain, instances and their indices.
    pub fn memory_bytes(&self) -> usize {
        self.geometry.memory_bytes()
    }

    pub(crate) fn geometry(&self) -> &StaticGeometry {
        &self.geometry
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Level")
            .field("source", &self.source)
            .field("bounds", &self.bounds())
            .finish_non_exhaustive()
    }
}
