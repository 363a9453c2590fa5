//! Spheres and capsules against anything.

use super::{Approach, Patch, Placed, Point};
use crate::bodies::frame::Frame;
use crate::geometry::{Capsule, Clearance, Piece, Sweep};
use crate::math::{Vec3, min};

/// A capsule that leans less than this sine from a surface may lie on it, and gets two points.
const LYING: f32 = 0.3;

/// The sine by which a lying capsule is rocked each way, to find the ends of what it lies on.
const ROCK: f32 = 0.02;

pub(super) fn collide(
    obstacle: &Placed<'_>,
    capsule: Capsule,
    place: &Frame,
    approach: &Approach,
) -> Option<Patch> {
    let Placed { piece, frame } = obstacle;
    let shape = Capsule { half_axis: place.rotation * capsule.half_axis, ..capsule };
    let path = frame.sweep_inward(&Sweep { shape, start: place.origin, delta: approach.motion });
    let moment = moment(*piece, &path, approach.seam);
    let centre = path.start + path.delta * moment;
    let nearest = piece.clearance(path.shape, centre, approach.margin)?;

    let normal = frame.rotation * nearest.normal;
    let advance = approach.motion * moment;
    let fallen = -min(normal.dot(advance), 0.0);
    let point = |(at, gap): (Vec3, f32)| Point {
        at: frame.outward(at + nearest.normal * gap) - advance,
        gap: gap + fallen,
    };
    let mut patch = Patch::single(normal, advance, point((nearest.point, nearest.gap)));
    if let Some(end) = far_support(*piece, path.shape, centre, &nearest) {
        patch.points.push(point(end));
    }
    Some(patch)
}

/// When to look at the shapes: at the end of the tick, unless by then one is too deep in the other.
fn moment(piece: Piece<'_>, path: &Sweep, seam: f32) -> f32 {
    let radius = path.shape.radius;
    if path.delta.length_squared() < 0.25 * radius * radius {
        return 1.0;
    }
    let shape = Capsule { radius: radius - seam, ..path.shape };
    piece.sweep(&Sweep { shape, ..*path }).map_or(1.0, |contact| contact.fraction)
}

/// For a capsule that lies along a piece, the point of support that is furthest from the nearest,
/// with its gap.
fn far_support(
    piece: Piece<'_>,
    shape: Capsule,
    centre: Vec3,
    nearest: &Clearance,
) -> Option<(Vec3, f32)> {
    let (axis, normal) = (shape.half_axis, nearest.normal);
    let (length, rise) = (axis.length(), axis.dot(normal));
    if rise.abs() >= LYING * length {
        return None;
    }
    let away = (centre - nearest.point).dot(axis).signum();
    let dip = normal * (ROCK * length);
    let rocked = Capsule { half_axis: (axis - normal * rise) * away - dip, ..shape };
    let support = piece.clearance(rocked, centre + dip, length)?;
    let share = ((support.point - centre).dot(axis) / (length * length)).clamp(-1.0, 1.0);
    let gap = (centre + axis * share - support.point).dot(normal) - shape.radius;
    (support.normal.dot(normal) > 1.0 - ROCK).then_some((support.point, gap))
}
