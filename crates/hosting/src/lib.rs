//! A dedicated server process: matches on threads of their own, with logs, metrics and Agones.
//!
//! ```no_run
//! # use std::sync::Arc;
//! # use fairshot::{level::Level, world::Rules};
//! use fairshot_hosting::{Service, Settings, Stop};
//! use fairshot_transport::Stage;
//!
//! # let rules = Rules::builder(Default::default()).build()?;
//! let stage = Stage::new("arena", Arc::new(Level::arena()), rules);
//! let mut settings: Settings = Settings::load("server.toml")?;
//! settings.read_environment()?;
//! Service::start(&settings, Stop::on_signals()?, |_index| (stage.clone(), ()))?.wait()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! It logs through `tracing`, so install a subscriber.
//!
//! The feature `web` serves a page and lets browsers in by WebTransport. It needs a C compiler.

mod agones;
mod error;
mod key;
mod metrics;
mod running;
mod service;
mod settings;
mod stop;
#[cfg(feature = "web")]
mod web;
mod web_settings;

pub use error::HostingError;
pub use key::find_key;
pub use running::Director;
pub use service::Service;
pub use settings::Settings;
pub use stop::Stop;
pub use web_settings::WebSettings;
