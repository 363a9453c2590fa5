//! Which edges of a surface are worth a line.

use std::collections::HashMap;

use fairshot::math::{Position, Vec3};

use super::shapes::Paint;

/// The cosine of the angle under which two faces count as one smooth surface: 25°.
const SMOOTH: f32 = 0.9;

/// The most faces on one edge that are compared, which bounds the work on a pathological mesh.
const FACES_PER_EDGE: usize = 8;

pub(super) struct Facet {
    pub corners: [Position; 3],
    pub paint: Paint,
}

impl Facet {
    pub fn normal(&self) -> Vec3 {
        normal(self.corners)
    }

    pub fn centre(&self) -> Position {
        let [first, second, third] = self.corners;
        first + ((second - first) + (third - first)) / 3.0
    }

    /// The edge across from a corner, the same from either side.
    fn edge(&self, corner: usize) -> [Position; 2] {
        let [one, other] = [1, 2].map(|step| self.corners[(corner + step) % 3]);
        if one.metres() < other.metres() { [one, other] } else { [other, one] }
    }
}

pub(super) fn normal([first, second, third]: [Position; 3]) -> Vec3 {
    (second - first).cross(third - first).normalized().unwrap_or(Vec3::Y)
}

/// For each corner of each facet, whether the edge across from it is a crease or a border.
pub(super) fn creases(facets: &[Facet]) -> Vec<[bool; 3]> {
    let mut lined = vec![[true; 3]; facets.len()];
    let mut on_edge = HashMap::<_, Vec<(usize, usize)>>::with_capacity(2 * facets.len());
    for (index, facet) in facets.iter().enumerate() {
        for corner in 0..3 {
            let others = on_edge.entry(facet.edge(corner)).or_default();
            for &(other, its_corner) in others.iter().take(FACES_PER_EDGE) {
                if facet.normal().dot(facets[other].normal()) > SMOOTH {
                    (lined[index][corner], lined[other][its_corner]) = (false, false);
                }
            }
            others.push((index, corner));
        }
    }
    lined
}

#[cfg(test)]
mod tests {
    use fairshot::level::Level;
    use macroquad::color::WHITE;

    use super::*;

    #[test]
    fn box_is_lined_along_its_edges_and_not_across_its_faces() {
        let mut level = Level::builder();
        level.cuboid(Position::new(0.0, -1.0, 0.0), Vec3::new(3.0, 1.0, 4.0));
        let level = level.spawn(Position::ORIGIN, Default::default()).build().unwrap();
        let triangles = level.solids().flat_map(|solid| solid.triangles());
        let facets: Vec<_> =
            triangles.map(|corners| Facet { corners, paint: Paint::plain(WHITE) }).collect();

        assert_eq!(facets.len(), 12);
        for (facet, lined) in facets.iter().zip(creases(&facets)) {
            for (corner, is_lined) in lined.into_iter().enumerate() {
                let [from, to] = facet.edge(corner);
                assert_eq!(is_lined, [2.0, 6.0, 8.0].contains(&(to - from).length()));
            }
        }
    }
}
