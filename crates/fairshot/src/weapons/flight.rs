use super::forces::Change;
use super::{Air, Projectile};
use crate::math::{Position, Vec3, round};

/// Grid steps in a metre a second. A crosswind adds only millimetres a second to a bullet in a
/// tick, and on a character's coarser grid the rounding of that would be most of the drift.
const VELOCITY_STEPS: f32 = (1 << 18) as f32;
/// Bits kept below the position grid on each axis, so that all three fit a word. Without them
/// a steady flight rounds the same way every tick, and strays by up to 16 mm a second.
const FINE_BITS: u32 = 10;
const FINE_MASK: i32 = (1 << FINE_BITS) - 1;
const FINE_STEPS_PER_METRE: f32 = Position::STEPS_PER_METRE * (1 << FINE_BITS) as f32;

/// Where a projectile is and how it moves, in integers that cross the wire without loss.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flight {
    position: Position,
    /// What rounding to `position` left over, in fine steps: less than half a grid step each way.
    remainder: [i32; 3],
    velocity: [i32; 3],
}

impl Flight {
    pub(crate) const WORDS: usize = 7;

    pub(crate) fn launch(position: Position, velocity: Vec3) -> Self {
        let velocity = <[f32; 3]>::from(velocity * VELOCITY_STEPS).map(round);
        Self { position, remainder: [0; 3], velocity }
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
        let change = Change::over(dt, self.velocity(), projectile, air);
        let moved = change.position * FINE_STEPS_PER_METRE;
        let gained = change.velocity * VELOCITY_STEPS;
        for axis in 0..3 {
            let fine = nearest(moved[axis]).wrapping_add(self.remainder[axis].into());
            let whole = fine.wrapping_add(1 << (FINE_BITS - 1)) >> FINE_BITS;
            self.position.0[axis] = self.position.0[axis].saturating_add(whole as i32);
            self.remainder[axis] = fine_part(fine as i32);
            self.velocity[axis] = self.velocity[axis].saturating_add(nearest(gained[axis]) as i32);
        }
    }

    /// Position, velocity, and then the three remainders in one word.
    #[inline]
    pub(crate) fn to_words(self) -> [i32; Self::WORDS] {
        let ([x, y, z], [vx, vy, vz]) = (self.position.0, self.velocity);
        let packed = |axis: usize| (self.remainder[axis] & FINE_MASK) << (axis as u32 * FINE_BITS);
        [x, y, z, vx, vy, vz, packed(0) | packed(1) | packed(2)]
    }

    /// Any words make a flight that is safe to step.
    #[inline]
    pub(crate) fn from_words([x, y, z, vx, vy, vz, packed]: [i32; Self::WORDS]) -> Self {
        let unpacked = |axis: u32| fine_part(packed >> (axis * FINE_BITS));
        Self {
            position: Position([x, y, z]),
            remainder: [unpacked(0), unpacked(1), unpacked(2)],
            velocity: [vx, vy, vz],
        }
    }
}

/// The lowest [`FINE_BITS`] bits, read as a signed number.
#[inline]
fn fine_part(steps: i32) -> i32 {
    const SPARE_BITS: u32 = i32::BITS - FINE_BITS;
    steps << SPARE_BITS >> SPARE_BITS
}

/// The nearest integer to a value below 2⁵¹, or 0 for NaN, whose bits differ between platforms.
///
/// Adding 1.5 · 2⁵² leaves that integer in the low bits of the sum. A step rounds six times, and
/// a saturating cast for each would cost more than the flight does.
#[inline]
fn nearest(value: f32) -> i64 {
    const SHIFT: f64 = (3_u64 << 51) as f64;
    let value = if value.is_nan() { 0.0 } else { value };
    (f64::from(value) + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i64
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
    fn nearest_rounds_both_signs_and_gives_zero_for_nan() {
        let values = [0.4, -0.4, 0.6, -0.6, 3e9, -3e9, f32::NAN, -f32::NAN];
        assert_eq!(values.map(nearest), [0, 0, 1, -1, 3_000_000_000, -3_000_000_000, 0, 0]);
    }
}
