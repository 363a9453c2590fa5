//! Recording a match, and playing it back.
//!
//! A recording holds the level, the schema, every snapshot, every event and each shot's
//! [report](crate::shots), so it plays with none of the game's code, in this release and every
//! later one. Beside them are the tick records, which [`Replay::verify`] runs again.
//!
//! ```
//! # use std::{sync::Arc, time::Duration};
//! # use fairshot::{level::Level, server::Server, world::{Rules, Settings}};
//! use fairshot::replay::{Recorder, Replay};
//!
//! # let rules = Rules::builder(Settings::default()).build().unwrap();
//! let mut server = Server::new(Arc::new(Level::arena()), &rules, Default::default());
//! let mut file = Vec::new();
//! let mut recorder = Recorder::new(&mut file, &server, "")?;
//! for frame in 0..100 {
//!     while server.poll_tick(Duration::from_millis(10 * frame)) {
//!         recorder.record(&server)?;
//!     }
//! }
//! recorder.finish(&server)?;
//!
//! let mut replay = Replay::read(&file[..])?;
//! replay.seek(0.5)?;
//! assert_eq!(replay.state().tick().0, 32);
//! assert_eq!(replay.verify(&rules)?, server.state().hash());
//! # Ok::<(), fairshot::replay::ReplayError>(())
//! ```

mod changes;
mod chunks;
mod description;
mod error;
mod events;
mod format;
mod index;
mod mapping;
mod playback;
mod playhead;
mod recorder;
mod records;
mod reports;
mod states;
#[cfg(test)]
mod tests;
mod verifying;

pub use error::ReplayError;
pub use mapping::Named;
pub use playback::Replay;
pub use recorder::Recorder;
