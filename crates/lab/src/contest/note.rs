//! What a replay keeps of a match's settings, so that its rules can be built from the file alone.

use std::sync::Arc;

use fairshot::math::Position;
use fairshot::weapons::WeaponTable;
use fairshot::world::Rules;
use serde::{Deserialize, Serialize};

use crate::{LabError, MatchSettings, Scene};

/// All that `MatchSettings::rules` reads, apart from the game.
#[derive(Serialize, Deserialize)]
struct Note {
    tick_rate: u32,
    centre: [f64; 3],
    weapon: Option<String>,
    hit_mode: Option<String>,
    scene: String,
    /// Left out for a table that was built in code, which is taken to be the game's own.
    weapons: Option<String>,
}

impl MatchSettings {
    pub(super) fn note(&self, centre: Position) -> Result<String, LabError> {
        let note = Note {
            tick_rate: self.tick_rate,
            centre: centre.metres(),
            weapon: self.weapon.clone(),
            hit_mode: self.hit_mode.map(|mode| mode.to_string()),
            scene: self.scene.text().to_owned(),
            weapons: self.weapons.text().map(str::to_owned),
        };
        toml::to_string(&note).map_err(LabError::new)
    }

    /// The rules of a match of this game, from the [note](crate::Venue::note) in its replay.
    /// No file is read.
    pub fn rules_from_note(mut self, note: &str) -> Result<Arc<Rules>, LabError> {
        let note: Note = toml::from_str(note).map_err(|_| {
            LabError::new("it does not say how its match was set up, as those from the lab do")
        })?;
        self.scene = Scene::parse(&note.scene, "its scene")?;
        if let Some(text) = &note.weapons {
            self.weapons = WeaponTable::parse(text, "its weapons").map_err(LabError::new)?;
        }
        (self.tick_rate, self.weapon) = (note.tick_rate, note.weapon);
        self.hit_mode =
            note.hit_mode.as_deref().map(str::parse).transpose().map_err(LabError::new)?;
        self.rules(note.centre.into())
    }
}
