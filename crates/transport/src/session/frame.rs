//! One payload of a transport. Its first byte says what it is.

use serde::{Deserialize, Serialize};

use crate::counts::COUNTED_TIERS;

const CHUNK: u8 = 0;
const RECEIPT: u8 = 1;
const PULSE: u8 = 2;
const LEAVE: u8 = 3;
/// With an [`Epoch`] in the bits below it, so that a packet costs one byte more.
const PACKET: u8 = 0x80;

/// Counts changes of level, so that a late packet from one match is not taken into the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Epoch(u8);

impl Epoch {
    pub fn next(self) -> Self {
        Self((self.0 + 1) & !PACKET)
    }
}

/// A guest's running totals, which wrap: desyncs, and then corrections by tier.
pub(crate) type Report = [u16; 1 + COUNTED_TIERS.len()];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Frame<'a> {
    /// A packet of the library's.
    Packet(Epoch, &'a [u8]),
    /// A numbered piece of the reliable stream.
    Chunk(u32, &'a [u8]),
    /// Every chunk below `next` has come, and so has `next + n` for each bit `n` of `ahead`.
    Receipt { next: u32, ahead: u32 },
    /// A sign of life.
    Pulse(Report),
    /// The guest is going for good.
    Leave,
}

impl<'a> Frame<'a> {
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let (&kind, body) = bytes.split_first()?;
        let number = || body.split_first_chunk().map(|(it, rest)| (u32::from_le_bytes(*it), rest));
        Some(match kind {
            PACKET.. => Self::Packet(Epoch(kind & !PACKET), body),
            CHUNK => number().map(|(number, bytes)| Self::Chunk(number, bytes))?,
            RECEIPT => {
                let (next, ahead) = number()?;
                Self::Receipt { next, ahead: u32::from_le_bytes(ahead.try_into().ok()?) }
            }
            PULSE if body.len() == size_of::<Report>() => {
                let (totals, _) = body.as_chunks();
                Self::Pulse(std::array::from_fn(|index| u16::from_le_bytes(totals[index])))
            }
            LEAVE if body.is_empty() => Self::Leave,
            _ => return None,
        })
    }

    /// Replaces what is in `bytes`.
    pub fn write(self, bytes: &mut Vec<u8>) {
        bytes.clear();
        match self {
            Self::Packet(epoch, packet) => {
                bytes.push(PACKET | epoch.0);
                bytes.extend(packet);
            }
            Self::Chunk(number, chunk) => {
                bytes.push(CHUNK);
                bytes.extend(number.to_le_bytes().iter().chain(chunk));
            }
            Self::Receipt { next, ahead } => {
                bytes.push(RECEIPT);
                bytes.extend([next, ahead].into_iter().flat_map(u32::to_le_bytes));
            }
            Self::Pulse(report) => {
                bytes.push(PULSE);
                bytes.extend(report.into_iter().flat_map(u16::to_le_bytes));
            }
            Self::Leave => bytes.push(LEAVE),
        }
    }
}
