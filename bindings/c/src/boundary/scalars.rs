//! Enums and flags from C, which may hold any bits.

use std::marker::PhantomData;

use fairshot_script::Value;

use super::{Failure, Result, bad_argument};
use crate::api::value::{FsValue, FsValueType};

/// A `bool`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Flag(pub(crate) u8);

impl Flag {
    pub(crate) fn get(self) -> bool {
        self.0 != 0
    }
}

/// What should be one of the numbers of the enum `T`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Raw<T>(pub(crate) u32, PhantomData<T>);

impl<T> Raw<T> {
    pub(crate) fn new(number: u32) -> Self {
        Self(number, PhantomData)
    }

    pub(crate) fn refusal(self, name: &str) -> Failure {
        bad_argument(format!("{} is no {name}", self.0))
    }
}

/// Gives a `Raw` its `get`, which finds the variant of the same name in a Rust enum.
macro_rules! choices {
    ($own:ident => $rust:ident: $($variant:ident),*) => {
        impl Raw<$own> {
            pub(crate) fn get(self) -> $crate::boundary::Result<$rust> {
                $(if self.0 == $own::$variant as u32 {
                    return Ok($rust::$variant);
                })*
                Err(self.refusal(stringify!($own)))
            }
        }
    };
}

pub(crate) use choices;

choices!(FsValueType => FsValueType: Flag, Integer, Real, Vector, Rotation, Aim);

impl FsValue {
    pub(crate) fn get(&self) -> Result<Value> {
        // SAFETY: the type names the member that was written, and none has an invalid bit pattern.
        Ok(unsafe {
            match self.r#type.get()? {
                FsValueType::Flag => Value::Flag(self.r#as.flag.get()),
                FsValueType::Integer => Value::Integer(self.r#as.integer),
                FsValueType::Real => Value::Real(self.r#as.real),
                FsValueType::Vector => Value::Vector(self.r#as.vector.into()),
                FsValueType::Rotation => Value::Rotation(self.r#as.rotation.into()),
                FsValueType::Aim => Value::Aim(self.r#as.aim.into()),
            }
        })
    }
}
