//! The state of a match, the rules that it runs under, and the tick that advances it.
//!
//! A tick is a pure function of the level, the [`Rules`], the [`State`] with its [`History`],
//! and the tick's [`Record`]. A game adds its own kinds of entity with [`KindSpec`], and its
//! own logic with [`Hooks`].

mod access;
mod claim;
mod entity;
mod event;
mod fingerprint;
mod hints;
mod history;
mod hooks;
mod ids;
mod input;
mod interest;
mod kind;
mod parents;
mod parts;
mod reckoning;
mod record;
mod rules;
mod scene;
mod settings;
mod state;
mod step;
mod table;
mod time;
mod timer;

pub use access::World;
pub(crate) use access::{Role, Scope, dice};
pub(crate) use claim::{Claim, Claims};
pub use entity::Entity;
pub use event::{Event, Message, Overflow, OverflowCause, Warped};
pub(crate) use event::{EventKey, MAX_MESSAGE_WORDS, MessageType};
pub use fingerprint::SIMULATION_VERSION;
pub use history::History;
pub use hooks::Hooks;
pub use ids::{EntityId, Kind, MAX_PLAYERS, PlayerId};
pub use input::Controls;
pub(crate) use input::{Input, InputRing};
pub use interest::Interest;
pub use kind::KindSpec;
pub(crate) use kind::MAX_ENTITY_WORDS;
pub(crate) use parts::Header;
pub use parts::{Player, Pose, Transform};
pub(crate) use reckoning::{Course, Reckoned, Reckonings};
pub use record::Record;
pub(crate) use record::{Action, Command, Shot};
pub use rules::{Rules, RulesBuilder};
pub(crate) use scene::Scene;
pub use settings::Settings;
pub(crate) use settings::within;
pub use state::State;
pub use step::Simulation;
pub(crate) use table::Table;
pub(crate) use time::Picture;
pub use time::{Moment, Tick};
pub use timer::Timer;
