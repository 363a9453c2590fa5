use wide::{f32x4, i32x4};

use super::forces::Change;
use super::{Air, Projectile};
use crate::math::lanes::packed;
use crate::math::{Position, Vec3, round_lanes};

/// Grid steps in a metre a second. A crosswind adds only millimetres a second to a bullet in a
/// tick, and on a character's coarser grid the rounding of that would be most of the drift.
const VELOCITY_STEPS: f32 = (1 << 18) as f32;
/// Bits kept below the position grid on each axis, so that all three fit a word. Without them
/// a steady flight rounds the same way every tick, and strays by up to 16 mm a second.
const FINE_BITS: u32 = 10;
const FINE_MASK: i32 = (1 << FINE_BITS) - 1;
const FINE_STEPS: f32 = (1 << FINE_BITS) as f32;

/// Where a projectile is and how it moves, in integers that cross the wire without loss.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flight {
    position: Position,
    velocity: [i32; 3],
    /// What rounding to `position` left over on each axis, in fine steps: less than half a grid
    /// step each way.
    remainders: i32,
}

impl Flight {
    pub(crate) const WORDS: usize = 7;

    pub(crate) fn launch(position: Position, velocity: Vec3) -> Self {
        let [x, y, z, _] = round_lanes(packed(velocity, 0.0) * VELOCITY_STEPS).to_array();
        Self { position, velocity: [x, y, z], remainders: 0 }
    }

    #[inline]
    pub(crate) fn position(&self) -> Position {
        self.position
    }

    #[inline]
    pub(crate) fn velocity(&self) -> Vec3 {
        let [x, y, z] = self.velocity;
        Vec3::new(x as f32, y as f32, z as f32) * (1.0 / VELOCITY_STEPS)
    }

    /// Flies for `dt` seconds, which may be any part of a tick, through empty air.
    #[inline(always)]
    pub(crate) fn step(&mut self, projectile: &Projectile, air: &Air, dt: f32) {
        let velocity = i32x4::from([self.velocity[0], self.velocity[1], self.velocity[2], 0]);
        let [moved, gained] =
            Change::over(dt, velocity.round_float() * (1.0 / VELOCITY_STEPS), projectile, air);
        let moved = bounded(moved * Position::STEPS_PER_METRE);
        let whole = nearest(moved);
        let fine = nearest((moved - whole.round_float()) * FINE_STEPS) + self.fine();
        let whole = whole + ((fine + (1 << (FINE_BITS - 1))) >> FINE_BITS);
        let [x, y, z, _] = self.position.padded().saturating_add(whole).to_array();
        self.position = Position([x, y, z]);
        let [x, y, z, _] = (fine & i32x4::splat(FINE_MASK)).to_array();
        self.remainders = x | y << FINE_BITS | z << (2 * FINE_BITS);

        let gained = nearest(bounded(gained * VELOCITY_STEPS));
        let [x, y, z, _] = velocity.saturating_add(gained).to_array();
        self.velocity = [x, y, z];
    }

    /// The remainders, as signed numbers.
    #[inline(always)]
    fn fine(&self) -> i32x4 {
        const SPARE_BITS: u32 = i32::BITS - FINE_BITS;
        let on_top = |axis: u32| self.remainders << (SPARE_BITS - axis * FINE_BITS);
        i32x4::from([on_top(0), on_top(1), on_top(2), 0]) >> SPARE_BITS
    }

    /// Position, velocity, and then the three remainders in one word.
    #[inline]
    pub(crate) fn to_words(self) -> [i32; Self::WORDS] {
        let ([x, y, z], [vx, vy, vz]) = (self.position.0, self.velocity);
        [x, y, z, vx, vy, vz, self.remainders]
    }

    /// Any words make a flight that is safe to step.
    #[inline]
    pub(crate) fn from_words([x, y, z, vx, vy, vz, remainders]: [i32; Self::WORDS]) -> Self {
        Self { position: Position([x, y, z]), velocity: [vx, vy, vz], remainders }
    }
}

/// Within what an `i32` holds, and 0 for NaN. Platforms round anything else differently.
#[inline(always)]
fn bounded(steps: f32x4) -> f32x4 {
    const MOST: f32 = (i32::MAX as f32).next_down();
    (steps & steps.simd_eq(steps)).fast_min(f32x4::splat(MOST)).fast_max(f32x4::splat(-MOST))
}

/// Takes [`bounded`] numbers. Halves go to the even side on every platform.
#[inline(always)]
fn nearest(steps: f32x4) -> i32x4 {
    steps.round_ties_even().fast_trunc_int()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Dice;
    use crate::weapons::{Drag, WeaponTable};

    fn sniper() -> Projectile {
        let table = WeaponTable::presets();
        table.get(table.find("sniper").unwrap()).unwrap().projectile.unwrap()
    }

    #[test]
    fn flight_restored_from_words_is_the_same_flight() {
        let (round, air) = (sniper(), Air { wind: Vec3::new(-4.0, 0.0, 2.0), ..Air::default() });
        let mut flight = Flight::launch(Position::ORIGIN, Vec3::new(-300.0, 40.0, 800.0));
        for _ in 0..2000 {
            flight.step(&round, &air, 1.0 / 64.0);
            assert_eq!(Flight::from_words(flight.to_words()), flight);
        }
    }

    #[test]
    fn any_words_step_to_a_flight_that_words_can_hold() {
        let mut dice = Dice::new(3);
        let feather = Drag::Body { mass: 0.001, area: 0.001, coefficient: 1.6 };
        for drag in [Drag::None, Drag::G1(0.005), Drag::G7(0.3), feather, Drag::G7(0.0)] {
            for _ in 0..500 {
                let word = |_| [i32::MIN, i32::MAX, 0, dice.roll() as i32][dice.below(4) as usize];
                let mut flight = Flight::from_words(std::array::from_fn(word));
                flight.step(&Projectile { drag, ..sniper() }, &Air::default(), 0.05);
                assert_eq!(Flight::from_words(flight.to_words()), flight);
            }
        }
    }

    #[test]
    fn steps_round_both_ways_with_halves_to_even_and_zero_for_nan() {
        let nearest = |steps: [f32; 4]| nearest(bounded(steps.into())).to_array();
        assert_eq!(nearest([0.4, -0.4, 0.6, -0.6]), [0, 0, 1, -1]);
        assert_eq!(nearest([0.5, -1.5, 2.5, -2.5]), [0, -2, 2, -2]);
        assert_eq!(
            nearest([3e9, -3e9, f32::NAN, -f32::NAN]),
            [2_147_483_520, -2_147_483_520, 0, 0]
        );
    }
}
