//! A slash at every enemy in a cone, tested where the attacker saw them.

use fairshot::combat::{Space, Touch};
use fairshot::geometry::Layers;
use fairshot::math::{Aim, Position};
use fairshot::schema::Fields;
use fairshot::weapons::WeaponId;
use fairshot::world::{Entity, EntityId, Hooks, Message, PlayerId, RulesBuilder, State, World};

use super::{Ability, Cast, cast, weapon};

/// From the eye, in metres.
pub const REACH: f32 = 3.2;
/// The cosine of the cone's half angle, 50°.
const SPREAD: f32 = 0.643;

/// Aimed command: slashes.
#[derive(Fields)]
pub struct Slash {}

impl Ability for Slash {
    const SLOT: usize = 1;
    const COOLDOWN: f32 = 0.6;
}

pub(super) fn install(rules: &mut RulesBuilder) {
    let blade = weapon(rules, "blade");
    rules.command::<Slash>().hooks(Melee { blade });
}

struct Melee {
    blade: WeaponId,
}

impl Hooks for Melee {
    fn command(&self, world: &mut World<'_>, player: PlayerId, command: &Message) {
        let Some(Cast { hero, eye, aim }) = cast::<Slash>(world, player, command) else { return };
        let Some(seen) = world.seen() else { return };
        for touch in in_cone(world, seen.space, hero, eye, aim) {
            world.strike(hero, self.blade, &touch);
        }
    }
}

/// The enemies that a slash would reach, with no wall or other enemy in the way.
pub fn in_cone(
    state: &State,
    space: Space<'_>,
    hero: EntityId,
    eye: Position,
    aim: Aim,
) -> Vec<Touch> {
    let is_enemy = |other: Entity<'_>| !state.are_friends(other, hero);
    let mut touches = space.overlaps(eye, REACH, Layers::SHOTS, is_enemy);
    touches.retain(|touch| {
        let way = touch.point - eye;
        let is_other = |other: Entity<'_>| is_enemy(other) && Some(other.id()) != touch.target;
        way.dot(aim.direction()) >= SPREAD * touch.distance
            && space.cast_ray(eye, way, Layers::SHOTS, is_other).is_none()
    });
    touches
}
