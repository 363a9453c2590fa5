//! Times Fairshot beside Rapier and Parry: the same work, on one thread, in one run.

mod harness;
mod queries;
mod report;

use std::error::Error;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use fairshot::level::Level;

use crate::harness::Outcome;

/// Times Fairshot beside Rapier and Parry.
#[derive(Parser)]
struct Options {
    /// Print one JSON object instead of a table
    #[arg(long)]
    json: bool,
    /// A level for the query workloads; repeat it for more [default: the built-in arena]
    ///
    /// Results on the first level have plain names. Those on the others end in `@FILE`.
    #[arg(long, value_name = "FILE")]
    map: Vec<PathBuf>,
    /// Run only this workload; repeat it for more
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(workload_names()))]
    only: Vec<String>,
}

impl Options {
    fn wants(&self, workload: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|name| name == workload)
    }
}

fn workload_names() -> impl Iterator<Item = &'static str> {
    queries::WORKLOADS.iter().map(|workload| workload.name)
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    if cfg!(debug_assertions) {
        eprintln!("warning: these times mean nothing without --release");
    }
    let outcomes = run_queries(options)?;
    let text = if options.json { report::json(&outcomes) } else { report::table(&outcomes) };
    writeln!(std::io::stdout(), "{text}")?;
    match outcomes.iter().find(|outcome| !outcome.same_work) {
        Some(outcome) => Err(format!("the peer did other work in {}", outcome.name).into()),
        None => Ok(()),
    }
}

fn run_queries(options: &Options) -> Result<Vec<Outcome>, Box<dyn Error>> {
    let mut levels = Vec::new();
    for path in &options.map {
        levels.push((path.display().to_string(), Level::load(path)?));
    }
    if levels.is_empty() {
        levels.push(("the built-in arena".to_owned(), Level::arena()));
    }

    let mut outcomes = Vec::new();
    for (index, (scene, level)) in levels.iter().enumerate() {
        for workload in queries::WORKLOADS.iter().filter(|workload| options.wants(workload.name)) {
            eprintln!("timing {} on {scene}", workload.name);
            let mut outcome = workload.run(level, scene)?;
            if index > 0 {
                outcome.name = format!("{}@{}", outcome.name, short_name(options, index));
            }
            outcomes.push(outcome);
        }
    }
    Ok(outcomes)
}

/// A level's file name, with its place in the list if another level has the same one.
fn short_name(options: &Options, index: usize) -> String {
    let name = options.map[index].file_name();
    let shared = options.map[1..].iter().filter(|other| other.file_name() == name).count() > 1;
    let name = name.unwrap_or_default().display();
    if shared { format!("{name}#{}", index + 1) } else { name.to_string() }
}
