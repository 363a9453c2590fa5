use fairshot::combat::{Fired, Impact, Refusal, Zone};
use fairshot::deathmatch::FULL_HEALTH;
use fairshot::math::{Position, Vec3};
use fairshot::server::Rewind;
use fairshot_lab::Link;

use crate::stage::{Plan, Stage, Trick, walk};

const HARMLESS: &str = "[laser]\ndamage = 0\nrate = 20\nmagazine = 4000\nspread = 0";
const RIFLE: &str = "[rifle]\nbase = 'rifle'\nspread = 0";
const HEAD_RADIUS: f32 = 0.14;

/// Fires just inside and just outside both edges of a head that zigzags at 10 m/s.
/// Returns how many of the shots the server judged as they were aimed.
fn graze_a_runner(link: Link, rewind: Rewind, shots: usize) -> usize {
    let mut plan = Plan::duel(15.0).armed(HARMLESS);
    (plan.link, plan.server.rewind, plan.settings.profiles[0].walk_speed) = (link, rewind, 10.0);
    let mut stage = plan.start();
    let mut fired = Vec::new();
    for shot in 0..shots {
        stage.steer(1, walk(if shot / 9 % 2 == 0 { Vec3::X } else { -Vec3::X }));
        stage.run(0.07);
        let (side, inside) = ([1.0, -1.0][shot % 2], shot % 4 < 2);
        let across =
            (stage.drawn_head(1) - stage.drawn_head(0)).cross(Vec3::Y).normalized().unwrap();
        let reach = HEAD_RADIUS + if inside { -0.01 } else { 0.01 };
        fired.push((stage.fire_at(stage.drawn_head(1) + across * (side * reach)), inside));
    }
    stage.run(2.0);
    assert!(fired.iter().all(|(shot, inside)| stage.sighted(*shot).is_some() == *inside));
    let is_head_shot = |verdict: Impact| verdict.target.is_some() && verdict.zone == Zone::Head;
    fired.iter().filter(|(shot, inside)| is_head_shot(stage.verdict(*shot)) == *inside).count()
}

#[test]
fn shots_a_centimetre_either_side_of_an_edge_are_judged_as_seen_with_snapshots_lost() {
    for rtt_ms in [0.0, 33.0, 80.0, 150.0, 190.0] {
        let link = Link::with_rtt_ms(rtt_ms).rough(15.0, 10.0);
        assert_eq!(graze_a_runner(link, Rewind::Exact, 200), 200, "at {rtt_ms} ms");
    }
}

#[test]
fn estimating_the_picture_or_not_rewinding_loses_those_hits() {
    for rewind in [Rewind::Estimate, Rewind::Off] {
        assert!(graze_a_runner(Link::with_rtt_ms(150.0), rewind, 100) < 60);
    }
}

/// The target dies and comes back in one tick, 10 m to the side, unknown to the shooter.
fn respawn_unseen() -> (Stage, Position) {
    let mut plan = Plan::duel(15.0).armed(RIFLE);
    (plan.game.respawn_time, plan.game.home_spawns) = (0.0, true);
    let mut stage = plan.start();
    stage.client(1).send(&Trick { jump: Vec3::X * 10.0, die: false });
    stage.run(1.0);
    let old_spot = stage.drawn_head(1);
    stage.client(1).send(&Trick { die: true, ..Trick::default() });
    while (stage.real_feet(1) - Position::ORIGIN).x > 5.0 {
        stage.frame(0);
    }
    (stage, old_spot)
}

#[test]
fn late_shot_at_a_respawned_player_does_no_damage() {
    let (mut stage, old_spot) = respawn_unseen();
    let shot = stage.fire_at(old_spot);
    stage.run(1.0);
    assert!(stage.sighted(shot).is_some() && stage.verdict(shot).void);
    assert_eq!(stage.health(1), FULL_HEALTH);
}

#[test]
fn nothing_is_hit_on_the_line_between_death_and_respawn() {
    for frames in 8..26 {
        let (mut stage, old_spot) = respawn_unseen();
        (0..frames).for_each(|_| _ = stage.frame(0));
        let drawn = (stage.drawn_head(1) - Position::ORIGIN).x;
        assert!(drawn == 0.0 || drawn == 10.0);
        let shot = stage.fire_at(old_spot + Vec3::X * -0.45 * (frames as f32 - 6.0));
        stage.run(0.5);
        assert_eq!(stage.verdict(shot).target, None);
    }
}

#[test]
fn at_20_ticks_a_target_at_60_metres_a_second_is_hit_where_it_is_drawn() {
    let mut plan = Plan::duel(30.0).armed(HARMLESS);
    (plan.settings.tick_rate, plan.link) = (20, Link::with_rtt_ms(100.0));
    (plan.settings.profiles[0].walk_speed, plan.settings.profiles[0].acceleration) = (60.0, 1000.0);
    let mut stage = plan.start();
    stage.steer(1, walk(Vec3::X));
    stage.run(0.5);
    let shots = [0; 20].map(|_| {
        stage.run(0.11);
        stage.fire_at(stage.drawn_head(1))
    });
    stage.run(1.0);
    assert!((stage.real_feet(1) - Position::ORIGIN).x > 180.0);
    assert!(shots.iter().all(|shot| stage.verdict(*shot).zone == Zone::Head));
}

#[test]
fn half_metre_teleport_is_never_interpolated() {
    let mut plan = Plan::duel(10.0).armed(HARMLESS);
    (plan.settings.tick_rate, plan.link) = (20, Link::with_rtt_ms(100.0));
    let mut stage = plan.start();
    let midway = stage.drawn_head(1) + Vec3::X * 0.25;
    stage.client(1).send(&Trick { jump: Vec3::X * 0.5, die: false });
    let mut drawn = Vec::new();
    stage.watch(0, 1.0, |stage| {
        drawn.push((stage.drawn_feet(0, 1) - Position::ORIGIN).x);
        let aim = stage.aim_at(midway);
        stage.client(0).fire(aim);
    });
    stage.run(0.5);
    drawn.dedup();
    assert_eq!(drawn, [0.0, 0.5]);
    let impacts = stage.server_events::<Impact>();
    assert!(impacts.len() > 15 && impacts.iter().all(|impact| impact.target.is_none()));
}

#[test]
fn shot_that_arrives_late_is_honoured_once_at_its_picture() {
    let mut plan = Plan::duel(15.0).armed(RIFLE);
    plan.link = Link::with_rtt_ms(60.0);
    let mut stage = plan.start();
    stage.steer(1, walk(Vec3::X));
    stage.run(1.0);
    let link = stage.session.participants[0].link;
    stage.session.participants[0].link = link.rough(0.0, 100.0);
    let shot = stage.fire_at(stage.drawn_head(1));
    stage.run(0.09);
    stage.session.participants[0].link = link;
    stage.run(1.0);

    let fired = stage.events.iter().find(|event| event.get::<Fired>().is_some()).unwrap();
    assert!(fired.tick() - shot >= 3, "it was on time");
    assert_eq!(stage.health(1), FULL_HEALTH - 28.0);
    assert_eq!(stage.server_events::<Refusal>(), []);
    assert_eq!(stage.told::<Impact>(0), ["predicted", "confirmed"]);
    assert_eq!(stage.told::<Impact>(1), ["reported"]);
}

#[test]
fn switching_reloading_and_ammunition_are_predicted() {
    let table = "[rifle]\nbase = 'rifle'\nmagazine = 5\nreserve = 12\nreload_time = 0.3\n[shotgun]\nbase = 'shotgun'";
    let mut stage = Plan::floor_with(&[[0.0; 3]]).armed(table).start();
    let weapons: Vec<_> =
        stage.client(0).view().rules().settings().weapons.iter().map(|(id, _)| id).collect();
    for round in 0..8 {
        stage.client(0).switch_weapon(weapons[round % 2]);
        stage.watch(0, 1.5, |stage| _ = stage.client(0).fire(Default::default()));
        stage.client(0).reload();
    }
    stage.run(0.5);
    let rifle_shots =
        stage.server_events::<Fired>().iter().filter(|it| it.weapon == weapons[0]).count();
    assert_eq!(rifle_shots, 17);
    stage.assert_never_rolled_back(0);
}

#[test]
fn only_a_bow_can_be_drawn_and_only_once() {
    for (weapon, draws) in [("rifle", [false, false]), ("bow", [true, false])] {
        let table = format!("[{weapon}]\nbase = '{weapon}'");
        let mut stage = Plan::floor_with(&[[0.0; 3]]).armed(&table).start();
        assert_eq!([(); 2].map(|()| stage.client(0).draw_weapon()), draws, "{weapon}");
    }
}

#[test]
fn runner_who_is_dead_in_the_next_snapshot_still_stops_the_shots_that_see_them() {
    let mut plan =
        Plan::duel(15.0).armed("[laser]\ndamage = 0\nrate = 64\nmagazine = 4000\nspread = 0");
    (plan.settings.profiles[0].walk_speed, plan.settings.snapshot_rate) = (20.0, 16);
    plan.link = Link::with_rtt_ms(60.0);
    let mut stage = plan.start();
    stage.steer(1, walk(Vec3::X));
    stage.run(0.6);
    // Dying on a snapshot's tick leaves three ticks of running between the last two snapshots.
    while stage.frame(1).predicted().tick().0 % 4 != 3 {}
    stage.client(1).send(&Trick { die: true, ..Trick::default() });
    let mut shots = Vec::new();
    stage.watch(0, 0.5, |stage| {
        let aim = stage.aim_at(stage.drawn_head(1));
        shots.extend(stage.client(0).fire(aim));
    });
    stage.run(0.5);
    assert!(shots.iter().filter(|shot| stage.verdict(**shot).void).count() > 10);
    shots.iter().for_each(|shot| assert_eq!(stage.verdict(*shot).target, stage.sighted(*shot)));
}
