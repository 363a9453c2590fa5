//! One frame in the window: keys, a step, the world, and what is written over it.

use std::time::Duration;

use fairshot::client::Client;
use fairshot::combat::Arms;
use fairshot::math::{Position, Vec3};
use fairshot::world::Entity;
use macroquad::input::{
    KeyCode as Key, MouseButton, is_key_pressed, is_mouse_button_pressed, is_quit_requested,
    prevent_quit,
};

use crate::feedback::freshness;
use crate::hands::own;
use crate::input::Input;
use crate::render::{Camera, Renderer, Sketch};
use crate::ui::{Canvas, Panel, hud};
use crate::{Play, PlayError};

/// How much the right button enlarges the view.
const ZOOM: f32 = 3.0;

/// Seconds that the view reels for when the breaker has tripped.
pub(crate) const STAGGER: f64 = 0.5;

/// Where the dead look from, above their feet, in metres.
const FALLEN: f32 = 0.4;

/// Shows a [`Play`] and steers it. It can be made only while a [window](crate::open_window) is open.
pub struct Screen {
    renderer: Renderer,
    sketch: Sketch,
    canvas: Canvas,
    panel: Panel,
    input: Input,
    is_bare: bool,
}

impl Screen {
    /// Loads its shaders and its font.
    pub fn new() -> Result<Self, PlayError> {
        // So that the caller's loop ends, and a server is told that the player has left.
        prevent_quit();
        let (sketch, panel, input, is_bare) = Default::default();
        Ok(Self {
            renderer: Renderer::new()?,
            canvas: Canvas::new()?,
            sketch,
            panel,
            input,
            is_bare,
        })
    }

    /// Reads the keys and the mouse, steps the match to `now` on any steady clock, and draws it.
    /// False once the player has closed the window.
    pub fn frame(&mut self, play: &mut Play, now: Duration) -> bool {
        self.read_switches(play);
        let magnification = if self.input.is_zooming() { ZOOM } else { 1.0 };
        play.step_with(now, &self.input.intent(magnification));

        let client = play.connection.client();
        match client.and_then(|client| Some((client, eye(client)?))) {
            Some(_) if self.draw_killcam(play) => {}
            Some((client, eye)) => {
                self.draw_world(play, client, eye, magnification);
                hud::draw(&self.canvas, play, client, !self.is_bare);
                self.use_panel(play);
            }
            None => self.wait(play),
        }
        !is_quit_requested()
    }

    fn read_switches(&mut self, play: &mut Play) {
        self.is_bare ^= is_key_pressed(Key::K);
        play.overlays.shows_ghosts ^= is_key_pressed(Key::G);
        play.overlays.shows_hitboxes ^= is_key_pressed(Key::B);
        play.overlays.shows_projectiles ^= is_key_pressed(Key::P);
        if is_key_pressed(Key::H) {
            play.switch(|netcode| netcode.toggle_help());
        }
        if is_key_pressed(Key::N) {
            play.restart();
        }
    }

    fn draw_world(&mut self, play: &Play, client: &Client, eye: Position, magnification: f32) {
        let Some(level) = play.connection.level() else { return };
        let (view, me, now) = (client.view(), own(client), play.seconds());
        // The aim is this frame's own, and has waited for no tick.
        let mut camera = Camera::new(eye, play.hands.aim);
        camera.field_of_view = 2.0 * ((0.5 * camera.field_of_view).tan() / magnification).atan();
        let reeling = freshness(play.feedback.staggered_at, now, STAGGER);
        camera.roll = 0.12 * reeling * (11.0 * (1.0 - reeling)).cos();

        let sketch = &mut self.sketch;
        sketch.clear();
        sketch.state(view, level, me.map(Entity::id));
        client.projectiles().for_each(|projectile| sketch.projectile(&projectile, view.rules()));
        play.feedback.effects.sketch(sketch);
        let weapon = client.weapon().and_then(|id| view.rules().settings().weapons.get(id));
        if let Some((weapon, arms)) = weapon.zip(me.and_then(Entity::get::<Arms>))
            && magnification == 1.0
        {
            let lowered = f32::from(arms.is_reloading(client.predicted().tick()));
            sketch.held_weapon(&camera, weapon, lowered, freshness(play.hands.fired_at, now, 0.12));
        }
        if let Some(truth) = play.connection.truth() {
            play.overlays.sketch(client, truth, level, now, sketch);
        }
        self.renderer.draw(level, sketch, &camera);
    }

    /// Says whether there was one to draw. It makes way for the panel when the mouse is let go.
    fn draw_killcam(&mut self, play: &Play) -> bool {
        let Self { sketch, renderer, canvas, input, .. } = self;
        let level = play.connection.level().filter(|_| input.is_captured);
        level.is_some_and(|level| play.killcam.draw(level, sketch, renderer, canvas))
    }

    fn use_panel(&mut self, play: &mut Play) {
        let has_pointer = !self.input.is_captured;
        let is_shown = has_pointer || !self.is_bare;
        let is_pointed_at = is_shown && self.panel.draw(&self.canvas, play, has_pointer);
        if has_pointer {
            hud::invitation(&self.canvas);
            if !is_pointed_at && is_mouse_button_pressed(MouseButton::Left) {
                self.input.capture(true);
            }
        }
    }

    fn wait(&mut self, play: &mut Play) {
        match play.connection.failure() {
            Some(reason) => hud::announcement(&self.canvas, "Not connected", reason),
            None => hud::announcement(&self.canvas, "Joining", "waiting for the server"),
        }
        if play.connection.failure().is_none() {
            // The panel's own link may be what keeps the player out.
            self.panel.draw(&self.canvas, play, !self.input.is_captured);
        } else if self.input.is_captured {
            self.input.capture(false);
        }
    }
}

fn eye(client: &Client) -> Option<Position> {
    let me = own(client)?;
    let is_dead = me.get::<fairshot::motion::Character>().is_some_and(|it| !it.alive);
    let fallen = client.view().pose(me.id()).map(|pose| pose.position + Vec3::Y * FALLEN);
    if is_dead { fallen } else { client.view().eye(me.id()) }
}
