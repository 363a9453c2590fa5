//! A server, over the caller's own transport or over UDP.

use std::net::SocketAddr;
use std::sync::Arc;

use fairshot::level::Level;
use fairshot::server::{self, ServerSettings};
use fairshot::verify::Verifier;
use fairshot::world::{MAX_PLAYERS, PlayerId};
use fairshot_transport::udp::{Access, UdpListener};
use fairshot_transport::{Ending, Host, HostEvent, HostSettings, Stage};

use crate::notice::Notices;
use crate::numbers::{self, Clock, refusal};
use crate::{Fault, Game, Notice, Result, Status, Value, View};

/// The deepest replay that may be verified, in ticks: a second at the highest rate.
const MAX_DEPTH: usize = 128;

enum Carrier {
    Caller(Box<server::Server>),
    Udp(Box<Host>, SocketAddr),
}

/// Runs one match.
pub struct Server {
    carrier: Carrier,
    verifier: Option<Verifier>,
    has_ticked: bool,
    clock: Clock,
    notices: Notices,
}

impl Server {
    /// A match whose packets the caller carries.
    pub fn new(game: &Game, level: Arc<Level>, seats: usize) -> Result<Self> {
        let server = server::Server::new(level, &game.rules()?, settings(seats)?);
        Ok(Self::over(Carrier::Caller(Box::new(server))))
    }

    /// A match on a UDP address, such as `0.0.0.0:7777`. With a `key`, players need a token that
    /// was issued for that address. Without one, anyone may join.
    pub fn listen(
        game: &Game,
        level: Arc<Level>,
        seats: usize,
        address: &str,
        key: Option<&str>,
    ) -> Result<Self> {
        let mut stage = Stage::new("", level, game.rules()?);
        stage.server = settings(seats)?;
        let key = key.map(str::parse).transpose()?;
        let access = key.map_or(Access::Open, |key| Access::Tokens(key, Vec::new()));
        let refused =
            |error| Fault::Network.because(format!("cannot listen on {address}: {error}"));
        let listener = UdpListener::bind(numbers::address(address)?, access).map_err(refused)?;
        let address = listener.address().map_err(refused)?;
        let mut host = Host::new(stage, HostSettings::default());
        host.listen(listener);
        Ok(Self::over(Carrier::Udp(Box::new(host), address)))
    }

    fn over(carrier: Carrier) -> Self {
        let (verifier, has_ticked, clock, notices) = Default::default();
        Self { carrier, verifier, has_ticked, clock, notices }
    }

    /// The address that it listens on, if it does.
    pub fn address(&self) -> Option<SocketAddr> {
        if let Carrier::Udp(_, address) = self.carrier { Some(address) } else { None }
    }

    /// Has every tick checked by replaying the last `depth`. Call it before the first tick.
    pub fn verify(&mut self, depth: usize) -> Result {
        if !(1..=MAX_DEPTH).contains(&depth) {
            return Err(refusal("depth", depth, &format!("from 1 to {MAX_DEPTH}")));
        }
        if self.has_ticked {
            return Err(Fault::Order.because("verifying must start before the first tick"));
        }
        self.verifier = Some(Verifier::new(self.inner(), depth));
        Ok(())
    }

    /// Seats a player from the next tick on.
    pub fn join(&mut self) -> Result<u32> {
        let player =
            self.bare()?.join().ok_or_else(|| Fault::Order.because("the match is full"))?;
        Ok(player.entity().to_bits())
    }

    /// Frees a player's seat.
    pub fn leave(&mut self, player: u32) -> Result {
        let player = self.seated(player)?;
        self.bare().map(|server| server.leave(player))
    }

    /// Takes a packet from a player's client.
    pub fn handle_packet(&mut self, now: f64, player: u32, bytes: &[u8]) -> Result {
        let (clock, player) = (self.clock.at(now)?, self.seated(player)?);
        self.bare()?.handle_packet(clock.0, player, bytes)?;
        self.clock = clock;
        Ok(())
    }

    /// The next packet to send, and the player that it is for.
    pub fn poll_packet(&mut self) -> Result<Option<(u32, &[u8])>> {
        Ok(self.bare()?.poll_packet().map(|(player, bytes)| (player.entity().to_bits(), bytes)))
    }

    /// Runs the ticks that are due, and says how many. Over UDP it also receives and sends.
    ///
    /// After a [`Fault::Mismatch`] the tick has run, and no later one is verified.
    pub fn update(&mut self, now: f64) -> Result<u32> {
        self.clock = self.clock.at(now)?;
        let mut ticks = 0;
        while self.poll_tick() {
            (ticks, self.has_ticked) = (ticks + 1, true);
            let (events, rules) = (self.inner().events(), self.inner().state().rules());
            let notices =
                events.iter().filter_map(|it| Notice::of_event(Status::Reported, it, rules));
            let notices: Vec<_> = notices.collect();
            self.notices.extend(notices);
            if let Some(mut verifier) = self.verifier.take() {
                verifier.check(self.inner())?;
                self.verifier = Some(verifier);
            }
        }
        Ok(ticks)
    }

    /// Has a command enter the next tick, through the server-command hook.
    pub fn send(&mut self, command: &str, values: &[(&str, Value)]) -> Result {
        let server = match &mut self.carrier {
            Carrier::Caller(server) => server,
            Carrier::Udp(host, _) => host.server_mut(),
        };
        Ok(server.send_named(command, values)?)
    }

    /// The next event, or other news. Only the newest 4,096 are kept.
    pub fn poll_notice(&mut self) -> Option<Notice> {
        self.notices.pop()
    }

    /// The state after the last tick.
    pub fn view(&self) -> View<'_> {
        View::new(self.inner().state(), Some(self.inner().level()))
    }

    fn poll_tick(&mut self) -> bool {
        match &mut self.carrier {
            Carrier::Caller(server) => server.poll_tick(self.clock.0),
            Carrier::Udp(host, _) => {
                let has_ticked = host.update(self.clock.0);
                self.notices.extend(std::iter::from_fn(|| host.poll_event()).filter_map(news));
                has_ticked
            }
        }
    }

    fn inner(&self) -> &server::Server {
        match &self.carrier {
            Carrier::Caller(server) => server,
            Carrier::Udp(host, _) => host.server(),
        }
    }

    fn bare(&mut self) -> Result<&mut server::Server> {
        match &mut self.carrier {
            Carrier::Caller(server) => Ok(server),
            Carrier::Udp(..) => Err(Fault::Order.because("this server carries its own packets")),
        }
    }

    fn seated(&self, player: u32) -> Result<PlayerId> {
        let seated = Some(numbers::player(player)?).filter(|it| self.inner().stats(*it).is_some());
        seated.ok_or_else(|| Fault::Unknown.because(format!("player {player} has no seat")))
    }
}

impl Drop for Server {
    /// Tells the guests, so that they need not wait for a timeout.
    fn drop(&mut self) {
        if let Carrier::Udp(host, _) = &mut self.carrier {
            host.close(Ending::Stopped);
            host.update(self.clock.0);
        }
    }
}

fn settings(seats: usize) -> Result<ServerSettings> {
    if !(1..=MAX_PLAYERS).contains(&seats) {
        return Err(refusal("seats", seats, &format!("from 1 to {MAX_PLAYERS}")));
    }
    let mut settings = ServerSettings::default();
    settings.seats = seats;
    Ok(settings)
}

fn news(event: HostEvent) -> Option<Notice> {
    match event {
        HostEvent::Seated(user, player) | HostEvent::Reconnected(user, player) => {
            Some(Notice::local("Seated", player.entity().to_bits(), user.name))
        }
        HostEvent::Left(user, why) => {
            Some(Notice::local("Left", 0, format!("{}: {why}", user.name)))
        }
        _ => None,
    }
}
