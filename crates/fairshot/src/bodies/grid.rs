//! The broad phase: strips across the world, with a bit for each box, built anew on each tick.

use wide::{f32x4, i32x4};

use crate::math::lanes::{Job, Lanes, Portable, each, packed};
use crate::math::{Position, Vec3};

/// The strips across each axis, between the furthest boxes of a group. There are half as many as boxes.
const STRIPS: std::ops::RangeInclusive<usize> = 16..=ROWS - 1;
const ROWS: usize = 128;

/// A narrower strip would rule out little more: a quarter of a metre, in steps of the position grid.
const NARROWEST: f32 = Position::STEPS_PER_METRE / 4.0;

pub(super) const WORD: usize = u64::BITS as usize;

/// The boxes that are looked through at once: one wide vector of bits.
pub(super) const WORDS: usize = 4;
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
    pub fn between(low: Position, high: Position) -> Self {
        Self { low: low.lanes(), high: high.lanes() }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        !(self.low.simd_gt(other.high) | other.low.simd_gt(self.high)).any()
    }
}

/// A bit for each of a [`GROUP`] of boxes.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Bits(pub [u64; WORDS]);

/// The strips of one group.
struct Strips {
    /// Where the first strips start, the strips in a step of the position grid, and the last strip.
    corner: f32x4,
    scale: f32x4,
    last: f32x4,
    /// For each axis and strip, the boxes that have begun by it, and those that ended before it.
    begun: [[Bits; ROWS]; 3],
    ended: [[Bits; ROWS]; 3],
}

impl Strips {
    #[cold]
    fn blank() -> Box<Self> {
        let (corner, scale, last) = Default::default();
        let marks = [[Bits::default(); ROWS]; 3];
        Box::new(Self { corner, scale, last, begun: marks, ended: marks })
    }

    /// A point further along never has an earlier strip, which is all that a query relies on.
    #[inline(always)]
    fn at(&self, point: i32x4) -> i32x4 {
        let strips = (point.round_float() - self.corner) * self.scale;
        strips.fast_min(self.last).fast_max(f32x4::ZERO).fast_trunc_int()
    }

    /// Gives the box that holds them all.
    #[inline(always)]
    fn mark<L: Lanes>(&mut self, boxes: &[Bounds]) -> Bounds {
        let whole = boxes.iter().fold(boxes[0], |whole, it| Bounds {
            low: whole.low.min(it.low),
            high: whole.high.max(it.high),
        });
        self.corner = whole.low.round_float();
        let widths = whole.high.round_float() - self.corner + 1.0;
        let most = (boxes.len() / 2).clamp(*STRIPS.start(), *STRIPS.end());
        let counts =
            (widths / NARROWEST + 1.0).fast_min(f32x4::splat(most as f32)).fast_trunc_int();
        (self.scale, self.last) = (counts.round_float() / widths, counts.round_float() - 1.0);

        let counts = rows(counts);
        for columns in [&mut self.begun, &mut self.ended] {
            each!(axis in 3 => columns[axis][..=counts[axis]].fill(Bits::default()));
        }
        for (index, bounds) in boxes.iter().enumerate() {
            let (first, after) = (rows(self.at(bounds.low)), rows(self.at(bounds.high) + 1));
            let (word, bit) = (index / WORD % WORDS, 1 << (index % WORD));
            each!(axis in 3 => self.begun[axis][first[axis]].0[word] |= bit);
            each!(axis in 3 => self.ended[axis][after[axis]].0[word] |= bit);
        }
        for ((begun, ended), count) in self.begun.iter_mut().zip(&mut self.ended).zip(counts) {
            let mut so_far = [L::zero(); 2];
            for (begun, ended) in begun[..count].iter_mut().zip(ended) {
                so_far = [so_far[0] | begun.lanes(), so_far[1] | ended.lanes()];
                (*begun, *ended) = (Bits::of(so_far[0]), Bits::of(so_far[1]));
            }
        }
        whole
    }

    /// The boxes that share strips with `bounds` on every axis.
    #[inline(always)]
    fn sharing<L: Lanes>(&self, bounds: &Bounds) -> L {
        let (first, last) = (rows(self.at(bounds.low)), rows(self.at(bounds.high)));
        let [x, y, z] = each!(axis in 3 => {
            self.begun[axis][last[axis]].lanes::<L>().unless(self.ended[axis][first[axis]].lanes())
        });
        x & y & z
    }
}

/// Strips as indices that plainly need no check.
#[inline(always)]
fn rows(strips: i32x4) -> [usize; 3] {
    let strips = strips.to_array();
    each!(axis in 3 => strips[axis] as usize % ROWS)
}

impl Bits {
    #[inline(always)]
    pub fn lanes<L: Lanes>(&self) -> L {
        L::new(bytemuck::cast(self.0))
    }

    #[inline(always)]
    pub fn of(lanes: impl Lanes) -> Self {
        Self(bytemuck::cast(lanes.numbers()))
    }
}

#[derive(Default)]
pub(crate) struct Grid {
    /// The boxes, which are named by their index here.
    pub boxes: Vec<Bounds>,
    /// It may have more than are in use. Each is too big to move.
    groups: Vec<Box<Strips>>,
    /// Around each that is. Boxes that were made together are often near each other, so in a wide
    /// world most groups are ruled out whole.
    wholes: Vec<Bounds>,
}

struct Marking<'a>(&'a mut Grid);

impl Job for Marking<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        for (strips, boxes) in self.0.groups.iter_mut().zip(self.0.boxes.chunks(GROUP)) {
            self.0.wholes.push(strips.mark::<L>(boxes));
        }
    }
}

impl Grid {
    pub fn build(&mut self) {
        self.wholes.clear();
        self.groups
            .resize_with(self.groups.len().max(self.boxes.len().div_ceil(GROUP)), Strips::blank);
        Marking(self).run_widest();
    }

    /// Lists the boxes that meet `bounds`, in order.
    pub fn find(&self, bounds: &Bounds, found: &mut Vec<u32>) {
        found.clear();
        self.each_meeting(bounds, |index| found.push(index as u32));
    }

    /// Visits them.
    #[inline(always)]
    pub fn each_meeting(&self, bounds: &Bounds, mut visit: impl FnMut(usize)) {
        self.each_group(bounds, |group, close: Portable| {
            for (word, mut close) in Bits::of(close).0.into_iter().enumerate() {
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
    pub(super) fn each_group<L: Lanes>(&self, bounds: &Bounds, mut visit: impl FnMut(usize, L)) {
        for (group, (whole, strips)) in self.wholes.iter().zip(&self.groups).enumerate() {
            if whole.meets(bounds) {
                visit(group, strips.sharing(bounds));
            }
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
                pairing.ask(name, bounds);
                all.extend(found.iter().map(|&index| [name, index]));
            }
            assert_eq!(pairing.answer(&grid), all);
            pairs += all.len();
        }
        assert!(pairs > 500, "{pairs}");
    }
}
