//! Slow boxes against each other, four pairs at once and with no branch.
//!
//! Depths are exact. The normal is always a face's, and the points are the corners of the other
//! box's nearest face, drawn in to the edges of that one.

use wide::{f32x4, i32x4};

use super::lanes::{LANES, TINY, Vectors, each_axis, each_lane, flipped, packed, total, within};
use super::patches::Touch;
use crate::bodies::frame::Matrix;
use crate::bodies::solver::{GROUND, NO_POINT};
use crate::bodies::tolerance::{AXIS_BIAS, MARGIN, SEAM};
use crate::math::{Position, Vec3};

/// Edges whose cross product is shorter than the root of this are parallel, and add no axis.
const PARALLEL: f32 = 1e-3;

/// Points bear less of the friction as their gap exceeds the least, and none from this many metres.
const BEARING: f32 = 0.02;

#[derive(Clone, Copy)]
pub(super) struct Block {
    /// Each of its axes with its half extent that way, and round again, to be read from any.
    axes: [f32x4; 6],
    position: i32x4,
    /// How it moves in the tick, and how far turning can move its surface.
    motion: f32x4,
    pub rigid: u32,
    /// The root of its friction, so that a pair's is a product.
    grip: f32,
}

/// Two blocks that may touch, and the axis of the first whose face the second is nearest to.
#[derive(Clone, Copy)]
pub(super) struct Facing {
    pub blocks: [u32; 2],
    pub axis: u32,
}

impl Block {
    #[inline]
    pub fn new(position: Position, Matrix(axes): &Matrix, half: Vec3) -> Self {
        let [x, y, z] = position.0;
        let [a, b, c] = each_axis(|axis| packed(axes[axis], half[axis]));
        Self {
            axes: [a, b, c, a, b, c],
            position: i32x4::from([x, y, z, 0]),
            motion: f32x4::ZERO,
            rigid: GROUND as u32,
            grip: 0.0,
        }
    }

    #[inline]
    pub fn moving(self, rigid: usize, motion: Vec3, swing: f32) -> Self {
        Self { rigid: rigid as u32, motion: packed(motion, swing), ..self }
    }

    #[inline]
    pub fn with_friction(self, friction: f32) -> Self {
        Self { grip: friction.sqrt(), ..self }
    }
}

/// The second box of each pair, as the first sees it along its own axes.
struct Seen {
    /// The first's axes, along the world's.
    frame: [Vectors; 3],
    halves: [Vectors; 2],
    offset: Vectors,
    axes: [Vectors; 3],
}

impl Seen {
    /// The first's axes are taken in turn from `start`.
    #[inline(always)]
    fn new(first: [&Block; LANES], start: [usize; LANES], second: [&Block; LANES]) -> Self {
        let own = each_axis(
            #[inline(always)]
            |axis| Vectors::gather(|lane| first[lane].axes[start[lane] + axis]),
        );
        let others = each_axis(
            #[inline(always)]
            |axis| Vectors::gather(|lane| second[lane].axes[axis]),
        );
        let frame = each_axis(|axis| own[axis].0);
        let (steps, _) =
            Vectors::gather(|lane| (second[lane].position - first[lane].position).round_float());
        Self {
            frame,
            halves: [
                Vectors(each_axis(|axis| own[axis].1)),
                Vectors(each_axis(|axis| others[axis].1)),
            ],
            offset: (steps * f32x4::splat(1.0 / Position::STEPS_PER_METRE)).along(&frame),
            axes: each_axis(|axis| others[axis].0.along(&frame)),
        }
    }

    /// How far the two reach toward each other along each of the first's axes.
    #[inline(always)]
    fn reach(&self) -> Vectors {
        let arms = each_axis(|axis| self.axes[axis].abs() * self.halves[1].0[axis]);
        self.halves[0] + arms[0] + arms[1] + arms[2]
    }

    /// The widest gap across an edge of each.
    #[inline(always)]
    fn gap_between_edges(&self) -> f32x4 {
        let ([Vectors(own), Vectors(others)], Vectors(offset)) = (self.halves, self.offset);
        let spread = each_axis(|axis| self.axes[axis].abs().0);
        // Gaps are compared as squares that keep their signs, which leaves one root to take.
        let squares = each_axis(
            #[inline(always)]
            |edge| {
                let (u, v) = ((edge + 1) % 3, (edge + 2) % 3);
                let [a, b, c] = each_axis(
                    #[inline(always)]
                    |other| {
                        let (axis, s, t) = (self.axes[other].0, (other + 1) % 3, (other + 2) % 3);
                        let reach = (own[u] * spread[other][v] + own[v] * spread[other][u])
                            + (others[s] * spread[t][edge] + others[t] * spread[s][edge]);
                        let gap = (offset[v] * axis[u] - offset[u] * axis[v]).abs() - reach;
                        let length = f32x4::ONE - axis[edge] * axis[edge];
                        let crosses = length.simd_gt(f32x4::splat(PARALLEL));
                        crosses.select(gap * gap.abs() / length, f32x4::splat(-NO_POINT))
                    },
                );
                a.fast_max(b).fast_max(c)
            },
        );
        let square = squares[0].fast_max(squares[1]).fast_max(squares[2]);
        flipped(square.abs().sqrt(), square)
    }

    /// The second's face that looks at the first's first axis: the way it slopes, its middle, and
    /// from there to two of its sides.
    #[inline(always)]
    fn nearest_face(&self) -> [Vectors; 4] {
        let lean = each_axis(|axis| self.axes[axis].0[0].abs());
        let is_last = lean[2].simd_gt(lean[0].fast_max(lean[1]));
        let is_first = lean[0].simd_gt(lean[1]) & !is_last;
        let pick = |of: [Vectors; 3]| of[2].or_else(is_last, of[0].or_else(is_first, of[1]));
        let arms = each_axis(|axis| self.axes[axis] * self.halves[1].0[axis]);
        let outward = pick(arms);
        let middle = self.offset - outward * flipped(f32x4::ONE, outward.0[0] * self.offset.0[0]);
        [outward, middle, arms[1].or_else(is_first, arms[0]), arms[1].or_else(is_last, arms[2])]
    }
}

/// Adds those of up to four pairs that may touch within the tick.
#[inline(never)]
pub(super) fn face(blocks: &[Block], pairs: &[[u32; 2]], facings: &mut Vec<Facing>) {
    let four = each_lane(|lane| pairs[lane.min(pairs.len() - 1)]);
    let first = each_lane(|lane| &blocks[four[lane][0] as usize]);
    let second = each_lane(|lane| &blocks[four[lane][1] as usize]);
    let seen = Seen::new(first, [0; LANES], second);
    let (motion, _) = Vectors::gather(|lane| second[lane].motion - first[lane].motion);
    let (_, swing) = Vectors::gather(|lane| second[lane].motion + first[lane].motion);

    // The least gap in the tick from each face of the first, and then of the second.
    let (start, end) = (seen.offset, seen.offset + motion.along(&seen.frame));
    let nearest = |start: Vectors, end: Vectors| {
        Vectors(each_axis(|axis| start.0[axis].abs().fast_min(end.0[axis].abs())))
    };
    let own = nearest(start, end) - seen.reach();
    let reach = seen.halves[1] + seen.halves[0].along(&each_axis(|axis| seen.axes[axis].abs()));
    let others = nearest(start.along(&seen.axes), end.along(&seen.axes)) - reach;

    let widest = |Vectors([x, y, z]): Vectors| x.fast_max(y).fast_max(z);
    let swapped = widest(others).simd_gt(widest(own) + AXIS_BIAS);
    let gaps @ Vectors([x, y, z]) = others.or_else(swapped, own);
    let runner_up = x.fast_min(y).fast_max(x.fast_max(y).fast_min(z));
    // Clear of two faces at once, they are diagonal. Either normal would be a guess, and a snag.
    let touches = widest(gaps).simd_le(swing + MARGIN) & runner_up.simd_lt(f32x4::splat(-SEAM));

    let is_last = z.simd_gt(x.fast_max(y));
    let masks = [touches, swapped, y.simd_gt(x) & !is_last, is_last];
    let [touches, swapped, is_middle, is_last] = each_lane(|mask| masks[mask].to_bitmask());
    let (known, mut count) = (facings.len(), 0);
    facings.resize(known + LANES, Facing { blocks: [0; 2], axis: 0 });
    for (lane, pair) in pairs.iter().enumerate() {
        let bit = |mask: u32| mask >> lane & 1;
        let blocks = [pair[bit(swapped) as usize], pair[1 - bit(swapped) as usize]];
        facings[known + count] = Facing { blocks, axis: bit(is_middle) + 2 * bit(is_last) };
        count += bit(touches) as usize;
    }
    facings.truncate(known + count);
}

/// Where up to four pairs touch. A lane with none works on `spare`, and throws that away.
#[inline]
pub(super) fn touch(blocks: &[Block], facings: [Option<&Facing>; LANES], spare: &Facing) -> Touch {
    let facing = |lane: usize| facings[lane].unwrap_or(spare);
    let side = |side: usize| each_lane(|lane| &blocks[facing(lane).blocks[side] as usize]);
    let (first, second) = (side(0), side(1));
    let seen = Seen::new(first, each_lane(|lane| facing(lane).axis as usize % 4), second);
    let (Vectors(half), [across, u_axis, v_axis]) = (seen.halves[0], seen.frame);
    let way = flipped(f32x4::ONE, seen.offset.0[0]);
    let least = (seen.offset.0[0].abs() - seen.reach().0[0]).fast_max(seen.gap_between_edges());

    let [Vectors(outward), middle, s, t] = seen.nearest_face();
    let corners = [middle + s + t, middle - s + t, middle - s - t, middle + s - t];
    let us = each_lane(|point| within(corners[point].0[1], half[1]));
    let vs = each_lane(|point| within(corners[point].0[2], half[2]));
    let steepness = -way / outward[0];
    let rises = each_lane(|point| (us[point] * outward[1] + vs[point] * outward[2]) * steepness);
    let lowest = rises[0].fast_min(rises[1]).fast_min(rises[2].fast_min(rises[3]));
    let rises = each_lane(|point| rises[point] - lowest);

    let weights = each_lane(|point| (f32x4::splat(BEARING) - rises[point]).fast_max(f32x4::ZERO));
    let scale = f32x4::ONE / (total(weights) + TINY);
    let mean = |of: [f32x4; 4]| total(each_lane(|point| of[point] * weights[point])) * scale;
    let (u, v) = (mean(us), mean(vs));
    let (us, vs) = (each_lane(|point| us[point] - u), each_lane(|point| vs[point] - v));
    let in_world = |Vectors([x, u, v]): Vectors| across * x + u_axis * u + v_axis * v;
    let centre = Vectors([way * (half[0] + least * 0.5), u, v]);
    let (u_lever, v_lever) = (v_axis * -way, u_axis * way);

    let is_used = |lane: usize| facings[lane].is_some();
    let least = least + f32x4::from(each_lane(|lane| if is_used(lane) { 0.0 } else { NO_POINT }));
    let bodies = |side: [&Block; LANES]| {
        each_lane(|lane| if is_used(lane) { side[lane].rigid } else { GROUND as u32 })
    };
    Touch {
        bodies: [bodies(first), bodies(second)],
        normal: across * way,
        arms: [in_world(centre), in_world(centre - seen.offset)],
        levers: each_lane(|point| u_lever * us[point] + v_lever * vs[point]),
        gaps: each_lane(|point| least + rises[point]),
        radius: mean(each_lane(|point| us[point] * us[point] + vs[point] * vs[point])).sqrt(),
        friction: f32x4::from(each_lane(|lane| first[lane].grip * second[lane].grip)),
    }
}
