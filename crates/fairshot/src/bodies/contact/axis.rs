//! Choosing the direction along which two moving polytopes are kept apart.

use super::{Approach, Patch};
use crate::bodies::tolerance::AXIS_BIAS;
use crate::math::{Vec3, min};

/// Faces further apart than this cosine meet at a real corner, and not on a rounded side.
const CORNER: f32 = 0.5;

/// What gives an axis its direction.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Feature {
    /// A face of the obstacle, 0, or of the body, 1.
    Face { owner: usize, face: usize },
    /// An edge of each.
    Edges([usize; 2]),
}

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub feature: Feature,
    /// From the obstacle toward the body.
    pub normal: Vec3,
    pub gap: f32,
    /// Below 0, by their depth, if the shapes already overlap along it. Up to 1 it is the share
    /// of the tick at which they will. From 1 on it keeps them apart throughout.
    score: f32,
}

impl Axis {
    /// Whether a patch includes the point at which two edges cross. If so it serves better than that
    /// point alone, about which a plank would swing into what it lies on.
    pub fn is_met_by(&self, patch: &Patch) -> bool {
        (patch.least_gap() - self.gap).abs() < AXIS_BIAS
    }

    /// The share of the tick at which to look at the shapes.
    #[inline]
    pub fn moment(&self) -> f32 {
        self.score.clamp(0.0, 1.0)
    }
}

/// The best axis so far. Those offered earlier win ties.
pub(super) struct Search<'a> {
    approach: &'a Approach,
    pub best: Axis,
}

impl<'a> Search<'a> {
    #[inline]
    pub fn new(approach: &'a Approach) -> Self {
        let feature = Feature::Edges([0; 2]);
        Self { approach, best: Axis { feature, normal: Vec3::Y, gap: 0.0, score: f32::MIN } }
    }

    /// Whether the best axis keeps the shapes apart, to within a seam, so that no other matters.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.best.score >= 1.0
    }

    /// Considers an axis along which the gap grows by `rate` in the tick. `None` if it shows that
    /// no contact is needed.
    #[inline]
    pub fn offer(&mut self, feature: Feature, normal: Vec3, gap: f32, rate: f32) -> Option<()> {
        let Approach { margin, seam, .. } = *self.approach;
        let least = gap + min(rate, 0.0);
        if least > margin {
            return None;
        }
        let score = if least >= -seam {
            // Clear of two faces at once, a body is diagonal to the obstacle, as a sliding crate is
            // to the next tile. Either normal would be a guess, and the wrong one a snag.
            if self.is_settled() && normal.dot(self.best.normal) < CORNER {
                return None;
            }
            1.0 + least + seam
        } else if gap > -seam {
            (gap + seam) / -rate
        } else {
            gap + seam
        };
        let same_owner = matches!(
            (feature, self.best.feature),
            (Feature::Face { owner, .. }, Feature::Face { owner: best, .. }) if owner == best
        );
        if score > self.best.score + if same_owner { 0.0 } else { AXIS_BIAS } {
            self.best = Axis { feature, normal, gap, score };
        }
        Some(())
    }
}

/// The point of the second edge that is nearest to the first. Each is a middle and half a length.
pub(super) fn crossing([from, along]: [Vec3; 2], [middle, half]: [Vec3; 2]) -> Vec3 {
    let across = along.cross(along.cross(half));
    let share = (from - middle).dot(across) / half.dot(across);
    middle + half * if share.is_finite() { share.clamp(-1.0, 1.0) } else { 0.0 }
}
