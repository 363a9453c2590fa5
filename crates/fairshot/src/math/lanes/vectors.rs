use std::ops::{Add, Mul, Sub};

use wide::f32x4;

use super::{LANES, Lanes, each};
use crate::math::Vec3;

/// A vector in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<L>(pub [L; 3]);

/// A vector and a number, as they are stored for one lane.
#[inline(always)]
pub(crate) fn packed(vector: Vec3, number: f32) -> f32x4 {
    f32x4::from([vector.x, vector.y, vector.z, number])
}

impl<L: Lanes> Vectors<L> {
    #[inline(always)]
    pub fn splat(vector: Vec3) -> Self {
        Self([L::splat(vector.x), L::splat(vector.y), L::splat(vector.z)])
    }

    /// Takes a [`packed`] vector and number for each lane.
    #[inline(always)]
    pub fn gather(rows: [f32x4; LANES]) -> (Self, L) {
        let [x, y, z, numbers] = L::gather(rows);
        (Self([x, y, z]), numbers)
    }

    /// Undoes [`gather`](Self::gather).
    #[inline(always)]
    pub fn scatter(self, numbers: L) -> [f32x4; LANES] {
        L::scatter([self.0[0], self.0[1], self.0[2], numbers])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    #[inline(always)]
    pub fn squared(self) -> L {
        self.dot(self)
    }

    #[inline(always)]
    pub fn cross(self, Self([x, y, z]): Self) -> Self {
        let [a, b, c] = self.0;
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(each!(axis in 3 => self.0[axis].abs()))
    }

    #[inline(always)]
    pub fn greatest(self) -> L {
        self.0[0].max(self.0[1]).max(self.0[2])
    }

    /// Its parts along three axes.
    #[inline(always)]
    pub fn along(self, axes: &[Self; 3]) -> Self {
        Self(each!(axis in 3 => self.dot(axes[axis])))
    }

    /// Undoes [`along`](Self::along).
    #[inline(always)]
    pub fn out_of(self, axes: &[Self; 3]) -> Self {
        axes[0] * self.0[0] + axes[1] * self.0[1] + axes[2] * self.0[2]
    }

    /// This in the lanes of `mask`, and `other` in the rest.
    #[inline(always)]
    pub fn or_else(self, mask: L, other: Self) -> Self {
        Self(each!(axis in 3 => mask.select(self.0[axis], other.0[axis])))
    }
}

impl<L: Lanes> Add for Vectors<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(each!(axis in 3 => self.0[axis] + other.0[axis]))
    }
}

impl<L: Lanes> Sub for Vectors<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(each!(axis in 3 => self.0[axis] - other.0[axis]))
    }
}

impl<L: Lanes> Mul<L> for Vectors<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: L) -> Self {
        Self(each!(axis in 3 => self.0[axis] * scale))
    }
}
