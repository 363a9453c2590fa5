//! Times Fairshot beside Rapier and Parry: the same work, on one thread, in one run.

mod brawl;
mod crowd;
mod game;
mod harness;
mod page;
mod projectiles;
mod queries;
mod report;

use std::error::Error;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use fairshot::level::Level;

use crate::brawl::causes::Causes;
use crate::harness::Outcome;

/// Times Fairshot beside Rapier and Parry.
#[derive(Parser)]
struct Options {
    /// Print one JSON object instead of a table
    #[arg(long)]
    json: bool,
    /// A level to run on; repeat it for more [default: the built-in arena]
    ///
    /// Results on the first level have plain names. Those on the others end in `@FILE`.
    #[arg(long, value_name = "FILE")]
    map: Vec<PathBuf>,
    /// Run only this workload; repeat it for more
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(workload_names()))]
    only: Vec<String>,
    /// Times that each contender does each job; the slowest jobs get a third as many
    ///
    /// On a machine that is shared, more make it likelier that both sides meet a quiet moment.
    #[arg(long, value_name = "N", default_value_t = harness::DEFAULT_ROUNDS)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Also put the results in this page, such as docs/performance.md, and draw its chart
    #[arg(long, value_name = "FILE")]
    publish: Option<PathBuf>,
    /// Instead of the workloads, measure why rollback fails on a general engine
    #[arg(long, conflicts_with_all = ["map", "only", "publish"])]
    causes: bool,
}

impl Options {
    fn wants(&self, workload: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|name| name == workload)
    }
}

/// Times one workload on a level, which has this name.
type Run = Box<dyn Fn(&Arc<Level>, &str) -> Result<Outcome, Box<dyn Error>>>;

fn workloads() -> Vec<(&'static str, Run)> {
    let mut all = Vec::<(_, Run)>::new();
    for workload in queries::WORKLOADS {
        all.push((workload.name, Box::new(move |level, scene| Ok(workload.run(level, scene)?))));
    }
    all.push(("crowd_tick", Box::new(crowd::run)));
    all.push(("projectiles", Box::new(projectiles::run)));
    all
}

fn workload_names() -> impl Iterator<Item = &'static str> {
    let on_levels = workloads().into_iter().map(|(name, _)| name);
    on_levels.chain(brawl::WORKLOADS.map(|(name, _)| name)).chain([crowd::growth::NAME])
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
    harness::ROUNDS.get_or_init(|| options.rounds);
    if options.causes {
        let causes = Causes::measure()?;
        let text = if options.json { causes.json() } else { causes.table() };
        writeln!(std::io::stdout(), "{text}")?;
        return Ok(causes.check()?);
    }
    let levels = load_levels(options)?;
    // The brawl has an arena of its own, so it runs once whatever the levels.
    let mut outcomes = brawl::time(|name| options.wants(name))?;
    if options.wants(crowd::growth::NAME) {
        eprintln!("timing {}", crowd::growth::NAME);
        outcomes.push(crowd::growth::run()?);
    }
    outcomes.extend(run_workloads(options, &levels)?);
    let text = if options.json { report::json(&outcomes) } else { report::table(&outcomes) };
    writeln!(std::io::stdout(), "{text}")?;
    if let Some(outcome) = outcomes.iter().find(|outcome| !outcome.same_work) {
        return Err(format!("the evidence does not show the same work in {}", outcome.name).into());
    }
    let first_level = options.map.first().and_then(|path| path.file_name());
    let first_level = first_level.map_or("Level::arena".into(), |name| name.to_string_lossy());
    options.publish.iter().try_for_each(|page| page::publish(page, &first_level, &outcomes))
}

/// Each with its name.
type Levels = Vec<(String, Arc<Level>)>;

fn load_levels(options: &Options) -> Result<Levels, Box<dyn Error>> {
    let mut levels = Vec::new();
    for path in &options.map {
        levels.push((path.display().to_string(), Arc::new(Level::load(path)?)));
    }
    if levels.is_empty() {
        levels.push(("the built-in arena".to_owned(), Arc::new(Level::arena())));
    }
    Ok(levels)
}

fn run_workloads(options: &Options, levels: &Levels) -> Result<Vec<Outcome>, Box<dyn Error>> {
    let mut outcomes = Vec::new();
    for (index, (scene, level)) in levels.iter().enumerate() {
        for (name, run) in workloads().iter().filter(|(name, _)| options.wants(name)) {
            eprintln!("timing {name} on {scene}");
            let mut outcome = run(level, scene)?;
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
