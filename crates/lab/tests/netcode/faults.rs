//! Short matches in which everything that can go wrong with a link or a client does.

use std::collections::BTreeSet;

use fairshot::client::Notice;
use fairshot::combat::{Fired, Impact};
use fairshot::world::Event;
use fairshot_lab::{Bot, Happening, Link, MatchSettings, Scene, Session, Venue};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const SCENES: [&str; 5] = ["deathmatch", "duel", "crates", "vehicles", "cover"];
const WEAPONS: [&str; 4] = ["rifle", "shotgun", "rocket", "grenade"];
const SEATS: usize = 5;
const SECONDS: f64 = 8.0;

/// What has been counted once already.
#[derive(Default)]
struct Tally(BTreeSet<(u32, u32, Option<u8>)>);

impl Tally {
    /// False if the event is a shot, or the end of a pellet, that came before.
    fn is_new(&mut self, event: &Event) -> bool {
        let pellet = event.get::<Impact>().filter(|it| it.ends).map(|it| it.pellet);
        let counts = pellet.is_some() || event.get::<Fired>().is_some();
        !counts || self.0.insert((event.source().to_bits(), event.cause_tick().0, pellet))
    }
}

struct Player {
    bot: Bot,
    heard: Tally,
    /// The loss that its link goes back to after a burst, and when.
    burst: Option<(f64, f64)>,
}

fn any_link(random: &mut Pcg32) -> Link {
    let mut link = Link::with_rtt_ms(random.random_range(0.0..300.0))
        .rough(random.random_range(0.0..60.0), random.random_range(0.0..15.0));
    link.duplication_percent = random.random_range(0.0..10.0);
    link
}

fn strike(session: &mut Session, players: &mut Vec<Player>, venue: &Venue, random: &mut Pcg32) {
    let (index, now) = (random.random_range(0..players.len()), session.now().as_secs_f64());
    let participant = &mut session.participants[index];
    match random.random_range(0..6) {
        0 => {
            let loss = std::mem::replace(&mut participant.link.loss_percent, 100.0);
            players[index].burst.get_or_insert((loss, now + random.random_range(0.05..1.5)));
        }
        1 => participant.link = any_link(random),
        2 => participant.suspend(random.random_range(0.05..2.0)),
        3 => participant.clock_rate = random.random_range(0.98..1.02),
        4 if players.len() > 2 => {
            let leaver = session.participants.remove(index);
            assert_eq!(leaver.desyncs, 0);
            session.server.leave(leaver.player);
            players.remove(index);
        }
        _ => join(session, players, venue, random),
    }
}

fn join(session: &mut Session, players: &mut Vec<Player>, venue: &Venue, random: &mut Pcg32) {
    if let Some(participant) = session.join(any_link(random), venue.client.clone()) {
        participant.frame_rate = random.random_range(25.0..120.0);
        let bot = venue.bot(participant.player.index(), random.random());
        players.push(Player { bot, heard: Tally::default(), burst: None });
    }
}

/// Returns how many shots and ends of pellets the server had.
fn play(venue: &Venue, seed: u64) -> usize {
    let mut random = Pcg32::seed_from_u64(seed);
    let mut session = Session::new(venue.level.clone(), &venue.rules, venue.server.clone(), seed);
    let (mut players, mut real) = (Vec::new(), Tally::default());
    (0..4).for_each(|_| join(&mut session, &mut players, venue, &mut random));

    session.run(SECONDS, |session, happening| {
        let now = session.now();
        let Happening::Frame(index) = happening else {
            for event in session.server.events() {
                assert!(real.is_new(event), "seed {seed}: the server repeated {event:?}");
            }
            if random.random_range(0..24) == 0 {
                strike(session, &mut players, venue, &mut random);
            }
            return;
        };
        let (participant, player) = (&mut session.participants[index], &mut players[index]);
        participant.controls = player.bot.play(&mut participant.client, now).controls;
        if let Some((loss, _)) = player.burst.take_if(|(_, end)| *end < now.as_secs_f64()) {
            participant.link.loss_percent = loss;
        }
        for notice in participant.notices.drain(..) {
            if let Notice::Confirmed(event) | Notice::Reported(event) = notice {
                assert!(player.heard.is_new(&event), "seed {seed}: a client repeated {event:?}");
            }
        }
    });
    assert!(session.participants.iter().all(|it| it.desyncs == 0), "seed {seed}");
    real.0.len()
}

fn play_all(matches: u64) {
    let venue = |index: usize| {
        let mut settings = MatchSettings::new(Scene::load(SCENES[index % SCENES.len()]).unwrap());
        settings.players = Some(SEATS);
        settings.weapon = Some(WEAPONS[index % WEAPONS.len()].to_owned());
        Venue::new(&settings).unwrap()
    };
    let venues: Vec<_> =
        (0..(SCENES.len() * WEAPONS.len()).min(matches as usize)).map(venue).collect();
    let counted: usize =
        (0..matches).zip(venues.iter().cycle()).map(|(seed, venue)| play(venue, seed)).sum();
    println!("{matches} matches, {counted} shots and ends");
    assert!(counted as u64 > 20 * matches, "the bots fought: {counted}");
}

#[test]
fn mixed_faults_cause_no_panic_no_desync_and_no_shot_counted_twice() {
    play_all(5);
}

#[test]
#[ignore = "plays a hundred matches, or as many as FAIRSHOT_MATCHES says"]
fn nor_do_they_in_many_more_matches() {
    play_all(std::env::var("FAIRSHOT_MATCHES").map_or(100, |count| count.parse().unwrap()));
}
