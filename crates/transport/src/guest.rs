//! The client's end of a session.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use fairshot::PacketError;
use fairshot::client::{Client, ClientSettings};
use fairshot::level::Level;
use fairshot::world::{Rules, SIMULATION_VERSION};

use crate::counts::COUNTED_TIERS;
use crate::session::{Epoch, Fingerprints, Frame, PULSE_INTERVAL, Report, Stream, ToGuest, ToHost};
use crate::{Connector, Counts, DropCause, Ending, LinkState, MAX_PAYLOAD, Role, SendError};

/// How long a server has for its first answer. After that it says what the timeout is.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Payloads taken in one frame: several seconds' worth, and a bound on the work after a pause.
const MAX_PAYLOADS_PER_FRAME: usize = 512;

/// Events that may wait for the game. The rest stay with the server until there is room.
const MAX_WAITING_EVENTS: usize = 256;

/// Nobody waits for the answer to a farewell, so it is said often enough to survive loss.
const FAREWELLS: usize = 3;

/// Something that a client's game must know.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GuestEvent {
    /// Load what this [label](crate::Stage::label) names, and call [`Guest::load`]. It comes on
    /// joining, and with each change of level.
    Load(String),
    /// The server has accepted what was loaded, and there is a [`client`](Guest::client).
    Seated,
    /// A message from the server's game.
    Message(Vec<u8>),
    /// The session is over. To reconnect, make a new guest as the same user.
    Ended(Ending),
}

enum Phase {
    Greeting,
    Loading(Epoch),
    Loaded(Epoch, Box<Client>),
    Playing(Epoch, Box<Client>),
    Ended(Ending),
}

/// One client's session with a [`Host`](crate::Host).
///
/// Each frame: [`receive`](Self::receive), take the [events](Self::poll_event), update the
/// [client](Self::client_mut), and [`flush`](Self::flush).
pub struct Guest<C = Box<dyn Connector>> {
    connector: C,
    stream: Stream,
    phase: Phase,
    events: VecDeque<GuestEvent>,
    counts: Counts,
    /// The corrections of the clients of earlier levels.
    earlier_corrections: [u64; COUNTED_TIERS.len()],
    timeout: Duration,
    heard_at: Option<Duration>,
    pulsed_at: Duration,
    bytes: Vec<u8>,
}

impl<C: Connector> Guest<C> {
    /// Starts to join whatever match is at the other end of `connector`.
    pub fn new(connector: C, role: Role) -> Self {
        let mut stream = Stream::new();
        stream.write(&ToHost::Version(SIMULATION_VERSION));
        stream.write(&ToHost::Hello(role));
        Self {
            connector,
            stream,
            phase: Phase::Greeting,
            events: VecDeque::new(),
            counts: Counts::default(),
            earlier_corrections: Default::default(),
            timeout: CONNECT_TIMEOUT,
            heard_at: None,
            pulsed_at: Duration::ZERO,
            bytes: Vec::new(),
        }
    }

    /// Takes in what has come. `now` is on any steady clock, the same as the client's.
    pub fn receive(&mut self, now: Duration) {
        // The server gave up while this program was suspended. What it sent before that is stale.
        if matches!(self.phase, Phase::Playing(..)) && now > self.pulsed_at + self.timeout {
            self.end(Ending::TimedOut);
        }
        if self.ending().is_some() {
            return;
        }
        self.take_payloads(now);
        self.take_records();

        let is_silent = now > *self.heard_at.get_or_insert(now) + self.timeout;
        match (self.connector.state(), &self.phase) {
            (LinkState::Closed, _) => self.end(Ending::Closed),
            (_, Phase::Greeting) if is_silent => self.end(Ending::NoAnswer),
            _ if is_silent => self.end(Ending::TimedOut),
            _ => {}
        }
    }

    /// The next thing that the game must know.
    pub fn poll_event(&mut self) -> Option<GuestEvent> {
        self.events.pop_front()
    }

    /// Answers the last [`GuestEvent::Load`]. The server refuses a level or rules unlike its own.
    pub fn load(&mut self, level: Arc<Level>, rules: &Arc<Rules>, settings: ClientSettings) {
        // With another waiting, the game has loaded a level that the server has already left.
        let is_outdated = self.events.iter().any(|event| matches!(event, GuestEvent::Load(_)));
        if let (Phase::Loading(epoch), false) = (&self.phase, is_outdated) {
            let loaded = Fingerprints { level: level.fingerprint(), rules: rules.fingerprint() };
            self.stream.write(&ToHost::Loaded(*epoch, loaded));
            self.phase = Phase::Loaded(*epoch, Box::new(Client::new(level, rules, settings)));
        }
    }

    /// The client, while it has a seat. Each level has a new one.
    pub fn client(&self) -> Option<&Client> {
        match &self.phase {
            Phase::Playing(_, client) => Some(client),
            _ => None,
        }
    }

    /// The client, to update and to play with. The guest sees to its packets.
    pub fn client_mut(&mut self) -> Option<&mut Client> {
        match &mut self.phase {
            Phase::Playing(_, client) => Some(client),
            _ => None,
        }
    }

    /// Sends the server's game a message. It arrives once and in order, unless the session ends.
    pub fn send(&mut self, message: &[u8]) -> Result<(), SendError> {
        if self.ending().is_some() {
            return Err(SendError::NotConnected);
        }
        self.stream.has_room_for(message)?;
        self.stream.write(&ToHost::Message(message.to_vec()));
        Ok(())
    }

    /// Sends what is due. Call it last in the frame, so that a shot leaves in the frame of its click.
    pub fn flush(&mut self, now: Duration) {
        if self.ending().is_some() || self.connector.state() != LinkState::Connected {
            return;
        }
        let Self { connector, stream, phase, counts, bytes, .. } = self;
        if let Phase::Playing(_, client) = phase {
            let of_tier =
                |at: usize| self.earlier_corrections[at] + client.corrections(COUNTED_TIERS[at]);
            counts.corrections = std::array::from_fn(of_tier);
        }
        let report = report(counts);
        let mut send = |frame: Frame<'_>| {
            frame.write(bytes);
            if bytes.len() > MAX_PAYLOAD {
                return counts.note_drop(DropCause::Oversized);
            }
            counts.bytes_sent += bytes.len() as u64;
            connector.send(bytes);
        };

        if let Phase::Playing(epoch, client) = phase
            && let Some(packet) = client.poll_packet(now)
        {
            send(Frame::Packet(*epoch, packet));
        }
        while let Some(frame) = stream.poll_frame(now) {
            send(frame);
        }
        if now >= self.pulsed_at + PULSE_INTERVAL {
            self.pulsed_at = now;
            send(Frame::Pulse(report));
        }
    }

    /// Gives up the seat. A guest that is only dropped has its seat held, as if it had crashed.
    pub fn leave(&mut self) {
        if self.ending().is_none() {
            Frame::Leave.write(&mut self.bytes);
            (0..FAREWELLS).for_each(|_| self.connector.send(&self.bytes));
            self.end(Ending::Left);
        }
    }

    /// Why the session ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        match self.phase {
            Phase::Ended(ending) => Some(ending),
            _ => None,
        }
    }

    /// What it has counted.
    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    fn take_payloads(&mut self, now: Duration) {
        let mut bytes = std::mem::take(&mut self.bytes);
        for _ in 0..MAX_PAYLOADS_PER_FRAME {
            if !self.connector.poll(now, &mut bytes) {
                break;
            }
            self.heard_at = Some(now);
            self.counts.bytes_received += bytes.len() as u64;
            if let Err(cause) = self.take_payload(now, &bytes) {
                self.counts.note_drop(cause);
            }
        }
        self.bytes = bytes;
    }

    fn take_payload(&mut self, now: Duration, bytes: &[u8]) -> Result<(), DropCause> {
        match (Frame::read(bytes).ok_or(DropCause::Malformed)?, &mut self.phase) {
            (
                Frame::Packet(epoch, packet),
                Phase::Loaded(current, client) | Phase::Playing(current, client),
            ) if epoch == *current => {
                let outcome = client.handle_packet(now, packet);
                let is_desync = outcome.is_err_and(|error| error != PacketError::MissingBase);
                self.counts.desyncs += u64::from(is_desync);
            }
            (Frame::Packet(..), _) => return Err(DropCause::Stale),
            (Frame::Chunk(number, chunk), _) => self.stream.handle_chunk(number, chunk)?,
            (Frame::Receipt { next, ahead }, _) => self.stream.handle_receipt(next, ahead),
            (Frame::Pulse(_) | Frame::Leave, _) => {}
        }
        Ok(())
    }

    fn take_records(&mut self) {
        while self.ending().is_none() && self.events.len() < MAX_WAITING_EVENTS {
            match self.stream.read() {
                Ok(None) => break,
                Ok(Some(ToGuest::Goodbye(ending))) | Err(ending) => self.end(ending),
                Ok(Some(ToGuest::Message(message))) => {
                    self.events.push_back(GuestEvent::Message(message));
                }
                Ok(Some(ToGuest::Load { epoch, label, timeout })) => {
                    self.earlier_corrections = self.counts.corrections;
                    self.timeout = timeout.min(crate::host::LONGEST_TIMEOUT);
                    self.phase = Phase::Loading(epoch);
                    self.events.push_back(GuestEvent::Load(label));
                }
                Ok(Some(ToGuest::Seated(epoch))) => self.take_seat(epoch),
            }
        }
    }

    fn take_seat(&mut self, epoch: Epoch) {
        match std::mem::replace(&mut self.phase, Phase::Greeting) {
            Phase::Loaded(loaded, client) if loaded == epoch => {
                self.phase = Phase::Playing(epoch, client);
                self.events.push_back(GuestEvent::Seated);
            }
            _ => self.end(Ending::Protocol),
        }
    }

    fn end(&mut self, ending: Ending) {
        if self.ending().is_none() {
            self.connector.close();
            self.phase = Phase::Ended(ending);
            self.events.push_back(GuestEvent::Ended(ending));
        }
    }
}

fn report(counts: &Counts) -> Report {
    let [none, small, medium, hard] = counts.corrections;
    [counts.desyncs, none, small, medium, hard].map(|total| total as u16)
}
