use crate::math::Vec3;

/// A shape to sweep: everything within a radius of a line segment, placed by its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    pub(crate) radius: f32,
    pub(crate) half_axis: Vec3,
}

impl Capsule {
    /// No size at all. Swept, it is a ray.
    pub const POINT: Self = Self::sphere(0.0);

    /// A capsule whose segment reaches `half_axis` each way from its centre. A negative radius counts as 0.
    pub(crate) const fn new(radius: f32, half_axis: Vec3) -> Self {
        Self { radius: if radius < 0.0 { 0.0 } else { radius }, half_axis }
    }

    /// A sphere.
    pub const fn sphere(radius: f32) -> Self {
        Self::new(radius, Vec3::ZERO)
    }

    /// A standing capsule, `height` from tip to tip. One shorter than it is wide is a sphere.
    pub const fn upright(radius: f32, height: f32) -> Self {
        let half = height * 0.5 - radius;
        Self::new(radius, Vec3::new(0.0, if half < 0.0 { 0.0 } else { half }, 0.0))
    }

    /// Its radius.
    pub fn radius(self) -> f32 {
        self.radius
    }

    /// From its lowest point to its highest.
    pub fn height(self) -> f32 {
        2.0 * self.half_extents().y
    }

    /// Half the size of the box around it.
    #[inline]
    pub(crate) fn half_extents(self) -> Vec3 {
        self.half_axis.abs() + Vec3::splat(self.radius)
    }
}

/// A shape whose centre moves from `start` to `start + delta`, in some local frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sweep {
    pub(crate) shape: Capsule,
    pub(crate) start: Vec3,
    pub(crate) delta: Vec3,
}

/// Where a sweep first touches an obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Contact {
    /// The share of the sweep that is free, from 0 to 1.
    pub(crate) fraction: f32,
    /// The unit normal, from the obstacle toward the moving shape.
    pub(crate) normal: Vec3,
    /// A point on the obstacle, in the sweep's frame. For a ray that starts inside, its start.
    pub(crate) point: Vec3,
}

/// The shortest way out of an obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Overlap {
    /// How far to move. It is above 0: shapes that only touch do not overlap.
    pub(crate) depth: f32,
    /// Which way to move, at unit length.
    pub(crate) normal: Vec3,
}
