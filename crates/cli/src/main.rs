//! The `fairshot` command.

mod contest;
mod level;
mod trajectory;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Prediction, rollback and lag compensation for multiplayer shooters.
#[derive(Parser)]
#[command(name = "fairshot", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play a match between bots over a simulated link, and say how shots and prediction fared
    Match(Box<contest::Args>),
    /// Describe a level, and warn of what it skips
    Level(level::Args),
    /// Print a projectile's time, height, drift and speed at each range, as CSV
    Trajectory(trajectory::Args),
    /// Play a match, roll it back on every tick, and name the first field that replays differently
    Verify(Box<verify::Args>),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Match(args) => contest::run(&args),
        Command::Level(args) => level::run(&args),
        Command::Trajectory(args) => trajectory::run(&args),
        Command::Verify(args) => verify::run(&args),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
