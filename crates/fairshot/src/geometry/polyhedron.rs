//! Queries against a convex polyhedron, whether a stored hull or a box on the stack.

use wide::f64x2;

use super::convex::{Approach, Convex, Gap, Hit, Path, Placed};
use super::planes::{Greatest, Plane, PlanePair};
use super::tolerance::{NOISE, SEAM, TOUCH};
use super::vec3d::{Vec3d, max, min};

/// An edge, by index. Seen from outside, it runs anticlockwise around its first face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    pub(crate) vertices: [u16; 2],
    pub(crate) faces: [u16; 2],
}

pub(super) struct Polyhedron<'a> {
    pub planes: &'a [PlanePair],
    pub vertices: &'a [Vec3d],
    pub edges: &'a [Edge],
}

/// The part of a motion that is below every plane.
pub(super) struct Span {
    /// 0 if it starts there.
    pub enter: f64,
    pub exit: f64,
    /// The last plane crossed on the way in.
    pub entered: usize,
}

impl Span {
    /// Takes a motion's height above each pair of planes at the start, and its rise. It is a miss
    /// unless it gets more than `depth` below each.
    #[inline(always)]
    pub fn below(pairs: impl Iterator<Item = [f64x2; 2]>, depth: f64) -> Option<Self> {
        let (mut enter, mut exit) = (Greatest::above(0.0), f64x2::ONE);
        for [start, rise] in pairs {
            if start.fast_min(start + rise).simd_gt(f64x2::splat(-depth)).any() {
                return None;
            }
            // A lane that runs along its plane divides by zero, and is masked out of both.
            let crossing = -start / rise;
            enter.show(crossing & start.simd_gt(f64x2::splat(depth)));
            exit = exit.fast_min(rise.simd_gt(f64x2::ZERO).select(crossing, f64x2::ONE));
        }
        let ((entered, enter), [first, second]) = (enter.finish(), exit.to_array());
        let exit = min(first, second);
        (enter <= exit).then_some(Self { enter, exit, entered })
    }
}

impl Polyhedron<'_> {
    /// Sweeps a capsule or casts a ray.
    pub fn first_hit(&self, path: &Path) -> Option<Hit> {
        if path.is_ray { self.cast(path) } else { self.sweep(path) }
    }

    #[inline]
    pub fn cast(&self, ray: &Path) -> Option<Hit> {
        let start = ray.start.centre;
        let span = self.clip(ray.delta, 0.0, |pair| pair.height(start) - SEAM)?;
        if span.enter == 0.0 {
            return self.cast_from_inside(ray);
        }
        // The seam decides whether it hits. Where it hits is on the true face.
        let plane = self.plane(span.entered);
        let fraction = min(plane.height(start) / -plane.normal.dot(ray.delta), span.exit);
        Some(Hit { fraction, normal: plane.normal, point: start + ray.delta * fraction })
    }

    /// Where a ray goes in, and where its line comes out again.
    pub fn pierce(&self, ray: &Path) -> Option<[Hit; 2]> {
        let (entry, start) = (self.cast(ray)?, ray.start.centre);
        let planes = (0..2 * self.planes.len()).map(|index| self.plane(index));
        let leaving = planes.filter(|plane| plane.normal.dot(ray.delta) > 0.0);
        let fraction_at = |plane: &Plane, height: f64| {
            (height - plane.height(start)) / plane.normal.dot(ray.delta)
        };
        // As on the way in, the seam picks the face, so that one that the ray runs along is not it.
        let plane = leaving.min_by(|a, b| fraction_at(a, SEAM).total_cmp(&fraction_at(b, SEAM)))?;
        let fraction = max(fraction_at(&plane, 0.0), entry.fraction);
        Some([entry, Hit { fraction, normal: plane.normal, point: start + ray.delta * fraction }])
    }

    /// The face that the capsule's core is highest above, by its normal and that height.
    /// `None` if the capsule is clear of it.
    #[inline]
    pub fn plane_in_reach(&self, capsule: &Placed) -> Option<(Vec3d, f64)> {
        let (face, height) = self.highest(|pair| pair.core_height(capsule));
        (height < capsule.radius).then(|| (self.plane(face).normal, height))
    }

    #[cold]
    pub fn cast_from_inside(&self, ray: &Path) -> Option<Hit> {
        let point = ray.start.centre;
        let mut planes = (0..2 * self.planes.len()).map(|index| self.plane(index));
        if planes.any(|plane| plane.height(point) >= -TOUCH && !ray.heads_into(plane.normal)) {
            return None;
        }
        let (nearest, _) = self.highest(|pair| pair.height(point));
        Some(Hit { fraction: 0.0, normal: self.plane(nearest).normal, point })
    }

    /// Clips a motion, given its height above each plane at the start.
    #[inline]
    fn clip(&self, delta: Vec3d, depth: f64, height: impl Fn(&PlanePair) -> f64x2) -> Option<Span> {
        Span::below(self.planes.iter().map(|pair| [height(pair), pair.rise(delta)]), depth)
    }

    #[inline]
    fn highest(&self, height: impl Fn(&PlanePair) -> f64x2) -> (usize, f64) {
        let mut highest = Greatest::above(f64::MIN);
        self.planes.iter().for_each(|pair| highest.show(height(pair)));
        highest.finish()
    }

    #[inline]
    pub fn contains(&self, point: Vec3d) -> bool {
        let higher = |top: f64x2, pair: &PlanePair| top.fast_max(pair.height(point));
        self.planes.iter().fold(f64x2::ZERO, higher).simd_le(f64x2::splat(NOISE)).all()
    }

    #[inline]
    fn plane(&self, index: usize) -> Plane {
        PlanePair::plane(self.planes, index)
    }

    #[inline]
    fn ends(&self, edge: &Edge) -> [Vec3d; 2] {
        let [from, to] = edge.vertices;
        [self.vertices[usize::from(from)], self.vertices[usize::from(to)]]
    }

    /// The gap, if the nearest point is on an edge of `face`. The likeliest is the one that it shares
    /// with `neighbour`.
    fn gap_around(&self, capsule: &Placed, face: u16, neighbour: u16) -> Option<Gap> {
        let shared =
            |edge: &Edge| edge.faces == [face, neighbour] || edge.faces == [neighbour, face];
        let likely = self.edges.iter().position(shared);
        likely.and_then(|edge| self.gap_at_edge(capsule, edge)).or_else(|| {
            let around = |&at: &usize| Some(at) != likely && self.edges[at].faces.contains(&face);
            (0..self.edges.len()).filter(around).find_map(|edge| self.gap_at_edge(capsule, edge))
        })
    }

    /// For a core that is inside, or nearest to no edge of the face that it is highest above.
    #[cold]
    fn gap_by_every_edge(&self, capsule: &Placed, through_face: Gap) -> Gap {
        let (end, core) = (capsule.centre - capsule.half_axis, capsule.half_axis * 2.0);
        let edges = self.edges.iter().map(|edge| self.ends(edge));
        let outside = self.clip(core, 0.0, |pair| pair.height(end) - NOISE).is_none();
        let gap = if outside { capsule.gap_from_edges(edges.clone()) } else { None };
        gap.unwrap_or_else(|| capsule.way_out(through_face, self.vertices, edges))
    }
}

impl Convex for Polyhedron<'_> {
    #[inline]
    fn approach(&self, path: &Path, limit: f64) -> Approach {
        let radius = path.start.radius;
        let span = self.clip(path.delta, TOUCH, |pair| pair.core_height(&path.start) - radius);
        let Some(Span { enter, entered, .. }) = span.filter(|span| span.enter <= limit) else {
            return Approach::Miss;
        };
        if enter > 0.0 {
            let normal = self.plane(entered).normal;
            let point = path.at(enter).core_bottom(normal) - normal * radius;
            if self.contains(point) {
                return Approach::Face(Hit { fraction: enter, normal, point });
            }
        }
        Approach::FreeUntil(enter)
    }

    fn gap(&self, capsule: &Placed) -> Gap {
        let (face, distance) = self.highest(|pair| pair.core_height(capsule));
        let normal = self.plane(face).normal;
        let point = capsule.core_bottom(normal) - normal * distance;
        let over_face = Gap { distance, normal, point, edge: None };
        let (neighbour, beyond) = self.highest(|pair| pair.height(point));
        if beyond <= NOISE && distance > NOISE {
            return over_face;
        }
        self.gap_around(capsule, face as u16, neighbour as u16)
            .unwrap_or_else(|| self.gap_by_every_edge(capsule, over_face))
    }

    #[inline]
    fn gap_at_edge(&self, capsule: &Placed, edge: usize) -> Option<Gap> {
        capsule.gap_if_nearest(edge, self.ends(&self.edges[edge]), self.vertices)
    }

    #[inline]
    fn is_clear_of(&self, capsule: &Placed) -> bool {
        let radius = f64x2::splat(capsule.radius);
        self.planes.iter().any(|pair| pair.core_height(capsule).simd_ge(radius).any())
    }
}
