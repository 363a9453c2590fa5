use super::convex::{Path, Placed};
use super::search::{Deepest, FirstAlongSweep};
use super::tree::{Region, Rounded, Shortlist, Tree};
use super::vec3d::Vec3d;
use super::{Capsule, Contact, Layers, Overlap, PrimitiveRef, StaticGeometry, Surface, Sweep};
use crate::math::{Position, Vec3};

/// Reusable scratch that holds what [`StaticGeometry::gather`] found in a box.
///
/// Its queries are in the frame of the gather's origin, on the gather's layers, and must be given
/// the same geometry. They have the same answers as the geometry's own: one that leaves the box is
/// passed on to it, and is only slower.
#[derive(Clone, Debug)]
pub(crate) struct Nearby {
    origin: Position,
    bounds: [Vec3d; 2],
    layers: Layers,
    found: Shortlist,
}

impl Default for Nearby {
    fn default() -> Self {
        Self {
            origin: Position::ORIGIN,
            bounds: [Vec3d::ZERO; 2],
            layers: Layers::NONE,
            found: Shortlist::default(),
        }
    }
}

impl Nearby {
    pub(super) fn refill(
        &mut self,
        tree: &Tree,
        origin: Position,
        bounds: [Vec3d; 2],
        layers: Layers,
    ) {
        (self.origin, self.bounds, self.layers) = (origin, bounds, layers);
        tree.gather(&Region::new(origin.into(), bounds), layers, &mut self.found);
    }

    /// As [`StaticGeometry::sweep`].
    pub(crate) fn sweep(
        &self,
        geometry: &StaticGeometry,
        sweep: &Sweep,
    ) -> Option<(Contact, Surface)> {
        let path = Path::new(sweep)?;
        if path.is_ray || !self.holds(path.bounds()) {
            return geometry.sweep(self.origin, sweep, self.layers);
        }
        let mut first = FirstAlongSweep::new(geometry, self.origin.into(), &path);
        let rounded = Rounded::new(self.origin.into(), &path.start, path.delta);
        self.found.seek(&rounded, &mut first);
        first.finish()
    }

    /// As [`StaticGeometry::overlap`].
    pub(crate) fn overlap(
        &self,
        geometry: &StaticGeometry,
        shape: Capsule,
        centre: Vec3,
    ) -> Option<Overlap> {
        let capsule = Placed::new(shape, centre)?;
        if !self.holds(capsule.bounds()) {
            return geometry.overlap(self.origin, shape, centre, self.layers);
        }
        let mut deepest = Deepest::new(geometry, self.origin.into(), &capsule);
        let rounded = Rounded::new(self.origin.into(), &capsule, Vec3d::ZERO);
        self.found.each_touching(&rounded, |id| deepest.visit(id));
        deepest.finish()
    }

    /// What was gathered, placed in the world: subtract the origin to get offsets.
    pub(crate) fn primitives<'a>(
        &self,
        geometry: &'a StaticGeometry,
    ) -> impl Iterator<Item = (PrimitiveRef<'a>, Surface)> {
        self.found.items().map(|id| geometry.primitive(id))
    }

    #[inline]
    fn holds(&self, [low, high]: [Vec3d; 2]) -> bool {
        let ordered = |a: Vec3d, b: Vec3d| (a.x <= b.x) & (a.y <= b.y) & (a.z <= b.z);
        ordered(self.bounds[0], low) & ordered(high, self.bounds[1])
    }
}
