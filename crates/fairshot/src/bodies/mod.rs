//! Solid entities: rigid bodies, fixed cover, vehicles, and the level's lifts and doors.
//!
//! A [`Model`] is a shape with a mass and a surface. An entity with a [`Collider`] has that shape,
//! and with a [`Body`] as well it falls, tumbles and is pushed.
//!
//! ```
//! use fairshot::bodies::{Model, ModelId};
//! use fairshot::math::{Position, Quat, Vec3};
//! use fairshot::world::{Hooks, Kind, KindSpec, Rules, Settings, World};
//!
//! struct Crates(Kind, ModelId);
//!
//! impl Hooks for Crates {
//!     fn started(&self, world: &mut World<'_>) {
//!         world.place(self.0, self.1, Position::new(0.0, 3.0, 0.0), Quat::IDENTITY);
//!     }
//! }
//!
//! let mut rules = Rules::builder(Settings::default());
//! let kind = rules.kind(KindSpec::body("crate"));
//! let model = rules.model(Model::cuboid(Vec3::splat(0.5), 20.0)?);
//! rules.hooks(Crates(kind, model));
//! let rules = rules.build()?;
//! # Ok::<(), fairshot::schema::SchemaError>(())
//! ```
//!
//! No contact, island or tree outlives a tick, so restoring the state restores all there is.

mod access;
mod block;
mod brushing;
mod burial;
mod contact;
mod crush;
mod form;
mod frame;
mod grid;
mod groups;
mod islands;
mod mass;
mod meeting;
mod model;
mod movers;
mod obstacles;
mod parts;
mod pushers;
mod roster;
mod solver;
mod storing;
#[cfg(test)]
mod tests;
mod tolerance;
mod vehicle;

pub(crate) use access::{disturb, release};
pub(crate) use form::{collider_radius, collider_size, overlap_collider, sweep_collider};
pub(crate) use frame::Matrix;
pub(crate) use grid::{Bounds as GridBox, Grid, Pairing};
pub use model::{Model, ModelId, Shape};
pub use movers::Transit;
pub(crate) use movers::spawn_movers;
pub(crate) use obstacles::{Obstacle, Obstacles};
pub use parts::{Body, BodyCounts, Collider, Lost};
pub(crate) use pushers::Pusher;
pub use vehicle::{Seat, Vehicle, VehicleSpec, Wheel};
pub(crate) use vehicle::{Seating, seat_weapon};

use brushing::{Brush, Clearances, Upright};
use contact::{Narrow, Patch};
use crush::Crush;
use islands::Islands;
use pushers::Press;
use roster::Roster;
use solver::Solver;
use vehicle::{Ram, Spring};

use crate::geometry::{Clearings, Nearby};
use crate::math::{Quat, Vec3};
use crate::world::{EntityId, World};

/// The bodies' phase of a tick, with its scratch memory.
#[derive(Default)]
pub(crate) struct Bodies {
    roster: Roster,
    solver: Solver,
    crush: Crush,
    narrow: Narrow,
    islands: Islands,
    nearby: Nearby,
    pub clearings: Clearings,
    pairing: Pairing,
    uprights: Vec<Upright>,
    brushes: Vec<Brush>,
    clearances: Vec<Clearances>,
    neighbours: Vec<u32>,
    presses: Vec<Press>,
    surfaces: Vec<Patch>,
    /// For each active, how it ends the tick turned.
    turned: Vec<Quat>,
    /// Where the bodies of a crush are that were jolted.
    jolted: Vec<GridBox>,
    callers: Vec<movers::Caller>,
    springs: Vec<Spring>,
    rams: Vec<Ram>,
    lost: Vec<EntityId>,
}

impl Bodies {
    /// Moves every mover and every body that is awake. Characters take part as masses that do not
    /// turn, and are told what that did to their velocity. They move afterwards, by sweeps.
    pub fn step(&mut self, world: &mut World<'_>, pushers: &mut [Pusher]) {
        self.solver.begin(world.rules.tick_seconds());
        movers::advance(world, &mut self.callers);
        self.roster.survey(world, &mut self.solver);
        self.crush.clear();
        if self.roster.solids.is_empty() {
            return;
        }
        self.meet_characters(world, pushers);
        self.wake_around_attachments(world);
        self.meet_crushes(world, pushers);
        self.find_contacts(world);
        self.apply_forces(world);
        self.find_islands(pushers);
        self.crush.solve(&self.roster.blocks, &mut self.solver);
        self.solver.solve(world.rules.settings().body_gravity, |body| self.islands.is_pushed(body));
        self.restrain();
        self.solver.advance();
        self.count_stillness(world);
        self.store(world);
        self.answer(pushers);
    }

    /// Does the harm of rams, and removes what has left the world. Hooks run here, so it comes after
    /// the characters have moved.
    pub fn report(&mut self, world: &mut World<'_>) {
        self.rams.drain(..).for_each(|ram| ram.strike(world));
        for id in self.lost.drain(..) {
            world.emit(id, &Lost { position: world.pose(id).unwrap_or_default().position });
            world.despawn(id);
        }
    }

    /// What the last tick worked on.
    pub fn counts(&self) -> BodyCounts {
        let gaps = || {
            self.solver.contacts.iter().map(|contact| contact.least_gap).chain(self.crush.gaps())
        };
        BodyCounts {
            awake: self.roster.actives.iter().filter(|active| active.body.is_some()).count(),
            touching: gaps().filter(|gap| *gap <= tolerance::TOUCHING).count(),
            deepest: gaps().fold(0.0, |deepest, gap| crate::math::max(-gap, deepest)),
        }
    }

    fn apply_forces(&mut self, world: &World<'_>) {
        let fall = Vec3::Y * (world.rules.settings().body_gravity * world.rules.tick_seconds());
        for active in self.roster.actives.iter().filter(|active| active.body.is_some()) {
            self.solver.rigids[active.rigid].velocity.linear -= fall;
        }
        self.springs.drain(..).for_each(|spring| spring.apply(&mut self.solver.rigids));
    }
}
