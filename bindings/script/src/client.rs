//! A client, over the caller's own transport or over UDP.

use std::sync::Arc;

use fairshot::client::{self, ClientSettings, DrawnProjectile, Tier};
use fairshot::level::Level;
use fairshot::world::{Controls, Rules};
use fairshot_transport::udp::{Token, UdpConnector};
use fairshot_transport::{Guest, GuestEvent, Identity, Role};

use crate::notice::Notices;
use crate::numbers::{self, Clock, bits};
use crate::{Fault, Game, Notice, Result, Value, View};

/// How a player steers on one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steering {
    /// From −1, backwards, to 1.
    pub forward: f64,
    /// From −1, left, to 1.
    pub right: f64,
    /// The yaw and the pitch, in radians.
    pub aim: [f64; 2],
    /// Jumps once for each press.
    pub jump: bool,
    /// Crouches while held.
    pub crouch: bool,
    /// Runs faster while held.
    pub sprint: bool,
    /// Gets into or out of a vehicle, once for each press.
    pub interact: bool,
}

impl Steering {
    fn controls(&self) -> Result<Controls> {
        let mut controls = Controls::default();
        controls.forward = numbers::real("forward", self.forward)?;
        controls.right = numbers::real("right", self.right)?;
        controls.aim = numbers::aim("aim", self.aim)?;
        (controls.jump, controls.crouch) = (self.jump, self.crouch);
        (controls.sprint, controls.interact) = (self.sprint, self.interact);
        Ok(controls)
    }
}

/// One player's view of a match.
pub struct Client {
    /// Over UDP it stands in until the guest has a seat, and so has nothing to draw or to send.
    bare: client::Client,
    /// Boxed, or an optimised build tests the bytes of one that is absent, which valgrind reports.
    guest: Option<Box<Guest<UdpConnector>>>,
    level: Arc<Level>,
    rules: Arc<Rules>,
    clock: Clock,
    notices: Notices,
}

impl Client {
    /// A client whose packets the caller carries.
    pub fn new(game: &Game, level: Arc<Level>) -> Result<Self> {
        let (rules, (guest, clock, notices)) = (game.rules()?, Default::default());
        let bare = client::Client::new(level.clone(), &rules, ClientSettings::default());
        Ok(Self { bare, guest, level, rules, clock, notices })
    }

    /// Starts to join the server that a token names. A `Seated` or an `Ended` notice follows.
    pub fn connect(game: &Game, level: Arc<Level>, token: &str) -> Result<Self> {
        Self::new(game, level)?.with_token(token.parse()?)
    }

    /// The same, for a server that lets anyone in. `user` must be no other player's.
    pub fn connect_open(
        game: &Game,
        level: Arc<Level>,
        address: &str,
        user: u64,
        name: &str,
    ) -> Result<Self> {
        let token = Token::open(&Identity::new(user, name), numbers::address(address)?)?;
        Self::new(game, level)?.with_token(token)
    }

    fn with_token(mut self, token: Token) -> Result<Self> {
        let connector = UdpConnector::new(token).map_err(|error| Fault::Network.because(error))?;
        self.guest = Some(Box::new(Guest::new(connector, Role::Player)));
        Ok(self)
    }

    /// Takes a packet from the server.
    pub fn handle_packet(&mut self, now: f64, bytes: &[u8]) -> Result {
        let clock = self.caller_carries(now)?;
        self.bare.handle_packet(clock.0, bytes)?;
        self.clock = clock;
        Ok(())
    }

    /// The packet to send, if one is due.
    pub fn poll_packet(&mut self, now: f64) -> Result<Option<&[u8]>> {
        self.clock = self.caller_carries(now)?;
        Ok(self.bare.poll_packet(self.clock.0))
    }

    /// Runs one frame: predicts, and redraws the view. Over UDP it also receives and sends.
    pub fn update(&mut self, now: f64, steering: &Steering) -> Result {
        let (clock, controls) = (self.clock.at(now)?, steering.controls()?);
        self.clock = clock;
        self.receive();
        self.act(|client| client.update(clock.0, &controls));
        Ok(())
    }

    /// Sets a field of the game's own input, from the next update until it is set again.
    pub fn set_input(&mut self, field: &str, value: Value) -> Result {
        Ok(self.inner_mut().set_input_value(field, value)?)
    }

    /// Pulls the trigger on what is drawn. It gives the tick that names the shot, or `None` if the
    /// weapon is not ready.
    pub fn fire(&mut self, aim: [f64; 2]) -> Result<Option<u32>> {
        let aim = numbers::aim("aim", aim)?;
        Ok(self.act(|client| client.fire(aim)).map(|tick| tick.0))
    }

    /// Starts to draw a bow, and says whether it could.
    pub fn draw_weapon(&mut self) -> bool {
        self.act(client::Client::draw_weapon)
    }

    /// Starts to reload, and says whether it could.
    pub fn reload(&mut self) -> bool {
        self.act(client::Client::reload)
    }

    /// Starts to change weapon, and says whether it could.
    pub fn switch_weapon(&mut self, name: &str) -> Result<bool> {
        let weapon = numbers::weapon(&self.rules.settings().weapons, name)?;
        Ok(self.act(|client| client.switch_weapon(weapon)))
    }

    /// Sends a command. With an `aim`, its hook can read what the player saw. It gives the tick
    /// that names the command, or `None` if the client cannot send one now.
    pub fn send(
        &mut self,
        command: &str,
        values: &[(&str, Value)],
        aim: Option<[f64; 2]>,
    ) -> Result<Option<u32>> {
        let aim = aim.map(|aim| numbers::aim("aim", aim)).transpose()?;
        Ok(self.act(|client| client.send_named(command, values, aim))?.map(|tick| tick.0))
    }

    /// The next event, or other news. Only the newest 4,096 are kept.
    pub fn poll_notice(&mut self) -> Option<Notice> {
        let rules = self.rules.clone();
        self.notices.pop().or_else(|| {
            let own = std::iter::from_fn(|| self.inner_mut().poll_notice());
            own.filter_map(|notice| Notice::of_client(notice, &rules)).next()
        })
    }

    /// Its player, or 0 until the server has said.
    pub fn player(&self) -> u32 {
        bits(self.inner().player().map(|player| player.entity()))
    }

    /// The character that its player steers, or 0.
    pub fn viewpoint(&self) -> u32 {
        let own = self.inner().player().and_then(|player| self.inner().view().viewpoint(player));
        bits(own.map(|entity| entity.id()))
    }

    /// How many snapshots have moved the player, apart from deaths and teleports.
    pub fn corrections(&self) -> u64 {
        [Tier::Small, Tier::Medium, Tier::Hard].map(|it| self.inner().corrections(it)).iter().sum()
    }

    /// The world to draw. It is empty until the client has found the server's time.
    pub fn view(&self) -> View<'_> {
        View::new(self.inner().view(), Some(&self.level))
    }

    /// The projectiles to draw, which are not in the view.
    pub fn projectiles(&self) -> impl Iterator<Item = DrawnProjectile> {
        self.inner().projectiles()
    }

    fn caller_carries(&self, now: f64) -> Result<Clock> {
        match self.guest {
            None => self.clock.at(now),
            Some(_) => Err(Fault::Order.because("this client carries its own packets")),
        }
    }

    fn receive(&mut self) {
        let Some(guest) = &mut self.guest else { return };
        guest.receive(self.clock.0);
        while let Some(event) = guest.poll_event() {
            match event {
                GuestEvent::Load(_) => {
                    guest.load(self.level.clone(), &self.rules, ClientSettings::default());
                }
                GuestEvent::Seated => self.notices.extend([Notice::local("Seated", 0, "")]),
                GuestEvent::Ended(why) => self.notices.extend([Notice::local("Ended", 0, why)]),
                _ => {}
            }
        }
    }

    /// Sends what comes of it at once, so that a shot does not wait for the next frame.
    fn act<T>(&mut self, act: impl FnOnce(&mut client::Client) -> T) -> T {
        let result = act(self.inner_mut());
        // A guest's timeout starts with the first time that it is given.
        if let Some(guest) = self.guest.as_mut().filter(|_| !self.clock.0.is_zero()) {
            guest.flush(self.clock.0);
        }
        result
    }

    fn inner(&self) -> &client::Client {
        self.guest.as_deref().and_then(Guest::client).unwrap_or(&self.bare)
    }

    fn inner_mut(&mut self) -> &mut client::Client {
        self.guest.as_deref_mut().and_then(Guest::client_mut).unwrap_or(&mut self.bare)
    }
}

impl Drop for Client {
    /// Frees the seat at once.
    fn drop(&mut self) {
        self.guest.iter_mut().for_each(|guest| guest.leave());
    }
}
