//! What is seen through: lines, puffs and veils.

use fairshot::math::{Position, Vec3};
use macroquad::color::Color;
use macroquad::math::{vec2, vec4};
use macroquad::models::Vertex;

use super::shapes::{Triangles, world};

/// Half the least width of a line, in pixels.
const THINNEST: f32 = 1.3;

#[derive(Clone, Copy)]
pub(super) enum Glow {
    /// Its ends, and half its width.
    Line([Position; 2], f32),
    /// A line of this many pixels, which is drawn over all that came before it.
    Stroke([Position; 2], f32),
    /// Its centre and radius.
    Puff(Position, f32),
    Veil([Position; 3]),
}

/// Turns each glow to the eye, the furthest first. `pixel` is a pixel's width one metre away.
pub(super) fn face_camera(glows: &[(Glow, Color)], eye: Position, pixel: f32, out: &mut Triangles) {
    let range = |glow: &Glow| match *glow {
        Glow::Line([from, to], _) => ((from - eye) + (to - eye)).length() / 2.0,
        Glow::Stroke(..) => 0.0,
        Glow::Puff(centre, _) | Glow::Veil([centre, ..]) => (centre - eye).length(),
    };
    let mut sorted: Vec<_> = glows.iter().map(|it| (range(&it.0), it)).collect();
    sorted.sort_by(|one, other| other.0.total_cmp(&one.0));

    for (_, &(glow, colour)) in sorted {
        let vertex = |point: Position, [u, v]: [f32; 2], core: f32| Vertex {
            position: world(point),
            uv: vec2(u, v),
            color: colour.into(),
            normal: vec4(0.0, 0.0, 0.0, core),
        };
        let ribbon = |ends: [Position; 2], half_width: f32, half_pixels: f32| {
            let across =
                (ends[1] - ends[0]).cross(ends[0] - eye).normalized().unwrap_or(Vec3::ZERO);
            [(0, -1.0), (0, 1.0), (1, 1.0), (1, -1.0)].map(|(end, side)| {
                let half_width = half_width.max(half_pixels * pixel * (ends[end] - eye).length());
                vertex(ends[end] + across * (side * half_width), [0.0, side], 0.4)
            })
        };
        let [first, second, third, fourth] = match glow {
            Glow::Line(ends, half_width) => ribbon(ends, half_width, THINNEST),
            Glow::Stroke(ends, pixels) => ribbon(ends, 0.0, 0.5 * pixels),
            Glow::Puff(centre, radius) => {
                let Some(away) = (centre - eye).normalized() else { continue };
                let right = away.cross(Vec3::Y).normalized().unwrap_or(Vec3::X);
                let up = right.cross(away);
                [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                    .map(|[u, v]| vertex(centre + (right * u + up * v) * radius, [u, v], 0.15))
            }
            Glow::Veil(corners) => {
                out.push(corners.map(|corner| vertex(corner, [0.0; 2], 0.5)));
                continue;
            }
        };
        out.push([first, second, third]);
        out.push([first, third, fourth]);
    }
}
