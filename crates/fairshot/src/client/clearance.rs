//! Keeping what is drawn out of what is drawn. Two offsets that are each harmless can put the
//! player inside a crate.

use crate::bodies::overlap_collider;
use crate::geometry::{Capsule, Layers};
use crate::level::Level;
use crate::math::{Position, Vec3};
use crate::world::{Entity, EntityId, PlayerId, State, Transform};

/// Surfaces that a move may slide along. Any more, and it ends where it has got to.
const MAX_SLIDES: usize = 3;

/// How far a slide stays off a surface, in metres, so that rounding does not snag it.
const GAP: f32 = 3e-4;

/// Times that the player steps out of the props, before the props are moved instead.
const PASSES: usize = 3;

/// As much of `offset` as a shape can move by, losing the parts that go into the level.
pub(super) fn slide(level: &Level, shape: Capsule, centre: Position, mut offset: Vec3) -> Vec3 {
    let mut moved = Vec3::ZERO;
    for _ in 0..MAX_SLIDES {
        let Some(hit) = level.sweep(shape, centre + moved, offset, Layers::MOVEMENT) else {
            return moved + offset;
        };
        moved += offset * hit.fraction;
        offset = (offset * (1.0 - hit.fraction)).along_plane(hit.normal) + hit.normal * GAP;
    }
    moved
}

/// Slides the player's drawn capsule out of the drawn `props`. Where it is squeezed, a loose prop
/// gives way.
pub(super) fn keep_clear(view: &mut State, player: PlayerId, props: &[EntityId], level: &Level) {
    let on_foot = view.viewpoint(player).and_then(|own| {
        Some((own.id(), own.capsule()?, own.get::<Transform>().filter(|it| it.parent.is_none())?))
    });
    let Some((id, shape, transform)) = on_foot else { return };
    let lift = Vec3::Y * (0.5 * shape.height());
    let way_out = |view: &State, prop: EntityId, centre: Position| {
        let (prop, pose) = (view.entity(prop)?, view.pose(prop)?);
        let inward = pose.rotation.inverse();
        let turned = Capsule::new(shape.radius, inward * shape.half_axis);
        let overlap = overlap_collider(
            prop,
            level,
            turned,
            inward * (centre - pose.position),
            Layers::MOVEMENT,
        )?;
        Some(pose.rotation * overlap.normal * overlap.depth)
    };

    let start = transform.position + lift;
    let mut centre = start;
    for _ in 0..PASSES {
        let before = centre;
        for &prop in props {
            if let Some(out) = way_out(view, prop, centre) {
                centre = centre + slide(level, shape, centre, out);
            }
        }
        if centre == before {
            break;
        }
    }
    view.store(id, &Transform { position: transform.position + (centre - start), ..transform });

    for &prop in props {
        let loose =
            view.get::<Transform>(prop).filter(|_| view.entity(prop).is_some_and(Entity::is_loose));
        if let Some((place, out)) = loose.zip(way_out(view, prop, centre)) {
            view.store(prop, &Transform { position: place.position + -out, ..place });
        }
    }
}
