use std::ops::{Add, Mul, Neg, Sub};

use crate::math::{Position, Vec3};

/// A vector in `f64`, which holds any [`Position`] or difference of two exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Vec3d {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl Vec3d {
    pub const ZERO: Self = Self::new(0.0, 0.0, 0.0);
    pub const X: Self = Self::new(1.0, 0.0, 0.0);
    pub const Y: Self = Self::new(0.0, 1.0, 0.0);
    pub const Z: Self = Self::new(0.0, 0.0, 1.0);

    #[inline]
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    #[inline]
    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    #[inline]
    pub fn length(self) -> f64 {
        self.length_squared().sqrt()
    }

    #[inline]
    pub fn normalized(self) -> Option<Self> {
        let squared = self.length_squared();
        squared.is_normal().then(|| self * (1.0 / squared.sqrt()))
    }

    /// Some vector at right angles to this one, and at least half as long.
    #[inline]
    pub fn perpendicular(self) -> Self {
        if self.x.abs() > self.z.abs() {
            Self::new(-self.y, self.x, 0.0)
        } else {
            Self::new(0.0, self.z, -self.y)
        }
    }

    #[inline]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    /// The largest part, ignoring signs.
    #[inline]
    pub fn largest(self) -> f64 {
        max(max(self.x.abs(), self.y.abs()), self.z.abs())
    }

    #[inline]
    pub fn to_array(self) -> [f64; 3] {
        [self.x, self.y, self.z]
    }

    #[inline]
    pub fn to_f32(self) -> Vec3 {
        Vec3::new(self.x as f32, self.y as f32, self.z as f32)
    }

    /// The lowest and highest corners of the box around some points.
    pub fn bounds(points: impl IntoIterator<Item = Self>) -> [Self; 2] {
        let far = Self::from([f64::INFINITY; 3]);
        points.into_iter().fold([far, -far], |[low, high], point| {
            [
                Self::new(min(low.x, point.x), min(low.y, point.y), min(low.z, point.z)),
                Self::new(max(high.x, point.x), max(high.y, point.y), max(high.z, point.z)),
            ]
        })
    }
}

/// [`crate::math::min`] in `f64`.
#[inline]
pub(super) fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// [`crate::math::max`] in `f64`.
#[inline]
pub(super) fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

impl From<[f64; 3]> for Vec3d {
    #[inline]
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3> for Vec3d {
    #[inline]
    fn from(vector: Vec3) -> Self {
        Self::new(vector.x.into(), vector.y.into(), vector.z.into())
    }
}

impl From<Position> for Vec3d {
    #[inline]
    fn from(position: Position) -> Self {
        position.metres().into()
    }
}

impl Add for Vec3d {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vec3d {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f64> for Vec3d {
    type Output = Self;

    #[inline]
    fn mul(self, scale: f64) -> Self {
        Self::new(self.x * scale, self.y * scale, self.z * scale)
    }
}

impl Neg for Vec3d {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}
