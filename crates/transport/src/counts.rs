use std::collections::BTreeMap;

use fairshot::client::Tier;

/// Why a packet was thrown away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum DropCause {
    /// It is not a packet of this protocol.
    Malformed,
    /// It is over the limit of size. That may be one of the server's own.
    Oversized,
    /// It has come before.
    Repeated,
    /// Its sender is over the limit of packets a second.
    TooFrequent,
    /// It is from nobody who is connected, or its signature is wrong.
    Unauthenticated,
    /// Its token was not issued for this server with its key since it started.
    InvalidToken,
    /// Its token is too old.
    ExpiredToken,
    /// Its token has been used.
    ReusedToken,
    /// It is for an earlier level, or from a session that has ended.
    Stale,
}

impl DropCause {
    /// Every cause, with a name for it in logs and metrics.
    pub const NAMED: &[(Self, &str)] = &[
        (Self::Malformed, "malformed"),
        (Self::Oversized, "oversized"),
        (Self::Repeated, "repeated"),
        (Self::TooFrequent, "too_frequent"),
        (Self::Unauthenticated, "unauthenticated"),
        (Self::InvalidToken, "invalid_token"),
        (Self::ExpiredToken, "expired_token"),
        (Self::ReusedToken, "reused_token"),
        (Self::Stale, "stale"),
    ];
}

/// What one end of a session has counted since it began.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Bytes of payload, without the transport's headers.
    pub bytes_sent: u64,
    /// Bytes of payload, without the transport's headers.
    pub bytes_received: u64,
    /// Snapshots that decoded to other values than the server holds, or not at all. A host has only
    /// its guests' word for this.
    pub desyncs: u64,
    pub(crate) corrections: [u64; COUNTED_TIERS.len()],
    drops: BTreeMap<DropCause, u64>,
}

pub(crate) const COUNTED_TIERS: [Tier; 4] = [Tier::None, Tier::Small, Tier::Medium, Tier::Hard];

impl Counts {
    /// Packets thrown away for this cause.
    pub fn drops(&self, cause: DropCause) -> u64 {
        self.drops.get(&cause).copied().unwrap_or(0)
    }

    /// Snapshots that corrected a player at this tier. A host has only its guests' word for this.
    pub fn corrections(&self, tier: Tier) -> u64 {
        COUNTED_TIERS.iter().position(|it| *it == tier).map_or(0, |index| self.corrections[index])
    }

    pub(crate) fn note_drop(&mut self, cause: DropCause) {
        *self.drops.entry(cause).or_default() += 1;
    }
}
