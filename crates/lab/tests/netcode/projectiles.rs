use fairshot::combat::{Fired, Impact};
use fairshot::math::{Aim, Position, Vec3, max};
use fairshot::world::{Controls, Kind};
use fairshot_lab::{Happening, Link};

use crate::stage::{Plan, Stage, Trick, walk};

/// A weapon that fires straight at 40 m/s, with `keys` added to its projectile.
fn dart(keys: &str) -> String {
    format!(
        "[dart]\ndamage = 1\nrate = 4\nspread = 0\n[dart.projectile]\nspeed = 40\ngravity = 0\n{keys}"
    )
}

fn ahead(stage: &Stage) -> Position {
    stage.drawn_head(0) + Vec3::Z * -10.0
}

fn drawn(stage: &mut Stage, viewer: usize) -> Vec<Position> {
    stage.client(viewer).projectiles().map(|projectile| projectile.position).collect()
}

#[test]
fn lone_rocket_jump_is_never_corrected_and_is_as_high_at_any_lag_in_any_mode() {
    let mut peaks = Vec::new();
    for (mode, rtt_ms) in
        [("hybrid", 0.0), ("hybrid", 200.0), ("full-rewind", 200.0), ("realtime", 200.0)]
    {
        let table =
            format!("[rocket]\nbase = 'rocket'\nspread = 0\nprojectile.hit_mode = '{mode}'");
        let mut plan = Plan::floor_with(&[[0.0; 3]]).armed(&table);
        plan.link = Link::with_rtt_ms(rtt_ms);
        let mut stage = plan.start();
        let shot = stage.fire_at(Position::new(0.0, 0.0, -0.5));
        let (mut peak, mut take_off) = (0.0, None);
        while stage.seconds() < 4.0 {
            stage.advance();
            peak = max(peak, (stage.real_feet(0) - Position::ORIGIN).y);
            take_off =
                take_off.or((peak > 0.01).then(|| stage.session.server.state().tick() - shot));
        }
        stage.assert_never_rolled_back(0);
        assert_eq!(stage.told::<Impact>(0), ["predicted", "confirmed"], "{mode}");
        peaks.push((peak, take_off, stage.health(0)));
    }
    assert!(peaks[0].0 > 3.0 && peaks[0].2 < 100.0);
    assert!(peaks.iter().all(|peak| *peak == peaks[0]), "{peaks:?}");
}

/// Leads a runner as it is drawn. Gives whether the server counted the hit, and how many ticks
/// after the shot.
fn lead_a_runner(keys: &str) -> (bool, i32) {
    let mut stage = Plan::duel(24.0).armed(&dart(keys)).start();
    stage.steer(1, walk(Vec3::X));
    stage.run(1.0);
    let chest = stage.drawn_head(1) + Vec3::Y * -0.4;
    let settings = stage.session.server.state().rules().settings();
    let projectile = settings.weapons.iter().next().unwrap().1.projectile.unwrap();
    let lead = projectile.solve(&settings.air, chest - stage.drawn_head(0), Vec3::X * 5.0).unwrap();
    let shot = stage.client(0).fire(lead.aim).unwrap();
    stage.run(6.0);
    assert_eq!(stage.sighted(shot), Some(stage.body(1)), "{keys}");
    let impact = stage.events.iter().find(|event| event.get::<Impact>().is_some()).unwrap();
    (stage.verdict(shot).target.is_some(), impact.tick() - shot)
}

#[test]
fn led_shot_lands_under_hybrid_one_lag_sooner_than_under_full_rewind() {
    let (hybrid, rewound) =
        (lead_a_runner("hit_mode = 'hybrid'"), lead_a_runner("hit_mode = 'full-rewind'"));
    assert!(hybrid.0 && rewound.0);
    assert!(
        (38..=40).contains(&rewound.1) && (17..=21).contains(&(rewound.1 - hybrid.1)),
        "{hybrid:?} {rewound:?}"
    );
    assert!(lead_a_runner("predicted = false").0);
}

#[test]
fn led_shot_misses_when_the_lag_is_not_made_up() {
    for keys in ["hit_mode = 'realtime'", "catch_up_cap = 0.1"] {
        assert!(!lead_a_runner(keys).0, "{keys}");
    }
}

#[test]
fn catch_up_meets_the_past_by_default_and_the_present_if_asked() {
    for (keys, hits) in [("", true), ("catch_up_against = 'present'", false)] {
        let mut stage = Plan::duel(4.0).armed(&dart(keys)).start();
        stage.client(1).send(&Trick { jump: Vec3::X * 3.0, die: false });
        stage.run(0.05);
        let shot = stage.fire_at(stage.drawn_head(1));
        stage.run(6.0);
        assert_eq!(stage.verdict(shot).target.is_some(), hits, "{keys}");
    }
}

#[test]
fn own_projectile_keeps_one_id_and_one_path_through_constant_rollbacks() {
    let mut stage = Plan::floor_with(&[[0.0; 3], [3.0, 0.0, 0.0]]).armed(&dart("")).start();
    let muzzle = stage.drawn_head(0);
    let (fired_at, _) = (stage.client(0).view_time().ticks(), stage.fire_at(ahead(&stage)));
    assert_eq!(drawn(&mut stage, 0), [muzzle], "it leaves the muzzle on the frame of the click");
    let id = stage.client(0).projectiles().next().unwrap().id;

    stage.watch(0, 1.5, |stage| {
        // A neighbour who never stops turning spoils every prediction.
        stage.session.participants[1].controls.aim = Aim::from_radians(stage.seconds() as f32, 0.0);
        let age = (stage.client(0).view_time().ticks() - fired_at) as f32 / 64.0;
        let projectiles: Vec<_> = stage.client(0).projectiles().collect();
        assert_eq!((projectiles.len(), projectiles[0].id), (1, id));
        assert!((projectiles[0].position - muzzle - Vec3::Z * (-40.0 * age)).length() < 0.002);
        assert!(stage.client(0).predicted().of_kind(Kind::PROJECTILE).all(|it| it.id() == id));
    });
    assert!(stage.session.server.state().entity(id).is_some());
    assert!(stage.corrections(0).iter().filter(|it| it.replayed > 0).count() > 35);
    assert_eq!(stage.told::<Fired>(0), ["predicted", "confirmed"]);
}

#[test]
fn observer_gets_one_projectile_and_one_event_for_each_real_shot_and_no_more() {
    let mut plan = Plan::floor_with(&[[0.0; 3], [3.0, 0.0, 0.0]]).armed(&dart("lifetime = 1.5"));
    plan.link = Link::with_rtt_ms(120.0).rough(40.0, 15.0);
    plan.link.duplication_percent = 30.0;
    let mut stage = plan.start();
    let (mut shots, mut ids) = (0, std::collections::BTreeSet::new());
    while stage.seconds() < 16.0 {
        // The trigger is held for a second, and let go for a second.
        let is_held = stage.seconds() < 12.0 && stage.seconds() % 2.0 < 1.0;
        match stage.advance() {
            Happening::Frame(0) if is_held => {
                shots += usize::from(stage.client(0).fire(Aim::default()).is_some())
            }
            Happening::Frame(1) => ids.extend(stage.client(1).projectiles().map(|it| it.id)),
            _ => {}
        }
    }
    assert!(shots >= 20);
    assert_eq!(ids.len(), shots);
    assert_eq!(stage.told::<Fired>(1), vec!["reported"; shots]);
    let mut impacts = stage.told::<Impact>(1);
    impacts.sort_unstable();
    assert_eq!(impacts, [vec!["confirmed"; shots], vec!["predicted"; shots]].concat());
}

#[test]
fn observer_sees_it_leave_the_drawn_muzzle_and_reach_the_predicted_present() {
    let mut stage = Plan::floor_with(&[[0.0; 3], [20.0, 0.0, 0.0]]).armed(&dart("")).start();
    stage.steer(0, walk(Vec3::X));
    stage.run(1.0);
    stage.fire_at(ahead(&stage));
    while stage.frame(1).projectiles().next().is_none() {}
    let shooter = stage.body(0);
    let muzzle = stage.client(1).view().eye(shooter).unwrap();
    assert!((drawn(&mut stage, 1)[0] - muzzle).length() < 0.001);

    let mut last = muzzle;
    stage.watch(1, 0.3, |stage| {
        let now = drawn(stage, 1)[0];
        assert!((now - std::mem::replace(&mut last, now)).z < 0.0);
    });
    // The server's round has flown the shooter's lag, and every tick since.
    let fired = stage.server_events::<Fired>()[0];
    let age = f64::from(stage.client(1).predicted().tick().0) - fired.view_time.ticks();
    assert!(((last - Position::ORIGIN).z + 40.0 * age as f32 / 64.0).abs() < 2.0 * 40.0 / 64.0);
}

#[test]
fn server_driven_projectile_is_drawn_only_once_the_server_tells_of_it() {
    let mut stage = Plan::floor_with(&[[0.0; 3]]).armed(&dart("predicted = false")).start();
    stage.fire_at(ahead(&stage));
    stage.watch(0, 0.19, |stage| assert_eq!(drawn(stage, 0), []));
    stage.run(0.15);
    assert_eq!(drawn(&mut stage, 0).len(), 1);
}

#[test]
fn late_joiner_sees_what_is_in_the_air_where_it_is() {
    let mut stage = Plan::floor_with(&[[0.0; 3]]).armed(&dart("drag = { g1 = 0.05 }")).start();
    stage.fire_at(ahead(&stage));
    stage.run(2.0);
    stage.session.join(Link::with_rtt_ms(100.0), Default::default()).unwrap();
    while stage.frame(1).projectiles().next().is_none() {}
    assert!((drawn(&mut stage, 1)[0] - Position::ORIGIN).z < -80.0);
    assert_eq!(stage.session.participants[1].desyncs, 0);
}

#[test]
fn undisturbed_projectiles_cost_no_bytes() {
    let table = "[flak]\npellets = 32\nspread = 5\nprojectile = { speed = 300, lifetime = 20, drag = { g7 = 0.2 } }";
    let mut plan = Plan::floor_with(&[[0.0; 3]]).armed(table);
    plan.settings.air.wind = Vec3::X * 6.0;
    let mut stage = plan.start();
    stage.run(5.0);
    let snapshot_size = |stage: &mut Stage| {
        let before = stage.session.participants[0].bytes_received();
        (0..64).for_each(|_| while stage.advance() != Happening::Tick {});
        stage.session.participants[0].bytes_received() - before
    };
    let idle = snapshot_size(&mut stage);
    stage.frame(0).fire(Aim::from_radians(0.0, 1.0)).unwrap();
    // So many launches take two snapshots.
    stage.run(1.0);
    stage.forget();
    stage.run(4.0);
    // The header varies by a bit or two. One bit for each projectile would be 128 bytes.
    assert!(snapshot_size(&mut stage).abs_diff(idle) < 8);
    assert_eq!(stage.session.server.state().of_kind(Kind::PROJECTILE).count(), 32);
    stage.assert_never_rolled_back(0);
}

#[test]
fn own_projectile_eases_onto_the_servers_path_when_the_muzzle_was_overruled() {
    let mut plan = Plan::floor_with(&[[0.0; 3]]).armed(&dart(""));
    // Nothing is within a tolerance of zero once the shooter moves between ticks.
    plan.server.muzzle_tolerance = 0.0;
    plan.settings.profiles[0].walk_speed = 30.0;
    let mut stage = plan.start();
    stage.steer(0, walk(Vec3::X));
    stage.run(1.0);
    let shooter = stage.body(0);
    while (stage.frame(0).predicted().eye(shooter).unwrap() - stage.drawn_head(0)).x < 0.2 {}
    stage.fire_at(ahead(&stage));
    stage.steer(0, Controls::default());
    let mut path = vec![(drawn(&mut stage, 0)[0] - Position::ORIGIN).x];
    stage.watch(0, 1.0, |stage| path.push((drawn(stage, 0)[0] - Position::ORIGIN).x));
    stage.run(5.0);

    let real = (stage.server_events::<Impact>()[0].origin - Position::ORIGIN).x;
    let gap = real - path[0];
    assert!(gap > 0.19 && (path.last().unwrap() - real).abs() < 0.002, "{path:?} and {real}");
    assert!(
        path.windows(2).all(|pair| (-0.001..0.15 * gap).contains(&(pair[1] - pair[0]))),
        "{path:?}"
    );
}

#[test]
fn projectile_of_a_shooter_who_had_already_died_is_withdrawn() {
    let mut stage = Plan::duel(3.0).armed(&dart("").replace("damage = 1", "damage = 500")).start();
    stage.frame(1).fire(Aim::along(Vec3::Z)).unwrap();
    stage.run(0.08);
    stage.fire_at(ahead(&stage) + Vec3::X * 5.0);
    stage.watch(0, 0.15, |stage| assert_eq!(drawn(stage, 0).len(), 1));
    stage.run(0.6);
    assert_eq!(drawn(&mut stage, 0), []);
    assert_eq!(stage.told::<Fired>(0), ["predicted", "reported", "withdrawn"]);
}
