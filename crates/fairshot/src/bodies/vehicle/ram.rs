//! The harm that a vehicle does by running into things.

use super::Vehicle;
use crate::bodies::{Bodies, Body, Collider, Model};
use crate::combat::{Cause, Damage};
use crate::math::{Vec3, max};
use crate::motion::Character;
use crate::world::{Entity, EntityId, World};

/// A slower vehicle only shoves, in metres a second.
const RAM_SPEED: f32 = 4.0;

/// To a character, for each metre a second. A car at 8 m/s does 48, and one at 17 m/s does 102.
const CHARACTER_DAMAGE: f32 = 6.0;

/// To a fixed collider, for each newton second of momentum. A car at 8 m/s does 192.
const COLLIDER_DAMAGE: f32 = 0.02;

/// How long a rammed character has no control, in seconds, and how fast it is thrown upwards.
const KNOCKDOWN: f32 = 0.8;
const TOSS: f32 = 3.0;

/// The least restitution of a ram. It ends the blow within its tick, so that it counts once.
const RECOIL: f32 = 0.05;

/// The share of its velocity that a vehicle keeps if what it hits breaks.
const BREAKTHROUGH: f32 = 0.75;

pub(in crate::bodies) struct Ram {
    vehicle: EntityId,
    target: EntityId,
    amount: f32,
    /// The vehicle before it met a fixed collider. `None` if it met a character.
    before: Option<Body>,
}

impl Bodies {
    pub(in crate::bodies) fn ram_character(
        &mut self,
        vehicle: usize,
        target: EntityId,
        speed: f32,
    ) {
        if speed >= RAM_SPEED {
            let vehicle = self.roster.solids[vehicle].id;
            self.rams.push(Ram { vehicle, target, amount: CHARACTER_DAMAGE * speed, before: None });
        }
    }

    pub(in crate::bodies) fn ram_collider(
        &mut self,
        active: usize,
        model: &Model,
        target: usize,
        contact: usize,
    ) {
        let (active, speed) = (&self.roster.actives[active], self.solver.contacts[contact].impact);
        if speed >= RAM_SPEED {
            let [vehicle, target] =
                [active.solid, target].map(|index| self.roster.solids[index].id);
            let material = &mut self.solver.contacts[contact].material;
            material.restitution = max(material.restitution, RECOIL);
            let amount = COLLIDER_DAMAGE * model.mass * speed;
            self.rams.push(Ram { vehicle, target, amount, before: active.body });
        }
    }
}

impl Ram {
    pub fn strike(&self, world: &mut World<'_>) {
        let Self { vehicle, target, amount, before } = *self;
        match world.get::<Character>(target) {
            // One that is already down is being carried along by the same blow.
            Some(character) if !character.alive || character.is_knocked_down() => return,
            Some(mut character) => {
                character.knock(Vec3::Y * TOSS);
                character.knocked_down = world.rules.ticks(KNOCKDOWN) as u8;
                world.set(target, &character);
            }
            None if world.entity(target).is_none() => return,
            None => {}
        }
        let driver = world.get::<Vehicle>(vehicle).and_then(|vehicle| vehicle.driver);
        world.damage(&Damage::new(target, amount, Cause::Ram).by(driver.unwrap_or(vehicle)));

        let stands = world.get::<Collider>(target).is_some_and(|collider| collider.solid)
            && !world.entity(target).is_some_and(Entity::is_loose);
        if let Some(before) = before.filter(|_| !stands) {
            world.update(vehicle, |body: &mut Body| {
                body.velocity += (before.velocity - body.velocity) * BREAKTHROUGH;
                body.angular_velocity +=
                    (before.angular_velocity - body.angular_velocity) * BREAKTHROUGH;
            });
        }
    }
}
