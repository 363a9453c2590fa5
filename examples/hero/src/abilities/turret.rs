//! A gun on the ground, one to a hero. The server picks its targets and fires it.

use fairshot::combat::{Damage, Hit, Hitbox, Response, Zone};
use fairshot::geometry::Layers;
use fairshot::math::{Aim, Position, Vec3};
use fairshot::schema::Fields;
use fairshot::weapons::WeaponId;
use fairshot::world::{
    Entity, EntityId, Hooks, Kind, KindSpec, Message, PlayerId, RulesBuilder, State, Timer,
    Transform, World,
};

use super::{Ability, Cast, cast, chest, weapon};

const HEALTH: f32 = 80.0;
const THROW: f32 = 4.0;
const RANGE: f32 = 18.0;
const MUZZLE: Vec3 = Vec3::new(0.0, 0.7, 0.0);
/// Radians a second, and how far off its target it may fire.
const TURN_RATE: f32 = 4.0;
const ON_TARGET: f32 = 0.05;
const RELOAD: f32 = 0.3;

/// Aimed command: puts the turret down, in place of the last one.
#[derive(Fields)]
pub struct Deploy {}

impl Ability for Deploy {
    const SLOT: usize = 3;
    const COOLDOWN: f32 = 8.0;
}

/// The part that a turret has.
#[derive(Fields)]
pub struct Turret {
    /// Where its barrel points.
    #[field(interpolate)]
    pub aim: Aim,
    /// Whom it turns towards. Clients turn it too, so that its owner sees it move smoothly.
    pub target: Option<EntityId>,
    #[field(range = -1000.0..=1000.0, step = 0.25)]
    health: f32,
    #[field(audience = Server)]
    reload: Timer,
}

pub(super) fn install(rules: &mut RulesBuilder) {
    let spec = KindSpec::new("turret").with::<Transform>().with::<Turret>();
    let kind = rules.kind(spec.hitboxes(1.0, |_, hitboxes| {
        hitboxes.add(Hitbox::capsule(Zone::Torso, Vec3::Y * 0.3, MUZZLE, 0.3));
    }));
    let gun = weapon(rules, "turret");
    rules.command::<Deploy>().hooks(Turrets { kind, gun });
}

struct Turrets {
    kind: Kind,
    gun: WeaponId,
}

impl Hooks for Turrets {
    fn command(&self, world: &mut World<'_>, player: PlayerId, command: &Message) {
        let Some(Cast { hero, eye, aim }) = cast::<Deploy>(world, player, command) else { return };
        let reach = |from: Position, way: Vec3| {
            let touch = world.space().sweep(0.3, from, way, Layers::MOVEMENT, |_| false);
            touch.map_or(from + way, |touch| touch.point + touch.normal * 0.01)
        };
        let ground = reach(reach(eye, aim.direction() * THROW), Vec3::Y * -50.0) + Vec3::Y * -0.3;

        let old = world.of_kind(self.kind).find(|it| it.owner() == Some(player)).map(Entity::id);
        old.into_iter().for_each(|old| world.despawn(old));
        if let Some(id) = world.spawn(self.kind, Some(hero)) {
            world.set(id, &Transform::at(ground));
            world.set(id, &Turret { aim, target: None, health: HEALTH, reload: Timer::default() });
        }
    }

    fn after_movement(&self, world: &mut World<'_>) {
        world.for_each(self.kind, |world, id| {
            let Some((mut turret, pose)) = world.get::<Turret>(id).zip(world.pose(id)) else {
                return;
            };
            if turret.health <= 0.0 {
                return world.despawn(id);
            }
            let muzzle = pose.position + MUZZLE;
            if world.is_server() {
                turret.target = nearest_enemy(world, id, muzzle);
            }
            if let Some(way) =
                turret.target.and_then(|it| (chest(world, it)? - muzzle).normalized())
            {
                let (barrel, turn) =
                    (turret.aim.direction(), TURN_RATE * world.rules().tick_seconds());
                turret.aim = Aim::along(barrel + (way - barrel).limited(turn));
                let is_ready =
                    (way - barrel).length() < ON_TARGET && !turret.reload.is_running(world);
                if is_ready && world.is_server() {
                    turret.reload = world.timer(RELOAD);
                    world.fire(id, self.gun, muzzle, turret.aim);
                }
            }
            world.set(id, &turret);
        });
    }

    fn hit(&self, state: &State, hit: &mut Hit<'_>) {
        if hit.target.kind() == self.kind && state.are_friends(hit.target, hit.shooter) {
            hit.response = Response::Ignore;
        }
    }

    fn damaged(&self, world: &mut World<'_>, damage: &Damage) {
        if world.is_server() && damage.is_hostile(world) {
            world.update(damage.target, |turret: &mut Turret| turret.health -= damage.amount);
        }
    }
}

fn nearest_enemy(world: &World<'_>, turret: EntityId, muzzle: Position) -> Option<EntityId> {
    let is_enemy =
        |other: Entity<'_>| other.capsule().is_some() && !world.are_friends(other, turret);
    let in_sight = |id: &EntityId| {
        let way = chest(world, *id).map(|chest| chest - muzzle);
        way.is_some_and(|way| world.level().cast_ray(muzzle, way, Layers::SIGHT).is_none())
    };
    let near = world.space().overlaps(muzzle, RANGE, Layers::SHOTS, is_enemy);
    near.iter().filter_map(|touch| touch.target).find(in_sight)
}
