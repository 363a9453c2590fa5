use std::ops::Mul;

use wide::{f32x4, i32x4};

use super::{Angle, Vec3, round_lanes};

/// A rotation. It converts to and from `[x, y, z, w]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quat {
    pub(crate) vector: Vec3,
    pub(crate) scalar: f32,
}

impl Quat {
    /// No rotation.
    pub const IDENTITY: Self = Self { vector: Vec3::ZERO, scalar: 1.0 };
    /// Steps in one unit of a stored part: 15 bits with the sign.
    pub(crate) const STEPS: i32 = (1 << 14) - 1;

    /// A turn about the unit vector `axis`, anticlockwise when the axis points at the viewer.
    pub fn from_axis_angle(axis: Vec3, angle: Angle) -> Self {
        let (sin, cos) = libm::sincosf(angle.radians() * 0.5);
        Self { vector: axis * sin, scalar: cos }
    }

    /// The rotation that undoes this one.
    #[inline]
    pub fn inverse(self) -> Self {
        Self { vector: -self.vector, scalar: self.scalar }
    }

    /// The rotation about `turn`, by its length in radians.
    pub(crate) fn from_turn(turn: Vec3) -> Self {
        let (sin, cos) = libm::sincosf(0.5 * turn.length());
        turn.normalized().map_or(Self::IDENTITY, |axis| Self { vector: axis * sin, scalar: cos })
    }

    /// Undoes [`from_turn`](Self::from_turn), the short way round.
    pub(crate) fn to_turn(self) -> Vec3 {
        let angle = 2.0 * libm::atan2f(self.vector.length(), self.scalar.abs());
        self.vector.normalized().unwrap_or_default() * angle.copysign(self.scalar)
    }

    /// From its parts as they are stored.
    #[inline(always)]
    pub(crate) fn from_steps(parts @ [x, y, z, w]: [i32; 4]) -> Self {
        // Characters are never turned, and are read most.
        if x | y | z == 0 && w >= 0 {
            return Self::IDENTITY;
        }
        let parts = i32x4::from(parts).round_float();
        let [x, y, z, w] = (parts * parts).to_array();
        let [x, y, z, scalar] = (parts / f32x4::splat((x + y + z + w).sqrt())).to_array();
        Self { vector: Vec3::new(x, y, z), scalar }
    }

    #[inline]
    pub(crate) fn steps(self) -> [i32; 4] {
        round_lanes(f32x4::from(<[f32; 4]>::from(self)) * Self::STEPS as f32).to_array()
    }

    /// The same rotation at unit length, or no rotation if it has no length.
    #[inline]
    pub(crate) fn normalized(self) -> Self {
        let length = (self.vector.length_squared() + self.scalar * self.scalar).sqrt();
        if length > 1e-12 && length.is_finite() {
            Self { vector: self.vector / length, scalar: self.scalar / length }
        } else {
            Self::IDENTITY
        }
    }
}

impl Default for Quat {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<[f32; 4]> for Quat {
    #[inline]
    fn from([x, y, z, w]: [f32; 4]) -> Self {
        Self { vector: Vec3::new(x, y, z), scalar: w }.normalized()
    }
}

impl From<Quat> for [f32; 4] {
    #[inline]
    fn from(rotation: Quat) -> Self {
        [rotation.vector.x, rotation.vector.y, rotation.vector.z, rotation.scalar]
    }
}

impl Mul for Quat {
    type Output = Self;

    /// The rotation `first`, followed by this one.
    #[inline]
    fn mul(self, first: Self) -> Self {
        Self {
            vector: first.vector * self.scalar
                + self.vector * first.scalar
                + self.vector.cross(first.vector),
            scalar: self.scalar * first.scalar - self.vector.dot(first.vector),
        }
    }
}

impl Mul<Vec3> for Quat {
    type Output = Vec3;

    #[inline]
    fn mul(self, vector: Vec3) -> Vec3 {
        let twice = self.vector.cross(vector) * 2.0;
        vector + twice * self.scalar + self.vector.cross(twice)
    }
}
