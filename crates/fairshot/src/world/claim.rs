//! Where a shooter drew the props near them.
//!
//! Near props are drawn predicted, so no snapshot says where. A shot therefore names those that
//! made a difference to it, and the server believes that as it does the muzzle: within limits.

use std::ops::{Deref, DerefMut};

use super::{Entity, EntityId, KindSpec, Pose, Transform};
use crate::bodies::Collider;
use crate::schema::{Fields, words_of};

/// One prop, as it was drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Claim {
    pub id: EntityId,
    /// The words of its position and rotation, which lead its [`Transform`].
    pub words: [i32; Self::WORDS],
    pub solid: bool,
}

impl Claim {
    pub const WORDS: usize = 7;

    /// `None` for what is not a prop, or is placed by a parent.
    pub fn of(prop: Entity<'_>) -> Option<Self> {
        prop.get::<Transform>().filter(|transform| transform.parent.is_none())?;
        let words = *prop.row[prop.spec.layout.offset::<Transform>()?..].first_chunk()?;
        Some(Self { id: prop.id(), words, solid: prop.get::<Collider>()?.solid })
    }

    pub fn pose(&self) -> Pose {
        let mut words = [0; words_of::<Transform>()];
        words[..Self::WORDS].copy_from_slice(&self.words);
        Pose::resolve(Transform::read(&words), |_| None)
    }

    pub(super) fn apply(&self, spec: &KindSpec, row: &mut [i32]) {
        if let Some((transform, collider)) =
            spec.layout.offset::<Transform>().zip(spec.layout.offset::<Collider>())
        {
            row[transform..][..Self::WORDS].copy_from_slice(&self.words);
            Collider { solid: self.solid, ..Collider::read(&row[collider..]) }
                .write(&mut row[collider..]);
        }
    }
}

/// The claims of one shot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Claims {
    claims: [Claim; Self::LIMIT],
    len: usize,
}

impl Claims {
    /// A ray rarely needs more than two. Props past the limit are tested as the snapshots had them.
    pub const LIMIT: usize = 6;
    pub const NONE: Self = Self {
        claims: [Claim { id: EntityId::MATCH, words: [0; Claim::WORDS], solid: false };
            Self::LIMIT],
        len: 0,
    };

    /// False if it is full, or has a claim on that prop already.
    pub fn add(&mut self, claim: Claim) -> bool {
        let fits = self.len < Self::LIMIT && self.iter().all(|known| known.id != claim.id);
        if fits {
            self.claims[self.len] = claim;
            self.len += 1;
        }
        fits
    }
}

impl Deref for Claims {
    type Target = [Claim];

    fn deref(&self) -> &[Claim] {
        &self.claims[..self.len]
    }
}

impl DerefMut for Claims {
    fn deref_mut(&mut self) -> &mut [Claim] {
        &mut self.claims[..self.len]
    }
}
