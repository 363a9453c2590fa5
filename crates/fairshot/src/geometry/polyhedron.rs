//! Queries against a convex polyhedron, whether a stored hull or a box on the stack.

use super::convex::{Approach, Convex, Gap, Hit, Path, Placed};
use super::tolerance::{NOISE, SEAM, TOUCH};
use super::vec3d::{Vec3d, max, min};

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

    /// The height of the lowest point of a capsule's core.
    #[inline]
    fn core_height(&self, capsule: &Placed) -> f64 {
        self.height(capsule.centre) - capsule.core_reach(self.normal)
    }
}

/// An edge, by index. Seen from outside, it runs anticlockwise around its first face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    pub(crate) vertices: [u16; 2],
    pub(crate) faces: [u16; 2],
}

pub(super) struct Polyhedron<'a> {
    pub planes: &'a [Plane],
    pub vertices: &'a [Vec3d],
    pub edges: &'a [Edge],
}

impl Polyhedron<'_> {
    /// Sweeps a capsule or casts a ray.
    pub fn first_hit(&self, path: &Path) -> Option<Hit> {
        if path.is_ray { self.cast(path) } else { self.sweep(path) }
    }

    #[inline]
    pub fn cast(&self, ray: &Path) -> Option<Hit> {
        let start = ray.start.centre;
        let span = self.clip(ray.delta, 1.0, |plane| plane.height(start) - SEAM)?;
        let Some(plane) = span.entered else { return self.cast_from_inside(ray) };
        // The seam decides whether it hits. Where it hits is on the true face.
        let fraction = min(plane.height(start) / -plane.normal.dot(ray.delta), span.exit);
        Some(Hit { fraction, normal: plane.normal, point: start + ray.delta * fraction })
    }

    #[cold]
    fn cast_from_inside(&self, ray: &Path) -> Option<Hit> {
        let point = ray.start.centre;
        let leaves = |plane: &Plane| plane.height(point) >= -TOUCH && !ray.heads_into(plane.normal);
        let normal = self.highest(|plane| plane.height(point)).0.normal;
        (!self.planes.iter().any(leaves)).then_some(Hit { fraction: 0.0, normal, point })
    }

    /// The part of a motion, up to `limit`, that is below every plane, given its height above each
    /// at the start.
    #[inline]
    fn clip(&self, delta: Vec3d, limit: f64, height: impl Fn(&Plane) -> f64) -> Option<Span<'_>> {
        let mut span = Span { enter: 0.0, exit: limit, entered: None };
        for plane in self.planes {
            let (height, rate) = (height(plane), plane.normal.dot(delta));
            if height > 0.0 {
                if height + rate * limit > 0.0 {
                    return None;
                }
                let fraction = height / -rate;
                if fraction > span.enter {
                    (span.enter, span.entered) = (fraction, Some(plane));
                }
            } else if height + rate * limit > 0.0 {
                span.exit = min(span.exit, height / -rate);
            }
        }
        (span.enter <= span.exit).then_some(span)
    }

    #[inline]
    fn highest(&self, height: impl Fn(&Plane) -> f64) -> (&Plane, f64) {
        self.planes.iter().fold((&self.planes[0], f64::MIN), |best, plane| {
            let height = height(plane);
            if height > best.1 { (plane, height) } else { best }
        })
    }

    #[inline]
    fn contains(&self, point: Vec3d) -> bool {
        self.planes.iter().all(|plane| plane.height(point) <= NOISE)
    }

    #[inline]
    fn ends(&self, edge: &Edge) -> [Vec3d; 2] {
        let [from, to] = edge.vertices;
        [self.vertices[usize::from(from)], self.vertices[usize::from(to)]]
    }
}

struct Span<'a> {
    enter: f64,
    exit: f64,
    /// The last plane crossed on the way in. `None` if the motion starts inside.
    entered: Option<&'a Plane>,
}

impl Convex for Polyhedron<'_> {
    #[inline]
    fn approach(&self, path: &Path, limit: f64) -> Approach {
        let radius = path.start.radius;
        let (mut enter, mut exit, mut entered) = (0.0, limit, None);
        for plane in self.planes {
            let clearance = plane.core_height(&path.start) - radius;
            let rate = plane.normal.dot(path.delta);
            if min(clearance, clearance + rate) >= -TOUCH {
                return Approach::Miss;
            }
            if clearance > TOUCH {
                let fraction = clearance / -rate;
                if fraction > enter {
                    (enter, entered) = (fraction, Some(plane));
                }
            } else if clearance + rate > 0.0 && rate > 0.0 {
                exit = min(exit, max(clearance / -rate, 0.0));
            }
        }
        if enter > exit {
            return Approach::Miss;
        }
        if let Some(&Plane { normal, .. }) = entered {
            let point = path.at(enter).core_bottom(normal) - normal * radius;
            if self.contains(point) {
                return Approach::Face(Hit { fraction: enter, normal, point });
            }
        }
        Approach::FreeUntil(enter)
    }

    fn gap(&self, capsule: &Placed) -> Gap {
        let (&Plane { normal, .. }, distance) = self.highest(|plane| plane.core_height(capsule));
        let face = Gap { distance, normal, point: capsule.core_bottom(normal) - normal * distance };
        let way_out =
            || capsule.way_out(face, self.vertices, self.edges.iter().map(|edge| self.ends(edge)));
        if distance > NOISE {
            if self.contains(face.point) {
                return face;
            }
        } else {
            let (end, core) = (capsule.centre - capsule.half_axis, capsule.half_axis * 2.0);
            if self.clip(core, 1.0, |plane| plane.height(end) - NOISE).is_some() {
                return way_out();
            }
        }
        // The nearest edge borders a face that some of the core is above.
        let faces_core = |face: u16| {
            let plane = &self.planes[usize::from(face)];
            plane.height(capsule.centre) + capsule.core_reach(plane.normal) > 0.0
        };
        let facing = self.edges.iter().filter(|edge| edge.faces.into_iter().any(faces_core));
        capsule.gap_from_edges(facing.map(|edge| self.ends(edge))).unwrap_or_else(way_out)
    }

    #[inline]
    fn is_clear_of(&self, capsule: &Placed) -> bool {
        self.planes.iter().any(|plane| plane.core_height(capsule) >= capsule.radius)
    }
}
