//! From a scene and its overrides to a level and rules.

use std::path::PathBuf;
use std::sync::Arc;

use fairshot::combat::Hit;
use fairshot::deathmatch::Deathmatch;
use fairshot::level::Level;
use fairshot::math::{Position, Vec3};
use fairshot::motion::Character;
use fairshot::server::Rewind;
use fairshot::weapons::{HitMode, WeaponId, WeaponTable};
use fairshot::world::{Hooks, MAX_PLAYERS, Rules, Settings, State};

use crate::bots::Ground;
use crate::error::{LabError, within};
use crate::{Game, Link, LinkTrace, Scene, Setup, Standard};

/// A game and a scene, and what to change about them.
#[derive(Clone)]
#[non_exhaustive]
pub struct MatchSettings {
    pub(super) game: Arc<dyn Game>,
    /// What to play.
    pub scene: Scene,
    /// A level to play it on, in place of its own.
    pub map: Option<PathBuf>,
    /// How many bots, from 1 to 128, in place of the scene's number.
    pub players: Option<usize>,
    /// How long, up to a day, in place of the scene's time.
    pub seconds: Option<f64>,
    /// Decides all that is random. The default is 1.
    pub seed: u64,
    /// The default is the game's.
    pub tick_rate: u32,
    /// Every client's link. The default is perfect.
    pub link: Link,
    /// A trace to play on top of the link. Each client starts at another place in it.
    pub trace: Option<Arc<LinkTrace>>,
    /// The weapons that there are. The default is the game's.
    pub weapons: WeaponTable,
    /// The one weapon that everyone carries, in place of the scene's.
    pub weapon: Option<String>,
    /// The default is exact.
    pub rewind: Rewind,
    /// Overrides the hit mode of every projectile.
    pub hit_mode: Option<HitMode>,
    /// Whether clients predict those near them. The default is true.
    pub predict_neighbours: bool,
}

/// Scales the damage of direct hits on characters.
struct Armour(f32);

impl Hooks for Armour {
    fn hit(&self, _: &State, hit: &mut Hit<'_>) {
        if hit.target.get::<Character>().is_some() {
            hit.damage *= self.0;
        }
    }
}

impl MatchSettings {
    /// A scene of the [`Standard`] game, as it is.
    pub fn new(scene: Scene) -> Self {
        Self::with(Arc::new(Standard), scene)
    }

    /// A game as it is, in its own scene.
    pub fn of(game: impl Game) -> Result<Self, LabError> {
        let scene = game.scene()?;
        Ok(Self::with(Arc::new(game), scene))
    }

    fn with(game: Arc<dyn Game>, scene: Scene) -> Self {
        let Settings { tick_rate, weapons, .. } = game.settings();
        Self {
            game,
            scene,
            map: None,
            players: None,
            seconds: None,
            seed: 1,
            tick_rate,
            link: Link::default(),
            trace: None,
            weapons,
            weapon: None,
            rewind: Rewind::Exact,
            hit_mode: None,
            predict_neighbours: true,
        }
    }

    pub(super) fn setup(&self) -> Result<Setup, LabError> {
        self.link.check()?;
        let named =
            |name: &'static str| move |cause: String| LabError::new(format!("{name}: {cause}"));
        let players = self.players.or(self.scene.keys.players.map(|it| it.0)).unwrap_or(16);
        let seconds = self.seconds.or(self.scene.keys.seconds.map(|it| it.0)).unwrap_or(30.0);
        Ok(Setup {
            scene: self.scene.name().to_owned(),
            map: self.map.as_ref().map(|map| map.display().to_string()),
            players: within(players, 1..=MAX_PLAYERS).map_err(named("players"))?,
            seconds: within(seconds, 0.1..=86_400.0).map_err(named("seconds"))?,
            seed: self.seed,
            tick_rate: self.tick_rate,
            link: self.link,
            trace: self.trace.as_ref().map(|trace| trace.name().to_owned()),
            rewind: format!("{:?}", self.rewind).to_lowercase(),
            hit_mode: self.hit_mode.map(|mode| mode.to_string()),
            predict: if self.predict_neighbours { "all" } else { "self" }.to_owned(),
        })
    }

    /// The origin of an imported level may be anywhere, so its centre is its most central spawn.
    pub(super) fn ground(&self, players: usize) -> Result<Ground, LabError> {
        let level = match &self.map {
            Some(map) => Level::load(map).map_err(LabError::new)?,
            None => self.scene.level(players, &*self.game)?,
        };
        let spawns = || level.spawns().iter().map(|spawn| spawn.feet);
        let remoteness =
            |place: &Position| spawns().map(|other| other - *place).map(Vec3::length).sum::<f32>();
        let central = spawns().min_by(|one, other| remoteness(one).total_cmp(&remoteness(other)));
        let centre = central.filter(|_| self.map.is_some() || self.scene.has_own_map());
        Ok(Ground::new(Arc::new(level), centre.unwrap_or_default(), self.scene.villages()))
    }

    pub(super) fn rules(&self, centre: Position) -> Result<Arc<Rules>, LabError> {
        let keys = &self.scene.keys;
        let mut settings = self.game.settings();
        settings.tick_rate = self.tick_rate;
        settings.air.wind += keys.wind.vector();
        settings.weapons = self.weapon_table()?;

        let mut asked = Deathmatch::default();
        (asked.teams, asked.friendly_fire, asked.home_spawns) =
            (keys.teams.0 as u8, keys.friendly_fire, keys.home_spawns);
        asked.respawn_time = keys.respawn_time.map_or(asked.respawn_time, |time| time.0 as f32);
        asked.loadout = Some(self.loadout()?);

        let mut rules = Rules::builder(settings);
        self.game.install(&mut rules, asked)?;
        if let Some(share) = keys.shot_damage {
            rules.depend_on(share.0).hooks(Armour(share.0 as f32));
        }
        self.scene.install_props(&mut rules, centre)?;
        rules.build().map_err(LabError::new)
    }

    fn weapon_table(&self) -> Result<WeaponTable, LabError> {
        let mut weapons: Vec<_> = self.weapons.iter().map(|(_, weapon)| weapon.clone()).collect();
        for projectile in weapons.iter_mut().filter_map(|weapon| weapon.projectile.as_mut()) {
            projectile.hit_mode = self.hit_mode.unwrap_or(projectile.hit_mode);
        }
        WeaponTable::new(weapons).map_err(LabError::new)
    }

    fn loadout(&self) -> Result<Vec<WeaponId>, LabError> {
        let find = |name: &str| {
            self.weapons.find(name).ok_or_else(|| {
                let names: Vec<_> =
                    self.weapons.iter().map(|(_, weapon)| weapon.name.as_str()).collect();
                format!("there is no weapon {name:?}; the weapons are {}", names.join(", "))
            })
        };
        match &self.weapon {
            Some(name) => Ok(vec![find(name).map_err(LabError::new)?]),
            None => (self.scene.keys.weapons.iter())
                .map(|name| {
                    find(name.get_ref())
                        .map_err(|cause| self.scene.error_at(name.span().start, &cause))
                })
                .collect(),
        }
    }
}
