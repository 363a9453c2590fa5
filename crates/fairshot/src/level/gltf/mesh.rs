use ::gltf::json::mesh::{Mode, Primitive, Semantic};
use ::gltf::json::validation::Checked::Valid;

use super::accessor::Elements;
use super::buffers::Buffers;
use super::document::Document;

/// The triangles of one glTF primitive, in its mesh's own space.
pub(super) struct Part<'file> {
    positions: Elements<'file, 3>,
    indices: Option<Elements<'file, 1>>,
    mode: Mode,
}

impl<'file> Part<'file> {
    /// `None` for a primitive that has no triangles.
    pub(super) fn new(
        primitive: &Primitive,
        document: &Document,
        buffers: &'file Buffers,
    ) -> Result<Option<Self>, String> {
        let Valid(mode) = primitive.mode else { return Err("it has an unknown mode".into()) };
        let has_area = matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
        let Some(&positions) =
            primitive.attributes.get(&Valid(Semantic::Positions)).filter(|_| has_area)
        else {
            return Ok(None);
        };
        let part = Self {
            positions: Elements::new(document, positions, buffers)?,
            indices: primitive
                .indices
                .map(|index| Elements::new(document, index, buffers))
                .transpose()?,
            mode,
        };
        Ok((part.triangle_count() > 0).then_some(part))
    }

    pub(super) fn triangle_count(&self) -> usize {
        let corners = self.indices.as_ref().map_or(self.positions.len(), Elements::len);
        if self.mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) }
    }

    /// The corners of triangle `n`, anticlockwise from its front.
    pub(super) fn triangle(&self, n: usize) -> Result<[[f64; 3]; 3], String> {
        let [a, b, c] = match self.mode {
            Mode::TriangleStrip => [n, n + 1 + n % 2, n + 2 - n % 2],
            Mode::TriangleFan => [n + 1, n + 2, 0],
            _ => [3 * n, 3 * n + 1, 3 * n + 2],
        };
        Ok([self.corner(a)?, self.corner(b)?, self.corner(c)?])
    }

    fn corner(&self, n: usize) -> Result<[f64; 3], String> {
        let listed = self.indices.as_ref().and_then(|indices| indices.get(n));
        let vertex = listed.map_or(n, |[index]| index as usize);
        let beyond =
            || format!("an index is {vertex}, but there are {} vertices", self.positions.len());
        self.positions.get(vertex).ok_or_else(beyond)
    }
}
