//! A seat on a real server, over any transport.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use fairshot::client::ClientSettings;
use fairshot::level::Level;
use fairshot::world::Rules;
use fairshot_lab::{Link, Pipe};
use fairshot_transport::{Connector, Guest, GuestEvent, LinkState, Role};

use crate::netcode::Netcode;

/// Payloads taken from the transport in one poll, so that a flood cannot hold up a frame.
const MAX_PAYLOADS: usize = 512;

type Loader = Box<dyn FnMut(&str) -> Result<(Arc<Level>, Arc<Rules>), String>>;

pub(crate) struct Joined {
    pub guest: Guest<Worsened>,
    pub level: Option<Arc<Level>>,
    pub failure: Option<String>,
    link: Rc<Cell<Link>>,
    load: Loader,
}

impl Joined {
    pub fn new(connector: Box<dyn Connector>, load: Loader) -> Self {
        let link = Rc::<Cell<Link>>::default();
        Self { guest: new_guest(connector, &link), level: None, failure: None, link, load }
    }

    pub fn rejoin(&mut self, connector: Box<dyn Connector>) {
        (self.guest, self.failure) = (new_guest(connector, &self.link), None);
    }

    pub fn receive(&mut self, now: Duration, netcode: &Netcode) {
        self.link.set(netcode.link_at(now));
        self.guest.receive(now);
        while let Some(event) = self.guest.poll_event() {
            match event {
                GuestEvent::Load(label) => self.load(&label),
                GuestEvent::Ended(ending) => _ = self.failure.get_or_insert(ending.to_string()),
                _ => {}
            }
        }
    }

    fn load(&mut self, label: &str) {
        match (self.load)(label) {
            Ok((level, rules)) => {
                self.guest.load(level.clone(), &rules, ClientSettings::default());
                self.level = Some(level);
            }
            Err(cause) => {
                self.failure = Some(cause);
                self.guest.leave();
            }
        }
    }
}

fn new_guest(connector: Box<dyn Connector>, link: &Rc<Cell<Link>>) -> Guest<Worsened> {
    let (uplink, downlink, now) = (Pipe::new(1), Pipe::new(2), Duration::ZERO);
    Guest::new(Worsened { connector, link: link.clone(), uplink, downlink, now }, Role::Player)
}

impl Drop for Joined {
    fn drop(&mut self) {
        self.guest.leave();
    }
}

/// A connector with the panel's delay, jitter and loss added.
pub(crate) struct Worsened {
    connector: Box<dyn Connector>,
    link: Rc<Cell<Link>>,
    uplink: Pipe,
    downlink: Pipe,
    now: Duration,
}

impl Worsened {
    fn send_due(&mut self, now: Duration) {
        while let Some((_, payload)) = self.uplink.receive(now) {
            self.connector.send(&payload);
        }
    }
}

impl Connector for Worsened {
    fn poll(&mut self, now: Duration, payload: &mut Vec<u8>) -> bool {
        self.now = now;
        self.send_due(now);
        for _ in 0..MAX_PAYLOADS {
            if !self.connector.poll(now, payload) {
                break;
            }
            self.downlink.send(&self.link.get(), now, payload);
        }
        // A server's last words must not be overtaken by its closing.
        let until = if self.connector.state() == LinkState::Closed { Duration::MAX } else { now };
        self.downlink.receive(until).map(|(_, arrived)| *payload = arrived).is_some()
    }

    fn send(&mut self, payload: &[u8]) {
        self.uplink.send(&self.link.get(), self.now, payload);
        self.send_due(self.now);
    }

    fn state(&self) -> LinkState {
        self.connector.state()
    }

    fn close(&mut self) {
        self.send_due(Duration::MAX);
        self.connector.close();
    }
}
