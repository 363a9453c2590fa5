//! Driving, riding and ramming.

mod depot;
mod yard;

use depot::{Depot, assert_near, at, cube, floor, turn, void};
use fairshot::bodies::{Model, Vehicle, VehicleSpec};
use fairshot::combat::Cause;
use fairshot::level::LevelBuilder;
use fairshot::math::{Position, Quat, Vec3};
use fairshot::motion::Character;
use fairshot::world::{Controls, EntityId, Rules, Settings};
use yard::player;

const CAR: usize = 0;
const TANK: usize = 1;
const CRATE: usize = 2;
const WALL: usize = 3;
const RIDE_HEIGHT: f32 = 0.87;

fn models() -> [Model; 4] {
    let wall = Model::cuboid(Vec3::new(2.0, 1.0, 0.2), 500.0).unwrap();
    [VehicleSpec::car().into(), VehicleSpec::tank().into(), cube(20.0), wall]
}

fn with_car(level: &mut LevelBuilder) -> (Depot, EntityId) {
    let mut depot = Depot::new(level, &models());
    let car = depot.put(CAR, at(0.0, 1.0, 0.0));
    depot.run(2.0);
    (depot, car)
}

fn drive(depot: &mut Depot, id: EntityId, throttle: f32, steering: f32) {
    depot.act(move |world| {
        world.update(id, |it: &mut Vehicle| (it.throttle, it.steering) = (throttle, steering))
    });
}

fn press_interact(depot: &mut Depot, index: usize) {
    let mut controls = Controls::default();
    controls.interact = true;
    depot.steer(index, controls);
    depot.run(0.1);
    depot.steer(index, Controls::default());
    depot.tick();
}

fn pedals(forward: f32, right: f32, brake: bool) -> Controls {
    let mut controls = Controls::default();
    (controls.forward, controls.right, controls.jump) = (forward, right, brake);
    controls
}

/// A car with player 0 at the wheel.
fn with_driver(level: &mut LevelBuilder) -> (Depot, EntityId, EntityId) {
    let (mut depot, car) = with_car(level);
    let driver = depot.join(at(-2.0, 0.0, 0.0));
    press_interact(&mut depot, 0);
    assert_eq!(depot.state.seat(driver), Some((car, 0)));
    (depot, car, driver)
}

#[test]
fn parked_vehicles_settle_at_their_ride_height_and_sleep_at_any_tick_rate() {
    for tick_rate in [20, 64, 128] {
        let mut settings = Settings::default();
        settings.tick_rate = tick_rate;
        let mut depot = Depot::with(floor().build().unwrap(), &models(), settings);
        let (car, tank) = (depot.put(CAR, at(0.0, 2.0, 0.0)), depot.put(TANK, at(9.0, 2.0, 0.0)));
        depot.run(5.0);
        let tolerance = if tick_rate == 20 { 0.06 } else { 0.01 };
        assert_near(depot.place(car), Vec3::Y * RIDE_HEIGHT, tolerance);
        assert_near(depot.place(tank), Vec3::new(9.0, 1.14, 0.0), tolerance);
        assert!(depot.body(car).is_asleep() && depot.body(tank).is_asleep());
    }
}

#[test]
fn parked_car_holds_on_a_slope_and_against_a_pusher() {
    let (tilt, mut level) = (turn(Vec3::new(1.0, 0.0, 0.5), 15.0), void());
    level.rotated_cuboid(Position::ORIGIN + tilt * -Vec3::Y, Vec3::new(40.0, 1.0, 40.0), tilt);
    let mut depot = Depot::new(&mut level, &models());
    let car = depot.put_all([(CAR, Position::ORIGIN + tilt * Vec3::Y * RIDE_HEIGHT, tilt)])[0];
    depot.run(5.0);
    assert!(depot.body(car).is_asleep(), "{:?}", depot.body(car));
    assert_near(depot.place(car), tilt * Vec3::Y * RIDE_HEIGHT, 0.05);

    let (mut depot, car) = with_car(&mut floor());
    depot.join(at(0.0, 0.0, 2.5));
    depot.steer(0, yard::walk(-Vec3::Z));
    depot.run(5.0);
    assert_near(depot.place(car), Vec3::Y * RIDE_HEIGHT, 0.05);
}

#[test]
fn driver_accelerates_straight_brakes_reverses_and_turns() {
    let (mut depot, car, driver) = with_driver(&mut floor());
    depot.steer(0, pedals(1.0, 0.0, false));
    depot.run(5.0);
    assert_near(depot.body(car).velocity, Vec3::Z * -22.0, 0.2);
    assert!(depot.place(car).x.abs() < 0.01);
    assert_near(depot.place(driver), depot.place(car), 1.0);

    depot.steer(0, pedals(0.0, 0.0, true));
    depot.run(3.0);
    assert_near(depot.body(car).velocity, Vec3::ZERO, 0.1);
    depot.steer(0, pedals(-1.0, 0.0, false));
    depot.run(3.0);
    assert_near(depot.body(car).velocity, Vec3::Z * 11.0, 0.2);

    depot.steer(0, pedals(1.0, 0.0, false));
    depot.run(5.0);
    depot.steer(0, pedals(1.0, 1.0, false));
    depot.run(1.0);
    depot.watch(10.0, |depot| {
        let (body, ahead) = (depot.body(car), depot.axis(car, -Vec3::Z));
        assert!(depot.axis(car, Vec3::Y).y > 0.98 && body.angular_velocity.y < -0.25, "{body:?}");
        assert!(body.velocity.normalized().unwrap().dot(ahead) > 0.95, "it spun: {body:?}");
    });
}

#[test]
fn tank_turns_on_the_spot_and_under_way() {
    let mut depot = Depot::new(&mut floor(), &models());
    let tank = depot.put(TANK, at(0.0, 1.14, 0.0));
    drive(&mut depot, tank, 0.0, 1.0);
    depot.run(2.0);
    assert!(depot.axis(tank, -Vec3::Z).x > 0.9, "{:?}", depot.axis(tank, -Vec3::Z));
    assert_near(depot.place(tank), Vec3::Y * 1.14, 0.1);
    drive(&mut depot, tank, 1.0, -0.5);
    depot.run(4.0);
    let body = depot.body(tank);
    assert!(body.velocity.length() > 9.0 && body.angular_velocity.y > 0.3, "{body:?}");
}

#[test]
fn seats_fill_from_the_wheel_and_riders_leave_to_a_clear_side() {
    let mut level = floor();
    level.cuboid(at(-1.5, 2.0, 0.0), Vec3::new(0.1, 2.0, 9.0));
    let (mut depot, car) = with_car(&mut level);
    let behind_the_wall = depot.join(at(-2.1, 0.0, 0.0));
    press_interact(&mut depot, 0);
    assert_eq!(depot.state.seat(behind_the_wall), None);

    let mut seats = Vec::new();
    for index in 1..6 {
        let id = depot.join(at(1.6, 0.0, 0.5));
        press_interact(&mut depot, index);
        seats.push(depot.state.seat(id).map(|(_, seat)| seat));
    }
    assert_eq!(seats, [Some(0), Some(3), Some(1), Some(2), None]);
    let driver = depot.people[1];
    assert_eq!(depot.state.get::<Vehicle>(car).unwrap().driver, Some(driver));

    press_interact(&mut depot, 1);
    assert_eq!((depot.state.seat(driver), depot.depths(driver)), (None, (0.0, 0.0)));
    assert!(depot.place(driver).x > 1.4 && depot.character(driver).grounded);
    assert_eq!(depot.state.get::<Vehicle>(car).unwrap().driver, None);
}

#[test]
fn death_leaving_teleporting_and_a_vanished_vehicle_all_free_the_seat() {
    for way in 0..4 {
        let (mut depot, car, driver) = with_driver(&mut floor());
        depot.steer(0, pedals(1.0, 0.0, false));
        depot.run(1.5);
        let place = depot.place(car);
        match way {
            0 => {
                depot.act(move |world| world.update(driver, |it: &mut Character| it.alive = false))
            }
            1 => depot.act(move |world| world.despawn(car)),
            2 => depot
                .act(move |world| world.teleport(driver, at(50.0, 0.0, 0.0), Default::default())),
            _ => {
                depot.record.leave(player(0));
                depot.tick();
            }
        }
        assert_eq!(depot.state.seat(driver), None);
        if way < 2 {
            assert_near(depot.place(driver), place, 2.5);
        }
        if way != 1 {
            assert_eq!(depot.state.get::<Vehicle>(car), Some(Vehicle::default()));
            depot.run(12.0);
            assert!(depot.body(car).is_asleep());
        }
    }
}

#[test]
fn ram_knocks_a_character_down_and_hurts_it_once_in_the_drivers_name() {
    let (mut depot, car, driver) = with_driver(&mut floor());
    let victim = depot.join(at(0.2, 0.0, -10.0));
    depot.steer(0, pedals(0.5, 0.0, false));
    while depot.damage().is_empty() {
        assert!(depot.place(car).z > -12.0);
        depot.tick();
    }
    let hurt = depot.damage()[0];
    assert_eq!((hurt.target, hurt.cause, hurt.attacker), (victim, Cause::Ram, Some(driver)));
    assert!((55.0..70.0).contains(&hurt.amount) && depot.character(victim).is_knocked_down());
    assert!(depot.body(car).velocity.z < -9.0);
    depot.steer(0, pedals(0.0, 0.0, true));
    depot.watch(2.0, |depot| assert!(depot.depths(victim).1 < 0.02));
    assert!(depot.damage().len() == 1 && !depot.character(victim).is_knocked_down());
    assert!(depot.place(victim).z < -13.0);
}

#[test]
fn slow_car_and_running_into_a_parked_one_hurt_nobody() {
    let (mut depot, car) = with_car(&mut floor());
    let victim = depot.join(at(0.0, 0.0, -6.0));
    let mut sprint = yard::walk(Vec3::Z);
    sprint.sprint = true;
    depot.steer(0, sprint);
    depot.run(1.0);
    depot.steer(0, Controls::default());
    drive(&mut depot, car, 0.125, 0.0);
    depot.run(3.0);
    assert!(depot.damage().is_empty() && depot.place(victim).z < -5.0);
}

#[test]
fn hard_hit_hurts_cover_once_and_the_car_drives_on_if_it_breaks() {
    for (brittle, phase) in (0..8).map(|it| (it % 2 == 0, (it / 2) as f32)) {
        let (mut depot, car) = with_car(&mut floor());
        let wall = depot.put_cover(WALL, at(0.0, 1.0, -20.0 - 0.04 * phase));
        if brittle {
            depot.make_brittle(wall);
        }
        drive(&mut depot, car, 0.5, 0.0);
        depot.run(3.0);
        let damage = depot.damage();
        assert_eq!(damage.len(), 1, "{damage:?}");
        assert_eq!((damage[0].target, damage[0].attacker), (wall, Some(car)));
        assert!((damage[0].amount - 264.0).abs() < 10.0);
        assert_eq!(depot.place(car).z < -22.0, brittle);
    }
}

#[test]
fn car_ploughs_through_crates_and_stops_at_one_with_a_wall_behind_it() {
    let mut level = floor();
    level.cuboid(at(0.0, 2.0, -101.0), Vec3::new(10.0, 2.0, 1.0));
    level.cuboid(at(50.0, 2.0, -15.05), Vec3::new(10.0, 2.0, 0.05));
    let (mut depot, car) = with_car(&mut level);
    let loose = depot.put_all([0.5, 1.5].map(|y| (CRATE, at(0.8, y, -10.0), Quat::IDENTITY)));
    let (other, jammed) =
        (depot.put(CAR, at(50.0, RIDE_HEIGHT, 0.0)), depot.put(CRATE, at(50.0, 0.5, -14.0)));
    drive(&mut depot, car, 0.4, 0.0);
    drive(&mut depot, other, 1.0, 0.0);
    depot.watch(4.0, |depot| {
        assert!(depot.place(jammed).z > -14.75 && depot.place(other).z > -12.4)
    });
    assert!(depot.place(car).z < -25.0 && depot.place(loose[0]).z < -12.0);
    assert_near(depot.place(jammed), Vec3::new(50.0, 0.5, -14.5), 0.05);
}

#[test]
fn ram_between_parked_cars_is_the_same_with_a_rollback_on_every_tick() {
    let outcome = |rollback: usize| {
        let (mut depot, car) = with_car(&mut floor());
        let other = depot.put_all([(CAR, at(0.3, 1.0, -15.0), turn(Vec3::Y, 90.0))])[0];
        let mut hashes = Vec::new();
        let mut run = |depot: &mut Depot, seconds| {
            depot.watch(seconds, |depot| {
                depot.mispredict(rollback);
                hashes.push(depot.state.hash());
            });
        };
        run(&mut depot, 10.0);
        assert_near(depot.place(other), Vec3::new(0.3, RIDE_HEIGHT, -15.0), 0.01);
        drive(&mut depot, car, 1.0, 0.0);
        run(&mut depot, 3.0);
        assert!(depot.place(other).z < -16.0);
        hashes
    };
    assert_eq!(outcome(0), outcome(3));
}

#[test]
fn bad_vehicles_are_refused() {
    let error = |change: fn(&mut VehicleSpec)| {
        let (mut rules, mut spec) = (Rules::builder(Settings::default()), VehicleSpec::tank());
        change(&mut spec);
        rules.model(spec);
        rules.build().err().unwrap().to_string()
    };
    assert!(error(|spec| spec.wheels = spec.wheels.repeat(3)).contains("number of wheels is 18"));
    assert!(error(|spec| spec.wheels[0].mount.x = f32::NAN).contains("wheel or seat is NaN"));
    assert!(error(|spec| spec.seats[0].weapon = Some("pea".into())).contains("\"pea\""));
}
