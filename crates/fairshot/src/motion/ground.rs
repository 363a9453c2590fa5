//! Moving on the ground: slopes, walls, steps, and keeping the feet down.

use super::mover::{Mover, Touch};
use super::planes::Planes;
use super::tolerance::{
    LEDGE_HEIGHT, LEDGE_INSET, LIFT, MAX_SLIDES, MIN_STEP_REACH, PERCH, REST, SHEER,
};
use crate::geometry::{Capsule, Contact, Sweep};
use crate::math::{Vec3, max};

/// How a move along the ground ended.
pub(super) struct Walked {
    pub walls: Planes,
    pub grounded: bool,
}

impl Mover<'_> {
    /// Moves horizontally by `wanted`, over a step if that gets further than sliding along it.
    pub fn walk(&mut self, wanted: Vec3, step_height: f32) -> Walked {
        let (start, distance) = (*self, wanted.length());
        let (walls, may_step) = self.slide(wanted, step_height);
        if may_step
            && let Some(heading) = wanted.normalized()
            && let Some((stepped, walls)) = start.step(heading, distance, step_height)
            && (stepped.centre - self.centre).dot(heading) > 2.0 * LIFT
        {
            *self = stepped;
            return Walked { walls, grounded: true };
        }
        // Down a slope, the ground falls away by the length of the move as well.
        let snap = [0.0, step_height].map(|drop| drop + distance + 2.0 * LIFT);
        Walked { walls, grounded: self.is_resting() || self.settle(&snap, wanted).is_some() }
    }

    /// The height of the capsule's lowest point.
    fn sole(&self) -> f32 {
        self.centre.y - self.shape.half_axis.y - self.shape.radius
    }

    /// Whether it is over a level floor, just where settling would leave it.
    fn is_resting(&self) -> bool {
        self.vicinity.has_floor_at(
            self.geometry,
            Vec3 { y: self.sole() - LIFT, ..self.centre },
            REST,
        )
    }

    /// Ramps bend the move upwards and keep its pace. Anything steeper acts as an upright wall,
    /// so that pressing into it neither climbs nor digs.
    ///
    /// It also says whether any wall may be a step. One that it touches higher than a step is not,
    /// and nor is the side of a tall body.
    fn slide(&mut self, mut wanted: Vec3, step_height: f32) -> (Planes, bool) {
        let highest_step = self.sole() + step_height;
        let mut may_step = false;
        let mut walls = Planes::default();
        let mut ramp: Option<Vec3> = None;
        for _ in 0..MAX_SLIDES {
            let flat = walls.clip(wanted) + walls.lift();
            let rise = ramp.map_or(0.0, |ramp| max(-flat.dot(ramp) / ramp.y, 0.0) + LIFT);
            let Some(touch) = self.advance(flat + Vec3::Y * rise) else { break };
            let contact = touch.contact;
            wanted *= 1.0 - contact.fraction;
            if contact.normal.y >= self.walkable {
                ramp = Some(contact.normal);
            } else if let Some(wall) = contact.normal.flat().normalized() {
                walls.add(wall, touch.yields());
                let is_tall =
                    touch.yields() && touch.obstacle.is_some_and(|it| it.top() > highest_step);
                let is_low = contact.point.y <= highest_step + LIFT;
                may_step |= is_low && (!is_tall || contact.normal.y > SHEER);
            } else {
                // A ramp has met a level ceiling: the way up is the way that is blocked.
                let Some(downhill) = ramp.and_then(|ramp| ramp.flat().normalized()) else { break };
                walls.add(downhill, false);
                may_step = true;
            }
        }
        (walls, may_step)
    }

    /// Goes up, along and down again, if that ends on ground no higher than a step.
    fn step(mut self, heading: Vec3, distance: f32, step_height: f32) -> Option<(Self, Planes)> {
        let (start, sole) = (self.centre.y, self.sole());
        if self.advance(Vec3::Y * step_height).is_some() {
            self.centre.y = max(self.centre.y - LIFT, start);
        }
        let raised = self.centre.y - start;
        let (walls, _) = self.slide(heading * max(distance, MIN_STEP_REACH), step_height);
        let ground = self.settle(&[raised + 2.0 * LIFT + distance], heading)?;
        (ground.point.y - sole <= step_height).then_some((self, walls))
    }

    /// Moves down onto ground within the last of `reaches`, if there is any. The ground is nearly
    /// always close, so shorter sweeps, which have far less to look at, may go first.
    fn settle(&mut self, reaches: &[f32], heading: Vec3) -> Option<Contact> {
        let (reach, Touch { contact, obstacle }) =
            reaches.iter().find_map(|&reach| Some((reach, self.sweep(-Vec3::Y * reach)?)))?;
        let climbing = heading.dot(contact.normal) < 0.0;
        self.is_ground(&contact, if climbing { 0.0 } else { PERCH }).then(|| {
            self.centre.y += LIFT - reach * contact.fraction;
            self.support = obstacle.map(|obstacle| obstacle.id);
            contact
        })
    }

    /// Whether a contact is with a gentle slope, or with the edge of one.
    ///
    /// The capsule's rounded foot meets an edge at a steep normal, so the surface just past the
    /// edge decides, as long as the normal's upward part is above `perch`.
    pub fn is_ground(&self, contact: &Contact, perch: f32) -> bool {
        if contact.normal.y >= self.walkable {
            return true;
        }
        let Some(outward) = contact.normal.flat().normalized().filter(|_| contact.normal.y > perch)
        else {
            return false;
        };
        let feeler = Sweep {
            shape: Capsule::POINT,
            start: contact.point - outward * LEDGE_INSET + Vec3::Y * LEDGE_HEIGHT,
            delta: Vec3::Y * (-2.0 * LEDGE_HEIGHT),
        };
        self.cast(&feeler).is_some_and(|Touch { contact: top, .. }| {
            top.fraction > 0.0 && top.normal.y >= self.walkable
        })
    }
}
