//! `fairshot replay`: a recording is watched, verified or questioned.

mod shots;
#[cfg(feature = "play")]
mod window;

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, bail};
use fairshot::replay::{Named, Replay};
use fairshot_lab::MatchSettings;
use serde_json::{Value, json};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("report").multiple(false))]
pub struct Args {
    /// A file from --record
    file: PathBuf,
    /// Run it again from its tick records, and check every snapshot
    #[arg(long, group = "report")]
    verify: bool,
    /// List its shots, each with its verdict and the reason
    #[arg(long, group = "report")]
    shots: bool,
    /// Explain the shot with this number in that list
    #[arg(long, value_name = "N", group = "report")]
    shot: Option<usize>,
    /// Open the window on the shot with this number
    #[cfg(feature = "play")]
    #[arg(long, value_name = "N", group = "report", conflicts_with = "json")]
    watch: Option<usize>,
    /// The size of the window
    #[cfg(feature = "play")]
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = crate::online::play::size)]
    window: [u16; 2],
    /// Print every field of every entity at this time, and the last second's events, as JSON
    #[arg(long, value_name = "S", group = "report", allow_negative_numbers = true)]
    dump: Option<f64>,
    /// Print JSON. Alone, it describes the file
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, defaults: MatchSettings) -> anyhow::Result<()> {
    let mut replay = args.open()?;
    let out = &mut std::io::BufWriter::new(std::io::stdout());
    let outcome = match *args {
        Args { verify: true, .. } => verify(out, &replay, defaults, args.json),
        Args { shots: true, .. } => shots::list(out, &replay, args.json),
        Args { shot: Some(number), .. } => shots::explain(out, &replay, number, args.json),
        Args { dump: Some(seconds), .. } => dump(out, &mut replay, seconds),
        #[cfg(feature = "play")]
        Args { json: false, watch, window, .. } => window::watch(replay, watch, window),
        _ => describe(out, &mut replay, args.json),
    };
    match outcome.and_then(|()| Ok(out.flush()?)) {
        // As when a long list is piped into `head`.
        Err(error) if error.downcast_ref().is_some_and(is_broken_pipe) => Ok(()),
        outcome => outcome.with_context(|| args.file.display().to_string()),
    }
}

fn is_broken_pipe(error: &std::io::Error) -> bool {
    error.kind() == ErrorKind::BrokenPipe
}

impl Args {
    fn open(&self) -> anyhow::Result<Replay> {
        let name = self.file.display();
        let file = File::open(&self.file).with_context(|| format!("cannot read {name}"))?;
        let replay = Replay::read(file).with_context(|| name.to_string())?;
        if replay.is_cut_short() {
            let (ticks, seconds) = (replay.ticks(), replay.seconds());
            eprintln!(
                "warning: {name} was cut short; it opens up to its last whole tick, {ticks} ticks or \
                 {seconds:.2} s in"
            );
        }
        Ok(replay)
    }
}

fn verify(
    out: &mut impl Write,
    replay: &Replay,
    defaults: MatchSettings,
    json: bool,
) -> anyhow::Result<()> {
    let rules =
        defaults.rules_from_note(replay.note()).context("it plays, but cannot be verified")?;
    let (ticks, hash) = (replay.ticks(), format!("{:016x}", replay.verify(&rules)?));
    Ok(match json {
        true => writeln!(
            out,
            "{}",
            json!({ "ticks": ticks, "state_hash": hash, "cut_short": replay.is_cut_short() })
        ),
        false => {
            writeln!(out, "All {ticks} ticks replayed as they were recorded. State hash {hash}.")
        }
    }?)
}

fn describe(out: &mut impl Write, replay: &mut Replay, json: bool) -> anyhow::Result<()> {
    let (ticks, seconds, shots) = (replay.ticks(), replay.seconds(), replay.shot_count());
    if !json {
        return Ok(writeln!(out, "{seconds:.2} s, {ticks} ticks and {shots} shots.")?);
    }
    replay.seek(seconds)?;
    // A file that was cut short may end between two snapshots.
    let is_last = replay.time_of(replay.state().tick()) == seconds;
    let hash = is_last.then(|| format!("{:016x}", replay.recorded_hash()));
    let cut_short = replay.is_cut_short();
    let summary = json!({ "ticks": ticks, "seconds": seconds, "shots": shots, "state_hash": hash, "cut_short": cut_short });
    Ok(writeln!(out, "{summary}")?)
}

fn dump(out: &mut impl Write, replay: &mut Replay, seconds: f64) -> anyhow::Result<()> {
    if !(0.0..=replay.seconds()).contains(&seconds) {
        bail!("--dump is {seconds}; it must be from 0 to {}", replay.seconds());
    }
    replay.seek(seconds)?;
    let object = |named: Named<'_>| {
        let fields = named.fields.into_iter().map(|(name, value)| (name.to_owned(), value.into()));
        json!({ "kind": named.kind, "id": named.entity.to_bits(), "fields": Value::Object(fields.collect()) })
    };
    let (tick, entities) =
        (replay.state().tick(), Vec::from_iter(replay.named_entities().map(object)));
    let until = replay.time_of(tick + 1);
    let events = replay.named_events(until - 1.0..until)?.into_iter().map(|(tick, named)| {
        let mut event = object(named);
        event["tick"] = tick.0.into();
        event
    });
    Ok(writeln!(
        out,
        "{}",
        json!({ "tick": tick.0, "entities": entities, "events": Vec::from_iter(events) })
    )?)
}
