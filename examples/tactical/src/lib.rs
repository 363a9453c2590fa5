//! Five against five at 128 Hz, in rounds. Each module is one feature, and none has any netcode.

mod bots;
pub mod depot;
pub mod health;
pub mod rounds;
pub mod shop;
pub mod smoke;
pub mod soldier;
mod walls;

use fairshot::deathmatch::Deathmatch;
use fairshot::level::Level;
use fairshot::weapons::WeaponTable;
use fairshot::world::{RulesBuilder, Settings};
use fairshot_lab::{Game, LabError, Scene, Tactics};

/// The game.
pub struct Tactical;

impl Game for Tactical {
    fn scene(&self) -> Result<Scene, LabError> {
        Scene::parse("players = 10\nseconds = 60", "tactical")
    }

    fn level(&self) -> Result<Level, LabError> {
        depot::build().map_err(LabError::new)
    }

    fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.tick_rate, settings.snapshot_rate) = (128, 64);
        settings.profiles[0].sprint_speed = 6.0;
        settings.weapons = WeaponTable::parse(include_str!("../assets/weapons.toml"), "weapons")
            .expect("the game's own weapons are valid");
        settings
    }

    fn install(&self, rules: &mut RulesBuilder, asked: Deathmatch) -> Result<(), LabError> {
        let soldier = soldier::install(rules);
        health::install(rules, soldier);
        let issued = asked.loadout.unwrap_or_default();
        shop::install(rules, &issued);
        smoke::install(rules, soldier).map_err(LabError::new)?;
        rounds::install(rules, soldier, issued);
        rules.hooks(walls::Penetration);
        Ok(())
    }

    fn tactics(&self, _bot: usize) -> Box<dyn Tactics> {
        Box::new(bots::Operator::default())
    }
}
