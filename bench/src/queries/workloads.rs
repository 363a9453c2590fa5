//! The queries that are timed. All start where a character might stand.

use std::f32::consts::TAU;

use fairshot::geometry::{Capsule, Layers};
use fairshot::level::Level;
use fairshot::math::{Position, Vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// The default character, in metres.
const RADIUS: f32 = 0.4;
const HEIGHT: f32 = 1.75;

/// From a character's centre to its eyes.
const TO_EYES: Vec3 = Vec3::new(0.0, 0.7, 0.0);

/// How far a character keeps from floors and walls, in metres.
const SKIN: f32 = 0.002;

pub struct Query {
    pub from: Position,
    pub delta: Vec3,
}

pub struct Workload {
    pub name: &'static str,
    pub(super) about: &'static str,
    /// Of the upright capsule that moves. A ray's are 0.
    pub(super) radius: f32,
    pub(super) height: f32,
    pub(super) layers: Layers,
    /// Makes a query for a character whose centre is here.
    query: fn(Position, &mut Pcg64Mcg) -> Query,
}

pub const RAY: Workload = Workload {
    name: "ray",
    about: "a 100 m ray from a character's eyes, in any direction",
    radius: 0.0,
    height: 0.0,
    layers: Layers::SHOTS,
    query: |centre, random| Query { from: centre + TO_EYES, delta: direction(random) * 100.0 },
};

pub const WORKLOADS: [Workload; 4] = [
    RAY,
    Workload {
        name: "capsule_sweep",
        about: "a standing character swept 0.1 to 5 m, in any direction",
        radius: RADIUS,
        height: HEIGHT,
        layers: Layers::MOVEMENT,
        query: |from, random| Query {
            from,
            delta: direction(random) * random.random_range(0.1..5.0),
        },
    },
    Workload {
        name: "capsule_step",
        about: "a standing character swept 8 cm along the floor or 0.6 m down at it",
        radius: RADIUS,
        height: HEIGHT,
        layers: Layers::MOVEMENT,
        query: |from, random| Query {
            from,
            delta: if random.random() { heading(random) * 0.08 } else { Vec3::Y * -0.6 },
        },
    },
    Workload {
        name: "sphere_sweep",
        about: "a projectile 10 cm wide swept 1 to 15 m from a character's eyes, in any direction",
        radius: 0.05,
        height: 0.1,
        layers: Layers::SHOTS,
        query: |centre, random| Query {
            from: centre + TO_EYES,
            delta: direction(random) * random.random_range(1.0..15.0),
        },
    },
];

impl Workload {
    pub(super) fn shape(&self) -> Capsule {
        Capsule::upright(self.radius, self.height)
    }

    /// Walkers roam from the spawns, and take turns to make a query.
    pub(super) fn queries(&self, level: &Level, count: usize) -> Vec<Query> {
        /// As many as fill a server, so that no query finds the one before still in the cache.
        const WALKERS: usize = 64;

        let mut random = Pcg64Mcg::seed_from_u64(1);
        let spawns = level.spawns().iter().cycle().take(WALKERS);
        let mut walkers: Vec<_> =
            spawns.map(|at| at.feet + Vec3::Y * (HEIGHT / 2.0 + SKIN)).collect();
        let query = |turn: usize| {
            let walker = &mut walkers[turn % WALKERS];
            *walker = hop(level, *walker, &mut random).unwrap_or(*walker);
            (self.query)(*walker, &mut random)
        };
        (0..count).map(query).collect()
    }
}

/// Jumps, moves a few metres and lands. `None` if there is no floor to land on.
fn hop(level: &Level, centre: Position, random: &mut Pcg64Mcg) -> Option<Position> {
    let body = Capsule::upright(RADIUS, HEIGHT);
    let advance =
        |from: Position, delta: Vec3| match level.sweep(body, from, delta, Layers::MOVEMENT) {
            Some(hit) => (from + (delta * hit.fraction + hit.normal * SKIN), hit.normal),
            None => (from + delta, Vec3::ZERO),
        };
    let (top, _) = advance(centre, Vec3::Y * 1.2);
    let (across, _) = advance(top, heading(random) * random.random_range(0.0..6.0));
    let (landing, floor) = advance(across, Vec3::Y * -3.0);
    let clear = level.penetration(body, landing, Layers::ALL) == 0.0;
    (floor.y > 0.7 && clear).then_some(landing)
}

pub fn heading(random: &mut Pcg64Mcg) -> Vec3 {
    let (x, z) = random.random_range(0.0..TAU).sin_cos();
    Vec3::new(x, 0.0, z)
}

/// Even over the sphere.
fn direction(random: &mut Pcg64Mcg) -> Vec3 {
    let rise: f32 = random.random_range(-1.0..1.0);
    heading(random) * (1.0 - rise * rise).sqrt() + Vec3::Y * rise
}
