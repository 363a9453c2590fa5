//! Crates, vehicles, movers and cover, as predicted and as shot at.

use fairshot::bodies::{Body, Collider, Model, VehicleSpec};
use fairshot::client::Tier;
use fairshot::combat::{Fired, Impact, Refusal, Struck};
use fairshot::cover::Broken;
use fairshot::level::{Cue, Route};
use fairshot::math::{Aim, Position, Vec3, max};
use fairshot::world::{Controls, EntityId};
use fairshot_lab::Link;

use crate::stage::{Plan, Prop, Stage, a_crate, walk};

const RIFLE: &str = "[rifle]\nbase = 'rifle'\nspread = 0\nmagazine = 999\n[shell]\nbase = 'shell'";
const ROCKET: &str = "[rocket]\nbase = 'rocket'\nspread = 0";

fn is_solid(stage: &Stage, id: EntityId) -> bool {
    stage.session.server.state().get::<Collider>(id).unwrap().solid
}

fn board(stage: &mut Stage, index: usize) {
    stage.session.participants[index].controls.interact = true;
    stage.run(0.1);
    stage.session.participants[index].controls.interact = false;
}

#[test]
fn pushed_crate_is_never_corrected_and_is_never_drawn_going_backwards_or_in_the_player() {
    let mut plan = Plan::floor_with(&[[0.0; 3]]).with(a_crate(), [2.0, 0.5, 0.0]);
    plan.link = Link::with_rtt_ms(150.0);
    let mut stage = plan.start();
    let id = stage.prop_at([0.0; 3]);
    stage.steer(0, walk(Vec3::X));
    let mut last = stage.drawn_place(0, id);
    stage.watch(0, 3.0, |stage| {
        let now = stage.drawn_place(0, id);
        assert!(
            (now - std::mem::replace(&mut last, now)).x >= 0.0
                && stage.drawn_penetration(0) < 0.002
        );
    });
    assert!(last.metres()[0] > 8.0);
    stage.assert_never_rolled_back(0);
}

#[test]
fn rider_of_a_platform_is_never_corrected_and_is_drawn_still_on_it() {
    let mut plan = Plan::floor_with(&[[0.0, 3.0, 0.0]]);
    let route = Route::new(Cue::Always, Vec3::X * 30.0, 2.0);
    plan.level.mover(Position::new(0.0, 2.5, 0.0), Vec3::new(3.0, 0.25, 3.0), route);
    let mut stage = plan.start();
    let platform = stage.prop_at([0.0; 3]);
    let place = |stage: &Stage| stage.drawn_feet(0, 0) - stage.drawn_place(0, platform);
    let start = place(&stage);
    stage.watch(0, 5.0, |stage| assert!((place(stage) - start).length() < 0.01));
    assert!(stage.real_feet(0).metres()[0] > 10.0);
    stage.assert_never_rolled_back(0);
}

#[test]
fn entering_driving_ramming_and_leaving_are_never_corrected_for_a_lone_player() {
    let plan = Plan::floor_with(&[[-2.0, 0.0, 0.0]])
        .with(Prop::Vehicle(VehicleSpec::car()), [0.0, 0.9, 0.0]);
    let mut stage =
        plan.with(a_crate(), [0.0, 0.5, -25.0]).with(Prop::Cover(100.0), [0.0, 0.5, -15.0]).start();
    let (the_crate, wall) = (stage.prop_at([0.0, 0.0, -25.0]), stage.prop_at([0.0, 0.0, -15.0]));
    board(&mut stage, 0);
    stage.steer(0, walk(-Vec3::Z));
    stage.run(4.0);
    stage.steer(0, Controls::default());
    board(&mut stage, 0);
    stage.run(2.0);

    assert!(stage.session.server.state().seat(stage.body(0)).is_none());
    assert!(
        stage.real_feet(0).metres()[2] < -25.0 && stage.real_place(the_crate).metres()[2] < -29.0
    );
    assert!(!is_solid(&stage, wall));
    assert_eq!(stage.told::<Broken>(0), ["predicted", "confirmed"]);
    assert!(
        stage.corrections(0).iter().all(|it| it.tier == Tier::None),
        "{:?}",
        stage.corrections(0)
    );
}

#[test]
fn tank_fires_its_shell_and_the_driver_has_their_rifle_back_on_leaving() {
    let plan = Plan::floor_with(&[[-2.4, 0.0, 0.0], [0.0, 0.0, -40.0]]).armed(RIFLE);
    let mut plan = plan.with(Prop::Vehicle(VehicleSpec::tank()), [0.0, 1.2, 0.0]);
    let [rifle, shell] = ["rifle", "shell"].map(|name| plan.settings.weapons.find(name).unwrap());
    plan.game.loadout = Some(vec![rifle]);
    let mut stage = plan.start();
    board(&mut stage, 0);
    stage.run(1.0);
    assert_eq!(stage.client(0).fire(Aim::default()), None, "the gun starts empty");
    stage.run(3.5);
    stage.fire_at(stage.drawn_head(1) + Vec3::Y * -0.4);
    stage.run(1.0);
    assert_eq!((stage.health(0), stage.health(1)), (100.0, 0.0));

    board(&mut stage, 0);
    stage.run(4.0);
    stage.fire_at(Position::new(0.0, 50.0, 0.0));
    stage.run(0.5);
    assert_eq!(
        stage.server_events::<Fired>().iter().map(|it| it.weapon).collect::<Vec<_>>(),
        [shell, rifle]
    );
}

#[test]
fn shots_past_the_edge_of_a_near_moving_crate_are_judged_as_they_were_seen() {
    // A third player shoves a tall crate to and fro across the line of fire, changing their mind
    // too often for the shooter to predict it well.
    let tall =
        Prop::Body(Model::cuboid(Vec3::new(0.8, 1.0, 0.8), 30.0).unwrap().with_friction(0.2));
    let plan = Plan::floor_with(&[[0.0; 3], [0.0, 0.0, -15.0], [-4.0, 0.0, -3.5]]);
    let mut plan = plan
        .armed(&RIFLE.replace("spread = 0", "spread = 0\ndamage = 0\nimpulse = 0"))
        .with(tall, [-2.5, 1.0, -3.5]);
    plan.link = Link::with_rtt_ms(150.0).rough(20.0, 5.0);
    plan.settings.profiles[0].walk_speed = 1.5;
    let mut stage = plan.start();
    let id = stage.prop_at([0.0; 3]);
    let (mut shots, mut furthest_ahead) = (Vec::new(), 0.0);
    for round in 0..60 {
        stage.steer(2, if round % 3 == 0 { Controls::default() } else { walk(Vec3::X) });
        stage.run(0.11);
        furthest_ahead =
            max(furthest_ahead, (stage.drawn_place(0, id) - stage.drawn_place(1, id)).x);
        shots.push(stage.fire_at(stage.drawn_head(1)));
    }
    stage.run(1.0);
    let blocked = shots.iter().filter(|shot| stage.verdict(**shot).target == Some(id)).count();
    assert!(
        furthest_ahead > 0.2 && (8..45).contains(&blocked),
        "{furthest_ahead} m, {blocked} blocked"
    );
    for shot in shots {
        assert_eq!(
            stage.sighted(shot) == Some(stage.body(1)),
            stage.verdict(shot).target == Some(stage.body(1))
        );
    }
    assert_eq!(stage.server_events::<Refusal>(), []);
}

#[test]
fn cover_that_someone_else_has_just_broken_still_stops_the_shot_that_saw_it() {
    for distance in [3.0, 20.0] {
        let starts = [[0.0; 3], [0.0, 0.0, -25.0], [4.0, 0.0, 2.0 - distance]];
        let mut stage = Plan::floor_with(&starts)
            .armed(RIFLE)
            .with(Prop::Cover(5.0), [0.0, 1.5, -distance])
            .start();
        let wall = stage.prop_at([0.0; 3]);
        let aim = Aim::along(stage.real_place(wall) - (stage.real_feet(2) + Vec3::Y * 1.6));
        stage.frame(2).fire(aim).unwrap();
        while is_solid(&stage, wall) {
            stage.frame(0);
        }
        let early = stage.fire_at(stage.drawn_head(1));
        stage.run(1.0);
        let late = stage.fire_at(stage.drawn_head(1));
        stage.run(1.0);
        assert_eq!(
            [early, late].map(|shot| stage.verdict(shot).struck),
            [Struck::Prop, Struck::Hitbox],
            "at {distance} m"
        );
    }
}

#[test]
fn cover_shields_from_the_blast_that_breaks_it_and_what_stood_on_it_falls() {
    let mut plan = Plan::duel(11.0).armed(ROCKET);
    for x in [-1.0, 0.0, 1.0] {
        plan =
            plan.with(Prop::Cover(60.0), [x, 0.5, -10.0]).with(Prop::Cover(999.0), [x, 1.5, -10.0]);
    }
    let mut stage = plan.start();
    let (lower, upper) = (stage.prop_at([0.0, 0.5, -10.0]), stage.prop_at([0.0, 1.5, -10.0]));
    stage.fire_at(Position::new(0.0, 0.5, -10.0));
    stage.run(3.0);
    assert_eq!(
        (is_solid(&stage, lower), is_solid(&stage, upper), stage.health(1)),
        (false, true, 100.0)
    );
    assert!(stage.real_place(upper).metres()[1] < 1.0);
}

#[test]
fn predicted_break_that_never_happened_is_undone() {
    let table = RIFLE.replace("spread = 0", "spread = 0\ndamage = 500");
    let mut stage = Plan::duel(10.0).armed(&table).with(Prop::Cover(5.0), [3.0, 1.5, 0.0]).start();
    let wall = stage.prop_at([0.0; 3]);
    stage.frame(1).fire(Aim::along(Vec3::Z)).unwrap();
    stage.run(0.08);
    stage.fire_at(stage.real_place(wall));
    stage.run(0.06);
    let is_drawn = |stage: &mut Stage| stage.client(0).view().get::<Collider>(wall).unwrap().solid;
    assert!(!is_drawn(&mut stage));
    stage.run(1.0);
    assert!(is_drawn(&mut stage) && is_solid(&stage, wall));
    assert_eq!(stage.told::<Broken>(0), ["predicted", "withdrawn"]);
}

#[test]
fn bullets_and_blasts_push_a_crate_and_a_grenade_bounces_off_it() {
    let grenade = "[grenade]\nbase = 'grenade'\nspread = 0\nprojectile.gravity = 0";
    for (table, speeds, ends) in
        [(RIFLE, 0.05..0.31, true), (ROCKET, 12.0..20.0, true), (grenade, 0.0..0.01, false)]
    {
        let mut stage =
            Plan::floor_with(&[[0.0; 3]]).armed(table).with(a_crate(), [0.0, 0.5, -6.0]).start();
        let id = stage.prop_at([0.0; 3]);
        stage.fire_at(Position::new(0.0, 0.5, -5.5));
        let mut fastest = 0.0;
        stage.watch(0, 0.8, |stage| {
            fastest =
                max(fastest, -stage.session.server.state().get::<Body>(id).unwrap().velocity.z)
        });
        let impact = stage.server_events::<Impact>()[0];
        assert!(
            speeds.contains(&fastest) && impact.ends == ends,
            "{table}: {fastest} m/s, {impact:?}"
        );
        assert!((impact.point.metres()[2] + 5.45).abs() < 0.07);
    }
}

#[test]
fn car_that_drives_past_is_drawn_with_no_pop_as_it_blends_in_and_out() {
    let plan = Plan::floor_with(&[[4.0, 0.0, -60.0], [-2.0, 0.0, 0.0]]);
    let mut stage = plan.with(Prop::Vehicle(VehicleSpec::car()), [0.0, 0.9, 0.0]).start();
    let car = stage.prop_at([0.0; 3]);
    board(&mut stage, 1);
    stage.steer(1, walk(-Vec3::Z));
    let (mut path, mut furthest_ahead) = (Vec::new(), 0.0);
    stage.watch(0, 8.0, |stage| {
        path.push((stage.seconds() as f32, (stage.drawn_place(0, car) - Position::ORIGIN).z));
        furthest_ahead = max(furthest_ahead, (stage.real_place(car) - stage.drawn_place(0, car)).z);
    });
    assert!(path.last().unwrap().1 < -85.0 && furthest_ahead > 1.0, "it was never drawn predicted");
    let speeds: Vec<f32> =
        path.windows(2).map(|pair| (pair[0].1 - pair[1].1) / (pair[1].0 - pair[0].0)).collect();
    // A pop of the whole gap between the timelines would be some 500 m/s for a frame.
    assert!(speeds.iter().all(|speed| (-0.1..60.0).contains(speed)), "{speeds:?}");
    assert!(speeds.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 6.0), "{speeds:?}");
}
