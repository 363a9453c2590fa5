//! Flight and aiming, against an independent integration in `f64` and against closed forms.

#[path = "../src/weapons/standard_drag.rs"]
mod standard_drag;

use fairshot::math::{Aim, Position, Vec3};
use fairshot::weapons::{Air, Drag, Projectile, Waypoint, WeaponTable};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const GRAVITY: f32 = 9.80665;
const TICK_RATES: [u32; 4] = [20, 30, 64, 128];
const TENNIS_BALL: Drag = Drag::Body { mass: 0.058, area: 0.0034, coefficient: 0.55 };

fn load(drag: Drag, speed: f32) -> Projectile {
    let mut projectile = Projectile::default();
    (projectile.drag, projectile.speed, projectile.lifetime) = (drag, speed, 30.0);
    projectile
}

fn preset(name: &str) -> Projectile {
    let table = WeaponTable::presets();
    table.get(table.find(name).unwrap()).unwrap().projectile.unwrap()
}

fn windy(wind: Vec3) -> Air {
    let mut air = Air::default();
    air.wind = wind;
    air
}

fn drag_per_metre(drag: Drag, density: f64, airspeed: f64) -> f64 {
    let standard = |points: &[(f32, f32)], bc: f32| {
        let mach = (airspeed / 340.294).clamp(0.0, 5.0);
        let pair = points.windows(2).find(|pair| mach <= pair[1].0.into()).unwrap();
        let [m0, cd0, m1, cd1] = [pair[0].0, pair[0].1, pair[1].0, pair[1].1].map(f64::from);
        let cd = cd0 + (cd1 - cd0) * (mach - m0) / (m1 - m0);
        std::f64::consts::FRAC_PI_8 * density * cd / (703.06958 * f64::from(bc))
    };
    match drag {
        Drag::G1(bc) => standard(standard_drag::G1, bc),
        Drag::G7(bc) => standard(standard_drag::G7, bc),
        Drag::Body { mass, area, coefficient } => {
            density * f64::from(coefficient * area / mass) / 2.0
        }
        _ => 0.0,
    }
}

/// Where a shot from the origin is after `time`, by classical Runge-Kutta in 2,000 steps.
fn true_place(projectile: &Projectile, air: &Air, velocity: Vec3, time: f32) -> Vec3 {
    type State = [f64; 6];
    let rate = |state: State| -> State {
        let through_air = [0, 1, 2].map(|axis| state[3 + axis] - f64::from(air.wind[axis]));
        let airspeed = through_air.iter().map(|part| part * part).sum::<f64>().sqrt();
        let slowing = drag_per_metre(projectile.drag, air.density.into(), airspeed) * airspeed;
        let [x, y, z] = through_air.map(|part| -part * slowing);
        [state[3], state[4], state[5], x, y - f64::from(GRAVITY * projectile.gravity), z]
    };
    let along = |state: State, rate: State, h: f64| std::array::from_fn(|i| state[i] + rate[i] * h);
    let h = f64::from(time) / 2000.0;
    let mut state = [0.0, 0.0, 0.0, velocity.x, velocity.y, velocity.z].map(f64::from);
    for _ in 0..2000 {
        let a = rate(state);
        let b = rate(along(state, a, h / 2.0));
        let c = rate(along(state, b, h / 2.0));
        let d = rate(along(state, c, h));
        state = along(state, std::array::from_fn(|i| a[i] + 2.0 * (b[i] + c[i]) + d[i]), h / 6.0);
    }
    Vec3::new(state[0] as f32, state[1] as f32, state[2] as f32)
}

fn after(projectile: &Projectile, air: &Air, velocity: Vec3, seconds: u32, hz: u32) -> Waypoint {
    let mut path = projectile.path(air, Position::ORIGIN, velocity, 1.0 / hz as f32);
    path.nth((seconds * hz) as usize).unwrap()
}

fn random_vector(random: &mut Pcg32, extent: f32) -> Vec3 {
    [(); 3].map(|()| random.random_range(-extent..extent)).into()
}

#[test]
fn any_load_follows_the_true_path_at_any_tick_rate() {
    let mut random = Pcg32::seed_from_u64(1);
    for case in 0..600 {
        let scale = libm::powf(10.0, random.random_range(-2.0..0.2));
        let body = Drag::Body { mass: scale, area: 0.001, coefficient: 0.5 };
        let drag = [Drag::G1(scale), Drag::G7(scale), body][case % 3];
        let speeds = [10.0..280.0, 280.0..420.0, 420.0..2000.0];
        let projectile = load(drag, random.random_range(speeds[case / 3 % 3].clone()));
        let mut air = windy(random_vector(&mut random, 12.0));
        air.density = random.random_range(0.8..1.4);
        let aim = Aim::from_radians(random.random_range(-3.0..3.0), random.random_range(-0.3..1.2));
        let velocity = projectile.launch_velocity(aim);
        let seconds = [1, 1, 2, 3, 10][case % 5];

        let expected = true_place(&projectile, &air, velocity, seconds as f32);
        for hz in TICK_RATES {
            let place = after(&projectile, &air, velocity, seconds, hz).position - Position::ORIGIN;
            let error = (place - expected).length() / expected.length();
            assert!(error < 5e-4, "{drag:?} at {velocity:?}, {hz} Hz: {place:?}, {expected:?}");
        }
    }
}

#[test]
fn drop_and_drift_hold_through_the_sound_barrier() {
    let air = windy(Vec3::X * 5.0);
    for drag in [Drag::G7(0.1), Drag::G7(0.243), Drag::G1(0.06), Drag::G1(0.15), Drag::G1(0.5)] {
        for speed in [250.0, 320.0, 335.0, 345.0, 360.0, 480.0, 790.0, 1250.0] {
            let (projectile, velocity) = (load(drag, speed), Vec3::Z * -speed);
            let expected = true_place(&projectile, &air, velocity, 2.0);
            for hz in TICK_RATES {
                let place = after(&projectile, &air, velocity, 2, hz).position - Position::ORIGIN;
                for axis in 0..3 {
                    let error = (place[axis] - expected[axis]).abs();
                    let allowed = 0.001 + 0.0005 * expected[axis].abs();
                    assert!(error < allowed, "{drag:?} {speed} {hz} Hz: {place:?}, {expected:?}");
                }
            }
        }
    }
}

#[test]
fn steady_flight_far_from_the_origin_gathers_no_rounding() {
    let (mut rocket, muzzle) = (preset("rocket"), Position::new(4000.0, 10.0, -4000.0));
    rocket.lifetime = 30.0;
    let velocity = Vec3::new(0.015, -0.047, 40.0);
    let end = rocket.path(&windy(Vec3::X * 20.0), muzzle, velocity, 1.0 / 128.0).last().unwrap();
    assert_eq!(end.time, 30.0);
    assert!((end.position - muzzle - velocity * 30.0).length() < 0.001);
}

#[test]
fn falling_ball_settles_at_its_terminal_speed() {
    let terminal = (2.0 * 0.058 * GRAVITY / (1.225 * 0.0034 * 0.55)).sqrt();
    let end = after(&load(TENNIS_BALL, 2000.0), &windy(Vec3::X * 3.0), Vec3::Z * 2000.0, 30, 20);
    assert!((end.velocity - Vec3::new(3.0, -terminal, 0.0)).length() < 0.005, "{end:?}");
}

#[test]
fn path_with_no_time_step_is_only_the_launch() {
    for dt in [0.0, -1.0, f32::NAN] {
        assert_eq!(preset("bow").path(&Air::default(), Position::ORIGIN, Vec3::X, dt).count(), 1);
    }
}

#[test]
fn zeroed_sniper_crosses_the_line_of_sight_at_its_zero() {
    let (sniper, air) = (preset("sniper"), Air::default());
    let shot = sniper.solve(&air, Vec3::Z * -100.0, Vec3::ZERO).unwrap();
    assert_eq!(shot.aim, Aim::default());
    let height = |time| true_place(&sniper, &air, sniper.launch_velocity(shot.aim), time).y;
    assert!(height(shot.time).abs() < 0.001);
    assert!(height(shot.time / 2.0) > 0.01 && height(shot.time * 2.0) < -0.1);
}

#[test]
fn solved_shots_hit_moving_targets_in_wind() {
    let mut random = Pcg32::seed_from_u64(2);
    let reaches = [
        ("sniper", 1200.0),
        ("rocket", 150.0),
        ("grenade", 14.0),
        ("bow", 150.0),
        ("shell", 1500.0),
    ];
    for (name, reach) in reaches {
        let projectile = preset(name);
        for _ in 0..200 {
            let air = windy(random_vector(&mut random, 10.0).flat());
            let mut offset = random_vector(&mut random, reach);
            offset.y *= 0.2;
            let running = random_vector(&mut random, 4.0).flat();
            let shot = projectile.solve(&air, offset, running).expect(name);
            let velocity = projectile.launch_velocity(shot.aim);
            let place = true_place(&projectile, &air, velocity, shot.time);
            let miss = (place - offset - running * shot.time).length();
            assert!(miss < 0.001 + 2e-4 * offset.length(), "{name} misses {offset:?} by {miss}");
        }
    }
}

#[test]
fn shot_in_a_vacuum_takes_the_low_arc() {
    let (stone, air) = (load(Drag::None, 30.0), Air::default());
    let farthest = 30.0 * 30.0 / GRAVITY;
    let shot = stone.solve(&air, Vec3::X * (farthest / 2.0), Vec3::ZERO).unwrap();
    assert!((shot.aim.pitch.radians().to_degrees() - 15.0).abs() < 0.001);
    assert!(stone.solve(&air, Vec3::X * (farthest * 0.998), Vec3::ZERO).is_some());
    assert_eq!(stone.solve(&air, Vec3::X * (farthest * 1.002), Vec3::ZERO), None);
}

#[test]
fn all_but_the_edge_of_reach_is_solved() {
    let air = windy(Vec3::new(4.0, 0.0, 3.0));
    let loads = [(preset("bow").drag, 70.0), (TENNIS_BALL, 60.0), (Drag::G7(0.243), 790.0)];
    for projectile in loads.map(|(drag, speed)| load(drag, speed)) {
        for degrees in [-90.0_f32, -30.0, 1.0, 10.0, 20.0, 28.0, 90.0] {
            for time in [0.1, 0.35, 0.8].map(|share| share * projectile.speed.sqrt()) {
                let fly = |aim, time| {
                    true_place(&projectile, &air, projectile.launch_velocity(aim), time)
                };
                let reached = fly(Aim::from_radians(0.0, degrees.to_radians()), time);
                let target = reached * 0.94;
                let case = format!("{:?} at {degrees}° for {time} s", projectile.drag);
                let shot = projectile.solve(&air, target, Vec3::ZERO).expect(&case);
                let miss = (fly(shot.aim, shot.time) - target).length();
                assert!(miss < 3e-4 * target.length(), "{case} misses by {miss}");
            }
        }
    }
}

#[test]
fn target_out_of_reach_has_no_solution() {
    let air = Air::default();
    let ahead = |metres: f32| Vec3::Z * -metres;
    assert_eq!(preset("bow").solve(&air, ahead(600.0), Vec3::ZERO), None);
    assert_eq!(preset("rocket").solve(&air, ahead(321.0), Vec3::ZERO), None);
    assert!(preset("rocket").solve(&air, ahead(319.0), Vec3::ZERO).is_some());
    assert_eq!(preset("rocket").solve(&air, ahead(10.0), ahead(41.0)), None);
    for bad in [f32::NAN, f32::INFINITY] {
        assert_eq!(preset("sniper").solve(&air, ahead(bad), Vec3::ZERO), None);
        assert_eq!(preset("sniper").solve(&air, ahead(10.0), ahead(bad)), None);
    }
}
