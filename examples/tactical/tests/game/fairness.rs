//! Bots playing over a bad link.

use fairshot::client::{ClientSettings, Notice};
use fairshot::combat::{Impact, Struck};
use fairshot::server::Rewind;
use fairshot::skeleton::Animation;
use fairshot::verify::Verifier;
use fairshot::world::Event;
use fairshot_lab::{Happening, Link, Match, MatchSettings, Session, Summary, Venue};
use tactical::Tactical;
use tactical::rounds::Round;
use tactical::shop::{self, Bought, Buy, Item};
use tactical::smoke::{Cloud, Throw};
use tactical::soldier::{Lean, RIG};

fn settings(seconds: f64) -> MatchSettings {
    let mut settings = MatchSettings::of(Tactical).unwrap();
    settings.link = Link::with_rtt_ms(150.0).rough(20.0, 5.0);
    settings.seconds = Some(seconds);
    settings
}

fn session(players: usize, link: Link) -> Session {
    let venue = Venue::new(&settings(1.0)).unwrap();
    let mut session = Session::new(venue.level, &venue.rules, venue.server, 1);
    for _ in 0..players {
        session.join(link, ClientSettings::default()).unwrap();
    }
    session
}

fn play(settings: &MatchSettings) -> Summary {
    Match::new(settings).unwrap().finish()
}

/// The least counts of confirmed hits: in all, through walls, and on each bone.
fn assert_fair(summary: &Summary, [in_all, through_walls, on_each_bone]: [u64; 3]) {
    let Summary { shots, hits_through_walls: walls, hits_by_hitbox: bones, .. } = summary;
    println!("{shots:?}\nthrough walls: {walls:?}");
    bones.iter().for_each(|(bone, hits)| println!("hitbox {bone}: {hits:?}"));
    assert_eq!(summary.desyncs, 0);
    assert!(shots.confirmed >= in_all && shots.agreement >= Some(0.999));
    assert!(shots.unseen_hits * 1000 <= shots.confirmed);
    assert!(walls.confirmed >= through_walls && walls.agreement >= Some(0.999));
    assert!(bones.values().all(|hits| hits.agreement.is_none_or(|share| share >= 0.999)));
    let confirmed = |bone: u8| bones.get(&bone).map_or(0, |hits| hits.confirmed);
    assert!((0..15).all(|bone| confirmed(bone) >= on_each_bone));
}

#[test]
fn seen_hits_count_on_the_same_bone_and_through_walls() {
    assert_fair(&play(&settings(40.0)), [150, 15, 0]);
}

#[test]
fn estimating_the_picture_loses_hits() {
    let mut settings = settings(15.0);
    settings.rewind = Rewind::Estimate;
    assert!(play(&settings).shots.agreement.unwrap() < 0.9);
}

#[test]
#[ignore = "a long match"]
fn thousands_of_seen_hits_count_on_the_same_bone_and_through_walls() {
    assert_fair(&play(&settings(400.0)), [2000, 1000, 5]);
}

#[test]
fn every_feature_replays_to_the_same_bits() {
    let mut contest = Match::new(&settings(30.0)).unwrap();
    let mut verifier = Verifier::new(contest.server(), 4);
    let mut seen = [false; 5];
    while contest.advance() {
        verifier.check(contest.server()).unwrap();
        let (state, events) = (contest.server().state(), contest.server().events());
        let pierces = |impact: Impact| impact.struck == Struck::Level && !impact.ends;
        let leans = |it: Animation| it.lean.radians().abs() > 0.5;
        let now = [
            events.iter().any(|event| event.get::<Bought>().is_some()),
            events.iter().filter_map(Event::get).any(pierces),
            state.with::<Cloud>().count() > 0,
            state.entities().filter_map(|it| it.get()).any(leans),
            Round::of(state).number > 0,
        ];
        seen = std::array::from_fn(|feature| seen[feature] || now[feature]);
    }
    assert_eq!(seen, [true; 5]);
}

#[test]
fn drawn_bones_move_smoothly_as_clips_loop_and_change() {
    let mut session = session(2, Link::with_rtt_ms(150.0));
    session.participants[1].frame_rate = 500.0;
    session.run(3.0, |_, _| {});
    let (mut last, mut clips, mut loops) = (None, Vec::new(), 0);
    session.run(6.0, |session, happening| {
        let seconds = session.now().as_secs_f64();
        let [walker, watcher] = &mut session.participants[..] else { unreachable!() };
        walker.controls.right = [1.0, -1.0, 0.0][(seconds / 0.7) as usize % 3];
        walker.controls.crouch = seconds % 2.6 > 1.5;
        if happening != Happening::Frame(1) {
            return;
        }
        let drawn = watcher.client.view().viewpoint(walker.player).unwrap();
        let (bones, animation) = (RIG.bones(drawn), drawn.get::<Animation>().unwrap());
        let phase = animation.phase.radians();
        if let Some((before, earlier)) = last.replace((bones.clone(), phase)) {
            let moves = bones.iter().zip(&*before).map(|(a, b)| (a.position - b.position).length());
            let most = moves.fold(0.0, fairshot::math::max);
            // A fast foot goes 2 cm in a frame, and the start of a fade may add 3% of a crouch.
            assert!(most < 0.05, "a bone jumped {most} m at {seconds} s");
            loops += u32::from(phase < earlier);
        }
        clips.extend(Some(animation.clip()).filter(|clip| !clips.contains(clip)));
    });
    assert!(clips.len() == 4 && loops >= 5, "{clips:?}, {loops} loops");
}

#[test]
fn lone_player_buys_leans_and_throws_with_no_replay() {
    let mut session = session(1, Link::with_rtt_ms(200.0));
    session.run(2.0, |session, _| session.participants[0].notices.clear());
    assert!(session.participants[0].client.send(&Buy { item: Item::Smoke }));
    session.run(0.05, |_, _| {});
    let me = &mut session.participants[0];
    let wallets = [me.client.view(), session.server.state()].map(|it| shop::money(it, me.player));
    assert_eq!(wallets, [700, 1000]);

    me.controls.forward = 1.0;
    me.client.set_input(&Lean { side: -1.0 });
    session.run(1.5, |_, _| {});
    session.participants[0].client.send_aimed(&Throw {}, Default::default()).unwrap();
    session.run(2.0, |_, _| {});
    assert_eq!(session.server.state().with::<Cloud>().count(), 1);
    let replays = session.participants[0].notices.iter().filter_map(|notice| match notice {
        Notice::Reconciled(correction) => Some(correction.replayed),
        _ => None,
    });
    assert_eq!(replays.max(), Some(0));
}

#[test]
fn purchases_over_a_link_that_loses_a_third_arrive_in_order() {
    let mut session = session(10, Link::with_rtt_ms(150.0).rough(20.0, 33.0));
    session.run(1.8, |_, _| {});
    for participant in &mut session.participants {
        for item in [Item::Armour, Item::Smoke] {
            assert!(participant.client.send(&Buy { item }));
        }
    }
    let mut balances = vec![Vec::new(); 10];
    session.run(1.5, |session, happening| {
        for event in session.server.events().iter().filter(|_| happening == Happening::Tick) {
            if let Some((buyer, bought)) = event.owner().zip(event.get::<Bought>()) {
                balances[buyer.index()].push(bought.balance);
            }
        }
    });
    assert_eq!(balances, [[350, 50]; 10]);
}
