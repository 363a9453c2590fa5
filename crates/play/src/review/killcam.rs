//! The last second of the player's life, from the eyes of whoever ended it.

use std::collections::VecDeque;
use std::sync::Arc;

use fairshot::deathmatch::{Killed, Vitals};
use fairshot::level::Level;
use fairshot::shots::ShotReport;
use fairshot::world::{Controls, Event, PlayerId, State, Tick};
use macroquad::math::vec2;

use super::inquiry::{Inquiry, Witness, crosshair, weapon_name};
use crate::render::palette::{PANEL, TEXT};
use crate::render::{Camera, Effects, Renderer, Sketch};
use crate::ui::Canvas;

/// Seconds of the film before the death. It is less if the next life comes soon, to leave time
/// for the shot itself.
const RUN_UP: f32 = 0.9;

/// Seconds that are kept: the run-up, the killer's lag, and the time for news of the death to come.
const KEPT: f32 = 3.0;

#[derive(Default)]
pub(crate) struct Killcam {
    /// Oldest first.
    states: VecDeque<State>,
    events: VecDeque<Event>,
    /// The last shot that hurt the player, and the tick in which it did.
    wound: Option<(Tick, ShotReport)>,
    showing: Option<Showing>,
}

struct Showing {
    killer: PlayerId,
    victim: PlayerId,
    death: Tick,
    /// The tick that the killer is shown in, from `death`. It is negative until the film stops.
    playhead: f32,
    /// Only a server in this process tells of it.
    inquiry: Option<Inquiry>,
    effects: Effects,
    /// The victim has been drawn dead, so that alive again means a new life.
    has_fallen: bool,
}

impl Killcam {
    /// Takes the server's newest state and the drawn one, after `seconds` more.
    pub fn watch(&mut self, truth: &State, view: &State, seconds: f32) {
        if let Some(showing) = &mut self.showing {
            let is_alive = view.viewpoint(showing.victim).is_some_and(|it| it.capsule().is_some());
            showing.has_fallen |= !is_alive;
            showing.advance(seconds, &self.states, &self.events);
            self.showing.take_if(|it| it.has_fallen && is_alive);
        } else if self.states.back().is_none_or(|last| last.tick() != truth.tick()) {
            let is_old =
                |tick: Tick| !(0..truth.rules().ticks(KEPT)).contains(&(truth.tick() - tick));
            self.states.retain(|state| !is_old(state.tick()));
            self.events.retain(|event| event.tick() - truth.tick() > 0 || !is_old(event.tick()));
            self.states.push_back(truth.clone());
        }
    }

    pub fn note_wound(&mut self, wound: (Tick, ShotReport)) {
        self.wound = Some(wound);
    }

    /// Takes an event that the server really had. The player's death at another's hand starts it.
    pub fn hear(&mut self, event: &Event, player: Option<PlayerId>) {
        if self.showing.is_some() || self.states.is_empty() {
            return;
        }
        self.events.push_back(*event);
        let killer = event.get::<Killed>().and_then(|killed| killed.by);
        let (Some(killer), Some(victim), Some(last)) = (killer, player, self.states.back()) else {
            return;
        };
        if event.owner() == player && killer != victim {
            let death = event.tick();
            let shot =
                self.wound.take().filter(|(tick, shot)| *tick == death && shot.player == killer);
            let inquiry = shot.map(|(_, shot)| {
                // A projectile ends far from where its shooter was looking.
                let is_ray = last
                    .rules()
                    .settings()
                    .weapons
                    .get(shot.weapon)
                    .is_some_and(|it| it.projectile.is_none());
                let witness = if is_ray { Witness::Shooter } else { Witness::Server };
                Inquiry { witness, ..Inquiry::new(shot) }
            });
            let vitals = last.viewpoint(victim).and_then(|it| it.get::<Vitals>());
            let wait = vitals.map(|it| it.respawn_at - death).filter(|wait| *wait > 0);
            let run_up = last.rules().ticks(RUN_UP).min(wait.map_or(i32::MAX, |wait| wait * 2 / 5));
            let (playhead, effects) = (-run_up as f32, Effects::default());
            self.showing = Some(Showing {
                killer,
                victim,
                death,
                playhead,
                inquiry,
                effects,
                has_fallen: false,
            });
        }
    }

    /// Draws it in place of the match, if it has anything to show, and says whether it did.
    pub fn draw(
        &self,
        level: &Arc<Level>,
        sketch: &mut Sketch,
        renderer: &mut Renderer,
        canvas: &Canvas,
    ) -> bool {
        let Some((showing, (state, camera))) = self.showing.as_ref().zip(self.picture(level))
        else {
            return false;
        };
        let inquiry = showing.held();
        let is_through_eyes = inquiry.is_none_or(|it| it.witness == Witness::Shooter);
        let killer = state.viewpoint(showing.killer).filter(|_| is_through_eyes).map(|it| it.id());
        sketch.clear();
        sketch.state(state, level, killer);
        state.projectiles().for_each(|projectile| sketch.projectile(&projectile, state.rules()));
        match inquiry {
            Some(inquiry) => inquiry.sketch(sketch),
            None => showing.effects.sketch(sketch),
        }
        renderer.draw(level, sketch, &camera);

        if is_through_eyes {
            crosshair(canvas);
        }
        let title = format!("Killed by player {}", showing.killer.index());
        if let Some(inquiry) = inquiry {
            let title = format!("{title}, {}", weapon_name(&inquiry.shot, state.rules()));
            inquiry.caption(canvas, &title, state.rules());
        } else {
            canvas.paragraph(&title, vec2(0.5 * canvas.size().x, 30.0), 18.0, 600.0, [TEXT, PANEL]);
        }
        true
    }

    /// The killer looks from where they were, at a world that is one lag older.
    pub(crate) fn picture(&self, level: &Level) -> Option<(&State, Camera)> {
        let showing = self.showing.as_ref()?;
        if let Some(inquiry) = showing.held() {
            let tick = Tick(inquiry.moment().ticks().round() as u64 as u32);
            return Some((nearest(&self.states, tick)?, inquiry.camera(level)));
        }
        let shot = showing.inquiry.as_ref().map(|inquiry| &inquiry.shot);
        let lag = shot.map_or(0, |it| it.tick - Tick(it.claimed.time.ticks() as u32));
        let present = nearest(&self.states, showing.tick())?;
        let killer = present.viewpoint(showing.killer)?;
        let camera = Camera::new(present.eye(killer.id())?, killer.get::<Controls>()?.aim);
        Some((nearest(&self.states, showing.tick() + -lag)?, camera))
    }
}

impl Showing {
    /// It stops a tick short, while the victim is still there.
    fn tick(&self) -> Tick {
        self.death + (self.playhead as i32 - 1)
    }

    fn held(&self) -> Option<&Inquiry> {
        self.inquiry.as_ref().filter(|_| self.playhead == 0.0)
    }

    fn advance(&mut self, seconds: f32, states: &VecDeque<State>, events: &VecDeque<Event>) {
        let (Some(state), before) = (nearest(states, self.tick()), self.tick()) else { return };
        self.playhead = (self.playhead + seconds / state.rules().tick_seconds()).min(0.0);
        self.effects.advance(seconds);
        for event in events {
            if event.tick() - before > 0 && self.tick() - event.tick() >= 0 {
                self.effects.start(event, state);
            }
        }
    }
}

/// The last at or before a tick, or else the oldest.
fn nearest(states: &VecDeque<State>, tick: Tick) -> Option<&State> {
    states.iter().rfind(|state| tick - state.tick() >= 0).or(states.front())
}
