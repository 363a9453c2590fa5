//! Two-sided triangles. What lies in a triangle's plane counts as in front of it, on the side from
//! which its corners run anticlockwise.

use super::convex::{Approach, Convex, Gap, Hit, Path, Placed};
use super::segment::Segment;
use super::tolerance::{NOISE, TOUCH};
use super::vec3d::{Vec3d, max, min};
use super::{Contact, Sweep};
use crate::math::Vec3;

/// Sweeps against either side of a triangle. One with no area stops a capsule but not a ray.
pub(crate) fn sweep_triangle(corners: &[Vec3; 3], sweep: &Sweep) -> Option<Contact> {
    let path = Path::new(sweep).filter(|_| corners.iter().all(|corner| corner.is_finite()))?;
    let corners @ [a, b, c] = corners.map(Vec3d::from);
    let hit = match (Triangle::front_of(corners), path.is_ray) {
        (Some(front), true) => Triangle { corners, front }.cast(&Ray::new(&path)),
        (Some(front), false) => Triangle { corners, front }.sweep(&path),
        (None, true) => None,
        (None, false) => {
            let length = |[from, to]: &[Vec3d; 2]| (*to - *from).length_squared();
            let edges = [[a, b], [b, c], [c, a]].into_iter();
            Segment(edges.max_by(|a, b| length(a).total_cmp(&length(b)))?).sweep(&path)
        }
    };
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

pub(super) struct Triangle {
    pub corners: [Vec3d; 3],
    /// The unit normal of its front.
    pub front: Vec3d,
}

impl Triangle {
    /// `None` if the corners enclose no area.
    pub fn front_of([a, b, c]: [Vec3d; 3]) -> Option<Vec3d> {
        (b - a).cross(c - a).normalized()
    }

    /// Each corner is projected along the ray by itself, so the triangles that share it see it in
    /// the same place, and the ray cannot be outside all of them.
    #[inline]
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        let project = |corner: Vec3d| {
            let offset = corner - ray.start;
            (offset.dot(ray.across[0]), offset.dot(ray.across[1]))
        };
        let [a, b, c] = self.corners;
        let (a, b, c) = (project(a), project(b), project(c));
        let side = |from: (f64, f64), to: (f64, f64)| from.0 * to.1 - from.1 * to.0;
        let (u, v, w) = (side(a, b), side(b, c), side(c, a));
        if ((u < 0.0) | (v < 0.0) | (w < 0.0)) & ((u > 0.0) | (v > 0.0) | (w > 0.0)) {
            return None;
        }
        let (height, rise) = (self.height(ray.start), self.front.dot(ray.delta));
        let edge_on = rise * rise <= NOISE * NOISE * ray.delta.length_squared();
        // It reaches a little past its end, so that the next ray of a chain cannot start behind.
        if edge_on || (height >= -NOISE) == (rise > 0.0) || height.abs() > rise.abs() + 2.0 * NOISE
        {
            return None;
        }
        let fraction = if height.abs() <= NOISE { 0.0 } else { min(-height / rise, 1.0) };
        let normal = self.front * -1.0_f64.copysign(rise);
        Some(Hit { fraction, normal, point: ray.start + ray.delta * fraction })
    }

    /// Whether it is level, and straight above or below a point.
    #[inline]
    pub fn is_level_under(&self, point: Vec3d) -> bool {
        self.front.x == 0.0 && self.front.z == 0.0 && self.edge_outside(point).is_none()
    }

    #[inline]
    fn height(&self, point: Vec3d) -> f64 {
        self.front.dot(point - self.corners[0])
    }

    /// The unit normal on the capsule's side, and the height of its core's bottom above the plane.
    #[inline]
    fn facing(&self, capsule: &Placed) -> (Vec3d, f64) {
        let height = self.height(capsule.centre);
        let side = 1.0_f64.copysign(height + NOISE);
        (self.front * side, height * side - capsule.core_reach(self.front))
    }

    /// For a point straight above or below the triangle, `None`. Otherwise the edge that it is most
    /// outside, by the area that they span.
    #[inline]
    fn edge_outside(&self, point: Vec3d) -> Option<usize> {
        let [a, b, c] = self.corners;
        let (a, b, c) = (a - point, b - point, c - point);
        let (beside_a, beside_b) = (self.front.cross(a), self.front.cross(b));
        let areas = [beside_a.dot(b), beside_b.dot(c), -beside_a.dot(c)];
        let edge = usize::from(areas[1] < areas[0]);
        let edge = if areas[2] < areas[edge] { 2 } else { edge };
        (areas[edge] < 0.0).then_some(edge)
    }

    /// Whether a move keeps clear of the triangle beyond one of its edges, as most that only its
    /// plane fails to rule out do. It costs a fraction of one [`gap`](Convex::gap).
    #[inline]
    fn passes_by(&self, capsule: &Placed, delta: Vec3d, normal: Vec3d, height: f64) -> bool {
        let [a, b, c] = self.corners;
        let (height, bottom) = (max(height, 0.0), capsule.core_bottom(normal));
        let Some(edge) = self.edge_outside(bottom) else { return false };
        let [from, to] = [[a, b], [b, c], [c, a]][edge];
        let outward = (to - from).cross(self.front);
        let beyond = outward.dot(bottom - from) / outward.length_squared();
        // The whole triangle is behind any plane through that edge which faces up and out.
        let away = normal * height + outward * max(beyond, 0.0);
        let least =
            away.dot(capsule.centre - from) - capsule.core_reach(away) + min(away.dot(delta), 0.0);
        let clear = capsule.radius + 2.0 * TOUCH;
        least > 0.0 && least * least > clear * clear * away.length_squared()
    }

    /// A plane that it lies behind, by its normal and its distance from the capsule's core.
    /// `None` if it is easy to show that the capsule is clear.
    #[inline]
    pub fn plane_in_reach(&self, capsule: &Placed) -> Option<(Vec3d, f64)> {
        let (normal, height) = self.facing(capsule);
        (height < capsule.radius && !self.passes_by(capsule, Vec3d::ZERO, normal, height))
            .then_some((normal, height))
    }

    /// For a core that passes through, or is so near that rounding hides which edge is nearest.
    #[cold]
    fn gap_by_every_edge(&self, capsule: &Placed, through_face: Gap, outside: bool) -> Gap {
        let [a, b, c] = self.corners;
        let edges = [[a, b], [b, c], [c, a]];
        let gap = if outside { capsule.gap_from_edges(edges) } else { None };
        gap.unwrap_or_else(|| capsule.way_out(through_face, &self.corners, edges))
    }
}

impl Convex for Triangle {
    #[inline]
    fn approach(&self, path: &Path, limit: f64) -> Approach {
        let (normal, height) = self.facing(&path.start);
        let (clearance, rise) = (height - path.start.radius, normal.dot(path.delta));
        if min(clearance, clearance + rise) >= -TOUCH {
            return Approach::Miss;
        }
        if clearance <= TOUCH {
            let passes = self.passes_by(&path.start, path.delta * limit, normal, height);
            return if passes { Approach::Miss } else { Approach::FreeUntil(0.0) };
        }
        let fraction = clearance / -rise;
        if fraction > limit {
            return Approach::Miss;
        }
        let point = path.at(fraction).core_bottom(normal) - normal * path.start.radius;
        match self.edge_outside(point) {
            None => Approach::Face(Hit { fraction, normal, point }),
            Some(_) => Approach::FreeUntil(fraction),
        }
    }

    fn gap(&self, capsule: &Placed) -> Gap {
        let (normal, distance) = self.facing(capsule);
        let bottom = capsule.core_bottom(normal);
        let face = Gap { distance, normal, point: bottom - normal * distance, edge: None };
        let nearest_to_plane = if distance >= -NOISE {
            bottom
        } else {
            bottom + (capsule.centre - bottom) * (-distance / capsule.core_reach(normal))
        };
        match self.edge_outside(nearest_to_plane) {
            None if distance >= 0.0 => face,
            None => self.gap_by_every_edge(capsule, face, false),
            Some(likely) => (likely..likely + 3)
                .find_map(|edge| self.gap_at_edge(capsule, edge % 3))
                .unwrap_or_else(|| self.gap_by_every_edge(capsule, face, true)),
        }
    }

    #[inline]
    fn gap_at_edge(&self, capsule: &Placed, edge: usize) -> Option<Gap> {
        let [from, to, opposite] = [[0, 1, 2], [1, 2, 0], [2, 0, 1]][edge];
        let corners = &self.corners;
        capsule.gap_if_nearest(edge, [corners[from], corners[to]], &[corners[opposite]])
    }

    #[inline]
    fn is_clear_of(&self, capsule: &Placed) -> bool {
        self.facing(capsule).1 >= capsule.radius
    }
}
