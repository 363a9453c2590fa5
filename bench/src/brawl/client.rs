//! One player's client in the brawl, over a link with lag. It plays once against a real server, and
//! that server's packets are then fed to new clients.

use std::collections::VecDeque;
use std::error::Error;
use std::fmt;
use std::sync::Arc;

use fairshot::client::{Client, ClientSettings, Notice};
use fairshot::level::Level;
use fairshot::server::{Server, ServerSettings};
use fairshot::world::{Controls, Rules};

use super::GATHERING;
use super::scene::{BODIES, Scene};
use super::script::{self, Order, bodies};
use super::server::{TICKS, time_of};
use crate::game::feet;

/// Ticks that a packet takes each way, which makes a replay about ten ticks long.
const LAG: usize = 3;

pub struct Recording {
    scene: Scene,
    level: Arc<Level>,
    rules: Arc<Rules>,
    /// For each tick, the packet that arrived before it, and what the player did.
    frames: Vec<(Option<Vec<u8>>, Controls)>,
    client: Client,
    /// Sums over the ticks that are timed.
    replays: usize,
    replayed: usize,
    unread: usize,
}

impl Recording {
    /// A hook steers every other character.
    pub fn play(scene: Scene) -> Result<Self, Box<dyn Error>> {
        let (level, rules) =
            (script::level(scene)?, script::rules_for(scene, 1, &Order::default())?);
        let mut server = Server::new(level.clone(), &rules, ServerSettings::default());
        let player = server.join().ok_or("the server has no seat")?;
        let client = Client::new(level.clone(), &rules, ClientSettings::default());
        let (frames, replays, replayed, unread) = Default::default();
        let mut recording = Self { scene, level, rules, frames, client, replays, replayed, unread };

        let [mut up, mut down] = [(); 2].map(|()| VecDeque::from(vec![None::<Vec<u8>>; LAG]));
        for tick in 0..TICKS {
            let now = time_of(tick, &recording.rules);
            if let Some(packet) = up.pop_front().flatten() {
                server.handle_packet(now, player, &packet)?;
            }
            server.poll_tick(now);
            down.push_back(server.poll_packet().map(|(_, packet)| packet.to_vec()));
            let controls = feet(server.state()).next().map(|(_, feet)| script::controls(feet));
            recording.frames.push((down.pop_front().flatten(), controls.unwrap_or_default()));
            up.push_back(recording.replay(tick).map(<[u8]>::to_vec));
        }
        Ok(recording)
    }

    /// Runs one frame of the client again, and gives the packet that it sends.
    pub fn replay(&mut self, tick: usize) -> Option<&[u8]> {
        if tick == 0 {
            self.client = Client::new(self.level.clone(), &self.rules, ClientSettings::default());
            (self.replays, self.replayed) = (0, 0);
        }
        let (now, (packet, controls)) = (time_of(tick, &self.rules), &self.frames[tick]);
        if let Some(packet) = packet {
            self.unread += usize::from(self.client.handle_packet(now, packet).is_err());
        }
        self.client.update(now, controls);
        while let Some(notice) = self.client.poll_notice() {
            if let Notice::Reconciled(correction) = notice
                && correction.replayed > 0
                && tick >= GATHERING
            {
                self.replays += 1;
                self.replayed += correction.replayed as usize;
            }
        }
        self.client.poll_packet(now)
    }

    /// Whether the client holds the whole world, and replayed a long way for nearly every snapshot.
    pub fn is_full(&self) -> bool {
        self.bodies() >= self.scene.arenas * (BODIES - 1)
            && self.replays >= (TICKS - GATHERING) / 2 * 9 / 10
            && self.replayed >= 2 * LAG * self.replays
            && self.unread == 0
    }

    fn bodies(&self) -> usize {
        bodies(self.client.view()).count()
    }
}

impl fmt::Display for Recording {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (Self { replays, replayed, .. }, frames) = (self, TICKS - GATHERING);
        let length = *replayed as f32 / *replays.max(&1) as f32;
        write!(out, "the client draws {} bodies, and in {frames} frames ", self.bodies())?;
        write!(out, "replays {length:.1} ticks {replays} times")
    }
}
