//! Slow boxes against each other, eight pairs at once and with no branch.
//!
//! Depths are exact. The normal is always a face's, and the points are the corners of the other
//! box's nearest face, drawn in to the edges of that one.

use super::masses::Hand;
use super::patches::{TINY, Touch, total};
use crate::bodies::block::Block;
use crate::bodies::solver::NO_POINT;
use crate::bodies::tolerance::{AXIS_BIAS, MARGIN, SEAM};
use crate::math::lanes::{LANES, Lanes, Vectors, each};

/// Edges whose cross product is shorter than the root of this are parallel, and add no axis.
const PARALLEL: f32 = 1e-3;

/// Points bear less of the friction as their gap exceeds the least, and none from this many metres.
/// With less, a heap rocks for longer once it is left alone.
const BEARING: f32 = 0.025;

/// Two blocks that may touch, and the axis of the first whose face the second is nearest to.
#[derive(Clone, Copy)]
pub(super) struct Facing {
    pub blocks: [u32; 2],
    pub axis: u32,
}

impl Facing {
    pub const NONE: Self = Self { blocks: Block::SPARES, axis: 0 };
}

/// A box, as a face sees it: along that face's normal, and then its two sides.
pub(super) struct Seen<L> {
    pub offset: Vectors<L>,
    pub axes: [Vectors<L>; 3],
    pub half: Vectors<L>,
}

/// Where a box bears on a face, along the face's sides.
pub(super) struct Bearing<L> {
    pub middle: [L; 2],
    /// For each point, from the middle, and how much further it is from the face than the nearest.
    pub points: [[L; 2]; 4],
    pub rises: [L; 4],
    pub radius: L,
}

impl<L: Lanes> Seen<L> {
    /// How far it reaches along each of the face's axes.
    #[inline(always)]
    pub fn reach(&self) -> Vectors<L> {
        self.half.out_of(&each!(axis in 3 => self.axes[axis].abs()))
    }

    /// `way` is 1 if it is in front of the face and −1 if behind. The face reaches `size` each way.
    #[inline(always)]
    pub fn bearing(&self, way: L, size: [L; 2]) -> Bearing<L> {
        let [Vectors(outward), middle, s, t] = self.nearest_face();
        let corners = [middle + s + t, middle - s + t, middle - s - t, middle + s - t];
        let [us, vs] =
            each!(side in 2 => each!(point in 4 => corners[point].0[1 + side].within(size[side])));
        let steepness = -way / outward[0];
        let rises =
            each!(point in 4 => (us[point] * outward[1] + vs[point] * outward[2]) * steepness);
        let lowest = rises[0].min(rises[1]).min(rises[2].min(rises[3]));
        let rises = each!(point in 4 => rises[point] - lowest);

        let weights = each!(point in 4 => (L::splat(BEARING) - rises[point]).max(L::zero()));
        let scale = (total(weights) + TINY).inverse();
        let u = total(each!(point in 4 => us[point] * weights[point])) * scale;
        let v = total(each!(point in 4 => vs[point] * weights[point])) * scale;
        let points = each!(point in 4 => [us[point] - u, vs[point] - v]);
        let spread = each!(point in 4 => {
            let [u, v] = points[point];
            (u * u + v * v) * weights[point]
        });
        Bearing { middle: [u, v], points, rises, radius: (total(spread) * scale).sqrt() }
    }

    /// Its face that looks at the other: the way it slopes, its middle, and from there to two of
    /// its sides.
    #[inline(always)]
    fn nearest_face(&self) -> [Vectors<L>; 4] {
        let lean = each!(axis in 3 => self.axes[axis].0[0].abs());
        let is_last = lean[0].max(lean[1]).is_below(lean[2]);
        let is_first = lean[1].is_below(lean[0]).unless(is_last);
        let arms = each!(axis in 3 => self.axes[axis] * self.half.0[axis]);
        let outward = arms[2].or_else(is_last, arms[0].or_else(is_first, arms[1]));
        let middle = self.offset - outward * L::splat(1.0).flipped(outward.0[0] * self.offset.0[0]);
        [outward, middle, arms[1].or_else(is_first, arms[0]), arms[1].or_else(is_last, arms[2])]
    }

    /// The widest gap across an edge of its own and one of the face's box, which reaches `own`.
    #[inline(always)]
    fn gap_between_edges(&self, Vectors(own): Vectors<L>) -> L {
        let (Vectors(others), Vectors(offset)) = (self.half, self.offset);
        let spread = each!(axis in 3 => self.axes[axis].abs().0);
        // Gaps are compared as squares that keep their signs, which leaves one root to take.
        let squares = each!(edge in 3 => Vectors(each!(other in 3 => {
            let (u, v) = ((edge + 1) % 3, (edge + 2) % 3);
            let (axis, s, t) = (self.axes[other].0, (other + 1) % 3, (other + 2) % 3);
            let reach = (own[u] * spread[other][v] + own[v] * spread[other][u])
                + (others[s] * spread[t][edge] + others[t] * spread[s][edge]);
            let gap = (offset[v] * axis[u] - offset[u] * axis[v]).abs() - reach;
            let length = L::splat(1.0) - axis[edge] * axis[edge];
            let crosses = L::splat(PARALLEL).is_below(length);
            crosses.select(gap * gap.abs() / length, L::splat(-NO_POINT))
        })).greatest());
        let square = Vectors(squares).greatest();
        square.abs().sqrt().flipped(square)
    }
}

/// Eight pairs of blocks.
struct Pairs<'a, L> {
    sides: [[&'a Block; LANES]; 2],
    /// The first's axes along the world's, and its half extents.
    frame: [Vectors<L>; 3],
    half: Vectors<L>,
    second: Seen<L>,
}

impl<'a, L: Lanes> Pairs<'a, L> {
    /// The first's axes are taken in turn from `start`.
    #[inline(always)]
    fn new(blocks: &'a [Block], pairs: [[u32; 2]; LANES], start: [usize; LANES]) -> Self {
        let sides = each!(side in 2 => each!(lane in LANES => &blocks[pairs[lane][side] as usize]));
        let (frame, half) = Block::frames(&sides[0], start);
        let (axes, other_half) = Block::frames(&sides[1], [0; LANES]);
        let offset = Block::offsets(&sides[1], each!(lane in LANES => sides[0][lane].position));
        let axes = each!(axis in 3 => axes[axis].along(&frame));
        Self {
            sides,
            frame,
            half,
            second: Seen { offset: offset.along(&frame), axes, half: other_half },
        }
    }
}

/// Lists those of eight pairs that may touch within the tick at the start of `facings`, and gives
/// how many they are.
#[inline(always)]
pub(super) fn face<L: Lanes>(
    blocks: &[Block],
    pairs: &[[u32; 2]; LANES],
    facings: &mut [Facing],
) -> usize {
    let Pairs { sides: [first, second], frame, half, second: seen } =
        Pairs::<L>::new(blocks, *pairs, [0; LANES]);
    let [(own_motion, own_swing), (motion, swing)] = [
        Vectors::<L>::gather(each!(lane in LANES => first[lane].motion)),
        Vectors::<L>::gather(each!(lane in LANES => second[lane].motion)),
    ];

    // The least gap in the tick from each face of the first, and then of the second.
    let (start, end) = (seen.offset, seen.offset + (motion - own_motion).along(&frame));
    let own = nearest(start, end) - (half + seen.reach());
    let reach = seen.half + half.along(&each!(axis in 3 => seen.axes[axis].abs()));
    let others = nearest(start.along(&seen.axes), end.along(&seen.axes)) - reach;

    let swapped = (own.greatest() + AXIS_BIAS).is_below(others.greatest());
    let gaps @ Vectors([x, y, z]) = others.or_else(swapped, own);
    let runner_up = x.min(y).max(x.max(y).min(z));
    // Clear of two faces at once, they are diagonal. Either normal would be a guess, and a snag.
    let touches = gaps.greatest().is_at_most(swing + own_swing + MARGIN)
        & runner_up.is_below(L::splat(-SEAM));

    let is_last = x.max(y).is_below(z);
    let axes = is_last.select(indices([2; LANES]), x.is_below(y) & indices([1; LANES]));
    let [one, other] = each!(side in 2 => indices::<L>(each!(lane in LANES => pairs[lane][side])));
    let rows = L::scatter([swapped.select(other, one), swapped.select(one, other), axes, axes]);
    let (facings, touches, mut count) = (&mut facings[..LANES], touches.bits(), 0);
    each!(lane in LANES => {
        let [first, second, axis, _] = bytemuck::cast(rows[lane]);
        facings[count] = Facing { blocks: [first, second], axis };
        count += touches as usize >> lane & 1;
    });
    count
}

/// Whole numbers as the bits of lanes, which may only be chosen between.
#[inline(always)]
fn indices<L: Lanes>(indices: [u32; LANES]) -> L {
    L::new(bytemuck::cast(indices))
}

#[inline(always)]
fn nearest<L: Lanes>(start: Vectors<L>, end: Vectors<L>) -> Vectors<L> {
    Vectors(each!(axis in 3 => start.0[axis].abs().min(end.0[axis].abs())))
}

/// Where eight pairs touch.
#[inline(always)]
pub(super) fn touch<L: Lanes>(blocks: &[Block], facings: &[Facing; LANES]) -> Touch<L> {
    let Pairs { sides, frame, half, second: seen } = Pairs::<L>::new(
        blocks,
        each!(lane in LANES => facings[lane].blocks),
        each!(lane in LANES => (facings[lane].axis as usize).min(2)),
    );
    let (Vectors([depth, width, height]), [across, u_axis, v_axis]) = (half, frame);
    let way = L::splat(1.0).flipped(seen.offset.0[0]);
    let least =
        (seen.offset.0[0].abs() - (depth + seen.reach().0[0])).max(seen.gap_between_edges(half));
    let Bearing { middle: [u, v], points, rises, radius } = seen.bearing(way, [width, height]);

    let centre = Vectors([way * (depth + least * 0.5), u, v]);
    let (u_lever, v_lever) = (v_axis * -way, u_axis * way);
    Touch {
        bodies: each!(side in 2 => Hand::new(each!(lane in LANES => sides[side][lane].rigid))),
        normal: across * way,
        arms: [centre.out_of(&frame), (centre - seen.offset).out_of(&frame)],
        levers: each!(point in 4 => u_lever * points[point][0] + v_lever * points[point][1]),
        gaps: each!(point in 4 => least + rises[point]),
        radius,
        friction: L::new(each!(lane in LANES => sides[0][lane].grip * sides[1][lane].grip)),
    }
}
