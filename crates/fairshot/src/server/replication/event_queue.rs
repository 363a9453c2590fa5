//! Getting each event to one client once, without repeating it in every snapshot.

use std::collections::VecDeque;

use super::relevance::Subject;
use super::replica::Replica;
use super::stock::Stock;
use super::{Present, Recipient};
use crate::schema::Audience;
use crate::wire::{Acks, Known, MAX_MENTIONS, SnapshotWriter, Telling, anchor_of, mentions};
use crate::world::{Event, PlayerId, Tick};

/// Events kept for a client that acknowledges nothing. Past this, the oldest are given up.
const MAX_OWED: usize = 4096;

/// With this many events waiting, about two snapshots' worth, a client is spared the gunfire
/// that is nothing to do with it. That would only come later and later.
const MAX_BACKLOG: usize = 96;

/// Events kept for all clients together. Each is owed only some of them.
const MAX_LOGGED: usize = 8 * MAX_OWED;

struct Logged {
    event: Event,
    /// The tags of the entities that it mentions, for as long as those exist.
    mentions: [Option<u32>; MAX_MENTIONS],
    /// The owner of the first.
    likely_owner: Option<PlayerId>,
}

/// The events that any client may still be owed.
#[derive(Default)]
pub(super) struct EventLog {
    events: VecDeque<Logged>,
    /// The serial number of the first.
    first: u64,
    /// How many of the last have come since the last snapshot, and what those are about.
    fresh: usize,
    subjects: Vec<Subject>,
}

impl EventLog {
    pub fn add(&mut self, events: &[Event]) {
        self.events.extend(events.iter().map(|&event| Logged {
            event,
            mentions: [None; _],
            likely_owner: None,
        }));
        self.fresh += events.len();
    }

    /// Readies the fresh events for a snapshot, and forgets those before `oldest_owed`.
    pub fn prepare(&mut self, oldest_owed: Option<u64>, present: &Present<'_>) {
        let stale = self.events.len() - std::mem::take(&mut self.fresh);
        self.subjects.clear();
        let census = present.census;
        // A tag rests before it is lent again, unless all are in use.
        let is_kept =
            |tag: &u32| census.existing.has(*tag) && census.members[*tag as usize].age > 0;
        for Logged { mentions, .. } in self.events.range_mut(..stale) {
            mentions.iter_mut().for_each(|tag| *tag = tag.filter(is_kept));
        }
        for Logged { event, mentions: tags, likely_owner } in self.events.range_mut(stale..) {
            self.subjects.push(Subject::of(event, present));
            for (tag, id) in tags.iter_mut().zip(mentions(event, present.state.rules())) {
                *tag = census.tag_of(id);
            }
            *likely_owner = tags[0].and_then(|tag| census.members[tag as usize].owner);
        }
        let settled =
            oldest_owed.map_or(stale, |serial| serial.saturating_sub(self.first) as usize);
        let dropped = settled.max(stale.saturating_sub(MAX_LOGGED));
        self.events.drain(..dropped);
        self.first += dropped as u64;
    }

    fn get(&self, serial: u64) -> &Logged {
        &self.events[(serial - self.first) as usize]
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Waiting,
    /// On its way, in this snapshot.
    Sent(Tick),
    Arrived,
}

struct Owed {
    /// Its place in the log, and in this client's own count.
    serial: u64,
    number: u16,
    access: Audience,
    /// Whether it comes from, or names, something of the client's.
    is_own: bool,
    progress: Progress,
}

#[derive(Default)]
pub(super) struct EventQueue {
    owed: VecDeque<Owed>,
    next_number: u16,
    /// How many are waiting, and whether the last snapshot had no room for some.
    waiting: usize,
    is_behind: bool,
}

impl EventQueue {
    pub fn oldest_serial(&self) -> Option<u64> {
        self.owed.front().map(|owed| owed.serial)
    }

    /// Every event numbered below this has arrived, or has been given up.
    pub fn floor(&self) -> u16 {
        self.owed.front().map_or(self.next_number, |oldest| oldest.number)
    }

    /// Adds those of the fresh events that the recipient may know.
    pub fn add(
        &mut self,
        log: &EventLog,
        replica: &Replica,
        recipient: &Recipient,
        present: &Present<'_>,
    ) {
        let fresh = log.first + (log.events.len() - log.subjects.len()) as u64;
        for (subject, serial) in log.subjects.iter().zip(fresh..) {
            let is_own = subject.involves(recipient.player);
            if !is_own & subject.is_gunfire & (self.waiting >= MAX_BACKLOG) {
                continue;
            }
            let access = recipient.access(subject.owner);
            // An earlier event may be a secret of whoever had the seat before.
            if subject.audience > access || subject.tick - recipient.seated <= 0 {
                continue;
            }
            if is_own || subject.is_witnessed(replica, recipient, present) {
                let (number, progress) = (self.next_number, Progress::Waiting);
                self.owed.push_back(Owed { serial, number, access, is_own, progress });
                (self.next_number, self.waiting) = (number.wrapping_add(1), self.waiting + 1);
            }
        }
        self.owed.drain(..self.owed.len().saturating_sub(MAX_OWED));
        while self.owed.pop_front_if(|owed| owed.serial < log.first).is_some() {}
    }

    /// Forgets what has arrived, and marks for sending again what a later snapshot overtook.
    pub fn acknowledge(&mut self, acks: Acks, interval: i32) {
        for owed in &mut self.owed {
            match owed.progress {
                Progress::Sent(tick) if acks.newest - tick < 0 => {}
                Progress::Sent(tick) if acks.has(tick, interval) => {
                    owed.progress = Progress::Arrived
                }
                // One interval's grace, since jitter often swaps two neighbours.
                Progress::Sent(tick) if acks.newest - tick > interval => {
                    owed.progress = Progress::Waiting
                }
                _ => {}
            }
        }
        while self.owed.pop_front_if(|owed| owed.progress == Progress::Arrived).is_some() {}
    }

    /// Writes the oldest that fit in `limit` bits. While there are too many, the recipient's own go first.
    #[inline(always)]
    pub fn write(
        &mut self,
        writer: &mut SnapshotWriter<'_>,
        limit: usize,
        log: &EventLog,
        replica: &Replica,
        stock: &mut Stock,
        present: &Present<'_>,
    ) {
        let tick = present.state.tick();
        let newest_base = replica.acked.trailing_zeros();
        let known = |tag: Option<u32>| Some(Known { tag: tag?, age: replica.base_of(tag?)? });
        let (was_behind, mut is_full) = (self.is_behind, false);
        for only_own in [true, false].into_iter().skip(usize::from(!was_behind)) {
            for owed in &mut self.owed {
                if is_full {
                    break;
                }
                if owed.progress != Progress::Waiting || only_own & !owed.is_own {
                    continue;
                }
                let Logged { event, mentions, likely_owner } = log.get(owed.serial);
                let known = [known(mentions[0]), known(mentions[1]), known(mentions[2])];
                let message = stock.message(
                    present,
                    (owed.serial, event),
                    anchor_of(&known, newest_base),
                    owed.access,
                );
                let telling = Telling { known, likely_owner: known[0].and(*likely_owner), message };
                is_full = !writer.event(owed.number, event, &telling, &stock.clips, limit);
                owed.progress = if is_full { Progress::Waiting } else { Progress::Sent(tick) };
            }
        }
        self.is_behind = is_full;
        self.waiting = match is_full {
            true => self.owed.iter().filter(|owed| owed.progress == Progress::Waiting).count(),
            false => 0,
        };

        let is_elsewhere =
            |owed: &&Owed| ![Progress::Sent(tick), Progress::Arrived].contains(&owed.progress);
        let oldest = self.owed.iter().find(is_elsewhere);
        writer.end_events(
            oldest.map_or(0, |owed| (tick - log.get(owed.serial).event.tick) as u32 + 1),
        );
    }
}
