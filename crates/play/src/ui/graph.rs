//! The live graph.

use fairshot::client::Tier;
use macroquad::color::Color;
use macroquad::math::{Rect, vec2};

use super::Align;
use super::widgets::{Column, SMALL};
use crate::meter::{BINS, Bin, Meter};
use crate::render::palette::{BAD, FAINT, FAIR, GOOD, SEEN, WELL};

/// The tops of the scales.
const LAG_MS: f32 = 700.0;
const REPLAYED: f32 = 40.0;

const TIERS: [(Tier, &str, Color); 3] =
    [(Tier::Small, "small", GOOD), (Tier::Medium, "medium", FAIR), (Tier::Hard, "hard", BAD)];

pub(super) fn draw(column: &mut Column<'_>, meter: &Meter) {
    let last_second = || meter.0.iter().take(20);
    let lag_ms = last_second().map(|bin| bin.lag_ms).fold(0.0, f32::max);
    let note = match last_second().any(|bin| bin.is_past_cap) {
        true => format!("{lag_ms:.0} ms, past the rewind cap"),
        false => format!("others are {lag_ms:.0} ms behind you"),
    };
    column.heading("LAG", &note);
    let colour = |bin: &Bin| if bin.is_past_cap { BAD } else { SEEN };
    bars(column, meter, |bin| (bin.lag_ms / LAG_MS, colour(bin).with_alpha(0.6)));

    let replayed = last_second().map(|bin| bin.replayed).max().unwrap_or(0);
    column.heading("ROLLBACK", &format!("{replayed} ticks"));
    bars(column, meter, |bin| (bin.replayed as f32 / REPLAYED, FAINT.with_alpha(0.8)));

    let worst = meter.0.iter().map(|bin| bin.distance).fold(0.0, f32::max);
    column.heading("CORRECTIONS", &format!("up to {:.1} cm", 100.0 * worst));
    let colour = |tier: Tier| TIERS.iter().find(|it| it.0 == tier).map_or(FAINT, |it| it.2);
    // From 1 mm to 3 m, by its logarithm.
    bars(column, meter, |bin| ((1.0 + 1000.0 * bin.distance).log10() / 3.5, colour(bin.tier)));

    let row = column.row(12.0);
    for ((tier, name, colour), align) in
        TIERS.into_iter().zip([Align::Left, Align::Centre, Align::Right])
    {
        let count = meter.0.iter().filter(|bin| bin.tier == tier).count();
        let at = vec2(row.x + 0.5 * row.w * f32::from(align as u8), row.center().y);
        column.canvas.text(&format!("{name} {count}"), at, SMALL, align, colour);
    }
}

/// `bar` gives a bin's share of the height, and its colour.
fn bars(column: &mut Column<'_>, meter: &Meter, bar: impl Fn(&Bin) -> (f32, Color)) {
    let area = column.row(30.0);
    column.canvas.fill(area, WELL);
    let width = area.w / BINS as f32;
    for (age, bin) in meter.0.iter().enumerate() {
        let (share, colour) = bar(bin);
        let (x, height) = (area.right() - width * (age + 1) as f32, area.h * share.clamp(0.0, 1.0));
        column.canvas.fill(Rect::new(x, area.bottom() - height, width, height), colour);
    }
}
