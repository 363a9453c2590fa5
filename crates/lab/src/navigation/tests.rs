use fairshot::level::{Level, LevelBuilder, Trigger};
use fairshot::math::{Angle, Position, Vec3};

use super::{Navigation, Waypoint};

fn at(x: f64, y: f64, z: f64) -> Position {
    Position::new(x, y, z)
}

/// Adds an 8 m square of floor whose top is at `middle`, with a spawn there.
fn island(builder: &mut LevelBuilder, middle: Position) -> &mut LevelBuilder {
    builder.cuboid(middle + Vec3::Y * -2.0, Vec3::new(4.0, 2.0, 4.0)).spawn(middle, Angle::ZERO)
}

fn two_islands(second: Position) -> LevelBuilder {
    let mut builder = Level::builder();
    island(island(&mut builder, Position::ORIGIN), second);
    builder
}

fn route(builder: &mut LevelBuilder, from: Position, to: Position) -> (bool, Vec<Waypoint>) {
    let mut waypoints = Vec::new();
    let arrives = Navigation::new(&builder.build().unwrap()).route(from, to, &mut waypoints);
    (arrives, waypoints)
}

fn jumps(waypoints: &[Waypoint]) -> usize {
    waypoints.iter().filter(|waypoint| waypoint.jump).count()
}

/// The share of ordered pairs of spawns that have a route.
fn share_connected(level: &Level) -> f32 {
    let (navigation, spawns) = (Navigation::new(level), level.spawns());
    let pairs = spawns.iter().flat_map(|from| spawns.iter().map(move |to| (from.feet, to.feet)));
    let connected = pairs.filter(|&(from, to)| navigation.route(from, to, &mut Vec::new()));
    connected.count() as f32 / spawns.len().pow(2) as f32
}

#[test]
fn step_is_walked_ledge_is_jumped_and_cliff_is_one_way() {
    for (height, expected_jumps) in [(0.5, 0), (1.2, 1)] {
        let top = at(8.0, height, 0.0);
        let (arrives, waypoints) = route(&mut two_islands(top), Position::ORIGIN, top);
        assert_eq!((arrives, jumps(&waypoints)), (true, expected_jumps));
    }
    let top = at(8.0, 3.0, 0.0);
    assert!(route(&mut two_islands(top), top, Position::ORIGIN).0);
    let (arrives, waypoints) = route(&mut two_islands(top), Position::ORIGIN, top);
    let end = waypoints.last().unwrap().feet;
    assert!(!arrives && (end - at(3.5, 0.0, 0.0)).length() < 1.0, "{end:?}");
}

#[test]
fn narrow_gap_is_leapt_and_wide_gap_is_not() {
    let (near, far) = (at(10.0, 0.0, 0.0), at(13.0, 0.0, 0.0));
    let (arrives, waypoints) = route(&mut two_islands(near), Position::ORIGIN, near);
    assert_eq!((arrives, jumps(&waypoints)), (true, 1));
    assert!(!route(&mut two_islands(far), Position::ORIGIN, far).0);
}

#[test]
fn teleporter_and_jump_pad_join_islands_one_way() {
    let far = at(20.0, 0.0, 0.0);
    let throw = Trigger::Push { velocity: Vec3::new(14.0, 15.0, 0.0) };
    for trigger in [Trigger::Teleport { feet: far, yaw: Angle::ZERO }, throw] {
        let joined = || {
            let mut builder = two_islands(far);
            builder.trigger(at(3.0, 0.0, 0.0), Vec3::new(0.5, 0.2, 0.5), trigger);
            builder
        };
        assert!(route(&mut joined(), Position::ORIGIN, far).0, "{trigger:?}");
        assert!(!route(&mut joined(), far, Position::ORIGIN).0);
    }
}

#[test]
fn route_goes_round_lava_and_neither_lava_nor_void_is_safe() {
    let goal = at(8.0, 0.0, 0.0);
    let lava = Trigger::Hurt { damage_per_second: 9.0 };
    let level = two_islands(goal)
        .trigger(at(4.0, 0.0, -1.0), Vec3::new(1.0, 0.2, 3.0), lava)
        .build()
        .unwrap();
    let (navigation, mut waypoints) = (Navigation::new(&level), Vec::new());
    assert!(navigation.route(Position::ORIGIN, goal, &mut waypoints));
    assert!(
        waypoints.iter().any(|waypoint| waypoint.feet.metres()[2] > 2.4) && jumps(&waypoints) == 0
    );

    let places = [
        Position::ORIGIN,
        at(0.0, 1.4, 0.0),
        at(4.0, 0.0, 0.0),
        at(-3.9, 0.0, 0.0),
        at(-5.0, 0.0, 0.0),
    ];
    assert_eq!(places.map(|feet| navigation.is_safe(feet)), [true, true, false, false, false]);
}

#[test]
fn bots_are_never_sent_into_a_pit_that_they_cannot_leave() {
    let pit = at(8.0, -4.0, 0.0);
    let level = island(&mut Level::builder(), Position::ORIGIN)
        .cuboid(pit, Vec3::new(4.0, 1.0, 4.0))
        .build()
        .unwrap();
    let navigation = Navigation::new(&level);
    assert!((0..500).all(|roll| navigation.random_place(roll).metres()[1] == 0.0));
    assert!(!navigation.is_safe(pit + Vec3::Y));
}

#[test]
fn spawns_a_kilometre_apart_are_joined_by_a_coarser_graph() {
    let (west, east) = (at(-500.0, 0.0, 0.0), at(500.0, 0.0, 0.0));
    let mut plain = Level::builder();
    plain
        .cuboid(at(0.0, -1.0, 0.0), Vec3::new(2000.0, 1.0, 2000.0))
        .spawn(west, Angle::ZERO)
        .spawn(east, Angle::ZERO);
    assert!(route(&mut plain, west, east).0);
}

#[test]
fn every_spawn_of_the_arena_leads_to_every_other() {
    assert_eq!(share_connected(&Level::arena()), 1.0);
}

#[test]
#[ignore = "needs the shared data"]
fn spawns_of_real_levels_lead_to_each_other() {
    let data = std::env::var("FAIRSHOT_DATA").expect("FAIRSHOT_DATA names the data folder");
    for name in ["lqdm2", "lqdm6", "lqdm7", "lqdm11", "lqdm13", "lq_e2m2"]
        .map(|name| format!("maps/{name}.map"))
        .into_iter()
        .chain(["gltf/zdm2.glb".into()])
    {
        assert_eq!(share_connected(&Level::load(format!("{data}/{name}")).unwrap()), 1.0, "{name}");
    }
}
