//! Picks the answer to a query from the primitives that the tree lets through, in whatever order.

use super::convex::{Approach, Convex, Hit, Path, Placed};
use super::static_geometry::Obstacle;
use super::tree::Seeker;
use super::triangle::Ray;
use super::vec3d::Vec3d;
use super::{Contact, Overlap, StaticGeometry, Surface};
use crate::math::min;

/// Edge tests that a sweep puts off before it runs them. Few sweeps come near more primitives.
const MOST_PUT_OFF: usize = 16;

/// Orders hits: the earliest wins, then a face before an edge, then the lowest number. So a landing
/// beside a seam reports the floor under it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank(u64);

impl Rank {
    const LAST: Self = Self(u64::MAX);
    const EDGE: u64 = 1 << 31;

    /// Floats that are not negative order as their bits do.
    #[inline]
    fn of_face(fraction: f64, id: u32) -> Self {
        Self(u64::from((fraction as f32).abs().to_bits()) << 32 | u64::from(id))
    }

    #[inline]
    fn of_edge(fraction: f64, id: u32) -> Self {
        Self(Self::of_face(fraction, id).0 | Self::EDGE)
    }

    #[inline]
    fn id(self) -> u32 {
        (self.0 & (Self::EDGE - 1)) as u32
    }
}

/// The best hit so far.
struct First {
    hit: Option<Hit>,
    rank: Rank,
    /// Just past its fraction, so that ties are still seen.
    limit: f32,
}

impl First {
    const NONE: Self = Self { hit: None, rank: Rank::LAST, limit: 1.0 };

    #[inline]
    fn offer(&mut self, hit: Hit, rank: Rank) {
        if rank < self.rank {
            let limit = min((hit.fraction as f32).next_up(), 1.0);
            *self = Self { hit: Some(hit), rank, limit };
        }
    }

    #[inline]
    fn finish(&self, geometry: &StaticGeometry) -> Option<(Contact, Surface)> {
        Some((self.hit?.rounded(), geometry.surface(self.rank.id())))
    }
}

pub(super) struct FirstAlongRay<'a> {
    geometry: &'a StaticGeometry,
    origin: Vec3d,
    path: &'a Path,
    ray: Ray,
    first: First,
}

impl<'a> FirstAlongRay<'a> {
    #[inline]
    pub fn new(geometry: &'a StaticGeometry, origin: Vec3d, path: &'a Path) -> Self {
        Self { geometry, origin, path, ray: Ray::new(path), first: First::NONE }
    }

    #[inline]
    pub fn finish(&self) -> Option<(Contact, Surface)> {
        self.first.finish(self.geometry)
    }
}

impl Seeker for FirstAlongRay<'_> {
    #[inline]
    fn limit(&self) -> f32 {
        self.first.limit
    }

    #[inline(never)]
    fn visit(&mut self, id: u32, _: f32) {
        let hit = match self.geometry.obstacle(id, self.origin) {
            Obstacle::Triangle(triangle) => triangle.cast(&self.ray),
            Obstacle::Hull(hull, at) => hull.cast(&self.path.moved(-at)).map(|hit| hit.moved(at)),
            Obstacle::Within(parts) => {
                parts.obstacle(id, self.origin).and_then(|it| it.cast(self.path, &self.ray))
            }
        };
        if let Some(hit) = hit {
            self.first.offer(hit, Rank::of_face(hit.fraction, id));
        }
    }
}

/// Tests faces at once and puts edges off, because they cost several times more and a face that is
/// hit first usually rules them out.
pub(super) struct FirstAlongSweep<'a> {
    geometry: &'a StaticGeometry,
    origin: Vec3d,
    path: &'a Path,
    first: First,
    put_off: [PutOff; MOST_PUT_OFF],
    waiting: usize,
}

/// A primitive whose edges are still to be tested.
#[derive(Clone, Copy, Default)]
struct PutOff {
    id: u32,
    /// The path is free of its box up to this fraction. That depends on where in the world it is,
    /// so it may rule a test out but has no part in one.
    earliest: f32,
    /// The path is free of its planes up to this fraction.
    free: f64,
}

impl<'a> FirstAlongSweep<'a> {
    #[inline]
    pub fn new(geometry: &'a StaticGeometry, origin: Vec3d, path: &'a Path) -> Self {
        let put_off = [PutOff::default(); MOST_PUT_OFF];
        Self { geometry, origin, path, first: First::NONE, put_off, waiting: 0 }
    }

    #[inline]
    pub fn finish(&mut self) -> Option<(Contact, Surface)> {
        self.test_edges();
        self.first.finish(self.geometry)
    }

    fn test_edges(&mut self) {
        for &PutOff { id, earliest, free } in &self.put_off[..std::mem::take(&mut self.waiting)] {
            if earliest > self.first.limit || Rank::of_edge(free, id) > self.first.rank {
                continue;
            }
            let limit = self.first.limit.into();
            let hit = match self.geometry.obstacle(id, self.origin) {
                Obstacle::Triangle(triangle) => triangle.close_in(self.path, free, limit),
                Obstacle::Hull(hull, at) => {
                    hull.close_in(&self.path.moved(-at), free, limit).map(|hit| hit.moved(at))
                }
                Obstacle::Within(parts) => parts
                    .obstacle(id, self.origin)
                    .and_then(|it| it.close_in(self.path, free, limit)),
            };
            if let Some(hit) = hit {
                self.first.offer(hit, Rank::of_edge(hit.fraction, id));
            }
        }
    }
}

impl Seeker for FirstAlongSweep<'_> {
    #[inline]
    fn limit(&self) -> f32 {
        self.first.limit
    }

    #[inline(never)]
    fn visit(&mut self, id: u32, earliest: f32) {
        let limit = self.first.limit.into();
        let (approach, at) = match self.geometry.obstacle(id, self.origin) {
            Obstacle::Triangle(triangle) => (triangle.approach(self.path, limit), Vec3d::ZERO),
            Obstacle::Hull(hull, at) => (hull.approach(&self.path.moved(-at), limit), at),
            Obstacle::Within(parts) => {
                let Some(obstacle) = parts.obstacle(id, self.origin) else { return };
                (obstacle.approach(self.path, limit), Vec3d::ZERO)
            }
        };
        match approach {
            Approach::Miss => {}
            Approach::Face(hit) => self.first.offer(hit.moved(at), Rank::of_face(hit.fraction, id)),
            Approach::FreeUntil(free) => {
                self.put_off[self.waiting] = PutOff { id, earliest, free };
                self.waiting += 1;
                if self.waiting == MOST_PUT_OFF {
                    self.test_edges();
                }
            }
        }
    }
}

pub(super) struct Deepest<'a> {
    geometry: &'a StaticGeometry,
    origin: Vec3d,
    capsule: &'a Placed,
    best: Option<(Overlap, u32)>,
}

impl<'a> Deepest<'a> {
    #[inline]
    pub fn new(geometry: &'a StaticGeometry, origin: Vec3d, capsule: &'a Placed) -> Self {
        Self { geometry, origin, capsule, best: None }
    }

    pub fn visit(&mut self, id: u32) {
        let overlap = match self.geometry.obstacle(id, self.origin) {
            Obstacle::Triangle(triangle) => triangle.overlap(self.capsule),
            Obstacle::Hull(hull, at) => hull.overlap(&self.capsule.moved(-at)),
            Obstacle::Within(parts) => {
                parts.obstacle(id, self.origin).and_then(|it| it.overlap(self.capsule))
            }
        };
        if let Some(overlap) = overlap
            && self.best.is_none_or(|(best, best_id)| (overlap.depth, best_id) > (best.depth, id))
        {
            self.best = Some((overlap, id));
        }
    }

    #[inline]
    pub fn finish(&self) -> Option<Overlap> {
        self.best.map(|(overlap, _)| overlap)
    }
}
