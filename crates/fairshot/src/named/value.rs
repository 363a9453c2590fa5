use super::NameError;
use crate::math::{Aim, Angle, Position, Quat, Vec3};
use crate::schema::{Field, Meaning, Member, Value};

/// The value of a field of any type.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum AnyValue {
    /// A `bool`.
    Flag(bool),
    /// A whole number, a tick, a timer, a weapon, or the index of an enum's variant. An entity is
    /// its [bits](crate::world::EntityId::to_bits), a player is their entity, and none is 0.
    Integer(i64),
    /// An `f32`, or an [`Angle`] in radians. It may be written as an integer.
    Real(f64),
    /// A [`Vec3`], or a [`Position`] in metres.
    Vector([f64; 3]),
    /// A [`Quat`]: x, y, z and w.
    Rotation([f64; 4]),
    /// An [`Aim`]: yaw and pitch, in radians.
    Aim([f64; 2]),
}

/// The words of the widest value, which is a rotation.
type Words = [i32; 4];

impl AnyValue {
    /// What a field of type `T` holds after `value` is written to it. `None` for an array.
    pub fn of<T: Value>(value: T) -> Option<Self> {
        let mut words = Words::default();
        T::FIELD.is_simple().then(|| {
            value.write(&mut words, T::FIELD);
            Self::read(&words, T::FIELD)
        })
    }

    /// What a field of type `T` holds after this is written to it, if that takes no clamping.
    pub fn to<T: Value>(self) -> Option<T> {
        let (words, fitted) = T::FIELD.is_simple().then(|| self.words(T::FIELD))??;
        fitted.then(|| T::read(&words, T::FIELD))
    }

    fn read(words: &[i32], field: Field) -> Self {
        let radians = |index: usize| f64::from(Angle::from_steps(words[index]).radians());
        match (field.meaning, field.words) {
            (Meaning::Flag, _) => Self::Flag(words[0] != 0),
            (Meaning::Real, 1) => Self::Real(f32::read(words, field).into()),
            (Meaning::Real, _) => Self::Vector(<[f32; 3]>::read(words, field).map(f64::from)),
            (Meaning::Place, _) => Self::Vector(Position::read(words, field).metres()),
            (Meaning::Angle, 1) => Self::Real(radians(0)),
            (Meaning::Angle, _) => Self::Aim([0, 1].map(radians)),
            (Meaning::Rotation, _) => {
                Self::Rotation(<[f32; 4]>::from(Quat::read(words, field)).map(f64::from))
            }
            _ if is_unsigned(field) => Self::Integer((words[0] as u32).into()),
            _ => Self::Integer(words[0].into()),
        }
    }

    /// Its words in a field, and whether they took no clamping. `None` if it cannot go there.
    fn words(self, field: Field) -> Option<(Words, bool)> {
        let mut words = Words::default();
        let fitted = match (self, field.meaning, field.words) {
            (Self::Flag(flag), Meaning::Flag, _) => flag.write(&mut words, field),
            (Self::Integer(number), Meaning::Real | Meaning::Angle, 1) => {
                return Self::Real(number as f64).words(field);
            }
            (Self::Integer(number), Meaning::Integer, _) => {
                let word = number.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
                field.store(word, &mut words[0]) && number == i64::from(word)
            }
            (Self::Integer(number), Meaning::Entity | Meaning::Label, _) => {
                // The nearest name to one that is out of range is no better than any other.
                let word = u32::try_from(number).ok()? as i32;
                field.store(word, &mut words[0]).then_some(true)?
            }
            (Self::Real(number), Meaning::Real, 1) => narrow([number])?.write(&mut words, field),
            (Self::Real(radians), Meaning::Angle, 1) => {
                narrow([radians])?.map(Angle::from_radians).write(&mut words, field)
            }
            (Self::Vector(parts), Meaning::Real, 3) => {
                Vec3::from(narrow(parts)?).write(&mut words, field)
            }
            (Self::Vector(metres), Meaning::Place, _) => {
                Position::checked(metres)?.write(&mut words, field)
            }
            (Self::Rotation(parts), Meaning::Rotation, _) => {
                Quat::from(narrow(parts)?).write(&mut words, field)
            }
            (Self::Aim(radians), Meaning::Angle, 2) => {
                let [yaw, pitch] = narrow(radians)?;
                Aim::from_radians(yaw, pitch).write(&mut words, field)
            }
            _ => return None,
        };
        Some((words, fitted))
    }
}

fn is_unsigned(field: Field) -> bool {
    matches!(field.meaning, Meaning::Entity | Meaning::Label)
}

fn narrow<const N: usize>(numbers: [f64; N]) -> Option<[f32; N]> {
    Some(numbers.map(|number| number as f32)).filter(|all| all.iter().all(|it| it.is_finite()))
}

/// A value that is known to suit a field, and where it goes.
pub(super) struct Patch {
    start: usize,
    length: usize,
    words: Words,
    /// Whether it took no clamping.
    pub fitted: bool,
}

impl Patch {
    pub fn apply(&self, row: &mut [i32]) {
        row[self.start..][..self.length].copy_from_slice(&self.words[..self.length]);
    }
}

impl Member {
    pub(super) fn read(&self, row: &[i32]) -> AnyValue {
        AnyValue::read(&row[self.start..], self.field)
    }

    /// Clamps a number that is out of range.
    pub(super) fn patch(&self, value: AnyValue) -> Result<Patch, NameError> {
        let (words, fitted) = value.words(self.field).ok_or_else(|| self.refusal(value))?;
        Ok(Patch { start: self.start, length: self.field.words, words, fitted })
    }

    /// Refuses a number that is out of range.
    pub(super) fn exact_patch(&self, value: AnyValue) -> Result<Patch, NameError> {
        Some(self.patch(value)?).filter(|patch| patch.fitted).ok_or_else(|| self.refusal(value))
    }

    #[cold]
    fn refusal(&self, value: AnyValue) -> NameError {
        let Field { meaning, words, low, high, step, .. } = self.field;
        let [low, high] = [low, high].map(|end| f64::from(end) * f64::from(step));
        let wanted = match (meaning, words) {
            (Meaning::Flag, _) => "a flag".to_owned(),
            (Meaning::Real, 1) => format!("a number from {low} to {high}"),
            (Meaning::Real, _) => format!("a vector whose parts are from {low} to {high}"),
            (Meaning::Place, _) => format!("a vector within {} m of 0", Position::REACH),
            (Meaning::Angle, 1) => "a finite angle".to_owned(),
            (Meaning::Angle, _) => "a finite aim".to_owned(),
            (Meaning::Rotation, _) => "a finite rotation".to_owned(),
            _ if is_unsigned(self.field) && low < 0.0 => "an unsigned 32-bit integer".to_owned(),
            _ => format!("an integer from {low} to {high}"),
        };
        NameError::BadValue(format!("{} cannot hold {value:?}; it takes {wanted}", self.name))
    }
}
