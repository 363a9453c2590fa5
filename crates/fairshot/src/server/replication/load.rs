//! Filling one snapshot with the highest bids that fit.

use super::bids::{Bid, Bids, Rank};
use super::replica::{Replica, Told};
use super::stock::Stock;
use super::tags::{Tags, tags_in};
use super::{Present, Recipient};
use crate::wire::{Clip, Clips, News, SnapshotWriter};

/// Bids that may be found too big before a snapshot counts as full. Each had to be coded.
const MAX_MISFITS: usize = 3;

/// The bits that a snapshot has for news: by its budget, and by the limit on any packet.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub budget: usize,
    pub limit: usize,
}

/// The news that has been chosen for one snapshot.
#[derive(Default)]
pub(super) struct Load {
    /// By tag. It means nothing where the tag's bit of `chosen` is clear.
    news: Vec<Option<News>>,
    chosen: Vec<u64>,
    bits: usize,
    newest_base: u32,
}

/// All that choosing reads and changes, apart from the load.
pub(super) struct Order<'a> {
    pub replica: &'a mut Replica,
    pub recipient: &'a Recipient,
    pub stock: &'a mut Stock,
    pub present: &'a Present<'a>,
    /// The tag of each viewpoint whose next inputs cannot be guessed, with those inputs.
    pub inputs: &'a [(u32, Clip)],
}

impl Load {
    /// Takes bids from the highest down, until it is full.
    #[inline(always)]
    pub fn fill(&mut self, bids: &mut Bids, room: Room, order: &mut Order<'_>) {
        let tags = order.present.census.members.len();
        self.news.resize(tags, None);
        self.chosen.clear();
        self.chosen.resize(tags.div_ceil(64), 0);
        (self.bits, self.newest_base) = (0, order.replica.acked.trailing_zeros());

        let (mut misfits, mut is_first) = (0, true);
        for are_likely in [true, false] {
            for &bid in bids.ranked(are_likely) {
                // A row that is bigger than the whole budget goes when it has waited its way to the front.
                let is_let_off = bid.rank == Rank::VITAL
                    || std::mem::take(&mut is_first) && self.bits < room.budget / 2;
                misfits += usize::from(!self.take(
                    bid,
                    if is_let_off { room.limit } else { room.budget },
                    order,
                ));
                if misfits == MAX_MISFITS {
                    order.replica.lowest_rank = bid.rank;
                    return;
                }
            }
        }
        order.replica.lowest_rank = Rank::default();
    }

    /// How many of some tags it has no news of.
    #[inline(always)]
    pub fn count_left_out(&self, tags: &Tags) -> usize {
        let left_out =
            |(word, chosen): (usize, &u64)| (tags.word(word) & !chosen).count_ones() as usize;
        self.chosen.iter().enumerate().map(left_out).sum()
    }

    #[inline(always)]
    pub fn write(&self, writer: &mut SnapshotWriter<'_>, clips: &Clips) {
        for (word, &chosen) in self.chosen.iter().enumerate() {
            for tag in tags_in(word, chosen) {
                if let Some(news) = self.news[tag as usize] {
                    writer.news(tag, news, clips);
                }
            }
        }
    }

    /// A rider's place means nothing without its parents, so any that may be missing go first.
    #[inline(always)]
    fn take(&mut self, bid: Bid, room: usize, order: &mut Order<'_>) -> bool {
        let (census, tag) = (order.present.census, bid.tag);
        let is_rider = !census.riders.is_empty()
            && census.members[tag as usize].parent.is_some()
            && order.is_wanted(tag);
        (!is_rider || self.add_parents(tag, room, order))
            && self.add(tag, room, order)
            && (!bid.has_inputs || self.add_inputs(tag, room, order))
    }

    fn add_parents(&mut self, rider: u32, room: usize, order: &mut Order<'_>) -> bool {
        let mut parents = order.present.census.parents_of(rider);
        parents
            .all(|parent| order.replica.base_of(parent).is_some() || self.add(parent, room, order))
    }

    #[inline(always)]
    fn add(&mut self, tag: u32, room: usize, order: &mut Order<'_>) -> bool {
        let (word, bit) = (tag as usize / 64, 1 << (tag % 64));
        if self.chosen[word] & bit != 0 {
            return true;
        }
        let (told, news) = order.news_of(tag);
        let bits = self.bits_with_gap(tag) + SnapshotWriter::news_bits(news, self.newest_base);
        if bits > room {
            return false;
        }
        (self.bits, self.news[tag as usize]) = (bits, Some(news));
        self.chosen[word] |= bit;
        order.replica.tell(tag, told);
        order.replica.carry(tag);
        true
    }

    fn add_inputs(&mut self, tag: u32, room: usize, order: &Order<'_>) -> bool {
        let found = order.inputs.binary_search_by_key(&tag, |(tag, _)| *tag);
        let (Ok(index), Some(News::Row { inputs, .. })) = (found, &mut self.news[tag as usize])
        else {
            return true;
        };
        // They take the place of the one bit that says that there are none.
        let (clip, bits) = (order.inputs[index].1, self.bits - 1);
        let fits = bits + clip.bits() <= room;
        if fits {
            (*inputs, self.bits) = (Some(clip), bits + clip.bits());
        }
        fits
    }

    /// The bits so far, once `tag` has split the gap between its chosen neighbours.
    #[inline(always)]
    fn bits_with_gap(&self, tag: u32) -> usize {
        let (word, bit) = (tag as usize / 64, tag % 64);
        let below =
            |index: usize| self.chosen[index] & if index == word { (1 << bit) - 1 } else { !0 };
        let above = |index: usize| self.chosen[index] & if index == word { !0 << bit } else { !0 };
        let start = (0..=word).rfind(|&index| below(index) != 0);
        let start = start.map_or(0, |index| 64 * index as u32 + below(index).ilog2() + 1);
        let end = (word..self.chosen.len()).find(|&index| above(index) != 0);
        let end = end.map(|index| 64 * index as u32 + above(index).trailing_zeros());

        let gap = SnapshotWriter::gap_bits;
        let bits = self.bits + gap(tag - start);
        end.map_or(bits, |end| bits + gap(end - tag - 1) - gap(end - start))
    }
}

impl Order<'_> {
    #[inline]
    fn is_wanted(&self, tag: u32) -> bool {
        self.present.census.existing.has(tag) && self.replica.relevant.has(tag)
    }

    #[inline(always)]
    fn news_of(&mut self, tag: u32) -> (Told, News) {
        let (census, told) = (self.present.census, self.replica.told(tag));
        match told {
            Told::Departure(departure) if !self.is_wanted(tag) => {
                (told, News::Departure(departure))
            }
            _ => {
                let access = self.recipient.access(census.digests[tag as usize].keeper);
                let age = self.replica.base_of(tag).filter(|_| told == Told::Rows(access));
                (Told::Rows(access), self.stock.row(census, tag, age, access))
            }
        }
    }
}
