//! Telling the game of each event once, however often its tick is replayed or its packet repeated.

use super::notice::Notices;
use super::own_rounds::is_own_impact;
use super::{Client, Notice};
use crate::wire::Snapshot;
use crate::world::{Event, EventKey, PlayerId, Rules, Tick};

/// Seconds by which the server's event may follow the predicted one and still be the same event.
const GRACE: f32 = 0.1;

/// The server's events that may wait for the view. A client that never draws loses the oldest.
const MAX_WAITING: usize = 8192;

/// An event that the game has been told of, and that is not yet confirmed or withdrawn.
struct Expected {
    key: EventKey,
    event: Event,
    /// Whether the prediction has had it since the last rollback.
    is_current: bool,
}

#[derive(Default)]
pub(super) struct Ledger {
    predicted: Vec<Expected>,
    /// From the server, and not yet told to the game.
    waiting: Vec<Event>,
    /// Every event numbered below the floor has come, and so have those in `numbers`.
    floor: u16,
    numbers: Vec<u16>,
    /// The last tick of which every event has come.
    complete: Option<Tick>,
}

impl Ledger {
    pub fn roll_back(&mut self) {
        self.predicted.iter_mut().for_each(|expected| expected.is_current = false);
    }

    /// True if the event is news.
    pub fn predict(&mut self, event: &Event, rules: &Rules, notices: &mut Notices) -> bool {
        // Two like events a tick apart in one run are two events.
        let replayed =
            self.predicted.iter().map(|it| Some(it).filter(|it| event.commanded || !it.is_current));
        let expected = Expected { key: event.key(rules), event: *event, is_current: true };
        let twin = twin_of(event, replayed, rules);
        match twin {
            Some(index) => self.predicted[index] = expected,
            None => {
                self.predicted.push(expected);
                notices.push(Notice::Predicted(*event));
            }
        }
        twin.is_none()
    }

    /// Only the newest snapshot knows where the server's floor now is.
    pub fn receive(&mut self, snapshot: &Snapshot, is_newest: bool) {
        let is_from = |floor: u16, number: u16| number.wrapping_sub(floor) as i16 >= 0;
        if is_newest {
            self.floor = snapshot.heading.event_floor;
        }
        let floor = self.floor;
        self.numbers.retain(|number| is_from(floor, *number));
        for &(number, event) in &snapshot.events {
            if is_from(floor, number) && !self.numbers.contains(&number) {
                self.numbers.push(number);
                self.waiting.push(event);
            }
        }
        self.waiting.drain(..self.waiting.len().saturating_sub(MAX_WAITING));

        let complete = snapshot.heading.tick + -(snapshot.events_owed as i32);
        self.complete = self.complete.filter(|known| *known - complete > 0).or(Some(complete));
    }
}

/// The index of the nearest in time of the `candidates` that could be the same event.
fn twin_of<'a>(
    event: &Event,
    candidates: impl Iterator<Item = Option<&'a Expected>>,
    rules: &Rules,
) -> Option<usize> {
    let key = event.key(rules);
    let apart = |it: &Expected| (it.event.tick - event.tick).unsigned_abs();
    let is_alike = |it: &&Expected| {
        it.key == key && (event.commanded || apart(it) <= rules.ticks(GRACE) as u32)
    };
    let alike =
        candidates.enumerate().filter_map(|(index, it)| Some((apart(it.filter(is_alike)?), index)));
    alike.min().map(|(_, index)| index)
}

impl Client {
    /// Hands over the server's events whose time has come, and withdraws what it never had.
    pub(super) fn settle_events(&mut self, player: PlayerId) {
        let Self { ledger, notices, rules, own_rounds, .. } = self;
        let drawn = self.view.picture.moment().tick;
        ledger.waiting.retain(|event| {
            let twin = twin_of(event, ledger.predicted.iter().map(Some), rules);
            // The player's own projectiles are drawn in view time, like other players.
            let is_present = event.owner == Some(player) && !is_own_impact(event, player, rules);
            if twin.is_none() && !is_present && event.tick - drawn > 0 {
                return true;
            }
            own_rounds.note_verdict(event, player);
            notices.push(match twin.map(|index| ledger.predicted.remove(index)) {
                Some(_) => Notice::Confirmed(*event),
                None => Notice::Reported(*event),
            });
            false
        });

        let Some(complete) = ledger.complete else { return };
        ledger.predicted.retain(|Expected { event, .. }| {
            let may_yet_come = complete - event.tick < rules.ticks(GRACE);
            if !may_yet_come {
                notices.push(Notice::Withdrawn(*event));
            }
            may_yet_come
        });
    }
}
