use std::ops::BitOr;

/// A set of collision layers. A query meets the surfaces that share a layer with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layers(pub(crate) u16);

impl Layers {
    /// No layer.
    pub const NONE: Self = Self(0);
    /// Every layer, a game's own too.
    pub const ALL: Self = Self(u16::MAX);
    /// Stops characters and bodies.
    pub const MOVEMENT: Self = Self(1);
    /// Stops shots.
    pub const SHOTS: Self = Self(1 << 1);
    /// Blocks sight.
    pub const SIGHT: Self = Self(1 << 2);
    /// Stops movement, shots and sight, as a wall does.
    pub const SOLID: Self = Self(Self::MOVEMENT.0 | Self::SHOTS.0 | Self::SIGHT.0);

    /// One of the eight layers left to the game, numbered 0 to 7. Any other number gives [`NONE`](Self::NONE).
    pub const fn custom(number: u8) -> Self {
        if number < 8 { Self(1 << (8 + number)) } else { Self::NONE }
    }

    /// Whether the two sets share a layer.
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What a collider stops and what it is made of. The default is solid, with material and tag 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Surface {
    /// The queries that meet it.
    pub layers: Layers,
    /// The number of its material.
    pub material: u16,
    /// Any number the game likes, handed back with each hit.
    pub tag: u32,
}

impl Surface {
    /// A surface on these layers, with material and tag 0.
    pub const fn new(layers: Layers) -> Self {
        Self { layers, material: 0, tag: 0 }
    }

    /// The same surface in another material.
    #[must_use]
    pub const fn with_material(self, material: u16) -> Self {
        Self { material, ..self }
    }

    /// The same surface with another tag.
    #[must_use]
    pub const fn with_tag(self, tag: u32) -> Self {
        Self { tag, ..self }
    }
}

impl Default for Surface {
    fn default() -> Self {
        Self::new(Layers::SOLID)
    }
}
