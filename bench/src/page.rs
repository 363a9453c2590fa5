//! Puts results in the docs: a table inside `performance.md`, and a chart beside it.

use std::error::Error;
use std::fs;
use std::path::Path;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::harness::Outcome;
use crate::report::time;

const MARKS: [&str; 2] = ["<!-- results -->\n", "<!-- end of results -->"];

/// The least speed that each workload aims at, as a multiple of its peer's.
const AIMS: [(&str, f64); 10] = [
    ("tick", 5.0),
    ("tick_10x", 7.0),
    ("rollback_10", 5.0),
    ("rollback_60", 5.0),
    ("save_restore", 100.0),
    ("server_tick", 1.0),
    ("capsule_sweep", 10.0),
    ("ray", 1.5),
    ("crowd_10x", 1.0 / 15.0),
    ("triangles_10x", 1.0 / 2.0),
];

const FONT: &str = "sans-serif";
const BAR: RGBColor = RGBColor(31, 104, 180);
const SHORT: RGBColor = RGBColor(214, 126, 44);
const GRID: RGBColor = RGBColor(226, 228, 232);
/// The speeds that the chart spans, as powers of ten.
const SCALE: std::ops::Range<f64> = -1.3..2.8;

impl Outcome {
    fn speed(&self) -> f64 {
        self.peer_ns / self.ours_ns
    }

    fn aim(&self) -> Option<f64> {
        let workload = self.name.split('@').next()?;
        AIMS.iter().find(|(name, _)| *name == workload).map(|(_, aim)| *aim)
    }

    fn falls_short(&self) -> bool {
        self.aim().is_some_and(|aim| self.speed() < aim)
    }

    /// Its peer is Fairshot on a smaller job.
    fn is_growth(&self) -> bool {
        self.peer.starts_with("Fairshot")
    }
}

pub fn publish(page: &Path, first_level: &str, outcomes: &[Outcome]) -> Result<(), Box<dyn Error>> {
    let failed = |error| format!("{}: {error}", page.display());
    let text = fs::read_to_string(page).map_err(failed)?;
    let picture = page.with_extension("svg");
    let name = picture.file_name().unwrap_or_default().display();
    let results = format!("![Each workload's speed]({name})\n\n{}", results(first_level, outcomes));
    let text = with_results(&text, &results)
        .ok_or_else(|| format!("{} lacks the lines {MARKS:?}", page.display()))?;
    fs::write(&picture, chart(outcomes)?).map_err(failed)?;
    Ok(fs::write(page, text).map_err(failed)?)
}

fn with_results(page: &str, results: &str) -> Option<String> {
    let (before, rest) = page.split_once(MARKS[0])?;
    let (_, after) = rest.split_once(MARKS[1])?;
    Some([before, MARKS[0], results, MARKS[1], after].concat())
}

fn results(first_level: &str, outcomes: &[Outcome]) -> String {
    let cpus = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let cpu =
        cpus.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(": ")?.1));
    let mut text = format!(
        "On one thread of an {} machine ({}). Queries, `crowd_tick` and `projectiles` are on `{first_level}` unless \
         they name a level.\n\n| Workload | Fairshot | Peer | Result | Aim | Peer's set-up |\n|---|---|---|---|---|---|\n",
        std::env::consts::ARCH,
        cpu.unwrap_or("processor unknown"),
    );
    for outcome @ Outcome { name, ours_ns, peer_ns, peer, .. } in outcomes {
        let ratio = |speed: f64| match outcome.is_growth() {
            true => format!("{:.1}× as long", 1.0 / speed),
            false => format!("{speed:.1}× as fast"),
        };
        let aim = outcome.aim().map(|aim| ratio(aim).replace(".0×", "×")).unwrap_or_default();
        let missed = if outcome.falls_short() { ": **missed**" } else { "" };
        let (ours, theirs, result) = (time(*ours_ns), time(*peer_ns), ratio(outcome.speed()));
        text += &format!("| `{name}` | {ours} | {theirs} | {result} | {aim}{missed} | {peer} |\n");
    }
    let is_explained = |it: &&Outcome| it.name.ends_with("tick") || it.name == "client_10x";
    for Outcome { name, evidence, .. } in outcomes.iter().filter(is_explained) {
        text += &format!("\n**`{name}`**. {evidence}\n");
    }
    text
}

fn chart(outcomes: &[Outcome]) -> Result<String, Box<dyn Error>> {
    let rows: Vec<_> = outcomes.iter().filter(|outcome| !outcome.is_growth()).rev().collect();
    let mut svg = String::new();
    {
        let size = (900, 120 + 24 * rows.len() as u32);
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&page)
            .caption("Fairshot's speed, as a multiple of Rapier's or Parry's", (FONT, 22))
            .margin(12)
            .margin_left(210)
            .x_label_area_size(62)
            .build_cartesian_2d(SCALE, -0.6..rows.len() as f64 - 0.4)?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            .x_labels(5)
            .x_label_formatter(&|power| format!("{}×", 10_f32.powi(*power as i32)))
            .x_desc("A black mark is the aim, and an orange bar falls short of it")
            .label_style((FONT, 15))
            .light_line_style(TRANSPARENT)
            .bold_line_style(GRID)
            .draw()?;
        let area = chart.plotting_area();
        let style = |side| TextStyle::from((FONT, 15)).pos(Pos::new(side, VPos::Center));
        for (row, outcome) in (0..).map(f64::from).zip(rows) {
            let end = outcome.speed().log10().clamp(SCALE.start, SCALE.end);
            let aim = outcome.aim().map(f64::log10);
            let colour = if outcome.falls_short() { SHORT } else { BAR };
            area.draw(&Rectangle::new([(0.0, row - 0.3), (end, row + 0.3)], colour.filled()))?;
            if let Some(aim) = aim {
                let mark = [(aim, row - 0.42), (aim, row + 0.42)];
                area.draw(&PathElement::new(mark, BLACK.stroke_width(2)))?;
            }
            let (x, y) = chart.backend_coord(&(end.max(aim.unwrap_or(0.0)), row));
            page.draw_text(&format!("{:.1}×", outcome.speed()), &style(HPos::Left), (x + 8, y))?;
            page.draw_text(&outcome.name, &style(HPos::Right), (200, y))?;
        }
        page.present()?;
    }
    Ok(svg)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_replace_only_what_is_between_the_marks_and_name_a_missed_aim() {
        let outcome = |name: &str, peer_ns| Outcome {
            name: name.to_owned(),
            work: String::new(),
            ours_ns: 100.0,
            peer_ns,
            peer: "Parry".to_owned(),
            evidence: String::new(),
            same_work: true,
        };
        let table = results("a.map", &[outcome("ray", 200.0), outcome("ray@b.map", 120.0)]);
        let page =
            with_results(&["a\n", MARKS[0], "stale", MARKS[1], "\nb"].concat(), &table).unwrap();
        assert!(page.starts_with("a\n") && page.ends_with("\nb") && !page.contains("stale"));
        assert!(page.contains("| 2.0× as fast | 1.5× as fast | Parry |"), "{page}");
        assert!(page.contains("| 1.2× as fast | 1.5× as fast: **missed** | Parry |"), "{page}");
        assert_eq!(with_results("no marks", &table), None);
    }
}
