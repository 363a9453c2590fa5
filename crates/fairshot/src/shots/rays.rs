//! The targets along a shot's straight lines, and the verdict on a hitscan shot.

use super::evidence::{Versions, with_hitboxes};
use super::{Evidence, Figure, ShotReport, Target, Verdict};
use crate::combat::{Discharge, Passage};
use crate::geometry::Layers;
use crate::math::{Position, Vec3, max};
use crate::world::{Entity, Shot};

/// How far from its line a target may stand and still be what a shot was meant for: this many
/// metres, and this share of the distance, which is 6°.
const NEAR_LINE: f32 = 2.5;
const NEAR_CONE: f32 = 0.1;

/// Targets after the first are listed only within this many metres of the line.
const GRAZE: f32 = 0.5;
const MAX_TARGETS: usize = 3;

/// How much less likely it is that a target was meant, in metres of gap, for each metre that it
/// stands beyond where the shot ended. One whose doubt passes the most is left out.
const DOUBT_BEHIND: f32 = 0.1;
const MAX_DOUBT: f32 = 6.0;

/// One ray, at its full range whatever stopped it.
struct Line {
    passage: Passage,
    /// In metres from the origin.
    stopped_at: f32,
}

struct Candidate {
    target: Target,
    /// How far it stands beyond the end of its nearest ray, in metres.
    behind: f32,
    /// The least is the likeliest to have been meant.
    doubt: f32,
}

impl Evidence<'_> {
    /// Fills in the targets and the verdict.
    pub(super) fn trace(self, report: &mut ShotReport, versions: &Versions) {
        let lines = self.lines(report, versions.tested);
        let mut candidates = self.candidates(report, &versions.tested, &lines);
        candidates.sort_by(|one, other| one.doubt.total_cmp(&other.doubt));
        let is_behind = candidates.first().is_some_and(|first| first.behind > 0.0);
        let listed = (candidates.into_iter().enumerate())
            .filter(|(index, it)| *index == 0 || it.target.gap < GRAZE && it.behind == 0.0);
        for (_, Candidate { target, .. }) in listed.take(MAX_TARGETS) {
            report.targets.push(Target { seen: self.seen(&versions.claimed, target.id), ..target });
        }

        let flies =
            self.state.rules().weapon(report.weapon).is_some_and(|it| it.projectile.is_some());
        report.verdict = match report.verdict_by_events() {
            Some(verdict) => verdict,
            None if flies => Verdict::InFlight,
            None => self.why_missed(report, versions, is_behind),
        };
    }

    fn lines(self, report: &ShotReport, shot: Shot) -> Vec<Line> {
        let shot = Shot { weapon: report.weapon, ..shot };
        let discharge = Discharge::new(report.shooter, report.cause_tick, shot, self.state.rules());
        let Some(discharge @ Discharge { weapon, .. }) = discharge else { return Vec::new() };
        let line = |pellet: u8| {
            let delta = discharge.direction(pellet) * weapon.range;
            let end = report.impacts.iter().find(|it| it.pellet == pellet && it.ends);
            let wall = || self.level.cast_ray(shot.origin, delta, Layers::SHOTS).map(|it| it.point);
            let end = end.map(|impact| impact.point).or_else(wall);
            let stopped_at = end.map_or(weapon.range, |end| (end - shot.origin).length());
            Line { passage: ray(shot.origin, delta), stopped_at }
        };
        (0..weapon.pellets).map(line).collect()
    }

    fn candidates(self, report: &ShotReport, shot: &Shot, lines: &[Line]) -> Vec<Candidate> {
        let Some(scene) = self.scene(shot) else { return Vec::new() };
        let judge = |entity: Entity<'_>| {
            let was_hit = report.has_hit(entity.id());
            let way = scene.from.pose_of(entity)?.position - shot.origin;
            if !was_hit && !is_in_cone(way, shot.aim.direction()) {
                return None;
            }
            let figure = Figure::of(scene, entity.id(), shot.picture.moment())?;
            let passes = lines.iter().map(|line| {
                let approach = figure.approach(&line.passage);
                let way = line.passage.delta * approach.fraction;
                let behind = max(way.length() - line.stopped_at, 0.0);
                (approach.gap + DOUBT_BEHIND * behind, behind, shot.origin + way, approach.gap)
            });
            let (doubt, behind, nearest, gap) =
                passes.min_by(|one, two| one.0.total_cmp(&two.0))?;
            let target = self.target(entity, figure, nearest, gap);
            match was_hit {
                true => Some(Candidate { target, behind: 0.0, doubt: -1.0 }),
                false => (doubt < MAX_DOUBT).then_some(Candidate { target, behind, doubt }),
            }
        };
        with_hitboxes(scene.from).filter(|it| it.id() != report.shooter).filter_map(judge).collect()
    }

    fn why_missed(self, report: &ShotReport, versions: &Versions, is_behind: bool) -> Verdict {
        let Some(target) = report.targets.first() else { return Verdict::NobodyNear };
        let touches = |figure: &Figure, passage: &Passage| figure.approach(passage).gap == 0.0;
        let seen_to_hit = |seen: &Figure| {
            let unhindered = ShotReport { impacts: Vec::new(), ..report.clone() };
            self.lines(&unhindered, versions.claimed).iter().any(|Line { passage, stopped_at }| {
                touches(seen, &Passage { limit: stopped_at / passage.delta.length(), ..*passage })
            })
        };
        let beyond =
            report.aim.direction() * 2.0 * (target.nearest - report.tested.origin).length();
        let moved_on = target.seen.as_ref().filter(|seen| {
            **seen != target.tested || report.claimed.origin != report.tested.origin
        });
        if target.gap == 0.0 && !is_behind {
            Verdict::Ignored
        } else if moved_on.is_some_and(seen_to_hit) {
            Verdict::TestedElsewhere
        } else if target.gap == 0.0 {
            Verdict::Blocked
        } else if touches(&target.tested, &ray(report.tested.origin, beyond)) {
            let range = self.state.rules().weapon(report.weapon).map_or(0.0, |it| it.range);
            let reached = (target.nearest - report.tested.origin).length() < 0.999 * range;
            if reached { Verdict::Spread } else { Verdict::OutOfRange }
        } else {
            Verdict::Wide
        }
    }
}

fn ray(from: Position, delta: Vec3) -> Passage {
    Passage { from, delta, radius: 0.0, limit: 1.0 }
}

fn is_in_cone(way: Vec3, direction: Vec3) -> bool {
    let ahead = way.dot(direction);
    ahead > 0.0 && (way - direction * ahead).length() < NEAR_LINE + NEAR_CONE * ahead
}
