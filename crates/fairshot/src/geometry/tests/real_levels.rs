//! Sweeps on levels as their makers saved them, slivers and all.

use super::oracle::{Oracle, at, corners};
use super::random::Random;
use crate::geometry::vec3d::{Vec3d, min};
use crate::geometry::{Capsule, Layers, Sweep};
use crate::level::Level;
use crate::math::Vec3;

/// In metres. The oracle is given each brush's corners in `f32`.
const CLOSE: f64 = 1e-4;

/// Bounces a shape about a level, checking that each flight is free and ends on a surface.
fn bounce(level: &Level, shape: Capsule, random: &mut Random) -> usize {
    let (geometry, mut hits) = (level.geometry(), 0);
    for spawn in level.spawns().iter().take(8) {
        let mut origin = spawn.feet + Vec3::Y * 0.9;
        for _ in 0..25 {
            let delta = random.direction() * random.between(0.1, 5.0);
            let sweep = Sweep { shape, start: Vec3::ZERO, delta };
            let hit = geometry.sweep(origin, &sweep, Layers::MOVEMENT).map(|(hit, _)| hit);
            let fraction = hit.map_or(1.0, |hit| hit.fraction.into());
            let (stop, mut at_stop) = (at(&sweep, fraction), f64::MAX);
            let [low, high] = Vec3d::bounds([Vec3d::ZERO, stop]);
            let reach = Vec3d::from(shape.half_extents() + Vec3::splat(0.01));
            for (primitive, surface) in geometry.primitives() {
                let points = corners(primitive, origin);
                let [from, to] = Vec3d::bounds(points.iter().map(|&point| point.into()));
                let gaps = [(from - high - reach).to_array(), (low - reach - to).to_array()];
                let near = gaps.as_flattened().iter().all(|&gap| gap < 0.0);
                if near && surface.layers.intersects(Layers::MOVEMENT) {
                    let oracle = Oracle::new(&points, 0.0, shape);
                    let least = oracle.least_clearance(&sweep, fraction);
                    assert!(least > -CLOSE, "{sweep:?} from {origin:?} went in by {least}");
                    at_stop = min(at_stop, oracle.clearance(stop));
                }
            }
            let Some(hit) = hit else { continue };
            assert!(at_stop < CLOSE, "{sweep:?} from {origin:?} stopped {at_stop} short");
            hits += 1;
            let next = origin + (delta * hit.fraction + hit.normal * 0.002);
            if geometry.overlap(next, shape, Vec3::ZERO, Layers::MOVEMENT).is_none() {
                origin = next;
            }
        }
    }
    hits
}

#[test]
#[ignore = "needs the shared data"]
fn sweeps_on_real_levels_match_brute_force() {
    let data = std::env::var("FAIRSHOT_DATA").expect("FAIRSHOT_DATA names the data folder");
    let mut random = Random::new(1);
    for file in ["gltf/zdm2.glb", "maps/lqdm7.map", "maps/lqdm6.map"] {
        let level = Level::load(format!("{data}/{file}")).unwrap();
        for shape in [Capsule::upright(0.4, 1.75), Capsule::sphere(0.05)] {
            let hits = bounce(&level, shape, &mut random);
            assert!(hits > 50, "only {hits} hits on {file}");
        }
    }
}
