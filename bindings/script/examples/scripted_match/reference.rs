//! The scripted match, in plain Rust. For eight seconds, over a link of 200 ms, one player runs and
//! dashes into a crate and a wall, and the other shoots at them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use fairshot::bodies::{Model, ModelId};
use fairshot::client::Client;
use fairshot::deathmatch::Deathmatch;
use fairshot::level::Level;
use fairshot::math::{Aim, Angle, Position, Quat, Vec3};
use fairshot::motion::{Character, Motor};
use fairshot::schema::{Audience, Fields};
use fairshot::server::Server;
use fairshot::world::{
    Controls, Hooks, Kind, KindSpec, PlayerId, Rules, Settings, State, Timer, World,
};

pub const FRAME_RATE: u32 = 128;
pub const FRAMES: u32 = 8 * FRAME_RATE;
/// How long a packet takes each way.
pub const DELAY_FRAMES: u32 = 13;

const DASHING: u8 = 1;

#[derive(Fields)]
struct DashButton {
    down: bool,
}

#[derive(Fields)]
struct Dash {
    rush: Timer,
    cooldown: Timer,
}

#[derive(Fields)]
struct Dashed {
    speed: f32,
}

struct Rule {
    character: Kind,
    crates: Kind,
    model: ModelId,
}

impl Hooks for Rule {
    fn started(&self, world: &mut World<'_>) {
        world.place(self.crates, self.model, Position::new(-4.0, 0.5, -6.0), Quat::IDENTITY);
    }

    fn before_movement(&self, world: &mut World<'_>) {
        world.for_each(self.character, |world, id| {
            let owner = world.entity(id).and_then(|it| it.owner());
            let is_down =
                owner.and_then(|it| world.input::<DashButton>(it)).is_some_and(|it| it.down);
            if is_down && world.get::<Dash>(id).is_some_and(|it| !it.cooldown.is_running(world)) {
                world.set(id, &Dash { rush: world.timer(0.25), cooldown: world.timer(2.0) });
                world.update(id, |it: &mut Character| it.motor = DASHING);
                world.emit(id, &Dashed { speed: 24.0 });
            }
        });
    }

    fn motor(&self, world: &World<'_>, motor: &mut Motor<'_>) {
        let way = Aim { pitch: Angle::ZERO, ..motor.controls().aim }.direction();
        if world.get::<Dash>(motor.id()).is_some_and(|dash| dash.rush.is_running(world)) {
            motor.move_and_slide(way * 24.0);
        } else {
            motor.move_and_slide(way * 6.0);
            motor.release();
        }
    }
}

pub fn level() -> Arc<Level> {
    let mut level = Level::builder();
    level.cuboid(Position::new(0.0, -0.5, 0.0), Vec3::new(64.0, 0.5, 64.0));
    level.cuboid(Position::new(0.0, 1.5, -12.0), Vec3::new(6.0, 1.5, 0.5));
    level.spawn(Position::new(-4.0, 0.0, 0.0), Angle::ZERO);
    level.spawn(Position::new(4.0, 0.0, 0.0), Angle::ZERO);
    Arc::new(level.build().expect("a sound level"))
}

fn rules() -> Arc<Rules> {
    let mut rules = Rules::builder(Settings::default());
    let mut deathmatch = Deathmatch::default();
    deathmatch.home_spawns = true;
    let character = deathmatch.install(&mut rules);
    let crates = rules.kind(KindSpec::body("crate"));
    let model = rules.model(Model::cuboid(Vec3::splat(0.5), 20.0).expect("a sound model"));
    rules.extend::<Dash>(character).input::<DashButton>().event::<Dashed>(Audience::All);
    rules.hooks(Rule { character, crates, model });
    rules.build().expect("sound rules")
}

/// The first player holds forward and the dash, and turns half a radian each second.
fn run(client: &mut Client, frame: u32, now: Duration) {
    let mut controls = Controls::default();
    controls.forward = 1.0;
    controls.aim = Aim::from_radians(0.5 * (frame / FRAME_RATE) as f32, 0.0);
    client.set_input(&DashButton { down: frame >= FRAME_RATE });
    client.update(now, &controls);
}

/// The second stands still, and twice a second fires from their eye at the first's, as drawn.
fn shoot(client: &mut Client, frame: u32, now: Duration) {
    client.update(now, &Controls::default());
    let eye = |view: &State, seat| view.eye(view.viewpoint(PlayerId::new(seat)?)?.id());
    if frame.is_multiple_of(FRAME_RATE / 2)
        && let Some((target, own)) = eye(client.view(), 0).zip(eye(client.view(), 1))
    {
        client.fire(Aim::along(target - own));
    }
}

pub fn play() -> Server {
    let (level, rules) = (level(), rules());
    let mut server = Server::new(level.clone(), &rules, Default::default());
    let players = [(); 2].map(|()| server.join().expect("a free seat"));
    let mut clients = players.map(|_| Client::new(level.clone(), &rules, Default::default()));
    // Each packet in flight has the frame that it arrives on, and its player's seat.
    let [mut up, mut down] = <[VecDeque<(u32, usize, Vec<u8>)>; 2]>::default();

    for frame in 0..FRAMES {
        let (now, arrival) = (Duration::from_secs(frame.into()) / FRAME_RATE, frame + DELAY_FRAMES);
        while let Some((_, seat, packet)) = up.pop_front_if(|it| it.0 == frame) {
            server.handle_packet(now, players[seat], &packet).expect("a sound packet");
        }
        while server.poll_tick(now) {}
        while let Some((player, packet)) = server.poll_packet() {
            down.push_back((arrival, player.index(), packet.to_vec()));
        }
        while let Some((_, seat, packet)) = down.pop_front_if(|it| it.0 == frame) {
            clients[seat].handle_packet(now, &packet).expect("a sound packet");
        }
        run(&mut clients[0], frame, now);
        shoot(&mut clients[1], frame, now);
        for (seat, client) in clients.iter_mut().enumerate() {
            up.extend(client.poll_packet(now).map(|packet| (arrival, seat, packet.to_vec())));
        }
    }
    server
}
