//! What the player is told of what just happened. Times are in seconds.

use std::collections::VecDeque;

use fairshot::client::{Client, Notice};
use fairshot::deathmatch::{Killed, Vitals};
use fairshot::world::{Entity, Event, PlayerId};

use crate::hands::own;
use crate::render::Effects;
use crate::tally::{Marker, Tally};

const OBITUARIES: usize = 4;

/// No smoke is left within this many metres of the eye, where it would hide everything.
const CLEAR: f32 = 5.0;

pub(crate) struct Obituary {
    pub time: f64,
    pub killer: Option<PlayerId>,
    pub victim: PlayerId,
}

#[derive(Default)]
pub(crate) struct Feedback {
    pub effects: Effects,
    pub tally: Tally,
    /// When the player last saw a hit, and what the server last said of one.
    pub sighted_at: Option<f64>,
    pub verdict: Option<(f64, Marker)>,
    pub staggered_at: Option<f64>,
    pub hurt_at: Option<f64>,
    pub obituaries: VecDeque<Obituary>,
    health: f32,
}

impl Feedback {
    pub fn note(&mut self, notice: &Notice, client: &Client, now: f64) {
        let marker = match notice {
            Notice::Sighted(sighting) => {
                self.sighted_at = Some(now);
                Some(self.tally.note_sighting(sighting))
            }
            Notice::Predicted(event) => {
                self.effects.start(event, client.view());
                None
            }
            Notice::Reported(event) => {
                self.effects.start(event, client.view());
                self.hear(event, client, now)
            }
            Notice::Confirmed(event) => self.hear(event, client, now),
            Notice::Staggered(id) => {
                let me = own(client).map(Entity::id);
                let ride = me.and_then(|me| client.view().seat(me)).map(|(vehicle, _)| vehicle);
                if [me, ride].contains(&Some(*id)) {
                    self.staggered_at = Some(now);
                }
                None
            }
            _ => None,
        };
        if let Some(marker) = marker.filter(|marker| *marker != Marker::Seen) {
            self.verdict = Some((now, marker));
        }
    }

    pub fn watch(&mut self, client: &Client, now: f64, seconds: f32) {
        let health = own(client).and_then(Entity::get::<Vitals>).map_or(0.0, |it| it.health);
        if health < std::mem::replace(&mut self.health, health) {
            self.hurt_at = Some(now);
        }
        let eye = own(client).and_then(|me| client.view().eye(me.id())).unwrap_or_default();
        for projectile in client.projectiles().filter(|it| (it.position - eye).length() > CLEAR) {
            self.effects.trail(&projectile, client.view().rules(), seconds);
        }
    }

    /// Takes an event that the server really had.
    fn hear(&mut self, event: &Event, client: &Client, time: f64) -> Option<Marker> {
        if let Some((killed, victim)) = event.get::<Killed>().zip(event.owner()) {
            self.obituaries.push_front(Obituary { time, killer: killed.by, victim });
            self.obituaries.truncate(OBITUARIES);
        }
        (event.owner() == client.player()).then(|| self.tally.note_verdict(event))?
    }
}

/// 1 at the time of something, falling to 0 after `lasting` seconds.
pub(crate) fn freshness(since: Option<f64>, now: f64, lasting: f64) -> f32 {
    since.map_or(0.0, |since| (1.0 - (now - since) / lasting).clamp(0.0, 1.0) as f32)
}
