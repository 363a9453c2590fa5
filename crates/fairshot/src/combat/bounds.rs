//! One sphere around each target, so that hitboxes are posed only for a shot's candidates.

use super::meeting::{Passage, Span};
use crate::bodies::{Collider, Grid, GridBox, collider_size};
use crate::geometry::Capsule;
use crate::level::Level;
use crate::math::{Position, Quat, Vec3, max, min};
use crate::motion::Character;
use crate::schema::Fields;
use crate::world::{Entity, EntityId, Kind, KindSpec, Pose, State, Tick, Transform, World};

/// Added to every bound, in metres. It covers `f32` rounding at the edge of the world, and the
/// curve that a rider follows between two ticks.
const MARGIN: f32 = 0.05;

/// More than the share of its reach that a box is misjudged by, for a rough rotation.
const ROUGHNESS: f32 = 0.001;

/// A sphere, cut down to an upright cylinder: a character is much taller than wide, and a car much
/// longer than tall.
#[derive(Clone, Copy)]
pub(super) struct Sphere {
    centre: Position,
    radius: f32,
    /// The cylinder's radius, and half its height.
    girth: f32,
    rise: f32,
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
        for (kind, gauge) in gauges(first) {
            for (row, entity) in first.of_kind(kind).enumerate() {
                let Some(sphere) = gauge.holding((row, entity), level, first, later) else {
                    continue;
                };
                let half = Vec3::new(sphere.girth, sphere.rise, sphere.girth) + Vec3::splat(MARGIN);
                self.grid.boxes.push(GridBox::swept(sphere.centre, half, Vec3::ZERO));
                self.targets.push(Target { id: entity.id(), row, sphere });
                if let Some(parent) = sphere.parent {
                    self.riders.push((entity.id(), parent));
                }
            }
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
    #[inline(always)]
    pub(super) fn around_passage(&self, passage: &Passage, mut visit: impl FnMut(&Target)) {
        let way = GridBox::swept(
            passage.from,
            Vec3::splat(passage.radius),
            passage.delta * passage.limit,
        );
        self.grid.each_meeting(&way, &[], |index| visit(&self.targets[index]));
    }
}

/// The kinds that have hitboxes or a collider, in order.
#[inline]
pub(super) fn gauges(state: &State) -> impl Iterator<Item = (Kind, Gauge)> {
    let is_target = |spec: &KindSpec| spec.poser.is_some() || spec.has::<Collider>();
    state.rules().kinds().filter(move |(_, spec)| is_target(spec)).filter_map(|(kind, spec)| {
        let (transform, character) =
            (spec.layout.offset::<Transform>()?, spec.layout.offset::<Character>());
        Some((kind, Gauge { transform, character }))
    })
}

pub(super) fn parent(entity: Entity<'_>) -> Option<EntityId> {
    entity.get::<Transform>()?.parent
}

/// Where the parts that bound one kind of target start in its rows.
#[derive(Clone, Copy)]
pub(super) struct Gauge {
    transform: usize,
    character: Option<usize>,
}

impl Gauge {
    /// Holds a target of `first`, wherever it gets to in the `later` states. `None` if it is dead
    /// or not solid.
    #[inline(always)]
    pub fn holding(
        self,
        (row, entity): (usize, Entity<'_>),
        level: &Level,
        first: &State,
        later: &[&State],
    ) -> Option<Sphere> {
        let (words, collider) = (&entity.row[self.transform..], collider_size(entity, level));
        let (reach, size) = match entity.spec.poser {
            Some(_) => {
                entity.life()?;
                (max(entity.spec.hitbox_reach, collider.map_or(0.0, |it| it.0)), None)
            }
            None => collider.map(|(radius, size)| (radius, Some(size)))?,
        };
        let mut bound = self.around(first, entity, reach)?;
        let (rotation, mut turn, mut climb) = (Transform::rough_rotation(words), 0.0, 0.0);
        for &state in later {
            if !std::ptr::eq(state, first)
                && let Some(moved) = state.entity_near(entity.id(), row)
                && let moved_words = &moved.row[self.transform..]
                && Transform::track(moved_words) == Transform::track(words)
                && let Some(there) = self.around(state, moved, reach)
            {
                let way = there.centre - bound.centre;
                bound.radius = max(bound.radius, way.length() + there.radius);
                bound.girth = max(bound.girth, way.flat().length() + there.girth);
                climb = max(climb, way.y.abs());
                if size.is_some() {
                    turn = max(turn, most_turn(rotation, Transform::rough_rotation(moved_words)));
                }
            }
        }
        bound.rise = match size.filter(|_| bound.parent.is_none() && self.character.is_none()) {
            Some(size) => {
                let upward = (rotation.inverse() * Vec3::Y).abs().dot(size);
                min(upward + reach * (turn + ROUGHNESS), reach) + climb
            }
            None => bound.radius,
        };
        Some(bound)
    }

    /// Holds all within `reach` of an entity's position or of its capsule, dead or alive: a target
    /// is still drawn moving towards the snapshot in which it has died.
    #[inline(always)]
    fn around(self, state: &State, entity: Entity<'_>, reach: f32) -> Option<Sphere> {
        let words = &entity.row[self.transform..];
        let capsule = self.character.map_or(Capsule::POINT, |at| {
            let character = Character::read(&entity.row[at..]);
            entity.rules.profile(&character).capsule(character.crouch)
        });
        let (height, radius) = (0.5 * capsule.height(), 0.5 * capsule.height() + reach);
        let (girth, rise) = (capsule.radius + reach, radius);
        let upright = Sphere { centre: Position::ORIGIN, radius, girth, rise, parent: None };
        match Transform::free_position(words) {
            Some(centre) if self.character.is_none() => Some(Sphere { centre, ..upright }),
            Some(feet) if Transform::is_unturned(words) => {
                Some(Sphere { centre: feet + Vec3::Y * height, ..upright })
            }
            _ => {
                let Pose { position, rotation } = state.pose_of(entity)?;
                Some(Sphere {
                    centre: position + rotation * (Vec3::Y * height),
                    girth: if rotation == Quat::IDENTITY { girth } else { radius },
                    parent: Transform::parent_in(words),
                    ..upright
                })
            }
        }
    }
}

/// At least how far a point a metre out moves between two rough rotations.
#[inline]
fn most_turn(from: Quat, to: Quat) -> f32 {
    let Vec3 { x, y, z } = (to.vector - from.vector).abs();
    2.0 * (x + y + z + (to.scalar - from.scalar).abs())
}

impl Sphere {
    #[inline]
    pub fn is_near(&self, passage: &Passage) -> bool {
        let (to_centre, way) = (self.centre - passage.from, passage.delta * passage.limit);
        let is_within = |to_centre: Vec3, way: Vec3, size: f32| {
            let share = to_centre.dot(way) * (1.0 / max(way.length_squared(), f32::MIN_POSITIVE));
            let reach = size + passage.radius + MARGIN;
            (to_centre - way * max(min(share, 1.0), 0.0)).length_squared() <= reach * reach
        };
        is_within(to_centre.flat(), way.flat(), self.girth)
            && is_within(to_centre, way, self.radius)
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
