use super::Value;

/// Who is sent a field or an event. The server always has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Audience {
    /// Every client.
    All,
    /// The owner and their team.
    Team,
    /// The player who owns the entity.
    Owner,
    /// No client.
    Server,
}

/// What a field's words stand for, where that changes how they are handled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Flag,
    Integer,
    Real,
    Place,
    Angle,
    Rotation,
    Entity,
    /// A name or a counter: nothing lies between two values.
    Label,
    /// Never sent, because the receiver works it out from the other fields.
    Derived,
}

/// The description of one field. [`Fields`](super::Fields) explains the options.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub(crate) name: &'static str,
    pub(crate) meaning: Meaning,
    /// Suffixes that name the words of a compound value. Words without one are numbered.
    pub(crate) lanes: &'static [&'static str],
    pub(crate) words: usize,
    pub(crate) low: i32,
    pub(crate) high: i32,
    pub(crate) step: f32,
    pub(crate) interpolated: bool,
    pub(crate) audience: Audience,
    /// Whether it may be reached by name.
    pub(crate) public: bool,
}

impl Field {
    /// About a millimetre, or a millimetre a second.
    const DEFAULT_STEP: f32 = 1.0 / 1024.0;

    /// A field of type `T`, with that type's defaults.
    pub const fn of<T: Value>() -> Self {
        T::FIELD
    }

    /// Sets the grid of an `f32` or `Vec3`. Call it before [`range`](Self::range).
    pub const fn step(self, step: f32) -> Self {
        assert!(matches!(self.meaning, Meaning::Real), "only f32 and Vec3 fields have a step");
        assert!(step > 0.0 && step.is_finite(), "a step must be above 0");
        Self { step, ..self }
    }

    /// Narrows a number, or each part of a `Vec3`, to this range, ends included.
    pub const fn range(self, low: f64, high: f64) -> Self {
        assert!(
            matches!(self.meaning, Meaning::Integer | Meaning::Real),
            "only number and Vec3 fields have a range"
        );
        let low = (low / self.step as f64).round() as i32;
        let high = (high / self.step as f64).round() as i32;
        self.between(
            if low > self.low { low } else { self.low },
            if high < self.high { high } else { self.high },
        )
    }

    /// Has the field drawn and rewound smoothly between snapshots.
    pub const fn interpolate(self) -> Self {
        use Meaning::{Angle, Integer, Place, Real, Rotation};
        assert!(
            matches!(self.meaning, Integer | Real | Place | Angle | Rotation),
            "nothing lies between two values of this type"
        );
        Self { interpolated: true, ..self }
    }

    /// Restricts who is sent the field.
    pub const fn audience(self, audience: Audience) -> Self {
        Self { audience, ..self }
    }

    #[doc(hidden)]
    pub const fn member(self, name: &'static str, public: bool) -> Self {
        Self { name, public, ..self }
    }

    #[doc(hidden)]
    #[inline]
    pub const fn words(self) -> usize {
        self.words
    }

    #[doc(hidden)]
    pub const fn one_of(variants: usize) -> Self {
        Self::new(Meaning::Label).between(0, variants as i32 - 1)
    }

    pub(crate) const fn new(meaning: Meaning) -> Self {
        Self {
            name: "",
            meaning,
            lanes: &[],
            words: 1,
            low: i32::MIN,
            high: i32::MAX,
            step: if matches!(meaning, Meaning::Real) { Self::DEFAULT_STEP } else { 1.0 },
            interpolated: false,
            audience: Audience::All,
            public: true,
        }
    }

    pub(crate) const fn between(self, low: i32, high: i32) -> Self {
        Self { low, high, ..self }
    }

    pub(crate) const fn lanes(self, lanes: &'static [&'static str]) -> Self {
        Self { lanes, words: lanes.len(), ..self }
    }

    pub(crate) const fn derived(self) -> Self {
        Self { meaning: Meaning::Derived, ..self }
    }

    pub(crate) const fn repeated(self, times: usize) -> Self {
        Self { lanes: &[], words: self.words * times, ..self }
    }

    /// Whether it is one number, vector, aim or rotation, and not an array or something stranger.
    pub(crate) fn is_simple(self) -> bool {
        let is_compound = matches!(
            (self.meaning, self.lanes.len()),
            (Meaning::Real | Meaning::Place, 3) | (Meaning::Angle, 2) | (Meaning::Rotation, 4)
        );
        is_compound || (self.words == 1 && self.meaning != Meaning::Derived)
    }

    /// Stores one word, clamped. False if it did not fit.
    #[inline]
    pub(crate) fn store(self, value: i32, word: &mut i32) -> bool {
        *word = value.max(self.low).min(self.high);
        *word == value
    }
}
