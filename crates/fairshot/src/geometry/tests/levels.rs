//! Queries through the tree.

use super::oracle::{Oracle, corners};
use super::random::Random;
use crate::geometry::{Capsule, Hull, Layers, Nearby, Primitive, StaticGeometry, Surface, Sweep};
use crate::geometry::{PrimitiveRef, Vicinity, sweep_triangle};
use crate::math::{Position, Vec3, max, min};

fn places() -> [Position; 3] {
    [[0.0; 3], [4000.1, -300.0, -4000.7], [-15_900.0, 15_900.3, 15_900.9]].map(Position::from)
}

fn ray(start: Vec3, delta: Vec3) -> Sweep {
    Sweep { shape: Capsule::POINT, start, delta }
}

/// Triangles and hulls strewn through 16 m, tagged in order, a third of them only for movement.
fn clutter(origin: Position) -> StaticGeometry {
    let mut random = Random::new(1);
    let piece = |tag: u32| {
        let aligned = random.below(2) == 0;
        let anchor = origin + random.point(8.0, aligned);
        let primitive = match random.below(2) {
            0 => Primitive::Hull { anchor, hull: random.hull(aligned).1 },
            _ => Primitive::Triangle([(); 3].map(|()| anchor + random.point(2.0, aligned))),
        };
        let layers = if tag.is_multiple_of(3) { Layers::MOVEMENT } else { Layers::SOLID };
        (primitive, Surface::new(layers).with_tag(tag))
    };
    StaticGeometry::new((0..400).map(piece).collect())
}

/// On a coarse grid, so that moving it into a hull's frame is exact.
fn sweep_in_clutter(random: &mut Random, aligned: bool) -> Sweep {
    let start = (Position::ORIGIN + random.point(8.0, aligned)) - Position::ORIGIN;
    Sweep { start, ..random.sweep(aligned) }
}

#[test]
fn the_tree_finds_what_testing_every_primitive_finds() {
    let (mut random, mut hits) = (Random::new(2), 0);
    for origin in places() {
        let level = clutter(origin);
        for case in 0..1000 {
            let sweep = sweep_in_clutter(&mut random, case % 2 == 0);
            let solid = level.primitives().filter(|(_, surface)| surface.layers == Layers::SOLID);
            let contacts = solid.filter_map(|(primitive, surface)| {
                let contact = match primitive {
                    PrimitiveRef::Triangle(at) => sweep_triangle(&at.map(|at| at - origin), &sweep),
                    PrimitiveRef::Hull { anchor, hull } => {
                        hull.sweep(&Sweep { start: sweep.start + (origin - anchor), ..sweep })
                    }
                    PrimitiveRef::Turned { .. } => unreachable!(),
                };
                Some((contact?.fraction, surface))
            });
            let contacts: Vec<_> = contacts.collect();
            let found = level.sweep(origin, &sweep, Layers::SHOTS);
            let found = found.map(|(contact, surface)| (contact.fraction, surface));
            let first = contacts.iter().map(|contact| contact.0).reduce(min);
            assert_eq!(found.map(|found| found.0), first, "{sweep:?}");
            assert!(found.is_none_or(|found| contacts.contains(&found)), "{sweep:?}");
            hits += usize::from(found.is_some());
        }
    }
    assert!((600..2400).contains(&hits), "{hits}");
}

#[test]
fn the_deepest_overlap_matches_brute_force() {
    let (mut random, mut overlaps) = (Random::new(3), 0);
    let origin = places()[1];
    let level = clutter(origin);
    for case in 0..300 {
        let Sweep { shape, start, .. } = sweep_in_clutter(&mut random, case % 2 == 0);
        let depths = level.primitives().filter_map(|(primitive, _)| {
            let points: Vec<Vec3> =
                corners(primitive, origin).iter().map(|&at| at - start).collect();
            let near = points.iter().any(|point| point.length() < 5.0);
            near.then(|| -Oracle::new(&points, 0.0, shape).clearance(Vec3::ZERO.into()) as f32)
        });
        let found = level.overlap(origin, shape, start, Layers::ALL);
        let error = found.map_or(0.0, |found| found.depth) - depths.fold(0.0, max);
        assert!(error.abs() < 1e-4, "{shape:?} at {start:?} is off by {error}");
        overlaps += usize::from(found.is_some());
    }
    assert!((60..240).contains(&overlaps), "{overlaps}");
}

#[test]
fn answers_have_the_same_bits_anywhere() {
    let mut random = Random::new(4);
    let levels = places().map(|origin| (origin, clutter(origin)));
    for case in 0..3000 {
        let sweep @ Sweep { shape, start, .. } = sweep_in_clutter(&mut random, case % 2 == 0);
        let (home, level) = &levels[0];
        let hit = level.sweep(*home, &sweep, Layers::SHOTS);
        let overlap = level.overlap(*home, shape, start, Layers::SHOTS);
        for (origin, level) in &levels {
            assert_eq!(level.sweep(*origin, &sweep, Layers::SHOTS), hit);
            assert_eq!(level.overlap(*origin, shape, start, Layers::SHOTS), overlap);
        }
    }
}

#[test]
fn a_vicinity_gives_the_answers_of_the_tree() {
    let (mut random, mut vicinity) = (Random::new(9), Vicinity::default());
    let (mut hits, mut open) = (0, 0);
    for origin in places() {
        let level = clutter(origin);
        for case in 0..3000 {
            let sweep @ Sweep { shape, start, delta } =
                sweep_in_clutter(&mut random, case % 2 == 0);
            if shape == Capsule::POINT {
                continue;
            }
            // Some of these ranges are too short for the queries, and some hold too much to list.
            let centre = start + random.vector(0.2) * (case % 3) as f32;
            vicinity.survey(&level, origin, (shape, centre), random.between(0.0, 6.0));
            let hit = level.sweep(origin, &sweep, Layers::MOVEMENT).map(|(contact, _)| contact);
            assert_eq!(vicinity.sweep(&level, &sweep), hit, "{sweep:?}");
            let overlap = |at| level.overlap(origin, shape, at, Layers::MOVEMENT);
            assert_eq!(vicinity.overlap(&level, shape, start), overlap(start));
            hits += usize::from(hit.is_some());

            let stroll = Sweep { shape, start: centre, delta: delta.flat() };
            if vicinity.is_open(stroll.delta) {
                assert_eq!(level.sweep(origin, &stroll, Layers::MOVEMENT), None);
                assert_eq!(overlap(centre), None);
                open += 1;
            }
        }
    }
    assert!(hits > 1000 && open > 300, "{hits} hits and {open} open moves");
}

#[test]
fn a_gather_lists_what_is_in_its_box_and_on_its_layers() {
    let crate_at = |tag: u32| {
        let (anchor, hull) = (Position::new(tag.into(), 0.0, 0.0), Hull::cuboid(Vec3::splat(0.25)));
        (
            Primitive::Hull { anchor, hull },
            Surface::new(Layers::custom(tag as u8 % 2)).with_tag(tag),
        )
    };
    let (level, mut nearby) =
        (StaticGeometry::new((0..100).map(crate_at).collect()), Nearby::default());
    let reach = Vec3::splat(4.0);
    level.gather(Position::new(50.0, 0.0, 0.0), -reach, reach, Layers::custom(1), &mut nearby);
    let mut tags: Vec<u32> = nearby.primitives(&level).map(|(_, surface)| surface.tag).collect();
    tags.sort_unstable();
    assert_eq!(tags, [47, 49, 51, 53]);
    let bounds = [[-0.25; 3], [99.25, 0.25, 0.25]].map(Position::from);
    assert_eq!(level.bounds(), Some(bounds));
}

#[test]
fn rays_at_the_corners_and_edges_of_a_closed_mesh_never_leak() {
    let mut random = Random::new(5);
    for origin in places() {
        let points: Vec<Vec3> = (0..200).map(|_| random.direction() * 30.0).collect();
        let hull = Hull::from_points(&points).unwrap();
        let mesh: Vec<_> = PrimitiveRef::Hull { anchor: origin, hull: &hull }.triangles().collect();
        let solid = |&corners| (Primitive::Triangle(corners), Surface::default());
        let level = StaticGeometry::new(mesh.iter().map(solid).collect());
        for [a, b, _] in mesh.iter().map(|corners| corners.map(|at| at - origin)) {
            for target in [a, (a + b) * 0.5, a + (b - a) * random.between(0.0, 1.0)] {
                for start in [Vec3::ZERO, random.aligned(8.0), random.vector(8.0)] {
                    let ray = ray(start, (target - start) * 2.0);
                    assert!(level.sweep(origin, &ray, Layers::ALL).is_some(), "{ray:?}");
                }
            }
        }
    }
}

/// Bricks of 1 m that fill 8 m square below the origin, along these axes.
fn paving(origin: Position, [side, up, back]: [Vec3; 3]) -> StaticGeometry {
    let brick = |at: i32| {
        let mut planes = Vec::new();
        for (axis, low) in [(side, at % 8 - 4), (up, -1), (back, at / 8 - 4)] {
            let normal = <[f32; 3]>::from(axis).map(f64::from);
            let base: f64 = normal.iter().zip(origin.metres()).map(|(a, b)| a * b).sum();
            // Neighbours in a level file agree only to so many digits.
            let low = base + f64::from(low) + 1e-7;
            planes.extend([(normal.map(|part| -part), -low), (normal, low + 1.0 - 2e-7)]);
        }
        let (anchor, hull) = Hull::from_planes(&planes).unwrap();
        (Primitive::Hull { anchor, hull }, Surface::default())
    };
    StaticGeometry::new((0..64).map(brick).collect())
}

fn pavings(random: &mut Random) -> Vec<(Position, [Vec3; 3], StaticGeometry)> {
    let up = random.direction();
    let turns = [[Vec3::X, Vec3::Y, Vec3::Z], [up.perpendiculars().0, up, up.perpendiculars().1]];
    let both = |origin| turns.map(|axes| (origin, axes, paving(origin, axes)));
    places().into_iter().flat_map(both).collect()
}

#[test]
fn rays_down_the_seams_of_flush_hulls_never_leak() {
    let mut random = Random::new(6);
    for (origin, [side, up, back], level) in pavings(&mut random) {
        for _ in 0..300 {
            let Vec3 { x, y: lean, z } = random.aligned(1.0);
            let (target, way) = (side * x * 2.0 + back * z, up + back * lean);
            let hit = level.sweep(origin, &ray(target + way, way * -4.0), Layers::ALL);
            assert!((hit.unwrap().0.fraction - 0.25).abs() < 1e-4, "{hit:?}");
        }
    }
}

#[test]
fn a_capsule_slides_over_flush_hulls_without_catching_and_lands_square_on_their_seams() {
    let mut random = Random::new(7);
    for (origin, [side, up, back], level) in pavings(&mut random) {
        for _ in 0..300 {
            let (shape, Vec3 { x, z, .. }) = (Capsule::new(0.5, up * 0.5), random.aligned(1.0));
            let start = side * x + up + back * z;
            let slide = Sweep { shape, start, delta: random.vector(1.5).along_plane(up) };
            assert_eq!(level.sweep(origin, &slide, Layers::ALL), None);
            let fall = Sweep { shape, start: start + up, delta: up * -2.0 };
            let (landing, _) = level.sweep(origin, &fall, Layers::ALL).unwrap();
            assert!((landing.normal - up).length() < 1e-5, "{landing:?}");
        }
    }
}

#[test]
fn a_level_of_triangles_with_no_area_is_empty() {
    let line = [0.0, 1.0, 3.0].map(|step| Position::new(step, step, 0.0));
    let level = StaticGeometry::new(vec![(Primitive::Triangle(line), Surface::default())]);
    assert_eq!((level.primitives().count(), level.bounds()), (0, None));
    let sweep = Sweep { shape: Capsule::sphere(1.0), start: Vec3::Z * 2.0, delta: Vec3::Z * -4.0 };
    assert_eq!(level.sweep(Position::ORIGIN, &sweep, Layers::ALL), None);
}

#[test]
fn a_hit_on_many_copies_of_a_triangle_goes_to_the_first() {
    let corners = [[-1.0, 0.0, -1.0], [1.0, 0.0, -1.0], [0.0, 0.0, 1.0]].map(Position::from);
    let copy = |tag| (Primitive::Triangle(corners), Surface::default().with_tag(tag));
    let level = StaticGeometry::new((7..5000).map(copy).collect());
    for (shape, x) in
        [(Capsule::POINT, 0.0), (Capsule::sphere(0.5), 0.0), (Capsule::sphere(0.5), 0.7)]
    {
        let sweep = Sweep { shape, start: Vec3::new(x, 1.0, 0.0), delta: Vec3::Y * -2.0 };
        assert_eq!(level.sweep(Position::ORIGIN, &sweep, Layers::ALL).unwrap().1.tag, 7);
    }
}

#[test]
fn a_ray_through_thousands_of_boxes_finds_the_one_triangle_in_its_way() {
    let mut random = Random::new(8);
    let triangle = |corners: [Vec3; 3], tag| {
        let corners = corners.map(|at| Position::ORIGIN + at);
        (Primitive::Triangle(corners), Surface::default().with_tag(tag))
    };
    for _ in 0..3 {
        // Each slat's box holds the whole ray, which leaves more children waiting than fit.
        let slat = |_| {
            let shift = Vec3::X * 2.0 + random.vector(0.5);
            triangle(
                [Vec3::splat(-9.0), Vec3::splat(9.0), Vec3::new(9.0, 8.0, 9.0)]
                    .map(|at| at + shift),
                0,
            )
        };
        let mut primitives: Vec<_> = (0..30_000).map(slat).collect();
        let across =
            [Vec3::new(0.5, -9.0, -9.0), Vec3::new(0.5, 9.0, -9.0), Vec3::new(0.5, 0.0, 9.0)];
        primitives.push(triangle(across.map(|at| at + random.vector(0.2)), 1));
        let (level, mut nearby) = (StaticGeometry::new(primitives), Nearby::default());
        let hit = level.sweep(Position::ORIGIN, &ray(Vec3::ZERO, Vec3::X * 0.8), Layers::ALL);
        assert_eq!(hit.unwrap().1.tag, 1);
        level.gather(Position::ORIGIN, Vec3::ZERO, Vec3::X, Layers::ALL, &mut nearby);
        assert_eq!(nearby.primitives(&level).count(), 30_001);
    }
}
