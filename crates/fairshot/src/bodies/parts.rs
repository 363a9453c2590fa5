use super::ModelId;
use crate::math::{Position, Vec3};
use crate::schema::Fields;
use crate::world::Entity;

/// The part that makes an entity solid. It needs a [`Transform`](crate::world::Transform), and
/// stays where that puts it unless it also has a [`Body`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
#[non_exhaustive]
pub struct Collider {
    /// Its shape, mass and surface.
    pub model: ModelId,
    /// While this is false it meets nothing and does not move.
    pub solid: bool,
}

impl Collider {
    /// Solid, in the shape of `model`.
    pub fn new(model: ModelId) -> Self {
        Self { model, solid: true }
    }
}

/// The part that makes a [`Collider`] a rigid body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
#[non_exhaustive]
pub struct Body {
    /// Of its centre of mass, in metres a second.
    #[field(range = -256.0..=256.0, interpolate)]
    pub velocity: Vec3,
    /// About the world's axes, in radians a second.
    #[field(range = -128.0..=128.0, interpolate)]
    pub angular_velocity: Vec3,
    /// While this is true nothing moves it, as with cover that has yet to break.
    pub fixed: bool,
    /// The ticks for which it has been still, or [`Self::ASLEEP`].
    pub(crate) rest: u8,
}

impl Body {
    pub(super) const ASLEEP: u8 = u8::MAX;

    /// Whether it has come to rest and is not being simulated. Giving it a velocity wakes it.
    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.rest == Self::ASLEEP
            && self.velocity == Vec3::ZERO
            && self.angular_velocity == Vec3::ZERO
    }
}

impl Entity<'_> {
    /// Whether it is a body that can be pushed. Walls, doors and standing cover are not.
    pub(crate) fn is_loose(self) -> bool {
        self.get::<Body>().is_some_and(|body| !body.fixed)
    }
}

/// Event: the source, a body, left the world and was removed.
#[derive(Clone, Copy, Debug, PartialEq, Fields)]
#[non_exhaustive]
pub struct Lost {
    /// Where it was last.
    pub position: Position,
}

/// What one tick did for rigid bodies, from [`Simulation::body_counts`](crate::world::Simulation::body_counts).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BodyCounts {
    /// The bodies that were simulated.
    pub awake: usize,
    /// Pairs of such a body and a surface, collider or character that it touched.
    pub touching: usize,
    /// The deepest overlap among them at the start of the tick, in metres.
    pub deepest: f32,
}
