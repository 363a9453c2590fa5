//! The keys and the mouse.

use macroquad::input::{
    KeyCode as Key, MouseButton, is_key_down, is_key_pressed, is_mouse_button_down,
    is_mouse_button_pressed, mouse_position, mouse_wheel, set_cursor_grab, show_mouse,
};
use macroquad::math::Vec2;
use macroquad::window::screen_dpi_scale;

use crate::hands::Intent;

/// Radians for each count of the mouse, in the range that players of shooters choose.
const SENSITIVITY: f32 = 0.0011;

const SLOTS: [Key; 8] =
    [Key::Key1, Key::Key2, Key::Key3, Key::Key4, Key::Key5, Key::Key6, Key::Key7, Key::Key8];

/// The keys, as the player is shown them. The panel shows its own.
pub(crate) const LEGEND: [(&str, &str); 11] = [
    ("W A S D", "move, drive"),
    ("Space", "jump, brake"),
    ("Shift", "sprint"),
    ("C", "crouch"),
    ("E", "get in or out"),
    ("Mouse", "fire, zoom"),
    ("1-8 R", "weapons, reload"),
    ("H", "help off and on"),
    ("Tab", "use the panel"),
    ("N", "new match"),
    ("K", "hide keys, panel"),
];

#[derive(Default)]
pub(crate) struct Input {
    /// Whether the mouse turns the player, or else points at the panel.
    pub is_captured: bool,
    pointer: Option<Vec2>,
    /// The click that captures the mouse is not a shot.
    is_armed: bool,
}

impl Input {
    pub fn capture(&mut self, captured: bool) {
        *self = Self { is_captured: captured, ..Self::default() };
        set_cursor_grab(captured);
        show_mouse(!captured);
    }

    pub fn is_zooming(&self) -> bool {
        self.is_captured && is_mouse_button_down(MouseButton::Right)
    }

    /// `magnification` slows the mouse as much as it enlarges the view.
    pub fn intent(&mut self, magnification: f32) -> Intent {
        if is_key_pressed(Key::Tab) || self.is_captured && is_key_pressed(Key::Escape) {
            self.capture(!self.is_captured);
        }
        // A press that is over within one slow frame still counts.
        let held = |key| is_key_down(key) || is_key_pressed(key);
        let axis = |more, less| f32::from(held(more)) - f32::from(held(less));
        let mut intent = Intent {
            reload: is_key_pressed(Key::R),
            slot: SLOTS.into_iter().position(is_key_pressed),
            cycle: isize::from(mouse_wheel().1 < 0.0) - isize::from(mouse_wheel().1 > 0.0),
            ..Intent::default()
        };
        let controls = &mut intent.controls;
        (controls.forward, controls.right) = (axis(Key::W, Key::S), axis(Key::D, Key::A));
        (controls.jump, controls.crouch) = (held(Key::Space), held(Key::C));
        (controls.sprint, controls.interact) = (held(Key::LeftShift), held(Key::E));

        if self.is_captured {
            let pointer = Vec2::from(mouse_position()) * screen_dpi_scale();
            let motion = pointer - self.pointer.replace(pointer).unwrap_or(pointer);
            intent.turn = (motion * -SENSITIVITY / magnification).into();
            let is_clicked = is_mouse_button_pressed(MouseButton::Left);
            self.is_armed |= is_clicked;
            intent.trigger = is_clicked || self.is_armed && is_mouse_button_down(MouseButton::Left);
        }
        intent
    }
}
