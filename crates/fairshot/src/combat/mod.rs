//! Firing weapons, and finding what their rays, projectiles and blasts hit.
//!
//! A shot carries its own origin and aim, and names the picture that its shooter saw. It is
//! tested against that picture, rebuilt from the history, with the same code and the same
//! integers as the shooter's own test.

mod arms;
mod attacks;
mod blast;
mod bounds;
mod damage;
mod envelope;
mod events;
mod firing;
mod gallery;
mod hit;
mod hitbox;
mod hitbox_history;
mod hitscan;
mod humanoid;
mod launch;
mod lookout;
mod meeting;
mod projectiles;
mod ray;
mod round;
mod space;
mod wall;

pub use arms::{Ammunition, Arms};
pub(crate) use attacks::Attack;
pub(crate) use bounds::Bounds;
pub use damage::{Cause, Damage};
pub use events::{Fired, Impact, Reason, Refusal, Struck};
pub(crate) use firing::{Discharge, has_room_for, mount_weapons};
pub use hit::{Hit, Response};
pub(crate) use hit::{MAX_PASSES, Pellet, Verdict};
pub use hitbox::{Hitbox, HitboxShape, Hitboxes, Zone};
pub use hitbox_history::{HitboxHistory, PastHit};
pub(crate) use humanoid::humanoid;
pub(crate) use launch::instant_steps;
pub(crate) use meeting::{Lineup, Meeting, Passage, Posed, is_prop, is_shooters_own};
pub(crate) use projectiles::{FlightStep, is_in_instant_range};
pub(crate) use ray::{Ray, Stage};
pub(crate) use round::{Leg, Outcome, Phase, Round, derive_flights};
pub use space::{Seen, Space, Touch};
pub use wall::Wall;

use crate::world::EntityId;

/// The shooting phases of a tick, with their scratch memory.
#[derive(Default)]
pub(crate) struct Combat {
    bounds: bounds::BoundsCache,
    gallery: gallery::Gallery,
    lookout: lookout::Lookout,
    blows: Vec<blast::Blow>,
    launched: launch::Launched,
    /// The rounds that have ended in this tick, in order.
    gone: Vec<EntityId>,
    /// Whether projectiles have had their step in this tick.
    has_flown: bool,
    /// The steps that projectiles flew in this tick, if they are wanted.
    pub steps: Option<Vec<FlightStep>>,
}

impl Combat {
    pub fn begin_tick(&mut self) {
        self.has_flown = false;
        self.steps.iter_mut().for_each(Vec::clear);
        self.forget_bounds();
    }

    /// Call when things have moved.
    fn forget_bounds(&mut self) {
        self.bounds.clear();
        self.gallery.clear();
    }
}
