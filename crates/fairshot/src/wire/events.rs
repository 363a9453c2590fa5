//! Events, each coded against the one before it and the entities that it names.

use super::bits::{ensure, width};
use super::{BASE_REACH, Decoded, PacketError, Reader, Tracks, Writer, fields};
use crate::schema::{Layout, Meaning};
use crate::world::{EntityId, Event, Message, PlayerId, Rules, Table, Tick, Transform};

const OWNER_BITS: u32 = 8;

/// A row that the receiver is known to hold, by which an event can name its entity.
#[derive(Clone, Copy)]
pub(crate) struct Known<'a> {
    pub tag: u32,
    /// In snapshots.
    pub age: u32,
    pub row: &'a [i32],
}

/// What both sides remember as they go through the events of one snapshot.
pub(super) struct Context<'a> {
    rules: &'a Rules,
    tick: Tick,
    /// The least age of any base.
    newest_base: u32,
    tag_bits: u32,
    last: Option<Event>,
    /// The last message of each of a few types: most events are shots and their impacts.
    messages: [Option<Message>; 4],
    /// Where the last entity to be named was. A place in an event is seldom far from it.
    anchor: [i32; 3],
}

impl<'a> Context<'a> {
    pub fn new(rules: &'a Rules, tick: Tick, newest_base: u32, tag_bits: u32) -> Self {
        let (last, messages, anchor) = Default::default();
        Self { rules, tick, newest_base, tag_bits, last, messages, anchor }
    }

    pub fn write<'b>(
        &mut self,
        writer: &mut Writer<'_>,
        event: &Event,
        known: impl Fn(EntityId) -> Option<Known<'b>>,
    ) {
        let cause = |it: &Event| (it.tick, it.commanded, it.cause_tick, it.source, it.owner);
        if !writer.flag(self.last.as_ref().is_some_and(|last| cause(last) == cause(event))) {
            writer.small((self.tick - event.tick) as u32);
            if writer.flag(event.commanded) {
                writer.signed(event.cause_tick - event.tick);
            }
            let source = known(event.source);
            self.write_entity(writer, event.source, source);
            if writer.flag(event.owner != source.and_then(|it| Table::owner_of(it.row))) {
                writer.bits(PlayerId::to_word(event.owner) as u32, OWNER_BITS);
            }
        }
        writer.small(event.ordinal.into());

        let Message { index, words, .. } = &event.message;
        writer.bits((*index).into(), width(self.rules.events.len() as u32 - 1));
        let layout = &self.rules.events[usize::from(*index)].layout;
        let Some(mut guess) = self.likely_message((*index).into()) else { return };
        for word in named(layout) {
            guess.words[word] = words[word];
            if writer.flag(words[word] != 0) {
                let id = EntityId(words[word] as u32);
                self.write_entity(writer, id, known(id));
            }
        }
        self.guess_places(layout, &mut guess);
        fields::write(writer, layout, &guess.words, words);
        self.remember(event);
    }

    pub fn read(&mut self, reader: &mut Reader<'_>, tracks: &Tracks) -> Decoded<Event> {
        let (tick, commanded, cause_tick, source, owner) = if reader.flag()? {
            let last = self.last.ok_or(PacketError::Malformed)?;
            (last.tick, last.commanded, last.cause_tick, last.source, last.owner)
        } else {
            let tick = self.tick + (reader.small()? as i32).wrapping_neg();
            let commanded = reader.flag()?;
            let cause_tick = if commanded { tick + reader.signed()? } else { tick };
            let (source, mut owner) = self.read_entity(reader, tracks)?;
            if reader.flag()? {
                owner = PlayerId::from_word(reader.bits(OWNER_BITS)? as i32);
            }
            (tick, commanded, cause_tick, source, owner)
        };
        let ordinal = reader.count(u16::MAX.into())? as u16;

        let index = reader.bits(width(self.rules.events.len() as u32 - 1))? as usize;
        let mut message = self.likely_message(index).ok_or(PacketError::Malformed)?;
        let layout = &self.rules.events[index].layout;
        for word in named(layout) {
            let id = if reader.flag()? { self.read_entity(reader, tracks)?.0.to_bits() } else { 0 };
            message.words[word] = id as i32;
        }
        self.guess_places(layout, &mut message);
        fields::read(reader, layout, &mut message.words)?;
        let event = Event { tick, cause_tick, commanded, ordinal, source, owner, message };
        self.remember(&event);
        Ok(event)
    }

    fn write_entity(&mut self, writer: &mut Writer<'_>, id: EntityId, known: Option<Known<'_>>) {
        writer.flag(known.is_some());
        let Some(Known { tag, age, row }) = known else {
            return writer.bits(id.to_bits(), u32::BITS);
        };
        writer.bits(tag, self.tag_bits);
        writer.small(age - self.newest_base);
        self.anchor_at(row);
    }

    /// The entity and, if the receiver holds it, its owner.
    fn read_entity(
        &mut self,
        reader: &mut Reader<'_>,
        tracks: &Tracks,
    ) -> Decoded<(EntityId, Option<PlayerId>)> {
        if !reader.flag()? {
            return Ok((EntityId(reader.bits(u32::BITS)?), None));
        }
        let tag = reader.bits(self.tag_bits)?;
        let age = self.newest_base.saturating_add(reader.small()?);
        ensure(age < BASE_REACH)?;
        let row = tracks.base(tag, self.tick, age, self.rules)?.row;
        self.anchor_at(row);
        Ok((Table::id_of(row), Table::owner_of(row)))
    }

    fn anchor_at(&mut self, row: &[i32]) {
        let layout = &self.rules.kinds[Table::id_of(row).kind().index()].layout;
        if let Some(place) = layout.offset::<Transform>().and_then(|at| row[at..].first_chunk()) {
            self.anchor = *place;
        }
    }

    fn likely_message(&self, index: usize) -> Option<Message> {
        let last = self.messages[index % self.messages.len()];
        last.filter(|last| usize::from(last.index) == index)
            .or_else(|| Message::blank(&self.rules.events, index))
    }

    /// A place that is secret from the receiver is zero, so only public ones are guessed.
    fn guess_places(&self, layout: &Layout, guess: &mut Message) {
        for field in
            layout.lively.iter().filter(|field| layout.slots[field.start].is_public_place())
        {
            guess.words[field.clone()].as_chunks_mut().0.fill(self.anchor);
        }
    }

    fn remember(&mut self, event: &Event) {
        self.last = Some(*event);
        self.messages[usize::from(event.message.index) % self.messages.len()] = Some(event.message);
    }
}

/// The words that name an entity.
fn named(layout: &Layout) -> impl Iterator<Item = usize> {
    layout.steady.iter().copied().filter(|&word| layout.slots[word].meaning == Meaning::Entity)
}
