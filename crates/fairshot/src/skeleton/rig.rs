//! From an animation and an aim to bones and hitboxes.

use std::ops::Deref;

use arrayvec::ArrayVec;

use super::track::Keyed;
use super::{Animation, MAX_BONES, Skeleton, SkeletonError};
use crate::combat::{Hitbox, Hitboxes};
use crate::math::{Aim, Angle, Quat, Vec3, max};
use crate::world::{Controls, Entity};

/// glTF's models face +Z, and Fairshot's characters −Z.
const ABOUT_TURN: Quat = Quat { vector: Vec3::Y, scalar: 0.0 };

/// A [`Skeleton`] with hitboxes on its bones.
#[derive(Clone, Debug)]
pub struct Rig {
    skeleton: Skeleton,
    /// For each bone.
    joints: Vec<Joint>,
    hitboxes: Vec<(usize, Hitbox)>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Joint {
    /// Its shares of the pitch and of the lean.
    bend: Option<[f32; 2]>,
    /// Whether a hitbox hangs on it or below it. A shot need not pose the fingers.
    bears_hitbox: bool,
}

/// Where a bone is in its entity's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BonePose {
    /// In metres.
    pub position: Vec3,
    /// Its orientation.
    pub rotation: Quat,
    /// What the file scales it by. A mesh needs this; hitboxes are in metres already.
    pub scale: f32,
}

impl BonePose {
    /// The columns of its matrix. Multiply it by the file's inverse bind matrix to skin a mesh.
    pub fn matrix(&self) -> [[f32; 4]; 4] {
        let column = |Vec3 { x, y, z }, w| [x, y, z, w];
        let [x, y, z] =
            [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| column(self.rotation * axis * self.scale, 0.0));
        [x, y, z, column(self.position, 1.0)]
    }
}

/// The pose of each bone, in the order of [`Skeleton::bones`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bones(ArrayVec<BonePose, MAX_BONES>);

impl Deref for Bones {
    type Target = [BonePose];

    fn deref(&self) -> &[BonePose] {
        &self.0
    }
}

impl Rig {
    /// A rig with no hitboxes, and no bone that bends.
    pub fn new(skeleton: Skeleton) -> Self {
        let joints = vec![Joint::default(); skeleton.bones.len()];
        Self { skeleton, joints, hitboxes: Vec::new() }
    }

    /// Its skeleton.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Turns a bone, with all below it, by these shares of the aim's pitch and of the lean.
    /// It turns about the character's own axes, whichever way the bone's point.
    pub fn bend(&mut self, bone: &str, pitch: f32, lean: f32) -> Result<&mut Self, SkeletonError> {
        self.joints[self.skeleton.bone(bone)?].bend = Some([pitch, lean]);
        Ok(self)
    }

    /// Hangs a hitbox on a bone, in the bone's frame and in metres. There may be 32, and their
    /// indices are in the order of these calls.
    pub fn attach(&mut self, bone: &str, hitbox: Hitbox) -> Result<&mut Self, SkeletonError> {
        let index = self.skeleton.bone(bone)?;
        if self.hitboxes.len() == Hitboxes::MAX {
            let limit = Hitboxes::MAX;
            return Err(SkeletonError(format!("{bone:?} takes the rig past {limit} hitboxes")));
        }
        self.hitboxes.push((index, hitbox));
        for bone in self.skeleton.lineage(index) {
            self.joints[bone].bears_hitbox = true;
        }
        Ok(self)
    }

    /// A distance from the entity's position that no hitbox passes in any pose, for
    /// [`KindSpec::hitboxes`](crate::world::KindSpec::hitboxes).
    pub fn reach(&self) -> f32 {
        let Skeleton { bones, clips } = &self.skeleton;
        let longest = |bone: usize| {
            let keys = clips.iter().flat_map(|clip| &clip.tracks[bone].0.keys);
            keys.map(|(_, offset)| offset.length()).fold(bones[bone].offset.length(), max)
        };
        let reaches = self.hitboxes.iter().map(|(bone, hitbox)| {
            let limb: f32 = self.skeleton.lineage(*bone).map(longest).sum();
            limb + hitbox.centre().length() + hitbox.reach()
        });
        reaches.fold(0.0, max)
    }

    /// Adds an entity's hitboxes, for [`KindSpec::hitboxes`](crate::world::KindSpec::hitboxes).
    pub fn hitboxes(&self, entity: Entity<'_>, hitboxes: &mut Hitboxes) {
        let (animation, aim) = replicated(entity);
        let bones = self.pose_where(&animation, aim, |joint| joint.bears_hitbox);
        for &(bone, hitbox) in &self.hitboxes {
            hitboxes.add(hitbox.turned(bones[bone].rotation).moved(bones[bone].position));
        }
    }

    /// The bones that an entity's hitboxes hang on. Take it from a client's view to drive a mesh.
    pub fn bones(&self, entity: Entity<'_>) -> Bones {
        let (animation, aim) = replicated(entity);
        self.pose(&animation, aim)
    }

    /// The bones for any animation and aim.
    pub fn pose(&self, animation: &Animation, aim: Aim) -> Bones {
        self.pose_where(animation, aim, |_| true)
    }

    fn pose_where(&self, animation: &Animation, aim: Aim, wanted: fn(&Joint) -> bool) -> Bones {
        let facing = Quat::from_axis_angle(Vec3::Y, aim.yaw);
        let (right, ahead) = (facing * Vec3::X, facing * -Vec3::Z);
        let root = BonePose { rotation: facing * ABOUT_TURN, ..BonePose::default() };
        let mut bones = Bones::default();
        for (index, (bone, joint)) in self.skeleton.bones.iter().zip(&self.joints).enumerate() {
            let mut pose = bone.parent.map_or(root, |parent| bones[parent]);
            if wanted(joint) {
                let (offset, rotation) = self.in_parent(index, animation);
                pose.position += pose.rotation * offset;
                pose.rotation = pose.rotation * rotation;
                if let Some([pitch, lean]) = joint.bend {
                    let turn = |axis: Vec3, angle: Angle, share: f32| {
                        Quat::from_turn(axis * (angle.radians() * share))
                    };
                    let bend = turn(ahead, animation.lean, lean) * turn(right, aim.pitch, pitch);
                    pose.rotation = bend * pose.rotation;
                }
            }
            bones.0.push(BonePose { scale: bone.scale, ..pose });
        }
        bones
    }

    fn in_parent(&self, bone: usize, animation: &Animation) -> (Vec3, Quat) {
        let (clip, fade) = animation.blend();
        let (offset, rotation) = self.skeleton.sample(bone, clip, animation.phase);
        let Some((other, share)) = fade else { return (offset, rotation) };
        let other = self.skeleton.sample(bone, other, animation.phase);
        (offset.towards(other.0, share), rotation.towards(other.1, share))
    }
}

impl Skeleton {
    /// A bone, and all above it.
    fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.bones[bone].parent)
    }
}

fn replicated(entity: Entity<'_>) -> (Animation, Aim) {
    (entity.get().unwrap_or_default(), entity.get::<Controls>().unwrap_or_default().aim)
}
