//! A hook that reels the hero in to a wall, with a swing. Jumping lets go.

use fairshot::geometry::Layers;
use fairshot::math::{Position, Vec3};
use fairshot::motion::{Character, Motor};
use fairshot::schema::Fields;
use fairshot::world::{Hooks, Kind, Message, PlayerId, RulesBuilder, Timer, World};

use super::{Ability, Cast, GRAPPLING, cast};

const RANGE: f32 = 35.0;
const PULL: f32 = 55.0;
const GRAVITY: f32 = 12.0;
const TOP_SPEED: f32 = 20.0;
const LONGEST_HOLD: f32 = 2.0;
/// It lets go this near the anchor, which a titan can just reach.
const ARRIVAL: f32 = 2.5;

/// Aimed command: fires the hook.
#[derive(Fields)]
pub struct Grapple {}

impl Ability for Grapple {
    const SLOT: usize = 0;
    const COOLDOWN: f32 = 3.0;
}

#[derive(Fields)]
struct Rope {
    anchor: Position,
    hold: Timer,
}

pub(super) fn install(rules: &mut RulesBuilder, hero: Kind) {
    rules.command::<Grapple>().extend::<Rope>(hero).hooks(Grappling);
}

struct Grappling;

impl Hooks for Grappling {
    fn command(&self, world: &mut World<'_>, player: PlayerId, command: &Message) {
        let Some(Cast { hero, eye, aim }) = cast::<Grapple>(world, player, command) else { return };
        if let Some(wall) = world.level().cast_ray(eye, aim.direction() * RANGE, Layers::MOVEMENT) {
            world.set(hero, &Rope { anchor: wall.point, hold: world.timer(LONGEST_HOLD) });
            world.update(hero, |it: &mut Character| it.motor = GRAPPLING);
        }
    }

    fn motor(&self, world: &World<'_>, motor: &mut Motor<'_>) {
        let is_grappling = motor.character().motor == GRAPPLING;
        let Some(rope) = world.get::<Rope>(motor.id()).filter(|_| is_grappling) else { return };
        let way = rope.anchor - motor.feet();
        let acceleration = way.normalized().unwrap_or_default() * PULL - Vec3::Y * GRAVITY;
        let velocity = motor.character().velocity + acceleration * world.rules().tick_seconds();
        motor.move_and_slide(velocity.limited(TOP_SPEED));
        if way.length() < ARRIVAL || motor.controls().jump || !rope.hold.is_running(world) {
            motor.release();
        }
    }
}
