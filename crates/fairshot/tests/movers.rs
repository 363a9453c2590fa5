//! Lifts, doors and platforms.

mod depot;
mod yard;

use depot::{Depot, assert_near, at, cube, floor};
use fairshot::bodies::VehicleSpec;
use fairshot::geometry::Layers;
use fairshot::level::{Cue, Level, LevelBuilder, Route};
use fairshot::math::{Position, Vec3, max};
use fairshot::world::{Controls, EntityId, Kind, Settings};
use yard::walk;

fn start(level: &mut LevelBuilder) -> (Depot, EntityId) {
    let mut depot = Depot::new(level, &[cube(20.0), VehicleSpec::car().into()]);
    depot.tick();
    let mover = depot.state.of_kind(Kind::MOVER).next().unwrap().id();
    (depot, mover)
}

/// A slab 6 m square, whose top starts at height 2.
fn platform(route: Route) -> LevelBuilder {
    let mut level = floor();
    level.mover(at(0.0, 1.75, 0.0), Vec3::new(3.0, 0.25, 3.0), route);
    level
}

#[test]
fn character_rides_a_platform_without_drift_whatever_the_rollback() {
    for travel in [Vec3::new(6.0, 0.0, 3.0), Vec3::Y * 5.0, Vec3::new(3.0, 4.0, 1.0)] {
        let outcome = |rollback: usize| {
            let (mut depot, mover) =
                start(&mut platform(Route::new(Cue::Always, travel, 2.0).with_wait(0.2)));
            let rider = depot.join(at(1.0, 2.1, 0.0));
            depot.run(0.3);
            let offset = depot.place(rider) - depot.place(mover);
            depot.watch(5.0, |depot| {
                depot.mispredict(rollback);
                assert_near(depot.place(rider) - depot.place(mover), offset, 0.002);
                assert!(depot.character(rider).grounded);
            });
            depot.state.hash()
        };
        assert_eq!([outcome(1), outcome(10)], [outcome(0); 2]);
    }
}

#[test]
fn character_who_jumps_on_a_platform_lands_where_it_left() {
    let (mut depot, mover) = start(&mut platform(Route::new(Cue::Always, Vec3::X * 50.0, 4.0)));
    let rider = depot.join(at(0.0, 2.0, 0.0));
    depot.run(0.5);
    let (offset, mut jump) = (depot.place(rider) - depot.place(mover), Controls::default());
    jump.jump = true;
    depot.steer(0, jump);
    depot.run(0.3);
    assert!(depot.place(rider).y > 3.0);
    depot.run(1.5);
    assert_near(depot.place(rider) - depot.place(mover), offset, 0.1);
}

#[test]
fn platform_wakes_and_carries_a_stack_and_a_car() {
    for travel in [Vec3::X * 4.0, Vec3::Y * 4.0] {
        let (mut depot, mover) = start(&mut platform(Route::new(Cue::Rider, travel, 1.0)));
        let load = [
            depot.put(0, at(2.0, 2.5, 0.0)),
            depot.put(0, at(2.0, 3.5, 0.0)),
            depot.put(1, at(-1.5, 2.87, 0.0)),
        ];
        depot.run(2.0);
        assert!(load.iter().all(|&id| depot.body(id).is_asleep()));
        let before = load.map(|id| depot.place(id));
        depot.join(at(1.0, 2.0, 2.0));
        depot.run(7.0);
        assert_near(depot.place(mover), Vec3::Y * 1.75 + travel, 0.001);
        for (id, before) in load.into_iter().zip(before) {
            assert_near(depot.place(id), before + travel, 0.1);
        }
    }
}

#[test]
fn lift_waits_for_a_rider_and_goes_home_once_they_have_left() {
    let mut level = floor();
    level.mover(
        at(3.0, 0.1, 0.0),
        Vec3::new(1.0, 0.1, 1.0),
        Route::new(Cue::Rider, Vec3::Y * 3.8, 4.0),
    );
    level.cuboid(at(14.0, 2.0, 0.0), Vec3::new(10.0, 2.0, 5.0));
    let (mut depot, lift) = start(&mut level);
    let rider = depot.join(at(0.0, 0.0, 0.0));
    depot.run(2.0);
    assert_near(depot.place(lift), Vec3::new(3.0, 0.1, 0.0), 0.001);
    depot.steer(0, walk(Vec3::X));
    depot.watch(4.5, |depot| assert_eq!(depot.depths(rider), (0.0, 0.0)));
    assert!(depot.place(rider).x > 10.0 && depot.place(rider).y > 3.99);
    assert_near(depot.place(lift), Vec3::new(3.0, 0.1, 0.0), 0.001);
}

#[test]
fn door_opens_on_approach_and_shuts_behind() {
    let mut level = floor();
    level.mover(
        at(8.0, 1.5, 0.0),
        Vec3::new(0.1, 1.5, 1.0),
        Route::new(Cue::Approach, Vec3::Y * 2.9, 5.0),
    );
    let (mut depot, door) = start(&mut level);
    let walker = depot.join(at(0.0, 0.0, 0.0));
    depot.steer(0, walk(Vec3::X));
    depot.run(1.0);
    assert_eq!(depot.place(door).y, 1.5);
    depot.run(3.0);
    assert!(depot.place(walker).x > 19.0);
    assert_eq!(depot.place(door).y, 1.5);
}

#[test]
fn mover_that_would_crush_a_character_or_a_crate_turns_back() {
    // Down onto the floor, and sideways into a wall.
    for (home, travel) in [(at(0.0, 4.5, 0.0), Vec3::Y * -3.0), (at(-3.0, 1.5, 0.0), Vec3::X * 2.5)]
    {
        for is_crate in [false, true] {
            let mut level = floor();
            level.cuboid(at(1.05, 2.0, 0.0), Vec3::new(0.05, 2.0, 9.0));
            level.mover(
                home,
                Vec3::splat(1.5),
                Route::new(Cue::Always, travel, 2.0).with_wait(0.1),
            );
            let (mut depot, mover) = start(&mut level);
            let victim = if is_crate {
                depot.put(0, at(0.0, 0.5, 0.0))
            } else {
                depot.join(at(0.0, 0.0, 0.0))
            };
            let (home, mut furthest, mut returns) = (depot.place(mover), 0.0_f32, false);
            depot.watch(8.0, |depot| {
                let gone = (depot.place(mover) - home).length();
                returns |= furthest > 1.0 && gone < 0.1;
                furthest = max(furthest, gone);
                let place = depot.place(victim);
                assert!(place.x < 0.61 && place.y > if is_crate { 0.42 } else { 0.0 }, "{place:?}");
                assert!(is_crate || depot.depths(victim).0 == 0.0);
            });
            assert!(
                returns && furthest < travel.length() - 0.6,
                "{travel:?}, {is_crate}: {furthest}"
            );
        }
    }
}

#[test]
fn lift_turns_back_from_pressing_its_rider_into_a_ceiling() {
    let mut level = platform(Route::new(Cue::Rider, Vec3::Y * 4.0, 2.0));
    level.cuboid(at(0.0, 6.05, 0.0), Vec3::new(9.0, 0.05, 9.0));
    let (mut depot, lift) = start(&mut level);
    let rider = depot.join(at(0.0, 2.0, 0.0));
    depot.watch(10.0, |depot| {
        assert_eq!(depot.depths(rider).0, 0.0);
        assert!(depot.depths(rider).1 < 0.12 && depot.place(rider).y > depot.place(lift).y);
    });
}

#[test]
fn mover_with_no_speed_or_travel_is_refused() {
    let error = |route| platform(route).build().unwrap_err().to_string();
    assert!(error(Route::new(Cue::Always, Vec3::X, 0.0)).contains("its speed is 0"));
    assert!(
        error(Route::new(Cue::Always, Vec3::splat(f32::NAN), 1.0)).contains("its travel is NaN")
    );
}

#[test]
#[ignore = "needs the shared data"]
fn real_lifts_carry_a_rider_to_the_top_and_real_doors_open() {
    let data = std::env::var("FAIRSHOT_DATA").expect("FAIRSHOT_DATA names the data folder");
    let mut tried = 0;
    for (name, count) in [("lqdm11", 2), ("lqdm13", 2), ("lqdm6", 11), ("lq_e2m2", 19)] {
        let load = || Level::load(format!("{data}/maps/{name}.map")).unwrap();
        let movers = load().movers().to_vec();
        assert_eq!(movers.len(), count, "{name}");
        let mut depot = Depot::with(load(), &[], Settings::default());
        let caller = depot.join(depot.level.spawns()[0].feet);
        let shape = depot.state.entity(caller).unwrap().capsule().unwrap();
        let start = depot.state.clone();
        for (mover, id) in movers.iter().zip(start.of_kind(Kind::MOVER).map(|it| it.id())) {
            let (route, half) = (mover.route(), mover.half_extents());
            let has_room = |feet: &Position| {
                let (level, centre) = (&depot.level, *feet + Vec3::Y * 0.9);
                level.penetration(shape, centre, Layers::MOVEMENT)
                    + start.penetration(level, shape, centre, Layers::MOVEMENT)
                    == 0.0
            };
            let top = mover.home() + Vec3::Y * half.y;
            let beside = [Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z]
                .map(|way| mover.home() + way * (half.dot(way).abs() + 1.0) + Vec3::Y * -0.9);
            let feet = match route.cue {
                Cue::Rider => Some(top).filter(|&top| {
                    (0..=8).all(|it| has_room(&(top + route.travel * (it as f32 / 8.0))))
                }),
                _ => beside.into_iter().chain([top]).find(has_room),
            };
            // Some are machinery that is walled in.
            let Some(feet) = feet else { continue };
            depot.state.clone_from(&start);
            depot.act(move |world| {
                world.teleport(caller, feet + Vec3::Y * 0.01, Default::default())
            });
            let mut arrived = false;
            depot.watch(route.travel.length() / route.speed + 0.5, |depot| {
                let left = depot.state.pose(id).unwrap().position - mover.home() - route.travel;
                arrived |= left.length() < 0.001;
            });
            assert!(arrived, "{name}: {route:?} from {:?}", mover.home().metres());
            if route.cue == Cue::Rider {
                assert_near(depot.place(caller), top + route.travel - Position::ORIGIN, 0.05);
            }
            tried += 1;
        }
    }
    println!("{tried} were tried");
    assert!(tried >= 28);
}
