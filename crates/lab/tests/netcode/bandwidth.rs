//! Worlds that are bigger than a packet, and what a budget does to them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use fairshot::MAX_PAYLOAD;
use fairshot::bodies::{Body, Model, ModelId};
use fairshot::client::{Client, Notice};
use fairshot::deathmatch::Deathmatch;
use fairshot::level::Level;
use fairshot::math::{Aim, Angle, Position, Quat, Vec3};
use fairshot::schema::{Audience, Fields};
use fairshot::server::{Server, ServerSettings};
use fairshot::world::{
    Controls, EntityId, Hooks, Kind, KindSpec, Message, PlayerId, Rules, RulesBuilder, Settings,
    State, Tick, World,
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// Ticks that a packet takes each way.
const DELAY: usize = 4;

/// A server and one client, a frame to a tick, with every packet in plain sight.
struct Wire {
    server: Server,
    client: Client,
    player: PlayerId,
    controls: Controls,
    loss: f64,
    random: Pcg32,
    ticks: u32,
    on_the_way: VecDeque<[Option<Vec<u8>>; 2]>,
    /// All that was sent down, and the length of all that was sent up.
    snapshots: Vec<Vec<u8>>,
    uploads: Vec<usize>,
    notices: Vec<Notice>,
}

impl Wire {
    fn new(
        settings: Settings,
        server: ServerSettings,
        game: impl FnOnce(&mut RulesBuilder),
    ) -> Self {
        let mut level = Level::builder();
        level.cuboid(Position::new(0.0, -1.0, 0.0), Vec3::new(500.0, 1.0, 500.0));
        level
            .spawn(Position::ORIGIN, Angle::ZERO)
            .spawn(Position::new(-3.0, 0.0, 0.0), Angle::ZERO);
        let (level, mut rules) = (Arc::new(level.build().unwrap()), Rules::builder(settings));
        Deathmatch::default().install(&mut rules);
        game(&mut rules);
        let rules = rules.build().unwrap();
        let mut server = Server::new(level.clone(), &rules, server);
        let (controls, loss, ticks, snapshots, uploads, notices) = Default::default();
        Self {
            player: server.join().unwrap(),
            client: Client::new(level, &rules, Default::default()),
            random: Pcg32::seed_from_u64(1),
            on_the_way: vec![[None, None]; DELAY].into(),
            server,
            controls,
            loss,
            ticks,
            snapshots,
            uploads,
            notices,
        }
    }

    fn tick(&mut self) {
        let now = Duration::from_secs(self.ticks.into()) / 64;
        self.ticks += 1;
        let [up, down] = self.on_the_way.pop_front().unwrap();
        up.inspect(|packet| self.server.handle_packet(now, self.player, packet).unwrap());
        down.inspect(|packet| self.client.handle_packet(now, packet).unwrap());
        self.server.poll_tick(now);
        self.client.update(now, &self.controls);
        self.notices.extend(std::iter::from_fn(|| self.client.poll_notice()));

        let up = self.client.poll_packet(now).map(<[u8]>::to_vec);
        let mut down = None;
        while let Some((player, packet)) = self.server.poll_packet() {
            down = down.or((player == self.player).then(|| packet.to_vec()));
        }
        self.uploads.extend(up.as_ref().map(Vec::len));
        self.snapshots.extend(down.clone());
        self.on_the_way
            .push_back([up, down].map(|it| it.filter(|_| !self.random.random_bool(self.loss))));
    }

    fn run(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.tick());
    }

    /// Runs until the client draws the `T` of every entity as the server has it.
    fn ticks_to_agree_on<T: Fields + PartialEq>(&mut self, limit: u32) -> u32 {
        let all = |state: &State| -> Vec<_> {
            state.with::<T>().map(|it| (it.id(), it.get::<T>())).collect()
        };
        let start = self.ticks;
        self.run(2);
        while all(self.client.view()) != all(self.server.state()) {
            assert!(self.ticks - start < limit, "the client's {} still differs", T::NAME);
            self.tick();
        }
        self.ticks - start
    }

    fn largest_snapshot(&self) -> usize {
        self.snapshots.iter().map(Vec::len).max().unwrap()
    }
}

/// Crates on a grid, 3 m apart, that starts beside the player.
struct Crates(Kind, ModelId, usize);

/// A command that throws the first crate.
#[derive(Fields)]
struct Kick {
    speed: f32,
}

impl Hooks for Crates {
    fn started(&self, world: &mut World<'_>) {
        for index in 0..self.2 {
            let [x, z] = [index % 50, index / 50].map(|it| 3.0 + 3.0 * it as f64);
            world.place(self.0, self.1, Position::new(x, 0.5, z), Quat::IDENTITY).unwrap();
        }
    }

    fn server_command(&self, world: &mut World<'_>, command: &Message) {
        let (kick, id) =
            (command.get::<Kick>().unwrap(), world.of_kind(self.0).next().unwrap().id());
        world.update(id, |body: &mut Body| body.velocity = Vec3::X * kick.speed);
    }
}

fn crates(count: usize) -> impl FnOnce(&mut RulesBuilder) {
    move |rules| {
        let kind = rules.kind(KindSpec::body("crate").limit(count));
        let model = rules.model(Model::cuboid(Vec3::splat(0.5), 20.0).unwrap());
        rules.command::<Kick>().hooks(Crates(kind, model, count));
    }
}

#[test]
fn world_of_2000_bodies_arrives_nearest_first_in_packets_under_the_limit() {
    let mut wire = Wire::new(Settings::default(), ServerSettings::default(), crates(2000));
    wire.loss = 0.05;
    while wire.client.view().viewpoint(wire.player).is_none() {
        wire.tick();
    }
    let view = wire.client.view();
    let distances = view
        .with::<Body>()
        .map(|it| (view.pose(it.id()).unwrap().position - Position::ORIGIN).length());
    assert!(distances.fold(0.0, fairshot::math::max) < 100.0 && view.with::<Body>().count() > 20);
    assert!(wire.server.stats(wire.player).unwrap().backlog > 1000);

    wire.ticks_to_agree_on::<fairshot::world::Transform>(64 * 5);
    wire.ticks_to_agree_on::<Body>(64 * 3);
    assert_eq!(wire.client.view().with::<Body>().count(), 2000);
    assert!((MAX_PAYLOAD - 4..=MAX_PAYLOAD).contains(&wire.largest_snapshot()));
    wire.run(64);
    assert!(wire.snapshots.last().unwrap().len() < 30, "a world at rest costs nothing");
}

#[test]
fn snapshot_keeps_to_every_budget_around_the_limit() {
    for bytes in (MAX_PAYLOAD - 12..MAX_PAYLOAD + 4).chain([300]) {
        let mut settings = ServerSettings::default();
        settings.bandwidth = (bytes as f32 + 0.5) * 8.0 * 32.0 / 1000.0;
        let mut wire = Wire::new(Settings::default(), settings, crates(200));
        wire.ticks_to_agree_on::<Body>(64 * 4);
        let limit = bytes.min(MAX_PAYLOAD);
        assert!((limit - 20..=limit).contains(&wire.largest_snapshot()), "{bytes}");
    }
}

#[test]
fn far_props_are_left_out_of_a_replay_however_many_there_are() {
    let predicted = |count: usize| {
        let mut wire = Wire::new(Settings::default(), ServerSettings::default(), crates(count));
        wire.ticks_to_agree_on::<Body>(64 * 8);
        wire.client.predicted().with::<Body>().count()
    };
    let near = predicted(400);
    assert!((10..40).contains(&near), "{near}");
    assert_eq!(predicted(2000), near);
}

/// As big as an entity or a command may be, and as hard to code.
#[derive(Clone, Copy, PartialEq, Fields)]
struct Page {
    words: [i32; 125],
}

#[derive(Clone, Copy, Debug, PartialEq, Fields)]
struct Line {
    words: [i32; 24],
}

struct Book(Kind);

impl Hooks for Book {
    fn started(&self, world: &mut World<'_>) {
        let mut random = Pcg32::seed_from_u64(2);
        for _ in 0..200 {
            let id = world.spawn(self.0, None).unwrap();
            world.set(id, &Page { words: std::array::from_fn(|_| random.random()) });
        }
    }
}

#[test]
fn hundred_kilobytes_arrive_at_5_percent_loss_while_inputs_keep_flowing() {
    let mut wire = Wire::new(Settings::default(), ServerSettings::default(), |rules| {
        let kind = rules.kind(KindSpec::new("page").with::<Page>());
        rules.hooks(Book(kind));
    });
    (wire.loss, wire.controls.forward) = (0.05, 1.0);
    let ticks = wire.ticks_to_agree_on::<Page>(64 * 9);
    let state = wire.server.state();
    let walked =
        state.pose(state.viewpoint(wire.player).unwrap().id()).unwrap().position - Position::ORIGIN;
    assert!(walked.length() > 5.0 * (ticks as f32 / 64.0 - 0.6), "{walked:?} in {ticks} ticks");
    assert!(wire.largest_snapshot() <= MAX_PAYLOAD);
    let moved = |notice: &Notice| matches!(notice, Notice::Reconciled(it) if it.distance > 0.1);
    assert!(wire.notices.iter().filter(|it| moved(it)).count() <= 1);
}

/// Says each line back, from the match.
struct Echo;

impl Hooks for Echo {
    fn command(&self, world: &mut World<'_>, _: PlayerId, command: &Message) {
        if let Some(line) = command.get::<Line>().filter(|_| world.is_server()) {
            world.emit(EntityId::MATCH, &line);
        }
    }
}

fn echo(rules: &mut RulesBuilder) {
    rules.command::<Line>().event::<Line>(Audience::All).hooks(Echo);
}

fn echoes(notices: &[Notice]) -> impl Iterator<Item = Line> {
    notices
        .iter()
        .filter_map(|it| if let Notice::Reported(event) = it { event.get() } else { None })
}

#[test]
fn commands_and_events_that_overfill_a_packet_all_arrive_in_later_ones() {
    let mut wire = Wire::new(Settings::default(), ServerSettings::default(), echo);
    wire.run(64);
    let mut random = Pcg32::seed_from_u64(3);
    // Each size of word makes the packet a few bytes longer than the last.
    for bits in 20..32 {
        let mut line =
            || Line { words: std::array::from_fn(|_| random.random::<i32>() >> (31 - bits)) };
        let lines: Vec<_> = (0..40).map(|_| line()).collect();
        assert!(lines.iter().all(|line| wire.client.send(line)));
        wire.notices.clear();
        wire.run(96);
        assert_eq!(echoes(&wire.notices).collect::<Vec<_>>(), lines);
    }
    assert!((MAX_PAYLOAD - 60..=MAX_PAYLOAD).contains(wire.uploads.iter().max().unwrap()));
    assert!(wire.largest_snapshot() <= MAX_PAYLOAD);
}

#[test]
fn counters_wrap_and_a_crate_left_for_70000_ticks_still_moves() {
    // Three ticks to a snapshot do not go evenly into the range of ticks.
    let (mut rules, mut settings) = (Settings::default(), ServerSettings::default());
    (rules.snapshot_rate, settings.first_tick) = (21, Tick(u32::MAX - 500));
    let mut wire = Wire::new(rules, settings, |rules| {
        crates(1)(rules);
        echo(rules);
    });
    wire.loss = 0.02;
    wire.run(200);
    let mut sent = 0;
    for _ in 0..70_000 {
        let before = wire.client.view_time().ticks();
        sent += i32::from(
            wire.client
                .send(&Line { words: std::array::from_fn(|it| if it == 0 { sent } else { 0 }) }),
        );
        wire.tick();
        let step = (wire.client.view_time().ticks() - before).rem_euclid(2_f64.powi(32));
        assert!(step < 8.0, "the view jumped by {step} ticks");
    }
    let id = wire.server.state().with::<Body>().next().unwrap().id();
    let rested = wire.client.view().pose(id).unwrap();
    assert!(wire.server.send(&Kick { speed: 4.0 }));
    wire.run(200);
    let moved = wire.client.view().pose(id).unwrap();
    assert!((moved.position - rested.position).x > 0.5);
    assert_eq!(Some(moved), wire.server.state().pose(id));

    let mut heard: Vec<_> = echoes(&wire.notices).map(|line| line.words[0]).collect();
    heard.sort_unstable();
    assert!(sent > 66_000 && heard.into_iter().eq(0..sent));
}

#[test]
fn client_has_the_whole_world_again_after_an_outage_longer_than_any_base() {
    let mut wire = Wire::new(Settings::default(), ServerSettings::default(), crates(300));
    wire.run(200);
    wire.loss = 1.0;
    wire.server.send(&Kick { speed: 4.0 });
    let stranger = wire.server.join().unwrap();
    wire.run(300);
    wire.loss = 0.0;
    wire.ticks_to_agree_on::<fairshot::world::Transform>(64);
    assert!(wire.client.view().viewpoint(stranger).is_some());
}

#[derive(Fields)]
struct Plans {
    #[field(audience = Team)]
    target: Position,
    #[field(audience = Owner, interpolate)]
    charge: f32,
    #[field(audience = Server)]
    suspicion: i32,
    flag: u8,
}

/// Gives the second player secrets that change at a pace of their own.
struct Schemer(u32);

impl Hooks for Schemer {
    fn end_tick(&self, world: &mut World<'_>) {
        let (tick, schemer) = (world.tick().0, PlayerId::new(1).unwrap().entity());
        let secret = tick / self.0 * self.0 * self.0;
        let plans = Plans {
            target: Position::new(secret.into(), 0.0, 0.0),
            charge: secret as f32,
            suspicion: secret as i32,
            flag: (tick / 50) as u8,
        };
        if world.is_server() && world.entity(schemer).is_some() {
            world.set(schemer, &plans);
            (0..self.0 % 3).for_each(|_| world.emit(schemer, &Kick { speed: secret as f32 }));
            if tick % 20 == 0 {
                world.emit(schemer, &plans);
            }
        }
    }
}

#[test]
fn matches_that_differ_only_in_secrets_send_an_enemy_the_same_bytes() {
    let play = |pace: u32| {
        let mut settings = ServerSettings::default();
        settings.bandwidth = 40.0;
        let mut wire = Wire::new(Settings::default(), settings, |rules| {
            crates(100)(rules);
            rules.extend::<Plans>(Kind::PLAYER).event::<Plans>(Audience::All);
            rules.event::<Kick>(Audience::Team).hooks(Schemer(pace));
        });
        let enemy = wire.server.join().unwrap();
        (wire.loss, wire.controls.aim) = (0.05, Aim::from_radians(1.0, 0.0));
        wire.run(400);
        assert!(wire.client.view().get::<Plans>(enemy.entity()).unwrap().flag > 5);
        (wire.snapshots, wire.server.state().hash())
    };
    let (one, other) = (play(1), play(30));
    assert!(one.0 == other.0 && one.1 != other.1);
}
