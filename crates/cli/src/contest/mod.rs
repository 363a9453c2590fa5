//! `fairshot match`: bots play over a simulated link, and the result is summed up.

mod flags;
mod outputs;
mod report;
mod tables;
mod text;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use fairshot_lab::{LabError, Match, MatchSettings, Recording};
pub use flags::MatchFlags;
use indicatif::{ProgressBar, ProgressStyle};
use tables::{Table, cannot_write};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: MatchFlags,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    /// Write a self-contained HTML report, with plots
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write the server's state as CSV, a row a tick for each living character, crate and vehicle
    #[arg(long, value_name = "FILE")]
    poses: Option<PathBuf>,
    /// Write each hitscan ray on the server as CSV
    #[arg(long, value_name = "FILE")]
    shots: Option<PathBuf>,
    /// Record the match, for `replay`. An existing file is never overwritten
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

pub fn run(args: &Args, defaults: MatchSettings) -> anyhow::Result<()> {
    let mut contest = start(&args.flags, defaults)?;
    let outputs = [
        ("--report", &args.report),
        ("--poses", &args.poses),
        ("--shots", &args.shots),
        ("--record", &args.record),
    ];
    let outputs = outputs.map(|(flag, path)| (flag, path.as_deref()));
    let _claimed = outputs::claim(&outputs, &args.flags.files())?;
    let mut recording = args.record.as_deref().map(Recording::create).transpose()?;
    let poses = args.poses.as_deref().map(Table::poses).transpose()?;
    let shots = args.shots.as_deref().map(Table::shots).transpose()?;
    let mut tables: Vec<Table> = poses.into_iter().chain(shots).collect();

    warn(recording.as_mut().map(|it| it.start(contest.server(), contest.note())));
    play(&mut contest, |contest| {
        warn(recording.as_mut().map(|it| it.record(contest.server())));
        tables.iter_mut().try_for_each(|table| table.add_tick(contest))
    })?;
    warn(recording.as_mut().map(|it| it.finish(contest.server())));
    tables.into_iter().try_for_each(Table::finish)?;

    let summary = contest.finish();
    if summary.never_played > 0 {
        eprintln!(
            "warning: {} of the clients never heard enough from the server to play",
            summary.never_played
        );
    }
    if let Some(path) = &args.report {
        std::fs::write(path, report::page(&summary)?).with_context(|| cannot_write(path))?;
    }
    let mut out = std::io::stdout().lock();
    if args.json {
        writeln!(out, "{}", serde_json::to_string(&summary)?)?;
    } else {
        text::write(&mut out, &summary)?;
    }
    Ok(())
}

/// A recording that fails does not end its match.
fn warn(recorded: Option<Result<(), LabError>>) {
    if let Some(Err(error)) = recorded {
        eprintln!("warning: {error}");
    }
}

/// Sets a match up, and passes on its level's warnings.
pub fn start(flags: &MatchFlags, defaults: MatchSettings) -> anyhow::Result<Match> {
    let contest = Match::new(&flags.settings(defaults)?)?;
    contest.level().warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(contest)
}

/// Plays a match to its end behind a progress bar, and calls `after_tick` as it goes.
pub fn play(
    contest: &mut Match,
    mut after_tick: impl FnMut(&Match) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    const STEPS: u64 = 1000;
    let style = ProgressStyle::with_template("playing {wide_bar} {percent:>3}%  {eta} left")?;
    let bar =
        ProgressBar::new(STEPS).with_style(style).with_finish(indicatif::ProgressFinish::AndClear);
    while contest.advance() {
        after_tick(contest)?;
        bar.set_position((contest.progress() * STEPS as f64) as u64);
    }
    Ok(())
}
