//! The Agones sidecar's REST API.

use std::net::{SocketAddr, ToSocketAddrs};
use std::time::{Duration, Instant};

use serde::Deserialize;
use tracing::{info, warn};

use crate::{HostingError, Stop};

/// Well inside Agones' default health period of 5 s.
const HEALTH_INTERVAL: Duration = Duration::from_secs(1);
const RETRY_INTERVAL: Duration = Duration::from_millis(250);
const CALL_TIMEOUT: Duration = Duration::from_secs(2);
const SHUTDOWN_TRIES: u32 = 4;

#[derive(Deserialize)]
struct GameServer {
    status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Status {
    address: String,
    ports: Vec<Port>,
}

#[derive(Deserialize)]
struct Port {
    port: u16,
}

pub(crate) struct Sidecar {
    agent: ureq::Agent,
    port: u16,
    is_ready: bool,
    next_call: Instant,
    /// So that an outage is logged once.
    is_answering: bool,
}

impl Sidecar {
    pub fn new(port: u16) -> Self {
        // A pod may have a proxy set for the outside world, and the sidecar is never behind it.
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0);
        let agent = config.timeout_global(Some(CALL_TIMEOUT)).build().into();
        Self { agent, port, is_ready: false, next_call: Instant::now(), is_answering: true }
    }

    /// Where players reach each match: the node's address, and the GameServer's ports in order.
    /// It waits for the sidecar, and gives `None` if it is stopped first.
    pub fn public_addresses(
        &mut self,
        matches: usize,
        stop: &Stop,
    ) -> Result<Option<Vec<Vec<SocketAddr>>>, HostingError> {
        let Status { address, ports } = loop {
            let answer = self.agent.get(self.url("gameserver")).call();
            let text = self.note(answer.and_then(|mut it| it.body_mut().read_to_string()));
            let described = text.map(|text| serde_json::from_str::<GameServer>(&text)).transpose();
            match described.map_err(|cause| HostingError::about("Agones' GameServer", cause))? {
                Some(GameServer { status }) if !status.address.is_empty() => break status,
                _ if stop.is_requested() => return Ok(None),
                _ => std::thread::sleep(RETRY_INTERVAL),
            }
        };
        if ports.len() < matches {
            let cause = format!("it has {} ports for {matches} matches", ports.len());
            return Err(HostingError::about("Agones' GameServer", cause));
        }
        let resolve =
            |port: &Port| (address.as_str(), port.port).to_socket_addrs().map(Vec::from_iter);
        let resolved: Result<_, _> = ports[..matches].iter().map(resolve).collect();
        resolved.map(Some).map_err(|cause| HostingError::about(&address, cause))
    }

    /// Says that the server is ready until that has been heard, and healthy once a second.
    pub fn keep_informed(&mut self) {
        if Instant::now() < self.next_call {
            return;
        }
        if !self.is_ready && self.post("ready") {
            self.is_ready = true;
            info!("told Agones that the server is ready");
        }
        self.post("health");
        self.next_call =
            Instant::now() + if self.is_ready { HEALTH_INTERVAL } else { RETRY_INTERVAL };
    }

    pub fn shut_down(&mut self) {
        for _ in 0..SHUTDOWN_TRIES {
            if self.post("shutdown") {
                return;
            }
            std::thread::sleep(RETRY_INTERVAL);
        }
    }

    fn post(&mut self, path: &str) -> bool {
        let answer = self.agent.post(self.url(path)).content_type("application/json").send("{}");
        self.note(answer.and_then(|mut it| it.body_mut().read_to_vec())).is_some()
    }

    fn url(&self, path: &str) -> String {
        format!("http://localhost:{}/{path}", self.port)
    }

    fn note<T>(&mut self, answer: Result<T, ureq::Error>) -> Option<T> {
        if let (Err(cause), true) = (&answer, self.is_answering) {
            warn!(%cause, "the Agones sidecar does not answer; trying again");
        }
        self.is_answering = answer.is_ok();
        answer.ok()
    }
}
