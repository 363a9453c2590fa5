//! The centre of mass and the inertia of solid shapes.

use std::f32::consts::PI;

use super::frame::Matrix;
use crate::geometry::Hull;
use crate::math::Vec3;

/// Inertias here are for one kilogram, about the centre of mass.
pub(super) fn cuboid(half: Vec3) -> Matrix {
    let Vec3 { x, y, z } = half;
    Matrix::diagonal(Vec3::new(y * y + z * z, x * x + z * z, x * x + y * y) / 3.0)
}

/// A cylinder along Y, with half a ball on each end.
pub(super) fn capsule(radius: f32, half_length: f32) -> Matrix {
    let squared = radius * radius;
    let (cylinder, ball) = (PI * squared * 2.0 * half_length, 4.0 / 3.0 * PI * squared * radius);
    let (cylinder, ball) = (cylinder / (cylinder + ball), ball / (cylinder + ball));
    let along = (cylinder * 0.5 + ball * 0.4) * squared;
    let across = cylinder * (squared / 4.0 + half_length * half_length / 3.0)
        + ball * (0.4 * squared + half_length * (half_length + 0.75 * radius));
    Matrix::diagonal(Vec3::new(across, along, across))
}

/// The centre of mass and the inertia, summed over the tetrahedra between a point and each face.
pub(super) fn hull(hull: &Hull) -> (Vec3, Matrix) {
    let tetrahedra = |apex: Vec3| {
        hull.triangles().map(move |corners| {
            let [a, b, c] = corners.map(|corner| corner - apex);
            (a.dot(b.cross(c)), [a, b, c, a + b + c])
        })
    };
    let apex = hull.vertex(0);
    let total: f32 = tetrahedra(apex).map(|(volume, _)| volume).sum();
    let centre =
        tetrahedra(apex).fold(apex, |at, (volume, [.., sum])| at + sum * (0.25 * volume / total));

    let mut inertia = Matrix::ZERO;
    for (volume, points) in tetrahedra(centre) {
        for point in points {
            for (axis, column) in inertia.0.iter_mut().enumerate() {
                let spread =
                    Matrix::IDENTITY.0[axis] * point.length_squared() - point * point[axis];
                *column += spread * (volume / total / 20.0);
            }
        }
    }
    (centre, inertia)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hull_of_an_offset_box_has_the_inertia_of_the_box() {
        let (half, offset) = (Vec3::new(0.5, 1.0, 2.0), Vec3::new(3.0, -1.0, 0.5));
        let corners: Vec<Vec3> = Hull::cuboid(half).vertices().map(|at| at + offset).collect();
        let (centre, inertia) = hull(&Hull::from_points(&corners).unwrap());
        assert!((centre - offset).length() < 1e-5);
        for (found, expected) in inertia.0.into_iter().zip(cuboid(half).0) {
            assert!((found - expected).length() < 1e-5, "{inertia:?}");
        }
    }
}
