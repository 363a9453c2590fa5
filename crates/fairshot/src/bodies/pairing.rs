//! Many queries of a [`Grid`] at once.
//!
//! One query has a few short loops, and the processor guesses the length of each wrongly. Here all
//! queries share one long loop, which has no branch to guess.

use std::hint::select_unpredictable;

use super::grid::{Bounds, Grid, WORD};

/// Up to 64 boxes that share strips with a query.
#[derive(Clone, Copy, Default)]
struct Close {
    query: u32,
    first: u32,
    bits: u64,
}

#[derive(Default)]
pub(crate) struct Pairing {
    /// Each with the caller's name for it.
    queries: Vec<(Bounds, u32)>,
    /// These two only grow, and have rubbish past what is in use.
    close: Vec<Close>,
    pairs: Vec<[u32; 2]>,
    close_count: usize,
}

impl Pairing {
    /// Asks for the boxes that meet `bounds`, except for those whose bits are set in `skipped`.
    #[inline(always)]
    pub fn ask(&mut self, grid: &Grid, name: u32, bounds: Bounds, skipped: &[u64]) {
        // One more is read ahead.
        let room = self.close_count + grid.boxes.len().div_ceil(WORD) + 1;
        if self.close.len() < room {
            self.close.resize(2 * room, Close::default());
        }
        let (query, close, mut count) =
            (self.queries.len() as u32, &mut self.close[..], self.close_count);
        grid.each_word(&bounds, skipped, |first, bits| {
            close[count] = Close { query, first: first as u32, bits };
            count += usize::from(bits != 0);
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
