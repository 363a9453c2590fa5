//! Four contacts at once, one in each lane.
//!
//! No lane reads another, and nothing here looks at the sign of a zero, which is all that
//! `fast_min` and `fast_max` leave to the platform.

use std::ops::{Add, Mul, Sub};

use wide::f32x4;

use crate::math::Vec3;

pub(super) const LANES: usize = 4;

/// Added to a divisor that is zero in a lane with no contact.
pub(super) const TINY: f32 = 1e-20;

/// A vector in each lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Vectors(pub [f32x4; 3]);

/// A vector and a number, as they are stored for one lane.
#[inline]
pub(super) fn packed(vector: Vec3, number: f32) -> f32x4 {
    f32x4::from([vector.x, vector.y, vector.z, number])
}

/// `array::from_fn`, which is sure to be unrolled.
#[inline(always)]
pub(super) fn each_lane<T>(value: impl Fn(usize) -> T) -> [T; LANES] {
    [value(0), value(1), value(2), value(3)]
}

#[inline(always)]
pub(super) fn each_axis<T>(value: impl Fn(usize) -> T) -> [T; 3] {
    [value(0), value(1), value(2)]
}

#[inline(always)]
pub(super) fn total([a, b, c, d]: [f32x4; 4]) -> f32x4 {
    (a + b) + (c + d)
}

/// `value`, with its sign changed in the lanes where `by` is below zero.
#[inline(always)]
pub(super) fn flipped(value: f32x4, by: f32x4) -> f32x4 {
    value ^ (by.simd_lt(f32x4::ZERO) & f32x4::splat(-0.0))
}

#[inline(always)]
pub(super) fn within(value: f32x4, limit: f32x4) -> f32x4 {
    value.fast_min(limit).fast_max(-limit)
}

impl Vectors {
    /// Takes a [`packed`] vector and number for each lane.
    #[inline(always)]
    pub fn gather(lane: impl Fn(usize) -> f32x4) -> (Self, f32x4) {
        let [x, y, z, numbers] = f32x4::transpose(each_lane(lane));
        (Self([x, y, z]), numbers)
    }

    /// Undoes [`gather`](Self::gather).
    #[inline(always)]
    pub fn scatter(self, numbers: f32x4) -> [f32x4; LANES] {
        f32x4::transpose([self.0[0], self.0[1], self.0[2], numbers])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x4 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    #[inline(always)]
    pub fn squared(self) -> f32x4 {
        self.dot(self)
    }

    #[inline(always)]
    pub fn cross(self, Self([x, y, z]): Self) -> Self {
        let [a, b, c] = self.0;
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(each_axis(|axis| self.0[axis].abs()))
    }

    /// Its parts along three axes.
    #[inline(always)]
    pub fn along(self, axes: &[Self; 3]) -> Self {
        Self(each_axis(|axis| self.dot(axes[axis])))
    }

    /// This in the lanes of `mask`, and `other` in the rest.
    #[inline(always)]
    pub fn or_else(self, mask: f32x4, other: Self) -> Self {
        Self(each_axis(|axis| mask.select(self.0[axis], other.0[axis])))
    }
}

impl Add for Vectors {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(each_axis(|axis| self.0[axis] + other.0[axis]))
    }
}

impl Sub for Vectors {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(each_axis(|axis| self.0[axis] - other.0[axis]))
    }
}

impl Mul<f32x4> for Vectors {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f32x4) -> Self {
        Self(each_axis(|axis| self.0[axis] * scale))
    }
}
