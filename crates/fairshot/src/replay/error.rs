use std::fmt::Display;
use std::io;

use super::format::FORMAT;
use crate::world::Tick;

/// Why a match could not be recorded, or a recording could not be read or verified.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The writer or the reader failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file.
    #[error("it is not a Fairshot replay")]
    NotAReplay,
    /// It is in this later format.
    #[error(
        "it is in format {0}, from a newer release; this one reads format {FORMAT}, so upgrade \
         Fairshot"
    )]
    Newer(u32),
    /// It ends before its first tick.
    #[error("it was cut short before its first tick")]
    Empty,
    /// Its bytes are not those that were recorded.
    #[error("it is corrupt: {0}")]
    Corrupt(String),
    /// It passes a limit of the format.
    #[error("{0}")]
    TooLarge(String),
    /// It cannot be run again, or read, by this release or with these rules.
    #[error("{0}")]
    Incompatible(String),
    /// Running it again gave another state.
    #[error("tick {tick} does not replay as it was recorded: {difference}")]
    #[non_exhaustive]
    Diverged {
        /// The first snapshot that differs.
        tick: Tick,
        /// Its first entity and field that differ.
        difference: String,
    },
}

pub(super) type Outcome<T> = Result<T, ReplayError>;

pub(super) fn corrupt(cause: impl Display) -> ReplayError {
    ReplayError::Corrupt(cause.to_string())
}

pub(super) fn ensure(holds: bool, fault: &str) -> Outcome<()> {
    if holds { Ok(()) } else { Err(corrupt(fault)) }
}
