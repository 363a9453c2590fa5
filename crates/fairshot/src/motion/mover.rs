use super::planes::Planes;
use super::tolerance::{LIFT, MAX_RECOVERIES, MAX_RETREATS, MAX_SLIDES, PERCH, PINNED_DEPTH};
use crate::bodies::{Obstacle, Obstacles};
use crate::geometry::{Capsule, Contact, StaticGeometry, Sweep, Vicinity};
use crate::math::Vec3;
use crate::world::EntityId;

/// A capsule moving through the geometry around it. Every move is a sweep.
#[derive(Clone, Copy)]
pub(super) struct Mover<'a> {
    pub geometry: &'a StaticGeometry,
    pub vicinity: &'a Vicinity,
    pub obstacles: Obstacles<'a>,
    /// The collider that it last came down on.
    pub support: Option<EntityId>,
    pub shape: Capsule,
    pub centre: Vec3,
    /// The least upward part of the normal of ground that can be stood on.
    pub walkable: f32,
}

/// How a move through the air ended.
pub(super) struct Flown {
    pub planes: Planes,
    /// If it came down on the ground, the part of the move that was left.
    pub landed: Option<Vec3>,
}

/// What a sweep met, with the collider that this is part of unless it is the level.
#[derive(Clone, Copy)]
pub(super) struct Touch<'a> {
    pub contact: Contact,
    pub obstacle: Option<&'a Obstacle>,
}

impl Touch<'_> {
    pub fn yields(&self) -> bool {
        self.obstacle.is_some_and(|obstacle| obstacle.yields)
    }
}

impl<'a> Mover<'a> {
    #[inline]
    pub fn cast(&self, sweep: &Sweep) -> Option<Touch<'a>> {
        let level = self.vicinity.sweep(self.geometry, sweep);
        match self.obstacles.sweep(sweep) {
            Some((contact, obstacle)) if level.is_none_or(|it| contact.fraction < it.fraction) => {
                Some(Touch { contact, obstacle: Some(obstacle) })
            }
            _ => level.map(|contact| Touch { contact, obstacle: None }),
        }
    }

    pub fn sweep(&self, delta: Vec3) -> Option<Touch<'a>> {
        self.cast(&Sweep { shape: self.shape, start: self.centre, delta })
    }

    /// Moves by `delta`, or up to the first thing in the way.
    pub fn advance(&mut self, delta: Vec3) -> Option<Touch<'a>> {
        let touch = self.sweep(delta);
        self.centre += delta * touch.map_or(1.0, |touch| touch.contact.fraction);
        touch
    }

    /// Is moved by something else, sliding along whatever is in the way.
    fn drift(&mut self, mut wanted: Vec3) -> Planes {
        let mut planes = Planes::default();
        for _ in 0..MAX_SLIDES {
            let Some(touch) = self.advance(planes.clip(wanted) + planes.lift()) else { break };
            wanted *= 1.0 - touch.contact.fraction;
            planes.add(touch.contact.normal, touch.yields());
        }
        planes
    }

    /// Goes with a collider that has moved.
    pub fn ride(&mut self, carrier: Option<EntityId>, carry: Vec3) {
        self.obstacles.ignored = carrier;
        self.drift(carry);
        self.obstacles.ignored = None;
    }

    /// Gets out of the colliders that have moved into it. It does so by sweeps, so none can press
    /// it into the level. True if something firm keeps it from getting out.
    pub fn make_way(&mut self, mut reach: f32) -> bool {
        let mut held = false;
        for _ in 0..MAX_RETREATS {
            let Some(overlap) = self.obstacles.overlap(self.shape, self.centre) else {
                return false;
            };
            if reach <= 0.0 {
                break;
            }
            let out = (overlap.normal * (overlap.depth + LIFT)).limited(reach);
            held |= self.drift(out).has_firm();
            reach -= overlap.depth + LIFT;
        }
        held && self
            .obstacles
            .overlap(self.shape, self.centre)
            .is_some_and(|it| it.depth > PINNED_DEPTH)
    }

    /// Leaves whatever rounding, a teleport or a change of size has put the capsule in, by at
    /// most `reach`. False if there was nothing to leave.
    pub fn recover(&mut self, reach: f32) -> bool {
        let start = self.centre;
        for attempt in 0..MAX_RECOVERIES {
            let Some(overlap) = self.vicinity.overlap(self.geometry, self.shape, self.centre)
            else {
                return attempt > 0;
            };
            let out = self.centre + overlap.normal * (overlap.depth + LIFT);
            self.centre = start + (out - start).limited(reach);
        }
        true
    }

    /// Whether a capsule that stands on `feet` overlaps the geometry.
    pub fn is_buried(&self, shape: Capsule, feet: Vec3) -> bool {
        let centre = feet + Vec3::Y * (0.5 * shape.height());
        self.vicinity.overlap(self.geometry, shape, centre).is_some()
    }

    /// Moves through the air, sliding along what it meets until that is ground.
    pub fn fly(&mut self, mut wanted: Vec3) -> Flown {
        let mut planes = Planes::default();
        for _ in 0..MAX_SLIDES {
            let Some(touch) = self.advance(planes.clip(wanted) + planes.lift()) else { break };
            let contact = touch.contact;
            wanted *= 1.0 - contact.fraction;
            if wanted.y <= 0.0 && self.is_ground(&contact, PERCH) {
                return Flown { planes, landed: Some(wanted.flat()) };
            }
            // The solver deals only with what is horizontal.
            planes.add(contact.normal, touch.yields() && contact.normal.y.abs() < 0.1);
        }
        // Wedged between slopes that are each too steep, a character can stand all the same.
        // Otherwise it could never jump out.
        let steepest_slide = (1.0 - self.walkable * self.walkable).sqrt();
        let wedged = wanted.y < 0.0 && planes.clip(-Vec3::Y).length() < steepest_slide;
        Flown { planes, landed: wedged.then_some(Vec3::ZERO) }
    }
}
