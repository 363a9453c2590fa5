//! Distances by exhaustion. A capsule touches an obstacle when its centre is within its radius of
//! the hull of the obstacle's points moved both ways along its axis, and every three of those
//! points are tried as a face.

use crate::geometry::vec3d::{Vec3d, max, min};
use crate::geometry::{Capsule, Contact, Overlap, PrimitiveRef, Sweep};
use crate::math::{Position, Vec3};

/// In metres. An eighth of the position grid.
const CLOSE: f64 = 3e-5;

pub struct Oracle {
    obstacle: Vec<Vec3d>,
    rounding: f64,
    radius: f64,
    points: Vec<Vec3d>,
    /// With outward normals.
    faces: Vec<([Vec3d; 3], Vec3d)>,
}

impl Oracle {
    /// The obstacle is everything within `rounding` of the hull of its points.
    pub fn new(obstacle: &[Vec3], rounding: f32, shape: Capsule) -> Self {
        let obstacle: Vec<Vec3d> = obstacle.iter().map(|&point| point.into()).collect();
        let axis = Vec3d::from(shape.half_axis);
        let mut points: Vec<_> = obstacle.iter().flat_map(|&at| [at - axis, at + axis]).collect();
        points.dedup();
        let mut faces = Vec::new();
        for (i, &a) in points.iter().enumerate() {
            for (j, &b) in points[..i].iter().enumerate() {
                for &c in &points[..j] {
                    let front = (b - a).cross(c - a);
                    for normal in [front, -front].map(Vec3d::normalized).into_iter().flatten() {
                        if points.iter().all(|&point| normal.dot(point - a) < 1e-10) {
                            faces.push(([a, b, c], normal));
                        }
                    }
                }
            }
        }
        let (rounding, radius) = (rounding.into(), shape.radius.into());
        Self { obstacle, rounding, radius, points, faces }
    }

    /// From the shape at `centre` to the obstacle; below 0 by the depth of an overlap.
    pub fn clearance(&self, centre: Vec3d) -> f64 {
        let heights = self.faces.iter().map(|(corners, normal)| normal.dot(centre - corners[0]));
        let distance = heights.reduce(max).filter(|&height| height < -1e-9).unwrap_or_else(|| {
            let to_faces = self.faces.iter().filter_map(|face| distance_over(face, centre));
            let pairs = (0..self.points.len()).flat_map(|i| (0..=i).map(move |j| (i, j)));
            let to_lines = pairs.map(|(i, j)| distance_to(self.points[i], self.points[j], centre));
            to_faces.chain(to_lines).fold(f64::MAX, min)
        });
        distance - self.radius - self.rounding
    }

    /// The least clearance up to a fraction of a sweep, by ternary search.
    pub fn least_clearance(&self, sweep: &Sweep, end: f64) -> f64 {
        let (mut low, mut high) = (0.0, end);
        while (high - low) * f64::from(sweep.delta.length()) > CLOSE / 10.0 {
            let (a, b) = (low + (high - low) * 0.49, low + (high - low) * 0.51);
            if self.clearance(at(sweep, a)) < self.clearance(at(sweep, b)) {
                high = b;
            } else {
                low = a;
            }
        }
        self.clearance(at(sweep, low))
    }

    /// Whether `normal` is the shortest way out, or the way from the nearest point.
    fn is_normal_at(&self, centre: Vec3d, normal: Vec3, close: f64) -> bool {
        let normal = Vec3d::from(normal);
        let height = self.points.iter().map(|&at| normal.dot(centre - at)).fold(f64::MAX, min);
        let clearance = height - self.radius - self.rounding;
        (normal.length() - 1.0).abs() < 1e-6 && (clearance - self.clearance(centre)).abs() < close
    }

    pub fn check_sweep(&self, sweep: &Sweep, found: Option<Contact>) {
        let story = || format!("{sweep:?} against {:?} gave {found:?}", self.obstacle);
        let close = CLOSE + 2e-7 * f64::from(sweep.delta.length());
        let at_start = self.clearance(at(sweep, 0.0));
        if sweep.shape == Capsule::POINT && at_start < -close {
            assert_eq!(found.map(|hit| hit.fraction), Some(0.0), "starts inside: {}", story());
            return;
        }
        let Some(Contact { fraction, normal, point }) = found else {
            let deepest = self.least_clearance(sweep, 1.0);
            assert!(deepest > min(at_start, 0.0) - close, "missed: {}", story());
            assert!(at_start < close || !self.passes_through(sweep), "passed through: {}", story());
            return;
        };
        assert!((0.0..=1.0).contains(&fraction), "out of range: {}", story());
        assert!(normal.dot(sweep.delta) < 0.0, "not moving in: {}", story());
        let centre = at(sweep, fraction.into());
        let clearance = self.clearance(centre);
        assert!(clearance < close, "early by {clearance}: {}", story());
        assert!(fraction == 0.0 || clearance > -close, "late by {clearance}: {}", story());
        assert!(self.is_normal_at(centre, normal, close), "wrong normal: {}", story());
        if clearance > -close {
            let points: Vec<_> = self.obstacle.iter().map(|point| point.to_f32()).collect();
            let bare = Self::new(&points, self.rounding as f32, Capsule::POINT);
            assert!(bare.clearance(point.into()).abs() < close, "point adrift: {}", story());
            let axis = Vec3d::from(sweep.shape.half_axis);
            let reach = distance_to(centre - axis, centre + axis, point.into());
            assert!((reach - self.radius).abs() < 2.0 * close, "point untouched: {}", story());
        }
    }

    /// Whether the centre crosses a face inward. A flat obstacle has no inside for clearance to show.
    fn passes_through(&self, sweep: &Sweep) -> bool {
        self.faces.iter().any(|face @ ([corner, ..], normal)| {
            let [from, to] = [0.0, 1.0].map(|end| normal.dot(at(sweep, end) - *corner));
            let crossing = at(sweep, from / (from - to));
            let [a, b, c] = face.0;
            let off_edge = |(a, b)| distance_to(a, b, crossing) > CLOSE;
            from > CLOSE
                && to < -CLOSE
                && distance_over(face, crossing).is_some()
                && [(a, b), (b, c), (c, a)].into_iter().all(off_edge)
        })
    }

    pub fn check_overlap(&self, centre: Vec3, found: Option<Overlap>) {
        let story = || format!("{centre:?} against {:?} gave {found:?}", self.points);
        let depth = max(-self.clearance(centre.into()), 0.0);
        let given = found.map_or(0.0, |overlap| overlap.depth.into());
        assert!((given - depth).abs() < CLOSE, "depth is {depth}: {}", story());
        let right_way = |found: Overlap| self.is_normal_at(centre.into(), found.normal, CLOSE);
        assert!(found.is_none_or(right_way), "wrong normal: {}", story());
    }
}

pub fn corners(primitive: PrimitiveRef, origin: Position) -> Vec<Vec3> {
    match primitive {
        PrimitiveRef::Hull { anchor, hull } => {
            hull.vertices().map(|at| anchor - origin + at).collect()
        }
        _ => primitive.vertices().map(|at| at - origin).collect(),
    }
}

pub fn at(sweep: &Sweep, fraction: f64) -> Vec3d {
    Vec3d::from(sweep.start) + Vec3d::from(sweep.delta) * fraction
}

fn distance_to(from: Vec3d, to: Vec3d, point: Vec3d) -> f64 {
    let line = to - from;
    let share = if from == to { 0.0 } else { line.dot(point - from) / line.length_squared() };
    (from + line * share.clamp(0.0, 1.0) - point).length()
}

/// `None` unless the point is straight above or below the face.
fn distance_over(&([a, b, c], normal): &([Vec3d; 3], Vec3d), point: Vec3d) -> Option<f64> {
    let area = |a: Vec3d, b: Vec3d, c: Vec3d| (b - a).cross(c - a).dot(normal);
    let shares = [area(point, b, c), area(a, point, c), area(a, b, point)];
    let over = shares.iter().all(|share| share / area(a, b, c) >= 0.0);
    over.then(|| normal.dot(point - a).abs())
}
