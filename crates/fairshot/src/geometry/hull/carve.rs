//! Carves a hull from a huge block, one plane at a time. Faces share their vertices throughout, so
//! rounding cannot open the surface.

use std::collections::{BTreeMap, BTreeSet};

use super::{Hull, HullError};
use crate::geometry::cuboid;
use crate::geometry::planes::{Plane, PlanePair};
use crate::geometry::polyhedron::Edge;
use crate::geometry::vec3d::Vec3d;

/// Half the block's width, in metres: well outside any level, and well inside the position grid.
const REACH: f64 = 131_072.0;

struct Facet {
    /// `None` for what is left of the block's own sides.
    plane: Option<Plane>,
    corners: Vec<usize>,
}

impl Facet {
    fn sides(&self) -> impl Iterator<Item = (usize, usize)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }
}

pub(super) struct Block {
    /// Includes those that have been cut off.
    vertices: Vec<Vec3d>,
    facets: Vec<Facet>,
}

impl Block {
    /// A vertex within `tolerance` of a plane lies on it.
    pub fn carve(planes: &[Plane], tolerance: f64) -> Result<Self, HullError> {
        // A row of vertices may straddle the tolerance so that a cut has no single rim. It is very
        // unlikely to straddle a finer one too.
        let attempt = |tolerance: f64| {
            let facet =
                |corners: [u16; 4]| Facet { plane: None, corners: corners.map(usize::from).into() };
            let mut block = Self {
                vertices: cuboid::vertices([REACH; 3].into()).into(),
                facets: cuboid::LOOPS.map(facet).into(),
            };
            planes.iter().try_for_each(|plane| block.cut(plane, tolerance)).map(|()| block)
        };
        [1.0, 0.1, 0.001]
            .into_iter()
            .map(|share| attempt(tolerance * share))
            .find(|block| !matches!(block, Err(HullError::Ambiguous)))
            .unwrap_or(Err(HullError::Ambiguous))
    }

    fn cut(&mut self, plane: &Plane, tolerance: f64) -> Result<(), HullError> {
        let snap = |height: f64| if height.abs() <= tolerance { 0.0 } else { height };
        let heights: Vec<f64> = self.vertices.iter().map(|&at| snap(plane.height(at))).collect();
        let live = || self.facets.iter().flat_map(|facet| &facet.corners).map(|&at| heights[at]);
        if live().all(|height| height <= 0.0) {
            return Ok(());
        }
        if live().all(|height| height >= 0.0) {
            let touches = live().any(|height| height == 0.0);
            return Err(if touches { HullError::Flat } else { HullError::Empty });
        }

        self.facets.retain(|facet| facet.corners.iter().any(|&at| heights[at] < 0.0));
        let mut crossings = BTreeMap::new();
        for facet in &mut self.facets {
            if facet.corners.iter().all(|&at| heights[at] <= 0.0) {
                continue;
            }
            let mut kept = Vec::with_capacity(facet.corners.len() + 1);
            for (from, to) in facet.sides() {
                if heights[from] <= 0.0 {
                    kept.push(from);
                }
                if heights[from] * heights[to] < 0.0 {
                    kept.push(*crossings.entry((from.min(to), from.max(to))).or_insert_with(
                        || {
                            let share = heights[from] / (heights[from] - heights[to]);
                            let (from, to) = (self.vertices[from], self.vertices[to]);
                            self.vertices.push(from + (to - from) * share);
                            self.vertices.len() - 1
                        },
                    ));
                }
            }
            facet.corners = kept;
        }
        let on_plane = |vertex: usize| heights.get(vertex).is_none_or(|&height| height == 0.0);
        let corners = self.rim(on_plane).ok_or(HullError::Ambiguous)?;
        self.facets.push(Facet { plane: Some(*plane), corners });
        Ok(())
    }

    /// The loop around the hole that a cut has left, made of the sides with no facet across them.
    fn rim(&self, on_plane: impl Fn(usize) -> bool) -> Option<Vec<usize>> {
        let sides = self.facets.iter().flat_map(Facet::sides);
        let sides: BTreeSet<_> = sides.filter(|&(a, b)| on_plane(a) && on_plane(b)).collect();
        let mut next = BTreeMap::new();
        for &(from, to) in &sides {
            if !sides.contains(&(to, from)) && next.insert(to, from).is_some() {
                return None;
            }
        }
        let mut at = *next.first_key_value()?.0;
        let mut rim = Vec::new();
        while let Some(following) = next.remove(&at) {
            rim.push(at);
            at = following;
        }
        (next.is_empty() && rim.len() >= 3 && rim[0] == at).then_some(rim)
    }

    pub fn into_hull(self) -> Result<Hull, HullError> {
        let planes: Option<Vec<_>> = self.facets.iter().map(|facet| facet.plane).collect();
        let planes = planes.ok_or(HullError::Unbounded)?;

        let mut used: Vec<usize> =
            self.facets.iter().flat_map(|facet| &facet.corners).copied().collect();
        used.sort_unstable();
        used.dedup();
        let number = |vertex: usize| used.partition_point(|&other| other < vertex) as u16;

        let mut face_of = BTreeMap::new();
        for (face, facet) in (0..).zip(&self.facets) {
            face_of.extend(facet.sides().map(|(from, to)| ([number(from), number(to)], face)));
        }
        let edge = |(&[from, to], &face): (&[u16; 2], &u16)| {
            Some(Edge { vertices: [from, to], faces: [face, *face_of.get(&[to, from])?] })
        };
        let edges: Option<_> = face_of.iter().filter(|([a, b], _)| a < b).map(edge).collect();
        let renumber = |facet: &Facet| facet.corners.iter().copied().map(number).collect();
        Ok(Hull {
            planes: PlanePair::all(&planes),
            vertices: used.iter().map(|&vertex| self.vertices[vertex]).collect(),
            edges: edges.ok_or(HullError::Ambiguous)?,
            loops: self.facets.iter().map(renumber).collect(),
        })
    }
}
