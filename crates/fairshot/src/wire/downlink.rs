//! What the server sends: a header, some events, and news of some entities.

use super::bits::{Clip, Clips, ensure, small_len, width};
use super::events::{Context, Telling};
use super::{
    BASE_REACH, Decoded, Departure, KeptStates, MAX_PAYLOAD, PacketError, Reader, Stamp, Tracks,
    Writer, fields, rows, tag_limit,
};
use crate::combat::derive_flights;
use crate::math::mix;
use crate::world::{
    Controls, Entity, EntityId, Event, Input, MAX_ENTITY_WORDS, PlayerId, Rules, State, Table, Tick,
};

/// How far ahead inputs are passed on. The buffer is rarely deeper.
const MAX_FORWARDED_TICKS: usize = 4;

/// Controls that the server holds for a tick after the snapshot's, from a player near the receiver.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Forwarded {
    pub player: PlayerId,
    pub tick: Tick,
    pub input: Input,
}

/// What a snapshot starts with.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Heading {
    pub tick: Tick,
    pub receiver: Option<PlayerId>,
    /// Snapshots back to the newest that the receiver has acknowledged, up to [`BASE_REACH`].
    pub newest_base: u32,
    /// Every tag is below this.
    pub tags: u32,
    /// When the receiver's slowest recent packet would have had to leave, to arrive at this tick.
    pub deadline: Option<Stamp>,
    /// How many of the receiver's commands have run, and how many more are waiting to.
    pub commands_run: u16,
    pub commands_waiting: u8,
    /// Ticks since an input or command of the receiver's missed its tick, up to 255.
    pub since_late: u8,
    /// Ticks since another player did anything that could not be guessed, up to 255.
    pub since_surprise: u8,
    /// Every event numbered below this is known to have arrived.
    pub event_floor: u16,
}

/// What a snapshot says of one tag.
#[derive(Clone, Copy)]
pub(crate) enum News {
    /// A row, coded against the one of `age` snapshots ago, and its owner's next inputs.
    Row {
        age: Option<u32>,
        row: Clip,
        checksum: u32,
        inputs: Option<Clip>,
    },
    Departure(Departure),
}

/// Writes one snapshot: first the events, and then the news in order of tag.
pub(crate) struct SnapshotWriter<'a> {
    writer: Writer<'a>,
    events: Context<'a>,
    newest_base: u32,
    next_event: u16,
    next_tag: u32,
    checksum: u32,
}

impl<'a> SnapshotWriter<'a> {
    /// The bits that end the news, say whether any was left out, and hold the checksum.
    const ENDING: usize = 3 + 1 + u16::BITS as usize;

    pub fn start(bytes: &'a mut Vec<u8>, rules: &'a Rules, heading: &Heading) -> Self {
        let mut writer = Writer::start(bytes);
        heading.write(&mut writer);
        let Heading { tick, newest_base, tags, event_floor, .. } = *heading;
        let events = Context::new(rules, tick, newest_base, width(tags));
        Self { writer, events, newest_base, next_event: event_floor, next_tag: 0, checksum: tick.0 }
    }

    /// Adds an event if the packet then has at most `limit` bits. After one that does not fit,
    /// add no more.
    #[inline(always)]
    pub fn event(
        &mut self,
        number: u16,
        event: &Event,
        telling: &Telling,
        clips: &Clips,
        limit: usize,
    ) -> bool {
        let skipped =
            number.wrapping_sub(std::mem::replace(&mut self.next_event, number.wrapping_add(1)));
        self.writer.within(
            limit,
            #[inline(always)]
            |writer| {
                writer.bits_then_small(1, 1, skipped.into());
                self.events.write(writer, event, telling, clips);
            },
        )
    }

    /// `owed` is the ticks back to the oldest event that the receiver may lack after this snapshot.
    pub fn end_events(&mut self, owed: u32) {
        self.writer.flag(false);
        self.writer.small(owed);
    }

    /// The bits that are left for news, in a packet of `bytes`.
    pub fn room(&self, bytes: usize) -> usize {
        (8 * bytes).saturating_sub(self.writer.len() + Self::ENDING)
    }

    /// What it costs to pass over this many tags.
    #[inline]
    pub fn gap_bits(skipped: u32) -> usize {
        small_len(skipped)
    }

    /// What some news costs, apart from its gap.
    #[inline(always)]
    pub fn news_bits(news: News, newest_base: u32) -> usize {
        match news {
            News::Row { age, row, inputs, .. } => {
                let base = age.map_or(2, |age| 1 + small_len(age - newest_base));
                base + row.bits() + inputs.map_or(1, Clip::bits)
            }
            News::Departure(_) => 4,
        }
    }

    /// Each starts with a prefix: 1 for a row with a base, 01 for one without, 001 for a departure.
    #[inline(always)]
    pub fn news(&mut self, tag: u32, news: News, clips: &Clips) {
        let writer = &mut self.writer;
        let zeros = match news {
            News::Row { age: Some(_), .. } => 0,
            News::Row { age: None, .. } => 1,
            News::Departure(_) => 2,
        };
        let skipped = tag - std::mem::replace(&mut self.next_tag, tag + 1);
        writer.bits_then_small(1 << zeros, zeros + 1, skipped);
        let checksum = match news {
            News::Row { age, row, checksum, inputs } => {
                age.inspect(|age| writer.small(age - self.newest_base));
                writer.clip(clips, row);
                match inputs {
                    Some(inputs) => writer.clip(clips, inputs),
                    None => _ = writer.flag(false),
                }
                checksum
            }
            News::Departure(departure) => {
                writer.flag(departure == Departure::Destroyed);
                departure_checksum(tag, departure)
            }
        };
        self.checksum = self.checksum.wrapping_add(checksum);
    }

    pub fn finish(mut self, is_partial: bool) {
        self.writer.bits(0, 3);
        self.writer.flag(is_partial);
        self.writer.bits(fold(self.checksum), u16::BITS);
        self.writer.finish();
    }
}

impl Clips {
    /// Codes a player's controls for the ticks after a snapshot, given those that their viewpoint
    /// holds in it. `None` if a receiver would guess them all.
    pub fn inputs(
        &mut self,
        viewpoint: Entity<'_>,
        ahead: [Option<Input>; MAX_FORWARDED_TICKS],
    ) -> Option<Clip> {
        let mut guess = Input::guess(&viewpoint.get()?);
        let clip = self.record(|writer| {
            let mut next = 0;
            for (lead, input) in (0..).zip(ahead).filter_map(|(lead, it)| Some((lead, it?))) {
                if input != guess {
                    writer.flag(true);
                    writer.small(lead - std::mem::replace(&mut next, lead + 1));
                    fields::write(writer, &viewpoint.rules.input, &guess.words, &input.words);
                    guess = input;
                }
            }
            writer.flag(false);
        });
        (clip.bits() > 1).then_some(clip)
    }
}

/// Sixteen bits are enough to send: a desync lasts for many snapshots.
fn fold(checksum: u32) -> u32 {
    (checksum ^ checksum >> u16::BITS) & u32::from(u16::MAX)
}

fn departure_checksum(tag: u32, departure: Departure) -> u32 {
    mix(tag.into(), departure as u64) as u32
}

/// A snapshot as it was read, apart from its rows.
#[derive(Debug, Default)]
pub(crate) struct Snapshot {
    pub heading: Heading,
    /// With their numbers, in order.
    pub events: Vec<(u16, Event)>,
    /// Ticks back to the oldest event that the receiver may lack, if it gets this snapshot.
    pub events_owed: u32,
    /// Each tag's entity, whose row is in the state that was decoded with this, or its departure.
    pub news: Vec<(u32, Result<EntityId, Departure>)>,
    pub forwarded: Vec<Forwarded>,
    /// Whether the budget left out something near the receiver.
    pub is_partial: bool,
}

impl Snapshot {
    /// Reads a packet into `self`, and the rows that it carries into `carried`. Both hold rubbish
    /// if it fails. Flights are carried on from the `earlier` states where they can be.
    pub fn decode(
        &mut self,
        bytes: &[u8],
        tracks: &Tracks,
        earlier: &KeptStates,
        carried: &mut State,
    ) -> Decoded<()> {
        let mut reader = Reader::start(bytes)?;
        ensure(bytes.len() <= MAX_PAYLOAD)?;
        self.heading =
            Heading::read(&mut reader, carried.rules(), earlier.newest().map(State::tick))?;
        carried.tick = self.heading.tick;
        self.read_events(&mut reader, tracks, carried.rules())?;
        self.read_news(&mut reader, tracks, carried)?;
        self.is_partial = reader.flag()?;
        let expected = reader.bits(u16::BITS)?;
        reader.finish()?;

        derive_flights(carried, earlier.before(carried.tick()));
        let checksum = self.rows(carried).fold(carried.tick().0, |sum, (tag, news)| {
            sum.wrapping_add(match news {
                Ok(row) => rows::checksum(tag, row),
                Err(departure) => departure_checksum(tag, departure),
            })
        });
        // A hostile server would get the checksum right, and a fuzzer cannot.
        if fold(checksum) == expected || cfg!(fuzzing) { Ok(()) } else { Err(PacketError::Desync) }
    }

    /// The news, with the rows that were decoded with it.
    pub fn rows<'a>(
        &self,
        carried: &'a State,
    ) -> impl Iterator<Item = (u32, Result<&'a [i32], Departure>)> {
        self.news.iter().filter_map(|&(tag, news)| match news {
            Ok(id) => Some((tag, Ok(carried.entity(id)?.row))),
            Err(departure) => Some((tag, Err(departure))),
        })
    }

    fn read_events(
        &mut self,
        reader: &mut Reader<'_>,
        tracks: &Tracks,
        rules: &Rules,
    ) -> Decoded<()> {
        let Heading { tick, newest_base, tags, event_floor, .. } = self.heading;
        let mut context = Context::new(rules, tick, newest_base, width(tags));
        let mut expected = event_floor;
        self.events.clear();
        while reader.flag()? {
            let number = expected.wrapping_add(reader.count(u16::MAX.into())? as u16);
            self.events.push((number, context.read(reader, tracks)?));
            expected = number.wrapping_add(1);
        }
        self.events_owed = reader.count(i32::MAX as usize)? as u32;
        Ok(())
    }

    fn read_news(
        &mut self,
        reader: &mut Reader<'_>,
        tracks: &Tracks,
        carried: &mut State,
    ) -> Decoded<()> {
        let (rules, Heading { tick, newest_base, tags, .. }) =
            (carried.rules().clone(), self.heading);
        carried.tables.iter_mut().for_each(Table::clear);
        self.news.clear();
        self.forwarded.clear();
        let (buffer, mut next_tag) = (&mut [0; MAX_ENTITY_WORDS], 0_u32);
        loop {
            let has_base = reader.flag()?;
            let is_row = has_base || reader.flag()?;
            if !is_row && !reader.flag()? {
                return Ok(());
            }
            let tag = next_tag.saturating_add(reader.small()?);
            ensure(tag < tags)?;
            next_tag = tag + 1;
            if !is_row {
                let destroyed = reader.flag()?;
                let departure =
                    if destroyed { Departure::Destroyed } else { Departure::OutOfRelevance };
                self.news.push((tag, Err(departure)));
                continue;
            }
            let base = has_base.then(|| {
                let age = newest_base.saturating_add(reader.small()?);
                ensure(age < BASE_REACH).and_then(|()| tracks.base(tag, tick, age, &rules))
            });
            let base = base.transpose()?;
            let row = rows::read(reader, &rules, base, buffer)?;
            let id = Table::id_of(row);
            let spec = &rules.kinds[id.kind().index()];
            self.read_inputs(reader, Entity { rules: &rules, spec, row })?;
            carried.tables[id.kind().index()].put(row);
            self.news.push((tag, Ok(id)));
        }
    }

    fn read_inputs(&mut self, reader: &mut Reader<'_>, viewpoint: Entity<'_>) -> Decoded<()> {
        let (mut lead, mut last) = (0, None);
        while reader.flag()? {
            lead += 1 + reader.count(MAX_FORWARDED_TICKS)?;
            ensure(lead <= MAX_FORWARDED_TICKS && viewpoint.owner() != self.heading.receiver)?;
            let (player, held) =
                viewpoint.owner().zip(viewpoint.get::<Controls>()).ok_or(PacketError::Malformed)?;
            let input = last.get_or_insert_with(|| Input::guess(&held));
            fields::read(reader, &viewpoint.rules.input, &mut input.words)?;
            let tick = self.heading.tick + lead as i32;
            self.forwarded.push(Forwarded { player, tick, input: *input });
        }
        Ok(())
    }
}

impl Heading {
    fn write(&self, writer: &mut Writer<'_>) {
        // A receiver who holds a recent snapshot can work out the high bits.
        let is_short = writer.flag(self.newest_base < BASE_REACH);
        writer.bits(self.tick.0, if is_short { u16::BITS } else { u32::BITS });
        writer.bits(PlayerId::to_word(self.receiver) as u32, u8::BITS);
        writer.small(self.newest_base - 1);
        writer.small(width(self.tags));
        writer.flag(self.deadline.is_some());
        if let Some(deadline) = self.deadline {
            writer.bits(deadline.0.into(), u16::BITS);
        }
        writer.bits(self.commands_run.into(), u16::BITS);
        writer.small(self.commands_waiting.into());
        if writer.flag(self.since_late != u8::MAX) {
            writer.bits(self.since_late.into(), u8::BITS);
        }
        writer.small(self.since_surprise.into());
        writer.bits(self.event_floor.into(), u16::BITS);
    }

    fn read(reader: &mut Reader<'_>, rules: &Rules, newest: Option<Tick>) -> Decoded<Self> {
        let tick = if reader.flag()? {
            let (low, newest) = (reader.bits(u16::BITS)?, newest.ok_or(PacketError::MissingBase)?);
            newest + i32::from(low.wrapping_sub(newest.0) as i16)
        } else {
            Tick(reader.bits(u32::BITS)?)
        };
        let limit = tag_limit(rules) as u32;
        Ok(Self {
            tick,
            receiver: PlayerId::from_word(reader.bits(u8::BITS)? as i32),
            newest_base: reader.count(BASE_REACH as usize - 1)? as u32 + 1,
            tags: ((1 << reader.count(width(limit) as usize)?) - 1).min(limit),
            deadline: if reader.flag()? {
                Some(Stamp(reader.bits(u16::BITS)? as u16))
            } else {
                None
            },
            commands_run: reader.bits(u16::BITS)? as u16,
            commands_waiting: reader.count(u8::MAX.into())? as u8,
            since_late: if reader.flag()? { reader.bits(u8::BITS)? as u8 } else { u8::MAX },
            since_surprise: reader.count(u8::MAX.into())? as u8,
            event_floor: reader.bits(u16::BITS)? as u16,
        })
    }
}
