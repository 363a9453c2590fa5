//! The server's end of every session in one match.
//!
//! A *connection* is what a transport provides. A *member* is a user who has been admitted, and
//! outlives both connections and levels.

mod admission;
mod connection;
mod settings;
mod traffic;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use connection::{Connection, Phase, Route};
use fairshot::server::Server;
use fairshot::world::PlayerId;
pub(crate) use settings::LONGEST_TIMEOUT;
pub use settings::{HostSettings, Stage};

use crate::session::{Epoch, Fingerprints, ToGuest};
use crate::{Counts, Ending, Identity, Listener, MAX_MESSAGE, Role, SendError, UserId};

/// Events that are kept for a game that does not ask. It is more than one update can bring.
const MAX_WAITING_EVENTS: usize = 8192;

/// Something that the server's game may want to know.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HostEvent {
    /// A user has loaded the level and has a seat. It comes again after each change of level.
    Seated(Identity, PlayerId),
    /// A user has come back to the seat that was held for them.
    Reconnected(Identity, PlayerId),
    /// A player's connection is gone. They stay in the match for a while, standing still.
    Lost(Identity, Ending),
    /// A user is out of the match.
    Left(Identity, Ending),
    /// A user was not let in.
    Refused(Identity, Ending),
    /// A message from a user's game. Check it as you would any input.
    Message(UserId, Vec<u8>),
}

/// A user who has been admitted.
#[derive(Debug)]
#[non_exhaustive]
pub struct Member {
    /// Who they are.
    pub identity: Identity,
    /// What they came to do.
    pub role: Role,
    /// Their seat, once they have loaded the level.
    pub player: Option<PlayerId>,
    presence: Presence,
    /// Whether they have ever had a seat, so that the game has heard of them.
    is_known: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Presence {
    Connected(Route),
    Away { since: Duration, cause: Ending },
}

impl Member {
    /// False while their seat is being held for them.
    pub fn is_connected(&self) -> bool {
        self.route().is_some()
    }

    fn route(&self) -> Option<Route> {
        match self.presence {
            Presence::Connected(route) => Some(route),
            Presence::Away { .. } => None,
        }
    }
}

/// Runs a match for whoever connects.
pub struct Host {
    settings: HostSettings,
    stage: Stage,
    fingerprints: Fingerprints,
    epoch: Epoch,
    server: Server,
    listeners: Vec<Box<dyn Listener>>,
    connections: BTreeMap<Route, Connection>,
    members: BTreeMap<UserId, Member>,
    /// Why nobody is let in any more.
    closed: Option<Ending>,
    events: VecDeque<HostEvent>,
    counts: Counts,
    now: Duration,
    bytes: Vec<u8>,
}

impl Host {
    /// A match that nobody can reach until it [listens](Self::listen).
    pub fn new(stage: Stage, settings: HostSettings) -> Self {
        let (stage, fingerprints, server) = set_up(stage, &settings);
        Self {
            settings: settings.bounded(),
            stage,
            fingerprints,
            epoch: Epoch::default(),
            server,
            listeners: Vec::new(),
            connections: BTreeMap::new(),
            members: BTreeMap::new(),
            closed: None,
            events: VecDeque::new(),
            counts: Counts::default(),
            now: Duration::ZERO,
            bytes: Vec::new(),
        }
    }

    /// Lets users in through one more transport. All must number their users alike.
    pub fn listen(&mut self, listener: impl Listener + 'static) {
        self.listeners.push(Box::new(listener));
    }

    /// Takes in what has come, runs one tick if one is due, and sends what is due. Says whether it
    /// ran a tick: call it until it says no, and again within a millisecond or two, since a packet
    /// is taken to have come at `now`. That is on any steady clock, the same for all calls.
    pub fn update(&mut self, now: Duration) -> bool {
        self.now = now;
        self.take_arrivals();
        self.take_records();
        self.drop_the_silent();
        let has_ticked = self.closed.is_none() && self.server.poll_tick(now);
        self.send_packets();
        self.send_streams();
        has_ticked
    }

    /// The next thing that the game may want to know. Take them all after each update.
    pub fn poll_event(&mut self) -> Option<HostEvent> {
        self.events.pop_front()
    }

    /// Sends a user's game a message. It arrives once and in order, unless their connection ends.
    pub fn send(&mut self, user: UserId, message: &[u8]) -> Result<(), SendError> {
        let route = self.members.get(&user).and_then(Member::route);
        let connection = route.and_then(|route| self.connections.get_mut(&route));
        let stream = &mut connection.ok_or(SendError::NotConnected)?.stream;
        stream.has_room_for(message)?;
        stream.write(&ToGuest::Message(message.to_vec()));
        Ok(())
    }

    /// Starts a new match with the same members, who each get a seat in it once they have loaded.
    /// If it has fewer seats than that, the last to load are turned away.
    pub fn change_level(&mut self, stage: Stage) {
        (self.stage, self.fingerprints, self.server) = set_up(stage, &self.settings);
        self.epoch = self.epoch.next();
        self.members.values_mut().for_each(|member| member.player = None);
        for route in Vec::from_iter(self.members.values().filter_map(Member::route)) {
            self.ask_to_load(route);
        }
    }

    /// Removes a user, after the messages that were sent to them. Keeping them out is up to
    /// whoever issues their tokens.
    pub fn kick(&mut self, user: UserId) {
        self.remove(user, Ending::Kicked);
    }

    /// Ends the match, and tells everyone why. Keep updating until it [is quiet](Self::is_quiet),
    /// which takes a second at most.
    pub fn close(&mut self, ending: Ending) {
        self.closed = Some(ending);
        for user in Vec::from_iter(self.members.keys().copied()) {
            self.remove(user, ending);
        }
        for route in Vec::from_iter(self.connections.keys().copied()) {
            self.part(route, ending);
        }
    }

    /// Why the match was [closed](Self::close), if it has been.
    pub fn ending(&self) -> Option<Ending> {
        self.closed
    }

    /// Whether nobody is connected.
    pub fn is_quiet(&self) -> bool {
        self.connections.is_empty()
    }

    /// Everyone who has been admitted, in order of user.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.members.values()
    }

    /// The server of the current level.
    pub fn server(&self) -> &Server {
        &self.server
    }

    /// The server, to give it commands. Leave its seats, packets and ticks to the host.
    pub fn server_mut(&mut self) -> &mut Server {
        &mut self.server
    }

    /// What it has counted.
    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    fn tell_game(&mut self, event: HostEvent) {
        if self.events.len() == MAX_WAITING_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    fn tell_guest(&mut self, route: Route, record: &ToGuest, phase: Phase) {
        if let Some(connection) = self.connections.get_mut(&route)
            && connection.phase != Phase::Parting
        {
            connection.stream.write(record);
            connection.enter(phase, self.now);
        }
    }
}

fn set_up(mut stage: Stage, settings: &HostSettings) -> (Stage, Fingerprints, Server) {
    stage.label.truncate(stage.label.floor_char_boundary(MAX_MESSAGE - 64));
    let mut server = stage.server.clone();
    server.seats = server.seats.saturating_add(settings.spectators);
    let server = Server::new(stage.level.clone(), &stage.rules, server);
    let (level, rules) = (stage.level.fingerprint(), stage.rules.fingerprint());
    (stage, Fingerprints { level, rules }, server)
}
