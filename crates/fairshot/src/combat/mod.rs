//! Firing weapons, and finding what their rays, projectiles and blasts hit.
//!
//! A shot carries its own origin and aim, and names the picture that its shooter saw. It is
//! tested against that picture, rebuilt from the history, with the same code and the same
//! integers as the shooter's own test.

mod arms;
mod blast;
mod bounds;
mod damage;
mod events;
mod firing;
mod hitbox;
mod hitscan;
mod humanoid;
mod launch;
mod meeting;
mod projectiles;
mod round;

pub use arms::{Ammunition, Arms};
pub(crate) use bounds::Bounds;
pub use damage::{Cause, Damage, Hit, Response};
pub use events::{Fired, Impact, Reason, Refusal, Struck};
pub(crate) use firing::{Discharge, has_room_for, mount_weapons};
pub use hitbox::{Hitbox, Hitboxes, Zone};
pub use humanoid::humanoid;
pub(crate) use launch::instant_steps;
pub(crate) use meeting::{Lineup, Meeting, Passage, is_prop, is_shooters_own};
pub(crate) use projectiles::is_in_instant_range;
pub(crate) use round::{Leg, Outcome, Phase, Round, derive_flights};

/// The shooting phases of a tick, with their scratch memory.
#[derive(Default)]
pub(crate) struct Combat {
    bounds: bounds::BoundsCache,
    blows: Vec<blast::Blow>,
    launched: launch::Launched,
}

impl Combat {
    /// Call when things have moved, or a new tick starts.
    pub fn forget_bounds(&mut self) {
        self.bounds.clear();
    }
}
