//! Prediction, rollback and lag compensation for multiplayer shooters.
//!
//! A game builds its [`Rules`](world::Rules), loads a [`Level`](level::Level), and gives both to
//! a [`Server`](server::Server) and to each [`Client`](client::Client). Neither has a socket, a
//! clock or a thread: they take bytes and the time, and hand back bytes, events and a view to
//! draw. [`deathmatch`] is a small game to start from.
//!
//! A game that keeps its own netcode can use [`HitboxHistory`](combat::HitboxHistory), levels and
//! [ballistics](weapons) alone. The package's `examples` folder shows both ways.
//!
//! | Feature | Adds | Default |
//! |---|---|---|
//! | `gltf` | levels and skeletons from glTF and GLB files | yes |
//! | `map` | levels from Quake `.map` files | yes |
//! | `png` | terrain from PNG files | yes |
//! | `replay` | recording matches and playing them back | yes |
//! | `forgery` | shots with lies in them, to test a server | no |

// Lets the derive macro name this crate from within it.
extern crate self as fairshot;

pub mod bodies;
pub mod client;
pub mod combat;
pub mod cover;
pub mod deathmatch;
pub mod geometry;
pub mod level;
pub mod math;
pub mod motion;
pub mod named;
#[cfg(feature = "replay")]
pub mod replay;
pub mod schema;
pub mod server;
pub mod shots;
pub mod skeleton;
#[doc(hidden)]
pub mod stored;
pub mod verify;
pub mod weapons;
mod wire;
pub mod world;

pub use wire::{MAX_PAYLOAD, PacketError};
