use std::any::TypeId;

use super::{Interest, Message, PlayerId, State, World};
use crate::combat::{Damage, Hit, Wall};
use crate::motion::Motor;

/// A game's own logic, called at fixed points of every tick, in the order below.
///
/// The same hooks run on the server and, many times over, in each client's prediction. So a hook
/// keeps all that changes in the [`World`], and reads no clock, file or shared random generator.
/// What a client cannot know goes behind [`World::is_server`].
#[expect(unused_variables, reason = "the defaults do nothing, and the names are documentation")]
pub trait Hooks: Send + Sync + 'static {
    /// The match's first tick has begun. Spawn what the world starts with.
    fn started(&self, world: &mut World<'_>) {}

    /// A player is about to be removed, with all that they own.
    fn left(&self, world: &mut World<'_>, player: PlayerId) {}

    /// A player has been seated. They have no viewpoint until a hook gives them one.
    fn joined(&self, world: &mut World<'_>, player: PlayerId) {}

    /// The server has [sent](crate::server::Server::send) itself one of the game's commands.
    /// No client can send one that arrives here, and none predicts it.
    fn server_command(&self, world: &mut World<'_>, command: &Message) {}

    /// A player sent one of the game's commands. Its fields are in range, but not otherwise checked.
    fn command(&self, world: &mut World<'_>, player: PlayerId, command: &Message) {}

    /// Controls are applied and shots are fired, and nobody has moved yet.
    fn before_movement(&self, world: &mut World<'_>) {}

    /// Moves a character whose [`motor`](crate::motion::Character::motor) is the game's own.
    fn motor(&self, world: &World<'_>, motor: &mut Motor<'_>) {}

    /// Characters have moved, and projectiles have yet to fly.
    fn after_movement(&self, world: &mut World<'_>) {}

    /// The last word on the tick.
    fn end_tick(&self, world: &mut World<'_>) {}

    /// A shot has met a hitbox or a prop. Change the damage or the response.
    ///
    /// The shooter's client asks this too, with its view as `state`. For both to agree, base the
    /// response on [`Hit::target`] and on what seldom changes, such as teams.
    fn hit(&self, state: &State, hit: &mut Hit<'_>) {}

    /// A shot has met the level. Let it through, or deflect it. The shooter's client asks this too.
    fn wall(&self, state: &State, wall: &mut Wall<'_>) {
        wall.ignored_by = Some(TypeId::of::<Self>());
    }

    /// Something is about to be hurt, by any cause. Change the amount: at 0 nothing follows.
    fn before_damage(&self, state: &State, damage: &mut Damage) {}

    /// Something was hurt. Fairshot has no notion of health: what follows is up to the game.
    fn damaged(&self, world: &mut World<'_>, damage: &Damage) {}

    /// The server is about to write a snapshot for one client. Hide what they should not know,
    /// or show what they should know from any distance. It is no part of the tick.
    fn interest(&self, interest: &mut Interest<'_>) {}
}
