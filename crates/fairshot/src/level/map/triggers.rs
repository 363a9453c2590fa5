//! What trigger entities do, by the rules of the three Quakes.

use super::space::{self, GRAVITY};
use super::syntax::Entity;
use super::{Importer, ORIGIN_ABOVE_FEET};
use crate::level::{LevelError, Trigger};
use crate::math::{Position, Vec3};

/// Quake 1 and 2 multiply a push's `speed` by this.
const PUSH_SPEED_FACTOR: f64 = 10.0;
/// Quake holds each part of a velocity to this, in units a second, and maps lean on it.
const TOP_SPEED: f64 = 2000.0;
/// Quake 1 lifts whoever arrives at an `info_teleport_destination` by this many units.
const ARRIVAL_LIFT: f64 = 27.0;

// Spawn flags of Quake 2 and 3.
const HURT_STARTS_OFF: u32 = 1;
const HURT_IS_SLOW: u32 = 16;
const TELEPORT_IS_FOR_SPECTATORS: u32 = 1;

impl<'map> Importer<'map> {
    /// What touching `entity` does, if anything. `centre` is the middle of its volume.
    pub(super) fn trigger(
        &mut self,
        entity: &Entity,
        centre: Position,
    ) -> Result<Option<Trigger>, LevelError> {
        match entity.class.as_str() {
            "trigger_teleport" if self.is_quake_1 && entity.text("targetname").is_some() => {
                self.skip(entity, "skipped a teleporter that only a script switches on")
            }
            "trigger_teleport"
                if !self.is_quake_1 && entity.has_spawnflag(TELEPORT_IS_FOR_SPECTATORS)? =>
            {
                self.skip(entity, "skipped a teleporter that is for spectators")
            }
            "trigger_teleport" | "misc_teleporter" => self.teleport(entity),
            "trigger_push" => self.push(entity, centre, PUSH_SPEED_FACTOR),
            "trigger_hurt" => self.hurt(entity),
            // Quake 3 can also fire a point entity that does the work.
            "trigger_multiple" => match self.target_of(entity) {
                Some(target) if target.class == "target_teleporter" => self.teleport(target),
                Some(target) if target.class == "target_push" => {
                    self.push(target, self.space.above(target, 0.0)?, 1.0)
                }
                _ => Ok(None),
            },
            _ => Ok(None),
        }
    }

    fn teleport(&mut self, entity: &Entity) -> Result<Option<Trigger>, LevelError> {
        let Some(exit) = self.target_of(entity) else {
            return self.skip(entity, "skipped a teleporter that leads nowhere");
        };
        let lift = if exit.class == "info_teleport_destination" { ARRIVAL_LIFT } else { 0.0 };
        let feet = self.space.above(exit, lift - ORIGIN_ABOVE_FEET)?;
        Ok(Some(Trigger::Teleport { feet, yaw: space::facing(exit)? }))
    }

    fn push(
        &mut self,
        entity: &Entity,
        from: Position,
        speed_factor: f64,
    ) -> Result<Option<Trigger>, LevelError> {
        if let Some(target) = self.target_of(entity) {
            let to_apex = self.space.above(target, 0.0)? - from;
            if to_apex.y <= 0.0 {
                return self.skip(entity, "skipped a jump pad whose target is not above it");
            }
            let seconds = (2.0 * to_apex.y / GRAVITY as f32).sqrt();
            let velocity = to_apex.flat() / seconds + Vec3::Y * (GRAVITY as f32 * seconds);
            return Ok(Some(Trigger::Push { velocity }));
        }
        let has = |key| entity.text(key).is_some();
        if has("target") && !["speed", "angle", "angles"].into_iter().any(has) {
            return self.skip(entity, "skipped a jump pad that leads nowhere");
        }
        let speed =
            entity.number("speed")?.filter(|&speed| speed != 0.0).unwrap_or(1000.0) * speed_factor;
        let velocity =
            space::direction(entity)?.map(|part| (part * speed).clamp(-TOP_SPEED, TOP_SPEED));
        Ok(Some(Trigger::Push { velocity: self.space.velocity(velocity) }))
    }

    fn hurt(&mut self, entity: &Entity) -> Result<Option<Trigger>, LevelError> {
        if !self.is_quake_1 && entity.has_spawnflag(HURT_STARTS_OFF)? {
            return self.skip(entity, "skipped a hurt volume that only a script switches on");
        }
        let damage = entity.number("dmg")?.filter(|&damage| damage != 0.0).unwrap_or(5.0);
        if damage < 0.0 {
            return self.skip(entity, "skipped a hurt volume that heals");
        }
        let times_a_second =
            if self.is_quake_1 || entity.has_spawnflag(HURT_IS_SLOW)? { 1.0 } else { 10.0 };
        Ok(Some(Trigger::Hurt { damage_per_second: (damage * times_a_second) as f32 }))
    }

    fn target_of(&self, entity: &Entity) -> Option<&'map Entity<'map>> {
        self.targets.get(&entity.text("target")?.to_ascii_lowercase()).copied()
    }

    fn skip(&mut self, entity: &Entity, why: &'static str) -> Result<Option<Trigger>, LevelError> {
        self.draft.warnings.add(&entity.place, why);
        Ok(None)
    }
}
