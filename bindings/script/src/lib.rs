//! Fairshot for another language: everything by name or number, and every argument checked.
//!
//! The C interface and the Godot add-on are thin over this crate. A call that returns an [`Error`]
//! has changed nothing, unless it says otherwise. An entity is its id as a number, a player is
//! their own entity, and 0 is none. Times are seconds on any steady clock.

mod client;
mod error;
mod game;
mod hooks;
mod notice;
pub mod numbers;
mod server;
mod turn;
mod view;

pub use client::{Client, Steering};
pub use error::{Error, Fault, Result};
pub use fairshot::named::AnyValue as Value;
pub use game::{Base, FieldSpec, FieldType, Game, Home};
pub use hooks::{Hook, Script};
pub use notice::{Notice, Status};
pub use server::Server;
pub use turn::Turn;
pub use view::{Contact, Query, View};
