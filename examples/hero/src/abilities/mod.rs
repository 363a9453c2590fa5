//! What heroes can do besides shooting. A button is an input, and anything else is a command.

pub mod dash;
pub mod grapple;
pub mod melee;
pub mod missile;
pub mod shield;
pub mod sticky;
pub mod turret;

use fairshot::combat::Touch;
use fairshot::geometry::Layers;
use fairshot::math::{Aim, Position, Vec3};
use fairshot::schema::Fields;
use fairshot::weapons::WeaponId;
use fairshot::world::{
    Entity, EntityId, Kind, Message, PlayerId, RulesBuilder, State, Timer, World,
};

/// The numbers of the abilities that move a hero themselves.
const DASHING: u8 = 1;
const GRAPPLING: u8 = 2;

pub(crate) fn install(rules: &mut RulesBuilder, hero: Kind) {
    rules.extend::<Cooldowns>(hero);
    dash::install(rules, hero);
    grapple::install(rules, hero);
    melee::install(rules);
    missile::install(rules);
    shield::install(rules);
    sticky::install(rules);
    turret::install(rules);
}

/// When a hero may next use each ability. Enemies have to guess.
#[derive(Clone, Copy, Fields)]
pub struct Cooldowns {
    /// By [`Ability::SLOT`].
    #[field(audience = Team)]
    pub timers: [Timer; 6],
}

/// A command that is aimed, and has a cooldown.
pub trait Ability: Fields {
    /// Its place among a hero's [`Cooldowns`].
    const SLOT: usize;
    /// In seconds.
    const COOLDOWN: f32;
}

/// One use of an ability.
struct Cast {
    hero: EntityId,
    eye: Position,
    aim: Aim,
}

/// Starts the cooldown, if the command is an `A` and the hero is ready for it.
fn cast<A: Ability>(world: &mut World<'_>, player: PlayerId, command: &Message) -> Option<Cast> {
    command.get::<A>()?;
    let (hero, seen) = (world.viewpoint(player)?.id(), world.seen()?);
    let cast = Cast { hero, eye: seen.eye, aim: seen.aim };
    let mut cooldowns: Cooldowns = world.get(hero)?;
    if cooldowns.timers[A::SLOT].is_running(world) {
        return None;
    }
    cooldowns.timers[A::SLOT] = world.timer(A::COOLDOWN);
    world.set(hero, &cooldowns);
    Some(cast)
}

fn weapon(rules: &RulesBuilder, name: &str) -> WeaponId {
    rules.settings().weapons.find(name).expect("it is in weapons.toml")
}

/// Where to aim at a living hero.
fn chest(state: &State, hero: EntityId) -> Option<Position> {
    Some(state.pose(hero)?.position + Vec3::Y * (0.65 * state.entity(hero)?.capsule()?.height()))
}

/// What something that a hero has thrown meets on its next step. A client predicts that it meets
/// the level, but leaves it to the server to say whom it meets.
fn sweep_for_enemies(
    world: &World<'_>,
    hero: EntityId,
    from: Position,
    step: Vec3,
) -> Option<Touch> {
    const RADIUS: f32 = 0.12;
    let is_enemy = |other: Entity<'_>| world.is_server() && !world.are_friends(other, hero);
    world.space().sweep(RADIUS, from, step, Layers::SHOTS, is_enemy)
}
