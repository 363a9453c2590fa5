//! How a character moves through a level, and through a crowd.

mod yard;

use fairshot::deathmatch::Deathmatch;
use fairshot::level::{Level, LevelBuilder, Trigger};
use fairshot::math::{Aim, Angle, Position, Quat, Vec3, max};
use fairshot::world::{Controls, Settings};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use yard::{Yard, floor_with, walk};

const ORIGIN: [[f64; 3]; 1] = [[0.0; 3]];

fn at_rate(level: &mut LevelBuilder, tick_rate: u32) -> Yard {
    let mut settings = Settings::default();
    settings.tick_rate = tick_rate;
    Yard::with(level, settings, Deathmatch::default(), |_| {})
}

fn heading(degrees: f32) -> Vec3 {
    Aim { yaw: Angle::from_degrees(degrees), pitch: Angle::ZERO }.direction()
}

fn pressing(change: impl FnOnce(&mut Controls), mut controls: Controls) -> Controls {
    change(&mut controls);
    controls
}

/// A slope that rises towards +X from the line x = 2.
fn slope(degrees: f32) -> LevelBuilder {
    let mut level = floor_with(&ORIGIN);
    let tilt = Quat::from_axis_angle(Vec3::Z, Angle::from_degrees(degrees));
    let centre = Position::new(2.0, 0.0, 0.0) + tilt * Vec3::new(5.0, -1.0, 0.0);
    level.rotated_cuboid(centre, Vec3::new(10.0, 1.0, 50.0), tilt);
    level
}

#[test]
fn walking_sprinting_and_crouching_reach_their_speeds() {
    let forward = walk(Vec3::X);
    let gaits = [
        (forward, 5.0),
        (pressing(|it| it.sprint = true, forward), 8.0),
        (pressing(|it| it.crouch = true, forward), 2.5),
        (pressing(|it| it.right = 1.0, forward), 5.0),
    ];
    for (controls, speed) in gaits {
        let mut yard = Yard::new(&mut floor_with(&ORIGIN));
        yard.steer(0, controls);
        yard.run(0.5);
        let start = yard.feet(0);
        yard.run(1.0);
        assert!(((yard.feet(0) - start).length() - speed).abs() < 0.01, "{controls:?}");
    }
}

#[test]
fn jump_is_as_high_at_every_tick_rate_and_needs_a_new_press() {
    for tick_rate in [20, 64, 128] {
        let mut yard = at_rate(&mut floor_with(&ORIGIN), tick_rate);
        yard.steer(0, pressing(|it| it.jump = true, Controls::default()));
        let mut peak = 0.0;
        for _ in 0..tick_rate {
            yard.tick();
            peak = max(peak, yard.feet(0).y);
        }
        assert!((peak - 1.42).abs() < 0.015, "{peak} at {tick_rate} Hz");
        assert!(yard.character(0).grounded);
    }
}

#[test]
fn air_control_bends_a_jump_without_adding_speed() {
    let mut yard = Yard::new(&mut floor_with(&ORIGIN));
    yard.steer(0, walk(Vec3::X));
    yard.run(0.5);
    yard.steer(0, pressing(|it| it.jump = true, walk(Vec3::Z)));
    yard.run(0.5);
    let velocity = yard.character(0).velocity.flat();
    assert!(
        !yard.character(0).grounded && velocity.z > 2.0 && velocity.length() < 5.02,
        "{velocity:?}"
    );
}

#[test]
fn flush_tiles_and_t_joints_feel_like_one_slab() {
    let tiles = |level: &mut LevelBuilder, x: f64, z: f64| {
        level.cuboid(Position::new(x + 0.5, -0.5, z + 0.5), Vec3::splat(0.5));
    };
    // Every other square is cut in half, so that corners land in the middle of its neighbours' edges.
    let triangles = |level: &mut LevelBuilder, x: f64, z: f64| {
        let width = if (x + z) % 2.0 == 0.0 { 1.0 } else { 0.5 };
        for left in [x, x + 1.0 - width] {
            let corner =
                |across: f64, along: f64| Position::new(left + across * width, 0.0, z + along);
            level.triangle([corner(0.0, 0.0), corner(0.0, 1.0), corner(1.0, 1.0)]);
            level.triangle([corner(0.0, 0.0), corner(1.0, 1.0), corner(1.0, 0.0)]);
        }
    };
    for lay in [tiles, triangles] {
        for direction in (0..16).map(|step| heading(22.5 * step as f32)) {
            let mut level = Level::builder();
            level.spawn(Position::ORIGIN, Angle::ZERO);
            (0..400).for_each(|cell| {
                lay(&mut level, f64::from(cell % 20 - 10), f64::from(cell / 20 - 10))
            });
            let mut yards = [Yard::new(&mut level), Yard::new(&mut floor_with(&ORIGIN))];
            yards.iter_mut().for_each(|yard| yard.steer(0, walk(direction)));
            for _ in 0..100 {
                yards.iter_mut().for_each(Yard::tick);
                assert!((yards[0].feet(0) - yards[1].feet(0)).length() < 0.001);
            }
        }
    }
}

#[test]
fn walking_into_a_nearly_upright_wall_slides_along_it_without_climbing() {
    for degrees in [89.9, 90.0, 90.1, 60.0, 110.0] {
        let mut yard = Yard::new(&mut slope(degrees));
        yard.steer(0, walk(Vec3::new(1.0, 0.0, 1.0)));
        yard.run(0.25);
        for _ in 0..300 {
            let before = yard.feet(0);
            yard.tick();
            assert!(yard.feet(0).z - before.z > 0.04, "stuck at {before:?} on {degrees}°");
            assert!(yard.feet(0).y < 0.005 && yard.character(0).grounded, "climbed {degrees}°");
        }
    }
}

#[test]
fn gentle_slope_is_walked_up_stood_on_and_walked_down_without_leaving_it() {
    let mut yard = Yard::new(&mut slope(44.0));
    for (controls, seconds) in [(walk(Vec3::X), 1.5), (Controls::default(), 0.5)] {
        yard.steer(0, controls);
        yard.run(seconds);
    }
    let rest = yard.feet(0);
    assert!(rest.y > 5.0, "{rest:?}");
    yard.run(2.0);
    assert_eq!(yard.feet(0), rest);

    yard.steer(0, pressing(|it| it.sprint = true, walk(-Vec3::X)));
    for _ in 0..64 {
        yard.tick();
        assert!(yard.character(0).grounded);
    }
    assert!(yard.feet(0).y < 0.005);
}

#[test]
fn stairs_are_climbed_while_pressing_into_the_side_wall_and_descended_on_the_ground() {
    for tick_rate in [20, 64, 128] {
        let mut level = floor_with(&ORIGIN);
        level.cuboid(Position::new(0.0, 5.0, 1.5), Vec3::new(50.0, 5.0, 1.0));
        for step in 0..10 {
            let (front, top) = (1.0 + 0.28 * f64::from(step), 0.18 * f64::from(step + 1));
            level.cuboid(Position::new(front + 10.0, top - 0.09, 0.0), Vec3::new(10.0, 0.09, 3.0));
        }
        let mut yard = at_rate(&mut level, tick_rate);
        for (direction, height) in
            [(Vec3::new(1.0, 0.0, 1.0), 1.8), (Vec3::new(-1.0, 0.0, 1.0), 0.0)]
        {
            yard.steer(0, walk(direction));
            for _ in 0..2 * tick_rate {
                yard.tick();
                assert!(yard.character(0).grounded, "left the stairs at {:?}", yard.feet(0));
            }
            assert!(
                (yard.feet(0).y - height).abs() < 0.005,
                "{:?} at {tick_rate} Hz",
                yard.feet(0)
            );
        }
    }
}

#[test]
fn step_of_18_quake_units_is_climbed_even_slowly_and_a_taller_one_is_not() {
    for (height, forward, climbs) in [(0.5625, 1.0, true), (0.5625, 0.1, true), (0.6, 1.0, false)] {
        let mut level = floor_with(&ORIGIN);
        level.cuboid(Position::new(50.5, 0.0, 0.0), Vec3::new(50.0, height, 5.0));
        let mut yard = Yard::new(&mut level);
        yard.steer(0, pressing(|it| it.forward = forward, walk(Vec3::X)));
        yard.run(2.0);
        assert_eq!(yard.feet(0).y > 0.5, climbs, "{:?} at {height} m", yard.feet(0));
    }
}

#[test]
fn jumping_into_a_sharp_corner_always_lands_and_can_leave() {
    let mut level = floor_with(&ORIGIN);
    for side in [-1.0, 1.0] {
        let turn = Quat::from_axis_angle(Vec3::Y, Angle::from_degrees(15.0 * side));
        let centre = Position::new(4.0, 5.0, 0.0) + turn * Vec3::new(-2.0, 0.0, 0.5 * side);
        level.rotated_cuboid(centre, Vec3::new(4.0, 5.0, 0.5), turn);
    }
    let mut yard = Yard::new(&mut level);
    for jump in 0..50 {
        let into_corner = walk(heading(-90.0 + (jump % 11 - 5) as f32 * 4.0));
        yard.steer(0, pressing(|it| it.jump = true, into_corner));
        yard.run(0.3);
        assert!(yard.feet(0).y > 1.0, "jump {jump} was held down");
        yard.steer(0, into_corner);
        yard.run(0.5);
        assert!(yard.character(0).grounded && yard.feet(0).y < 0.005, "jump {jump} did not land");
        assert_eq!(yard.penetration(0), 0.0);
    }
    assert!(yard.feet(0).x > 2.3);
    yard.steer(0, walk(-Vec3::X));
    yard.run(1.0);
    assert!(yard.feet(0).x < -1.5);
}

#[test]
fn character_wedged_between_steep_slopes_can_jump_out() {
    let mut level = Level::builder();
    level.spawn(Position::new(0.0, 0.6, 0.0), Angle::ZERO);
    for side in [-1.0, 1.0] {
        let corners = [(0.0, 0.0, -20.0), (0.0, 0.0, 20.0), (3.0 * side, 5.0, 0.0)];
        level.triangle(corners.map(|(x, y, z)| Position::new(x, y, z)));
    }
    let mut yard = Yard::new(&mut level);
    let bottom = yard.feet(0).y;
    yard.steer(0, pressing(|it| it.jump = true, Controls::default()));
    yard.run(0.3);
    assert!(yard.feet(0).y > bottom + 1.0);
}

#[test]
fn crouched_character_stays_down_under_a_low_roof() {
    let mut level = floor_with(&ORIGIN);
    level.cuboid(Position::new(3.0, 2.25, 0.0), Vec3::new(1.0, 1.0, 5.0));
    let mut yard = Yard::new(&mut level);
    yard.steer(0, walk(Vec3::X));
    yard.run(1.0);
    assert!(yard.feet(0).x < 1.7, "walked under the roof upright");

    yard.steer(0, pressing(|it| it.crouch = true, walk(Vec3::X)));
    yard.run(0.6);
    yard.steer(0, Controls::default());
    yard.run(1.0);
    assert!(yard.character(0).crouch > 0.8 && yard.penetration(0) == 0.0);

    yard.steer(0, walk(Vec3::X));
    yard.run(1.5);
    assert_eq!(yard.character(0).crouch, 0.0);
}

#[test]
fn teleporter_jump_pad_and_hurt_volume_do_what_they_say() {
    let mut level = floor_with(&ORIGIN);
    let exit =
        Trigger::Teleport { feet: Position::new(100.0, 0.0, 0.0), yaw: Angle::from_degrees(-90.0) };
    level.trigger(Position::new(2.0, 1.0, 0.0), Vec3::splat(0.5), exit);
    let pad = Trigger::Push { velocity: Vec3::new(5.0, 15.0, 0.0) };
    level.trigger(Position::new(103.0, 0.0, 0.0), Vec3::new(0.5, 0.1, 0.5), pad);
    let lava = Trigger::Hurt { damage_per_second: 20.0 };
    level.trigger(Position::new(160.0, 0.0, 0.0), Vec3::new(50.0, 0.5, 5.0), lava);
    let mut yard = Yard::new(&mut level);
    yard.steer(0, walk(Vec3::X));
    yard.run(1.3);
    assert!(yard.feet(0).x > 103.0 && yard.feet(0).y > 4.0, "{:?}", yard.feet(0));
    yard.run(2.0);
    let health = yard.health(0);
    yard.run(1.0);
    assert!((health - yard.health(0) - 20.0).abs() < 0.2);
}

#[test]
fn run_4_km_out_is_the_run_at_the_origin() {
    let paths = [0.0, 4096.0].map(|far| {
        let mut level = Level::builder();
        level.spawn(Position::new(far, 0.0, far), Angle::ZERO);
        level.cuboid(Position::new(far, -1.0, far), Vec3::new(50.0, 1.0, 50.0));
        let turn = Quat::from_axis_angle(Vec3::Y, Angle::from_degrees(30.0));
        level.rotated_cuboid(Position::new(far + 4.0, 0.0, far), Vec3::new(1.0, 3.0, 3.0), turn);
        let mut yard = Yard::new(&mut level);
        yard.steer(0, pressing(|it| it.jump = true, walk(Vec3::X)));
        yard.run(3.0);
        yard.position(0) - Position::new(far, 0.0, far)
    });
    assert_eq!(paths[0], paths[1]);
    assert!(paths[0].z.abs() > 1.0, "the wall was missed");
}

#[test]
fn characters_on_one_spot_come_apart_without_gaining_speed() {
    let mut yard = Yard::new(&mut floor_with(&[[0.0; 3]; 4]));
    yard.run(0.5);
    for first in 0..4 {
        assert_eq!(yard.character(first).velocity, Vec3::ZERO);
        (0..first)
            .for_each(|second| assert!((yard.feet(first) - yard.feet(second)).length() > 0.795));
    }
}

#[test]
fn jam_of_64_pressing_to_one_point_is_not_crushed() {
    let start = |index: i32| [f64::from(index % 8) - 3.5, 0.0, f64::from(index / 8) - 3.5];
    let mut yard = Yard::new(&mut floor_with(&Vec::from_iter((0..64).map(start))));
    let mut deepest = 0.0;
    for tick in 0..512 {
        (0..64).for_each(|index| yard.steer(index, walk(-yard.feet(index).flat())));
        yard.tick();
        let feet = Vec::from_iter((0..64).map(|index| yard.feet(index)));
        for (index, one) in feet.iter().enumerate().filter(|_| tick >= 256) {
            assert!(one.length() < 4.0, "{one:?} is not in the jam");
            let overlaps = feet[..index].iter().map(|other| 0.8 - (*other - *one).length());
            deepest = overlaps.fold(deepest, max);
        }
    }
    assert!(deepest < 0.1, "two overlap by {deepest} m");
}

#[test]
fn slow_character_that_is_shoved_from_behind_gains_no_speed() {
    let mut yard = Yard::new(&mut floor_with(&[[0.0; 3], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0]]));
    yard.steer(0, pressing(|it| it.sprint = true, walk(Vec3::X)));
    yard.steer(1, pressing(|it| it.forward = 0.125, walk(Vec3::X)));
    for _ in 0..64 {
        yard.tick();
        assert!(yard.character(1).velocity.length() <= 0.626);
    }
    assert!(yard.feet(1).x > 1.8, "it was not shoved: {:?}", yard.feet(1));
}

#[test]
fn crowd_presses_nobody_through_a_thin_wall() {
    let starts: Vec<_> =
        (0..24).map(|index| [f64::from(-index / 4), 0.0, f64::from(index % 4)]).collect();
    let mut level = floor_with(&starts);
    for side in [-1.0, 1.0] {
        let corners = [(4.0, -20.0, 1.5), (4.0, 20.0, 1.5), (-20.0, 0.0, 1.5 + 20.0 * side)];
        level.triangle(corners.map(|(x, y, z)| Position::new(x, y, z)));
    }
    let mut yard = Yard::new(&mut level);
    (0..24).for_each(|index| yard.steer(index, pressing(|it| it.sprint = true, walk(Vec3::X))));
    for _ in 0..400 {
        yard.tick();
        (0..24)
            .for_each(|index| assert!(yard.penetration(index) == 0.0 && yard.feet(index).x < 4.0));
    }
}

#[test]
fn random_running_through_rubble_never_ends_inside_it() {
    for seed in 0..6 {
        let mut random = Pcg32::seed_from_u64(seed);
        let starts: Vec<_> = (0..8).map(|index| [f64::from(index) - 4.0, 7.0, 0.0]).collect();
        let mut level = floor_with(&starts);
        let mut vector = |size: f32| Vec3::from([0; 3].map(|_| random.random_range(-size..size)));
        for _ in 0..150 {
            let centre = Position::ORIGIN + vector(12.0).flat() + vector(2.0);
            level.hull(&[0; 6].map(|_| centre + vector(1.5)));
            level.triangle([0; 3].map(|_| centre + vector(2.5)));
        }
        let mut yard = at_rate(&mut level, [20, 64, 128][seed as usize % 3]);
        for tick in 0..1500 {
            for index in (0..8).filter(|index| (tick + 5 * index) % 40 == 0) {
                let mut controls =
                    walk(heading(random.random_range(0.0..360.0)) - yard.feet(index).flat() * 0.1);
                [controls.jump, controls.crouch, controls.sprint] =
                    [0.4, 0.2, 0.5].map(|odds| random.random_bool(odds));
                yard.steer(index, controls);
            }
            yard.tick();
            (0..8).for_each(|index| {
                assert_eq!(yard.penetration(index), 0.0, "seed {seed}, tick {tick}")
            });
        }
    }
}
