//! Whole matches between the bots.

use fairshot::verify::Verifier;
use fairshot_lab::{Link, Match, MatchSettings, Summary};
use hero::HeroGame;

fn on_a_bad_link(seconds: f64) -> MatchSettings {
    let mut settings = MatchSettings::of(HeroGame).unwrap();
    settings.seconds = Some(seconds);
    settings.link = Link::with_rtt_ms(150.0).rough(20.0, 5.0);
    settings
}

fn assert_agrees(summary: &Summary, hits: u64) {
    assert_eq!(summary.desyncs, 0);
    assert!(
        summary.shots.confirmed > hits && summary.shots.agreement >= Some(0.99),
        "{:?}",
        summary.shots
    );
    assert!(
        summary.shots_by_weapon["blade"].agreement >= Some(0.99),
        "{:?}",
        summary.shots_by_weapon["blade"]
    );
}

#[test]
fn every_tick_replays_from_wire_bytes() {
    let mut contest = Match::new(&on_a_bad_link(15.0)).unwrap();
    let mut verifier = Verifier::new(contest.server(), 6);
    let mut kinds = std::collections::BTreeSet::new();
    while contest.advance() {
        verifier.check(contest.server()).unwrap();
        kinds.extend(contest.server().state().entities().map(|it| it.kind_name().to_owned()));
    }
    assert!(["missile", "shield", "sticky", "turret"].iter().all(|kind| kinds.contains(*kind)));
    assert_agrees(&contest.finish(), 100);
}

#[test]
#[ignore = "plays five minutes"]
fn shots_and_slashes_land_as_they_were_seen() {
    assert_agrees(&Match::new(&on_a_bad_link(300.0)).unwrap().finish(), 3000);
}
