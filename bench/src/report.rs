//! Results as a table or as JSON.

use serde_json::{Value, json};

use crate::harness::Outcome;

pub fn table(outcomes: &[Outcome]) -> String {
    let width = outcomes.iter().map(|outcome| outcome.name.chars().count()).fold(8, usize::max);
    let row = |[name, ours, theirs, ratio, peer]: [&str; 5]| {
        format!("{name:width$}  {ours:>9}  {theirs:>9}  {ratio:>6}  {peer}")
    };
    let mut lines = vec![row(["Workload", "Fairshot", "Peer", "Speed", "Peer's best set-up"])];
    for Outcome { name, ours_ns, peer_ns, peer, .. } in outcomes {
        let ratio = format!("{:.1}×", peer_ns / ours_ns);
        lines.push(row([name, &time(*ours_ns), &time(*peer_ns), &ratio, peer]));
    }
    for Outcome { name, work, evidence, .. } in outcomes {
        lines.push(format!("\n{name}: {work}\n  {evidence}"));
    }
    lines.join("\n")
}

pub fn json(outcomes: &[Outcome]) -> String {
    let entry = |Outcome { name, work, ours_ns, peer_ns, peer, evidence, .. }: &Outcome| {
        let fields = json!({
            "ours_ns": ours_ns, "peer_ns": peer_ns, "peer": peer, "work": work, "evidence": evidence,
        });
        (name.clone(), fields)
    };
    format!("{:#}", outcomes.iter().map(entry).collect::<Value>())
}

pub fn time(nanoseconds: f64) -> String {
    match nanoseconds {
        ..1e3 => format!("{nanoseconds:.0} ns"),
        ..1e6 => format!("{:.2} µs", nanoseconds / 1e3),
        _ => format!("{:.2} ms", nanoseconds / 1e6),
    }
}
