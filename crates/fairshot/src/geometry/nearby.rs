use super::{PrimitiveRef, StaticGeometry, Surface};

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
