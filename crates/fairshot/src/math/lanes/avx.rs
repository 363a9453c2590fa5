//! Lanes as one 256-bit vector, on processors that have AVX2. All of those have the quick
//! instructions for bits as well.
//!
//! # Safety
//! The instructions here touch no memory, and need only that the processor has them. [`Avx`] is
//! private, so no code can use it but a job that [`run_or`] has started, after checking that.
#![expect(unsafe_code, reason = "instructions that are chosen at run time")]

use std::arch::x86_64::*;
use std::sync::LazyLock;

use bytemuck::cast;
use wide::f32x4;

use super::{Job, LANES, Lanes, each, operators};

#[derive(Clone, Copy)]
enum Processor {
    Narrow,
    Wide,
    /// It has AVX-512 as well. That adds no lanes here, but it doubles the registers.
    Roomy,
}

impl Processor {
    fn detect() -> Self {
        let is_wide = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        // The last leaves out the early ones, which slow their clocks for AVX-512.
        let is_roomy = is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vbmi2");
        match (is_wide, is_roomy) {
            (false, _) => Self::Narrow,
            (true, false) => Self::Wide,
            (true, true) => Self::Roomy,
        }
    }
}

#[inline]
pub(super) fn run_or<J: Job>(job: J, otherwise: fn(J)) {
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn run_wide(job: impl Job) {
        job.run::<Avx>();
    }
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512vl,avx512dq")]
    fn run_roomy(job: impl Job) {
        job.run::<Avx>();
    }
    static PROCESSOR: LazyLock<Processor> = LazyLock::new(Processor::detect);
    match *PROCESSOR {
        Processor::Narrow => otherwise(job),
        // A debug build is spared compiling every job a third time.
        Processor::Roomy if !cfg!(debug_assertions) => unsafe { run_roomy(job) },
        Processor::Wide | Processor::Roomy => unsafe { run_wide(job) },
    }
}

#[derive(Clone, Copy)]
struct Avx(__m256);

operators! { Avx:
    Add add |a, b| unsafe { _mm256_add_ps(a, b) },
    Sub sub |a, b| unsafe { _mm256_sub_ps(a, b) },
    Mul mul |a, b| unsafe { _mm256_mul_ps(a, b) },
    Div div |a, b| unsafe { _mm256_div_ps(a, b) },
    BitAnd bitand |a, b| unsafe { _mm256_and_ps(a, b) },
    BitOr bitor |a, b| unsafe { _mm256_or_ps(a, b) },
    BitXor bitxor |a, b| unsafe { _mm256_xor_ps(a, b) },
}

impl Lanes for Avx {
    #[inline(always)]
    fn new(numbers: [f32; LANES]) -> Self {
        Self(cast(numbers))
    }

    #[inline(always)]
    fn numbers(self) -> [f32; LANES] {
        cast(self.0)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(unsafe { _mm256_min_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(unsafe { _mm256_max_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(unsafe { _mm256_sqrt_ps(self.0) })
    }

    #[inline(always)]
    fn is_below(self, other: Self) -> Self {
        Self(unsafe { _mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0) })
    }

    #[inline(always)]
    fn is_at_most(self, other: Self) -> Self {
        Self(unsafe { _mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0) })
    }

    #[inline(always)]
    fn unless(self, other: Self) -> Self {
        Self(unsafe { _mm256_andnot_ps(other.0, self.0) })
    }

    #[inline(always)]
    fn select(self, chosen: Self, otherwise: Self) -> Self {
        Self(unsafe { _mm256_blendv_ps(otherwise.0, chosen.0, self.0) })
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        unsafe { _mm256_movemask_ps(self.0) }.cast_unsigned()
    }

    #[inline(always)]
    fn gather(rows: [f32x4; LANES]) -> [Self; 4] {
        transposed(
            each!(row in 4 => Self(unsafe { _mm256_set_m128(cast(rows[row + 4]), cast(rows[row])) })),
        )
    }

    #[inline(always)]
    fn scatter(columns: [Self; 4]) -> [f32x4; LANES] {
        let pairs = transposed(columns);
        let low = each!(row in 4 => unsafe { _mm256_castps256_ps128(pairs[row].0) });
        cast([low, each!(row in 4 => unsafe { _mm256_extractf128_ps::<1>(pairs[row].0) })])
    }
}

/// Swaps the rows and columns of the low halves, and of the high ones.
#[inline(always)]
fn transposed([Avx(a), Avx(b), Avx(c), Avx(d)]: [Avx; 4]) -> [Avx; 4] {
    unsafe {
        let early = [_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d)];
        let late = [_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d)];
        [
            Avx(_mm256_shuffle_ps::<0b01_00_01_00>(early[0], early[1])),
            Avx(_mm256_shuffle_ps::<0b11_10_11_10>(early[0], early[1])),
            Avx(_mm256_shuffle_ps::<0b01_00_01_00>(late[0], late[1])),
            Avx(_mm256_shuffle_ps::<0b11_10_11_10>(late[0], late[1])),
        ]
    }
}
