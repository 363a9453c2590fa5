//! The `fairshot` command.

mod bake;
mod level;
mod trajectory;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use fairshot_cli::GameCommand;

/// Prediction, rollback and lag compensation for multiplayer shooters.
#[derive(Parser)]
#[command(name = "fairshot", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Game(GameCommand),
    /// Describe a level, and warn of what it skips
    Level(level::Args),
    /// Write a level as one file that loads without rebuilding
    Bake(bake::Args),
    /// Print a projectile's time, height, drift and speed at each range, as CSV
    Trajectory(trajectory::Args),
}

fn main() -> ExitCode {
    fairshot_cli::exit_code(match Cli::parse().command {
        Command::Game(command) => command.run(fairshot_lab::Standard),
        Command::Level(args) => level::run(&args),
        Command::Bake(args) => bake::run(&args),
        Command::Trajectory(args) => trajectory::run(&args),
    })
}
