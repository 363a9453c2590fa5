use fairshot::client::{Blame, Notice, Tier};
use fairshot::deathmatch::Killed;
use fairshot::level::Trigger;
use fairshot::math::{Angle, Position, Vec3, max};
use fairshot::world::{Controls, Tick, Warped};
use fairshot_lab::Link;

use crate::stage::{Plan, Stage, Trick, walk};

/// A lap that goes over a jump pad, through a teleporter and, every so often, to death in lava.
fn circuit(far: f64) -> Plan {
    let mut plan = Plan::floor_with(&[[far, 0.0, far]]);
    let at = |x: f64| Position::new(far + x, 0.0, far);
    let size = Vec3::new(0.5, 1.0, 20.0);
    plan.level.trigger(at(3.0), size, Trigger::Push { velocity: Vec3::new(4.0, 9.0, 0.0) });
    plan.level.trigger(at(9.0), size, Trigger::Hurt { damage_per_second: 150.0 });
    plan.level.trigger(at(12.0), size, Trigger::Teleport { feet: at(0.0), yaw: Angle::ZERO });
    plan
}

fn run_laps(stage: &mut Stage) {
    stage.watch(0, 20.0, |stage| {
        let (wobble, _) = Angle::from_radians(3.0 * stage.seconds() as f32).sin_cos();
        let mut controls = walk(Vec3::new(1.0, 0.0, 0.5 * wobble));
        controls.crouch = wobble > 0.9;
        stage.steer(0, controls);
    });
    assert!(
        stage.server_events::<Warped>().len() > 4 && !stage.server_events::<Killed>().is_empty()
    );
}

#[test]
fn lone_player_is_never_corrected_through_pads_teleporters_and_death_even_4_km_out() {
    for (far, tick_rate, frame_rate) in
        [(0.0, 64, 90.0), (4000.0, 64, 30.0), (4000.0, 20, 240.0), (0.0, 128, 60.0)]
    {
        let mut plan = circuit(far);
        plan.settings.tick_rate = tick_rate;
        let mut stage = plan.start();
        stage.session.participants[0].frame_rate = frame_rate;
        stage.run(2.0);
        stage.forget();
        run_laps(&mut stage);
        stage.assert_never_rolled_back(0);
    }
}

#[test]
fn tick_counter_wraps_without_a_correction() {
    let mut plan = circuit(0.0);
    plan.server.first_tick = Tick(u32::MAX - 500);
    let mut stage = plan.start();
    run_laps(&mut stage);
    assert!(stage.session.server.state().tick().0 < 2000);
    stage.assert_never_rolled_back(0);
}

#[test]
fn head_on_walkers_are_not_corrected_while_inputs_hold_and_a_sidestep_fades_without_wobble() {
    let mut plan = Plan::duel(6.0);
    plan.link = Link::with_rtt_ms(120.0);
    let mut stage = plan.start();
    stage.steer(0, walk(-Vec3::Z));
    stage.steer(1, walk(Vec3::Z));
    stage.run(0.4);
    stage.forget();
    stage.run(2.0);
    assert!((stage.real_feet(0) - stage.real_feet(1)).length() < 0.81, "they never met");
    stage.assert_never_rolled_back(0);
    stage.assert_never_rolled_back(1);

    // Stopping at once leaves what is drawn to differ from the prediction by the error alone.
    stage.steer(1, walk(Vec3::X));
    stage.steer(0, Controls::default());
    let mut errors = Vec::new();
    stage.watch(0, 1.0, |stage| {
        let id = stage.body(0);
        let predicted = stage.client(0).predicted().pose(id).unwrap().position;
        let last_moved = stage.corrections(0).iter().rposition(|it| it.distance > 0.0);
        errors.push((last_moved, (stage.drawn_feet(0, 0) - predicted).length()));
    });
    let last_correction = errors.last().unwrap().0;
    assert!(last_correction.is_some(), "the sidestep was foreseen");
    errors.retain(|(correction, _)| *correction == last_correction);
    assert!(errors[0].1 > 0.005 && errors.last().unwrap().1 == 0.0, "{errors:?}");
    assert!(errors.is_sorted_by(|earlier, later| later.1 <= earlier.1), "{errors:?}");
    assert!(stage.corrections(0).iter().flat_map(|it| it.blame).all(|it| it == Blame::RemoteInput));
}

#[test]
fn sixteen_share_a_doorway_without_correction_while_inputs_hold() {
    let starts: Vec<_> =
        (0..16).map(|index| [f64::from(index % 4) - 1.5, 0.0, f64::from(4 + index / 4)]).collect();
    let mut plan = Plan::floor_with(&starts);
    plan.link = Link::with_rtt_ms(120.0);
    for side in [-1.0, 1.0] {
        plan.level.cuboid(Position::new(side * 10.6, 0.0, 0.0), Vec3::new(10.0, 3.0, 0.2));
    }
    let mut stage = plan.start();
    for (index, start) in starts.iter().enumerate() {
        stage.steer(index, walk(Position::ORIGIN - Position::from(*start)));
    }
    stage.run(0.4);
    stage.forget();
    stage.run(4.0);
    assert!(
        (0..16).filter(|index| (stage.real_feet(*index) - Position::ORIGIN).z < 0.0).count() > 8
    );
    for index in 0..16 {
        assert!(stage.corrections(index).iter().all(|it| it.tier == Tier::None), "player {index}");
    }
}

#[test]
fn others_are_drawn_at_a_steady_speed_at_any_frame_rate_despite_jitter_and_loss() {
    for frame_rate in [30.0, 60.0, 240.0] {
        let mut plan = Plan::duel(20.0);
        plan.link = Link::with_rtt_ms(150.0).rough(20.0, 5.0);
        let mut stage = plan.start();
        stage.session.participants[0].frame_rate = frame_rate;
        stage.steer(1, walk(Vec3::X));
        stage.run(2.0);
        let (mut last, mut speeds) = ((stage.seconds(), stage.drawn_feet(0, 1)), Vec::new());
        stage.watch(0, 10.0, |stage| {
            let now = (stage.seconds(), stage.drawn_feet(0, 1));
            speeds.push((now.1 - last.1).x / (now.0 - last.0) as f32);
            last = now;
        });
        let steady = speeds.iter().filter(|speed| (4.4..5.6).contains(*speed)).count();
        assert!(steady * 100 >= speeds.len() * 99, "{steady} of {} at {frame_rate}", speeds.len());
        assert!(speeds.iter().all(|speed| *speed >= 0.0));
    }
}

#[test]
fn clock_runs_ahead_when_the_link_slows_and_comes_back_when_it_recovers() {
    let mut stage = Plan::floor_with(&[[0.0; 3]]).start();
    let mut settled_lead = |rtt_ms: f64| {
        stage.session.participants[0].link = Link::with_rtt_ms(rtt_ms);
        stage.run(6.0);
        let late = |stage: &Stage| {
            stage.session.server.stats(stage.session.participants[0].player).unwrap().late_inputs
        };
        let before = late(&stage);
        stage.run(2.0);
        assert_eq!(late(&stage), before);
        stage.client(0).predicted().tick() - stage.session.server.state().tick()
    };
    // Half the round trip, and a buffer of two or three ticks.
    assert!((14..=17).contains(&settled_lead(400.0)));
    assert!((2..=5).contains(&settled_lead(40.0)));
}

#[test]
fn button_pressed_for_one_fast_frame_still_jumps() {
    for wait in 0..6 {
        let mut stage = Plan::floor_with(&[[0.0; 3]]).start();
        stage.session.participants[0].frame_rate = 400.0;
        (0..2 + wait).for_each(|_| _ = stage.frame(0));
        stage.session.participants[0].controls.jump = true;
        stage.frame(0);
        stage.steer(0, Controls::default());
        stage.run(0.45);
        assert!((stage.real_feet(0) - Position::ORIGIN).y > 1.0);
    }
}

#[test]
fn outage_stops_the_character_and_control_returns_within_a_second() {
    let mut stage = Plan::floor_with(&[[0.0; 3]]).start();
    stage.steer(0, walk(Vec3::X));
    stage.run(1.0);
    let (link, before) = (stage.session.participants[0].link, stage.real_feet(0));
    stage.session.participants[0].link = link.rough(0.0, 100.0);
    stage.run(3.0);
    assert!((stage.real_feet(0) - before).length() < 3.0);

    stage.session.participants[0].link = link;
    stage.run(1.0);
    assert!(stage.corrections(0).iter().all(|it| it.replayed <= 48), "a frame's work is bounded");
    assert!(stage.corrections(0).iter().flat_map(|it| it.blame).all(|it| it == Blame::LateInput));
    stage.forget();
    let before = stage.real_feet(0);
    stage.run(1.0);
    assert!((stage.real_feet(0) - before).x > 4.9);
    stage.assert_never_rolled_back(0);
}

#[test]
fn every_event_reaches_a_client_once_over_a_terrible_link() {
    let mut plan = Plan::duel(20.0);
    plan.game.respawn_time = 0.0;
    let mut stage = plan.start();
    let mut link = Link::with_rtt_ms(150.0).rough(60.0, 30.0);
    link.duplication_percent = 20.0;
    stage.session.participants.iter_mut().for_each(|participant| participant.link = link);
    for _ in 0..100 {
        assert!(stage.frame(1).send(&Trick { die: true, ..Trick::default() }));
        stage.run(0.15);
    }
    stage.run(4.0);
    let deaths = stage.server_events::<Killed>().len();
    assert!(deaths > 90, "only commands that share a tick may kill once between them");
    assert_eq!(stage.told::<Killed>(0), vec!["reported"; deaths]);
    let count = |how: &str| stage.told::<Killed>(1).iter().filter(|told| **told == how).count();
    assert_eq!(count("confirmed") + count("reported"), deaths);
    assert_eq!(count("predicted"), count("confirmed") + count("withdrawn"));
    assert!(stage.session.participants.iter().all(|participant| participant.desyncs == 0));
}

#[test]
fn teleport_that_the_client_foresaw_is_neither_smoothed_nor_a_stagger() {
    let mut stage = Plan::floor_with(&[[0.0; 3]]).start();
    stage.client(0).send(&Trick { jump: Vec3::X * 30.0, die: false });
    let mut furthest_from_either = 0.0;
    stage.watch(0, 1.0, |stage| {
        let x = (stage.drawn_feet(0, 0) - Position::ORIGIN).x;
        furthest_from_either = max(furthest_from_either, 15.0 - (x - 15.0).abs());
    });
    assert_eq!(furthest_from_either, 0.0);
    assert_eq!(stage.told::<Warped>(0), ["predicted", "confirmed"]);
    assert!(!stage.notices(0).iter().any(|notice| matches!(notice, Notice::Staggered(_))));
}
