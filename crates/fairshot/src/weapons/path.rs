use std::iter::successors;

use super::{Air, Flight, Projectile};
use crate::math::{Position, Vec3};

/// A moment on a projectile's [path](Projectile::path).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waypoint {
    /// Seconds since launch.
    pub time: f32,
    /// Where it is.
    pub position: Position,
    /// How it moves, in metres a second.
    pub velocity: Vec3,
}

impl Projectile {
    /// The flight through empty air, as the simulation steps it: the launch, and then a point
    /// every `dt` seconds until the lifetime is reached.
    ///
    /// [`launch_velocity`](Self::launch_velocity) gives the `velocity` for an aim.
    pub fn path(
        &self,
        air: &Air,
        muzzle: Position,
        velocity: Vec3,
        dt: f32,
    ) -> impl Iterator<Item = Waypoint> + use<> {
        let (projectile, air) = (*self, *air);
        let time = move |tick: u32| tick as f32 * dt;
        let next = move |&(tick, mut flight): &(u32, Flight)| {
            let alive = dt > 0.0 && time(tick) < projectile.lifetime;
            let next_tick = tick.checked_add(1).filter(|_| alive)?;
            flight.step(&projectile, &air, dt);
            Some((next_tick, flight))
        };
        successors(Some((0, Flight::launch(muzzle, velocity))), next).map(move |(tick, flight)| {
            Waypoint { time: time(tick), position: flight.position(), velocity: flight.velocity() }
        })
    }
}
