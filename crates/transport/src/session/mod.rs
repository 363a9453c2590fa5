//! What a host and a guest say to each other. `docs/transport.md` gives the bytes.

mod allowance;
mod frame;
mod stream;

use std::time::Duration;

pub(crate) use allowance::Allowance;
pub(crate) use frame::{Epoch, Frame, Report};
use serde::{Deserialize, Serialize};
pub(crate) use stream::Stream;

use crate::Ending;

/// The most bytes in one of the game's messages.
pub const MAX_MESSAGE: usize = 16 * 1024;

/// The longest that either end stays silent. Many fit into the shortest sensible timeout.
pub(crate) const PULSE_INTERVAL: Duration = Duration::from_millis(250);

/// What a guest has come to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Role {
    /// Takes a seat, and plays.
    Player,
    /// Is sent the match, and has no part in it.
    Spectator,
}

/// Why a message was not sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SendError {
    /// It is over [`MAX_MESSAGE`].
    #[error("the message is over the limit of {MAX_MESSAGE} bytes")]
    TooLarge,
    /// 256 KiB are still on their way. Try again later.
    #[error("too much is still on its way")]
    Congested,
    /// There is no session to send it in.
    #[error("the other end is not connected")]
    NotConnected,
}

/// A record in a guest's stream. `Version` stays first, so that any version can read it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ToHost {
    Version(u32),
    Hello(Role),
    Loaded(Epoch, Fingerprints),
    Message(Vec<u8>),
}

/// A record in a host's stream. `Goodbye` stays first, so that any version can read it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ToGuest {
    Goodbye(Ending),
    Load { epoch: Epoch, label: String, timeout: Duration },
    Seated(Epoch),
    Message(Vec<u8>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fingerprints {
    pub level: u64,
    pub rules: u64,
}
