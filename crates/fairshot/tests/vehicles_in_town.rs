//! Driving and sliding over a real triangle mesh.

mod depot;
mod yard;

use depot::{Depot, at, cube, turn};
use fairshot::bodies::{Body, Vehicle, VehicleSpec};
use fairshot::geometry::Layers;
use fairshot::level::Level;
use fairshot::math::{Aim, Position, Quat, Vec3, max};
use fairshot::world::Settings;

fn town() -> Level {
    let data = std::env::var("FAIRSHOT_DATA").expect("FAIRSHOT_DATA names the data folder");
    Level::load(format!("{data}/gltf/truck_town/town_model.gltf")).unwrap()
}

/// The highest ground at a place.
fn ground(level: &Level, place: Vec3) -> Vec3 {
    let hit = level.cast_ray(at(place.x, 50.0, place.z), Vec3::Y * -100.0, Layers::MOVEMENT);
    hit.map_or(at(place.x, -50.0, place.z), |hit| hit.point) - Position::ORIGIN
}

/// Whether the ground within `radius` is no steeper than 27°, and bends by no more than `bend`.
fn is_even(level: &Level, place: Vec3, radius: f32, bend: f32) -> bool {
    let middle = ground(level, place).y;
    (0..8).all(|spoke| {
        let arm =
            turn(Vec3::Y, 45.0 * (spoke / 2) as f32) * Vec3::X * (radius / (1 + spoke % 2) as f32);
        let [near, far] = [place + arm, place - arm].map(|end| ground(level, end).y);
        (near - far).abs() < arm.length() && (0.5 * (near + far) - middle).abs() < bend
    })
}

/// The streets from the north-west, round by the square and over the bridge, to the eastern hilltop.
const STREETS: [[i32; 2]; 14] = [
    [1, -27],
    [-12, -26],
    [-25, -19],
    [-37, -17],
    [-40, -9],
    [-40, 6],
    [-37, 13],
    [-30, 15],
    [14, 15],
    [27, 15],
    [31, 11],
    [31, -1],
    [40, -5],
    [42, -20],
];

#[test]
#[ignore = "needs the shared data"]
fn car_drives_across_the_town_without_snagging() {
    let mut depot = Depot::with(town(), &[VehicleSpec::car().into()], Settings::default());
    let mut way = Vec::new();
    for leg in STREETS.map(|[x, z]| Vec3::new(x as f32, 0.0, z as f32)).windows(2) {
        let (along, steps) = (leg[1] - leg[0], (leg[1] - leg[0]).length().ceil());
        way.extend(
            (0..steps as usize)
                .map(|it| ground(&depot.level, leg[0] + along * (it as f32 / steps))),
        );
    }
    for _ in ["there", "and back"] {
        let facing = Quat::from_axis_angle(Vec3::Y, Aim::along(way[4] - way[0]).yaw);
        let car = depot.put_all([(0, Position::ORIGIN + way[0] + Vec3::Y * 1.2, facing)])[0];
        depot.run(1.0);
        let (mut next, mut speed, mut worst, mut ticks) = (0, 0.0, 0.0_f32, 0);
        while let Some(&goal) = way.get(next) {
            let ahead = (goal - depot.place(car)).flat();
            if ahead.length() < 4.0 {
                next += 1;
                continue;
            }
            let steering =
                (3.0 * ahead.dot(depot.axis(car, Vec3::X)) / ahead.length()).clamp(-1.0, 1.0);
            depot.act(move |world| {
                world.update(car, |it: &mut Vehicle| (it.throttle, it.steering) = (0.3, steering))
            });
            let now = depot.body(car).velocity.length();
            (worst, speed, ticks) = (max(worst, speed - now), now, ticks + 1);
            assert!(
                worst < 1.5 && (now > 3.0 || ticks < 128) && ticks < 64 * 60,
                "lost {worst} m/s at {:?}",
                depot.place(car)
            );
        }
        println!("{} m in {} s, and at most {worst} m/s lost in a tick", way.len(), ticks / 64);
        depot.act(move |world| world.despawn(car));
        way.reverse();
    }
}

#[test]
#[ignore = "needs the shared data"]
fn crate_slides_over_the_towns_even_ground_without_snagging() {
    let mut depot = Depot::with(town(), &[cube(20.0).with_friction(0.0)], Settings::default());
    let (mut runs, mut worst) = (0, 0.0_f32);
    for index in 0..60 * 40 {
        let start = ground(
            &depot.level,
            Vec3::new(2.0 * (index % 60) as f32 - 58.0, 0.0, 2.0 * (index / 60) as f32 - 40.0),
        );
        let facing = turn(Vec3::Y, 47.0 * index as f32);
        let velocity = facing * Vec3::X * 8.0;
        if !(0..20)
            .all(|step| is_even(&depot.level, start + velocity * (step as f32 / 16.0), 1.2, 0.03))
        {
            continue;
        }
        let id = depot.put_all([(0, Position::ORIGIN + start + Vec3::Y * 0.75, facing)])[0];
        for tick in 0..64 {
            let before = depot.act(move |world| {
                world.update(id, |body: &mut Body| {
                    body.velocity = velocity + Vec3::Y * body.velocity.y
                });
                world.get::<Body>(id).unwrap().velocity.length()
            });
            // It lands first.
            if tick > 32 {
                worst = max(worst, before - depot.body(id).velocity.length());
            }
            assert!(worst < 1.0, "lost {worst} m/s at {:?}", depot.place(id));
        }
        depot.act(move |world| world.despawn(id));
        runs += 1;
    }
    println!("{runs} runs, and at most {worst} m/s lost in a tick");
    assert!(runs >= 50);
}
