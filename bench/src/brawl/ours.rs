//! The brawl in Fairshot, through its public API.

use std::error::Error;
use std::sync::Arc;

use fairshot::combat::Impact;
use fairshot::level::Level;
use fairshot::world::{Event, History, Kind, PlayerId, Record, Rules, Simulation, State, Tick};

use super::Engine;
use super::scene::{Build, MOST_ARENAS, Motion, Scene, shots};
use super::script::{self, Order, bodies, motion};
use crate::game::{PLAYERS, feet};

pub struct Ours {
    scene: Scene,
    simulation: Simulation,
    state: State,
    pub history: History,
    record: Record,
    order: Order,
}

impl Ours {
    pub fn new(scene: Scene) -> Result<Self, Box<dyn Error>> {
        let order = Order::default();
        Ok(Self::start(scene, script::level(scene)?, &script::rules(scene, &order)?, order))
    }

    fn start(scene: Scene, level: Arc<Level>, rules: &Arc<Rules>, order: Order) -> Self {
        let (state, history) = (State::new(rules, Tick(0)), History::new(rules));
        let (simulation, record) = (Simulation::new(level), Record::default());
        let mut ours = Self { scene, simulation, state, history, record, order };
        let players = (0..scene.arenas * script::seats(scene)).filter_map(PlayerId::new);
        players.for_each(|player| ours.record.join(player));
        ours.tick();
        ours
    }

    pub fn triangles(&self) -> usize {
        self.simulation.level().solids().count()
    }

    /// In each arena, players take turns to replace the projectiles that have ended.
    fn fire(&mut self) {
        let (seats, tick) = (script::seats(self.scene), self.state.tick().0 as usize);
        let mut arenas = [0; MOST_ARENAS];
        for owner in self.state.of_kind(Kind::PROJECTILE).filter_map(|it| it.owner()) {
            arenas[owner.index() / seats] += 1;
        }
        for (arena, &in_flight) in arenas[..self.scene.arenas].iter().enumerate() {
            for (seat, aim) in shots::due(tick, in_flight, seats) {
                if let Some(player) = PlayerId::new(arena * seats + seat) {
                    self.record.fire(&self.state, player, aim);
                }
            }
        }
    }
}

impl Engine for Ours {
    type Saved = State;

    fn tick(&mut self) {
        for (player, feet) in feet(&self.state) {
            self.record.set_controls(player, &script::controls(feet));
        }
        self.fire();
        self.simulation.step(&mut self.state, &mut self.history, &self.record);
        self.record.clear();
    }

    fn projectiles(&self) -> [usize; 2] {
        let ended = self.simulation.events().iter().filter_map(Event::get::<Impact>).count();
        [self.state.of_kind(Kind::PROJECTILE).count() + ended, ended]
    }

    fn motions(&self) -> Vec<Motion> {
        bodies(&self.state).filter_map(motion).collect()
    }

    fn awake(&self) -> usize {
        self.scene.arenas * PLAYERS + self.simulation.body_counts().awake
    }

    fn save(&self) -> State {
        self.state.clone()
    }

    fn save_over(&self, saved: &mut State) {
        saved.clone_from(&self.state);
    }

    fn restore(&mut self, saved: &State) {
        self.state.clone_from(saved);
    }

    /// A snapshot is the state.
    fn restore_snapshot(&mut self, saved: &State) {
        self.restore(saved);
    }

    fn joining(&self, saved: &State) -> Self {
        Self {
            scene: self.scene,
            simulation: Simulation::new(self.simulation.level().clone()),
            state: saved.clone(),
            history: History::new(saved.rules()),
            record: Record::default(),
            order: self.order.clone(),
        }
    }

    /// A new match, in whose second tick a hook writes every body's parts.
    fn rebuilt(&self, saved: &State, build: Build) -> Self {
        let level = self.simulation.level().clone();
        let mut fresh = Self::start(self.scene, level, saved.rules(), self.order.clone());
        if let Ok(mut order) = self.order.lock() {
            *order = Some((saved.clone(), build));
        }
        fresh.tick();
        fresh
    }
}
