//! What a client is not sent, or is sent rarely.

use fairshot::client::Notice;
use fairshot::combat::{Fired, Impact};
use fairshot::math::{Aim, Position, Vec3, max};
use fairshot::schema::Fields;
use fairshot::verify::Verifier;
use fairshot::world::{Controls, Hooks, Interest, Message, PlayerId, Transform, World};
use fairshot_lab::{Happening, Link};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::stage::{Plan, Stage, Trick, a_crate, walk};

const RAY: &str = "[gun]\ndamage = 0.01\nrate = 20\nmagazine = 999\nrange = 2000";
const INSTANT: &str = "[gun]\ndamage = 0.01\nrate = 20\nmagazine = 999\n\
    projectile = { speed = 900, gravity = 0, instant_range = 300, lifetime = 0.5 }";

/// Twelve targets in an arc, which run to and fro.
fn far_field(weapon: &str, bandwidth: f32) -> Plan {
    let targets = (0..12).map(|it| [20.0 * f64::from(it) - 110.0, 0.0, -150.0]);
    let mut plan =
        Plan::floor_with(&[[0.0; 3]].into_iter().chain(targets).collect::<Vec<_>>()).armed(weapon);
    (plan.link, plan.server.bandwidth) = (Link::with_rtt_ms(120.0).rough(25.0, 3.0), bandwidth);
    plan
}

fn dodge(stage: &mut Stage, random: &mut Pcg32) {
    if random.random_bool(0.3) {
        let way = Vec3::new(random.random_range(-1.0..1.0), 0.0, random.random_range(-0.3..0.3));
        stage.steer(random.random_range(1..=12), walk(way));
    }
}

#[test]
fn snap_shot_at_a_rarely_sent_target_strikes_the_very_point_that_was_drawn() {
    for weapon in [RAY, INSTANT] {
        let mut stage = far_field(weapon, 28.0).start();
        let random = &mut Pcg32::seed_from_u64(1);
        // The shooter looks away between shots, so that no target is in their line of fire.
        stage.steer(0, walk(Vec3::Z));
        for _ in 0..120 {
            stage.watch(0, 0.1, |stage| dodge(stage, random));
            let offset =
                Vec3::new(random.random_range(-0.3..0.3), random.random_range(0.2..1.7), 0.0);
            stage.fire_at(stage.drawn_feet(0, random.random_range(1..=12)) + offset);
        }
        stage.run(1.5);

        let seen: Vec<_> = stage
            .notices(0)
            .iter()
            .filter_map(|it| match it {
                Notice::Sighted(it) => Some((it.shot, it.target, it.hitbox, it.point)),
                _ => None,
            })
            .collect();
        let real: Vec<_> = stage
            .events
            .iter()
            .filter_map(|event| {
                let it = event.get::<Impact>()?;
                Some((event.cause_tick(), it.target?, it.hitbox, it.point))
            })
            .collect();
        assert!((40..110).contains(&seen.len()), "{}", seen.len());
        assert_eq!(seen, real, "{weapon}");
    }
}

#[test]
fn tick_with_shots_at_reckoned_targets_replays_from_its_record() {
    let mut stage = far_field(RAY, 28.0).start();
    let (mut verifier, random) = (None::<Verifier>, &mut Pcg32::seed_from_u64(2));
    for step in 0..6000 {
        match stage.advance() {
            Happening::Tick => match &mut verifier {
                Some(verifier) => assert_eq!(verifier.check(&stage.session.server), Ok(())),
                None => verifier = Some(Verifier::new(&stage.session.server, 3)),
            },
            Happening::Frame(0) => {
                dodge(&mut stage, random);
                let aim = stage.aim_at(stage.drawn_feet(0, random.random_range(1..=12)) + Vec3::Y);
                // The verifier has a full history by then.
                (step > 1500).then(|| stage.client(0).fire(aim));
            }
            _ => {}
        }
    }
    assert!(stage.server_events::<Impact>().iter().filter(|it| it.target.is_some()).count() > 30);
}

#[test]
fn far_runners_cost_less_than_near_ones_and_are_still_drawn_smoothly() {
    let mut plan = far_field(RAY, 300.0);
    plan.link = Link::with_rtt_ms(120.0);
    let mut stage = plan.start();
    stage.steer(0, Controls::default());
    stage.session.participants[0].controls.aim = Aim::along(Vec3::Z);
    (1..=12).for_each(|index| stage.steer(index, walk(Vec3::X)));
    stage.run(1.0);
    let (random, before) =
        (&mut Pcg32::seed_from_u64(3), stage.session.participants[0].bytes_received());
    let places = |stage: &Stage| (1..=12).map(|it| stage.drawn_feet(0, it)).collect::<Vec<_>>();
    let (mut last, mut fastest) = ((stage.seconds(), places(&stage)), 0.0);
    stage.watch(0, 5.0, |stage| {
        dodge(stage, random);
        let now = (stage.seconds(), places(stage));
        for (to, from) in now.1.iter().zip(&last.1) {
            fastest = max(fastest, (*to - *from).length() / (now.0 - last.0) as f32);
        }
        last = now;
    });
    // They run at 5 m/s. Stepping from one sample to the next would show as 20.
    assert!((4.9..7.0).contains(&fastest), "{fastest}");
    let bytes = (stage.session.participants[0].bytes_received() - before) / (5 * 32);
    assert!(bytes < 90, "{bytes} bytes a snapshot, and twelve rows take 120");
}

fn jump(stage: &mut Stage, index: usize, jump: Vec3) {
    assert!(stage.client(index).send(&Trick { jump, die: false }));
    stage.run(1.0);
}

#[test]
fn target_is_sent_within_the_radius_and_kept_a_tenth_further() {
    let mut plan = Plan::duel(150.0);
    plan.server.relevance_radius = 100.0;
    let mut stage = plan.start();
    let target = stage.body(1);
    let mut standings = Vec::new();
    // At 150 m, and then at 105, 95, 105, 115, 105 and 95.
    for step in [0.0, 45.0, 10.0, -10.0, -10.0, 10.0, 10.0] {
        jump(&mut stage, 1, Vec3::Z * step);
        let client = stage.client(0);
        standings
            .push((client.view().entity(target).is_some(), client.is_out_of_relevance(target)));
    }
    let (unknown, sent, out) = ((false, false), (true, false), (false, true));
    assert_eq!(standings, [unknown, unknown, sent, sent, out, out, sent]);

    let leaver = stage.session.participants.pop().unwrap().player;
    stage.session.server.leave(leaver);
    stage.run(1.0);
    assert!(
        stage.client(0).view().entity(target).is_none()
            && !stage.client(0).is_out_of_relevance(target)
    );
}

#[test]
fn shot_from_beyond_the_radius_is_heard_of_only_where_it_lands() {
    let mut plan = Plan::floor_with(&[[0.0; 3], [0.0, 0.0, -300.0]]).armed(RAY);
    plan.server.relevance_radius = 100.0;
    let mut stage = plan.start();
    for z in [-50.0, -290.0] {
        stage.fire_at(Position::new(3.0, 0.0, z));
        stage.run(1.0);
    }
    assert_eq!((stage.told::<Fired>(1).len(), stage.told::<Impact>(1).len()), (0, 1));
}

/// Hides player 1 and all props from player 0, and shows them player 2 from anywhere.
struct Fog;

impl Hooks for Fog {
    fn interest(&self, interest: &mut Interest<'_>) {
        if interest.viewer().index() > 0 {
            return;
        }
        for entity in interest.state().with::<Transform>() {
            match entity.owner().map(PlayerId::index) {
                Some(2) => interest.show(entity.id()),
                _ => interest.hide(entity.id()),
            }
        }
    }

    fn command(&self, world: &mut World<'_>, player: PlayerId, command: &Message) {
        if let Some(Ride { on }) = command.get() {
            world.attach(world.viewpoint(player).unwrap().id(), on);
        }
    }
}

#[derive(Fields)]
struct Ride {
    on: Option<fairshot::world::EntityId>,
}

fn in_fog() -> Stage {
    let starts = [[0.0; 3], [0.0, 0.0, -5.0], [0.0, 0.0, 500.0]];
    let mut plan = Plan::floor_with(&starts).armed(RAY).with(a_crate(), [2.0, 0.5, 500.0]);
    plan.server.relevance_radius = 100.0;
    plan.start_with(|rules| _ = rules.command::<Ride>().hooks(Fog))
}

#[test]
fn hidden_player_and_their_shots_are_unknown_until_they_hit_or_are_hit() {
    let mut stage = in_fog();
    let is_seen = |stage: &mut Stage, viewer: usize, index: usize| {
        let id = stage.body(index);
        stage.client(viewer).view().entity(id).is_some()
    };
    assert_eq!([0, 1, 2].map(|index| is_seen(&mut stage, 0, index)), [true, false, true]);
    assert_eq!([0, 1, 2].map(|index| is_seen(&mut stage, 1, index)), [true, true, false]);

    stage.frame(1).fire(Aim::along(Vec3::new(1.0, -1.0, 0.0))).unwrap();
    stage.run(1.0);
    assert_eq!((stage.told::<Fired>(0).len(), stage.told::<Impact>(0).len()), (0, 0));
    stage.frame(1).fire(Aim::along(Vec3::Z)).unwrap();
    stage.run(1.0);
    assert_eq!((stage.told::<Fired>(0).len(), stage.told::<Impact>(0).len()), (0, 1));

    let shot = stage.fire_at(stage.real_feet(1) + Vec3::Y);
    stage.run(1.0);
    assert_eq!((stage.sighted(shot), stage.verdict(shot).target), (None, Some(stage.body(1))));
}

#[test]
fn hidden_parent_comes_with_its_rider_whatever_is_lost() {
    let mut stage = in_fog();
    stage.session.participants[0].link = Link::with_rtt_ms(200.0).rough(30.0, 30.0);
    let (ride, place) = (stage.prop_at([2.0, 0.5, 500.0]), stage.real_feet(2));
    for on in [Some(ride), None].repeat(6) {
        assert!(stage.client(2).send(&Ride { on }));
        stage.watch(0, 1.2, |stage| assert!((stage.drawn_feet(0, 2) - place).length() < 0.1));
        assert_eq!(stage.client(0).view().entity(ride).is_some(), on.is_some());
    }
}

#[test]
fn spectator_is_sent_the_whole_world_and_has_no_part_in_it() {
    let mut plan = Plan::duel(3000.0).armed(RAY);
    plan.server.relevance_radius = 100.0;
    let mut stage = plan.start();
    let entities = stage.session.server.state().entities().count();
    let seat = stage.session.spectate(Link::with_rtt_ms(100.0), Default::default()).unwrap().player;
    stage.steer(2, walk(Vec3::X));
    stage.steer(1, walk(Vec3::X));
    stage.run(1.0);
    assert!(stage.client(2).send(&Trick { die: true, ..Trick::default() }));
    assert_eq!(stage.client(2).fire(Aim::default()), None);
    stage.fire_at(Position::new(0.0, 0.0, -9.0));
    stage.run(1.0);

    assert_eq!(stage.client(2).player(), Some(seat));
    assert_eq!(stage.session.server.state().entities().count(), entities);
    assert_eq!(stage.client(2).view().entities().count(), entities);
    assert!((stage.drawn_feet(2, 1) - stage.real_feet(1)).length() < 1.0);
    assert_eq!(stage.told::<Impact>(2), ["reported"]);
}
