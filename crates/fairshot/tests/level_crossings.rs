//! The solid stretches along a ray.

use fairshot::geometry::{Capsule, Layers, Surface};
use fairshot::level::{Level, LevelBuilder};
use fairshot::math::{Angle, Position, Quat, Vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

fn builder() -> LevelBuilder {
    let mut builder = Level::builder();
    builder.spawn(Position::new(0.0, 100.0, 0.0), Angle::ZERO);
    builder
}

/// A wall across the x axis.
fn wall(builder: &mut LevelBuilder, [from, to]: [f32; 2], material: u16) {
    let centre = Position::ORIGIN + Vec3::X * ((from + to) / 2.0);
    builder.surface(Surface::default().with_material(material));
    builder.cuboid(centre, Vec3::new((to - from) / 2.0, 2.0, 2.0));
}

/// The same as a closed mesh. The x axis runs through the diagonals of its faces.
fn mesh_wall(into: &mut LevelBuilder, ends: [f32; 2], material: u16) {
    let mut solid = builder();
    wall(&mut solid, ends, material);
    into.surface(Surface::default().with_material(material));
    for corners in solid.build().unwrap().solids().flat_map(|solid| solid.triangles()) {
        into.triangle(corners);
    }
}

/// A triangle across the x axis that faces the origin.
fn sheet(x: f64) -> [Position; 3] {
    [Position::new(x, -1.0, -1.0), Position::new(x, -1.0, 1.0), Position::new(x, 1.0, 0.0)]
}

/// Each stretch of the first 16 m of the x axis, in metres, with its material.
fn along_x(builder: &mut LevelBuilder) -> Vec<(f32, f32, u16)> {
    let level = builder.build().unwrap();
    let crossings = level.crossings(Position::ORIGIN, Vec3::X * 16.0, Layers::SHOTS);
    crossings
        .inspect(|it| assert_eq!(it.exit_normal, Vec3::X))
        .inspect(|it| assert!(it.entry == 0.0 || it.entry_normal == -Vec3::X))
        .map(|it| (it.entry * 16.0, it.exit * 16.0, it.surface.material))
        .collect()
}

#[test]
fn flush_and_nested_walls_give_consecutive_stretches_as_hulls_and_as_meshes() {
    for add in [wall, mesh_wall] {
        let mut level = builder();
        let walls = [[1.0, 2.0], [2.0, 2.5], [4.0, 7.0], [5.0, 6.0], [15.0, 20.0], [21.0, 22.0]];
        (1..).zip(walls).for_each(|(material, ends)| add(&mut level, ends, material));
        let nested = [(4.0, 5.0, 3), (5.0, 6.0, 4), (6.0, 7.0, 3)];
        let expected = [&[(1.0, 2.0, 1), (2.0, 2.5, 2)][..], &nested, &[(15.0, 20.0, 5)]].concat();
        assert_eq!(along_x(&mut level), expected);
    }
}

#[test]
fn ray_that_starts_in_a_hull_crosses_it_from_zero() {
    let mut level = builder();
    wall(&mut level, [-1.0, 1.0], 1);
    wall(&mut level, [-3.0, 0.0], 2);
    assert_eq!(along_x(&mut level), [(0.0, 1.0, 1)]);
}

#[test]
fn triangles_that_close_nothing_are_sheets() {
    let reversed = |[a, b, c]: [Position; 3]| [c, b, a];
    let mut level = builder();
    level.triangle(reversed(sheet(1.0)));
    for x in [2.0, 3.0] {
        level.triangle(sheet(x)).triangle(reversed(sheet(x)));
    }
    level.triangle(sheet(4.0));
    mesh_wall(&mut level, [5.0, 6.0], 1);
    level.surface(Surface::default().with_tag(1)).triangle(reversed(sheet(7.0)));
    let sheet = |x| (x, x, 0);
    let expected = [sheet(1.0), sheet(2.0), sheet(3.0), sheet(4.0), (5.0, 6.0, 1), sheet(7.0)];
    assert_eq!(along_x(&mut level), expected);
}

#[test]
fn stretches_among_jumbled_boxes_hold_just_the_points_that_are_in_one() {
    let mut random = Pcg32::seed_from_u64(1);
    let mut vector = |reach: f32| Vec3::from([(); 3].map(|()| random.random_range(-reach..reach)));
    let (mut level, middle) = (builder(), Position::new(4000.0, 0.0, -4000.0));
    for _ in 0..60 {
        let turn =
            Quat::from_axis_angle(vector(1.0).normalized().unwrap(), Angle::from_radians(1.0));
        level.rotated_cuboid(middle + vector(6.0), vector(1.0) + Vec3::splat(1.05), turn);
    }
    let (level, mut solid) = (level.build().unwrap(), 0);
    for _ in 0..300 {
        let (from, delta) = (middle + vector(8.0), vector(12.0));
        let crossings: Vec<_> = level.crossings(from, delta, Layers::SHOTS).collect();
        assert!(crossings.windows(2).all(|pair| pair[0].exit <= pair[1].entry));
        let first = level.cast_ray(from, delta, Layers::SHOTS).map_or(2.0, |hit| hit.fraction);
        assert!((crossings.first().map_or(2.0, |it| it.entry) - first).abs() < 1e-6);
        for fraction in (0..100).map(|step| step as f32 / 100.0) {
            const RADIUS: f32 = 0.002;
            let point = from + delta * fraction;
            let depth = level.penetration(Capsule::sphere(RADIUS), point, Layers::SHOTS);
            let is_crossed = crossings.iter().any(|it| (it.entry..=it.exit).contains(&fraction));
            assert!(if is_crossed { depth > 0.0 } else { depth < 2.0 * RADIUS });
            solid += usize::from(is_crossed);
        }
    }
    assert!(solid > 1000);
}

#[test]
fn crossing_a_level_allocates_nothing() {
    let level = Level::arena();
    let counted = allocation_counter::measure(|| {
        let from = Position::new(-40.0, 1.0, 0.5);
        assert!(level.crossings(from, Vec3::X * 80.0, Layers::SHOTS).count() >= 2);
    });
    assert_eq!(counted.count_total, 0);
}
