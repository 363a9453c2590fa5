//! A hitscan ray, from one thing that it meets to the next.
//!
//! The server and the shooter's client both follow it with this, each through its own picture.

use arrayvec::ArrayVec;

use super::{Impact, Lineup, MAX_PASSES, Passage, Pellet, Response, Verdict, is_shooters_own};
use crate::geometry::Layers;
use crate::level::{Level, LevelHit};
use crate::math::{Position, Vec3, max};
use crate::world::{EntityId, State};

/// Something that a ray met, or its end.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stage {
    Target(Verdict),
    Level(Impact),
}

#[derive(Clone)]
pub(crate) struct Ray {
    pellet: Pellet,
    /// The straight part that it is on, and the wall at that part's limit.
    passage: Passage,
    wall: Option<LevelHit>,
    passed: ArrayVec<EntityId, MAX_PASSES>,
    stages_left: usize,
    deflected: bool,
}

impl Ray {
    pub fn new(pellet: Pellet, delta: Vec3, level: &Level) -> Self {
        let (passage, wall) = straight(pellet.origin, delta, level);
        let (passed, stages_left) = (ArrayVec::new(), MAX_PASSES);
        Self { pellet, passage, wall, passed, stages_left, deflected: false }
    }

    /// The next stage that the hooks do not ignore. `None` once it has ended.
    pub fn next(&mut self, lineup: Lineup<'_>, state: &State) -> Option<Stage> {
        while self.stages_left > 0 {
            self.stages_left -= 1;
            let eligible = |target: EntityId| {
                !self.passed.contains(&target)
                    && (self.deflected
                        || !is_shooters_own(state, Some(self.pellet.shooter), target))
            };
            let (mut stage, ignored) = match lineup.meet(&self.passage, eligible) {
                Some(meeting) => {
                    self.pass_target(self.pellet.judge(meeting, lineup.start, state), lineup.level)
                }
                None => self.pass_wall(lineup.level, state),
            };
            let impact = stage.impact_mut();
            if impact.ends || self.stages_left == 0 {
                (impact.ends, self.stages_left) = (true, 0);
                return Some(if ignored {
                    Stage::Level(self.pellet.miss(impact.point))
                } else {
                    stage
                });
            }
            if !ignored {
                return Some(stage);
            }
        }
        None
    }

    fn pass_target(&mut self, verdict: Verdict, level: &Level) -> (Stage, bool) {
        if let Response::Deflect(direction) = verdict.response {
            self.deflect(verdict.impact.point, direction, level);
        }
        self.passed.push(verdict.meeting.target);
        self.pellet.strength = verdict.strength;
        (Stage::Target(verdict), verdict.response == Response::Ignore)
    }

    fn pass_wall(&mut self, level: &Level, state: &State) -> (Stage, bool) {
        let Passage { from, delta, limit, .. } = self.passage;
        let end = from + delta * limit;
        let Some((wall, direction)) = self.wall.zip(delta.normalized()) else {
            return (Stage::Level(self.pellet.miss(end)), false);
        };
        let onward = self.pellet.meet_wall(&wall, direction, level, state);
        let impact = self.pellet.miss(end).on_level(wall.normal, onward.is_none());
        if let Some(onward) = onward {
            self.pellet.strength = onward.strength;
            match onward.response {
                Response::Deflect(direction) => {
                    self.deflect(onward.clear_by(0.0), direction, level)
                }
                _ => self.carry_on(onward.clear_by(0.0), direction, level),
            }
        }
        (Stage::Level(impact), onward.is_some_and(|it| it.response == Response::Ignore))
    }

    fn deflect(&mut self, from: Position, direction: Vec3, level: &Level) {
        self.deflected = true;
        self.passed.clear();
        self.carry_on(from, direction, level);
    }

    /// Starts a new straight part, with the range that is left.
    fn carry_on(&mut self, from: Position, direction: Vec3, level: &Level) {
        let range = self.passage.delta.length() - (from - self.passage.from).length();
        (self.passage, self.wall) = straight(from, direction * max(range, 0.0), level);
    }
}

fn straight(from: Position, delta: Vec3, level: &Level) -> (Passage, Option<LevelHit>) {
    let wall = level.cast_ray(from, delta, Layers::SHOTS);
    (Passage { from, delta, radius: 0.0, limit: wall.map_or(1.0, |wall| wall.fraction) }, wall)
}

impl Stage {
    pub fn verdict(self) -> Option<Verdict> {
        if let Self::Target(verdict) = self { Some(verdict) } else { None }
    }

    fn impact_mut(&mut self) -> &mut Impact {
        let (Self::Target(Verdict { impact, .. }) | Self::Level(impact)) = self;
        impact
    }
}
