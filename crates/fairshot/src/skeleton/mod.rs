//! Hitboxes and bones that follow an animation, with the same bits on the client and the server.
//!
//! A [`Skeleton`] is the bones and clips of a glTF file. A [`Rig`] hangs hitboxes on it, and says
//! which bones bend to look up and to lean. An entity's [`Animation`] is replicated like any other
//! part, so a pose is a function of the state alone: the shooter's, the server's and the mesh's.
//!
//! ```no_run
//! # #[cfg(feature = "gltf")] {
//! use fairshot::combat::{Hitbox, Zone};
//! use fairshot::math::Vec3;
//! use fairshot::skeleton::{Animation, Rig, Skeleton};
//! use fairshot::world::KindSpec;
//!
//! let mut rig = Rig::new(Skeleton::load("soldier.glb")?);
//! rig.bend("spine", 0.5, 1.0)?.bend("head", 0.5, 0.0)?;
//! rig.attach("head", Hitbox::capsule(Zone::Head, Vec3::Y * 0.1, Vec3::Y * 0.1, 0.12))?;
//! let soldier = KindSpec::character("soldier")
//!     .with::<Animation>()
//!     .hitboxes(rig.reach(), move |entity, hitboxes| rig.hitboxes(entity, hitboxes));
//! # }
//! # Ok::<(), fairshot::skeleton::SkeletonError>(())
//! ```

mod animation;
#[cfg(feature = "gltf")]
mod import;
mod rig;
mod track;

pub use animation::{Animation, ClipId};
pub use rig::{BonePose, Bones, Rig};
use track::Track;

use crate::math::{Angle, Quat, Vec3};

/// A pose of this many fits on the stack.
const MAX_BONES: usize = 256;

/// Why a skeleton's file, or a name in it, was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SkeletonError(String);

/// Bones, and the clips that move them.
#[derive(Clone, Debug, PartialEq)]
pub struct Skeleton {
    /// Each comes after its parent.
    bones: Vec<Bone>,
    clips: Vec<Clip>,
}

#[derive(Clone, Debug, PartialEq)]
struct Bone {
    name: String,
    parent: Option<usize>,
    /// In its parent's frame, in metres: the scales above it are multiplied in.
    offset: Vec3,
    rotation: Quat,
    /// Its own and those above it, together.
    scale: f32,
}

#[derive(Clone, Debug, PartialEq)]
struct Clip {
    name: String,
    seconds: f32,
    /// For each bone.
    tracks: Vec<(Track<Vec3>, Track<Quat>)>,
}

impl Skeleton {
    /// The names of the bones, in the order of [`Bones`].
    pub fn bones(&self) -> impl Iterator<Item = &str> {
        self.bones.iter().map(|bone| bone.name.as_str())
    }

    /// The index of the first bone with this name.
    pub fn bone(&self, name: &str) -> Result<usize, SkeletonError> {
        find("bone", name, self.bones().collect())
    }

    /// The first clip with this name.
    pub fn clip(&self, name: &str) -> Result<ClipId, SkeletonError> {
        let names = self.clips.iter().map(|clip| clip.name.as_str());
        find("clip", name, names.collect()).map(|index| ClipId(index as u8))
    }

    /// Where a bone is in its parent's frame. It is at rest in a clip that does not exist.
    fn sample(&self, bone: usize, clip: ClipId, phase: Angle) -> (Vec3, Quat) {
        let rest = &self.bones[bone];
        let tracks = self.clips.get(usize::from(clip.0)).map(|clip| &clip.tracks[bone]);
        (
            tracks.and_then(|(offsets, _)| offsets.sample(phase)).unwrap_or(rest.offset),
            tracks.and_then(|(_, rotations)| rotations.sample(phase)).unwrap_or(rest.rotation),
        )
    }
}

fn find(what: &str, name: &str, names: Vec<&str>) -> Result<usize, SkeletonError> {
    let missing = || SkeletonError(format!("there is no {what} {name:?}; there are {names:?}"));
    names.iter().position(|known| *known == name).ok_or_else(missing)
}
