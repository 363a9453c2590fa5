//! Four contacts of a character with a body or another character: one point each, and no friction.

use wide::f32x4;

use super::lanes::{LANES, TINY, Vectors, each_lane, packed};
use super::masses::{Four, Mass, Speeds};
use super::patches::{room, slack};
use crate::bodies::solver::{GROUND, NO_POINT};
use crate::bodies::tolerance::Pass;
use crate::math::Vec3;

/// The first body is the character, and the second is pushed along the normal.
#[derive(Clone, Copy)]
pub(super) struct Shove {
    pub bodies: [u32; 2],
    pub normal: Vec3,
    pub gap: f32,
    /// The moment of a unit push about the second's centre of mass.
    pub turn: Vec3,
    pub is_with_body: bool,
}

impl Shove {
    pub const NONE: Self = Self {
        bodies: [GROUND as u32; 2],
        normal: Vec3::ZERO,
        gap: NO_POINT,
        turn: Vec3::ZERO,
        is_with_body: false,
    };
}

pub(super) struct Shoves {
    bodies: [Four; 2],
    normal: Vectors,
    turn: Vectors,
    room: f32x4,
    mass: f32x4,
    push: f32x4,
}

impl Shoves {
    #[inline]
    pub fn new(shoves: [&Shove; LANES], masses: &[Mass], dt: f32) -> Self {
        let bodies =
            [each_lane(|lane| shoves[lane].bodies[0]), each_lane(|lane| shoves[lane].bodies[1])];
        let (normal, gap) = Vectors::gather(|lane| packed(shoves[lane].normal, shoves[lane].gap));
        let (turn, _) = Vectors::gather(|lane| packed(shoves[lane].turn, 0.0));
        let mobility = Speeds::linear(masses, &bodies[0]).mobility
            + Speeds::linear(masses, &bodies[1]).mobility
            + Speeds::angular(masses, &bodies[1]).mobility * turn.squared();
        let mass = f32x4::ONE / (mobility + TINY);
        Self { bodies, normal, turn, room: room(gap, dt), mass, push: f32x4::ZERO }
    }

    #[inline(never)]
    pub fn solve(&mut self, masses: &mut [Mass], pass: &Pass) {
        let [first, second] = &self.bodies;
        let (mut behind, mut ahead) =
            (Speeds::linear(masses, first), Speeds::linear(masses, second));
        let mut spin = Speeds::angular(masses, second);
        let opening = self.normal.dot(ahead.speed - behind.speed) + self.turn.dot(spin.speed);
        let eased =
            ((opening + slack(self.room, pass)) * self.mass * pass.eagerness).fast_min(self.push);
        self.push -= eased;
        behind.add(self.normal, eased);
        ahead.add(self.normal, -eased);
        spin.add(self.turn, -eased);
        behind.store_linear(masses, first);
        ahead.store_linear(masses, second);
        spin.store_angular(masses, second);
    }
}
