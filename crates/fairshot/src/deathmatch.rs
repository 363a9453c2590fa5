//! Health, death, respawns, score and teams, written on the same public hooks as any game.
//!
//! ```
//! use fairshot::deathmatch::Deathmatch;
//! use fairshot::world::{Rules, Settings};
//!
//! let mut rules = Rules::builder(Settings::default());
//! let mut game = Deathmatch::default();
//! game.teams = 2;
//! let soldier = game.install(&mut rules);
//! let rules = rules.build()?;
//! # Ok::<(), fairshot::schema::SchemaError>(())
//! ```

use crate::combat::{Arms, Damage};
use crate::math::max;
use crate::motion::Character;
use crate::schema::{Audience, Fields};
use crate::weapons::WeaponId;
use crate::world::{EntityId, Hooks, Kind, KindSpec, Player, PlayerId, RulesBuilder, Tick, World};

/// The health that a life starts with.
pub const FULL_HEALTH: f32 = 100.0;

/// The options of a deathmatch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Deathmatch {
    /// How many teams there are. With 0, the default, everyone is alone.
    pub teams: u8,
    /// Whether teammates can hurt each other. The default is false.
    pub friendly_fire: bool,
    /// Seconds from death to the next life. The default is 2.
    pub respawn_time: f32,
    /// What everyone carries. With `None`, the default, it is the first eight weapons there are.
    pub loadout: Option<Vec<WeaponId>>,
    /// Whether each player always comes back where they first started. The default is false,
    /// which picks any of the level's spawns.
    pub home_spawns: bool,
}

impl Default for Deathmatch {
    fn default() -> Self {
        Self {
            teams: 0,
            friendly_fire: false,
            respawn_time: 2.0,
            loadout: None,
            home_spawns: false,
        }
    }
}

/// The part that each character has.
#[derive(Clone, Copy, Debug, PartialEq, Fields)]
#[non_exhaustive]
pub struct Vitals {
    /// Up to [`FULL_HEALTH`] at the start of a life.
    #[field(range = 0.0..=1000.0, step = 1.0 / 256.0)]
    pub health: f32,
    /// When a dead character comes back.
    pub respawn_at: Tick,
}

/// The part that each player has.
#[derive(Clone, Copy, Debug, PartialEq, Fields)]
#[non_exhaustive]
pub struct Score {
    /// Enemies killed, less deaths by their own hand or the level's, and teammates killed.
    pub frags: i32,
    /// Lives lost.
    pub deaths: i32,
}

/// Event: the source died.
#[derive(Clone, Copy, Debug, PartialEq, Fields)]
#[non_exhaustive]
pub struct Killed {
    /// Who did it, if anyone.
    pub by: Option<PlayerId>,
}

impl Deathmatch {
    /// Adds the deathmatch to a set of rules, and returns the kind of its characters.
    pub fn install(self, rules: &mut RulesBuilder) -> Kind {
        let soldier = rules.kind(KindSpec::character("character").with::<Vitals>());
        let all = || rules.settings().weapons.iter().map(|(id, _)| id).collect();
        let loadout = self.loadout.clone().unwrap_or_else(all);
        rules.extend::<Score>(Kind::PLAYER).event::<Killed>(Audience::All);
        rules.depend_on(&self).hooks(Referee { options: self, loadout, soldier });
        soldier
    }
}

struct Referee {
    options: Deathmatch,
    loadout: Vec<WeaponId>,
    soldier: Kind,
}

impl Hooks for Referee {
    fn joined(&self, world: &mut World<'_>, player: PlayerId) {
        let soldier = world.spawn(self.soldier, Some(player.entity()));
        let team = self.smallest_team(world);
        world.update(player.entity(), |it: &mut Player| (it.team, it.viewpoint) = (team, soldier));
        if let Some(soldier) = soldier {
            self.begin_life(world, soldier, player.index());
        }
    }

    fn damaged(&self, world: &mut World<'_>, damage: &Damage) {
        let Some(mut vitals) = world.get::<Vitals>(damage.target) else { return };
        let owner = |id: EntityId| world.entity(id)?.owner();
        let (victim, attacker) = (owner(damage.target), damage.attacker.and_then(owner));
        let allied = victim.zip(attacker).is_some_and(|(one, other)| world.are_allies(one, other));
        let spared = allied && victim != attacker && !self.options.friendly_fire;
        // A client predicts only the harm that it does to itself: a wrong death is jarring.
        let certain = world.is_server()
            || world.is_certain(damage.target)
                && damage.attacker.is_none_or(|it| world.is_certain(it));
        if spared || !certain || vitals.health <= 0.0 {
            return;
        }
        vitals.health = (vitals.health - damage.amount).clamp(0.0, max(vitals.health, FULL_HEALTH));
        world.set(damage.target, &vitals);
        // Read back, since rounding may have taken the last of it.
        if world.get::<Vitals>(damage.target).is_some_and(|stored| stored.health <= 0.0) {
            self.end_life(world, damage.target, attacker);
            add_score(world, victim, 0, 1);
            add_score(
                world,
                attacker.or(victim),
                if allied || attacker.is_none() { -1 } else { 1 },
                0,
            );
        }
    }

    fn end_tick(&self, world: &mut World<'_>) {
        let now = world.tick();
        let due = |vitals: Vitals| vitals.health <= 0.0 && now - vitals.respawn_at >= 0;
        if !world.of_kind(self.soldier).any(|soldier| soldier.get().is_some_and(due)) {
            return;
        }
        world.for_each(self.soldier, |world, id| {
            if world.get(id).is_some_and(due) {
                // By dice, and not by where enemies are, so that the owner can predict it.
                let anywhere = world.dice(id, 0).below(u32::MAX) as usize;
                let home =
                    world.entity(id).and_then(|it| it.owner()).filter(|_| self.options.home_spawns);
                self.begin_life(world, id, home.map_or(anywhere, PlayerId::index));
            }
        });
    }
}

impl Referee {
    fn smallest_team(&self, world: &World<'_>) -> u8 {
        let players = || world.of_kind(Kind::PLAYER).filter_map(|player| player.get::<Player>());
        let size = |team: &u8| players().filter(|player| player.team == *team).count();
        (1..=self.options.teams).min_by_key(size).unwrap_or(0)
    }

    fn begin_life(&self, world: &mut World<'_>, id: EntityId, place: usize) {
        let spawns = world.level().spawns();
        let spawn = spawns[place % spawns.len()];
        world.respawn(id, spawn.feet, spawn.yaw);
        world.update(id, |vitals: &mut Vitals| vitals.health = FULL_HEALTH);
        world.set(id, &Arms::new(world.rules(), &self.loadout, world.tick()));
    }

    fn end_life(&self, world: &mut World<'_>, id: EntityId, by: Option<PlayerId>) {
        let respawn_at = world.tick() + world.rules().ticks(self.options.respawn_time);
        world.set(id, &Vitals { health: 0.0, respawn_at });
        world.update(id, |character: &mut Character| character.alive = false);
        world.emit(id, &Killed { by });
    }
}

fn add_score(world: &mut World<'_>, player: Option<PlayerId>, frags: i32, deaths: i32) {
    if let Some(player) = player {
        world.update(player.entity(), |score: &mut Score| {
            (score.frags, score.deaths) = (score.frags + frags, score.deaths + deaths);
        });
    }
}
