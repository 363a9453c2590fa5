//! Time and bandwidth.

use anyhow::Result;
use fairshot_lab::{Percentiles, Summary};
use maud::{Markup, html};

use super::figures::{count, microseconds};
use super::plots;

pub fn section(summary: &Summary) -> Result<Markup> {
    let Summary { timing, samples, bandwidth, .. } = summary;
    Ok(html! {
        section.pair {
            article {
                h2 { "Server tick time" }
                (times(&timing.server_tick_us, &samples.server_tick_us, "ticks")?)
                p.note {
                    "With reading inputs and coding snapshots. A tick lasts "
                    (microseconds(1e6 / f64::from(summary.setup.tick_rate))) "."
                }
            }
            article {
                h2 { "Rollback time" }
                @if samples.rollback_us.is_empty() {
                    p { "No client had to replay a tick." }
                } @else {
                    (times(&timing.rollback_us, &samples.rollback_us, "rollbacks")?)
                    p.note { "A whole client update in which there was a replay." }
                }
            }
        }
        section { article {
            h2 { "Network" }
            dl {
                @for (name, value) in [
                    ("Down, each client", format!("{:.0} kbit/s", bandwidth.down_kbit_s)),
                    ("Up, each client", format!("{:.0} kbit/s", bandwidth.up_kbit_s)),
                    ("Largest packet", format!("{} bytes", bandwidth.max_datagram)),
                    ("Late inputs", count(summary.late_inputs)),
                    ("Desyncs", count(summary.desyncs)),
                ] { div { dt { (name) } dd { (value) } } }
            }
        } }
    })
}

fn times(spread: &Percentiles, samples: &[f32], noun: &str) -> Result<Markup> {
    let [typical, slow, slowest] =
        [spread.p50, spread.p99, spread.max].map(|time| microseconds(time.into()));
    Ok(html! {
        p { b { (typical) } " typically; 99% within " b { (slow) } "; at most " (slowest) "." }
        figure { (plots::times(samples, spread, noun)?) }
    })
}
