//! Where a ray goes into each solid and comes out again, in the order in which it goes in.
//!
//! A hull knows its own inside. Triangles do not, so those that share a tag are paired like
//! brackets: a front opens and a back closes. One that is left over is a sheet, with no thickness.

use arrayvec::ArrayVec;

use super::assembly::Derived;
use super::convex::{Hit, Path, Placed};
use super::static_geometry::Obstacle;
use super::tolerance::SEAM;
use super::tree::Seeker;
use super::triangle::{Ray, Triangle};
use super::vec3d::{Vec3d, min};
use super::{Layers, StaticGeometry, Surface};
use crate::math::{Position, Vec3};

/// How far an exit is looked for, in metres: across the largest level from corner to corner.
const FAR: f64 = 65_536.0;
/// A front that is still open after this many other faces is a sheet.
const MOST_FACES: usize = 64;
/// The most solids that a ray is known to be in at once. Past it, the outermost is forgotten.
pub(crate) const MOST_NESTED: usize = 16;

/// A place where a ray passes through a surface.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Boundary {
    /// From the ray's start, in metres.
    pub(crate) distance: f64,
    /// Out of the solid.
    pub(crate) normal: Vec3,
}

/// One solid's share of a ray. It may overlap another's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub(crate) entry: Boundary,
    pub(crate) exit: Boundary,
    pub(crate) surface: Surface,
}

impl Boundary {
    /// Boundaries this close, in metres, are in the same place.
    pub(crate) const FLUSH: f64 = 2.0 * SEAM;

    pub(super) fn of(hit: Hit) -> Self {
        Self { distance: hit.fraction * FAR, normal: hit.normal.to_f32() }
    }

    /// The same place, as a boundary of whatever is on its other side.
    pub(crate) fn reversed(self) -> Self {
        Self { normal: -self.normal, ..self }
    }
}

/// How a ray meets one primitive.
#[derive(Clone, Copy)]
pub(super) enum Meeting {
    Solid { exit: Boundary },
    Front,
    Back,
}

/// The spans that begin along a ray.
#[derive(Clone)]
pub(crate) struct Spans<'a> {
    geometry: &'a StaticGeometry,
    origin: Vec3d,
    /// The ray, drawn out to [`FAR`].
    path: Path,
    layers: Layers,
    length: f64,
    /// The distance and number of the last primitive that was dealt with.
    last: (f64, u32),
    /// The spans of triangles that reach as far as that.
    meshes: ArrayVec<Span, MOST_NESTED>,
}

impl<'a> Spans<'a> {
    /// `None` if the ray has no length or is not finite.
    pub(crate) fn new(
        geometry: &'a StaticGeometry,
        from: Position,
        delta: Vec3,
        layers: Layers,
    ) -> Option<Self> {
        let start = Placed { centre: Vec3d::ZERO, half_axis: Vec3d::ZERO, radius: SEAM };
        let delta = Vec3d::from(delta);
        let path = Path { start, delta: delta.normalized()? * FAR, is_ray: true };
        let (origin, length, meshes) = (from.into(), delta.length(), ArrayVec::new());
        Some(Self { geometry, origin, path, layers, length, last: (-1.0, 0), meshes })
    }

    /// The ray's length, in metres.
    pub(crate) fn length(&self) -> f64 {
        self.length
    }

    /// The span that a triangle begins, if it is not the end or the double of another.
    fn span_of_triangle(&mut self, entry: Boundary, surface: Surface) -> Option<Span> {
        let here = entry.distance - Boundary::FLUSH;
        self.meshes.retain(|span| span.exit.distance >= here);
        let same_mesh = || self.meshes.iter().filter(|span| span.surface.tag == surface.tag);
        if same_mesh().any(|span| span.entry.distance >= here) {
            return None;
        }
        let is_inside = same_mesh().next().is_some();
        let sheet = Span { entry, exit: entry.reversed(), surface };
        let span = match self.next_faces(surface.tag, here) {
            [None, _] if is_inside => return None,
            [Some((entry, id)), back] if is_inside || back.is_none() => {
                let exit = self.closing_face(surface.tag, entry).unwrap_or(entry.reversed());
                Span { entry, exit, surface: self.geometry.surface(id) }
            }
            _ => sheet,
        };
        if self.meshes.is_full() {
            self.meshes.remove(0);
        }
        self.meshes.push(span);
        Some(span)
    }

    fn closing_face(&self, tag: u32, front: Boundary) -> Option<Boundary> {
        let (mut depth, mut passed) = (1, front.distance);
        for _ in 0..MOST_FACES {
            let [front, back] = self.next_faces(tag, passed + Boundary::FLUSH);
            if let Some((back, _)) = back.filter(|_| depth == 1) {
                return Some(back.reversed());
            }
            depth += i32::from(front.is_some()) - i32::from(back.is_some());
            passed = front.or(back)?.0.distance;
        }
        None
    }

    /// The front, the back or both of a mesh, at the first place past `after` that has either.
    fn next_faces(&self, tag: u32, after: f64) -> [Option<(Boundary, u32)>; 2] {
        let (mut faces, mut reach) = ([None::<(Boundary, u32)>; 2], FAR);
        self.walk(FAR, |id, at, meeting| {
            let side = match meeting {
                Meeting::Solid { .. } => return reach,
                Meeting::Front => &mut faces[0],
                Meeting::Back => &mut faces[1],
            };
            if at.distance > after
                && self.geometry.surface(id).tag == tag
                && side.is_none_or(|(best, other)| (at.distance, id) < (best.distance, other))
            {
                *side = Some((at, id));
                reach = min(reach, at.distance + Boundary::FLUSH);
            }
            reach
        });
        faces.map(|face| face.filter(|(at, _)| at.distance <= reach))
    }

    /// Shows `visit` what the ray meets, in any order. It answers with how far is still of interest.
    fn walk(&self, reach: f64, visit: impl FnMut(u32, Boundary, Meeting) -> f64) {
        let mut walk = Walk { spans: self, ray: Ray::new(&self.path), reach, visit };
        self.geometry.seek(self.origin, &self.path, self.layers, &mut walk);
    }
}

impl Iterator for Spans<'_> {
    type Item = Span;

    fn next(&mut self) -> Option<Span> {
        loop {
            let (mut first, mut best) = (None, (self.length + SEAM, u32::MAX));
            self.walk(best.0, |id, at, meeting| {
                if self.last < (at.distance, id) && (at.distance, id) < best {
                    (first, best) = (Some((at, meeting)), (at.distance, id));
                }
                best.0
            });
            let (entry, meeting) = first?;
            self.last = best;
            let surface = self.geometry.surface(best.1);
            if let Meeting::Solid { exit } = meeting {
                return Some(Span { entry, exit, surface });
            }
            if let Some(span) = self.span_of_triangle(entry, surface) {
                return Some(span);
            }
        }
    }
}

struct Walk<'a, F> {
    spans: &'a Spans<'a>,
    ray: Ray,
    reach: f64,
    visit: F,
}

impl<F: FnMut(u32, Boundary, Meeting) -> f64> Seeker for Walk<'_, F> {
    fn limit(&self) -> f32 {
        ((self.reach / FAR) as f32).next_up()
    }

    fn visit(&mut self, id: u32, _: f32) {
        let Spans { geometry, origin, path, .. } = self.spans;
        let face = |triangle: Triangle| {
            let hit = triangle.cast(&self.ray)?;
            let is_front = triangle.front.dot(hit.normal) > 0.0;
            Some((hit, if is_front { Meeting::Front } else { Meeting::Back }))
        };
        let solid = |[entry, exit]: [Hit; 2]| (entry, Meeting::Solid { exit: Boundary::of(exit) });
        let met = match geometry.obstacle(id, *origin) {
            Obstacle::Triangle(triangle) => face(triangle),
            Obstacle::Hull(hull, at) => hull.pierce(&path.moved(-at)).map(solid),
            Obstacle::Within(parts) => parts.obstacle(id, *origin).and_then(|it| match it {
                Derived::Triangle(triangle) if parts.is_terrain(id) => {
                    let entry = triangle.cast(&self.ray)?;
                    Some(solid([
                        entry,
                        Hit { fraction: f64::INFINITY, normal: -entry.normal, ..entry },
                    ]))
                }
                Derived::Triangle(triangle) => face(triangle),
                Derived::Hull(hull) => hull.pierce(path).map(solid),
            }),
        };
        if let Some((hit, meeting)) = met {
            self.reach = (self.visit)(id, Boundary::of(hit), meeting);
        }
    }
}
