use arrayvec::ArrayVec;

use super::Approach;
use super::axis::Axis;
use crate::math::{Vec3, min};

/// A place on the body, as it is at the start of the tick, that may meet the obstacle.
#[derive(Clone, Copy, Debug)]
pub(in crate::bodies) struct Point {
    pub at: Vec3,
    /// Along the normal. Below 0 where they overlap.
    pub gap: f32,
}

/// The region in which a body and an obstacle touch.
#[derive(Clone, Debug)]
pub(in crate::bodies) struct Patch {
    /// From the obstacle toward the body.
    pub normal: Vec3,
    /// How far the body moves before the points meet the obstacle.
    pub advance: Vec3,
    /// At least one, in order around the region.
    pub points: ArrayVec<Point, 4>,
}

impl Patch {
    pub fn single(normal: Vec3, advance: Vec3, point: Point) -> Self {
        let mut points = ArrayVec::new();
        points.push(point);
        Self { normal, advance, points }
    }

    /// The same contact, with the body as the obstacle.
    pub fn reversed(mut self) -> Self {
        self.points.iter_mut().for_each(|point| point.at += self.advance);
        Self { normal: -self.normal, advance: -self.advance, ..self }
    }

    /// Takes in a patch with nearly the same normal. The nearer of the two has the true one.
    pub fn merge(&mut self, other: &Self) {
        if other.least_gap() < self.least_gap() {
            self.normal = other.normal;
        }
        let both: ArrayVec<Point, 8> = self.points.iter().chain(&other.points).copied().collect();
        self.points = widest(&both, self.normal);
    }

    pub fn least_gap(&self) -> f32 {
        self.points.iter().fold(f32::MAX, |least, point| min(least, point.gap))
    }
}

/// Up to four points, in order, that span the most of a region and include its deepest part.
fn widest(points: &[Point], normal: Vec3) -> ArrayVec<Point, 4> {
    /// Enough weight on the distance from the origin to pick a corner among equally deep points.
    const OUTWARD: f32 = 0.01;
    /// A point that adds less area than this, in square metres, only repeats the others.
    const SLIVER: f32 = 1e-4;
    let most = |value: &dyn Fn(&Point) -> f32| {
        points.iter().fold((points[0], f32::MIN), |best, point| {
            let value = value(point);
            if value > best.1 { (*point, value) } else { best }
        })
    };
    let (first, _) = most(&|point| OUTWARD * point.at.length_squared() - point.gap);
    let far = most(&|point| (point.at - first.at).length_squared());
    let across = (far.0.at - first.at).cross(normal);
    let left = most(&|point| across.dot(point.at - first.at));
    let right = most(&|point| across.dot(first.at - point.at));
    let others = [left, far, right].into_iter().filter(|(_, area)| *area > SLIVER);
    std::iter::once(first).chain(others.map(|(point, _)| point)).collect()
}

/// One shape's face, being cut down to the part that is over a face of the other.
#[derive(Default)]
pub(super) struct Polygon {
    pub corners: Vec<Vec3>,
    spare: Vec<Vec3>,
    points: Vec<Point>,
}

impl Polygon {
    /// Keeps the part where `height` is not above 0.
    #[inline]
    pub fn cut(&mut self, height: impl Fn(Vec3) -> f32) {
        if self.corners.iter().all(|&corner| height(corner) <= 0.0) {
            return;
        }
        self.spare.clear();
        let mut last = self.corners[self.corners.len() - 1];
        let mut last_height = height(last);
        for &corner in &self.corners {
            let height = height(corner);
            if (height > 0.0) != (last_height > 0.0) {
                self.spare.push(last + (corner - last) * (last_height / (last_height - height)));
            }
            if height <= 0.0 {
                self.spare.push(corner);
            }
            (last, last_height) = (corner, height);
        }
        std::mem::swap(&mut self.corners, &mut self.spare);
    }

    /// The corners that come near enough. `point` gives each as it is at the axis's moment.
    #[inline]
    pub fn patch(
        &mut self,
        axis: &Axis,
        approach: &Approach,
        point: impl Fn(Vec3) -> Point,
    ) -> Option<Patch> {
        let (normal, advance) = (axis.normal, approach.motion * axis.moment());
        let rate = normal.dot(approach.motion);
        let (risen, range) = (rate * axis.moment(), approach.margin - min(rate, 0.0));
        self.points.clear();
        for &corner in &self.corners {
            let Point { at, gap } = point(corner);
            if gap - risen <= range {
                self.points.push(Point { at: at - advance, gap: gap - risen });
            }
        }
        let points = match self.points.len() {
            0 => return None,
            1..=4 => self.points.iter().copied().collect(),
            _ => widest(&self.points, normal),
        };
        Some(Patch { normal, advance, points })
    }
}
