use super::planes::Planes;
use super::tolerance::{LIFT, MAX_RECOVERIES, MAX_SLIDES, PERCH};
use crate::geometry::{Capsule, Contact, Nearby, StaticGeometry, Sweep};
use crate::math::Vec3;

/// A capsule moving through the geometry around it. Every move is a sweep.
#[derive(Clone, Copy)]
pub(super) struct Mover<'a> {
    pub geometry: &'a StaticGeometry,
    pub nearby: &'a Nearby,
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

impl Mover<'_> {
    pub fn sweep(&self, delta: Vec3) -> Option<Contact> {
        let sweep = Sweep { shape: self.shape, start: self.centre, delta };
        self.nearby.sweep(self.geometry, &sweep).map(|(contact, _)| contact)
    }

    /// Moves by `delta`, or up to the first thing in the way.
    pub fn advance(&mut self, delta: Vec3) -> Option<Contact> {
        let contact = self.sweep(delta);
        self.centre += delta * contact.map_or(1.0, |contact| contact.fraction);
        contact
    }

    /// Leaves whatever rounding, a teleport or a change of size has put the capsule in, by at
    /// most `reach`. False if there was nothing to leave.
    pub fn recover(&mut self, reach: f32) -> bool {
        let start = self.centre;
        for attempt in 0..MAX_RECOVERIES {
            let Some(overlap) = self.nearby.overlap(self.geometry, self.shape, self.centre) else {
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
        self.nearby.overlap(self.geometry, shape, centre).is_some()
    }

    /// Moves through the air, sliding along what it meets until that is ground.
    pub fn fly(&mut self, mut wanted: Vec3) -> Flown {
        let mut planes = Planes::default();
        for _ in 0..MAX_SLIDES {
            let Some(contact) = self.advance(planes.clip(wanted) + planes.lift()) else { break };
            wanted *= 1.0 - contact.fraction;
            if wanted.y <= 0.0 && self.is_ground(&contact, PERCH) {
                return Flown { planes, landed: Some(wanted.flat()) };
            }
            planes.add(contact.normal);
        }
        // Wedged between slopes that are each too steep, a character can stand all the same.
        // Otherwise it could never jump out.
        let steepest_slide = (1.0 - self.walkable * self.walkable).sqrt();
        let wedged = wanted.y < 0.0 && planes.clip(-Vec3::Y).length() < steepest_slide;
        Flown { planes, landed: wedged.then_some(Vec3::ZERO) }
    }
}
