//! Drawing, from plain inputs: a level, a list of things and a camera.
//!
//! Nothing here knows of a client, so it draws a recorded state as well as a live one.

mod camera;
mod effects;
mod facets;
mod figures;
mod glow;
mod materials;
pub(crate) mod palette;
mod scenery;
mod shadow;
mod shapes;
mod sketch;

use std::sync::Arc;

pub use camera::Camera;
pub use effects::Effects;
use fairshot::level::Level;
use fairshot::math::{Quat, Vec3};
use fairshot::world::Pose;
use macroquad::camera::{set_camera, set_default_camera};
use macroquad::color::BLACK;
use macroquad::material::{gl_use_default_material, gl_use_material};
use macroquad::window::{clear_background, screen_height};
use materials::Materials;
pub use palette::player_colour;
use scenery::Scenery;
use shadow::ShadowMap;
use shapes::{Paint, Triangles, world};
pub use sketch::{Pen, Sketch};

use crate::PlayError;

/// Draws frames. It can be made only while a [window](crate::open_window) is open.
pub struct Renderer {
    materials: Materials,
    scenery: Option<Scenery>,
    /// Drawn again only when the camera has gone far.
    level_shadow: ShadowMap,
    /// Drawn on every frame.
    thing_shadow: ShadowMap,
    scratch: Triangles,
}

impl Renderer {
    /// Compiles its shaders.
    pub fn new() -> Result<Self, PlayError> {
        Ok(Self {
            materials: Materials::new()?,
            scenery: None,
            level_shadow: ShadowMap::new(2048, 64.0),
            thing_shadow: ShadowMap::new(1024, 24.0),
            scratch: Triangles::default(),
        })
    }

    /// Fills the window, and leaves it ready for flat drawing on top.
    pub fn draw(&mut self, level: &Arc<Level>, sketch: &Sketch, camera: &Camera) {
        let Self { materials, level_shadow, thing_shadow, scratch, .. } = self;
        self.scenery.take_if(|scenery| !scenery.is_of(level));
        let scenery = self.scenery.get_or_insert_with(|| Scenery::new(level.clone()));
        let has_changed = scenery.build_around(camera.eye);

        gl_use_material(&materials.depth);
        if has_changed || !level_shadow.is_near(camera.eye) {
            level_shadow.begin(camera.eye);
            scenery.draw(camera.eye, |centre, radius| level_shadow.covers(centre, radius));
        }
        thing_shadow.begin(camera.eye + camera.aim.direction().flat() * 16.0);
        sketch.solids.draw();

        set_camera(&camera.lens());
        clear_background(BLACK);
        let pixel = 2.0 * (0.5 * camera.field_of_view).tan() / screen_height();
        materials.prepare(world(camera.eye), pixel, scenery.range(), [level_shadow, thing_shadow]);
        gl_use_material(&materials.solid);
        sketch.held.draw();
        sketch.solids.draw();
        scenery.draw(camera.eye, camera.frustum());

        gl_use_material(&materials.sky);
        scratch.clear();
        let around = Pose { position: camera.eye, rotation: Quat::IDENTITY };
        scratch.cuboid(around, Vec3::splat(0.55 * Camera::FAR), Paint::plain(BLACK));
        scratch.draw();

        for (material, glows) in
            [(&materials.glow, &sketch.glows), (&materials.xray, &sketch.xrays)]
        {
            gl_use_material(material);
            scratch.clear();
            glow::face_camera(glows, camera.eye, pixel, scratch);
            scratch.draw();
        }
        gl_use_default_material();
        set_default_camera();
    }
}
