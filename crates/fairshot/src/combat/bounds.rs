//! One sphere around each target, so that hitboxes are posed only for a shot's candidates.

use super::meeting::{Passage, Span};
use crate::bodies::{Collider, Grid, GridBox, Pairing, collider_size};
use crate::geometry::Capsule;
use crate::level::Level;
use crate::math::{Position, Quat, Vec3, max, min};
use crate::motion::Character;
use crate::schema::{Fields, words_of};
use crate::world::{Entity, EntityId, Kind, KindSpec, Pose, State, Tick, Transform, World};

/// Added to every bound, in metres. It covers `f32` rounding at the edge of the world, and the
/// curve that a rider follows between two ticks.
const MARGIN: f32 = 0.05;

/// More than the share of its reach that a box is misjudged by, for a rough rotation.
const ROUGHNESS: f32 = 0.001;

const TRANSFORM_WORDS: usize = words_of::<Transform>();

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
    pairing: Pairing,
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
        self.grid.each_meeting(&box_of(passage), |index| visit(&self.targets[index]));
    }

    /// Asks for the same, to be [answered](Self::answers) with many others.
    #[inline(always)]
    pub(super) fn ask(&mut self, name: u32, passage: &Passage) {
        self.pairing.ask(&self.grid, name, box_of(passage), None);
    }

    #[inline(always)]
    pub(super) fn answers(&mut self) -> impl ExactSizeIterator<Item = (u32, &Target)> {
        self.pairing
            .answer(&self.grid)
            .iter()
            .map(|&[name, index]| (name, &self.targets[index as usize]))
    }
}

#[inline(always)]
fn box_of(passage: &Passage) -> GridBox {
    GridBox::swept(passage.from, Vec3::splat(passage.radius), passage.delta * passage.limit)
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
        let (words, collider) =
            (&entity.row[self.transform..][..TRANSFORM_WORDS], collider_size(entity, level));
        let (reach, size) = match entity.spec.poser {
            Some(_) => {
                entity.life()?;
                (max(entity.spec.hitbox_reach, collider.map_or(0.0, |it| it.0)), None)
            }
            None => collider.map(|(radius, size)| (radius, Some(size)))?,
        };
        let mut bound = self.around(first, entity, reach)?;
        // How far it gets each way, how far its size grows, and how far a point a metre out turns.
        let (mut spread, mut growth, mut turn) = (Vec3::ZERO, 0.0, 0.0);
        let rotation = Transform::rough_rotation(words);
        for &state in later {
            if !std::ptr::eq(state, first)
                && let Some(moved) = state.entity_near(entity.id(), row)
                && let moved_words = &moved.row[self.transform..][..TRANSFORM_WORDS]
                && Transform::track(moved_words) == Transform::track(words)
                && let Some(there) = self.around(state, moved, reach)
            {
                spread = spread.highest((there.centre - bound.centre).abs());
                growth = max(growth, max(there.radius - bound.radius, there.girth - bound.girth));
                if size.is_some() {
                    turn = max(turn, most_turn(rotation, Transform::rough_rotation(moved_words)));
                }
            }
        }
        let rise = match size.filter(|_| bound.parent.is_none() && self.character.is_none()) {
            Some(size) => {
                let Quat { vector: Vec3 { x, y, z }, scalar: w } = rotation;
                let upward = Vec3::new(x * y + w * z, 0.5 - (x * x + z * z), y * z - w * x);
                min(2.0 * upward.abs().dot(size) + reach * (turn + ROUGHNESS), reach)
            }
            None => bound.radius,
        };
        bound.rise = rise + growth + spread.y;
        bound.girth += growth + spread.x + spread.z;
        bound.radius += growth + spread.x + spread.y + spread.z;
        Some(bound)
    }

    /// Holds all within `reach` of an entity's position or of its capsule, dead or alive: a target
    /// is still drawn moving towards the snapshot in which it has died.
    #[inline(always)]
    fn around(self, state: &State, entity: Entity<'_>, reach: f32) -> Option<Sphere> {
        let words = &entity.row[self.transform..][..TRANSFORM_WORDS];
        let capsule = self.character.map_or(Capsule::POINT, |at| {
            let character = Character::read(&entity.row[at..][..const { words_of::<Character>() }]);
            entity.rules.profile(&character).capsule(character.crouch)
        });
        let (height, radius) = (0.5 * capsule.height(), 0.5 * capsule.height() + reach);
        let (girth, rise) = (capsule.radius + reach, radius);
        let upright = Sphere { centre: Position::ORIGIN, radius, girth, rise, parent: None };
        match Transform::free_position(words) {
            Some(centre) if self.character.is_none() => Some(Sphere { centre, ..upright }),
            Some(feet) if Transform::is_unturned(words) => {
                let Position([x, y, z]) = feet;
                let y = y.saturating_add((height * Position::STEPS_PER_METRE) as i32);
                Some(Sphere { centre: Position([x, y, z]), ..upright })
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
    /// Whether a passage comes near the cylinder, seen from above.
    #[inline(always)]
    pub fn is_beside(&self, passage: &Passage) -> bool {
        let (Vec3 { x, z, .. }, way) = (self.centre - passage.from, passage.delta * passage.limit);
        let share = (x * way.x + z * way.z) / max(way.x * way.x + way.z * way.z, f32::MIN_POSITIVE);
        let (share, reach) = (max(min(share, 1.0), 0.0), self.girth + passage.radius + MARGIN);
        let (x, z) = (x - way.x * share, z - way.z * share);
        x * x + z * z <= reach * reach
    }

    #[inline]
    pub fn is_near(&self, passage: &Passage) -> bool {
        let (to_centre, way) = (self.centre - passage.from, passage.delta * passage.limit);
        let share = to_centre.dot(way) / max(way.length_squared(), f32::MIN_POSITIVE);
        let (aside, reach) =
            (to_centre - way * max(min(share, 1.0), 0.0), self.radius + passage.radius + MARGIN);
        self.is_beside(passage) && aside.length_squared() <= reach * reach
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

    pub fn in_use(&mut self) -> &mut [Bounds] {
        &mut self.bounds[..self.keys.len()]
    }

    #[inline(always)]
    pub fn over(&mut self, world: &World<'_>, span: Span) -> &mut Bounds {
        let key = [span.start.from, span.start.to, span.end.to];
        let index = self.keys.iter().position(|known| *known == key).unwrap_or_else(
            #[inline(never)]
            || {
                if self.bounds.len() == self.keys.len() {
                    self.bounds.push(Bounds::default());
                }
                let [first, middle, last] = key.map(|tick| world.history.frame_or(tick, world));
                let later: &[_] = if key[0] == key[1] { &[last] } else { &[middle, last] };
                self.bounds[self.keys.len()].enclose(world.level, first, later);
                self.keys.push(key);
                self.keys.len() - 1
            },
        );
        &mut self.bounds[index]
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::bodies::Model;
    use crate::world::{Header, MAX_ENTITY_WORDS, Rules, Scene, Settings};

    #[test]
    fn bound_holds_a_tumbling_plank_at_every_moment_between_two_states() {
        let (half, level) = (Vec3::new(2.0, 0.1, 0.5), Level::builder().build().unwrap());
        let mut rules = Rules::builder(Settings::default());
        let (kind, model) = (
            rules.kind(KindSpec::collider("plank")),
            rules.model(Model::cuboid(half, 9.0).unwrap()),
        );
        let (rules, id) = (rules.build().unwrap(), EntityId::from_serial(kind, 1));
        let state_with = |position, rotation| {
            let mut state = State::new(&rules, Tick(0));
            let header = Header { id: Some(id), owner: None };
            state.tables[kind.index()]
                .push(rules.kinds[kind.index()].blank_row(&header, &mut [0; MAX_ENTITY_WORDS]));
            state.store(id, &Collider::new(model));
            state.store(id, &Transform { rotation, ..Transform::at(position) });
            state
        };

        let (mut random, mut flat) = (Pcg32::seed_from_u64(1), 0);
        for case in 0..2000 {
            let mut vector =
                |size: f32| Vec3::from([(); 3].map(|()| random.random_range(-size..size)));
            let (rotation, size) = (Quat::from_turn(vector(2.0)), [0.001, 0.1, 2.0][case % 3]);
            let from = state_with(Position::ORIGIN, rotation);
            let to = state_with(
                Position::ORIGIN + vector(size),
                Quat::from_turn(vector(size)) * rotation,
            );
            let bound = Bounds::around(&level, &from, &[&to]).targets[0].sphere;
            flat += usize::from(bound.rise < 0.5 * bound.radius);
            for fraction in [0, 20_000, 45_000, u16::MAX] {
                let (scene, buffer) =
                    (Scene::between(&from, &to, fraction), &mut [0; MAX_ENTITY_WORDS]);
                let pose = scene.pose(scene.entity(id, buffer).unwrap()).unwrap();
                for corner in 0..8 {
                    let side = |axis: usize| {
                        if corner >> axis & 1 == 0 { -half[axis] } else { half[axis] }
                    };
                    let way = pose.position - bound.centre
                        + pose.rotation * Vec3::from([0, 1, 2].map(side));
                    let excess = [
                        way.y.abs() - bound.rise,
                        way.flat().length() - bound.girth,
                        way.length() - bound.radius,
                    ];
                    assert!(excess.iter().all(|it| *it < 1e-3), "case {case}: {excess:?}");
                }
            }
        }
        assert!(flat > 100, "{flat}");
    }
}
