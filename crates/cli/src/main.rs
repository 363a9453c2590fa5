//! The `fairshot` command.

mod trajectory;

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
    /// Print a projectile's time, height, drift and speed at each range, as CSV
    Trajectory(trajectory::Args),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Trajectory(args) => trajectory::run(&args),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
