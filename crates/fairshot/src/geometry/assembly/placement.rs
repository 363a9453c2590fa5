//! The frame of an instance.

use crate::geometry::convex::{Path, Placed};
use crate::geometry::tolerance::{SNAP, SQUARE};
use crate::geometry::vec3d::Vec3d;
use crate::geometry::{PrimitiveRef, StaticGeometry};
use crate::math::{Position, Quat};

/// Where a prefab's origin is put, and how it is turned.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub(crate) position: Position,
    pub(crate) rotation: Quat,
    /// The prefab's own axes, in the world.
    axes: [Vec3d; 3],
}

impl Placement {
    /// Quarter turns are made exact, so that the pieces of a modular kit stay flush.
    pub(crate) fn new(position: Position, rotation: Quat) -> Self {
        let [x, y, z, w] = <[f32; 4]>::from(rotation).map(f64::from);
        let (vector, scale) = (Vec3d::new(x, y, z), 2.0 / (x * x + y * y + z * z + w * w));
        let mut axes = [Vec3d::X, Vec3d::Y, Vec3d::Z].map(|axis| {
            let across = vector.cross(axis) * scale;
            axis + across * w + vector.cross(across)
        });
        let square = axes.map(|axis| Vec3d::from(axis.to_array().map(f64::round)));
        if axes.iter().zip(square).all(|(&axis, square)| (axis - square).largest() < SQUARE) {
            axes = square;
        }
        Self { position, rotation, axes }
    }

    #[inline]
    pub(super) fn origin(&self) -> Vec3d {
        self.position.into()
    }

    #[inline]
    pub(in crate::geometry) fn turn(&self, vector: Vec3d) -> Vec3d {
        self.axes[0] * vector.x + self.axes[1] * vector.y + self.axes[2] * vector.z
    }

    #[inline]
    pub(super) fn turn_back(&self, vector: Vec3d) -> Vec3d {
        self.axes.map(|axis| axis.dot(vector)).into()
    }

    /// Where a point of the prefab is in the world.
    #[inline]
    pub(in crate::geometry) fn outward(&self, point: Vec3d) -> Vec3d {
        self.origin() + self.turn(point)
    }

    /// The same, to the nearest grid point. It is the same way from the origin anywhere in the world.
    #[inline]
    pub(in crate::geometry) fn on_grid(&self, point: Vec3d) -> Position {
        let Position(steps) = self.turn(point).to_array().into();
        Position([0, 1, 2].map(|axis| self.position.0[axis] + steps[axis]))
    }

    /// A triangle's corners go onto the grid, as they would if it had been added by itself.
    #[inline]
    pub(super) fn primitive<'a>(&'a self, stored: PrimitiveRef<'a>) -> PrimitiveRef<'a> {
        match stored {
            PrimitiveRef::Triangle(corners) => {
                PrimitiveRef::Triangle(corners.map(|corner| self.on_grid(corner.into())))
            }
            PrimitiveRef::Hull { anchor, hull } | PrimitiveRef::Turned { anchor, hull, .. } => {
                PrimitiveRef::Turned { anchor, hull, placement: self }
            }
        }
    }

    #[inline]
    pub(super) fn capsule_inward(&self, capsule: &Placed) -> Placed {
        let [centre, half_axis] = [capsule.centre, capsule.half_axis].map(|it| self.turn_back(it));
        Placed { centre, half_axis, ..*capsule }
    }

    #[inline]
    pub(super) fn path_inward(&self, path: &Path) -> Path {
        Path { start: self.capsule_inward(&path.start), delta: self.turn_back(path.delta), ..*path }
    }

    /// The corners of a box in the world that holds a prefab, on the grid or off it.
    pub(crate) fn bounds_of(&self, prefab: &StaticGeometry) -> [[f64; 3]; 2] {
        let [low, high] = prefab.bounds().unwrap_or_default().map(Vec3d::from);
        let (centre, half) = (self.outward((low + high) * 0.5), (high - low) * 0.5);
        let [x, y, z] = self.axes.map(Vec3d::abs);
        let half = x * half.x + y * half.y + z * half.z + [2.0 * SNAP; 3].into();
        [centre - half, centre + half].map(Vec3d::to_array)
    }

    /// A box in the prefab that holds whatever may end up in a box in the world.
    #[inline]
    pub(super) fn box_inward(&self, [low, high]: [Vec3d; 2]) -> [Vec3d; 2] {
        let centre = self.turn_back((low + high) * 0.5 - self.origin());
        let half = Vec3d::from(self.axes.map(|axis| axis.abs().dot(high - low) * 0.5 + SNAP));
        [centre - half, centre + half]
    }
}
