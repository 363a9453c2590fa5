//! Shots from and at a jeep at speed, on a rough link, 4 km out.

use fairshot::bodies::{Body, VehicleSpec};
use fairshot::client::Notice;
use fairshot::combat::{Refusal, Struck};
use fairshot::math::Vec3;
use fairshot::world::{Controls, Hooks, PlayerId, World};
use fairshot_lab::Link;

use crate::stage::{Plan, Prop, Stage};

const GUNS: &str = "[rifle]\nbase = 'rifle'\nspread = 0\ndamage = 0.1\nmagazine = 999\n\
                    [machine_gun]\nbase = 'machine_gun'\nspread = 0\ndamage = 0.1";
const JEEP: [f64; 3] = [4000.0, 0.9, 4000.0];

/// For each player, the jeep that they ride, by the order of placing, and the seat.
struct Seats(Vec<Option<(usize, usize)>>);

impl Hooks for Seats {
    fn joined(&self, world: &mut World<'_>, player: PlayerId) {
        let Some((jeep, seat)) = self.0[player.index()] else { return };
        let jeep = world.with::<Body>().nth(jeep).unwrap().id();
        let rider = world.viewpoint(player).unwrap().id();
        assert!(world.board(rider, jeep, seat));
    }
}

/// Two jeeps that circle 60 m apart, with the shooter and the target in these seats or on foot.
fn chase(shooter: Option<(usize, usize)>, target: Option<(usize, usize)>) -> Stage {
    let starts = [4050.0, 4055.0, 4060.0, 4065.0].map(|z| [4030.0, 0.0, z]);
    let mut plan = Plan::floor_with(&starts).armed(GUNS);
    for x in [0.0, 60.0] {
        plan = plan.with(Prop::Vehicle(VehicleSpec::jeep()), [JEEP[0] + x, JEEP[1], JEEP[2]]);
    }
    plan.link = Link::with_rtt_ms(150.0).rough(20.0, 5.0);
    let seats = Seats(vec![shooter, target, Some((0, 0)), Some((1, 0))]);
    let mut stage = plan.start_with(|rules| _ = rules.hooks(seats));
    stage.run(3.0);
    stage
}

/// Fires at the target's drawn head for some seconds while the drivers weave, and checks that the
/// server gives every hit that was seen.
fn assert_seen_hits_count(mut stage: Stage, weapon: &str) {
    let (mut shots, mut fastest) = (Vec::new(), 0.0);
    stage.watch(0, 8.0, |stage| {
        for driver in [2, 3] {
            let mut controls = Controls::default();
            let is_turning = !((stage.seconds() * 1.5) as u32).is_multiple_of(3);
            (controls.forward, controls.right) = (0.8, if is_turning { -0.7 } else { 0.1 });
            stage.steer(driver, controls);
        }
        let aim = stage.aim_at(stage.drawn_head(1) + Vec3::Y * -0.05);
        stage.session.participants[0].controls.aim = aim;
        shots.extend(stage.client(0).fire(aim));
        let jeep = stage.session.server.state().with::<Body>().next().unwrap();
        fastest = fairshot::math::max(fastest, jeep.get::<Body>().unwrap().velocity.length());
    });
    stage.run(1.0);

    let seen = stage.notices(0).iter().filter_map(|notice| match notice {
        Notice::Sighted(sighting) if sighting.target == stage.body(1) => Some(*sighting),
        _ => None,
    });
    let seen: Vec<_> = seen.collect();
    assert!(fastest > 10.0 && seen.len() > 50, "{fastest} m/s, {} of {}", seen.len(), shots.len());
    assert_eq!(stage.server_events::<Refusal>(), []);
    for sighting in seen {
        let verdict = stage.verdict(sighting.shot);
        assert_eq!(
            stage.session.server.state().rules().settings().weapons.find(weapon),
            Some(verdict.weapon)
        );
        let hit = (verdict.struck, verdict.target, verdict.hitbox);
        assert_eq!(hit, (Struck::Hitbox, Some(sighting.target), sighting.hitbox));
    }
}

#[test]
fn gunner_on_a_weaving_jeep_hits_what_they_saw() {
    assert_seen_hits_count(chase(Some((0, 1)), None), "machine_gun");
}

#[test]
fn rider_of_a_weaving_jeep_is_hit_where_they_were_seen() {
    assert_seen_hits_count(chase(None, Some((1, 1))), "rifle");
}

#[test]
fn gunners_of_two_jeeps_hit_what_they_saw() {
    assert_seen_hits_count(chase(Some((0, 1)), Some((1, 1))), "machine_gun");
}
