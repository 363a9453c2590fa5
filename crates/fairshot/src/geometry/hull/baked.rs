//! A hull in a baked level. It is stored whole, since carving it again might round otherwise.

use super::{Hull, MOST_PARTS};
use crate::geometry::planes::{Plane, PlanePair};
use crate::geometry::polyhedron::Edge;
use crate::geometry::tolerance::{NOISE, ON_PLANE_SHARE, SNAP};
use crate::geometry::vec3d::{Vec3d, max};
use crate::geometry::{Read, Sink, Source};

/// Euler's formula gives a hull of `n` points under `2n` faces, and one of `n` faces under `2n`
/// vertices and `3n` edges.
const MOST_FACES: usize = 2 * MOST_PARTS;
/// From one side of the largest level to the other, in metres.
const WIDEST: f64 = 32_769.0;

impl Hull {
    pub(crate) fn write(&self, sink: &mut impl Sink) {
        sink.list(self.vertices.iter().map(|vertex| vertex.to_array()));
        sink.list(self.edges.iter().map(|edge| [edge.vertices, edge.faces]));
        sink.count(self.loops.len());
        for (face, corners) in self.loops.iter().enumerate() {
            let Plane { normal, distance } = PlanePair::plane(&self.planes, face);
            sink.put([normal.x, normal.y, normal.z, distance]);
            sink.list(corners.iter().copied());
        }
    }

    pub(crate) fn read(source: &mut Source) -> Read<Self> {
        let vertices = source.list::<[f64; 3]>(2 * MOST_FACES, "vertices in a hull")?;
        let edges = source.list::<[[u16; 2]; 2]>(3 * MOST_FACES, "edges in a hull")?;
        let (mut planes, mut loops) = (Vec::new(), Vec::new());
        for _ in 0..source.count(MOST_FACES, "faces in a hull")? {
            let [x, y, z, distance] = source.get::<[f64; 4]>()?;
            planes.push(Plane { normal: Vec3d::new(x, y, z), distance });
            loops.push(source.list(vertices.len(), "corners in a face")?.into());
        }
        let hull = Self {
            planes: PlanePair::all(&planes),
            vertices: vertices.into_iter().map(Vec3d::from).collect(),
            edges: edges.into_iter().map(|[vertices, faces]| Edge { vertices, faces }).collect(),
            loops: loops.into(),
        };
        if !hull.is_joined_up() {
            return Err("the faces and edges of a hull do not join up".into());
        }
        if !hull.is_bounded_by(&planes) {
            return Err("the vertices of a hull do not fit its planes".into());
        }
        Ok(hull)
    }

    fn is_joined_up(&self) -> bool {
        let are_below = |indices: &[u16], count| indices.iter().all(|&at| usize::from(at) < count);
        let (vertices, faces) = (self.vertices.len(), self.loops.len());
        faces >= 4
            && self.loops.iter().map(|face| face.len()).sum::<usize>() == 2 * self.edges.len()
            && self.loops.iter().all(|face| face.len() >= 3 && are_below(face, vertices))
            && (self.edges.iter())
                .all(|edge| are_below(&edge.vertices, vertices) && are_below(&edge.faces, faces))
    }

    /// Any NaN fails one of these comparisons.
    fn is_bounded_by(&self, planes: &[Plane]) -> bool {
        let reach = self.vertices.iter().fold(0.0, |reach, at| max(reach, at.largest()));
        let slack = SNAP + 100.0 * ON_PLANE_SHARE * reach;
        let fits = |(plane, face): (&Plane, &[u16])| {
            (plane.normal.length_squared() - 1.0).abs() < NOISE
                && self.vertices.iter().all(|&vertex| plane.height(vertex) < slack)
                && face.iter().all(|&at| plane.height(self.vertices[usize::from(at)]) > -slack)
        };
        reach < WIDEST && planes.iter().zip(self.loops.iter().map(Box::as_ref)).all(fits)
    }
}
