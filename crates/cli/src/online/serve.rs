//! `fairshot serve`: the dedicated server.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use fairshot::server::ServerSettings;
use fairshot_hosting::{Service, Settings, Stop};
use fairshot_lab::{MatchSettings, Venue};
use fairshot_transport::Stage;

use super::choice::Choice;
use super::recording::Recordist;
use super::web::WebFlags;
use super::{address, seconds};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A TOML file of settings. Flags override it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Where to listen [default: 127.0.0.1:7777, which no other machine can reach]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    bind: Option<SocketAddr>,
    /// An address that players reach the server at, as their tokens name it [default: the bound one]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    public: Vec<SocketAddr>,
    /// Admit anyone as anyone, without a token or secrecy. For development and a LAN only
    #[arg(long, conflicts_with = "key_file")]
    open: bool,
    /// The key that tokens are issued with [default: the one in FAIRSHOT_KEY]
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
    /// Stop after this long [default: on SIGTERM or Ctrl-C]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Matches to run, each on its own thread and the next port [default: 1]
    #[arg(long, value_name = "N")]
    matches: Option<usize>,
    /// Seats in each match, up to 128 [default: 64, or the scene's players if they are more]
    #[arg(long, value_name = "N", alias = "players", value_parser = clap::value_parser!(u8).range(1..=128))]
    seats: Option<u8>,
    /// Places for spectators in each match [default: 0]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=128))]
    spectators: Option<u8>,
    /// Serve /metrics for Prometheus at this address
    #[arg(long, value_name = "ADDR", value_parser = address)]
    metrics: Option<SocketAddr>,
    /// Record the match, for `replay`. With several, each has its index before the extension
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The form of the log, on standard error
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    log: LogFormat,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    web: WebFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

pub fn run(args: &Args, defaults: MatchSettings) -> anyhow::Result<()> {
    let stop = Stop::on_signals()?;
    let mut settings = args.settings()?;
    let venue = Venue::new(&settings.game.settings(defaults)?)?;
    settings.web.iter_mut().for_each(|web| web.note.clone_from(&venue.note));
    args.log.start();
    for warning in venue.level.warnings() {
        tracing::warn!(warning = warning.to_string(), "the level has something that is skipped");
    }

    settings.check()?;
    let recordists = args
        .record
        .as_deref()
        .map(|path| Recordist::for_matches(path, settings.matches, &venue.note));
    let mut recordists = recordists.transpose()?.into_iter().flatten();

    let mut stage = Stage::new(&settings.game.label()?, venue.level, venue.rules);
    stage.server = venue.server;
    let usual_seats = stage.server.seats.max(ServerSettings::default().seats);
    stage.server.seats = settings.game.seats.unwrap_or(usual_seats);
    stage.server.bandwidth = settings.game.bandwidth.unwrap_or(stage.server.bandwidth);
    stage.server.relevance_radius =
        settings.game.relevance_radius.unwrap_or(stage.server.relevance_radius);
    Ok(Service::start(&settings, stop, |_| (stage.clone(), recordists.next().unwrap_or_default()))?
        .wait()?)
}

impl Args {
    /// The file's, with the flags on top.
    fn settings(&self) -> anyhow::Result<Settings<Choice>> {
        let mut settings: Settings<Choice> = Settings::default();
        if let Some(path) = &self.config {
            settings = Settings::load(path)?;
            settings.game =
                settings.game.with_files(|file| Some(path.with_file_name("").join(file)));
        }
        settings.game = self.choice.clone().or(settings.game);
        settings.game.seats = self.seats.map(usize::from).or(settings.game.seats);
        settings.bind = self.bind.unwrap_or(settings.bind);
        settings.matches = self.matches.unwrap_or(settings.matches);
        settings.lifetime = self.seconds.or(settings.lifetime);
        settings.metrics = self.metrics.or(settings.metrics);
        settings.sessions.spectators =
            self.spectators.map_or(settings.sessions.spectators, usize::from);
        if !self.public.is_empty() {
            settings.public.clone_from(&self.public);
        }
        if self.open || self.key_file.is_some() {
            (settings.open, settings.key_file) = (self.open, self.key_file.clone());
        }
        self.web.apply(&mut settings.web);
        settings.read_environment()?;
        Ok(settings)
    }
}

impl LogFormat {
    /// A game that has set up a log of its own keeps it.
    fn start(self) {
        let log = tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false);
        match self {
            Self::Text => log.try_init().ok(),
            Self::Json => log.json().flatten_event(true).with_span_list(false).try_init().ok(),
        };
    }
}
