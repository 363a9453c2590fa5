//! `fairshot play`: a person plays, against bots or on a server.

mod film;

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::{Instant, SystemTime};

use anyhow::{Context, anyhow, ensure};
use clap::ValueEnum;
use fairshot_lab::{Link, MatchSettings, Recording, Scene, Venue};
use fairshot_play::macroquad::window::next_frame;
use fairshot_play::{BotFire, Play, PlayError, Screen, open_window};
use fairshot_transport::Identity;
use fairshot_transport::udp::{Token, UdpConnector};
use film::Film;

use super::choice::Choice;
use crate::contest::MatchFlags;

#[derive(clap::Args)]
#[group(skip)]
#[command(
    mut_arg("scene", |it| it.help("A built-in scene or a scene file [default: playground]")),
    mut_arg("players", |it| it.help("Seats, from 1 to 128: yours, and a bot in each of the rest")),
    mut_arg("seconds", |it| it.help("Close the window after this long")),
    mut_arg("rtt", |it| it.help("Round trip, up to 2000. With no link flag, a hosted match has 200 ms, 10 ms of jitter and 1% loss. On a server, the link flags add to the real link")),
)]
pub struct Args {
    /// Join this server. It says what it plays, but the flags must name any files that takes
    #[arg(long, value_name = "ADDR", value_parser = super::address)]
    connect: Option<SocketAddr>,
    /// Join with the token in this file, which names its server
    #[arg(long, value_name = "FILE", conflicts_with_all = ["connect", "key_file"])]
    token: Option<PathBuf>,
    /// The server's key, to issue a token with [default: the one in FAIRSHOT_KEY, or else none, for an open server]
    #[arg(long, value_name = "FILE", requires = "connect")]
    key_file: Option<PathBuf>,
    /// When the bots of a hosted match shoot
    #[arg(long, value_enum, ignore_case = true, default_value = "sometimes")]
    bots_shoot: BotsShoot,
    /// Record a hosted match, for `replay`. An existing file is never overwritten
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The size of the window
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = size)]
    window: [u16; 2],
    /// Save every frame in this new folder, with 12 to a second of the match however long they take
    #[arg(long, value_name = "DIR", conflicts_with_all = ["connect", "token"])]
    film: Option<PathBuf>,
    /// Print the player's place, aim and hits as a line of JSON whenever they change
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: MatchFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum BotsShoot {
    Never,
    Sometimes,
    Always,
}

pub fn size(text: &str) -> Result<[u16; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (160..=8192).contains(side));
    let sides =
        text.split_once(['x', 'X']).and_then(|(wide, high)| Some([side(wide)?, side(high)?]));
    sides.ok_or("it must be like 1280x720, with each side from 160 to 8192")
}

pub fn run(args: &Args, defaults: MatchSettings) -> anyhow::Result<()> {
    let mut settings = args.flags.settings(defaults.clone())?;
    let (seconds, prints) = (settings.seconds.take().unwrap_or(f64::INFINITY), args.json);
    ensure!(seconds > 0.0, "seconds: it must be above 0");
    ensure!(
        args.record.is_none() || args.connect.is_none() && args.token.is_none(),
        "--record needs a hosted match, since only the server has the verdicts; give it to `serve`"
    );
    let token = args.token()?;
    let server = token.as_ref().map(Token::server);
    let mut play = match token {
        Some(token) => args.join(token, settings, defaults)?,
        None => args.host(settings)?,
    };

    let recording = args.record.as_deref().map(Recording::create).transpose()?;
    let mut film = args.film.as_deref().map(Film::new).transpose()?;

    let (report, outcome) = std::sync::mpsc::channel();
    let shown = open_window(args.window, async move {
        let (mut screen, clock, mut printed) = (Screen::new()?, Instant::now(), None);
        if let Some(recording) = recording {
            play.record(recording, |error| eprintln!("warning: {error}"));
        }
        let mut filmed = Ok(());
        while filmed.is_ok() {
            let now = film.as_ref().map_or(clock.elapsed(), Film::time);
            if now.as_secs_f64() >= seconds || !screen.frame(&mut play, now) {
                break;
            }
            filmed = film.as_mut().map_or(Ok(()), Film::save_frame);
            let status = play.status();
            if prints && printed.as_ref() != Some(&status) {
                // Whoever was reading may have gone, and the player has not.
                writeln!(std::io::stdout(), "{}", printed.insert(status).json()).ok();
            }
            next_frame().await;
        }
        let failure = play.status().failure.zip(server);
        let failure = failure.map(|(why, server)| anyhow!("cannot play on {server}: {why}"));
        report.send(failure.map_or(filmed, Err)).ok();
        Ok(())
    });
    shown.map_err(|error| match error {
        PlayError::NoDisplay(_) => anyhow!("{error}; `fairshot match` plays without one"),
        _ => error.into(),
    })?;
    outcome.try_recv().unwrap_or(Ok(()))
}

impl Args {
    fn host(&self, mut settings: MatchSettings) -> anyhow::Result<Play> {
        // The playground's props are placed for the arena, and are not for another game.
        if !is_given(&self.flags, &["--scene", "--map"]) && settings.scene.name() == "deathmatch" {
            settings.scene = Scene::load("playground")?;
        }
        if !self.flags.names_link() {
            settings.link = Link::with_rtt_ms(200.0).rough(10.0, 1.0);
        }
        let bot_fire = match self.bots_shoot {
            BotsShoot::Never => BotFire::Never,
            BotsShoot::Sometimes => BotFire::Sometimes,
            BotsShoot::Always => BotFire::Always,
        };
        Ok(Play::host(settings, bot_fire)?)
    }

    fn join(
        &self,
        token: Token,
        mut own: MatchSettings,
        defaults: MatchSettings,
    ) -> anyhow::Result<Play> {
        if !self.flags.names_link() {
            own.link = Link::default();
        }
        own.link.check()?;
        let server = token.server();
        let connector =
            UdpConnector::new(token).with_context(|| format!("cannot reach {server}"))?;
        let flags = self.flags.clone();
        let load = move |label: &str| {
            let venue = load(label, &flags, &defaults).map_err(|it| format!("{it:#}"))?;
            Ok((venue.level, venue.rules))
        };
        Ok(Play::join(connector, &own, load))
    }

    fn token(&self) -> anyhow::Result<Option<Token>> {
        if let Some(path) = &self.token {
            return Ok(super::bots::read_tokens(path)?.into_iter().next());
        }
        let Some(server) = self.connect else { return Ok(None) };
        // Random, so that two players do not take each other's seat, and exact in a JSON log.
        let identity = Identity::new(RandomState::new().hash_one(0) >> 12, "player");
        Ok(Some(match fairshot_hosting::find_key(self.key_file.as_deref())? {
            Some(key) => Token::issue(&key, &identity, server, SystemTime::now())?,
            None => Token::open(&identity, server)?,
        }))
    }
}

/// The level and the rules for a server's label. No file is opened on the server's word.
fn load(label: &str, flags: &MatchFlags, defaults: &MatchSettings) -> anyhow::Result<Venue> {
    let named = Choice::from_label(label);
    let built_in = named.clone().with_files(|_| None);
    ensure!(
        named.file_flags() == built_in.file_flags()
            || is_given(flags, &["--scene", "--map", "--weapons"]),
        "the server was given {}; give play your copy of each file",
        named.file_flags()
    );
    let servers = built_in.settings(defaults.clone())?;
    let mut settings = flags.settings(servers.clone())?;
    (settings.players, settings.seconds) = (servers.players, None);
    settings.weapon = settings.weapon.or(servers.weapon);
    settings.hit_mode = settings.hit_mode.or(servers.hit_mode);
    Ok(Venue::new(&settings)?)
}

fn is_given(flags: &MatchFlags, any_of: &[&str]) -> bool {
    flags.files().iter().any(|(flag, file)| any_of.contains(flag) && file.is_some())
}
