//! Projectiles that the client was told of.
//!
//! Each starts at its shooter's drawn muzzle, and converges on the predicted present. So what hits
//! the player is where they see it.

use super::clock::Frame;
use super::prediction::Prediction;
use super::view::View;
use super::{ClientSettings, DrawnProjectile};
use crate::combat::{Phase, Round};
use crate::math::{Vec3, max};
use crate::world::{Kind, Moment, PlayerId, State};

/// A round that was launched longer than this many seconds before the view is not fresh from its
/// muzzle. The client has joined late, and draws it where it is.
const FRESH: f32 = 0.25;

impl State {
    /// The projectiles in flight, where this state has them. A client draws
    /// [its own list](super::Client::projectiles).
    pub fn projectiles(&self) -> impl Iterator<Item = DrawnProjectile> {
        self.of_kind(Kind::PROJECTILE).filter_map(|entity| {
            let round = entity.get::<Round>().filter(|round| round.phase != Phase::Spent)?;
            let (position, velocity) = (round.flight.0.position(), round.flight.0.velocity());
            let (id, owner) = (entity.id(), entity.owner());
            Some(DrawnProjectile { id, weapon: round.weapon, owner, position, velocity })
        })
    }
}

struct Observed {
    drawn: DrawnProjectile,
    /// From where it was predicted to be to the drawn muzzle, when it was first seen.
    head_start: Vec3,
    seconds_seen: f32,
}

#[derive(Default)]
pub(super) struct ObservedRounds {
    /// In order of id.
    rounds: Vec<Observed>,
    last_frame: Vec<Observed>,
}

impl ObservedRounds {
    pub fn drawn(&self) -> impl Iterator<Item = DrawnProjectile> {
        self.rounds.iter().map(|observed| observed.drawn)
    }

    pub fn draw(
        &mut self,
        prediction: &Prediction,
        view: &View,
        player: PlayerId,
        frame: &Frame,
        settings: &ClientSettings,
    ) {
        std::mem::swap(&mut self.rounds, &mut self.last_frame);
        self.rounds.clear();
        let scene = prediction.states.scene(frame.present);
        let rules = scene.from.rules();
        for entity in scene.from.of_kind(Kind::PROJECTILE) {
            let (id, owner) = (entity.id(), entity.owner());
            let Some(round) = entity.get::<Round>().filter(|round| round.phase != Phase::Spent)
            else {
                continue;
            };
            let is_own = owner == Some(player) && !round.by_hook;
            if is_own && round.projectile(rules).is_some_and(|it| it.predicted) {
                continue;
            }
            let flight = round.flight.0;
            let step = scene
                .to
                .get::<Round>(id)
                .map_or(Vec3::ZERO, |next| next.flight.0.position() - flight.position());
            let predicted =
                flight.position() + step * (f32::from(scene.fraction) / Moment::PARTS as f32);

            let (head_start, seconds_seen) =
                match self.last_frame.binary_search_by_key(&id, |it| it.drawn.id) {
                    Ok(index) => (
                        self.last_frame[index].head_start,
                        self.last_frame[index].seconds_seen + frame.seconds,
                    ),
                    Err(_) if view.picture.from - round.launched > rules.ticks(FRESH) => {
                        (Vec3::ZERO, 0.0)
                    }
                    Err(_) => {
                        let muzzle = round.shooter.and_then(|shooter| view.state.eye(shooter));
                        (muzzle.unwrap_or(round.muzzle) - predicted, 0.0)
                    }
                };
            let left = max(1.0 - seconds_seen / settings.projectile_convergence, 0.0);
            let position = predicted + head_start * left;
            let drawn = DrawnProjectile {
                id,
                weapon: round.weapon,
                owner,
                position,
                velocity: flight.velocity(),
            };
            self.rounds.push(Observed { drawn, head_start, seconds_seen });
        }
    }
}
