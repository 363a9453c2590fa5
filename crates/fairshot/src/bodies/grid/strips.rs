//! Strips across a group of boxes, each with a bit for every box that reaches it.

use wide::{f32x4, i32x4};

use super::Bounds;
use crate::math::Position;
use crate::math::lanes::{Lanes, each};

/// The strips across each axis, between the furthest boxes of a group. There are half as many as boxes.
const STRIPS: std::ops::RangeInclusive<usize> = 16..=ROWS - 1;
const ROWS: usize = 128;

/// A narrower strip would rule out little more: a quarter of a metre, in steps of the position grid.
const NARROWEST: f32 = Position::STEPS_PER_METRE / 4.0;

pub(super) const WORD: usize = u64::BITS as usize;

/// The boxes that are looked through at once: one wide vector of bits.
pub(super) const WORDS: usize = 4;
pub(super) const GROUP: usize = WORDS * WORD;

/// A bit for each of a [`GROUP`] of boxes.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Bits(pub [u64; WORDS]);

/// The strips of one group.
pub(super) struct Strips {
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
    pub fn blank() -> Box<Self> {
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

    /// Gives each of the `members` of `boxes` a bit, in turn, and returns the box that holds them.
    #[inline(always)]
    pub fn mark<L: Lanes>(&mut self, boxes: &[Bounds], members: &[u32]) -> Bounds {
        let whole = Bounds::around(boxes, members);
        self.corner = whole.low.round_float();
        let widths = whole.high.round_float() - self.corner + 1.0;
        let most = (members.len() / 2).clamp(*STRIPS.start(), *STRIPS.end());
        let counts =
            (widths / NARROWEST + 1.0).fast_min(f32x4::splat(most as f32)).fast_trunc_int();
        (self.scale, self.last) = (counts.round_float() / widths, counts.round_float() - 1.0);

        let counts = rows(counts);
        for columns in [&mut self.begun, &mut self.ended] {
            each!(axis in 3 => columns[axis][..=counts[axis]].fill(Bits::default()));
        }
        for (place, bounds) in members.iter().map(|&it| &boxes[it as usize]).enumerate() {
            let (first, after) = (rows(self.at(bounds.low)), rows(self.at(bounds.high) + 1));
            let (word, bit) = (place / WORD % WORDS, 1 << (place % WORD));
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
    pub fn sharing<L: Lanes>(&self, bounds: &Bounds) -> L {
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
