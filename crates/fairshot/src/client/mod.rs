//! The player's side. It takes bytes, input and the time, and hands back bytes and a view to draw.
//!
//! A client lives on two timelines. It predicts the present, ahead of the server, for what can
//! touch its player. It draws everyone else in the past, between two snapshots.
//!
//! ```
//! # use std::{sync::Arc, time::Duration};
//! # use fairshot::{client::{Client, ClientSettings}, level::Level};
//! # use fairshot::world::{Controls, Rules, Settings};
//! # let rules = Rules::builder(Settings::default()).build()?;
//! let mut client = Client::new(Arc::new(Level::arena()), &rules, ClientSettings::default());
//! # let (now, received, controls, trigger): (Duration, Vec<Vec<u8>>, Controls, bool) = Default::default();
//! # let send = |_: &[u8]| {};
//! // Every frame:
//! for packet in received {
//!     client.handle_packet(now, &packet).ok();
//! }
//! client.update(now, &controls);
//! if trigger {
//!     client.fire(controls.aim);
//! }
//! if let Some(packet) = client.poll_packet(now) {
//!     send(packet);
//! }
//! while let Some(notice) = client.poll_notice() { /* sounds and effects */ }
//! for entity in client.view().entities() { /* draw it */ }
//! # Ok::<(), fairshot::schema::SchemaError>(())
//! ```

mod blame;
mod clearance;
mod clock;
#[cfg(feature = "forgery")]
mod forgery;
mod ledger;
mod near_props;
mod notice;
mod observed_rounds;
mod outbox;
mod own_rounds;
mod prediction;
mod receiving;
mod settings;
mod shooting;
mod smoothing;
mod spring;
mod vicinity;
mod view;

use std::sync::Arc;
use std::time::Duration;

#[cfg(feature = "forgery")]
pub use forgery::Forgery;
pub use notice::{Blame, Correction, DrawnProjectile, Notice, Sighting, Tier};
pub use settings::{ClientSettings, Smoothing};

use crate::combat::Space;
use crate::level::Level;
use crate::math::Aim;
use crate::schema::Fields;
use crate::world::{Action, Controls, Message, Moment, PlayerId, Rules, State, Tick};

/// One player's view of a match.
pub struct Client {
    rules: Arc<Rules>,
    level: Arc<Level>,
    settings: ClientSettings,
    received: receiving::Received,
    clock: clock::Clock,
    outbox: outbox::Outbox,
    prediction: prediction::Prediction,
    smoother: smoothing::Smoother,
    view: view::View,
    ledger: ledger::Ledger,
    own_rounds: own_rounds::OwnRounds,
    observed_rounds: observed_rounds::ObservedRounds,
    notices: notice::Notices,
}

impl Client {
    /// A client that has heard nothing yet. The level and rules must be the server's.
    pub fn new(level: Arc<Level>, rules: &Arc<Rules>, settings: ClientSettings) -> Self {
        Self {
            received: receiving::Received::new(rules),
            clock: clock::Clock::new(rules),
            outbox: outbox::Outbox::new(rules),
            prediction: prediction::Prediction::new(&level, rules),
            smoother: smoothing::Smoother::default(),
            view: view::View::new(rules),
            ledger: ledger::Ledger::default(),
            own_rounds: own_rounds::OwnRounds::default(),
            observed_rounds: observed_rounds::ObservedRounds::default(),
            notices: notice::Notices::default(),
            rules: rules.clone(),
            level,
            settings,
        }
    }

    /// Runs one frame: takes the newest snapshot, predicts the ticks that are due, and redraws
    /// the view. `now` is on any steady clock, the same for all calls.
    pub fn update(&mut self, now: Duration, controls: &Controls) {
        self.outbox.set_input(&self.rules, controls);
        let (Some(player), Some(frame)) =
            (self.received.player, self.clock.advance(now.as_secs_f64()))
        else {
            return;
        };
        self.smoother.decay(frame.seconds, &self.settings.smoothing);
        self.reconcile(player, frame.present);
        self.predict(player, frame.present);
        self.draw(player, &frame);
        self.fly_own_rounds();
        self.observed_rounds.draw(&self.prediction, &self.view, player, &frame, &self.settings);
        self.settle_events(player);
    }

    /// Sets the game's own input, from the next [`update`](Self::update) until it is set again.
    /// False if `T` was not [registered](crate::world::RulesBuilder::input).
    pub fn set_input<T: Fields>(&mut self, input: &T) -> bool {
        let is_known = self.outbox.set_input(&self.rules, input);
        if is_known {
            self.report_clamping(input);
        }
        is_known
    }

    /// Sends one of the game's commands. It is predicted, and runs on the server once and in order.
    ///
    /// False if `T` was not [registered](crate::world::RulesBuilder::command), the client is not
    /// playing yet, or 64 commands are unanswered.
    pub fn send<T: Fields>(&mut self, command: &T) -> bool {
        self.send_command(command, None).is_some()
    }

    /// Sends a command with what the player sees on this frame, for [`World::seen`] in the hook.
    /// The server checks that as it does a shot's, and may refuse it.
    ///
    /// It gives the tick that names the command in later events. It gives `None` where
    /// [`send`](Self::send) would give false, and while the player is dead.
    ///
    /// [`World::seen`]: crate::world::World::seen
    pub fn send_aimed<T: Fields>(&mut self, command: &T, aim: Aim) -> Option<Tick> {
        self.send_command(command, Some(aim))
    }

    fn send_command<T: Fields>(&mut self, command: &T, aim: Option<Aim>) -> Option<Tick> {
        let tick = self.send_message(Message::new(&self.rules.commands, command)?, aim)?;
        self.report_clamping(command);
        Some(tick)
    }

    pub(crate) fn send_message(&mut self, message: Message, aim: Option<Aim>) -> Option<Tick> {
        let Some(aim) = aim else { return self.outbox.queue(Action::Game(message, None)) };
        let (_, sight) = self.sight(aim)?;
        let tick = self.outbox.queue(Action::Game(message, Some(sight)))?;
        self.predict_along(&sight);
        self.outbox.shot_aim = Some(aim);
        Some(tick)
    }

    pub(crate) fn change_input(&mut self, change: impl FnOnce(&mut [i32])) {
        self.outbox.change_input(&self.rules, |input| change(&mut input.words));
    }

    fn report_clamping<T: Fields>(&mut self, value: &T) {
        self.notices.extend((!Message::fits(value)).then_some(Notice::Clamped(T::NAME)));
    }

    /// The packet to send, if one is due.
    pub fn poll_packet(&mut self, now: Duration) -> Option<&[u8]> {
        let delay = self.clock.interpolation_delay();
        self.outbox.poll(now.as_secs_f64(), self.received.acks, delay, &self.rules)
    }

    /// The next thing that the game should know. Only the newest 4,096 are kept.
    pub fn poll_notice(&mut self) -> Option<Notice> {
        self.notices.pop()
    }

    /// How many snapshots have corrected the player at this tier so far.
    pub fn corrections(&self, tier: Tier) -> u64 {
        self.notices.corrections[tier as usize]
    }

    /// This client's player, once the server has said.
    pub fn player(&self) -> Option<PlayerId> {
        self.received.player
    }

    /// The world to draw: the player's own entities and near props predicted and smoothed, and
    /// the rest interpolated. It is empty until the client has found the server's time.
    pub fn view(&self) -> &State {
        &self.view.state
    }

    /// The [`view`](Self::view) in its level, to query.
    pub fn space(&self) -> Space<'_> {
        Space::new(&self.level, self.view())
    }

    /// The time at which other players are drawn.
    pub fn view_time(&self) -> Moment {
        self.view.picture.moment()
    }

    /// The projectiles to draw. They are not in the [`view`](Self::view).
    pub fn projectiles(&self) -> impl Iterator<Item = DrawnProjectile> {
        self.own_rounds.drawn().chain(self.observed_rounds.drawn())
    }

    /// Whether the server has been silent for so long that prediction has stopped, and the player
    /// stands still: the moment to show a broken link.
    pub fn is_stalled(&self) -> bool {
        self.outbox.newest.is_none_or(|newest| newest - self.prediction.tick() > 0)
    }

    /// The newest predicted state, as it is before any smoothing. It leaves out far props.
    pub fn predicted(&self) -> &State {
        &self.prediction.states.current
    }

    /// The newest state that the server has sent.
    pub fn snapshot(&self) -> Option<&State> {
        self.received.states.newest()
    }

    /// Its settings, which may change between any two frames.
    pub fn settings_mut(&mut self) -> &mut ClientSettings {
        &mut self.settings
    }
}
