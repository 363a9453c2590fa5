use crate::geometry::{PrimitiveRef, Surface};
use crate::math::Position;

/// One convex piece of a level: a hull or a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Solid<'level> {
    pub(crate) primitive: PrimitiveRef<'level>,
    pub(super) surface: Surface,
}

impl<'level> Solid<'level> {
    /// What it stops and what it is made of.
    pub fn surface(self) -> Surface {
        self.surface
    }

    /// Whether it has an inside. If not, it is one triangle.
    pub fn is_hull(self) -> bool {
        !matches!(self.primitive, PrimitiveRef::Triangle(_))
    }

    /// Its corners, to the nearest grid point.
    pub fn vertices(self) -> impl Iterator<Item = Position> + 'level {
        self.primitive.vertices()
    }

    /// Its surface as triangles. A hull's run anticlockwise from outside.
    pub fn triangles(self) -> impl Iterator<Item = [Position; 3]> + 'level {
        self.primitive.triangles()
    }
}
