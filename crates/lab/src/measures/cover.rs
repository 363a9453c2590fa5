//! The cost to the victim: how long after reaching cover they were still hit.

use std::collections::{BTreeMap, VecDeque};

use fairshot::bodies::{Body, Collider};
use fairshot::combat::Impact;
use fairshot::combat::Space;
use fairshot::geometry::Layers;
use fairshot::level::Level;
use fairshot::math::{Position, Vec3, max};
use fairshot::motion::Character;
use fairshot::world::{Entity, EntityId, Event, State};

use super::{Cover, Percentiles};

/// Seconds that a character's path is remembered for. It is beyond any rewind cap.
const MEMORY: f32 = 1.25;

#[derive(Clone, Copy)]
struct Stance {
    centre: Position,
    half_height: f32,
    radius: f32,
}

impl Stance {
    /// Whether the level or fixed props hide its head, its feet, its middle and both its sides from `muzzle`.
    fn is_hidden(&self, muzzle: Position, state: &State, level: &Level) -> bool {
        let line = self.centre - muzzle;
        let side = line.cross(Vec3::Y).normalized().unwrap_or(Vec3::X) * (0.9 * self.radius);
        let up = Vec3::Y * (0.95 * self.half_height);
        let is_fixed = |prop: Entity<'_>| {
            prop.get::<Collider>().is_some() && prop.get::<Body>().is_none_or(|body| body.fixed)
        };
        let rays = [Vec3::ZERO, up, -up, side, -side].map(|at| line + at);
        let space = Space::new(level, state);
        rays.into_iter().all(|ray| space.cast_ray(muzzle, ray, Layers::SHOTS, is_fixed).is_some())
    }
}

/// A ray that went through a wall found its target in cover on purpose, and not by lag.
fn is_through_wall(impact: &Impact, state: &State, level: &Level) -> bool {
    let weapon = state.rules().settings().weapons.get(impact.weapon);
    weapon.is_some_and(|weapon| weapon.projectile.is_none())
        && level.cast_ray(impact.origin, impact.point - impact.origin, Layers::SHOTS).is_some()
}

#[derive(Default)]
pub(crate) struct CoverLog {
    /// Newest first.
    paths: BTreeMap<EntityId, VecDeque<Stance>>,
    hits: u64,
    pub in_cover_ms: Vec<f32>,
    pub deepest_in_wall: f32,
}

impl CoverLog {
    pub fn watch_tick(&mut self, state: &State, events: &[Event], level: &Level) {
        let rules = state.rules();
        for impact in events.iter().filter_map(Event::get::<Impact>).filter(|impact| !impact.void) {
            let Some(path) = impact.target.and_then(|target| self.paths.get(&target)) else {
                continue;
            };
            self.hits += 1;
            if is_through_wall(&impact, state, level) {
                continue;
            }
            let ticks = path
                .iter()
                .take_while(|stance| stance.is_hidden(impact.origin, state, level))
                .count();
            // One who was hidden all along was hit by a lob, or where these few rays do not look.
            if ticks > 0 && ticks < path.len() {
                self.in_cover_ms.push(ticks as f32 * rules.tick_seconds() * 1000.0);
            }
        }

        for body in state.with::<Character>() {
            let path = self.paths.entry(body.id()).or_default();
            let Some((capsule, pose)) = body.capsule().zip(state.pose(body.id())) else {
                path.clear();
                continue;
            };
            let half_height = 0.5 * capsule.height();
            let centre = pose.position + pose.rotation * (Vec3::Y * half_height);
            path.push_front(Stance { centre, half_height, radius: capsule.radius() });
            path.truncate(rules.ticks(MEMORY) as usize);
            // A rider's place is their vehicle's business.
            if state.seat(body.id()).is_none() {
                self.deepest_in_wall =
                    max(self.deepest_in_wall, level.penetration(capsule, centre, Layers::MOVEMENT));
            }
        }
    }

    pub fn summarise(&self) -> Cover {
        let hits_in_cover = self.in_cover_ms.len() as u64;
        Cover { hits: self.hits, hits_in_cover, in_cover_ms: Percentiles::of(&self.in_cover_ms) }
    }
}
