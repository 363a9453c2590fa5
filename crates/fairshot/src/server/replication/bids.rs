//! Candidates for one snapshot, and putting them in order without a sort.

/// Priorities are told apart to a quarter of a doubling, from 2⁻²⁰ to 2¹¹. That is a float's
/// exponent and its next two bits.
const RANK_SHIFT: u32 = 21;
const LOWEST: u32 = (127 - 20) << 2;
const RANKS: usize = 128;

/// How soon a bid is taken. The greater is sooner.
#[derive(Clone, Copy, Default, PartialEq)]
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
}

#[derive(Clone, Copy, Default)]
pub(super) struct Bid {
    pub tag: u32,
    pub rank: Rank,
    /// Whether it is for the inputs of the entity's owner, as well as for its row.
    pub has_inputs: bool,
    /// Whether the client's prediction may go wrong without it.
    pub is_near: bool,
}

impl Bid {
    #[inline]
    pub fn new(tag: u32, rank: Rank) -> Self {
        Self { tag, rank, has_inputs: false, is_near: false }
    }
}

#[derive(Default)]
pub(super) struct Bids {
    pub list: Vec<Bid>,
    ranked: Vec<Bid>,
}

impl Bids {
    /// Highest first.
    pub fn ranked(&mut self) -> &[Bid] {
        let mut starts = [0_u32; RANKS];
        self.list.iter().for_each(|bid| starts[usize::from(bid.rank.0) % RANKS] += 1);
        starts.iter_mut().rfold(0, |start, count| start + std::mem::replace(count, start));
        self.ranked.resize(self.list.len(), Bid::default());
        for bid in &self.list {
            let place = &mut starts[usize::from(bid.rank.0) % RANKS];
            self.ranked[*place as usize] = *bid;
            *place += 1;
        }
        &self.ranked
    }
}
