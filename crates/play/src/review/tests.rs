use fairshot::replay::{Recorder, Replay};
use fairshot::server::Rewind;
use fairshot::shots::Verdict;
use fairshot::world::Controls;
use fairshot_lab::{Link, Match, MatchSettings, Scene};

use super::inquiry::Witness;
use super::theatre::{Request, Theatre};
use crate::{BotFire, Play};

fn duel() -> MatchSettings {
    let mut settings = MatchSettings::new(Scene::load("duel").unwrap());
    (settings.link, settings.weapon) = (Link::with_rtt_ms(200.0), Some("rifle".to_owned()));
    settings
}

fn theatre_without_rewind() -> Theatre {
    let mut settings = duel();
    (settings.rewind, settings.seconds) = (Rewind::Off, Some(8.0));
    let (mut contest, mut file) = (Match::new(&settings).unwrap(), Vec::new());
    let mut recorder = Recorder::new(&mut file, contest.server(), "").unwrap();
    while contest.advance() {
        recorder.record(contest.server()).unwrap();
    }
    recorder.finish(contest.server()).unwrap();
    Theatre::new(Replay::read(&file[..]).unwrap()).unwrap()
}

#[test]
fn replay_plays_pauses_steps_seeks_and_stops_at_its_end() {
    let mut theatre = theatre_without_rewind();
    let mut after = |requests: &[Request], seconds: f64| {
        requests.iter().for_each(|request| theatre.handle(*request).unwrap());
        theatre.advance(seconds).unwrap();
        (theatre.time, theatre.replay.state().tick().0, theatre.is_paused)
    };
    assert_eq!(after(&[], 1.0), (1.0, 64, false));
    assert_eq!(after(&[Request::ScaleSpeed(0.5)], 1.0), (1.5, 96, false));
    assert_eq!(after(&[Request::Step(-2)], 1.0), (94.0 / 64.0, 94, true));
    assert_eq!(after(&[Request::Seek(6.0)], 1.0), (6.0, 384, true));
    assert!(after(&[Request::TogglePause], 99.0).2);
    assert_eq!(after(&[Request::TogglePause], 2.0), (1.0, 64, false));
}

#[test]
fn camera_is_each_players_eyes_in_turn_or_flies_free() {
    let mut theatre = theatre_without_rewind();
    theatre.advance(3.0).unwrap();
    for seat in [1, 0] {
        theatre.handle(Request::CyclePlayer(1)).unwrap();
        let (state, (camera, body)) = (theatre.replay.state(), theatre.viewpoint());
        let body = state.entity(body.unwrap()).unwrap();
        assert_eq!(body.owner().unwrap().index(), seat);
        assert_eq!(camera.aim, body.get::<Controls>().unwrap().aim);
        assert!(theatre.listed().all(|(_, shot)| shot.player.index() == seat));
    }
    let before = theatre.viewpoint().0.eye;
    theatre.handle(Request::Fly([0.0, 2.0, 0.0].into())).unwrap();
    let (camera, body) = theatre.viewpoint();
    assert_eq!((camera.eye - before, body), ([0.0, 2.0, 0.0].into(), None));
}

#[test]
fn each_witness_of_a_lost_hit_shows_the_target_where_its_report_has_it() {
    let mut theatre = theatre_without_rewind();
    let is_lost = |theatre: &Theatre| {
        theatre.inquiry.as_ref().is_some_and(|(_, it)| it.shot.verdict == Verdict::TestedElsewhere)
    };
    for _ in 0..100 {
        if !is_lost(&theatre) {
            theatre.handle(Request::NextMiss).unwrap();
        }
    }
    assert!(is_lost(&theatre));
    let (number, target) =
        theatre.inquiry.as_ref().map(|(n, it)| (*n, it.shot.targets[0].clone())).unwrap();
    let figures = [target.seen.unwrap(), target.tested, target.actual.unwrap()];
    assert!((figures[0].position - figures[1].position).length() > 0.1);
    for (witness, figure) in Witness::ALL.into_iter().zip(figures) {
        theatre.handle(Request::Call(witness)).unwrap();
        let drawn = theatre.replay.state().pose(target.id).unwrap().position;
        assert!((drawn - figure.position).length() < 0.02, "{witness:?}");
    }
    [Request::NextShot, Request::PreviousShot]
        .into_iter()
        .for_each(|it| theatre.handle(it).unwrap());
    assert_eq!(theatre.inquiry.unwrap().0, number);
}

#[test]
fn killcam_ends_on_the_fatal_shot_and_is_gone_with_the_next_life() {
    let mut play = Play::host(duel(), BotFire::Always).unwrap();
    let level = play.connection.level().unwrap().clone();
    let mut frames = (0..3000).map(|frame| {
        play.step(std::time::Duration::from_millis(10 * frame));
        let me = play.connection.client().and_then(|client| client.player());
        let (state, camera) = play.killcam.picture(&level)?;
        let chest = state.eye(state.viewpoint(me?)?.id())? + [0.0, -0.5, 0.0].into();
        Some((camera.field_of_view, (chest - camera.eye).cross(camera.aim.direction()).length()))
    });
    let (wide, _) = frames.find_map(|frame| frame).expect("the bot never killed the player");
    let film: Vec<_> = frames.map_while(|frame| frame).collect();
    let (zoomed, off_target) = film[film.len() - 1];
    assert!((60..110).contains(&film.len()), "{}", film.len());
    assert!(zoomed < wide && off_target < 1.2, "{zoomed} {off_target}");
}
