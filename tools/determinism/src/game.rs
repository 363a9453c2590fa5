//! A deathmatch with every kind of prop, and a hook at every point.

use fairshot::bodies::{Body, Collider, Model, ModelId, Vehicle, VehicleSpec};
use fairshot::combat::{Hit, Hitbox, Response, Wall, Zone};
use fairshot::cover::Cover;
use fairshot::deathmatch::Deathmatch;
use fairshot::geometry::Layers;
use fairshot::math::{Aim, Angle, Vec3, max};
use fairshot::motion::{Character, Motor, Profile};
use fairshot::schema::Fields;
use fairshot::skeleton::{Animation, Rig, Skeleton};
use fairshot::weapons::WeaponId;
use fairshot::world::{
    Controls, Entity, EntityId, Hooks, Kind, KindSpec, Message, PlayerId, Pose, Rules, Settings,
    State, Transform, World,
};

use crate::level::{MIRROR, THIN, at, stage, turn};

const SOLDIER: &[u8] = include_bytes!("../../../examples/tactical/assets/soldier.gltf");

/// For these ticks of every period, everyone presses on a heap of crates, which makes a crush.
const SCRUM_TICKS: std::ops::Range<u32> = 900..1100;
const SCRUM_PERIOD: u32 = 2560;

/// The server's command: puts every prop back.
#[derive(Fields)]
pub struct Restock {}

/// A player's aimed command: a leap, a blow at all around, a blast ahead and a seat in a vehicle.
#[derive(Fields)]
pub struct Trick {
    #[field(range = 0..=3)]
    pub number: u8,
}

struct Everything {
    bodies: (Kind, [ModelId; 4]),
    vehicles: (Kind, [ModelId; 2]),
    cover: Cover,
    soldier: Kind,
    dummy: Kind,
    skeleton: Skeleton,
    rocket: WeaponId,
}

pub fn rules() -> std::sync::Arc<Rules> {
    let mut settings = Settings::default();
    settings.air.wind = Vec3::new(4.0, 0.0, -2.0);
    let mut giant = Profile::default();
    (giant.radius, giant.height, giant.crouch_height, giant.mass) = (0.7, 2.4, 1.8, 240.0);
    settings.profiles.push(giant);
    let rocket = settings.weapons.find("rocket").expect("it is a preset");
    let mut rules = Rules::builder(settings);
    let soldier = Deathmatch::default().install(&mut rules);

    let skeleton = Skeleton::from_bytes("soldier.gltf", SOLDIER).expect("the skeleton is valid");
    let mut rig = Rig::new(skeleton.clone());
    for bone in ["head", "spine", "pelvis"] {
        let hitbox = Hitbox::capsule(Zone::Torso, Vec3::ZERO, Vec3::Y * 0.2, 0.3);
        rig.attach(bone, hitbox).and_then(|rig| rig.bend(bone, 0.3, 0.3)).expect("it has the bone");
    }
    let dummy = KindSpec::new("dummy").with::<Transform>().with::<Animation>();
    let dummy =
        rules.kind(dummy.hitboxes(rig.reach(), move |it, hitboxes| rig.hitboxes(it, hitboxes)));

    let wedge = [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, Vec3::splat(-0.4)].map(|it| it * 0.7);
    let shapes = [
        Model::cuboid(Vec3::splat(0.5), 20.0),
        Model::sphere(0.4, 10.0).map(|ball| ball.with_restitution(0.6)),
        Model::capsule(0.3, 1.4, 30.0),
        Model::hull(&wedge, 40.0),
    ];
    let bodies = (
        rules.kind(KindSpec::body("crate")),
        shapes.map(|it| rules.model(it.expect("it is valid"))),
    );
    let specs = [VehicleSpec::car(), VehicleSpec::tank()];
    let vehicles = (rules.kind(KindSpec::vehicle("vehicle")), specs.map(|it| rules.model(it)));
    let cover = Cover::install(&mut rules);
    rules.command::<Restock>().command::<Trick>();
    rules.hooks(Everything { bodies, vehicles, cover, soldier, dummy, skeleton, rocket });
    rules.build().expect("the rules are valid")
}

impl Everything {
    fn gather_for_a_scrum(&self, world: &mut World<'_>) {
        let (kind, [cuboid, ..]) = self.bodies;
        for offset in [Vec3::new(-0.5, 0.5, 0.0), Vec3::new(0.5, 0.5, 0.0), Vec3::Y * 1.5] {
            world.place(kind, cuboid, stage() + offset, turn(0.0));
        }
        let mut degrees = 0.0;
        world.for_each(self.soldier, |world, id| {
            degrees += 45.0;
            world.respawn(id, stage() + turn(degrees) * Vec3::new(2.5, 0.05, 0.0), Angle::ZERO);
        });
    }
}

fn press_in(world: &mut World<'_>, id: EntityId) {
    let mut controls = Controls::default();
    controls.forward = 1.0;
    controls.aim = Aim::along(stage() - world.pose(id).unwrap_or_default().position);
    world.set(id, &controls);
}

impl Hooks for Everything {
    fn joined(&self, world: &mut World<'_>, player: PlayerId) {
        let body = world.viewpoint(player).map_or(player.entity(), Entity::id);
        world.update(body, |it: &mut Character| it.profile = u8::from(player.index() % 4 == 3));
    }

    fn server_command(&self, world: &mut World<'_>, _: &Message) {
        let is_prop = |it: &Entity<'_>| it.kind() != Kind::MOVER;
        let props = world.with::<Collider>().filter(is_prop).chain(world.of_kind(self.dummy));
        props.map(Entity::id).collect::<Vec<_>>().into_iter().for_each(|id| world.despawn(id));

        let (kind, models) = self.bodies;
        for index in 0..16_u8 {
            let place = at(f32::from(index % 4) * 1.5 - 2.0, 0.6 + 1.5 * f32::from(index / 4), 0.0);
            world.place(kind, models[usize::from(index % 4)], place, turn(f32::from(index)));
        }
        let mut below = None;
        for height in [0.0, 1.0, 2.0] {
            let pose = Pose { position: at(4.0, height, -4.0), rotation: turn(0.0) };
            below = self.cover.place(world, models[0], pose, 40.0, below);
        }
        for (model, x) in self.vehicles.1.into_iter().zip([-12.0, 12.0]) {
            let vehicle = world.place(self.vehicles.0, model, at(x, 1.0, -3.0), turn(7.0 * x));
            if let Some(vehicle) = vehicle {
                world.update(vehicle, |it: &mut Body| it.velocity = Vec3::X * (-1.5 * x));
            }
            if let Some(dummy) = world.spawn(self.dummy, None) {
                world.set(dummy, &Transform::at(at(x, 2.2, -2.0)));
                world.attach(dummy, vehicle);
            }
        }
    }

    fn end_tick(&self, world: &mut World<'_>) {
        if world.tick().0 % SCRUM_PERIOD == SCRUM_TICKS.start {
            self.gather_for_a_scrum(world);
        }
    }

    fn command(&self, world: &mut World<'_>, player: PlayerId, command: &Message) {
        let me = world.viewpoint(player).map_or(player.entity(), Entity::id);
        let (Some(Trick { number }), Some(seen)) = (command.get(), world.seen()) else { return };
        let (eye, aim) = (seen.eye, seen.aim);
        match number {
            0 => world.update(me, |it: &mut Character| (it.motor, it.velocity.y) = (1, 9.0)),
            1 => {
                for touch in seen.space.overlaps(eye, 4.0, Layers::SHOTS, |it| it.id() != me) {
                    world.strike(me, self.rocket, &touch);
                }
            }
            2 => match seen
                .space
                .sweep(0.2, eye, aim.direction() * 8.0, Layers::SHOTS, |it| it.id() != me)
            {
                Some(touch) => world.blast(me, self.rocket, touch.point),
                None => world.fire(me, self.rocket, eye, aim),
            },
            _ => {
                let vehicles: Vec<EntityId> = world.with::<Vehicle>().map(Entity::id).collect();
                vehicles.into_iter().any(|vehicle| world.board(me, vehicle, 0));
            }
        }
    }

    fn before_movement(&self, world: &mut World<'_>) {
        let (seconds, walk) = (world.rules().tick_seconds(), self.skeleton.clip("walk"));
        world.for_each(self.dummy, |world, id| {
            world.update(id, |it: &mut Animation| {
                it.fade_to(walk.clone().expect("it has the clip"), 0.02);
                it.advance(&self.skeleton, seconds);
            });
        });
        if SCRUM_TICKS.contains(&(world.tick().0 % SCRUM_PERIOD)) {
            world.for_each(self.soldier, press_in);
        }
        let first = world.of_kind(self.bodies.0).next().map(Entity::id);
        if let Some(id) = first {
            world.force(id, Vec3::new(30.0, 60.0, 0.0));
            world.torque(id, Vec3::Y * 15.0);
        }
    }

    fn motor(&self, _: &World<'_>, motor: &mut Motor<'_>) {
        let rise = Vec3::Y * (motor.character().velocity.y - 0.25);
        if motor.move_and_slide(motor.controls().aim.direction().flat() * 12.0 + rise).y <= 0.0 {
            motor.release();
        }
    }

    fn hit(&self, _: &State, hit: &mut Hit<'_>) {
        hit.damage *= 0.4;
        if hit.target.kind() == self.dummy {
            hit.response = Response::Continue;
        }
    }

    fn wall(&self, _: &State, wall: &mut Wall) {
        let reflected = wall.direction - wall.normal * (2.0 * wall.direction.dot(wall.normal));
        wall.strength *= max(1.0 - wall.thickness, 0.1);
        wall.response = match wall.surface.tag {
            THIN => Response::Continue,
            MIRROR => Response::Deflect(reflected),
            _ => Response::Stop,
        };
    }
}
