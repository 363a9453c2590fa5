//! Lanes as two 128-bit vectors, which every platform has.

use bytemuck::cast;
use wide::{f32x4, f32x8};

use super::{LANES, Lanes, each, operators};

#[derive(Clone, Copy)]
pub(crate) struct Portable(f32x8);

operators! { Portable:
    Add add |a, b| a + b,
    Sub sub |a, b| a - b,
    Mul mul |a, b| a * b,
    Div div |a, b| a / b,
    BitAnd bitand |a, b| a & b,
    BitOr bitor |a, b| a | b,
    BitXor bitxor |a, b| a ^ b,
}

impl Lanes for Portable {
    #[inline(always)]
    fn new(numbers: [f32; LANES]) -> Self {
        Self(numbers.into())
    }

    #[inline(always)]
    fn numbers(self) -> [f32; LANES] {
        self.0.to_array()
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(self.0.fast_min(other.0))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(self.0.fast_max(other.0))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn is_below(self, other: Self) -> Self {
        Self(self.0.simd_lt(other.0))
    }

    #[inline(always)]
    fn is_at_most(self, other: Self) -> Self {
        Self(self.0.simd_le(other.0))
    }

    #[inline(always)]
    fn unless(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    fn select(self, chosen: Self, otherwise: Self) -> Self {
        Self(self.0.select(chosen.0, otherwise.0))
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.to_bitmask()
    }

    #[inline(always)]
    fn gather([a, b, c, d, e, f, g, h]: [f32x4; LANES]) -> [Self; 4] {
        let (low, high) = (f32x4::transpose([a, b, c, d]), f32x4::transpose([e, f, g, h]));
        each!(column in 4 => Self(cast([low[column], high[column]])))
    }

    #[inline(always)]
    fn scatter(columns: [Self; 4]) -> [f32x4; LANES] {
        let halves: [[f32x4; 2]; 4] = each!(column in 4 => cast(columns[column].0));
        cast(each!(half in 2 => f32x4::transpose(each!(column in 4 => halves[column][half]))))
    }
}
