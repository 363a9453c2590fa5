//! What the server sends.

use super::bits::{ensure, width};
use super::{Decoded, KeptStates, PacketError, Reader, Stamp, Writer, fields, messages, states};
use crate::combat::derive_flights;
use crate::world::{Controls, Event, Input, MAX_PLAYERS, PlayerId, State, Tick};

/// Controls that the server holds for a tick after the snapshot's, from a player near the receiver.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Forwarded {
    pub player: PlayerId,
    pub tick: Tick,
    pub input: Input,
}

/// All of a snapshot but its state.
#[derive(Debug, Default)]
pub(crate) struct Snapshot {
    pub receiver: Option<PlayerId>,
    pub base: Option<Tick>,
    /// When the receiver's slowest recent packet would have had to leave, to arrive at this tick.
    pub deadline: Option<Stamp>,
    /// How many of the receiver's commands have run, and how many more are waiting to.
    pub commands_run: u16,
    pub commands_waiting: u8,
    /// Ticks since an input or command of the receiver's missed its tick, up to 255.
    pub since_late: u8,
    /// Ticks since another player did anything that could not be guessed, up to 255.
    pub since_surprise: u8,
    /// Ticks back to the oldest event that the receiver may lack, if it gets this snapshot.
    pub events_owed: u32,
    /// Every event numbered below this is known to have arrived.
    pub event_floor: u16,
    /// With their numbers, in order.
    pub events: Vec<(u16, Event)>,
    /// In order of player, and then of tick.
    pub forwarded: Vec<Forwarded>,
}

impl Snapshot {
    /// Events in one snapshot. Any more wait for the next.
    pub const MAX_EVENTS: usize = 128;
    /// How far ahead inputs are passed on. The buffer is rarely deeper.
    pub const MAX_FORWARDED_TICKS: usize = 4;

    pub fn encode(&self, base: Option<&State>, state: &State, bytes: &mut Vec<u8>) {
        let mut writer = Writer::start(bytes);
        writer.bits(state.tick().0, u32::BITS);
        writer.small(base.map_or(0, |base| state.tick() - base.tick()) as u32);
        writer.bits(state.hash() as u32, u32::BITS);
        self.write_header(&mut writer);
        states::write(&mut writer, base, state);
        self.write_events(&mut writer, state);
        self.write_forwarded(&mut writer, state);
        writer.finish();
    }

    /// Reads a packet into `self` and `state`, both of which hold rubbish if it fails.
    pub fn decode(&mut self, bytes: &[u8], bases: &KeptStates, state: &mut State) -> Decoded<()> {
        let mut reader = Reader::start(bytes)?;
        state.tick = Tick(reader.bits(u32::BITS)?);
        let age = reader.count(i32::MAX as usize)? as i32;
        self.base = (age > 0).then(|| state.tick + -age);
        let base =
            self.base.map(|tick| bases.get(tick).ok_or(PacketError::MissingBase)).transpose()?;
        let checksum = reader.bits(u32::BITS)?;
        self.read_header(&mut reader)?;
        states::read(&mut reader, base, state)?;
        self.read_events(&mut reader, state)?;
        self.read_forwarded(&mut reader, state)?;
        reader.finish()?;
        derive_flights(state, base);
        if state.hash() as u32 == checksum { Ok(()) } else { Err(PacketError::Desync) }
    }

    fn write_header(&self, writer: &mut Writer<'_>) {
        writer.bits(PlayerId::to_word(self.receiver) as u32, u8::BITS);
        writer.flag(self.deadline.is_some());
        if let Some(deadline) = self.deadline {
            writer.bits(deadline.0.into(), u16::BITS);
        }
        writer.bits(self.commands_run.into(), u16::BITS);
        writer.small(self.commands_waiting.into());
        writer.bits(self.since_late.into(), u8::BITS);
        writer.small(self.since_surprise.into());
    }

    fn read_header(&mut self, reader: &mut Reader<'_>) -> Decoded<()> {
        self.receiver = PlayerId::from_word(reader.bits(u8::BITS)? as i32);
        self.deadline =
            if reader.flag()? { Some(Stamp(reader.bits(u16::BITS)? as u16)) } else { None };
        self.commands_run = reader.bits(u16::BITS)? as u16;
        self.commands_waiting = reader.count(u8::MAX.into())? as u8;
        self.since_late = reader.bits(u8::BITS)? as u8;
        self.since_surprise = reader.count(u8::MAX.into())? as u8;
        Ok(())
    }

    fn write_events(&self, writer: &mut Writer<'_>, state: &State) {
        writer.small(self.events_owed);
        writer.bits(self.event_floor.into(), u16::BITS);
        writer.small(self.events.len() as u32);
        let mut expected = self.event_floor;
        for (number, event) in &self.events {
            writer.small(number.wrapping_sub(expected).into());
            messages::write_event(writer, state.rules(), state.tick(), event);
            expected = number.wrapping_add(1);
        }
    }

    fn read_events(&mut self, reader: &mut Reader<'_>, state: &State) -> Decoded<()> {
        self.events_owed = reader.count(i32::MAX as usize)? as u32;
        self.event_floor = reader.bits(u16::BITS)? as u16;
        self.events.clear();
        let mut expected = self.event_floor;
        for _ in 0..reader.count(Self::MAX_EVENTS)? {
            let number = expected.wrapping_add(reader.count(u16::MAX.into())? as u16);
            self.events.push((number, messages::read_event(reader, state.rules(), state.tick())?));
            expected = number.wrapping_add(1);
        }
        Ok(())
    }

    fn write_forwarded(&self, writer: &mut Writer<'_>, state: &State) {
        writer.small(self.forwarded.len() as u32);
        for (index, &Forwarded { player, tick, input }) in self.forwarded.iter().enumerate() {
            writer.bits(player.index() as u32, width(MAX_PLAYERS as u32 - 1));
            writer.small((tick - state.tick() - 1) as u32);
            let base = controls_before(&self.forwarded[..index], player, state);
            fields::write(writer, &state.rules().input, &base.words, &input.words);
        }
    }

    fn read_forwarded(&mut self, reader: &mut Reader<'_>, state: &State) -> Decoded<()> {
        self.forwarded.clear();
        for _ in 0..reader.count(MAX_PLAYERS * Self::MAX_FORWARDED_TICKS)? {
            let seat = reader.bits(width(MAX_PLAYERS as u32 - 1))? as usize;
            let player = PlayerId::new(seat).ok_or(PacketError::Malformed)?;
            let tick = state.tick() + (reader.count(Self::MAX_FORWARDED_TICKS - 1)? as i32 + 1);
            ensure(Some(player) != self.receiver)?;
            let mut input = controls_before(&self.forwarded, player, state);
            fields::read(reader, &state.rules().input, &mut input.words)?;
            self.forwarded.push(Forwarded { player, tick, input });
        }
        Ok(())
    }
}

/// What the receiver would guess for a player, given the inputs that it has been passed so far.
pub(crate) fn controls_before(earlier: &[Forwarded], player: PlayerId, state: &State) -> Input {
    let held = || state.viewpoint(player).and_then(|it| it.get::<Controls>()).unwrap_or_default();
    earlier
        .last()
        .filter(|last| last.player == player)
        .map_or_else(|| Input::guess(&held()), |last| last.input)
}
