//! The plots, as inline SVG. They hold numbers and fixed labels, and never a user's text.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use fairshot_lab::{LagBand, Percentiles};
use maud::{Markup, PreEscaped};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::figures::{count, metres, microseconds};
use super::shots::contested;

const WIDTH: u32 = 480;
const FONT: (&str, u32) = ("sans-serif", 15);

// The same colours as in `style.css`.
const BLUE: RGBColor = RGBColor(31, 104, 180);
const PALE: RGBColor = RGBColor(176, 203, 232);
const AMBER: RGBColor = RGBColor(230, 159, 0);
const RED: RGBColor = RGBColor(200, 55, 45);
const INK: RGBColor = RGBColor(85, 94, 108);
const GRID: RGBColor = RGBColor(232, 234, 238);

/// Where the tiers of correction meet, in metres.
const TIERS: [f64; 2] = [0.1, 1.5];

/// Steps of a logarithmic axis in a factor of ten.
const DECADE: i32 = 1000;

/// The width of a band of [`LagBand`]s, in milliseconds.
const LAG_BAND: i32 = 10;

/// The most bars that have room for a number each.
const LABELLED_BARS: i32 = 11;

struct Bar {
    x: Range<i32>,
    height: f64,
    colour: RGBColor,
    label: String,
}

impl Bar {
    fn new(x: Range<i32>, height: f64, colour: RGBColor) -> Self {
        Self { x, height, colour, label: String::new() }
    }
}

/// A bar chart.
struct Chart<'a> {
    bars: Vec<Bar>,
    /// The first and the last are the ends of the axis.
    x_ticks: Vec<i32>,
    x_label: &'a dyn Fn(i32) -> String,
    x_title: &'a str,
    y_title: &'a str,
    /// Upright lines, with their names.
    marks: Vec<(i32, String)>,
}

pub fn correction_sizes(distances: &[f32]) -> Result<Markup> {
    /// It divides the steps between them, so that no bar lies across a tier.
    const BARS_BETWEEN_TIERS: i32 = 8;

    let [small, medium] = TIERS.map(logarithm);
    let moved = distances.iter().filter(|distance| **distance > 0.0);
    let places = moved.map(|&distance| logarithm(distance.into()));
    let mut bars = histogram(places, small, (medium - small) / BARS_BETWEEN_TIERS);
    for bar in bars.iter_mut().filter(|bar| bar.x.start >= small) {
        bar.colour = if bar.x.start < medium { AMBER } else { RED };
    }
    let chart = Chart {
        x_ticks: ticks(&bars, &[logarithm(0.001), medium], DECADE),
        bars,
        x_label: &|x| metres(antilogarithm(x)),
        x_title: "size of correction",
        y_title: "snapshots",
        marks: TIERS.map(|tier| (logarithm(tier), metres(tier))).into(),
    };
    svg(280, |area| chart.draw(area))
}

pub fn times(samples: &[f32], spread: &Percentiles, noun: &str) -> Result<Markup> {
    // A clock too coarse for a tick reads 0, which has no logarithm.
    let place = |time: f32| logarithm(time.max(0.1).into());
    let bars = histogram(samples.iter().copied().map(place), 0, DECADE / 20);
    let chart = Chart {
        x_ticks: ticks(&bars, &[], DECADE),
        bars,
        x_label: &|x| microseconds(antilogarithm(x)),
        x_title: "real time",
        y_title: noun,
        marks: vec![(place(spread.p99), "99%".to_owned())],
    };
    svg(210, |area| chart.draw(area))
}

pub fn time_in_cover(milliseconds: &[f32], tick_rate: u32) -> Result<Markup> {
    // Times are whole ticks, and a bar for each keeps some from holding two and others one.
    let tick = 1000.0 / tick_rate as f32;
    let edge = |ticks: i32| ((ticks as f32 - 0.5) * tick).round() as i32;
    let mut bars = histogram(milliseconds.iter().map(|time| (time / tick).round() as i32), 0, 1);
    bars.iter_mut().for_each(|bar| bar.x = edge(bar.x.start)..edge(bar.x.end));
    let longest = bars.last().map_or(0, |bar| bar.x.end);
    let chart = Chart {
        x_ticks: ticks(&bars, &[0], if longest > 400 { 200 } else { 50 }),
        bars,
        x_label: &|x| x.to_string(),
        x_title: "time since reaching cover (ms)",
        y_title: "hits",
        marks: Vec::new(),
    };
    svg(200, |area| chart.draw(area))
}

/// Agreement above, and below it the number of hits that each bar stands on.
pub fn agreement_by_lag(bands: &[LagBand]) -> Result<Markup> {
    let bands = || bands.iter().filter(|band| contested(&band.shots) > 0);
    let lags = || bands().map(|band| band.lag_ms as i32);
    let span = lags().max().unwrap_or(0) - lags().min().unwrap_or(0);
    let width = (span / LAG_BAND / LABELLED_BARS + 1) * LAG_BAND;
    let mut merged = BTreeMap::<i32, (u64, u64)>::new();
    for band in bands() {
        let (confirmed, hits) = merged.entry(band.lag_ms as i32 / width * width).or_default();
        (*confirmed, *hits) = (*confirmed + band.shots.confirmed, *hits + contested(&band.shots));
    }

    let (mut shares, mut counts) = (Vec::new(), Vec::new());
    for (lag, (confirmed, hits)) in merged {
        // Rounded down, so that only all of them reads 100.
        let share = (1000 * confirmed / hits) as f64 / 10.0;
        shares.push(Bar { label: share.to_string(), ..Bar::new(lag..lag + width, share, BLUE) });
        counts.push(Bar { label: count(hits), ..Bar::new(lag..lag + width, hits as f64, PALE) });
    }
    let x_ticks = ticks(&shares, &[], width);
    let chart = |bars, x_title, y_title| Chart {
        bars,
        x_ticks: x_ticks.clone(),
        x_label: &|x| x.to_string(),
        x_title,
        y_title,
        marks: Vec::new(),
    };
    svg(280, |area| {
        let (upper, lower) = area.split_vertically(135);
        chart(shares, "", "agreement (%)").draw(&upper)?;
        chart(counts, "shooter's lag (ms)", "seen hits").draw(&lower)
    })
}

fn logarithm(value: f64) -> i32 {
    (value.log10() * f64::from(DECADE)).floor() as i32
}

fn antilogarithm(x: i32) -> f64 {
    10_f64.powi(x / DECADE)
}

/// Counts values into bars of one `width`, of which one starts at `edge`.
fn histogram(values: impl Iterator<Item = i32>, edge: i32, width: i32) -> Vec<Bar> {
    let mut counts = BTreeMap::<i32, f64>::new();
    for value in values {
        *counts.entry(value - (value - edge).rem_euclid(width)).or_default() += 1.0;
    }
    counts.into_iter().map(|(start, count)| Bar::new(start..start + width, count, BLUE)).collect()
}

/// Multiples of `step` that take in every bar, and `also`.
fn ticks(bars: &[Bar], also: &[i32], step: i32) -> Vec<i32> {
    let places = || bars.iter().flat_map(|bar| [bar.x.start, bar.x.end]).chain(also.to_vec());
    let (low, high) = (places().min().unwrap_or(0), places().max().unwrap_or(step));
    (low.div_euclid(step)..=(high + step - 1).div_euclid(step)).map(|index| index * step).collect()
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

fn svg(height: u32, draw: impl FnOnce(&Area) -> Result<()>) -> Result<Markup> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        draw(&area)?;
        area.present()?;
    }
    Ok(PreEscaped(svg))
}

impl Chart<'_> {
    fn draw(self, area: &Area) -> Result<()> {
        /// Room above the tallest bar for its label, as a share of its height.
        const HEADROOM: f64 = 1.22;
        /// A shorter axis would have lines between the whole numbers.
        const LEAST_TOP: f64 = 3.0;

        let top = HEADROOM * self.bars.iter().map(|bar| bar.height).fold(LEAST_TOP, f64::max);
        let x_range = self.x_ticks[0]..self.x_ticks[self.x_ticks.len() - 1];
        let text = TextStyle::from(FONT).color(&INK);
        let mut chart = ChartBuilder::on(area)
            .margin_top(6)
            .margin_bottom(4)
            .margin_right(22)
            .x_label_area_size(if self.x_title.is_empty() { 0 } else { 40 })
            .y_label_area_size(58)
            .build_cartesian_2d(x_range.with_key_points(self.x_ticks.clone()), 0.0..top)?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(INK.mix(0.4))
            .label_style(text.clone())
            .y_labels(5)
            .x_label_formatter(&|x| (self.x_label)(*x))
            .y_label_formatter(&|y| count(*y as u64))
            .x_desc(self.x_title)
            .y_desc(self.y_title)
            .draw()?;

        for Bar { x, height, colour, label } in self.bars {
            let mut bar = Rectangle::new([(x.start, 0.0), (x.end, height)], colour.filled());
            let gap = if label.is_empty() { 0 } else { 5 };
            bar.set_margin(0, 0, gap + 1, gap);
            chart.draw_series([bar])?;
            let above = text.pos(Pos::new(HPos::Center, VPos::Bottom));
            let label = EmptyElement::at((x.start.midpoint(x.end), height))
                + Text::new(label, (0, -1), above);
            chart.draw_series([label])?;
        }
        for (x, name) in self.marks {
            chart.draw_series(DashedLineSeries::new([(x, 0.0), (x, top)], 4, 3, INK.into()))?;
            chart.draw_series([
                EmptyElement::at((x, top)) + Text::new(name, (5, 2), text.clone())
            ])?;
        }
        Ok(())
    }
}
