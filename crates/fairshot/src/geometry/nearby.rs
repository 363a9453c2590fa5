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
        self.0.iter().map(|&id| geometry.primitive(id))
    }
}
