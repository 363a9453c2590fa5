//! One bot and its connection.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fairshot::world::Controls;
use fairshot_lab::{Bot, ShooterLog, Venue};
use fairshot_transport::udp::{Token, UdpConnector};
use fairshot_transport::{Ending, Guest, GuestEvent, Role};

use super::troupe::Troupe;

pub struct Player {
    pub guest: Guest<UdpConnector>,
    /// A log for each level, since ticks and ids start again.
    pub shots: Vec<ShooterLog>,
    /// From its first seat to its last frame in one.
    pub stay: Option<(Duration, Duration)>,
    pub frames: u32,
    /// The real time that those frames took.
    pub cost: Duration,
    /// Its time is up, so the server may stop without cutting it short.
    pub is_in_overtime: bool,
    cut_short: Option<Ending>,
    index: usize,
    seed: u64,
    bot: Option<(Bot, Arc<Venue>)>,
    controls: Controls,
}

impl Player {
    pub fn new(index: usize, token: Token, seed: u64) -> std::io::Result<Self> {
        let guest = Guest::new(UdpConnector::new(token)?, Role::Player);
        let (shots, stay, frames, cost, is_in_overtime, cut_short, bot, controls) =
            Default::default();
        Ok(Self {
            guest,
            shots,
            stay,
            frames,
            cost,
            is_in_overtime,
            cut_short,
            index,
            seed,
            bot,
            controls,
        })
    }

    pub fn play_frame(
        &mut self,
        now: Duration,
        troupe: &Troupe<'_>,
        ceasefire: bool,
    ) -> anyhow::Result<()> {
        let started = Instant::now();
        self.guest.receive(now);
        while let Some(event) = self.guest.poll_event() {
            match event {
                GuestEvent::Load(label) => self.load(troupe.venue(&label)?),
                GuestEvent::Ended(Ending::Stopped) if self.is_in_overtime => {}
                GuestEvent::Ended(ending) => self.cut_short = Some(ending),
                _ => {}
            }
        }
        if let (Some(client), Some((bot, venue)), Some(shots)) =
            (self.guest.client_mut(), &mut self.bot, self.shots.last_mut())
        {
            client.update(now, &self.controls);
            bot.ceasefire = ceasefire;
            let played = bot.play(client, now);
            shots.watch(client, &played, &venue.level);
            self.controls = played.controls;
            self.stay.get_or_insert((now, now)).1 = now;
        }
        self.guest.flush(now);
        if self.guest.client().is_some() {
            self.frames += 1;
            self.cost += started.elapsed();
        }
        Ok(())
    }

    /// Why its session ended before it meant it to.
    pub fn ending(&self) -> Option<Ending> {
        self.cut_short
    }

    pub fn is_done(&self) -> bool {
        let is_settled =
            || self.stay.is_some() && self.shots.last().is_none_or(ShooterLog::is_settled);
        self.guest.ending().is_some() || self.is_in_overtime && is_settled()
    }

    fn load(&mut self, venue: Arc<Venue>) {
        self.guest.load(venue.level.clone(), &venue.rules, venue.client.clone());
        self.shots.push(ShooterLog::default());
        self.bot = Some((venue.bot(self.index, self.seed), venue));
    }
}
