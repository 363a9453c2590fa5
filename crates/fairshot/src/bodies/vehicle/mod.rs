//! Vehicles: a rigid body on sprung rays, with seats.

mod ram;
mod seats;
mod spec;
mod wheels;

pub(super) use ram::Ram;
pub(super) use seats::empty;
pub(crate) use seats::{Seating, seat_weapon};
pub use spec::{Seat, VehicleSpec, Wheel};
pub(super) use wheels::Spring;

use crate::schema::Fields;
use crate::world::EntityId;

/// The part that drives a [`Body`](super::Body) whose model is a [`VehicleSpec`]'s.
///
/// While someone is in the first seat their controls set it. Otherwise a hook may.
#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
#[non_exhaustive]
pub struct Vehicle {
    /// From −1, backwards, to 1. Against the way that it is rolling, it brakes.
    #[field(range = -1.0..=1.0, step = 1.0 / 32.0)]
    pub throttle: f32,
    /// From −1, left, to 1.
    #[field(range = -1.0..=1.0, step = 1.0 / 256.0, interpolate)]
    pub steering: f32,
    /// Brakes fully. With no throttle a slow vehicle holds itself anyway.
    pub brake: bool,
    /// Who is in the first seat. Fairshot keeps it up to date.
    pub driver: Option<EntityId>,
}

impl Vehicle {
    #[inline]
    pub(super) fn is_idle(&self) -> bool {
        self.throttle == 0.0 && self.steering == 0.0
    }
}
