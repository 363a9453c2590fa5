//! The match, apart from any window.

use std::sync::Arc;
use std::time::Duration;

use fairshot::client::Notice;
use fairshot::level::Level;
use fairshot::math::{Aim, Position};
use fairshot::world::{Controls, Rules, Warped};
use fairshot_lab::{LabError, MatchSettings, Recording};
use fairshot_transport::{Connector, Ending};

use crate::checks::Checks;
use crate::connection::{Connection, Hosted, Joined, Tape};
use crate::feedback::Feedback;
use crate::hands::{Hands, Intent, own};
use crate::meter::Meter;
use crate::netcode::{BotFire, Netcode};
use crate::overlays::Overlays;
use crate::review::Killcam;
use crate::tally::{Hits, Tally};

/// A hosted match steps at least this often, so that slow drawing adds nothing to its lag.
const LONGEST_STEP: Duration = Duration::from_millis(20);

/// A hosted match pauses for the rest of any longer gap between frames.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

/// The most steps that a hosted match skips while a new client finds its time: the longest
/// round trip, twice.
const LONGEST_WAIT: usize = 200;

/// One player's match.
pub struct Play {
    pub(crate) connection: Connection,
    pub(crate) netcode: Netcode,
    pub(crate) hands: Hands,
    pub(crate) feedback: Feedback,
    pub(crate) meter: Meter,
    pub(crate) overlays: Overlays,
    pub(crate) killcam: Killcam,
    checks: Checks,
    /// The keys that were down at the last step.
    held: Controls,
    /// The time that the connection is told. Only a hosted match's differs from the caller's.
    now: Duration,
    stepped_at: Option<Duration>,
}

/// How a [`Play`] stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// Where the player looks from, once they are in the match.
    pub eye: Option<Position>,
    /// Where they look.
    pub aim: Aim,
    /// How their shots have fared.
    pub hits: Hits,
    /// Why they are out of the match for good, if they are.
    pub failure: Option<String>,
}

impl Status {
    /// For scripts and tests, with angles in degrees.
    pub fn json(&self) -> serde_json::Value {
        serde_json::json!({
            "eye": self.eye.map(|eye| eye.metres()),
            "yaw": self.aim.yaw.radians().to_degrees(),
            "pitch": self.aim.pitch.radians().to_degrees(),
            "seen": self.hits.seen,
            "confirmed": self.hits.confirmed,
            "denied": self.hits.denied,
            "failure": self.failure,
        })
    }
}

impl Play {
    /// Hosts a match. The player has the first seat, behind the settings' link, and bots the rest.
    pub fn host(settings: MatchSettings, bot_fire: BotFire) -> Result<Self, LabError> {
        let netcode = Netcode::new(&settings, bot_fire);
        Ok(Self::new(Connection::Hosted(Box::new(Hosted::new(settings)?)), netcode))
    }

    /// Joins whichever server is at the other end of `connector`.
    ///
    /// `load` gives the level and the rules for the server's [label], or else a reason to show.
    /// Of `settings`, only the link, which is added to the real one, and prediction count.
    ///
    /// [label]: fairshot_transport::Stage::label
    pub fn join(
        connector: impl Connector + 'static,
        settings: &MatchSettings,
        load: impl FnMut(&str) -> Result<(Arc<Level>, Arc<Rules>), String> + 'static,
    ) -> Self {
        let joined = Joined::new(Box::new(connector), Box::new(load));
        Self::new(Connection::Joined(Box::new(joined)), Netcode::new(settings, BotFire::Never))
    }

    fn new(connection: Connection, netcode: Netcode) -> Self {
        let (hands, feedback, meter, killcam) = Default::default();
        let (checks, held, now, stepped_at) = Default::default();
        let mut overlays = Overlays::default();
        overlays.shows_hitboxes = true;
        Self {
            connection,
            netcode,
            hands,
            feedback,
            meter,
            overlays,
            killcam,
            checks,
            held,
            now,
            stepped_at,
        }
    }

    /// Keeps the match going with no keys down, for while nothing is drawn. `now` is on the
    /// steady clock that [`Screen::frame`](crate::Screen::frame) is given.
    pub fn step(&mut self, now: Duration) {
        self.step_with(now, &Intent::default());
    }

    /// Records a hosted match until it is dropped or started again. Call it before the first step.
    /// `warn` is told if the recording stops, as it does at once for a match that is not hosted.
    pub fn record(&mut self, recording: Recording, mut warn: impl FnMut(LabError) + 'static) {
        match &mut self.connection {
            Connection::Hosted(hosted) => hosted.record(Tape { recording, warn: Box::new(warn) }),
            Connection::Joined(_) => warn(LabError::new("only its server can record a match")),
        }
    }

    /// Keeps it going with the keys that the last frame found down, for between slow frames.
    pub fn step_as_held(&mut self, now: Duration) {
        self.step_with(now, &Intent { controls: self.held, ..Intent::default() });
    }

    /// Why the session with a server has ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        let Connection::Joined(joined) = &self.connection else { return None };
        joined.guest.ending()
    }

    /// Joins the same server again. The same user gets their player back while the seat is held.
    pub fn rejoin(&mut self, connector: impl Connector + 'static) {
        if let Connection::Joined(joined) = &mut self.connection {
            joined.rejoin(Box::new(connector));
        }
    }

    /// How its predictions have fared.
    pub fn checks(&self) -> Checks {
        self.checks
    }

    /// How it stands.
    pub fn status(&self) -> Status {
        let client = self.connection.client();
        Status {
            eye: client.and_then(|client| client.view().eye(own(client)?.id())),
            aim: self.hands.aim,
            hits: self.feedback.tally.hits,
            failure: self.connection.failure().map(str::to_owned),
        }
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.now.as_secs_f64()
    }

    /// Changes the netcode. Hits are counted afresh if the server will judge them differently.
    pub(crate) fn switch(&mut self, change: impl FnOnce(&mut Netcode)) {
        let judging = |netcode: &Netcode| (netcode.rewind, netcode.hit_mode);
        let before = judging(&self.netcode);
        change(&mut self.netcode);
        if judging(&self.netcode) != before {
            self.feedback.tally = Tally::default();
        }
    }

    /// Starts a hosted match again.
    pub(crate) fn restart(&mut self) {
        if let Connection::Hosted(hosted) = &mut self.connection {
            hosted.restart(self.now);
            (self.hands, self.feedback, self.killcam) = Default::default();
        }
    }

    pub(crate) fn step_with(&mut self, now: Duration, intent: &Intent) {
        let elapsed = now.saturating_sub(self.stepped_at.replace(now).unwrap_or(now));
        self.feedback.effects.advance(elapsed.as_secs_f32());
        self.hands.turn(intent.turn);
        self.held = intent.controls;
        if !self.connection.is_hosted() {
            return self.advance(now.saturating_sub(self.now), intent);
        }

        let elapsed = elapsed.min(LONGEST_FRAME);
        let steps = elapsed.div_duration_f32(LONGEST_STEP) as u32 + 1;
        // Weapons wait for the last step, whose picture is the one that is drawn.
        let unarmed = Intent { controls: intent.controls, ..Intent::default() };
        (1..steps).for_each(|_| self.advance_unarmed(elapsed / steps, &unarmed));
        self.advance(elapsed / steps, intent);

        if let Connection::Hosted(hosted) = &mut self.connection
            && std::mem::take(&mut hosted.is_fresh)
        {
            for _ in 0..LONGEST_WAIT {
                if self.status().eye.is_some() {
                    break;
                }
                self.advance_unarmed(LONGEST_STEP, &unarmed);
            }
        }
    }

    fn advance(&mut self, time: Duration, intent: &Intent) {
        self.update(time, intent);
        if let Some(client) = self.connection.client_mut() {
            self.hands.use_weapons(client, intent, self.now.as_secs_f64());
        }
        self.finish(time);
    }

    fn advance_unarmed(&mut self, time: Duration, intent: &Intent) {
        self.update(time, intent);
        self.finish(time);
    }

    fn update(&mut self, time: Duration, intent: &Intent) {
        self.now += time;
        self.connection.receive(self.now, &self.netcode);
        let level = self.connection.level().cloned();
        let Some((client, level)) = self.connection.client_mut().zip(level) else { return };
        let mut controls = intent.controls;
        controls.aim = self.hands.aim;
        self.netcode.apply(client.settings_mut());
        client.update(self.now, &controls);
        self.hands.follow(client, &level);
    }

    /// Sends the step's packet, and takes note of all that happened in it.
    fn finish(&mut self, time: Duration) {
        self.connection.flush(self.now, &self.netcode);
        let now = self.seconds();
        if let Some((client, truth)) = self.connection.client().zip(self.connection.truth())
            && own(client).is_some()
        {
            self.meter.watch(client, now);
            self.killcam.watch(truth, client.view(), time.min(LONGEST_FRAME).as_secs_f32());
            self.overlays.watch(client, truth, now);
            self.feedback.watch(client, now, time.min(LONGEST_FRAME).as_secs_f32());
        }
        if let Connection::Hosted(hosted) = &mut self.connection
            && let Some(report) = hosted.shot.take()
        {
            self.overlays.note_report(&report, hosted.server.state().rules(), now);
        }
        if let Connection::Hosted(hosted) = &mut self.connection {
            hosted.wound.take().into_iter().for_each(|wound| self.killcam.note_wound(wound));
        }
        while let Some(notice) = self.connection.client_mut().and_then(|it| it.poll_notice()) {
            self.note(&notice, now);
        }
    }

    fn note(&mut self, notice: &Notice, now: f64) {
        let Some(client) = self.connection.client() else { return };
        self.feedback.note(notice, client, now);
        if let Notice::Reported(event) | Notice::Confirmed(event) = notice {
            self.killcam.hear(event, client.player());
        }
        match notice {
            Notice::Reconciled(correction) => {
                self.meter.note(correction);
                self.checks.note(correction);
            }
            Notice::Sighted(sighting) if !self.connection.is_hosted() => {
                self.overlays.note_sighting(sighting, client.view(), now);
            }
            Notice::Predicted(event) | Notice::Reported(event)
                if event.owner() == client.player() =>
            {
                event.get::<Warped>().into_iter().for_each(|warp| self.hands.face(warp.yaw));
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests;
