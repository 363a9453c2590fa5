//! The brawl in Fairshot, through its public API.

use std::error::Error;
use std::sync::{Arc, Mutex};

use fairshot::bodies::{Body, Model, ModelId, Vehicle, VehicleSpec};
use fairshot::level::Level;
use fairshot::math::{Aim, Angle, Position, Quat, Vec3};
use fairshot::motion::Character;
use fairshot::world::{
    Controls, Entity, EntityId, History, Hooks, Kind, KindSpec, Player, PlayerId, Record, Rules,
    Settings, Simulation, State, Tick, Transform, World,
};

use super::Engine;
use super::scene::{self, Build, Motion, Role, wire};
use crate::game::{PLAYERS, feet, players};

/// A state for the next tick to write over its own, part by part.
type Order = Arc<Mutex<Option<(State, Build)>>>;

pub struct Ours {
    simulation: Simulation,
    state: State,
    history: History,
    record: Record,
    order: Order,
}

struct Script {
    characters: Kind,
    crates: (Kind, ModelId),
    cars: (Kind, ModelId),
    order: Order,
}

impl Hooks for Script {
    fn started(&self, world: &mut World<'_>) {
        for (body, start) in scene::starts().into_iter().enumerate().skip(PLAYERS) {
            let (kind, model) = if Role::of(body) == Role::Car { self.cars } else { self.crates };
            world.place(kind, model, Position::ORIGIN + start.place, start.rotation);
        }
    }

    fn joined(&self, world: &mut World<'_>, player: PlayerId) {
        let Some(id) = world.spawn(self.characters, Some(player.entity())) else { return };
        let feet = scene::starts()[player.index()].place - scene::to_middle();
        world.respawn(id, Position::ORIGIN + feet, Angle::ZERO);
        world.update(player.entity(), |player: &mut Player| player.viewpoint = Some(id));
    }

    fn before_movement(&self, world: &mut World<'_>) {
        world.for_each(self.cars.0, |world, id| {
            let Some(car) = world.entity(id).and_then(motion) else { return };
            let (ahead, goal) = (car.rotation * -Vec3::Z, scene::along_lane(car.place));
            let off_course = (Aim::along(ahead).yaw - Aim::along(goal).yaw).radians();
            world.update(id, |vehicle: &mut Vehicle| {
                vehicle.steering = (2.0 * off_course).clamp(-1.0, 1.0);
                vehicle.throttle = (scene::CAR_SPEED - car.velocity.dot(ahead)).clamp(0.0, 1.0);
            });
        });
    }

    fn end_tick(&self, world: &mut World<'_>) {
        let Some((source, build)) = self.order.lock().ok().and_then(|mut order| order.take())
        else {
            return;
        };
        if build == Build::Shuffled {
            // Strangers come and go, so that the tables have another past.
            let (kind, model) = self.crates;
            let place = |_| world.place(kind, model, Position::ORIGIN, Quat::IDENTITY);
            let strangers: Vec<EntityId> = (0..50).filter_map(place).collect();
            strangers.into_iter().for_each(|id| world.despawn(id));
        }
        write_parts(world, &source, build);
    }
}

/// Gives each body in `world` the parts that it has in `source`.
fn write_parts(world: &mut World<'_>, source: &State, build: Build) {
    let bodies: Vec<_> = bodies(source).collect();
    let bodies: Vec<_> = build.order().into_iter().map(|body| bodies[body]).collect();
    let rounds = build == Build::Rounded;
    let velocity = |velocity| if rounds { wire::velocity(velocity) } else { velocity };
    // Poses go first, since moving a collider wakes its neighbours.
    for entity in &bodies {
        let Some(mut transform) = entity.get::<Transform>() else { continue };
        if rounds {
            transform.position =
                Position::ORIGIN + wire::place(transform.position - Position::ORIGIN);
            transform.rotation = wire::rotation(transform.rotation);
        }
        world.set(entity.id(), &transform);
    }
    for entity in &bodies {
        if let Some(mut body) = entity.get::<Body>() {
            body.velocity = velocity(body.velocity);
            body.angular_velocity = velocity(body.angular_velocity);
            world.set(entity.id(), &body);
        }
        if let Some(mut character) = entity.get::<Character>() {
            character.velocity = velocity(character.velocity);
            world.set(entity.id(), &character);
        }
    }
}

/// Kinds are registered in the order of [`Role`], and entities come in order of kind.
fn bodies(state: &State) -> impl Iterator<Item = Entity<'_>> {
    state.with::<Character>().chain(state.with::<Body>())
}

fn motion(entity: Entity<'_>) -> Option<Motion> {
    let Transform { position, rotation, .. } = entity.get()?;
    let place = position - Position::ORIGIN;
    if let Some(body) = entity.get::<Body>() {
        return Some(Motion {
            place,
            rotation,
            velocity: body.velocity,
            spin: body.angular_velocity,
        });
    }
    let velocity = entity.get::<Character>()?.velocity;
    Some(Motion { place: place + scene::to_middle(), rotation, velocity, spin: Vec3::ZERO })
}

impl Ours {
    pub fn new() -> Result<Self, Box<dyn Error>> {
        let mut level = Level::builder();
        for (centre, half_extents) in scene::fixed_boxes() {
            level.cuboid(Position::ORIGIN + centre, half_extents);
        }
        level.spawn(Position::ORIGIN, Angle::ZERO);

        let (mut rules, order) = (Rules::builder(Settings::default()), Order::default());
        let wood = Model::cuboid(Vec3::splat(scene::CRATE_HALF_SIZE), scene::CRATE_MASS)?;
        let script = Script {
            characters: rules.kind(KindSpec::character("character")),
            crates: (rules.kind(KindSpec::body("crate").limit(256)), rules.model(wood)),
            cars: (rules.kind(KindSpec::vehicle("car")), rules.model(VehicleSpec::car())),
            order: order.clone(),
        };
        rules.hooks(script);
        Ok(Self::start(Arc::new(level.build()?), &rules.build()?, order))
    }

    fn start(level: Arc<Level>, rules: &Arc<Rules>, order: Order) -> Self {
        let (state, history) = (State::new(rules, Tick(0)), History::new(rules));
        let (simulation, record) = (Simulation::new(level), Record::default());
        let mut ours = Self { simulation, state, history, record, order };
        players().for_each(|player| ours.record.join(player));
        ours.tick();
        ours
    }
}

impl Engine for Ours {
    type Saved = State;

    fn tick(&mut self) {
        for (player, feet) in feet(&self.state) {
            let mut controls = Controls::default();
            (controls.forward, controls.aim) = (1.0, Aim::along((Position::ORIGIN - feet).flat()));
            self.record.set_controls(player, &controls);
        }
        self.simulation.step(&mut self.state, &mut self.history, &self.record);
        self.record.clear();
    }

    fn motions(&self) -> Vec<Motion> {
        bodies(&self.state).filter_map(motion).collect()
    }

    fn awake(&self) -> usize {
        PLAYERS + self.simulation.body_counts().awake
    }

    fn save(&self) -> State {
        self.state.clone()
    }

    fn save_over(&self, saved: &mut State) {
        saved.clone_from(&self.state);
    }

    fn restore(&mut self, saved: &State) {
        self.state.clone_from(saved);
    }

    /// A snapshot is the state.
    fn restore_snapshot(&mut self, saved: &State) {
        self.restore(saved);
    }

    fn joining(&self, saved: &State) -> Self {
        Self {
            simulation: Simulation::new(self.simulation.level().clone()),
            state: saved.clone(),
            history: History::new(saved.rules()),
            record: Record::default(),
            order: self.order.clone(),
        }
    }

    /// A new match, in whose second tick a hook writes every body's parts.
    fn rebuilt(&self, saved: &State, build: Build) -> Self {
        let level = self.simulation.level().clone();
        let mut fresh = Self::start(level, saved.rules(), self.order.clone());
        if let Ok(mut order) = self.order.lock() {
            *order = Some((saved.clone(), build));
        }
        fresh.tick();
        fresh
    }
}
