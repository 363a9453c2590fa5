//! Eight contacts of a character with a body or another character: one point each, and no friction.

use wide::f32x4;

use super::masses::{Hand, Mass, Motions, Speeds};
use super::patches::{TINY, room, slack};
use crate::bodies::solver::{GROUND, NO_POINT};
use crate::bodies::tolerance::Pass;
use crate::math::lanes::{LANES, Lanes, Vectors, each};

/// The first body is the character, and the second is pushed along the normal.
#[derive(Clone, Copy)]
pub(super) struct Shove {
    pub bodies: [u32; 2],
    /// With the gap.
    pub normal: f32x4,
    /// The moment of a unit push about the second's centre of mass.
    pub turn: f32x4,
    pub is_with_body: bool,
}

impl Shove {
    pub const NONE: Self = Self {
        bodies: [GROUND as u32; 2],
        normal: f32x4::from_array([0.0, 0.0, 0.0, NO_POINT]),
        turn: f32x4::ZERO,
        is_with_body: false,
    };

    pub fn gap(&self) -> f32 {
        self.normal.to_array()[3]
    }
}

pub(super) struct Shoves<L> {
    bodies: [Hand; 2],
    normal: Vectors<L>,
    turn: Vectors<L>,
    room: L,
    mass: L,
    push: L,
}

impl<L: Lanes> Shoves<L> {
    #[inline(always)]
    pub fn new(shoves: [&Shove; LANES], masses: &[Mass], dt: f32) -> Self {
        let bodies =
            each!(side in 2 => Hand::new(each!(lane in LANES => shoves[lane].bodies[side])));
        let (normal, gap) = Vectors::gather(each!(lane in LANES => shoves[lane].normal));
        let (turn, _) = Vectors::<L>::gather(each!(lane in LANES => shoves[lane].turn));
        let Motions { linear, angular } = Motions::<L>::load(masses, &bodies[1]);
        let mobility = Speeds::<L>::load(masses, &bodies[0]).mobility
            + linear.mobility
            + angular.mobility * turn.squared();
        let mass = L::splat(1.0) / (mobility + TINY);
        Self { bodies, normal, turn, room: room(gap, dt), mass, push: L::zero() }
    }

    #[inline(always)]
    pub fn solve(&mut self, masses: &mut [Mass], pass: &Pass) {
        let [first, second] = &self.bodies;
        let mut behind = Speeds::load(masses, first);
        let Motions { linear: mut ahead, angular: mut spin } = Motions::load(masses, second);
        let opening = self.normal.dot(ahead.speed - behind.speed) + self.turn.dot(spin.speed);
        let eased =
            ((opening + slack(self.room, pass)) * self.mass * pass.eagerness).min(self.push);
        self.push = self.push - eased;
        behind.add(self.normal, eased);
        ahead.add(self.normal, -eased);
        spin.add(self.turn, -eased);
        behind.store(masses, first);
        Motions { linear: ahead, angular: spin }.store(masses, second);
    }
}
