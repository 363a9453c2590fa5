//! Where two convex shapes touch, or will within the tick.
//!
//! A contact is made before the shapes meet, with the gap that is left, so that nothing fast
//! passes through anything thin. It is worked out where they will meet rather than where they
//! are, so that a near miss stays a miss.

mod axis;
mod boxes;
mod capsule_box;
mod patch;
mod polytopes;
mod round;

pub(super) use patch::{Patch, Point};

use super::frame::Frame;
use crate::geometry::Piece;
use crate::math::Vec3;
pub(super) use capsule_box::{BURIED, LARGEST};

/// A shape and its place.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub piece: Piece<'a>,
    pub frame: Frame,
}

/// How a body moves past an obstacle in one tick.
#[derive(Clone, Copy)]
pub(super) struct Approach {
    pub motion: Vec3,
    /// How much nearer than `motion` says they may come, by turning or by being pushed.
    pub margin: f32,
    /// See [`SEAM`](super::tolerance::SEAM).
    pub seam: f32,
}

/// Finds contacts. It holds scratch memory only.
#[derive(Default)]
pub(super) struct Narrow {
    outlines: [polytopes::Outline; 2],
    polygon: patch::Polygon,
}

impl Narrow {
    #[inline]
    pub fn collide(
        &mut self,
        obstacle: &Placed<'_>,
        body: &Placed<'_>,
        approach: &Approach,
    ) -> Option<Patch> {
        match (obstacle.piece, body.piece) {
            (Piece::Cuboid(first), Piece::Cuboid(second)) => {
                let boxes = [(first, &obstacle.frame), (second, &body.frame)];
                boxes::collide(boxes, approach, &mut self.polygon)
            }
            (_, Piece::Round(capsule)) => round::collide(obstacle, capsule, &body.frame, approach),
            (Piece::Round(capsule), _) => {
                let reversed = Approach { motion: -approach.motion, ..*approach };
                round::collide(body, capsule, &obstacle.frame, &reversed).map(Patch::reversed)
            }
            _ => polytopes::collide(
                [obstacle, body],
                approach,
                &mut self.outlines,
                &mut self.polygon,
            ),
        }
    }
}
