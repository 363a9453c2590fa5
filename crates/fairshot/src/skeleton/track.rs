//! The keys of one bone's offset or rotation in one clip.

use crate::math::{Angle, Quat, Vec3};

/// A clip's length, in the steps that keys are placed at. They are those of an [`Angle`].
pub(super) const CLIP_STEPS: i32 = 1 << Angle::BITS;

pub(super) trait Keyed: Copy {
    fn towards(self, other: Self, share: f32) -> Self;
}

impl Keyed for Vec3 {
    fn towards(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }
}

impl Keyed for Quat {
    /// At an even speed, the short way round.
    fn towards(self, other: Self, share: f32) -> Self {
        self * Self::from_turn((self.inverse() * other).to_turn() * share)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Track<T> {
    /// In order of their steps.
    pub keys: Vec<(i32, T)>,
    /// Whether each key holds until the next.
    pub holds: bool,
}

impl<T: Keyed> Track<T> {
    /// The first and last keys hold before and after. `None` if there are no keys.
    pub fn sample(&self, phase: Angle) -> Option<T> {
        let now = phase.steps().rem_euclid(CLIP_STEPS);
        let next = self.keys.partition_point(|(step, _)| *step <= now);
        let &(start, from) = self.keys.get(next.saturating_sub(1))?;
        Some(match self.keys.get(next).filter(|_| next > 0 && !self.holds) {
            Some(&(end, to)) => from.towards(to, (now - start) as f32 / (end - start) as f32),
            None => from,
        })
    }
}
