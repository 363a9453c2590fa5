//! Hulls, triangles and boxes against each other, by their faces and then their edges.

use super::axis::{Feature, Search, crossing};
use super::patch::Polygon;
use super::{Approach, Patch, Placed, Point};
use crate::math::{Vec3, min};

/// A polytope, moved into the frame of the contact.
#[derive(Default)]
pub(super) struct Outline {
    corners: Vec<Vec3>,
    faces: Vec<(Vec3, f32)>,
    ridges: Vec<Ridge>,
}

/// An edge, with the normals of the faces that meet at it.
struct Ridge {
    middle: Vec3,
    half: Vec3,
    normals: [Vec3; 2],
    /// Between the two normals.
    outward: Vec3,
}

impl Outline {
    fn place(&mut self, Placed { piece, frame }: &Placed<'_>) {
        self.corners.clear();
        self.faces.clear();
        piece.outline(&mut self.corners, &mut self.faces);
        self.corners.iter_mut().for_each(|corner| *corner = frame.outward(*corner));
        for (normal, distance) in &mut self.faces {
            *normal = frame.rotation * *normal;
            *distance += normal.dot(frame.origin);
        }
    }

    fn list_ridges(&mut self, placed: &Placed<'_>) {
        self.ridges.clear();
        self.ridges.extend(placed.piece.edges().iter().map(|edge| {
            let [from, to] = edge.vertices.map(|corner| self.corners[usize::from(corner)]);
            let normals = edge.faces.map(|face| self.faces[usize::from(face)].0);
            let half = (to - from) * 0.5;
            // The sum of the normals would vanish on a triangle, whose faces are back to back.
            Ridge {
                middle: from + half,
                half,
                normals,
                outward: half.cross(normals[0] - normals[1]),
            }
        }));
    }

    fn lowest(&self, direction: Vec3) -> f32 {
        self.corners.iter().fold(f32::MAX, |lowest, corner| min(lowest, corner.dot(direction)))
    }

    fn face_against(&self, direction: Vec3) -> usize {
        let lean = |face: usize| self.faces[face].0.dot(direction);
        (1..self.faces.len())
            .fold(0, |best, face| if lean(face) < lean(best) { face } else { best })
    }
}

impl Ridge {
    /// Whether a plane that holds this edge and `direction` stays outside the polytope.
    #[inline]
    fn is_silhouette(&self, direction: Vec3) -> bool {
        self.normals[0].dot(direction) * self.normals[1].dot(direction) < 0.0
    }

    /// The normal across two edges, if they are the nearest parts of their polytopes along it.
    #[inline]
    fn across(&self, other: &Self) -> Option<Vec3> {
        /// Edges at less than the root of this sine are parallel, and add no axis.
        const PARALLEL: f32 = 1e-4;
        if !self.is_silhouette(other.half) || !other.is_silhouette(self.half) {
            return None;
        }
        let across = self.half.cross(other.half);
        let scale = self.half.length_squared() * other.half.length_squared();
        let across = across * across.dot(self.outward).signum();
        let faces = across.length_squared() > PARALLEL * scale && across.dot(other.outward) < 0.0;
        faces.then(|| across * (1.0 / across.length()))
    }
}

pub(super) fn collide(
    shapes: [&Placed<'_>; 2],
    approach: &Approach,
    outlines: &mut [Outline; 2],
    polygon: &mut Polygon,
) -> Option<Patch> {
    outlines.iter_mut().zip(shapes).for_each(|(outline, shape)| outline.place(shape));
    let mut search = Search::new(approach);
    for (owner, sign) in [(0, 1.0), (1, -1.0)] {
        if search.is_settled() {
            break;
        }
        for (face, &(outward, distance)) in outlines[owner].faces.iter().enumerate() {
            let (normal, gap) = (outward * sign, outlines[1 - owner].lowest(outward) - distance);
            search.offer(
                Feature::Face { owner, face },
                normal,
                gap,
                normal.dot(approach.motion),
            )?;
        }
    }
    if !search.is_settled() {
        outlines.iter_mut().zip(shapes).for_each(|(outline, shape)| outline.list_ridges(shape));
        for (first, ridge) in outlines[0].ridges.iter().enumerate() {
            for (second, other) in outlines[1].ridges.iter().enumerate() {
                let Some(normal) = ridge.across(other) else { continue };
                let (gap, rate) =
                    (normal.dot(other.middle - ridge.middle), normal.dot(approach.motion));
                search.offer(Feature::Edges([first, second]), normal, gap, rate)?;
            }
        }
    }

    let axis = search.best;
    let advance = approach.motion * axis.moment();
    let mut over_face = |owner: usize, face: usize| {
        let (own, other) = (&outlines[owner], &outlines[1 - owner]);
        let (outward, distance) = own.faces[face];
        let shift = if owner == 0 { advance } else { -advance };
        let nearest = shapes[1 - owner].piece.face_loop(other.face_against(outward));
        polygon.corners.clear();
        polygon.corners.extend(nearest.iter().map(|&at| other.corners[usize::from(at)] + shift));

        let rim = shapes[owner].piece.face_loop(face);
        let mut from = own.corners[usize::from(rim[rim.len() - 1])];
        for to in rim.iter().map(|&at| own.corners[usize::from(at)]) {
            let side = (to - from).cross(outward);
            polygon.cut(|corner| side.dot(corner - from));
            from = to;
        }
        let stretch = 1.0 / outward.dot(axis.normal).abs();
        polygon.patch(&axis, approach, |corner| {
            let gap = (outward.dot(corner) - distance) * stretch;
            Point {
                at: if owner == 0 { corner } else { corner + advance + axis.normal * gap },
                gap,
            }
        })
    };
    match axis.feature {
        Feature::Face { owner, face } => over_face(owner, face),
        Feature::Edges([first, second]) => {
            let faces =
                [outlines[0].face_against(-axis.normal), outlines[1].face_against(axis.normal)];
            let lean = |owner: usize| outlines[owner].faces[faces[owner]].0.dot(axis.normal).abs();
            let owner = usize::from(lean(1) > lean(0));
            over_face(owner, faces[owner]).filter(|patch| axis.is_met_by(patch)).or_else(|| {
                let (ridge, other) = (&outlines[0].ridges[first], &outlines[1].ridges[second]);
                let at = crossing([ridge.middle - advance, ridge.half], [other.middle, other.half]);
                Some(Patch::single(axis.normal, advance, Point { at, gap: axis.gap }))
            })
        }
    }
}
