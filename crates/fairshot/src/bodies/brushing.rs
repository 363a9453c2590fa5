//! How characters lie from the moving boxes around them, eight pairs at once.
//!
//! It is the closed form of [`quick_clearance`](crate::geometry::Piece::quick_clearance).

use wide::{f32x4, i32x4};

use super::block::Block;
use super::contact::BURIED;
use super::tolerance::MARGIN;
use crate::geometry::Clearance;
use crate::math::Vec3;
use crate::math::lanes::{Job, LANES, Lanes, Vectors, each};

/// A character's upright capsule.
#[derive(Clone, Copy)]
pub(super) struct Upright {
    pub feet: i32x4,
    /// How it means to move in the tick, and its radius.
    pub motion: f32x4,
    pub half_axis: f32,
}

/// A character and a solid whose boxes meet.
#[derive(Clone, Copy)]
pub(super) struct Brush {
    pub pusher: u32,
    pub solid: u32,
    /// A spare one, if the solid is not a moving box.
    pub block: u32,
}

/// What was found for eight of those.
#[derive(Clone, Copy)]
pub(super) struct Clearances {
    /// With the gap.
    normals: [f32x4; LANES],
    points: [f32x4; LANES],
    /// A bit for each pair that may touch within the tick, and for each that is too deep to tell.
    pub near: u32,
    pub buried: u32,
}

impl Clearances {
    /// In the frame of the character's feet.
    #[inline]
    pub fn of(&self, lane: usize) -> Clearance {
        let ([x, y, z, gap], point) = (self.normals[lane].to_array(), self.points[lane].to_array());
        Clearance {
            gap,
            normal: Vec3::new(x, y, z),
            point: Vec3::new(point[0], point[1], point[2]),
        }
    }
}

pub(super) struct Measuring<'a> {
    pub uprights: &'a [Upright],
    pub blocks: &'a [Block],
    pub brushes: &'a [Brush],
    pub found: &'a mut Vec<Clearances>,
}

impl Job for Measuring<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        self.found.clear();
        for brushes in self.brushes.chunks(LANES) {
            let brushes = each!(lane in LANES => brushes[lane.min(brushes.len() - 1)]);
            let uprights = each!(lane in LANES => &self.uprights[brushes[lane].pusher as usize]);
            let blocks = each!(lane in LANES => &self.blocks[brushes[lane].block as usize]);
            self.found.push(measure::<L>(&uprights, &blocks));
        }
    }
}

#[inline(always)]
fn measure<L: Lanes>(uprights: &[&Upright; LANES], blocks: &[&Block; LANES]) -> Clearances {
    let (frame, half) = Block::frames::<L>(blocks, [0; LANES]);
    let origin = Block::offsets::<L>(blocks, each!(lane in LANES => uprights[lane].feet));
    let (step, radius) = Vectors::<L>::gather(each!(lane in LANES => uprights[lane].motion));
    let (motion, swing) = Vectors::<L>::gather(each!(lane in LANES => blocks[lane].motion));
    let half_axis = L::new(each!(lane in LANES => uprights[lane].half_axis));
    // Of two that move together, the one in front may stop dead within the tick.
    let shared = step.dot(motion).max(L::zero()).sqrt();
    let range = swing + MARGIN + ((step - motion).squared().sqrt() + shared);

    let centre = (Vectors([L::zero(), half_axis + radius, L::zero()]) - origin).along(&frame);
    let axis = Vectors(each!(axis in 3 => frame[axis].0[1] * half_axis));
    let core = centre + axis * nearest_along(half, axis, centre);
    let point = Vectors(each!(axis in 3 => core.0[axis].within(half.0[axis])));
    let distance = (core - point).squared().sqrt();
    let normal = (core - point).out_of(&frame) * distance.max(L::splat(BURIED)).inverse();
    // Adding zero gives a zero the same sign on every platform.
    let zero = Vectors::splat(Vec3::ZERO);
    Clearances {
        normals: (normal + zero).scatter(distance - radius),
        points: (origin + point.out_of(&frame) + zero).scatter(L::zero()),
        near: (distance - radius).is_at_most(range).bits(),
        buried: distance.is_at_most(L::splat(BURIED)).bits(),
    }
}

/// Where on a segment, from −1 to 1, it is nearest to a box.
///
/// The slope of the squared distance only rises, and is straight except where the segment crosses
/// the plane of a face. So it is worked out there and at both ends, and the zero is found between.
#[inline(always)]
fn nearest_along<L: Lanes>(Vectors(half): Vectors<L>, axis: Vectors<L>, centre: Vectors<L>) -> L {
    /// Stands in for no slant at all, and for no value.
    const TINY: f32 = 1e-12;
    const HUGE: f32 = 1e12;
    let (one, tiny) = (L::splat(1.0), L::splat(TINY));
    let [x, y, z] = each!(side in 3 => {
        let (slant, middle) = (axis.0[side], centre.0[side]);
        let run = tiny.is_below(slant.abs()).select(slant, tiny).inverse();
        [((-half[side] - middle) * run).within(one), ((half[side] - middle) * run).within(one)]
    });
    let (mut from, mut to, mut below, mut above) = (-one, one, L::splat(-HUGE), L::splat(HUGE));
    for at in [-one, one, x[0], x[1], y[0], y[1], z[0], z[1]] {
        let Vectors(place) = centre + axis * at;
        let slope =
            Vectors(each!(side in 3 => place[side] - place[side].within(half[side]))).dot(axis);
        let rises = L::zero().is_below(slope);
        (from, below) = (rises.select(from, from.max(at)), rises.select(below, below.max(slope)));
        (to, above) = (rises.select(to.min(at), to), rises.select(above.min(slope), above));
    }
    from + (to - from) * (below / (below - above))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::bodies::frame::Frame;
    use crate::geometry::{Capsule, Piece};
    use crate::math::lanes::packed;
    use crate::math::{Position, Quat};

    #[test]
    fn clearances_agree_with_the_exact_ones() {
        let (mut random, mut near) = (Pcg32::seed_from_u64(1), 0);
        let shape = Capsule::upright(0.4, 1.75);
        let (feet, motion) = (Position::ORIGIN.lanes(), packed(Vec3::ZERO, shape.radius));
        let uprights = [Upright { feet, motion, half_axis: shape.half_axis.y }];
        for case in 0..5000 {
            let mut vector =
                |size: f32| Vec3::from([(); 3].map(|()| random.random_range(-size..size)));
            let (half, place) =
                (vector(1.0).abs() + Vec3::splat(0.02), Position::ORIGIN + vector(2.0));
            let rotation = Quat::from_turn(vector(2.0) * [0.0, 1e-4, 1.0][case % 3]).into();
            let (blocks, mut found) = ([Block::new(place, &rotation, half)], Vec::new());
            let brushes = &[Brush { pusher: 0, solid: 0, block: 0 }];
            Measuring { uprights: &uprights, blocks: &blocks, brushes, found: &mut found }
                .run_widest();

            let frame = Frame { rotation, origin: place - Position::ORIGIN };
            let (shape, centre) = (frame.capsule_inward(shape), frame.inward(Vec3::Y * 0.875));
            let exact = Piece::Cuboid(half).clearance(shape, centre, 9.0).unwrap();
            assert_eq!(found[0].buried & 1 != 0, exact.gap + shape.radius <= BURIED, "case {case}");
            if found[0].buried == 0 {
                let Clearance { gap, normal, .. } = found[0].of(0);
                assert!((gap - exact.gap).abs() < 1e-5, "case {case}");
                assert!(normal.dot(rotation * exact.normal) > 0.9999, "case {case}");
                assert_eq!(found[0].near & 1 != 0, gap <= MARGIN, "case {case}");
                near += found[0].near & 1;
            }
        }
        assert!(near > 300, "{near}");
    }
}
