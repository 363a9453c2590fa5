//! Values that are checked as they are parsed, so that a refusal has its line.

use fairshot::math::Vec3;
use serde::de::value::StringDeserializer;
use serde::{Deserialize, Deserializer};

use crate::error::within;

/// A number from `LOW` to `HIGH`.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Number<const LOW: i32, const HIGH: i32>(pub f64);

impl<const LOW: i32, const HIGH: i32> TryFrom<f64> for Number<LOW, HIGH> {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        within(value, LOW.into()..=HIGH.into()).map(Self)
    }
}

/// A whole number from `LOW` to `HIGH`.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "i64")]
pub(crate) struct Count<const LOW: usize, const HIGH: usize>(pub usize);

impl<const LOW: usize, const HIGH: usize> TryFrom<i64> for Count<LOW, HIGH> {
    type Error = String;

    fn try_from(value: i64) -> Result<Self, String> {
        within(value, LOW as i64..=HIGH as i64).map(|count| Self(count as usize))
    }
}

/// Three numbers, and no more: an array would let a fourth pass unread.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<Number<LOW, HIGH>>")]
pub(crate) struct Triple<const LOW: i32, const HIGH: i32>(pub [f64; 3]);

impl<const LOW: i32, const HIGH: i32> TryFrom<Vec<Number<LOW, HIGH>>> for Triple<LOW, HIGH> {
    type Error = String;

    fn try_from(numbers: Vec<Number<LOW, HIGH>>) -> Result<Self, String> {
        match numbers[..] {
            [x, y, z] => Ok(Self([x.0, y.0, z.0])),
            _ => Err(format!("this needs 3 numbers, [x, y, z], and has {}", numbers.len())),
        }
    }
}

impl<const LOW: i32, const HIGH: i32> Triple<LOW, HIGH> {
    pub fn vector(self) -> Vec3 {
        self.0.map(|part| part as f32).into()
    }
}

pub(super) type Place = Triple<-8000, 8000>;

/// One of an enum's lower-case names, typed in any letter case.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Choice<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Choice<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        T::deserialize(StringDeserializer::new(String::deserialize(from)?.to_lowercase())).map(Self)
    }
}
