//! Aiming like a person: late, at a limited speed, and with a wandering error.

use fairshot::math::{Aim, Angle, Vec3, max, min};
use fairshot::world::{Controls, Rules};
use rand::RngExt;

use super::Frame;
use super::eyes::Target;

/// The fastest that a bot turns, in radians a second.
const TURN_SPEED: f32 = 11.0;

/// Seconds over which the error in its aim wanders somewhere new.
const WANDER_TIME: f32 = 0.25;

/// A bot fires when its aim is this close to where it wants it, in metres at the target.
const GOOD_ENOUGH: f32 = 0.5;

pub(super) struct Skill {
    /// The furthest that it shoots, in metres.
    pub sight: f32,
    /// How many of the nearest enemies it picks a target from.
    pub choices: usize,
    /// The standard deviation of its error: in metres at the target, plus in radians.
    miss_metres: f32,
    miss_radians: f32,
}

impl Skill {
    pub const HIP: Self = Self { sight: 60.0, choices: 2, miss_metres: 0.1, miss_radians: 0.007 };
    pub const FIELD: Self =
        Self { sight: 200.0, choices: 3, miss_metres: 0.1, miss_radians: 0.004 };
    pub const SCOPE: Self =
        Self { sight: 1200.0, choices: usize::MAX, miss_metres: 0.1, miss_radians: 0.000_1 };
}

#[derive(Default)]
pub(super) struct Hands {
    pub aim: Aim,
    /// Across and up, in standard deviations.
    error: [f32; 2],
}

impl Hands {
    /// Turns towards where a shot would meet the target. True once it is about there.
    pub fn track(
        &mut self,
        target: &Target,
        rules: &Rules,
        frame: &mut Frame<'_>,
        skill: &Skill,
    ) -> bool {
        let offset = target.mark - frame.me.eye;
        let weapon = frame.me.weapon.and_then(|weapon| rules.settings().weapons.get(weapon));
        let lead = match weapon.and_then(|weapon| weapon.projectile) {
            Some(projectile) => {
                let velocity = if offset.length() < projectile.instant_range {
                    Vec3::ZERO
                } else {
                    target.velocity.flat()
                };
                projectile
                    .solve(&rules.settings().air, offset, velocity)
                    .map(|solution| solution.aim)
            }
            None => Some(Aim::along(offset)),
        };

        let renewed = min(frame.seconds / WANDER_TIME, 1.0);
        // Uniform kicks of this size keep the error's variance at 1.
        let kick = (3.0 * renewed * (2.0 - renewed)).sqrt();
        self.error = self
            .error
            .map(|error| error * (1.0 - renewed) + kick * frame.random.random_range(-1.0..1.0));
        let distance = max(offset.length(), 1.0);
        let [across, up] =
            self.error.map(|error| error * (skill.miss_metres / distance + skill.miss_radians));

        let ideal = lead.unwrap_or(Aim::along(offset));
        let wanted = Aim::from_radians(ideal.yaw.radians() + across, ideal.pitch.radians() + up);
        self.turn_to(wanted, frame.seconds);
        lead.is_some()
            && (self.aim.direction() - wanted.direction()).length() * distance < GOOD_ENOUGH
    }

    pub fn turn_to(&mut self, wanted: Aim, seconds: f32) {
        let most = TURN_SPEED * seconds;
        let turn = |from: Angle, to: Angle| {
            from + Angle::from_radians((to - from).radians().clamp(-most, most))
        };
        self.aim =
            Aim { yaw: turn(self.aim.yaw, wanted.yaw), pitch: turn(self.aim.pitch, wanted.pitch) };
    }

    /// Controls that move along `direction`, whichever way the bot looks.
    pub fn steer(&self, direction: Vec3) -> Controls {
        let ahead = Aim { pitch: Angle::ZERO, ..self.aim }.direction();
        let mut controls = Controls::default();
        controls.aim = self.aim;
        controls.forward = direction.dot(ahead);
        controls.right = direction.dot(ahead.cross(Vec3::Y));
        controls
    }
}
