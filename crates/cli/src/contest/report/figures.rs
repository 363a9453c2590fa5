//! How numbers are written.

use indicatif::HumanCount;
use maud::{Markup, html};

pub fn count(count: u64) -> String {
    HumanCount(count).to_string()
}

/// "1 hit", or "2,000 hits".
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// A share that reads 0% only for none, and 100% only for all.
pub fn percent(part: u64, whole: u64) -> String {
    match part {
        _ if whole == 0 => "–".to_owned(),
        0 => "0%".to_owned(),
        _ if part == whole => "100%".to_owned(),
        _ => match 100.0 * part as f64 / whole as f64 {
            ..0.01 => "<0.01%".to_owned(),
            share => format!("{:.2}%", share.min(99.99)),
        },
    }
}

/// A share as a bar and a number.
pub fn bar(part: u64, whole: u64) -> Markup {
    let width = format!("width:{:.2}%", 100.0 * part as f64 / whole.max(1) as f64);
    html! { td.bar { div { div style=(width) {} } } td { (percent(part, whole)) } }
}

pub fn metres(metres: f64) -> String {
    match metres {
        ..0.01 => format!("{} mm", tidy(metres * 1e3)),
        ..0.1 => format!("{} cm", tidy(metres * 1e2)),
        _ => format!("{} m", tidy(metres)),
    }
}

pub fn microseconds(time: f64) -> String {
    match time {
        ..1e3 => format!("{} µs", tidy(time)),
        _ => format!("{} ms", tidy(time / 1e3)),
    }
}

/// About three figures, with no trailing zeros.
fn tidy(value: f64) -> f64 {
    let scale = match value {
        ..10.0 => 100.0,
        ..100.0 => 10.0,
        _ => 1.0,
    };
    (value * scale).round() / scale
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_exception_in_a_million_is_not_rounded_away() {
        let shares = [0, 1, 500_000, 999_999, 1_000_000].map(|part| percent(part, 1_000_000));
        assert_eq!(shares, ["0%", "<0.01%", "50.00%", "99.99%", "100%"]);
    }
}
