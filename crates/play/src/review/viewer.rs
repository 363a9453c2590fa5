//! One frame of a replay in the window: keys, a step, the world, and what is written over it.

use std::time::Duration;

use fairshot::combat::Arms;
use fairshot::math::Vec3;
use fairshot::replay::{Replay, ReplayError};
use macroquad::input::{
    KeyCode as Key, MouseButton, is_key_down, is_key_pressed, is_mouse_button_down,
    is_quit_requested, prevent_quit,
};
use macroquad::math::Vec2;

use super::dashboard::Dashboard;
use super::inquiry::Witness;
use super::theatre::{Request, Theatre};
use crate::PlayError;
use crate::render::{Renderer, Sketch};
use crate::ui::Canvas;

/// A replay waits for the rest of any longer gap between frames.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

/// Seconds that an arrow key skips.
const SKIP: f64 = 5.0;

/// Of the free camera, in metres a second, and how many times that with Shift held.
const FLYING_SPEED: f32 = 10.0;
const HASTE: f32 = 8.0;

/// Radians for each unit of the canvas that the mouse is dragged.
const SENSITIVITY: f32 = 0.005;

/// Plays a [`Replay`]. It can be made only while a [window](crate::open_window) is open.
pub struct Viewer {
    theatre: Theatre,
    renderer: Renderer,
    sketch: Sketch,
    canvas: Canvas,
    dashboard: Dashboard,
    /// Where the mouse was on the last frame, if it was turning the camera.
    dragged_from: Option<Vec2>,
    drawn_at: Option<Duration>,
}

impl Viewer {
    /// Starts to play from the beginning, or else holds on the shot with this number.
    pub fn new(replay: Replay, shot: Option<usize>) -> Result<Self, PlayError> {
        prevent_quit();
        let mut theatre = Theatre::new(replay)?;
        shot.map(Request::Examine).into_iter().try_for_each(|it| theatre.handle(it))?;
        let (sketch, dashboard, dragged_from, drawn_at) = Default::default();
        let (renderer, canvas) = (Renderer::new()?, Canvas::new()?);
        Ok(Self { theatre, renderer, sketch, canvas, dashboard, dragged_from, drawn_at })
    }

    /// Reads the keys and the mouse, plays up to `now` on any steady clock, and draws.
    /// False once the user has closed the window.
    pub fn frame(&mut self, now: Duration) -> Result<bool, ReplayError> {
        let elapsed =
            now.saturating_sub(self.drawn_at.replace(now).unwrap_or(now)).min(LONGEST_FRAME);
        let motion = [flight(elapsed.as_secs_f32()), self.drag()].into_iter().flatten();
        for request in presses(self.theatre.time).chain(motion) {
            self.theatre.handle(request)?;
        }
        self.theatre.advance(elapsed.as_secs_f64())?;
        self.draw_world();
        if let Some(request) = self.dashboard.draw(&self.canvas, &self.theatre) {
            self.theatre.handle(request)?;
        }
        Ok(!is_quit_requested())
    }

    fn drag(&mut self) -> Option<Request> {
        let pointer = is_mouse_button_down(MouseButton::Right).then(|| self.canvas.pointer());
        let before = std::mem::replace(&mut self.dragged_from, pointer)?;
        Some(Request::Turn(((pointer? - before) * -SENSITIVITY).into()))
    }

    fn draw_world(&mut self) {
        let Self { theatre, sketch, .. } = self;
        let (state, level) = (theatre.replay.state(), theatre.replay.level());
        let (camera, viewer) = theatre.viewpoint();
        sketch.clear();
        sketch.state(state, level, viewer);
        state.projectiles().for_each(|projectile| sketch.projectile(&projectile, state.rules()));
        theatre.effects.sketch(sketch);
        let living = viewer.and_then(|id| state.entity(id)).filter(|it| it.capsule().is_some());
        let held =
            living.and_then(|it| state.rules().settings().weapons.get(it.get::<Arms>()?.weapon()?));
        match (&theatre.inquiry, held) {
            (Some((_, inquiry)), _) => inquiry.sketch(sketch),
            (None, Some(weapon)) => sketch.held_weapon(&camera, weapon, 0.0, 0.0),
            (None, None) => {}
        }
        self.renderer.draw(level, sketch, &camera);
    }
}

/// The keys, as the user is shown them.
pub(super) const LEGEND: [(&str, &str); 12] = [
    ("Space", "play, pause"),
    ("← →", "5 s back, on"),
    (", .", "one tick"),
    ("↑ ↓", "faster, slower"),
    ("Q E", "another player"),
    ("F", "free camera"),
    ("WASD R C", "fly"),
    ("R. mouse", "turn, orbit"),
    ("B N M", "shots, misses"),
    ("1 2 3", "saw, tested, was"),
    ("Esc", "leave the shot"),
    ("K", "hide panels"),
];

fn presses(time: f64) -> impl Iterator<Item = Request> {
    let keys = [
        (Key::Space, Request::TogglePause),
        (Key::Left, Request::Seek(time - SKIP)),
        (Key::Right, Request::Seek(time + SKIP)),
        (Key::Home, Request::Seek(0.0)),
        (Key::End, Request::Seek(f64::INFINITY)),
        (Key::Comma, Request::Step(-1)),
        (Key::Period, Request::Step(1)),
        (Key::Up, Request::ScaleSpeed(2.0)),
        (Key::Down, Request::ScaleSpeed(0.5)),
        (Key::Q, Request::CyclePlayer(-1)),
        (Key::E, Request::CyclePlayer(1)),
        (Key::F, Request::ToggleFreeCamera),
        (Key::B, Request::PreviousShot),
        (Key::N, Request::NextShot),
        (Key::M, Request::NextMiss),
        (Key::Key1, Request::Call(Witness::Shooter)),
        (Key::Key2, Request::Call(Witness::Server)),
        (Key::Key3, Request::Call(Witness::Reality)),
        (Key::Escape, Request::Dismiss),
    ];
    keys.into_iter().filter(|(key, _)| is_key_pressed(*key)).map(|(_, request)| request)
}

fn flight(seconds: f32) -> Option<Request> {
    let axis = |more, less| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
    let way = Vec3::new(axis(Key::D, Key::A), axis(Key::R, Key::C), axis(Key::W, Key::S));
    let speed = FLYING_SPEED * if is_key_down(Key::LeftShift) { HASTE } else { 1.0 };
    Some(Request::Fly(way.normalized()? * speed * seconds))
}
