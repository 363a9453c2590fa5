//! A transport within one process, for a player who hosts their own match and for tests.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::{Arrival, Connector, Identity, LinkState, Listener, Peer};

/// Payloads that may wait for an end that is not reading. More are lost, as in a socket.
const MAX_WAITING: usize = 4096;

#[derive(Default)]
struct Queues {
    to_host: VecDeque<(Arrival, Vec<u8>)>,
    /// For each open connection.
    to_guests: BTreeMap<Peer, VecDeque<Vec<u8>>>,
    connections: u64,
}

/// Makes connections to one listener, from any thread.
#[derive(Clone)]
pub struct Door(Arc<Mutex<Queues>>);

/// A listener, and the way to reach it.
pub fn listen() -> (impl Listener, Door) {
    let door = Door(Arc::default());
    (HostEnd(door.clone()), door)
}

impl Door {
    /// Connects as whoever `identity` says.
    pub fn connect(&self, identity: Identity) -> impl Connector + use<> {
        let mut queues = self.queues();
        queues.connections += 1;
        let peer = Peer(queues.connections);
        queues.to_guests.insert(peer, VecDeque::new());
        queues.to_host.push_back((Arrival::Connected(peer, identity), Vec::new()));
        GuestEnd { door: self.clone(), peer }
    }

    fn queues(&self) -> MutexGuard<'_, Queues> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct HostEnd(Door);

impl Listener for HostEnd {
    fn poll(&mut self, _: Duration, payload: &mut Vec<u8>) -> Option<Arrival> {
        let arrival;
        (arrival, *payload) = self.0.queues().to_host.pop_front()?;
        Some(arrival)
    }

    fn send(&mut self, peer: Peer, payload: &[u8]) {
        if let Some(queue) = self.0.queues().to_guests.get_mut(&peer)
            && queue.len() < MAX_WAITING
        {
            queue.push_back(payload.to_vec());
        }
    }

    fn close(&mut self, peer: Peer) {
        self.0.queues().to_guests.remove(&peer);
    }
}

struct GuestEnd {
    door: Door,
    peer: Peer,
}

impl Connector for GuestEnd {
    fn poll(&mut self, _: Duration, payload: &mut Vec<u8>) -> bool {
        let next = self.door.queues().to_guests.get_mut(&self.peer).and_then(VecDeque::pop_front);
        next.map(|next| *payload = next).is_some()
    }

    fn send(&mut self, payload: &[u8]) {
        let mut queues = self.door.queues();
        if queues.to_host.len() < MAX_WAITING {
            queues.to_host.push_back((Arrival::Payload(self.peer), payload.to_vec()));
        }
    }

    fn state(&self) -> LinkState {
        match self.door.queues().to_guests.contains_key(&self.peer) {
            true => LinkState::Connected,
            false => LinkState::Closed,
        }
    }

    fn close(&mut self) {
        let mut queues = self.door.queues();
        if queues.to_guests.remove(&self.peer).is_some() {
            queues.to_host.push_back((Arrival::Disconnected(self.peer), Vec::new()));
        }
    }
}
