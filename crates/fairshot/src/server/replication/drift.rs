//! How wrong a client has an entity that it reckons from an earlier row.

use super::census::Census;
use crate::bodies::Collider;
use crate::math::{Aim, Position, Quat, Vec3, mix};
use crate::motion::Character;
use crate::schema::Audience;
use crate::skeleton::Animation;
use crate::wire::BASE_REACH;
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

/// The gaps that drift is measured over, in snapshots. A longer one is only ranked, never let pass,
/// so the next of these will do for it.
const GAPS: [u8; 17] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 20, 26, 34, 46, 63];

/// For each gap, its index among those.
const GAP_INDICES: [u8; BASE_REACH as usize + 1] = {
    let (mut indices, mut gap, mut index) = ([0; _], 1, 0);
    while gap < BASE_REACH as usize {
        index += (GAPS[index] < gap as u8) as usize;
        indices[gap] = index as u8;
        gap += 1;
    }
    indices
};

/// One entity's drifts at the newest snapshot, for each of the [`GAPS`].
#[derive(Clone, Copy)]
pub(super) struct Drifts([f32; GAPS.len()]);

impl Drifts {
    /// For what has no [`Sample`], or was not there yet.
    pub const LEAPS: Self = {
        let mut drifts = [LEAP; _];
        drifts[0] = 0.0;
        Self(drifts)
    };

    /// About the drift for a client that was last sent it `gap` snapshots ago. It is 0 for a gap that
    /// is out of reach.
    #[inline(always)]
    pub fn over(&self, gap: u32) -> f32 {
        self.0[usize::from(GAP_INDICES[gap as usize])]
    }
}

/// All of an entity that its drift goes by. It has public fields alone, since it decides what is sent.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// A hash of what cannot be reckoned.
    form: u64,
    position: Position,
    rotation: Quat,
    course: Course,
    aim: Aim,
    steering: [f32; 2],
    crouch: f32,
    animation: Option<Animation>,
}

impl Sample {
    #[inline]
    pub fn of(entity: Entity<'_>) -> Option<Self> {
        let Transform { position, rotation, parent, warps } = entity.get()?;
        let (life, controls) = (
            entity.life().map_or(0, |it| u64::from(it) + 1),
            entity.get::<Controls>().unwrap_or_default(),
        );
        let collider = entity
            .get::<Collider>()
            .map_or(0, |it| u64::from(it.model.0) << 1 | u64::from(it.solid));
        Some(Self {
            form: mix(
                life << 32 | collider << 8 | u64::from(warps),
                parent.map_or(0, |it| it.to_bits().into()),
            ),
            position,
            rotation,
            course: Course::of(entity),
            aim: controls.aim,
            steering: [controls.forward, controls.right],
            crouch: entity.get::<Character>().map_or(0.0, |it| it.crouch),
            animation: entity.get(),
        })
    }

    /// Its drift from an earlier sample that is reckoned on for some seconds.
    #[inline(always)]
    fn drift_from(&self, then: &Self, seconds: f32, radius: f32) -> f32 {
        if self.form != then.form {
            return LEAP;
        }
        let mut drift = (self.position - then.position - then.course.velocity * seconds).length()
            + (self.course.velocity - then.course.velocity).length() * FORESIGHT;
        if self.rotation != then.rotation {
            drift += (turn_between(then.rotation, self.rotation) - then.course.spin * seconds)
                .length()
                * radius;
        }
        let turned = (self.aim.yaw - then.aim.yaw).radians().abs()
            + (self.aim.pitch - then.aim.pitch).radians().abs();
        let steered = (self.steering[0] - then.steering[0]).abs()
            + (self.steering[1] - then.steering[1]).abs();
        drift += turned * AIM_LEVER
            + steered * STEERING
            + (self.crouch - then.crouch).abs() * CROUCH_DEPTH;
        drift + self.animation.zip(then.animation).map_or(0.0, |(new, old)| new.distance_from(&old))
    }
}

impl Census {
    /// An entity's drift in metres, at the snapshot of `age` ago, for a client that was last sent
    /// it `gap` snapshots before that.
    pub fn drift(&self, tag: u32, age: u32, gap: u32) -> f32 {
        let sample = |age: u32| self.frames[age as usize].samples.get(tag as usize)?.as_ref();
        let (Some(then), Some(now)) = (sample(age + gap), sample(age)) else { return LEAP };
        let seconds = Course::seconds(self.tick_of(age) - self.tick_of(age + gap), self.rules());
        now.drift_from(then, seconds, self.members[tag as usize].radius())
    }

    /// Measures every entity's drifts at the newest snapshot, once for all clients. It goes through
    /// one old snapshot after another, which are long out of the cache.
    #[inline(always)]
    pub fn measure_drifts(&mut self) {
        self.drifts.clear();
        self.drifts.resize(self.digests.len(), Drifts::LEAPS);
        for (index, gap) in GAPS.into_iter().enumerate().skip(1) {
            let earlier = &self.frames[usize::from(gap).min(self.frames.len() - 1)];
            let seconds = Course::seconds(self.tick_of(0) - earlier.state.tick(), self.rules());
            for (tag, now) in self.frames[0].samples.iter().enumerate() {
                let (Some(now), member) = (now, &self.members[tag]) else { continue };
                self.drifts[tag].0[index] = if member.age <= GAPS[index - 1] {
                    continue;
                } else if self.digests[tag].current_for(Audience::All) > gap.into() {
                    0.0
                } else if member.age < gap {
                    self.drift(tag as u32, 0, member.age.into())
                } else {
                    match earlier.samples.get(tag) {
                        Some(Some(then)) => now.drift_from(then, seconds, member.radius()),
                        _ => LEAP,
                    }
                };
            }
        }
    }
}

/// Exact for small turns, which is where it matters, and with no trigonometry.
fn turn_between(from: Quat, to: Quat) -> Vec3 {
    let turn = to * from.inverse();
    turn.vector * 2.0_f32.copysign(turn.scalar)
}
