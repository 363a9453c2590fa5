//! Controls that are laid out down a column, and drawn and used in one call.

use macroquad::color::Color;
use macroquad::input::{MouseButton, is_mouse_button_down, is_mouse_button_pressed};
use macroquad::math::{Rect, Vec2, vec2};

use super::{Align, Canvas};
use crate::render::palette::{FAINT, SEEN, TEXT, WELL};

pub(super) const SMALL: f32 = 12.0;
const ROW: f32 = 22.0;
const GAP: f32 = 4.0;
const LABEL: f32 = 88.0;

pub(super) struct Column<'a> {
    pub canvas: &'a Canvas,
    /// What is left of it.
    pub area: Rect,
    /// Where the mouse is, unless it is turning the player.
    pub pointer: Option<Vec2>,
    /// Where the drag that is going on began.
    pub drag: Option<Vec2>,
}

impl Column<'_> {
    pub fn row(&mut self, height: f32) -> Rect {
        let row = Rect { h: height, ..self.area };
        self.area.y += height + GAP;
        row
    }

    pub fn heading(&mut self, title: &str, note: &str) {
        let row = self.row(18.0);
        let y = row.center().y + 2.0;
        self.canvas.text(title, vec2(row.x, y), SMALL, Align::Left, TEXT);
        self.canvas.text(note, vec2(row.right(), y), SMALL, Align::Right, FAINT);
    }

    /// Says whether it was clicked.
    pub fn button(&self, area: Rect, label: &str, size: f32, lit: Option<Color>) -> bool {
        let is_under = self.pointer.is_some_and(|pointer| area.contains(pointer));
        self.canvas.fill(area, lit.map_or(WELL, |colour| colour.with_alpha(0.5)));
        if is_under {
            self.canvas.fill(area, WELL);
        }
        let colour = if lit.is_some() { TEXT } else { FAINT };
        self.canvas.text(label, area.center(), size, Align::Centre, colour);
        is_under && is_mouse_button_pressed(MouseButton::Left)
    }

    /// A row of options, each as wide as its name needs.
    pub fn choice<T: Copy + PartialEq>(
        &mut self,
        label: &str,
        value: &mut T,
        options: &[(&str, T)],
    ) {
        let row = self.labelled(label);
        for ((name, option), area) in options.iter().zip(split(row, options)) {
            if self.button(area, name, SMALL, (option == value).then_some(SEEN)) {
                *value = *option;
            }
        }
    }

    pub fn toggles(&mut self, toggles: &mut [(&str, &mut bool)]) {
        let areas = split(self.row(ROW), toggles);
        for ((name, is_on), area) in toggles.iter_mut().zip(areas) {
            **is_on ^= self.button(area, name, SMALL, is_on.then_some(SEEN));
        }
    }

    /// From 0 to `most`, in a hundred steps.
    pub fn slider(&mut self, label: &str, value: &mut f64, most: f64, unit: &str) {
        let track = self.labelled(label);
        if let Some((pointer, start)) = self.pointer.zip(self.drag)
            && track.contains(start)
        {
            let share = ((pointer.x - track.x) / track.w).clamp(0.0, 1.0);
            *value = (100.0 * f64::from(share)).round() * most / 100.0;
        }
        let filled = track.w * (*value / most).min(1.0) as f32;
        self.canvas.fill(track, WELL);
        self.canvas.fill(Rect { w: filled, ..track }, SEEN.with_alpha(0.4));
        self.canvas.fill(Rect { x: track.x + filled - 1.5, w: 3.0, ..track }, SEEN);
        let end = vec2(track.right() - 6.0, track.center().y);
        self.canvas.text(&format!("{value}{unit}"), end, SMALL, Align::Right, TEXT);
    }

    /// Writes a label, and gives the rest of its row. With no label, that is all of it.
    fn labelled(&mut self, label: &str) -> Rect {
        let row = self.row(ROW);
        self.canvas.text(label, vec2(row.x, row.center().y), SMALL, Align::Left, FAINT);
        let indent = if label.is_empty() { 0.0 } else { LABEL };
        Rect { x: row.x + indent, w: row.w - indent, ..row }
    }
}

/// Where the drag that is going on began, given where it did a frame ago.
pub(super) fn follow_drag(drag: Option<Vec2>, pointer: Option<Vec2>) -> Option<Vec2> {
    if is_mouse_button_pressed(MouseButton::Left) {
        return pointer;
    }
    drag.filter(|_| is_mouse_button_down(MouseButton::Left))
}

fn split<T>(row: Rect, options: &[(&str, T)]) -> Vec<Rect> {
    let weights = || options.iter().map(|(name, _)| name.len() as f32 + 3.0);
    let unit = (row.w + 2.0) / weights().sum::<f32>();
    let mut x = row.x;
    let cell = |weight: f32| {
        x += weight * unit;
        Rect { x: x - weight * unit, w: weight * unit - 2.0, ..row }
    };
    weights().map(cell).collect()
}
