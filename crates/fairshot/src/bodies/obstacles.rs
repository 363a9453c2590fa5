//! The colliders around a character, as they are once the bodies have moved.

use super::Bodies;
use super::form::FormId;
use super::frame::Frame;
use super::grid::Bounds;
use crate::geometry::{Capsule, Contact, Overlap, Sweep};
use crate::level::Level;
use crate::math::{Position, Vec3, max, min};
use crate::world::{EntityId, Rules, World};

/// One collider, placed from a character's feet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle {
    pub id: EntityId,
    /// It is a body, so the solver has already settled what meeting it does to velocity.
    pub yields: bool,
    form: FormId,
    frame: Frame,
    half_extents: Vec3,
    /// A plane that it lies wholly behind, and that faces where the character started. Most of a
    /// character's sweeps stay in front of it, and need no other test.
    facing: Vec3,
    extent: f32,
}

impl Obstacle {
    /// The height of its top above the character's feet, as they were.
    pub fn top(&self) -> f32 {
        self.frame.origin.y + self.half_extents.y
    }

    #[inline]
    fn is_clear_of(&self, Sweep { shape, start, delta }: &Sweep) -> bool {
        /// More than the rounding of these sums, in metres.
        const ROUNDING: f32 = 1e-5;
        let reach = shape.radius + shape.half_axis.dot(self.facing).abs();
        start.dot(self.facing) + min(delta.dot(self.facing), 0.0) - reach > self.extent + ROUNDING
    }

    /// Whether an upright sweep only runs along the side of a body that it starts in. Counting that
    /// would keep the feet of a character in a crush from finding the ground.
    #[inline]
    fn is_brushed(&self, sweep: &Sweep, contact: &Contact) -> bool {
        /// The most upward or downward part of the normal of a side.
        const SIDE: f32 = 0.3;
        self.yields
            && contact.fraction == 0.0
            && sweep.delta.flat() == Vec3::ZERO
            && (self.frame.rotation * contact.normal).y.abs() < SIDE
    }

    #[inline]
    fn is_near(&self, centre: Vec3, half: Vec3) -> bool {
        let apart = (self.frame.origin - centre).abs() - self.half_extents - half;
        (apart.x <= 0.0) & (apart.y <= 0.0) & (apart.z <= 0.0)
    }
}

/// What [`Bodies::gather`] found.
#[derive(Clone, Copy)]
pub(crate) struct Obstacles<'a> {
    pub rules: &'a Rules,
    pub level: &'a Level,
    pub list: &'a [Obstacle],
    /// One that sweeps pass through.
    pub ignored: Option<EntityId>,
}

impl<'a> Obstacles<'a> {
    /// The first contact of a sweep. Ties go to the lowest id.
    #[inline]
    pub fn sweep(&self, sweep: &Sweep) -> Option<(Contact, &'a Obstacle)> {
        let middle = sweep.start + sweep.delta * 0.5;
        let half = sweep.shape.half_extents() + sweep.delta.abs() * 0.5;
        let mut first: Option<(Contact, &Obstacle)> = None;
        for obstacle in self.list.iter().filter(|it| {
            !it.is_clear_of(sweep) && it.is_near(middle, half) && Some(it.id) != self.ignored
        }) {
            if let Some(form) = obstacle.form.form(self.rules, self.level)
                && let Some(contact) = form.sweep_character(&obstacle.frame.sweep_inward(sweep))
                && first.is_none_or(|(first, _)| contact.fraction < first.fraction)
                && !obstacle.is_brushed(sweep, &contact)
            {
                first = Some((obstacle.frame.contact_outward(contact), obstacle));
            }
        }
        first
    }

    /// The way out of the collider that a shape is deepest in.
    #[inline]
    pub fn overlap(&self, shape: Capsule, centre: Vec3) -> Option<Overlap> {
        let still = Sweep { shape, start: centre, delta: Vec3::ZERO };
        let mut deepest: Option<Overlap> = None;
        for Obstacle { form, frame, .. } in self
            .list
            .iter()
            .filter(|it| !it.is_clear_of(&still) && it.is_near(centre, shape.half_extents()))
        {
            if let Some(form) = form.form(self.rules, self.level)
                && let Some(overlap) =
                    form.overlap_character(frame.capsule_inward(shape), frame.inward(centre))
                && deepest.is_none_or(|deepest| overlap.depth > deepest.depth)
            {
                deepest = Some(Overlap { normal: frame.rotation * overlap.normal, ..overlap });
            }
        }
        deepest
    }
}

impl Bodies {
    /// The velocity of the part of a collider that is at `point`.
    pub fn velocity_of(&self, id: EntityId, point: Position) -> Vec3 {
        self.roster.find(id).map_or(Vec3::ZERO, |index| self.velocity_at(index, point))
    }

    /// Lists the colliders that reach into a box about `origin`, where `shape` stands, in order of id.
    pub fn gather(
        &mut self,
        world: &World<'_>,
        origin: Position,
        shape: Capsule,
        [low, high]: [Vec3; 2],
        into: &mut Vec<Obstacle>,
    ) {
        into.clear();
        if self.roster.solids.is_empty() {
            return;
        }
        let (middle, half) = ((low + high) * 0.5, (high - low) * 0.5);
        let bounds =
            Bounds::swept(origin + middle, half + Vec3::splat(self.roster.overshoot), Vec3::ZERO);
        self.roster.grid.find(&bounds, &mut self.neighbours);
        for &index in &self.neighbours {
            let solid = &self.roster.solids[index as usize];
            let Some(form) = solid.form.form(world.rules, world.level).filter(|_| solid.blocks)
            else {
                continue;
            };
            let frame = Frame {
                rotation: solid.pose.rotation.into(),
                origin: solid.pose.position - origin,
            };
            let (size, tall) = (form.size(), shape.half_extents().y);
            let core = Vec3::Y * max(min(frame.origin.y, 2.0 * tall - shape.radius), shape.radius);
            let local = frame.inward(core);
            let way = (local - local.lowest(size).highest(-size)).normalized().unwrap_or(Vec3::Y);
            let facing = frame.rotation * way;
            let obstacle = Obstacle {
                facing,
                extent: frame.origin.dot(facing) + size.dot(way.abs()),
                id: solid.id,
                yields: solid.is_loose(),
                form: solid.form,
                frame,
                half_extents: form.half_extents(&frame.rotation),
            };
            into.extend(Some(obstacle).filter(|it| it.is_near(middle, half)));
        }
    }
}
