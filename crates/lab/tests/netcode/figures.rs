//! The figures that the docs promise, from whole matches between bots.

use std::path::PathBuf;

use fairshot::MAX_PAYLOAD;
use fairshot::combat::Impact;
use fairshot::geometry::Layers;
use fairshot::math::Position;
use fairshot::server::Rewind;
use fairshot::verify::Verifier;
use fairshot::weapons::HitMode;
use fairshot::world::Event;
use fairshot_lab::{
    Bandwidth, Corrections, Link, LinkTrace, Match, MatchSettings, Scene, Shots, Summary,
};

const LEVELS: [&str; 7] = [
    "maps/lqdm2.map",
    "maps/lqdm6.map",
    "maps/lqdm7.map",
    "maps/lqdm11.map",
    "maps/lqdm13.map",
    "maps/lq_e2m2.map",
    "gltf/zdm2.glb",
];

fn shared(name: &str) -> Option<PathBuf> {
    Some(
        PathBuf::from(std::env::var_os("FAIRSHOT_DATA").expect("FAIRSHOT_DATA is not set"))
            .join(name),
    )
}

fn settings(scene: &str, seconds: f64, [rtt, jitter, loss]: [f64; 3]) -> MatchSettings {
    let mut settings = MatchSettings::new(Scene::load(scene).unwrap());
    (settings.seconds, settings.link) = (Some(seconds), Link::with_rtt_ms(rtt).rough(jitter, loss));
    settings
}

fn play(settings: &MatchSettings) -> Summary {
    Match::new(settings).unwrap().finish()
}

fn share_under_10_cm(corrections: &Corrections) -> f64 {
    let Corrections { none, small, medium, hard, .. } = *corrections;
    (none + small) as f64 / (none + small + medium + hard) as f64
}

fn difference(to: [f64; 3], from: [f64; 3]) -> [f64; 3] {
    [0, 1, 2].map(|axis| to[axis] - from[axis])
}

fn cross(u: [f64; 3], v: [f64; 3]) -> [f64; 3] {
    [0, 1, 2].map(|i| u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3])
}

fn dot(u: [f64; 3], v: [f64; 3]) -> f64 {
    u[0] * v[0] + u[1] * v[1] + u[2] * v[2]
}

/// Whether a segment goes through a triangle more than `margin` metres inside all of its edges.
fn pierces([from, to]: [[f64; 3]; 2], [a, b, c]: [[f64; 3]; 3], margin: f64) -> bool {
    let normal = cross(difference(b, a), difference(c, a));
    dot(normal, difference(from, a)) * dot(normal, difference(to, a)) < 0.0 && {
        let gaps = [[a, b], [b, c], [c, a]].map(|[start, end]| {
            let across = cross(difference(to, from), difference(end, start));
            dot(across, difference(start, from)) / dot(across, across).sqrt()
        });
        gaps.iter().all(|gap| *gap > margin) || gaps.iter().all(|gap| *gap < -margin)
    }
}

/// Plays a match with the rifle, and checks every shot against every triangle of the level.
fn assert_rifle_is_fair(settings: &MatchSettings, least_hits: u64) {
    let mut contest = Match::new(settings).unwrap();
    let solids =
        contest.level().solids().filter(|solid| solid.surface().layers.intersects(Layers::SHOTS));
    let walls: Vec<_> =
        solids.flat_map(|solid| solid.triangles()).map(|it| it.map(Position::metres)).collect();
    while contest.advance() {
        for impact in contest.server().events().iter().filter_map(Event::get::<Impact>) {
            let way = impact.point - impact.origin;
            // The end and the corners are rounded to the grid, so stop short and allow one step.
            let ray =
                [impact.origin, impact.origin + (way - way.limited(0.05))].map(Position::metres);
            assert!(
                !walls.iter().any(|wall| pierces(ray, *wall, 1.0 / 4096.0)),
                "{impact:?} passed a wall"
            );
        }
    }
    let summary = contest.finish();
    let Shots { fired, seen_hits, void, unseen_hits, rejected, agreement, .. } = summary.shots;
    let context = format!("{:?}: {:?}", settings.map, summary.shots);
    assert!(seen_hits - void >= least_hits && agreement >= Some(0.999), "{context}");
    assert!(
        (20..=80).contains(&(100 * seen_hits / fired)) && unseen_hits * 1000 < fired,
        "{context}"
    );
    assert_eq!((rejected, summary.desyncs, summary.deepest_in_wall_m), (0, 0, 0.0), "{context}");
    let Bandwidth { down_kbit_s, up_kbit_s, .. } = summary.bandwidth;
    assert!(down_kbit_s <= 64.0 && up_kbit_s <= 24.0, "{context}: {:?}", summary.bandwidth);
}

#[test]
fn rifle_is_fair_on_the_arena_and_is_not_without_rewind() {
    let mut settings = settings("deathmatch", 8.0, [150.0, 20.0, 5.0]);
    assert_rifle_is_fair(&settings, 100);
    settings.rewind = Rewind::Off;
    assert!(play(&settings).shots.agreement < Some(0.9));
}

#[test]
#[ignore = "needs the shared data"]
fn rifle_is_fair_on_real_levels_and_is_not_without_rewind() {
    for level in LEVELS {
        let mut settings = settings("deathmatch", 90.0, [150.0, 20.0, 5.0]);
        settings.map = shared(level);
        assert_rifle_is_fair(&settings, 1000);
        (settings.rewind, settings.seconds) = (Rewind::Off, Some(20.0));
        assert!(play(&settings).shots.agreement.is_some_and(|share| share < 0.9), "{level}");
    }
}

#[test]
#[ignore = "needs the shared data"]
fn lone_bot_is_never_corrected_on_real_levels() {
    for level in LEVELS {
        let mut settings = settings("deathmatch", 120.0, [200.0, 0.0, 0.0]);
        (settings.map, settings.players) = (shared(level), Some(1));
        let corrections = play(&settings).corrections;
        assert!(corrections.none > 3000 && corrections.rollbacks == 0, "{level}: {corrections:?}");
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn predicting_a_crowd_keeps_corrections_small_and_halves_them() {
    for seed in 1..=3 {
        let mut settings = settings("crowd", 30.0, [120.0, 10.0, 2.0]);
        settings.seed = seed;
        let all = play(&settings).corrections;
        settings.predict_neighbours = false;
        let own = play(&settings).corrections;
        assert!(share_under_10_cm(&all) >= 0.9 && all.hard == 0, "{all:?}");
        assert!(all.mean_m <= 0.5 * own.mean_m, "{} and {}", all.mean_m, own.mean_m);
    }
}

#[test]
#[ignore = "needs the shared data"]
fn projectiles_agree_when_their_lag_is_made_up_and_not_otherwise() {
    let matches = [
        ("deathmatch", "bow", shared("maps/lqdm7.map")),
        ("deathmatch", "rocket", shared("gltf/zdm2.glb")),
        ("range", "sniper", None),
    ];
    for (scene, weapon, map) in matches {
        for mode in [HitMode::Hybrid, HitMode::FullRewind, HitMode::Realtime] {
            let mut settings = settings(scene, 90.0, [150.0, 10.0, 2.0]);
            (settings.map, settings.weapon, settings.hit_mode) =
                (map.clone(), Some(weapon.into()), Some(mode));
            let shots = play(&settings).shots;
            let band = if mode == HitMode::Realtime { 0.0..=0.9 } else { 0.97..=1.0 };
            assert!(shots.seen_hits - shots.void >= 100, "{weapon} under {mode}: {shots:?}");
            assert!(band.contains(&shots.agreement.unwrap()), "{weapon} under {mode}: {shots:?}");
            assert_eq!(shots.rejected, 0);
        }
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn brawl_of_64_keeps_its_corrections_and_agreement_within_300_kbit_s() {
    let mut settings = settings("brawl", 8.0, [120.0, 10.0, 2.0]);
    settings.players = Some(64);
    let Summary { corrections, shots, bandwidth, desyncs, .. } = play(&settings);
    let context = format!("{corrections:?} {shots:?} {bandwidth:?}");
    assert!(bandwidth.down_kbit_s <= 300.0 && bandwidth.max_datagram <= MAX_PAYLOAD, "{context}");
    assert!(share_under_10_cm(&corrections) >= 0.9 && corrections.hard <= 20, "{context}");
    assert!(shots.confirmed > 1000 && shots.agreement >= Some(0.99) && desyncs == 0, "{context}");
}

const PHYSICAL_SCENES: [&str; 4] = ["crates", "vehicles", "cover", "brawl"];

#[test]
#[ignore = "slow without optimisation"]
fn prediction_and_the_rifle_hold_among_crates_vehicles_and_breaking_cover() {
    for scene in PHYSICAL_SCENES {
        let summary = play(&settings(scene, 20.0, [120.0, 10.0, 2.0]));
        let Corrections { none, small, medium, hard, .. } = summary.corrections;
        let context = format!("{scene}: {:?} {:?}", summary.corrections, summary.shots);
        assert!(
            share_under_10_cm(&summary.corrections) >= 0.9
                && hard * 500 <= none + small + medium + hard,
            "{context}"
        );
        assert_eq!((summary.desyncs, summary.deepest_in_wall_m), (0, 0.0), "{context}");
        assert!(!summary.corrections.causes.contains_key("non_determinism"), "{context}");
        if scene == "crates" {
            assert!(
                (4.0..12.0).contains(&summary.fastest_crate_m_s),
                "{}",
                summary.fastest_crate_m_s
            );
        } else {
            let rifle = summary.shots_by_weapon["rifle"];
            assert!(rifle.confirmed > 400 && rifle.agreement >= Some(0.99), "{context}");
        }
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn every_tick_of_the_physical_scenes_replays_for_60_ticks_from_wire_bytes() {
    for scene in PHYSICAL_SCENES {
        let mut contest = Match::new(&settings(scene, 10.0, [120.0, 10.0, 2.0])).unwrap();
        let mut verifier = Verifier::new(contest.server(), 60);
        while contest.advance() {
            assert_eq!(verifier.check(contest.server()), Ok(()), "{scene}");
        }
    }
}

#[test]
fn scene_typed_in_other_letter_case_is_the_same_match() {
    let hash =
        |text: &str| play(&MatchSettings::new(Scene::parse(text, "test").unwrap())).state_hash;
    let values =
        ["weapons = ['rifle']", "behaviours = ['drive']", "vehicles = [{ model = 'tank' }]"];
    let text = format!("players = 2\nseconds = 2\n{}", values.join("\n"));
    let shouted = text.replace("rifle", "Rifle").replace("drive", "DRIVE").replace("tank", "Tank");
    assert_eq!(hash(&shouted), hash(&text));
    assert_ne!(hash(&text.replace("tank", "car")), hash(&text));
}

fn on_recorded_link(name: &str) -> Summary {
    let mut settings = settings("deathmatch", 70.0, [0.0; 3]);
    let trace = LinkTrace::load(shared(&format!("links/{name}.csv")).unwrap()).unwrap();
    settings.trace = Some(trace.into());
    let summary = play(&settings);
    assert_eq!(summary.desyncs, 0);
    assert!(summary.bandwidth.max_datagram <= fairshot::MAX_PAYLOAD);
    summary
}

#[test]
#[ignore = "needs the shared data"]
fn rifle_agrees_over_starlink() {
    let Shots { confirmed, agreement, .. } = on_recorded_link("starlink").shots;
    assert!(confirmed > 1000 && agreement >= Some(0.999), "{agreement:?} of {confirmed}");
}

#[test]
#[ignore = "needs the shared data"]
fn everyone_has_control_within_a_second_of_each_rural_outage() {
    let outages = on_recorded_link("5g_rural_outage").outages;
    assert!(outages.ended > 50 && outages.slowest_control_s < 1.0, "{outages:?}");
}
