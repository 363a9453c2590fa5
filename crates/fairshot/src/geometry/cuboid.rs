//! A box about the origin. Bit `n` of a vertex's index is set on the high side of axis `n`, and
//! faces `2n` and `2n + 1` are that axis's low and high sides.

use wide::f64x2;

use super::convex::{Hit, Path};
use super::planes::{Plane, PlanePair};
use super::polyhedron::{Edge, Polyhedron, Span};
use super::tolerance::SEAM;
use super::vec3d::{Vec3d, min};

/// Each face's vertices, anticlockwise from outside.
pub(super) const LOOPS: [[u16; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

pub(super) const EDGES: [Edge; 12] = [
    Edge { vertices: [0, 1], faces: [2, 4] },
    Edge { vertices: [0, 2], faces: [4, 0] },
    Edge { vertices: [0, 4], faces: [0, 2] },
    Edge { vertices: [1, 3], faces: [1, 4] },
    Edge { vertices: [1, 5], faces: [2, 1] },
    Edge { vertices: [2, 3], faces: [4, 3] },
    Edge { vertices: [2, 6], faces: [3, 0] },
    Edge { vertices: [3, 7], faces: [1, 3] },
    Edge { vertices: [4, 5], faces: [5, 2] },
    Edge { vertices: [4, 6], faces: [0, 5] },
    Edge { vertices: [5, 7], faces: [5, 1] },
    Edge { vertices: [6, 7], faces: [3, 5] },
];

#[inline]
pub(super) fn vertices(half: Vec3d) -> [Vec3d; 8] {
    std::array::from_fn(|index| {
        let side = |bit: usize, half: f64| if index & bit == 0 { -half } else { half };
        Vec3d::new(side(1, half.x), side(2, half.y), side(4, half.z))
    })
}

#[inline]
pub(super) fn planes(half: Vec3d) -> [PlanePair; 3] {
    let sides = |normal: Vec3d, distance| {
        PlanePair::new(Plane { normal: -normal, distance }, Plane { normal, distance })
    };
    [sides(Vec3d::X, half.x), sides(Vec3d::Y, half.y), sides(Vec3d::Z, half.z)]
}

/// What [`Polyhedron::cast`] gives for its planes, without the products that are zero.
#[inline(always)]
pub(super) fn cast(half: Vec3d, ray: &Path) -> Option<Hit> {
    let (start, delta) = (ray.start.centre, ray.delta);
    let sides = |start: f64, delta: f64, half: f64| {
        [f64x2::from([-start, start]) - half, f64x2::from([-delta, delta])]
    };
    let axes = [
        sides(start.x, delta.x, half.x),
        sides(start.y, delta.y, half.y),
        sides(start.z, delta.z, half.z),
    ];
    let span = Span::below(axes.into_iter().map(|[height, rise]| [height - SEAM, rise]), 0.0)?;
    if span.enter == 0.0 {
        return Polyhedron { planes: &planes(half), vertices: &[], edges: &EDGES }
            .cast_from_inside(ray);
    }
    let (axis, side) = (span.entered / 2, span.entered % 2);
    let [height, rise] = [0, 1].map(|part| axes[axis][part].as_array()[side]);
    let fraction = min(height / -rise, span.exit);
    let normal = [Vec3d::X, Vec3d::Y, Vec3d::Z][axis] * [-1.0, 1.0][side];
    Some(Hit { fraction, normal, point: start + delta * fraction })
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::geometry::{Capsule, Sweep};
    use crate::math::Vec3;

    #[test]
    fn ray_meets_a_box_just_as_it_meets_the_planes() {
        let (mut random, mut hits) = (Pcg32::seed_from_u64(1), 0);
        for case in 0..5000 {
            // Half are on a coarse grid, where rays run along faces and through edges.
            let mut part = || match case % 2 {
                0 => random.random_range(-2.0..2.0),
                _ => random.random_range(-2..=2) as f32,
            };
            let [half, start, delta] = [(); 3].map(|()| Vec3::from([(); 3].map(|()| part())));
            let half = Vec3d::from(half.abs().highest(Vec3::splat(0.5)));
            let Some(ray) = Path::new(&Sweep { shape: Capsule::POINT, start, delta }) else {
                continue;
            };
            let general =
                Polyhedron { planes: &planes(half), vertices: &[], edges: &EDGES }.cast(&ray);
            let [quick, general] = [cast(half, &ray), general]
                .map(|hit| hit.map(Hit::rounded).map(|it| (it.fraction, it.normal, it.point)));
            assert_eq!(quick, general, "case {case}");
            hits += usize::from(quick.is_some_and(|(fraction, ..)| fraction > 0.0));
        }
        assert!(hits > 200, "{hits}");
    }
}
