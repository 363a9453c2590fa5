//! The commands that use real sockets.

pub mod bots;
mod choice;
#[cfg(feature = "play")]
pub mod play;
mod recording;
pub mod serve;
pub mod token;
mod web;

use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

/// An address or a host name, with a port. IPv4 comes first, as that is what `serve` binds.
fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().map_err(|cause| format!("{cause}; give HOST:PORT"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "that name has no address".to_owned())
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.1..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("it must be a number of seconds from 0.1 to 1e9")
}
