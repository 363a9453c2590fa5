//! The command line of any [`Game`]: the match flags, the summary, the report and `verify`.
//!
//! ```no_run
//! # use fairshot_lab::Standard as MyGame;
//! fn main() -> std::process::ExitCode {
//!     fairshot_cli::run(MyGame)
//! }
//! ```
//!
//! The default feature `play` adds the window, which a server does without. The feature `web` adds
//! `serve --web`, and needs a C compiler.

mod contest;
mod online;
mod replay;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use fairshot_lab::{Game, MatchSettings};

/// Plays a match between bots over a simulated link, and says how shots and prediction fared.
#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
struct GameCli {
    #[command(subcommand)]
    command: Option<GameCommand>,
    #[command(flatten)]
    contest: contest::Args,
}

/// The subcommands that every game has. It is public only for the `fairshot` program's sake.
#[doc(hidden)]
#[derive(Subcommand)]
#[non_exhaustive]
pub enum GameCommand {
    /// Play a match between bots over a simulated link, and say how shots and prediction fared
    Match(Box<contest::Args>),
    /// Play a match, roll it back on every tick, and name the first field that replays differently
    Verify(Box<verify::Args>),
    /// Play in a window, against bots or on a server, with a panel that shows the netcode at work
    #[cfg(feature = "play")]
    Play(Box<online::play::Args>),
    /// Play a recording, verify it, or ask why a shot in it missed
    Replay(replay::Args),
    /// Run a dedicated server
    Serve(Box<online::serve::Args>),
    /// Play on a server with bots, over real sockets
    Bots(Box<online::bots::Args>),
    /// Issue a token that lets one user onto one server, or make the key for that
    Token(online::token::Args),
}

impl GameCommand {
    /// Runs it for a game.
    pub fn run(&self, game: impl Game) -> anyhow::Result<()> {
        let defaults = MatchSettings::of(game)?;
        match self {
            Self::Match(args) => contest::run(args, defaults),
            Self::Verify(args) => verify::run(args, defaults),
            #[cfg(feature = "play")]
            Self::Play(args) => online::play::run(args, defaults),
            Self::Replay(args) => replay::run(args, defaults),
            Self::Serve(args) => online::serve::run(args, defaults),
            Self::Bots(args) => online::bots::run(args, defaults),
            Self::Token(args) => online::token::run(args),
        }
    }
}

/// The whole `main` of a game. With no subcommand it plays a match.
pub fn run(game: impl Game) -> ExitCode {
    let GameCli { command, contest } = GameCli::parse();
    exit_code(command.unwrap_or(GameCommand::Match(Box::new(contest))).run(game))
}

/// Prints a command's error, if it had one, and gives the status to exit with.
#[doc(hidden)]
pub fn exit_code(outcome: anyhow::Result<()>) -> ExitCode {
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
