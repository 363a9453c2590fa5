//! Terrain and instances: the parts of a level whose primitives are not stored one by one.
//!
//! Each part owns a run of primitive numbers, and works a primitive out from its number when a
//! query comes near. A tree over the parts leads to each one's own index.

mod derived;
mod placement;

pub(super) use derived::Derived;
pub(crate) use placement::Placement;

use super::convex::Path;
use super::tolerance::SNAP;
use super::tree::{Item, Probe, Region, Seeker, Tree};
use super::triangle::Triangle;
use super::vec3d::Vec3d;
use super::{Heightfield, Layers, PrimitiveRef, StaticGeometry, Surface};

/// A prefab, by its index, in one place.
#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub(crate) prefab: u32,
    pub(crate) placement: Placement,
}

/// What an [`Assembly`] is made from. Its primitives must number under 2³⁰.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    pub(crate) terrains: Vec<Heightfield>,
    /// None has parts of its own, and none is empty.
    pub(crate) prefabs: Vec<StaticGeometry>,
    pub(crate) instances: Vec<Instance>,
}

#[derive(Clone, Copy)]
enum Part<'a> {
    Terrain(&'a Heightfield),
    Instance(&'a StaticGeometry, &'a Placement),
}

/// Parts are numbered terrains first.
#[derive(Clone, Debug)]
pub(super) struct Assembly {
    pub parts: Parts,
    /// The number of each part's first primitive, and then one past the last of all.
    starts: Vec<u32>,
    pub tree: Tree,
}

impl Parts {
    fn len(&self) -> usize {
        self.terrains.len() + self.instances.len()
    }

    #[inline]
    fn get(&self, index: usize) -> Part<'_> {
        self.terrains.get(index).map(Part::Terrain).unwrap_or_else(|| {
            let Instance { prefab, placement } = &self.instances[index - self.terrains.len()];
            Part::Instance(&self.prefabs[*prefab as usize], placement)
        })
    }

    fn iter(&self) -> impl Iterator<Item = Part<'_>> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// What a tree over the parts holds.
    pub(super) fn items(&self) -> Vec<Item> {
        let item = |(id, part): (u32, Part)| Item::new(id, part.bounds(), part.layers());
        (0..).zip(self.iter()).map(item).collect()
    }

    pub(super) fn corners(&self) -> impl Iterator<Item = Vec3d> {
        self.iter().flat_map(Part::bounds)
    }
}

impl Part<'_> {
    fn count(self) -> u32 {
        match self {
            Self::Terrain(terrain) => terrain.triangle_count(),
            Self::Instance(prefab, _) => prefab.stored_count(),
        }
    }

    fn layers(self) -> Layers {
        match self {
            Self::Terrain(terrain) => terrain.layers(),
            Self::Instance(prefab, _) => prefab.layers(),
        }
    }

    fn bounds(self) -> [Vec3d; 2] {
        match self {
            Self::Terrain(terrain) => terrain.bounds().map(Vec3d::from),
            Self::Instance(prefab, placement) => placement.bounds_of(prefab).map(Vec3d::from),
        }
    }
}

impl Assembly {
    /// `tree` is over the parts' [`items`](Parts::items).
    pub fn new(first: u32, parts: Parts, tree: Tree) -> Self {
        let mut starts = vec![first];
        for part in parts.iter() {
            starts.push(starts[starts.len() - 1] + part.count());
        }
        Self { parts, starts, tree }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.starts.len() == 1
    }

    /// One past the number of the last primitive.
    pub fn end(&self) -> u32 {
        self.starts[self.starts.len() - 1]
    }

    pub fn memory_bytes(&self) -> usize {
        let Parts { terrains, prefabs, instances } = &self.parts;
        terrains.iter().map(Heightfield::memory_bytes).sum::<usize>()
            + prefabs.iter().map(StaticGeometry::memory_bytes).sum::<usize>()
            + size_of_val(instances.as_slice())
            + size_of_val(self.starts.as_slice())
            + self.tree.memory_bytes()
    }

    /// Shows a seeker every primitive on `layers` that a path may meet within its limit.
    #[inline(never)]
    pub fn seek(&self, origin: Vec3d, path: &Path, layers: Layers, seeker: &mut impl Seeker) {
        let mut parts = EachPart { assembly: self, path: path.moved(origin), layers, seeker };
        self.tree.seek(&Probe::new(origin, path), layers, &mut parts);
    }

    /// Visits every primitive on `layers` that reaches into a box, and some that do not.
    #[inline(never)]
    pub fn each_in(&self, corners: [Vec3d; 2], layers: Layers, visit: &mut dyn FnMut(u32)) {
        self.tree.each_in(&Region::new(Vec3d::ZERO, corners), None, layers, |index| {
            let first = self.starts[index as usize];
            let mut visit = |id| visit(first + id);
            match self.parts.get(index as usize) {
                Part::Terrain(terrain) => terrain.each_in(corners, layers, visit),
                Part::Instance(prefab, placement) => {
                    let region = Region::new(Vec3d::ZERO, placement.box_inward(corners));
                    prefab.tree().each_in(&region, None, layers, &mut visit);
                }
            }
        });
    }

    /// `None` for a hole, or for a triangle that lost its area when it was placed on the grid.
    pub fn primitive(&self, id: u32) -> Option<(PrimitiveRef<'_>, Surface)> {
        match self.find(id) {
            (Part::Terrain(terrain), id) => {
                Some((PrimitiveRef::Triangle(terrain.triangle(id)), terrain.surface(id)?))
            }
            (Part::Instance(prefab, placement), id) => {
                let (primitive, surface) = prefab.stored(id);
                let placed = placement.primitive(primitive);
                if let PrimitiveRef::Triangle(corners) = placed {
                    Triangle::front_of(corners.map(Vec3d::from))?;
                }
                Some((placed, surface))
            }
        }
    }

    #[inline(never)]
    pub fn surface(&self, id: u32) -> Surface {
        match self.find(id) {
            (Part::Terrain(terrain), id) => terrain.surface(id).unwrap_or_default(),
            (Part::Instance(prefab, _), id) => prefab.surface(id),
        }
    }

    pub fn is_terrain(&self, id: u32) -> bool {
        id < self.starts[self.parts.terrains.len()]
    }

    /// The height of a primitive's highest point.
    #[inline(never)]
    pub fn top(&self, id: u32) -> f64 {
        self.shape(id).bounds()[1].y
    }

    /// A primitive as seen from a query's origin.
    #[inline(never)]
    pub fn obstacle(&self, id: u32, origin: Vec3d) -> Option<Derived<'_>> {
        Derived::new(self.shape(id), origin)
    }

    #[inline]
    fn shape(&self, id: u32) -> PrimitiveRef<'_> {
        match self.find(id) {
            (Part::Terrain(terrain), id) => PrimitiveRef::Triangle(terrain.triangle(id)),
            (Part::Instance(prefab, placement), id) => placement.primitive(prefab.stored(id).0),
        }
    }

    /// A primitive's part, and its number there.
    #[inline]
    fn find(&self, id: u32) -> (Part<'_>, u32) {
        let terrains = self.parts.terrains.len();
        let starts = if self.is_terrain(id) { &self.starts[..terrains] } else { &self.starts };
        let index = starts.partition_point(|&start| start <= id) - 1;
        (self.parts.get(index), id - self.starts[index])
    }
}

/// Passes a search on to each part that it comes to.
struct EachPart<'a, S> {
    assembly: &'a Assembly,
    /// In the world.
    path: Path,
    layers: Layers,
    seeker: &'a mut S,
}

impl<S: Seeker> Seeker for EachPart<'_, S> {
    #[inline]
    fn limit(&self) -> f32 {
        self.seeker.limit()
    }

    fn visit(&mut self, index: u32, _: f32) {
        let first = self.assembly.starts[index as usize];
        let mut seeker = Renumbered { first, seeker: self.seeker };
        match self.assembly.parts.get(index as usize) {
            Part::Terrain(terrain) => terrain.seek(&self.path, self.layers, &mut seeker),
            Part::Instance(prefab, placement) => {
                let mut path = placement.path_inward(&self.path.moved(-placement.origin()));
                path.start.radius += SNAP;
                prefab.tree().seek(&Probe::new(Vec3d::ZERO, &path), self.layers, &mut seeker);
            }
        }
    }
}

/// Turns a part's own numbers into the level's.
struct Renumbered<'a, S> {
    first: u32,
    seeker: &'a mut S,
}

impl<S: Seeker> Seeker for Renumbered<'_, S> {
    #[inline]
    fn limit(&self) -> f32 {
        self.seeker.limit()
    }

    #[inline]
    fn visit(&mut self, id: u32, earliest: f32) {
        self.seeker.visit(self.first + id, earliest);
    }
}
