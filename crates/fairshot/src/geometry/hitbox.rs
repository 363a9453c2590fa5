//! Sweeps against the two shapes of a hitbox, each about the origin of the sweep's frame.

use super::convex::{Convex, Gap, Hit, Path, Placed};
use super::polyhedron::Polyhedron;
use super::segment::Segment;
use super::tolerance::{THINNEST, TOUCH};
use super::vec3d::{Vec3d, max};
use super::{Capsule, Contact, Sweep, cuboid};
use crate::math::Vec3;

/// Sweeps against a box that reaches `half` each way along the axes.
pub(crate) fn sweep_box(half: Vec3, sweep: &Sweep) -> Option<Contact> {
    let path = Path::new(sweep).filter(|_| half.is_finite())?;
    let half = half.abs().into();
    let hit = if path.is_ray {
        cuboid::cast(half, &path)
    } else {
        let (planes, vertices) = (&cuboid::planes(half), &cuboid::vertices(half));
        Polyhedron { planes, vertices, edges: &cuboid::EDGES }.sweep(&path)
    };
    hit.map(Hit::rounded)
}

/// Sweeps against a capsule.
pub(crate) fn sweep_capsule(obstacle: Capsule, sweep: &Sweep) -> Option<Contact> {
    let obstacle = Placed::new(obstacle, Vec3::ZERO)?;
    let mut path = Path::new(sweep)?;
    // The moving shape takes both radii, which leaves a bare segment to hit.
    path.start.radius = max(f64::from(sweep.shape.radius) + obstacle.radius, THINNEST);
    let core = Segment([-obstacle.half_axis, obstacle.half_axis]);
    if path.is_ray && !is_clear_of(&obstacle, path.start.centre) {
        let Gap { distance, normal, .. } = core.gap(&path.start);
        if distance < obstacle.radius - TOUCH {
            return Some(Hit { fraction: 0.0, normal, point: path.start.centre }.rounded());
        }
    }
    let free = free_of_cylinder(obstacle.half_axis, &path)?;
    core.close_in(&path, free, 1.0).map(|hit| hit.moved(hit.normal * obstacle.radius).rounded())
}

/// Whether a point is outside the ball that holds a capsule.
#[inline]
fn is_clear_of(capsule: &Placed, point: Vec3d) -> bool {
    point.length() > capsule.half_axis.length() + capsule.radius
}

/// The fraction at which a moving sphere comes to the endless line along `axis`, or to the origin
/// if there is no axis. That is mostly where it hits a capsule. `None` if it does not get there.
#[inline]
fn free_of_cylinder(axis: Vec3d, Path { start, delta, .. }: &Path) -> Option<f64> {
    let scale = 1.0 / max(axis.length_squared(), f64::MIN_POSITIVE);
    let across = |vector: Vec3d| vector - axis * (vector.dot(axis) * scale);
    let (offset, way) = (across(start.centre), across(*delta));
    // Newton's method stops within a touch of the surface, and must start outside it.
    let reach = start.radius + start.half_axis.length() + 0.5 * TOUCH;
    let (outside, closing) = (offset.length_squared() - reach * reach, -offset.dot(way));
    if outside <= 0.0 {
        return Some(0.0);
    }
    let depth = closing * closing - way.length_squared() * outside;
    (closing > 0.0 && depth >= 0.0)
        .then(|| outside / (closing + depth.sqrt()))
        .filter(|it| *it <= 1.0)
}
