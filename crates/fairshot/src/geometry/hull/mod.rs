//! Convex polyhedra, and how they are made from planes or points.

mod baked;
#[cfg(any(feature = "map", test))]
mod brush;
mod carve;
mod wrap;

use super::convex::{Convex, Hit, Path, Placed};
use super::planes::{Plane, PlanePair};
use super::polyhedron::{Edge, Polyhedron};
use super::tolerance::ON_PLANE_SHARE;
use super::vec3d::Vec3d;
use super::{Capsule, Contact, Overlap, Sweep, cuboid};
use crate::math::Vec3;
use carve::Block;

/// The most points or planes that make a hull. Making one takes time by the square of their number.
const MOST_PARTS: usize = 256;

/// Why points or planes make no hull.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum HullError {
    #[error("it has {0} points or planes, and the limit is {MOST_PARTS}")]
    TooComplex(usize),
    #[error("it has a number that is not finite, or a plane with no direction")]
    NotFinite,
    #[error("it encloses nothing")]
    Empty,
    #[error("it is flat")]
    Flat,
    #[error("it is open on one side, or reaches far outside the world")]
    Unbounded,
    #[error("its faces are too nearly alike to tell where they meet")]
    Ambiguous,
}

/// A convex polyhedron about a local origin.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hull {
    planes: Box<[PlanePair]>,
    vertices: Box<[Vec3d]>,
    edges: Box<[Edge]>,
    /// For each plane, the vertices around its face.
    loops: Box<[Box<[u16]>]>,
}

/// One side of a [`Hull`], in the plane `normal · point = distance`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face<'a> {
    /// Outward, at unit length.
    pub(crate) normal: Vec3,
    pub(crate) distance: f32,
    /// Indices, anticlockwise from outside.
    pub(crate) vertices: &'a [u16],
}

impl Hull {
    /// A box that reaches `half` each way along the axes.
    pub(crate) fn cuboid(half: Vec3) -> Self {
        let half = half.abs().into();
        Self {
            planes: cuboid::planes(half).into(),
            vertices: cuboid::vertices(half).into(),
            edges: cuboid::EDGES.into(),
            loops: cuboid::LOOPS.map(Box::from).into(),
        }
    }

    /// The smallest hull around some points, with coplanar faces merged.
    pub(crate) fn from_points(points: &[Vec3]) -> Result<Self, HullError> {
        if points.len() > MOST_PARTS {
            return Err(HullError::TooComplex(points.len()));
        }
        if !points.iter().all(|point| point.is_finite()) {
            return Err(HullError::NotFinite);
        }
        let points: Vec<Vec3d> = points.iter().map(|&point| point.into()).collect();
        let reach = points.iter().map(|point| point.largest()).reduce(super::vec3d::max);
        let reach = reach.ok_or(HullError::Empty)?;
        let tolerance = reach * ON_PLANE_SHARE;
        Block::carve(&wrap::planes_around(&points, reach, tolerance)?, tolerance)?.into_hull()
    }

    pub(crate) fn vertex(&self, index: u16) -> Vec3 {
        self.vertices[usize::from(index)].to_f32()
    }

    pub(crate) fn vertices(&self) -> impl ExactSizeIterator<Item = Vec3> + Clone {
        self.vertices.iter().map(|vertex| vertex.to_f32())
    }

    pub(crate) fn faces(&self) -> impl ExactSizeIterator<Item = Face<'_>> + Clone {
        self.loops.iter().enumerate().map(|(index, vertices)| {
            let Plane { normal, distance } = PlanePair::plane(&self.planes, index);
            Face { normal: normal.to_f32(), distance: distance as f32, vertices }
        })
    }

    pub(crate) fn edges(&self) -> &[Edge] {
        &self.edges
    }

    pub(super) fn face_loop(&self, face: usize) -> &[u16] {
        &self.loops[face]
    }

    /// Its centre and half extents, if it is a box along the axes.
    #[inline]
    pub(crate) fn as_cuboid(&self) -> Option<(Vec3, Vec3)> {
        if self.loops.len() != 6 {
            return None;
        }
        let (mut centre, mut half) = (Vec3d::ZERO, Vec3d::ZERO);
        for face in 0..6 {
            let Plane { normal, distance } = PlanePair::plane(&self.planes, face);
            if normal.abs().dot([1.0; 3].into()) != 1.0 {
                return None;
            }
            centre = centre + normal * (0.5 * distance);
            half = half + normal.abs() * (0.5 * distance);
        }
        Some((centre.to_f32(), half.to_f32()))
    }

    /// Its faces cut into triangles, anticlockwise from outside.
    pub(crate) fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.faces().flat_map(move |Face { vertices: face, .. }| {
            face[1..].windows(2).map(move |far| [face[0], far[0], far[1]].map(|at| self.vertex(at)))
        })
    }

    /// The first contact of a sweep in the hull's frame.
    pub(crate) fn sweep(&self, sweep: &Sweep) -> Option<Contact> {
        self.polyhedron().first_hit(&Path::new(sweep)?).map(Hit::rounded)
    }

    /// The shortest way out for a shape at `centre`, in the hull's frame.
    pub(crate) fn overlap(&self, shape: Capsule, centre: Vec3) -> Option<Overlap> {
        self.polyhedron().overlap(&Placed::new(shape, centre)?)
    }

    pub(super) fn bounds(&self) -> [Vec3d; 2] {
        Vec3d::bounds(self.vertices.iter().copied())
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.planes)
            + size_of_val(&*self.vertices)
            + size_of_val(&*self.edges)
            + self.loops.iter().map(|face| size_of_val(face) + size_of_val(&**face)).sum::<usize>()
    }

    pub(super) fn is_finite(&self) -> bool {
        self.vertices.iter().all(|vertex| vertex.length_squared().is_finite())
    }

    #[inline]
    pub(super) fn polyhedron(&self) -> Polyhedron<'_> {
        Polyhedron { planes: &self.planes, vertices: &self.vertices, edges: &self.edges }
    }
}
