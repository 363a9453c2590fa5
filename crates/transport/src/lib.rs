//! Sessions for a Fairshot server and its clients, over encrypted UDP or a transport of your own.
//!
//! A [`Host`] runs a match for whoever its [`Listener`]s let in. A [`Guest`] plays in one through a
//! [`Connector`]. Like the library under them, they take the time and own no thread.
//!
//! The default feature `udp` adds encrypted UDP. Without it the crate builds for the browser.
//!
//! ```
//! # use std::{sync::Arc, time::Duration};
//! # use fairshot::{client::ClientSettings, level::Level, world::{Controls, Rules, Settings}};
//! use fairshot_transport::{Guest, GuestEvent, Host, HostSettings, Identity, Role, Stage, memory};
//!
//! # let rules = Rules::builder(Settings::default()).build()?;
//! let stage = Stage::new("arena", Arc::new(Level::arena()), rules);
//! let (listener, door) = memory::listen();
//! let mut host = Host::new(stage.clone(), HostSettings::default());
//! host.listen(listener);
//! let mut guest = Guest::new(door.connect(Identity::new(7, "ranger")), Role::Player);
//!
//! for now in (0..60).map(|frame| Duration::from_millis(16) * frame) {
//!     while host.update(now) {}
//!     while let Some(event) = host.poll_event() { /* joins, leaves and messages */ }
//!
//!     guest.receive(now);
//!     while let Some(event) = guest.poll_event() {
//!         if let GuestEvent::Load(_label) = event {
//!             guest.load(stage.level.clone(), &stage.rules, ClientSettings::default());
//!         }
//!     }
//!     if let Some(client) = guest.client_mut() {
//!         client.update(now, &Controls::default());
//!     }
//!     guest.flush(now);
//! }
//! assert!(guest.client().is_some_and(|client| client.player().is_some()));
//! # Ok::<(), fairshot::schema::SchemaError>(())
//! ```

mod counts;
mod ending;
mod guest;
mod host;
pub mod memory;
mod session;
mod transport;
#[cfg(feature = "udp")]
pub mod udp;

pub use counts::{Counts, DropCause};
pub use ending::Ending;
pub use guest::{Guest, GuestEvent};
pub use host::{Host, HostEvent, HostSettings, Member, Stage};
pub use session::{MAX_MESSAGE, Role, SendError};
pub use transport::{Arrival, Connector, Identity, LinkState, Listener, MAX_PAYLOAD, Peer, UserId};
