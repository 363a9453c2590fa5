//! The part of a level that never moves.

use super::assembly::Assembly;
use super::convex::{Path, Placed};
use super::polyhedron::Polyhedron;
use super::search::{Deepest, FirstAlongRay, FirstAlongSweep};
use super::tree::{Item, Probe, Region, Rounded, Seeker, Tree};
use super::triangle::Triangle;
use super::vec3d::Vec3d;
use super::{
    Capsule, Contact, Hull, Layers, Nearby, Overlap, Parts, Primitive, PrimitiveRef, Surface, Sweep,
};
use crate::math::{Position, Vec3};

/// The radius, in metres, from which a shape's box has enough empty corner to be worth a closer fit.
const BULKY: f32 = 0.15;

/// One cache line.
#[derive(Clone, Debug)]
#[repr(align(64))]
struct StoredTriangle {
    corners: [Position; 3],
    front: Vec3d,
}

/// A primitive as seen from a query's origin.
pub(super) enum Obstacle<'a> {
    Triangle(Triangle),
    /// With the place of its own origin.
    Hull(Polyhedron<'a>, Vec3d),
    /// It has yet to be worked out, which is kept off the path of levels that have no such parts.
    Within(&'a Assembly),
}

/// Hulls and triangles under one tree, and beside it any terrain and instances. Queries are made
/// in a frame about some `origin` near them.
///
/// Primitives are numbered triangles first, then hulls, each kind in the order given, and then
/// those of the parts. Ties go to the lowest number, so no answer depends on the shape of a tree.
#[derive(Clone, Debug)]
pub(crate) struct StaticGeometry {
    triangles: Vec<StoredTriangle>,
    hulls: Vec<(Position, Hull)>,
    surfaces: Vec<Surface>,
    /// The height of each primitive's highest point.
    tops: Vec<f64>,
    bounds: Option<[Position; 2]>,
    layers: Layers,
    tree: Tree,
    assembly: Assembly,
}

impl StaticGeometry {
    /// Drops triangles that have no area, and hulls that are not finite.
    pub(crate) fn new(primitives: Vec<(Primitive, Surface)>) -> Self {
        let (geometry, items) = Self::unindexed(primitives);
        geometry.with_tree(Tree::new(items))
    }

    pub(super) fn with_tree(self, tree: Tree) -> Self {
        Self { tree, ..self }
    }

    /// Geometry with an empty tree, and the items that its tree must hold.
    pub(super) fn unindexed(primitives: Vec<(Primitive, Surface)>) -> (Self, Vec<Item>) {
        let (mut triangles, mut hulls) = (Vec::new(), Vec::new());
        let (mut surfaces, mut hull_surfaces) = (Vec::new(), Vec::new());
        for (primitive, surface) in primitives {
            match primitive {
                Primitive::Triangle(corners) => {
                    if let Some(front) = Triangle::front_of(corners.map(Vec3d::from)) {
                        triangles.push(StoredTriangle { corners, front });
                        surfaces.push(surface);
                    }
                }
                Primitive::Hull { anchor, hull } if hull.is_finite() => {
                    hulls.push((anchor, hull));
                    hull_surfaces.push(surface);
                }
                Primitive::Hull { .. } => {}
            }
        }
        surfaces.append(&mut hull_surfaces);
        triangles.shrink_to_fit();
        hulls.shrink_to_fit();

        let empty = || Tree::new(Vec::new());
        let mut geometry = Self {
            assembly: Assembly::new(surfaces.len() as u32, Parts::default(), empty()),
            layers: surfaces.iter().fold(Layers::NONE, |all, surface| all | surface.layers),
            triangles,
            hulls,
            surfaces,
            tops: Vec::new(),
            bounds: None,
            tree: empty(),
        };
        let count = geometry.surfaces.len();
        let (mut items, mut tops) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let corners = Vec3d::bounds((0..geometry.stored_count()).flat_map(|id| {
            let (primitive, surface) = geometry.stored(id);
            let bounds = primitive.bounds();
            items.push(Item::new(id, bounds, surface.layers));
            tops.push(bounds[1].y);
            bounds
        }));
        geometry.bounds = (count > 0).then(|| corners.map(|at| at.to_array().into()));
        geometry.tops = tops;
        (geometry, items)
    }

    /// Adds terrain and instances to geometry that has none.
    pub(crate) fn with_parts(self, parts: Parts) -> Self {
        let tree = Tree::new(parts.items());
        self.with_assembly(parts, tree)
    }

    pub(super) fn with_assembly(self, parts: Parts, tree: Tree) -> Self {
        let own = self.bounds.into_iter().flatten().map(Vec3d::from);
        let [low, high] = Vec3d::bounds(own.chain(parts.corners()));
        let bounds = (low.x <= high.x).then(|| [low, high].map(|at| at.to_array().into()));
        Self { assembly: Assembly::new(self.stored_count(), parts, tree), bounds, ..self }
    }

    /// The first contact of a sweep with anything on `layers`.
    pub(crate) fn sweep(
        &self,
        origin: Position,
        sweep: &Sweep,
        layers: Layers,
    ) -> Option<(Contact, Surface)> {
        let (origin, path) = (origin.into(), Path::new(sweep)?);
        let mut probe = Probe::new(origin, &path);
        if path.is_ray {
            let mut first = FirstAlongRay::new(self, origin, &path);
            self.tree.seek(&probe, layers, &mut first);
            self.seek_in_parts(origin, &path, layers, &mut first);
            first.finish()
        } else {
            if self.is_worth_a_closer_fit(sweep.shape) {
                probe.fit_closer(origin, &path);
            }
            let mut first = FirstAlongSweep::new(self, origin, &path);
            self.tree.seek(&probe, layers, &mut first);
            self.seek_in_parts(origin, &path, layers, &mut first);
            first.finish()
        }
    }

    /// Shows a seeker every primitive on `layers` that a path may meet within its limit.
    pub(super) fn seek(
        &self,
        origin: Vec3d,
        path: &Path,
        layers: Layers,
        seeker: &mut impl Seeker,
    ) {
        self.tree.seek(&Probe::new(origin, path), layers, seeker);
        self.seek_in_parts(origin, path, layers, seeker);
    }

    #[inline]
    fn seek_in_parts(&self, origin: Vec3d, path: &Path, layers: Layers, seeker: &mut impl Seeker) {
        if !self.assembly.is_empty() {
            self.assembly.seek(origin, path, layers, seeker);
        }
    }

    /// The way out of the primitive on `layers` that a shape is deepest in.
    pub(crate) fn overlap(
        &self,
        origin: Position,
        shape: Capsule,
        centre: Vec3,
        layers: Layers,
    ) -> Option<Overlap> {
        let capsule = Placed::new(shape, centre)?;
        let mut deepest = Deepest::new(self, origin.into(), &capsule);
        self.each_near(origin, (shape, centre), layers, |id| deepest.visit(id));
        deepest.finish()
    }

    /// Lists what is on `layers` in a box.
    pub(crate) fn gather(
        &self,
        origin: Position,
        low: Vec3,
        high: Vec3,
        layers: Layers,
        into: &mut Nearby,
    ) {
        into.0.clear();
        let region = Region::new(origin.into(), [low.into(), high.into()]);
        self.tree.each_in(&region, None, layers, |id| into.0.push(id));
        if !self.assembly.is_empty() {
            let corners = [low, high].map(|corner| Vec3d::from(origin) + corner.into());
            self.assembly.each_in(corners, layers, &mut |id| into.0.push(id));
        }
    }

    /// Visits every primitive on `layers` that a capsule touches, and some that it does not.
    #[inline]
    pub(super) fn each_near(
        &self,
        origin: Position,
        (shape, centre): (Capsule, Vec3),
        layers: Layers,
        mut visit: impl FnMut(u32),
    ) {
        let fit = || Some(Rounded::new(origin.into(), &Placed::new(shape, centre)?, Vec3d::ZERO));
        let closer = if self.is_worth_a_closer_fit(shape) { fit() } else { None };
        let region = Region::around(origin, centre, shape.half_extents());
        self.tree.each_in(&region, closer.as_ref(), layers, &mut visit);
        if !self.assembly.is_empty() {
            let (centre, half) = (Vec3d::from(origin) + centre.into(), shape.half_extents().into());
            self.assembly.each_in([centre - half, centre + half], layers, &mut visit);
        }
    }

    /// A hull's own planes cull as well as the closer fit does, so it pays only on a mesh.
    #[inline]
    fn is_worth_a_closer_fit(&self, shape: Capsule) -> bool {
        shape.radius >= BULKY && self.triangles.len() > self.hulls.len()
    }

    /// The lowest and highest corners, to the nearest grid point. `None` if there is nothing.
    pub(crate) fn bounds(&self) -> Option<[Position; 2]> {
        self.bounds
    }

    /// Every primitive, those of terrain and instances last.
    pub(crate) fn primitives(&self) -> impl Iterator<Item = (PrimitiveRef<'_>, Surface)> {
        (0..self.assembly.end()).filter_map(|id| self.primitive(id))
    }

    /// The primitives that are stored one by one.
    pub(crate) fn stored_primitives(&self) -> impl Iterator<Item = (PrimitiveRef<'_>, Surface)> {
        (0..self.stored_count()).map(|id| self.stored(id))
    }

    pub(crate) fn stored_count(&self) -> u32 {
        self.surfaces.len() as u32
    }

    #[inline]
    pub(super) fn has_parts(&self) -> bool {
        !self.assembly.is_empty()
    }

    pub(crate) fn parts(&self) -> &Parts {
        &self.assembly.parts
    }

    /// What it has allocated.
    pub(crate) fn memory_bytes(&self) -> usize {
        self.triangles.capacity() * size_of::<StoredTriangle>()
            + self.hulls.capacity() * size_of::<(Position, Hull)>()
            + self.hulls.iter().map(|(_, hull)| hull.memory_bytes()).sum::<usize>()
            + self.surfaces.capacity() * size_of::<Surface>()
            + self.tops.capacity() * size_of::<f64>()
            + self.tree.memory_bytes()
            + self.assembly.memory_bytes()
    }

    /// The tree over the stored primitives.
    #[inline]
    pub(super) fn tree(&self) -> &Tree {
        &self.tree
    }

    pub(super) fn tree_of_parts(&self) -> &Tree {
        &self.assembly.tree
    }

    /// Every layer of the stored primitives.
    pub(super) fn layers(&self) -> Layers {
        self.layers
    }

    /// `None` for a number that has no primitive, such as a hole's.
    #[inline]
    pub(super) fn primitive(&self, id: u32) -> Option<(PrimitiveRef<'_>, Surface)> {
        if id < self.stored_count() { Some(self.stored(id)) } else { self.assembly.primitive(id) }
    }

    #[inline]
    pub(super) fn stored(&self, id: u32) -> (PrimitiveRef<'_>, Surface) {
        let primitive = if let Some(triangle) = self.triangles.get(id as usize) {
            PrimitiveRef::Triangle(triangle.corners)
        } else {
            let (anchor, hull) = &self.hulls[id as usize - self.triangles.len()];
            PrimitiveRef::Hull { anchor: *anchor, hull }
        };
        (primitive, self.surfaces[id as usize])
    }

    #[inline]
    pub(super) fn surface(&self, id: u32) -> Surface {
        self.surfaces.get(id as usize).copied().unwrap_or_else(|| self.assembly.surface(id))
    }

    #[inline]
    pub(super) fn top(&self, id: u32) -> f64 {
        self.tops.get(id as usize).copied().unwrap_or_else(|| self.assembly.top(id))
    }

    /// Whether a point that is as high as a primitive's top is on it, and not beside it.
    #[inline(always)]
    pub(super) fn is_top(&self, id: u32, origin: Vec3d, point: Vec3d) -> bool {
        match self.obstacle(id, origin) {
            Obstacle::Triangle(triangle) => triangle.is_level_under(point),
            Obstacle::Hull(hull, at) => hull.contains(point - at),
            Obstacle::Within(parts) => {
                parts.obstacle(id, origin).is_some_and(|it| it.is_top(point))
            }
        }
    }

    #[inline(always)]
    pub(super) fn obstacle(&self, id: u32, origin: Vec3d) -> Obstacle<'_> {
        let local = |position| Vec3d::from(position) - origin;
        if let Some(&StoredTriangle { corners: [a, b, c], front }) = self.triangles.get(id as usize)
        {
            return Obstacle::Triangle(Triangle { corners: [local(a), local(b), local(c)], front });
        }
        match self.hulls.get(id as usize - self.triangles.len()) {
            Some((anchor, hull)) => Obstacle::Hull(hull.polyhedron(), local(*anchor)),
            None => Obstacle::Within(&self.assembly),
        }
    }
}
