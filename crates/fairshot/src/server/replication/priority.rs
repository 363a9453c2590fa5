//! What is due to one client, and how much each piece matters.
//!
//! A piece's priority is how wrong the client has it, in metres, times how much that matters
//! where it is. Waiting counts as being wrong, so everything has its turn.

use std::ops::{Add, Mul};

use super::bids::{Bid, Bids, Rank};
use super::census::{Census, Member};
use super::drift::LEAP;
use super::replica::{Replica, Told};
use super::survey::Survey;
use super::tags::{Counts, Tags, WORD, tags_in};
use super::{Present, Recipient};
use crate::math::lanes::{Job, LANES, Lanes};
use crate::wire::{BASE_REACH, Departure};

/// What comes within this many metres is near: it is in every snapshot until the client has it
/// exactly, so that one lost packet costs the prediction nothing. The default prediction radius,
/// and what a player covers in a round trip.
const NEAR: f32 = 14.0;

/// Within this many metres, a player's buffered inputs are passed on. Every tick that a client
/// need not guess shrinks its corrections, and nobody further off can touch it in time.
const FORWARDING_RADIUS: f32 = 5.0;

/// The drift that goes unsent, for each metre of distance and at most: under a pixel at 4K.
const TOLERANCE_ANGLE: f32 = 0.000_4;
const MAX_TOLERANCE: f32 = 0.1;

/// Seconds after which any change is due. It is half a picture's span, so that a shot is still
/// rebuilt exactly when one packet is lost.
const REFRESH: f32 = 0.125;

/// Snapshots for which a target stays watched after leaving the line of fire.
const WATCH: f32 = 8.0;

/// The drift that the square of each snapshot's wait counts as, in metres.
const IMPATIENCE: f32 = 0.001;

/// The drift that inputs to pass on, and news that is already on its way, count as.
const UNFORWARDED: f32 = 0.02;
const REPEAT: f32 = 0.001;

/// How much more an error matters in what the player touches than in what they only see, and the
/// weight of being in their line of fire: that of being seen at 4 m.
const TOUCH: f32 = 40.0;
const AIMED_AT: f32 = 0.2;

/// The longest wait that is counted, in snapshots.
const MAX_WAIT: f32 = 65_535.0;

/// Scratch for how wrong one client has each entity.
#[derive(Default)]
pub(super) struct Errors {
    /// The relevant entities that it does not have as they are, less those that cannot wait.
    open: Tags,
    /// Those of them that it has some row of. Of these, the ones that are on their way as they are,
    /// and the ones that were sent so lately that a small drift can be let pass.
    measured: Tags,
    repeats: Tags,
    fresh: Tags,
    /// By tag, for those that are measured.
    drifts: Vec<[f32; LANES]>,
}

/// Lists what is due, and notes which entities the client already has as they are.
pub(super) struct Bidding<'a> {
    pub bids: &'a mut Bids,
    pub errors: &'a mut Errors,
    pub replica: &'a mut Replica,
    pub recipient: &'a Recipient,
    pub survey: &'a Survey,
    pub present: &'a Present<'a>,
}

impl Job for Bidding<'_> {
    #[inline(always)]
    fn run<L: Lanes>(mut self) {
        let (tags, Errors { open, measured, repeats, fresh, drifts }) =
            (self.present.census.members.len(), &mut *self.errors);
        [open, measured, repeats, fresh].into_iter().for_each(|set| set.grow(tags));
        drifts.resize(tags.next_multiple_of(WORD) / LANES, [0.0; LANES]);
        self.bids.reset(tags, self.replica.lowest_rank.eased());

        for word in 0..self.replica.relevant.words() {
            self.sort_out(word);
        }
        for block in 0..self.survey.blocks.len() {
            self.weigh::<L>(block);
        }
        let is_pending = |tag: &&u32| self.replica.carried[**tag as usize] & 1 == 0;
        let vitals = self.recipient.vitals.iter().filter(is_pending);
        self.bids.others.extend(vitals.map(|&tag| Bid::new(tag, Rank::VITAL)));
    }
}

impl Bidding<'_> {
    /// Goes through those of 64 tags that the client has been told anything of.
    #[inline(always)]
    fn sort_out(&mut self, word: usize) {
        let Self { bids, errors, replica, recipient, present, .. } = self;
        let (census, rules) = (present.census, present.state.rules());
        let (acked, hoped_for) = (replica.acked, replica.hoped_for());
        let refresh = (rules.ticks(REFRESH) / census.interval) as u32;
        let (has_rows, is_departing) =
            (replica.has_rows.word(word), replica.is_departing.word(word));
        let wanted = census.existing.word(word) & replica.relevant.word(word);
        for tag in tags_in(word, (has_rows | is_departing) & !wanted) {
            bids.others
                .extend(departure(replica, tag, census, hoped_for).map(|rank| Bid::new(tag, rank)));
        }

        let mut pressing = 0;
        for tag in tags_in(word, is_departing & wanted) {
            // The client may still show the last entity to have had this tag.
            pressing |= u64::from(replica.carried[tag as usize] & hoped_for == 0) << (tag % 64);
        }
        let (told, carried) = replica.rows_in(word);
        let digests = &census.digests.as_chunks::<WORD>().0[word];
        let drifts = &census.drifts.as_chunks::<WORD>().0[word];
        let measures = &mut errors.drifts.as_flattened_mut().as_chunks_mut::<WORD>().0[word];
        let [mut sures, mut ages] = [Counts::all(BASE_REACH); 2];
        let (mut currents, mut attachments) = (Counts::all(0), Counts::all(BASE_REACH));
        for index in tags_in(0, has_rows & wanted).map(|index| index as usize) {
            let (digest, had) = (&digests[index], carried[index]);
            let access = recipient.access(digest.keeper);
            if told[index] != Told::Rows(access) {
                continue;
            }
            let (sure, age) = ((had & acked).trailing_zeros(), (had & hoped_for).trailing_zeros());
            let current = digest.current_for(access);
            carried[index] = had | u64::from(sure < current);
            measures[index] = drifts[index].over(age);
            (sures.0[index], ages.0[index]) = (sure as u8, age as u8);
            (currents.0[index], attachments.0[index]) = (current as u8, digest.attached_for);
        }
        let settled = sures.are_below(&currents);
        // Its old parent may be departing, and a client must never have the one without the other.
        pressing |= attachments.are_below(&sures);
        bids.others
            .extend(tags_in(word, pressing & !settled).map(|tag| Bid::new(tag, Rank::PRESSING)));
        errors.open.set_word(word, wanted & !settled & !pressing);
        errors.measured.set_word(word, ages.are_below(&Counts::all(BASE_REACH)));
        errors.repeats.set_word(word, ages.are_below(&currents));
        errors.fresh.set_word(word, ages.are_below(&Counts::all(refresh)));
    }

    /// Makes the bids of eight tags.
    #[inline(always)]
    fn weigh<L: Lanes>(&mut self, block: usize) {
        let Self { bids, errors, replica, survey, .. } = self;
        let open = errors.open.blocks()[block];
        if open == 0 {
            return;
        }
        let (attention, distance) =
            (&mut replica.attention[block], L::new(survey.distances[block]));
        let fading = (L::new(attention.watched) - (L::splat(1.0) & L::mask(open))).max(L::zero());
        let watched = L::mask(open & survey.in_line[block]).select(L::splat(WATCH), fading);
        let is_watched = L::zero().is_below(watched);
        let near = distance.is_below(L::splat(NEAR)).bits() as u8;
        let close = near | is_watched.bits() as u8 | survey.blocks[block].movers;

        let repeats = errors.repeats.blocks()[block];
        let drift = L::mask(errors.measured.blocks()[block])
            .select(L::new(errors.drifts[block]), L::splat(LEAP));
        let slight =
            drift.is_below((distance * TOLERANCE_ANGLE).min(L::splat(MAX_TOLERANCE))).bits() as u8;
        let due = open & (close | !(repeats | slight & errors.fresh.blocks()[block]));
        let waited = (L::new(attention.waited) + (L::splat(1.0) & L::mask(due & !repeats)))
            .min(L::splat(MAX_WAIT));
        (attention.waited, attention.watched) = (waited.numbers(), watched.numbers());

        let urgency =
            L::mask(repeats).select(L::splat(REPEAT), drift + waited * IMPATIENCE * waited);
        let priority =
            urgency * (weight((distance + 1.0).inverse()) + (is_watched & L::splat(AIMED_AT)));
        bids.priorities[block] = priority.numbers();
        bids.due.blocks_mut()[block] = due;
        bids.likely.blocks_mut()[block] =
            due & L::splat(bids.floor.priority()).is_at_most(priority).bits() as u8;
        bids.waiting.blocks_mut()[block] = due & L::zero().is_below(waited).bits() as u8;
        bids.near.blocks_mut()[block] = due & near;
    }
}

/// A bid to pass on the inputs that steer an entity, if it is near enough.
#[inline(always)]
pub(super) fn inputs_bid(
    tag: u32,
    member: &Member,
    recipient: &Recipient,
    survey: &Survey,
) -> Option<Bid> {
    let range = survey.range_within(tag, FORWARDING_RADIUS)?;
    (recipient.place.is_some() && member.owner != Some(recipient.player)).then(|| Bid {
        has_inputs: true,
        ..Bid::new(tag, Rank::of(UNFORWARDED * weight(1.0 / (1.0 + range))))
    })
}

/// A departure is a few bits, so it goes in every snapshot until one of them has arrived.
#[inline]
fn departure(replica: &mut Replica, tag: u32, census: &Census, hoped_for: u64) -> Option<Rank> {
    let member = &census.members[tag as usize];
    match replica.told(tag) {
        Told::Rows(_) if member.exists => {
            replica.tell(tag, Told::Departure(Departure::OutOfRelevance))
        }
        Told::Rows(_) => replica.tell(tag, Told::Departure(Departure::Destroyed)),
        Told::Departure(_) if replica.carried[tag as usize] & replica.acked == 0 => {}
        Told::Departure(_) | Told::Nothing => {
            replica.tell(tag, Told::Nothing);
            return None;
        }
    }
    let is_pressing = replica.carried[tag as usize] & hoped_for == 0 || member.parent.is_some();
    Some(if is_pressing { Rank::PRESSING } else { Rank::of(REPEAT) })
}

/// How much a metre of error matters: to the eye, which falls with distance, and to the player's own
/// movement, which falls much faster. `sight` is one over a metre more than the distance.
#[inline(always)]
fn weight<T: Copy + Add<Output = T> + Mul<Output = T> + Mul<f32, Output = T>>(sight: T) -> T {
    sight + (sight * sight) * TOUCH * (sight * sight)
}
