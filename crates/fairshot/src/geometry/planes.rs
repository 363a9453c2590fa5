//! The planes of a polyhedron, tested two at a time.

use wide::f64x2;

use super::convex::Placed;
use super::vec3d::Vec3d;

/// A face's plane, with its outward unit normal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Plane {
    pub normal: Vec3d,
    pub distance: f64,
}

impl Plane {
    #[inline]
    pub fn height(&self, point: Vec3d) -> f64 {
        self.normal.dot(point) - self.distance
    }
}

/// Two planes, one in each lane. Each lane gives the bits that its [`Plane`] would.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PlanePair {
    normal: [f64x2; 3],
    distance: f64x2,
}

impl PlanePair {
    #[inline]
    pub fn new(a: Plane, b: Plane) -> Self {
        let both = |part: fn(&Plane) -> f64| f64x2::from_array([part(&a), part(&b)]);
        Self {
            normal: [both(|at| at.normal.x), both(|at| at.normal.y), both(|at| at.normal.z)],
            distance: both(|at| at.distance),
        }
    }

    /// An odd plane out is paired with itself.
    pub fn all(planes: &[Plane]) -> Box<[Self]> {
        planes.chunks(2).map(|pair| Self::new(pair[0], pair[pair.len() - 1])).collect()
    }

    #[inline]
    pub fn plane(pairs: &[Self], index: usize) -> Plane {
        let (Self { normal: [x, y, z], distance }, lane) = (&pairs[index / 2], index % 2);
        let normal = Vec3d::new(x.as_array()[lane], y.as_array()[lane], z.as_array()[lane]);
        Plane { normal, distance: distance.as_array()[lane] }
    }

    #[cfg(any(feature = "map", test))]
    pub fn move_origin_to(&mut self, origin: Vec3d) {
        self.distance = -self.height(origin);
    }

    /// How much a move raises a point.
    #[inline]
    pub fn rise(&self, delta: Vec3d) -> f64x2 {
        self.normal[0] * delta.x + self.normal[1] * delta.y + self.normal[2] * delta.z
    }

    #[inline]
    pub fn height(&self, point: Vec3d) -> f64x2 {
        self.rise(point) - self.distance
    }

    /// The height of the lowest point of a capsule's core.
    #[inline]
    pub fn core_height(&self, capsule: &Placed) -> f64x2 {
        self.height(capsule.centre) - self.rise(capsule.half_axis).abs()
    }
}

/// Keeps the greatest of the values that it is shown, a pair at a time, and which one that was.
pub(super) struct Greatest {
    values: f64x2,
    indices: f64x2,
    next: f64x2,
}

impl Greatest {
    /// Values up to `floor` are ignored.
    #[inline]
    pub fn above(floor: f64) -> Self {
        let (values, next) = (f64x2::splat(floor), f64x2::from_array([0.0, 1.0]));
        Self { values, indices: f64x2::ZERO, next }
    }

    #[inline]
    pub fn show(&mut self, values: f64x2) {
        // Selected by a comparison, since a maximum of +0 and -0 differs between platforms.
        let greater = values.simd_gt(self.values);
        self.values = greater.select(values, self.values);
        self.indices = self.indices.fast_max(self.next & greater);
        self.next += f64x2::splat(2.0);
    }

    /// The index and the value; 0 and the floor if nothing was above it.
    #[inline]
    pub fn finish(&self) -> (usize, f64) {
        let lane = usize::from(self.values.as_array()[1] > self.values.as_array()[0]);
        (self.indices.as_array()[lane] as u32 as usize, self.values.as_array()[lane])
    }
}
