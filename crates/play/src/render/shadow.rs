use fairshot::math::Position;
use macroquad::camera::set_camera;
use macroquad::color::WHITE;
use macroquad::math::{Mat4, Vec3, vec3};
use macroquad::texture::{
    FilterMode, RenderTarget, RenderTargetParams, Texture2D, render_target_ex,
};
use macroquad::window::clear_background;

use super::camera::Lens;
use super::shapes::world;

/// Towards the sun. No two faces of a box get the same light from it.
pub(super) const SUN: Vec3 = vec3(-0.36, 0.8, 0.48);

/// How far a shadow is cast, each way from the middle of a map, in metres.
const DEPTH: f32 = 100.0;

/// What the sun sees of a square of the world.
pub(super) struct ShadowMap {
    target: RenderTarget,
    pub texels: f32,
    /// From its middle to its side, in metres.
    pub reach: f32,
    centre: Position,
    pub matrix: Mat4,
}

impl ShadowMap {
    pub fn new(texels: u32, reach: f32) -> Self {
        let with_depth = RenderTargetParams { sample_count: 1, depth: true };
        let target = render_target_ex(texels, texels, with_depth);
        target.texture.set_filter(FilterMode::Nearest);
        let (centre, matrix) = Default::default();
        Self { target, texels: texels as f32, reach, centre, matrix }
    }

    /// Empties it, and sends what is drawn next into it.
    pub fn begin(&mut self, centre: Position) {
        let view = Mat4::look_to_rh(Vec3::ZERO, -SUN, Vec3::Y);
        // It moves by whole texels, or the edges of shadows would crawl.
        let texel = 2.0 * self.reach / self.texels;
        let middle = (view.transform_point3(world(centre)) / texel).round() * texel;
        let scale = Mat4::from_scale(vec3(self.reach, self.reach, -DEPTH).recip());
        (self.centre, self.matrix) = (centre, scale * Mat4::from_translation(-middle) * view);
        set_camera(&Lens { matrix: self.matrix, target: Some(self.target.render_pass.clone()) });
        clear_background(WHITE);
    }

    pub fn is_near(&self, eye: Position) -> bool {
        (eye - self.centre).length() < 0.25 * self.reach
    }

    pub fn covers(&self, centre: Position, radius: f32) -> bool {
        let on_map = self.matrix.transform_point3(world(centre)).truncate();
        on_map.abs().max_element() < 1.0 + radius / self.reach
    }

    pub fn texture(&self) -> Texture2D {
        self.target.texture.clone()
    }
}
