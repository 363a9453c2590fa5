//! Draws height, drift and speed against range.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::rows::Row;

const SIZE: (u32, u32) = (900, 760);
const FONT: &str = "sans-serif";
const CURVE: RGBColor = RGBColor(31, 104, 180);
const GRID: RGBColor = RGBColor(226, 228, 232);
/// The least margin around a curve, in its own unit, so that a flat one still has an axis.
const LEAST_MARGIN: f64 = 0.02;

pub(super) fn svg(title: &str, rows: &[Row]) -> Result<String> {
    let curve = |value: fn(&Row) -> f64| rows.iter().map(|row| (row.range, value(row))).collect();
    let curves: [(&str, Vec<_>); 3] = [
        ("height (m)", curve(|row| row.height)),
        ("drift (m)", curve(|row| row.drift)),
        ("speed (m/s)", curve(|row| row.speed)),
    ];
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        page.fill(&WHITE)?;
        let body = page.margin(12, 4, 4, 24).titled(title, (FONT, 24))?;
        for (panel, (label, points)) in body.split_evenly((curves.len(), 1)).iter().zip(curves) {
            draw_panel(panel, label, points)?;
        }
        page.present()?;
    }
    Ok(svg)
}

fn draw_panel(
    panel: &DrawingArea<SVGBackend, Shift>,
    label: &str,
    points: Vec<(f64, f64)>,
) -> Result<()> {
    let values = points.iter().map(|&(_, value)| value);
    let lowest = values.clone().fold(f64::INFINITY, f64::min);
    let highest = values.fold(f64::NEG_INFINITY, f64::max);
    let margin = ((highest - lowest) * 0.08).max(LEAST_MARGIN);
    let last_range = points.last().map_or(1.0, |&(range, _)| range);

    let mut chart = ChartBuilder::on(panel)
        .margin(8)
        .x_label_area_size(42)
        .y_label_area_size(76)
        .build_cartesian_2d(0.0..last_range, lowest - margin..highest + margin)?;
    let tidy = |value: &f64| ((value * 1e6).round() / 1e6 + 0.0).to_string();
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(GRID)
        .label_style((FONT, 16))
        .y_labels(7)
        .x_label_formatter(&tidy)
        .y_label_formatter(&tidy)
        .x_desc("range (m)")
        .y_desc(label)
        .draw()?;
    chart.draw_series(LineSeries::new(points, CURVE.stroke_width(2)))?;
    Ok(())
}
