use std::sync::Arc;

use fairshot::client::Tier;
use fairshot::math::Vec3;
use fairshot::motion::Character;
use fairshot::server::Server;
use fairshot::weapons::HitMode;
use fairshot::world::{Entity, Rules, Settings};
use fairshot_lab::{Link, Scene, Venue};
use fairshot_transport::{Host, HostSettings, Identity, Stage, memory};

use super::*;

const FRAME: Duration = Duration::from_millis(16);

/// The player, and a bot that runs to and fro and cannot be hurt.
const CHASE: &str = "
    players = 2
    weapons = ['rifle', 'rocket']
    behaviours = ['flee']
    shot_damage = 0
    yard = { size = 60, spawns = [[0, 0, 16], [0, 0, 4]] }
";

fn chase() -> MatchSettings {
    let mut settings = MatchSettings::new(Scene::parse(CHASE, "chase").unwrap());
    settings.link = Link::with_rtt_ms(200.0);
    settings
}

impl Play {
    fn started(settings: MatchSettings) -> Self {
        let mut play = Self::host(settings, BotFire::Never).unwrap();
        play.run(100, FRAME, |_| Intent::default());
        play
    }

    fn run(&mut self, frames: u32, frame: Duration, intent: impl Fn(&mut Self) -> Intent) {
        for _ in 0..frames {
            let intent = intent(self);
            self.step_with(self.stepped_at.unwrap_or_default() + frame, &intent);
        }
    }

    /// Fires at the bot's chest as it is drawn, and waits for the verdicts.
    fn shoot_at_the_bot(&mut self) -> Hits {
        self.run(160, FRAME, |play| {
            let client = play.connection.client().unwrap();
            let is_other = |it: &Entity<'_>| it.owner() != client.player();
            let bot = client.view().with::<Character>().find(is_other).unwrap();
            let chest = client.view().pose(bot.id()).unwrap().position + Vec3::Y * 1.2;
            play.hands.aim = Aim::along(chest - play.status().eye.unwrap());
            Intent { trigger: true, ..Intent::default() }
        });
        self.run(130, FRAME, |_| Intent::default());
        self.status().hits
    }
}

fn walking() -> Intent {
    let mut intent = Intent::default();
    intent.controls.right = 1.0;
    intent
}

#[test]
fn every_seen_hit_is_confirmed_until_the_help_is_switched_off() {
    let mut play = Play::started(chase());
    let helped = play.shoot_at_the_bot();
    assert!(helped.seen >= 15 && helped.confirmed == helped.seen, "{helped:?}");

    play.switch(Netcode::toggle_help);
    let alone = play.shoot_at_the_bot();
    assert!(alone.seen >= 3 && alone.denied > alone.confirmed, "{alone:?}");
    assert_eq!(alone.confirmed + alone.denied, alone.seen);
    assert_eq!(play.connection.client_mut().unwrap().settings_mut().prediction_radius, 0.0);
}

#[test]
fn new_hit_mode_keeps_the_player_in_place_and_playing() {
    let mut play = Play::started(chase());
    play.run(60, FRAME, |_| walking());
    play.run(60, FRAME, |_| Intent::default());
    let before = play.status();

    play.switch(|netcode| netcode.hit_mode = Some(HitMode::Realtime));
    play.run(1, FRAME, |_| Intent::default());
    assert_eq!(play.status(), before);
    let weapons = &play.connection.truth().unwrap().rules().settings().weapons;
    let rocket = weapons.get(weapons.find("rocket").unwrap()).unwrap();
    assert_eq!(rocket.projectile.unwrap().hit_mode, HitMode::Realtime);
    let hits = play.shoot_at_the_bot();
    assert!(hits.seen >= 15 && hits.confirmed == hits.seen, "{hits:?}");
}

#[test]
fn server_keeps_its_rules_when_offered_other_kinds() {
    let Venue { level, rules, server, .. } = Venue::new(&chase()).unwrap();
    let mut server = Server::new(level, &rules, server);
    assert!(!server.change_rules(&Rules::builder(Settings::default()).build().unwrap()));
    assert!(Arc::ptr_eq(server.state().rules(), &rules));
}

#[test]
fn turn_is_applied_in_a_frame_that_is_shorter_than_a_tick() {
    let mut play = Play::started(chase());
    let before = play.status().aim.yaw;
    play.run(1, Duration::from_micros(10), |_| Intent { turn: [0.5, 0.0], ..Intent::default() });
    assert!(((play.status().aim.yaw - before).radians() - 0.5).abs() < 1e-4);
}

#[test]
fn slow_frames_and_a_long_pause_cause_no_correction() {
    let mut play = Play::started(chase());
    let start = play.status().eye.unwrap();
    for frame in [Duration::from_millis(200), Duration::from_secs(3600)] {
        play.run(4, frame, |_| walking());
        play.run(2, frame, |_| Intent::default());
    }
    assert!((play.status().eye.unwrap() - start).length() > 5.0);
    let client = play.connection.client().unwrap();
    assert_eq!([Tier::Small, Tier::Medium, Tier::Hard].map(|it| client.corrections(it)), [0; 3]);
}

/// Joins a server of the chase for three seconds, having loaded `own`.
fn join_with(own: MatchSettings) -> Play {
    let served = Venue::new(&chase()).unwrap();
    let (listener, door) = memory::listen();
    let stage = Stage::new("chase", served.level, served.rules);
    let mut host = Host::new(stage, HostSettings::default());
    host.listen(listener);
    let load = move |_: &str| {
        Venue::new(&own).map(|it| (it.level, it.rules)).map_err(|error| error.to_string())
    };
    let mut play = Play::join(door.connect(Identity::new(1, "ranger")), &chase(), load);
    for now in (0..190).map(|frame| FRAME * frame) {
        while host.update(now) {}
        play.step(now);
    }
    play
}

#[test]
fn panel_s_link_is_added_to_a_real_server_s() {
    let play = join_with(chase());
    assert!(play.status().eye.is_some());
    let lag_ms = play.meter.0[0].lag_ms;
    assert!((200.0..450.0).contains(&lag_ms), "{lag_ms}");
}

#[test]
fn refusal_is_given_as_the_reason() {
    let mut other = chase();
    other.tick_rate = 30;
    let failure = join_with(other).status().failure;
    assert_eq!(failure.as_deref(), Some("the rules differ from the server's"));
}
