//! One sphere around each target, so that hitboxes are posed only for a shot's candidates.

use super::meeting::{Passage, Span};
use crate::bodies::{Collider, Grid, GridBox, collider_radius};
use crate::geometry::Capsule;
use crate::level::Level;
use crate::math::{Position, Quat, Vec3, max, min};
use crate::motion::Character;
use crate::schema::Fields;
use crate::world::{Entity, EntityId, KindSpec, Pose, State, Tick, Transform, World};

/// Added to every bound, in metres. It covers `f32` rounding at the edge of the world, and the
/// curve that a rider follows between two ticks.
const MARGIN: f32 = 0.05;

/// A sphere, cut down to an upright cylinder of radius `girth`: a character is much taller than wide.
#[derive(Clone, Copy)]
pub(super) struct Sphere {
    centre: Position,
    radius: f32,
    girth: f32,
    /// What its target rides.
    parent: Option<EntityId>,
}

pub(super) struct Target {
    pub id: EntityId,
    /// Its index in its table in the first state, and most likely in the others.
    pub row: usize,
    pub sphere: Sphere,
}

/// Spheres that hold every target for the whole of a short time.
#[derive(Default)]
pub(crate) struct Bounds {
    targets: Vec<Target>,
    grid: Grid,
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
        self.targets.clear();
        self.grid.boxes.clear();
        self.riders.clear();
        for (row, entity) in targets(first) {
            let Some(sphere) = Sphere::holding((row, entity), level, first, later) else {
                continue;
            };
            let half = Vec3::new(sphere.girth, sphere.radius, sphere.girth) + Vec3::splat(MARGIN);
            self.grid.boxes.push(GridBox::swept(sphere.centre, half, Vec3::ZERO));
            self.targets.push(Target { id: entity.id(), row, sphere });
            self.riders.extend(sphere.parent.map(|parent| (entity.id(), parent)));
        }
        self.grid.build();
    }

    pub fn riders_of(&self, id: EntityId) -> impl Iterator<Item = EntityId> {
        self.riders.iter().filter(move |(_, parent)| *parent == id).map(|(rider, _)| *rider)
    }

    /// Visits, in order of id, the targets that a sphere moving by `delta` might touch.
    pub fn along(&self, from: Position, delta: Vec3, radius: f32, mut visit: impl FnMut(EntityId)) {
        let passage = Passage { from, delta, radius, limit: 1.0 };
        self.around_passage(&passage, |target| {
            if target.sphere.is_near(&passage) {
                visit(target.id);
            }
        });
    }

    /// Visits, in order of id, the targets whose boxes meet that of a passage.
    #[inline]
    pub(super) fn around_passage(&self, passage: &Passage, mut visit: impl FnMut(&Target)) {
        let way = GridBox::swept(
            passage.from,
            Vec3::splat(passage.radius),
            passage.delta * passage.limit,
        );
        self.grid.each_meeting(&way, &[], |index| visit(&self.targets[index]));
    }
}

/// The entities that have hitboxes or a collider, in order of id, each with its row.
#[inline]
pub(super) fn targets(state: &State) -> impl Iterator<Item = (usize, Entity<'_>)> {
    let is_target = |spec: &KindSpec| spec.poser.is_some() || spec.has::<Collider>();
    let kinds = state.rules().kinds().filter(move |(_, spec)| is_target(spec));
    kinds.flat_map(|(kind, _)| state.of_kind(kind).enumerate())
}

pub(super) fn parent(entity: Entity<'_>) -> Option<EntityId> {
    entity.get::<Transform>()?.parent
}

/// How far a target sticks out from its position or capsule. `None` if it is dead or not solid.
#[inline]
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
        (row, entity): (usize, Entity<'_>),
        level: &Level,
        first: &State,
        later: &[&State],
    ) -> Option<Self> {
        let (reach, layout) = (reach(entity, level)?, &entity.spec.layout);
        let (transform, character) = (layout.offset::<Transform>()?, layout.offset::<Character>());
        let mut bound = Self::around(first, entity, (transform, character), reach)?;
        let track = |entity: Entity<'_>| Transform::track(&entity.row[transform..]);
        for state in later.iter().filter(|state| !std::ptr::eq(**state, first)) {
            if let Some(moved) = state.entity_near(entity.id(), row)
                && track(moved) == track(entity)
                && let Some(there) = Self::around(state, moved, (transform, character), reach)
            {
                let way = there.centre - bound.centre;
                bound.radius = max(bound.radius, way.length() + there.radius);
                bound.girth = max(bound.girth, way.flat().length() + there.girth);
            }
        }
        Some(bound)
    }

    #[inline]
    pub fn is_near(&self, passage: &Passage) -> bool {
        let (to_centre, way) = (self.centre - passage.from, passage.delta * passage.limit);
        let is_within = |to_centre: Vec3, way: Vec3, size: f32| {
            let share = to_centre.dot(way) / max(way.length_squared(), f32::MIN_POSITIVE);
            let reach = size + passage.radius + MARGIN;
            (to_centre - way * max(min(share, 1.0), 0.0)).length_squared() <= reach * reach
        };
        is_within(to_centre.flat(), way.flat(), self.girth)
            && is_within(to_centre, way, self.radius)
    }

    /// Holds all within `reach` of an entity's position or of its capsule, dead or alive: a target
    /// is still drawn moving towards the snapshot in which it has died.
    #[inline(always)]
    fn around(
        state: &State,
        entity: Entity<'_>,
        (transform, character): (usize, Option<usize>),
        reach: f32,
    ) -> Option<Self> {
        let words = &entity.row[transform..];
        let capsule = character.map_or(Capsule::POINT, |at| {
            let character = Character::read(&entity.row[at..]);
            entity.rules.profile(&character).capsule(character.crouch)
        });
        let (height, radius) = (0.5 * capsule.height(), 0.5 * capsule.height() + reach);
        let upright =
            Self { centre: Position::ORIGIN, radius, girth: capsule.radius + reach, parent: None };
        match Transform::free_position(words) {
            Some(centre) if character.is_none() => Some(Self { centre, ..upright }),
            Some(feet) if Transform::is_unturned(words) => {
                Some(Self { centre: feet + Vec3::Y * height, ..upright })
            }
            _ => {
                let Pose { position, rotation } = state.pose_of(entity)?;
                Some(Self {
                    centre: position + rotation * (Vec3::Y * height),
                    radius,
                    girth: if rotation == Quat::IDENTITY { upright.girth } else { radius },
                    parent: Transform::read(words).parent,
                })
            }
        }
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
        let index = self.keys.iter().position(|known| *known == key).unwrap_or_else(
            #[inline(never)]
            || {
                if self.bounds.len() == self.keys.len() {
                    self.bounds.push(Bounds::default());
                }
                let [first, middle, last] = key.map(|tick| world.history.frame_or(tick, world));
                self.bounds[self.keys.len()].enclose(world.level, first, &[middle, last]);
                self.keys.push(key);
                self.keys.len() - 1
            },
        );
        &self.bounds[index]
    }
}
