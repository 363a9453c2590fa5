//! A hero shooter: a team deathmatch, with heroes of four sizes and seven abilities.
//!
//! There is no netcode here. Each ability is one file of game logic, which the server runs and
//! each client predicts.

pub mod abilities;
mod bots;
mod heroes;
mod plaza;

use fairshot::deathmatch::Deathmatch;
use fairshot::level::Level;
use fairshot::weapons::WeaponTable;
use fairshot::world::{RulesBuilder, Settings};
use fairshot_lab::{Game, LabError, Scene, Tactics};

/// The game, for the lab and the command line.
pub struct HeroGame;

impl Game for HeroGame {
    fn scene(&self) -> Result<Scene, LabError> {
        Scene::parse("players = 8\nteams = 2\nseconds = 60\nweapons = ['rifle', 'shotgun']", "hero")
    }

    fn level(&self) -> Result<Level, LabError> {
        plaza::build().map_err(LabError::new)
    }

    fn settings(&self) -> Settings {
        let own = WeaponTable::parse(include_str!("weapons.toml"), "weapons.toml");
        let tables = [WeaponTable::presets(), own.expect("the table is valid")];
        let weapons = tables.iter().flat_map(|table| table.iter().map(|(_, it)| it.clone()));

        let mut settings = Settings::default();
        settings.weapons = WeaponTable::new(weapons.collect()).expect("the names differ");
        settings.profiles = heroes::profiles();
        settings
    }

    fn install(&self, rules: &mut RulesBuilder, deathmatch: Deathmatch) -> Result<(), LabError> {
        let hero = deathmatch.install(rules);
        rules.hooks(heroes::Casting);
        abilities::install(rules, hero);
        Ok(())
    }

    fn tactics(&self, bot: usize) -> Box<dyn Tactics> {
        Box::new(bots::Showoff::new(bot))
    }
}
