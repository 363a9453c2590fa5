//! A first-person client for Fairshot, with a panel that shows the netcode at work.
//!
//! A [`Play`] is the match: it hosts its own bots or joins a server, and needs no window, clock,
//! thread or file. A [`Screen`] reads the keys and the mouse, steps a `Play` and draws it.
//!
//! This crate is the inside of `fairshot play` and of the page. Any release may change it.

#![doc(hidden)]

mod checks;
mod connection;
mod feedback;
mod hands;
mod input;
mod meter;
mod netcode;
mod overlays;
mod play;
mod render;
mod review;
mod screen;
mod tally;
mod ui;
mod window;

pub use checks::Checks;
pub use macroquad;
pub use netcode::BotFire;
pub use play::{Play, Status};
pub use review::Viewer;
pub use screen::Screen;
pub use tally::Hits;
pub use window::{PlayError, open_window};
