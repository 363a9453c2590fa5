//! A hundred players and twenty jeeps on 4 km of terrain.

use std::time::Instant;

use fairshot::bodies::Vehicle;
use fairshot::combat::{Impact, Struck};
use fairshot::level::Level;
use fairshot_lab::{Link, Match, MatchSettings, Scene, Venue};

#[test]
#[ignore = "slow without optimisation"]
fn snipers_hit_what_they_see_on_a_baked_frontier_riders_included() {
    let mut settings = MatchSettings::new(Scene::load("frontier").unwrap());
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("frontier.fslevel");
    let start = Instant::now();
    let level = Venue::new(&settings).unwrap().level;
    let built = start.elapsed();
    std::fs::write(&file, level.bake().unwrap()).unwrap();
    let start = Instant::now();
    let baked = Level::load(&file).unwrap();
    println!("built in {built:?}, loaded in {:?}", start.elapsed());
    assert_eq!(baked.fingerprint(), level.fingerprint());
    assert_eq!(baked.source_counts().terrain_cells, 4096 * 4096);
    assert!(baked.memory_bytes() < 64_000_000);

    (settings.map, settings.seconds) = (Some(file), Some(20.0));
    settings.link = Link::with_rtt_ms(150.0).rough(20.0, 5.0);
    let mut contest = Match::new(&settings).unwrap();
    let sniper = settings.weapons.find("sniper").unwrap();
    let mut ranges = Vec::new();
    while contest.advance() {
        let state = contest.server().state();
        for event in contest.server().events() {
            let hit = event.get::<Impact>().filter(|it| it.struck == Struck::Hitbox);
            let shooter = state.pose(event.source());
            if let Some((hit, shooter)) = hit.filter(|it| it.weapon == sniper).zip(shooter) {
                ranges.push((hit.point - shooter.position).length());
            }
        }
    }
    assert_eq!(contest.server().state().with::<Vehicle>().count(), 20);
    ranges.sort_by(f32::total_cmp);
    let summary = contest.finish();
    let (snipers, riders) = (&summary.shots_by_weapon["sniper"], &summary.hits_on_riders["sniper"]);
    println!(
        "{:#?}\n{:#?}\n{:?}",
        summary.shots_by_weapon, summary.hits_on_riders, summary.refusals
    );
    println!("{:?}\nsniper hits at {ranges:.0?} m", summary.bandwidth);

    assert_eq!((summary.setup.players, summary.desyncs, summary.never_played), (100, 0, 0));
    assert!(summary.bandwidth.down_kbit_s <= 150.0);
    assert!(ranges[ranges.len() / 2] > 250.0);
    assert!(snipers.seen_hits - snipers.void >= 40 && riders.seen_hits - riders.void >= 10);
    assert!(snipers.agreement >= Some(0.97));
    assert!(summary.shots_by_weapon["machine_gun"].confirmed >= 40);
    assert!(summary.shots.agreement >= Some(0.97));
}
