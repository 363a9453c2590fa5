//! The brawl on a real server. It is played once with real clients, which acknowledge what they
//! get, and their packets are then fed to new servers that run the same match alone.

use std::error::Error;
use std::fmt;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;

use fairshot::client::{Client, ClientSettings};
use fairshot::level::Level;
use fairshot::server::{Server, ServerSettings};
use fairshot::world::{Kind, PlayerId, Rules};

use super::scene::{Scene, shots};
use super::script::{self, Order};
use super::{GATHERING, POINTS, SPACING};
use crate::game::{PLAYERS, feet, players};

pub const TICKS: usize = GATHERING + POINTS * SPACING;

/// A shot takes a few ticks to reach the server. So clients fire half of what is wanting, and
/// count as wanting the projectiles that end in three ticks.
const ENDING: usize = 135;

pub struct Recording {
    level: Arc<Level>,
    rules: Arc<Rules>,
    /// For each tick, the packets that arrived before it.
    arrivals: Vec<Vec<(PlayerId, Vec<u8>)>>,
    hash: u64,
    server: Server,
    /// Sums over the ticks that are timed.
    projectiles: usize,
    packets: usize,
    bytes: usize,
    unread: usize,
}

fn full_server(level: &Arc<Level>, rules: &Arc<Rules>) -> Server {
    let mut server = Server::new(level.clone(), rules, ServerSettings::default());
    players().for_each(|_| _ = server.join());
    server.poll_tick(Duration::ZERO);
    server
}

pub fn time_of(tick: usize, rules: &Rules) -> Duration {
    Duration::from_secs(tick as u64 + 1) / rules.settings().tick_rate
}

impl Recording {
    pub fn play() -> Result<Self, Box<dyn Error>> {
        let level = script::level(Scene::BRAWL)?;
        let rules = script::rules(Scene::BRAWL, &Order::default())?;
        let mut settings = ClientSettings::default();
        // What clients predict makes no difference to the server, and this way they are quick.
        settings.prediction_radius = 0.0;
        let client = |_| Client::new(level.clone(), &rules, settings.clone());
        let mut clients: Vec<_> = players().map(client).collect();
        let (server, arrivals) = (full_server(&level, &rules), vec![Vec::new()]);
        let (hash, projectiles, packets, bytes, unread) = Default::default();
        let mut recording =
            Self { level, rules, arrivals, hash, server, projectiles, packets, bytes, unread };
        for tick in 0..TICKS {
            recording.run_server(tick);
            recording.run_clients(tick, &mut clients);
        }
        recording.hash = recording.server.state().hash();
        Ok(recording)
    }

    /// Runs one tick of the match again, and takes the packets that it sends.
    pub fn replay(&mut self, tick: usize) {
        if tick == 0 {
            self.server = full_server(&self.level, &self.rules);
        }
        self.run_server(tick);
        while let Some(packet) = self.server.poll_packet() {
            black_box(packet);
        }
    }

    /// Whether the replay was the match, with the air full and every client sent every snapshot.
    pub fn is_full(&self) -> bool {
        let ticks = TICKS - GATHERING;
        self.server.state().hash() == self.hash
            && self.projectiles >= ticks * shots::IN_FLIGHT * 9 / 10
            && self.packets >= ticks / 2 * PLAYERS
            && self.unread == 0
    }

    fn run_server(&mut self, tick: usize) {
        let now = time_of(tick, &self.rules);
        for (player, packet) in &self.arrivals[tick] {
            self.unread += usize::from(self.server.handle_packet(now, *player, packet).is_err());
        }
        self.server.poll_tick(now);
    }

    fn run_clients(&mut self, tick: usize, clients: &mut [Client]) {
        let (now, timed) = (time_of(tick, &self.rules), usize::from(tick >= GATHERING));
        while let Some((player, packet)) = self.server.poll_packet() {
            self.unread += usize::from(clients[player.index()].handle_packet(now, packet).is_err());
            self.packets += timed;
            self.bytes += timed * packet.len();
        }
        let state = self.server.state();
        for (player, feet) in feet(state) {
            clients[player.index()].update(now, &script::controls(feet));
        }
        let in_flight = state.of_kind(Kind::PROJECTILE).count();
        self.projectiles += timed * in_flight;
        for (seat, aim) in shots::due(tick, in_flight.saturating_sub(ENDING), PLAYERS).step_by(2) {
            clients[seat].fire(aim);
        }
        let mut sent = Vec::new();
        for (player, client) in players().zip(clients) {
            while client.poll_notice().is_some() {}
            sent.extend(client.poll_packet(now).map(|packet| (player, packet.to_vec())));
        }
        self.arrivals.push(sent);
    }
}

impl fmt::Display for Recording {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (Self { projectiles, packets, bytes, unread, .. }, ticks) = (self, TICKS - GATHERING);
        write!(out, "{} projectiles fly, and {PLAYERS} clients are sent ", projectiles / ticks)?;
        write!(
            out,
            "{packets} packets in {ticks} ticks, of {} bytes on average; ",
            bytes / packets.max(&1)
        )?;
        write!(out, "{unread} packets could not be read")
    }
}
