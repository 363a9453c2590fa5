use super::tolerance::FLUSH;
use super::vec3d::{Vec3d, max};
use super::{PrimitiveRef, StaticGeometry, Surface};

use crate::math::{Position, Vec3};

/// Room from the start for this many primitives, so that a detailed corner allocates nothing.
const ROOM: usize = 512;

/// Reusable scratch that holds what [`StaticGeometry::gather`] found in a box.
#[derive(Clone, Debug)]
pub(crate) struct Nearby(pub(super) Vec<u32>);

impl Default for Nearby {
    fn default() -> Self {
        Self(Vec::with_capacity(ROOM))
    }
}

impl Nearby {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The height above `origin` of the top of all that was gathered, if that is a level floor
    /// straight above or below each of `points`.
    pub(crate) fn floor_under(
        &self,
        geometry: &StaticGeometry,
        origin: Position,
        points: &[Vec3],
    ) -> Option<f32> {
        let top = self.0.iter().fold(f64::MIN, |top, &id| max(top, geometry.top(id)));
        let origin = Vec3d::from(origin);
        let is_over_floor = |point: &Vec3| {
            self.0.iter().any(|&id| {
                let on_top = Vec3d { y: geometry.top(id) - origin.y, ..Vec3d::from(*point) };
                geometry.top(id) > top - FLUSH && geometry.is_top(id, origin, on_top)
            })
        };
        points.iter().all(is_over_floor).then_some((top - origin.y) as f32)
    }

    /// What was gathered, placed in the world: subtract the origin to get offsets.
    pub(crate) fn primitives<'a>(
        &self,
        geometry: &'a StaticGeometry,
    ) -> impl Iterator<Item = (PrimitiveRef<'a>, Surface)> {
        self.0.iter().filter_map(|&id| geometry.primitive(id))
    }

    /// The same, in order of number.
    pub(crate) fn into_primitives(
        mut self,
        geometry: &StaticGeometry,
    ) -> impl Iterator<Item = (PrimitiveRef<'_>, Surface)> {
        self.0.sort_unstable();
        self.0.into_iter().filter_map(|id| geometry.primitive(id))
    }
}
