//! What reaches an enemy. Every packet of a match between bots is looked at.

use std::collections::VecDeque;
use std::time::Duration;

use fairshot::client::{Client, Notice};
use fairshot::combat::{Fired, Impact};
use fairshot::deathmatch::Deathmatch;
use fairshot::level::Level;
use fairshot::math::Position;
use fairshot::server::Server;
use fairshot::world::{
    Controls, Event, Hooks, Kind, Moment, Player, PlayerId, RulesBuilder, Settings, State, World,
};
use fairshot_lab::{Bot, Game, LabError, MatchSettings, Scene, Tactics, Venue};
use tactical::Tactical;
use tactical::health::Vitals;
use tactical::rounds::Round;
use tactical::shop::{Bought, Wallet};
use tactical::smoke::Pouch;

const TICKS: u32 = 128 * 30;
/// Ticks that a packet takes to the server.
const DELAY: usize = 12;

struct Seat {
    player: PlayerId,
    client: Client,
    bot: Bot,
    controls: Controls,
}

/// Ten bots, and the servers that hear them. Only the first server is listened to.
struct Table {
    servers: Vec<Server>,
    seats: Vec<Seat>,
    uplink: VecDeque<Vec<(PlayerId, Vec<u8>)>>,
}

impl Table {
    fn new(venues: &[Venue]) -> Self {
        let new = |it: &Venue| Server::new(it.level.clone(), &it.rules, it.server.clone());
        let (mut servers, venue): (Vec<_>, _) = (venues.iter().map(new).collect(), &venues[0]);
        let seat = |index| Seat {
            player: servers.iter_mut().map(Server::join).fold(None, Option::or).unwrap(),
            client: Client::new(venue.level.clone(), &venue.rules, venue.client.clone()),
            bot: venue.bot(index, index as u64),
            controls: Controls::default(),
        };
        let seats = (0..10).map(seat).collect();
        Self { servers, seats, uplink: vec![Vec::new(); DELAY].into() }
    }

    /// Plays a tick and a frame, and gives what each server sent.
    fn play(&mut self, tick: u32) -> Vec<Vec<(PlayerId, Vec<u8>)>> {
        let (now, arrivals) =
            (Duration::from_secs(1) * tick / 128, self.uplink.pop_front().unwrap());
        let run = |server: &mut Server| {
            for (player, packet) in &arrivals {
                server.handle_packet(now, *player, packet).unwrap();
            }
            server.poll_tick(now);
            std::iter::from_fn(|| server.poll_packet().map(|(to, it)| (to, it.to_vec()))).collect()
        };
        let sent: Vec<Vec<_>> = self.servers.iter_mut().map(run).collect();
        for (player, packet) in &sent[0] {
            self.seats[player.index()].client.handle_packet(now, packet).unwrap();
        }
        let frames = self.seats.iter_mut().filter_map(|Seat { player, client, bot, controls }| {
            client.update(now, controls);
            *controls = bot.play(client, now).controls;
            Some((*player, client.poll_packet(now)?.to_vec()))
        });
        self.uplink.push_back(frames.collect());
        sent
    }
}

fn venue(game: impl Game) -> Venue {
    Venue::new(&MatchSettings::of(game).unwrap()).unwrap()
}

fn team(state: &State, player: PlayerId) -> Option<u8> {
    state.get::<Player>(player.entity()).map(|it| it.team)
}

/// Which of a player's secrets a state holds anything in: the team's four, then the server's one.
fn known(state: &State, player: PlayerId) -> [bool; 5] {
    let wallet: Wallet = state.get(player.entity()).unwrap_or_default();
    let soldier = state.viewpoint(player);
    let vitals: Vitals = soldier.and_then(|it| it.get()).unwrap_or_default();
    let pouch: Pouch = soldier.and_then(|it| it.get()).unwrap_or_default();
    [
        wallet.money > 0,
        vitals.health > 0.0,
        vitals.armour > 0.0,
        pouch.has_smoke,
        wallet.merit > 0.0,
    ]
}

#[test]
fn enemy_decodes_no_secret_and_an_ally_gets_the_teams() {
    let mut table = Table::new(&[venue(Tactical)]);
    // By the server, by allies and by enemies.
    let mut learnt = [[false; 5]; 3];
    let mut learn = |who: usize, now: [bool; 5]| {
        learnt[who] = std::array::from_fn(|secret| learnt[who][secret] || now[secret]);
    };
    let (mut purchases_heard, mut enemy_shots_heard) = (0, 0);
    for tick in 0..TICKS {
        table.play(tick);
        let truth = table.servers[0].state();
        for Seat { player: me, client, .. } in &mut table.seats {
            learn(0, known(truth, *me));
            for other in (0..10).filter_map(PlayerId::new).filter(|other| other != me) {
                let who = if truth.are_allies(*me, other) { 1 } else { 2 };
                learn(who, known(client.view(), other));
                learn(who, known(client.predicted(), other));
            }
            for event in std::iter::from_fn(|| client.poll_notice()).filter_map(from_the_server) {
                let is_enemys = event.owner().is_some_and(|owner| !truth.are_allies(*me, owner));
                if event.get::<Bought>().is_some() {
                    assert!(!is_enemys);
                    purchases_heard += u32::from(event.owner() != Some(*me));
                }
                assert!(event.get::<Fired>().is_none_or(|it| it.view_time == Moment::default()));
                assert!(event.get::<Impact>().is_none_or(|it| it.origin == Position::ORIGIN));
                enemy_shots_heard += u32::from(is_enemys && event.get::<Fired>().is_some());
            }
        }
    }
    assert_eq!(learnt, [[true; 5], [true, true, true, true, false], [false; 5]]);
    assert!(purchases_heard >= 80 && enemy_shots_heard > 100);
    assert!(Round::of(table.servers[0].state()).number > 0);
}

fn from_the_server(notice: Notice) -> Option<Event> {
    match notice {
        Notice::Confirmed(event) | Notice::Reported(event) => Some(event),
        _ => None,
    }
}

/// The game, with team 1's money and merit scrambled on every tick, each from its own seed.
/// They can always afford anything, so play is the same whatever the seeds.
#[derive(Clone, Copy)]
struct Scrambled {
    money: u32,
    merit: u32,
}

impl Hooks for Scrambled {
    fn end_tick(&self, world: &mut World<'_>) {
        world.for_each(Kind::PLAYER, |world, id| {
            if world.is_server() && world.get::<Player>(id).is_some_and(|it| it.team == 1) {
                let money = 8000 + world.dice(id, self.money).below(8000) as i32;
                let merit = world.dice(id, self.merit).below(1000) as f32;
                world.set(id, &Wallet { money, merit });
            }
        });
    }
}

impl Game for Scrambled {
    fn scene(&self) -> Result<Scene, LabError> {
        Tactical.scene()
    }

    fn level(&self) -> Result<Level, LabError> {
        Tactical.level()
    }

    fn settings(&self) -> Settings {
        Tactical.settings()
    }

    fn install(&self, rules: &mut RulesBuilder, asked: Deathmatch) -> Result<(), LabError> {
        Tactical.install(rules, asked)?;
        rules.hooks(*self);
        Ok(())
    }

    fn tactics(&self, bot: usize) -> Box<dyn Tactics> {
        Tactical.tactics(bot)
    }
}

#[test]
fn matches_that_differ_only_in_secrets_send_an_enemy_the_same_bytes() {
    let seeds = [(0, 1), (2, 1), (0, 3)];
    let mut table = Table::new(&seeds.map(|(money, merit)| venue(Scrambled { money, merit })));
    let (mut same_for_enemies, mut different_for_allies) = (0, 0);
    for tick in 0..TICKS {
        let [first, other_money, other_merit] = &table.play(tick)[..] else { unreachable!() };
        assert_eq!(first, other_merit, "merit reached a client in tick {tick}");
        let state = table.servers[0].state();
        let to_team = |sent: &[(PlayerId, Vec<u8>)], wanted: u8| -> Vec<_> {
            sent.iter()
                .filter(|(player, _)| team(state, *player) == Some(wanted))
                .cloned()
                .collect()
        };
        assert_eq!(to_team(first, 2), to_team(other_money, 2), "money leaked in tick {tick}");
        same_for_enemies += to_team(first, 2).len();
        different_for_allies += usize::from(to_team(first, 1) != to_team(other_money, 1));
    }
    assert!(same_for_enemies > 9000 && different_for_allies > 1800);
    let [first, other_money, other_merit] = [0, 1, 2].map(|it| table.servers[it].state().hash());
    assert!(first != other_money && first != other_merit);
}
