//! What the server says of why a shot hit or missed.

use fairshot::combat::Reason;
use fairshot::math::{Position, Vec3};
use fairshot::server::Rewind;
use fairshot::shots::{Figure, ShotReport, Spotter, Verdict};
use fairshot_lab::Happening;

use crate::stage::{Plan, Stage, Trick, walk};

const LASER: &str = "[laser]\ndamage = 0\nrange = 30";
const HEAD_RADIUS: f32 = 0.14;

/// Fires at a point that is given from the target's drawn head, and waits for the verdict.
fn shoot(stage: &mut Stage, from_head: Vec3) -> ShotReport {
    let shot = stage.fire_at(stage.drawn_head(1) + from_head);
    let (mut spotter, deadline) = (Spotter::default(), stage.seconds() + 10.0);
    while stage.seconds() < deadline {
        if stage.advance() == Happening::Tick
            && let Some(report) = spotter.watch(&stage.session.server).pop()
        {
            assert_eq!(report.cause_tick, shot);
            return report;
        }
    }
    panic!("the shot was never decided");
}

fn at_a_runner(mut plan: Plan, rewind: Rewind) -> Stage {
    plan.server.rewind = rewind;
    let mut stage = plan.start();
    stage.steer(1, walk(Vec3::X));
    stage.run(0.8);
    stage
}

fn head(figure: &Figure) -> Position {
    figure.position + figure.hitboxes[0].centre()
}

fn reason(stage: &Stage, report: &ShotReport) -> String {
    report.explain(stage.session.server.state().rules())
}

#[test]
fn hit_on_a_runner_was_tested_where_it_was_drawn_and_not_where_it_was() {
    let mut stage = at_a_runner(Plan::duel(15.0).armed(LASER), Rewind::Exact);
    let drawn = stage.drawn_head(1);
    let report = shoot(&mut stage, Vec3::ZERO);
    let target = &report.targets[0];
    assert_eq!((report.verdict, target.id, target.gap), (Verdict::Hit, stage.body(1), 0.0));
    assert_eq!((head(&target.tested), target.seen.as_ref()), (drawn, Some(&target.tested)));
    assert!((target.nearest - report.impacts[0].point).length() < 0.001);
    assert!((head(target.actual.as_ref().unwrap()) - drawn).x > 1.0);
    assert_eq!(reason(&stage, &report), "It hit player 1 in the head.");
}

#[test]
fn near_miss_says_by_how_much() {
    let mut stage = at_a_runner(Plan::duel(15.0).armed(LASER), Rewind::Exact);
    let report = shoot(&mut stage, Vec3::Y * (HEAD_RADIUS + 0.05));
    assert!((report.targets[0].gap - 0.05).abs() < 0.001, "{report:?}");
    assert_eq!(reason(&stage, &report), "It passed 5 cm from player 1.");
}

#[test]
fn seen_hit_that_rewind_lost_blames_the_time() {
    let mut stage = at_a_runner(Plan::duel(15.0).armed(LASER), Rewind::Off);
    let drawn = stage.drawn_head(1);
    let report = shoot(&mut stage, Vec3::ZERO);
    let target = &report.targets[0];
    assert_eq!(report.verdict, Verdict::TestedElsewhere);
    assert_eq!(head(target.seen.as_ref().unwrap()), drawn);
    assert_eq!(Some(&target.tested), target.actual.as_ref());
    assert!(reason(&stage, &report).contains("ms later"));
}

#[test]
fn each_other_way_to_miss_has_its_verdict() {
    let verdict = |plan: Plan, from_head: Vec3| shoot(&mut plan.start(), from_head).verdict;
    let mut walled = Plan::duel(15.0).armed(LASER);
    walled.level.cuboid(Position::new(0.0, 1.0, -12.0), Vec3::new(2.0, 2.0, 0.2));
    assert_eq!(verdict(walled, Vec3::ZERO), Verdict::Blocked);
    assert_eq!(verdict(Plan::duel(32.0).armed(LASER), Vec3::ZERO), Verdict::OutOfRange);
    assert_eq!(verdict(Plan::duel(15.0).armed(LASER), Vec3::X * 20.0), Verdict::NobodyNear);
    assert_eq!(verdict(Plan::duel(40.0).armed("[gun]\nspread = 5"), Vec3::ZERO), Verdict::Spread);
}

#[test]
fn shot_by_or_at_someone_already_dead_says_so() {
    let after_the_death_of = |victim: usize| {
        let mut stage = Plan::duel(15.0).armed(LASER).start();
        stage.client(victim).send(&Trick { die: true, ..Trick::default() });
        stage.run(if victim == 0 { 0.0 } else { 0.1 });
        shoot(&mut stage, Vec3::ZERO)
    };
    let (refused, void) = (after_the_death_of(0), after_the_death_of(1));
    assert_eq!(
        (refused.verdict, refused.refusal.unwrap().reason),
        (Verdict::Refused, Reason::Dead)
    );
    assert_eq!((void.verdict, &void.targets[0].actual), (Verdict::Void, &None));
}

#[test]
fn projectile_is_reported_with_the_pose_that_it_struck_in_every_hit_mode() {
    for mode in ["realtime", "full-rewind", "hybrid"] {
        let dart = format!(
            "[dart]\nbase = 'rocket'\nprojectile.speed = 30\nprojectile.hit_mode = '{mode}'"
        );
        let mut hits = 0;
        for lead in (0..25).map(|step| 1.5 + 0.125 * step as f32) {
            let mut stage = at_a_runner(Plan::duel(12.0).armed(&dart), Rewind::Exact);
            let report = shoot(&mut stage, Vec3::new(lead, -0.4, 0.0));
            let target = &report.targets[0];
            if report.verdict == Verdict::Hit {
                let (impact, figure) = (report.impacts[0], &target.tested);
                let hitbox = figure.hitboxes[usize::from(impact.hitbox)];
                assert!((target.nearest - impact.point).length() < 0.005, "{mode}: {report:?}");
                assert!(hitbox.distance(impact.point - figure.position) < 0.15, "{mode}");
                hits += 1;
            } else {
                assert!(report.verdict == Verdict::Wide && target.gap > 0.0, "{mode}: {report:?}");
            }
        }
        assert!((2..12).contains(&hits), "{mode}: {hits}");
    }
}

#[test]
fn rocket_at_the_feet_is_a_blast() {
    let mut stage = Plan::duel(15.0).armed("[rocket]\nbase = 'rocket'").start();
    assert_eq!(shoot(&mut stage, Vec3::new(1.0, -1.6, 0.0)).verdict, Verdict::Blast);
}
