//! What a correction looks like.

use fairshot::bodies::Model;
use fairshot::client::{Notice, Tier};
use fairshot::level::Trigger;
use fairshot::math::{Angle, Position, Quat, Vec3, max};
use fairshot::schema::Fields;
use fairshot::world::{EntityId, Hooks, Message, PlayerId, Transform, Warped, World};
use fairshot_lab::{Happening, Link};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::stage::{Plan, Prop, Stage, a_crate, walk};

/// A command that moves something on the server alone, with no teleport to excuse it.
#[derive(Fields)]
struct Nudge {
    target: Option<EntityId>,
    shift: Vec3,
    turn: Angle,
}

struct Nudges;

impl Hooks for Nudges {
    fn command(&self, world: &mut World<'_>, _: PlayerId, command: &Message) {
        if let Some(Nudge { target: Some(id), shift, turn }) =
            command.get().filter(|_| world.is_server())
        {
            world.update(id, |it: &mut Transform| {
                (it.position, it.rotation) =
                    (it.position + shift, Quat::from_axis_angle(Vec3::Y, turn) * it.rotation);
            });
        }
    }
}

fn start(plan: Plan) -> Stage {
    plan.start_with(|rules| _ = rules.command::<Nudge>().hooks(Nudges))
}

/// Runs to the frame in which the first client rolls back.
fn nudge(stage: &mut Stage, target: EntityId, shift: Vec3, degrees: f32) {
    stage.forget();
    stage.client(0).send(&Nudge {
        target: Some(target),
        shift,
        turn: Angle::from_degrees(degrees),
    });
    while stage.corrections(0).iter().all(|it| it.replayed == 0) {
        stage.frame(0);
    }
}

fn staggers(stage: &Stage) -> usize {
    stage.notices(0).iter().filter(|notice| matches!(notice, Notice::Staggered(_))).count()
}

#[test]
fn small_error_is_95_percent_gone_in_60_ms_and_a_medium_one_in_200_at_any_frame_rate() {
    for (distance, tier, time) in [(0.09, Tier::Small, 0.06), (1.0, Tier::Medium, 0.2)] {
        for frame_rate in [30.0, 60.0, 240.0] {
            let mut stage = start(Plan::floor_with(&[[0.0; 3]]));
            stage.session.participants[0].frame_rate = frame_rate;
            stage.run(2.0);
            let body = stage.body(0);
            nudge(&mut stage, body, Vec3::X * distance, 0.0);
            assert_eq!(stage.corrections(0).last().unwrap().tier, tier);
            assert_eq!(stage.drawn_feet(0, 0).metres()[0], 0.0, "it popped");

            let (since, mut last) = (stage.seconds(), 1.0);
            stage.watch(0, 0.5, |stage| {
                let left = (stage.real_feet(0) - stage.drawn_feet(0, 0)).x / distance;
                let age = (stage.seconds() - since) / time;
                assert!(
                    (0.0..=std::mem::replace(&mut last, left)).contains(&left),
                    "it overshot or came back"
                );
                assert!(
                    (age < 1.0 || left <= 0.05) && (age > 0.8 || left > 0.05),
                    "{left} left at {age}, {frame_rate} a second"
                );
            });
            assert_eq!(staggers(&stage), 0);
        }
    }
}

#[test]
fn near_crates_place_and_turn_are_eased_too() {
    let mut stage = start(Plan::floor_with(&[[0.0; 3]]).with(a_crate(), [2.0, 0.5, 0.0]));
    let id = stage.prop_at([0.0; 3]);
    nudge(&mut stage, id, Vec3::Z * 0.5, 30.0);
    let drawn = |stage: &mut Stage| {
        let pose = stage.client(0).view().pose(id).unwrap();
        [(pose.position - Position::ORIGIN).z / 0.5, (pose.rotation * Vec3::Z).x / 0.5]
    };
    assert!(drawn(&mut stage).iter().all(|share| share.abs() < 0.01));
    stage.run(0.07);
    assert!(drawn(&mut stage).iter().all(|share| (0.4..0.7).contains(share)));
    stage.run(0.14);
    assert!(drawn(&mut stage).iter().all(|share| (0.95..1.01).contains(share)));
}

#[test]
fn medium_error_stays_out_of_a_wall_or_a_prop_and_goes_through_with_sliding_off() {
    for (slide, is_prop) in [(true, false), (true, true), (false, false), (false, true)] {
        let mut plan = Plan::floor_with(&[[0.0; 3]]);
        let size = Vec3::new(0.1, 1.0, 5.0);
        if is_prop {
            plan = plan.with(Prop::Body(Model::cuboid(size, 500.0).unwrap()), [0.6, 1.0, 0.0]);
        } else {
            plan.level.cuboid(Position::new(0.6, 1.0, 0.0), size);
        }
        plan.client.smoothing.slide = slide;
        let mut stage = start(plan);
        let body = stage.body(0);
        nudge(&mut stage, body, Vec3::new(1.2, 0.0, 0.6), 0.0);
        assert!(stage.drawn_feet(0, 0).metres()[2] < 0.01, "the part along the wall is kept");
        let mut deepest = 0.0;
        stage.watch(0, 0.5, |stage| deepest = max(deepest, stage.drawn_penetration(0)));
        assert_eq!(deepest < 0.001, slide, "{deepest}");
    }
}

#[test]
fn breaker_snaps_once_and_staggers_once_for_one_surprise_told_over_several_snapshots() {
    let mut stage = start(Plan::floor_with(&[[0.0; 3]]));
    let mut path = vec![0.0];
    stage.steer(0, walk(-Vec3::Z));
    for _ in 0..3 {
        let target = Some(stage.body(0));
        stage.client(0).send(&Nudge { target, shift: Vec3::X * 2.0, turn: Angle::ZERO });
        stage.run(0.04);
    }
    stage.watch(0, 1.5, |stage| path.push((stage.drawn_feet(0, 0) - Position::ORIGIN).x));
    assert_eq!(stage.corrections(0).iter().filter(|it| it.tier == Tier::Hard).count(), 3);
    assert_eq!(
        (path.windows(2).filter(|pair| pair[1] - pair[0] > 1.0).count(), staggers(&stage)),
        (1, 1)
    );
    assert_eq!(path.last(), Some(&6.0));
    assert!(stage.real_feet(0).metres()[2] < -7.0, "inputs were dropped");
}

/// Two players sprint at one crate in a small room, each changing course three times a second.
/// Gives the deepest that either's own drawn capsule got into a drawn crate or a wall.
fn race_for_one_crate(slide: bool, seed: u64) -> f32 {
    let mut plan =
        Plan::floor_with(&[[-3.0, 0.0, 0.2], [3.0, 0.0, -0.3]]).with(a_crate(), [0.0, 0.5, 0.0]);
    for side in [-4.5, 4.5] {
        plan.level.cuboid(Position::new(side, 0.0, 0.0), Vec3::new(0.5, 4.0, 5.0));
        plan.level.cuboid(Position::new(0.0, 0.0, side), Vec3::new(5.0, 4.0, 0.5));
    }
    (plan.link, plan.client.smoothing.slide) = (Link::with_rtt_ms(120.0).rough(10.0, 2.0), slide);
    let (mut stage, mut random) = (plan.start(), Pcg32::seed_from_u64(seed));
    let (id, mut deepest) = (stage.prop_at([0.0; 3]), 0.0);
    while stage.seconds() < 40.0 {
        let Happening::Frame(index) = stage.advance() else { continue };
        deepest = max(deepest, stage.drawn_penetration(index));
        if random.random_bool(3.0 / 90.0) {
            let swerve = Quat::from_axis_angle(
                Vec3::Y,
                Angle::from_degrees(random.random_range(-50.0..50.0)),
            );
            let mut controls = walk(
                swerve * (stage.drawn_place(index, id) - stage.drawn_feet(index, index)).flat(),
            );
            controls.sprint = true;
            stage.steer(index, controls);
        }
    }
    assert!(stage.corrections(0).iter().any(|it| it.tier == Tier::Medium));
    deepest
}

#[test]
fn racer_is_never_drawn_2_cm_into_the_crate_or_a_wall_and_is_with_sliding_off() {
    let deepest = |slide: bool| (1..=6).map(|seed| race_for_one_crate(slide, seed)).fold(0.0, max);
    let (sliding, not_sliding) = (deepest(true), deepest(false));
    println!("{sliding} m with sliding, and {not_sliding} m without");
    assert!(sliding < 0.02 && not_sliding > 0.05);
}

#[test]
fn event_that_a_correction_moves_by_a_tick_or_two_is_still_told_once() {
    for shift in [-0.15, 0.15] {
        let mut plan = Plan::floor_with(&[[0.0; 3]]);
        let exit = Trigger::Teleport { feet: Position::new(50.0, 0.0, 0.0), yaw: Angle::ZERO };
        plan.level.trigger(Position::new(5.0, 0.0, 0.0), Vec3::splat(0.5), exit);
        let mut stage = start(plan);
        stage.steer(0, walk(Vec3::X));
        while stage.drawn_feet(0, 0).metres()[0] < 3.6 {
            stage.frame(0);
        }
        let target = Some(stage.body(0));
        stage.client(0).send(&Nudge { target, shift: Vec3::X * shift, turn: Angle::ZERO });
        stage.run(1.0);
        assert_eq!(stage.told::<Warped>(0), ["predicted", "confirmed"]);
    }
}
