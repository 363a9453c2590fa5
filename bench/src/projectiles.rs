//! Thousands of arrows among running characters, each beside one of Parry's rays.
//!
//! The whole tick is charged to the arrows: their flight, launches and impacts, the characters'
//! movement, and the history.

use std::error::Error;
use std::sync::Arc;

use fairshot::combat::{Impact, Struck};
use fairshot::level::Level;
use fairshot::math::{Aim, Vec3};
use fairshot::weapons::WeaponTable;
use fairshot::world::{Event, Kind, Settings};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::game::{Game, PLAYERS, players};
use crate::harness::{Outcome, race};
use crate::queries::{self, heading};

const IN_FLIGHT: usize = 10_000;

/// The preset bow's arrow, which flies about as far as the ray before it expires.
const WEAPON: &str = "
[volley]
damage = 1
rate = 64
magazine = 4000
switch_time = 0
spread = 5
pellets = 32

[volley.projectile]
speed = 70
radius = 0.02
drag = { mass = 0.026, area = 0.00005, coefficient = 1.9 }
lifetime = 1.5
";
const PELLETS: usize = 32;

/// Ticks before timing starts: two lifetimes, so that the arrows are of every age.
const WARM_UP: usize = 192;

/// Ticks timed together. The fight goes on from one round to the next.
const BATCH: usize = 24;

/// Players turn about three times a second.
const TURN_CHANCE: f64 = 3.0 / 64.0;

struct Volley {
    game: Game,
    random: Pcg64Mcg,
    next_shooter: usize,
    in_flight: usize,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    ticks: usize,
    flown: usize,
    ended: usize,
    on_level: usize,
    on_characters: usize,
}

impl Volley {
    /// Players take turns to fire level, any way, for as long as arrows are wanting.
    fn tick(&mut self) {
        let Self { game, random, tally, .. } = self;
        game.steer(|_| random.random_bool(TURN_CHANCE).then(|| heading(random)));
        let shots = IN_FLIGHT.saturating_sub(self.in_flight).div_ceil(PELLETS).min(PLAYERS);
        for player in players().chain(players()).skip(self.next_shooter).take(shots) {
            game.record.fire(&game.state, player, Aim::along(heading(random)));
        }
        self.next_shooter = (self.next_shooter + shots) % PLAYERS;
        game.step();

        self.in_flight = game.state.of_kind(Kind::PROJECTILE).count();
        tally.ticks += 1;
        tally.flown += self.in_flight;
        for impact in game.simulation.events().iter().filter_map(Event::get::<Impact>) {
            tally.flown += 1;
            tally.ended += 1;
            tally.on_level += usize::from(impact.struck == Struck::Level);
            tally.on_characters += usize::from(impact.struck == Struck::Hitbox);
        }
    }
}

pub fn run(level: &Arc<Level>, scene: &str) -> Result<Outcome, Box<dyn Error>> {
    let mut settings = Settings::default();
    settings.weapons = WeaponTable::parse(WEAPON, "the volley")?;
    settings.air.wind = Vec3::new(4.0, 0.0, 1.0);
    let starts: Vec<_> = level.spawns().iter().cycle().take(PLAYERS).map(|it| it.feet).collect();
    let mut volley = Volley {
        game: Game::new(level, settings, &starts)?,
        random: Pcg64Mcg::seed_from_u64(1),
        next_shooter: 0,
        in_flight: 0,
        tally: Tally::default(),
    };
    (0..WARM_UP).for_each(|_| volley.tick());
    volley.tally = Tally::default();
    let time = race(1, &mut [Box::new(|_| (0..BATCH).for_each(|_| volley.tick()))])[0];
    let ray = queries::RAY.run(level, scene)?;

    let Tally { ticks, flown, ended, on_level, on_characters } = volley.tally;
    let [flown, ended, on_level, on_characters] =
        [flown, ended, on_level, on_characters].map(|count| count as f64 / ticks as f64);
    Ok(Outcome {
        name: "projectiles".to_owned(),
        work: format!(
            "a tick of {IN_FLIGHT} arrows among {PLAYERS} running characters, for each arrow, \
             beside one 100 m ray, in {scene}"
        ),
        ours_ns: time.as_nanos() as f64 / BATCH as f64 / flown,
        peer_ns: ray.peer_ns,
        peer: ray.peer,
        evidence: format!(
            "In a tick {flown:.0} fly, and {ended:.0} end and are replaced: {on_level:.0} on the \
             level and {on_characters:.0} on characters."
        ),
        same_work: ray.same_work
            && (flown / IN_FLIGHT as f64 - 1.0).abs() < 0.01
            && on_level > 0.0
            && on_characters > 0.0,
    })
}
