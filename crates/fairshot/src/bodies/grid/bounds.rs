use wide::{f32x4, i32x4};

use crate::math::lanes::packed;
use crate::math::{Position, Vec3};

/// A box along the world's axes, on the position grid.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bounds {
    pub(super) low: i32x4,
    pub(super) high: i32x4,
}

impl Bounds {
    /// The box that reaches `half` each way from a point as it moves by `motion`.
    #[inline]
    pub fn swept(centre: Position, half: Vec3, motion: Vec3) -> Self {
        /// More steps of the grid than any world is wide, and too few to overflow a sum.
        const FAR: f32 = (1 << 29) as f32;
        let corner = |offset: f32x4| {
            let steps = offset * Position::STEPS_PER_METRE;
            centre.lanes()
                + steps.fast_min(f32x4::splat(FAR)).fast_max(f32x4::splat(-FAR)).fast_trunc_int()
        };
        let (half, motion) = (packed(half, 0.0), packed(motion, 0.0));
        Self {
            low: corner(motion.fast_min(f32x4::ZERO) - half),
            high: corner(motion.fast_max(f32x4::ZERO) + half),
        }
    }

    #[inline]
    pub fn between(low: Position, high: Position) -> Self {
        Self { low: low.lanes(), high: high.lanes() }
    }

    /// The box that holds some of `boxes`, of which there must be one.
    #[inline(always)]
    pub(super) fn around(boxes: &[Self], members: &[u32]) -> Self {
        members.iter().map(|&it| boxes[it as usize]).fold(
            boxes[members[0] as usize],
            |whole, it| Self { low: whole.low.min(it.low), high: whole.high.max(it.high) },
        )
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        !(self.low.simd_gt(other.high) | other.low.simd_gt(self.high)).any()
    }
}
