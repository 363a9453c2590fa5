use wide::f32x4;

use super::{Field, Meaning};
use crate::math::{Aim, Angle, Position, Quat, Vec3, round, round_lanes};

/// A type that a field may have.
///
/// These are `bool`, `u8`, `u16`, `i32`, `f32`, [`Vec3`], [`Position`], [`Quat`], [`Angle`],
/// [`Aim`], [`Tick`](crate::world::Tick), [`Timer`](crate::world::Timer),
/// [`WeaponId`](crate::weapons::WeaponId), an `Option` of [`EntityId`](crate::world::EntityId) or
/// [`PlayerId`](crate::world::PlayerId), and arrays of any of them.
///
/// Derive it for an enum whose variants hold nothing. A new field has the first variant.
///
/// ```
/// #[derive(Clone, Copy, fairshot::schema::Value)]
/// enum Stance {
///     Standing,
///     Prone,
/// }
/// ```
pub trait Value: Copy {
    #[doc(hidden)]
    const FIELD: Field;

    #[doc(hidden)]
    fn read(words: &[i32], field: Field) -> Self;

    #[doc(hidden)]
    fn write(self, words: &mut [i32], field: Field) -> bool;
}

/// Implements [`Value`] for a type that is one word, from its two conversions.
macro_rules! word_value {
    ($type:ty, $field:expr, $from_word:expr, $to_word:expr) => {
        impl $crate::schema::Value for $type {
            const FIELD: $crate::schema::Field = $field;

            #[inline]
            fn read(words: &[i32], _: $crate::schema::Field) -> Self {
                $from_word(words[0])
            }

            #[inline]
            fn write(self, words: &mut [i32], field: $crate::schema::Field) -> bool {
                field.store($to_word(self), &mut words[0])
            }
        }
    };
}
pub(crate) use word_value;

const INTEGER: Field = Field::new(Meaning::Integer);
const HALF_TURN: i32 = 1 << (Angle::BITS - 1);
const ANGLE: Field = Field::new(Meaning::Angle).between(-HALF_TURN, HALF_TURN - 1);
const XYZ: &[&str] = &["x", "y", "z"];

word_value!(bool, Field::new(Meaning::Flag).between(0, 1), |word| word != 0, i32::from);
word_value!(u8, INTEGER.between(0, u8::MAX as i32), |word| word as u8, i32::from);
word_value!(u16, INTEGER.between(0, u16::MAX as i32), |word| word as u16, i32::from);
word_value!(i32, INTEGER, i32::from, i32::from);
word_value!(Angle, ANGLE, Angle::from_steps, Angle::steps);

impl Value for f32 {
    const FIELD: Field = Field::new(Meaning::Real);

    #[inline]
    fn read(words: &[i32], field: Field) -> Self {
        words[0] as f32 * field.step
    }

    #[inline]
    fn write(self, words: &mut [i32], field: Field) -> bool {
        field.store(round(self / field.step), &mut words[0]) & self.is_finite()
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    const FIELD: Field = T::FIELD.repeated(N);

    #[inline]
    fn read(words: &[i32], field: Field) -> Self {
        std::array::from_fn(|index| T::read(&words[index * T::FIELD.words..], field))
    }

    #[inline]
    fn write(self, words: &mut [i32], field: Field) -> bool {
        let mut fitted = true;
        for (index, item) in self.into_iter().enumerate() {
            fitted &= item.write(&mut words[index * T::FIELD.words..], field);
        }
        fitted
    }
}

/// Implements [`Value`] for a type that is stored as an array of simpler values.
macro_rules! compound_value {
    ($type:ty, $array:ty, $field:expr, $from_array:expr, $to_array:expr) => {
        impl Value for $type {
            const FIELD: Field = $field;

            #[inline]
            fn read(words: &[i32], field: Field) -> Self {
                $from_array(<$array>::read(words, field))
            }

            #[inline]
            fn write(self, words: &mut [i32], field: Field) -> bool {
                $to_array(self).write(words, field)
            }
        }
    };
}

impl Value for Vec3 {
    const FIELD: Field = f32::FIELD.lanes(XYZ);

    #[inline]
    fn read(words: &[i32], field: Field) -> Self {
        <[f32; 3]>::read(words, field).into()
    }

    #[inline]
    fn write(self, words: &mut [i32], field: Field) -> bool {
        let parts = f32x4::from([self.x, self.y, self.z, self.z]);
        let [x, y, z, _] = round_lanes(parts / field.step).to_array();
        [x, y, z].write(words, field) & parts.is_finite().all()
    }
}

compound_value!(
    Position,
    [i32; 3],
    Field::new(Meaning::Place).lanes(XYZ),
    Position,
    |position: Position| position.0
);
compound_value!(
    Aim,
    [Angle; 2],
    ANGLE.lanes(&["yaw", "pitch"]),
    |[yaw, pitch]: [Angle; 2]| Aim { yaw, pitch },
    |aim: Aim| [aim.yaw, aim.pitch]
);
compound_value!(
    Quat,
    [i32; 4],
    Field::new(Meaning::Rotation).lanes(&["x", "y", "z", "w"]).between(-Quat::STEPS, Quat::STEPS),
    Quat::from_steps,
    Quat::steps
);
