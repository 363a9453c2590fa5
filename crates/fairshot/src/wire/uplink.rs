//! What a client sends.

use arrayvec::ArrayVec;

use super::{Acks, Decoded, Reader, Stamp, Writer, fields, messages};
use crate::world::{Command, Input, Rules, Tick};

#[derive(Debug, Default, PartialEq)]
pub(crate) struct ClientPacket {
    pub sent: Stamp,
    pub acks: Option<Acks>,
    /// How far behind its snapshots the client draws, in milliseconds.
    pub interpolation_delay: u8,
    /// The tick of the first input.
    pub newest_tick: Tick,
    /// For one tick after another, newest first.
    pub inputs: ArrayVec<Input, { ClientPacket::MAX_INPUTS }>,
    /// The number of the first command, which counts all that the client ever sent.
    pub first_command: u16,
    pub commands: ArrayVec<Command, { ClientPacket::MAX_COMMANDS }>,
}

impl ClientPacket {
    /// Inputs in one packet. Each is repeated this often, and would be too late after that.
    pub const MAX_INPUTS: usize = 6;
    /// Commands in one packet. Any more wait until these are acknowledged.
    pub const MAX_COMMANDS: usize = 12;

    pub fn encode(&self, rules: &Rules, bytes: &mut Vec<u8>) {
        let mut writer = Writer::start(bytes);
        writer.bits(self.sent.0.into(), u16::BITS);
        writer.bits(self.interpolation_delay.into(), u8::BITS);
        writer.bits(self.newest_tick.0, u32::BITS);
        writer.flag(self.acks.is_some());
        if let Some(Acks { newest, recent }) = self.acks {
            writer.signed(newest - self.newest_tick);
            if writer.flag(recent != u32::MAX) {
                writer.bits(recent, u32::BITS);
            }
        }

        writer.small(self.inputs.len() as u32);
        let mut base = Input::blank(&rules.input);
        for input in &self.inputs {
            fields::write(&mut writer, &rules.input, &base.words, &input.words);
            base = *input;
        }

        writer.small(self.commands.len() as u32);
        if !self.commands.is_empty() {
            writer.bits(self.first_command.into(), u16::BITS);
        }
        for command in &self.commands {
            messages::write_command(&mut writer, rules, self.newest_tick, command);
        }
        writer.finish();
    }

    pub fn decode(rules: &Rules, bytes: &[u8]) -> Decoded<Self> {
        let mut reader = Reader::start(bytes)?;
        let mut packet = Self {
            sent: Stamp(reader.bits(u16::BITS)? as u16),
            interpolation_delay: reader.bits(u8::BITS)? as u8,
            newest_tick: Tick(reader.bits(u32::BITS)?),
            ..Self::default()
        };
        if reader.flag()? {
            let newest = packet.newest_tick + reader.signed()?;
            let recent = if reader.flag()? { reader.bits(u32::BITS)? } else { u32::MAX };
            packet.acks = Some(Acks { newest, recent });
        }

        let mut input = Input::blank(&rules.input);
        for _ in 0..reader.count(Self::MAX_INPUTS)? {
            fields::read(&mut reader, &rules.input, &mut input.words)?;
            packet.inputs.push(input);
        }

        let commands = reader.count(Self::MAX_COMMANDS)?;
        if commands > 0 {
            packet.first_command = reader.bits(u16::BITS)? as u16;
        }
        for _ in 0..commands {
            packet.commands.push(messages::read_command(&mut reader, rules, packet.newest_tick)?);
        }
        reader.finish().map(|()| packet)
    }
}
