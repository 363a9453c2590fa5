//! Eight numbers at once, in the widest vectors that the processor has.
//!
//! Code is written once, for any [`Lanes`]. No lane reads another and every operation is exact, so
//! all kinds give the same bits, as long as nothing looks at the sign of a zero or at a NaN: those
//! are all that `min` and `max` leave to the platform.
//!
//! Whatever takes lanes must be `#[inline(always)]`, and use [`each!`] in place of closures. Only
//! then is it compiled for the processor's own instructions.

#[cfg(target_arch = "x86_64")]
mod avx;
mod portable;
mod vectors;

use std::any::Any;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Sub};

pub(crate) use portable::Portable;
pub(crate) use vectors::{Vectors, packed};
use wide::f32x4;

pub(crate) const LANES: usize = 8;

static MASKS: [[u32; LANES]; 1 << LANES] = {
    let (mut masks, mut bits) = ([[0; LANES]; 1 << LANES], 0);
    while bits < masks.len() {
        masks[bits] = each!(lane in LANES => (bits as u32 >> lane & 1) * u32::MAX);
        bits += 1;
    }
    masks
};

/// A number in each lane. A comparison gives a mask, with every bit of a lane set where it holds.
pub(crate) trait Lanes:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Mul<f32, Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Send
    + Sync
    + 'static
{
    fn new(numbers: [f32; LANES]) -> Self;
    fn numbers(self) -> [f32; LANES];
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn sqrt(self) -> Self;
    fn is_below(self, other: Self) -> Self;
    fn is_at_most(self, other: Self) -> Self;
    /// This mask, without the lanes of another.
    fn unless(self, other: Self) -> Self;
    /// One number in the lanes of this mask, and the other in the rest.
    fn select(self, chosen: Self, otherwise: Self) -> Self;
    /// A bit for each lane of this mask.
    fn bits(self) -> u32;
    /// From four numbers for each lane, to the lanes of each of the four.
    fn gather(rows: [f32x4; LANES]) -> [Self; 4];
    /// Undoes [`gather`](Self::gather).
    fn scatter(columns: [Self; 4]) -> [f32x4; LANES];

    #[inline(always)]
    fn splat(number: f32) -> Self {
        Self::new([number; LANES])
    }

    /// Undoes [`bits`](Self::bits).
    #[inline(always)]
    fn mask(bits: u8) -> Self {
        Self::new(bytemuck::cast(MASKS[usize::from(bits)]))
    }

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        Self::splat(1.0) / self
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.unless(Self::splat(-0.0))
    }

    /// With its sign changed in the lanes where `by` is below zero.
    #[inline(always)]
    fn flipped(self, by: Self) -> Self {
        self ^ (by.is_below(Self::zero()) & Self::splat(-0.0))
    }

    #[inline(always)]
    fn within(self, limit: Self) -> Self {
        self.min(limit).max(-limit)
    }
}

/// Work that is written for any kind of lanes.
pub(crate) trait Job: Sized {
    fn run<L: Lanes>(self);

    /// Runs it in the widest.
    #[inline]
    fn run_widest(self) {
        #[cfg(target_arch = "x86_64")]
        avx::run_or(self, Self::run_portably);
        #[cfg(not(target_arch = "x86_64"))]
        self.run_portably();
    }

    #[inline(never)]
    fn run_portably(self) {
        self.run::<Portable>();
    }
}

/// Runs plain code with the processor's own instructions, as far as it is inlined. They shift and
/// count bits several times as fast. Mark the closure `#[inline(always)]`.
#[inline(always)]
pub(crate) fn natively(work: impl FnOnce()) {
    struct Plain<F>(F);

    impl<F: FnOnce()> Job for Plain<F> {
        #[inline(always)]
        fn run<L: Lanes>(self) {
            self.0();
        }
    }
    Plain(work).run_widest();
}

/// Scratch memory for a [`Job`], whose type depends on the kind of lanes.
#[derive(Default)]
pub(crate) struct Scratch(Option<Box<dyn Any + Send + Sync>>);

impl Scratch {
    pub fn get<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        self.0.take_if(|held| !held.is::<T>());
        let held = self.0.get_or_insert_with(|| Box::new(T::default()));
        held.downcast_mut().expect("it was just made a T")
    }
}

/// An array of an expression for each index, written out.
macro_rules! each {
    ($index:ident in 2 => $value:expr) => { each!($index in [0 1] => $value) };
    ($index:ident in 3 => $value:expr) => { each!($index in [0 1 2] => $value) };
    ($index:ident in 4 => $value:expr) => { each!($index in [0 1 2 3] => $value) };
    ($index:ident in LANES => $value:expr) => { each!($index in [0 1 2 3 4 5 6 7] => $value) };
    ($index:ident in [$($number:literal)*] => $value:expr) => {
        [$({
            let $index: usize = $number;
            $value
        }),*]
    };
}
pub(crate) use each;

/// Gives a kind of lanes its operators, from a function of what it wraps for each.
macro_rules! operators {
    ($lanes:ident: $($operator:ident $method:ident |$a:ident, $b:ident| $value:expr,)*) => {
        $(impl std::ops::$operator for $lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, Self($b): Self) -> Self {
                let Self($a) = self;
                Self($value)
            }
        })*

        impl std::ops::Neg for $lanes {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                self ^ Self::splat(-0.0)
            }
        }

        impl std::ops::Add<f32> for $lanes {
            type Output = Self;

            #[inline(always)]
            fn add(self, number: f32) -> Self {
                self + Self::splat(number)
            }
        }

        impl std::ops::Mul<f32> for $lanes {
            type Output = Self;

            #[inline(always)]
            fn mul(self, number: f32) -> Self {
                self * Self::splat(number)
            }
        }
    };
}
use operators;

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::math::{max, min};

    struct Check([[f32; LANES]; 4]);

    impl Job for Check {
        fn run<L: Lanes>(self) {
            let (rows, [a, b, c, d]) = (self.0, self.0.map(L::new));
            let agree = |lanes: L, single: fn(f32, f32) -> f32| {
                assert_eq!(
                    lanes.numbers(),
                    each!(lane in LANES => single(rows[0][lane], rows[1][lane]))
                );
            };
            agree((a + b) * a - b / -a, |a, b| (a + b) * a - b / -a);
            agree(a.min(b) * 2.0 + a.max(b).abs().sqrt(), |a, b| {
                min(a, b) * 2.0 + max(a, b).abs().sqrt()
            });
            agree(a.flipped(b), |a, b| if b < 0.0 { -a } else { a });
            let is_equal = a.is_at_most(b).unless(a.is_below(b));
            agree(is_equal.select(a, -b), |a, b| if a == b { a } else { -b });
            let equal = (0..LANES).map(|lane| u32::from(rows[0][lane] == rows[1][lane]) << lane);
            assert_eq!(is_equal.bits(), equal.sum::<u32>());
            agree(L::mask(is_equal.bits() as u8).select(a, -b), |a, b| if a == b { a } else { -b });

            let by_lane = each!(lane in LANES => f32x4::from(rows.map(|row| row[lane])));
            assert_eq!(L::scatter([a, b, c, d]), by_lane);
            assert_eq!(L::gather(by_lane).map(L::numbers), rows);
        }
    }

    #[test]
    fn every_kind_of_lanes_gives_what_single_numbers_do() {
        let mut random = Pcg32::seed_from_u64(1);
        for _ in 0..200 {
            let rows =
                [(); 4].map(|()| [(); LANES].map(|()| random.random_range(-4..4) as f32 + 0.3));
            Check(rows).run_portably();
            Check(rows).run_widest();
        }
    }
}
