//! A replay in format 1 must open in every release. Never record this file again.
//!
//! The figures are those that its match wrote with `--json`, `--poses` and `--shots`.
#![cfg(feature = "replay")]

use fairshot::bodies::{Collider, Shape, Vehicle};
use fairshot::combat::{Impact, Struck, Zone};
use fairshot::deathmatch::Vitals;
use fairshot::math::{Position, Vec3};
use fairshot::replay::Replay;
use fairshot::shots::Verdict;
use fairshot::world::PlayerId;

fn sample() -> Replay {
    Replay::read(&include_bytes!("data/format-1.replay")[..]).unwrap()
}

fn is_at(place: Position, metres: [f64; 3]) -> bool {
    (place - Position::from(metres)).length() < 0.001
}

#[test]
fn format_1_has_its_level_characters_props_and_last_hash() {
    let mut replay = sample();
    assert_eq!((replay.ticks(), replay.seconds(), replay.is_cut_short()), (288, 4.5, false));
    assert!(replay.level().solids().count() > 20 && replay.note().contains("[[crates]]"));

    replay.seek(280.0 / 64.0).unwrap();
    let state = replay.state();
    let character = |seat| state.viewpoint(PlayerId::new(seat).unwrap()).unwrap();
    assert!(is_at(state.pose(character(0).id()).unwrap().position, [-21.9834, 0.00293, -8.89722]));
    assert_eq!([2, 3].map(|seat| character(seat).capsule().unwrap().height()), [1.15, 1.75]);
    assert!(character(1).get::<Vitals>().unwrap().health < 100.0);
    assert_eq!(state.entities().filter(|it| it.kind_name() == "crate").count(), 13);

    let tank = state.with::<Vehicle>().last().unwrap();
    let model = state.rules().model(tank.get::<Collider>().unwrap().model).unwrap();
    assert!(is_at(state.pose(tank.id()).unwrap().position, [14.0, 1.13892, 8.0]));
    assert_eq!(model.shape(), &Shape::Cuboid { half_extents: Vec3::new(1.5, 0.7, 2.5) });

    replay.seek(replay.seconds()).unwrap();
    assert_eq!(replay.recorded_hash(), 0xbb4c_49ec_8bf4_f357);
}

#[test]
fn format_1_has_its_events_and_the_poses_that_its_shots_were_tested_on() {
    let replay = sample();
    let shots: Vec<_> = replay.shots(0).map(Result::unwrap).collect();
    let verdicts = Vec::from_iter(shots.iter().map(|shot| shot.verdict));
    assert_eq!(verdicts[4..8], [Verdict::Wide, Verdict::Hit, Verdict::NobodyNear, Verdict::Hit]);
    assert_eq!(shots[4].explain(replay.state().rules()), "It passed 22 cm from player 0.");

    let (shot, target) = (&shots[5], &shots[5].targets[0]);
    assert_eq!(
        (shots.len(), shot.tick.0, shot.tested.time.ticks()),
        (10, 161, 149.936_584_472_656_25)
    );
    assert!(is_at(shot.tested.origin, [3.97144, 1.60303, -11.40479]));
    let hit = shot.impacts.iter().find(|impact| impact.struck == Struck::Hitbox).unwrap();
    assert!(is_at(hit.point, [-16.94116, 1.34497, -15.48877]) && hit.target == Some(target.id));
    let hitbox = target.tested.hitboxes[usize::from(hit.hitbox)];
    assert!(hitbox.distance(hit.point - target.tested.position) < 0.001);
    assert_eq!((hit.zone, hitbox.zone()), (Zone::Torso, Zone::Torso));

    let events = replay.events(161.0 / 64.0..162.0 / 64.0).unwrap();
    assert!(events.iter().any(|event| event.get::<Impact>() == Some(*hit)));
}
