//! The bodies of a crush, stored so that any eight load into lanes at once.

use wide::f32x4;

use crate::bodies::solver::{Rigid, Twist};
use crate::math::lanes::{LANES, Lanes, Vectors, each, packed};
use crate::math::{Vec3, max};

/// A body that is as hard to turn about every axis as about its hardest, which is exact for a
/// cube or a ball.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Mass {
    /// Its velocity, and the inverse of its mass.
    linear: f32x4,
    /// Its spin, and the inverse of its inertia.
    angular: f32x4,
}

impl Mass {
    #[inline]
    pub fn of(rigid: &Rigid) -> Self {
        let [x, y, z] = rigid.inertia.0;
        let inertia = max(max(x.x, y.y), z.z);
        let turning = if inertia > 0.0 { 1.0 / inertia } else { 0.0 };
        Self {
            linear: packed(rigid.velocity.linear, rigid.mobility.linear),
            angular: packed(rigid.velocity.angular, turning),
        }
    }

    #[inline]
    pub fn set_velocity(&mut self, Twist { linear, angular }: Twist) {
        self.linear = packed(linear, self.linear.to_array()[3]);
        self.angular = packed(angular, self.angular.to_array()[3]);
    }

    #[inline]
    pub fn velocity(&self) -> Twist {
        let vector = |lanes: f32x4| {
            // Adding zero gives every zero the same sign.
            let [x, y, z, _] = (lanes + f32x4::ZERO).to_array();
            Vec3::new(x, y, z)
        };
        Twist { linear: vector(self.linear), angular: vector(self.angular) }
    }
}

/// The body in each lane. Only one that cannot move may be in several.
pub(super) type Hand = [u32; LANES];

/// The sliding or the turning of eight bodies.
#[derive(Clone, Copy)]
pub(super) struct Speeds<L> {
    pub speed: Vectors<L>,
    pub mobility: L,
}

impl<L: Lanes> Speeds<L> {
    #[inline(always)]
    pub fn linear(masses: &[Mass], bodies: &Hand) -> Self {
        let (speed, mobility) =
            Vectors::gather(each!(lane in LANES => masses[bodies[lane] as usize].linear));
        Self { speed, mobility }
    }

    #[inline(always)]
    pub fn angular(masses: &[Mass], bodies: &Hand) -> Self {
        let (speed, mobility) =
            Vectors::gather(each!(lane in LANES => masses[bodies[lane] as usize].angular));
        Self { speed, mobility }
    }

    /// Applies `share` of an impulse or a moment.
    #[inline(always)]
    pub fn add(&mut self, impulse: Vectors<L>, share: L) {
        self.speed = self.speed + impulse * (self.mobility * share);
    }

    #[inline(always)]
    pub fn store_linear(self, masses: &mut [Mass], bodies: &Hand) {
        let rows = self.speed.scatter(self.mobility);
        each!(lane in LANES => masses[bodies[lane] as usize].linear = rows[lane]);
    }

    #[inline(always)]
    pub fn store_angular(self, masses: &mut [Mass], bodies: &Hand) {
        let rows = self.speed.scatter(self.mobility);
        each!(lane in LANES => masses[bodies[lane] as usize].angular = rows[lane]);
    }
}
