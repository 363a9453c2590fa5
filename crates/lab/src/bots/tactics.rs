//! Where a game adds to what a bot does.

use fairshot::client::Client;
use fairshot::geometry::Layers;
use fairshot::level::Level;
use fairshot::math::{Position, Vec3};
use fairshot::world::{Controls, Entity, EntityId, State};
use rand::RngExt;
use rand_pcg::Pcg32;

use super::Target;

/// How far up a body a bot aims, as a share of its height.
const CHEST: f32 = 0.65;

/// A game's own part of a [`Bot`](super::Bot), which already finds its way, picks a target among
/// its enemies, aims, fires and reloads.
pub trait Tactics: Send {
    /// Whether a bot at `eye` would shoot at an enemy at `target`. By default it would unless the
    /// level is in the way. Props do not count, so bots shoot at whoever is behind one.
    fn can_engage(&self, _view: &State, level: &Level, eye: Position, target: Position) -> bool {
        level.cast_ray(eye, target - eye, Layers::SHOTS).is_none()
    }

    /// Where on an enemy it aims, from their feet. The default is the chest.
    fn aim_point(&self, enemy: Entity<'_>) -> Vec3 {
        Vec3::Y * enemy.capsule().map_or(0.0, |capsule| CHEST * capsule.height())
    }

    /// Has the last word on each frame of a living bot, before it fires.
    fn act(&mut self, _turn: &mut Turn<'_>) {}
}

/// One frame of a bot, with what it has decided so far.
#[non_exhaustive]
pub struct Turn<'a> {
    /// Its client, for the view, the game's input and commands.
    pub client: &'a mut Client,
    /// The level.
    pub level: &'a Level,
    /// Its character.
    pub me: EntityId,
    /// The length of the frame.
    pub seconds: f32,
    /// Whom it is fighting, and where it believes them to be.
    pub target: Option<Target>,
    /// The feet of the nearest enemy, in sight or not.
    pub nearest_enemy: Option<Position>,
    /// The match is ending. Start no attack, so that all are settled when it does.
    pub ceasefire: bool,
    /// What it will hold. Change it freely.
    pub controls: Controls,
    /// Whether it will fire, which it does when its aim is on the target. Change it freely.
    pub fire: bool,
    pub(super) random: &'a mut Pcg32,
}

impl Turn<'_> {
    /// True once in about so many seconds, at any frame rate.
    pub fn about_every(&mut self, seconds: f32) -> bool {
        self.random.random::<f32>() * seconds < self.seconds
    }

    /// A number from 0 up to 1, which follows from the match's seed.
    pub fn random(&mut self) -> f32 {
        self.random.random()
    }
}
