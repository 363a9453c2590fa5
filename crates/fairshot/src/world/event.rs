use std::any::TypeId;

use super::{EntityId, PlayerId, Rules, Tick};
use crate::math::{Angle, mix};
use crate::schema::{Audience, Fields, Layout, Meaning, Value};

/// The most words in an event or a command.
pub(crate) const MAX_MESSAGE_WORDS: usize = 24;

/// A registered type of event or command.
#[derive(Clone, Debug)]
pub(crate) struct MessageType {
    pub id: TypeId,
    pub layout: Layout,
    pub audience: Audience,
}

impl MessageType {
    pub fn of<T: Fields>(audience: Audience) -> Self {
        Self { id: TypeId::of::<T>(), layout: Layout::of::<T>(), audience }
    }
}

/// A value of one of the game's command or event types.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Message {
    /// The type's place in its list in the rules.
    pub(crate) index: u8,
    type_id: TypeId,
    pub(crate) words: [i32; MAX_MESSAGE_WORDS],
}

impl Message {
    /// The value, if it is a `T`.
    pub fn get<T: Fields>(&self) -> Option<T> {
        (self.type_id == TypeId::of::<T>()).then(|| T::read(&self.words))
    }

    pub(crate) fn new<T: Fields>(types: &[MessageType], value: &T) -> Option<Self> {
        let index = types.iter().position(|known| known.id == TypeId::of::<T>())?;
        let (type_id, words) = (TypeId::of::<T>(), [0; MAX_MESSAGE_WORDS]);
        let mut message = Self { index: index as u8, type_id, words };
        value.write(&mut message.words);
        Some(message)
    }

    /// Whether a registered value is stored with nothing clamped.
    pub(crate) fn fits<T: Fields>(value: &T) -> bool {
        value.write(&mut [0; MAX_MESSAGE_WORDS])
    }

    pub(crate) fn blank(types: &[MessageType], index: usize) -> Option<Self> {
        let known = types.get(index)?;
        let mut words = [0; MAX_MESSAGE_WORDS];
        known.layout.fill_blank(&mut words);
        Some(Self { index: index as u8, type_id: known.id, words })
    }
}

/// Something that happened in a tick and that a game may want to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub(crate) tick: Tick,
    pub(crate) cause_tick: Tick,
    /// Whether a command is behind it. If not, a replay may move it to another tick.
    pub(crate) commanded: bool,
    /// Tells apart events of one type, source and cause.
    pub(crate) ordinal: u16,
    pub(crate) source: EntityId,
    pub(crate) owner: Option<PlayerId>,
    pub(crate) message: Message,
}

/// What a predicted event and the server's have in common if they are the same event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EventKey(u64);

impl Event {
    /// The event's fields, if it is a `T`.
    pub fn get<T: Fields>(&self) -> Option<T> {
        self.message.get()
    }

    /// The tick in which it happened.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The tick of the command behind it, or else its own. With the source, this names a shot.
    pub fn cause_tick(&self) -> Tick {
        self.cause_tick
    }

    /// The entity that it came from.
    pub fn source(&self) -> EntityId {
        self.source
    }

    /// Who owned the source.
    pub fn owner(&self) -> Option<PlayerId> {
        self.owner
    }

    /// Numbers may differ a little between prediction and truth, but a hit on someone else is
    /// another event. So the key takes in the entities that the event names, and no other field.
    pub(crate) fn key(&self, rules: &Rules) -> EventKey {
        let slots = &rules.events[usize::from(self.message.index)].layout.slots;
        let named = slots
            .iter()
            .zip(self.message.words)
            .filter(|(slot, _)| slot.meaning == Meaning::Entity && slot.audience == Audience::All);
        let command = if self.commanded { self.cause_tick.0 } else { 0 };
        let identity = [self.message.index.into(), self.source.0, command, self.ordinal.into()];
        let words = identity.into_iter().chain(named.map(|(_, word)| word as u32));
        EventKey(words.fold(0, |hash, word| mix(hash, word.into())))
    }
}

/// Event: the source was teleported or respawned. Its owner should turn their camera.
#[derive(Clone, Copy, Debug, PartialEq, Fields)]
#[non_exhaustive]
pub struct Warped {
    /// The way that the destination faces.
    pub yaw: Angle,
}

/// Event: something done by or to the source went past a limit.
#[derive(Clone, Copy, Debug, PartialEq, Fields)]
#[non_exhaustive]
pub struct Overflow {
    /// Which limit.
    pub cause: OverflowCause,
}

/// The limits that an [`Overflow`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Value)]
#[non_exhaustive]
pub enum OverflowCause {
    /// A value was outside its field's range, and was clamped.
    Range,
    /// There were too many of something, so a spawn, a shot or a blast did not happen.
    Count,
}
