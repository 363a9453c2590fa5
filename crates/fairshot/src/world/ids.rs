use std::fmt;

use super::Tick;
use crate::math::{mix, scatter};
use crate::schema::{Field, Meaning, word_value};

/// The most players in one match.
pub const MAX_PLAYERS: usize = 128;

/// A seat in a match. A player is not a character: they may own any number of entities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(u8);

impl PlayerId {
    /// The player in this seat, or `None` from [`MAX_PLAYERS`] on.
    pub fn new(index: usize) -> Option<Self> {
        (index < MAX_PLAYERS).then_some(Self(index as u8))
    }

    /// The number of the seat, from 0.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The entity that holds this player's [`Player`](super::Player) fields, and the game's.
    pub fn entity(self) -> EntityId {
        EntityId(u32::from(self.0) + 1)
    }

    pub(crate) fn from_word(word: i32) -> Option<Self> {
        Self::new((word as usize).wrapping_sub(1))
    }

    pub(crate) fn to_word(player: Option<Self>) -> i32 {
        player.map_or(0, |player| i32::from(player.0) + 1)
    }
}

word_value!(
    Option<PlayerId>,
    Field::new(Meaning::Label).between(0, MAX_PLAYERS as i32),
    PlayerId::from_word,
    PlayerId::to_word
);

/// A kind of entity, as returned by [`RulesBuilder::kind`](super::RulesBuilder::kind).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind(pub(crate) u8);

impl Kind {
    /// The entity that each player has from joining to leaving.
    pub const PLAYER: Self = Self(0);
    /// A round in flight.
    pub const PROJECTILE: Self = Self(1);
    /// The one entity, [`EntityId::MATCH`], that holds what belongs to the whole match.
    pub const MATCH: Self = Self(2);
    /// A lift, door or platform of the level.
    pub const MOVER: Self = Self(3);
    pub(crate) const LIMIT: usize = 1 << (u32::BITS - EntityId::SERIAL_BITS);

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// The name of an entity, the same on the server and on every client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(pub(crate) u32);

impl EntityId {
    /// The bits below the kind.
    pub(crate) const SERIAL_BITS: u32 = 26;
    const SERIAL_MASK: u32 = (1 << Self::SERIAL_BITS) - 1;

    /// The entity that exists from the first tick, for a game's match-wide fields.
    pub const MATCH: Self = Self((Kind::MATCH.0 as u32) << Self::SERIAL_BITS);

    /// The entity's kind.
    #[inline]
    pub fn kind(self) -> Kind {
        Kind((self.0 >> Self::SERIAL_BITS) as u8)
    }

    /// The id as a number, which is never 0.
    pub fn to_bits(self) -> u32 {
        self.0
    }

    /// The id of what `cause` makes at `tick`, so that a predicted spawn and the real one match.
    ///
    /// The owner has bits of their own, so an unseen spawn by someone else cannot take the id.
    /// The tick leads, so that new entities mostly land at the end of their table.
    pub(crate) fn caused(
        kind: Kind,
        owner: Option<PlayerId>,
        cause: Option<Self>,
        tick: Tick,
        ordinal: u32,
    ) -> Self {
        let spread = mix(cause.map_or(0, |cause| cause.0.into()), tick.0.into()) as u32;
        let owner = PlayerId::to_word(owner) as u32;
        Self::from_serial(kind, tick.0 << 16 | owner << 8 | spread.wrapping_add(ordinal) & 0xff)
    }

    pub(crate) fn from_serial(kind: Kind, serial: u32) -> Self {
        Self(u32::from(kind.0) << Self::SERIAL_BITS | serial & Self::SERIAL_MASK)
    }

    /// Sixteen bits that differ between ids that are alike.
    #[inline]
    pub(crate) fn scattered(self) -> u16 {
        (scatter(self.0) >> u16::BITS) as u16
    }

    pub(crate) fn serial(self) -> u32 {
        self.0 & Self::SERIAL_MASK
    }
}

impl fmt::Display for EntityId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

word_value!(
    Option<EntityId>,
    Field::new(Meaning::Entity),
    |word| (word != 0).then_some(EntityId(word as u32)),
    |id: Option<EntityId>| id.map_or(0, |id| id.0 as i32)
);
