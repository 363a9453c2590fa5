use std::ops::Mul;

use crate::geometry::{Capsule, Contact, Sweep};
use crate::math::{Quat, Vec3};

/// A rotation or an inertia, by its columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Matrix(pub [Vec3; 3]);

impl Matrix {
    pub const ZERO: Self = Self([Vec3::ZERO; 3]);
    pub const IDENTITY: Self = Self([Vec3::X, Vec3::Y, Vec3::Z]);

    pub fn diagonal(parts: Vec3) -> Self {
        Self([Vec3::X * parts.x, Vec3::Y * parts.y, Vec3::Z * parts.z])
    }

    /// The product of its transpose with a vector, which undoes a rotation.
    #[inline]
    pub fn undo(&self, vector: Vec3) -> Vec3 {
        let [x, y, z] = self.0;
        Vec3::new(x.dot(vector), y.dot(vector), z.dot(vector))
    }

    #[inline]
    pub fn transposed(&self) -> Self {
        let [x, y, z] = self.0;
        Self([Vec3::new(x.x, y.x, z.x), Vec3::new(x.y, y.y, z.y), Vec3::new(x.z, y.z, z.z)])
    }

    #[inline]
    pub fn abs(&self) -> Self {
        let [x, y, z] = self.0;
        Self([x.abs(), y.abs(), z.abs()])
    }

    #[inline]
    pub fn scaled(&self, scale: f32) -> Self {
        let [x, y, z] = self.0;
        Self([x * scale, y * scale, z * scale])
    }

    pub fn inverse(&self) -> Self {
        // Scaled to about 1 first, since the determinant of a pebble's inertia would underflow.
        let scale = 1.0 / (self.0[0].x + self.0[1].y + self.0[2].z);
        let [x, y, z] = self.scaled(scale).0;
        Self([y.cross(z), z.cross(x), x.cross(y)]).transposed().scaled(scale / x.dot(y.cross(z)))
    }

    /// This inertia, for a body turned by `rotation`.
    #[inline]
    pub fn turned(&self, rotation: &Self) -> Self {
        *rotation * *self * rotation.transposed()
    }
}

impl From<Quat> for Matrix {
    #[inline]
    fn from(Quat { vector, scalar: w }: Quat) -> Self {
        let (Vec3 { x, y, z }, twice) = (vector, vector * 2.0);
        Self([
            Vec3::new(
                1.0 - (y * twice.y + z * twice.z),
                x * twice.y + w * twice.z,
                x * twice.z - w * twice.y,
            ),
            Vec3::new(
                x * twice.y - w * twice.z,
                1.0 - (x * twice.x + z * twice.z),
                y * twice.z + w * twice.x,
            ),
            Vec3::new(
                x * twice.z + w * twice.y,
                y * twice.z - w * twice.x,
                1.0 - (x * twice.x + y * twice.y),
            ),
        ])
    }
}

impl Mul<Vec3> for Matrix {
    type Output = Vec3;

    #[inline]
    fn mul(self, vector: Vec3) -> Vec3 {
        let [x, y, z] = self.0;
        x * vector.x + y * vector.y + z * vector.z
    }
}

impl Mul for Matrix {
    type Output = Self;

    #[inline]
    fn mul(self, Self([x, y, z]): Self) -> Self {
        Self([self * x, self * y, self * z])
    }
}

/// Where a shape is, from some origin near it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub rotation: Matrix,
    pub origin: Vec3,
}

impl Frame {
    pub fn at(origin: Vec3) -> Self {
        Self { rotation: Matrix::IDENTITY, origin }
    }

    /// The frame of a part that sits at `offset` in this one.
    #[inline]
    pub fn shifted(&self, offset: Vec3) -> Self {
        Self { origin: self.outward(offset), ..*self }
    }

    #[inline]
    pub fn outward(&self, point: Vec3) -> Vec3 {
        self.origin + self.rotation * point
    }

    #[inline]
    pub fn inward(&self, point: Vec3) -> Vec3 {
        self.rotation.undo(point - self.origin)
    }

    #[inline]
    pub fn capsule_inward(&self, shape: Capsule) -> Capsule {
        Capsule { half_axis: self.rotation.undo(shape.half_axis), ..shape }
    }

    #[inline]
    pub fn sweep_inward(&self, sweep: &Sweep) -> Sweep {
        Sweep {
            shape: self.capsule_inward(sweep.shape),
            start: self.inward(sweep.start),
            delta: self.rotation.undo(sweep.delta),
        }
    }

    #[inline]
    pub fn contact_outward(&self, contact: Contact) -> Contact {
        let (normal, point) = (self.rotation * contact.normal, self.outward(contact.point));
        Contact { normal, point, ..contact }
    }
}
