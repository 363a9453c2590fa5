//! What a server plays, and how it tells its clients.

use std::path::{Path, PathBuf};

use fairshot::weapons::{HitMode, WeaponTable};
use fairshot_lab::{MatchSettings, Scene};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

/// The flags, and the `[game]` table of the settings, that decide the level and the rules.
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Choice {
    /// A built-in scene or a scene file [default: the game's]
    #[arg(long, value_name = "NAME|FILE")]
    scene: Option<PathBuf>,
    /// A level in place of the scene's
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Ticks a second, from 20 to 128 [default: the game's]
    #[arg(long, value_name = "HZ")]
    #[serde(deserialize_with = "within::<_, _, 20, 128>")]
    tick_rate: Option<u32>,
    /// The one weapon that everyone carries
    #[arg(long, value_name = "NAME")]
    weapon: Option<String>,
    /// A weapon table in place of the game's
    #[arg(long, value_name = "FILE")]
    weapons: Option<PathBuf>,
    /// Overrides every projectile's hit mode
    #[arg(long, value_name = "realtime|full-rewind|hybrid")]
    #[serde(deserialize_with = "hit_mode")]
    hit_mode: Option<String>,
    /// The server's seats. A scene may lay its level out by them.
    #[arg(skip)]
    #[serde(deserialize_with = "within::<_, _, 1, 128>")]
    pub seats: Option<usize>,
    /// In kbit/s for each client. Like the next, it concerns only the server.
    #[arg(skip)]
    #[serde(skip_serializing, deserialize_with = "within::<_, _, 16, 2000>")]
    pub bandwidth: Option<f32>,
    /// In metres.
    #[arg(skip)]
    #[serde(skip_serializing, deserialize_with = "within::<_, _, 1, 65_000>")]
    pub relevance_radius: Option<f32>,
}

impl Choice {
    /// This, and `other` for what it leaves open.
    pub fn or(self, other: Self) -> Self {
        Self {
            scene: self.scene.or(other.scene),
            map: self.map.or(other.map),
            tick_rate: self.tick_rate.or(other.tick_rate),
            weapon: self.weapon.or(other.weapon),
            weapons: self.weapons.or(other.weapons),
            hit_mode: self.hit_mode.or(other.hit_mode),
            seats: self.seats.or(other.seats),
            bandwidth: self.bandwidth.or(other.bandwidth),
            relevance_radius: self.relevance_radius.or(other.relevance_radius),
        }
    }

    /// A game's own settings, as this changes them.
    pub fn settings(&self, mut settings: MatchSettings) -> anyhow::Result<MatchSettings> {
        if let Some(scene) = &self.scene {
            settings.scene = Scene::load(scene)?;
        }
        if let Some(path) = &self.weapons {
            settings.weapons = WeaponTable::load(path)?;
        }
        settings.map.clone_from(&self.map);
        settings.weapon.clone_from(&self.weapon);
        settings.tick_rate = self.tick_rate.unwrap_or(settings.tick_rate);
        settings.hit_mode =
            self.hit_mode.as_deref().map(str::parse).transpose().map_err(anyhow::Error::msg)?;
        settings.players = self.seats;
        Ok(settings)
    }

    /// With each file as `change` has it. A built-in scene is no file.
    pub fn with_files(mut self, change: impl Fn(&Path) -> Option<PathBuf>) -> Self {
        let is_built_in = |scene: &Path| {
            Scene::built_in().any(|name| scene.as_os_str().eq_ignore_ascii_case(name))
        };
        self.scene =
            self.scene.and_then(|it| if is_built_in(&it) { Some(it) } else { change(&it) });
        self.map = self.map.as_deref().and_then(&change);
        self.weapons = self.weapons.as_deref().and_then(&change);
        self
    }

    /// What clients are told. They learn the names of the server's files, and not where they are.
    pub fn label(&self) -> serde_json::Result<String> {
        let name = |file: &Path| Some(file.file_name()?.to_string_lossy().as_ref().into());
        serde_json::to_string(&self.clone().with_files(name))
    }

    /// What a server's label says. Another program's label says nothing.
    pub fn from_label(label: &str) -> Self {
        serde_json::from_str(label).unwrap_or_default()
    }

    /// The flags that name a file or a scene, as they would be typed.
    pub fn file_flags(&self) -> String {
        let files = [("scene", &self.scene), ("map", &self.map), ("weapons", &self.weapons)];
        let flags =
            files.iter().filter_map(|(flag, file)| Some(format!("--{flag} {:?}", file.as_ref()?)));
        flags.collect::<Vec<_>>().join(" ")
    }
}

/// Checked here, where the file and the line are known.
fn within<'de, D: Deserializer<'de>, T: From<u16>, const LOW: u16, const HIGH: u16>(
    input: D,
) -> Result<Option<T>, D::Error> {
    let check = |number: i64| match u16::try_from(number) {
        Ok(small) if (LOW..=HIGH).contains(&small) => Ok(small.into()),
        _ => Err(D::Error::custom(format!("{number} is not from {LOW} to {HIGH}"))),
    };
    Option::deserialize(input)?.map(check).transpose()
}

fn hit_mode<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    let check = |name: String| name.parse::<HitMode>().map(|_| name).map_err(D::Error::custom);
    Option::deserialize(input)?.map(check).transpose()
}
