//! From the words of a file's schema to those of today's structs, field by field and by name.
//!
//! So a struct may gain, lose or reorder fields, or change their steps, and old files still open.

use std::sync::Arc;

use super::ReplayError;
use super::error::Outcome;
use super::format::{Description, Field, Schema};
use super::states::Frames;
use crate::schema::{Layout, Slot};
use crate::world::{EntityId, MAX_ENTITY_WORDS, Message, Rules, State};

/// An entity or an event as the file has it, whatever game it is from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Named<'a> {
    /// The name of its kind.
    pub kind: &'a str,
    /// The entity, or the source of the event.
    pub entity: EntityId,
    /// Such as `Transform.position.x`, in metres, radians or the field's own units.
    pub fields: Vec<(&'a str, f64)>,
}

impl Schema {
    pub fn name_words(&self, entity: EntityId, words: &[i32]) -> Named<'_> {
        let fields = self.fields.iter().zip(words).map(|(it, word)| (&*it.name, it.value(*word)));
        Named { kind: &self.name, entity, fields: fields.collect() }
    }
}

impl Field {
    fn value(&self, word: i32) -> f64 {
        if self.names_entity { (word as u32).into() } else { f64::from(word) * self.step }
    }
}

/// For each word of a layout, the stored word that it comes from and what to multiply that by.
struct Sources(Vec<Option<(usize, f64)>>);

impl Sources {
    fn new(stored: &Schema, layout: &Layout) -> Self {
        let source = |slot: &Slot| {
            let index = stored.fields.iter().position(|field| field.name == slot.name)?;
            Some((index, stored.fields[index].step / slot.value(1)))
        };
        Self(layout.slots.iter().map(source).collect())
    }

    fn fill(&self, stored: &[i32], layout: &Layout, words: &mut [i32]) {
        for ((word, slot), source) in words.iter_mut().zip(&layout.slots).zip(&self.0) {
            let value = source.map_or(0, |(index, scale)| match scale {
                1.0 => stored[index],
                _ => (f64::from(stored[index]) * scale).round() as i32,
            });
            *word = value.clamp(slot.low, slot.high);
        }
    }
}

pub(super) struct Mapping {
    pub rules: Arc<Rules>,
    kinds: Vec<Sources>,
    /// For each stored kind of event, its index in the rules, if they have it.
    events: Vec<Option<(usize, Sources)>>,
}

impl Mapping {
    pub fn new(stored: &Description, rules: &Arc<Rules>) -> Outcome<Self> {
        // An id holds its kind's place in the list, so that much cannot be mapped.
        for (index, kind) in stored.kinds.iter().enumerate() {
            if rules.kinds.get(index).is_none_or(|spec| spec.layout.name != kind.name) {
                let name = &kind.name;
                let cause =
                    format!("its kind number {index} is {name:?}, and that of the rules is not");
                return Err(ReplayError::Incompatible(cause));
            }
        }
        let event = |stored: &Schema| {
            let index = rules.events.iter().position(|known| known.layout.name == stored.name)?;
            Some((index, Sources::new(stored, &rules.events[index].layout)))
        };
        let kinds = stored.kinds.iter().zip(&rules.kinds);
        Ok(Self {
            rules: rules.clone(),
            kinds: kinds.map(|(stored, spec)| Sources::new(stored, &spec.layout)).collect(),
            events: stored.events.iter().map(event).collect(),
        })
    }

    pub fn fill_state(&self, frames: &Frames, state: &mut State) {
        for (kind, (rows, sources)) in frames.tables.iter().zip(&self.kinds).enumerate() {
            let (table, layout) = (&mut state.tables[kind], &self.rules.kinds[kind].layout);
            let buffer = &mut [0; MAX_ENTITY_WORDS][..layout.slots.len()];
            table.clear();
            for row in rows.iter() {
                sources.fill(row, layout, buffer);
                buffer[0] = row[0];
                table.push(buffer);
            }
        }
    }

    /// `None` for a kind of event that the rules do not have.
    pub fn message(&self, kind: usize, stored: &[i32]) -> Option<Message> {
        let (index, sources) = self.events.get(kind)?.as_ref()?;
        let mut message = Message::blank(&self.rules.events, *index)?;
        sources.fill(stored, &self.rules.events[*index].layout, &mut message.words);
        Some(message)
    }
}
