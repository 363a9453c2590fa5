//! Simple shapes that hold a target wherever it gets to in a short time.

use wide::f32x4;

use super::meeting::Passage;
use crate::bodies::{Collider, GridBox, Matrix, collider_size};
use crate::geometry::Capsule;
use crate::level::Level;
use crate::math::lanes::{LANES, Lanes, Vectors, each, packed};
use crate::math::{Position, Quat, Vec3, max, min};
use crate::motion::Character;
use crate::schema::{Fields, words_of};
use crate::world::{Entity, EntityId, Kind, Pose, State, Transform};

/// Added to every envelope, in metres. It covers `f32` rounding at the edge of the world, and the
/// curve that a rider follows between two ticks.
const MARGIN: f32 = 0.05;

/// More than the share of its reach that a box is misjudged by, for a rough rotation.
const ROUGHNESS: f32 = 0.001;

const TRANSFORM_WORDS: usize = words_of::<Transform>();

/// The target is within all of these. A character fits the cylinder best, and a crate the turned box.
#[derive(Clone, Copy)]
pub(super) struct Envelope {
    centre: Position,
    /// Of a ball.
    radius: f32,
    /// Of a box that is turned by a [rough](Transform::rough_rotation) `rotation`.
    half: Vec3,
    /// The radius of an upright cylinder.
    girth: f32,
    rotation: f32x4,
    /// Of a box along the world's axes.
    reach: Vec3,
}

impl Envelope {
    #[inline(always)]
    fn upright(centre: Position, radius: f32, girth: f32, rise: f32) -> Self {
        let (half, rotation) = (Vec3::new(girth, rise, girth), packed(Vec3::ZERO, 1.0));
        Self { centre, radius, half, girth, rotation, reach: half }
    }

    #[inline(always)]
    pub fn bounds(&self) -> GridBox {
        GridBox::swept(self.centre, self.reach + Vec3::splat(MARGIN), Vec3::ZERO)
    }

    /// Whether a passage comes near both the ball and the cylinder.
    #[inline]
    pub fn is_near(&self, passage: &Passage) -> bool {
        let (to_centre, way) = (self.centre - passage.from, passage.delta * passage.limit);
        let is_within = |to_centre: Vec3, way: Vec3, radius: f32| {
            let share = to_centre.dot(way) / max(way.length_squared(), f32::MIN_POSITIVE);
            let reach = radius + passage.radius + MARGIN;
            (to_centre - way * max(min(share, 1.0), 0.0)).length_squared() <= reach * reach
        };
        is_within(to_centre.flat(), way.flat(), self.girth)
            && is_within(to_centre, way, self.radius)
    }

    /// A bit for each of eight passages that comes near both the turned box and the cylinder of
    /// its envelope.
    #[inline(always)]
    pub fn are_near<L: Lanes>(envelopes: [&Self; LANES], passages: [&Passage; LANES]) -> u32 {
        let steps = each!(lane in LANES => {
            (passages[lane].from.lanes() - envelopes[lane].centre.lanes()).round_float()
        });
        let start = Vectors::gather(steps).0 * L::splat(1.0 / Position::STEPS_PER_METRE);
        let (delta, radius) = Vectors::<L>::gather(
            each!(lane in LANES => packed(passages[lane].delta, passages[lane].radius)),
        );
        let way = delta * (L::new(each!(lane in LANES => passages[lane].limit)) * 0.5);
        let (half, girth) = Vectors::<L>::gather(
            each!(lane in LANES => packed(envelopes[lane].half, envelopes[lane].girth)),
        );
        let (middle, slack) = (start + way, radius + MARGIN);

        let (Vectors([x, _, z]), Vectors([way_x, _, way_z])) = (middle, way);
        let length = (way_x * way_x + way_z * way_z).max(L::splat(f32::MIN_POSITIVE));
        let share = ((x * way_x + z * way_z) / length).within(L::splat(1.0));
        let (x, z, reach) = (x - way_x * share, z - way_z * share, girth + slack);
        let is_beside = (x * x + z * z).is_at_most(reach * reach);

        let (axis, scalar) = Vectors::<L>::gather(each!(lane in LANES => envelopes[lane].rotation));
        let [middle, way] = each!(which in 2 => {
            let vector = [middle, way][which];
            let twice = vector.cross(axis) * L::splat(2.0);
            vector + twice * scalar + twice.cross(axis)
        });
        let (Vectors(half), Vectors(span)) = (half + Vectors([slack; 3]), way.abs());
        let across = each!(side in 3 => {
            let (u, v) = ((side + 1) % 3, (side + 2) % 3);
            half[u] * span[v] + half[v] * span[u]
        });
        let apart = (middle.abs() - (Vectors(half) + Vectors(span)))
            .greatest()
            .max((middle.cross(way).abs() - Vectors(across)).greatest());
        (is_beside & apart.is_at_most(L::zero())).bits()
    }
}

/// Works out the envelopes of one kind of target in a first state, wherever they get to in later ones.
#[derive(Clone, Copy)]
pub(super) struct Gauge<'a> {
    level: &'a Level,
    first: &'a State,
    later: [Option<&'a State>; 2],
    kind: Kind,
    /// Where these parts start in its rows.
    transform: usize,
    character: Option<usize>,
}

impl<'a> Gauge<'a> {
    /// For the kinds that have hitboxes or a collider, in order.
    pub fn all(
        level: &'a Level,
        first: &'a State,
        later: [Option<&'a State>; 2],
    ) -> impl Iterator<Item = Self> {
        let kinds = first.rules().kinds();
        kinds.filter(|(_, spec)| spec.poser.is_some() || spec.has::<Collider>()).filter_map(
            move |(kind, spec)| {
                let (transform, character) =
                    (spec.layout.offset::<Transform>()?, spec.layout.offset::<Character>());
                Some(Self { level, first, later, kind, transform, character })
            },
        )
    }

    #[inline(always)]
    pub fn entities(&self) -> impl Iterator<Item = Entity<'a>> + use<'a> {
        self.first.of_kind(self.kind)
    }

    #[inline(always)]
    pub fn parent(&self, entity: Entity<'_>) -> Option<EntityId> {
        Transform::parent_in(self.words(entity.row))
    }

    /// `None` if it is dead or not solid.
    #[inline(always)]
    pub fn holding(&self, row: usize, entity: Entity<'a>) -> Option<Envelope> {
        let collider = collider_size(entity, self.level);
        if entity.spec.poser.is_some() {
            entity.life()?;
            let reach = max(entity.spec.hitbox_reach, collider.map_or(0.0, |it| it.0));
            return self.holding_upright(row, entity, reach);
        }
        let (reach, size) = collider?;
        match Transform::free_position(self.words(entity.row)).filter(|_| self.character.is_none())
        {
            Some(centre) => Some(self.holding_box(row, entity, centre, reach, size)),
            None => self.holding_upright(row, entity, reach),
        }
    }

    #[inline(always)]
    fn words<'b>(&self, row: &'b [i32]) -> &'b [i32] {
        &row[self.transform..self.transform + TRANSFORM_WORDS]
    }

    /// Its row in a later state, if it got there by moving.
    #[inline(always)]
    fn moved(&self, state: &'a State, row: usize, entity: Entity<'a>) -> Option<&'a [i32]> {
        let table = &state.tables[self.kind.index()];
        let moved = table.row(table.find(entity.id(), row)?);
        (Transform::track(self.words(moved)) == Transform::track(self.words(entity.row)))
            .then_some(moved)
    }

    /// For a collider that has no parent.
    #[inline(always)]
    fn holding_box(
        &self,
        row: usize,
        entity: Entity<'a>,
        centre: Position,
        radius: f32,
        size: Vec3,
    ) -> Envelope {
        let rotation = Transform::rough_rotation(self.words(entity.row));
        // How far it gets each way, and how much each part of its rotation changes.
        let (mut spread, mut change) = (f32x4::ZERO, f32x4::ZERO);
        for state in self.later.into_iter().flatten() {
            if let Some(moved) = self.moved(state, row, entity) {
                let words = self.words(moved);
                let there = Position([words[0], words[1], words[2]]);
                spread = spread.fast_max((there.lanes() - centre.lanes()).round_float().abs());
                change = change.fast_max((Transform::rough_rotation(words) - rotation).abs());
            }
        }
        let [x, y, z, _] = (spread * (1.0 / Position::STEPS_PER_METRE)).to_array();
        let [a, b, c, d] = change.to_array();
        let [i, j, k, scalar] = rotation.to_array();
        // A blend of two rotations, as a client's view has, is short and turns a box too little.
        let shortness = (1.0 - (i * i + j * j + k * k + scalar * scalar)).abs();
        // At least how far turning moves any point of it.
        let swing = radius * (2.0 * (a + b + c + d + shortness) + ROUGHNESS);
        let turned = Matrix::from(Quat { vector: Vec3::new(i, j, k), scalar }).abs() * size;
        Envelope {
            centre,
            radius: radius + (x + y + z),
            half: size + Vec3::splat(swing + (x + y + z)),
            girth: radius + (x + z),
            rotation,
            reach: (turned + Vec3::splat(swing)).lowest(Vec3::splat(radius)) + Vec3::new(x, y, z),
        }
    }

    #[inline(always)]
    fn holding_upright(&self, row: usize, entity: Entity<'a>, reach: f32) -> Option<Envelope> {
        let (centre, radius, girth) = self.around(self.first, entity, reach)?;
        // How far it gets each way, and how far its size grows.
        let (mut spread, mut growth) = (Vec3::ZERO, 0.0);
        for state in self.later.into_iter().flatten() {
            if let Some(row) = self.moved(state, row, entity)
                && let Some(there) = self.around(state, Entity { row, ..entity }, reach)
            {
                spread = spread.highest((there.0 - centre).abs());
                growth = max(growth, max(there.1 - radius, there.2 - girth));
            }
        }
        let (Vec3 { x, y, z }, radius) = (spread, radius + growth);
        Some(Envelope::upright(centre, radius + (x + y + z), girth + growth + (x + z), radius + y))
    }

    /// The centre, radius and girth that hold all within `reach` of an entity's position or of its
    /// capsule, dead or alive: a target is still drawn moving towards the snapshot in which it has died.
    #[inline(always)]
    fn around(
        &self,
        state: &State,
        entity: Entity<'_>,
        reach: f32,
    ) -> Option<(Position, f32, f32)> {
        let words = self.words(entity.row);
        let capsule = self.character.map_or(Capsule::POINT, |at| {
            let character = Character::read(&entity.row[at..]);
            entity.rules.profile(&character).capsule(character.crouch)
        });
        let height = 0.5 * capsule.height();
        let (radius, girth) = (height + reach, capsule.radius + reach);
        match Transform::free_position(words) {
            Some(centre) if self.character.is_none() => Some((centre, radius, girth)),
            Some(Position([x, y, z])) if Transform::is_unturned(words) => {
                let y = y.saturating_add((height * Position::STEPS_PER_METRE) as i32);
                Some((Position([x, y, z]), radius, girth))
            }
            _ => {
                let Pose { position, rotation } = state.pose_of(entity)?;
                let girth = if rotation == Quat::IDENTITY { girth } else { radius };
                Some((position + rotation * (Vec3::Y * height), radius, girth))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::bodies::Model;
    use crate::combat::{Hitbox, Zone};
    use crate::math::lanes::Portable;
    use crate::world::{Header, KindSpec, MAX_ENTITY_WORDS, Rules, Scene, Settings, Tick};

    #[test]
    fn envelope_holds_a_tumbling_plank_at_every_moment_between_two_states() {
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

        let greatest = |Vec3 { x, y, z }| max(max(x, y), z);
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
            let gauge = Gauge::all(&level, &from, [Some(&to), None]).last().unwrap();
            let bound = gauge.holding(0, from.entity(id).unwrap()).unwrap();
            flat += usize::from(bound.reach.y < 0.5 * bound.radius);
            for fraction in [0, 20_000, 45_000, u16::MAX] {
                let (scene, buffer) =
                    (Scene::between(&from, &to, fraction), &mut [0; MAX_ENTITY_WORDS]);
                let pose = scene.pose(scene.entity(id, buffer).unwrap()).unwrap();
                // A client's view is a state of its own, whose rotations are blends and so are short.
                let mut view = from.clone();
                scene.copy_into(&mut view);
                let gauge = Gauge::all(&level, &view, [None; 2]).last().unwrap();
                let drawn = gauge.holding(0, view.entity(id).unwrap()).unwrap();
                for corner in 0..8 {
                    let side = |axis: usize| {
                        if corner >> axis & 1 == 0 { -half[axis] } else { half[axis] }
                    };
                    let arm = pose.rotation * Vec3::from([0, 1, 2].map(side));
                    let way = pose.position - bound.centre + arm;
                    let excess = [
                        greatest(arm.abs() - drawn.reach),
                        greatest(way.abs() - bound.reach),
                        greatest(
                            (Quat::from(bound.rotation.to_array()).inverse() * way).abs()
                                - bound.half,
                        ),
                        way.flat().length() - bound.girth,
                        way.length() - bound.radius,
                    ];
                    assert!(excess.iter().all(|it| *it < 1e-3), "case {case}: {excess:?}");
                }
            }
        }
        assert!(flat > 100, "{flat}");
    }

    #[test]
    fn passage_is_near_a_turned_box_if_it_meets_it_and_not_if_it_is_well_clear() {
        let (mut random, mut counts) = (Pcg32::seed_from_u64(1), [0; 2]);
        for case in 0..5000 {
            let mut vector =
                |size: f32| Vec3::from([(); 3].map(|()| random.random_range(-size..size)));
            let (half, rotation) = (vector(1.5).abs(), Quat::from_turn(vector(2.0)));
            let (centre, radius) = (Position::new(5000.0, 0.0, -3000.0), [0.0, 0.2][case % 2]);
            let passage =
                Passage { from: centre + vector(2.0), delta: vector(4.0), radius, limit: 0.7 };
            let envelope = Envelope {
                half,
                rotation: <[f32; 4]>::from(rotation).into(),
                ..Envelope::upright(centre, half.length(), half.length(), half.length())
            };
            let meets = |slack: f32| {
                let cuboid = Hitbox::cuboid(Zone::Torso, Vec3::ZERO, half + Vec3::splat(slack));
                let way = passage.delta * passage.limit;
                cuboid.turned(rotation).sweep(passage.from - centre, way, radius).is_some()
            };
            let is_near =
                Envelope::are_near::<Portable>([&envelope; LANES], [&passage; LANES]) != 0;
            assert!(
                is_near >= meets(0.0) && is_near <= meets(radius + MARGIN + 0.001),
                "case {case}"
            );
            counts[usize::from(is_near)] += 1;
        }
        assert!(counts.iter().all(|count| *count > 500), "{counts:?}");
    }
}
