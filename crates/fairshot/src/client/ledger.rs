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

#[derive(Default)]
pub(super) struct Ledger {
    /// Told to the game, and not yet confirmed or withdrawn.
    predicted: Vec<(EventKey, Event)>,
    /// From the server, and not yet told to the game.
    waiting: Vec<Event>,
    /// Every event numbered below the floor has come, and so have those in `numbers`.
    floor: Option<u16>,
    numbers: Vec<u16>,
    /// The last tick of which every event has come.
    complete: Option<Tick>,
}

impl Ledger {
    pub fn predict(&mut self, event: &Event, rules: &Rules, notices: &mut Notices) {
        let key = event.key(rules);
        match self.predicted.iter_mut().find(|(known, _)| *known == key) {
            Some((_, known)) => known.tick = event.tick,
            None => {
                self.predicted.push((key, *event));
                notices.push(Notice::Predicted(*event));
            }
        }
    }

    pub fn receive(&mut self, snapshot: &Snapshot, tick: Tick) {
        let is_from = |floor: u16, number: u16| number.wrapping_sub(floor) as i16 >= 0;
        let floor = self.floor.filter(|known| is_from(snapshot.event_floor, *known));
        let floor = *self.floor.insert(floor.unwrap_or(snapshot.event_floor));
        self.numbers.retain(|number| is_from(floor, *number));
        for &(number, event) in &snapshot.events {
            if is_from(floor, number) && !self.numbers.contains(&number) {
                self.numbers.push(number);
                self.waiting.push(event);
            }
        }
        self.waiting.drain(..self.waiting.len().saturating_sub(MAX_WAITING));

        let complete = tick + -(snapshot.events_owed as i32);
        self.complete = self.complete.filter(|known| *known - complete > 0).or(Some(complete));
    }
}

impl Client {
    /// Hands over the server's events whose time has come, and withdraws what it never had.
    pub(super) fn settle_events(&mut self, player: PlayerId) {
        let Self { ledger, notices, rules, own_rounds, .. } = self;
        let drawn = self.view.picture.moment().tick;
        ledger.waiting.retain(|event| {
            let key = event.key(rules);
            let twin = ledger.predicted.iter().position(|(known, _)| *known == key);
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
        ledger.predicted.retain(|(_, event)| {
            let may_yet_come = complete - event.tick < rules.ticks(GRACE);
            if !may_yet_come {
                notices.push(Notice::Withdrawn(*event));
            }
            may_yet_come
        });
    }
}
