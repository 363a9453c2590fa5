//! Measures a brawl, to show how much work each engine made of it.

use std::fmt;

use fairshot::motion::Profile;

use super::rapier::{Rapier, SetUp};
use super::scene::{self, BODIES, Build, CAR_SPEED, CARS, Role, Scene, shots};
use super::{Engine, median};
use crate::game::PLAYERS;

/// A character within this many metres of the centre is near it: inside the cars' lane.
const NEAR: f32 = 9.0;

/// A gap under this many metres is a touch.
const TOUCH: f32 = 0.02;

/// How much there is to solve, in each arena.
#[derive(Clone, Copy)]
pub struct Load {
    awake: f32,
    touching: f32,
    /// The deepest overlap that a crate, a car or the level is part of, in metres.
    deepest: f32,
    /// The deepest between two characters, which Fairshot keeps soft.
    deepest_in_crowd: f32,
    car_speed: f32,
    near_centre: f32,
    /// The projectiles that were swept in a tick, and those of them that ended.
    swept: f32,
    ended: f32,
}

impl Load {
    /// Rapier's collision detection measures the poses of both engines, so there is one yardstick.
    pub fn of(engine: &impl Engine) -> Self {
        let motions = engine.motions();
        let scene = Scene { arenas: motions.len() / BODIES, mesh: None };
        let each = |count: usize| count as f32 / scene.arenas as f32;
        let mut world = Rapier::new(SetUp { scene, ..SetUp::DEFAULT }, &motions, Build::Plain);
        world.find_contacts();
        let of_role = |role| motions.iter().filter(move |it| it.role == role);
        let speeds = of_role(Role::Car).map(|car| car.velocity.length());
        let near = of_role(Role::Character).filter(|it| scene::inward(it.place).length() < NEAR);
        let [swept, ended] = engine.projectiles().map(each);
        let deepest = |in_crowd| {
            let gaps = world.gaps().filter(|(_, characters)| *characters == in_crowd);
            let mut gaps: Vec<_> = gaps.map(|(gap, _)| gap.min(0.0)).collect();
            gaps.sort_by(f32::total_cmp);
            // Ten arenas have ten chances, so their tenth deepest is like the deepest of one.
            gaps.get(scene.arenas - 1).map_or(0.0, |gap| gap.abs())
        };
        Self {
            awake: each(engine.awake()),
            touching: each(world.gaps().filter(|(gap, _)| *gap < TOUCH).count()),
            deepest: deepest(false),
            deepest_in_crowd: deepest(true),
            car_speed: speeds.sum::<f32>() / (scene.arenas * CARS) as f32,
            near_centre: each(near.count()),
            swept,
            ended,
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
            near_centre: of(|load| load.near_centre),
            swept: of(|load| load.swept),
            ended: of(|load| load.ended),
        }
    }

    /// Whether both are busy jams, and `peer` has not been given many more pairs to keep apart.
    /// It may have far fewer, since Fairshot's crowd packs tighter.
    pub fn is_fair_to(&self, peer: &Self) -> bool {
        self.is_busy() && peer.is_busy() && peer.touching <= 1.5 * self.touching
    }

    /// Most bodies are awake, they touch more than the floor, the cars are going, the characters
    /// have gathered, the air is full, and nothing is sunk in a body by half a character's radius.
    pub fn is_busy(&self) -> bool {
        self.awake >= 0.75 * BODIES as f32
            && self.touching >= 1.5 * BODIES as f32
            && self.car_speed >= 0.75 * CAR_SPEED
            && self.near_centre >= 0.75 * PLAYERS as f32
            && self.has_projectiles()
            && self.deepest < 0.5 * Profile::default().radius
    }

    pub fn has_projectiles(&self) -> bool {
        (self.swept / shots::IN_FLIGHT as f32 - 1.0).abs() < 0.05 && self.ended > 0.0
    }
}

impl fmt::Display for Load {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { awake, touching, car_speed, near_centre, swept, ended, .. } = self;
        let [deepest, in_crowd] = [self.deepest, self.deepest_in_crowd].map(|depth| depth * 100.0);
        write!(out, "{awake:.0} of {BODIES} bodies are awake, {touching:.0} pairs touch, ")?;
        write!(
            out,
            "{near_centre:.0} of {PLAYERS} characters are within {NEAR} m of the centre, "
        )?;
        write!(out, "{swept:.0} projectiles fly and {ended:.0} end, ")?;
        write!(out, "cars do {car_speed:.1} m/s, and the deepest overlap is {in_crowd:.1} cm ")?;
        write!(out, "between characters and {deepest:.1} cm elsewhere")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brawl_that_is_asleep_or_loose_or_crushed_or_stalled_or_quiet_or_harder_for_the_peer_is_unfair()
     {
        let jam = Load {
            awake: 200.0,
            touching: 600.0,
            deepest: 0.1,
            deepest_in_crowd: 0.1,
            car_speed: 7.0,
            near_centre: 60.0,
            swept: 257.0,
            ended: 20.0,
        };
        assert!(Load { touching: 500.0, ..jam }.is_fair_to(&jam));
        assert!(!jam.is_fair_to(&Load { touching: 1000.0, ..jam }));
        for other in [
            Load { awake: 100.0, ..jam },
            Load { touching: 200.0, ..jam },
            Load { deepest: 0.5, ..jam },
            Load { car_speed: 1.0, ..jam },
            Load { near_centre: 30.0, ..jam },
            Load { swept: 200.0, ..jam },
        ] {
            assert!(!other.is_fair_to(&jam) && !jam.is_fair_to(&other));
        }
    }
}
