//! Boxes, stored so that any eight load into lanes at once.

use wide::{f32x4, i32x4};

use super::frame::Matrix;
use super::solver::GROUND;
use crate::math::lanes::{LANES, Lanes, Vectors, each, packed};
use crate::math::{Position, Vec3};

#[derive(Clone, Copy)]
pub(super) struct Block {
    /// Each of its axes with its half extent that way, and round again, to be read from any.
    axes: [f32x4; 5],
    pub position: i32x4,
    /// How it moves in the tick, and how far turning can move its surface.
    pub motion: f32x4,
    pub rigid: u32,
    /// The root of its friction, so that a pair's is a product.
    pub grip: f32,
}

impl Block {
    /// The indices of two blocks that are far apart, for lanes that have nothing to work on.
    pub const SPARES: [u32; 2] = [0, 1];

    pub fn spares() -> [Self; 2] {
        let at = |x: f32| Position::ORIGIN + Vec3::X * x;
        [0.0, 1000.0].map(|x| Self::new(at(x), &Matrix::IDENTITY, Vec3::splat(1.0)))
    }

    #[inline]
    pub fn new(position: Position, Matrix(axes): &Matrix, half: Vec3) -> Self {
        let [a, b, c] = each!(axis in 3 => packed(axes[axis], half[axis]));
        Self {
            axes: [a, b, c, a, b],
            position: position.lanes(),
            motion: f32x4::ZERO,
            rigid: GROUND as u32,
            grip: 0.0,
        }
    }

    #[inline]
    pub fn moving(self, rigid: usize, motion: Vec3, swing: f32, friction: f32) -> Self {
        Self { rigid: rigid as u32, motion: packed(motion, swing), grip: friction.sqrt(), ..self }
    }

    /// The axes of each block, taken in turn from `start`, and its half extents along them.
    #[inline(always)]
    pub fn frames<L: Lanes>(
        blocks: &[&Self; LANES],
        start: [usize; LANES],
    ) -> ([Vectors<L>; 3], Vectors<L>) {
        let rows = each!(axis in 3 => {
            Vectors::gather(each!(lane in LANES => blocks[lane].axes[start[lane] + axis]))
        });
        (each!(axis in 3 => rows[axis].0), Vectors(each!(axis in 3 => rows[axis].1)))
    }

    /// From each of some positions to each block, in metres.
    #[inline(always)]
    pub fn offsets<L: Lanes>(blocks: &[&Self; LANES], from: [i32x4; LANES]) -> Vectors<L> {
        let steps = each!(lane in LANES => (blocks[lane].position - from[lane]).round_float());
        Vectors::gather(steps).0 * L::splat(1.0 / Position::STEPS_PER_METRE)
    }
}
