use super::convex::{Convex, Gap, Placed};
use super::vec3d::Vec3d;

/// The core of a capsule that is an obstacle, or all there is of a triangle with no area.
pub(super) struct Segment(pub [Vec3d; 2]);

impl Convex for Segment {
    fn gap(&self, capsule: &Placed) -> Gap {
        capsule.gap_from_edges([self.0]).unwrap_or_else(|| {
            // Where the two cores cross, the way out is across both.
            let (edge, axis) = (self.0[1] - self.0[0], capsule.half_axis);
            let across = [edge.cross(axis), edge.perpendicular(), axis.perpendicular()];
            let normal = across.into_iter().find_map(Vec3d::normalized).unwrap_or(Vec3d::Y);
            Gap { distance: 0.0, normal, point: capsule.nearest_on_edge(self.0).0, edge: None }
        })
    }
}
