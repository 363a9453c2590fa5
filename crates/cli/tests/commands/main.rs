//! The `fairshot` command, run as a user runs it.

mod bake;
mod formats;
mod match_command;
mod online;
mod replay;
mod trajectory;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// Runs a command in the scratch folder.
fn fairshot(command: &str, flags: &str) -> Output {
    let mut fairshot = Command::new(env!("CARGO_BIN_EXE_fairshot"));
    fairshot.current_dir(scratch("")).arg(command).args(flags.split_whitespace()).output().unwrap()
}

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}
