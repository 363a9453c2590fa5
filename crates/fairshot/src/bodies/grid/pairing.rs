//! Many queries of a [`Grid`] at once.
//!
//! One query has a few short loops, and the processor guesses the length of each wrongly. Here all
//! queries share one long loop, which has no branch to guess.

use std::hint::select_unpredictable;

use super::strips::{Bits, GROUP, WORD, WORDS};
use super::{Bounds, Grid};
use crate::math::lanes::{Job, Lanes, each};

/// Room from the start, so that a match seldom makes the lists grow.
const ROOM: usize = 512;

/// Up to 64 boxes that share strips with a query.
#[derive(Clone, Copy, Default)]
struct Close {
    query: u32,
    first: u32,
    bits: u64,
}

/// The boxes of a grid that have had their turn.
#[derive(Default)]
pub(crate) struct Done(Vec<Bits>);

impl Done {
    pub fn reset(&mut self, grid: &Grid) {
        self.0.clear();
        self.0.resize(grid.wholes.len(), Bits::default());
    }
}

#[derive(Default)]
pub(crate) struct Pairing {
    /// Each with the caller's name for it.
    queries: Vec<(Bounds, u32)>,
    /// These two only grow, and have rubbish past what is in use.
    close: Vec<Close>,
    pairs: Vec<[u32; 2]>,
}

impl Pairing {
    /// Asks for the boxes that meet `bounds`.
    #[inline(always)]
    pub fn ask(&mut self, name: u32, bounds: Bounds) {
        self.queries.push((bounds, name));
    }

    /// Answers all that has been asked since the last time, in order: a name and a box for each meeting.
    pub fn answer(&mut self, grid: &Grid) -> &[[u32; 2]] {
        self.answer_except(grid, None)
    }

    /// The same for queries that are the grid's own boxes, named by their indices. Each is done from
    /// its turn on, and is left out of the answers, so that a pair comes once.
    pub fn answer_in_turn(&mut self, grid: &Grid, done: &mut Done) -> &[[u32; 2]] {
        self.answer_except(grid, Some(done))
    }

    fn answer_except(&mut self, grid: &Grid, done: Option<&mut Done>) -> &[[u32; 2]] {
        if self.close.is_empty() {
            self.close.resize(ROOM, Close::default());
            self.pairs.resize(ROOM, [0; 2]);
        }
        let mut count = 0;
        Answering { pairing: self, grid, done, count: &mut count }.run_widest();
        self.queries.clear();
        self.queries.reserve(ROOM);
        let pairs = &mut self.pairs[..count];
        // Only a query that meets several groups gets its boxes out of order.
        if grid.wholes.len() > 1 && !pairs.is_sorted_by(|a, b| (a[0] != b[0]) | (a[1] < b[1])) {
            pairs.chunk_by_mut(|a, b| a[0] == b[0]).for_each(<[_]>::sort_unstable);
        }
        pairs
    }

    /// Gives how many it has listed.
    #[inline(always)]
    fn find_close<L: Lanes>(&mut self, grid: &Grid, mut done: Option<&mut [Bits]>) -> usize {
        // One more is read ahead.
        let (mut count, most_each) = (0, grid.wholes.len() * WORDS + 1);
        for ((bounds, name), query) in self.queries.iter().zip(0..) {
            if self.close.len() < count + most_each {
                self.close.resize(2 * (count + most_each), Close::default());
            }
            if let Some(done) = &mut done {
                let place = grid.districts.places[*name as usize] as usize;
                done[place / GROUP].0[place / WORD % WORDS] |= 1 << (place % WORD);
            }
            let (close, done) = (&mut self.close[..], done.as_deref());
            grid.each_group(
                bounds,
                #[inline(always)]
                |group, sharing: L| {
                    // Going through memory keeps the words out of vectors, where each use would cost more.
                    let words = Bits::of(sharing);
                    let Bits(words) = std::hint::black_box(&words);
                    let (close, mut added) = (&mut close[count..count + WORDS], 0);
                    each!(word in 4 => {
                        let bits = words[word] & !done.map_or(0, |done| done[group].0[word]);
                        close[added] = Close { query, first: (group * GROUP + word * WORD) as u32, bits };
                        added += usize::from(bits != 0);
                    });
                    count += added;
                },
            );
        }
        count
    }

    /// Gives how many pairs meet. `index_at` finds the box that has a place in the groups.
    #[inline(always)]
    fn test_close(
        &mut self,
        boxes: &[Bounds],
        listed: usize,
        index_at: impl Fn(u32) -> u32,
    ) -> usize {
        let Some(close @ [Close { bits, .. }, ..]) = self.close.get(..=listed) else { return 0 };
        let most = close[..listed].iter().map(|it| it.bits.count_ones() as usize).sum();
        if self.pairs.len() < most {
            self.pairs.resize(2 * most, [0; 2]);
        }
        let (pairs, queries) = (&mut self.pairs[..], &self.queries[..]);
        let (mut at, mut count, mut bits) = (0, 0, *bits);
        while at < listed {
            let Close { query, first, .. } = close[at];
            let (bounds, name) = &queries[query as usize];
            let index = index_at(first + bits.trailing_zeros());
            pairs[count] = [*name, index];
            count += usize::from(boxes[index as usize].meets(bounds));
            let rest = bits & (bits - 1);
            bits = select_unpredictable(rest == 0, close[at + 1].bits, rest);
            at += usize::from(rest == 0);
        }
        count
    }
}

struct Answering<'a> {
    pairing: &'a mut Pairing,
    grid: &'a Grid,
    done: Option<&'a mut Done>,
    count: &'a mut usize,
}

impl Job for Answering<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { pairing, grid, done, count } = self;
        let listed = match done {
            Some(Done(done)) => pairing.find_close::<L>(grid, Some(done)),
            None => pairing.find_close::<L>(grid, None),
        };
        let (boxes, members) = (&grid.boxes[..], &grid.districts.members[..]);
        *count = match grid.wholes.len() {
            1 => pairing.test_close(boxes, listed, |place| place),
            _ => pairing.test_close(boxes, listed, |place| members[place as usize]),
        };
    }
}
