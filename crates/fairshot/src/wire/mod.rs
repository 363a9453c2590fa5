//! The bytes that pass between server and client.
//!
//! Every packet is a bit stream that starts with the simulation's version. Every decoder is bounded
//! by the length of its packet and the limits of the rules, and checks every value against its range.

mod bits;
mod downlink;
mod events;
mod fields;
mod kept;
mod messages;
mod rows;
mod stamp;
mod tracks;
mod uplink;

pub(crate) use bits::{Clip, Clips};
use bits::{Reader, Writer};
pub(crate) use downlink::{Forwarded, Heading, News, Snapshot, SnapshotWriter};
pub(crate) use events::{Known, MAX_MENTIONS, Telling, anchor_of, mentions};
pub(crate) use kept::KeptStates;
pub(crate) use rows::{Base, checksum, round_trip};
pub(crate) use stamp::{Acks, Stamp, snapshots_between};
pub(crate) use tracks::{BASE_REACH, Departure, Tracks, tag_limit};
pub(crate) use uplink::ClientPacket;

/// The most bytes in a packet, either way. It leaves a transport 50 for its own headers in a
/// datagram of 1,200, which crosses any path in one piece.
pub const MAX_PAYLOAD: usize = 1150;

/// Why a packet was dropped. Nothing was changed by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PacketError {
    /// It comes from another version of Fairshot.
    #[error("the packet is from another version of the protocol")]
    Version,
    /// It is cut short, or holds an impossible value. The two sides may have different rules.
    #[error("the packet is malformed")]
    Malformed,
    /// The snapshot decoded to other values than the server holds.
    #[error("the snapshot decoded to other values than the server holds")]
    Desync,
    /// The snapshot is coded against one that is no longer kept. A later one will not be.
    #[error("the snapshot's base is no longer kept")]
    MissingBase,
    /// It is from a player who has no seat.
    #[error("the packet's player has no seat")]
    UnknownPlayer,
}

type Decoded<T> = Result<T, PacketError>;
