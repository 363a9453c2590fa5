//! What the level does to a character: teleporters, jump pads, hazards and the drop below it.

use super::Character;
use super::tolerance::FALL_DEPTH;
use super::walker::Walker;
use crate::combat::{Cause, Damage};
use crate::level::Trigger;
use crate::math::{Aim, Angle, Vec3, max};
use crate::world::World;

pub(super) fn touch(world: &mut World<'_>, walker: &Walker) {
    let (id, level) = (walker.id, world.level);
    let profile = world.rules.profile(&walker.character);
    let crouch = walker.character.crouch;
    let centre = walker.feet() + Vec3::Y * (0.5 * profile.height_at(crouch));

    // One pool of lava is often many brushes: only the worst of them counts.
    let mut damage_per_second = 0.0;
    for trigger in level.trigger_at(profile.capsule(crouch), centre) {
        match *trigger {
            Trigger::Teleport { feet, yaw } => {
                world.teleport(id, feet, yaw);
                let ahead = Aim { yaw, pitch: Angle::ZERO }.direction();
                world.update(id, |it: &mut Character| {
                    it.velocity = ahead * it.velocity.flat().length()
                });
                return;
            }
            Trigger::Push { velocity } => world.update(id, |character: &mut Character| {
                character.velocity = Vec3::ZERO;
                character.knock(velocity);
            }),
            Trigger::Hurt { damage_per_second: rate } => {
                damage_per_second = max(damage_per_second, rate)
            }
        }
    }
    if damage_per_second > 0.0 {
        let amount = damage_per_second * world.rules.tick_seconds();
        world.damage(&Damage::new(id, amount, Cause::Hazard));
    }
    if (level.bounds()[0] - walker.feet()).y > FALL_DEPTH {
        world.damage(&Damage::new(id, f32::MAX, Cause::OutOfWorld));
    }
}
