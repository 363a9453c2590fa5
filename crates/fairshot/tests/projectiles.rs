//! Projectiles and blasts, with no network in the way.

mod yard;

use fairshot::bodies::{Body, Model, ModelId};
use fairshot::combat::{Arms, Hitbox, Impact, Reason, Refusal, Struck, Zone};
use fairshot::deathmatch::Deathmatch;
use fairshot::level::LevelBuilder;
use fairshot::math::{Aim, Angle, Position, Quat, Vec3};
use fairshot::weapons::WeaponTable;
use fairshot::world::{Hooks, Kind, KindSpec, RulesBuilder, Settings, Transform, World};
use yard::{Yard, floor_with, player, walk};

fn armed(level: &mut LevelBuilder, table: &str, extend: impl FnOnce(&mut RulesBuilder)) -> Yard {
    let mut settings = Settings::default();
    settings.weapons = WeaponTable::parse(table, "test").unwrap();
    settings.max_projectiles = 65_536;
    Yard::with(level, settings, Deathmatch::default(), extend)
}

fn in_flight(yard: &Yard) -> usize {
    yard.state.of_kind(Kind::PROJECTILE).count()
}

/// A hitbox 1 cm thick and 200 m wide, which shuttles between 2 and 5 m ahead at 30 m/s.
struct Panel(Kind);

impl Panel {
    fn install(rules: &mut RulesBuilder) {
        let sheet = Hitbox::cuboid(Zone::Torso, Vec3::ZERO, Vec3::new(100.0, 100.0, 0.005));
        let kind = rules.kind(
            KindSpec::new("panel")
                .with::<Transform>()
                .hitboxes(142.0, move |_, all| _ = all.add(sheet)),
        );
        rules.hooks(Self(kind));
    }
}

impl Hooks for Panel {
    fn started(&self, world: &mut World<'_>) {
        world.spawn(self.0, None);
    }

    fn after_movement(&self, world: &mut World<'_>) {
        let along = f64::from(world.tick().0) * 30.0 / 64.0 % 6.0;
        let place = Position::new(0.0, 0.0, -2.0 - (along - 3.0).abs());
        world.for_each(self.0, |world, id| world.set(id, &Transform::at(place)));
    }
}

/// Gives each player the next weapon of the table every few ticks.
struct Carousel;

impl Hooks for Carousel {
    fn end_tick(&self, world: &mut World<'_>) {
        for index in 0..16 {
            let weapons = &world.rules().settings().weapons;
            let (weapon, _) = weapons
                .iter()
                .nth((index + world.tick().0 as usize / 3) % weapons.iter().len())
                .unwrap();
            let body = world.viewpoint(player(index)).unwrap().id();
            world.set(body, &Arms::new(world.rules(), &[weapon], world.tick()));
        }
    }
}

/// Sixteen players fire 32 pellets a tick at 10 to 2,000 m/s, as rays and as spheres. Every one
/// must end exactly once, as `is_stopped` requires.
fn barrage(mut level: LevelBuilder, with_panel: bool, is_stopped: impl Fn(&Impact) -> bool) {
    const TICKS: usize = 980;
    let mut speed = 10.0;
    let table: String = (0..60)
        .map(|index| {
            let radius = [0.0, 0.004, 0.1][index % 3];
            let weapon = format!("[w{index}]\npellets = 32\nspread = 12\nprojectile = {{ speed = {speed}, radius = {radius}, gravity = 0.1 }}\n");
            speed = fairshot::math::min(speed * 1.094, 2000.0);
            weapon
        })
        .collect();
    assert_eq!(speed, 2000.0);
    (0..16).for_each(|index| {
        _ = level.spawn(Position::new(f64::from(index) * 3.0 - 24.0, 0.0, 0.0), Angle::ZERO)
    });
    let mut yard = armed(&mut level, &table, |rules| {
        rules.hooks(Carousel);
        if with_panel {
            Panel::install(rules);
        }
    });

    let mut stopped = 0;
    for tick in 0..TICKS + 128 {
        for index in (0..16).filter(|_| tick < TICKS) {
            yard.record.fire(&yard.state, player(index), Aim::from_radians(0.0, 0.25));
        }
        yard.events.clear();
        yard.tick();
        for impact in yard.events::<Impact>() {
            assert!(impact.ends && is_stopped(&impact), "{impact:?}");
            stopped += 1;
        }
    }
    assert_eq!((stopped, in_flight(&yard)), (TICKS * 16 * 32, 0));
}

#[test]
fn half_a_million_shots_at_any_speed_never_pass_a_thin_wall() {
    let mut level = floor_with(&[]);
    level.cuboid(Position::new(-50.0, 0.0, -3.0), Vec3::new(50.0, 100.0, 0.005));
    let corner = |x: f64, y: f64| Position::new(x, y, -2.995);
    for column in 0..40 {
        let (left, right) = (f64::from(column), f64::from(column + 1));
        level.triangle([corner(left, -1.0), corner(right, -1.0), corner(right, 9.0)]);
        level.triangle([corner(left, -1.0), corner(right, 9.0), corner(left, 9.0)]);
    }
    barrage(level, false, |impact| {
        impact.struck == Struck::Level && impact.point.metres()[2] > -2.9955
    });
}

#[test]
fn half_a_million_shots_at_any_speed_never_pass_a_thin_fast_hitbox() {
    barrage(floor_with(&[]), true, |impact| impact.struck == Struck::Hitbox);
}

const BOMB: &str = "[bomb]\ndamage = 0\nspread = 0\nprojectile = { speed = 30, gravity = 0 }\n\
    blast = { radius = 4, damage = 80, knockback = 10, self_damage = 0.5 }";

/// Sets a bomb off on the floor at the origin, with a victim standing `distance` along +X.
fn bomb(distance: f64, build: impl FnOnce(&mut LevelBuilder)) -> Yard {
    let mut level = floor_with(&[[-6.0, 0.0, 0.0], [distance, 0.0, 0.0]]);
    build(&mut level);
    let mut yard = armed(&mut level, BOMB, |_| {});
    yard.fire_at(0, Position::ORIGIN);
    while yard.events::<Impact>().is_empty() {
        yard.tick();
    }
    assert!(yard.events::<Impact>()[0].detonated);
    yard
}

#[test]
fn blast_passes_a_low_step_but_not_a_thin_wall_or_the_joint_of_two() {
    let behind_step = bomb(1.0, |level| {
        _ = level.cuboid(Position::new(50.4, 0.0, 0.0), Vec3::new(50.0, 0.15, 5.0))
    });
    assert!(behind_step.health(1) < 60.0);

    let behind_wall = bomb(1.0, |level| {
        _ = level.cuboid(Position::new(0.4, 0.0, 0.0), Vec3::new(0.005, 5.0, 5.0))
    });
    let behind_flush_joint = bomb(1.0, |level| {
        for side in [-2.5, 2.5] {
            level.cuboid(Position::new(0.4, 0.0, side), Vec3::new(0.005, 5.0, 2.5));
        }
    });
    let behind_corner = bomb(1.0, |level| {
        for side in [-1.0, 1.0] {
            let far = Position::new(0.3, 0.0, 0.0)
                + Quat::from_axis_angle(Vec3::Y, Angle::from_degrees(135.0 * side)) * Vec3::X * 9.0;
            level.triangle([Position::new(0.3, -5.0, 0.0), Position::new(0.3, 5.0, 0.0), far]);
        }
    });
    for yard in [behind_wall, behind_flush_joint, behind_corner] {
        assert_eq!((yard.health(1), yard.character(1).velocity), (100.0, Vec3::ZERO));
    }
}

#[test]
fn blast_damage_and_knockback_fall_linearly_to_nothing_at_the_radius() {
    for distance in [1.0, 2.0, 3.0, 4.0, 4.3] {
        let yard = bomb(distance, |_| {});
        // The nearest hitbox is a leg, whose side is 0.22 m nearer than the victim's middle.
        let force = (1.0 - (distance as f32 - 0.215) / 4.0).clamp(0.0, 1.0);
        let velocity = yard.character(1).velocity;
        assert!(
            (100.0 - yard.health(1) - 80.0 * force).abs() < 0.3,
            "{} at {distance} m",
            yard.health(1)
        );
        assert!(
            (velocity.length() - 10.0 * force).abs() < 0.05
                && velocity.x >= 0.0
                && velocity.y >= 0.0
        );
        assert_eq!(yard.health(0), 100.0);
    }
}

#[test]
fn shooter_pressed_against_a_wall_hits_the_wall_and_takes_only_the_blast() {
    let mut level = floor_with(&[[0.0; 3], [0.0, 0.0, -1.5]]);
    level.triangle([
        Position::new(-9.0, -1.0, -1.0),
        Position::new(9.0, -1.0, -1.0),
        Position::new(0.0, 9.0, -1.0),
    ]);
    let mut yard =
        armed(&mut level, &BOMB.replace("speed = 30", "speed = 2000, radius = 0.6"), |_| {});
    yard.steer(0, walk(-Vec3::Z));
    yard.run(1.0);
    yard.fire_at(0, Position::new(0.0, 1.6, -9.0));
    yard.run(0.1);
    assert_eq!(yard.events::<Impact>()[0].struck, Struck::Level);
    assert_eq!((yard.health(0), yard.health(1)), (60.0, 100.0));
}

#[test]
fn slow_large_projectile_hits_what_it_starts_in_and_what_walks_into_it() {
    let table =
        "[orb]\ndamage = 10\nspread = 0\nprojectile = { speed = 1, radius = 1, gravity = 0 }";
    let mut yard = armed(&mut floor_with(&[[0.0; 3], [0.0, 0.0, 0.85]]), table, |_| {});
    yard.fire_at(0, Position::new(0.0, 1.6, -9.0));
    yard.tick();
    assert!(yard.health(1) < 100.0 && yard.health(0) == 100.0);

    let mut yard = armed(&mut floor_with(&[[0.0; 3], [8.0, 0.0, -1.5]]), table, |_| {});
    yard.fire_at(0, Position::new(0.0, 1.6, -9.0));
    yard.steer(1, walk(-Vec3::X));
    yard.run(2.0);
    assert!(yard.health(1) < 100.0);
}

#[test]
fn grenade_bounces_comes_to_rest_and_goes_off_by_its_fuse_and_an_arrow_just_expires() {
    let mut yard = armed(&mut floor_with(&[[0.0; 3]]), "[grenade]\nbase = 'grenade'", |_| {});
    yard.fire_at(0, Position::new(0.0, 0.0, -3.0));
    yard.run(2.48);
    let bounces = yard.events::<Impact>();
    assert!(bounces.len() >= 2 && bounces.iter().all(|it| it.struck == Struck::Level && !it.ends));
    yard.tick();
    let last = *yard.events::<Impact>().last().unwrap();
    assert!(
        last.detonated && (last.point.metres()[1] - 0.08).abs() < 0.01 && in_flight(&yard) == 0
    );

    let mut yard = armed(
        &mut floor_with(&[[0.0; 3]]),
        &BOMB.replace("gravity = 0", "gravity = 0, lifetime = 1"),
        |_| {},
    );
    yard.fire_at(0, Position::new(0.0, 1.6, -9.0));
    yard.run(1.0);
    let last = yard.events::<Impact>()[0];
    assert!(
        last.struck == Struck::Nothing
            && !last.detonated
            && (last.point.metres()[2] + 30.0).abs() < 0.01
    );
}

#[test]
fn runner_crossing_the_edge_of_the_instant_range_is_hit_exactly_once() {
    let table = "[sniper]\nbase = 'sniper'\ndamage = 1\nspread = 0\nrate = 60\nmagazine = 999";
    for (start, heading) in [(-44.0, -Vec3::Z), (-56.0, Vec3::Z)] {
        let mut yard = armed(&mut floor_with(&[[0.0; 3], [0.0, 0.0, start]]), table, |_| {});
        yard.steer(1, walk(heading));
        for shot in 1..=75 {
            yard.fire_at(0, yard.position(1) + Vec3::Y * 1.2);
            yard.tick();
            // The first shots of each run are far on one side of the edge, and the last on the other.
            let is_near = (yard.position(1) - yard.position(0)).length() < 49.8;
            assert!(
                !is_near
                    || yard
                        .events
                        .iter()
                        .any(|it| it.get::<Impact>().is_some()
                            && it.cause_tick() == yard.state.tick())
            );
            yard.tick();
            assert!(yard.events::<Impact>().len() + 1 >= shot);
        }
        yard.run(1.0);
        assert_eq!(yard.health(1), 25.0);
    }
}

#[test]
fn round_beyond_the_instant_range_flies_the_same_path_and_arrives_that_much_sooner() {
    let land = |instant_range: u32| {
        let table = format!(
            "[sniper]\nbase = 'sniper'\nspread = 0\nprojectile.instant_range = {instant_range}"
        );
        let mut yard = armed(&mut floor_with(&[[0.0; 3]]), &table, |_| {});
        yard.fire_at(0, Position::new(0.0, 1.6, -100.0));
        yard.run(2.0);
        let event = yard.events.iter().find(|event| event.get::<Impact>().is_some()).unwrap();
        (event.get::<Impact>().unwrap().point, event.tick() - event.cause_tick())
    };
    let (plain, instant) = (land(0), land(50));
    assert!(plain.0.metres()[2] < -400.0);
    assert_eq!((instant.0, instant.1 + 4), plain);
}

#[test]
fn shot_that_would_pass_the_limit_of_projectiles_is_refused_and_costs_nothing() {
    let mut settings = Settings::default();
    let table =
        "[flak]\npellets = 8\nrate = 20\nmagazine = 50\nprojectile = { speed = 5, gravity = 0 }";
    (settings.weapons, settings.max_projectiles) = (WeaponTable::parse(table, "test").unwrap(), 20);
    let mut yard =
        Yard::with(&mut floor_with(&[[0.0; 3]]), settings, Deathmatch::default(), |_| {});
    for _ in 0..3 {
        yard.fire_at(0, Position::new(0.0, 9.0, -9.0));
        yard.run(0.1);
    }
    let reasons: Vec<_> = yard.events::<Refusal>().iter().map(|it| it.reason).collect();
    assert_eq!((in_flight(&yard), reasons), (16, vec![Reason::TooManyProjectiles]));
    assert_eq!(yard.entity(0).get::<Arms>().unwrap().carried().next().unwrap().loaded, 48);
}

/// Throws a 5 cm panel at the shooter at 30 m/s, from `start` metres away.
struct ThrownPanel(Kind, ModelId, f64);

impl Hooks for ThrownPanel {
    fn end_tick(&self, world: &mut World<'_>) {
        if world.tick().0 == 16 {
            let id = world
                .place(self.0, self.1, Position::new(0.0, 2.0, -self.2), Quat::IDENTITY)
                .unwrap();
            world.update(id, |body: &mut Body| body.velocity = Vec3::Z * 30.0);
        }
    }
}

#[test]
fn fast_round_meets_a_thin_oncoming_body_exactly_once_at_every_phase_of_a_tick() {
    for phase in 0..100 {
        let table = "[gun]\nspread = 0\nprojectile = { speed = 300, gravity = 0 }";
        let mut yard = armed(&mut floor_with(&[[0.0; 3]]), table, |rules| {
            let model = rules.model(Model::cuboid(Vec3::new(1.0, 1.0, 0.025), 40.0).unwrap());
            let kind = rules.kind(KindSpec::body("panel"));
            rules.hooks(ThrownPanel(kind, model, 30.0 + f64::from(phase) / 100.0 * 330.0 / 64.0));
        });
        yard.fire_at(0, Position::new(0.0, 1.6, -9.0));
        yard.run(0.3);
        let struck: Vec<_> = yard.events::<Impact>().iter().map(|impact| impact.struck).collect();
        assert_eq!((struck, in_flight(&yard)), (vec![Struck::Prop], 0), "phase {phase}");
    }
}
