//! What stops movement within a short range of a capsule, found once for all of a tick's queries.

use arrayvec::ArrayVec;

use super::convex::{Convex, Gap, Path, Placed};
use super::search::{Deepest, FirstAlongSweep};
use super::static_geometry::Obstacle;
use super::tolerance::{CULL_MARGIN, UNDERFOOT};
use super::tree::Seeker;
use super::vec3d::Vec3d;
use super::{Capsule, Contact, Layers, Overlap, StaticGeometry, Sweep};
use crate::math::{Position, Vec3, min};

/// The most fences, and the most floors. Among more, the tree is as quick as a list.
const ROOM: usize = 48;

/// A primitive, and a plane that it lies wholly behind. A capsule that stays in front of the plane
/// need not be tested against it.
#[derive(Clone, Copy, Debug)]
struct Fence {
    id: u32,
    normal: Vec3,
    /// From the plane to the capsule where it started, less a margin for rounding.
    clearance: f32,
}

impl Fence {
    #[inline]
    fn bars(&self, offset: Vec3) -> bool {
        self.clearance + self.normal.dot(offset) <= 0.0
    }
}

/// Reusable scratch. Its queries are in the frame of the survey's origin, and must be given the
/// same geometry. They have the same answers as the geometry's own: one that goes out of range or
/// has another shape is passed on to it, and is only slower.
#[derive(Clone, Debug)]
pub(crate) struct Vicinity {
    origin: Position,
    shape: Capsule,
    centre: Vec3,
    /// How far the centre may move. It is below 0 if there was too much to list.
    range: f32,
    fences: ArrayVec<Fence, ROOM>,
    /// The primitives that lie wholly [`UNDERFOOT`].
    floors: ArrayVec<u32, ROOM>,
}

impl Default for Vicinity {
    fn default() -> Self {
        let (origin, centre, fences, floors) = Default::default();
        Self { origin, shape: Capsule::POINT, centre, range: -1.0, fences, floors }
    }
}

impl Vicinity {
    /// Lists what `shape` can touch with its centre within `range` of `centre`.
    #[inline]
    pub(crate) fn survey(
        &mut self,
        geometry: &StaticGeometry,
        origin: Position,
        (shape, centre): (Capsule, Vec3),
        range: f32,
    ) {
        (self.origin, self.shape, self.centre, self.range) = (origin, shape, centre, range);
        self.fences.clear();
        self.floors.clear();
        let reach = Capsule { radius: shape.radius + range + margin(range), ..shape };
        let sole = Vec3d::from(origin).y + f64::from(centre.y - shape.half_extents().y);
        geometry.each_near(origin, (reach, centre), Layers::MOVEMENT, |id| {
            if geometry.top(id) > sole - f64::from(UNDERFOOT) {
                self.fence_off(geometry, id, reach);
            } else if self.floors.try_push(id).is_err() {
                self.range = -1.0;
            }
        });
    }

    #[inline(never)]
    fn fence_off(&mut self, geometry: &StaticGeometry, id: u32, reach: Capsule) {
        let Some(reach) = &Placed::new(reach, self.centre).filter(|_| self.range >= 0.0) else {
            return;
        };
        let radius = self.shape.radius.into();
        let plane = match geometry.obstacle(id, self.origin.into()) {
            Obstacle::Triangle(triangle) => {
                let plane = triangle.plane_in_reach(reach);
                plane.and_then(|plane| parting(plane, &triangle, reach, radius))
            }
            Obstacle::Hull(hull, at) => {
                let reach = &reach.moved(-at);
                hull.plane_in_reach(reach).and_then(|plane| parting(plane, &hull, reach, radius))
            }
            Obstacle::Within(parts) => parts
                .obstacle(id, self.origin.into())
                .and_then(|it| parting(it.plane_in_reach(reach)?, &it, reach, radius)),
        };
        let Some((normal, distance)) = plane else { return };
        let clearance = distance as f32 - self.shape.radius - margin(self.range);
        if self.fences.try_push(Fence { id, normal: normal.to_f32(), clearance }).is_err() {
            self.range = -1.0;
        }
    }

    /// Whether the planes alone show that the capsule is clear of everything all along a level move
    /// from where it started.
    #[inline]
    pub(crate) fn is_open(&self, delta: Vec3) -> bool {
        self.is_in_range(delta)
            && delta.y == 0.0
            && !self.fences.iter().any(|fence| fence.bars(Vec3::ZERO) || fence.bars(delta))
    }

    /// Whether the level top of something that was underfoot is straight above or below `point`,
    /// by at most `slack`.
    #[inline]
    pub(crate) fn has_floor_at(&self, geometry: &StaticGeometry, point: Vec3, slack: f32) -> bool {
        let (origin, point) = (Vec3d::from(self.origin), Vec3d::from(point));
        self.floors.iter().any(|&id| {
            let on_top = Vec3d { y: geometry.top(id) - origin.y, ..point };
            (on_top.y - point.y).abs() <= slack.into() && geometry.is_top(id, origin, on_top)
        })
    }

    /// As [`StaticGeometry::sweep`].
    pub(crate) fn sweep(&self, geometry: &StaticGeometry, sweep: &Sweep) -> Option<Contact> {
        let from = sweep.start - self.centre;
        let to = from + sweep.delta;
        if sweep.shape != self.shape || !self.is_in_range(from) || !self.is_in_range(to) {
            return Some(geometry.sweep(self.origin, sweep, Layers::MOVEMENT)?.0);
        }
        let mut suspects = self.suspects(from, to).peekable();
        suspects.peek()?;
        let path = Path::new(sweep)?;
        let mut first = FirstAlongSweep::new(geometry, self.origin.into(), &path);
        suspects.for_each(|id| first.visit(id, 0.0));
        Some(first.finish()?.0)
    }

    /// As [`StaticGeometry::overlap`].
    pub(crate) fn overlap(
        &self,
        geometry: &StaticGeometry,
        shape: Capsule,
        centre: Vec3,
    ) -> Option<Overlap> {
        let offset = centre - self.centre;
        if shape != self.shape || !self.is_in_range(offset) {
            return geometry.overlap(self.origin, shape, centre, Layers::MOVEMENT);
        }
        let capsule = Placed::new(shape, centre)?;
        let mut deepest = Deepest::new(geometry, self.origin.into(), &capsule);
        self.suspects(offset, offset).for_each(|id| deepest.visit(id));
        deepest.finish()
    }

    /// The primitives that the capsule may touch on its way between two offsets.
    #[inline]
    fn suspects(&self, from: Vec3, to: Vec3) -> impl Iterator<Item = u32> {
        let dips = min(from.y, to.y) < margin(self.range) - UNDERFOOT;
        let floors = if dips { self.floors.as_slice() } else { &[] };
        let barring = self.fences.iter().filter(move |fence| fence.bars(from) | fence.bars(to));
        floors.iter().copied().chain(barring.map(|fence| fence.id))
    }

    #[inline]
    fn is_in_range(&self, offset: Vec3) -> bool {
        offset.length_squared() <= self.range * self.range.abs()
    }
}

/// A face's plane if a capsule of this `radius` is in front of it, or else the best plane there is,
/// which costs more to find. `None` if that is out of `reach`.
#[inline]
fn parting(
    face @ (_, height): (Vec3d, f64),
    convex: &impl Convex,
    reach: &Placed,
    radius: f64,
) -> Option<(Vec3d, f64)> {
    if height > radius {
        return Some(face);
    }
    let Gap { normal, distance, .. } = convex.gap(reach);
    (distance < reach.radius).then_some((normal, distance))
}

/// More than `f32` can be out by over a range, for a capsule that is a few metres from the origin.
#[inline]
fn margin(range: f32) -> f32 {
    CULL_MARGIN as f32 * (1.0 + range)
}
