//! Terrain, stored as 16-bit heights. Each cell is two triangles, whose corners are on the
//! position grid like those of any other.

mod pyramid;
mod walk;

use self::pyramid::Pyramid;
use super::{Layers, Surface};
use crate::math::Position;

/// A cell with no ground.
pub(crate) const HOLE: u8 = u8::MAX;

/// What a [`Heightfield`] is made from.
#[derive(Clone, Debug)]
pub(crate) struct Ground {
    /// Cells along x and along z: at least one, and one fewer than the samples.
    pub(crate) cells: [u32; 2],
    /// In grid steps, from the first sample to the last, and from height 0 to 65,535.
    pub(crate) size: [i32; 3],
    /// Row by row. A row runs along x.
    pub(crate) heights: Vec<u16>,
    /// For each cell, an index into `surfaces` or [`HOLE`]. Empty if all have the first.
    pub(crate) paint: Vec<u8>,
    pub(crate) surfaces: Vec<Surface>,
}

/// Triangles `2n` and `2n + 1` are cell `n`'s.
#[derive(Clone, Debug)]
pub(crate) struct Heightfield {
    /// Where the first sample would be at height 0.
    pub(crate) corner: Position,
    pub(crate) ground: Ground,
    /// Grid steps for each column, unit of height and row, with 32 bits of fraction.
    scale: [i64; 3],
    pyramid: Pyramid,
}

impl Ground {
    /// The columns, units of height and rows that `size` spans.
    fn counts(&self) -> [u32; 3] {
        [self.cells[0], u16::MAX.into(), self.cells[1]]
    }

    #[inline]
    fn height(&self, x: u32, z: u32) -> u16 {
        self.heights[(z * (self.cells[0] + 1) + x) as usize]
    }
}

impl Heightfield {
    pub(crate) fn new(corner: Position, ground: Ground) -> Self {
        let scale = [0, 1, 2]
            .map(|axis| (i64::from(ground.size[axis]) << 32) / i64::from(ground.counts()[axis]));
        Self { corner, scale, pyramid: Pyramid::new(&ground), ground }
    }

    pub(crate) fn triangle_count(&self) -> u32 {
        2 * self.ground.cells[0] * self.ground.cells[1]
    }

    /// Anticlockwise from above. A cell is cut from its first corner to its last.
    #[inline]
    pub(super) fn triangle(&self, id: u32) -> [Position; 3] {
        let (x, z) = (id / 2 % self.ground.cells[0], id / 2 / self.ground.cells[0]);
        let at = |x, z| self.place([x, self.ground.height(x, z).into(), z]);
        let (first, last) = (at(x, z), at(x + 1, z + 1));
        if id.is_multiple_of(2) { [first, at(x, z + 1), last] } else { [first, last, at(x + 1, z)] }
    }

    /// `None` in a hole.
    #[inline]
    pub(super) fn surface(&self, id: u32) -> Option<Surface> {
        let paint = self.ground.paint.get(id as usize / 2).copied().unwrap_or(0);
        self.ground.surfaces.get(usize::from(paint)).copied()
    }

    pub(super) fn layers(&self) -> Layers {
        self.ground.surfaces.iter().fold(Layers::NONE, |all, surface| all | surface.layers)
    }

    pub(super) fn bounds(&self) -> [Position; 2] {
        let ([low, high], [x, z]) = (self.pyramid.whole(), self.ground.cells);
        [self.place([0, low.into(), 0]), self.place([x, high.into(), z])]
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let Ground { heights, paint, surfaces, .. } = &self.ground;
        2 * heights.capacity()
            + paint.capacity()
            + size_of_val(surfaces.as_slice())
            + self.pyramid.memory_bytes()
    }

    #[inline]
    fn place(&self, counts: [u32; 3]) -> Position {
        let steps = |axis: usize| (i64::from(counts[axis]) * self.scale[axis] + (1 << 31)) >> 32;
        Position([0, 1, 2].map(|axis| self.corner.0[axis] + steps(axis) as i32))
    }
}
