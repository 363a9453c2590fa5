use serde::{Deserialize, Serialize};

/// Why a session ended, or never began.
// Its order is part of the protocol. `Version` stays first, so that any version can read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ending {
    /// The two ends were built with different versions of Fairshot.
    #[error("the simulation version differs: the server has {server} and the client {client}")]
    Version {
        /// The server's [`SIMULATION_VERSION`](fairshot::world::SIMULATION_VERSION).
        server: u32,
        /// The client's.
        client: u32,
    },
    /// The client loaded something else than the server runs.
    #[error("{} from the server's", match (level, rules) {
        (true, true) => "the level and the rules differ",
        (true, false) => "the level differs",
        (false, _) => "the rules differ",
    })]
    Mismatch {
        /// Whether the level is different.
        level: bool,
        /// Whether the rules are.
        rules: bool,
    },
    /// There is no free seat.
    #[error("the match is full")]
    Full,
    /// The player chose to go.
    #[error("the player left")]
    Left,
    /// Nothing was heard for too long. The seat is held for a while.
    #[error("the connection timed out")]
    TimedOut,
    /// The transport closed the connection. The seat is held for a while.
    #[error("the connection was closed")]
    Closed,
    /// The server never answered. It says nothing to a token that it does not accept.
    #[error("the server did not answer: it is not there, or it wants a fresh token of its own")]
    NoAnswer,
    /// The same user has connected again.
    #[error("the same user has connected from elsewhere")]
    Replaced,
    /// The game removed the player.
    #[error("the server removed the player")]
    Kicked,
    /// The other end sent what no Fairshot would.
    #[error("the other end broke the protocol")]
    Protocol,
    /// The match is over, or the server is stopping.
    #[error("the server has stopped")]
    Stopped,
    /// The match has crashed.
    #[error("the match failed on the server")]
    Failed,
}

impl Ending {
    /// A name for it in logs and metrics.
    pub fn name(self) -> &'static str {
        match self {
            Self::Version { .. } => "version",
            Self::Mismatch { level: true, .. } => "level",
            Self::Mismatch { .. } => "rules",
            Self::Full => "full",
            Self::Left => "left",
            Self::TimedOut => "timed_out",
            Self::Closed => "closed",
            Self::NoAnswer => "no_answer",
            Self::Replaced => "replaced",
            Self::Kicked => "kicked",
            Self::Protocol => "protocol",
            Self::Stopped => "stopped",
            Self::Failed => "failed",
        }
    }
}
