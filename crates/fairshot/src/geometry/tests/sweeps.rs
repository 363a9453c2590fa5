//! One shape against one obstacle.

use super::oracle::Oracle;
use super::random::Random;
use crate::geometry::{Capsule, Contact, Hull, Sweep, cuboid};
use crate::geometry::{sweep_box, sweep_capsule, sweep_triangle};
use crate::math::Vec3;

const CASES: usize = 3000;

/// Runs a check on aligned and free cases in turn, and makes sure that they reach every outcome.
fn check_cases(seed: u64, check: impl Fn(&mut Random, bool, &Sweep) -> Option<Contact>) {
    let mut random = Random::new(seed);
    let [mut missed, mut stuck, mut stopped] = [0; 3];
    for case in 0..CASES {
        let sweep = random.sweep(case % 2 == 0);
        if sweep.delta != Vec3::ZERO {
            match check(&mut random, case % 2 == 0, &sweep) {
                None => missed += 1,
                Some(Contact { fraction: 0.0, .. }) => stuck += 1,
                Some(_) => stopped += 1,
            }
        }
    }
    assert!(missed.min(stuck).min(stopped) > CASES / 50, "{missed} {stuck} {stopped}");
}

fn box_corners(half: Vec3) -> [Vec3; 8] {
    cuboid::vertices(half.into()).map(|corner| corner.to_f32())
}

#[test]
fn sweeps_at_triangles_match_brute_force() {
    check_cases(1, |random, aligned, sweep| {
        let corners = [(); 3].map(|()| random.point(2.0, aligned));
        let found = sweep_triangle(&corners, sweep);
        Oracle::new(&corners, 0.0, sweep.shape).check_sweep(sweep, found);
        found
    });
}

#[test]
fn sweeps_at_triangles_with_no_area_match_brute_force() {
    check_cases(2, |random, aligned, sweep| {
        let (from, step) = (random.aligned(1.0), random.aligned(1.0));
        let corners = [(); 3].map(|()| from + step * (random.below(3) as f32 - 1.0));
        let sweep = Sweep { shape: Capsule::new(0.75, random.point(1.0, aligned)), ..*sweep };
        let found = sweep_triangle(&corners, &sweep);
        Oracle::new(&corners, 0.0, sweep.shape).check_sweep(&sweep, found);
        found
    });
}

#[test]
fn sweeps_at_boxes_match_brute_force() {
    check_cases(3, |random, aligned, sweep| {
        let half = random.point(1.0, aligned).abs().highest(Vec3::splat(0.125));
        let found = sweep_box(half, sweep);
        Oracle::new(&box_corners(half), 0.0, sweep.shape).check_sweep(sweep, found);
        assert_eq!(Hull::cuboid(half).sweep(sweep), found);
        found
    });
}

#[test]
fn sweeps_at_capsules_match_brute_force() {
    check_cases(4, |random, aligned, sweep| {
        let parallel = random.below(4) == 0;
        let axis = if parallel { sweep.shape.half_axis * 0.7 } else { random.point(1.0, aligned) };
        let found = sweep_capsule(Capsule::new(0.5, axis), sweep);
        Oracle::new(&[-axis, axis], 0.5, sweep.shape).check_sweep(sweep, found);
        found
    });
}

#[test]
fn sweeps_and_overlaps_at_hulls_match_brute_force() {
    check_cases(5, |random, aligned, sweep| {
        let (points, hull) = random.hull(aligned);
        let oracle = Oracle::new(&points, 0.0, sweep.shape);
        for centre in [sweep.start, sweep.start * 0.25] {
            oracle.check_overlap(centre, hull.overlap(sweep.shape, centre));
        }
        let found = hull.sweep(sweep);
        oracle.check_sweep(sweep, found);
        found
    });
}

#[test]
fn small_targets_at_the_end_of_long_sweeps_match_brute_force() {
    let mut random = Random::new(6);
    let mut hits = 0;
    for case in 0..600 {
        let start = random.direction() * 1900.0;
        let shape = [Capsule::POINT, Capsule::sphere(0.005)][case % 2];
        let sweep = Sweep { shape, start, delta: (random.vector(0.1) - start) * 1.05 };
        let (half, corners) = (Vec3::splat(0.05), [(); 3].map(|()| random.vector(0.2)));
        for (points, rounding, found) in [
            (&box_corners(half)[..], 0.0, sweep_box(half, &sweep)),
            (&[-half, half], 0.03, sweep_capsule(Capsule::new(0.03, half), &sweep)),
            (&corners, 0.0, sweep_triangle(&corners, &sweep)),
        ] {
            Oracle::new(points, rounding, shape).check_sweep(&sweep, found);
            hits += usize::from(found.is_some());
        }
    }
    assert!((300..1500).contains(&hits), "{hits}");
}

#[test]
fn a_landing_on_a_slope_32_km_wide_is_right_to_a_micrometre() {
    let slope =
        [(-16e3, -16e3), (16e3, -16e3), (0.0, 16e3)].map(|(x, z)| Vec3::new(x, x * 0.75, z));
    let delta = Vec3::new(0.0, -1.0, 0.0);
    let fall = Sweep { shape: Capsule::upright(0.5, 2.0), start: Vec3::new(1.0, 2.0, 7.0), delta };
    // The lower sphere rests 0.5 / 0.8 above the slope, which is 0.75 high here.
    let expected = 1.5 - 0.625 - 0.75;
    let wedge = Hull::from_points(&[&slope[..], &[Vec3::new(0.0, -9e3, 0.0)]].concat()).unwrap();
    for found in [sweep_triangle(&slope, &fall), wedge.sweep(&fall)] {
        let found = found.unwrap();
        assert!((found.fraction - expected).abs() < 1e-6, "{found:?}");
        assert!((found.normal - Vec3::new(-0.6, 0.8, 0.0)).length() < 1e-6, "{found:?}");
    }
}

#[test]
fn a_shape_in_contact_is_stopped_only_when_it_moves_further_in() {
    let floor = [Vec3::new(-4.0, 1.0, -4.0), Vec3::new(0.0, 1.0, 4.0), Vec3::new(4.0, 1.0, -4.0)];
    let standing = Capsule::upright(0.5, 2.0);
    for (shape, height) in [(standing, 2.0), (standing, 1.9), (Capsule::POINT, 1.0)] {
        for (rise, expected) in [(-0.1, Some((0.0, Vec3::Y))), (0.0, None), (0.1, None)] {
            let sweep = Sweep { shape, start: Vec3::Y * height, delta: Vec3::new(0.5, rise, 0.0) };
            for found in [
                sweep_triangle(&floor, &sweep),
                sweep_box(Vec3::splat(1.0), &sweep),
                sweep_capsule(Capsule::new(1.0, Vec3::X), &sweep),
            ] {
                assert_eq!(found.map(|hit| (hit.fraction, hit.normal)), expected, "{sweep:?}");
            }
        }
    }
}

#[test]
fn sweeps_that_go_nowhere_or_are_not_finite_hit_nothing() {
    let good = Sweep { shape: Capsule::sphere(0.5), start: Vec3::Y * 0.25, delta: -Vec3::Y };
    let hits = |sweep: &Sweep| {
        let triangle = sweep_triangle(&[Vec3::X, -Vec3::X, Vec3::Z], sweep);
        let solids = [sweep_box(Vec3::splat(0.3), sweep), sweep_capsule(good.shape, sweep)];
        solids.into_iter().flatten().chain(triangle).count()
    };
    assert_eq!(hits(&good), 3);
    assert_eq!(hits(&Sweep { delta: Vec3::ZERO, ..good }), 0);
    assert_eq!(hits(&Sweep { shape: Capsule::POINT, delta: Vec3::ZERO, ..good }), 0);
    for bad in [f32::NAN, f32::INFINITY] {
        let vector = Vec3::new(0.0, -bad, 0.0);
        assert_eq!(hits(&Sweep { start: vector, ..good }), 0);
        assert_eq!(hits(&Sweep { delta: vector, ..good }), 0);
        assert_eq!(hits(&Sweep { shape: Capsule::sphere(bad), ..good }), 0);
        assert_eq!(hits(&Sweep { shape: Capsule::new(0.5, vector), ..good }), 0);
    }
}
