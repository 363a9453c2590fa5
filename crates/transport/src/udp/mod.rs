//! Encrypted, authenticated UDP, by the netcode protocol as `renetcode2` implements it.
//!
//! Your matchmaker and your servers share a [`Key`]. The matchmaker signs a player in, issues a
//! [`Token`] for one server, and hands it over by a private way such as HTTPS. The token carries
//! who the player is, and the keys of that one connection.

mod check;
mod connector;
mod header;
mod listener;
mod token;

pub use check::TokenCheck;
pub use connector::UdpConnector;
pub use listener::{Access, UdpListener};
pub use token::{Key, Token, TokenError};

/// "fairshot". It is the same in every version, so that a session can say which one is wanted.
const PROTOCOL: u64 = u64::from_le_bytes(*b"fairshot");

/// The most bytes in a datagram, either way.
const MAX_DATAGRAM: usize = 1200;

/// The library can serve several sockets, and we give it one.
const SOCKET: u8 = 0;
