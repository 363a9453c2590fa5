//! What the server believes of where a shooter drew the props near them.

use super::validation::Facts;
use crate::bodies::collider_radius;
use crate::math::{Position, max, min};
use crate::world::{Claim, Entity, EntityId, Kind, MAX_ENTITY_WORDS, Picture, Pose};

/// Leeway for a fast prop, as a share of how far it moved during the shooter's lag.
const LEEWAY_OF_TRAVEL: f32 = 0.25;

/// Within these many metres of the muzzle, a prop may have been drawn predicted: one at rest, and
/// one on the move, whose blend reaches further.
const NEAR_AT_REST: f32 = 12.0;
const NEAR_MOVING: f32 = 40.0;

/// Keeps a claim that puts a prop about where it has been since `picture`. Any other is replaced
/// by the prop as it is now, and gives false.
pub(super) fn check(
    claim: &mut Claim,
    picture: Picture,
    muzzle: Position,
    facts: &Facts<'_>,
) -> bool {
    let buffer = &mut [0; MAX_ENTITY_WORDS];
    let pictured = facts.history.scene(picture, facts.state).entity(claim.id, buffer);
    let present = facts.state.entity(claim.id).or(pictured);
    let Some((then, now)) =
        pictured.or(present).and_then(Claim::of).zip(present.and_then(Claim::of))
    else {
        // The match has no collider, so a claim on it changes nothing.
        claim.id = EntityId::MATCH;
        return false;
    };

    // What cannot have been pushed gets no leeway, or a client could move walls.
    let is_loose =
        claim.id.kind() == Kind::MOVER && then != now || present.is_some_and(Entity::is_loose);
    let travel = (now.pose().position - then.pose().position).length();
    let is_near = (now.pose().position - muzzle).length()
        < if then == now { NEAR_AT_REST } else { NEAR_MOVING };
    let leeway = if is_loose && is_near {
        facts.settings.prop_tolerance + LEEWAY_OF_TRAVEL * travel
    } else {
        0.0
    };
    let radius = pictured.and_then(|prop| collider_radius(prop, facts.level)).unwrap_or(0.0);
    let is_placed = [then.words, now.words].contains(&claim.words)
        || straying(claim.pose(), [then.pose(), now.pose()], radius) <= leeway;

    let is_plausible = is_placed && [then.solid, now.solid].contains(&claim.solid);
    if !is_plausible {
        *claim = now;
    }
    is_plausible
}

/// How far a prop's surface is from anywhere that it has been on its way, in metres.
fn straying(claimed: Pose, [then, now]: [Pose; 2], radius: f32) -> f32 {
    let (way, offset) = (now.position - then.position, claimed.position - then.position);
    let along = (offset.dot(way) / max(way.length_squared(), f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    let turn = |from: Pose, to: Pose| (to.rotation * from.rotation.inverse()).to_turn().length();
    let extra_turn = min(turn(then, claimed), turn(now, claimed)) - 0.5 * turn(then, now);
    max((offset - way * along).length(), extra_turn * radius)
}
