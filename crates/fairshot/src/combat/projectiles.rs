//! Every projectile's step, against the level and against targets at its own lag.

use arrayvec::ArrayVec;

use super::lookout::NearList;
use super::meeting::{Posed, Span};
use super::{
    Combat, Impact, Leg, MAX_PASSES, Meeting, Outcome, Passage, Phase, Response, Round, blast,
    is_prop,
};
use crate::math::{Position, Vec3};
use crate::schema::Fields;
use crate::weapons::{Flight, Projectile};
use crate::world::{EntityId, Kind, Moment, Picture, Scene, Tick, World};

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

/// One of the ways that [`Targets`] has them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum View {
    Lagged,
    Present,
    Instant,
}

impl Targets {
    /// For a round that was launched earlier, in the step that ends `tick`.
    #[inline(always)]
    pub fn in_flight(round: &Round, tick: Tick) -> Self {
        let now = Moment::from(tick);
        let lagged = Span::tick_until(now.shifted(-i64::from(round.lag)));
        Self { lagged, present: Span::tick_until(now), instant: None }
    }

    #[inline]
    pub fn span(&self, view: View) -> Option<Span> {
        match view {
            View::Lagged => Some(self.lagged),
            View::Present => Some(self.present),
            View::Instant => self.instant.map(Span::still),
        }
    }
}

/// Whether a passage may meet a prop that is near the muzzle.
#[inline(always)]
pub(super) fn is_near_muzzle(round: &Round, passage: &Passage) -> bool {
    (passage.from - round.muzzle).length_squared() < 4.0 * NEAR_PROPS * NEAR_PROPS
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

impl FlightStep {
    #[inline]
    fn of(round: &Round, leg: &Leg, targets: Targets) -> Option<Self> {
        let Targets { lagged: Span { start, end }, instant, .. } = targets;
        Some(Self {
            shooter: round.shooter?,
            shot: round.shot,
            passage: leg.passage,
            start,
            end,
            instant,
        })
    }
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
        self.lookout.survey(world, &mut self.bounds);
        self.gone.reserve(self.lookout.prospects.capacity());
        for likely in 0..self.lookout.prospects.len() {
            let (prospect, tick) = (&self.lookout.prospects[likely], world.tick);
            // A hook may have moved its row, or removed it.
            let (id, table) = (prospect.id, &mut world.state.tables[Kind::PROJECTILE.index()]);
            let Some(index) = table.find(id, likely) else { continue };
            let row = table.row_mut(index);
            if prospect.is_uneventful() {
                if let Some(steps) = &mut self.steps {
                    let round = Round::in_row(row);
                    steps.extend(FlightStep::of(
                        &round,
                        &prospect.leg,
                        Targets::in_flight(&round, tick),
                    ));
                }
                row[Round::OFFSET..][..Flight::WORDS].copy_from_slice(&prospect.leg.end.to_words());
                continue;
            }
            let mut round = Round::in_row(row);
            let is_disturbed = self.fly(world, &mut round, (prospect.leg, prospect.near));
            if round.phase == Phase::Gone {
                self.gone.push(id);
                continue;
            }
            let table = &mut world.state.tables[Kind::PROJECTILE.index()];
            let Some(index) = table.find(id, index) else { continue };
            let words = &mut table.row_mut(index)[Round::OFFSET..];
            match is_disturbed {
                true => _ = round.write(words),
                false => words[..Flight::WORDS].copy_from_slice(&round.flight.0.to_words()),
            }
        }
        if !self.gone.is_empty() {
            world.state.tables[Kind::PROJECTILE.index()].remove_all(&self.gone);
            self.gone.clear();
        }
    }

    /// Runs one round for this tick. True if more than its flight changed.
    #[inline]
    fn fly(&mut self, world: &mut World<'_>, round: &mut Round, ahead: (Leg, NearList)) -> bool {
        let Some(projectile) = round.projectile(world.rules) else {
            round.phase = Phase::Gone;
            return true;
        };
        let mut disturbed = false;
        if round.phase != Phase::Spent {
            let (age, targets) =
                (round.age_after(world.tick), Targets::in_flight(round, world.tick));
            disturbed = self.fly_step(world, round, projectile, age, targets, ahead);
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
        (mut leg, near): (Leg, NearList),
    ) -> bool {
        if let Some(steps) = &mut self.steps {
            steps.extend(FlightStep::of(round, &leg, targets));
        }
        let mut passed = ArrayVec::<EntityId, MAX_PASSES>::new();
        let mut struck = false;
        while !passed.is_full()
            && let Some(meeting) =
                self.first_target(world, round, projectile, (&leg.passage, near), targets, &passed)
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
        (passage, near): (&Passage, NearList),
        targets: Targets,
        passed: &[EntityId],
    ) -> Option<Meeting> {
        // A client knows where only its own character will be, so it predicts a hit on no other.
        let eligible = |target: EntityId| {
            round.may_hit(target, world)
                && !passed.contains(&target)
                && (is_prop(world.rules, target) || world.is_certain(target))
        };
        let is_all_lagged = targets.instant.is_none()
            && (targets.lagged == targets.present || !is_near_muzzle(round, passage));
        let span_of = |target: EntityId| {
            let place = || Scene::still(world).position(world.entity(target)?);
            let is_near = |place: Position| (place - round.muzzle).length() < NEAR_PROPS;
            let is_instant = |picture: &Picture| {
                is_in_instant_range(world.scene(*picture), target, round.muzzle, projectile)
            };
            match is_prop(world.rules, target) && place().is_some_and(is_near) {
                true => targets.present,
                false => targets.instant.filter(is_instant).map_or(targets.lagged, Span::still),
            }
        };
        let mut first = None;
        for near in self.lookout.each(near) {
            let Some(span) = targets.span(near.view) else { continue };
            let is_met_then =
                if is_all_lagged { near.view == View::Lagged } else { span_of(near.id) == span };
            // Asking costs more than missing a prop does, and less than posing hitboxes.
            let is_prop = is_prop(world.rules, near.id);
            if is_met_then
                && (is_prop || eligible(near.id))
                && let Some(meeting) =
                    self.gallery.meet(world, span, (near.id, near.row as usize), passage)
                && (!is_prop || eligible(near.id))
            {
                first = Meeting::first_of(first, Some(meeting));
            }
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
