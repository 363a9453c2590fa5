//! The match as one HTML page, with no scripts and nothing to fetch.
//!
//! Names come from users' files. They reach the page only through `html!`, which escapes them.

mod answer;
mod corrections;
mod cost;
mod figures;
mod plots;
mod shots;

use fairshot_lab::{Setup, Summary};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::figures::{count, counted};

pub fn page(summary: &Summary) -> anyhow::Result<String> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Fairshot: " (summary.setup.scene) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                (header(&summary.setup))
                main {
                    (answer::section(summary)?)
                    @if summary.shots.fired > 0 { (shots::section(summary)?) }
                    (corrections::section(&summary.corrections))
                    (cost::section(summary)?)
                }
                footer {
                    "Fairshot " (env!("CARGO_PKG_VERSION")) ". " (count(summary.ticks.into()))
                    " ticks, ending in state " code { (summary.state_hash) }
                    ". The same flags give the same match; only the times differ."
                }
            }
        }
    };
    Ok(page.into_string())
}

fn header(setup: &Setup) -> Markup {
    let link = &setup.link;
    html! {
        header {
            p.brand { "Fairshot match report" }
            h1 { (setup.scene) @if let Some(map) = &setup.map { " on " (map) } }
            p {
                (counted(setup.players as u64, "bot")) " for " (setup.seconds) " s, over a "
                @if let Some(trace) = &setup.trace { b { (trace) } ", plus a " }
                b { (link.rtt_ms) " ms" } " round trip with " b { "±" (link.jitter_ms) " ms" }
                " of jitter and " b { (link.loss_percent) "%" } " loss."
            }
            p.note {
                (setup.tick_rate) " Hz · rewind " (setup.rewind) " · predict " (setup.predict)
                @if let Some(mode) = &setup.hit_mode { " · hit mode " (mode) }
                " · " (link.duplication_percent) "% duplication · seed " (setup.seed)
            }
        }
    }
}
