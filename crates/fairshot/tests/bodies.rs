//! Rigid bodies among themselves and against the level.

mod depot;
mod yard;

use depot::{Depot, assert_near, at, cube, floor, sleepless, turn, void};
use fairshot::bodies::{Body, Collider, Lost, Model, Shape};
use fairshot::level::LevelBuilder;
use fairshot::math::{Angle, Position, Quat, Vec3, max, min};
use fairshot::world::{EntityId, KindSpec, Rules, Settings, Simulation, Transform};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

const GRAVITY: f32 = 9.81;

fn awake(level: &mut LevelBuilder, models: &[Model]) -> Depot {
    Depot::with(level.build().unwrap(), models, sleepless())
}

/// A 1 m cube that takes the path of any hull.
fn cube_as_hull(mass: f32) -> Model {
    let side = |corner: usize, bit: usize| if corner & bit == 0 { -0.5 } else { 0.5 };
    let corners: Vec<_> =
        (0..8).map(|it| Vec3::new(side(it, 1), side(it, 2), side(it, 4))).collect();
    Model::hull(&corners, mass).unwrap()
}

fn every_shape() -> [Model; 5] {
    let wedge =
        [[-0.5, 0.0, -0.5], [0.5, 0.0, -0.5], [-0.5, 0.0, 0.5], [0.5, 0.0, 0.5], [0.0, 0.7, 0.2]];
    [
        cube(20.0),
        Model::sphere(0.4, 10.0).unwrap(),
        Model::capsule(0.25, 1.4, 15.0).unwrap(),
        Model::hull(&wedge.map(Vec3::from), 30.0).unwrap(),
        Model::cuboid(Vec3::new(0.9, 0.1, 0.3), 8.0).unwrap(),
    ]
}

fn pit() -> LevelBuilder {
    let mut level = floor();
    for way in [Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z] {
        let along = way.cross(Vec3::Y);
        let half = Vec3::new(0.1 + 3.0 * along.x.abs(), 20.0, 0.1 + 3.0 * along.z.abs());
        level.cuboid(Position::ORIGIN + way * 2.1, half);
    }
    level
}

/// Bodies of `models` kinds, one above another and turned at random.
fn rain(seed: u64, count: usize, models: usize) -> Vec<(usize, Position, Quat)> {
    let mut random = Pcg64::seed_from_u64(seed);
    let mut part = move || random.random_range(-1.0..1.0_f32);
    let drop = |index: usize| {
        let position = at(part(), 1.0 + 1.9 * (index / 2) as f32, 1.8 * (index % 2) as f32 - 0.9);
        (index % models, position, turn(Vec3::new(part(), part(), part()), 180.0 * part()))
    };
    (0..count).map(drop).collect()
}

#[test]
fn stack_of_eight_stands_for_a_minute_without_sleep() {
    for (model, tick_rate) in [(cube(20.0), 64), (cube_as_hull(20.0), 64), (cube(20.0), 20)] {
        let mut settings = sleepless();
        settings.tick_rate = tick_rate;
        let mut depot = Depot::with(floor().build().unwrap(), &[model], settings);
        // Dropped into place a little askew, as a hand would leave them.
        let askew = |level: usize| {
            let (height, offset) = (0.51 + 1.01 * level as f32, 0.03 * (level % 3) as f32);
            (0, at(offset, height, -offset), turn(Vec3::Y, 7.0 * level as f32))
        };
        let stack = depot.put_all((0..8).map(askew));
        depot.run(60.0);
        for (level, id) in stack.into_iter().enumerate() {
            let start = askew(level).1 - Position::ORIGIN;
            assert_near(depot.place(id), Vec3::new(start.x, 0.5 + level as f32, start.z), 0.025);
            assert!(!depot.body(id).is_asleep());
        }
    }
}

#[test]
fn crate_holds_one_twenty_times_its_mass() {
    let mut depot = awake(&mut floor(), &[cube(20.0), cube(400.0)]);
    let light = depot.put(0, at(0.0, 0.5, 0.0));
    let heavy = depot.put(1, at(0.2, 1.8, 0.1));
    depot.run(60.0);
    assert_near(depot.place(light), Vec3::new(0.0, 0.5, 0.0), 0.02);
    assert_near(depot.place(heavy), Vec3::new(0.2, 1.5, 0.1), 0.02);
}

/// How far a crate moves down a slope in some seconds.
fn slide_down(degrees: f32, seconds: f32) -> f32 {
    let tilt = turn(Vec3::Z, degrees);
    let mut level = void();
    level.rotated_cuboid(Position::ORIGIN + tilt * -Vec3::Y, Vec3::new(40.0, 1.0, 40.0), tilt);
    let mut depot = awake(&mut level, &[cube(20.0)]);
    let start = tilt * Vec3::Y * 0.5;
    let id = depot.put_all([(0, Position::ORIGIN + start, tilt * turn(Vec3::Y, 10.0))])[0];
    depot.run(seconds);
    (depot.place(id) - start).length()
}

#[test]
fn crate_stays_put_on_a_gentle_slope_and_slides_down_a_steep_one() {
    assert!(slide_down(20.0, 60.0) < 0.001);
    let (sin, cos) = Angle::from_degrees(36.0).sin_cos();
    let expected = 0.5 * GRAVITY * (sin - 0.6 * cos) * 3.0 * 3.0;
    let slid = slide_down(36.0, 3.0);
    assert!((slid / expected - 1.0).abs() < 0.03, "{slid} m, and not {expected}");
}

fn energy(depot: &Depot, id: EntityId) -> f32 {
    let model = depot.state.rules().model(depot.state.get::<Collider>(id).unwrap().model).unwrap();
    let Body { velocity, angular_velocity, .. } = depot.body(id);
    let spin = depot.state.pose(id).unwrap().rotation.inverse() * angular_velocity;
    let turning = match *model.shape() {
        Shape::Cuboid { half_extents: Vec3 { x, y, z } } => {
            let squares = Vec3::new(spin.x * spin.x, spin.y * spin.y, spin.z * spin.z);
            squares.dot(Vec3::new(y * y + z * z, x * x + z * z, x * x + y * y)) / 3.0
        }
        Shape::Capsule { radius, .. } => 0.4 * radius * radius * spin.length_squared(),
        _ => unreachable!(),
    };
    model.mass() * (GRAVITY * depot.place(id).y + 0.5 * (velocity.length_squared() + turning))
}

#[test]
fn pile_never_gains_energy() {
    for seed in 0..6 {
        let [light, ball, _, _, plank] = every_shape();
        let mut depot = awake(&mut pit(), &[light, ball, plank, cube(100.0)]);
        let pile = depot.put_all(rain(seed, 20, 4));
        let total = |depot: &Depot| pile.iter().map(|&id| energy(depot, id)).sum::<f32>();
        // Coming out of an overlap is a rise, which is allowed to be 2 mm for the whole pile.
        let allowance = 5.0 * 138.0 * GRAVITY * 0.002;
        let mut least = total(&depot);
        depot.watch(15.0, |depot| {
            let now = total(depot);
            assert!(
                now <= least + allowance,
                "seed {seed}, tick {}: {least} J became {now}",
                depot.state.tick()
            );
            least = min(least, now);
        });
    }
}

#[test]
fn pile_of_every_shape_comes_to_rest_in_its_pit_and_sleeps() {
    for seed in 0..6 {
        let mut depot = Depot::new(&mut pit(), &every_shape());
        let pile = depot.put_all(rain(seed, 20, 5));
        let mut deepest = 0.0;
        depot.watch(25.0, |depot| {
            let counts = depot.simulation.body_counts();
            deepest = if counts.awake > 0 { counts.deepest } else { deepest };
        });
        assert!(deepest < 0.02, "seed {seed}: they rest {deepest} m inside each other");
        for id in pile {
            let place = depot.place(id);
            assert!(
                place.x.abs() < 2.0 && place.z.abs() < 2.0 && place.y > -0.01,
                "seed {seed}: {place:?}"
            );
            assert!(depot.body(id).is_asleep(), "seed {seed}: {:?}", depot.body(id));
        }
    }
}

/// Whether a 4 m plank of 20 kg, with its middle at `middle` from a table's edge, falls under a weight.
fn plank_tips(middle: f32, weight: f32, weight_at: f32) -> bool {
    let mut level = floor();
    level.cuboid(at(-5.0, 1.5, 0.0), Vec3::new(5.0, 1.5, 5.0));
    let plank = Model::cuboid(Vec3::new(2.0, 0.05, 0.3), 20.0).unwrap();
    let mut depot = awake(&mut level, &[plank, Model::cuboid(Vec3::splat(0.2), weight).unwrap()]);
    let places = [(0, at(middle, 3.05, 0.0)), (1, at(weight_at, 3.3, 0.0))];
    let plank = depot.put_all(places.map(|(model, place)| (model, place, Quat::IDENTITY)))[0];
    let mut tilt = 0.0_f32;
    depot.watch(10.0, |depot| tilt = max(tilt, depot.axis(plank, Vec3::X).y.abs()));
    assert!(!(0.01..0.3).contains(&tilt), "it hangs at {tilt}");
    tilt > 0.3
}

#[test]
fn weighted_plank_tips_over_an_edge_when_its_moments_say_so() {
    // The plank holds with 20 kg × 0.5 m.
    assert!(!plank_tips(-0.5, 6.0, 1.25));
    assert!(plank_tips(-0.5, 10.0, 1.25));
    assert!(plank_tips(-0.5, 400.0, 0.4));
    assert!(!plank_tips(-0.5, 400.0, -0.4));
    // It falls with as much, unless a counterweight holds it.
    assert!(plank_tips(0.5, 6.0, -1.25));
    assert!(!plank_tips(0.5, 12.0, -1.25));
}

fn tiles() -> LevelBuilder {
    let mut level = void();
    for (x, z) in (-12..12).flat_map(|x| (-12..12).map(move |z| (x as f32, z as f32))) {
        level.cuboid(at(x + 0.5, -0.25, z + 0.5), Vec3::new(0.5, 0.25, 0.5));
    }
    level
}

/// Rows of squares that are staggered, so that corners meet the middles of edges.
fn triangles_with_t_joints() -> LevelBuilder {
    let mut level = void();
    for (column, row) in (-10..10).flat_map(|x| (-10..10).map(move |z| (x, z))) {
        let (x, z) = (1.25 * column as f32 + 0.375 * (row % 3) as f32, 1.25 * row as f32);
        let [a, b, c, d] = [(0.0, 0.0), (0.0, 1.25), (1.25, 1.25), (1.25, 0.0)]
            .map(|(dx, dz)| at(x + dx, 0.0, z + dz));
        level.triangle([a, b, c]).triangle([a, c, d]);
    }
    level
}

#[test]
fn bodies_cross_tiles_and_t_joints_as_they_cross_one_slab() {
    let [block, ball, ..] = every_shape();
    for (model, height, seconds, tolerance) in
        [(block, 0.5, 2.0, 0.001), (cube_as_hull(20.0), 0.5, 2.0, 0.001), (ball, 0.4, 1.0, 0.005)]
    {
        let mut depots = [floor(), tiles(), triangles_with_t_joints()]
            .map(|mut it| Depot::new(&mut it, std::slice::from_ref(&model)));
        for heading in 0..16 {
            let velocity = turn(Vec3::Y, 22.5 * heading as f32) * Vec3::X * 9.0;
            let paths = depots.each_mut().map(|depot| {
                let id = depot.put(0, at(0.0, height, 0.0));
                depot.launch(id, velocity);
                let mut path = Vec::new();
                depot.watch(seconds, |depot| path.push(depot.place(id)));
                depot.act(move |world| world.despawn(id));
                path
            });
            assert!(paths[0].last().unwrap().flat().length() > 5.0);
            for path in &paths[1..] {
                path.iter()
                    .zip(&paths[0])
                    .for_each(|(found, expected)| assert_near(*found, *expected, tolerance));
            }
        }
    }
}

#[test]
fn crate_slides_along_a_wall_of_bricks_and_up_a_ramp_without_catching() {
    let mut level = floor();
    for x in -2..12 {
        level.cuboid(at(x as f32, 1.0, -1.0), Vec3::new(0.5, 1.0, 0.5));
    }
    level.hull(
        &[[12.0, 0.0], [32.0, 0.0], [32.0, 2.0]]
            .map(|[x, y]| [at(x, y, -3.0), at(x, y, 3.0)])
            .concat(),
    );
    let mut depot = Depot::new(&mut level, &[cube(20.0).with_friction(0.0)]);
    let id = depot.put(0, at(0.0, 0.5, 0.0));
    depot.launch(id, Vec3::new(8.0, 0.0, -0.5));
    depot.watch(2.0, |depot| assert!(depot.body(id).velocity.x > 7.2, "{:?}", depot.place(id)));
    assert!(depot.place(id).y > 0.8);
}

#[test]
fn fast_bodies_stop_at_a_thin_wall_a_triangle_and_a_thin_panel() {
    let mut level = floor();
    level.cuboid(at(10.0, 10.0, 0.0), Vec3::new(0.01, 10.0, 10.0));
    level.triangle([at(10.0, -10.0, 70.0), at(10.0, -10.0, 130.0), at(10.0, 40.0, 100.0)]);
    let mut models = every_shape().to_vec();
    models.push(Model::cuboid(Vec3::splat(0.05), 1.0).unwrap());
    models.push(Model::cuboid(Vec3::new(0.02, 10.0, 10.0), 1000.0).unwrap());
    let mut depot = Depot::new(&mut level, &models);
    depot.put_cover(6, at(10.0, 10.0, 200.0));
    for (model, z, phase) in
        (0..6 * 3 * 8).map(|it| (it % 6, 100.0 * (it / 6 % 3) as f32, (it / 18) as f32))
    {
        let id = depot.put_all([(
            model,
            at(0.4 * phase, 8.0, z),
            turn(Vec3::new(1.0, 2.0, phase), 40.0 * phase),
        )])[0];
        depot.launch(id, Vec3::X * 200.0);
        depot.watch(0.4, |depot| {
            assert!(depot.place(id).x < 10.2, "model {model} at {z}, phase {phase}")
        });
        assert!(depot.place(id).x < 10.01, "model {model} at {z}, phase {phase}");
        depot.act(move |world| world.despawn(id));
    }
}

#[test]
fn fast_bodies_that_just_miss_a_post_fly_on() {
    let mut level = floor();
    level.cuboid(at(10.0, 10.0, 0.0), Vec3::new(0.2, 10.0, 0.2));
    let mut depot =
        Depot::new(&mut level, &[cube(20.0), cube_as_hull(20.0), Model::sphere(0.5, 5.0).unwrap()]);
    for (model, phase) in (0..24).map(|it| (it % 3, (it / 3) as f32)) {
        let id = depot.put(model, at(0.2 * phase, 8.0, 0.75));
        depot.launch(id, Vec3::X * 100.0);
        depot.run(0.2);
        assert_eq!(depot.body(id).velocity.flat(), Vec3::X * 100.0, "model {model}, phase {phase}");
    }
}

#[test]
fn ball_bounces_to_the_height_that_its_restitution_gives() {
    let mut depot =
        Depot::new(&mut floor(), &[Model::sphere(0.2, 1.0).unwrap().with_restitution(0.7)]);
    let id = depot.put(0, at(0.0, 5.2, 0.0));
    depot.run(1.2);
    let mut peak = 0.0_f32;
    depot.watch(1.0, |depot| peak = max(peak, depot.place(id).y - 0.2));
    assert!((peak / (5.0 * 0.49) - 1.0).abs() < 0.05, "{peak}");
    depot.run(10.0);
    assert!(depot.body(id).is_asleep());
}

#[test]
fn collision_shares_momentum_by_mass() {
    let mut settings = Settings::default();
    settings.body_gravity = 0.0;
    let mut depot = Depot::with(floor().build().unwrap(), &[cube(60.0), cube(20.0)], settings);
    let (heavy, light) = (depot.put(0, at(0.0, 5.0, 0.0)), depot.put(1, at(3.0, 5.0, 0.0)));
    depot.launch(heavy, Vec3::X * 8.0);
    depot.run(1.0);
    for id in [heavy, light] {
        assert_near(depot.body(id).velocity, Vec3::X * 6.0, 0.01);
        assert_near(depot.body(id).angular_velocity, Vec3::ZERO, 0.01);
    }
}

#[test]
fn capsule_lies_still_across_a_beam() {
    let mut level = floor();
    level.cuboid(at(0.0, 0.5, 0.0), Vec3::new(0.2, 0.5, 3.0));
    let mut depot = Depot::new(&mut level, &[Model::capsule(0.2, 3.0, 20.0).unwrap()]);
    let id = depot.put_all([(0, at(0.1, 1.3, 0.0), turn(Vec3::Z, 90.0))])[0];
    depot.run(3.0);
    assert_near(depot.place(id), Vec3::new(0.1, 1.2, 0.0), 0.01);
    assert!(depot.body(id).is_asleep());
}

#[test]
fn bodies_spawned_inside_each_other_or_a_wall_come_apart_gently() {
    for model in 0..5 {
        let mut level = floor();
        level.cuboid(at(20.0, 2.0, 0.0), Vec3::new(1.0, 2.0, 5.0));
        let mut depot = Depot::new(&mut level, &every_shape());
        let places = [at(0.0, 0.7, 0.0), at(0.0, 0.7, 0.0), at(0.1, 0.7, 0.2), at(19.2, 0.7, 0.0)];
        let all = depot.put_all(places.map(|place| (model, place, Quat::IDENTITY)));
        let mut deepest = 0.0;
        depot.watch(6.0, |depot| {
            let counts = depot.simulation.body_counts();
            deepest = if counts.awake > 0 { counts.deepest } else { deepest };
            for velocity in all.iter().map(|&id| depot.body(id).velocity) {
                assert!(
                    velocity.y < 1.0 && velocity.flat().length() < 4.0,
                    "model {model}: {velocity:?}"
                );
            }
        });
        assert!(deepest < 0.01, "model {model}: {deepest}");
        assert!(depot.place(all[3]).x < 19.0);
    }
}

#[test]
fn body_that_leaves_the_world_is_removed_with_an_event() {
    let mut depot = Depot::new(&mut void(), &[cube(20.0)]);
    let id = depot.put(0, at(0.0, 0.0, 0.0));
    depot.run(4.0);
    assert!(depot.state.entity(id).is_none());
    let lost: Vec<_> = depot.events.iter().filter_map(|event| event.get::<Lost>()).collect();
    assert_eq!(lost.len(), 1);
    assert!((lost[0].position - Position::ORIGIN).y < -30.0);
}

#[test]
fn models_with_no_size_or_mass_are_refused() {
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let tetrahedron = |size| [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z * size];
        assert!(Model::cuboid(Vec3::new(1.0, bad, 1.0), 1.0).is_err());
        assert!(Model::sphere(bad, 1.0).is_err());
        assert!(Model::capsule(0.5, bad, 1.0).is_err());
        assert!(Model::hull(&tetrahedron(bad.clamp(0.0, f32::INFINITY)), 1.0).is_err());
        assert!(Model::hull(&tetrahedron(1.0), bad).is_err());
        let error = Model::cuboid(Vec3::splat(1.0), bad).unwrap_err().to_string();
        assert_eq!(error, format!("a model's mass is {bad}; it must be from 0.01 to 1000000"));
    }
    let mut rules = Rules::builder(Settings::default());
    rules.model(cube(1.0).with_restitution(2.0));
    assert!(rules.build().err().unwrap().to_string().contains("restitution is 2"));
    let mut rules = Rules::builder(Settings::default());
    rules.kind(KindSpec::new("ghost").with::<Transform>().with::<Body>());
    assert_eq!(rules.build().err().unwrap().to_string(), "\"ghost\" also needs a Collider");
}

#[test]
fn impulse_off_centre_spins_a_body_and_a_bad_one_does_nothing() {
    let mut depot = Depot::new(&mut floor(), &[cube(20.0)]);
    let id = depot.put(0, at(0.0, 50.0, 0.0));
    depot.act(move |world| {
        let centre = world.pose(id).unwrap().position;
        world.impulse(id, Vec3::X * 40.0, centre + Vec3::Z * 0.5);
        world.impulse(id, Vec3::splat(f32::NAN), centre);
    });
    assert_near(depot.body(id).velocity.flat(), Vec3::X * 2.0, 0.001);
    assert_near(depot.body(id).angular_velocity, Vec3::Y * 6.0, 0.01);
}

#[test]
fn sleeping_stack_costs_nothing_and_does_not_change() {
    let mut depot = Depot::new(&mut floor(), &[cube(20.0)]);
    let stack = depot.stack(&[0; 3]);
    depot.run(1.0);
    let words = |depot: &Depot| format!("{:?}", depot.state).lines().skip(1).collect::<String>();
    let before = words(&depot);
    depot.run(5.0);
    assert!(stack.iter().all(|&id| depot.body(id).is_asleep()));
    assert_eq!((words(&depot), depot.simulation.body_counts().awake), (before, 0));
}

#[test]
fn sleeping_stack_falls_when_its_support_goes_in_any_way() {
    let ways: [fn(&mut fairshot::world::World<'_>, EntityId); 5] = [
        |world, id| world.despawn(id),
        |world, id| world.update(id, |collider: &mut Collider| collider.solid = false),
        |world, id| world.update(id, |it: &mut Transform| it.position = at(9.0, 3.0, 0.0)),
        |world, id| world.update(id, |body: &mut Body| body.fixed = false),
        |world, id| world.teleport(id, at(9.0, 3.0, 0.0), Default::default()),
    ];
    for (index, way) in ways.into_iter().enumerate() {
        let mut depot = Depot::new(&mut floor(), &[cube(20.0)]);
        let (kind, model) = (depot.kinds.body, depot.models[0]);
        let shelf = depot.act(move |world| {
            let id = world.place(kind, model, at(0.0, 2.5, 0.0), Quat::IDENTITY).unwrap();
            world.update(id, |body: &mut Body| body.fixed = true);
            id
        });
        let (_, top) = (depot.put(0, at(0.0, 3.5, 0.0)), depot.put(0, at(0.0, 4.5, 0.0)));
        depot.run(2.0);
        assert!(depot.body(top).is_asleep() && depot.place(top).y > 4.49);
        depot.act(move |world| way(world, shelf));
        assert!(depot.body(top).velocity.y < 0.0, "way {index}");
        depot.run(2.0);
        assert!(depot.place(top).y < 2.6, "way {index}");
    }
}

#[test]
fn stack_that_sleeps_and_is_hit_replays_from_any_tick() {
    let mut depot = Depot::new(&mut floor(), &[cube(20.0), Model::sphere(0.3, 80.0).unwrap()]);
    let stack = depot.stack(&[0; 5]);
    // Lobbed so high that the stack is asleep when it comes down.
    let ball = depot.put(1, at(-16.0, 1.5, 0.1));
    depot.launch(ball, Vec3::new(8.0, 9.81, 0.0));
    let mut past = vec![(depot.state.clone(), depot.history.clone())];
    depot.watch(5.0, |depot| past.push((depot.state.clone(), depot.history.clone())));

    let top = |tick: usize| past[tick].0.pose(stack[4]).unwrap().position - Position::ORIGIN;
    assert!(past[100].0.get::<Body>(stack[4]).unwrap().is_asleep());
    assert_near(top(100), Vec3::Y * 4.5, 0.005);
    assert!(top(320).y < 4.0);
    for tick in (0..320).rev() {
        for simulation in [&mut Simulation::new(depot.level.clone()), &mut depot.simulation] {
            let (mut state, mut history) = past[tick].clone();
            simulation.step(&mut state, &mut history, &depot.record);
            assert_eq!(state.hash(), past[tick + 1].0.hash(), "tick {tick}");
        }
    }
}

#[test]
fn pile_is_the_same_whatever_was_created_and_deleted_before() {
    let hashes = |cluttered: bool| {
        let mut depot = Depot::new(&mut pit(), &every_shape());
        let clutter = depot.put_all(rain(1, if cluttered { 30 } else { 0 }, 5));
        depot.run(2.0);
        depot.act(move |world| clutter.into_iter().rev().for_each(|id| world.despawn(id)));
        let (kind, models) = (depot.kinds.body, depot.models.clone());
        depot.act(move |world| {
            let ids: Vec<_> = (0..20).map(|_| world.spawn(kind, None).unwrap()).collect();
            let mut pile: Vec<_> = ids.into_iter().zip(rain(2, 20, 5)).collect();
            if cluttered {
                pile.reverse();
            }
            for (id, (model, position, rotation)) in pile {
                world.set(id, &Collider::new(models[model]));
                world.update(id, |it: &mut Transform| {
                    (it.position, it.rotation) = (position, rotation)
                });
            }
        });
        let mut hashes = Vec::new();
        depot.watch(600.0 / 64.0, |depot| hashes.push(depot.state.hash()));
        hashes
    };
    assert_eq!(hashes(false), hashes(true));
}

#[test]
fn pile_is_the_same_beside_another_and_four_kilometres_out() {
    let outcome = |offset: Vec3, company: bool| {
        let mut level = floor();
        level.cuboid(at(4096.0, -1.0, 4096.0), Vec3::new(400.0, 1.0, 400.0));
        let mut depot = Depot::new(&mut level, &every_shape());
        let other = Vec3::X * if company { 30.0 } else { -300.0 };
        let both = rain(3, 12, 5).into_iter().zip(rain(if company { 4 } else { 5 }, 12, 3));
        let all = depot
            .put_all(both.flat_map(|(a, b)| [(a.0, a.1 + offset, a.2), (b.0, b.1 + other, b.2)]));
        depot.run(4.0);
        let pose =
            |id: &EntityId| depot.state.pose(*id).map(|it| (it.position + -offset, it.rotation));
        all.iter().step_by(2).map(pose).collect::<Vec<_>>()
    };
    assert_eq!(outcome(Vec3::ZERO, false), outcome(Vec3::ZERO, true));
    assert_eq!(outcome(Vec3::ZERO, false), outcome(Vec3::new(4096.0, 0.0, 4096.0), false));
}
