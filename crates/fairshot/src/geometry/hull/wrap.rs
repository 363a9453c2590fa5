//! Finds the planes around a cloud of points. The points are wrapped in triangles with exact
//! integer arithmetic, which no arrangement of them can confuse.

use std::collections::BTreeSet;

use super::HullError;
use crate::geometry::planes::Plane;
use crate::geometry::vec3d::Vec3d;

/// Grid steps to the largest coordinate: far finer than `f32`, yet a volume fits an `i128`.
const STEPS: f64 = (1_u64 << 38) as f64;

/// Triangles that share a plane are merged only if their normals have at least this cosine, which
/// keeps the two sides of a thin wedge apart.
const SAME_WAY: f64 = 0.999;

type Point = [i128; 3];

struct Patch {
    corners: [usize; 3],
    /// Outward, and as long as twice the area.
    normal: Point,
}

impl Patch {
    fn new(grid: &[Point], corners: [usize; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| grid[corner]);
        let [u, v] = [b, c].map(|far| [0, 1, 2].map(|axis| far[axis] - a[axis]));
        Self { corners, normal: [(1, 2), (2, 0), (0, 1)].map(|(i, j)| u[i] * v[j] - u[j] * v[i]) }
    }

    /// Positive for a point in front of it.
    fn volume_to(&self, grid: &[Point], point: usize) -> i128 {
        let corner = grid[self.corners[0]];
        (0..3).map(|axis| self.normal[axis] * (grid[point][axis] - corner[axis])).sum()
    }

    fn area_vector(&self) -> Vec3d {
        self.normal.map(|part| part as f64).into()
    }
}

/// `reach` is the largest coordinate. Triangles within `tolerance` of a larger one's plane share it.
pub(super) fn planes_around(
    points: &[Vec3d],
    reach: f64,
    tolerance: f64,
) -> Result<Vec<Plane>, HullError> {
    let snap = |point: &Vec3d| point.to_array().map(|part| (part / reach * STEPS) as i128);
    let grid: Vec<Point> = points.iter().map(snap).collect();
    let mut patches = wrap(&grid).ok_or(HullError::Flat)?;
    patches.sort_by(|a, b| b.area_vector().length().total_cmp(&a.area_vector().length()));

    let mut planes: Vec<Plane> = Vec::new();
    for patch in patches {
        let Some(normal) = patch.area_vector().normalized() else { continue };
        let corners = patch.corners.map(|corner| points[corner]);
        let holds = |plane: &Plane, points: &[Vec3d]| {
            points.iter().all(|&point| plane.height(point).abs() <= tolerance)
        };
        let shares = |plane: &Plane| plane.normal.dot(normal) > SAME_WAY && holds(plane, &corners);
        if !planes.iter().any(shares) {
            let plane = Plane { normal, distance: normal.dot(corners[0]) };
            if holds(&plane, points) {
                return Err(HullError::Flat);
            }
            planes.push(plane);
        }
    }
    Ok(planes)
}

/// `None` if the points lie in one plane.
fn wrap(grid: &[Point]) -> Option<Vec<Patch>> {
    let second = (1..grid.len()).find(|&at| grid[at] != grid[0])?;
    let third = (1..grid.len()).find(|&at| Patch::new(grid, [0, second, at]).normal != [0; 3])?;
    let mut patches =
        vec![Patch::new(grid, [0, second, third]), Patch::new(grid, [0, third, second])];
    let apex = (1..grid.len()).find(|&at| patches[0].volume_to(grid, at) != 0)?;

    for point in std::iter::once(apex).chain(0..grid.len()) {
        let seen = patches.extract_if(.., |patch| patch.volume_to(grid, point) > 0);
        let sides: BTreeSet<(usize, usize)> =
            seen.flat_map(|Patch { corners: [a, b, c], .. }| [(a, b), (b, c), (c, a)]).collect();
        let horizon = sides.iter().filter(|&&(from, to)| !sides.contains(&(to, from)));
        patches.extend(horizon.map(|&(from, to)| Patch::new(grid, [from, to, point])));
    }
    Some(patches)
}
