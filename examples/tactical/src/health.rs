//! Wounds, armour and death. An enemy learns only of the last.

use fairshot::combat::{Cause, Damage, Zone};
use fairshot::math::{max, min};
use fairshot::motion::Character;
use fairshot::schema::Fields;
use fairshot::world::{Hooks, Kind, RulesBuilder, World};

use crate::{rounds, shop};

/// Health at the start of a round, and armour when it is bought.
pub const FULL: f32 = 100.0;
/// The share of a shot to the torso that armour takes, while it lasts.
const PROTECTION: f32 = 0.5;

/// The part that each soldier has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
pub struct Vitals {
    /// They die at 0.
    #[field(range = 0.0..=FULL, step = 1.0 / 16.0, audience = Team)]
    pub health: f32,
    /// The damage that their armour can still take.
    #[field(range = 0.0..=FULL, step = 1.0 / 16.0, audience = Team)]
    pub armour: f32,
}

pub(crate) fn install(rules: &mut RulesBuilder, soldier: Kind) {
    rules.extend::<Vitals>(soldier).hooks(Wounds);
}

struct Wounds;

impl Hooks for Wounds {
    fn damaged(&self, world: &mut World<'_>, damage: &Damage) {
        let counts = world.is_server() && damage.is_hostile(world) && !rounds::is_buying(world);
        let vitals = world.get::<Vitals>(damage.target);
        let Some(Vitals { health, armour }) = vitals.filter(|it| counts && it.health > 0.0) else {
            return;
        };
        let is_covered = matches!(damage.cause, Cause::Shot(_, Zone::Torso));
        let absorbed = if is_covered { min(damage.amount * PROTECTION, armour) } else { 0.0 };
        let left = max(health - (damage.amount - absorbed), 0.0);
        world.set(damage.target, &Vitals { health: left, armour: armour - absorbed });

        // Read back, since rounding may have taken the last of it.
        let kills = world.get::<Vitals>(damage.target).is_some_and(|it| it.health == 0.0);
        world.update(damage.target, |body: &mut Character| body.alive = !kills);
        if let Some(attacker) = damage.attacker.and_then(|it| world.entity(it)?.owner()) {
            shop::credit(world, attacker, health - left, kills);
        }
    }
}
