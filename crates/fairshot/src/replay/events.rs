//! Events, each against the last of its kind in the chunk.

use super::changes;
use super::error::{Outcome, corrupt};
use super::format;
use crate::world::{EntityId, Event, MAX_MESSAGE_WORDS, Message, PlayerId, Tick};

type Words = [i32; MAX_MESSAGE_WORDS];

/// The last words of each kind of event.
pub(super) struct Messages(Vec<Words>);

impl Messages {
    pub fn new(kinds: usize) -> Self {
        Self(vec![Words::default(); kinds])
    }

    pub fn store(&mut self, message: &Message) -> format::Message {
        (message.index, changes::update(&mut self.0[usize::from(message.index)], &message.words))
    }

    /// The index of its schema, and its words.
    pub fn restore(&mut self, (kind, changes): &format::Message) -> Outcome<(usize, &Words)> {
        let kind = usize::from(*kind);
        let words = self.0.get_mut(kind).ok_or_else(|| corrupt("an event is of no known kind"))?;
        changes::apply(words, changes)?;
        Ok((kind, words))
    }
}

impl format::Event {
    pub fn of(event: &Event, messages: &mut Messages) -> Self {
        Self {
            source: event.source.0,
            owner: PlayerId::to_word(event.owner) as u8,
            command_age: event.commanded.then(|| event.tick - event.cause_tick),
            ordinal: event.ordinal,
            message: messages.store(&event.message),
        }
    }

    pub fn restore(&self, tick: Tick, message: Message) -> Event {
        Event {
            tick,
            cause_tick: tick + self.command_age.unwrap_or(0).wrapping_neg(),
            commanded: self.command_age.is_some(),
            ordinal: self.ordinal,
            source: EntityId(self.source),
            owner: PlayerId::from_word(self.owner.into()),
            message,
        }
    }
}
