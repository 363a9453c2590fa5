//! Follows projectiles from launch to their end, and notes where each came nearest to a target.

use std::collections::BTreeMap;

use super::evidence::with_hitboxes;
use super::{Evidence, Figure, ShotReport, Target, Verdict};
use crate::combat::{FlightStep, Impact, Passage, Phase, Round, Struck, is_in_instant_range};
use crate::math::{Position, Vec3, max};
use crate::server::Server;
use crate::world::{Entity, EntityId, Kind, MAX_ENTITY_WORDS, Moment, Picture};

/// A projectile that passes further than this from every hitbox, in metres, was near nobody.
const NEAR: f32 = 5.0;

/// How far hitboxes may be from their entity's position, beyond its kind's reach, in metres:
/// a character's height, and a step.
const BULK: f32 = 2.5;

/// Reports each shot once its verdict is known: a ray at once, and a projectile when it ends.
#[derive(Default)]
pub struct Spotter {
    /// By shooter and cause tick, which name a shot. The targets are those seen at the launch.
    flying: BTreeMap<(EntityId, u32), Case>,
}

struct Case {
    report: ShotReport,
    nearest: Option<Target>,
}

impl Spotter {
    /// The shots that were decided in the server's last tick. Call it once after every tick.
    pub fn watch(&mut self, server: &Server) -> Vec<ShotReport> {
        let evidence = server.evidence();
        let mut decided = Vec::new();
        for mut report in evidence.shots() {
            let weapon = evidence.state.rules().weapon(report.weapon);
            if weapon.is_some_and(|it| it.projectile.is_some())
                && report.verdict != Verdict::Refused
            {
                // They are added below, with those of its later steps.
                report.impacts.clear();
                let name = (report.shooter, report.cause_tick.0);
                self.flying.entry(name).or_insert(Case { report, nearest: None });
            } else {
                decided.push(report);
            }
        }
        if !self.flying.is_empty() {
            self.follow(evidence);
            let airborne = airborne(evidence);
            let ended = self.flying.extract_if(.., |name, _| airborne.binary_search(name).is_err());
            decided.extend(ended.map(|(_, case)| case.close(evidence)));
        }
        decided
    }

    /// The shots that are still in the air, for the end of a match.
    #[cfg(feature = "replay")]
    pub(crate) fn into_undecided(self) -> impl Iterator<Item = ShotReport> {
        self.flying.into_values().map(|case| case.report)
    }

    fn follow(&mut self, evidence: Evidence<'_>) {
        for event in evidence.events {
            let case = self.flying.get_mut(&(event.source, event.cause_tick.0));
            if let Some((case, impact)) = case.zip(event.get::<Impact>()) {
                case.report.impacts.extend((impact.weapon == case.report.weapon).then_some(impact));
            }
        }
        for step in evidence.steps {
            if let Some(case) = self.flying.get_mut(&(step.shooter, step.shot.0)) {
                case.pass(step, evidence);
            }
        }
    }
}

fn airborne(evidence: Evidence<'_>) -> Vec<(EntityId, u32)> {
    let rounds = evidence.state.of_kind(Kind::PROJECTILE).filter_map(Entity::get::<Round>);
    let live = rounds.filter(|round| matches!(round.phase, Phase::Flying | Phase::Resting));
    let mut names: Vec<_> = live.filter_map(|it| Some((it.shooter?, it.shot.0))).collect();
    names.sort_unstable();
    names
}

impl Case {
    /// Keeps the target that this step came nearest to, if it is the nearest so far.
    fn pass(&mut self, step: &FlightStep, evidence: Evidence<'_>) {
        let (shooter, Passage { from, delta, radius, .. }) = (step.shooter, step.passage);
        let state = evidence.history.frame_or(step.start.from, evidence.state);
        for entity in with_hitboxes(state).filter(|it| it.id() != shooter) {
            // Whoever it hit comes before anyone that it touched and went through.
            let rank =
                |id: EntityId, gap: f32| if self.report.has_hit(id) { gap - NEAR } else { gap };
            let best = self.nearest.as_ref().map_or(NEAR, |it| rank(it.id, it.gap));
            let reach = best - rank(entity.id(), 0.0) + BULK + entity.spec.hitbox_reach + radius;
            let is_close = |at: Position| distance_to_line(at - from, delta) < reach;
            if state.pose_of(entity).is_some_and(|pose| is_close(pose.position))
                && let Some(target) = self.meet(step, entity, evidence)
                && rank(target.id, target.gap) < best
            {
                self.nearest = Some(target);
            }
        }
    }

    /// As in the step itself, the target keeps its first pose and slides to its last place.
    fn meet(
        &self,
        step: &FlightStep,
        entity: Entity<'_>,
        evidence: Evidence<'_>,
    ) -> Option<Target> {
        let scene =
            |picture: Picture| evidence.history.drawn(picture, evidence.state, evidence.record);
        let projectile = evidence.state.rules().weapon(self.report.weapon)?.projectile.as_ref()?;
        let (id, muzzle) = (entity.id(), self.report.tested.origin);
        let instant =
            step.instant.filter(|it| is_in_instant_range(scene(*it), id, muzzle, projectile));
        let [start, end] = instant.map_or([step.start, step.end], |picture| [picture; 2]);

        let mut figure = Figure::of(scene(start), id, start.moment())?;
        let pose = |at: Picture| scene(at).pose(scene(at).entity(id, &mut [0; MAX_ENTITY_WORDS])?);
        let later = entity.continued_in(scene(end).from).and_then(|_| pose(end));
        let travel = later.map_or(Vec3::ZERO, |pose| pose.position - figure.position);
        let Passage { from, delta, .. } = step.passage;
        let approach = figure.approach(&Passage { delta: delta - travel, ..step.passage });
        figure.position = figure.position + travel * approach.fraction;
        figure.time = between(start.moment(), end.moment(), approach.fraction);
        Some(evidence.target(entity, figure, from + delta * approach.fraction, approach.gap))
    }

    fn close(self, evidence: Evidence<'_>) -> ShotReport {
        let Self { mut report, nearest } = self;
        let aimed_at = std::mem::take(&mut report.targets);
        if let Some(mut target) = nearest {
            let at_launch = aimed_at.into_iter().find(|it| it.id == target.id);
            target.seen = at_launch.and_then(|it| it.seen);
            // A hitbox that swings into it is not in the slide of the whole figure.
            target.gap = if report.has_hit(target.id) { 0.0 } else { target.gap };
            report.targets.push(target);
        }
        let blast = evidence.state.rules().weapon(report.weapon).and_then(|weapon| weapon.blast);
        let end = report.impacts.iter().rfind(|impact| impact.ends);
        let missed = match (report.targets.first(), end) {
            (None, _) => Verdict::NobodyNear,
            (Some(target), Some(end))
                if end.detonated && blast.is_some_and(|it| distance(target, end) < it.radius) =>
            {
                Verdict::Blast
            }
            (Some(target), Some(end))
                if end.struck != Struck::Nothing && was_heading_for(target, end) =>
            {
                Verdict::Blocked
            }
            (Some(target), _) if target.gap == 0.0 => Verdict::Ignored,
            _ => Verdict::Wide,
        };
        report.verdict = report.verdict_by_events().unwrap_or(missed);
        report
    }
}

fn distance(target: &Target, impact: &Impact) -> f32 {
    let still = Passage { from: impact.point, delta: Vec3::ZERO, radius: 0.0, limit: 1.0 };
    target.tested.approach(&still).gap
}

/// Whether the line from the muzzle through an impact goes on to touch a target.
fn was_heading_for(target: &Target, impact: &Impact) -> bool {
    let delta = (impact.point - impact.origin).normalized().unwrap_or(Vec3::ZERO) * 2.0 * NEAR;
    let onward = Passage { from: impact.point, delta, radius: 0.0, limit: 1.0 };
    target.tested.approach(&onward).gap == 0.0
}

fn distance_to_line(point: Vec3, delta: Vec3) -> f32 {
    let share = point.dot(delta) / max(delta.length_squared(), f32::MIN_POSITIVE);
    (point - delta * share.clamp(0.0, 1.0)).length()
}

fn between(start: Moment, end: Moment, fraction: f32) -> Moment {
    start.shifted((end.since(start) as f32 * fraction) as i64)
}
