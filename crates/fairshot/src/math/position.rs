use std::ops::{Add, Sub};

use wide::i32x4;

use super::lanes::packed;
use super::{Vec3, round_lanes};

/// A place in the world, on a grid of 1/4096 m.
///
/// Subtracting two positions gives a [`Vec3`] and adding one gives a position, so the `f32`
/// arithmetic between them is always local, and is as precise 4 km out as at the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position(pub(crate) [i32; 3]);

impl Position {
    /// The centre of the world.
    pub const ORIGIN: Self = Self([0; 3]);
    /// Grid steps in a metre.
    pub(crate) const STEPS_PER_METRE: f32 = 4096.0;

    /// How far a position may be from the origin on each axis, in metres. Any two are then less
    /// than the grid's width apart.
    pub const REACH: f64 = 131_072.0;

    /// The grid point nearest to these coordinates, in metres.
    pub fn new(x: f64, y: f64, z: f64) -> Self {
        Self([x, y, z].map(|metres| (metres * f64::from(Self::STEPS_PER_METRE)).round() as i32))
    }

    /// As [`new`](Self::new), or `None` if a coordinate is NaN or past [`REACH`](Self::REACH).
    pub fn checked(metres: [f64; 3]) -> Option<Self> {
        metres.iter().all(|it| it.abs() <= Self::REACH).then(|| metres.into())
    }

    #[inline]
    fn in_steps(offset: Vec3) -> i32x4 {
        round_lanes(packed(offset, 0.0) * Self::STEPS_PER_METRE)
    }

    /// Its steps on each axis, and a zero.
    #[inline]
    pub(crate) fn lanes(self) -> i32x4 {
        let [x, y, z] = self.0;
        i32x4::from([x, y, z, 0])
    }

    /// The same, for a caller that has no use for the last lane. Clearing it takes an instruction
    /// that older releases of Valgrind do not know.
    #[inline]
    pub(crate) fn padded(self) -> i32x4 {
        let [x, y, z] = self.0;
        i32x4::from([x, y, z, z])
    }

    /// The exact coordinates, in metres.
    pub fn metres(self) -> [f64; 3] {
        self.0.map(|steps| f64::from(steps) / f64::from(Self::STEPS_PER_METRE))
    }
}

impl From<[f64; 3]> for Position {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl Sub for Position {
    type Output = Vec3;

    #[inline]
    fn sub(self, from: Self) -> Vec3 {
        let steps = |axis: usize| self.0[axis].wrapping_sub(from.0[axis]) as f32;
        Vec3::new(steps(0), steps(1), steps(2)) * (1.0 / Self::STEPS_PER_METRE)
    }
}

impl Add<Vec3> for Position {
    type Output = Self;

    #[inline]
    fn add(self, offset: Vec3) -> Self {
        let [x, y, z, _] = self.lanes().saturating_add(Self::in_steps(offset)).to_array();
        Self([x, y, z])
    }
}
