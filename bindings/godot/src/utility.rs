//! `Fairshot`: errors, and the maths that a hook may use.

use fairshot::math::Aim;
use fairshot_script::{Fault, numbers};
use godot::prelude::*;

use crate::convert::{parts, radians, vector};
use crate::failure::{Code, REFUSALS, or_zero, report};

/// Godot's own `sin` and the like are the platform's, so two machines may differ in the last bit.
#[derive(GodotClass)]
#[class(no_init)]
struct Fairshot;

#[godot_api]
impl Fairshot {
    #[func]
    fn last_error() -> String {
        REFUSALS.with_borrow(|refusals| refusals.1.clone())
    }

    #[func]
    fn error_count() -> i64 {
        REFUSALS.with_borrow(|refusals| refusals.0)
    }

    /// Reports an error for the add-on's scripts.
    #[func]
    fn fail(message: String) -> Code {
        report(Fault::Argument.because(message))
    }

    #[func]
    fn sin(radians: f64) -> f64 {
        finite("sin", [radians], libm::sin(radians))
    }

    #[func]
    fn cos(radians: f64) -> f64 {
        finite("cos", [radians], libm::cos(radians))
    }

    #[func]
    fn atan2(y: f64, x: f64) -> f64 {
        finite("atan2", [y, x], libm::atan2(y, x))
    }

    #[func]
    fn pow(base: f64, exponent: f64) -> f64 {
        finite("pow", [base, exponent], libm::pow(base, exponent))
    }

    /// The unit vector that an aim looks along.
    #[func]
    fn direction(aim: Vector2) -> Vector3 {
        or_zero(|| Ok(vector(numbers::parts(numbers::aim("aim", radians(aim))?.direction()))))
    }

    #[func]
    fn aim_along(direction: Vector3) -> Vector2 {
        or_zero(|| {
            let Aim { yaw, pitch } = Aim::along(numbers::vector("direction", parts(direction))?);
            Ok(Vector2::new(yaw.radians(), pitch.radians()))
        })
    }
}

fn finite<const N: usize>(function: &str, arguments: [f64; N], result: f64) -> f64 {
    let is_finite = arguments.iter().chain([&result]).all(|number| number.is_finite());
    let refusal = || Fault::Argument.because(format!("{function} of {arguments:?} is not finite"));
    or_zero(|| is_finite.then_some(result).ok_or_else(refusal))
}
