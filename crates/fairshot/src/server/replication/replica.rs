//! What the server knows of one client's copy of the world.

use super::bids::Rank;
use super::census::Census;
use super::tags::{Tags, WORD};
use crate::math::lanes::LANES;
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

/// For eight tags, counts of snapshots.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Attention {
    /// For which there has been news that was not sent.
    pub waited: [f32; LANES],
    /// For which it still counts as being in the client's line of fire.
    pub watched: [f32; LANES],
}

/// Its lists are by tag.
#[derive(Default)]
pub(super) struct Replica {
    /// Bit `n` is set if the snapshot of `n` ago has been acknowledged.
    pub acked: u64,
    /// Bit `n` is set if whoever has the snapshot of `n` ago has what was told, as it then was:
    /// because that snapshot carried it, or because nothing had changed since one that did.
    pub carried: Vec<u64>,
    told: Vec<Told>,
    /// The same as sets.
    pub has_rows: Tags,
    pub is_departing: Tags,
    /// What the client is to have, and what a hook keeps from it. The rest is too far away.
    pub relevant: Tags,
    pub hidden: Tags,
    pub attention: Vec<Attention>,
    /// The lowest bid that the last snapshot had room to consider.
    pub lowest_rank: Rank,
}

impl Replica {
    /// Makes room for the snapshot that the census has just taken.
    #[inline(always)]
    pub fn advance(&mut self, census: &Census) {
        let tags = census.members.len();
        self.acked <<= 1;
        self.carried.iter_mut().for_each(|carried| *carried <<= 1);
        self.carried.resize(tags.next_multiple_of(WORD), 0);
        self.told.resize(tags.next_multiple_of(WORD), Told::Nothing);
        self.attention.resize(tags.div_ceil(LANES), Attention::default());
        for set in
            [&mut self.has_rows, &mut self.is_departing, &mut self.relevant, &mut self.hidden]
        {
            set.grow(tags);
        }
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

    #[inline]
    pub fn told(&self, tag: u32) -> Told {
        self.told.get(tag as usize).copied().unwrap_or(Told::Nothing)
    }

    /// What it has been told of one word of tags, and what has carried that.
    #[inline]
    pub fn rows_in(&mut self, word: usize) -> (&[Told; WORD], &mut [u64; WORD]) {
        (&self.told.as_chunks().0[word], &mut self.carried.as_chunks_mut().0[word])
    }

    /// Starts afresh, unless that is what the client is being told already.
    #[inline(always)]
    pub fn tell(&mut self, tag: u32, told: Told) {
        if std::mem::replace(&mut self.told[tag as usize], told) != told {
            self.carried[tag as usize] = 0;
            self.has_rows.set(tag, matches!(told, Told::Rows(_)));
            self.is_departing.set(tag, matches!(told, Told::Departure(_)));
        }
    }

    /// Notes that whoever has this snapshot has what was told, as it now is.
    #[inline]
    pub fn carry(&mut self, tag: u32) {
        self.carried[tag as usize] |= 1;
        self.attention[tag as usize / LANES].waited[tag as usize % LANES] = 0.0;
    }

    /// Makes a tag relevant, or else hidden.
    pub fn show(&mut self, tag: u32, is_shown: bool) {
        self.relevant.set(tag, is_shown);
        self.hidden.set(tag, !is_shown);
    }

    /// The age of the newest row of an entity that the client is sure to have.
    #[inline(always)]
    pub fn base_of(&self, tag: u32) -> Option<u32> {
        let age = (self.carried.get(tag as usize)? & self.acked).trailing_zeros();
        (self.has_rows.has(tag) & (age < BASE_REACH)).then_some(age)
    }
}
