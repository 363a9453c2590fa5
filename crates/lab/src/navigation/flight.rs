//! The default character in the air: where a jump, a fall or a jump pad sets it down.

use fairshot::geometry::{Capsule, Layers};
use fairshot::level::{Level, Trigger};
use fairshot::math::{Position, Vec3};

const HEIGHT: f32 = 1.75;
pub(super) const BODY: Capsule = Capsule::upright(0.4, HEIGHT);
const GRAVITY: f32 = 25.0;
/// The upward part of the normal of the steepest ground.
const WALKABLE_NORMAL_Y: f32 = 0.694;
/// Short enough that the fastest pad cannot carry a body through a trigger unseen.
const SECONDS_PER_STEP: f32 = 1.0 / 32.0;
/// Five seconds: up 75 m and down again.
const MAX_STEPS: usize = 160;

pub(super) fn centre_above(feet: Position) -> Position {
    feet + Vec3::Y * (HEIGHT / 2.0)
}

/// What acts on a character at `feet`. Harm comes first.
pub(super) fn trigger_at(level: &Level, feet: Position) -> Option<Trigger> {
    let touched = level.trigger_at(BODY, centre_above(feet));
    touched.min_by_key(|trigger| !matches!(trigger, Trigger::Hurt { .. })).copied()
}

/// Where a flight comes to rest, unless it meets harm or never lands.
/// `steering` is the acceleration of air control.
pub(super) fn land(
    level: &Level,
    mut feet: Position,
    mut velocity: Vec3,
    steering: Vec3,
) -> Option<Position> {
    /// Keeps a body that slides down a wall from catching on it.
    const SKIN: f32 = 0.01;
    let gain = (steering - Vec3::Y * GRAVITY) * SECONDS_PER_STEP;
    feet = feet + Vec3::Y * SKIN;
    for _ in 0..MAX_STEPS {
        match trigger_at(level, feet) {
            None => {}
            Some(Trigger::Push { velocity: push }) => velocity = push,
            Some(Trigger::Teleport { feet: exit, .. }) => (feet, velocity) = (exit, Vec3::ZERO),
            Some(_) => return None,
        }
        let step = (velocity + gain / 2.0) * SECONDS_PER_STEP;
        velocity += gain;
        let Some(hit) = level.sweep(BODY, centre_above(feet), step, Layers::MOVEMENT) else {
            feet = feet + step;
            continue;
        };
        feet = feet + (step * hit.fraction + hit.normal * SKIN);
        if hit.normal.y >= WALKABLE_NORMAL_Y && trigger_at(level, feet).is_none() {
            return level.probe_walk(feet, Vec3::ZERO, 0.0);
        }
        velocity -= hit.normal * velocity.dot(hit.normal).min(0.0);
    }
    None
}
