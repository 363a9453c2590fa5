//! Hosts and guests on virtual time, in memory and over loopback.

mod bad_input;
mod joining;
mod messages;
mod party;
mod reconnecting;
#[cfg(feature = "udp")]
mod udp;
