//! Hulls from planes, as a `.map` gives them.

use super::carve::Block;
use super::{Hull, HullError, MOST_PARTS};
use crate::geometry::planes::Plane;
use crate::geometry::tolerance::ON_PLANE;
use crate::geometry::vec3d::Vec3d;
use crate::math::Position;

impl Hull {
    /// What lies behind every plane, each an outward normal and a distance from the world's centre
    /// along it. The hull is about the returned position. Planes that cut nothing off are dropped.
    pub(crate) fn from_planes(planes: &[([f64; 3], f64)]) -> Result<(Position, Self), HullError> {
        if planes.len() > MOST_PARTS {
            return Err(HullError::TooComplex(planes.len()));
        }
        let unit = |&(normal, distance): &([f64; 3], f64)| {
            let normal = Vec3d::from(normal);
            let plane =
                Plane { normal: normal.normalized()?, distance: distance / normal.length() };
            plane.distance.is_finite().then_some(plane)
        };
        let planes: Option<Vec<Plane>> = planes.iter().map(unit).collect();
        let mut hull = Block::carve(&planes.ok_or(HullError::NotFinite)?, ON_PLANE)?.into_hull()?;

        let [low, high] = hull.bounds();
        let anchor = Position::from(((low + high) * 0.5).to_array());
        for vertex in &mut hull.vertices {
            *vertex = *vertex - anchor.into();
        }
        hull.planes.iter_mut().for_each(|pair| pair.move_origin_to(anchor.into()));
        Ok((anchor, hull))
    }
}
