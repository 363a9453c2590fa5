//! The match's end of the queues to the WebTransport thread.

use std::collections::BTreeMap;
use std::time::Duration;

use fairshot_transport::{Arrival, DropCause, Identity, Listener, Peer};
use tokio::sync::mpsc::{Receiver, Sender};

use super::site::Site;

pub(super) enum News {
    /// With the way to send to them. Dropping that closes their connection.
    Connected(Peer, Identity, Sender<Vec<u8>>),
    Payload(Peer, Vec<u8>),
    Disconnected(Peer),
    Dropped(DropCause),
}

pub(super) struct WebListener {
    news: Receiver<News>,
    peers: BTreeMap<Peer, Sender<Vec<u8>>>,
    _site: Site,
}

impl WebListener {
    pub fn new(news: Receiver<News>, site: Site) -> Self {
        Self { news, peers: BTreeMap::new(), _site: site }
    }
}

impl Listener for WebListener {
    fn poll(&mut self, _: Duration, payload: &mut Vec<u8>) -> Option<Arrival> {
        Some(match self.news.try_recv().ok()? {
            News::Connected(peer, identity, sender) => {
                self.peers.insert(peer, sender);
                Arrival::Connected(peer, identity)
            }
            News::Payload(peer, bytes) if self.peers.contains_key(&peer) => {
                *payload = bytes;
                Arrival::Payload(peer)
            }
            News::Payload(..) => Arrival::Dropped(DropCause::Stale),
            News::Disconnected(peer) => {
                self.peers.remove(&peer).map_or(Arrival::Handled, |_| Arrival::Disconnected(peer))
            }
            News::Dropped(cause) => Arrival::Dropped(cause),
        })
    }

    fn send(&mut self, peer: Peer, payload: &[u8]) {
        if let Some(sender) = self.peers.get(&peer) {
            sender.try_send(payload.to_vec()).ok();
        }
    }

    fn close(&mut self, peer: Peer) {
        self.peers.remove(&peer);
    }
}
