//! Box against box, which is nearly every contact, with no corners or edges listed.

use super::axis::{Axis, Feature, Search, crossing};
use super::patch::Polygon;
use super::{Approach, Patch, Point};
use crate::bodies::frame::{Frame, Matrix};
use crate::math::Vec3;

/// Edges whose cross product is shorter than the root of this are parallel, and add no axis.
const PARALLEL: f32 = 1e-4;

/// A box, by its half extents and its place.
type Cuboid<'a> = (Vec3, &'a Frame);

pub(super) fn collide(
    boxes: [Cuboid<'_>; 2],
    approach: &Approach,
    polygon: &mut Polygon,
) -> Option<Patch> {
    let [(_, first), (_, second)] = boxes;
    let [x, y, z] = second.rotation.0;
    let turn = Matrix([first.rotation.undo(x), first.rotation.undo(y), first.rotation.undo(z)]);
    let axis = best_axis(boxes, &turn, approach)?;
    let advance = approach.motion * axis.moment();
    let apart = second.origin + advance - first.origin;

    let mut over_face = |owner: usize, face: usize| {
        let (half, frame) = boxes[owner];
        let lean = frame.rotation.0[face].dot(axis.normal);
        let (side, other) = if owner == 0 {
            (lean.signum(), Frame { rotation: turn, origin: first.rotation.undo(apart) })
        } else {
            (
                -lean.signum(),
                Frame { rotation: turn.transposed(), origin: second.rotation.undo(-apart) },
            )
        };
        overlay(half, face, side, (boxes[1 - owner].0, &other), polygon);
        let stretch = 1.0 / lean.abs();
        polygon.patch(&axis, approach, |corner| {
            let (at, gap) = (frame.outward(corner), (corner[face] * side - half[face]) * stretch);
            Point { at: if owner == 0 { at } else { at + advance + axis.normal * gap }, gap }
        })
    };
    match axis.feature {
        Feature::Face { owner, face } => over_face(owner, face),
        Feature::Edges([along_first, along_second]) => {
            let lean = |face: &usize| boxes[face / 3].1.rotation.0[face % 3].dot(axis.normal).abs();
            let face =
                (1..6).fold(0, |best, face| if lean(&face) > lean(&best) { face } else { best });
            over_face(face / 3, face % 3).filter(|patch| axis.is_met_by(patch)).or_else(|| {
                let [middle, half] = leading_edge(boxes[0], along_first, axis.normal);
                let edge = leading_edge(boxes[1], along_second, -axis.normal);
                let point = Point { at: crossing([middle - advance, half], edge), gap: axis.gap };
                Some(Patch::single(axis.normal, advance, point))
            })
        }
    }
}

/// `turn` holds the second box's axes in the first's frame.
#[inline]
fn best_axis(boxes: [Cuboid<'_>; 2], turn: &Matrix, approach: &Approach) -> Option<Axis> {
    let [(first_half, first), (second_half, second)] = boxes;
    let apart = second.origin - first.origin;
    let spread = turn.abs();
    let mut search = Search::new(approach);

    for (owner, (half, Frame { rotation, .. })) in boxes.into_iter().enumerate() {
        let reach = half + if owner == 0 { spread * second_half } else { spread.undo(first_half) };
        let (offset, motion) = (rotation.undo(apart), rotation.undo(approach.motion));
        for face in 0..3 {
            let side = offset[face].signum();
            let (normal, gap) = (rotation.0[face] * side, offset[face].abs() - reach[face]);
            search.offer(Feature::Face { owner, face }, normal, gap, motion[face] * side)?;
        }
        if search.is_settled() {
            return Some(search.best);
        }
    }

    let offset = first.rotation.undo(apart);
    for (along_first, edge) in Matrix::IDENTITY.0.into_iter().enumerate() {
        for (along_second, other) in turn.0.into_iter().enumerate() {
            let across = edge.cross(other);
            if across.length_squared() < PARALLEL {
                continue;
            }
            let across = across * (offset.dot(across).signum() / across.length());
            let reach = first_half.dot(across.abs()) + second_half.dot(turn.undo(across).abs());
            let normal = first.rotation * across;
            let feature = Feature::Edges([along_first, along_second]);
            search.offer(
                feature,
                normal,
                offset.dot(across) - reach,
                normal.dot(approach.motion),
            )?;
        }
    }
    Some(search.best)
}

/// Cuts the nearest face of `other`, which is placed in a box's frame, to one side of that box.
#[inline]
fn overlay(half: Vec3, face: usize, side: f32, other: Cuboid<'_>, polygon: &mut Polygon) {
    let (size, Frame { rotation: Matrix(axes), origin }) = other;
    let lean = |axis: usize| axes[axis][face].abs();
    let steepest = if lean(0) > lean(1) { 0 } else { 1 };
    let steepest = if lean(steepest) > lean(2) { steepest } else { 2 };
    let arm = |axis: usize| axes[axis % 3] * size[axis % 3];
    let middle = *origin - arm(steepest) * (axes[steepest][face].signum() * side);
    let (u, v) = (arm(steepest + 1), arm(steepest + 2));
    polygon.corners.clear();
    polygon.corners.extend([middle + u + v, middle - u + v, middle - u - v, middle + u - v]);

    let [low, high] = {
        let reach = u.abs() + v.abs();
        [middle - reach + half, middle + reach - half]
    };
    let mut trim = |axis: usize, part: fn(Vec3) -> f32| {
        if axis != face && part(high) > 0.0 {
            polygon.cut(|corner| part(corner) - part(half));
        }
        if axis != face && part(low) < 0.0 {
            polygon.cut(|corner| -part(corner) - part(half));
        }
    };
    trim(0, |vector| vector.x);
    trim(1, |vector| vector.y);
    trim(2, |vector| vector.z);
}

/// The edge along one of a box's axes that is furthest toward `direction`.
fn leading_edge((half, frame): Cuboid<'_>, along: usize, direction: Vec3) -> [Vec3; 2] {
    let arm = |axis: usize| {
        let unit = frame.rotation.0[axis % 3];
        unit * half[axis % 3].copysign(unit.dot(direction))
    };
    [frame.origin + arm(along + 1) + arm(along + 2), arm(along)]
}
