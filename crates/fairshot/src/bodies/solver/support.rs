//! Holding one body on supports that do not give way.

use wide::f32x4;

use super::bracing::Brace;
use super::{Contact, Mobility, Rigid, Twist};
use crate::bodies::tolerance::SUPPORT_PASSES;
use crate::math::{Vec3, max, min};

/// Solves the contacts that brace one body, changing only that body.
///
/// A support that could move pays nothing for this, so it may slow the body but never speed it up.
/// That is why a pile cannot gain energy.
pub(super) fn hold(braces: &[Brace], contacts: &mut [Contact], rigids: &mut [Rigid]) {
    let Brace { body, root, depth, .. } = braces[0];
    let rigid = &rigids[body];
    let mut velocity = rigid.velocity;
    if !lay_flat(braces, contacts, rigids, &mut velocity) {
        iterate(braces, contacts, rigids, &mut velocity, true);
    }
    let frame = rigids[root].velocity.linear;
    if depth > 0 && free_share(rigid, frame, &velocity) < 1.0 {
        // Friction from a support that slides is the usual cause, and can be left out.
        velocity = rigid.velocity;
        iterate(braces, contacts, rigids, &mut velocity, false);
        let (before, share) = (rigid.velocity, free_share(rigid, frame, &velocity));
        velocity.linear = before.linear + (velocity.linear - before.linear) * share;
        velocity.angular = before.angular + (velocity.angular - before.angular) * share;
    }
    rigids[body].velocity = velocity;
}

/// How much of the change to `after` a body can take without gaining energy, as seen from `frame`.
fn free_share(rigid: &Rigid, frame: Vec3, after: &Twist) -> f32 {
    /// A gain below this, in square metres a square second, is lost when velocity is rounded.
    const ROUNDING: f32 = 1e-6;
    let before = &rigid.velocity;
    let (linear, angular) = (after.linear - before.linear, after.angular - before.angular);
    let moment = rigid.inertia * angular * rigid.mobility.linear;
    let slope = linear.dot(before.linear - frame) + moment.dot(before.angular);
    let curve = linear.length_squared() + moment.dot(angular);
    if 2.0 * slope + curve <= ROUNDING { 1.0 } else { max(-2.0 * slope / curve, 0.0) }
}

fn iterate(
    braces: &[Brace],
    contacts: &mut [Contact],
    rigids: &[Rigid],
    velocity: &mut Twist,
    rubs: bool,
) {
    let mobility = &rigids[braces[0].body].mobility;
    for pass in 0..SUPPORT_PASSES {
        let mut changed = false;
        for brace in braces {
            let contact = &mut contacts[brace.contact];
            let support = &rigids[contact.bodies[0]].velocity;
            if contact
                .is_idle(contact.opening(&contact.relative([support, velocity])) + contact.slack)
            {
                continue;
            }
            contact.prepare([&Mobility::NONE, mobility]);
            if rubs && pass > 0 && contact.material.friction > 0.0 {
                let added = contact.rub(&contact.relative([support, velocity]));
                contact.apply(1, mobility, velocity, &added);
            }
            let excess = contact.opening(&contact.relative([support, velocity])) + contact.slack;
            // The second try starts afresh, and so can only push.
            let mut pushes = if rubs || pass > 0 { contact.pushes } else { f32x4::ZERO };
            if let Some(added) = contact.press(excess, &mut pushes) {
                contact.apply(1, mobility, velocity, &added);
                changed = true;
            }
            contact.pushes = pushes;
        }
        if !changed && (pass > 0 || !rubs) {
            break;
        }
    }
}

/// The exact answer for a body that stays flat on one support, sticking or sliding, and is pushed
/// by none of the others. False if it would tip or lift, or is pushed.
///
/// It does not depend on where the points of the patch are, so seams make no difference at all.
fn lay_flat(
    braces: &[Brace],
    contacts: &mut [Contact],
    rigids: &[Rigid],
    velocity: &mut Twist,
) -> bool {
    let rigid = &rigids[braces[0].body];
    let lies_on = |brace: &&Brace| {
        let contact = &contacts[brace.contact];
        let closed = contact.slack.simd_eq(f32x4::ZERO).to_bitmask().count_ones() as usize;
        contact.count >= 3 && closed == contact.count
    };
    for brace in braces.iter().filter(lies_on) {
        let contact = &contacts[brace.contact];
        let Some((after, load)) = flat_on(contact, &rigids[contact.bodies[0]].velocity, rigid)
        else {
            continue;
        };
        let is_clear = |other: &Brace| {
            let other = &contacts[other.contact];
            let relative = other.relative([&rigids[other.bodies[0]].velocity, &after]);
            !(other.opening(&relative) + other.slack).simd_lt(f32x4::splat(-1e-4)).any()
        };
        if braces.iter().filter(|other| other.contact != brace.contact).all(is_clear) {
            let shares =
                contact.slack.simd_eq(f32x4::ZERO) & f32x4::splat(load / contact.count as f32);
            contacts[brace.contact].pushes = shares;
            *velocity = after;
            return true;
        }
    }
    false
}

/// The velocity of a body that stays flat on a patch, and the patch's load.
fn flat_on(contact: &Contact, support: &Twist, rigid: &Rigid) -> Option<(Twist, f32)> {
    let (normal, arm, mass) = (contact.normal, contact.arms[1], 1.0 / rigid.mobility.linear);
    let carried = support.at(contact.arms[0]) - support.angular.cross(arm);
    let stopping = (carried - rigid.velocity.linear) * mass;
    let load = contact.load() + stopping.dot(normal);
    if load <= 0.0 {
        return None;
    }
    let limit = contact.material.friction * load;
    let drag = (contact.drag + stopping.along_plane(normal)).limited(limit);
    let impulse = normal * stopping.dot(normal) + drag - contact.drag;

    let steadying = rigid.inertia * (support.angular - rigid.velocity.angular) - arm.cross(impulse);
    let torsion = contact.torsion + steadying.dot(normal);
    let unmet = torsion - max(min(torsion, limit * contact.radius), -limit * contact.radius);
    let axial = rigid.inertia * normal;
    let twisting = -unmet / axial.dot(normal);

    // Staying flat takes a moment, which the patch can give only if the load acts inside it.
    let moment = contact.levers.weighted_sum(contact.pushes) + steadying + axial * twisting;
    let pressure = moment * (1.0 / load);
    let mut from = contact.levers.lane(contact.count - 1);
    let (mut least, mut most) = (f32::MAX, f32::MIN);
    for to in (0..contact.count).map(|lane| contact.levers.lane(lane)) {
        let side = (to - from).cross(pressure - from).dot(normal);
        (least, most, from) = (min(least, side), max(most, side), to);
    }
    let velocity = Twist {
        linear: rigid.velocity.linear + impulse * rigid.mobility.linear,
        angular: support.angular + normal * twisting,
    };
    ((least >= 0.0) != (most <= 0.0)).then_some((velocity, load))
}
