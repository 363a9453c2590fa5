//! What sessions need of a transport.

use std::fmt;
use std::time::Duration;

use crate::DropCause;

/// The most bytes that a transport is asked to send at once: the library's largest packet and a
/// byte of our own. With encryption and the headers of UDP and IPv4, that makes 1,200.
pub const MAX_PAYLOAD: usize = fairshot::MAX_PAYLOAD + 1;

/// An account, as your matchmaker or platform numbers it. It outlives any one connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UserId(pub u64);

impl fmt::Display for UserId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Who a transport has found a connection to be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    /// A new connection of the same user takes over from the old one.
    pub user: UserId,
    /// What they call themselves. It may hold any character, so escape it wherever it is shown.
    pub name: String,
}

impl Identity {
    /// This user, by this name.
    pub fn new(user: u64, name: &str) -> Self {
        Self { user: UserId(user), name: name.to_owned() }
    }
}

/// One connection to a [`Listener`], which never gives the same number to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Peer(pub u64);

/// What a [`Listener`] has received.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arrival {
    /// Someone has proved who they are.
    Connected(Peer, Identity),
    /// A payload, which is now in the buffer.
    Payload(Peer),
    /// A connection was closed from the other end.
    Disconnected(Peer),
    /// Something that was thrown away.
    Dropped(DropCause),
    /// Something that concerned only the transport, such as a step of its handshake.
    Handled,
}

/// The server's end of a transport.
///
/// It authenticates each peer, and keeps payloads whole, private and unforged. It may lose, repeat
/// and reorder them. It needs no timeout, since the [`Host`](crate::Host) closes a silent peer.
/// No call may block.
pub trait Listener: Send + Sync {
    /// The next thing that has come, after a bounded amount of work. A payload replaces what is in
    /// `payload`. This is called until it gives `None`, at least once a tick.
    fn poll(&mut self, now: Duration, payload: &mut Vec<u8>) -> Option<Arrival>;

    /// Sends up to [`MAX_PAYLOAD`] bytes, or loses them.
    fn send(&mut self, peer: Peer, payload: &[u8]);

    /// Ends a connection, and forgets it.
    fn close(&mut self, peer: Peer);
}

/// How far a [`Connector`] has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkState {
    /// It cannot send yet.
    Connecting,
    /// It can send.
    Connected,
    /// It never will again.
    Closed,
}

/// A client's end of a transport, for one connection. It promises what a [`Listener`] does.
pub trait Connector {
    /// Replaces `payload` with the next one that has come, or says that there is none.
    fn poll(&mut self, now: Duration, payload: &mut Vec<u8>) -> bool;

    /// Sends up to [`MAX_PAYLOAD`] bytes, or loses them.
    fn send(&mut self, payload: &[u8]);

    /// How far it had got by the last [`poll`](Self::poll).
    fn state(&self) -> LinkState;

    /// Ends the connection.
    fn close(&mut self);
}

impl<C: Connector + ?Sized> Connector for Box<C> {
    fn poll(&mut self, now: Duration, payload: &mut Vec<u8>) -> bool {
        C::poll(self, now, payload)
    }

    fn send(&mut self, payload: &[u8]) {
        C::send(self, payload);
    }

    fn state(&self) -> LinkState {
        C::state(self)
    }

    fn close(&mut self) {
        C::close(self);
    }
}
