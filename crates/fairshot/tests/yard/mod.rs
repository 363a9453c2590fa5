//! A deathmatch with no network, for tests of the simulation alone.
#![allow(dead_code, reason = "each test file uses its own part")]

use std::sync::Arc;

use fairshot::deathmatch::{Deathmatch, Vitals};
use fairshot::geometry::Layers;
use fairshot::level::{Level, LevelBuilder};
use fairshot::math::{Aim, Angle, Position, Vec3};
use fairshot::motion::Character;
use fairshot::schema::Fields;
use fairshot::world::{
    Controls, Entity, Event, History, PlayerId, Record, Rules, RulesBuilder, Settings, Simulation,
    State, Tick,
};

pub struct Yard {
    pub simulation: Simulation,
    pub state: State,
    pub history: History,
    pub record: Record,
    pub events: Vec<Event>,
}

/// A slab whose top is at height 0, with a player starting at each of `starts`.
pub fn floor_with(starts: &[[f64; 3]]) -> LevelBuilder {
    let mut level = Level::builder();
    level.cuboid(Position::new(0.0, -1.0, 0.0), Vec3::new(1000.0, 1.0, 1000.0));
    for &start in starts {
        level.spawn(start.into(), Angle::ZERO);
    }
    level
}

pub fn player(index: usize) -> PlayerId {
    PlayerId::new(index).unwrap()
}

/// Controls that walk along `direction`.
pub fn walk(direction: Vec3) -> Controls {
    let mut controls = Controls::default();
    (controls.forward, controls.aim) = (1.0, Aim::along(direction));
    controls
}

impl Yard {
    /// Seats a player for each of the level's spawns, and lets them land.
    pub fn new(level: &mut LevelBuilder) -> Self {
        Self::with(level, Settings::default(), Deathmatch::default(), |_| {})
    }

    pub fn with(
        level: &mut LevelBuilder,
        settings: Settings,
        game: Deathmatch,
        extend: impl FnOnce(&mut RulesBuilder),
    ) -> Self {
        let level = Arc::new(level.build().unwrap());
        let mut rules = Rules::builder(settings);
        game.install(&mut rules);
        extend(&mut rules);
        let rules = rules.build().unwrap();
        let mut yard = Self {
            simulation: Simulation::new(level.clone()),
            state: State::new(&rules, Tick(0)),
            history: History::new(&rules),
            record: Record::default(),
            events: Vec::new(),
        };
        (0..level.spawns().len()).for_each(|index| yard.record.join(player(index)));
        yard.run(0.25);
        yard
    }

    pub fn tick(&mut self) {
        self.simulation.step(&mut self.state, &mut self.history, &self.record);
        self.events.extend(self.simulation.events());
        self.record.clear();
    }

    pub fn run(&mut self, seconds: f32) {
        (0..self.state.rules().ticks(seconds)).for_each(|_| self.tick());
    }

    /// Sets controls, which hold until they are set again.
    pub fn steer(&mut self, index: usize, controls: Controls) {
        self.record.set_controls(player(index), &controls);
    }

    pub fn fire_at(&mut self, index: usize, point: Position) {
        let eye = self.state.eye(self.entity(index).id()).unwrap();
        self.record.fire(&self.state, player(index), Aim::along(point - eye));
    }

    pub fn entity(&self, index: usize) -> Entity<'_> {
        self.state.viewpoint(player(index)).unwrap()
    }

    pub fn character(&self, index: usize) -> Character {
        self.entity(index).get().unwrap()
    }

    pub fn health(&self, index: usize) -> f32 {
        self.entity(index).get::<Vitals>().unwrap().health
    }

    pub fn position(&self, index: usize) -> Position {
        self.state.pose(self.entity(index).id()).unwrap().position
    }

    pub fn feet(&self, index: usize) -> Vec3 {
        self.position(index) - Position::ORIGIN
    }

    /// How deep a character is in the level.
    pub fn penetration(&self, index: usize) -> f32 {
        let Some(capsule) = self.entity(index).capsule() else { return 0.0 };
        let centre = self.position(index) + Vec3::Y * (0.5 * capsule.height());
        self.simulation.level().penetration(capsule, centre, Layers::MOVEMENT)
    }

    pub fn events<T: Fields>(&self) -> Vec<T> {
        self.events.iter().filter_map(Event::get).collect()
    }
}
