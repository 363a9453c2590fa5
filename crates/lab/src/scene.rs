//! Scene files: who plays, with what, and where. `docs/lab.md` lists the keys.

use std::io::Read;
use std::path::{Path, PathBuf};

use fairshot::level::{Level, LevelBuilder};
use fairshot::math::{Aim, Angle, Position, Vec3};
use fairshot::world::MAX_PLAYERS;
use serde::Deserialize;

use crate::bots::Behaviour;
use crate::error::{LabError, within};

const MAX_FILE_BYTES: u64 = 1 << 20;

const BUILT_IN: &[(&str, &str)] = &[
    ("deathmatch", include_str!("../scenes/deathmatch.toml")),
    ("duel", include_str!("../scenes/duel.toml")),
    ("crowd", include_str!("../scenes/crowd.toml")),
    ("range", include_str!("../scenes/range.toml")),
];

/// A number from `LOW` to `HIGH`. It is checked as it is parsed, so that a refusal has its line.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Number<const LOW: i32, const HIGH: i32>(pub f64);

impl<const LOW: i32, const HIGH: i32> TryFrom<f64> for Number<LOW, HIGH> {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        within(value, LOW.into()..=HIGH.into()).map(Self)
    }
}

/// A whole number from `LOW` to `HIGH`.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "i64")]
pub(crate) struct Count<const LOW: usize, const HIGH: usize>(pub usize);

impl<const LOW: usize, const HIGH: usize> TryFrom<i64> for Count<LOW, HIGH> {
    type Error = String;

    fn try_from(value: i64) -> Result<Self, String> {
        within(value, LOW as i64..=HIGH as i64).map(|count| Self(count as usize))
    }
}

/// Three numbers, and no more: an array would let a fourth pass unread.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<Number<LOW, HIGH>>")]
pub(crate) struct Triple<const LOW: i32, const HIGH: i32>(pub [f64; 3]);

impl<const LOW: i32, const HIGH: i32> TryFrom<Vec<Number<LOW, HIGH>>> for Triple<LOW, HIGH> {
    type Error = String;

    fn try_from(numbers: Vec<Number<LOW, HIGH>>) -> Result<Self, String> {
        match numbers[..] {
            [x, y, z] => Ok(Self([x.0, y.0, z.0])),
            _ => Err(format!("this needs 3 numbers, [x, y, z], and has {}", numbers.len())),
        }
    }
}

impl<const LOW: i32, const HIGH: i32> Triple<LOW, HIGH> {
    pub fn vector(self) -> Vec3 {
        self.0.map(|part| part as f32).into()
    }
}

type Place = Triple<-8000, 8000>;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Block {
    centre: Place,
    size: Triple<0, 8000>,
}

/// A level made by the scene: a walled square with its floor at height 0.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Yard {
    size: Number<4, 8000>,
    /// Players start evenly spaced on a circle of this radius.
    ring: Option<Number<0, 4000>>,
    #[serde(default)]
    spawns: Vec<Place>,
    #[serde(default, rename = "box")]
    blocks: Vec<Block>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Keys {
    pub players: Option<Count<1, MAX_PLAYERS>>,
    pub seconds: Option<Number<1, 86_400>>,
    pub weapons: Vec<toml::Spanned<String>>,
    pub behaviours: Vec<Behaviour>,
    pub teams: Count<0, 255>,
    pub friendly_fire: bool,
    pub home_spawns: bool,
    pub respawn_time: Option<Number<0, 600>>,
    pub wind: Triple<-50, 50>,
    map: Option<toml::Spanned<PathBuf>>,
    yard: Option<Yard>,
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
        let file = std::fs::File::open(path).map_err(|cause| {
            let names = Self::built_in().collect::<Vec<_>>().join(", ");
            LabError::new(format!("{name}: {cause}; the built-in scenes are {names}"))
        })?;
        let mut bytes = Vec::new();
        let read = file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
        read.map_err(|cause| LabError::new(format!("{name}: {cause}")))?;
        check_size(&bytes, &name)?;
        let text = str::from_utf8(&bytes).map_err(|error| {
            error_at(
                &name,
                &bytes,
                error.valid_up_to(),
                "this is not UTF-8; save the file as UTF-8",
            )
        })?;
        let mut scene = Self::parse(text, &name)?;
        if let Some(map) = scene.keys.map.as_mut().map(toml::Spanned::get_mut) {
            *map = path.with_file_name("").join(&map);
        }
        Ok(scene)
    }

    /// A scene from its text. `name` is for messages.
    pub fn parse(text: &str, name: &str) -> Result<Self, LabError> {
        check_size(text.as_bytes(), name)?;
        let mut scene =
            Self { name: name.to_owned(), text: text.to_owned(), keys: Keys::default() };
        scene.keys = toml::from_str(text).map_err(|error| {
            scene.error_at(error.span().map_or(0, |span| span.start), error.message())
        })?;
        if text.parse::<toml::Table>().is_ok_and(|table| table.is_empty()) {
            return Err(LabError::new(format!("{name}: the scene is empty")));
        }
        if let (Some(map), Some(_)) = (&scene.keys.map, &scene.keys.yard) {
            let cause = "the scene has both a `map` and a `[yard]`; keep one";
            return Err(scene.error_at(map.span().start, cause));
        }
        Ok(scene)
    }

    /// Its name, or the path of its file.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn error_at(&self, offset: usize, cause: &str) -> LabError {
        error_at(&self.name, self.text.as_bytes(), offset, cause)
    }

    pub(crate) fn has_own_map(&self) -> bool {
        self.keys.map.is_some()
    }

    pub(crate) fn level(&self, players: usize) -> Result<Level, LabError> {
        match (&self.keys.map, &self.keys.yard) {
            (Some(map), _) => Level::load(map.get_ref())
                .map_err(|cause| self.error_at(map.span().start, &cause.to_string())),
            (None, Some(yard)) => yard
                .level(players)
                .build()
                .map_err(|cause| LabError::new(format!("{}: {cause}", self.name))),
            (None, None) => Ok(Level::arena()),
        }
    }
}

fn check_size(text: &[u8], name: &str) -> Result<(), LabError> {
    if text.len() as u64 > MAX_FILE_BYTES {
        return Err(LabError::new(format!("{name}: the scene is over the limit of 1 MiB")));
    }
    Ok(())
}

fn error_at(name: &str, text: &[u8], offset: usize, cause: &str) -> LabError {
    let line = text.iter().take(offset).filter(|byte| **byte == b'\n').count() + 1;
    LabError::new(format!("{name}:{line}: {cause}"))
}

impl Yard {
    const WALL_HEIGHT: f32 = 6.0;

    fn level(&self, players: usize) -> LevelBuilder {
        let mut level = Level::builder();
        let (edge, half) = (0.5 * self.size.0 + 0.5, 0.5 * self.size.0 as f32 + 1.0);
        level.cuboid(Position::new(0.0, -1.0, 0.0), Vec3::new(half, 1.0, half));
        for side in [-edge, edge] {
            level.cuboid(Position::new(side, 0.0, 0.0), Vec3::new(0.5, Self::WALL_HEIGHT, half));
            level.cuboid(Position::new(0.0, 0.0, side), Vec3::new(half, Self::WALL_HEIGHT, 0.5));
        }
        for block in &self.blocks {
            level.cuboid(block.centre.0.into(), block.size.vector() * 0.5);
        }

        let on_ring = self.ring.into_iter().flat_map(|radius| {
            (0..players).map(move |index| {
                let (sin, cos) =
                    Angle::from_degrees(360.0 * index as f32 / players as f32).sin_cos();
                Position::ORIGIN + Vec3::new(cos, 0.0, sin) * radius.0 as f32
            })
        });
        for feet in self.spawns.iter().map(|place| Position::from(place.0)).chain(on_ring) {
            level.spawn(feet, Aim::along((Position::ORIGIN - feet).flat()).yaw);
        }
        level
    }
}
