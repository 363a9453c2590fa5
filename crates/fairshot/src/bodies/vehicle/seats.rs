//! Getting in and out. A seat is taken by whoever has the vehicle as parent and names the seat, so
//! a rider who is removed or teleported frees it with no bookkeeping.

use super::{Seat, Vehicle, VehicleSpec};
use crate::bodies::{Body, Collider, Model};
use crate::geometry::{Capsule, Layers};
use crate::math::{Position, Vec3, max, min};
use crate::motion::Character;
use crate::weapons::WeaponId;
use crate::world::{Controls, Entity, EntityId, State, Transform, World};

/// How near to a seat a character's feet must be to get in, in metres.
const BOARDING_RANGE: f32 = 3.5;

/// The room left between a vehicle and someone who gets out, in metres.
const ELBOW_ROOM: f32 = 0.15;

/// How far down the ground is looked for on getting out, in metres.
const DROP: f32 = 2.0;

/// The seconds that a driver takes to turn the wheel from straight to full lock.
const STEERING_TIME: f32 = 0.2;

/// The seats' phase of a tick, with its scratch memory.
#[derive(Default)]
pub(crate) struct Seating {
    characters: Vec<EntityId>,
    drivers: Vec<(EntityId, EntityId)>,
}

impl Seating {
    /// Lets characters in and out, and hands each driver's controls to their vehicle.
    pub fn update(&mut self, world: &mut World<'_>) {
        if !world.rules.kinds().any(|(_, spec)| spec.has::<Vehicle>()) {
            return;
        }
        self.characters.clear();
        self.characters
            .extend(world.with::<Character>().filter(|it| is_concerned(*it)).map(Entity::id));
        self.drivers.clear();
        for &id in &self.characters {
            interact(world, id);
            if let Some((vehicle, 0)) = world.entity(id).and_then(seat_of) {
                self.drivers.push((vehicle, id));
            }
        }
        for (kind, _) in world.rules.kinds().filter(|(_, spec)| spec.has::<Vehicle>()) {
            world.for_each(kind, |world, id| {
                drive(
                    world,
                    id,
                    self.drivers.iter().find(|(vehicle, _)| *vehicle == id).map(|it| it.1),
                );
            });
        }
    }
}

impl World<'_> {
    /// Puts a living character in a seat of a vehicle, from any distance. False if it is not free.
    pub fn board(&mut self, character: EntityId, vehicle: EntityId, seat: usize) -> bool {
        let place = self.entity(vehicle).and_then(spec_of).and_then(|spec| spec.seats.get(seat));
        let Some(feet) = place.map(|place| Position::ORIGIN + place.feet) else { return false };
        if is_taken(self, vehicle, seat)
            || !self.get::<Character>(character).is_some_and(|it| it.alive)
        {
            return false;
        }
        self.update(character, |it: &mut Transform| {
            (it.position, it.parent) = (feet, Some(vehicle))
        });
        self.update(character, |it: &mut Character| {
            (it.seat, it.velocity, it.grounded, it.support) =
                (seat as u8 + 1, Vec3::ZERO, false, None);
            (it.crouch, it.pinned, it.knocked_down) = (0.0, false, 0);
        });
        true
    }

    /// Puts a rider on a clear spot beside their vehicle. False if there is none, or they ride nothing.
    pub fn alight(&mut self, character: EntityId) -> bool {
        way_out(self, character).map(|feet| set_down(self, character, feet)).is_some()
    }
}

impl State {
    /// The vehicle that a character rides, and the index of its seat.
    pub fn seat(&self, character: EntityId) -> Option<(EntityId, usize)> {
        seat_of(self.entity(character)?)
    }
}

/// The weapon that is mounted at a rider's seat.
pub(crate) fn seat_weapon(state: &State, rider: Entity<'_>) -> Option<WeaponId> {
    let (vehicle, seat) = seat_of(rider)?;
    let name = spec_of(state.entity(vehicle)?)?.seats.get(seat)?.weapon.as_deref()?;
    state.rules().settings().weapons.find(name)
}

/// Puts every rider off a vehicle.
pub(in crate::bodies) fn empty(world: &mut World<'_>, vehicle: EntityId) {
    for seat in 0..world.entity(vehicle).and_then(spec_of).map_or(0, |spec| spec.seats.len()) {
        if let Some(rider) = rider(world, vehicle, seat) {
            eject(world, rider);
        }
    }
}

fn seat_of(entity: Entity<'_>) -> Option<(EntityId, usize)> {
    let seat = entity.get::<Character>()?.seat.checked_sub(1)?;
    Some((entity.get::<Transform>()?.parent?, seat.into()))
}

fn model_of<'a>(vehicle: Entity<'a>) -> Option<&'a Model> {
    vehicle.get::<Vehicle>().and(vehicle.rules.model(vehicle.get::<Collider>()?.model))
}

fn spec_of<'a>(vehicle: Entity<'a>) -> Option<&'a VehicleSpec> {
    model_of(vehicle)?.vehicle()
}

fn rider(state: &State, vehicle: EntityId, seat: usize) -> Option<EntityId> {
    state.with::<Character>().find(|it| seat_of(*it) == Some((vehicle, seat))).map(Entity::id)
}

fn is_taken(state: &State, vehicle: EntityId, seat: usize) -> bool {
    rider(state, vehicle, seat).is_some()
}

fn is_concerned(entity: Entity<'_>) -> bool {
    entity.get::<Character>().is_some_and(|it| it.seat > 0 || it.interact_spent)
        || entity.get::<Controls>().is_some_and(|controls| controls.interact)
}

fn interact(world: &mut World<'_>, id: EntityId) {
    let (Some(character), Some(controls)) = (world.get::<Character>(id), world.get::<Controls>(id))
    else {
        return;
    };
    let (riding, pressed) =
        (world.seat(id).is_some(), controls.interact && !character.interact_spent);
    let seat = if riding { character.seat } else { 0 };
    world.set(id, &Character { interact_spent: controls.interact, seat, ..character });
    if riding && !character.alive {
        eject(world, id);
    } else if riding && pressed {
        world.alight(id);
    } else if pressed
        && !character.is_knocked_down()
        && let Some((vehicle, seat)) = nearest_free_seat(world, id)
    {
        world.board(id, vehicle, seat);
    }
}

/// The driver's seat if that is free, and otherwise the nearest, of the vehicle with the nearest.
fn nearest_free_seat(world: &World<'_>, id: EntityId) -> Option<(EntityId, usize)> {
    let feet = world.get::<Transform>(id).filter(|it| it.parent.is_none())?.position;
    let eye = world.eye(id)?;
    let mut nearest = (BOARDING_RANGE, None);
    for vehicle in
        world.with::<Vehicle>().filter(|it| it.get::<Collider>().is_some_and(|it| it.solid))
    {
        let (Some(spec), Some(pose)) = (spec_of(vehicle), world.pose_of(vehicle)) else { continue };
        for (seat, Seat { feet: place, .. }) in spec.seats.iter().enumerate() {
            let distance = (pose.position - feet + pose.rotation * *place).length();
            if distance < nearest.0
                && !is_taken(world, vehicle.id(), seat)
                && world.level.cast_ray(eye, pose.position - eye, Layers::MOVEMENT).is_none()
            {
                nearest = (distance, Some((vehicle.id(), seat)));
            }
        }
    }
    nearest.1.map(|(vehicle, seat)| (vehicle, if is_taken(world, vehicle, 0) { seat } else { 0 }))
}

fn drive(world: &mut World<'_>, id: EntityId, driver: Option<EntityId>) {
    let Some(before) = world.get::<Vehicle>(id) else { return };
    if let Some(controls) = driver.and_then(|driver| world.get::<Controls>(driver)) {
        let most = world.rules.tick_seconds() / STEERING_TIME;
        let steering = before.steering + max(min(controls.right - before.steering, most), -most);
        world.set(
            id,
            &Vehicle { throttle: controls.forward, steering, brake: controls.jump, driver },
        );
    } else if before.driver.is_some() {
        world.set(id, &Vehicle::default());
    }
}

/// A place for a rider's feet: on the seat's side, the other side, behind, in front, or on top.
fn way_out(world: &World<'_>, id: EntityId) -> Option<Position> {
    let (vehicle, _) = world.seat(id)?;
    let (model, pose) = (model_of(world.entity(vehicle)?)?, world.pose(vehicle)?);
    let profile = world.rules.profile(&world.get(id)?);
    let shape = Capsule::upright(profile.radius + 0.01, profile.height + 0.02);
    let side = (world.get::<Transform>(id)?.position - Position::ORIGIN).x.signum();
    let around = [Vec3::X * side, Vec3::X * -side, Vec3::Z, -Vec3::Z];
    let around = around.into_iter().filter_map(|way| (pose.rotation * way).flat().normalized());
    let beyond =
        |way: Vec3| (pose.rotation.inverse() * way).abs().dot(model.half_extents) + ELBOW_ROOM;
    let half_height = Vec3::Y * (0.5 * profile.height);

    let spots =
        around.map(|way| way * (beyond(way) + profile.radius)).chain([Vec3::Y * beyond(Vec3::Y)]);
    spots.map(|feet| feet + half_height).find_map(|offset| {
        let (level, centre, layers) = (world.level, pose.position + offset, Layers::MOVEMENT);
        let is_clear = |at: Position| world.penetration(level, shape, at, layers) == 0.0;
        if level.cast_ray(pose.position, offset, layers).is_some() {
            return None;
        }
        // Under a low ceiling there may be room to stand only lower down.
        let centre = [0.0, 0.4, 0.8]
            .map(|drop| centre + Vec3::Y * -drop)
            .into_iter()
            .find(|&at| level.penetration(shape, at, layers) == 0.0 && is_clear(at))?;
        let ground = level.sweep(shape, centre, Vec3::Y * -DROP, layers);
        let landed =
            ground.map(|hit| centre + Vec3::Y * (-DROP * hit.fraction)).filter(|&at| is_clear(at));
        Some(landed.unwrap_or(centre) + -half_height)
    })
}

/// Puts a rider off even if there is no clear spot, in which case they are left where they sat.
fn eject(world: &mut World<'_>, id: EntityId) {
    // A client may hold a rider and not yet the vehicle.
    let held = world.seat(id).is_some_and(|(vehicle, _)| world.entity(vehicle).is_some());
    if let Some(feet) =
        way_out(world, id).or(world.pose(id).map(|pose| pose.position)).filter(|_| held)
    {
        set_down(world, id, feet);
    }
}

fn set_down(world: &mut World<'_>, id: EntityId, feet: Position) {
    let body =
        world.seat(id).and_then(|(vehicle, _)| world.get::<Body>(vehicle)).unwrap_or_default();
    world.update(id, |it: &mut Transform| (it.position, it.parent) = (feet, None));
    world.update(id, |it: &mut Character| (it.seat, it.velocity) = (0, body.velocity));
}
