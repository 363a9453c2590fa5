//! Taking in snapshots, in whatever order they come.

use std::sync::Arc;
use std::time::Duration;

use super::Client;
use crate::combat::derive_flights;
use crate::wire::{Acks, KeptStates, PacketError, Snapshot, Tracks};
use crate::world::{EntityId, PlayerId, Rules, State, Tick};

pub(super) struct Received {
    pub player: Option<PlayerId>,
    pub acks: Option<Acks>,
    tracks: Tracks,
    /// The world at each snapshot: what that carried, and the rest reckoned from earlier ones.
    pub states: KeptStates,
    /// All but the rows of the newest snapshot.
    pub newest: Snapshot,
    /// Whether the prediction has yet to be checked against the newest snapshot.
    pub is_fresh: bool,
    incoming: Snapshot,
    incoming_rows: State,
}

impl Received {
    pub fn new(rules: &Arc<Rules>) -> Self {
        Self {
            player: None,
            acks: None,
            tracks: Tracks::default(),
            states: KeptStates::default(),
            newest: Snapshot::default(),
            is_fresh: false,
            incoming: Snapshot::default(),
            incoming_rows: State::new(rules, Tick::default()),
        }
    }
}

impl Client {
    /// Takes a packet from the server. It has its effect in the next [`update`](Self::update).
    pub fn handle_packet(&mut self, now: Duration, bytes: &[u8]) -> Result<(), PacketError> {
        let Received { player, acks, tracks, states, newest, is_fresh, incoming, incoming_rows } =
            &mut self.received;
        incoming.decode(bytes, tracks, states, incoming_rows)?;
        let (tick, interval) = (incoming.heading.tick, self.rules.snapshot_interval());
        let age = acks.map_or(-1, |acks| acks.newest - tick);
        if acks.is_some_and(|acks| acks.has(tick, interval)) || age > self.rules.history_window() {
            return Ok(());
        }
        self.clock.note_snapshot(tick, incoming.heading.deadline, now.as_secs_f64());
        self.ledger.receive(incoming, age < 0);
        // What has been drawn must not change, since the server rebuilds it from what is
        // acknowledged. So a snapshot that the view has passed counts as lost, as does one that
        // is too old to acknowledge.
        if self.view.has_reached(tick) || age >= Acks::REACH * interval {
            return Ok(());
        }

        acks.get_or_insert(Acks::new(tick)).add(tick, interval);
        incoming.rows(incoming_rows).for_each(|(tag, news)| tracks.add(tag, tick, news));
        if age < 0 {
            tracks.drop_unused(tick + -self.rules.history_window(), &self.rules);
            std::mem::swap(newest, incoming);
            (*player, *is_fresh) = (newest.heading.receiver, true);
        }
        self.build_states_from(tick);
        Ok(())
    }

    /// Whether an entity is missing from the [`view`](Self::view) because the server has stopped
    /// sending it: it is too far away, or the game hides it. False if it was destroyed while in
    /// view, or has never been seen. Of what happens to it out of view, the client is not told.
    pub fn is_out_of_relevance(&self, id: EntityId) -> bool {
        self.received.tracks.is_out_of_relevance(id, self.view.picture.from)
    }

    /// A snapshot that comes out of order changes what is reckoned in the later ones too.
    fn build_states_from(&mut self, first: Tick) {
        let Received { tracks, states, .. } = &mut self.received;
        let mut next = Some(first);
        while let Some(tick) = next {
            states.build(&self.rules, tick, |state, earlier| {
                tracks.build(state);
                derive_flights(state, earlier);
                // The predicted tick tests the player's shots against the states that were drawn.
                self.prediction.history.record(state);
            });
            next = states.after(tick).map(State::tick);
        }
    }
}
