//! A burst of speed the way that the hero faces, with a moment in which nothing hurts them.

use fairshot::combat::Damage;
use fairshot::math::{Aim, Angle};
use fairshot::motion::{Character, Motor};
use fairshot::schema::Fields;
use fairshot::world::{EntityId, Hooks, Kind, RulesBuilder, State, Timer, World};

use super::DASHING;

const SPEED: f32 = 24.0;
const EXIT_SPEED: f32 = 6.0;
const DURATION: f32 = 0.25;
const IMMUNITY: f32 = 0.15;
const COOLDOWN: f32 = 2.0;

/// Input: held to dash.
#[derive(Fields)]
pub struct DashButton {
    /// Whether it is down.
    pub down: bool,
}

#[derive(Fields)]
struct Dash {
    rush: Timer,
    immunity: Timer,
    #[field(audience = Team)]
    cooldown: Timer,
}

pub(super) fn install(rules: &mut RulesBuilder, hero: Kind) {
    rules.input::<DashButton>().extend::<Dash>(hero).hooks(Dashing { hero });
}

struct Dashing {
    hero: Kind,
}

impl Hooks for Dashing {
    fn before_movement(&self, world: &mut World<'_>) {
        world.for_each(self.hero, |world, hero| {
            if wants_to_dash(world, hero) == Some(true) {
                let [rush, immunity, cooldown] =
                    [DURATION, IMMUNITY, COOLDOWN].map(|it| world.timer(it));
                world.set(hero, &Dash { rush, immunity, cooldown });
                world.update(hero, |it: &mut Character| it.motor = DASHING);
            }
        });
    }

    fn motor(&self, world: &World<'_>, motor: &mut Motor<'_>) {
        if motor.character().motor != DASHING {
            return;
        }
        let way = Aim { pitch: Angle::ZERO, ..motor.controls().aim }.direction();
        if world.get::<Dash>(motor.id()).is_some_and(|dash| dash.rush.is_running(world)) {
            motor.move_and_slide(way * SPEED);
        } else {
            motor.move_and_slide(way * EXIT_SPEED);
            motor.release();
        }
    }

    fn before_damage(&self, state: &State, damage: &mut Damage) {
        if state.get::<Dash>(damage.target).is_some_and(|dash| dash.immunity.is_running(state)) {
            damage.amount = 0.0;
        }
    }
}

fn wants_to_dash(world: &World<'_>, id: EntityId) -> Option<bool> {
    let hero = world.entity(id)?;
    let is_ready =
        hero.get::<Character>()?.alive && !hero.get::<Dash>()?.cooldown.is_running(world);
    Some(is_ready && world.input::<DashButton>(hero.owner()?)?.down)
}
