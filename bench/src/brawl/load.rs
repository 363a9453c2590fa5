//! Measures a brawl, to show how much work each engine made of it.

use std::fmt;

use fairshot::motion::Profile;

use super::median;
use super::rapier::{Rapier, SOLVER_ITERATIONS};
use super::scene::{BODIES, Build, CAR_SPEED, CARS, Motion};

/// A gap under this many metres is a touch.
const TOUCH: f32 = 0.02;

/// How much there is to solve.
#[derive(Clone, Copy)]
pub struct Load {
    awake: f32,
    touching: f32,
    /// The deepest overlap that a crate, a car or the level is part of, in metres.
    deepest: f32,
    /// The deepest between two characters, which Fairshot keeps soft.
    deepest_in_crowd: f32,
    car_speed: f32,
}

impl Load {
    /// Rapier's collision detection measures the poses of both engines, so there is one yardstick.
    pub fn of(motions: &[Motion], awake: usize) -> Self {
        let mut world = Rapier::new(SOLVER_ITERATIONS[0], motions, &Build::Plain.order());
        world.find_contacts();
        let speeds = motions[BODIES - CARS..].iter().map(|car| car.velocity.length());
        let deepest = |in_crowd| {
            let gaps = world.gaps().filter(|(_, characters)| *characters == in_crowd);
            gaps.map(|(gap, _)| -gap).fold(0.0, f32::max)
        };
        Self {
            awake: awake as f32,
            touching: world.gaps().filter(|(gap, _)| *gap < TOUCH).count() as f32,
            deepest: deepest(false),
            deepest_in_crowd: deepest(true),
            car_speed: speeds.sum::<f32>() / CARS as f32,
        }
    }

    pub fn median(loads: &[Self]) -> Self {
        let of = |measure: fn(&Self) -> f32| median(loads.iter().map(measure));
        Self {
            awake: of(|load| load.awake),
            touching: of(|load| load.touching),
            deepest: of(|load| load.deepest),
            deepest_in_crowd: of(|load| load.deepest_in_crowd),
            car_speed: of(|load| load.car_speed),
        }
    }

    /// Whether both are busy jams, and `peer` has not been given many more pairs to keep apart.
    /// It may have far fewer, since Fairshot's crowd packs tighter.
    pub fn is_fair_to(&self, peer: &Self) -> bool {
        self.is_busy() && peer.is_busy() && peer.touching <= 1.5 * self.touching
    }

    /// Most bodies are awake, they touch more than the floor, the cars are going, and nothing is
    /// sunk in a body by half a character's radius.
    fn is_busy(&self) -> bool {
        self.awake >= 0.75 * BODIES as f32
            && self.touching >= 1.5 * BODIES as f32
            && self.car_speed >= 0.75 * CAR_SPEED
            && self.deepest < 0.5 * Profile::default().radius
    }
}

impl fmt::Display for Load {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { awake, touching, car_speed, .. } = self;
        let [deepest, in_crowd] = [self.deepest, self.deepest_in_crowd].map(|depth| depth * 100.0);
        write!(out, "{awake} of {BODIES} bodies are awake, {touching} pairs touch, ")?;
        write!(out, "cars do {car_speed:.1} m/s, and the deepest overlap is {in_crowd:.1} cm ")?;
        write!(out, "between characters and {deepest:.1} cm elsewhere")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brawl_that_is_asleep_or_loose_or_crushed_or_stalled_or_harder_for_the_peer_is_unfair() {
        let jam = Load {
            awake: 200.0,
            touching: 600.0,
            deepest: 0.1,
            deepest_in_crowd: 0.1,
            car_speed: 7.0,
        };
        assert!(Load { touching: 500.0, ..jam }.is_fair_to(&jam));
        assert!(!jam.is_fair_to(&Load { touching: 1000.0, ..jam }));
        for other in [
            Load { awake: 100.0, ..jam },
            Load { touching: 200.0, ..jam },
            Load { deepest: 0.5, ..jam },
            Load { car_speed: 1.0, ..jam },
        ] {
            assert!(!other.is_fair_to(&jam) && !jam.is_fair_to(&other));
        }
    }
}
