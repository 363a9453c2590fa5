//! One crowd of 640 beside one of 64, both in Fairshot.

use std::error::Error;
use std::sync::Arc;

use fairshot::level::Level;
use fairshot::math::{Aim, Angle, Position, Vec3};
use fairshot::world::{
    Controls, History, Hooks, Kind, KindSpec, Record, Rules, Settings, Simulation, State, Tick,
    Transform, World,
};

use super::{BATCH, Crowd, Jam, contender};
use crate::game::PLAYERS;
use crate::harness::{Outcome, race};

pub const NAME: &str = "crowd_10x";

/// Starts characters on a square, and steers them. There are more than a match has seats.
struct Herd(Kind, usize);

impl Hooks for Herd {
    fn started(&self, world: &mut World<'_>) {
        let side = self.1.isqrt();
        let along = |at: usize| 0.9 * (at as f64 - 0.5 * side as f64);
        for at in 0..self.1 {
            let Some(id) = world.spawn(self.0, None) else { return };
            world.respawn(
                id,
                Position::new(along(at % side), 0.003, along(at / side)),
                Angle::ZERO,
            );
        }
    }

    fn before_movement(&self, world: &mut World<'_>) {
        world.for_each(self.0, |world, id| {
            let Some(Transform { position, .. }) = world.get(id) else { return };
            let mut controls = Controls::default();
            (controls.forward, controls.aim) =
                (1.0, Aim::along((Position::ORIGIN - position).flat()));
            world.set(id, &controls);
        });
    }
}

struct Field {
    simulation: Simulation,
    state: State,
    history: History,
}

impl Field {
    fn new(characters: usize) -> Result<Self, Box<dyn Error>> {
        let mut level = Level::builder();
        level.cuboid(Position::new(0.0, -1.0, 0.0), Vec3::new(50.0, 1.0, 50.0));
        let level = Arc::new(level.spawn(Position::ORIGIN, Angle::ZERO).build()?);
        let mut rules = Rules::builder(Settings::default());
        let kind = rules.kind(KindSpec::character("character"));
        rules.hooks(Herd(kind, characters));
        let rules = rules.build()?;
        let (state, history) = (State::new(&rules, Tick(0)), History::new(&rules));
        Ok(Self { simulation: Simulation::new(level), state, history })
    }
}

impl Crowd for Field {
    fn tick(&mut self) {
        self.simulation.step(&mut self.state, &mut self.history, &Record::default());
    }

    fn places(&self) -> Vec<Vec3> {
        let transforms = self.state.entities().filter_map(|it| it.get::<Transform>());
        transforms.map(|it| it.position - Position::ORIGIN).collect()
    }
}

pub fn run() -> Result<Outcome, Box<dyn Error>> {
    let (mut large, mut small) = ([Field::new(10 * PLAYERS)?], [Field::new(PLAYERS)?]);
    let times = race(1, &mut [contender(&mut large), contender(&mut small)]);
    let [large, small] = [large, small].map(|it| Jam::of(it.iter().map(Crowd::places)));
    Ok(Outcome {
        name: NAME.to_owned(),
        work: format!("a tick of {} characters jammed at one point of a floor", 10 * PLAYERS),
        ours_ns: times[0].as_nanos() as f64 / BATCH as f64,
        peer_ns: times[1].as_nanos() as f64 / BATCH as f64,
        peer: format!("Fairshot with {PLAYERS} characters"),
        evidence: format!("In the large crowd: {large}. In the small: {small}."),
        same_work: small.touching >= PLAYERS && large.touching >= 10 * small.touching,
    })
}
