use std::fmt;

use super::{EntityId, Kind, KindSpec, PlayerId, Rules, State, Table, Transform};
use crate::geometry::Capsule;
use crate::motion::Character;
use crate::schema::{Fields, words_of};

/// One entity of a [`State`], to read.
#[derive(Clone, Copy)]
pub struct Entity<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) spec: &'a KindSpec,
    pub(crate) row: &'a [i32],
}

impl<'a> Entity<'a> {
    /// Its id.
    #[inline]
    pub fn id(self) -> EntityId {
        Table::id_of(self.row)
    }

    /// Its kind.
    pub fn kind(self) -> Kind {
        self.id().kind()
    }

    /// The name that its kind was registered with.
    pub fn kind_name(self) -> &'a str {
        &self.spec.layout.name
    }

    /// The player that it belongs to.
    #[inline]
    pub fn owner(self) -> Option<PlayerId> {
        Table::owner_of(self.row)
    }

    /// Its `T`, if its kind has one.
    #[inline(always)]
    pub fn get<T: Fields>(self) -> Option<T> {
        Some(T::read(&self.row[self.spec.layout.offset::<T>()?..][..const { words_of::<T>() }]))
    }

    /// A living character's shape, as crouched as it now is. It stands on the entity's position.
    #[inline]
    pub fn capsule(self) -> Option<Capsule> {
        let character = self.get::<Character>().filter(|character| character.alive)?;
        Some(self.rules.profile(&character).capsule(character.crouch))
    }

    /// The life that the entity is living, or `None` while it is dead.
    /// What is not a character has one life, for as long as it exists.
    #[inline]
    pub(crate) fn life(self) -> Option<u8> {
        self.get::<Character>().map_or(Some(0), |it| it.alive.then_some(it.life))
    }

    /// This entity in a later state, if it got there by moving, so that the way between is real.
    pub(crate) fn continued_in<'b>(self, later: &'b State) -> Option<Entity<'b>> {
        self.continued_near(later, 0)
    }

    /// The same, found at once if it is in the `likely` row of its table.
    #[inline]
    pub(crate) fn continued_near<'b>(self, later: &'b State, likely: usize) -> Option<Entity<'b>> {
        later.entity_near(self.id(), likely).filter(|later| self.leads_to(*later))
    }

    /// Whether it gets to a later row of its own by moving.
    #[inline]
    pub(crate) fn leads_to(self, later: Entity<'_>) -> bool {
        let is_same = |at| Transform::track(&later.row[at..]) == Transform::track(&self.row[at..]);
        self.spec.layout.offset::<Transform>().is_none_or(is_same)
    }
}

impl fmt::Debug for Entity<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.kind_name(), self.id())
    }
}
