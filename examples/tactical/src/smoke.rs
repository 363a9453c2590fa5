//! A grenade that bounces, and then becomes a cloud. The cloud is a collider that stops only sight.

use fairshot::bodies::{Model, ModelId};
use fairshot::combat::Space;
use fairshot::geometry::{Capsule, Layers, Surface};
use fairshot::level::Level;
use fairshot::math::{Position, Quat, Vec3};
use fairshot::schema::{Fields, SchemaError};
use fairshot::world::{
    EntityId, Hooks, Kind, KindSpec, Message, PlayerId, RulesBuilder, State, Timer, Transform,
    World,
};

use crate::rounds;

/// In metres, seconds and so on.
const THROW_SPEED: f32 = 12.0;
const GRAVITY: f32 = 15.0;
const GRENADE_RADIUS: f32 = 0.05;
const FUSE: f32 = 1.25;
const CLOUD_RADIUS: f32 = 2.75;
const CLOUD_TIME: f32 = 8.0;
/// The share of its speed that a grenade keeps at a bounce.
const BOUNCE: f32 = 0.4;

/// The part that each soldier has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
pub struct Pouch {
    /// Whether they have a grenade to throw.
    #[field(audience = Team)]
    pub has_smoke: bool,
}

/// Aimed command: throw the grenade.
#[derive(Clone, Copy, Fields)]
pub struct Throw {}

#[derive(Fields)]
struct Grenade {
    #[field(range = -64.0..=64.0)]
    velocity: Vec3,
    fuse: Timer,
}

/// The part that each cloud has.
#[derive(Fields)]
pub struct Cloud {
    /// Until it clears.
    pub lasts: Timer,
}

pub(crate) fn install(rules: &mut RulesBuilder, soldier: Kind) -> Result<(), SchemaError> {
    let smoke = Smoke {
        grenade: rules.kind(KindSpec::new("grenade").with::<Transform>().with::<Grenade>()),
        cloud: rules.kind(KindSpec::collider("cloud").with::<Cloud>()),
        puff: rules
            .model(Model::sphere(CLOUD_RADIUS, 1.0)?.with_surface(Surface::new(Layers::SIGHT))),
    };
    rules.extend::<Pouch>(soldier).command::<Throw>().hooks(smoke);
    Ok(())
}

/// Whether there is smoke between two points. Two who are in one cloud make each other out.
pub fn hides(state: &State, level: &Level, one: Position, other: Position) -> bool {
    [(one, other), (other, one)].into_iter().any(|(from, to)| {
        let touch = Space::new(level, state).cast_ray(from, to - from, Layers::SIGHT, |_| true);
        touch.and_then(|touch| state.get::<Cloud>(touch.target?)).is_some()
    })
}

struct Smoke {
    grenade: Kind,
    cloud: Kind,
    puff: ModelId,
}

impl Hooks for Smoke {
    fn command(&self, world: &mut World<'_>, player: PlayerId, command: &Message) {
        let Some((Throw {}, seen)) = command.get().zip(world.seen()) else { return };
        let (eye, velocity) = (seen.eye, seen.aim.direction() * THROW_SPEED);
        let has_smoke = |id: &EntityId| world.get(*id).is_some_and(|it: Pouch| it.has_smoke);
        let thrower = world.viewpoint(player).map(|it| it.id()).filter(has_smoke);
        if let Some(thrower) = thrower.filter(|_| !rounds::is_buying(world))
            && let Some(grenade) = world.spawn(self.grenade, Some(thrower))
        {
            world.set(thrower, &Pouch { has_smoke: false });
            world.set(grenade, &Transform::at(eye));
            world.set(grenade, &Grenade { velocity, fuse: world.timer(FUSE) });
        }
    }

    fn after_movement(&self, world: &mut World<'_>) {
        world.for_each(self.grenade, |world, id| self.fly(world, id));
        world.for_each(self.cloud, |world, id| {
            let lasts = world.get(id).is_some_and(|it: Cloud| it.lasts.is_running(world));
            if !lasts || rounds::is_buying(world) {
                world.despawn(id);
            }
        });
    }
}

impl Smoke {
    fn fly(&self, world: &mut World<'_>, id: EntityId) {
        let Some((Grenade { velocity, fuse }, pose)) = world.get(id).zip(world.pose(id)) else {
            return;
        };
        if !fuse.is_running(world) {
            if let Some(cloud) = world.place(self.cloud, self.puff, pose.position, Quat::IDENTITY) {
                world.set(cloud, &Cloud { lasts: world.timer(CLOUD_TIME) });
            }
            return world.despawn(id);
        }
        let seconds = world.rules().tick_seconds();
        let velocity = velocity - Vec3::Y * (GRAVITY * seconds);
        let (ball, way) = (Capsule::sphere(GRENADE_RADIUS), velocity * seconds);
        let (way, velocity) = match world.level().sweep(ball, pose.position, way, Layers::MOVEMENT)
        {
            Some(wall) => {
                (Vec3::ZERO, (velocity - wall.normal * (2.0 * velocity.dot(wall.normal))) * BOUNCE)
            }
            None => (way, velocity),
        };
        world.set(id, &Transform::at(pose.position + way));
        world.set(id, &Grenade { velocity, fuse });
    }
}
