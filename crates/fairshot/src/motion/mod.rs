//! How characters move: walking, sliding along the level, and making room for each other.

mod character;
mod crowd;
mod ground;
mod mover;
mod planes;
mod steering;
mod tolerance;
mod triggers;
mod walker;

pub use character::{Character, Profile};
use crowd::Crowd;
use walker::Walker;

use crate::geometry::Nearby;
use crate::world::{Role, World};

/// The movement phase of a tick, with its scratch memory.
#[derive(Default)]
pub(crate) struct Motion {
    walkers: Vec<Walker>,
    crowd: Crowd,
    nearby: Nearby,
}

impl Motion {
    /// The crowd acts on where everyone means to go, before anyone moves. So its push and the
    /// character's own step are one sweep, and no crowd can press anyone through a wall.
    pub fn move_characters(&mut self, world: &mut World<'_>) {
        self.gather_walkers(world);
        self.crowd.relax(&mut self.walkers, world.rules);
        for walker in self.walkers.iter_mut().filter(|walker| walker.simulated) {
            walker.advance(world, &mut self.nearby);
        }
        for walker in self.walkers.iter().filter(|walker| walker.simulated) {
            triggers::touch(world, walker);
        }
    }

    fn gather_walkers(&mut self, world: &World<'_>) {
        let neighbourhood = match world.role {
            Role::Server => None,
            Role::Client { player, radius } => {
                let centre = world.viewpoint(player).and_then(|it| world.pose(it.id()));
                Some((player, centre.unwrap_or_default().position, radius))
            }
        };
        self.walkers.clear();
        for entity in world.with::<Character>() {
            let Some(mut walker) = Walker::read(entity) else { continue };
            walker.simulated = neighbourhood.is_none_or(|(player, centre, radius)| {
                entity.owner() == Some(player) || (walker.feet() - centre).length() < radius
            });
            if walker.simulated {
                steering::steer(&mut walker, world.rules);
            }
            self.walkers.push(walker);
        }
    }
}
