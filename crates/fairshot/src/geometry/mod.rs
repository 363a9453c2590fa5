//! Shapes, sweeps and the static tree.
//!
//! One shape moves: a [`Capsule`], which may shrink to a sphere or to the point of a ray. It is
//! swept against triangles, hulls, boxes and other capsules, with exactly rounded edges and corners.
//!
//! - A sweep that starts touching or overlapping an obstacle hits it at fraction 0, with the normal
//!   of the way out, only if it moves further in. It is free to slide along or to leave.
//! - A ray that starts inside a solid hits at fraction 0, whichever way it points.
//! - Rays do not leak between triangles that share an edge, or between flush hulls.
//! - A sweep that has no length or is not finite hits nothing.
//!
//! The tree culls in `f32`, eight padded boxes at a time. What it lets through is moved exactly
//! into the query's frame and tested in `f64`, so an answer has the same bits anywhere in the
//! world, and a floor kilometres wide is as precise as a step.

mod assembly;
mod bytes;
mod clearings;
mod convex;
mod cuboid;
mod heightfield;
mod hitbox;
mod hull;
mod nearby;
mod piece;
mod planes;
mod polyhedron;
mod primitive;
mod search;
mod segment;
mod shape;
mod spans;
mod static_geometry;
mod surface;
#[cfg(test)]
mod tests;
mod tolerance;
mod tree;
mod trees;
mod triangle;
mod vec3d;
mod vicinity;
mod volley;

pub(crate) use assembly::{Instance, Parts, Placement};
pub(crate) use bytes::{Read, Sink, Source};
pub(crate) use clearings::Clearings;
pub(crate) use heightfield::{Ground, HOLE, Heightfield};
pub(crate) use hitbox::{sweep_box, sweep_capsule};
pub(crate) use hull::Hull;
#[cfg(any(feature = "map", test))]
pub(crate) use hull::HullError;
pub(crate) use nearby::Nearby;
pub(crate) use piece::{Clearance, Piece};
pub(crate) use primitive::{Primitive, PrimitiveRef};
pub use shape::Capsule;
pub(crate) use shape::{Contact, Overlap, Sweep};
pub(crate) use spans::{Boundary, MOST_NESTED, Span, Spans};
pub(crate) use static_geometry::StaticGeometry;
pub use surface::{Layers, Surface};
pub(crate) use tolerance::UNDERFOOT;
pub(crate) use trees::Trees;
pub(crate) use triangle::sweep_triangle;
pub(crate) use vicinity::Vicinity;
pub(crate) use volley::Volley;
