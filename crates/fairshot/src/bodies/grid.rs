//! The broad phase: strips across the world, with a bit for each box, built anew on each tick.

use wide::{f32x4, i32x4};

use crate::math::lanes::{each, natively, packed};
use crate::math::{Position, Vec3};

/// The strips across each axis, between the furthest boxes of a group. There are half as many as boxes.
const STRIPS: std::ops::RangeInclusive<usize> = 16..=128;

pub(super) const WORD: usize = u64::BITS as usize;

/// The boxes that are looked through at once: one wide vector of bits.
const WORDS: usize = 4;
pub(super) const GROUP: usize = WORDS * WORD;

/// A box along the world's axes, on the position grid.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bounds {
    low: i32x4,
    high: i32x4,
}

impl Bounds {
    /// The box that reaches `half` each way from a point as it moves by `motion`.
    #[inline]
    pub fn swept(centre: Position, half: Vec3, motion: Vec3) -> Self {
        /// More steps of the grid than any world is wide, and too few to overflow a sum.
        const FAR: f32 = (1 << 29) as f32;
        let corner = |offset: f32x4| {
            let steps = offset * Position::STEPS_PER_METRE;
            centre.lanes()
                + steps.fast_min(f32x4::splat(FAR)).fast_max(f32x4::splat(-FAR)).fast_trunc_int()
        };
        let (half, motion) = (packed(half, 0.0), packed(motion, 0.0));
        Self {
            low: corner(motion.fast_min(f32x4::ZERO) - half),
            high: corner(motion.fast_max(f32x4::ZERO) + half),
        }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        !(self.low.simd_gt(other.high) | other.low.simd_gt(self.high)).any()
    }
}

/// For one strip, a bit for each of a group of boxes: those that have begun by it on each axis, and
/// those that ended before it.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Marks {
    begun: [[u64; WORDS]; 3],
    ended: [[u64; WORDS]; 3],
}

/// The strips of one [`GROUP`] of boxes. Those that were made together are often near each other, so
/// in a wide world most groups are ruled out whole.
struct Strips {
    whole: Bounds,
    /// Where the first strips start, the strips in a step of the position grid, and the last strip.
    corner: f32x4,
    scale: f32x4,
    last: f32x4,
    /// The index of the first one's marks.
    first: usize,
}

impl Strips {
    /// A point further along never has an earlier strip, which is all that a query relies on.
    #[inline(always)]
    fn at(&self, point: i32x4) -> [usize; 3] {
        let strips = (point.round_float() - self.corner) * self.scale;
        let strips = strips.fast_min(self.last).fast_max(f32x4::ZERO).fast_trunc_int().to_array();
        each!(axis in 3 => self.first + strips[axis] as u32 as usize)
    }
}

#[derive(Default)]
pub(crate) struct Grid {
    /// The boxes, which are named by their index here.
    pub boxes: Vec<Bounds>,
    groups: Vec<Strips>,
    /// For each group, a row for each strip and one more.
    marks: Vec<Marks>,
}

impl Grid {
    pub fn build(&mut self) {
        natively(
            #[inline(always)]
            || self.mark(),
        );
    }

    #[inline(always)]
    fn mark(&mut self) {
        self.groups.clear();
        self.marks.clear();
        for boxes in self.boxes.chunks(GROUP) {
            let whole = boxes.iter().fold(boxes[0], |whole, it| Bounds {
                low: whole.low.min(it.low),
                high: whole.high.max(it.high),
            });
            let (count, corner) =
                ((boxes.len() / 2).clamp(*STRIPS.start(), *STRIPS.end()), whole.low.round_float());
            let scale = f32x4::splat(count as f32) / (whole.high.round_float() - corner + 1.0);
            let strips = Strips {
                whole,
                corner,
                scale,
                last: f32x4::splat((count - 1) as f32),
                first: self.marks.len(),
            };

            self.marks.resize(strips.first + count + 1, Marks::default());
            let marks = &mut self.marks[..];
            for (index, bounds) in boxes.iter().enumerate() {
                let (low, high) = (strips.at(bounds.low), strips.at(bounds.high));
                let (word, bit) = (index / WORD % WORDS, 1 << (index % WORD));
                for axis in 0..3 {
                    marks[low[axis]].begun[axis][word] |= bit;
                    marks[high[axis] + 1].ended[axis][word] |= bit;
                }
            }
            let mut so_far = Marks::default();
            for marks in &mut marks[strips.first..] {
                so_far.begun = each!(axis in 3 => each!(word in 4 => so_far.begun[axis][word] | marks.begun[axis][word]));
                so_far.ended = each!(axis in 3 => each!(word in 4 => so_far.ended[axis][word] | marks.ended[axis][word]));
                *marks = so_far;
            }
            self.groups.push(strips);
        }
    }

    /// Lists the boxes that meet `bounds`, in order.
    pub fn find(&self, bounds: &Bounds, found: &mut Vec<u32>) {
        found.clear();
        self.each_meeting(bounds, |index| found.push(index as u32));
    }

    /// Visits them.
    #[inline(always)]
    pub fn each_meeting(&self, bounds: &Bounds, mut visit: impl FnMut(usize)) {
        self.each_group(bounds, |group, words| {
            for (word, mut close) in words.into_iter().enumerate() {
                // Tested first and visited after, since the test is too even a bet to branch on.
                let (first, mut met) = (group * GROUP + word * WORD, 0);
                while close != 0 {
                    let bit = close.trailing_zeros() as usize;
                    met |= u64::from(self.boxes[first + bit].meets(bounds)) << bit;
                    close &= close - 1;
                }
                while met != 0 {
                    visit(first + met.trailing_zeros() as usize);
                    met &= met - 1;
                }
            }
        });
    }

    /// Gives each group's index, and a bit for each of its boxes that shares strips with `bounds`.
    #[inline(always)]
    pub(super) fn each_group(&self, bounds: &Bounds, mut visit: impl FnMut(usize, [u64; WORDS])) {
        for (group, strips) in self.groups.iter().enumerate() {
            // For one group, the test would be too even a bet to be worth it.
            if self.groups.len() > 1 && !strips.whole.meets(bounds) {
                continue;
            }
            let (low, high) = (strips.at(bounds.low), strips.at(bounds.high));
            let begun = each!(axis in 3 => &self.marks[high[axis]].begun[axis]);
            let ended = each!(axis in 3 => &self.marks[low[axis]].ended[axis]);
            let close = each!(word in 4 => {
                begun[0][word] & begun[1][word] & begun[2][word]
                    & !(ended[0][word] | ended[1][word] | ended[2][word])
            });
            visit(group, close);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::bodies::Pairing;

    #[test]
    fn grid_finds_the_boxes_that_testing_them_all_finds() {
        let (mut random, mut grid, mut pairs) = (Pcg32::seed_from_u64(1), Grid::default(), 0);
        for (count, spread) in
            [(0, 1.0), (1, 1.0), (64, 5.0), (300, 20.0), (1500, 9000.0), (0, 1.0)]
        {
            let mut any_box = |_| {
                let mut vector =
                    |size: f32| Vec3::from([(); 3].map(|()| random.random_range(-size..size)));
                Bounds::swept(
                    Position::ORIGIN + vector(spread),
                    vector(0.1 * spread).abs(),
                    vector(2.0),
                )
            };
            grid.boxes = (0..count).map(&mut any_box).collect();
            grid.build();
            let (mut found, mut all, mut pairing) = (Vec::new(), Vec::new(), Pairing::default());
            for (bounds, name) in (0..300).map(any_box).zip(0..) {
                grid.find(&bounds, &mut found);
                let meets = |index: &u32| grid.boxes[*index as usize].meets(&bounds);
                assert_eq!(found, Vec::from_iter((0..count).filter(meets)));
                pairing.ask(&grid, name, bounds, None);
                all.extend(found.iter().map(|&index| [name, index]));
            }
            assert_eq!(pairing.answer(&grid), all);
            pairs += all.len();
        }
        assert!(pairs > 500, "{pairs}");
    }
}
