use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::{Add, Sub};

use super::{Vec3, round};

/// An angle on a grid of 2²⁰ steps to the turn, which is 6 mm at a kilometre. It wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Angle(i32);

impl Angle {
    /// No turn.
    pub const ZERO: Self = Self(0);
    pub(crate) const BITS: u32 = 20;
    const STEPS_PER_TURN: f32 = (1 << Self::BITS) as f32;

    /// The nearest angle on the grid.
    #[inline]
    pub fn from_radians(radians: f32) -> Self {
        Self::from_steps(round(radians * (Self::STEPS_PER_TURN / TAU)))
    }

    /// The nearest angle on the grid.
    pub fn from_degrees(degrees: f32) -> Self {
        Self::from_steps(round(degrees * (Self::STEPS_PER_TURN / 360.0)))
    }

    /// The angle, from −π up to π.
    #[inline]
    pub fn radians(self) -> f32 {
        self.0 as f32 * (TAU / Self::STEPS_PER_TURN)
    }

    /// The sine and the cosine.
    #[inline]
    pub fn sin_cos(self) -> (f32, f32) {
        libm::sincosf(self.radians())
    }

    #[inline]
    pub(crate) fn from_steps(steps: i32) -> Self {
        const SPARE_BITS: u32 = i32::BITS - Angle::BITS;
        Self(steps << SPARE_BITS >> SPARE_BITS)
    }

    #[inline]
    pub(crate) fn steps(self) -> i32 {
        self.0
    }
}

impl Add for Angle {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::from_steps(self.0 + other.0)
    }
}

impl Sub for Angle {
    type Output = Self;

    /// The shortest turn from `other`.
    fn sub(self, other: Self) -> Self {
        Self::from_steps(self.0 - other.0)
    }
}

/// Where someone looks. Zero is level, along −Z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Aim {
    /// Positive turns left.
    pub yaw: Angle,
    /// Positive looks up.
    pub pitch: Angle,
}

impl Aim {
    /// An aim from radians, with the pitch held between straight down and straight up.
    pub fn from_radians(yaw: f32, pitch: f32) -> Self {
        Self {
            yaw: Angle::from_radians(yaw),
            pitch: Angle::from_radians(pitch.clamp(-FRAC_PI_2, FRAC_PI_2)),
        }
    }

    /// The aim that looks along `direction`, which may have any length.
    pub fn along(direction: Vec3) -> Self {
        Self::from_radians(
            libm::atan2f(0.0 - direction.x, 0.0 - direction.z),
            libm::atan2f(direction.y, direction.flat().length()),
        )
    }

    /// The unit vector of the line of sight.
    pub fn direction(self) -> Vec3 {
        let (sin_yaw, cos_yaw) = self.yaw.sin_cos();
        let (sin_pitch, cos_pitch) = self.pitch.sin_cos();
        Vec3::new(-sin_yaw * cos_pitch, sin_pitch, -cos_yaw * cos_pitch)
    }
}
