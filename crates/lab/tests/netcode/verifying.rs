//! Finding a desync in a game of one's own.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};

use fairshot::client::Blame;
use fairshot::deathmatch::Deathmatch;
use fairshot::level::Level;
use fairshot::math::Vec3;
use fairshot::motion::Character;
use fairshot::schema::{Audience, Fields};
use fairshot::verify::{Mismatch, Verifier};
use fairshot::world::{EntityId, Hooks, Kind, Rules, Settings, Tick, World};
use fairshot_lab::{Happening, Link, Match, MatchSettings, Scene, Session};

use crate::stage::Plan;

#[derive(Fields)]
struct Weather {
    #[field(step = 0.5)]
    gust: f32,
}

/// From tick 50 it counts its own calls, which a replay makes again.
#[derive(Default)]
struct Wind {
    calls: AtomicU16,
}

impl Hooks for Wind {
    fn end_tick(&self, world: &mut World<'_>) {
        if world.tick().0 >= 50 {
            let gust = 0.5 * f32::from(self.calls.fetch_add(1, Ordering::Relaxed) % 7);
            world.set(EntityId::MATCH, &Weather { gust });
        }
    }
}

#[test]
fn rule_that_keeps_its_own_counter_is_named_by_tick_entity_and_field() {
    let mut rules = Rules::builder(Settings::default());
    Deathmatch::default().install(&mut rules);
    rules.extend::<Weather>(Kind::MATCH).hooks(Wind::default());
    let mut session =
        Session::new(Arc::new(Level::arena()), &rules.build().unwrap(), Default::default(), 1);
    let mut verifier = Verifier::new(&session.server, 10);
    let mismatch = (0..100).find_map(|_| {
        assert_eq!(session.advance(), Happening::Tick);
        verifier.check(&session.server).err()
    });
    let Mismatch { tick, entity, expected, actual, .. } = *mismatch.as_ref().unwrap();
    assert_eq!((tick, entity, expected, actual), (Tick(50), EntityId::MATCH, 0.0, 0.5));
    let message =
        format!("tick 50: match {entity} has Weather.gust = 0, but 0.5 when replayed from tick 40");
    assert_eq!(mismatch.unwrap().to_string(), message);
}

/// Blows characters along by the same faulty weather.
struct Gale;

impl Hooks for Gale {
    fn end_tick(&self, world: &mut World<'_>) {
        let gust = world.get::<Weather>(EntityId::MATCH).unwrap().gust;
        let bodies: Vec<_> = world.with::<Character>().map(|body| body.id()).collect();
        bodies
            .into_iter()
            .for_each(|id| world.update(id, |it: &mut Character| it.knock(Vec3::X * gust)));
    }
}

#[test]
fn corrections_from_such_a_rule_are_blamed_on_non_determinism() {
    let mut stage = Plan::floor_with(&[[0.0; 3]]).start_with(|rules| {
        _ = rules.extend::<Weather>(Kind::MATCH).hooks(Wind::default()).hooks(Gale)
    });
    stage.run(2.0);
    let blames: Vec<Blame> = stage.corrections(0).iter().flat_map(|it| it.blame).collect();
    assert!(
        blames.len() > 30 && blames.iter().all(|blame| *blame == Blame::NonDeterminism),
        "{blames:?}"
    );
}

#[test]
fn every_built_in_scene_replays_from_wire_bytes() {
    for scene in Scene::built_in() {
        let mut settings = MatchSettings::new(Scene::load(scene).unwrap());
        (settings.players, settings.seconds, settings.link) =
            (Some(4), Some(2.0), Link::with_rtt_ms(100.0));
        let mut contest = Match::new(&settings).unwrap();
        let mut verifier = Verifier::new(contest.server(), 3);
        while contest.advance() {
            assert_eq!(verifier.check(contest.server()), Ok(()), "{scene}");
        }
    }
}

/// Reports a count of its own calls, and leaves the state alone.
#[derive(Default)]
struct Forecast(AtomicU16);

impl Hooks for Forecast {
    fn end_tick(&self, world: &mut World<'_>) {
        world.emit(
            EntityId::MATCH,
            &Weather { gust: self.0.fetch_add(1, Ordering::Relaxed).into() },
        );
    }
}

#[test]
fn event_that_differs_is_named_too() {
    let mut rules = Rules::builder(Settings::default());
    rules.event::<Weather>(Audience::All).hooks(Forecast::default());
    let mut session =
        Session::new(Arc::new(Level::arena()), &rules.build().unwrap(), Default::default(), 1);
    let mut verifier = Verifier::new(&session.server, 10);
    session.advance();
    let Mismatch { field, expected, actual, .. } = verifier.check(&session.server).unwrap_err();
    assert_eq!((field.as_str(), expected, actual), ("Weather.gust", 0.0, 1.0));
}
