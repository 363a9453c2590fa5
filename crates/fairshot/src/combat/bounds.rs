//! One sphere around each target, so that hitboxes are posed only for a shot's candidates.

use wide::f32x8;

use super::meeting::{Passage, Span};
use crate::bodies::{Collider, collider_radius};
use crate::geometry::Capsule;
use crate::level::Level;
use crate::math::{Position, Quat, Vec3, max};
use crate::motion::Character;
use crate::world::{Entity, EntityId, KindSpec, Pose, State, Tick, Transform, World};

const LANES: usize = 8;

/// Added to every bound, in metres. It covers `f32` rounding at the edge of the world, and the
/// curve that a rider follows between two ticks.
const MARGIN: f32 = 0.05;

#[derive(Clone, Copy, Default)]
struct Spheres {
    centres: [[f32; LANES]; 3],
    radii: [f32; LANES],
    girths: [f32; LANES],
}

/// A sphere, cut down to an upright cylinder of radius `girth`: a character is much taller than wide.
#[derive(Clone, Copy)]
pub(super) struct Sphere {
    centre: Position,
    radius: f32,
    girth: f32,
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
    pub fn around(level: &Level, first: &State, later: &[&State]) -> Self {
        let mut bounds = Self::default();
        bounds.enclose(level, first, later);
        bounds
    }

    /// Bounds the targets of `first`, wherever they get to in the `later` states.
    pub fn enclose(&mut self, level: &Level, first: &State, later: &[&State]) {
        self.ids.clear();
        self.spheres.clear();
        self.riders.clear();
        for entity in targets(first) {
            if let Some(bound) = Sphere::holding(entity, level, first, later) {
                self.push(entity.id(), bound);
                self.riders.extend(parent(entity).map(|parent| (entity.id(), parent)));
            }
        }
    }

    pub fn riders_of(&self, id: EntityId) -> impl Iterator<Item = EntityId> {
        self.riders.iter().filter(move |(_, parent)| *parent == id).map(|(rider, _)| *rider)
    }

    fn push(&mut self, id: EntityId, sphere: Sphere) {
        let (block, lane) = (self.ids.len() / LANES, self.ids.len() % LANES);
        if lane == 0 {
            self.spheres.push(Spheres::default());
        }
        self.ids.push(id);
        let (spheres, centre) = (&mut self.spheres[block], sphere.centre - Position::ORIGIN);
        (0..3).for_each(|axis| spheres.centres[axis][lane] = centre[axis]);
        (spheres.radii[lane], spheres.girths[lane]) =
            (sphere.radius + MARGIN, sphere.girth + MARGIN);
    }

    /// Visits, in order of id, the targets that a sphere moving by `delta` might touch.
    #[inline]
    pub fn along(&self, from: Position, delta: Vec3, radius: f32, mut visit: impl FnMut(EntityId)) {
        let start = <[f32; 3]>::from(from - Position::ORIGIN).map(f32x8::splat);
        let [dx, dy, dz] = <[f32; 3]>::from(delta).map(f32x8::splat);
        let [flat_scale, scale] =
            [delta.flat(), delta].map(|it| f32x8::splat(1.0 / max(it.length_squared(), 1e-12)));
        let on_the_way = |share: f32x8| share.fast_max(f32x8::ZERO).fast_min(f32x8::ONE);
        let within = |squared: f32x8, sizes: [f32; LANES]| {
            let reach = f32x8::from_array(sizes) + f32x8::splat(radius);
            squared.simd_le(reach * reach).to_bitmask()
        };
        for (spheres, ids) in self.spheres.iter().zip(self.ids.chunks(LANES)) {
            let to_centres = |axis: usize| f32x8::from_array(spheres.centres[axis]) - start[axis];
            let (x, z) = (to_centres(0), to_centres(2));
            let share = on_the_way((x * dx + z * dz) * flat_scale);
            let (across, along) = (x - dx * share, z - dz * share);
            let mut touched = within(across * across + along * along, spheres.girths);
            if touched == 0 {
                continue;
            }
            let y = to_centres(1);
            let share = on_the_way((x * dx + y * dy + z * dz) * scale);
            let (x, y, z) = (x - dx * share, y - dy * share, z - dz * share);
            touched &= within(x * x + y * y + z * z, spheres.radii);
            let lanes = ids.iter().enumerate().filter(|(lane, _)| touched >> lane & 1 != 0);
            lanes.for_each(|(_, id)| visit(*id));
        }
    }
}

/// The entities that have hitboxes or a collider, in order of id.
#[inline]
pub(super) fn targets(state: &State) -> impl Iterator<Item = Entity<'_>> {
    let is_target = |spec: &KindSpec| spec.poser.is_some() || spec.has::<Collider>();
    let kinds = state.rules().kinds().filter(move |(_, spec)| is_target(spec));
    kinds.flat_map(|(kind, _)| state.of_kind(kind))
}

pub(super) fn parent(entity: Entity<'_>) -> Option<EntityId> {
    entity.get::<Transform>()?.parent
}

/// How far a target sticks out from its position or capsule. `None` if it is dead or not solid.
fn reach(entity: Entity<'_>, level: &Level) -> Option<f32> {
    let collider = || collider_radius(entity, level);
    match entity.spec.poser {
        Some(_) => entity.life().map(|_| max(entity.spec.hitbox_reach, collider().unwrap_or(0.0))),
        None => collider(),
    }
}

impl Sphere {
    /// Holds a target of `first`, wherever it gets to in the `later` states.
    #[inline]
    pub fn holding(
        entity: Entity<'_>,
        level: &Level,
        first: &State,
        later: &[&State],
    ) -> Option<Self> {
        let reach = reach(entity, level)?;
        let mut bound = Self::around(first, entity, reach)?;
        for state in later.iter().filter(|state| !std::ptr::eq(**state, first)) {
            let moved = entity
                .continued_in(state)
                .filter(|it| it.row != entity.row || parent(entity).is_some());
            if let Some(there) = moved.and_then(|moved| Self::around(state, moved, reach)) {
                let way = there.centre - bound.centre;
                bound.radius = max(bound.radius, way.length() + there.radius);
                bound.girth = max(bound.girth, way.flat().length() + there.girth);
            }
        }
        Some(bound)
    }

    pub fn is_near(&self, passage: &Passage) -> bool {
        let (to_centre, way) = (self.centre - passage.from, passage.delta * passage.limit);
        let share = to_centre.dot(way) / max(way.length_squared(), f32::MIN_POSITIVE);
        (to_centre - way * share.clamp(0.0, 1.0)).length() <= self.radius + passage.radius + MARGIN
    }

    /// Holds all within `reach` of an entity's position or of its capsule, dead or alive: a target
    /// is still drawn moving towards the snapshot in which it has died.
    fn around(state: &State, entity: Entity<'_>, reach: f32) -> Option<Self> {
        let Pose { position, rotation } = state.pose_of(entity)?;
        let capsule = entity
            .get::<Character>()
            .map_or(Capsule::POINT, |it| entity.rules.profile(&it).capsule(it.crouch));
        let radius = 0.5 * capsule.height();
        let girth = if rotation == Quat::IDENTITY { capsule.radius } else { radius };
        Some(Self {
            centre: position + rotation * (Vec3::Y * radius),
            radius: radius + reach,
            girth: girth + reach,
        })
    }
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
