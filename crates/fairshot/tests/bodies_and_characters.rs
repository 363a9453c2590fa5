//! Characters that push bodies, stand on them and are pushed by them.

mod depot;
mod yard;

use depot::{Depot, assert_near, at, cube, floor, turn, void};
use fairshot::bodies::{Collider, Model};
use fairshot::level::LevelBuilder;
use fairshot::math::{Position, Quat, Vec3, max, min};
use fairshot::world::{Controls, Record, Simulation};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use yard::walk;

#[test]
fn lone_push_is_smooth() {
    for offset in [0.0, 0.15] {
        let mut depot = Depot::new(&mut floor(), &[cube(20.0)]);
        let (id, pusher) = (depot.put(0, at(2.0, 0.5, offset)), depot.join(Position::ORIGIN));
        depot.run(1.0);
        depot.steer(0, walk(Vec3::X));
        let (mut last, mut speed) = (depot.place(id), 0.0);
        depot.watch(3.0, |depot| {
            let (place, now) = (depot.place(id), depot.body(id).velocity.x);
            assert!(
                place.x >= last.x && now >= speed - 0.02,
                "{speed} m/s became {now} at {place:?}"
            );
            assert!((place.y - 0.5).abs() < 0.002);
            assert_eq!(depot.depths(pusher), (0.0, 0.0));
            (last, speed) = (place, now);
        });
        assert!(last.x > 14.0 && speed < 5.0, "{last:?} at {speed} m/s");
    }
}

#[test]
fn heavier_crate_is_pushed_less_far_and_a_very_heavy_one_not_at_all() {
    let pushed = |mass: f32| {
        let mut depot = Depot::new(&mut floor(), &[cube(mass)]);
        let (id, pusher) = (depot.put(0, at(1.0, 0.5, 0.0)), depot.join(Position::ORIGIN));
        depot.steer(0, walk(Vec3::X));
        depot.watch(1.0, |depot| assert_eq!(depot.depths(pusher).1, 0.0));
        depot.place(id).x - 1.0
    };
    let [light, heavy, immense] = [20.0, 400.0, 3000.0].map(pushed);
    assert!(
        light > 4.0 && (0.5..0.6 * light).contains(&heavy) && immense < 0.01,
        "{light} {heavy} {immense}"
    );
}

#[test]
fn row_of_crates_against_a_wall_stops_its_pusher_and_stays_whole() {
    let mut level = floor();
    level.cuboid(at(6.0, 2.0, 0.0), Vec3::new(1.0, 2.0, 10.0));
    let mut depot = Depot::new(&mut level, &[cube(20.0)]);
    let row = depot.put_all([1.0, 2.2, 3.4].map(|x| (0, at(x, 0.5, 0.0), Quat::IDENTITY)));
    let pusher = depot.join(Position::ORIGIN);
    depot.steer(0, walk(Vec3::X));
    depot.run(4.0);
    for (id, x) in row.into_iter().zip([2.5, 3.5, 4.5]) {
        assert_near(depot.place(id), Vec3::new(x, 0.5, 0.0), 0.02);
    }
    assert_near(depot.place(pusher), Vec3::X * 1.6, 0.03);
    assert!(depot.character(pusher).velocity.length() < 0.05);
}

#[test]
fn character_steps_onto_a_low_body_and_jumps_onto_a_crate() {
    let pallet = Model::cuboid(Vec3::new(1.0, 0.15, 1.0), 15.0).unwrap();
    let mut depot = Depot::new(&mut floor(), &[pallet, cube(20.0)]);
    let (pallet, walker) = (depot.put(0, at(2.0, 0.15, 0.0)), depot.join(Position::ORIGIN));
    let (block, jumper) = (depot.put(1, at(0.0, 0.5, 9.0)), depot.join(at(0.2, 2.0, 9.3)));
    depot.steer(0, walk(Vec3::X));
    depot.run(0.4);
    depot.steer(0, Controls::default());
    depot.run(3.0);
    assert!((depot.place(walker).y - 0.3).abs() < 0.01 && depot.character(walker).grounded);
    assert_near(depot.place(pallet), Vec3::new(2.0, 0.15, 0.0), 0.01);
    assert_near(depot.place(jumper), Vec3::new(0.2, 1.0, 9.3), 0.01);
    assert!(depot.body(block).is_asleep() && depot.body(pallet).is_asleep());
}

#[test]
fn character_is_carried_by_a_body_that_slides_and_turns() {
    let raft = Model::cuboid(Vec3::new(2.0, 0.2, 2.0), 500.0).unwrap().with_friction(0.0);
    let mut depot = Depot::new(&mut floor(), &[raft]);
    let (raft, rider) = (depot.put(0, at(0.0, 0.2, 0.0)), depot.join(at(1.0, 0.4, 0.0)));
    depot.run(0.2);
    depot.act(move |world| world.impulse(raft, Vec3::X * 1000.0, at(0.0, 0.2, 1.0)));
    depot.run(3.0);
    assert!(depot.place(raft).x > 5.5 && depot.axis(raft, Vec3::X).x < 0.0);
    assert_near(
        depot.place(rider),
        depot.place(raft) + depot.axis(raft, Vec3::new(1.0, 0.2, 0.0)),
        0.02,
    );
}

#[test]
fn character_who_walks_out_along_a_sleeping_plank_tips_it() {
    let mut level = floor();
    level.cuboid(at(-5.0, 1.5, 0.0), Vec3::new(5.0, 1.5, 5.0));
    let mut depot =
        Depot::new(&mut level, &[Model::cuboid(Vec3::new(3.0, 0.05, 0.5), 40.0).unwrap()]);
    let (plank, _) = (depot.put(0, at(-0.5, 3.05, 0.0)), depot.join(at(-1.0, 3.1, 0.0)));
    depot.run(2.0);
    assert!(depot.body(plank).is_asleep());
    depot.steer(0, walk(Vec3::X));
    depot.run(0.4);
    depot.steer(0, Controls::default());
    let mut tilt = 0.0_f32;
    depot.watch(1.5, |depot| tilt = min(tilt, depot.axis(plank, Vec3::X).y));
    assert!(tilt < -0.5, "{tilt}");
}

#[test]
fn heavy_body_sweeps_a_character_along_and_a_light_one_barely_does() {
    let shoved = |mass: f32| {
        let mut depot = Depot::new(&mut floor(), &[cube(mass)]);
        let (id, victim) = (depot.put(0, at(-1.5, 0.5, 0.0)), depot.join(Position::ORIGIN));
        depot.launch(id, Vec3::X * 8.0);
        depot.watch(2.0, |depot| assert!(depot.depths(victim).1 < 0.01));
        depot.place(victim).x
    };
    let (light, heavy) = (shoved(20.0), shoved(2000.0));
    assert!(light < 0.1 && heavy > 2.0, "{light} {heavy}");
}

#[test]
fn character_squeezed_against_a_wall_stops_the_body_and_is_never_in_the_wall() {
    for (speed, yaw) in [(3.0, 0.0), (10.0, 0.0), (30.0, 0.0), (10.0, 20.0)] {
        let mut level = floor();
        level.cuboid(at(1.05, 2.0, 0.0), Vec3::new(0.05, 2.0, 10.0));
        let block = Model::cuboid(Vec3::new(1.0, 1.5, 2.0), 5000.0).unwrap().with_friction(0.05);
        let mut depot = Depot::new(&mut level, &[block]);
        let id = depot.put_all([(0, at(-3.0, 1.5, 0.0), turn(Vec3::Y, yaw))])[0];
        let victim = depot.join(Position::ORIGIN);
        depot.launch(id, Vec3::X * speed);
        depot.watch(3.0, |depot| {
            assert_eq!(depot.depths(victim).0, 0.0);
            assert!(
                depot.place(victim).x < 0.61 && depot.place(victim).y < 0.6,
                "{:?}",
                depot.place(victim)
            );
        });
        assert!(depot.depths(victim).1 < 0.01, "at {speed} m/s: {:?}", depot.depths(victim));
    }
}

#[test]
fn cover_blocks_a_character_only_while_it_is_solid() {
    let mut depot =
        Depot::new(&mut floor(), &[Model::cuboid(Vec3::new(0.1, 1.0, 2.0), 100.0).unwrap()]);
    let (cover, walker) = (depot.put_cover(0, at(2.0, 1.0, 0.0)), depot.join(Position::ORIGIN));
    depot.steer(0, walk(Vec3::X));
    depot.run(1.0);
    assert_near(depot.place(walker), Vec3::X * 1.5, 0.01);
    depot.act(move |world| world.update(cover, |collider: &mut Collider| collider.solid = false));
    depot.run(1.0);
    assert!(depot.place(walker).x > 5.0);
}

/// Sixteen players in a walled yard of crates, each heading for a crate and often changing their mind.
fn scrum(seed: u64, sprint: bool, mut look: impl FnMut(&mut Depot)) {
    let mut level = floor();
    for (x, z) in [(1.0_f32, 0.0_f32), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)] {
        level.cuboid(
            at(10.0 * x, 2.0, 10.0 * z),
            Vec3::new(0.5 + 10.0 * z.abs(), 2.0, 0.5 + 10.0 * x.abs()),
        );
    }
    let mut depot = Depot::new(&mut level, &[cube(20.0)]);
    let spot = |it: usize| {
        at(2.0 * (it % 4) as f32 - 3.0, 0.5 + (it / 16) as f32, 2.0 * (it / 4 % 4) as f32 - 3.0)
    };
    let crates = depot.put_all((0..24).map(|it| (0, spot(it), Quat::IDENTITY)));
    for index in 0..16 {
        depot.join(Position::ORIGIN + turn(Vec3::Y, 22.5 * index as f32) * Vec3::X * 8.0);
    }
    let mut random = Pcg64::seed_from_u64(seed);
    depot.watch(20.0, |depot| {
        look(depot);
        for index in (0..16).filter(|_| random.random_range(0..64) == 0).collect::<Vec<_>>() {
            let goal = crates[random.random_range(0..4)];
            let mut controls = walk((depot.place(goal) - depot.place(depot.people[index])).flat());
            controls.sprint = sprint;
            depot.steer(index, controls);
        }
    });
}

#[test]
fn crowd_never_launches_a_crate_or_ends_up_inside_anything() {
    for (seed, sprint) in (0..4).map(|seed| (seed, seed % 2 == 1)) {
        let (mut fastest, mut deepest) = (0.0_f32, 0.0_f32);
        scrum(seed, sprint, |depot| {
            for entity in depot.state.of_kind(depot.kinds.body) {
                fastest = max(fastest, depot.body(entity.id()).velocity.length());
            }
            for &id in &depot.people {
                let (level, collider) = depot.depths(id);
                assert_eq!(level, 0.0);
                deepest = max(deepest, collider);
            }
        });
        println!("seed {seed}: fastest crate {fastest} m/s, deepest character {deepest} m");
        assert!(
            (4.0..12.0).contains(&fastest) && deepest < 0.1,
            "seed {seed}: {fastest} m/s, {deepest} m"
        );
    }
}

#[test]
fn ten_ticks_of_guessed_neighbours_seldom_move_a_player_by_ten_centimetres() {
    const LEAD: usize = 10;
    let (mut past, mut errors) = (Vec::new(), Vec::new());
    scrum(7, false, |depot| {
        past.push(depot.state.clone());
        let Some(start) = past.len().checked_sub(LEAD + 1) else { return };
        let (index, mut state, mut history) =
            (start % 16, past[start].clone(), depot.history.clone());
        let (id, mut record) = (depot.people[index], Record::default());
        for truth in &past[start + 1..] {
            record.set_controls(yard::player(index), &truth.get(id).unwrap());
            depot.simulation.step(&mut state, &mut history, &record);
        }
        errors.push(
            (state.pose(id).unwrap().position - depot.state.pose(id).unwrap().position).length(),
        );
    });
    let small = errors.iter().filter(|&&error| error < 0.1).count() as f32 / errors.len() as f32;
    println!("{small} of errors are under 0.1 m");
    assert!(small >= 0.9 && errors.iter().all(|&error| error < 1.5), "{small}");
}

/// Thirty-two players walk in on a block of crates two high, with a ball and a plank among them.
fn crush(level: &mut LevelBuilder) -> Depot {
    let plank = Model::cuboid(Vec3::new(0.9, 0.1, 0.3), 8.0).unwrap();
    let mut depot = Depot::new(level, &[cube(20.0), Model::sphere(0.5, 10.0).unwrap(), plank]);
    let spot = |it: usize| {
        at(1.5 * (it % 5) as f32 - 3.0, 0.5 + (it / 25) as f32, 1.5 * (it / 5 % 5) as f32 - 3.0)
    };
    depot.put_all((0..50).map(|it| (it.max(47) - 47, spot(it), turn(Vec3::Y, 3.0 * it as f32))));
    for index in 0..32 {
        depot.join(Position::ORIGIN + turn(Vec3::Y, 11.25 * index as f32) * Vec3::X * 7.0);
    }
    depot
}

fn press_inward(depot: &mut Depot) {
    for index in 0..depot.people.len() {
        depot.steer(index, walk(-depot.place(depot.people[index]).flat()));
    }
}

#[test]
fn crush_keeps_characters_and_bodies_apart_and_rests_once_it_is_left_alone() {
    // A floor that is not level takes the exact contacts.
    let mut sloping = void();
    sloping.rotated_cuboid(at(0.0, -1.1, 0.0), Vec3::new(40.0, 1.0, 40.0), turn(Vec3::Z, 0.5));
    for mut level in [floor(), sloping] {
        let (mut depot, mut touching) = (crush(&mut level), 0);
        depot.watch(6.0, |depot| {
            press_inward(depot);
            let counts = depot.simulation.body_counts();
            assert!(counts.deepest < 0.15, "{counts:?}");
            touching = touching.max(counts.touching);
            for (index, &one) in depot.people.iter().enumerate() {
                let (level, collider) = depot.depths(one);
                assert!(level == 0.0 && collider < 0.1, "{level}, {collider}");
                for &other in &depot.people[..index] {
                    let distance = (depot.place(one) - depot.place(other)).length();
                    assert!(distance > 0.65, "{distance}");
                }
            }
        });
        assert!(touching > 120, "{touching}");
        (0..32).for_each(|index| depot.steer(index, Controls::default()));
        depot.run(4.0);
        for entity in depot.state.of_kind(depot.kinds.body) {
            assert!(
                depot.body(entity.id()).velocity.length() < 0.2,
                "{:?}",
                depot.body(entity.id())
            );
        }
    }
}

#[test]
fn crush_replays_from_any_tick_in_a_new_simulation() {
    let mut depot = crush(&mut floor());
    depot.watch(3.0, |depot| {
        press_inward(depot);
        let step = |simulation: &mut Simulation| {
            let (mut state, mut history) = (depot.state.clone(), depot.history.clone());
            simulation.step(&mut state, &mut history, &depot.record);
            state.hash()
        };
        assert_eq!(step(&mut Simulation::new(depot.level.clone())), step(&mut depot.simulation));
    });
}
