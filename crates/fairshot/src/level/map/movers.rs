//! Doors and lifts. Nothing here runs a map's scripts, so whatever would wait for a key, a button
//! or a shot goes when a character comes to it.

use super::syntax::Entity;
use super::{Importer, space};
use crate::level::mover::box_around;
use crate::level::{Cue, LevelError, Route};
use crate::math::Vec3;

/// How much of a door or lift stays in view at the end of its travel, in units.
const LIP: f64 = 8.0;
const DOOR_SPEED: f64 = 100.0;
const LIFT_SPEED: f64 = 150.0;
/// In seconds.
const WAIT: f64 = 3.0;
const DOOR_STARTS_OPEN: u32 = 1;

/// A door that rises, and is this many units across each way and no taller, is really a lift.
const NARROWEST_LIFT: f64 = 48.0;

impl Importer<'_> {
    pub(super) fn add_mover(&mut self, entity: &Entity, tag: u32) -> Result<(), LevelError> {
        let mut hulls = Vec::new();
        for brush in &entity.brushes {
            hulls.extend(self.solid(brush, tag)?);
        }
        if hulls.is_empty() {
            return Ok(());
        }
        let size = box_around(&hulls).1 * 2.0;
        let (start, route) = match entity.class.as_str() {
            "func_plat" => self.lift(entity, size)?,
            _ => self.door(entity, size)?,
        };
        hulls.iter_mut().for_each(|(anchor, ..)| *anchor = *anchor + start);
        let added = match route.filter(|route| route.travel.length() >= 0.001) {
            Some(route) => self.draft.add_mover(hulls, route),
            None => hulls
                .into_iter()
                .try_for_each(|(at, hull, surface)| self.draft.add_hull(at, hull, surface)),
        };
        added.map_err(|cause| entity.place.error(cause))
    }

    /// Where it starts, from where it is drawn, and its route. A lift is drawn at the top.
    fn lift(&self, entity: &Entity, size: Vec3) -> Result<(Vec3, Option<Route>), LevelError> {
        let own_height = size.y - self.length(entity.number("lip")?.unwrap_or(LIP));
        let height = entity.number("height")?.filter(|&height| height != 0.0);
        let travel = Vec3::Y * height.map_or(own_height, |height| self.length(height));
        Ok((-travel, Some(self.route(entity, Cue::Rider, travel, LIFT_SPEED)?)))
    }

    /// A door is drawn shut, and slides by its own size.
    fn door(&self, entity: &Entity, size: Vec3) -> Result<(Vec3, Option<Route>), LevelError> {
        let units = self.space.metres(space::direction(entity)?);
        let way = Vec3::from(units.map(|part| (part * self.space.units_per_metre) as f32));
        let lip = entity.number("lip")?.filter(|&lip| lip != 0.0).unwrap_or(LIP);
        let opening = way * (way.abs().dot(size) - self.length(lip));
        let starts_open = entity.has_spawnflag(DOOR_STARTS_OPEN)?;
        let (start, travel) = if starts_open { (opening, -opening) } else { (Vec3::ZERO, opening) };

        let narrowest = crate::math::min(size.x, size.z);
        let is_floor =
            narrowest >= self.length(NARROWEST_LIFT) && (starts_open || size.y <= narrowest);
        let cue = match (is_floor && travel.y > travel.flat().length(), starts_open) {
            (true, _) => Cue::Rider,
            // It would shut in the face of whoever came near.
            (false, true) => return Ok((start, None)),
            (false, false) => Cue::Approach,
        };
        Ok((start, Some(self.route(entity, cue, travel, DOOR_SPEED)?)))
    }

    fn route(
        &self,
        entity: &Entity,
        cue: Cue,
        travel: Vec3,
        usual_speed: f64,
    ) -> Result<Route, LevelError> {
        let speed = entity.number("speed")?.filter(|&speed| speed > 0.0).unwrap_or(usual_speed);
        // Below 0 it stays open for the rest of the game, for which the longest wait stands in.
        let wait = entity.number("wait")?.filter(|&wait| wait != 0.0).unwrap_or(WAIT);
        let wait = if wait >= 0.0 {
            wait.clamp(0.0, 300.0)
        } else if cue == Cue::Rider {
            WAIT
        } else {
            300.0
        };
        Ok(Route::new(cue, travel, self.length(speed).clamp(0.01, 100.0)).with_wait(wait as f32))
    }

    fn length(&self, units: f64) -> f32 {
        (units / self.space.units_per_metre) as f32
    }
}
