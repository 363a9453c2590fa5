//! Sweeps against the two shapes of a hitbox, each about the origin of the sweep's frame.

use super::convex::{Convex, Gap, Hit, Path, Placed};
use super::polyhedron::Polyhedron;
use super::segment::Segment;
use super::tolerance::{THINNEST, TOUCH};
use super::vec3d::max;
use super::{Capsule, Contact, Sweep, cuboid};
use crate::math::Vec3;

/// Sweeps against a box that reaches `half` each way along the axes.
pub(crate) fn sweep_box(half: Vec3, sweep: &Sweep) -> Option<Contact> {
    let path = Path::new(sweep).filter(|_| half.is_finite())?;
    let half = half.abs().into();
    let (planes, vertices) = (&cuboid::planes(half), &cuboid::vertices(half));
    Polyhedron { planes, vertices, edges: &cuboid::EDGES }.first_hit(&path).map(Hit::rounded)
}

/// Sweeps against a capsule.
pub(crate) fn sweep_capsule(obstacle: Capsule, sweep: &Sweep) -> Option<Contact> {
    let obstacle = Placed::new(obstacle, Vec3::ZERO)?;
    let mut path = Path::new(sweep)?;
    // The moving shape takes both radii, which leaves a bare segment to hit.
    path.start.radius = max(f64::from(sweep.shape.radius) + obstacle.radius, THINNEST);
    let core = Segment([-obstacle.half_axis, obstacle.half_axis]);
    if path.is_ray {
        let Gap { distance, normal, .. } = core.gap(&path.start);
        if distance < obstacle.radius - TOUCH {
            return Some(Hit { fraction: 0.0, normal, point: path.start.centre }.rounded());
        }
    }
    core.sweep(&path).map(|hit| hit.moved(hit.normal * obstacle.radius).rounded())
}
