//! A primitive of a terrain or an instance, as an obstacle.

use super::Placement;
use crate::geometry::PrimitiveRef;
use crate::geometry::convex::{Approach, Convex, Gap, Hit, Path, Placed};
use crate::geometry::polyhedron::Polyhedron;
use crate::geometry::triangle::{Ray, Triangle};
use crate::geometry::vec3d::Vec3d;

/// In the frame of a query's origin.
pub(in crate::geometry) enum Derived<'a> {
    Triangle(Triangle),
    Hull(TurnedHull<'a>),
}

/// Queries are taken into the hull's own frame, and their answers brought out again.
pub(in crate::geometry) struct TurnedHull<'a> {
    hull: Polyhedron<'a>,
    at: Vec3d,
    placement: &'a Placement,
}

impl<'a> Derived<'a> {
    /// `None` for a triangle with no area, or a hull that is not an instance's.
    #[inline]
    pub(super) fn new(primitive: PrimitiveRef<'a>, origin: Vec3d) -> Option<Self> {
        match primitive {
            PrimitiveRef::Triangle(corners) => {
                let corners = corners.map(|corner| Vec3d::from(corner) - origin);
                Some(Self::Triangle(Triangle { corners, front: Triangle::front_of(corners)? }))
            }
            PrimitiveRef::Turned { anchor, hull, placement } => {
                let at = (placement.origin() - origin) + placement.turn(anchor.into());
                Some(Self::Hull(TurnedHull { hull: hull.polyhedron(), at, placement }))
            }
            PrimitiveRef::Hull { .. } => None,
        }
    }

    #[inline(never)]
    pub fn cast(&self, path: &Path, ray: &Ray) -> Option<Hit> {
        match self {
            Self::Triangle(triangle) => triangle.cast(ray),
            Self::Hull(it) => it.hull.cast(&it.path(path)).map(|hit| it.hit(hit)),
        }
    }

    /// As [`Triangle::plane_in_reach`].
    pub fn plane_in_reach(&self, capsule: &Placed) -> Option<(Vec3d, f64)> {
        match self {
            Self::Triangle(triangle) => triangle.plane_in_reach(capsule),
            Self::Hull(it) => {
                let (normal, height) = it.hull.plane_in_reach(&it.capsule(capsule))?;
                Some((it.placement.turn(normal), height))
            }
        }
    }

    /// Whether a point that is as high as its top is on it, and not beside it.
    pub fn is_top(&self, point: Vec3d) -> bool {
        match self {
            Self::Triangle(triangle) => triangle.is_level_under(point),
            Self::Hull(it) => it.hull.contains(it.placement.turn_back(point - it.at)),
        }
    }
}

impl TurnedHull<'_> {
    /// As [`Polyhedron::pierce`].
    pub fn pierce(&self, ray: &Path) -> Option<[Hit; 2]> {
        Some(self.hull.pierce(&self.path(ray))?.map(|hit| self.hit(hit)))
    }

    fn capsule(&self, capsule: &Placed) -> Placed {
        self.placement.capsule_inward(&capsule.moved(-self.at))
    }

    fn path(&self, path: &Path) -> Path {
        self.placement.path_inward(&path.moved(-self.at))
    }

    fn hit(&self, hit: Hit) -> Hit {
        let [normal, point] = [hit.normal, hit.point].map(|it| self.placement.turn(it));
        Hit { normal, point: point + self.at, ..hit }
    }
}

impl Convex for Derived<'_> {
    #[inline(never)]
    fn approach(&self, path: &Path, limit: f64) -> Approach {
        match self {
            Self::Triangle(triangle) => triangle.approach(path, limit),
            Self::Hull(it) => match it.hull.approach(&it.path(path), limit) {
                Approach::Face(hit) => Approach::Face(it.hit(hit)),
                other => other,
            },
        }
    }

    #[inline(never)]
    fn is_clear_of(&self, capsule: &Placed) -> bool {
        match self {
            Self::Triangle(triangle) => triangle.is_clear_of(capsule),
            Self::Hull(it) => it.hull.is_clear_of(&it.capsule(capsule)),
        }
    }

    #[inline(never)]
    fn gap(&self, capsule: &Placed) -> Gap {
        match self {
            Self::Triangle(triangle) => triangle.gap(capsule),
            Self::Hull(it) => {
                let gap = it.hull.gap(&it.capsule(capsule));
                let [normal, point] = [gap.normal, gap.point].map(|part| it.placement.turn(part));
                Gap { normal, point: point + it.at, ..gap }
            }
        }
    }

    #[inline(never)]
    fn close_in(&self, path: &Path, fraction: f64, limit: f64) -> Option<Hit> {
        match self {
            Self::Triangle(triangle) => triangle.close_in(path, fraction, limit),
            Self::Hull(it) => {
                it.hull.close_in(&it.path(path), fraction, limit).map(|hit| it.hit(hit))
            }
        }
    }
}
