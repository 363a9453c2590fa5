//! `fairshot verify`: a match that is restored from wire bytes and replayed on every tick.

use std::io::Write;

use fairshot::verify::Verifier;
use fairshot_lab::MatchSettings;

use crate::contest::{self, MatchFlags};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: MatchFlags,
    /// Ticks to replay after each restore
    #[arg(long, value_name = "TICKS", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=1000))]
    depth: u16,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, defaults: MatchSettings) -> anyhow::Result<()> {
    let mut contest = contest::start(&args.flags, defaults)?;
    let mut verifier = Verifier::new(contest.server(), args.depth.into());
    contest::play(&mut contest, |contest| Ok(verifier.check(contest.server())?))?;

    let (state, depth) = (contest.server().state(), args.depth);
    let (ticks, hash) = (state.tick().0, format!("{:016x}", state.hash()));
    let result = match args.json {
        true => {
            serde_json::json!({ "ticks": ticks, "depth": depth, "state_hash": hash }).to_string()
        }
        false => format!(
            "All {ticks} ticks replayed to the same bits from {depth} ticks back. State hash {hash}."
        ),
    };
    Ok(writeln!(std::io::stdout(), "{result}")?)
}
