//! The fields of entities and of the input.

use super::{AnyValue, NameError};
use crate::bodies::{self, Collider};
use crate::client::Client;
use crate::schema::Fields;
use crate::world::{Entity, EntityId, Kind, OverflowCause, PlayerId, Rules, Transform, World};

impl Rules {
    /// The kind that was registered with this name. The built-in ones are `player`, `projectile`,
    /// `match` and `mover`.
    pub fn kind(&self, name: &str) -> Option<Kind> {
        self.kinds().find(|(_, spec)| spec.layout.name == name).map(|(kind, _)| kind)
    }
}

impl<'a> Entity<'a> {
    /// One field, such as `Character.velocity`.
    pub fn value(self, name: &str) -> Result<AnyValue, NameError> {
        Ok(self.spec.layout.member(name)?.read(self.row))
    }

    /// Every field that can be named.
    pub fn values(self) -> impl Iterator<Item = (&'a str, AnyValue)> {
        self.spec.layout.members.iter().map(move |it| (it.name.as_str(), it.read(self.row)))
    }
}

impl World<'_> {
    /// As [`set`](Self::set), for one field.
    pub fn set_value(
        &mut self,
        id: EntityId,
        name: &str,
        value: AnyValue,
    ) -> Result<(), NameError> {
        let gone = || NameError::Unknown(format!("there is no entity {id}"));
        let spec = self.entity(id).ok_or_else(gone)?.spec;
        let patch = spec.layout.member(name)?.patch(value)?;
        let is_of = |part| name.split('.').next() == Some(part);
        let disturbs = spec.has::<Collider>() && (is_of(Transform::NAME) || is_of(Collider::NAME));
        if disturbs {
            bodies::disturb(self, id);
        }
        patch.apply(self.state.row_mut(id).ok_or_else(gone)?);
        if !patch.fitted {
            self.overflow(id, OverflowCause::Range);
        }
        if disturbs {
            bodies::disturb(self, id);
        }
        Ok(())
    }

    /// As [`input`](Self::input), for one field.
    pub fn input_value(&self, player: PlayerId, name: &str) -> Result<Option<AnyValue>, NameError> {
        let member = self.rules.input.member(name)?;
        let input = self.record.input(player).filter(|input| !input.guessed);
        Ok(input.map(|input| member.read(&input.words)))
    }
}

impl Client {
    /// As [`set_input`](Self::set_input), for one field. A value out of range is refused.
    pub fn set_input_value(&mut self, name: &str, value: AnyValue) -> Result<(), NameError> {
        let patch = self.view().rules().input.member(name)?.exact_patch(value)?;
        self.change_input(|words| patch.apply(words));
        Ok(())
    }
}
