//! A deathmatch with no network, run through the public API as a server runs it.

use std::error::Error;
use std::sync::Arc;

use fairshot::deathmatch::Deathmatch;
use fairshot::level::Level;
use fairshot::math::{Aim, Angle, Position, Vec3};
use fairshot::motion::Character;
use fairshot::world::{
    Controls, History, Hooks, PlayerId, Record, Rules, Settings, Simulation, State, Tick,
    Transform, World,
};

/// As many as fill a server.
pub const PLAYERS: usize = 64;

pub struct Game {
    pub simulation: Simulation,
    pub state: State,
    pub record: Record,
    history: History,
}

/// Where each player's first life begins, in place of a spawn.
struct Starts(Vec<Position>);

impl Hooks for Starts {
    fn joined(&self, world: &mut World<'_>, player: PlayerId) {
        if let Some(character) = world.viewpoint(player).map(|it| it.id()) {
            world.teleport(character, self.0[player.index()], Angle::ZERO);
        }
    }
}

pub fn players() -> impl Iterator<Item = PlayerId> {
    (0..PLAYERS).filter_map(PlayerId::new)
}

pub fn feet(state: &State) -> impl Iterator<Item = (PlayerId, Position)> {
    state.with::<Character>().filter_map(|it| Some((it.owner()?, it.get::<Transform>()?.position)))
}

impl Game {
    /// Seats every player, with their feet at their place in `starts`.
    pub fn new(
        level: &Arc<Level>,
        settings: Settings,
        starts: &[Position],
    ) -> Result<Self, Box<dyn Error>> {
        let mut rules = Rules::builder(settings);
        let mut deathmatch = Deathmatch::default();
        // So that there are always as many characters as players.
        deathmatch.respawn_time = 0.0;
        deathmatch.install(&mut rules);
        rules.hooks(Starts(starts.to_vec()));
        let rules = rules.build()?;
        let mut game = Self {
            simulation: Simulation::new(level.clone()),
            state: State::new(&rules, Tick(0)),
            record: Record::default(),
            history: History::new(&rules),
        };
        players().for_each(|player| game.record.join(player));
        game.step();
        Ok(game)
    }

    /// Sets each player walking the way that `choose` gives for their feet, if it gives one.
    pub fn steer(&mut self, mut choose: impl FnMut(Position) -> Option<Vec3>) {
        for (player, feet) in feet(&self.state) {
            if let Some(direction) = choose(feet) {
                let mut controls = Controls::default();
                (controls.forward, controls.aim) = (1.0, Aim::along(direction));
                self.record.set_controls(player, &controls);
            }
        }
    }

    pub fn step(&mut self) {
        self.simulation.step(&mut self.state, &mut self.history, &self.record);
        self.record.clear();
    }
}
