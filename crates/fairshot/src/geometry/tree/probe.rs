//! A query's shape as the tree sees it: in world metres, spread over the lanes, and a little too large.

use wide::{f32x4, i32x4};

use crate::geometry::convex::{Path, Placed};
use crate::geometry::tolerance::{CULL_MARGIN, CULL_MARGIN_BY_PLACE, CULL_MARGIN_BY_SIZE};
use crate::geometry::vec3d::Vec3d;
use crate::math::{Position, Vec3};

/// A stand-in for the inverse of no motion. Infinity would make NaN of a distance of zero.
pub(super) const NEVER: f32 = 1e30;

/// What to add to a box of this size at this place, so that rounding to `f32` loses none of it.
#[inline]
fn margin(place: Vec3d, size: f64) -> f64 {
    CULL_MARGIN + place.largest() * CULL_MARGIN_BY_PLACE + size * CULL_MARGIN_BY_SIZE
}

#[inline]
fn spread(vector: Vec3d) -> [f32x4; 3] {
    [f32x4::splat(vector.x as f32), f32x4::splat(vector.y as f32), f32x4::splat(vector.z as f32)]
}

/// A box in the world, rounded outward.
pub(in crate::geometry) struct Region {
    pub(super) low: [f32x4; 3],
    pub(super) high: [f32x4; 3],
}

impl Region {
    #[inline]
    pub fn new(origin: Vec3d, [low, high]: [Vec3d; 2]) -> Self {
        let margin = Vec3d::from([margin(origin + low, (high - low).largest()); 3]);
        Self { low: spread(origin + low - margin), high: spread(origin + high + margin) }
    }

    /// The same for a box that reaches `half` each way from a `centre` near the origin, for less work.
    #[inline]
    pub fn around(Position([x, y, z]): Position, centre: Vec3, half: Vec3) -> Self {
        let lanes = |vector: Vec3| f32x4::from_array([vector.x, vector.y, vector.z, 0.0]);
        let origin = i32x4::from_array([x, y, z, 0]).round_float() / Position::STEPS_PER_METRE;
        // It is rounded more often, so all of it takes the wider of the two shares.
        let size = origin.abs() + lanes(centre).abs() + lanes(half);
        let half = lanes(half) + (size * CULL_MARGIN_BY_SIZE as f32 + CULL_MARGIN as f32);
        let side = |corner: f32x4| [0, 1, 2].map(|axis| f32x4::splat(corner.as_array()[axis]));
        Self {
            low: side(origin + (lanes(centre) - half)),
            high: side(origin + (lanes(centre) + half)),
        }
    }
}

/// A moving capsule, as its radius around the box of its core. For an upright one that is exact.
pub(in crate::geometry) struct Rounded {
    pub(super) core: Region,
    pub(super) radius: f32x4,
    pub(super) delta: Vec3,
}

impl Rounded {
    #[inline]
    pub fn new(origin: Vec3d, capsule: &Placed, delta: Vec3d) -> Self {
        let (centre, half) = (origin + capsule.centre, capsule.half_axis.abs());
        // Rounding along three axes adds up to less than twice that along one.
        let margin = 2.0 * margin(centre, delta.largest() + half.largest() + capsule.radius);
        Self {
            core: Region { low: spread(centre - half), high: spread(centre + half) },
            radius: f32x4::splat((capsule.radius + margin) as f32),
            delta: delta.to_f32(),
        }
    }
}

/// The box around a moving capsule, in the world.
pub(in crate::geometry) struct Probe {
    pub(super) axes: [ProbeAxis; 3],
    /// A closer fit, which leaves are tested against too.
    pub(super) rounded: Option<Rounded>,
}

pub(super) struct ProbeAxis {
    /// Where the leading and trailing sides of the box start.
    pub front: f32,
    pub back: f32,
    /// One over the motion.
    pub inverse: f32,
    pub backwards: bool,
}

impl Probe {
    #[inline]
    pub fn new(origin: Vec3d, path: &Path) -> Self {
        let Placed { centre, half_axis, radius } = path.start.moved(origin);
        let radius = radius + margin(centre, path.delta.largest() + half_axis.largest() + radius);
        let axis = |centre: f64, half_axis: f64, delta: f64| {
            let lead = (half_axis.abs() + radius).copysign(delta);
            ProbeAxis {
                front: (centre + lead) as f32,
                back: (centre - lead) as f32,
                inverse: (1.0 / delta as f32).clamp(-NEVER, NEVER),
                backwards: delta.is_sign_negative(),
            }
        };
        Self {
            axes: [
                axis(centre.x, half_axis.x, path.delta.x),
                axis(centre.y, half_axis.y, path.delta.y),
                axis(centre.z, half_axis.z, path.delta.z),
            ],
            rounded: None,
        }
    }

    #[inline]
    pub fn fit_closer(&mut self, origin: Vec3d, path: &Path) {
        self.rounded = Some(Rounded::new(origin, &path.start, path.delta));
    }
}
