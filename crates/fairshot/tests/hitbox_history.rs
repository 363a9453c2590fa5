//! Lag compensation for a game's own hitboxes.

use allocation_counter::measure;
use fairshot::combat::{Hitbox, HitboxHistory, Zone};
use fairshot::level::Level;
use fairshot::math::{Angle, Position, Quat, Vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const AHEAD: Vec3 = Vec3::new(0.0, 0.0, -100.0);

/// A wall whose face is 20 m ahead of the origin.
fn level() -> Level {
    let mut level = Level::builder();
    level.cuboid(Position::new(0.0, 0.0, -21.0), Vec3::new(50.0, 50.0, 1.0));
    level.spawn(Position::ORIGIN, Angle::ZERO).build().unwrap()
}

fn ball(id: u8, x: f64, z: f64) -> (u8, Position, [Hitbox; 1]) {
    (id, Position::new(x, 0.0, z), [Hitbox::capsule(Zone::Head, Vec3::ZERO, Vec3::ZERO, 0.25)])
}

/// Who a shot straight ahead hits.
fn victim(history: &HitboxHistory<u8>, time: f64) -> Option<u8> {
    history.cast_ray(&level(), time, Position::ORIGIN, AHEAD, |_| true).unwrap().target
}

fn x_at(history: &HitboxHistory<u8>, time: f64) -> f64 {
    history.pose(1, time).unwrap().0.metres()[0]
}

#[test]
fn target_is_hit_only_while_it_crossed_the_ray_between_two_records() {
    let mut history = HitboxHistory::new(1.0);
    history.record(0.0, [ball(1, -1.0, -10.0)]);
    history.record(1.0, [ball(1, 1.0, -10.0)]);
    let victims = [0.37, 0.38, 0.62, 0.63].map(|time| victim(&history, time));
    assert_eq!(victims, [None, Some(1), Some(1), None]);

    let hit = history.cast_ray(&level(), 0.5, Position::ORIGIN, AHEAD, |_| true).unwrap();
    assert_eq!((hit.hitbox, hit.multiplier, hit.surface), (Some((0, Zone::Head)), 2.0, None));
    assert!((hit.distance - 9.75).abs() < 0.001 && hit.normal.z > 0.999, "{hit:?}");
}

#[test]
fn nearest_accepted_target_is_hit_and_the_wall_hides_the_rest() {
    let mut history = HitboxHistory::new(1.0);
    assert_eq!(victim(&history, 0.0), None);
    history.record(0.0, [ball(3, 0.0, -5.0), ball(1, 0.0, -30.0), ball(2, 0.0, -10.0)]);
    let first_below =
        |limit| history.cast_ray(&level(), 0.0, Position::ORIGIN, AHEAD, |id| id < limit).unwrap();
    assert_eq!([4, 3, 2].map(|limit| first_below(limit).target), [Some(3), Some(2), None]);
    assert!(first_below(2).surface.is_some() && (first_below(2).distance - 20.0).abs() < 0.001);
}

#[test]
fn target_with_a_new_id_is_not_hit_on_the_line_of_its_jump() {
    let mut history = HitboxHistory::new(1.0);
    history.record(0.0, [ball(1, -1.0, -10.0)]);
    history.record(1.0, [ball(2, 1.0, -10.0)]);
    assert_eq!((victim(&history, 0.5), x_at(&history, 0.99)), (None, -1.0));
    assert!(history.pose(2, 0.99).is_none() && history.pose(1, 1.0).is_none());
}

#[test]
fn times_outside_the_history_count_as_its_ends() {
    let mut history = HitboxHistory::new(2.5);
    history.record(1.0, [ball(1, 1.0, 0.0)]);
    history.record(2.0, [ball(1, 2.0, 0.0)]);
    assert_eq!(x_at(&history, 0.0), 1.0);
    for time in (3..=10).map(f64::from) {
        history.record(time, [ball(1, time, 0.0)]);
    }
    let times = [f64::NEG_INFINITY, 7.25, 8.5, 11.0, f64::INFINITY, f64::NAN];
    assert_eq!(times.map(|time| x_at(&history, time)), [7.5, 7.5, 8.5, 10.0, 10.0, 10.0]);
}

#[test]
fn bad_record_changes_nothing_and_a_bad_ray_meets_nothing() {
    let mut history = HitboxHistory::new(f64::NAN);
    assert!(history.record(1.0, [ball(1, 0.0, -10.0)]));
    for time in [1.0, 0.5, f64::NAN, f64::INFINITY] {
        assert!(!history.record(time, [ball(1, 5.0, -10.0)]));
    }
    assert!(!history.record(2.0, [ball(1, 5.0, -10.0), ball(2, 5.0, 0.0), ball(1, 6.0, -10.0)]));
    assert_eq!(victim(&history, 2.0), Some(1));
    let nowhere = Vec3::splat(f32::NAN);
    assert_eq!(history.cast_ray(&level(), 1.0, Position::ORIGIN, nowhere, |_| true), None);
}

#[test]
fn plank_that_turns_between_records_is_hit_at_the_angle_between() {
    let plank = Hitbox::cuboid(Zone::Limb, Vec3::ZERO, Vec3::new(1.0, 0.02, 0.02));
    let mut history = HitboxHistory::new(1.0);
    for (time, degrees) in [(0.0, 0.0), (1.0, 90.0)] {
        let turned = plank.turned(Quat::from_axis_angle(Vec3::Z, Angle::from_degrees(degrees)));
        history.record(time, [(1, Position::new(-0.6, -0.6, -10.0), [turned])]);
    }
    assert_eq!([0.45, 0.5, 0.55].map(|time| victim(&history, time)), [None, Some(1), None]);
}

/// Two spheres in straight flight touch when a quadratic says so.
#[test]
fn sweeps_past_moving_limbs_agree_with_the_closed_form() {
    let (level, mut random, mut hits) = (level(), Pcg32::seed_from_u64(9), 0);
    for _ in 0..2000 {
        let mut point = || Vec3::from([(); 3].map(|()| random.random_range(-1.0..1.0)));
        let (roots, limbs) = ([point(), point()], [point(), point()]);
        let [start, end] = [point() * 2.0, point() * 2.0].map(|it| Position::ORIGIN + it);
        let roots = roots.map(|it| Position::ORIGIN + it);
        let mut history = HitboxHistory::new(1.0);
        for at in 0..2 {
            let limb = Hitbox::capsule(Zone::Limb, limbs[at], limbs[at], 0.4);
            history.record(at as f64, [((), roots[at], [limb])]);
        }

        let gap = start - roots[0] - limbs[0];
        let closing = end - roots[1] - limbs[1] - gap;
        let (a, b) = (closing.length_squared(), gap.dot(closing));
        let c = gap.length_squared() - 0.6 * 0.6;
        let root = if c <= 0.0 { 0.0 } else { (-b - (b * b - a * c).sqrt()) / a };
        let expected = (0.0..=1.0).contains(&root).then(|| root * (end - start).length());

        let found = history.sweep(&level, 0.0..1.0, 0.2, start, end - start, |()| true);
        assert_eq!(found.is_some(), expected.is_some());
        if let Some((found, expected)) = found.zip(expected) {
            assert!((found.distance - expected).abs() < 0.005, "{found:?}, not {expected}");
            hits += 1;
        }
    }
    assert!(hits > 100, "{hits}");
}

#[test]
fn warm_history_allocates_nothing() {
    let (level, mut history) = (level(), HitboxHistory::new(8.0));
    let mut tick = |time: i32| {
        history.record(time.into(), (0..16).map(|id| ball(id, id.into(), -10.0)));
        let hit =
            history.cast_ray(&level, f64::from(time) - 2.5, Position::ORIGIN, AHEAD, |_| true);
        assert_eq!(hit.unwrap().target, Some(0));
    };
    (0..20).for_each(&mut tick);
    assert_eq!(measure(|| (20..100).for_each(&mut tick)).count_total, 0);
}
