//! Candidates for one snapshot, and putting them in order without a sort.

use super::tags::{Tags, tags_in};
use crate::math::lanes::LANES;

/// Priorities are told apart to a quarter of a doubling, from 2⁻²⁰ to 2¹¹. That is a float's
/// exponent and its next two bits.
const RANK_SHIFT: u32 = 21;
const LOWEST: u32 = (127 - 20) << 2;
const RANKS: usize = 128;

/// How soon a bid is taken. The greater is sooner.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) struct Rank(u8);

impl Rank {
    /// A client cannot predict without it, so it is sent whatever the budget.
    pub const VITAL: Self = Self(RANKS as u8 - 1);
    /// Above every priority that is weighed.
    pub const PRESSING: Self = Self(RANKS as u8 - 2);

    #[inline]
    pub fn of(priority: f32) -> Self {
        Self((priority.to_bits() >> RANK_SHIFT).saturating_sub(LOWEST).min(RANKS as u32 - 3) as u8)
    }

    /// The least priority that has this rank.
    pub fn priority(self) -> f32 {
        if self.0 == 0 { 0.0 } else { f32::from_bits((u32::from(self.0) + LOWEST) << RANK_SHIFT) }
    }

    /// About the lowest that the next snapshot will get to, if this one got this far.
    pub fn eased(self) -> Self {
        Self(self.0.saturating_sub(2))
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Bid {
    pub tag: u32,
    pub rank: Rank,
    /// Whether it is for the inputs of the entity's owner, as well as for its row.
    pub has_inputs: bool,
}

impl Bid {
    #[inline]
    pub fn new(tag: u32, rank: Rank) -> Self {
        Self { tag, rank, has_inputs: false }
    }
}

/// A busy snapshot has room for a tenth of its bids. So those from `floor` up are put in order
/// first, and the rest only if it gets to them.
#[derive(Default)]
pub(super) struct Bids {
    /// The tags whose rows bid, and by tag their priorities.
    pub due: Tags,
    pub priorities: Vec<[f32; LANES]>,
    /// Those of them that reach the floor, that have had to wait, and that the client's prediction
    /// may go wrong without.
    pub likely: Tags,
    pub waiting: Tags,
    pub near: Tags,
    pub floor: Rank,
    /// Bids for anything else.
    pub others: Vec<Bid>,
    tier: Vec<Bid>,
    ranked: Vec<Bid>,
}

impl Bids {
    pub fn reset(&mut self, tags: usize, floor: Rank) {
        for set in [&mut self.due, &mut self.likely, &mut self.waiting, &mut self.near] {
            set.reset(tags);
        }
        self.priorities.resize(tags.div_ceil(LANES), [0.0; LANES]);
        self.others.clear();
        self.floor = floor;
    }

    /// Those that reach the floor, or else those that do not, highest first.
    #[inline(always)]
    pub fn ranked(&mut self, are_likely: bool) -> &[Bid] {
        let priorities = self.priorities.as_flattened();
        self.tier.clear();
        for word in 0..self.due.words() {
            let likely = self.likely.word(word);
            for tag in
                tags_in(word, if are_likely { likely } else { self.due.word(word) & !likely })
            {
                self.tier.push(Bid::new(tag, Rank::of(priorities[tag as usize])));
            }
        }
        self.tier.extend(self.others.iter().filter(|bid| (bid.rank >= self.floor) == are_likely));

        let mut starts = [0_u32; RANKS];
        self.tier.iter().for_each(|bid| starts[usize::from(bid.rank.0) % RANKS] += 1);
        let lowest = if are_likely { self.floor.0.into() } else { 0 };
        starts[lowest..]
            .iter_mut()
            .rfold(0, |start, count| start + std::mem::replace(count, start));
        self.ranked.resize(self.tier.len(), Bid::default());
        let ranked = &mut self.ranked[..];
        for bid in &self.tier {
            let place = &mut starts[usize::from(bid.rank.0) % RANKS];
            ranked[*place as usize] = *bid;
            *place += 1;
        }
        &self.ranked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn least_priority_of_a_rank_has_it_and_anything_less_does_not() {
        for rank in (1..Rank::PRESSING.0).map(Rank) {
            assert!(
                Rank::of(rank.priority()) == rank && Rank::of(rank.priority().next_down()) < rank
            );
        }
    }
}
