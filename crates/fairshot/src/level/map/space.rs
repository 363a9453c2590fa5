//! From a map's axes and units to the world's.

use super::syntax::{Brush, Entity};
use crate::geometry::{Hull, HullError};
use crate::level::{LevelError, limits};
use crate::math::{Angle, Position, Vec3};

/// The default character's, in m/s². It is Quake's 800 at 32 units a metre.
pub(super) const GRAVITY: f64 = 25.0;
const QUAKE_GRAVITY: f64 = 800.0;

#[derive(Clone, Copy)]
pub(super) struct Space {
    pub(super) units_per_metre: f64,
}

impl Space {
    /// A map has Z up and Y to the north.
    pub(super) fn metres(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        [x, z, -y].map(|units| units / self.units_per_metre)
    }

    /// The velocity that follows the same arc under our gravity, whatever the scale.
    pub(super) fn velocity(self, units_per_second: [f64; 3]) -> Vec3 {
        let pace = (GRAVITY * self.units_per_metre / QUAKE_GRAVITY).sqrt();
        self.metres(units_per_second).map(|part| (part * pace) as f32).into()
    }

    /// The point that is `rise` units above an entity's origin.
    pub(super) fn above(self, entity: &Entity, rise: f64) -> Result<Position, LevelError> {
        let [x, y, z] = entity.numbers("origin")?.unwrap_or_default();
        limits::within_reach(self.metres([x, y, z + rise]))
            .map_err(|cause| entity.place.error(cause))
    }

    pub(super) fn hull(self, brush: &Brush) -> Result<(Position, Hull), HullError> {
        let planes: Vec<_> = brush
            .faces
            .iter()
            .filter_map(|face| plane(face.points.map(|point| self.metres(point))))
            .collect();
        Hull::from_planes(&planes)
    }
}

/// The outward unit normal and its distance from the origin, unless the points are in a line.
fn plane([a, b, c]: [[f64; 3]; 3]) -> Option<([f64; 3], f64)> {
    let dot = |u: [f64; 3], v: [f64; 3]| u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
    let [u, v] = [a, c].map(|point| [0, 1, 2].map(|axis| point[axis] - b[axis]));
    let cross = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| u[i] * v[j] - u[j] * v[i]);
    let length = dot(cross, cross).sqrt();
    let normal = cross.map(|part| part / length);
    length.is_normal().then(|| (normal, dot(normal, b)))
}

/// Pitch, positive down, and yaw, anticlockwise from +X, in degrees.
fn pitch_and_yaw(entity: &Entity) -> Result<[f64; 2], LevelError> {
    Ok(match (entity.numbers("angles")?, entity.number("angle")?) {
        (Some([pitch, yaw, _roll]), _) if pitch != 0.0 || yaw != 0.0 => [pitch, yaw],
        (_, angle) => [0.0, angle.unwrap_or(0.0)],
    })
}

pub(super) fn facing(entity: &Entity) -> Result<Angle, LevelError> {
    let [_, yaw] = pitch_and_yaw(entity)?;
    Ok(Angle::from_degrees(((yaw - 90.0) % 360.0) as f32))
}

/// The way an entity pushes, in the map's axes. A yaw of −1 means up, and −2 down.
pub(super) fn direction(entity: &Entity) -> Result<[f64; 3], LevelError> {
    Ok(match pitch_and_yaw(entity)? {
        [0.0, -1.0] => [0.0, 0.0, 1.0],
        [0.0, -2.0] => [0.0, 0.0, -1.0],
        angles => {
            let [(sin_pitch, cos_pitch), (sin_yaw, cos_yaw)] =
                angles.map(|degrees| libm::sincos(degrees.to_radians()));
            [cos_pitch * cos_yaw, cos_pitch * sin_yaw, -sin_pitch]
        }
    })
}
