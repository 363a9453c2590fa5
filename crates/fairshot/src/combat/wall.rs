//! What the hooks make of a shot that meets the level.

use std::any::TypeId;
use std::sync::atomic::Ordering;

use super::hit::share;
use super::{MAX_PASSES, Pellet, Response};
use crate::geometry::{Layers, Surface};
use crate::level::{Level, LevelHit};
use crate::math::{Position, Vec3};
use crate::weapons::WeaponId;
use crate::world::{EntityId, State};

/// How far off a surface a shot is measured from and carries on from, in metres: two grid steps.
const CLEARANCE: f32 = 0.0005;

/// Layers that begin further into a wall than this many metres are not looked for.
const DEPTH: f32 = 16.0;

/// Layers with less air than this between them are one wall, in metres. A shot that comes out of
/// a wall then has room to carry on from.
const CRACK: f32 = 0.01;

/// A shot that has not gone in within this many metres of its contact has only grazed an edge.
const GRAZE: f32 = 0.5;

/// A shot meeting one solid stretch of the level, as [`Hooks::wall`](crate::world::Hooks::wall)
/// gets it. A wall of several layers comes once for each, in order, for as long as the shot goes on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Wall<'a> {
    /// Who fired.
    pub shooter: EntityId,
    /// With what.
    pub weapon: WeaponId,
    /// What the stretch is made of.
    pub surface: Surface,
    /// The name of the surface's material, which is empty if it has none.
    pub material: &'a str,
    /// Where the shot goes in.
    pub entry: Position,
    /// Out of the surface there, at unit length.
    pub normal: Vec3,
    /// The shot's unit direction.
    pub direction: Vec3,
    /// The way through along `direction`, in metres. It is infinite for terrain, which nothing passes.
    pub thickness: f32,
    /// The share of its damage that the shot has if it goes on, from 0 to 1. A hook may change it.
    pub strength: f32,
    /// A hook may change it. Only the first layer of a wall can deflect.
    pub response: Response,
    /// The last hooks that had nothing to say of walls.
    pub(crate) ignored_by: Option<TypeId>,
}

/// How a shot goes on from a wall that has not stopped it.
#[derive(Clone, Copy)]
pub(super) struct Onward {
    pub response: Response,
    pub strength: f32,
    /// The surface that it leaves from.
    point: Position,
    normal: Vec3,
}

impl Onward {
    /// Where the centre of a shot of this radius carries on from.
    pub fn clear_by(&self, radius: f32) -> Position {
        self.point + self.normal * (radius + CLEARANCE)
    }
}

impl Pellet {
    /// Asks the hooks about each layer of a wall. `None` if the shot does not get past.
    pub(super) fn meet_wall(
        &self,
        hit: &LevelHit,
        direction: Vec3,
        level: &Level,
        state: &State,
    ) -> Option<Onward> {
        let rules = state.rules();
        if rules.walls_are_ignored.load(Ordering::Relaxed) {
            return None;
        }
        let from = hit.point + hit.normal * CLEARANCE;
        let mut layers = level.crossings(from, direction * DEPTH, Layers::SHOTS).take(MAX_PASSES);
        let mut layer = layers.next().filter(|first| first.entry * DEPTH < GRAZE);
        let mut onward = Onward {
            response: Response::Ignore,
            strength: self.strength,
            point: hit.point,
            normal: hit.normal,
        };
        let mut is_first = true;
        loop {
            let surface = layer.map_or(hit.surface, |it| it.surface);
            let mut wall = Wall {
                shooter: self.shooter,
                weapon: self.weapon,
                surface,
                material: level
                    .materials()
                    .get(usize::from(surface.material))
                    .map_or("", String::as_str),
                entry: onward.point,
                normal: layer.filter(|_| !is_first).map_or(hit.normal, |it| it.entry_normal),
                direction,
                thickness: layer.map_or(0.0, |it| (it.exit - it.entry) * DEPTH),
                strength: onward.strength,
                response: Response::Stop,
                ignored_by: None,
            };
            let mut all_ignore = true;
            for (hooks, &id) in rules.hooks.iter().zip(&rules.hook_types) {
                hooks.wall(state, &mut wall);
                all_ignore &= wall.ignored_by == Some(id);
            }
            if all_ignore {
                rules.walls_are_ignored.store(true, Ordering::Relaxed);
            }
            onward.strength = share(wall.strength);
            match wall.response.checked() {
                Response::Deflect(way) if is_first => {
                    return Some(Onward { response: Response::Deflect(way), ..onward });
                }
                Response::Continue => onward.response = Response::Continue,
                Response::Ignore => {}
                Response::Stop | Response::Deflect(_) => return None,
            }

            let Some(passed) = layer else { return Some(onward) };
            if !passed.exit.is_finite() {
                return None;
            }
            (onward.point, onward.normal) =
                (from + direction * (passed.exit * DEPTH), passed.exit_normal);
            layer = layers.next().filter(|next| (next.entry - passed.exit) * DEPTH < CRACK);
            if layer.is_none() {
                return Some(onward);
            }
            is_first = false;
        }
    }
}
