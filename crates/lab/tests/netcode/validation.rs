//! Clients that lie about their shots.

use fairshot::bodies::Model;
use fairshot::client::Forgery;
use fairshot::combat::{Fired, Impact, Reason, Refusal};
use fairshot::math::{Aim, Position, Vec3};
use fairshot::server::SeatStats;
use fairshot_lab::Link;

use crate::stage::{Plan, Prop, Stage};

const WEAPONS: &str =
    "[pistol]\nspread = 0\nrate = 2\nmagazine = 3\nreserve = 0\n[rocket]\nbase = 'rocket'";

fn duel() -> Plan {
    let mut plan = Plan::duel(10.0).armed(WEAPONS);
    plan.link = Link::with_rtt_ms(40.0);
    plan
}

fn forge(stage: &mut Stage, forgery: Forgery, then_wait: f64) {
    let aim = stage.aim_at(stage.drawn_head(1));
    stage.client(0).forge(aim, forgery).unwrap();
    stage.run(then_wait);
}

fn refusals(stage: &Stage) -> Vec<(Reason, bool)> {
    stage.server_events::<Refusal>().iter().map(|it| (it.reason, it.fired)).collect()
}

fn stats(stage: &Stage) -> SeatStats {
    stage.session.server.stats(stage.session.participants[0].player).unwrap()
}

#[test]
fn forged_shots_are_refused_with_their_reason_counted_and_told_to_the_shooter_alone() {
    let rocket = duel().settings.weapons.find("rocket").unwrap();
    let lies = [
        (Forgery::Direction(Aim::from_radians(1.0, 0.0)), Reason::Direction),
        (Forgery::Weapon(rocket), Reason::WeaponNotHeld),
        (Forgery::Picture(8), Reason::NamedTime),
    ];
    for (forgery, reason) in lies {
        let mut stage = duel().start();
        forge(&mut stage, forgery, 1.0);
        assert_eq!(refusals(&stage), [(reason, false)]);
        assert_eq!((stage.server_events::<Fired>().len(), stats(&stage).refused_shots), (0, 1));
        assert!(
            stage
                .told::<Refusal>(0)
                .last()
                .is_some_and(|how| ["reported", "confirmed"].contains(how))
        );
        assert!(stage.told::<Refusal>(1).is_empty());
    }
}

#[test]
fn rapid_fire_and_an_endless_magazine_gain_nothing() {
    let mut stage = duel().start();
    (0..40).for_each(|_| forge(&mut stage, Forgery::Unready, 0.05));
    stage.run(0.5);
    assert_eq!(stage.server_events::<Fired>().len(), 3);
    let mut reasons = refusals(&stage);
    reasons.dedup();
    assert_eq!(reasons, [(Reason::FireRate, false), (Reason::Ammunition, false)]);
    assert_eq!(stats(&stage).refused_shots, 37);
}

#[test]
fn muzzle_too_far_off_or_through_a_wall_is_replaced_by_the_servers_own() {
    for offset in [Vec3::Z * -9.0, Vec3::Z * -0.9] {
        let mut plan = duel();
        plan.level.cuboid(Position::new(0.0, 0.0, -0.5), Vec3::new(5.0, 3.0, 0.01));
        let mut stage = plan.start();
        forge(&mut stage, Forgery::Muzzle(offset), 1.0);
        assert_eq!(refusals(&stage), [(Reason::Muzzle, true)]);
        let impact = stage.server_events::<Impact>()[0];
        assert_eq!((impact.origin, impact.target), (stage.drawn_head(0), None));
        assert_eq!(stats(&stage).overruled_shots, 1);
    }
}

fn lags_ms(stage: &Stage) -> Vec<f64> {
    let lag = |event: &fairshot::world::Event| {
        Some(f64::from(event.tick().0) - event.get::<Fired>()?.view_time.ticks())
    };
    stage.events.iter().filter_map(lag).map(|ticks| ticks * 1000.0 / 64.0).collect()
}

#[test]
fn picture_older_than_the_link_explains_is_brought_forward() {
    let mut stage = duel().start();
    forge(&mut stage, Forgery::Picture(-7), 1.0);
    assert_eq!(refusals(&stage), [(Reason::NamedTime, true)]);
    assert!(lags_ms(&stage)[0] < 310.0, "{:?}", lags_ms(&stage));
}

#[test]
fn view_time_never_runs_backwards() {
    let mut stage = duel().armed("[gun]\nrate = 30").start();
    stage.fire_at(stage.drawn_head(1));
    stage.run(0.05);
    forge(&mut stage, Forgery::Picture(-3), 1.0);
    let fired = stage.server_events::<Fired>();
    assert_eq!(fired[1].view_time, fired[0].view_time);
    assert_eq!(refusals(&stage), [(Reason::NamedTime, true)]);
}

#[test]
fn honest_shot_on_a_very_slow_link_is_fired_at_the_rewind_cap() {
    let mut plan = duel();
    plan.link = Link::with_rtt_ms(500.0);
    let mut stage = plan.start();
    stage.fire_at(stage.drawn_head(1));
    stage.run(1.0);
    assert_eq!(refusals(&stage), [(Reason::NamedTime, true)]);
    assert!((400.0..417.0).contains(&lags_ms(&stage)[0]));
}

#[test]
fn claim_that_moves_cover_at_all_or_a_crate_far_is_overruled() {
    let tall_crate = || Prop::Body(Model::cuboid(Vec3::new(0.3, 1.0, 0.3), 50.0).unwrap());
    for (prop, height, shift, believed) in [
        (Prop::Cover(999.0), 1.5, 0.6, false),
        (tall_crate(), 1.0, 2.0, false),
        (tall_crate(), 1.0, 0.4, true),
    ] {
        let mut stage = duel().with(prop, [0.0, height, -3.0]).start();
        let prop = stage.prop_at([0.0; 3]);
        forge(&mut stage, Forgery::Prop(prop, Vec3::X * shift), 1.0);
        let target = if believed { stage.body(1) } else { prop };
        assert_eq!(stage.server_events::<Impact>()[0].target, Some(target));
        assert_eq!(refusals(&stage).contains(&(Reason::Prop, true)), !believed);
    }
}

#[test]
fn backdated_shots_are_no_way_to_fire_a_burst() {
    let mut stage = duel().armed("[gun]\nrate = 16").start();
    for ticks in [12, 8, 4, 0] {
        let aim = stage.aim_at(stage.drawn_head(1));
        stage.client(0).forge(aim, Forgery::Backdated(ticks));
    }
    stage.run(1.0);
    assert_eq!(refusals(&stage), [(Reason::NamedTime, false); 3]);
    assert_eq!(stage.server_events::<Fired>().len(), 1);
}

#[test]
fn muzzle_through_a_piece_of_cover_is_replaced_too() {
    let mut stage = duel().with(Prop::Cover(999.0), [0.0, 1.5, -0.65]).start();
    forge(&mut stage, Forgery::Muzzle(Vec3::Z * -0.95), 1.0);
    assert_eq!(refusals(&stage), [(Reason::Muzzle, true)]);
    assert_eq!(stage.health(1), 100.0);
}

#[test]
fn claim_on_a_resting_crate_far_away_gets_no_leeway() {
    let post = Prop::Body(Model::cuboid(Vec3::new(0.3, 1.0, 0.3), 50.0).unwrap());
    let mut stage = Plan::duel(60.0).armed(WEAPONS).with(post, [0.0, 1.0, -50.0]).start();
    let prop = stage.prop_at([0.0; 3]);
    forge(&mut stage, Forgery::Prop(prop, Vec3::X * 0.4), 1.0);
    assert_eq!((refusals(&stage), stage.health(1)), (vec![(Reason::Prop, true)], 100.0));
}

#[test]
fn player_on_a_link_slower_than_prediction_reaches_can_still_fire() {
    let mut plan = duel();
    plan.link = Link::with_rtt_ms(1000.0);
    let mut stage = plan.start();
    stage.run(2.0);
    stage.fire_at(stage.drawn_head(1));
    stage.run(2.0);
    assert!(stage.health(1) < 100.0);
}
