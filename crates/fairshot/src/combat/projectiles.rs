//! Every projectile's step, against the level and against targets at its own lag.

use arrayvec::ArrayVec;

use super::meeting::{Posed, Span};
use super::{
    Combat, Impact, MAX_PASSES, Meeting, Outcome, Passage, Phase, Response, Round, blast, is_prop,
};
use crate::math::{Position, Vec3};
use crate::schema::Fields;
use crate::weapons::{Flight, Projectile};
use crate::world::{EntityId, Kind, Moment, Picture, Pose, Scene, Tick, World};

/// A prop within this many metres of the muzzle is met where it is now, since that is how its
/// shooter draws it. One further off is met at the round's lag, like a character.
const NEAR_PROPS: f32 = 7.0;

/// Where the targets are during one step of a flight.
#[derive(Clone, Copy)]
pub(super) struct Targets {
    pub lagged: Span,
    pub present: Span,
    /// While the round is in its instant range, the shooter's picture.
    pub instant: Option<Picture>,
}

/// One step of a projectile, and the pictures that it met characters in.
#[derive(Clone, Copy)]
pub(crate) struct FlightStep {
    pub shooter: EntityId,
    pub shot: Tick,
    pub passage: Passage,
    pub start: Picture,
    pub end: Picture,
    pub instant: Option<Picture>,
}

/// Whether a target counts as inside a weapon's instant range. Each target is wholly inside or
/// wholly outside, which is what leaves no gap and no double hit at the boundary.
pub(crate) fn is_in_instant_range(
    picture: Scene<'_>,
    target: EntityId,
    muzzle: Position,
    projectile: &Projectile,
) -> bool {
    Posed::new(picture, target)
        .is_some_and(|it| (it.pose.position - muzzle).length() <= projectile.instant_range)
}

impl Combat {
    pub fn fly_projectiles(&mut self, world: &mut World<'_>) {
        self.forget_bounds();
        self.has_flown = true;
        let mut any_gone = false;
        world.for_each_row(Kind::PROJECTILE, |world, id, index| {
            let row = world.tables[Kind::PROJECTILE.index()].row(index);
            let mut round = Round::read(&row[Round::OFFSET..]);
            if self.fly(world, &mut round) {
                any_gone |= round.phase == Phase::Gone;
                // A hook may have moved its row, or removed it.
                let table = &mut world.state.tables[Kind::PROJECTILE.index()];
                if let Some(index) = table.find(id, index) {
                    round.write(&mut table.row_mut(index)[Round::OFFSET..]);
                }
            } else {
                let row = world.state.tables[Kind::PROJECTILE.index()].row_mut(index);
                row[Round::OFFSET..][..Flight::WORDS].copy_from_slice(&round.flight.0.to_words());
            }
        });
        if any_gone {
            let table = &mut world.state.tables[Kind::PROJECTILE.index()];
            table.retain(|row| Round::phase_in(row) != Phase::Gone);
        }
    }

    /// Runs one round for this tick. True if more than its flight changed, or any hook ran.
    #[inline]
    fn fly(&mut self, world: &mut World<'_>, round: &mut Round) -> bool {
        let Some(projectile) = round.projectile(world.rules) else {
            round.phase = Phase::Gone;
            return true;
        };
        let mut disturbed = false;
        if round.phase != Phase::Spent {
            let now = Moment::from(world.tick);
            let (lagged, present) =
                (Span::tick_until(now.shifted(-i64::from(round.lag))), Span::tick_until(now));
            let age = round.age_after(world.tick);
            disturbed = self.fly_step(
                world,
                round,
                projectile,
                age,
                Targets { lagged, present, instant: None },
            );
        }
        let true_age = (world.tick - round.launched).saturating_add(1);
        if round.phase == Phase::Spent && true_age >= round.course_age.into() {
            // The shooter is blasted where they are now. That needs no history, so their client
            // predicts it exactly, and a rocket jump is the same at any lag.
            let (now, scratch) =
                (Picture::at(world.tick.into()), (&mut self.bounds, &mut self.blows));
            blast::detonate(world, scratch, round.burst(), now, |target| {
                Some(target) == round.shooter
            });
            (round.phase, disturbed) = (Phase::Gone, true);
        }
        disturbed
    }

    /// Flies the step that takes a round to `age`. True if that disturbed it.
    #[inline]
    pub(super) fn fly_step(
        &mut self,
        world: &mut World<'_>,
        round: &mut Round,
        projectile: &Projectile,
        age: i32,
        targets: Targets,
    ) -> bool {
        let mut leg = round.next_leg(projectile, world.rules, world.level);
        if let Some((steps, shooter)) = self.steps.as_mut().zip(round.shooter) {
            let Targets { lagged: Span { start, end }, instant, .. } = targets;
            let (shot, passage) = (round.shot, leg.passage);
            steps.push(FlightStep { shooter, shot, passage, start, end, instant });
        }
        let mut passed = ArrayVec::<EntityId, MAX_PASSES>::new();
        let mut struck = false;
        while !passed.is_full()
            && let Some(meeting) =
                self.first_target(world, round, projectile, &leg.passage, targets, &passed)
        {
            let picture = world.scene(targets.instant.unwrap_or(targets.lagged.start));
            let verdict = round.as_pellet().judge(meeting, picture, world);
            passed.push(meeting.target);
            if verdict.response == Response::Ignore {
                continue;
            }
            if verdict.bounces(projectile) {
                leg.block(meeting.fraction, meeting.normal);
                break;
            }
            let impact = verdict.land(world, round.as_pellet().shooter);
            self.report(world, round, impact, age, targets);
            if impact.ends {
                return true;
            }
            struck = true;
            round.pass(&verdict);
            if let Response::Deflect(direction) = verdict.response {
                leg.deflect(meeting.fraction, impact.point, direction);
                break;
            }
        }
        match round.follow(&leg, age, projectile, world.level, world) {
            Outcome::Undisturbed if !struck => return false,
            Outcome::Undisturbed | Outcome::Rolled => {}
            Outcome::Impact(impact) => self.report(world, round, impact, age, targets),
        }
        round.set_course(age);
        true
    }

    #[inline]
    fn first_target(
        &mut self,
        world: &World<'_>,
        round: &Round,
        projectile: &Projectile,
        passage: &Passage,
        targets: Targets,
        passed: &[EntityId],
    ) -> Option<Meeting> {
        // A client knows where only its own character will be, so it predicts a hit on no other.
        let eligible = |target: EntityId| {
            round.may_hit(target, world)
                && !passed.contains(&target)
                && (is_prop(world.rules, target) || world.is_certain(target))
        };
        let may_be_near = targets.lagged != targets.present
            && (passage.from - round.muzzle).length() < 2.0 * NEAR_PROPS;
        if targets.instant.is_none() && !may_be_near {
            return self.bounds.meet(targets.lagged, world, passage, &eligible);
        }

        let span_of = |target: EntityId| {
            let is_near = |pose: Pose| (pose.position - round.muzzle).length() < NEAR_PROPS;
            let is_instant = |picture: &Picture| {
                is_in_instant_range(world.scene(*picture), target, round.muzzle, projectile)
            };
            match is_prop(world.rules, target) && world.pose(target).is_some_and(is_near) {
                true => targets.present,
                false => targets.instant.filter(is_instant).map_or(targets.lagged, Span::still),
            }
        };
        let mut first = None;
        for span in [Some(targets.lagged), Some(targets.present), targets.instant.map(Span::still)]
        {
            let Some(span) = span else { continue };
            let is_met_then = |target| span_of(target) == span && eligible(target);
            first = Meeting::first_of(first, self.bounds.meet(span, world, passage, &is_met_then));
        }
        first
    }

    /// Emits an impact and, if it is the round's last, sets off the blast.
    fn report(
        &mut self,
        world: &mut World<'_>,
        round: &mut Round,
        mut impact: Impact,
        age: i32,
        targets: Targets,
    ) {
        impact.detonated = round.detonates(&impact, world.rules);
        if let Some(shooter) = round.shooter {
            world.emit_as(shooter, Some(round.shot), impact.ordinal(round.impacts), &impact);
        }
        round.impacts = round.impacts.saturating_add(1);
        if impact.ends {
            round.flight.0 = Flight::launch(impact.point, Vec3::ZERO);
            round.set_course(age);
            round.phase = if impact.detonated { Phase::Spent } else { Phase::Gone };
        }
        if impact.detonated {
            let picture = targets.instant.unwrap_or(targets.lagged.end);
            let scratch = (&mut self.bounds, &mut self.blows);
            blast::detonate(world, scratch, round.burst(), picture, |target| {
                Some(target) != round.shooter
            });
        }
    }
}
