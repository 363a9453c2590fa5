//! Every tolerance of character movement, with what breaks without it.

/// How much wider than the character its swept capsule is, in metres. Wider than the position
/// grid, so that rounding cannot leave a character inside a wall.
pub(super) const SKIN: f32 = 0.002;

/// Gap left between the swept capsule and what it hit, in metres. Without it a capsule would
/// rest exactly on the floor, and catch on the edge of every flush tile.
pub(super) const LIFT: f32 = 0.001;

/// How far from [`LIFT`] above a floor a capsule may be and still rest on it, in metres. It is wider
/// than the position grid, so that a character that has settled once need not settle again.
pub(super) const REST: f32 = 0.0004;

/// Surfaces that one move may slide along. A move that needs more ends where it has got to.
pub(super) const MAX_SLIDES: usize = 5;

/// Tries at pushing a character out of the level in one tick. The next tick tries again.
pub(super) const MAX_RECOVERIES: usize = 4;

/// The same for colliders. Between bodies, it is the bodies that must make room.
pub(super) const MAX_RETREATS: usize = 2;

/// Normals closer than this cosine are one surface. Two copies of one plane have no crease.
pub(super) const SAME_PLANE: f32 = 0.9999;

/// Movement into a plane that counts as rounding error, as a share of the movement's length.
pub(super) const GRAZE: f32 = 1e-5;

/// The least that a character moves forward to try a step, in metres. With less, its rounded
/// foot would come down beside the edge, and a slow character could never start up a stair.
pub(super) const MIN_STEP_REACH: f32 = 0.02;

/// How far past an edge, and from how far above it, the top of a ledge is felt for, in metres.
pub(super) const LEDGE_INSET: f32 = 0.02;
pub(super) const LEDGE_HEIGHT: f32 = 0.05;

/// The least upward part of the normal at which an edge holds a character that is not climbing
/// onto it. Any less and characters would hang from ledges by their side.
pub(super) const PERCH: f32 = 0.5;

/// A side whose normal has less of an upward part than this leads to no ledge.
pub(super) const SHEER: f32 = 0.02;

/// Passes of the crowd solver. More would stiffen a crowd, and make each guess about a
/// neighbour matter further away.
pub(super) const CROWD_PASSES: usize = 3;

/// The fastest that a crowd pushes, in metres a second, so that an overlap is never a launch.
pub(super) const MAX_PUSH_SPEED: f32 = 12.0;

/// The fastest that a character leaves a part of the level that it is in, in metres a second.
pub(super) const MAX_RECOVERY_SPEED: f32 = 0.5 * MAX_PUSH_SPEED;

/// How far apart two characters can be and still be pushed together within the tick, in metres.
pub(super) const CROWD_MARGIN: f32 = 0.15;

/// A character that cannot get further out of a collider than this is pinned, in metres.
pub(super) const PINNED_DEPTH: f32 = 0.005;

/// A character in a crush that ends this far short of its move, in metres, is caught on something.
pub(super) const SNAG: f32 = 0.01;

/// How hard a character that is knocked down is slowed by the ground, in m/s².
pub(super) const SKID: f32 = 15.0;

/// How far below the level a character has fallen out of it, in metres.
pub(super) const FALL_DEPTH: f32 = 30.0;
