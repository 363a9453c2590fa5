//! The player's own projectiles, flown in view time.
//!
//! A round's age is the view time now less the view time of its shot. So it leaves the muzzle on
//! the click, and meets the drawn targets as the server's round meets the real ones.

use arrayvec::ArrayVec;

use super::spring::Spring;
use super::view::View;
use super::{Client, DrawnProjectile, Sighting};
use crate::combat::{
    Bounds, Discharge, Impact, Leg, Lineup, MAX_PASSES, Outcome, Passage, Refusal, Response, Round,
    Verdict, instant_steps, is_in_instant_range, is_shooters_own,
};
use crate::level::Level;
use crate::math::{Position, max, min};
use crate::weapons::Projectile;
use crate::world::{EntityId, Event, Message, Moment, PlayerId, Rules, Scene, State};

/// Seconds in which a round that the server launched differently is eased onto the server's path.
const BLEND_TIME: f32 = 0.2;

/// Whether an event is an impact of a projectile that this module draws for `player`.
pub(super) fn is_own_impact(event: &Event, player: PlayerId, rules: &Rules) -> bool {
    let impact = || event.get::<Impact>().filter(|impact| !impact.by_hook);
    let projectile = || rules.weapon(impact()?.weapon)?.projectile;
    event.owner == Some(player) && projectile().is_some_and(|projectile| projectile.predicted)
}

struct OwnRound {
    id: EntityId,
    owner: Option<PlayerId>,
    projectile: Projectile,
    /// As it left the muzzle, and as it is at the start of `leg`.
    launched: Round,
    round: Round,
    fired_at: Moment,
    /// Whole steps flown, the step that it is in, and how much of that is behind it.
    age: i32,
    leg: Leg,
    progress: f32,
    /// Targets that were tested on the click, and for how many steps that holds.
    instant_targets: Vec<EntityId>,
    instant_steps: i32,
    blend: Spring,
    /// False once the server has ended it. It flies on unseen, since what the shooter would have
    /// seen is still worth knowing.
    visible: bool,
    /// What it has struck on the shooter's screen, and the game has yet to hear of.
    struck: Vec<Impact>,
}

impl OwnRound {
    fn position(&self) -> Position {
        let Passage { from, delta, limit, .. } = self.leg.passage;
        from + (delta * min(self.progress, limit) + self.blend.offset)
    }

    /// Flies on to `age` in ticks, and gives its last impact if it ends. `meet` tests a piece of
    /// the way, given the ages at its ends and the targets that the hooks have ignored on it.
    fn fly_to(
        &mut self,
        age: f64,
        level: &Level,
        drawn: &State,
        mut meet: impl FnMut(&Self, &Passage, [f64; 2], &[EntityId]) -> Option<Verdict>,
    ) -> Option<Impact> {
        loop {
            let (start, end) = (self.progress, min((age - f64::from(self.age)) as f32, 1.0));
            if end <= start {
                return None;
            }
            let Passage { from, delta, radius, limit } = self.leg.passage;
            let limit = min((limit - start) / (end - start), 1.0);
            let piece =
                Passage { from: from + delta * start, delta: delta * (end - start), radius, limit };
            let ages = [start, end].map(|part| f64::from(self.age) + f64::from(part));
            let mut passed = ArrayVec::<EntityId, MAX_PASSES>::new();
            while limit > 0.0
                && !passed.is_full()
                && let Some(verdict) = meet(self, &piece, ages, &passed)
            {
                let fraction = start + (end - start) * verdict.meeting.fraction;
                passed.push(verdict.meeting.target);
                if verdict.response == Response::Ignore {
                    continue;
                }
                if verdict.bounces(&self.projectile) {
                    self.leg.block(fraction, verdict.meeting.normal);
                    break;
                }
                self.struck.push(verdict.impact);
                if verdict.impact.ends {
                    return Some(verdict.impact);
                }
                self.round.pass(&verdict);
                if let Response::Deflect(direction) = verdict.response {
                    self.leg.deflect(fraction, verdict.impact.point, direction);
                    break;
                }
            }
            self.progress = end;
            if end < 1.0 {
                return None;
            }
            (self.age, self.progress) = (self.age + 1, 0.0);
            match self.round.follow(&self.leg, self.age, &self.projectile, level, drawn) {
                Outcome::Impact(impact) if impact.ends => return Some(impact),
                _ => self.leg = self.round.next_leg(&self.projectile, drawn.rules(), level),
            }
        }
    }

    fn restart(&mut self, rules: &Rules, level: &Level) {
        (self.round, self.age, self.progress) = (self.launched, 0, 0.0);
        self.leg = self.round.next_leg(&self.projectile, rules, level);
    }

    /// Flies one frame, against the targets as they moved on screen during it.
    fn fly_frame(
        &mut self,
        view: &View,
        bounds: &Bounds,
        rules: &Rules,
        level: &Level,
    ) -> Option<Impact> {
        let age_at = |time: Moment| time.since(self.fired_at) as f64 / Moment::PARTS as f64;
        let (before, now) = (age_at(view.previous_time?), age_at(view.picture.moment()));
        self.blend.decay(max((now - before) as f32, 0.0) * rules.tick_seconds(), BLEND_TIME);
        self.fly_to(now, level, &view.state, |own, piece, ages, passed| {
            let [start, end] = ages.map(|age| {
                let fraction = ((age - before) / (now - before) * Moment::PARTS as f64) as u16;
                Scene::between(&view.previous, &view.state, fraction)
            });
            let was_tested = |target: &EntityId| {
                own.age < own.instant_steps && own.instant_targets.contains(target)
            };
            let eligible = |target: EntityId| {
                own.round.may_hit(target, &view.state)
                    && !passed.contains(&target)
                    && !was_tested(&target)
            };
            let meeting = Lineup { level, bounds, start, end }.meet(piece, eligible)?;
            Some(own.round.as_pellet().judge(meeting, start, &view.state))
        })
    }
}

#[derive(Default)]
pub(super) struct OwnRounds {
    rounds: Vec<OwnRound>,
    bounds: Bounds,
}

impl OwnRounds {
    pub fn drawn(&self) -> impl Iterator<Item = DrawnProjectile> {
        self.rounds.iter().filter(|own| own.visible).map(|own| DrawnProjectile {
            id: own.id,
            weapon: own.round.weapon,
            owner: own.owner,
            position: own.position(),
            velocity: own.round.flight.0.velocity(),
        })
    }

    /// Moves each round onto the server's path, if the server fired it from elsewhere.
    pub fn match_with(&mut self, snapshot: &State, level: &Level) {
        let rules = snapshot.rules();
        for own in &mut self.rounds {
            let is_twin =
                |real: &Round| (real.shot, real.pellet) == (own.round.shot, own.round.pellet);
            let real = snapshot.get::<Round>(own.id).filter(is_twin);
            if let Some(real) = real.filter(|real| real.muzzle != own.launched.muzzle) {
                let (drawn, age) = (own.position(), f64::from(own.age) + f64::from(own.progress));
                own.launched.move_muzzle(real.muzzle);
                own.restart(rules, level);
                own.visible &= own.fly_to(age, level, snapshot, |_, _, _, _| None).is_none();
                own.blend.offset += drawn - own.position();
            }
        }
    }

    /// Stops drawing a round that the server has ended or refused.
    pub fn note_verdict(&mut self, event: &Event, player: PlayerId) {
        let refused = event.get::<Refusal>().is_some_and(|refusal| !refusal.fired);
        let ended = event.get::<Impact>().filter(|it| it.ends && !it.by_hook).map(|it| it.pellet);
        for own in &mut self.rounds {
            let is_its_shot = event.owner == Some(player) && event.cause_tick == own.round.shot;
            own.visible &= !(is_its_shot && (refused || ended == Some(own.round.pellet)));
        }
    }
}

impl Client {
    pub(super) fn launch_own_round(
        &mut self,
        discharge: &Discharge<'_>,
        projectile: &Projectile,
        pellet: u8,
        bounds: &Bounds,
    ) {
        let (rules, level) = (&*self.rules, &*self.level);
        let round = Round::new(discharge, projectile, pellet);
        let mut own = OwnRound {
            id: round.id(self.player()),
            owner: self.player(),
            projectile: *projectile,
            launched: round,
            round,
            fired_at: discharge.shot.picture.moment(),
            age: 0,
            leg: round.next_leg(projectile, rules, level),
            progress: 0.0,
            instant_targets: Vec::new(),
            instant_steps: instant_steps(round.flight.0, projectile, rules),
            blend: Spring::default(),
            // Of a server-driven round, the client draws only what it is told.
            visible: projectile.predicted,
            struck: Vec::new(),
        };

        let drawn = Scene::still(&self.view.state);
        bounds.along(round.muzzle, Default::default(), projectile.instant_range, |target| {
            if !is_shooters_own(drawn.from, round.shooter, target)
                && is_in_instant_range(drawn, target, round.muzzle, projectile)
            {
                own.instant_targets.push(target);
            }
        });
        let steps = own.instant_steps.into();
        let ending = own.fly_to(steps, level, drawn.from, |own, piece, _, passed| {
            let meeting = Lineup::still(level, bounds, drawn).meet(piece, |target| {
                own.instant_targets.contains(&target)
                    && own.round.may_hit(target, drawn.from)
                    && !passed.contains(&target)
            })?;
            Some(own.round.as_pellet().judge(meeting, drawn, drawn.from))
        });
        // With nothing struck on the click, it is drawn leaving the muzzle like any other.
        if own.struck.is_empty() {
            own.restart(rules, level);
        } else if self.report_own_round(&mut own, ending) {
            return;
        }
        self.own_rounds.rounds.push(own);
    }

    pub(super) fn fly_own_rounds(&mut self) {
        if self.own_rounds.rounds.is_empty() {
            return;
        }
        self.own_rounds.bounds.enclose(&self.level, &self.view.previous, &[&self.view.state]);
        let mut rounds = std::mem::take(&mut self.own_rounds.rounds);
        rounds.retain_mut(|own| {
            let ending =
                own.fly_frame(&self.view, &self.own_rounds.bounds, &self.rules, &self.level);
            !self.report_own_round(own, ending)
        });
        self.own_rounds.rounds = rounds;
    }

    /// Tells the game what a round has struck, and says whether it has ended.
    fn report_own_round(&mut self, own: &mut OwnRound, ending: Option<Impact>) -> bool {
        for impact in own.struck.drain(..) {
            self.notices.extend(Sighting::notice(own.round.shot, &impact));
        }
        ending.map(|impact| self.end_own_round(own, impact)).is_some()
    }

    fn end_own_round(&mut self, own: &OwnRound, mut impact: Impact) {
        let Round { shot, shooter, .. } = own.round;
        impact.detonated = own.round.detonates(&impact, &self.rules);
        let message = Message::new(&self.rules.events, &impact).filter(|_| own.visible);
        if let Some((message, source)) = message.zip(shooter) {
            let (tick, ordinal) = (shot + own.age, impact.ordinal(0));
            let event = Event {
                tick,
                cause_tick: shot,
                commanded: true,
                ordinal,
                source,
                owner: own.owner,
                message,
            };
            self.ledger.predict(&event, &self.rules, &mut self.notices);
        }
    }
}
