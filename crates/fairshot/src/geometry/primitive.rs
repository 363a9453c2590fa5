//! The convex pieces that a level is made of.

use super::vec3d::Vec3d;
use super::{Hull, Placement};
use crate::math::{Position, Vec3};

/// One convex piece of a level.
#[derive(Clone, Debug)]
pub(crate) enum Primitive {
    Hull { anchor: Position, hull: Hull },
    Triangle([Position; 3]),
}

/// A piece that a [`StaticGeometry`](super::StaticGeometry) holds, or has worked out.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PrimitiveRef<'a> {
    Hull {
        anchor: Position,
        hull: &'a Hull,
    },
    Triangle([Position; 3]),
    /// A hull of an instance. Its anchor is in the prefab.
    Turned {
        anchor: Position,
        hull: &'a Hull,
        placement: &'a Placement,
    },
}

impl<'a> PrimitiveRef<'a> {
    /// Its corners, to the nearest grid point.
    pub(crate) fn vertices(self) -> impl Iterator<Item = Position> + 'a {
        let (own, hull) = self.split();
        let of_hull = hull.into_iter().flat_map(Hull::vertices).map(move |at| self.place(at));
        own.into_iter().flatten().chain(of_hull)
    }

    /// Its surface as triangles, to draw or export. A hull's run anticlockwise from outside.
    pub(crate) fn triangles(self) -> impl Iterator<Item = [Position; 3]> + 'a {
        let (own, hull) = self.split();
        let faces = hull.into_iter().flat_map(Hull::triangles);
        own.into_iter().chain(faces.map(move |corners| corners.map(|at| self.place(at))))
    }

    pub(super) fn bounds(self) -> [Vec3d; 2] {
        match self {
            Self::Triangle(corners) => Vec3d::bounds(corners.map(Vec3d::from)),
            Self::Hull { anchor, hull } => hull.bounds().map(|corner| corner + anchor.into()),
            Self::Turned { anchor, hull, placement } => {
                let vertices = hull.polyhedron().vertices.iter();
                Vec3d::bounds(vertices.map(|&at| placement.outward(at + anchor.into())))
            }
        }
    }

    fn split(self) -> (Option<[Position; 3]>, Option<&'a Hull>) {
        match self {
            Self::Triangle(corners) => (Some(corners), None),
            Self::Hull { hull, .. } | Self::Turned { hull, .. } => (None, Some(hull)),
        }
    }

    /// Where a point of its own frame is in the world.
    fn place(self, at: Vec3) -> Position {
        match self {
            Self::Triangle(_) => Position::ORIGIN + at,
            Self::Hull { anchor, .. } => anchor + at,
            Self::Turned { anchor, placement, .. } => {
                placement.on_grid(Vec3d::from(anchor) + at.into())
            }
        }
    }
}
