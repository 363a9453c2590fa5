//! One face for every convex shape, so that bodies treat the level and each other alike.

use super::convex::{Convex, Gap, Placed};
use super::planes::{Plane, PlanePair};
use super::polyhedron::{Edge, Polyhedron};
use super::segment::Segment;
use super::tolerance::TOUCH;
use super::triangle::Triangle;
use super::vec3d::Vec3d;
use super::{Capsule, Contact, Hull, Overlap, PrimitiveRef, Sweep, cuboid};
use super::{sweep_box, sweep_capsule, sweep_triangle};
use crate::math::{Position, Quat, Vec3};

/// A triangle's front and back, and the edges between them.
const TRIANGLE_LOOPS: [[u16; 3]; 2] = [[0, 1, 2], [2, 1, 0]];
const TRIANGLE_EDGES: [Edge; 3] = [
    Edge { vertices: [0, 1], faces: [0, 1] },
    Edge { vertices: [1, 2], faces: [0, 1] },
    Edge { vertices: [2, 0], faces: [0, 1] },
];

/// A convex shape in its own frame.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Piece<'a> {
    /// By its half extents.
    Cuboid(Vec3),
    Round(Capsule),
    Hull(&'a Hull),
    Triangle([Vec3; 3]),
}

/// How a capsule lies from a [`Piece`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clearance {
    /// Between their surfaces. Below 0 where they overlap.
    pub(crate) gap: f32,
    /// From the piece toward the capsule.
    pub(crate) normal: Vec3,
    /// The nearest point of the piece.
    pub(crate) point: Vec3,
}

impl<'a> PrimitiveRef<'a> {
    /// The primitive as a piece, and where that piece's own origin is from `origin`. It is turned
    /// by [`rotation`](Self::rotation).
    #[inline]
    pub(crate) fn piece(self, origin: Position) -> (Piece<'a>, Vec3) {
        match self {
            Self::Triangle(corners) => (Piece::Triangle(corners.map(|at| at - origin)), Vec3::ZERO),
            Self::Hull { anchor, hull } => match hull.as_cuboid() {
                Some((centre, half)) => (Piece::Cuboid(half), anchor - origin + centre),
                None => (Piece::Hull(hull), anchor - origin),
            },
            Self::Turned { anchor, hull, placement } => {
                let (piece, at) =
                    Self::Hull { anchor: Position::ORIGIN, hull }.piece(Position::ORIGIN);
                let at = placement.outward(Vec3d::from(anchor) + at.into()) - origin.into();
                (piece, at.to_f32())
            }
        }
    }

    /// How its piece is turned, if it is.
    #[inline]
    pub(crate) fn rotation(self) -> Option<Quat> {
        match self {
            Self::Turned { placement, .. } => Some(placement.rotation),
            Self::Hull { .. } | Self::Triangle(_) => None,
        }
    }
}

impl<'a> Piece<'a> {
    #[inline]
    pub(crate) fn sweep(self, sweep: &Sweep) -> Option<Contact> {
        match self {
            Self::Cuboid(half) => sweep_box(half, sweep),
            Self::Round(capsule) => sweep_capsule(capsule, sweep),
            Self::Hull(hull) => hull.sweep(sweep),
            Self::Triangle(corners) => sweep_triangle(&corners, sweep),
        }
    }

    pub(crate) fn overlap(self, shape: Capsule, centre: Vec3) -> Option<Overlap> {
        let Clearance { gap, normal, .. } = self.clearance(shape, centre, 0.0)?;
        (gap < -TOUCH as f32).then_some(Overlap { depth: -gap, normal })
    }

    /// How a capsule lies from the piece. `None` if it is further than `range`, or not finite.
    pub(crate) fn clearance(self, shape: Capsule, centre: Vec3, range: f32) -> Option<Clearance> {
        fn near(convex: &impl Convex, capsule: &Placed) -> Option<Gap> {
            (!convex.is_clear_of(capsule)).then(|| convex.gap(capsule))
        }
        let reach = Placed::new(Capsule { radius: shape.radius + range, ..shape }, centre)?;
        let Gap { distance, normal, point, .. } = match self {
            Self::Cuboid(half) => {
                let (planes, vertices) =
                    (&cuboid::planes(half.into()), &cuboid::vertices(half.into()));
                near(&Polyhedron { planes, vertices, edges: &cuboid::EDGES }, &reach)?
            }
            Self::Round(Capsule { radius, half_axis }) => {
                let gap = Segment([(-half_axis).into(), half_axis.into()]).gap(&reach);
                let point = gap.point + gap.normal * radius.into();
                Gap { distance: gap.distance - f64::from(radius), point, ..gap }
            }
            Self::Hull(hull) => near(&hull.polyhedron(), &reach)?,
            Self::Triangle(corners) => near(&triangle(corners), &reach)?,
        };
        let gap = (distance - f64::from(shape.radius)) as f32;
        (gap <= range).then(|| Clearance { gap, normal: normal.to_f32(), point: point.to_f32() })
    }

    /// Appends its corners, and each face's outward normal and distance. A round piece has none.
    pub(crate) fn outline(self, corners: &mut Vec<Vec3>, faces: &mut Vec<(Vec3, f32)>) {
        let mut append = |vertices: &[Vec3d], pairs: &[PlanePair], count: usize| {
            corners.extend(vertices.iter().map(|vertex| vertex.to_f32()));
            let planes = (0..count).map(|face| PlanePair::plane(pairs, face));
            faces.extend(planes.map(|it| (it.normal.to_f32(), it.distance as f32)));
        };
        match self {
            Self::Cuboid(half) => {
                append(&cuboid::vertices(half.into()), &cuboid::planes(half.into()), 6);
            }
            Self::Round(_) => {}
            Self::Hull(hull) => {
                append(hull.polyhedron().vertices, hull.polyhedron().planes, hull.faces().len())
            }
            Self::Triangle(corners) => {
                let Triangle { corners, front } = triangle(corners);
                let side = |normal: Vec3d| Plane { normal, distance: normal.dot(corners[0]) };
                append(&corners, &[PlanePair::new(side(front), side(-front))], 2);
            }
        }
    }

    /// The corners around one face of its outline, anticlockwise from outside.
    pub(crate) fn face_loop(self, face: usize) -> &'a [u16] {
        match self {
            Self::Cuboid(_) => &cuboid::LOOPS[face],
            Self::Round(_) => &[],
            Self::Hull(hull) => hull.face_loop(face),
            Self::Triangle(_) => &TRIANGLE_LOOPS[face],
        }
    }

    pub(crate) fn edges(self) -> &'a [Edge] {
        match self {
            Self::Cuboid(_) => &cuboid::EDGES,
            Self::Round(_) => &[],
            Self::Hull(hull) => hull.edges(),
            Self::Triangle(_) => &TRIANGLE_EDGES,
        }
    }
}

/// A level holds no triangle without area.
fn triangle(corners: [Vec3; 3]) -> Triangle {
    let corners = corners.map(Vec3d::from);
    Triangle { corners, front: Triangle::front_of(corners).unwrap_or(Vec3d::Y) }
}
