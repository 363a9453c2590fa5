//! Scene files: who plays, with what, and where. `docs/lab.md` lists the keys.

mod countryside;
mod props;
mod values;
mod yard;

use std::path::{Path, PathBuf};

use countryside::Countryside;
use fairshot::level::Level;
use fairshot::math::{Angle, Position, Vec3};
use fairshot::stored;
use fairshot::world::MAX_PLAYERS;
use serde::Deserialize;
use values::{Choice, Count, Number, Triple};
use yard::Yard;

use crate::bots::Behaviour;
use crate::files::{check_size, error_at, read_text};
use crate::{Game, LabError};

const MAX_FILE_BYTES: u64 = 1 << 20;

const BUILT_IN: &[(&str, &str)] = &[
    ("deathmatch", include_str!("../../scenes/deathmatch.toml")),
    ("duel", include_str!("../../scenes/duel.toml")),
    ("crowd", include_str!("../../scenes/crowd.toml")),
    ("range", include_str!("../../scenes/range.toml")),
    ("crates", include_str!("../../scenes/crates.toml")),
    ("vehicles", include_str!("../../scenes/vehicles.toml")),
    ("cover", include_str!("../../scenes/cover.toml")),
    ("brawl", include_str!("../../scenes/brawl.toml")),
    ("playground", include_str!("../../scenes/playground.toml")),
    ("frontier", include_str!("../../scenes/frontier.toml")),
];

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Keys {
    pub players: Option<Count<1, MAX_PLAYERS>>,
    pub seconds: Option<Number<1, 86_400>>,
    pub weapons: Vec<toml::Spanned<String>>,
    pub behaviours: Vec<Choice<Behaviour>>,
    pub teams: Count<0, 255>,
    pub friendly_fire: bool,
    pub home_spawns: bool,
    pub respawn_time: Option<Number<0, 600>>,
    pub shot_damage: Option<Number<0, 100>>,
    pub wind: Triple<-50, 50>,
    map: Option<toml::Spanned<PathBuf>>,
    yard: Option<Yard>,
    countryside: Option<toml::Spanned<Countryside>>,
    crates: Vec<toml::Spanned<props::Crates>>,
    vehicles: Vec<toml::Spanned<props::Vehicles>>,
    cover: Vec<toml::Spanned<props::Wall>>,
}

/// What a [`Match`](crate::Match) plays.
#[derive(Clone, Debug)]
pub struct Scene {
    name: String,
    text: String,
    pub(crate) keys: Keys,
}

impl Scene {
    /// The names of the scenes that come with Fairshot.
    pub fn built_in() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// The built-in scene of this name, or else the scene in the file at this path.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self, LabError> {
        let path = name_or_path.as_ref();
        if let Some((name, text)) =
            BUILT_IN.iter().find(|(name, _)| path.as_os_str().eq_ignore_ascii_case(name))
        {
            return Self::parse(text, name);
        }
        let name = path.display().to_string();
        let text = read_text(path, MAX_FILE_BYTES).map_err(|error| match path.exists() {
            true => error,
            false => {
                let names = Self::built_in().collect::<Vec<_>>().join(", ");
                LabError::new(format!("{error}; the built-in scenes are {names}"))
            }
        })?;
        let mut scene = Self::parse(&text, &name)?;
        if let Some(map) = scene.keys.map.as_mut().map(toml::Spanned::get_mut) {
            *map = path.with_file_name("").join(&map);
        }
        Ok(scene)
    }

    /// A scene from its text. `name` is for messages.
    pub fn parse(text: &str, name: &str) -> Result<Self, LabError> {
        check_size(text.as_bytes(), MAX_FILE_BYTES, name)?;
        let mut scene =
            Self { name: name.to_owned(), text: text.to_owned(), keys: Keys::default() };
        scene.keys = stored::parse(text).map_err(|it| scene.error_at(it.offset, &it.cause))?;
        if text.parse::<toml::Table>().is_ok_and(|table| table.is_empty()) {
            return Err(LabError::new(format!("{name}: the scene is empty")));
        }
        if let (Some(map), Some(_)) = (&scene.keys.map, &scene.keys.yard) {
            let cause = "the scene has both a `map` and a `[yard]`; keep one";
            return Err(scene.error_at(map.span().start, cause));
        }
        if let Some(countryside) = &scene.keys.countryside {
            let at_line = |cause: &str| scene.error_at(countryside.span().start, cause);
            if scene.keys.map.is_some() || scene.keys.yard.is_some() {
                return Err(at_line(
                    "a `[countryside]` is in place of a `map` or a `[yard]`; keep one",
                ));
            }
            countryside.get_ref().check().map_err(|cause| at_line(&cause))?;
        }
        Ok(scene)
    }

    /// Its name, or the path of its file.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn error_at(&self, offset: usize, cause: &str) -> LabError {
        error_at(&self.name, self.text.as_bytes(), offset, cause)
    }

    pub(crate) fn has_own_map(&self) -> bool {
        self.keys.map.is_some()
    }

    /// That of the player with this index.
    pub(crate) fn behaviour(&self, player: usize) -> Behaviour {
        self.keys.behaviours.iter().cycle().nth(player).map_or(Behaviour::Fight, |choice| choice.0)
    }

    /// The places that are fought over, if it has any.
    pub(crate) fn villages(&self) -> Vec<Position> {
        self.keys.countryside.as_ref().map_or(Vec::new(), |it| it.get_ref().villages())
    }

    pub(crate) fn level(&self, players: usize, game: &dyn Game) -> Result<Level, LabError> {
        if let Some(countryside) = &self.keys.countryside {
            let level = countryside.get_ref().level((0..players).map(|it| self.behaviour(it)));
            return level.map_err(|it| self.error_at(countryside.span().start, &it.to_string()));
        }
        match (&self.keys.map, &self.keys.yard) {
            (Some(map), _) => Level::load(map.get_ref())
                .map_err(|cause| self.error_at(map.span().start, &cause.to_string())),
            (None, Some(yard)) => yard
                .level(players)
                .build()
                .map_err(|cause| LabError::new(format!("{}: {cause}", self.name))),
            (None, None) => game.level(),
        }
    }
}

/// The `index`th of `count` points that are evenly spaced on a level circle, from its centre.
fn on_circle(radius: f64, index: usize, count: usize) -> Vec3 {
    let (sin, cos) = Angle::from_degrees(360.0 * index as f32 / count as f32).sin_cos();
    Vec3::new(cos, 0.0, sin) * radius as f32
}
