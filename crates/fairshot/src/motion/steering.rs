//! From controls to velocity, before anything is in the way.

use super::tolerance::SKID;
use super::walker::Walker;
use super::{Character, Profile};
use crate::math::{Vec3, max};
use crate::world::{Controls, Rules};

/// Updates a walker's velocity, and sets the step that it means to take.
pub(super) fn steer(walker: &mut Walker, rules: &Rules) {
    let Walker { character, controls, .. } = walker;
    let (profile, dt) = (rules.profile(character), rules.tick_seconds());
    if character.motor != 0 {
        // The crowd and the bodies go by this guess, since the motor runs after them.
        walker.step = character.velocity * dt;
        return;
    }
    let mut acceleration = profile.acceleration;
    if character.is_knocked_down() {
        character.knocked_down -= 1;
        (*controls, acceleration) = (Controls { crouch: true, ..Controls::default() }, SKID);
    }
    let heading = heading(controls);
    let speed = top_speed(character, controls, profile);
    let flat = character.velocity.flat();

    let flat = if character.grounded {
        flat + (heading * speed - flat).limited(acceleration * dt)
    } else {
        // Steering may turn momentum from a blast or a jump pad, but never adds to it.
        (flat + heading * (profile.air_acceleration * dt)).limited(max(speed, flat.length()))
    };

    let mut rise = character.velocity.y;
    character.jump_spent &= controls.jump;
    if character.grounded && controls.jump && !character.jump_spent {
        rise = (2.0 * profile.gravity * profile.jump_height).sqrt();
        character.jump_spent = true;
    }
    // A hook that throws a character upwards need not also unstick it from the ground.
    character.grounded &= rise <= 0.0;

    if character.grounded {
        character.velocity = flat;
        walker.step = flat * dt;
    } else {
        let fall = profile.gravity * dt;
        character.velocity = (flat + Vec3::Y * (rise - fall)).limited(Character::MAX_SPEED);
        // The mean speed over the tick, so that a jump is as high at every tick rate.
        walker.step = (character.velocity + Vec3::Y * (0.5 * fall)) * dt;
    }
}

/// Where the controls point, at most one unit long.
fn heading(controls: &Controls) -> Vec3 {
    let Controls { forward, right, aim, .. } = *controls;
    let (sin, cos) = aim.yaw.sin_cos();
    Vec3::new(right * cos - forward * sin, 0.0, -right * sin - forward * cos).limited(1.0)
}

fn top_speed(character: &Character, controls: &Controls, profile: &Profile) -> f32 {
    let upright = if controls.sprint { profile.sprint_speed } else { profile.walk_speed };
    upright + (profile.crouch_speed - upright) * character.crouch
}
