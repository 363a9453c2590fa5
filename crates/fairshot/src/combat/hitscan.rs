use arrayvec::ArrayVec;

use super::damage::{MAX_PASSES, strike};
use super::meeting::Span;
use super::{Combat, Discharge, Impact, Lineup, Struck, is_shooters_own};
use crate::world::{EntityId, World};

impl Combat {
    /// Traces one ray through the picture that its shooter named.
    pub(super) fn trace(&mut self, world: &mut World<'_>, discharge: &Discharge<'_>, pellet: u8) {
        let Discharge { shooter, tick, shot, strength, .. } = *discharge;
        let (ray, wall) = discharge.ray(pellet, world.rules, world.level);
        let miss = Impact::miss(shot.weapon, pellet, ray.from, ray.from + ray.delta * ray.limit);

        let mut passed = ArrayVec::<EntityId, MAX_PASSES>::new();
        while !passed.is_full() {
            let eligible = |target: EntityId| {
                !is_shooters_own(world, Some(shooter), target) && !passed.contains(&target)
            };
            let lineup = Lineup::during(Span::still(shot.picture), world, &mut self.bounds);
            let Some(meeting) = lineup.with(&shot.props).meet(&ray, eligible) else { break };
            let mut impact = miss;
            if strike(world, shooter, &meeting, strength, &mut impact) {
                world.emit_as(shooter, Some(tick), impact.ordinal(passed.len() as u8), &impact);
                if impact.ends {
                    return;
                }
            }
            passed.push(meeting.target);
        }
        let end =
            wall.map_or(miss, |wall| Impact { struck: Struck::Level, normal: wall.normal, ..miss });
        world.emit_as(shooter, Some(tick), end.ordinal(0), &end);
    }
}
