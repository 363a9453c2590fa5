//! Once its buffers have grown, the simulation leaves the allocator alone.

use std::sync::Arc;

use allocation_counter::measure;
use fairshot::combat::{Arms, Impact};
use fairshot::deathmatch::{Deathmatch, Killed};
use fairshot::level::Level;
use fairshot::math::{Aim, Vec3};
use fairshot::world::{
    Controls, Event, History, Hooks, Kind, Player, PlayerId, Record, Rules, Settings, Simulation,
    State, Tick, World,
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const PLAYERS: usize = 24;

/// Ticks in which buffers may grow, and then ticks that are watched.
const WARM_UP: usize = 640;
const WATCHED: usize = 1280;

/// Puts a different weapon in each player's hands, as each life begins with the first.
struct Armoury;

impl Hooks for Armoury {
    fn end_tick(&self, world: &mut World<'_>) {
        for player in players() {
            let weapons = &world.rules().settings().weapons;
            let (weapon, _) = weapons.iter().cycle().nth(player.index()).unwrap();
            let body = world.get::<Player>(player.entity()).unwrap().viewpoint.unwrap();
            if world.get::<Arms>(body).unwrap().weapon() != Some(weapon) {
                world.set(body, &Arms::new(world.rules(), &[weapon], world.tick()));
            }
        }
    }
}

fn players() -> impl Iterator<Item = PlayerId> {
    (0..PLAYERS).filter_map(PlayerId::new)
}

/// Everyone chases and shoots at the next player, on the built-in arena.
struct Brawl {
    simulation: Simulation,
    state: State,
    history: History,
    record: Record,
    random: Pcg32,
}

impl Brawl {
    fn warm() -> Self {
        let mut rules = Rules::builder(Settings::default());
        Deathmatch::default().install(&mut rules);
        rules.hooks(Armoury);
        let rules = rules.build().unwrap();
        let mut brawl = Self {
            simulation: Simulation::new(Arc::new(Level::arena())),
            state: State::new(&rules, Tick(0)),
            history: History::new(&rules),
            record: Record::default(),
            random: Pcg32::seed_from_u64(1),
        };
        players().for_each(|player| brawl.record.join(player));
        (0..WARM_UP).for_each(|_| brawl.tick());
        brawl
    }

    fn tick(&mut self) {
        let Self { simulation, state, history, record, random } = self;
        simulation.step(state, history, record);
        record.clear();
        let eye = |player| state.eye(state.viewpoint(player).unwrap().id()).unwrap();
        for (player, target) in players().zip(players().skip(1).chain(players())) {
            let mut controls = Controls::default();
            controls.aim = Aim::along(eye(target) - eye(player) - Vec3::Y * 0.4);
            (controls.forward, controls.right) = (1.0, random.random_range(-1.0..1.0));
            (controls.jump, controls.crouch) = (random.random_bool(0.02), random.random_bool(0.2));
            record.set_controls(player, &controls);
            record.fire(state, player, controls.aim);
        }
    }
}

#[test]
fn warm_tick_of_a_fight_with_every_weapon_allocates_nothing() {
    let mut brawl = Brawl::warm();
    let (mut deaths, mut blasts, mut flown) = (0, 0, 0);
    let allocations = measure(|| {
        for _ in 0..WATCHED {
            brawl.tick();
            let events = || brawl.simulation.events().iter();
            deaths += events().filter_map(Event::get::<Killed>).count();
            blasts += events().filter_map(Event::get::<Impact>).filter(|it| it.detonated).count();
            flown += brawl.state.of_kind(Kind::PROJECTILE).count();
        }
    });
    assert!(deaths > 10 && blasts > 10 && flown > WATCHED, "{deaths}, {blasts}, {flown}");
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn saving_and_restoring_a_warm_state_allocates_nothing() {
    let mut brawl = Brawl::warm();
    let mut saved = brawl.state.clone();
    assert!(measure(|| saved = brawl.state.clone()).count_total > 0);
    saved.clone_from(&brawl.state);

    let allocations = measure(|| {
        for _ in 0..WATCHED / 10 {
            saved.clone_from(&brawl.state);
            let hash = brawl.state.hash();
            (0..10).for_each(|_| brawl.tick());
            assert_ne!(brawl.state.hash(), hash);
            brawl.state.clone_from(&saved);
            assert_eq!(brawl.state.hash(), hash);
            (0..10).for_each(|_| brawl.tick());
        }
    });
    assert_eq!(allocations.count_total, 0);
}
