//! Getting each event to one client once, without repeating it in every snapshot.

use std::collections::VecDeque;

use crate::wire::{Acks, Snapshot};
use crate::world::{Event, PlayerId, State, Tick};

/// Events kept for a client that acknowledges nothing. Past this, the oldest are given up.
const MAX_OWED: usize = 4096;

struct Owed {
    number: u16,
    event: Event,
    /// The snapshot that it is on its way in.
    carrier: Option<Tick>,
}

#[derive(Default)]
pub(super) struct EventQueue {
    owed: VecDeque<Owed>,
    next_number: u16,
}

impl EventQueue {
    /// Adds those of a tick's events that `receiver` may know, without their secret fields.
    pub fn add(&mut self, events: &[Event], receiver: PlayerId, state: &State) {
        for event in events {
            let known = &state.rules().events[usize::from(event.message.index)];
            let access = state.access(receiver, event.owner);
            if known.audience > access {
                continue;
            }
            let mut event = *event;
            known.layout.conceal(&mut event.message.words, access);
            self.owed.pop_front_if(|oldest| {
                usize::from(self.next_number.wrapping_sub(oldest.number)) >= MAX_OWED
            });
            self.owed.push_back(Owed { number: self.next_number, event, carrier: None });
            self.next_number = self.next_number.wrapping_add(1);
        }
    }

    /// Forgets what has arrived, and marks for sending again what a later snapshot overtook.
    pub fn acknowledge(&mut self, acks: Acks, interval: i32) {
        self.owed.retain_mut(|owed| {
            let Some(carrier) = owed.carrier else { return true };
            // One interval's grace, since jitter often swaps two neighbours.
            if acks.newest - carrier > interval {
                owed.carrier = None;
            }
            !acks.has(carrier, interval)
        });
    }

    pub fn load(&mut self, snapshot: &mut Snapshot, tick: Tick) {
        snapshot.event_floor = self.owed.front().map_or(self.next_number, |oldest| oldest.number);
        snapshot.events.clear();
        let unsent = self.owed.iter_mut().filter(|owed| owed.carrier.is_none());
        for owed in unsent.take(Snapshot::MAX_EVENTS) {
            owed.carrier = Some(tick);
            snapshot.events.push((owed.number, owed.event));
        }
        let oldest_elsewhere = self.owed.iter().find(|owed| owed.carrier != Some(tick));
        snapshot.events_owed =
            oldest_elsewhere.map_or(0, |owed| (tick - owed.event.tick) as u32 + 1);
    }
}
