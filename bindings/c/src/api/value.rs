//! The value of a field of any type.

use std::ffi::c_char;

use fairshot_script::Value;

use super::math::{FsAim, FsQuat, FsVec3};
use super::result::FsResult;
use crate::boundary::{Failure, Flag, In, Raw, Result};

/// Which member of an `FsValue` is set.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum FsValueType {
    /// True or false.
    Flag = 1,
    /// A whole number, an entity, a player, a weapon or an enum.
    Integer = 2,
    /// A number, or an angle in radians. An integer may be given for one.
    Real = 3,
    /// A vector or a position.
    Vector = 4,
    /// A rotation.
    Rotation = 5,
    /// A yaw and a pitch.
    Aim = 6,
}

/// The members of an `FsValue`.
#[derive(Clone, Copy)]
#[repr(C)]
pub union FsValueData {
    pub(crate) flag: Flag,
    pub(crate) integer: i64,
    pub(crate) real: f64,
    pub(crate) vector: FsVec3,
    pub(crate) rotation: FsQuat,
    pub(crate) aim: FsAim,
}

/// What a field, a setting or a hook's argument holds. Make one with `fs_real` and its like.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FsValue {
    pub(crate) r#type: Raw<FsValueType>,
    pub(crate) r#as: FsValueData,
}

/// One field of an event or a command. Its name has no part in front.
#[repr(C)]
pub struct FsNamedValue {
    pub(crate) name: In<c_char>,
    pub(crate) value: FsValue,
}

impl FsValue {
    /// The bytes that `write` leaves are zero, so that C can read any member.
    fn new(of_type: FsValueType, write: impl FnOnce(&mut FsValueData)) -> Self {
        let mut data = FsValueData { rotation: [0.0; 4].into() };
        write(&mut data);
        Self { r#type: Raw::new(of_type as u32), r#as: data }
    }
}

impl TryFrom<Value> for FsValue {
    type Error = Failure;

    fn try_from(value: Value) -> Result<Self> {
        Ok(match value {
            Value::Flag(flag) => fs_flag(Flag(flag.into())),
            Value::Integer(integer) => fs_integer(integer),
            Value::Real(real) => fs_real(real),
            Value::Vector(parts) => fs_vector(parts.into()),
            Value::Rotation(parts) => fs_rotation(parts.into()),
            Value::Aim(radians) => fs_aim(radians.into()),
            _ => return Err(FsResult::ErrorUnknown.because(format!("C has no {value:?}"))),
        })
    }
}

impl In<FsNamedValue> {
    pub(crate) fn pairs(&self, count: usize) -> Result<Vec<(&str, Value)>> {
        let values = self.slice("values", count)?.iter();
        values.map(|it| Ok((it.name.text("a value's name")?, it.value.get()?))).collect()
    }
}

/// A flag as a value.
#[unsafe(no_mangle)]
pub extern "C" fn fs_flag(flag: Flag) -> FsValue {
    FsValue::new(FsValueType::Flag, |data| data.flag = flag)
}

/// An integer or an entity as a value.
#[unsafe(no_mangle)]
pub extern "C" fn fs_integer(integer: i64) -> FsValue {
    FsValue::new(FsValueType::Integer, |data| data.integer = integer)
}

/// A number as a value.
#[unsafe(no_mangle)]
pub extern "C" fn fs_real(real: f64) -> FsValue {
    FsValue::new(FsValueType::Real, |data| data.real = real)
}

/// A vector as a value.
#[unsafe(no_mangle)]
pub extern "C" fn fs_vector(vector: FsVec3) -> FsValue {
    FsValue::new(FsValueType::Vector, |data| data.vector = vector)
}

/// A rotation as a value.
#[unsafe(no_mangle)]
pub extern "C" fn fs_rotation(rotation: FsQuat) -> FsValue {
    FsValue::new(FsValueType::Rotation, |data| data.rotation = rotation)
}

/// An aim as a value.
#[unsafe(no_mangle)]
pub extern "C" fn fs_aim(aim: FsAim) -> FsValue {
    FsValue::new(FsValueType::Aim, |data| data.aim = aim)
}
