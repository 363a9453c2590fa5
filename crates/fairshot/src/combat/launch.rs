//! What a projectile does in the tick that fires it, to make up for its shooter's lag.

use super::meeting::Span;
use super::projectiles::Targets;
use super::{Combat, Discharge, Phase, Round};
use crate::math::round;
use crate::schema::{Fields, words_of};
use crate::weapons::{CatchUp, Flight, HitMode, Projectile};
use crate::world::{EntityId, Header, Kind, Moment, Picture, PlayerId, Rules, Table, World};

/// Metres flown past the instant range before it ends, to clear a target that stands on its edge.
const INSTANT_OVERSHOOT: f32 = 2.0;

/// The most steps that an instant range may take, which bounds the work of a slow round's launch.
const MAX_INSTANT_STEPS: i32 = 128;

/// How many steps a round takes to get through its weapon's instant range.
pub(crate) fn instant_steps(mut flight: Flight, projectile: &Projectile, rules: &Rules) -> i32 {
    if projectile.instant_range == 0.0 {
        return 0;
    }
    let muzzle = flight.position();
    let is_through = |_: &i32| {
        flight.step(projectile, &rules.settings().air, rules.tick_seconds());
        (flight.position() - muzzle).length() >= projectile.instant_range + INSTANT_OVERSHOOT
    };
    (1..MAX_INSTANT_STEPS).find(is_through).unwrap_or(MAX_INSTANT_STEPS)
}

/// The lag that a projectile's hit mode makes up for, out of its shooter's.
fn compensated(lag: i64, projectile: &Projectile, rules: &Rules) -> i64 {
    let parts = |seconds: f32| round(seconds / rules.tick_seconds() * Moment::PARTS as f32).into();
    match (projectile.hit_mode, projectile.catch_up_cap) {
        (HitMode::Realtime, _) => 0,
        (HitMode::Hybrid, Some(cap)) => lag.min(parts(cap)),
        (HitMode::Hybrid | HitMode::FullRewind, _) => lag,
    }
}

impl Combat {
    pub(super) fn launch(
        &mut self,
        world: &mut World<'_>,
        discharge: &Discharge<'_>,
        projectile: &Projectile,
        pellet: u8,
    ) {
        let (rules, picture) = (world.rules, discharge.shot.picture);
        // Nobody has moved yet in this tick.
        let present = Moment::from(world.tick + -1);
        let lag = compensated(present.since(picture.moment()).max(0), projectile, rules);
        let hybrid = projectile.hit_mode == HitMode::Hybrid;
        let blind_to_history = hybrid && projectile.catch_up_against == CatchUp::Present;

        let mut round = Round::new(discharge, projectile, pellet);
        let instant = instant_steps(round.flight.0, projectile, rules);
        let ahead = if hybrid { instant.max((lag / Moment::PARTS) as i32) } else { instant };
        let lag_at = |age: i32| (lag - i64::from(age) * Moment::PARTS).max(0);
        // One that is fired after the others have flown takes its first step in the next tick.
        round.launched = world.tick + i32::from(self.has_flown);
        round.ahead = ahead as u16;
        round.lag = if blind_to_history { 0 } else { lag_at(ahead) as i32 };

        for age in 1..=ahead {
            let at = |age: i32| Picture::at(present.shifted(-lag_at(age)));
            let now = Span::still(Picture::at(present));
            let lagged =
                if blind_to_history { now } else { Span { start: at(age - 1), end: at(age) } };
            let targets =
                Targets { lagged, present: now, instant: (age <= instant).then_some(picture) };
            let leg = round.next_leg(projectile, rules, world.level);
            let near = self.lookout.look_along(world, &mut self.bounds, &leg.passage, targets);
            self.fly_step(world, &mut round, projectile, age, targets, (leg, near));
            if matches!(round.phase, Phase::Spent | Phase::Gone) {
                break;
            }
            round.set_course(age);
        }

        let owner = world.entity(discharge.shooter).and_then(|shooter| shooter.owner());
        if round.phase != Phase::Gone {
            self.launched.add(&round, owner, world);
        }
    }

    /// Puts the tick's new rounds in the state.
    pub fn finish_launches(&mut self, world: &mut World<'_>) {
        world.state.tables[Kind::PROJECTILE.index()].absorb(&mut self.launched.0);
    }
}

/// Rounds that were fired in this tick. They join the rest together, since making room for each
/// among thousands would cost more than flying them all.
pub(super) struct Launched(Table);

impl Launched {
    const STRIDE: usize = Round::OFFSET + words_of::<Round>();

    pub fn len(&self) -> usize {
        self.0.len()
    }

    fn add(&mut self, round: &Round, owner: Option<PlayerId>, world: &World<'_>) {
        let mut ids = (round.id(owner).serial()..)
            .map(|serial| EntityId::from_serial(Kind::PROJECTILE, serial));
        let id = ids.find(|id| world.entity(*id).is_none() && self.0.search(*id).is_err());
        let mut row = [0; Self::STRIDE];
        Header { id, owner }.write(&mut row);
        round.write(&mut row[Round::OFFSET..]);
        self.0.put(&row);
    }
}

impl Default for Launched {
    fn default() -> Self {
        Self(Table::new(Self::STRIDE))
    }
}
