//! An envelope around each target, so that hitboxes are posed only for a shot's candidates.

use super::envelope::{Envelope, Gauge};
use super::meeting::{Passage, Span};
use crate::bodies::{Grid, GridBox, Pairing};
use crate::level::Level;
use crate::math::lanes::natively;
use crate::math::{Position, Vec3};
use crate::world::{EntityId, State, Tick, World};

pub(super) struct Target {
    pub id: EntityId,
    /// Its index in its table in the first state, and most likely in the others.
    pub row: u32,
    pub envelope: Envelope,
}

/// Envelopes that hold every target for the whole of a short time.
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

    /// Bounds the targets of `first`, wherever they get to in up to two `later` states.
    pub fn enclose(&mut self, level: &Level, first: &State, later: &[&State]) {
        self.targets.clear();
        self.grid.boxes.clear();
        self.riders.clear();
        for gauge in Gauge::all(level, first, [0, 1].map(|index| later.get(index).copied())) {
            natively(
                #[inline(always)]
                || self.add(&gauge),
            );
        }
        self.grid.build();
    }

    #[inline(always)]
    fn add(&mut self, gauge: &Gauge<'_>) {
        for (row, entity) in gauge.entities().enumerate() {
            let Some(envelope) = gauge.holding(row, entity) else { continue };
            self.grid.boxes.push(envelope.bounds());
            self.targets.push(Target { id: entity.id(), row: row as u32, envelope });
            if let Some(parent) = gauge.parent(entity) {
                self.riders.push((entity.id(), parent));
            }
        }
    }

    pub fn riders_of(&self, id: EntityId) -> impl Iterator<Item = EntityId> {
        self.riders.iter().filter(move |(_, parent)| *parent == id).map(|(rider, _)| *rider)
    }

    /// Visits, in no fixed order, the targets that a sphere moving by `delta` might touch.
    pub fn along(&self, from: Position, delta: Vec3, radius: f32, mut visit: impl FnMut(EntityId)) {
        let passage = Passage { from, delta, radius, limit: 1.0 };
        self.around_passage(&passage, |target| {
            if target.envelope.is_near(&passage) {
                visit(target.id);
            }
        });
    }

    /// Visits, in no fixed order, the targets whose boxes meet that of a passage.
    #[inline(always)]
    pub(super) fn around_passage(&self, passage: &Passage, mut visit: impl FnMut(&Target)) {
        self.grid.each_meeting(&box_of(passage), |index| visit(&self.targets[index]));
    }

    /// Asks for the same, to be [answered](Self::answers) with many others.
    #[inline(always)]
    pub(super) fn ask(&mut self, name: u32, passage: &Passage) {
        self.pairing.ask(name, box_of(passage));
    }

    /// A name and an index among the targets for each meeting, and the targets.
    pub(super) fn answers(&mut self) -> (&[[u32; 2]], &[Target]) {
        (self.pairing.answer(&self.grid), &self.targets)
    }
}

#[inline(always)]
fn box_of(passage: &Passage) -> GridBox {
    GridBox::swept(passage.from, Vec3::splat(passage.radius), passage.delta * passage.limit)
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

    #[inline]
    pub fn over(&mut self, world: &World<'_>, span: Span) -> &mut Bounds {
        let index = self.index_over(world, span);
        &mut self.bounds[index]
    }

    /// The index of the same among those [in use](Self::in_use).
    pub fn index_over(&mut self, world: &World<'_>, span: Span) -> usize {
        let key = [span.start.from, span.start.to, span.end.to];
        self.keys.iter().position(|known| *known == key).unwrap_or_else(|| {
            if self.bounds.len() == self.keys.len() {
                self.bounds.push(Bounds::default());
            }
            let [first, middle, last] = key.map(|tick| world.history.frame_or(tick, world));
            let later: &[_] = if key[0] == key[1] { &[last] } else { &[middle, last] };
            self.bounds[self.keys.len()].enclose(world.level, first, later);
            self.keys.push(key);
            self.keys.len() - 1
        })
    }
}
