//! Making hulls.

use super::random::Random;
use crate::geometry::vec3d::Vec3d;
use crate::geometry::{Hull, HullError};
use crate::math::{Position, Vec3};

type Planes = Vec<([f64; 3], f64)>;

fn counts(hull: &Hull) -> [usize; 3] {
    [hull.vertices().len(), hull.edges().len(), hull.faces().len()]
}

/// Checks that a hull is closed and convex, and that its parts agree.
fn check_sound(hull: &Hull) {
    let [vertices, edges, faces] = counts(hull);
    assert_eq!(vertices + faces, edges + 2);
    let faces: Vec<_> = hull.faces().collect();
    for face in &faces {
        let height = |vertex: Vec3| face.normal.dot(vertex) - face.distance;
        assert!(hull.vertices().all(|vertex| height(vertex) < 2e-5));
        assert!(face.vertices.iter().all(|&at| height(hull.vertex(at)).abs() < 2e-5));
    }
    for edge in hull.edges() {
        let [from, to] = edge.vertices;
        for (face, side) in edge.faces.into_iter().zip([[from, to], [to, from]]) {
            let around = faces[usize::from(face)].vertices;
            assert!([around, around].concat().windows(2).any(|pair| pair == side));
        }
    }
    let volume: f32 = hull.triangles().map(|[a, b, c]| a.cross(b).dot(c)).sum();
    assert!(volume > 0.0);
}

fn cube_planes(centre: [f64; 3]) -> Planes {
    let normals = [Vec3d::X, Vec3d::Y, Vec3d::Z].into_iter().flat_map(|axis| [axis, -axis]);
    normals.map(|normal| (normal.to_array(), normal.dot(centre.into()) + 1.0)).collect()
}

#[test]
fn a_cuboid_is_sound() {
    check_sound(&Hull::cuboid(Vec3::new(1.0, 2.0, 3.0)));
}

#[test]
fn a_hull_of_points_reaches_as_far_as_they_do_in_every_direction() {
    let mut random = Random::new(1);
    for case in 0..400 {
        let count = if case < 12 { 256 } else { 12 + random.below(30) };
        let point = |_| match case % 4 {
            0 => random.vector(2.0),
            1 => random.aligned(2.0),
            2 => random.direction(),
            _ => random.aligned(2.0) + random.vector(4e-6),
        };
        let points: Vec<Vec3> = (0..count).map(point).collect();
        let hull = Hull::from_points(&points).unwrap();
        check_sound(&hull);
        let vertices: Vec<Vec3> = hull.vertices().collect();
        for _ in 0..20 {
            let way = random.direction();
            let reach = |of: &[Vec3]| of.iter().map(|at| at.dot(way)).reduce(crate::math::max);
            let error = reach(&points).unwrap() - reach(&vertices).unwrap();
            assert!(error.abs() < 1e-4, "{error} in case {case}");
        }
    }
}

#[test]
fn a_turned_box_of_points_has_six_faces() {
    let mut random = Random::new(2);
    for _ in 0..200 {
        let up = random.direction();
        let (side, back) = up.perpendiculars();
        let point = |at: i32| {
            let [x, y, z] = [at % 3, at / 3 % 3, at / 9].map(|step| (step - 1) as f32);
            side * x + up * y * 0.5 + back * z * 2.0
        };
        let hull = Hull::from_points(&(0..27).map(point).collect::<Vec<_>>()).unwrap();
        assert_eq!(counts(&hull), [8, 12, 6]);
    }
}

#[test]
fn repeated_and_idle_planes_are_dropped_in_any_order_and_place() {
    let mut random = Random::new(3);
    for centre in [[0.0; 3], [4000.0, -250.0, 16_000.0]].into_iter().cycle().take(100) {
        let mut planes = [cube_planes(centre), cube_planes(centre)].concat();
        for (normal, reach) in [([1.0, 1.0, 0.0], 2.0), ([1.0; 3], 3.0), ([0.0, 1.0, 0.0], 5.0)] {
            planes.push((normal, Vec3d::from(normal).dot(centre.into()) + reach));
        }
        for last in 1..planes.len() {
            planes.swap(last, random.below(last + 1));
        }
        let (anchor, hull) = Hull::from_planes(&planes).unwrap();
        assert_eq!((anchor, counts(&hull)), (Position::from(centre), [8, 12, 6]));
        assert!(hull.vertices().all(|vertex| vertex.abs() == Vec3::splat(1.0)));
        check_sound(&hull);
    }
}

#[test]
fn planes_that_nearly_meet_in_a_point_make_a_sound_cone() {
    let mut random = Random::new(4);
    for case in 0..200 {
        let (sides, wobble) = (3 + random.below(60), [1e-7, 1e-6, 1e-5, 1e-4][case % 4]);
        let side = |side: usize| {
            let (sin, cos) = libm::sincos(std::f64::consts::TAU * side as f64 / sides as f64);
            ([sin, 0.5, cos], f64::from(random.between(-wobble, wobble)))
        };
        let planes: Planes = (0..sides).map(side).chain([([0.0, -1.0, 0.0], 2.0)]).collect();
        let (_, hull) = Hull::from_planes(&planes).unwrap();
        assert_eq!(hull.faces().len(), sides + 1);
        check_sound(&hull);
    }
}

#[test]
fn planes_that_hold_no_solid_are_refused_by_cause() {
    let cube = cube_planes([0.0; 3]);
    let with = |plane| Hull::from_planes(&[&cube[..], &[plane]].concat()).err();
    assert_eq!(with(([0.0, 1.0, 0.0], -2.0)), Some(HullError::Empty));
    assert_eq!(with(([0.0, 1.0, 0.0], -1.0)), Some(HullError::Flat));
    assert_eq!(with(([0.0; 3], 1.0)), Some(HullError::NotFinite));
    assert_eq!(with(([0.0, 1.0, 0.0], f64::NAN)), Some(HullError::NotFinite));
    assert_eq!(Hull::from_planes(&cube[1..]).err(), Some(HullError::Unbounded));
    assert_eq!(Hull::from_planes(&[]).err(), Some(HullError::Unbounded));
    assert_eq!(Hull::from_planes(&[cube[0]; 257]).err(), Some(HullError::TooComplex(257)));
}

#[test]
fn points_that_hold_no_solid_are_refused_by_cause() {
    let tilted = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::splat(1.0 / 3.0)];
    assert_eq!(Hull::from_points(&tilted), Err(HullError::Flat));
    assert_eq!(Hull::from_points(&[Vec3::ZERO; 5]), Err(HullError::Flat));
    assert_eq!(Hull::from_points(&[]), Err(HullError::Empty));
    assert_eq!(Hull::from_points(&[Vec3::splat(f32::NAN); 4]), Err(HullError::NotFinite));
    assert_eq!(Hull::from_points(&[Vec3::X; 257]), Err(HullError::TooComplex(257)));
}
