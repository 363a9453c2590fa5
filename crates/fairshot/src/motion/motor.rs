//! Movement that a game writes for itself, on the same sweeps as the built-in walk.

use super::Character;
use super::tolerance::MAX_PUSH_SPEED;
use super::walker::{Surroundings, Walker};
use crate::bodies::Bodies;
use crate::math::{Position, Vec3};
use crate::world::{Controls, EntityId, World};

/// A character whose [`motor`](Character::motor) is the game's own, for one tick.
///
/// Neither gravity nor its controls act on it. It still pushes crates, takes part in crowds and
/// touches triggers.
pub struct Motor<'a> {
    world: &'a World<'a>,
    walker: &'a mut Walker,
    bodies: &'a mut Bodies,
    scratch: &'a mut Surroundings,
}

impl Motor<'_> {
    /// Who is moving.
    pub fn id(&self) -> EntityId {
        self.walker.id
    }

    /// Where its feet are, after the moves so far.
    pub fn feet(&self) -> Position {
        self.walker.feet
    }

    /// The character, after the moves so far.
    pub fn character(&self) -> &Character {
        &self.walker.character
    }

    /// How it is being steered.
    pub fn controls(&self) -> &Controls {
        &self.walker.controls
    }

    /// Moves for one tick at `velocity`, sliding along the level and colliders. On the ground it
    /// follows slopes and steps, and it leaves the ground if `velocity` is upwards.
    ///
    /// It returns what is left of the velocity, which the character keeps.
    pub fn move_and_slide(&mut self, velocity: Vec3) -> Vec3 {
        let character = &mut self.walker.character;
        let velocity = if velocity.is_finite() { velocity } else { Vec3::ZERO };
        character.grounded &= velocity.y <= 0.0;
        character.velocity = if character.grounded { velocity.flat() } else { velocity }
            .limited(Character::MAX_SPEED);
        let step = character.velocity * self.world.rules.tick_seconds();
        self.take(step);
        self.walker.character.velocity
    }

    /// Hands the character back to the built-in motor from the next tick, at its present velocity.
    pub fn release(&mut self) {
        self.walker.character.motor = 0;
    }

    /// The crowd's push and the carry of the ground go with the first step alone.
    fn take(&mut self, step: Vec3) {
        let push = std::mem::take(&mut self.walker.push)
            .limited(MAX_PUSH_SPEED * self.world.rules.tick_seconds());
        self.walker.take_step(self.world, self.bodies, step + push, self.scratch);
        self.walker.carry = Vec3::ZERO;
    }
}

/// Lets the hooks move a walker. If none does, it is still pushed and carried.
#[cold]
pub(super) fn drive(
    world: &World<'_>,
    walker: &mut Walker,
    bodies: &mut Bodies,
    scratch: &mut Surroundings,
) {
    let mut motor = Motor { world, walker, bodies, scratch };
    world.rules.hooks.iter().for_each(|hooks| hooks.motor(world, &mut motor));
    if motor.walker.push != Vec3::ZERO || motor.walker.carry != Vec3::ZERO {
        motor.take(Vec3::ZERO);
    }
}
