//! The sweep of a capsule against anything convex.
//!
//! The distance between two convex shapes is a convex function of the fraction. So Newton's method,
//! started before the contact, never steps past it, and a distance that has stopped falling will
//! never fall again. An obstacle only has to say how far it is from the capsule's core.

use super::tolerance::{GRAZE, NOISE, THINNEST, TOUCH};
use super::vec3d::{Vec3d, max, min};
use super::{Capsule, Contact, Overlap, Sweep};
use crate::math::Vec3;

/// A face takes one step and an edge about four. The worst case, a graze, halves what is left at
/// each step. A sweep that runs out stops where it is, short of the obstacle.
const MOST_STEPS: usize = 48;

/// A capsule at rest. Its core is the segment along its axis.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub centre: Vec3d,
    pub half_axis: Vec3d,
    pub radius: f64,
}

impl Placed {
    /// `None` if it is not finite.
    #[inline]
    pub fn new(shape: Capsule, centre: Vec3) -> Option<Self> {
        let placed = Self {
            centre: centre.into(),
            half_axis: shape.half_axis.into(),
            radius: shape.radius.into(),
        };
        let size = placed.centre.length_squared() + placed.half_axis.length_squared();
        (size + placed.radius).is_finite().then_some(placed)
    }

    #[inline]
    pub fn moved(&self, by: Vec3d) -> Self {
        Self { centre: self.centre + by, ..*self }
    }

    /// How far the core reaches from the centre along a direction.
    #[inline]
    pub fn core_reach(&self, direction: Vec3d) -> f64 {
        self.half_axis.dot(direction).abs()
    }

    /// The point of the core that is lowest along `normal`, or its middle if it lies level.
    #[inline]
    pub fn core_bottom(&self, normal: Vec3d) -> Vec3d {
        let rise = self.half_axis.dot(normal);
        self.centre - self.half_axis * if rise == 0.0 { 0.0 } else { 1.0_f64.copysign(rise) }
    }

    /// The gap from the nearest of some edges. `None` if one of them meets the core.
    #[inline]
    pub fn gap_from_edges(&self, edges: impl IntoIterator<Item = [Vec3d; 2]>) -> Option<Gap> {
        let (mut least, mut nearest) = (f64::INFINITY, (Vec3d::ZERO, Vec3d::ZERO));
        for edge in edges {
            let (point, offset) = self.nearest_on_edge(edge);
            if offset.length_squared() < least {
                (least, nearest) = (offset.length_squared(), (point, offset));
            }
        }
        let (distance, (point, offset)) = (least.sqrt(), nearest);
        (distance > NOISE && distance.is_finite()).then(|| Gap {
            distance,
            normal: offset * (1.0 / distance),
            point,
            edge: None,
        })
    }

    /// The gap from one edge, if none of the obstacle's `vertices` lies beyond it toward the core.
    /// That proves that no other part of the obstacle is nearer.
    #[inline]
    pub fn gap_if_nearest(&self, edge: usize, ends: [Vec3d; 2], vertices: &[Vec3d]) -> Option<Gap> {
        let (point, offset) = self.nearest_on_edge(ends);
        let distance = offset.length();
        let top = vertices.iter().fold(f64::MIN, |top, &at| max(top, offset.dot(at)));
        (distance > NOISE && top - offset.dot(point) <= NOISE * distance).then(|| Gap {
            distance,
            normal: offset * (1.0 / distance),
            point,
            edge: Some(edge),
        })
    }

    /// The point of an edge that is nearest to the core, and the offset from there to the core.
    #[inline]
    pub fn nearest_on_edge(&self, [from, to]: [Vec3d; 2]) -> (Vec3d, Vec3d) {
        let (axis, edge, apart) = (self.half_axis, to - from, self.centre - from);
        let (axis_squared, edge_squared) = (axis.length_squared(), edge.length_squared());
        let (shared, on_axis, on_edge) = (axis.dot(edge), axis.dot(apart), edge.dot(apart));
        // Parallel or point-like segments divide by nothing, and then any place on them will do.
        let ratio = |top: f64, bottom: f64, lowest: f64| {
            min(max(top / max(bottom, f64::MIN_POSITIVE), lowest), 1.0)
        };
        let skew = axis_squared * edge_squared - shared * shared;
        let along_core = ratio(shared * on_edge - edge_squared * on_axis, skew, -1.0);
        let along_edge = ratio(on_edge + shared * along_core, edge_squared, 0.0);
        let along_core = ratio(shared * along_edge - on_axis, axis_squared, -1.0);
        (from + edge * along_edge, apart + axis * along_core - edge * along_edge)
    }

    /// The shortest way out for a core that passes through a polyhedron or triangle: either
    /// `through_face`, or sideways over an edge.
    #[cold]
    pub fn way_out(
        &self,
        through_face: Gap,
        vertices: &[Vec3d],
        edges: impl IntoIterator<Item = [Vec3d; 2]> + Clone,
    ) -> Gap {
        let mut best = through_face;
        for [from, to] in edges.clone() {
            let Some(across) = (to - from).cross(self.half_axis).normalized() else { continue };
            for normal in [across, -across] {
                let top = vertices.iter().fold(f64::MIN, |top, &at| max(top, normal.dot(at)));
                let distance = normal.dot(self.centre) - self.core_reach(normal) - top;
                if distance > best.distance {
                    best = Gap { distance, normal, point: from, edge: None };
                }
            }
        }
        // Lifted just clear, it is nearest to the edge that it leaves by, if it leaves by one.
        let lifted = self.moved(best.normal * (THINNEST - best.distance));
        let edge = lifted.gap_from_edges(edges).filter(|gap| gap.distance < THINNEST + TOUCH);
        Gap { point: edge.map_or(best.point, |gap| gap.point), ..best }
    }
}

/// How an obstacle lies from a capsule's core.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// Below 0 if the core is inside, by the length of the shortest way out.
    pub distance: f64,
    pub normal: Vec3d,
    /// On the obstacle.
    pub point: Vec3d,
    /// The obstacle's number for the edge that `point` is on, which is worth trying first next time.
    pub edge: Option<usize>,
}

/// A [`Sweep`] that is finite and goes somewhere.
#[derive(Clone, Copy)]
pub(super) struct Path {
    pub start: Placed,
    pub delta: Vec3d,
    pub is_ray: bool,
}

impl Path {
    #[inline]
    pub fn new(sweep: &Sweep) -> Option<Self> {
        let mut start = Placed::new(sweep.shape, sweep.start)?;
        start.radius = max(start.radius, THINNEST);
        let delta = Vec3d::from(sweep.delta);
        let is_ray = sweep.shape == Capsule::POINT;
        delta.length_squared().is_normal().then_some(Self { start, delta, is_ray })
    }

    #[inline]
    pub fn moved(&self, by: Vec3d) -> Self {
        Self { start: self.start.moved(by), ..*self }
    }

    #[inline]
    pub fn at(&self, fraction: f64) -> Placed {
        self.start.moved(self.delta * fraction)
    }

    /// Whether it heads into a surface with this unit normal, rather than along or away.
    #[inline]
    pub fn heads_into(&self, normal: Vec3d) -> bool {
        let rate = self.delta.dot(normal);
        rate < 0.0 && rate * rate > GRAZE * GRAZE * self.delta.length_squared()
    }
}

/// A [`Contact`] before it is rounded.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub fraction: f64,
    pub normal: Vec3d,
    pub point: Vec3d,
}

impl Hit {
    #[inline]
    pub fn moved(self, by: Vec3d) -> Self {
        Self { point: self.point + by, ..self }
    }

    #[inline]
    pub fn rounded(self) -> Contact {
        Contact {
            fraction: self.fraction as f32,
            normal: self.normal.to_f32(),
            point: self.point.to_f32(),
        }
    }
}

/// What an obstacle's planes alone say about a path.
pub(super) enum Approach {
    Miss,
    /// It lands inside a face.
    Face(Hit),
    /// It is free up to this fraction, and may then meet an edge or a corner.
    FreeUntil(f64),
}

pub(super) trait Convex {
    /// The cheap first test, which settles most sweeps. What lies past `limit` may count as a miss.
    fn approach(&self, _path: &Path, _limit: f64) -> Approach {
        Approach::FreeUntil(0.0)
    }

    /// Whether one of its planes shows, cheaply, that the capsule is outside.
    fn is_clear_of(&self, _capsule: &Placed) -> bool {
        false
    }

    fn gap(&self, capsule: &Placed) -> Gap;

    /// The gap, if the nearest point is on this edge.
    fn gap_at_edge(&self, _capsule: &Placed, _edge: usize) -> Option<Gap> {
        None
    }

    /// Finds the contact between two fractions, given that there is none before.
    fn close_in(&self, path: &Path, mut fraction: f64, limit: f64) -> Option<Hit> {
        let (mut hit, mut last_edge) = (None, None);
        for _ in 0..MOST_STEPS {
            let capsule = path.at(fraction);
            let gap = last_edge.and_then(|edge| self.gap_at_edge(&capsule, edge));
            let Gap { distance, normal, point, edge } = gap.unwrap_or_else(|| self.gap(&capsule));
            if !path.heads_into(normal) {
                return None;
            }
            (hit, last_edge) = (Some(Hit { fraction, normal, point }), edge);
            let clearance = distance - path.start.radius;
            if clearance <= TOUCH {
                break;
            }
            fraction -= clearance / path.delta.dot(normal);
            if fraction > limit {
                return None;
            }
        }
        hit
    }

    fn sweep(&self, path: &Path) -> Option<Hit> {
        match self.approach(path, 1.0) {
            Approach::Miss => None,
            Approach::Face(hit) => Some(hit),
            Approach::FreeUntil(fraction) => self.close_in(path, fraction, 1.0),
        }
    }

    #[inline]
    fn overlap(&self, capsule: &Placed) -> Option<Overlap> {
        if self.is_clear_of(capsule) {
            return None;
        }
        let gap = self.gap(capsule);
        let depth = capsule.radius - gap.distance;
        (depth > TOUCH).then(|| Overlap { depth: depth as f32, normal: gap.normal.to_f32() })
    }
}
