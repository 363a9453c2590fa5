//! The flags that say which match to play.

use std::path::PathBuf;

use clap::ValueEnum;
use fairshot::server::Rewind;
use fairshot::weapons::{HitMode, WeaponTable};
use fairshot_lab::{Link, LinkTrace, MatchSettings, Scene};

use super::outputs::Named;

#[derive(Clone, clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct MatchFlags {
    /// A built-in scene or a scene file [default: the game's]
    #[arg(long, value_name = "NAME|FILE", long_help = scene_help())]
    scene: Option<PathBuf>,
    /// A level (.map, .gltf, .glb, .toml or baked) in place of the scene's
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Bots, from 1 to 128 [default: the scene's]
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// Length of the match [default: the scene's]
    #[arg(long, value_name = "S")]
    seconds: Option<f64>,
    /// The same seed and flags give the same match
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Ticks a second, from 20 to 128 [default: the game's]
    #[arg(long, value_name = "HZ")]
    tick_rate: Option<u32>,
    /// Round trip, up to 2000. With no link flag at all, the link is 150 ms, 20 ms of jitter, 5% loss and 1% duplication; with any, the others are 0
    #[arg(long, value_name = "MS")]
    rtt: Option<f64>,
    /// The most that a packet is early or late, up to 1000
    #[arg(long, value_name = "MS")]
    jitter: Option<f64>,
    /// Packets lost, each way
    #[arg(long, value_name = "PERCENT")]
    loss: Option<f64>,
    /// Packets that arrive twice, each way
    #[arg(long, value_name = "PERCENT")]
    duplication: Option<f64>,
    /// A recorded link, as CSV of time_s, rtt_ms and drop_rate. It loops, and the other link flags add to it
    #[arg(long = "link", value_name = "FILE")]
    trace: Option<PathBuf>,
    /// The one weapon that everyone carries: rifle, shotgun, sniper, rocket, grenade, bow, crossbow or shell
    #[arg(long, value_name = "NAME")]
    weapon: Option<String>,
    /// A weapon table in place of the game's
    #[arg(long, value_name = "FILE")]
    weapons: Option<PathBuf>,
    /// How the server finds what a shooter saw
    #[arg(long, value_enum, ignore_case = true, default_value = "exact")]
    rewind: RewindFlag,
    /// Overrides every projectile's hit mode
    #[arg(long, value_name = "realtime|full-rewind|hybrid")]
    hit_mode: Option<HitMode>,
    /// Whether clients predict their neighbours
    #[arg(long, value_enum, ignore_case = true, default_value = "all")]
    predict: Predict,
}

#[derive(Clone, Copy, ValueEnum)]
enum RewindFlag {
    Exact,
    Estimate,
    Off,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Predict {
    All,
    #[value(name = "self")]
    Own,
}

fn scene_help() -> String {
    let names = Scene::built_in().collect::<Vec<_>>().join(", ");
    format!("A scene file, or one of {names} [default: the game's]")
}

impl MatchFlags {
    /// A game's own settings, as the flags change them.
    pub fn settings(&self, mut settings: MatchSettings) -> anyhow::Result<MatchSettings> {
        if let Some(scene) = &self.scene {
            settings.scene = Scene::load(scene)?;
        }
        settings.map.clone_from(&self.map);
        (settings.players, settings.seconds) = (self.players, self.seconds);
        (settings.seed, settings.tick_rate) =
            (self.seed, self.tick_rate.unwrap_or(settings.tick_rate));
        settings.link = self.link();
        settings.trace = self.trace.as_ref().map(LinkTrace::load).transpose()?.map(Into::into);
        settings.weapon.clone_from(&self.weapon);
        if let Some(path) = &self.weapons {
            settings.weapons = WeaponTable::load(path)?;
        }
        settings.rewind = match self.rewind {
            RewindFlag::Exact => Rewind::Exact,
            RewindFlag::Estimate => Rewind::Estimate,
            RewindFlag::Off => Rewind::Off,
        };
        settings.hit_mode = self.hit_mode;
        settings.predict_neighbours = self.predict == Predict::All;
        Ok(settings)
    }

    /// The flags that may name a file to read.
    pub(crate) fn files(&self) -> [Named<'_>; 4] {
        [
            ("--scene", self.scene.as_deref()),
            ("--link", self.trace.as_deref()),
            ("--map", self.map.as_deref()),
            ("--weapons", self.weapons.as_deref()),
        ]
    }

    /// Whether any flag describes the link.
    pub(crate) fn names_link(&self) -> bool {
        self.trace.is_some()
            || self.rtt.or(self.jitter).or(self.loss).or(self.duplication).is_some()
    }

    /// A bad link by default, since that is what the command is for. Someone who describes a link
    /// gets that link and no more: `--rtt 200` is lossless.
    fn link(&self) -> Link {
        let given = [self.rtt, self.jitter, self.loss, self.duplication];
        let mut link = Link::default();
        [link.rtt_ms, link.jitter_ms, link.loss_percent, link.duplication_percent] =
            if self.names_link() {
                given.map(Option::unwrap_or_default)
            } else {
                [150.0, 20.0, 5.0, 1.0]
            };
        link
    }
}
