//! A match with crates, cover and vehicles and no network, in which a test can act as a hook.
#![allow(dead_code, reason = "each test file uses its own part")]

use std::sync::{Arc, Mutex};

use fairshot::bodies::{Body, Model, ModelId};
use fairshot::combat::Damage;
use fairshot::geometry::Layers;
use fairshot::level::{Level, LevelBuilder};
use fairshot::math::{Angle, Position, Quat, Vec3};
use fairshot::motion::Character;
use fairshot::world::{
    Controls, EntityId, Event, History, Hooks, Kind, KindSpec, Player, Record, Rules, Settings,
    Simulation, State, Tick, World,
};

use crate::yard::player;

type Deed = Box<dyn FnOnce(&mut World<'_>) + Send>;

#[derive(Default)]
struct Desk {
    deeds: Vec<Deed>,
    damage: Vec<Damage>,
    /// Stops being solid when it is hurt.
    brittle: Option<EntityId>,
}

struct Script(Arc<Mutex<Desk>>);

impl Hooks for Script {
    fn before_movement(&self, world: &mut World<'_>) {
        let deeds = std::mem::take(&mut self.0.lock().unwrap().deeds);
        deeds.into_iter().for_each(|deed| deed(world));
    }

    fn damaged(&self, world: &mut World<'_>, damage: &Damage) {
        let mut desk = self.0.lock().unwrap();
        desk.damage.push(*damage);
        if desk.brittle == Some(damage.target) {
            world.despawn(damage.target);
        }
    }
}

pub struct Depot {
    pub level: Arc<Level>,
    pub simulation: Simulation,
    pub state: State,
    pub history: History,
    pub record: Record,
    pub events: Vec<Event>,
    pub models: Vec<ModelId>,
    pub people: Vec<EntityId>,
    pub kinds: Kinds,
    desk: Arc<Mutex<Desk>>,
}

#[derive(Clone, Copy)]
pub struct Kinds {
    pub person: Kind,
    pub cover: Kind,
    pub body: Kind,
    pub vehicle: Kind,
}

pub fn at(x: f32, y: f32, z: f32) -> Position {
    Position::ORIGIN + Vec3::new(x, y, z)
}

pub fn turn(axis: Vec3, degrees: f32) -> Quat {
    Quat::from_axis_angle(axis.normalized().unwrap(), Angle::from_degrees(degrees))
}

/// A level with only a distant ledge to spawn on.
pub fn void() -> LevelBuilder {
    let mut level = Level::builder();
    level
        .cuboid(at(500.0, -1.0, 500.0), Vec3::splat(1.0))
        .spawn(at(500.0, 0.0, 500.0), Angle::ZERO);
    level
}

/// A slab whose top is at height 0.
pub fn floor() -> LevelBuilder {
    let mut level = void();
    level.cuboid(at(0.0, -1.0, 0.0), Vec3::new(400.0, 1.0, 400.0));
    level
}

/// A 1 m cube.
pub fn cube(mass: f32) -> Model {
    Model::cuboid(Vec3::splat(0.5), mass).unwrap()
}

pub fn sleepless() -> Settings {
    let mut settings = Settings::default();
    settings.body_sleep = false;
    settings
}

impl Depot {
    pub fn new(level: &mut LevelBuilder, models: &[Model]) -> Self {
        Self::with(level.build().unwrap(), models, Settings::default())
    }

    pub fn with(level: Level, models: &[Model], settings: Settings) -> Self {
        let (level, desk) = (Arc::new(level), Arc::default());
        let mut rules = Rules::builder(settings);
        let kinds = Kinds {
            person: rules.kind(KindSpec::character("person")),
            cover: rules.kind(KindSpec::collider("cover")),
            body: rules.kind(KindSpec::body("body").limit(4096)),
            vehicle: rules.kind(KindSpec::vehicle("vehicle")),
        };
        let models = models.iter().map(|model| rules.model(model.clone())).collect();
        rules.hooks(Script(Arc::clone(&desk)));
        let rules = rules.build().unwrap();
        let (state, history) = (State::new(&rules, Tick(0)), History::new(&rules));
        let (simulation, record, events, people) =
            (Simulation::new(level.clone()), Record::default(), Vec::new(), Vec::new());
        Self { level, simulation, state, history, record, events, models, people, kinds, desk }
    }

    pub fn tick(&mut self) {
        self.simulation.step(&mut self.state, &mut self.history, &self.record);
        self.events.extend(self.simulation.events());
        self.record.clear();
    }

    pub fn run(&mut self, seconds: f32) {
        self.watch(seconds, |_| {});
    }

    /// Runs, and looks after every tick.
    pub fn watch(&mut self, seconds: f32, mut look: impl FnMut(&mut Self)) {
        for _ in 0..self.state.rules().ticks(seconds) {
            self.tick();
            look(self);
        }
    }

    /// Has `deed` act as a hook in the next tick, before anything moves.
    pub fn defer(&self, deed: impl FnOnce(&mut World<'_>) + Send + 'static) {
        self.desk.lock().unwrap().deeds.push(Box::new(deed));
    }

    /// Runs one tick, in which `deed` acts as a hook before anything moves.
    pub fn act<T: Send + 'static>(
        &mut self,
        deed: impl FnOnce(&mut World<'_>) -> T + Send + 'static,
    ) -> T {
        let (sender, result) = std::sync::mpsc::channel();
        self.defer(move |world| sender.send(deed(world)).unwrap());
        self.tick();
        result.try_recv().unwrap()
    }

    /// Places bodies or vehicles in one tick, each by the index of its model.
    pub fn put_all(
        &mut self,
        all: impl IntoIterator<Item = (usize, Position, Quat)>,
    ) -> Vec<EntityId> {
        let all: Vec<_> =
            all.into_iter().map(|(model, at, turn)| (self.models[model], at, turn)).collect();
        let kinds = self.kinds;
        self.act(move |world| {
            let place = |(model, position, rotation)| {
                let drives = world.rules().model(model).unwrap().vehicle().is_some();
                world
                    .place(
                        if drives { kinds.vehicle } else { kinds.body },
                        model,
                        position,
                        rotation,
                    )
                    .unwrap()
            };
            all.into_iter().map(place).collect()
        })
    }

    pub fn put(&mut self, model: usize, position: Position) -> EntityId {
        self.put_all([(model, position, Quat::IDENTITY)])[0]
    }

    pub fn put_cover(&mut self, model: usize, position: Position) -> EntityId {
        let (kind, model) = (self.kinds.cover, self.models[model]);
        self.act(move |world| world.place(kind, model, position, Quat::IDENTITY).unwrap())
    }

    /// A stack of 1 m cubes on the origin, by their models from the bottom up.
    pub fn stack(&mut self, models: &[usize]) -> Vec<EntityId> {
        let levels = models.iter().enumerate();
        self.put_all(
            levels.map(|(level, &model)| (model, at(0.0, 0.5 + level as f32, 0.0), Quat::IDENTITY)),
        )
    }

    pub fn launch(&mut self, id: EntityId, velocity: Vec3) {
        self.act(move |world| world.update(id, |body: &mut Body| body.velocity = velocity));
    }

    /// Seats the next player, with a character at `feet`.
    pub fn join(&mut self, feet: Position) -> EntityId {
        let (seat, kind) = (player(self.people.len()), self.kinds.person);
        self.record.join(seat);
        let id = self.act(move |world| {
            let id = world.spawn(kind, Some(seat.entity())).unwrap();
            world.respawn(id, feet + Vec3::Y * 0.003, Angle::ZERO);
            world.update(seat.entity(), |player: &mut Player| player.viewpoint = Some(id));
            id
        });
        self.people.push(id);
        id
    }

    /// Sets controls, which hold until they are set again.
    pub fn steer(&mut self, index: usize, controls: Controls) {
        self.record.set_controls(player(index), &controls);
    }

    pub fn place(&self, id: EntityId) -> Vec3 {
        self.state.pose(id).unwrap().position - Position::ORIGIN
    }

    /// Which way one of an entity's own axes points.
    pub fn axis(&self, id: EntityId, axis: Vec3) -> Vec3 {
        self.state.pose(id).unwrap().rotation * axis
    }

    pub fn body(&self, id: EntityId) -> Body {
        self.state.get(id).unwrap()
    }

    pub fn character(&self, id: EntityId) -> Character {
        self.state.get(id).unwrap()
    }

    /// How deep a character is in the level, and in any collider.
    pub fn depths(&self, id: EntityId) -> (f32, f32) {
        let capsule = self.state.entity(id).unwrap().capsule().unwrap();
        let centre = self.state.pose(id).unwrap().position + Vec3::Y * (0.5 * capsule.height());
        let layers = Layers::MOVEMENT;
        (
            self.level.penetration(capsule, centre, layers),
            self.state.penetration(&self.level, capsule, centre, layers),
        )
    }

    pub fn damage(&self) -> Vec<Damage> {
        self.desk.lock().unwrap().damage.clone()
    }

    pub fn make_brittle(&self, id: EntityId) {
        self.desk.lock().unwrap().brittle = Some(id);
    }

    /// Runs ahead with the same simulation and throws the result away, as a rollback does.
    pub fn mispredict(&mut self, ticks: usize) {
        let (mut state, mut history) = (self.state.clone(), self.history.clone());
        (0..ticks).for_each(|_| self.simulation.step(&mut state, &mut history, &Record::default()));
    }
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(
        (found - expected).length() <= tolerance,
        "{found:?} is not within {tolerance} of {expected:?}"
    );
}
