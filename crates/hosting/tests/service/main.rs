//! Services on loopback and the real clock. Each test waits for what it expects, and times nothing.

mod agones;
mod matches;
mod settings;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fairshot::deathmatch::Deathmatch;
use fairshot::level::Level;
use fairshot::world::{Controls, Rules, RulesBuilder};
use fairshot_hosting::Settings;
use fairshot_transport::udp::{Token, UdpConnector};
use fairshot_transport::{Guest, GuestEvent, Identity, Role, Stage};

/// Only a fault, and no busy machine, makes a wait this long.
const PATIENCE: Duration = Duration::from_secs(60);

fn stage_with(add: impl FnOnce(&mut RulesBuilder)) -> Stage {
    let mut rules = Rules::builder(Default::default());
    Deathmatch::default().install(&mut rules);
    add(&mut rules);
    Stage::new("arena", Arc::new(Level::arena()), rules.build().unwrap())
}

fn stage() -> Stage {
    stage_with(|_| {})
}

fn open_settings() -> Settings {
    let text = "bind = '127.0.0.1:0'\nmetrics = '127.0.0.1:0'\nopen = true\nsessions.timeout = 60";
    Settings::parse(text, "test").unwrap()
}

fn wait_until(mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

struct Player {
    guest: Guest<UdpConnector>,
    stage: Stage,
    clock: Instant,
    messages: Vec<Vec<u8>>,
}

impl Player {
    fn join(token: Token, stage: &Stage) -> Self {
        let guest = Guest::new(UdpConnector::new(token).unwrap(), Role::Player);
        Self { guest, stage: stage.clone(), clock: Instant::now(), messages: Vec::new() }
    }

    fn join_open(server: SocketAddr, stage: &Stage) -> Self {
        Self::join(Token::open(&Identity::new(1, "x\"} 9\n# EOF"), server).unwrap(), stage)
    }

    fn play_until(&mut self, mut is_so: impl FnMut(&mut Self) -> bool) {
        wait_until(|| {
            let now = self.clock.elapsed();
            self.guest.receive(now);
            while let Some(event) = self.guest.poll_event() {
                match event {
                    GuestEvent::Load(_) => {
                        self.guest.load(
                            self.stage.level.clone(),
                            &self.stage.rules,
                            Default::default(),
                        );
                    }
                    GuestEvent::Message(message) => self.messages.push(message),
                    _ => {}
                }
            }
            if let Some(client) = self.guest.client_mut() {
                client.update(now, &Controls::default());
            }
            self.guest.flush(now);
            is_so(self)
        });
    }

    /// The tick that it draws, or 0.
    fn tick(&self) -> u32 {
        self.guest.client().map_or(0, |client| client.view_time().ticks() as u32)
    }
}
