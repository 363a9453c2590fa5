//! A level in Parry, set up in each way that might be its fastest. It is asked directly, with no
//! query pipeline, and holds only what is on the query's layers, so it filters nothing.

use fairshot::geometry::Layers;
use fairshot::level::{Level, Solid};
use fairshot::math::Position;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::math::{Pose, Vector};
use rapier3d::parry::query::{DefaultQueryDispatcher, QueryDispatcher, Ray, ShapeCastOptions};
use rapier3d::parry::shape::{SharedShape, TriMeshFlags};

use super::workloads::Query;

pub struct ParryLevel {
    pub name: &'static str,
    pub shape: SharedShape,
}

impl ParryLevel {
    /// One triangle mesh and, for a level with brushes, a compound of convex shapes too.
    pub fn set_ups(level: &Level, layers: Layers) -> Vec<Self> {
        let solids = || level.solids().filter(|solid| solid.surface().layers.intersects(layers));
        let mesh = mesh(solids().flat_map(|solid| corners(&solid)).collect());
        let mut set_ups = Vec::from_iter(mesh.map(|shape| Self { name: "Parry TriMesh", shape }));
        if solids().any(|solid| solid.is_hull()) {
            let shape = SharedShape::compound(solids().map(|solid| convex(&solid)).collect());
            set_ups.push(Self { name: "Parry Compound", shape });
        }
        set_ups
    }

    /// The fraction and normal of the first hit. With no shape, it is a ray.
    #[inline]
    pub fn cast(&self, shape: &Option<SharedShape>, motion: &Ray) -> Option<(f32, Vector)> {
        let Some(shape) = shape else {
            let hit = self.shape.cast_local_ray_and_get_normal(motion, 1.0, true)?;
            return Some((hit.time_of_impact, hit.normal));
        };
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(1.0)
        };
        let pose = Pose::from_translation(motion.origin);
        let hit = DefaultQueryDispatcher
            .cast_shapes(&pose, motion.dir, &*self.shape, &**shape, options)
            .expect("Parry sweeps balls and capsules against meshes and compounds")?;
        Some((hit.time_of_impact, hit.normal1))
    }

    /// From a shape, or a point, to the level; below 0 by the depth of an overlap.
    pub fn clearance(&self, shape: &Option<SharedShape>, centre: Vector) -> f32 {
        /// Nothing further away is looked at, in metres.
        const REACH: f32 = 0.1;

        let shape = shape.clone().unwrap_or_else(|| SharedShape::ball(0.0));
        DefaultQueryDispatcher
            .contact(&Pose::from_translation(centre), &*self.shape, &*shape, REACH)
            .expect("Parry finds contacts of balls and capsules with meshes and compounds")
            .map_or(REACH, |contact| contact.dist)
    }
}

/// The simplest shape for an upright capsule of this size.
pub fn shape(radius: f32, height: f32) -> Option<SharedShape> {
    match height / 2.0 - radius {
        _ if radius == 0.0 => None,
        ..=0.0 => Some(SharedShape::ball(radius)),
        half => Some(SharedShape::capsule_y(half, radius)),
    }
}

pub fn motion(query: &Query) -> Ray {
    Ray::new(vector(query.from), Vector::from_array(query.delta.into()))
}

pub fn vector(position: Position) -> Vector {
    Vector::from_array(position.metres().map(|part| part as f32))
}

/// Three for each triangle.
fn corners(solid: &Solid) -> Vec<Vector> {
    solid.triangles().flatten().map(vector).collect()
}

fn mesh(corners: Vec<Vector>) -> Option<SharedShape> {
    let indices = (0..corners.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect();
    let tidy = TriMeshFlags::MERGE_DUPLICATE_VERTICES
        | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES
        | TriMeshFlags::DELETE_DUPLICATE_TRIANGLES;
    SharedShape::trimesh_with_flags(corners, indices, tidy).ok()
}

/// A box where the solid is one, since Parry has faster code for those.
fn convex(solid: &Solid) -> (Pose, SharedShape) {
    let corners = corners(solid);
    let bounds = Aabb::from_points(corners.iter().copied());
    let (centre, half) = (bounds.center(), bounds.half_extents());
    let local: Vec<Vector> = corners.iter().map(|&corner| corner - centre).collect();
    let triangle = || SharedShape::triangle(local[0], local[1], local[2]);
    let shape = if !solid.is_hull() {
        triangle()
    } else if bounds.vertices().iter().all(|corner| corners.contains(corner)) {
        SharedShape::cuboid(half.x, half.y, half.z)
    } else {
        // A hull thinner than the position grid comes out flat.
        SharedShape::convex_hull(&local).unwrap_or_else(triangle)
    };
    (Pose::from_translation(centre), shape)
}
