//! Fields, events and commands that are known only at run time: for a scripting language, an
//! editor or an inspector.
//!
//! A [`Part`] stands in for a struct, and gives the same words, packets and fingerprint as a struct
//! with its names. A field is named after its part, as in `Transform.position`. The `pub` fields of
//! `pub` structs can be named too, apart from arrays.
//!
//! ```
//! use fairshot::named::{AnyValue, Part};
//! use fairshot::schema::Field;
//! use fairshot::world::{EntityId, Hooks, Kind, Rules, Settings, World};
//!
//! struct Breeze;
//!
//! impl Hooks for Breeze {
//!     fn started(&self, world: &mut World<'_>) {
//!         world.set_value(EntityId::MATCH, "Weather.wind", AnyValue::Real(2.5)).unwrap();
//!     }
//! }
//!
//! let weather = Part::new("Weather").with("wind", Field::of::<f32>().range(0.0, 40.0));
//! let mut rules = Rules::builder(Settings::default());
//! rules.extend_part(Kind::MATCH, &weather).hooks(Breeze);
//! ```

mod access;
mod declaring;
mod messages;
mod value;

pub use declaring::Part;
pub use value::AnyValue;

use crate::schema::{Layout, Member};

/// Why something could not be reached by name. Nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NameError {
    /// Nothing has that name.
    #[error("{0}")]
    Unknown(String),
    /// The value is of another type, is not finite, or does not fit.
    #[error("{0}")]
    BadValue(String),
}

impl Layout {
    fn member(&self, name: &str) -> Result<&Member, NameError> {
        let member = self.members.iter().find(|member| member.name == name);
        member.ok_or_else(|| self.lacks(name, self.members.iter().map(|it| it.name.as_str())))
    }

    #[cold]
    fn lacks<'a>(&self, name: &str, names: impl Iterator<Item = &'a str>) -> NameError {
        let names = names.collect::<Vec<_>>().join(", ");
        NameError::Unknown(format!("{:?} has no field {name:?}; it has [{names}]", self.name))
    }
}
