//! Why predictions were wrong, and by how much.

use std::cmp::Reverse;

use fairshot_lab::Corrections;
use maud::{Markup, html};

use super::figures::{bar, count, counted, metres};

/// The snapshots that have a distance.
pub fn snapshots(corrections: &Corrections) -> u64 {
    corrections.none + corrections.small + corrections.medium + corrections.hard
}

pub fn section(corrections: &Corrections) -> Markup {
    let mut causes = Vec::from_iter(&corrections.causes);
    causes.sort_by_key(|(_, number)| Reverse(**number));
    let all = corrections.causes.values().sum();
    html! {
        @if all > 0 {
            section { article {
                h2 { "Causes of corrections" }
                table {
                    tr { th { "Likeliest cause" } th { "Corrections" } th colspan="2" { "Share" } }
                    @for (cause, &number) in causes {
                        tr { td { (meaning(cause)) } td { (count(number)) } (bar(number, all)) }
                    }
                }
                p.note {
                    "Over all snapshots the mean distance is " (metres(corrections.mean_m))
                    ", the 99th percentile " (metres(corrections.p99_m.into())) " and the most "
                    (metres(corrections.max_m.into())) "."
                    @if corrections.warps > 0 {
                        " That leaves out " (counted(corrections.warps, "snapshot"))
                        " that told of an unforeseen death, respawn or teleport."
                    }
                }
            } }
        }
    }
}

fn meaning(cause: &str) -> &str {
    match cause {
        "remote_input" => "Another player did something that could not be guessed",
        "late_input" => "The player's own input missed its tick",
        "unknown_entity" => "Something nearby was unknown, or was not predicted",
        "non_determinism" => "Non-determinism: every input was right",
        other => other,
    }
}
