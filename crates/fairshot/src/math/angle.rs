use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::{Add, Sub};

use wide::f64x2;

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
        sin_cos(2 * self.0)
    }

    /// Those of half the angle.
    #[inline]
    pub(crate) fn half_sin_cos(self) -> (f32, f32) {
        sin_cos(self.0)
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

/// The sine and cosine of so many half steps. On a grid the nearest quarter turn comes off exactly
/// and with no branch, and what is left is small enough for a few terms of each series.
#[inline]
fn sin_cos(half_steps: i32) -> (f32, f32) {
    const QUARTER_BITS: u32 = Angle::BITS - 1;
    let quarters = (half_steps + (1 << (QUARTER_BITS - 1))) >> QUARTER_BITS;
    let rest = half_steps - (quarters << QUARTER_BITS);
    let rest = f64::from(rest) * (std::f64::consts::FRAC_PI_2 / f64::from(1 << QUARTER_BITS));

    // The sine's series in one lane, and the cosine's in the other.
    let term = |sin: f64, cos: f64| f64x2::from([1.0 / sin, 1.0 / cos]);
    let square = f64x2::splat(rest * rest);
    let fourth = square * square;
    let early = term(1.0, 1.0) - term(6.0, 2.0) * square;
    let middle = term(120.0, 24.0) - term(5040.0, 720.0) * square;
    let late = term(362_880.0, 40_320.0) - term(39_916_800.0, 3_628_800.0) * square;
    let [sin, cos] = (early + (middle + late * fourth) * fourth).to_array();
    let (sin, cos) = ((sin * rest) as f32, cos as f32);

    let round_the_circle = [sin, cos, 0.0 - sin, -cos];
    (round_the_circle[quarters as usize % 4], round_the_circle[(quarters + 1) as usize % 4])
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sine_and_cosine_of_every_angle_and_its_half_are_within_one_rounding() {
        for steps in -(1 << 19)..1 << 19 {
            let angle = Angle::from_steps(steps);
            let radians = f64::from(steps) * std::f64::consts::TAU / f64::from(1 << 20);
            for ((sin, cos), exact) in [
                (angle.sin_cos(), radians.sin_cos()),
                (angle.half_sin_cos(), (radians / 2.0).sin_cos()),
            ] {
                let errors = [f64::from(sin) - exact.0, f64::from(cos) - exact.1];
                assert!(errors.iter().all(|error| error.abs() < 3.1e-8), "{steps}: {errors:?}");
            }
        }
    }
}
