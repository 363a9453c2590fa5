//! Freeing a body that was put inside the level.
//!
//! Each piece of the level offers its own shortest way out, which may lead into the next: a plank
//! in a wall is sent down through the wall's foot, and up again by the floor.

use super::Model;
use super::contact::{Patch, Point};
use super::tolerance::{BACKING, SEAM};
use crate::geometry::{Capsule, Layers};
use crate::level::Level;
use crate::math::{Position, Vec3};

/// How far a free place is looked for, in steps of the body's radius.
const MOST_STEPS: u8 = 8;

/// If two surfaces push a body into each other, replaces them with one that leads to open space.
/// `centre` is its centre of mass, from `origin`.
#[inline]
pub(super) fn dig_out(
    surfaces: &mut Vec<Patch>,
    level: &Level,
    model: &Model,
    origin: Position,
    centre: Vec3,
) {
    let is_deep = |patch: &Patch| patch.least_gap() < -2.0 * SEAM;
    let is_opposed = |patch: &Patch| {
        let opposite = |other: &&Patch| other.normal.dot(patch.normal) < -BACKING;
        surfaces
            .iter()
            .filter(opposite)
            .any(|other| other.least_gap() + patch.least_gap() < -2.0 * SEAM)
    };
    if surfaces.iter().any(|patch| is_deep(patch) && is_opposed(patch)) {
        surfaces.retain(|patch| patch.normal.y > BACKING || patch.least_gap() > -SEAM);
        let way = way_out(level, model.radius, origin + centre);
        surfaces.retain(|patch| patch.normal.dot(way) > -BACKING);
        surfaces.push(Patch::single(way, Vec3::ZERO, Point { at: centre, gap: -model.radius }));
    }
}

#[cold]
fn way_out(level: &Level, radius: f32, centre: Position) -> Vec3 {
    let is_free = |offset: Vec3| {
        level.penetration(
            Capsule::sphere(radius),
            centre + (offset + Vec3::Y * radius),
            Layers::MOVEMENT,
        ) == 0.0
    };
    let ways = [Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z, Vec3::Y];
    (1..=MOST_STEPS)
        .find_map(|steps| ways.into_iter().find(|&way| is_free(way * (radius * f32::from(steps)))))
        .unwrap_or(Vec3::Y)
}
