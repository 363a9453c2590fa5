//! The shaders, in the GLSL that desktops and browsers share.

use macroquad::material::{Material, MaterialParams, load_material};
use macroquad::math::{Vec3, vec2, vec4};
use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, Comparison, Equation, PipelineParams, ShaderSource,
    UniformDesc, UniformType,
};

use super::shadow::{SUN, ShadowMap};
use crate::PlayError;

const COMMON: &str = include_str!("shaders/common.glsl");
const VERTEX: &str = include_str!("shaders/vertex.glsl");
const GLOW: &str = include_str!("shaders/glow.glsl");

const UNIFORMS: [(&str, UniformType); 6] = [
    ("Eye", UniformType::Float3),
    ("Sun", UniformType::Float3),
    ("Sight", UniformType::Float2),
    ("Texels", UniformType::Float4),
    ("LevelLight", UniformType::Mat4),
    ("ThingLight", UniformType::Mat4),
];
const SHADOWS: [&str; 2] = ["LevelShadow", "ThingShadow"];

pub(super) struct Materials {
    /// Its eye stays at the origin.
    pub depth: Material,
    pub solid: Material,
    pub sky: Material,
    pub glow: Material,
    /// A glow that shows through walls.
    pub xray: Material,
}

impl Materials {
    pub fn new() -> Result<Self, PlayError> {
        let opaque = PipelineParams {
            depth_test: Comparison::LessOrEqual,
            depth_write: true,
            ..PipelineParams::default()
        };
        let over = BlendState::new(
            Equation::Add,
            BlendFactor::Value(BlendValue::SourceAlpha),
            BlendFactor::OneMinusValue(BlendValue::SourceAlpha),
        );
        // The page behind a browser's canvas must not show through.
        let keep = BlendState::new(Equation::Add, BlendFactor::Zero, BlendFactor::One);
        let clear = PipelineParams { color_blend: Some(over), alpha_blend: Some(keep), ..opaque };
        let on_top = PipelineParams { depth_test: Comparison::Always, depth_write: false, ..clear };
        Ok(Self {
            depth: compile(include_str!("shaders/depth.glsl"), opaque)?,
            solid: compile(include_str!("shaders/solid.glsl"), opaque)?,
            sky: compile(include_str!("shaders/sky.glsl"), opaque)?,
            glow: compile(GLOW, clear)?,
            xray: compile(GLOW, on_top)?,
        })
    }

    pub fn prepare(&self, eye: Vec3, pixel: f32, range: f32, [level, things]: [&ShadowMap; 2]) {
        for material in [&self.solid, &self.sky, &self.glow, &self.xray] {
            material.set_uniform("Eye", eye);
            material.set_uniform("Sun", SUN);
        }
        let width = |map: &ShadowMap| 2.0 * map.reach / map.texels;
        let texels = vec4(level.texels, width(level), things.texels, width(things));
        self.solid.set_uniform("Sight", vec2(pixel, range));
        self.solid.set_uniform("Texels", texels);
        self.solid.set_uniform("LevelLight", level.matrix);
        self.solid.set_uniform("ThingLight", things.matrix);
        for (name, map) in SHADOWS.into_iter().zip([level, things]) {
            self.solid.set_texture(name, map.texture());
        }
    }
}

fn compile(fragment: &str, pipeline_params: PipelineParams) -> Result<Material, PlayError> {
    let [vertex, fragment] = &[VERTEX, fragment].map(|own| format!("{COMMON}\n{own}"));
    let params = MaterialParams {
        pipeline_params,
        uniforms: UNIFORMS.map(|(name, kind)| UniformDesc::new(name, kind)).into(),
        textures: SHADOWS.map(str::to_owned).into(),
    };
    load_material(ShaderSource::Glsl { vertex, fragment }, params)
        .map_err(|cause| PlayError::Graphics(cause.to_string()))
}
