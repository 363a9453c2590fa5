use super::meeting::Span;
use super::{Combat, Discharge, Lineup, Stage};
use crate::world::World;

impl Combat {
    /// Traces one ray through the picture that its shooter named.
    pub(super) fn trace(&mut self, world: &mut World<'_>, discharge: &Discharge<'_>, pellet: u8) {
        let Discharge { shooter, tick, shot, .. } = discharge;
        let mut ray = discharge.ray(pellet, world.level);
        for earlier in 0.. {
            let lineup = Lineup::during(Span::still(shot.picture), world, &mut self.bounds);
            let impact = match ray.next(lineup.with(&shot.props), world) {
                Some(Stage::Target(verdict)) => verdict.land(world, *shooter),
                Some(Stage::Level(impact)) => impact,
                None => return,
            };
            world.emit_as(*shooter, Some(*tick), impact.ordinal(earlier), &impact);
        }
    }
}
