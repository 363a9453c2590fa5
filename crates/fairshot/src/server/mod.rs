//! The authority. It takes bytes and the time, and hands back bytes and events.
//!
//! ```
//! # use std::{sync::Arc, time::Duration};
//! # use fairshot::{level::Level, server::{Server, ServerSettings}, world::{Rules, Settings}};
//! # let rules = Rules::builder(Settings::default()).build()?;
//! let mut server = Server::new(Arc::new(Level::arena()), &rules, ServerSettings::default());
//! let player = server.join().expect("a free seat");
//! # let (now, received): (Duration, Vec<Vec<u8>>) = Default::default();
//! # let send = |_, _: &[u8]| {};
//! // In your loop:
//! for packet in received {
//!     server.handle_packet(now, player, &packet).ok();
//! }
//! while server.poll_tick(now) {
//!     while let Some((player, packet)) = server.poll_packet() {
//!         send(player, packet);
//!     }
//! }
//! # Ok::<(), fairshot::schema::SchemaError>(())
//! ```

mod inbox;
mod latency;
mod props;
mod replication;
mod seat;
mod settings;
mod validation;

use std::sync::Arc;
use std::time::Duration;

use replication::Replication;
use seat::Seat;
pub use seat::SeatStats;
pub use settings::{Rewind, ServerSettings};

use crate::level::Level;
use crate::schema::Fields;
use crate::shots::{Evidence, ShotReport};
use crate::wire::{ClientPacket, PacketError};
use crate::world::{Event, History, MAX_PLAYERS, PlayerId, Record, Rules, Simulation, State};

/// How far behind the server may fall, in seconds, before it gives up the lost time.
/// Catching all of it up would stall the server again.
const MAX_BACKLOG: f64 = 0.25;

/// Runs one match for its clients.
pub struct Server {
    settings: ServerSettings,
    simulation: Simulation,
    state: State,
    history: History,
    /// The next tick's, with the joins and leaves since the last.
    record: Record,
    last_record: Record,
    seats: Vec<Option<Seat>>,
    /// When the last tick was due, in seconds on the caller's clock.
    ticked_at: Option<f64>,
    replication: Replication,
    /// Scratch for reading one.
    packet: Box<ClientPacket>,
}

impl Server {
    /// A match with nobody in it.
    pub fn new(level: Arc<Level>, rules: &Arc<Rules>, settings: ServerSettings) -> Self {
        Self {
            simulation: Simulation::noting_flights(level),
            state: State::new(rules, settings.first_tick),
            history: History::new(rules),
            record: Record::default(),
            last_record: Record::default(),
            seats: (0..settings.seats.min(MAX_PLAYERS)).map(|_| None).collect(),
            ticked_at: None,
            replication: Replication::default(),
            packet: Box::default(),
            settings,
        }
    }

    /// Seats a player from the next tick on, or gives `None` if the match is full.
    pub fn join(&mut self) -> Option<PlayerId> {
        self.spectate().inspect(|player| self.record.join(*player))
    }

    /// Takes a seat that is sent the world but has no part in it: the game is not told, and its
    /// inputs and commands do nothing. It gives `None` if the match is full.
    pub fn spectate(&mut self) -> Option<PlayerId> {
        let player = PlayerId::new(self.seats.iter().position(Option::is_none)?)?;
        self.seats[player.index()] = Some(Seat::new(player, self.state.tick()));
        Some(player)
    }

    /// Frees a seat. A player is removed in the next tick, with all that they own.
    pub fn leave(&mut self, player: PlayerId) {
        if self.seats.get_mut(player.index()).and_then(Option::take).is_some() {
            self.record.joins.retain(|joining| *joining != player);
            self.record.leave(player);
        }
    }

    /// Gives a seat to a new [`Client`](crate::client::Client), as when its player reconnects. The
    /// player and all that they own stay. Pass on no more packets from the old client.
    pub fn rejoin(&mut self, player: PlayerId) {
        if let Some(Some(seat)) = self.seats.get_mut(player.index()) {
            *seat = Seat::new(player, self.state.tick());
        }
    }

    /// Changes how it finds what shooters saw, from the next tick on.
    pub fn set_rewind(&mut self, rewind: Rewind) {
        self.settings.rewind = rewind;
    }

    /// Carries the match on under rules that differ only in their numbers, such as a weapon's.
    /// Every seat then needs a new client, as after [`rejoin`](Self::rejoin).
    ///
    /// False, with nothing changed, if the two rules do not have the same kinds and fields.
    pub fn change_rules(&mut self, rules: &Arc<Rules>) -> bool {
        let Some(state) = self.state.under(rules) else { return false };
        let mut next = Self::new(self.level().clone(), rules, self.settings.clone());
        for player in self.seats.iter().flatten().map(|seat| seat.player) {
            next.seats[player.index()] = Some(Seat::new(player, state.tick()));
        }
        std::mem::swap(&mut next.record, &mut self.record);
        *self = Self { state, ticked_at: self.ticked_at, ..next };
        true
    }

    /// When the next tick is due, on the caller's clock: the longest that a loop may sleep.
    pub fn next_tick(&self) -> Duration {
        let due = self.ticked_at.map(|last| last + self.state.rules().seconds(1));
        Duration::from_secs_f64(due.unwrap_or(0.0))
    }

    /// Has one of the game's commands enter the next tick, through
    /// [`Hooks::server_command`](crate::world::Hooks::server_command). This is how anything from
    /// outside changes a match. False if `T` was not registered.
    pub fn send<T: Fields>(&mut self, command: &T) -> bool {
        self.record.send_from_server(self.state.rules(), command)
    }

    /// Takes a packet from a player's client. `now` is on any steady clock, the same for all calls.
    pub fn handle_packet(
        &mut self,
        now: Duration,
        player: PlayerId,
        bytes: &[u8],
    ) -> Result<(), PacketError> {
        let seat = self.seats.get_mut(player.index()).and_then(Option::as_mut);
        let seat = seat.ok_or(PacketError::UnknownPlayer)?;
        self.packet.decode(self.state.rules(), self.state.tick(), bytes)?;
        let now = now.as_secs_f64();
        let ticked_at = *self.ticked_at.get_or_insert(now);
        seat.receive(&self.packet, now, ticked_at, &self.state, &self.replication);
        Ok(())
    }

    /// Runs one tick if one is due, and says whether it did. Call it until it says no.
    pub fn poll_tick(&mut self, now: Duration) -> bool {
        let now = now.as_secs_f64();
        let due = *self.ticked_at.get_or_insert(now) + self.state.rules().seconds(1);
        // A Duration is whole nanoseconds, and a tick's length need not be.
        if now < due - 1e-6 {
            return false;
        }
        let ticked_at = if now - due > MAX_BACKLOG { now } else { due };
        self.ticked_at = Some(ticked_at);

        self.fill_record();
        self.simulation.step(&mut self.state, &mut self.history, &self.record);
        std::mem::swap(&mut self.record, &mut self.last_record);
        self.record.clear();
        self.count_refusals();
        self.replication.observe(self.simulation.events());
        if self.state.rules().is_snapshot_tick(self.state.tick()) {
            let Self { seats, state, simulation, settings, .. } = self;
            self.replication.write_snapshots(seats, state, simulation.level(), settings, ticked_at);
        }
        true
    }

    /// The next packet to send, and who it is for. Each player has at most one waiting.
    pub fn poll_packet(&mut self) -> Option<(PlayerId, &[u8])> {
        self.seats.iter_mut().flatten().find_map(Seat::take_packet)
    }

    /// The state after the last tick.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        self.simulation.events()
    }

    /// The shots that players fired in the last tick, each with what it was tested against.
    /// The reports are worked out only when asked for.
    pub fn shots(&self) -> impl Iterator<Item = ShotReport> {
        self.evidence().shots()
    }

    pub(crate) fn evidence(&self) -> Evidence<'_> {
        let Self { simulation, state, history, last_record: record, .. } = self;
        let (level, events) = (simulation.level(), simulation.events());
        let (command_events, steps) = simulation.traces();
        Evidence { level, state, history, record, events, command_events, steps }
    }

    /// Counts and measures for a seated player.
    pub fn stats(&self, player: PlayerId) -> Option<SeatStats> {
        Some(self.seats.get(player.index())?.as_ref()?.stats())
    }

    /// The level.
    pub fn level(&self) -> &Arc<Level> {
        self.simulation.level()
    }

    pub(crate) fn next_record(&mut self) -> &mut Record {
        &mut self.record
    }

    pub(crate) fn last_record(&self) -> &Record {
        &self.last_record
    }

    fn count_refusals(&mut self) {
        for event in self.simulation.events() {
            let seat = event.owner.and_then(|owner| self.seats.get_mut(owner.index())?.as_mut());
            if let Some((seat, refusal)) = seat.zip(event.get()) {
                seat.count(refusal);
            }
        }
    }

    fn fill_record(&mut self) {
        let facts = validation::Facts {
            settings: &self.settings,
            level: self.simulation.level(),
            state: &self.state,
            history: &self.history,
        };
        for seat in self.seats.iter_mut().flatten() {
            seat.contribute(&mut self.record, &facts, &self.replication);
        }
    }
}
