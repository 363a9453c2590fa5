//! Two-sided triangles. What lies exactly in a triangle's plane counts as in front of it, on the
//! side from which its corners run anticlockwise.

use super::convex::{Approach, Convex, Gap, Hit, Path, Placed};
use super::tolerance::{NOISE, TOUCH};
use super::vec3d::Vec3d;
use super::{Contact, Sweep};
use crate::math::Vec3;

/// Sweeps against either side of a triangle. One with no area stops a capsule but not a ray.
pub(crate) fn sweep_triangle(corners: &[Vec3; 3], sweep: &Sweep) -> Option<Contact> {
    let path = Path::new(sweep).filter(|_| corners.iter().all(|corner| corner.is_finite()))?;
    let triangle = Triangle(corners.map(Vec3d::from));
    let hit = if path.is_ray { triangle.cast(&Ray::new(&path)) } else { triangle.sweep(&path) };
    hit.map(Hit::rounded)
}

/// A ray, with two axes across it.
pub(super) struct Ray {
    start: Vec3d,
    delta: Vec3d,
    across: [Vec3d; 2],
}

impl Ray {
    #[inline]
    pub fn new(path: &Path) -> Self {
        let side = path.delta.perpendicular();
        Self { start: path.start.centre, delta: path.delta, across: [side, side.cross(path.delta)] }
    }
}

pub(super) struct Triangle(pub [Vec3d; 3]);

impl Triangle {
    /// Each corner is projected along the ray by itself, so the triangles that share it see it in
    /// the same place, and the ray cannot be outside all of them.
    #[inline]
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        let project = |corner: Vec3d| {
            let offset = corner - ray.start;
            (offset.dot(ray.across[0]), offset.dot(ray.across[1]))
        };
        let (a, b, c) = (project(self.0[0]), project(self.0[1]), project(self.0[2]));
        let side = |from: (f64, f64), to: (f64, f64)| from.0 * to.1 - from.1 * to.0;
        let (u, v, w) = (side(a, b), side(b, c), side(c, a));
        if ((u < 0.0) | (v < 0.0) | (w < 0.0)) & ((u > 0.0) | (v > 0.0) | (w > 0.0)) {
            return None;
        }
        let front = self.front();
        let (height, rate) = (front.dot(ray.start - self.0[0]), front.dot(ray.delta));
        let edge_on =
            rate * rate <= NOISE * NOISE * front.length_squared() * ray.delta.length_squared();
        if edge_on || (height >= 0.0) == (rate > 0.0) || height.abs() > rate.abs() {
            return None;
        }
        let fraction = (height / rate).abs();
        let normal = front * (-1.0_f64.copysign(rate) / front.length());
        Some(Hit { fraction, normal, point: ray.start + ray.delta * fraction })
    }

    /// The front's normal, as long as twice the area.
    #[inline]
    pub fn front(&self) -> Vec3d {
        let [a, b, c] = self.0;
        (b - a).cross(c - a)
    }

    #[inline]
    fn edges(&self) -> [[Vec3d; 2]; 3] {
        let [a, b, c] = self.0;
        [[a, b], [b, c], [c, a]]
    }

    /// Whether a point is straight above or below the triangle.
    #[inline]
    fn covers(&self, front: Vec3d, point: Vec3d) -> bool {
        let [a, b, c] = self.0;
        let inside = |from: Vec3d, to: Vec3d| (to - from).cross(point - from).dot(front) >= 0.0;
        inside(a, b) & inside(b, c) & inside(c, a)
    }

    /// The unit normal on the capsule's side, and the height of its core's bottom above the plane.
    #[inline]
    fn facing(&self, front: Vec3d, capsule: &Placed) -> Option<(Vec3d, f64)> {
        let unit = front.normalized()?;
        let height = unit.dot(capsule.centre - self.0[0]);
        let normal = unit * if height < 0.0 { -1.0 } else { 1.0 };
        Some((normal, height.abs() - capsule.core_reach(unit)))
    }
}

impl Convex for Triangle {
    #[inline]
    fn approach(&self, path: &Path, limit: f64) -> Approach {
        let front = self.front();
        let Some((normal, height)) = self.facing(front, &path.start) else {
            return Approach::FreeUntil(0.0);
        };
        let (clearance, rate) = (height - path.start.radius, normal.dot(path.delta));
        if clearance >= -TOUCH && clearance + rate >= -TOUCH {
            return Approach::Miss;
        }
        if clearance <= TOUCH {
            return Approach::FreeUntil(0.0);
        }
        let fraction = clearance / -rate;
        if fraction > limit {
            return Approach::Miss;
        }
        let point = path.at(fraction).core_bottom(normal) - normal * path.start.radius;
        if self.covers(front, point) {
            Approach::Face(Hit { fraction, normal, point })
        } else {
            Approach::FreeUntil(fraction)
        }
    }

    fn gap(&self, capsule: &Placed) -> Gap {
        let front = self.front();
        let Some((normal, distance)) = self.facing(front, capsule) else {
            let longest = self.edges().into_iter().max_by(|[a, b], [c, d]| {
                (*a - *b).length_squared().total_cmp(&(*c - *d).length_squared())
            });
            return capsule.gap_from_segment(longest.unwrap_or_default());
        };
        let bottom = capsule.core_bottom(normal);
        let face = Gap { distance, normal, point: bottom - normal * distance };
        if distance >= 0.0 {
            if self.covers(front, bottom) {
                return face;
            }
        } else {
            let share = -distance / capsule.core_reach(normal);
            if self.covers(front, bottom + (capsule.centre - bottom) * share) {
                return capsule.way_out(face, &self.0, self.edges());
            }
        }
        capsule
            .gap_from_edges(self.edges())
            .unwrap_or_else(|| capsule.way_out(face, &self.0, self.edges()))
    }

    #[inline]
    fn is_clear_of(&self, capsule: &Placed) -> bool {
        self.facing(self.front(), capsule).is_some_and(|(_, height)| height >= capsule.radius)
    }
}
