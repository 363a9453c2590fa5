//! Targets as they were posed for one projectile, kept for the next: pellets come in flocks.

use std::ops::Range;

use super::meeting::{Figure, Span};
use super::{Hitbox, Hitboxes, Meeting, Passage};
use crate::geometry::Layers;
use crate::world::{EntityId, World};

/// More than the targets that one tick's projectiles come near in a full server's crowd.
const SLOTS: usize = 64;

struct Portrait {
    id: EntityId,
    span: Span,
    /// `None` if it is dead or gone.
    figure: Option<Figure>,
    /// Its hitboxes at the start of the span, and at the end.
    hitboxes: [Range<usize>; 2],
}

pub(super) struct Gallery {
    /// By a hash of the id, the latest portrait's index.
    latest: [u32; SLOTS],
    portraits: Vec<Portrait>,
    hitboxes: Vec<Hitbox>,
}

impl Default for Gallery {
    /// With room from the start, so that a match seldom makes it grow.
    fn default() -> Self {
        let (portraits, hitboxes) = (Vec::with_capacity(2 * SLOTS), Vec::with_capacity(16 * SLOTS));
        Self { latest: [0; SLOTS], portraits, hitboxes }
    }
}

impl Gallery {
    /// Call when things have moved.
    pub fn clear(&mut self) {
        self.portraits.clear();
        self.hitboxes.clear();
    }

    /// Where a passage meets a target during a span.
    pub fn meet(
        &mut self,
        world: &World<'_>,
        span: Span,
        (id, row): (EntityId, usize),
        passage: &Passage,
    ) -> Option<Meeting> {
        // What was reckoned may even have had another collider.
        if span.start.has_reckonings() {
            return Figure::meet(
                [world.scene(span.start), world.scene(span.end)],
                (id, row),
                passage,
                world.level,
            );
        }
        let slot = id.scattered() as usize % SLOTS;
        let is_same = |known: &Portrait| known.id == id && known.span == span;
        if !self.portraits.get(self.latest[slot] as usize).is_some_and(is_same) {
            self.latest[slot] = self.portraits.len() as u32;
            self.paint(world, span, (id, row));
        }
        let Portrait { figure, hitboxes: [before, after], .. } =
            &self.portraits[self.latest[slot] as usize];
        let Figure { stance, travel } = figure.as_ref()?;
        let meeting = if super::is_prop(world.rules, id) {
            let entity = world.history.frame_or(span.start.from, world).entity_near(id, row)?;
            stance.meet_collider(passage, entity, *travel, world.level, Layers::SHOTS)
        } else {
            stance.meet_hitboxes(
                passage,
                &self.hitboxes[before.clone()],
                *travel,
                &self.hitboxes[after.clone()],
            )
        };
        meeting.filter(|it| it.fraction <= passage.limit)
    }

    fn paint(&mut self, world: &World<'_>, span: Span, target: (EntityId, usize)) {
        let (scenes, mut poses) = (
            [world.scene(span.start), world.scene(span.end)],
            [Hitboxes::default(), Hitboxes::default()],
        );
        let figure = Figure::pose(scenes, target, &mut None, &mut poses).map(|(figure, _)| figure);
        let hitboxes = poses.each_ref().map(|pose| {
            self.hitboxes.extend_from_slice(pose);
            self.hitboxes.len() - pose.len()..self.hitboxes.len()
        });
        self.portraits.push(Portrait { id: target.0, span, figure, hitboxes });
    }
}
