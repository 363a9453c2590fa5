use wide::{f32x4, i32x4};

use super::{EntityId, PlayerId};
use crate::math::{Position, Quat, Vec3};
use crate::schema::{Fields, Value};

/// What every row starts with.
#[derive(Fields)]
pub(crate) struct Header {
    pub id: Option<EntityId>,
    pub owner: Option<PlayerId>,
}

/// The fields that every player has, on [`PlayerId::entity`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
#[non_exhaustive]
pub struct Player {
    /// Who shares fields whose audience is the team. 0 is no team.
    pub team: u8,
    /// The entity that the player sees from, steers and fires with.
    pub viewpoint: Option<EntityId>,
}

/// Where an entity is. A kind with this part is interpolated and can be rewound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
#[non_exhaustive]
pub struct Transform {
    /// In the parent's frame, if there is one. For a character, between the feet.
    #[field(interpolate)]
    pub position: Position,
    /// In the parent's frame, if there is one. A character stays upright and turns by its aim.
    #[field(interpolate)]
    pub rotation: Quat,
    /// What the entity is attached to. A character with a parent rides it and does not walk.
    pub parent: Option<EntityId>,
    /// Counts teleports and respawns, so that nothing is drawn or hit on the line of the jump.
    pub warps: u8,
}

impl Transform {
    /// Upright at `position`, with no parent.
    pub fn at(position: Position) -> Self {
        Self { position, ..Self::default() }
    }

    /// The position in a transform's words, if it has no parent and so is in the world's frame.
    #[inline]
    pub(crate) fn free_position(words: &[i32]) -> Option<Position> {
        Self::parent_in(words).is_none().then_some(Position([words[0], words[1], words[2]]))
    }

    #[inline]
    pub(crate) fn parent_in(words: &[i32]) -> Option<EntityId> {
        <Option<EntityId> as Value>::read(&words[7..], <Option<EntityId>>::FIELD)
    }

    /// The rotation in a transform's words, not brought to unit length. That will do for a bound,
    /// and saves a root.
    #[inline]
    pub(crate) fn rough_rotation(words: &[i32]) -> f32x4 {
        let steps = i32x4::from([words[3], words[4], words[5], words[6]]);
        steps.round_float() * (1.0 / Quat::STEPS as f32)
    }

    /// Whether a transform's words hold no rotation.
    #[inline]
    pub(crate) fn is_unturned(words: &[i32]) -> bool {
        words[3] | words[4] | words[5] == 0
    }

    /// The words of the parent and the count of warps, which stay the same while an entity only moves.
    #[inline]
    pub(crate) fn track(words: &[i32]) -> [i32; 2] {
        [words[7], words[8]]
    }

    /// Replaces the first two fields, with a rotation that is already in steps.
    #[inline]
    pub(crate) fn write_pose(position: Position, rotation: [i32; 4], words: &mut [i32]) {
        Self::write_position(position, words);
        words[3..7].copy_from_slice(&rotation);
    }

    /// Replaces the first field alone, which saves rounding the rotation again.
    #[inline]
    pub(crate) fn write_position(position: Position, words: &mut [i32]) {
        words[..position.0.len()].copy_from_slice(&position.0);
    }
}

/// Where an entity is in the world, with its parents accounted for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Its place.
    pub position: Position,
    /// Its orientation.
    pub rotation: Quat,
}

impl Pose {
    /// Parents followed at most. It also ends a loop of entities that are each other's parent.
    pub(crate) const MAX_DEPTH: usize = 4;

    /// Follows the parents of `transform`. A parent that is gone counts as the world.
    #[inline]
    pub(crate) fn resolve(
        transform: Transform,
        transform_of: impl Fn(EntityId) -> Option<Transform>,
    ) -> Self {
        let mut pose = Self { position: transform.position, rotation: transform.rotation };
        let mut parent = transform.parent;
        for _ in 0..Self::MAX_DEPTH {
            let Some(frame) = parent.and_then(&transform_of) else { break };
            let offset: Vec3 = pose.position - Position::ORIGIN;
            pose.position = frame.position + frame.rotation * offset;
            pose.rotation = frame.rotation * pose.rotation;
            parent = frame.parent;
        }
        pose
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Angle;

    #[test]
    fn single_words_of_a_transform_are_read_from_where_it_writes_them() {
        let words = |transform: Transform| {
            let mut words = [0; 9];
            transform.write(&mut words);
            words
        };
        let plain = Transform::at(Position::new(1.0, 2.0, 3.0));
        assert_eq!(Transform::free_position(&words(plain)), Some(plain.position));
        assert!(Transform::is_unturned(&words(plain)));
        for axis in [Vec3::X, Vec3::Y, Vec3::Z] {
            let rotation = Quat::from_axis_angle(axis, Angle::from_degrees(1.0));
            let turned = words(Transform { rotation, ..plain });
            assert!(!Transform::is_unturned(&turned));
            assert_eq!(Transform::track(&turned), Transform::track(&words(plain)));
        }
        let riding = words(Transform { parent: Some(EntityId::MATCH), ..plain });
        assert_eq!(Transform::free_position(&riding), None);
        for other in [riding, words(Transform { warps: 1, ..plain })] {
            assert_ne!(Transform::track(&other), Transform::track(&words(plain)));
        }
    }
}
