//! The brawl's rules in Fairshot: a deathmatch, with hooks that set the scene and keep it going.

use std::error::Error;
use std::sync::{Arc, Mutex};

use fairshot::bodies::{Body, Model, ModelId, Vehicle, VehicleSpec};
use fairshot::combat::Damage;
use fairshot::deathmatch::{Deathmatch, FULL_HEALTH, Vitals};
use fairshot::level::Level;
use fairshot::math::{Aim, Angle, Position, Quat, Vec3};
use fairshot::motion::Character;
use fairshot::weapons::WeaponTable;
use fairshot::world::{
    Controls, Entity, EntityId, Hooks, Kind, KindSpec, MAX_PLAYERS, PlayerId, Rules, Settings,
    State, Transform, World,
};

use super::scene::{self, Build, Motion, Role, Scene, shots, wire};
use crate::game::PLAYERS;

/// A state for the next tick to write over its own, part by part.
pub type Order = Arc<Mutex<Option<(State, Build)>>>;

struct Script {
    scene: Scene,
    seats: usize,
    characters: Kind,
    crates: (Kind, ModelId),
    cars: (Kind, ModelId),
    order: Order,
}

/// The players in each arena. Ten arenas hold more characters than a match has seats, so a hook
/// steers the rest.
pub fn seats(scene: Scene) -> usize {
    PLAYERS.min(MAX_PLAYERS / scene.arenas)
}

pub fn level(scene: Scene) -> Result<Arc<Level>, Box<dyn Error>> {
    let mut level = Level::builder();
    for (centre, half_extents) in scene.fixed_boxes() {
        match scene.mesh {
            None => _ = level.cuboid(Position::ORIGIN + centre, half_extents),
            Some(cell) => {
                for corners in scene::triangles(half_extents, cell) {
                    level.triangle(corners.map(|corner| Position::ORIGIN + (centre + corner)));
                }
            }
        }
    }
    Ok(Arc::new(level.spawn(Position::ORIGIN, Angle::ZERO).build()?))
}

pub fn rules(scene: Scene, order: &Order) -> Result<Arc<Rules>, Box<dyn Error>> {
    rules_for(scene, seats(scene), order)
}

/// The same with this many players in each arena.
pub fn rules_for(scene: Scene, seats: usize, order: &Order) -> Result<Arc<Rules>, Box<dyn Error>> {
    let weapon = format!(
        "[bolt]\ndamage = 1\nrate = 64\nmagazine = 4000\nswitch_time = 0\nimpulse = 0\n\
         pellets = {}\nspread = {}\n\
         [bolt.projectile]\nspeed = {}\ngravity = 0\nlifetime = {}\nhit_mode = \"full-rewind\"",
        shots::PELLETS,
        shots::SPREAD,
        shots::SPEED,
        shots::LIFETIME
    );
    let mut settings = Settings::default();
    settings.weapons = WeaponTable::parse(&weapon, "the brawl")?;
    let mut rules = Rules::builder(settings);
    let wood = Model::cuboid(Vec3::splat(scene::CRATE_HALF_SIZE), scene::CRATE_MASS)?;
    let script = Script {
        scene,
        seats,
        characters: Deathmatch::default().install(&mut rules),
        crates: (rules.kind(KindSpec::body("crate").limit(2048)), rules.model(wood)),
        cars: (rules.kind(KindSpec::vehicle("car")), rules.model(VehicleSpec::car())),
        order: order.clone(),
    };
    rules.hooks(script);
    Ok(rules.build()?)
}

/// Walks to the centre of the arena.
pub fn controls(feet: Position) -> Controls {
    let mut controls = Controls::default();
    (controls.forward, controls.aim) = (1.0, Aim::along(scene::inward(feet - Position::ORIGIN)));
    controls
}

impl Hooks for Script {
    fn started(&self, world: &mut World<'_>) {
        for (body, start) in self.scene.starts().into_iter().enumerate() {
            let (kind, model) = match start.role {
                Role::Crate => self.crates,
                Role::Car => self.cars,
                Role::Character if body % PLAYERS < self.seats => continue,
                Role::Character => {
                    let Some(id) = world.spawn(self.characters, None) else { continue };
                    self.start(world, id, &start);
                    continue;
                }
            };
            world.place(kind, model, Position::ORIGIN + start.place, start.rotation);
        }
    }

    fn joined(&self, world: &mut World<'_>, player: PlayerId) {
        let (seats, seat) = (self.seats, player.index());
        let start = self.scene.starts()[seat / seats * PLAYERS + seat % seats];
        if let Some(id) = world.viewpoint(player).map(|it| it.id()) {
            self.start(world, id, &start);
        }
    }

    fn before_movement(&self, world: &mut World<'_>) {
        if self.seats < PLAYERS {
            world.for_each(self.characters, |world, id| {
                let unseated = world.entity(id).filter(|it| it.owner().is_none());
                if let Some(transform) = unseated.and_then(|it| it.get::<Transform>()) {
                    world.set(id, &controls(transform.position));
                }
            });
        }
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

    /// Wounds heal at once, so that nobody dies and the jam stays as full as the peer's.
    fn damaged(&self, world: &mut World<'_>, damage: &Damage) {
        heal(world, damage.target);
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

impl Script {
    fn start(&self, world: &mut World<'_>, id: EntityId, start: &Motion) {
        world.respawn(id, Position::ORIGIN + (start.place - scene::to_middle()), Angle::ZERO);
        heal(world, id);
    }
}

fn heal(world: &mut World<'_>, id: EntityId) {
    world.update(id, |vitals: &mut Vitals| vitals.health = FULL_HEALTH);
}

/// Gives each body in `world` the parts that it has in `source`.
fn write_parts(world: &mut World<'_>, source: &State, build: Build) {
    let bodies: Vec<_> = bodies(source).collect();
    let bodies: Vec<_> = build.order(bodies.len()).into_iter().map(|body| bodies[body]).collect();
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
pub fn bodies(state: &State) -> impl Iterator<Item = Entity<'_>> {
    state.with::<Character>().chain(state.with::<Body>())
}

pub fn motion(entity: Entity<'_>) -> Option<Motion> {
    let Transform { position, rotation, .. } = entity.get()?;
    let place = position - Position::ORIGIN;
    if let Some(body) = entity.get::<Body>() {
        return Some(Motion {
            role: if entity.get::<Vehicle>().is_some() { Role::Car } else { Role::Crate },
            place,
            rotation,
            velocity: body.velocity,
            spin: body.angular_velocity,
        });
    }
    let velocity = entity.get::<Character>()?.velocity;
    let (role, place) = (Role::Character, place + scene::to_middle());
    Some(Motion { role, place, rotation, velocity, spin: Vec3::ZERO })
}
