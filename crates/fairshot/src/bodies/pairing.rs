//! Many queries of a [`Grid`] at once.
//!
//! One query has a few short loops, and the processor guesses the length of each wrongly. Here all
//! queries share one long loop, which has no branch to guess.

use std::hint::select_unpredictable;

use super::grid::{Bounds, GROUP, Grid, WORD};

/// Up to 64 boxes that share strips with a query.
#[derive(Clone, Copy, Default)]
struct Close {
    query: u32,
    first: u32,
    bits: u64,
}

/// A set of a grid's boxes.
#[derive(Default)]
pub(crate) struct Skipped(Vec<[u64; GROUP / WORD]>);

impl Skipped {
    pub fn reset(&mut self, grid: &Grid) {
        self.0.clear();
        self.0.resize(grid.boxes.len().div_ceil(GROUP), [0; _]);
    }

    #[inline]
    pub fn add(&mut self, index: usize) {
        self.0.as_flattened_mut()[index / WORD] |= 1 << (index % WORD);
    }
}

pub(crate) struct Pairing {
    /// Each with the caller's name for it.
    queries: Vec<(Bounds, u32)>,
    /// These two only grow, and have rubbish past what is in use.
    close: Vec<Close>,
    pairs: Vec<[u32; 2]>,
    close_count: usize,
}

impl Default for Pairing {
    fn default() -> Self {
        /// Room from the start, so that a match seldom makes it grow.
        const ROOM: usize = 256;
        let (close, pairs) = (Vec::with_capacity(2 * ROOM), Vec::with_capacity(2 * ROOM));
        Self { queries: Vec::with_capacity(ROOM), close, pairs, close_count: 0 }
    }
}

impl Pairing {
    /// Asks for the boxes that meet `bounds`, except for any that are `skipped`.
    #[inline(always)]
    pub fn ask(&mut self, grid: &Grid, name: u32, bounds: Bounds, skipped: Option<&Skipped>) {
        // One more is read ahead.
        let room = self.close_count + grid.boxes.len().next_multiple_of(GROUP) / WORD + 1;
        if self.close.len() < room {
            self.close.resize(2 * room, Close::default());
        }
        let (query, close, mut count) =
            (self.queries.len() as u32, &mut self.close[..], self.close_count);
        grid.each_group(&bounds, |group, words| {
            let (close, mut added) = (&mut close[count..][..words.len()], 0);
            let skipped = skipped.map_or([0; _], |it| it.0[group]);
            for (word, (bits, skipped)) in words.into_iter().zip(skipped).enumerate() {
                let (first, bits) = ((group * GROUP + word * WORD) as u32, bits & !skipped);
                close[added] = Close { query, first, bits };
                added += usize::from(bits != 0);
            }
            count += added;
        });
        self.close_count = count;
        self.queries.push((bounds, name));
    }

    /// Answers all that has been asked since the last time, in order: a name and a box for each meeting.
    pub fn answer(&mut self, grid: &Grid) -> &[[u32; 2]] {
        let (close, end) = (&self.close[..], std::mem::take(&mut self.close_count));
        let (mut at, mut count, mut bits) = (0, 0, close.first().map_or(0, |it| it.bits));
        while at < end {
            if self.pairs.len() == count {
                self.pairs.resize(2 * count + WORD, [0; 2]);
            }
            let (pairs, Close { query, first, .. }) = (&mut self.pairs[..], close[at]);
            let ((bounds, name), index) =
                (&self.queries[query as usize], first + bits.trailing_zeros());
            pairs[count] = [*name, index];
            count += usize::from(grid.boxes[index as usize].meets(bounds));
            let rest = bits & (bits - 1);
            bits = select_unpredictable(rest == 0, close[at + 1].bits, rest);
            at += usize::from(rest == 0);
        }
        self.queries.clear();
        &self.pairs[..count]
    }
}
