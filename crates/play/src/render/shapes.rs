//! Solids as triangles.

use std::f32::consts::{FRAC_PI_2, TAU};

use fairshot::math::{Aim, Position, Quat, Vec3};
use fairshot::world::Pose;
use macroquad::color::Color;
use macroquad::math::{vec2, vec4};
use macroquad::models::{Mesh, Vertex, draw_mesh};

use super::camera::facing;

/// The most vertices in one draw call, within what macroquad allows by default.
const BATCH: usize = 3 * 1600;

/// The distance that is given for an edge that is not drawn, in metres.
const NO_EDGE: f32 = 1000.0;

/// Flat sides around a capsule or a cylinder.
const SIDES: usize = 10;

/// How the shader treats a surface. It travels in the colour's alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Finish {
    /// With a grid, and thin lines on its edges.
    Level = 0,
    /// With a wide band along its edges.
    Framed = 85,
    Plain = 170,
    /// Unlit.
    Bright = 255,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Paint(pub Color, pub Finish);

impl Paint {
    pub const fn plain(colour: Color) -> Self {
        Self(colour, Finish::Plain)
    }

    fn bytes(self) -> [u8; 4] {
        let [red, green, blue, _] = self.0.into();
        [red, green, blue, self.1 as u8]
    }
}

pub(super) fn world(point: Position) -> macroquad::math::Vec3 {
    point.metres().map(|metres| metres as f32).into()
}

/// A pose that is given in another's frame.
pub(crate) fn within(frame: Pose, offset: Vec3, rotation: Quat) -> Pose {
    Pose { position: frame.position + frame.rotation * offset, rotation: frame.rotation * rotation }
}

/// A pose that is moved along its own axes.
pub(crate) fn shifted(frame: Pose, x: f32, y: f32, z: f32) -> Pose {
    within(frame, Vec3::new(x, y, z), Quat::IDENTITY)
}

/// Triangles, in batches that each fit a draw call. Emptying it keeps its memory.
#[derive(Default)]
pub(crate) struct Triangles {
    batches: Vec<Mesh>,
    vertices: usize,
}

impl Triangles {
    pub fn clear(&mut self) {
        self.vertices = 0;
        for batch in &mut self.batches {
            batch.vertices.clear();
            batch.indices.clear();
        }
    }

    pub fn draw(&self) {
        self.batches.iter().take(self.vertices.div_ceil(BATCH)).for_each(draw_mesh);
    }

    pub fn push(&mut self, corners: [Vertex; 3]) {
        let index = self.vertices / BATCH;
        if index == self.batches.len() {
            self.batches.push(Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None });
        }
        let Mesh { vertices, indices, .. } = &mut self.batches[index];
        indices.extend((vertices.len() as u16..).take(3));
        vertices.extend(corners);
        self.vertices += 3;
    }

    /// A flat triangle. `lined` says, for each corner, whether the edge across from it is drawn.
    pub fn facet(&mut self, corners: [Position; 3], lined: [bool; 3], paint: Paint) {
        let area = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let Some(Vec3 { x, y, z }) = area.normalized() else { return };
        let height =
            |at: usize| area.length() / (corners[(at + 1) % 3] - corners[(at + 2) % 3]).length();
        self.push([0, 1, 2].map(|corner| {
            let [first, second, third] = [0, 1, 2].map(|edge| match lined[edge] {
                true if edge == corner => height(edge),
                true => 0.0,
                false => NO_EDGE,
            });
            let (uv, normal) = (vec2(first, second), vec4(x, y, z, third));
            Vertex { position: world(corners[corner]), uv, color: paint.bytes(), normal }
        }));
    }

    pub fn cuboid(&mut self, pose: Pose, half: Vec3, paint: Paint) {
        let axes =
            [Vec3::X * half.x, Vec3::Y * half.y, Vec3::Z * half.z].map(|it| pose.rotation * it);
        for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let [out, across, up] =
                [axes[axis] * side, axes[(axis + 1) % 3] * side, axes[(axis + 2) % 3]];
            for turn in [1.0, -1.0] {
                let corners = [-across - up, across - up, across + up];
                let corners = corners.map(|corner| pose.position + (out + corner * turn));
                self.facet(corners, [true, false, true], paint);
            }
        }
    }

    pub fn capsule(&mut self, [from, to]: [Position; 2], radius: f32, paint: Paint) {
        let length = (to - from).length();
        let rings = [-3, -2, -1, 0, 0, 1, 2, 3].into_iter().zip(0..).map(|(step, index)| {
            let (along, out) = (step as f32 * FRAC_PI_2 / 3.0).sin_cos();
            let centre = if index < 4 { 0.0 } else { length };
            Ring { at: [radius * out, centre + radius * along], normal: [out, along] }
        });
        self.lathe(from, to - from, rings, paint);
    }

    pub fn cylinder(&mut self, [from, to]: [Position; 2], radius: f32, paint: Paint) {
        let length = (to - from).length();
        let rings = [
            ([0.0, 0.0], [0.0, -1.0]),
            ([radius, 0.0], [0.3, -1.0]),
            ([radius, 0.0], [1.0, 0.0]),
            ([radius, length], [1.0, 0.0]),
            ([radius, length], [0.3, 1.0]),
            ([0.0, length], [0.0, 1.0]),
        ];
        self.lathe(
            from,
            to - from,
            rings.into_iter().map(|(at, normal)| Ring { at, normal }),
            paint,
        );
    }

    /// A smooth surface through rings around an axis.
    fn lathe(
        &mut self,
        from: Position,
        axis: Vec3,
        rings: impl Iterator<Item = Ring>,
        paint: Paint,
    ) {
        let (turn, origin) = (facing(Aim::along(axis)), world(from));
        let spokes: [Vec3; SIDES] = std::array::from_fn(|side| {
            let (sin, cos) = (side as f32 * TAU / SIDES as f32).sin_cos();
            turn * Vec3::new(cos, sin, 0.0)
        });
        let axis = turn * -Vec3::Z;
        let mut last = None;
        for ring in rings {
            let vertices = spokes.map(|spoke| {
                let [place, Vec3 { x, y, z }] =
                    [ring.at, ring.normal].map(|[out, along]| spoke * out + axis * along);
                Vertex {
                    position: origin + macroquad::math::Vec3::from_array(place.into()),
                    uv: vec2(NO_EDGE, NO_EDGE),
                    color: paint.bytes(),
                    normal: vec4(x, y, z, NO_EDGE),
                }
            });
            let Some(last) = last.replace(vertices) else { continue };
            for (side, next) in (0..SIDES).map(|side| (side, (side + 1) % SIDES)) {
                self.push([last[side], last[next], vertices[next]]);
                self.push([last[side], vertices[next], vertices[side]]);
            }
        }
    }
}

/// A circle about an axis. Each pair is outwards, and then along the axis.
struct Ring {
    at: [f32; 2],
    normal: [f32; 2],
}
