//! Levels made from code, their triggers, and the spawns that they are given.

use fairshot::geometry::{Capsule, Layers, Surface};
use fairshot::level::{Level, LevelBuilder, Trigger};
use fairshot::math::{Angle, Position, Quat, Vec3, max};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

const BODY: Capsule = Capsule::upright(0.4, 1.75);
const STEP: f32 = 0.57;
const JUMP: f32 = 1.3;

fn at(x: f64, y: f64, z: f64) -> Position {
    Position::new(x, y, z)
}

fn floor() -> LevelBuilder {
    let mut builder = Level::builder();
    builder.cuboid(at(0.0, -0.5, 0.0), Vec3::new(10.0, 0.5, 10.0));
    builder
}

fn has_room(level: &Level, feet: Position) -> bool {
    level.penetration(BODY, feet + Vec3::Y * 0.875, Layers::MOVEMENT) == 0.0
}

/// The twelve triangles of a box, facing out of it or into it.
fn box_mesh(builder: &mut LevelBuilder, centre: Position, half_extents: Vec3, facing_in: bool) {
    let solid = Level::builder().cuboid(centre, half_extents).build().unwrap();
    for [a, b, c] in solid.solids().flat_map(|solid| solid.triangles()) {
        builder.triangle(if facing_in { [a, c, b] } else { [a, b, c] });
    }
}

#[test]
fn level_can_be_shared_between_threads() {
    let level = Level::arena();
    let spawns = std::thread::scope(|scope| scope.spawn(|| level.spawns().len()).join());
    assert_eq!(spawns.unwrap(), 16);
}

#[test]
fn ray_reports_the_surface_it_meets_and_passes_other_layers() {
    let glass = Surface::new(Layers::MOVEMENT).with_material(3).with_tag(7);
    let level = floor().surface(glass).cuboid(at(4.0, 1.0, 0.0), Vec3::splat(1.0)).build().unwrap();
    let (eye, reach) = (at(0.0, 1.0, 0.0), Vec3::X * 6.0);
    let hit = level.cast_ray(eye, reach, Layers::MOVEMENT).unwrap();
    assert_eq!(
        (hit.fraction, hit.normal, hit.point, hit.surface),
        (0.5, -Vec3::X, at(3.0, 1.0, 0.0), glass)
    );
    assert_eq!(level.cast_ray(eye, reach, Layers::SHOTS), None);
}

#[test]
fn box_turned_by_45_degrees_is_met_at_its_corner() {
    let turn = Quat::from_axis_angle(Vec3::Y, Angle::from_degrees(45.0));
    let level = floor().rotated_cuboid(at(4.0, 1.0, 0.0), Vec3::splat(1.0), turn).build().unwrap();
    let hit =
        level.sweep(Capsule::sphere(0.5), at(0.0, 1.0, 0.0), Vec3::X * 4.0, Layers::ALL).unwrap();
    assert!((hit.fraction * 4.0 - (3.5 - 2.0_f32.sqrt())).abs() < 1e-3, "{hit:?}");
}

#[test]
fn build_names_the_first_bad_item() {
    let error = |builder: &mut LevelBuilder| builder.build().unwrap_err().to_string();
    let flat = [at(0.0, 0.0, 0.0), at(1.0, 0.0, 0.0), at(0.0, 0.0, 1.0), at(1.0, 0.0, 1.0)];
    let burn = Trigger::Hurt { damage_per_second: f32::NAN };
    let cases = [
        (
            error(floor().hull(&flat).cuboid(Position::ORIGIN, Vec3::ZERO)),
            "item 2, a hull: it is flat",
        ),
        (
            error(floor().cuboid(Position::ORIGIN, Vec3::splat(f32::NAN))),
            "item 2, a cuboid: its half extents",
        ),
        (error(floor().label("Yard/Ramp").hull(&flat)), "Yard/Ramp, a hull: it is flat"),
        (error(floor().cuboid(at(16_384.0, 0.0, 0.0), Vec3::splat(1.0))), "within 16384 m"),
        (
            error(floor().trigger(Position::ORIGIN, Vec3::splat(1.0), burn)),
            "item 2, a trigger: its damage",
        ),
        (
            error(
                floor()
                    .cuboid(Position::ORIGIN, Vec3::splat(3.0))
                    .spawn(Position::ORIGIN, Angle::ZERO),
            ),
            "item 3, a spawn: it puts a character inside a wall",
        ),
    ];
    for (message, expected) in cases {
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn spawn_partly_in_a_floor_and_a_wall_is_moved_clear() {
    let wanted = at(2.8, -0.2, 0.0);
    let level = floor()
        .cuboid(at(4.0, 2.0, 0.0), Vec3::new(1.0, 2.0, 5.0))
        .spawn(wanted, Angle::ZERO)
        .build()
        .unwrap();
    let feet = level.spawns()[0].feet;
    assert!(has_room(&level, feet) && (feet - wanted).length() < 0.4, "{feet:?}");
}

#[test]
fn triggers_found_are_those_a_brute_force_search_finds_in_the_same_order() {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    let mut vector =
        |low: f32, high: f32| Vec3::from([(); 3].map(|()| random.random_range(low..high)));
    let far = at(4000.0, 0.0, -4000.0);
    let boxes: Vec<_> = (0..300).map(|_| (far + vector(-30.0, 30.0), vector(0.1, 5.0))).collect();
    let hurt = |index: usize| Trigger::Hurt { damage_per_second: index as f32 };
    let mut builder = floor();
    for (index, &(centre, half_extents)) in boxes.iter().enumerate() {
        builder.trigger(centre, half_extents, hurt(index));
    }
    let level = builder.build().unwrap();

    let mut touches = 0;
    for _ in 0..3000 {
        let (centre, radius) = (far + vector(-45.0, 45.0), vector(0.1, 6.0).x);
        let is_touched = |&index: &usize| {
            let (offset, half) = (centre - boxes[index].0, boxes[index].1);
            Vec3::from([0, 1, 2].map(|axis| max(offset[axis].abs() - half[axis], 0.0))).length()
                < radius
        };
        let expected: Vec<_> = (0..boxes.len()).filter(is_touched).map(hurt).collect();
        let found: Vec<_> = level.trigger_at(Capsule::sphere(radius), centre).copied().collect();
        assert_eq!(found, expected);
        touches += found.len();
    }
    assert!(touches > 500);
}

#[test]
fn walk_probe_climbs_only_as_high_as_it_is_told() {
    let reaches = |height: f32, climb| {
        let level = floor().cuboid(at(3.0, 0.0, 0.0), Vec3::new(2.0, height, 5.0)).build().unwrap();
        let end = level.probe_walk(at(0.3, 0.0, 0.0), Vec3::X, climb);
        end.is_some_and(|feet| ((feet - Position::ORIGIN).y - height).abs() < 0.01)
    };
    assert_eq!(
        [reaches(0.5, STEP), reaches(0.65, STEP), reaches(1.25, JUMP), reaches(1.45, JUMP)],
        [true, false, true, false]
    );
}

#[test]
fn walk_probe_goes_up_44_degrees_but_not_50_nor_over_the_void() {
    let climbs = |rise: f64| {
        let wedge = [-2.0, 2.0].map(|z| [at(0.5, 0.0, z), at(4.5, 0.0, z), at(4.5, rise * 4.0, z)]);
        let level = floor().hull(wedge.as_flattened()).build().unwrap();
        level.probe_walk(Position::ORIGIN, Vec3::X * 1.4, JUMP).is_some()
    };
    assert_eq!([climbs(0.966), climbs(1.192)], [true, false]);
    let level = floor().build().unwrap();
    assert_eq!(level.probe_walk(at(9.2, 0.0, 0.0), Vec3::X, STEP), None);
}

#[test]
fn sealed_room_gets_spawns_inside_and_not_on_its_larger_roof() {
    let mut builder = floor();
    builder.cuboid(at(0.0, 4.5, 0.0), Vec3::new(12.0, 0.5, 12.0));
    for side in [-9.5, 9.5] {
        builder.cuboid(at(side, 2.0, 0.0), Vec3::new(0.5, 2.0, 10.0));
        builder.cuboid(at(0.0, 2.0, side), Vec3::new(10.0, 2.0, 0.5));
    }
    builder.trigger(at(5.0, 0.0, 5.0), Vec3::splat(4.0), Trigger::Hurt { damage_per_second: 1.0 });
    let level = builder.build().unwrap();
    assert!(level.spawns().len() >= 16);
    for (index, spawn) in level.spawns().iter().enumerate() {
        assert!(has_room(&level, spawn.feet) && spawn.feet.metres()[1] < 0.01, "{spawn:?}");
        assert_eq!(level.trigger_at(BODY, spawn.feet + Vec3::Y).count(), 0);
        assert!(
            level.spawns()[..index].iter().all(|other| (other.feet - spawn.feet).length() >= 2.0)
        );
    }
}

#[test]
fn walled_yard_gets_the_spawns_and_not_the_larger_ground_outside() {
    let mut builder = Level::builder();
    builder.cuboid(at(0.0, -0.5, 0.0), Vec3::new(20.0, 0.5, 20.0));
    for side in [-11.5, 11.5] {
        builder.cuboid(at(side, 2.0, 0.0), Vec3::new(0.5, 2.0, 12.0));
        builder.cuboid(at(0.0, 2.0, side), Vec3::new(12.0, 2.0, 0.5));
    }
    let level = builder.build().unwrap();
    let is_inside = |feet: Position| feet.metres().iter().all(|part| part.abs() < 11.0);
    assert_eq!(level.spawns().iter().filter(|spawn| is_inside(spawn.feet)).count(), 32);
}

#[test]
fn no_spawn_is_inside_a_closed_mesh_that_covers_most_of_the_floor() {
    let mut builder = Level::builder();
    box_mesh(&mut builder, at(0.0, 4.0, 0.0), Vec3::new(20.0, 4.0, 10.0), true);
    box_mesh(&mut builder, at(4.0, 3.5, 0.0), Vec3::new(15.5, 3.5, 9.5), false);
    let level = builder.build().unwrap();
    assert!(level.spawns().len() > 8);
    assert!(
        level.spawns().iter().all(|spawn| spawn.feet.metres()[0] < -11.5),
        "{:?}",
        level.spawns()
    );
}

#[test]
fn level_with_no_floor_gets_a_spawn_above_it_and_a_warning() {
    let level = Level::builder()
        .triangle([at(0.0, 0.0, 0.0), at(2.0, 0.0, 0.0), at(0.0, 2.0, 0.0)])
        .build()
        .unwrap();
    assert_eq!(level.spawns()[0].feet, at(1.0, 3.0, 0.0));
    assert!(level.warnings()[0].contains("no floor"));
}

#[test]
fn arena_has_sixteen_spawns_on_the_ground_and_a_clear_plaza() {
    let level = Level::arena();
    assert_eq!(level.spawns().len(), 16);
    for spawn in level.spawns() {
        assert!(has_room(&level, spawn.feet));
        assert_eq!(level.probe_walk(spawn.feet, Vec3::ZERO, STEP), Some(spawn.feet));
        assert_eq!(level.trigger_at(BODY, spawn.feet + Vec3::Y * 0.875).count(), 0);
    }
    for degrees in 0..360 {
        let outward =
            Quat::from_axis_angle(Vec3::Y, Angle::from_degrees(degrees as f32)) * Vec3::X * 9.6;
        assert_eq!(
            level.probe_walk(Position::ORIGIN, outward, 0.0),
            Some(Position::ORIGIN + outward)
        );
    }
}
