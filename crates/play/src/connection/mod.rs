//! Where the player's client gets its packets.

mod hosted;
mod joined;
mod tape;

use std::sync::Arc;
use std::time::Duration;

use fairshot::client::Client;
use fairshot::level::Level;
use fairshot::world::State;
pub(crate) use hosted::Hosted;
pub(crate) use joined::Joined;
pub(crate) use tape::Tape;

use crate::netcode::Netcode;

pub(crate) enum Connection {
    Hosted(Box<Hosted>),
    Joined(Box<Joined>),
}

impl Connection {
    /// Hands the client all that has reached it by `now`.
    pub fn receive(&mut self, now: Duration, netcode: &Netcode) {
        match self {
            Self::Hosted(hosted) => hosted.receive(now, netcode),
            Self::Joined(joined) => joined.receive(now, netcode),
        }
    }

    /// Sends what the client has to say.
    pub fn flush(&mut self, now: Duration, netcode: &Netcode) {
        match self {
            Self::Hosted(hosted) => hosted.flush(now, netcode),
            Self::Joined(joined) => joined.guest.flush(now),
        }
    }

    pub fn client(&self) -> Option<&Client> {
        match self {
            Self::Hosted(hosted) => Some(&hosted.client),
            Self::Joined(joined) => joined.guest.client(),
        }
    }

    pub fn client_mut(&mut self) -> Option<&mut Client> {
        match self {
            Self::Hosted(hosted) => Some(&mut hosted.client),
            Self::Joined(joined) => joined.guest.client_mut(),
        }
    }

    pub fn level(&self) -> Option<&Arc<Level>> {
        match self {
            Self::Hosted(hosted) => Some(hosted.server.level()),
            Self::Joined(joined) => joined.level.as_ref(),
        }
    }

    /// The server's state: its present if it runs here, or else its newest snapshot.
    pub fn truth(&self) -> Option<&State> {
        match self {
            Self::Hosted(hosted) => Some(hosted.server.state()),
            Self::Joined(joined) => joined.guest.client()?.snapshot(),
        }
    }

    /// Why it has ended, if it has.
    pub fn failure(&self) -> Option<&str> {
        match self {
            Self::Hosted(_) => None,
            Self::Joined(joined) => joined.failure.as_deref(),
        }
    }

    pub fn is_hosted(&self) -> bool {
        matches!(self, Self::Hosted(_))
    }
}
