//! What the server knows of one client's copy of the world.

use super::census::Census;
use crate::schema::Audience;
use crate::wire::{Acks, BASE_REACH, Departure};

/// The last thing that a client was told of a tag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Told {
    /// Nothing, or a departure that it has acknowledged.
    Nothing,
    /// Rows, as someone with this access may know them.
    Rows(Audience),
    Departure(Departure),
}

/// Whether a client is to have an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Standing {
    Relevant,
    TooFar,
    Hidden,
}

/// One client's relation to one tag.
#[derive(Clone, Copy)]
pub(super) struct Holding {
    /// Bit `n` is set if whoever has the snapshot of `n` ago has what was `told`, as it then was:
    /// because that snapshot carried it, or because nothing had changed since one that did.
    pub carried: u64,
    pub told: Told,
    pub standing: Standing,
    /// Snapshots for which there has been news that was not sent.
    pub waited: u16,
    /// Snapshots for which it still counts as being in the client's line of fire.
    pub watched: u8,
}

impl Holding {
    const NONE: Self =
        Self { carried: 0, told: Told::Nothing, standing: Standing::TooFar, waited: 0, watched: 0 };

    /// The age of the newest of these snapshots to have it, or [`BASE_REACH`].
    #[inline]
    pub fn newest_of(&self, snapshots: u64) -> u32 {
        (self.carried & snapshots).trailing_zeros()
    }

    /// Starts afresh, unless that is what the client is being told already.
    #[inline]
    pub fn tell(&mut self, told: Told) {
        if self.told != told {
            (self.told, self.carried) = (told, 0);
        }
    }
}

#[derive(Default)]
pub(super) struct Replica {
    /// By tag.
    pub holdings: Vec<Holding>,
    /// Bit `n` is set if the snapshot of `n` ago has been acknowledged.
    pub acked: u64,
}

impl Replica {
    /// Makes room for the snapshot that the census has just taken.
    pub fn advance(&mut self, census: &Census) {
        self.acked <<= 1;
        self.holdings.iter_mut().for_each(|holding| holding.carried <<= 1);
        self.holdings.resize(census.members.len(), Holding::NONE);
    }

    /// False if the newest of them is not a recent snapshot.
    pub fn acknowledge(&mut self, acks: Acks, census: &Census) -> bool {
        let age = census.age_of(acks.newest);
        self.acked |= age.map_or(0, |age| u64::from(acks.recent) << age);
        age.is_some()
    }

    /// The snapshots that have arrived or may yet: all but those that a later one has overtaken.
    /// There is one interval's grace, since jitter often swaps two neighbours.
    pub fn hoped_for(&self) -> u64 {
        self.acked | !u64::MAX.unbounded_shl(self.acked.trailing_zeros() + 2)
    }

    /// The age of the newest row of an entity that the client is sure to have.
    #[inline]
    pub fn base_of(&self, tag: u32) -> Option<u32> {
        let holding = self.holdings.get(tag as usize)?;
        let age = holding.newest_of(self.acked);
        (matches!(holding.told, Told::Rows(_)) && age < BASE_REACH).then_some(age)
    }
}
