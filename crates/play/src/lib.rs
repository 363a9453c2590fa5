//! A first-person client for Fairshot, with a panel that shows the netcode at work.
//!
//! A [`Play`] is the match: it hosts its own bots or joins a server, and needs no window, clock,
//! thread or file. A [`Screen`] reads the keys and the mouse, steps a `Play` and draws it.
//!
//! ```no_run
//! use fairshot_lab::{Link, MatchSettings, Scene};
//! use fairshot_play::{BotFire, Play, Screen, macroquad::window::next_frame, open_window};
//!
//! let mut settings = MatchSettings::new(Scene::load("playground")?);
//! settings.link = Link::with_rtt_ms(200.0);
//! let mut play = Play::host(settings, BotFire::Sometimes)?;
//! open_window([1280, 720], async move {
//!     let (mut screen, clock) = (Screen::new()?, std::time::Instant::now());
//!     while screen.frame(&mut play, clock.elapsed()) {
//!         next_frame().await;
//!     }
//!     Ok(())
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checks;
mod connection;
mod feedback;
mod hands;
mod input;
mod meter;
mod netcode;
mod overlays;
mod play;
pub mod render;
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
