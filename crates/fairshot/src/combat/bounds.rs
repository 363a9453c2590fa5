//! One sphere around each target, so that hitboxes are posed only for a shot's candidates.

use wide::f32x8;

use super::meeting::Span;
use crate::bodies::{Collider, collider_radius};
use crate::level::Level;
use crate::math::{Position, Vec3, max};
use crate::world::{Entity, EntityId, KindSpec, State, Tick, Transform, World};

const LANES: usize = 8;

/// Added to every sphere, in metres. It covers `f32` rounding at the edge of the world, and the
/// curve that a rider follows between two ticks.
const MARGIN: f32 = 0.1;

#[derive(Clone, Copy)]
struct Spheres {
    centres: [[f32; LANES]; 3],
    radii: [f32; LANES],
}

/// Spheres that hold every target for the whole of a short time.
#[derive(Default)]
pub(crate) struct Bounds {
    ids: Vec<EntityId>,
    spheres: Vec<Spheres>,
    /// Targets that have a parent, with it.
    riders: Vec<(EntityId, EntityId)>,
}

impl Bounds {
    /// Bounds the targets of `first`, wherever they get to in the `later` states.
    pub fn enclose(&mut self, level: &Level, first: &State, later: &[&State]) {
        self.ids.clear();
        self.spheres.clear();
        self.riders.clear();
        let is_target = |spec: &KindSpec| spec.poser.is_some() || spec.has::<Collider>();
        for (kind, _) in first.rules().kinds().filter(|(_, spec)| is_target(spec)) {
            for entity in first.of_kind(kind) {
                let Some((centre, mut radius)) = sphere(level, first, entity) else { continue };
                for state in later.iter().filter(|state| !std::ptr::eq(**state, first)) {
                    let moved = entity
                        .continued_in(state)
                        .filter(|it| it.row != entity.row || parent(entity).is_some());
                    if let Some((there, size)) = moved.and_then(|moved| sphere(level, state, moved))
                    {
                        radius = max(radius, (there - centre).length() + size);
                    }
                }
                self.push(entity.id(), centre - Position::ORIGIN, radius + MARGIN);
                self.riders.extend(parent(entity).map(|parent| (entity.id(), parent)));
            }
        }
    }

    pub fn riders_of(&self, id: EntityId) -> impl Iterator<Item = EntityId> {
        self.riders.iter().filter(move |(_, parent)| *parent == id).map(|(rider, _)| *rider)
    }

    fn push(&mut self, id: EntityId, centre: Vec3, radius: f32) {
        let (block, lane) = (self.ids.len() / LANES, self.ids.len() % LANES);
        if lane == 0 {
            self.spheres.push(Spheres { centres: [[0.0; LANES]; 3], radii: [0.0; LANES] });
        }
        self.ids.push(id);
        (0..3).for_each(|axis| self.spheres[block].centres[axis][lane] = centre[axis]);
        self.spheres[block].radii[lane] = radius;
    }

    /// Visits, in order of id, the targets that a sphere moving by `delta` might touch.
    #[inline]
    pub fn along(&self, from: Position, delta: Vec3, radius: f32, mut visit: impl FnMut(EntityId)) {
        let start = <[f32; 3]>::from(from - Position::ORIGIN).map(f32x8::splat);
        let [dx, dy, dz] = <[f32; 3]>::from(delta).map(f32x8::splat);
        let scale = f32x8::splat(1.0 / max(delta.length_squared(), 1e-12));
        for (spheres, ids) in self.spheres.iter().zip(self.ids.chunks(LANES)) {
            let [x, y, z] =
                [0, 1, 2].map(|axis| f32x8::from_array(spheres.centres[axis]) - start[axis]);
            let nearest =
                ((x * dx + y * dy + z * dz) * scale).fast_max(f32x8::ZERO).fast_min(f32x8::ONE);
            let (x, y, z) = (x - dx * nearest, y - dy * nearest, z - dz * nearest);
            let reach = f32x8::from_array(spheres.radii) + f32x8::splat(radius);
            let touched = (x * x + y * y + z * z).simd_le(reach * reach).to_bitmask();
            if touched != 0 {
                let lanes = ids.iter().enumerate().filter(|(lane, _)| touched >> lane & 1 != 0);
                lanes.for_each(|(_, id)| visit(*id));
            }
        }
    }
}

fn parent(entity: Entity<'_>) -> Option<EntityId> {
    entity.get::<Transform>()?.parent
}

/// A sphere around an entity's collider, or all the hitboxes that it could have.
fn sphere(level: &Level, state: &State, entity: Entity<'_>) -> Option<(Position, f32)> {
    let pose = state.pose_of(entity)?;
    if entity.spec.poser.is_none() {
        return Some((pose.position, collider_radius(entity, level)?));
    }
    entity.life()?;
    let half_height = entity.capsule().map_or(0.0, |capsule| 0.5 * capsule.height());
    Some((
        pose.position + pose.rotation * (Vec3::Y * half_height),
        half_height + entity.spec.hitbox_reach,
    ))
}

/// The bounds that one phase of a tick has needed so far, since shots with like lag share them.
#[derive(Default)]
pub(super) struct BoundsCache {
    keys: Vec<[Tick; 3]>,
    bounds: Vec<Bounds>,
}

impl BoundsCache {
    pub fn clear(&mut self) {
        self.keys.clear();
    }

    #[inline]
    pub fn over(&mut self, world: &World<'_>, span: Span) -> &Bounds {
        let key = [span.start.from, span.start.to, span.end.to];
        let index = self.keys.iter().position(|known| *known == key).unwrap_or_else(|| {
            if self.bounds.len() == self.keys.len() {
                self.bounds.push(Bounds::default());
            }
            let [first, middle, last] = key.map(|tick| world.history.frame_or(tick, world));
            self.bounds[self.keys.len()].enclose(world.level, first, &[middle, last]);
            self.keys.push(key);
            self.keys.len() - 1
        });
        &self.bounds[index]
    }
}
