//! Maths that gives the same bits on every platform.
//!
//! Units are metres and seconds, Y is up and the axes are right-handed. Inside a tick, use
//! these types and `+ - * /` and `sqrt`. The standard library's `sin`, `cos`, `powf`, `min`,
//! `max` and `mul_add` differ between platforms.

mod angle;
pub(crate) mod lanes;
mod position;
mod quat;
mod random;
mod vec3;

use wide::{f32x4, i32x4};

pub use angle::{Aim, Angle};
pub use position::Position;
pub use quat::Quat;
pub use random::Dice;
pub(crate) use random::{mix, scatter};
pub use vec3::Vec3;

/// The smaller of two numbers. Unlike `f32::min`, it treats ±0 alike on every platform.
#[inline]
pub fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The larger of two numbers. Unlike `f32::max`, it treats ±0 alike on every platform.
#[inline]
pub fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The nearest integer, with halves away from zero. It saturates, and NaN gives 0.
///
/// `f32::round` is a library call on baseline x86-64, and every field of every tick is rounded.
#[inline]
pub(crate) fn round(value: f32) -> i32 {
    // With a whole half, the sum's own rounding would carry the number just under a half up to 1.
    (value + 0.5_f32.next_down().copysign(value)) as i32
}

/// [`round`] for four at once.
#[inline]
pub(crate) fn round_lanes(values: f32x4) -> i32x4 {
    (values + f32x4::splat(0.5_f32.next_down()).copysign(values)).trunc_int()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_round_as_single_numbers_do() {
        let ordinary = [0.0, 0.5_f32.next_down(), 0.5, 1.5, 2.5, 8_388_607.5];
        for value in ordinary.into_iter().chain([2_147_483_520.0, 3e9, f32::INFINITY, f32::NAN]) {
            let values = [value, -value, value.next_up(), -value.next_down()];
            assert_eq!(round_lanes(values.into()).to_array(), values.map(round), "{value}");
        }
    }
}
