//! How characters move: walking, sliding along the level, and making room for each other.

mod character;
mod columns;
mod crowd;
mod ground;
mod motor;
mod mover;
mod neighbours;
mod planes;
mod steering;
mod tolerance;
mod triggers;
mod walker;

pub use character::{Character, Profile};
use columns::Columns;
use crowd::Crowd;
pub use motor::Motor;
use walker::{Surroundings, Walker};

use crate::bodies::{Bodies, Collider, Pusher};
use crate::world::World;

/// The movement phase of a tick, with its scratch memory.
#[derive(Default)]
pub(crate) struct Motion {
    walkers: Vec<Walker>,
    crowd: Crowd,
    /// The walkers that are simulated, as the bodies see them.
    pushers: Vec<Pusher>,
    surroundings: Surroundings,
}

impl Motion {
    /// Works out where each character means to go, and returns those that bodies must meet.
    pub fn steer_characters(&mut self, world: &World<'_>) -> &mut [Pusher] {
        let scope = world.scope();
        self.walkers.clear();
        self.pushers.clear();
        for (kind, spec) in world.rules.kinds() {
            let Some(columns) = Columns::of(spec) else { continue };
            for (row, entity) in world.of_kind(kind).enumerate() {
                if let Some(walker) = columns.read(entity, row, &scope) {
                    self.walkers.push(walker);
                }
            }
        }
        for walker in self.walkers.iter_mut().filter(|walker| walker.simulated) {
            steering::steer(walker, world.rules);
        }
        if world.with::<Collider>().next().is_some() {
            let simulated = self.walkers.iter().filter(|walker| walker.simulated);
            simulated.for_each(|walker| self.pushers.push(walker.pusher(world.rules)));
        }
        &mut self.pushers
    }

    /// The crowd acts on where everyone means to go, before anyone moves. So its push and the
    /// character's own step are one sweep, and no crowd can press anyone through a wall.
    pub fn move_characters(&mut self, world: &mut World<'_>, bodies: &mut Bodies) {
        let simulated = self.walkers.iter_mut().filter(|walker| walker.simulated);
        simulated.zip(&self.pushers).for_each(|(walker, pusher)| walker.yield_to(pusher));
        self.crowd.relax(&mut self.walkers, world.rules);
        for walker in self.walkers.iter_mut().filter(|walker| walker.simulated) {
            walker.advance(world, bodies, &mut self.surroundings);
        }
        triggers::apply(world, self.walkers.iter().filter(|walker| walker.simulated));
    }
}
