//! Filling one snapshot with the highest bids that fit.

use super::bids::{Bid, Rank};
use super::replica::{Replica, Standing, Told};
use super::stock::Stock;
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
    /// Takes bids from the highest down, and returns the ones that are left.
    pub fn fill<'a>(&mut self, bids: &'a [Bid], room: Room, order: &mut Order<'_>) -> &'a [Bid] {
        let tags = order.replica.holdings.len();
        self.news.resize(tags, None);
        self.chosen.clear();
        self.chosen.resize(tags.div_ceil(64), 0);
        (self.bits, self.newest_base) = (0, order.replica.acked.trailing_zeros());

        let vital = bids.iter().take_while(|bid| bid.rank == Rank::VITAL).count();
        let (mut misfits, mut first_left) = (0, bids.len());
        for (index, &bid) in bids.iter().enumerate() {
            // A row that is bigger than the whole budget goes when it has waited its way to the front.
            let is_first = index == vital && self.bits < room.budget / 2;
            let room = if index < vital || is_first { room.limit } else { room.budget };
            if !self.take(bid, room, order) {
                (misfits, first_left) = (misfits + 1, first_left.min(index));
                if misfits == MAX_MISFITS {
                    break;
                }
            }
        }
        &bids[first_left..]
    }

    pub fn write(&self, writer: &mut SnapshotWriter<'_>, clips: &Clips) {
        for (&(mut word), first) in self.chosen.iter().zip((0..).step_by(64)) {
            while word != 0 {
                let tag: u32 = first + word.trailing_zeros();
                word &= word - 1;
                self.news[tag as usize].inspect(|news| writer.news(tag, *news, clips));
            }
        }
    }

    /// A rider's place means nothing without its parents, so any that may be missing go first.
    #[inline]
    fn take(&mut self, bid: Bid, room: usize, order: &mut Order<'_>) -> bool {
        let (census, tag) = (order.present.census, bid.tag);
        if census.members[tag as usize].parent.is_some() && order.is_wanted(tag) {
            for parent in census.parents_of(tag) {
                if order.replica.base_of(parent).is_none() && !self.add(parent, room, order) {
                    return false;
                }
            }
        }
        self.add(tag, room, order) && (!bid.has_inputs || self.add_inputs(tag, room, order))
    }

    #[inline]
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
        let holding = &mut order.replica.holdings[tag as usize];
        holding.tell(told);
        (holding.carried, holding.waited) = (holding.carried | 1, 0);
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
    #[inline]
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
        self.present.census.members[tag as usize].exists
            && self.replica.holdings[tag as usize].standing == Standing::Relevant
    }

    #[inline]
    fn news_of(&mut self, tag: u32) -> (Told, News) {
        let (census, told) = (self.present.census, self.replica.holdings[tag as usize].told);
        match told {
            Told::Departure(departure) if !self.is_wanted(tag) => {
                (told, News::Departure(departure))
            }
            _ => {
                let access = self.recipient.access_to(&census.members[tag as usize]);
                let age = self.replica.base_of(tag).filter(|_| told == Told::Rows(access));
                (Told::Rows(access), self.stock.row(census, tag, age, access))
            }
        }
    }
}
