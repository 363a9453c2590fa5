use super::{EntityId, PlayerId};
use crate::math::{Position, Quat, Vec3};
use crate::schema::Fields;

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
