use macroquad::color::Color;
use macroquad::input::mouse_position;
use macroquad::math::{Rect, Vec2, vec2};
use macroquad::shapes::{draw_line, draw_rectangle};
use macroquad::text::{Font, TextParams, draw_text_ex, load_ttf_font_from_bytes};
use macroquad::window::{screen_height, screen_width};

use crate::PlayError;

/// The least that the canvas measures, whatever the window does.
const LEAST: Vec2 = vec2(1100.0, 720.0);

/// The width of every letter, as a share of the font's size.
const ADVANCE: f32 = 0.602;

/// Which part of a text is at its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Centre,
    /// Its end.
    Right,
}

/// Flat drawing, in units that scale with the window: it is at least 1,100 by 720 of them.
pub struct Canvas(Font);

impl Canvas {
    /// Loads its font. A [window](crate::open_window) must be open.
    pub fn new() -> Result<Self, PlayError> {
        let font = load_ttf_font_from_bytes(epaint_default_fonts::HACK_REGULAR);
        font.map(Self).map_err(|cause| PlayError::Graphics(cause.to_string()))
    }

    /// Its width and height.
    pub fn size(&self) -> Vec2 {
        vec2(screen_width(), screen_height()) / scale()
    }

    /// Where the mouse is.
    pub fn pointer(&self) -> Vec2 {
        Vec2::from(mouse_position()) / scale()
    }

    /// Fills a rectangle.
    pub fn fill(&self, area: Rect, colour: Color) {
        let [low, high] =
            [area.point(), area.point() + area.size()].map(|it| (it * scale()).round());
        draw_rectangle(low.x, low.y, high.x - low.x, high.y - low.y, colour);
    }

    /// Draws a line.
    pub fn line(&self, from: Vec2, to: Vec2, width: f32, colour: Color) {
        let [from, to] = [from, to].map(|end| end * scale());
        draw_line(from.x, from.y, to.x, to.y, (width * scale()).max(1.0), colour);
    }

    /// Writes one line, with the middle of its height at `at`, and gives its width.
    pub fn text(&self, text: &str, at: Vec2, size: f32, align: Align, colour: Color) -> f32 {
        let pixels = (size * scale()).round().max(1.0);
        let width = text.chars().count() as f32 * ADVANCE * pixels;
        let start = at * scale() + vec2(-0.5 * f32::from(align as u8) * width, 0.36 * pixels);
        // A shadow keeps it legible on a bright sky.
        for (offset, color) in [(1.0, Color::new(0.0, 0.0, 0.0, 0.6 * colour.a)), (0.0, colour)] {
            let (font, font_size) = (Some(&self.0), pixels as u16);
            let params = TextParams { font, font_size, color, ..TextParams::default() };
            draw_text_ex(text, start.x.round() + offset, start.y.round() + offset, params);
        }
        width / scale()
    }

    /// Writes centred lines of up to `width`, from `at` down, each on a strip of `backing`.
    pub fn paragraph(
        &self,
        text: &str,
        at: Vec2,
        size: f32,
        width: f32,
        [colour, backing]: [Color; 2],
    ) {
        let columns = (width / (ADVANCE * size)) as usize;
        let mut lines = Vec::<String>::new();
        for word in text.split_whitespace() {
            match lines.last_mut().filter(|line| line.len() + word.len() < columns) {
                Some(line) => line.extend([" ", word]),
                None => lines.push(word.to_owned()),
            }
        }
        for (row, line) in lines.iter().enumerate() {
            let middle = at + Vec2::Y * (1.6 * size * row as f32);
            let strip = vec2((line.chars().count() + 3) as f32 * ADVANCE, 1.6) * size;
            let corner = middle - 0.5 * strip;
            self.fill(Rect::new(corner.x, corner.y, strip.x, strip.y), backing);
            self.text(line, middle, size, Align::Centre, colour);
        }
    }
}

fn scale() -> f32 {
    (vec2(screen_width(), screen_height()) / LEAST).min_element().max(0.01)
}
