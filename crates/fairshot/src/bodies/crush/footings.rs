//! Eight boxes on level floors. These are [patches](super::patches) whose normal is known and whose
//! first body is the ground, which leaves less than half the work.

use super::facing::{Bearing, Seen};
use super::masses::{Hand, Mass, Motions, Speeds};
use super::patches::{TINY, room, slack, total};
use crate::bodies::block::Block;
use crate::bodies::solver::NO_POINT;
use crate::bodies::tolerance::Pass;
use crate::math::lanes::{LANES, Lanes, Vectors, each};

/// A block, and the height of its middle above the floor.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub block: u32,
    pub height: f32,
}

impl Footing {
    pub const NONE: Self = Self { block: Block::SPARES[0], height: NO_POINT };
}

/// Its pairs of numbers are along X and Z.
pub(super) struct Footings<L> {
    bodies: Hand,
    /// From the centre of mass to the middle of the patch.
    arm: Vectors<L>,
    /// For each point, the moment about the centre of mass of a unit push there.
    levers: [[L; 2]; 4],
    room: [L; 4],
    pub least_gap: L,
    radius: L,
    friction: L,
    pressing_mass: L,
    sliding_mass: L,
    twisting_mass: L,
    pushes: [L; 4],
    drag: [L; 2],
    torsion: L,
}

impl<L: Lanes> Footings<L> {
    #[inline(always)]
    pub fn new(blocks: &[Block], footings: &[Footing; LANES], masses: &[Mass], dt: f32) -> Self {
        let blocks = each!(lane in LANES => &blocks[footings[lane].block as usize]);
        let (axes, half) = Block::frames::<L>(&blocks, [0; LANES]);
        let height = L::new(each!(lane in LANES => footings[lane].height));
        let axes = each!(axis in 3 => Vectors([axes[axis].0[1], axes[axis].0[2], axes[axis].0[0]]));
        // The box's middle counts as above the floor even if it has sunk.
        let seen = Seen { offset: Vectors([L::splat(1.0), L::zero(), L::zero()]), axes, half };
        let least_gap = height - seen.reach().0[0];
        let Bearing { middle: [z, x], points, rises, radius } =
            seen.bearing(L::splat(1.0), [L::splat(NO_POINT); 2]);

        let bodies = Hand::new(each!(lane in LANES => blocks[lane].rigid));
        let arm = Vectors([x, least_gap * 0.5 - height, z]);
        let Motions { linear, angular } = Motions::<L>::load(masses, &bodies);
        let (sliding, turning) = (linear.mobility + TINY, angular.mobility);
        let grip = L::new(each!(lane in LANES => blocks[lane].grip));
        Self {
            bodies,
            arm,
            levers: each!(point in 4 => [-(z + points[point][0]), x + points[point][1]]),
            room: each!(point in 4 => room(least_gap + rises[point], dt)),
            least_gap,
            radius,
            friction: grip * grip,
            pressing_mass: sliding.inverse(),
            sliding_mass: (sliding + turning * arm.squared()).inverse(),
            twisting_mass: (turning + TINY).inverse(),
            pushes: [L::zero(); 4],
            drag: [L::zero(); 2],
            torsion: L::zero(),
        }
    }

    #[inline(always)]
    pub fn solve(&mut self, masses: &mut [Mass], pass: &Pass) {
        let Motions { mut linear, mut angular } = Motions::load(masses, &self.bodies);
        if pass.rubs {
            self.rub(&mut linear, &mut angular);
        }
        self.press(&mut linear, &mut angular, pass);
        Motions { linear, angular }.store(masses, &self.bodies);
    }

    #[inline(always)]
    fn press(&mut self, linear: &mut Speeds<L>, angular: &mut Speeds<L>, pass: &Pass) {
        let (Vectors([_, rising, _]), Vectors([pitching, _, rolling])) =
            (&mut linear.speed, &mut angular.speed);
        let excess = each!(point in 4 => {
            let [x, z] = self.levers[point];
            (x * *pitching + z * *rolling) + (slack(self.room[point], pass) + *rising)
        });
        let mass = self.pressing_mass * pass.eagerness;
        let eased = each!(point in 4 => (excess[point] * mass).min(self.pushes[point]));

        let (force, gain) =
            (total(eased), total(each!(point in 4 => eased[point] * excess[point])));
        let [x, z] =
            each!(axis in 2 => total(each!(point in 4 => self.levers[point][axis] * eased[point])));
        let effect = force * force * linear.mobility + (x * x + z * z) * angular.mobility;
        let gain = gain.max(L::zero()) * pass.eagerness;
        let share = gain / (effect.max(gain) + TINY);

        self.pushes = each!(point in 4 => self.pushes[point] - eased[point] * share);
        *rising = *rising - force * linear.mobility * share;
        *pitching = *pitching - x * angular.mobility * share;
        *rolling = *rolling - z * angular.mobility * share;
    }

    #[inline(always)]
    fn rub(&mut self, linear: &mut Speeds<L>, angular: &mut Speeds<L>) {
        let Vectors([slip_x, _, slip_z]) = linear.speed + angular.speed.cross(self.arm);
        let limit = self.friction * total(self.pushes).max(L::zero());
        let [x, z] =
            [self.drag[0] - slip_x * self.sliding_mass, self.drag[1] - slip_z * self.sliding_mass];
        let share = limit / ((x * x + z * z).sqrt().max(limit) + TINY);
        let torsion =
            (self.torsion - angular.speed.0[1] * self.twisting_mass).within(limit * self.radius);

        let drag = [x * share, z * share];
        let ([x, z], Vectors(arm)) = ([drag[0] - self.drag[0], drag[1] - self.drag[1]], self.arm);
        let twist = (torsion - self.torsion) + (arm[2] * x - arm[0] * z);
        (self.drag, self.torsion) = (drag, torsion);
        linear.speed.0[0] = linear.speed.0[0] + x * linear.mobility;
        linear.speed.0[2] = linear.speed.0[2] + z * linear.mobility;
        angular.speed =
            angular.speed + Vectors([arm[1] * z, twist, -arm[1] * x]) * angular.mobility;
    }
}
