//! How characters move: walking, sliding along the level, and making room for each other.

mod character;
mod crowd;
mod ground;
mod mover;
mod neighbours;
mod planes;
mod steering;
mod tolerance;
mod triggers;
mod walker;

pub use character::{Character, Profile};
use crowd::Crowd;
use walker::{Surroundings, Walker};

use crate::bodies::{Bodies, Pusher};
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
        for entity in world.with::<Character>() {
            let Some(mut walker) = Walker::read(entity) else { continue };
            walker.simulated = scope.holds(entity, walker.feet(), 0.0);
            if walker.simulated {
                steering::steer(&mut walker, world.rules);
                self.pushers.push(walker.pusher(world.rules));
            }
            self.walkers.push(walker);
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
        for walker in self.walkers.iter().filter(|walker| walker.simulated) {
            triggers::touch(world, walker);
        }
    }
}
