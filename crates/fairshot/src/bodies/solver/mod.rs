//! From contacts to velocities and moves, starting from nothing on every tick.
//!
//! Contacts start with the weight that rests on them, and a few ordinary passes share momentum.
//! They cannot hold up a stack, so one more
//! pass works outward from the floor and the walls and treats what is behind each body as
//! immovable. Overlap is removed last, by moves that never become velocity.
//!
//! Each body decides for itself when it needs no more passes, and contacts keep the order in which
//! they were added, so a body's result does not depend on any that it is not connected to.

mod bracing;
mod contact;
mod rigid;
mod support;
mod tyre;
mod weight;

use wide::f32x4;

use bracing::Bracing;
pub(super) use contact::{Contact, Material, NO_POINT, Side};
pub(super) use rigid::{Mobility, Rigid, Twist};
pub(super) use tyre::{Tyre, Tyres, grip};

use super::contact::Patch;
use super::tolerance::{
    FEW_PASSES, MAX_SEPARATION_SPEED, MOST_PASSES, SEPARATION_SHARE, SETTLED_SHARE, SETTLED_SPEED,
    SLOP,
};
use crate::math::Vec3;

/// The body that stands for the level and for all else that is at rest and cannot be moved.
pub(super) const GROUND: usize = 0;

#[derive(Default)]
pub(super) struct Solver {
    pub rigids: Vec<Rigid>,
    pub contacts: Vec<Contact>,
    /// Those of one vehicle are next to each other.
    pub tyres: Vec<Tyres>,
    pub dt: f32,
    /// For each body, whether it meets anything that can move, or has tyres.
    shares: Vec<bool>,
    /// The contacts that the ordinary passes visit.
    shared: Vec<usize>,
    /// Those of them that may get another.
    busy: Vec<usize>,
    /// For each body, the move that takes it out of overlaps. All are zero between ticks.
    shifts: Vec<Twist>,
    /// For each body, its own weight and that of all that rests on it.
    burdens: Vec<Twist>,
    /// For each body, the last pass that must visit its contacts.
    due: Vec<u8>,
    bracing: Bracing,
}

impl Solver {
    pub fn begin(&mut self, dt: f32) {
        self.dt = dt;
        self.rigids.clear();
        self.contacts.clear();
        self.tyres.clear();
        self.add(Rigid::immovable(Vec3::ZERO));
    }

    pub fn add(&mut self, rigid: Rigid) -> usize {
        self.rigids.push(rigid);
        self.rigids.len() - 1
    }

    /// Adds a contact, and returns its index. The second side must be able to move.
    #[inline]
    pub fn touch(&mut self, sides: [Side; 2], patch: &Patch, material: Material) -> usize {
        self.contacts.push(Contact::new(sides, patch, material, &self.rigids, self.dt));
        self.contacts.len() - 1
    }

    /// Finds velocities with which no contact closes by more than its gap.
    ///
    /// `is_pushed` names the bodies that characters keep on the move, which get only a few passes.
    pub fn solve(&mut self, gravity: f32, is_pushed: impl Fn(usize) -> bool) {
        self.bracing.order(&mut self.contacts, &self.rigids);
        self.find_shared();
        for contact in self.contacts.iter_mut().filter(|it| is_pushed(it.bodies[1])) {
            contact.stiffen(self.dt);
        }
        self.rest_weights(gravity * self.dt);
        self.busy.clone_from(&self.shared);
        self.due.clear();
        self.due.resize(self.rigids.len(), 1);
        for pass in 0..MOST_PASSES {
            if pass < FEW_PASSES {
                self.grip(pass);
            } else if pass == FEW_PASSES {
                self.busy.retain(|&index| !is_pushed(self.contacts[index].bodies[1]));
            }
            self.share_momentum(pass, SETTLED_SHARE * f32::from(pass + 1));
        }
        for braces in self.bracing.groups() {
            support::hold(braces, &mut self.contacts, &mut self.rigids);
        }
    }

    /// Sets every body's `travel`, and the `velocity` that it leaves the tick with.
    pub fn advance(&mut self) {
        for Rigid { velocity, travel, .. } in &mut self.rigids {
            *travel =
                Twist { linear: velocity.linear * self.dt, angular: velocity.angular * self.dt };
        }
        self.separate();
        self.bounce();
    }

    /// A body that meets only what is immovable needs no ordinary pass.
    fn find_shared(&mut self) {
        self.shares.clear();
        self.shares.resize(self.rigids.len(), false);
        self.tyres.iter().for_each(|tyre| self.shares[tyre.body] = true);
        for &Contact { bodies: [first, second], .. } in &self.contacts {
            if self.rigids[first].is_movable() {
                (self.shares[first], self.shares[second]) = (true, true);
            }
        }
        self.shared.clear();
        let is_shared = |index: &usize| self.shares[self.contacts[*index].bodies[1]];
        self.shared.extend((0..self.contacts.len()).filter(is_shared));
    }

    fn grip(&mut self, pass: u8) {
        for tyres in self.tyres.chunk_by_mut(|a, b| a.body == b.body) {
            let body = tyres[0].body;
            grip(tyres, &mut self.rigids[body]);
            self.due[body] = pass + 1;
        }
    }

    /// Visits the contacts of each body that is still changing by more than a share of its speed.
    /// So a pile that is nearly at rest gets the many passes that it needs to stop, and sleep.
    fn share_momentum(&mut self, pass: u8, share: f32) {
        for &index in &self.busy {
            let contact = &mut self.contacts[index];
            let bodies = contact.bodies;
            let Ok([first, second]) = self.rigids.get_disjoint_mut(bodies) else { continue };
            if self.due[bodies[0]].max(self.due[bodies[1]]) < pass {
                continue;
            }
            let relative = contact.relative([&first.velocity, &second.velocity]);
            let excess = contact.opening(&relative) + contact.slack;
            if contact.is_idle(excess) {
                continue;
            }
            contact.prepare([&first.mobility, &second.mobility]);
            let (mut pushes, mut impulse) = (contact.pushes, Vec3::ZERO);
            if let Some(added) = contact.press(excess, &mut pushes) {
                (contact.pushes, impulse) = (pushes, added.linear);
                contact.apply(0, &first.mobility, &mut first.velocity, &added);
                contact.apply(1, &second.mobility, &mut second.velocity, &added);
            }
            if contact.material.friction > 0.0 {
                let added = contact.rub(&contact.relative([&first.velocity, &second.velocity]));
                contact.apply(0, &first.mobility, &mut first.velocity, &added);
                contact.apply(1, &second.mobility, &mut second.velocity, &added);
                impulse += added.linear;
            }
            for (body, Rigid { mobility, velocity, .. }) in
                [(bodies[0], first), (bodies[1], second)]
            {
                let allowed = SETTLED_SPEED * SETTLED_SPEED
                    + share * share * velocity.linear.length_squared();
                if impulse.length_squared() * mobility.linear * mobility.linear > allowed {
                    self.due[body] = pass + 1;
                }
            }
        }
    }

    /// Adds to each body's travel a move out of what it would end the tick inside.
    fn separate(&mut self) {
        let limit = MAX_SEPARATION_SPEED * self.dt;
        self.shifts.resize(self.rigids.len(), Twist::default());
        let loose = self.shared.iter().filter(|&&index| !self.bracing.holds(index));
        let braced = self.bracing.contacts().map(|index| (index, true));
        for (index, braced) in loose.map(|&index| (index, false)).chain(braced) {
            let contact = &mut self.contacts[index];
            let [first, second] = contact.bodies.map(|body| &self.rigids[body]);
            let Ok([back, front]) = self.shifts.get_disjoint_mut(contact.bodies) else { continue };
            let moved = contact.opening(&contact.relative([&first.travel, &second.travel]));
            let room = contact.gaps + moved + SLOP;
            let room = contact::greater(
                room,
                contact::greater(room * SEPARATION_SHARE, f32x4::splat(-limit)),
            );
            let mut excess = room + contact.opening(&contact.relative([back, front]));
            if !excess.simd_lt(f32x4::ZERO).any() {
                continue;
            }
            let behind = if braced { &Mobility::NONE } else { &first.mobility };
            contact.prepare([behind, &second.mobility]);
            let mut pushes = f32x4::ZERO;
            for _ in 0..2 {
                let Some(added) = contact.press(excess, &mut pushes) else { break };
                contact.apply(0, behind, back, &added);
                contact.apply(1, &second.mobility, front, &added);
                excess = room + contact.opening(&contact.relative([back, front]));
            }
        }
        for &body in self.contacts.iter().flat_map(|contact| &contact.bodies) {
            let (rigid, shift) = (&mut self.rigids[body], std::mem::take(&mut self.shifts[body]));
            rigid.travel.linear += shift.linear.limited(limit);
            // As fast as the rim of a body half a metre wide may move.
            rigid.travel.angular += shift.angular.limited(4.0 * limit);
        }
    }

    /// An impact spends the tick closing its gap. The bounce is what it leaves the tick with.
    fn bounce(&mut self) {
        for contact in self.contacts.iter_mut().filter(|it| it.bounces()) {
            let Ok([first, second]) = self.rigids.get_disjoint_mut(contact.bodies) else {
                continue;
            };
            contact.prepare([&first.mobility, &second.mobility]);
            let rebound = f32x4::splat(-contact.material.restitution * contact.impact);
            let slack = contact.pushes.simd_gt(f32x4::ZERO).select(rebound, contact.slack);
            let mut pushes = f32x4::ZERO;
            for _ in 0..2 {
                let relative = contact.relative([&first.velocity, &second.velocity]);
                let Some(added) = contact.press(contact.opening(&relative) + slack, &mut pushes)
                else {
                    break;
                };
                contact.apply(0, &first.mobility, &mut first.velocity, &added);
                contact.apply(1, &second.mobility, &mut second.velocity, &added);
            }
        }
    }
}
