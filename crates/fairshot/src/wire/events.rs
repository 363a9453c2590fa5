//! Events. Each names its entities by their tags, and has its places coded against theirs.

use super::bits::{Clip, Clips, ensure, width};
use super::{BASE_REACH, Decoded, PacketError, Reader, Tracks, Writer, fields};
use crate::schema::Layout;
use crate::world::{EntityId, Event, Message, PlayerId, Rules, Table, Tick, Transform};

const OWNER_BITS: u32 = 8;

/// The entities of an event that may go by their tags: its source, and the first two that it names.
pub(crate) const MAX_MENTIONS: usize = 3;

/// A row that is this many snapshots older than the receiver's newest is no anchor. It would be a poor
/// guess at a place, and a coding of the event that few others share.
const STALE: u32 = 7;

/// A row that the receiver is known to hold, by which an event can name its entity.
#[derive(Clone, Copy)]
pub(crate) struct Known {
    pub tag: u32,
    /// In snapshots.
    pub age: u32,
}

/// How one receiver is told of one event.
#[derive(Clone, Copy)]
pub(crate) struct Telling {
    /// In the order of [`mentions`].
    pub known: [Option<Known>; MAX_MENTIONS],
    /// The source's owner in its known row.
    pub likely_owner: Option<PlayerId>,
    /// From [`Clips::message`], with the [anchor](anchor_of) of those.
    pub message: Clip,
}

/// The last of the known rows that is not stale, and which mention it is of.
#[inline(always)]
pub(crate) fn anchor_of(
    known: &[Option<Known>; MAX_MENTIONS],
    newest_base: u32,
) -> Option<(usize, Known)> {
    (0..MAX_MENTIONS)
        .rev()
        .find_map(|index| Some((index, known[index].filter(|it| it.age - newest_base < STALE)?)))
}

/// The source, and then each entity that the event names, or else 0.
pub(crate) fn mentions(event: &Event, rules: &Rules) -> impl Iterator<Item = EntityId> {
    let layout = &rules.events[usize::from(event.message.index)].layout;
    let named = named(layout).iter().map(|&word| EntityId(event.message.words[word] as u32));
    [event.source].into_iter().chain(named)
}

#[inline]
fn named(layout: &Layout) -> &[usize] {
    &layout.public_entities[..layout.public_entities.len().min(MAX_MENTIONS - 1)]
}

impl Clips {
    /// Codes an event's fields once, for all receivers who hold the same `anchor`.
    pub fn message(&mut self, rules: &Rules, message: &Message, anchor: Option<&[i32]>) -> Clip {
        let layout = &rules.events[usize::from(message.index)].layout;
        let mut guess = message.words;
        layout.fill_blank(&mut guess);
        named(layout).iter().for_each(|&word| guess[word] = message.words[word]);
        guess_places(&mut guess, layout, anchor, rules);
        self.record(|writer| fields::write(writer, layout, &guess, &message.words))
    }
}

/// A place in an event is seldom far from the last entity that it mentions. One that is secret
/// from the receiver is zero, so only public ones are guessed.
fn guess_places(guess: &mut [i32], layout: &Layout, anchor: Option<&[i32]>, rules: &Rules) {
    let place = anchor.and_then(|row| {
        let start = rules.kinds[Table::id_of(row).kind().index()].layout.offset::<Transform>()?;
        row[start..].first_chunk::<3>()
    });
    for field in layout.lively.iter().filter(|it| layout.slots[it.start].is_public_place()) {
        guess[field.clone()].as_chunks_mut().0.fill(place.copied().unwrap_or_default());
    }
}

/// What an event often shares with the one before it, as an impact does with its shot.
#[derive(Clone, Copy, PartialEq)]
struct Cause {
    tick: Tick,
    commanded: bool,
    cause_tick: Tick,
    source: EntityId,
    owner: Option<PlayerId>,
}

/// A [`Known`] row, as its receiver finds it.
#[derive(Clone, Copy)]
struct Held<'a> {
    row: &'a [i32],
    is_stale: bool,
}

impl<'a> Held<'a> {
    fn anchor(self) -> Option<&'a [i32]> {
        (!self.is_stale).then_some(self.row)
    }
}

/// What both sides keep as they go through the events of one snapshot.
pub(super) struct Context<'a> {
    rules: &'a Rules,
    tick: Tick,
    /// The least age of any base.
    newest_base: u32,
    tag_bits: u32,
    last: Option<Cause>,
    /// For a reader, the row of that source, if it is an anchor.
    source_row: Option<&'a [i32]>,
}

impl<'a> Context<'a> {
    pub fn new(rules: &'a Rules, tick: Tick, newest_base: u32, tag_bits: u32) -> Self {
        Self { rules, tick, newest_base, tag_bits, last: None, source_row: None }
    }

    #[inline(always)]
    pub fn write(
        &mut self,
        writer: &mut Writer<'_>,
        event: &Event,
        telling: &Telling,
        clips: &Clips,
    ) {
        let Event { tick, commanded, cause_tick, source, owner, ordinal, ref message } = *event;
        let cause = Some(Cause { tick, commanded, cause_tick, source, owner });
        if !writer.flag(std::mem::replace(&mut self.last, cause) == cause) {
            writer.small((self.tick - tick) as u32);
            if writer.flag(commanded) {
                writer.signed(cause_tick - tick);
            }
            self.write_entity(writer, source, telling.known[0]);
            if writer.flag(owner != telling.likely_owner) {
                writer.bits(PlayerId::to_word(owner) as u32, OWNER_BITS);
            }
        }
        writer.small(ordinal.into());
        writer.bits(message.index.into(), width(self.rules.events.len() as u32 - 1));
        let layout = &self.rules.events[usize::from(message.index)].layout;
        for (&word, known) in named(layout).iter().zip(&telling.known[1..]) {
            if writer.flag(message.words[word] != 0) {
                self.write_entity(writer, EntityId(message.words[word] as u32), *known);
            }
        }
        writer.clip(clips, telling.message);
    }

    pub fn read(&mut self, reader: &mut Reader<'_>, tracks: &'a Tracks) -> Decoded<Event> {
        if !reader.flag()? {
            self.last = Some(self.read_cause(reader, tracks)?);
        }
        let Cause { tick, commanded, cause_tick, source, owner } =
            self.last.ok_or(PacketError::Malformed)?;
        let ordinal = reader.count(u16::MAX.into())? as u16;
        let index = reader.bits(width(self.rules.events.len() as u32 - 1))? as usize;
        let mut message =
            Message::blank(&self.rules.events, index).ok_or(PacketError::Malformed)?;
        let (layout, mut anchor) = (&self.rules.events[index].layout, self.source_row);
        for &word in named(layout) {
            if reader.flag()? {
                let (id, known) = self.read_entity(reader, tracks)?;
                let row = known.and_then(Held::anchor);
                (message.words[word], anchor) = (id.to_bits() as i32, row.or(anchor));
            }
        }
        guess_places(&mut message.words, layout, anchor, self.rules);
        fields::read(reader, layout, &mut message.words)?;
        Ok(Event { tick, cause_tick, commanded, ordinal, source, owner, message })
    }

    fn read_cause(&mut self, reader: &mut Reader<'_>, tracks: &'a Tracks) -> Decoded<Cause> {
        let tick = self.tick + (reader.small()? as i32).wrapping_neg();
        let commanded = reader.flag()?;
        let cause_tick = if commanded { tick + reader.signed()? } else { tick };
        let (source, held) = self.read_entity(reader, tracks)?;
        self.source_row = held.and_then(Held::anchor);
        let owner = match reader.flag()? {
            true => PlayerId::from_word(reader.bits(OWNER_BITS)? as i32),
            false => held.and_then(|it| Table::owner_of(it.row)),
        };
        Ok(Cause { tick, commanded, cause_tick, source, owner })
    }

    #[inline(always)]
    fn write_entity(&self, writer: &mut Writer<'_>, id: EntityId, known: Option<Known>) {
        let Some(Known { tag, age }) = known else {
            writer.flag(false);
            return writer.bits(id.to_bits(), u32::BITS);
        };
        writer.bits_then_small(tag << 1 | 1, self.tag_bits + 1, age - self.newest_base);
    }

    /// The entity and, if it went by its tag, its row.
    fn read_entity(
        &self,
        reader: &mut Reader<'_>,
        tracks: &'a Tracks,
    ) -> Decoded<(EntityId, Option<Held<'a>>)> {
        if !reader.flag()? {
            return Ok((EntityId(reader.bits(u32::BITS)?), None));
        }
        let tag = reader.bits(self.tag_bits)?;
        let age = self.newest_base.saturating_add(reader.small()?);
        ensure(age < BASE_REACH)?;
        let row = tracks.base(tag, self.tick, age, self.rules)?.row;
        Ok((Table::id_of(row), Some(Held { row, is_stale: age - self.newest_base >= STALE })))
    }
}
