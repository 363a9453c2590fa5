//! Simulated links, bots, scenes and measures for testing a Fairshot game.
//!
//! Everything runs in one process, on virtual time, through the real wire format. The same
//! settings give the same match. Use a [`Session`] to script a test of your own game, and a
//! [`Match`] to have bots play a [`Scene`] of any [`Game`].

mod bots;
mod contest;
mod error;
mod files;
mod game;
mod link;
mod link_trace;
mod measures;
mod navigation;
mod recording;
mod scene;
mod session;

pub use bots::{Bot, Move, Tactics, Target, Turn};
pub use contest::{Match, MatchSettings, Venue};
pub use error::LabError;
pub use game::{Game, Standard};
pub use link::{Link, Pipe};
pub use link_trace::LinkTrace;
pub use measures::*;
pub use recording::Recording;
pub use scene::Scene;
pub use session::{Happening, Participant, Session};
