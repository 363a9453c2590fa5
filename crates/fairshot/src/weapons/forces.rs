//! Gravity and drag, and the rule that integrates them.
//!
//! With `u` the velocity through the air, the acceleration is `gravity − slowing(|u|) · u`.

use wide::f32x4;

use super::drag::Resistance;
use super::{Drag, Projectile};
use crate::math::Vec3;
use crate::math::lanes::packed;

/// Standard gravity, in m/s².
const GRAVITY: f32 = 9.80665;
/// The share of its speed that a projectile may lose in one stride. The error grows with the
/// square of this. A rifle bullet loses less in a whole tick at 64 Hz.
const LOSS_PER_STRIDE: f32 = 0.02;
/// Enough strides for drag to bring the fastest projectile to a crawl within one tick.
/// Should they ever run out, the projectile waits where it is for the rest of the tick.
const MAX_STRIDES: usize = 512;

/// The air that projectiles fly through. It is the same everywhere.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Air {
    /// The way the air moves, in metres a second.
    pub wind: Vec3,
    /// In kg/m³.
    pub density: f32,
}

impl Default for Air {
    /// Still air at sea level.
    fn default() -> Self {
        Self { wind: Vec3::ZERO, density: 1.225 }
    }
}

/// What some time in flight does to a projectile.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    pub(super) position: Vec3,
    pub(super) velocity: Vec3,
}

impl Change {
    /// The changes of position and of velocity over `dt` seconds, for a projectile that starts at
    /// `velocity`.
    #[inline(always)]
    pub(super) fn over(dt: f32, velocity: f32x4, projectile: &Projectile, air: &Air) -> [f32x4; 2] {
        if matches!(projectile.drag, Drag::None) {
            let gained = packed(Forces::gravity(projectile), 0.0) * dt;
            return [(velocity + gained * 0.5) * dt, gained];
        }
        let [x, y, z, _] = velocity.to_array();
        let Self { position, velocity } =
            Self::against_drag(dt, Vec3::new(x, y, z), projectile, air);
        [packed(position, 0.0), packed(velocity, 0.0)]
    }

    #[inline]
    fn against_drag(dt: f32, velocity: Vec3, projectile: &Projectile, air: &Air) -> Self {
        let forces = Forces::new(projectile, air);
        let through_air = velocity - air.wind;
        let stride = forces.stride(through_air, dt);
        let mut change = stride.apply(through_air, forces.gravity);
        if stride.time < dt {
            change = change.continued(dt - stride.time, through_air, &forces);
        }
        Self { position: change.position + air.wind * dt, ..change }
    }

    /// Adds `left` seconds to the change of a projectile that began at `through_air`.
    #[cold]
    fn continued(mut self, mut left: f32, through_air: Vec3, forces: &Forces) -> Self {
        for _ in 0..MAX_STRIDES {
            let start = through_air + self.velocity;
            let stride = forces.stride(start, left);
            let change = stride.apply(start, forces.gravity);
            self.position += change.position;
            self.velocity += change.velocity;
            if stride.time >= left {
                break;
            }
            left -= stride.time;
        }
        self
    }
}

/// The forces on one kind of projectile.
#[derive(Clone, Copy)]
pub(super) struct Forces {
    pub(super) gravity: Vec3,
    resistance: Resistance,
}

impl Forces {
    #[inline]
    pub(super) fn new(projectile: &Projectile, air: &Air) -> Self {
        Self {
            gravity: Self::gravity(projectile),
            resistance: Resistance::new(projectile.drag, air.density),
        }
    }

    #[inline]
    fn gravity(projectile: &Projectile) -> Vec3 {
        Vec3::new(0.0, -GRAVITY * projectile.gravity, 0.0)
    }

    /// The next stride, which lasts `longest` unless drag is too strong for that.
    #[inline]
    pub(super) fn stride(&self, through_air: Vec3, longest: f32) -> Stride {
        let early = self.resistance.slowing(through_air.length());
        let time = if early * longest > LOSS_PER_STRIDE { shortened(early) } else { longest };
        let probe = probe(through_air, self.gravity - through_air * early, early, time);
        Stride { time, early, late: self.resistance.slowing(probe.length()) }
    }
}

/// Out of line, so that the usual tick, which is one stride, does not wait for a division.
#[cold]
#[inline(never)]
fn shortened(slowing: f32) -> f32 {
    LOSS_PER_STRIDE / slowing
}

/// One step of Ralston's rule, which samples drag at the start and two thirds of the way on.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub(super) time: f32,
    early: f32,
    late: f32,
}

impl Stride {
    /// The change, as the air sees it. It is linear in both arguments, which aiming relies on.
    #[inline]
    pub(super) fn apply(self, through_air: Vec3, gravity: Vec3) -> Change {
        let first = gravity - through_air * self.early;
        let probe = probe(through_air, first, self.early, self.time);
        // The second acceleration is `gravity − probe · late`. `late` is the last thing known,
        // so everything else is gathered first.
        let (time, quarter) = (self.time, 0.25 * self.time);
        Change {
            position: (through_air + (first + gravity) * quarter) * time
                - probe * (quarter * time) * self.late,
            velocity: (first + gravity * 3.0) * quarter - probe * (3.0 * quarter) * self.late,
        }
    }
}

/// The velocity two thirds through a stride. Allowing for drag's fading as the projectile slows
/// makes the rule third order wherever the drag coefficient is steady, with no third sample.
#[inline]
fn probe(through_air: Vec3, acceleration: Vec3, slowing: f32, stride_time: f32) -> Vec3 {
    let time = stride_time * (2.0 / 3.0);
    through_air + acceleration * (time - time * time * slowing)
}
