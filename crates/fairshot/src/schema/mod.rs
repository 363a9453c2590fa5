//! How a game describes its state, input, commands and events.
//!
//! Everything is stored as 32-bit integer words. A [`Field`] says how a value maps onto words,
//! and coding, hashing, interpolation and secrecy all work from that description.

mod field;
mod layout;
mod value;

pub use fairshot_derive::{Fields, Value};
pub(crate) use field::Meaning;
pub use field::{Audience, Field};
pub use layout::SchemaError;
pub(crate) use layout::{Layout, Member, Slot};
pub use value::Value;
pub(crate) use value::word_value;

/// A struct that Fairshot can store and send. Derive it.
///
/// ```
/// use fairshot::schema::Fields;
///
/// #[derive(Fields)]
/// struct Turret {
///     #[field(range = 0..=200)]
///     health: i32,
///     #[field(range = 0.0..=1.0, step = 0.01, interpolate)]
///     heat: f32,
///     #[field(audience = Team)]
///     ammunition: u8,
/// }
/// ```
///
/// | Attribute | Meaning | Default |
/// |---|---|---|
/// | `range = low..=high` | Values outside are clamped, and reported | all that the type holds |
/// | `step = size` | The grid that an `f32` or `Vec3` is rounded to | 1/1024 |
/// | `interpolate` | Drawn and rewound smoothly between snapshots | snapped |
/// | `audience = Team` | Who is sent it; others read zero. See [`Audience`] | `All` |
///
/// A field may have any type that is a [`Value`].
pub trait Fields: Sized + 'static {
    /// The struct's name, for messages.
    const NAME: &'static str;
    /// Its fields, in order.
    const FIELDS: &'static [Field];

    /// Builds the struct from the start of `words`.
    #[doc(hidden)]
    fn read(words: &[i32]) -> Self;

    /// Rounds the struct into the start of `words`. False if a value had to be clamped.
    #[doc(hidden)]
    fn write(&self, words: &mut [i32]) -> bool;
}

/// How many words a struct takes.
pub(crate) const fn words_of<T: Fields>() -> usize {
    let (mut words, mut index) = (0, 0);
    while index < T::FIELDS.len() {
        words += T::FIELDS[index].words();
        index += 1;
    }
    words
}
