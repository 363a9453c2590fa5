//! Terrain and instances, against the same primitives stored one by one.

use super::random::Random;
use crate::geometry::{
    Capsule, Ground, HOLE, Heightfield, Hull, Instance, Layers, Nearby, Parts, Placement,
    Primitive, PrimitiveRef, StaticGeometry, Surface, Sweep, Vicinity, sweep_triangle,
};
use crate::math::{Angle, Position, Quat, Vec3, min};

const FAR: [f64; 3] = [4000.1, -300.0, -15_000.7];

/// Rough ground about `origin`, with level shelves, holes and cells that stop only movement.
fn hills(origin: Position, cells @ [columns, rows]: [u32; 2]) -> Heightfield {
    let mut random = Random::new(1);
    let height = |at: u32| {
        let wave = libm::sinf((at % (columns + 1)) as f32 * 0.4) * 20_000.0 + 30_000.0;
        (wave as u16 + random.below(9000) as u16).min(45_000)
    };
    let heights = (0..(columns + 1) * (rows + 1)).map(height).collect();
    let paint = (0..columns * rows).map(|_| [HOLE, 1, 0, 0, 0, 0][random.below(6)]).collect();
    let surfaces = vec![Surface::default(), Surface::new(Layers::MOVEMENT).with_material(1)];
    let ground = Ground { cells, size: [70_001, 20_000, 66_003], heights, paint, surfaces };
    Heightfield::new(origin + Vec3::new(-8.0, -2.5, -8.0), ground)
}

fn strewn(origin: Position, mut piece: impl FnMut(&mut Random) -> Primitive) -> Parts {
    let mut random = Random::new(2);
    let mut prefab = |_| {
        let surface = |tag| Surface::new([Layers::MOVEMENT, Layers::SOLID][tag as usize % 2]);
        StaticGeometry::new((0..12).map(|tag| (piece(&mut random), surface(tag))).collect())
    };
    let prefabs = (0..3).map(&mut prefab).collect();
    let instance = |index: u32| {
        let turn = Angle::from_degrees(45.0 * index as f32);
        let axis = if index.is_multiple_of(3) { Vec3::Y } else { random.direction() };
        let placement =
            Placement::new(origin + random.vector(7.0), Quat::from_axis_angle(axis, turn));
        Instance { prefab: index % 3, placement }
    };
    Parts { terrains: Vec::new(), prefabs, instances: (0..20).map(instance).collect() }
}

fn loose_triangle(random: &mut Random) -> Primitive {
    Primitive::Triangle([(); 3].map(|()| Position::ORIGIN + random.vector(2.0)))
}

fn loose_hull(random: &mut Random) -> Primitive {
    Primitive::Hull { anchor: Position::ORIGIN + random.vector(2.0), hull: random.hull(false).1 }
}

fn of_parts(parts: Parts) -> StaticGeometry {
    StaticGeometry::new(Vec::new()).with_parts(parts)
}

/// Tiles of several shapes, and instances of meshes.
fn meshes(origin: Position) -> [StaticGeometry; 5] {
    let tile = |cells| Parts { terrains: vec![hills(origin, cells)], ..Parts::default() };
    let terrains = vec![hills(origin, [5, 3]), hills(origin + Vec3::Y, [4, 4])];
    let mixed = Parts { terrains, ..strewn(origin, loose_triangle) };
    [tile([37, 21]), tile([16, 16]), tile([1, 1]), tile([2, 50]), mixed].map(of_parts)
}

fn flattened(level: &StaticGeometry, origin: Position) -> StaticGeometry {
    let own = |(primitive, surface)| match primitive {
        PrimitiveRef::Triangle(corners) => (Primitive::Triangle(corners), surface),
        PrimitiveRef::Turned { anchor, hull, placement } => {
            let place = |at| placement.rotation * (anchor - Position::ORIGIN + at);
            let points = hull.vertices().map(|at| place(at) + (placement.position - origin));
            let hull = Hull::from_points(&points.collect::<Vec<_>>()).unwrap();
            (Primitive::Hull { anchor: origin, hull }, surface)
        }
        PrimitiveRef::Hull { .. } => unreachable!(),
    };
    StaticGeometry::new(level.primitives().map(own).collect())
}

fn sweep_nearby(random: &mut Random, case: usize) -> Sweep {
    let aligned = case.is_multiple_of(2);
    let start = (Position::ORIGIN + random.point(9.0, aligned)) - Position::ORIGIN;
    Sweep { start: Vec3::new(start.x, start.y / 3.0, start.z), ..random.sweep(aligned) }
}

#[test]
fn terrain_and_placed_meshes_answer_to_the_bit_as_their_triangles_do_anywhere() {
    let (mut random, mut hits) = (Random::new(3), 0);
    let levels = meshes(FAR.into()).into_iter().zip(meshes(Position::ORIGIN));
    for (far, home) in levels {
        let plain = flattened(&home, Position::ORIGIN);
        for case in 0..3000 {
            let sweep @ Sweep { shape, start, .. } = sweep_nearby(&mut random, case);
            let hit = plain.sweep(Position::ORIGIN, &sweep, Layers::SHOTS);
            let overlap = plain.overlap(Position::ORIGIN, shape, start, Layers::SHOTS);
            for (level, origin) in [(&far, FAR.into()), (&home, Position::ORIGIN)] {
                assert_eq!(level.sweep(origin, &sweep, Layers::SHOTS), hit, "{sweep:?}");
                assert_eq!(level.overlap(origin, shape, start, Layers::SHOTS), overlap);
            }
            hits += usize::from(hit.is_some());
        }
    }
    assert!(hits > 2000, "{hits}");
}

#[test]
fn long_rays_meet_the_terrain_where_testing_every_triangle_does() {
    let (mut random, origin, mut hits) = (Random::new(4), Position::from(FAR), 0);
    let [level, ..] = meshes(origin);
    for _ in 0..400 {
        let away = random.direction() * [10.0, 4000.0][random.below(2)];
        let start = random.vector(2.0) + away;
        let sweep = Sweep { shape: Capsule::POINT, start, delta: away * -2.0 };
        let each = level.primitives().filter_map(|(primitive, _)| {
            let corners = primitive.triangles().next()?.map(|corner| corner - origin);
            Some(sweep_triangle(&corners, &sweep)?.fraction)
        });
        let found = level.sweep(origin, &sweep, Layers::ALL).map(|(hit, _)| hit.fraction);
        assert_eq!(found, each.reduce(min), "{sweep:?}");
        hits += usize::from(found.is_some());
    }
    assert!(hits > 200, "{hits}");
}

#[test]
fn placed_hulls_answer_as_hulls_made_in_place_do() {
    let (mut random, origin, mut hits) = (Random::new(5), Position::from(FAR), 0);
    let level = of_parts(strewn(origin, loose_hull));
    let plain = flattened(&level, origin);
    for _ in 0..3000 {
        let sweep @ Sweep { shape, start, delta } = sweep_nearby(&mut random, 1);
        let both = [&level, &plain];
        let overlaps = both.map(|it| it.overlap(origin, shape, start, Layers::SHOTS));
        let [found, expected] = overlaps.map(|overlap| overlap.map_or(0.0, |it| it.depth));
        assert!((found - expected).abs() < 1e-4, "{sweep:?}");
        match both.map(|it| Some(it.sweep(origin, &sweep, Layers::SHOTS)?.0)) {
            [Some(found), Some(expected)] if expected.fraction > 0.0 => {
                assert!((found.fraction - expected.fraction).abs() * delta.length() < 1e-3);
                assert!((found.point - expected.point).length() < 1e-2, "{sweep:?}");
                assert!(found.normal.dot(expected.normal) > 0.99, "{sweep:?}");
                hits += 1;
            }
            [found, expected] => assert_eq!(found.is_some(), expected.is_some(), "{sweep:?}"),
        }
    }
    assert!(hits > 300, "{hits}");
}

#[test]
fn surveys_and_gathers_miss_nothing_of_the_parts() {
    let (mut random, origin, mut hits) = (Random::new(6), Position::from(FAR), 0);
    let (mut vicinity, mut nearby) = (Vicinity::default(), Nearby::default());
    for level in meshes(origin).into_iter().chain([of_parts(strewn(origin, loose_hull))]) {
        for case in 0..500 {
            let (shape, start) =
                (Capsule::upright(0.4, 1.75), sweep_nearby(&mut random, case).start);
            let sweep = Sweep { shape, start, delta: random.vector(0.3) };
            vicinity.survey(&level, origin, (shape, start), 0.6);
            let hit = level.sweep(origin, &sweep, Layers::MOVEMENT).map(|(hit, _)| hit);
            assert_eq!(vicinity.sweep(&level, &sweep), hit);
            hits += usize::from(hit.is_some());

            let half = shape.half_extents();
            level.gather(origin, start - half, start + half, Layers::ALL, &mut nearby);
            let touching = |(primitive, _): &(PrimitiveRef, Surface)| {
                let (piece, at) = primitive.piece(origin);
                let back = primitive.rotation().unwrap_or_default().inverse();
                let shape = Capsule::new(shape.radius, back * shape.half_axis);
                piece.overlap(shape, back * (start - at)).is_some()
            };
            let count = nearby.primitives(&level).filter(touching).count();
            assert_eq!(count, level.primitives().filter(touching).count());
            assert_eq!(count > 0, level.overlap(origin, shape, start, Layers::ALL).is_some());
        }
    }
    assert!(hits > 300, "{hits}");
}
