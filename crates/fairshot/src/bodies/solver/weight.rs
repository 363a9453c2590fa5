//! Starting each contact with the weight that rests on it, worked out from the top down.
//!
//! This does for a pile what the impulses of the last tick do in other engines. It is only a first
//! guess, which the passes add to or take back.

use super::{Solver, Twist};
use crate::math::{Vec3, max};

impl Solver {
    /// `fall` is the speed that gravity adds in a tick.
    pub(super) fn rest_weights(&mut self, fall: f32) {
        self.burdens.resize(self.rigids.len(), Twist::default());
        for &body in self.contacts.iter().flat_map(|contact| &contact.bodies) {
            let rigid = &self.rigids[body];
            let weight = if rigid.is_movable() { fall / rigid.mobility.linear } else { 0.0 };
            self.burdens[body] = Twist::sliding(Vec3::Y * weight);
        }
        for braces in self.bracing.groups().rev().filter(|braces| self.shares[braces[0].body]) {
            let bearing =
                braces.iter().filter(|it| self.contacts[it.contact].bears_weight()).count();
            if bearing == 0 {
                continue;
            }
            // The impulse and the moment that would hold the body up.
            let burden = std::mem::take(&mut self.burdens[braces[0].body]);
            for brace in braces {
                let contact = &mut self.contacts[brace.contact];
                let Ok([first, second]) = self.rigids.get_disjoint_mut(contact.bodies) else {
                    continue;
                };
                if !contact.bears_weight() {
                    continue;
                }
                let load = max(burden.linear.dot(contact.normal), 0.0) / bearing as f32;
                let moment = burden.angular - contact.arms[1].cross(contact.normal * load);
                let added = contact.preload(load, if bearing == 1 { moment } else { Vec3::ZERO });
                contact.apply(0, &first.mobility, &mut first.velocity, &added);
                contact.apply(1, &second.mobility, &mut second.velocity, &added);
                let below = &mut self.burdens[contact.bodies[0]];
                below.linear += added.linear;
                below.angular += added.angular + contact.arms[0].cross(added.linear);
            }
        }
    }
}
