//! A server and its bots in this process, with a simulated link to the player.

use std::time::Duration;

use fairshot::client::Client;
use fairshot::server::Server;
use fairshot::shots::{ShotReport, Spotter, Verdict};
use fairshot::world::{Controls, PlayerId, Tick};
use fairshot_lab::{Bot, LabError, MatchSettings, Pipe, Recording, Venue};

use super::Tape;
use crate::netcode::{BotFire, Netcode};

/// Seconds that a bot's turn to shoot lasts, and turns until its next.
const BURST: f64 = 1.5;
const TURNS: usize = 12;

/// A bot, on a perfect link.
struct Rival {
    player: PlayerId,
    client: Client,
    bot: Bot,
    controls: Controls,
}

pub(crate) struct Hosted {
    pub server: Server,
    pub client: Client,
    /// The player's last shot that came near someone, until it is taken.
    pub shot: Option<ShotReport>,
    /// The last shot that hurt the player, and the tick in which it did, until it is taken.
    pub wound: Option<(Tick, ShotReport)>,
    /// The client is new, and has yet to find the server's time.
    pub is_fresh: bool,
    settings: MatchSettings,
    venue: Venue,
    player: PlayerId,
    uplink: Pipe,
    downlink: Pipe,
    rivals: Vec<Rival>,
    spotter: Spotter,
    tape: Option<Tape>,
}

impl Hosted {
    pub fn new(settings: MatchSettings) -> Result<Self, LabError> {
        let mut venue = Venue::new(&settings)?;
        venue.survey();
        // Nobody sees a bot's corrections, so it can save the time of predicting others.
        venue.client.prediction_radius = 0.0;
        Ok(Self::start(settings, venue, Duration::ZERO))
    }

    /// The same match from its beginning.
    pub fn restart(&mut self, now: Duration) {
        *self = Self::start(self.settings.clone(), self.venue.clone(), now);
    }

    fn start(settings: MatchSettings, venue: Venue, now: Duration) -> Self {
        let mut server = Server::new(venue.level.clone(), &venue.rules, venue.server.clone());
        // It counts its ticks from the first time that it is told.
        server.poll_tick(now);
        let seed = |number: usize| settings.seed.wrapping_mul(1000).wrapping_add(number as u64);
        let player = server.join().expect("a venue has at least one seat");
        let rivals = std::iter::from_fn(|| server.join()).map(|player| Rival {
            player,
            client: new_client(&venue),
            bot: venue.bot(player.index(), seed(player.index())),
            controls: Controls::default(),
        });
        Self {
            rivals: rivals.collect(),
            server,
            client: new_client(&venue),
            shot: None,
            is_fresh: true,
            player,
            uplink: Pipe::new(seed(998)),
            downlink: Pipe::new(seed(999)),
            spotter: Spotter::default(),
            tape: None,
            wound: None,
            settings,
            venue,
        }
    }

    pub fn record(&mut self, tape: Tape) {
        let note = &self.venue.note;
        self.tape.insert(tape).write(&self.server, |it, server| it.start(server, note));
    }

    pub fn receive(&mut self, now: Duration, netcode: &Netcode) {
        self.server.set_rewind(netcode.rewind);
        if netcode.hit_mode != self.settings.hit_mode {
            self.settings.hit_mode = netcode.hit_mode;
            self.change_rules();
        }
        while self.server.next_tick() <= now {
            let due = self.server.next_tick();
            self.tick(due, netcode);
            self.play_bots(due, netcode.bot_fire);
        }
        while let Some((_, packet)) = self.downlink.receive(now) {
            self.client.handle_packet(now, &packet).ok();
        }
    }

    pub fn flush(&mut self, now: Duration, netcode: &Netcode) {
        if let Some(packet) = self.client.poll_packet(now) {
            self.uplink.send(&netcode.link_at(now), now, packet);
        }
    }

    fn tick(&mut self, now: Duration, netcode: &Netcode) {
        while let Some((arrival, packet)) = self.uplink.receive(now) {
            self.server.handle_packet(arrival, self.player, &packet).ok();
        }
        if self.server.poll_tick(now)
            && let Some(tape) = &mut self.tape
        {
            tape.write(&self.server, Recording::record);
        }
        while let Some((player, packet)) = self.server.poll_packet() {
            match self.rivals.iter_mut().find(|rival| rival.player == player) {
                Some(rival) => drop(rival.client.handle_packet(now, packet)),
                None => self.downlink.send(&netcode.link_at(now), now, packet),
            }
        }
        let decided = self.spotter.watch(&self.server);
        let has_hurt = |shot: &&ShotReport| {
            matches!(shot.verdict, Verdict::Hit | Verdict::Blast)
                && shot.targets.iter().any(|target| target.owner == Some(self.player))
        };
        let wound =
            decided.iter().rfind(has_hurt).map(|it| (self.server.state().tick(), it.clone()));
        self.wound = wound.or(self.wound.take());
        let is_ours = |shot: &ShotReport| shot.player == self.player && !shot.targets.is_empty();
        self.shot = decided.into_iter().rfind(is_ours).or(self.shot.take());
    }

    fn play_bots(&mut self, now: Duration, fire: BotFire) {
        // Counted down, so that the first turns go to the last seats, which may be empty.
        let turn = TURNS - 1 - (now.as_secs_f64() / BURST) as usize % TURNS;
        for Rival { player, client, bot, controls } in &mut self.rivals {
            bot.ceasefire = match fire {
                BotFire::Never => true,
                BotFire::Sometimes => player.index() % TURNS != turn,
                BotFire::Always => false,
            };
            client.update(now, controls);
            *controls = bot.play(client, now).controls;
            while client.poll_notice().is_some() {}
            if let Some(packet) = client.poll_packet(now) {
                self.server.handle_packet(now, *player, packet).ok();
            }
        }
    }

    /// The world stays as it is, and only the clients start again.
    fn change_rules(&mut self) {
        let rules = self.venue.rules_for(&self.settings).ok();
        let Some(rules) = rules.filter(|rules| self.server.change_rules(rules)) else { return };
        self.venue.rules = rules;
        self.rivals.iter_mut().for_each(|rival| rival.client = new_client(&self.venue));
        (self.client, self.is_fresh) = (new_client(&self.venue), true);
        for pipe in [&mut self.uplink, &mut self.downlink] {
            while pipe.receive(Duration::MAX).is_some() {}
        }
    }
}

impl Drop for Hosted {
    fn drop(&mut self) {
        self.tape.iter_mut().for_each(|tape| tape.write(&self.server, Recording::finish));
    }
}

fn new_client(venue: &Venue) -> Client {
    Client::new(venue.level.clone(), &venue.rules, venue.client.clone())
}
