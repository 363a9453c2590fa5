//! Taking in snapshots, in whatever order they come.

use std::sync::Arc;
use std::time::Duration;

use super::Client;
use crate::wire::{Acks, KeptStates, PacketError, Snapshot};
use crate::world::{PlayerId, Rules, State, Tick};

/// Snapshot intervals that a base is kept for after a newer one is used, for packets out of order.
const REORDER_INTERVALS: i32 = 4;

pub(super) struct Received {
    pub player: Option<PlayerId>,
    pub acks: Option<Acks>,
    pub states: KeptStates,
    /// All but the state of the newest snapshot.
    pub newest: Snapshot,
    /// Whether the prediction has yet to be checked against the newest snapshot.
    pub is_fresh: bool,
    incoming: Snapshot,
    incoming_state: State,
}

impl Received {
    pub fn new(rules: &Arc<Rules>) -> Self {
        Self {
            player: None,
            acks: None,
            states: KeptStates::default(),
            newest: Snapshot::default(),
            is_fresh: false,
            incoming: Snapshot::default(),
            incoming_state: State::new(rules, Tick::default()),
        }
    }

    /// Drops the snapshots that are needed neither for drawing from `drawn` on, nor as a base.
    pub fn drop_unused(&mut self, drawn: Tick, rules: &Rules) {
        if let Some(base) = self.newest.base {
            let base = base + -REORDER_INTERVALS * rules.snapshot_interval();
            self.states.drop_before(if drawn - base < 0 { drawn } else { base });
        }
    }
}

impl Client {
    /// Takes a packet from the server. It has its effect in the next [`update`](Self::update).
    pub fn handle_packet(&mut self, now: Duration, bytes: &[u8]) -> Result<(), PacketError> {
        let Received { player, acks, states, newest, is_fresh, incoming, incoming_state: state } =
            &mut self.received;
        incoming.decode(bytes, states, state)?;
        let tick = state.tick();
        let age = acks.map_or(-1, |acks| acks.newest - tick);
        if states.get(tick).is_some() || age > self.rules.history_window() {
            return Ok(());
        }

        states.keep(state);
        acks.get_or_insert(Acks::new(tick)).add(tick, self.rules.snapshot_interval());
        self.clock.note_snapshot(tick, incoming.deadline, now.as_secs_f64());
        self.ledger.receive(incoming, tick, age < 0);
        // The predicted tick tests the player's shots against the same snapshots that were drawn.
        self.prediction.history.record(state);
        if age < 0 {
            std::mem::swap(newest, incoming);
            (*player, *is_fresh) = (newest.receiver, true);
        }
        Ok(())
    }
}
