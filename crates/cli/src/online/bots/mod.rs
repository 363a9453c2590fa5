//! `fairshot bots`: the lab's bots, on a real server and a real clock.

mod player;
mod summary;
mod troupe;

use std::hash::{BuildHasher, RandomState};
use std::io::{Read, Write};
use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, bail, ensure};
use fairshot::world::MAX_PLAYERS;
use fairshot_lab::MatchSettings;
use fairshot_transport::udp::{Token, TokenError};
use fairshot_transport::{Ending, Identity};
use summary::Summary;
use troupe::Troupe;

use super::choice::Choice;

/// Room for a token for every seat, several times over.
const MAX_TOKEN_FILE_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The server. It says what it plays, but the flags must name any files that takes
    #[arg(long, value_name = "ADDR", value_parser = super::address, required_unless_present = "tokens")]
    connect: Option<SocketAddr>,
    /// Bots, from 1 to 128
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..=128))]
    players: u8,
    /// How long they play
    #[arg(long, value_name = "S", default_value = "30", value_parser = super::seconds)]
    seconds: Duration,
    /// The server's key, to issue tokens with [default: the one in FAIRSHOT_KEY, or else none, for an open server]
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
    /// Tokens, one a line, with a bot for each
    #[arg(long, value_name = "FILE", conflicts_with_all = ["connect", "players", "key_file"])]
    tokens: Option<PathBuf>,
    /// Decides what the bots are inclined to do
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Whether they predict their neighbours, as a real client does, or save the time
    #[arg(long, value_parser = ["all", "self"], ignore_case = true, default_value = "all")]
    predict: String,
    /// Frames a second for each bot, from 10 to 240
    #[arg(long, value_name = "HZ", default_value_t = 60, value_parser = clap::value_parser!(u32).range(10..=240))]
    frame_rate: u32,
    /// Threads to share the bots among [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choice: Choice,
}

pub fn run(args: &Args, mut defaults: MatchSettings) -> anyhow::Result<()> {
    defaults.predict_neighbours = args.predict.eq_ignore_ascii_case("all");
    let tokens = args.tokens()?;
    let server = tokens[0].server();
    let troupe = Troupe::new(args, defaults);
    let players = troupe.play(tokens).with_context(|| format!("cannot play on {server}"))?;

    let summary = Summary::of(&players);
    if let Some(ending) = players[0].ending().filter(|_| summary.connected == 0) {
        let flags = troupe.servers_choice().file_flags();
        match ending {
            Ending::Mismatch { .. } if !flags.is_empty() => {
                bail!("{server} refused the bots: {ending}; it was given {flags}")
            }
            _ => bail!("{server} refused the bots: {ending}"),
        }
    }
    for (ending, count) in &summary.endings {
        eprintln!("warning: for {count} of the bots, {ending}");
    }
    let text = if args.json { serde_json::to_string(&summary)? } else { summary.to_string() };
    Ok(writeln!(std::io::stdout(), "{text}")?)
}

impl Args {
    /// One for each bot, and at least one.
    fn tokens(&self) -> anyhow::Result<Vec<Token>> {
        let Some(server) = self.connect else {
            let path = self.tokens.as_deref().context("give --connect or --tokens")?;
            return read_tokens(path);
        };
        let key = fairshot_hosting::find_key(self.key_file.as_deref())?;
        // Random, so that the bots of two processes do not take each other's seats. Below 2⁵³, so
        // that whatever reads the server's JSON log has them exactly.
        let first_user = RandomState::new().hash_one(0) >> 12;
        let issue = |index: u8| {
            let identity = Identity::new(first_user + u64::from(index), &format!("bot {index}"));
            match &key {
                Some(key) => Token::issue(key, &identity, server, SystemTime::now()),
                None => Token::open(&identity, server),
            }
        };
        Ok((0..self.players).map(issue).collect::<Result<_, TokenError>>()?)
    }
}

pub(super) fn read_tokens(path: &Path) -> anyhow::Result<Vec<Token>> {
    let (name, mut text) = (path.display(), String::new());
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_TOKEN_FILE_BYTES).read_to_string(&mut text))
        .with_context(|| name.to_string())?;
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let tokens =
        lines.map(|(line, number)| line.parse().with_context(|| format!("{name}:{number}")));
    let tokens: Vec<Token> = tokens.collect::<Result<_, _>>()?;
    let count = tokens.len();
    ensure!(
        (1..=MAX_PLAYERS).contains(&count),
        "{name}: there are {count} tokens; give from 1 to {MAX_PLAYERS}"
    );
    Ok(tokens)
}
