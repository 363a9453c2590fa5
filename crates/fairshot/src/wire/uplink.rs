//! What a client sends.

use arrayvec::ArrayVec;

use super::bits::ensure;
use super::{Acks, Decoded, MAX_PAYLOAD, PacketError, Reader, Stamp, Writer, fields, messages};
use crate::world::{Command, Input, Rules, Tick};

/// The low bits of its tick that a client sends. They reach a quarter of an hour either side of
/// the server's at the highest rate.
const TICK_BITS: u32 = 18;

/// The bits that name one of the last 32 snapshots, and how many of those are as long as all 32.
const LOSS_BITS: u32 = 5;
const MANY_LOSSES: u32 = 6;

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
    /// Whether the client has more commands than the packet holds.
    pub has_more: bool,
}

impl ClientPacket {
    /// Inputs in one packet. Each is repeated this often, and would be too late after that.
    pub const MAX_INPUTS: usize = 6;
    /// Commands in one packet. Any more wait until these are acknowledged.
    pub const MAX_COMMANDS: usize = 12;

    /// Commands that would take it past [`MAX_PAYLOAD`] are left out.
    pub fn encode(&self, rules: &Rules, bytes: &mut Vec<u8>) {
        let mut writer = Writer::start(bytes);
        writer.bits(self.sent.0.into(), u16::BITS);
        writer.bits(self.interpolation_delay.into(), u8::BITS);
        writer.bits(self.newest_tick.0, TICK_BITS);
        writer.flag(self.acks.is_some());
        if let Some(Acks { newest, recent }) = self.acks {
            writer.signed(newest - self.newest_tick);
            write_losses(&mut writer, !recent);
        }

        writer.small(self.inputs.len() as u32);
        let mut base = Input::blank(&rules.input);
        for input in &self.inputs {
            fields::write(&mut writer, &rules.input, &base.words, &input.words);
            base = *input;
        }

        if writer.flag(!self.commands.is_empty()) {
            writer.bits(self.first_command.into(), u16::BITS);
            // Two bits end the list.
            let all_fit = self.commands.iter().all(|command| {
                writer.within(8 * MAX_PAYLOAD - 2, |writer| {
                    writer.flag(true);
                    messages::write_command(writer, rules, self.newest_tick, command);
                })
            });
            writer.flag(false);
            writer.flag(self.has_more || !all_fit);
        }
        writer.finish();
    }

    /// Reads a packet into `self`, which is too large to hand back. It holds rubbish if that fails.
    /// `now` is the server's last tick.
    pub fn decode(&mut self, rules: &Rules, now: Tick, bytes: &[u8]) -> Decoded<()> {
        let mut reader = Reader::start(bytes)?;
        ensure(bytes.len() <= MAX_PAYLOAD)?;
        self.sent = Stamp(reader.bits(u16::BITS)? as u16);
        self.interpolation_delay = reader.bits(u8::BITS)? as u8;
        self.newest_tick = nearest(reader.bits(TICK_BITS)?, now);
        (self.acks, self.first_command, self.has_more) = (None, 0, false);
        self.inputs.clear();
        self.commands.clear();
        if reader.flag()? {
            let newest = self.newest_tick + reader.signed()?;
            self.acks = Some(Acks { newest, recent: !read_losses(&mut reader)? });
        }

        let mut input = Input::blank(&rules.input);
        for _ in 0..reader.count(Self::MAX_INPUTS)? {
            fields::read(&mut reader, &rules.input, &mut input.words)?;
            self.inputs.push(input);
        }

        if reader.flag()? {
            self.first_command = reader.bits(u16::BITS)? as u16;
            while reader.flag()? {
                let command = messages::read_command(&mut reader, rules, self.newest_tick)?;
                self.commands.try_push(command).map_err(|_| PacketError::Malformed)?;
            }
            self.has_more = reader.flag()?;
        }
        reader.finish()
    }
}

/// The tick with these low bits that is nearest to `now`.
fn nearest(low: u32, now: Tick) -> Tick {
    let unsent = u32::BITS - TICK_BITS;
    now + ((Tick(low) - now) << unsent >> unsent)
}

/// How many bits are set, and then where each is, or else the whole word.
fn write_losses(writer: &mut Writer<'_>, mut losses: u32) {
    writer.small(losses.count_ones().min(MANY_LOSSES));
    if losses.count_ones() >= MANY_LOSSES {
        return writer.bits(losses, u32::BITS);
    }
    while losses != 0 {
        writer.bits(losses.trailing_zeros(), LOSS_BITS);
        losses &= losses - 1;
    }
}

fn read_losses(reader: &mut Reader<'_>) -> Decoded<u32> {
    match reader.count(MANY_LOSSES as usize)? as u32 {
        MANY_LOSSES => reader.bits(u32::BITS),
        few => (0..few).try_fold(0, |losses, _| Ok(losses | 1 << reader.bits(LOSS_BITS)?)),
    }
}
