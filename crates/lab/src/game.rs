//! What the lab needs to know of a game.

use fairshot::deathmatch::Deathmatch;
use fairshot::level::Level;
use fairshot::world::{RulesBuilder, Settings};

use crate::{LabError, Scene, Tactics};

/// A game that bots can play.
///
/// ```
/// use fairshot::{deathmatch::Deathmatch, world::RulesBuilder};
/// use fairshot_lab::{Game, LabError, Match, MatchSettings, Scene};
///
/// struct Instagib;
///
/// impl Game for Instagib {
///     fn scene(&self) -> Result<Scene, LabError> {
///         Scene::parse("players = 2\nseconds = 3\nweapons = ['sniper']", "instagib")
///     }
///
///     fn install(&self, rules: &mut RulesBuilder, mut asked: Deathmatch) -> Result<(), LabError> {
///         asked.respawn_time = 0.0;
///         asked.install(rules);
///         Ok(())
///     }
/// }
///
/// let summary = Match::new(&MatchSettings::of(Instagib)?)?.finish();
/// assert_eq!(summary.desyncs, 0);
/// # Ok::<(), LabError>(())
/// ```
pub trait Game: Send + Sync + 'static {
    /// What is played unless another scene is asked for: its name, players and length.
    fn scene(&self) -> Result<Scene, LabError>;

    /// The level, unless the scene or the flags name one. The default is the arena.
    fn level(&self) -> Result<Level, LabError> {
        Ok(Level::arena())
    }

    /// Its tick rate, weapons, profiles and so on, before the flags change them.
    fn settings(&self) -> Settings {
        Settings::default()
    }

    /// Adds its kinds, events, commands and hooks.
    ///
    /// `asked` has the teams, respawns and loadout that the scene and the flags ask for. Install
    /// it to build on the deathmatch, or take from it what applies.
    fn install(&self, rules: &mut RulesBuilder, asked: Deathmatch) -> Result<(), LabError>;

    /// What the bot with this index does beyond walking, aiming and firing.
    fn tactics(&self, _bot: usize) -> Box<dyn Tactics> {
        Box::new(Standard)
    }
}

/// The built-in game: the deathmatch, as the scene describes it, and bots with no tricks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standard;

impl Game for Standard {
    fn scene(&self) -> Result<Scene, LabError> {
        Scene::load("deathmatch")
    }

    fn install(&self, rules: &mut RulesBuilder, asked: Deathmatch) -> Result<(), LabError> {
        asked.install(rules);
        Ok(())
    }
}

impl Tactics for Standard {}
