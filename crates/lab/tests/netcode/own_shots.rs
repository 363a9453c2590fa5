//! A game decides what its shots pass through, and the shooter's client reaches the same verdict.

use fairshot::client::Notice;
use fairshot::combat::{Hit, Impact, Response, Struck, Wall};
use fairshot::geometry::Surface;
use fairshot::math::{Aim, Position, Vec3};
use fairshot::schema::Fields;
use fairshot::world::{EntityId, Hooks, Message, PlayerId, State, World};

use crate::stage::{Plan, Stage};

const RAY: &str = "[gun]\ndamage = 40\nrate = 5";
const ROUND: &str =
    "[gun]\ndamage = 40\nrate = 5\nprojectile = { speed = 90, gravity = 0, radius = 0.02 }";
const INSTANT: &str =
    "[gun]\ndamage = 40\nrate = 5\nprojectile = { speed = 400, gravity = 0, instant_range = 30 }";

const WOOD: u32 = 1;
const STEEL: u32 = 2;
const MIRROR: u32 = 3;

/// A metre of wood takes all of a shot's strength, and a metre of steel takes ten times that.
struct Walls;

impl Hooks for Walls {
    fn wall(&self, _: &State, wall: &mut Wall) {
        match wall.surface.tag {
            MIRROR => {
                let way = wall.direction - wall.normal * (2.0 * wall.direction.dot(wall.normal));
                wall.response = Response::Deflect(way);
            }
            tag @ (WOOD | STEEL) => {
                wall.strength -= wall.thickness * if tag == WOOD { 1.0 } else { 10.0 };
                wall.response =
                    if wall.strength > 0.0 { Response::Continue } else { Response::Stop };
            }
            _ => {}
        }
    }
}

/// Walls across the duel's line, each as its material and the depths of its two faces.
fn behind(walls: &[(u32, f64, f64)], weapon: &str) -> Stage {
    let mut plan = Plan::duel(20.0).armed(weapon);
    for &(tag, near, far) in walls {
        let half = Vec3::new(5.0, 2.0, 0.5 * (far - near) as f32);
        plan.level.surface(Surface::default().with_tag(tag));
        plan.level.cuboid(Position::new(0.0, 2.0, -0.5 * (near + far)), half);
    }
    plan.start_with(|rules| _ = rules.hooks(Walls))
}

fn sightings(stage: &Stage) -> Vec<EntityId> {
    let notices = stage.notices(0).iter();
    notices
        .filter_map(|it| if let Notice::Sighted(it) = it { Some(it.target) } else { None })
        .collect()
}

fn shoot_chest(stage: &mut Stage, index: usize) {
    stage.fire_at(stage.drawn_feet(0, index) + Vec3::Y * 1.2);
    stage.run(1.5);
}

#[test]
fn walls_take_strength_by_material_and_thickness_layer_by_layer() {
    let cases: [(&[_], f32); 5] = [
        (&[(WOOD, 5.0, 5.25)], 30.0),
        (&[(WOOD, 5.0, 5.25), (STEEL, 5.25, 5.275)], 20.0),
        (&[(WOOD, 5.0, 5.25), (WOOD, 9.0, 9.5)], 10.0),
        (&[(WOOD, 5.0, 5.25), (STEEL, 5.25, 5.35)], 0.0),
        (&[(0, 5.0, 5.01)], 0.0),
    ];
    for (walls, damage) in cases {
        for weapon in [RAY, ROUND, INSTANT] {
            let mut stage = behind(walls, weapon);
            shoot_chest(&mut stage, 1);
            let done = 100.0 - stage.health(1);
            assert!((done - damage).abs() < 0.3, "{done} through {walls:?} with {weapon}");
            assert_eq!(sightings(&stage).len(), usize::from(damage > 0.0), "{walls:?} {weapon}");
        }
    }
}

#[test]
fn shot_glances_off_a_wall_into_someone_out_of_its_line() {
    for weapon in [RAY, ROUND, INSTANT] {
        let mut plan = Plan::floor_with(&[[0.0; 3], [8.0, 0.0, 0.0]]).armed(weapon);
        plan.level.surface(Surface::default().with_tag(MIRROR));
        plan.level.cuboid(Position::new(0.0, 2.0, -7.0), Vec3::new(9.0, 2.0, 1.0));
        let mut stage = plan.start_with(|rules| _ = rules.hooks(Walls));
        stage.fire_at(Position::new(4.0, 1.4, -6.0));
        stage.run(1.5);
        assert!(stage.health(1) < 100.0, "{weapon}");
        assert_eq!(sightings(&stage), [stage.body(1)], "{weapon}");
    }
}

/// Player 1 answers every shot with this, and takes nothing from it.
struct Parry(fn(Vec3) -> Response);

impl Hooks for Parry {
    fn hit(&self, _: &State, hit: &mut Hit<'_>) {
        if hit.target.owner() == PlayerId::new(1) {
            (hit.response, hit.damage, hit.strength) = (self.0(hit.direction), 0.0, 0.5);
        }
    }
}

#[test]
fn shooter_sees_each_target_that_the_hooks_let_a_shot_reach() {
    type Case = (fn(Vec3) -> Response, &'static [usize], [f32; 2]);
    let cases: [Case; 4] = [
        (|_| Response::Stop, &[1], [100.0, 100.0]),
        (|_| Response::Continue, &[1, 2], [80.0, 100.0]),
        (|_| Response::Deflect(Vec3::X), &[1, 3], [100.0, 80.0]),
        (|_| Response::Deflect(Vec3::splat(f32::NAN)), &[1], [100.0, 100.0]),
    ];
    for (response, seen, healths) in cases {
        for weapon in [RAY, ROUND, INSTANT] {
            let starts = [[0.0; 3], [0.0, 0.0, -20.0], [0.0, 0.0, -24.0], [5.0, 0.0, -19.98]];
            let plan = Plan::floor_with(&starts).armed(weapon);
            let mut stage = plan.start_with(|rules| _ = rules.hooks(Parry(response)));
            shoot_chest(&mut stage, 1);
            assert_eq!([stage.health(2), stage.health(3)], healths, "{seen:?} {weapon}");
            assert_eq!(
                sightings(&stage),
                seen.iter().map(|it| stage.body(*it)).collect::<Vec<_>>()
            );
        }
    }
}

#[test]
fn shot_that_is_turned_back_hurts_its_shooter() {
    for weapon in [RAY, ROUND] {
        let mut stage = Plan::duel(20.0)
            .armed(weapon)
            .start_with(|rules| _ = rules.hooks(Parry(|way| Response::Deflect(-way))));
        shoot_chest(&mut stage, 1);
        assert!(stage.health(0) < 100.0 && stage.health(1) == 100.0, "{weapon}");
    }
}

#[derive(Fields)]
struct Salvo {
    #[field(range = 0..=3)]
    shots: u8,
}

/// Fires for a player as they saw, or for the server from the last hook of the tick.
struct Battery;

#[derive(Fields)]
struct Loaded {
    shots: u8,
}

impl Hooks for Battery {
    fn command(&self, world: &mut World<'_>, player: PlayerId, command: &Message) {
        let (Some(Salvo { shots }), Some(seen)) = (command.get(), world.seen()) else { return };
        let (eye, aim, me) = (seen.eye, seen.aim, world.viewpoint(player).unwrap().id());
        let gun = world.rules().settings().weapons.find("gun").unwrap();
        (0..shots).for_each(|_| world.fire(me, gun, eye, aim));
    }

    fn server_command(&self, world: &mut World<'_>, command: &Message) {
        world.set(EntityId::MATCH, &Loaded { shots: command.get::<Salvo>().unwrap().shots });
    }

    fn end_tick(&self, world: &mut World<'_>) {
        let gun = world.rules().settings().weapons.find("gun").unwrap();
        for _ in 0..world.get::<Loaded>(EntityId::MATCH).unwrap().shots {
            world.fire(EntityId::MATCH, gun, Position::new(30.0, 1.2, -20.0), Aim::along(-Vec3::X));
        }
        world.set(EntityId::MATCH, &Loaded { shots: 0 });
    }
}

fn with_battery(weapon: &str) -> Stage {
    Plan::duel(20.0).armed(weapon).start_with(|rules| {
        rules.command::<Salvo>().extend::<Loaded>(fairshot::world::Kind::MATCH).hooks(Battery);
    })
}

#[test]
fn weapon_that_a_hook_fires_for_a_player_hits_a_runner_where_they_were_drawn() {
    let mut stage = with_battery(RAY);
    stage.steer(1, crate::stage::walk(Vec3::X));
    stage.run(1.0);
    let aim = stage.aim_at(stage.drawn_head(1));
    stage.client(0).send_aimed(&Salvo { shots: 1 }, aim).unwrap();
    stage.run(1.0);
    assert_eq!((stage.health(1), sightings(&stage)), (20.0, vec![stage.body(1)]));
}

#[test]
fn command_out_of_range_is_clamped_on_both_sides_and_reported() {
    let mut stage = with_battery(RAY);
    stage.client(0).send_aimed(&Salvo { shots: 200 }, Aim::default()).unwrap();
    stage.run(1.0);
    assert!(stage.notices(0).contains(&Notice::Clamped("Salvo")));
    assert_eq!(stage.server_events::<fairshot::combat::Fired>().len(), 3);
    assert_eq!(
        stage.told::<fairshot::combat::Fired>(0),
        [["predicted"; 3], ["confirmed"; 3]].concat()
    );
}

#[test]
fn round_that_the_server_orders_at_the_end_of_a_tick_is_where_clients_work_it_out() {
    let mut stage = with_battery(ROUND);
    assert!(stage.session.server.send(&Salvo { shots: 1 }));
    let mut frames_drawn = 0;
    stage.watch(0, 1.0, |stage| frames_drawn += stage.client(0).projectiles().count());
    let impacts = stage.server_events::<Impact>();
    assert_eq!((impacts.len(), impacts[0].struck, impacts[0].by_hook), (1, Struck::Hitbox, true));
    assert!(frames_drawn > 3 && stage.health(1) < 100.0);
    assert!(stage.session.participants.iter().all(|it| it.desyncs == 0));
}
