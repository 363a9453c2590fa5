use std::ops::{Add, AddAssign, Div, Index, Mul, MulAssign, Neg, Sub, SubAssign};

use super::{max, min};

/// A direction, velocity or short offset. A place in the world is a [`Position`](super::Position).
///
/// It converts to and from `[f32; 3]`, as every engine's vector does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec3 {
    /// To the right, at a yaw of zero.
    pub x: f32,
    /// Up.
    pub y: f32,
    /// Backwards, at a yaw of zero.
    pub z: f32,
}

impl Vec3 {
    /// No length.
    pub const ZERO: Self = Self::splat(0.0);
    /// One unit along X.
    pub const X: Self = Self::new(1.0, 0.0, 0.0);
    /// One unit up.
    pub const Y: Self = Self::new(0.0, 1.0, 0.0);
    /// One unit along Z.
    pub const Z: Self = Self::new(0.0, 0.0, 1.0);

    /// A vector from its parts.
    #[inline]
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    /// A vector with the same value in every part.
    #[inline]
    pub const fn splat(value: f32) -> Self {
        Self::new(value, value, value)
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross product.
    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The length, squared.
    #[inline]
    pub fn length_squared(self) -> f32 {
        self.dot(self)
    }

    /// The length.
    #[inline]
    pub fn length(self) -> f32 {
        self.length_squared().sqrt()
    }

    /// The same direction at unit length, or `None` if it is too short to have one.
    #[inline]
    pub fn normalized(self) -> Option<Self> {
        let length = self.length();
        (length > 1e-12 && length.is_finite()).then(|| self * (1.0 / length))
    }

    /// The same direction, shortened to `limit` if it is longer.
    #[inline]
    pub fn limited(self, limit: f32) -> Self {
        let squared = self.length_squared();
        if squared > limit * limit { self * (limit / squared.sqrt()) } else { self }
    }

    /// The horizontal part.
    #[inline]
    pub fn flat(self) -> Self {
        Self::new(self.x, 0.0, self.z)
    }

    /// Whether no part is infinite or NaN.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite() && self.z.is_finite()
    }

    /// What is left after removing the part along the unit vector `normal`.
    #[inline]
    pub(crate) fn along_plane(self, normal: Self) -> Self {
        self - normal * self.dot(normal)
    }

    /// Two unit vectors at right angles to this unit vector and to each other.
    pub(crate) fn perpendiculars(self) -> (Self, Self) {
        let helper = if self.y.abs() < 0.9 { Self::Y } else { Self::X };
        let first = self.cross(helper).normalized().unwrap_or(Self::X);
        (first, first.cross(self))
    }

    #[inline]
    pub(crate) fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    #[inline]
    pub(crate) fn lowest(self, other: Self) -> Self {
        Self::new(min(self.x, other.x), min(self.y, other.y), min(self.z, other.z))
    }

    #[inline]
    pub(crate) fn highest(self, other: Self) -> Self {
        Self::new(max(self.x, other.x), max(self.y, other.y), max(self.z, other.z))
    }
}

impl From<[f32; 3]> for Vec3 {
    #[inline]
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3> for [f32; 3] {
    #[inline]
    fn from(vector: Vec3) -> Self {
        [vector.x, vector.y, vector.z]
    }
}

impl Index<usize> for Vec3 {
    type Output = f32;

    #[inline]
    fn index(&self, axis: usize) -> &f32 {
        [&self.x, &self.y, &self.z][axis]
    }
}

impl Add for Vec3 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vec3 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f32> for Vec3 {
    type Output = Self;

    #[inline]
    fn mul(self, scale: f32) -> Self {
        Self::new(self.x * scale, self.y * scale, self.z * scale)
    }
}

impl Div<f32> for Vec3 {
    type Output = Self;

    #[inline]
    fn div(self, divisor: f32) -> Self {
        Self::new(self.x / divisor, self.y / divisor, self.z / divisor)
    }
}

impl Neg for Vec3 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl AddAssign for Vec3 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec3 {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl MulAssign<f32> for Vec3 {
    #[inline]
    fn mul_assign(&mut self, scale: f32) {
        *self = *self * scale;
    }
}
