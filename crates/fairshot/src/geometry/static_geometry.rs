//! The part of a level that never moves.

use super::convex::{Path, Placed};
use super::polyhedron::Polyhedron;
use super::search::{Deepest, FirstAlongRay, FirstAlongSweep};
use super::tree::{Item, Probe, Region, Rounded, Seeker, Tree};
use super::triangle::Triangle;
use super::vec3d::Vec3d;
use super::{Capsule, Contact, Hull, Layers, Nearby, Overlap, Surface, Sweep};
use crate::math::{Position, Vec3};

/// The radius, in metres, from which a shape's box has enough empty corner to be worth a closer fit.
const BULKY: f32 = 0.15;

/// One convex piece of a level.
#[derive(Clone, Debug)]
pub(crate) enum Primitive {
    Hull { anchor: Position, hull: Hull },
    Triangle([Position; 3]),
}

/// A [`Primitive`] that a [`StaticGeometry`] holds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PrimitiveRef<'a> {
    Hull { anchor: Position, hull: &'a Hull },
    Triangle(&'a [Position; 3]),
}

impl PrimitiveRef<'_> {
    /// Its surface as triangles, to draw or export. A hull's run anticlockwise from outside.
    pub(crate) fn triangles(self) -> impl Iterator<Item = [Position; 3]> {
        let (own, faces) = match self {
            Self::Triangle(corners) => (Some(*corners), None),
            Self::Hull { anchor, hull } => {
                (None, Some(hull.triangles().map(move |corners| corners.map(|at| anchor + at))))
            }
        };
        own.into_iter().chain(faces.into_iter().flatten())
    }

    fn bounds(self) -> [Vec3d; 2] {
        match self {
            Self::Triangle(corners) => Vec3d::bounds(corners.map(Vec3d::from)),
            Self::Hull { anchor, hull } => hull.bounds().map(|corner| corner + anchor.into()),
        }
    }
}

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
}

/// Hulls and triangles under one tree. Queries are made in a frame about some `origin` near them.
///
/// Primitives are numbered triangles first, each kind in the order given. Ties go to the lowest
/// number, so no answer depends on the shape of the tree.
#[derive(Clone, Debug)]
pub(crate) struct StaticGeometry {
    triangles: Vec<StoredTriangle>,
    hulls: Vec<(Position, Hull)>,
    surfaces: Vec<Surface>,
    /// The height of each primitive's highest point.
    tops: Vec<f64>,
    bounds: Option<[Position; 2]>,
    tree: Tree,
}

impl StaticGeometry {
    /// Drops triangles that have no area, and hulls that are not finite.
    pub(crate) fn new(primitives: Vec<(Primitive, Surface)>) -> Self {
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

        let tree = Tree::new(Vec::new());
        let mut geometry =
            Self { triangles, hulls, surfaces, tops: Vec::new(), bounds: None, tree };
        let item = |(id, (primitive, surface)): (u32, (PrimitiveRef, Surface))| {
            Item::new(id, primitive.bounds(), surface.layers)
        };
        let items: Vec<Item> = (0..).zip(geometry.primitives()).map(item).collect();
        let corners = Vec3d::bounds(geometry.primitives().flat_map(|(each, _)| each.bounds()));
        geometry.bounds = (!items.is_empty()).then(|| corners.map(|at| at.to_array().into()));
        geometry.tops = geometry.primitives().map(|(each, _)| each.bounds()[1].y).collect();
        geometry.tree = Tree::new(items);
        geometry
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
            first.finish()
        } else {
            if self.is_worth_a_closer_fit(sweep.shape) {
                probe.fit_closer(origin, &path);
            }
            let mut first = FirstAlongSweep::new(self, origin, &path);
            self.tree.seek(&probe, layers, &mut first);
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
    }

    /// Visits every primitive on `layers` that a capsule touches, and some that it does not.
    #[inline]
    pub(super) fn each_near(
        &self,
        origin: Position,
        (shape, centre): (Capsule, Vec3),
        layers: Layers,
        visit: impl FnMut(u32),
    ) {
        let fit = || Some(Rounded::new(origin.into(), &Placed::new(shape, centre)?, Vec3d::ZERO));
        let closer = if self.is_worth_a_closer_fit(shape) { fit() } else { None };
        let region = Region::around(origin, centre, shape.half_extents());
        self.tree.each_in(&region, closer.as_ref(), layers, visit);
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

    pub(crate) fn primitives(&self) -> impl ExactSizeIterator<Item = (PrimitiveRef<'_>, Surface)> {
        (0..self.surfaces.len() as u32).map(|id| self.primitive(id))
    }

    #[inline]
    pub(super) fn primitive(&self, id: u32) -> (PrimitiveRef<'_>, Surface) {
        let primitive = if let Some(triangle) = self.triangles.get(id as usize) {
            PrimitiveRef::Triangle(&triangle.corners)
        } else {
            let (anchor, hull) = &self.hulls[id as usize - self.triangles.len()];
            PrimitiveRef::Hull { anchor: *anchor, hull }
        };
        (primitive, self.surface(id))
    }

    #[inline]
    pub(super) fn surface(&self, id: u32) -> Surface {
        self.surfaces[id as usize]
    }

    #[inline]
    pub(super) fn top(&self, id: u32) -> f64 {
        self.tops[id as usize]
    }

    /// Whether a point that is as high as a primitive's top is on it, and not beside it.
    #[inline]
    pub(super) fn is_top(&self, id: u32, origin: Vec3d, point: Vec3d) -> bool {
        match self.obstacle(id, origin) {
            Obstacle::Triangle(triangle) => triangle.is_level_under(point),
            Obstacle::Hull(hull, at) => hull.contains(point - at),
        }
    }

    #[inline(always)]
    pub(super) fn obstacle(&self, id: u32, origin: Vec3d) -> Obstacle<'_> {
        let local = |position| Vec3d::from(position) - origin;
        if let Some(&StoredTriangle { corners: [a, b, c], front }) = self.triangles.get(id as usize)
        {
            return Obstacle::Triangle(Triangle { corners: [local(a), local(b), local(c)], front });
        }
        let (anchor, hull) = &self.hulls[id as usize - self.triangles.len()];
        Obstacle::Hull(hull.polyhedron(), local(*anchor))
    }
}
