//! How wrong a client has an entity that it reckons from an earlier row.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use super::census::Census;
use crate::bodies::Collider;
use crate::math::{Quat, Vec3};
use crate::motion::Character;
use crate::skeleton::Animation;
use crate::world::{Controls, Course, Entity, Transform};

/// The drift of an entity that has changed in a way that cannot be reckoned, in metres.
pub(super) const LEAP: f32 = 0.5;

/// Seconds for which an error of velocity counts as drift: until the next snapshot but one.
const FORESIGHT: f32 = 0.06;

/// How far a character's hitboxes move for each radian of aim, and for a full crouch, in metres.
const AIM_LEVER: f32 = 0.3;
const CROUCH_DEPTH: f32 = 0.6;

/// The drift that a full change of steering is worth, in metres.
const STEERING: f32 = 0.1;

/// The steps in a metre of a remembered drift.
const STEPS: f32 = 10_000.0;

/// One entity's drifts at one snapshot, for the gaps that are mostly asked for. 0 is not yet
/// measured, and 1 is no drift. They are atomic only so that a server is `Sync`, as engines require.
#[derive(Default)]
pub(super) struct Drifts([AtomicU16; 16]);

impl Clone for Drifts {
    fn clone(&self) -> Self {
        Self(self.0.each_ref().map(|steps| steps.load(Relaxed).into()))
    }
}

impl Census {
    /// An entity's drift in metres, at the snapshot of `age` ago, for a client that was last sent
    /// it `gap` snapshots before that.
    #[inline]
    pub fn drift(&self, tag: u32, age: u32, gap: u32) -> f32 {
        let Some(index) = (gap as usize).checked_sub(1) else { return 0.0 };
        let known = self.frames[age as usize].drifts[tag as usize].0.get(index);
        let steps =
            known.map(|it| it.load(Relaxed)).filter(|steps| *steps > 0).unwrap_or_else(|| {
                let (then, now) = (self.entity(tag, age + gap), self.entity(tag, age));
                let radius = self.members[tag as usize].place.map_or(0.0, |place| place.radius);
                let drift = measure(then, now, self.tick_of(age) - self.tick_of(age + gap), radius);
                let steps = (drift.unwrap_or(LEAP) * STEPS + 1.0) as u16;
                known.inspect(|known| known.store(steps, Relaxed));
                steps
            });
        f32::from(steps - 1) / STEPS
    }
}

/// It reads public fields alone, since it decides what is sent. `None` if there was a leap.
fn measure(then: Entity<'_>, now: Entity<'_>, ticks: i32, radius: f32) -> Option<f32> {
    let (from, to) = (then.get::<Transform>()?, now.get::<Transform>()?);
    let form = |it: Entity<'_>| (it.life(), it.get::<Collider>());
    if (from.warps, from.parent, form(then)) != (to.warps, to.parent, form(now)) {
        return None;
    }
    let (course, rules) = (Course::of(then), now.rules);
    let seconds = Course::seconds(ticks, rules);
    let mut drift = (to.position - from.position - course.velocity * seconds).length()
        + (Course::of(now).velocity - course.velocity).length() * FORESIGHT;
    if from.rotation != to.rotation {
        drift +=
            (turn_between(from.rotation, to.rotation) - course.spin * seconds).length() * radius;
    }
    if let Some((old, new)) = then.get::<Controls>().zip(now.get::<Controls>()) {
        let turned = (new.aim.yaw - old.aim.yaw).radians().abs()
            + (new.aim.pitch - old.aim.pitch).radians().abs();
        let steered = (new.forward - old.forward).abs() + (new.right - old.right).abs();
        drift += turned * AIM_LEVER + steered * STEERING;
    }
    if let Some((old, new)) = then.get::<Character>().zip(now.get::<Character>()) {
        drift += (new.crouch - old.crouch).abs() * CROUCH_DEPTH;
    }
    if let Some((old, new)) = then.get::<Animation>().zip(now.get::<Animation>()) {
        drift += new.distance_from(&old);
    }
    Some(drift)
}

/// Exact for small turns, which is where it matters, and with no trigonometry.
fn turn_between(from: Quat, to: Quat) -> Vec3 {
    let turn = to * from.inverse();
    turn.vector * 2.0_f32.copysign(turn.scalar)
}
