//! Maths that gives the same bits on every platform.

use fairshot::math::{Aim, Quat};
use fairshot_script::{Result, numbers};

/// A place or a direction, in metres. Y is up, and the axes are right-handed.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FsVec3 {
    x: f64,
    y: f64,
    z: f64,
}

/// A rotation. It need not have unit length, and all zeros is no rotation.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FsQuat {
    x: f64,
    y: f64,
    z: f64,
    w: f64,
}

/// Where someone looks, in radians. Zero is along -Z; a positive yaw is left, a positive pitch up.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FsAim {
    yaw: f64,
    pitch: f64,
}

macro_rules! arrays {
    ($($struct:ident $length:literal { $($part:ident),* })*) => {$(
        impl From<[f64; $length]> for $struct {
            fn from([$($part),*]: [f64; $length]) -> Self {
                Self { $($part),* }
            }
        }

        impl From<$struct> for [f64; $length] {
            fn from($struct { $($part),* }: $struct) -> Self {
                [$($part),*]
            }
        }
    )*};
}

arrays!(FsVec3 3 { x, y, z } FsQuat 4 { x, y, z, w } FsAim 2 { yaw, pitch });

/// NaN in place of an error, which the next call that is given it refuses.
fn or_nan<const N: usize, T: From<[f64; N]>>(compute: impl FnOnce() -> Result<[f64; N]>) -> T {
    compute().unwrap_or([f64::NAN; N]).into()
}

fn quat(rotation: FsQuat) -> Result<Quat> {
    numbers::rotation("rotation", rotation.into())
}

fn parts(rotation: Quat) -> [f64; 4] {
    <[f32; 4]>::from(rotation).map(f64::from)
}

/// The sine. Use it and the functions below in hooks: those of math.h differ between platforms,
/// apart from `sqrt`, `fabs`, `floor` and `ceil`. A bad argument gives NaN or an infinity.
#[unsafe(no_mangle)]
pub extern "C" fn fs_sin(x: f64) -> f64 {
    libm::sin(x)
}

/// The cosine.
#[unsafe(no_mangle)]
pub extern "C" fn fs_cos(x: f64) -> f64 {
    libm::cos(x)
}

/// The tangent.
#[unsafe(no_mangle)]
pub extern "C" fn fs_tan(x: f64) -> f64 {
    libm::tan(x)
}

/// The arc sine.
#[unsafe(no_mangle)]
pub extern "C" fn fs_asin(x: f64) -> f64 {
    libm::asin(x)
}

/// The arc cosine.
#[unsafe(no_mangle)]
pub extern "C" fn fs_acos(x: f64) -> f64 {
    libm::acos(x)
}

/// The angle of a point from the x axis.
#[unsafe(no_mangle)]
pub extern "C" fn fs_atan2(y: f64, x: f64) -> f64 {
    libm::atan2(y, x)
}

/// e to a power.
#[unsafe(no_mangle)]
pub extern "C" fn fs_exp(x: f64) -> f64 {
    libm::exp(x)
}

/// The natural logarithm.
#[unsafe(no_mangle)]
pub extern "C" fn fs_log(x: f64) -> f64 {
    libm::log(x)
}

/// `x` to the power of `y`.
#[unsafe(no_mangle)]
pub extern "C" fn fs_pow(x: f64, y: f64) -> f64 {
    libm::pow(x, y)
}

/// The unit vector of a line of sight.
#[unsafe(no_mangle)]
pub extern "C" fn fs_aim_direction(aim: FsAim) -> FsVec3 {
    or_nan(|| Ok(numbers::parts(numbers::aim("aim", aim.into())?.direction())))
}

/// The aim that looks along a vector of any length.
#[unsafe(no_mangle)]
pub extern "C" fn fs_aim_along(direction: FsVec3) -> FsAim {
    or_nan(|| Ok(numbers::radians(Aim::along(numbers::vector("direction", direction.into())?))))
}

/// A turn about an axis of any length, anticlockwise when the axis points at the viewer.
#[unsafe(no_mangle)]
pub extern "C" fn fs_quat_from_axis_angle(axis: FsVec3, radians: f64) -> FsQuat {
    or_nan(|| {
        let axis = numbers::vector("axis", axis.into())?.normalized();
        let angle = numbers::angle("radians", radians)?;
        Ok(axis.map_or([f64::NAN; 4], |axis| parts(Quat::from_axis_angle(axis, angle))))
    })
}

/// The rotation `first`, followed by `second`.
#[unsafe(no_mangle)]
pub extern "C" fn fs_quat_multiply(second: FsQuat, first: FsQuat) -> FsQuat {
    or_nan(|| Ok(parts(quat(second)? * quat(first)?)))
}

/// The rotation that undoes one.
#[unsafe(no_mangle)]
pub extern "C" fn fs_quat_inverse(rotation: FsQuat) -> FsQuat {
    or_nan(|| Ok(parts(quat(rotation)?.inverse())))
}

/// A vector, turned.
#[unsafe(no_mangle)]
pub extern "C" fn fs_quat_rotate(rotation: FsQuat, vector: FsVec3) -> FsVec3 {
    or_nan(|| Ok(numbers::parts(quat(rotation)? * numbers::vector("vector", vector.into())?)))
}
