use std::ops::{BitAnd, Not};

/// Children of a node.
pub(super) const WIDTH: usize = crate::math::lanes::LANES;

/// A set of a node's lanes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lanes(pub u32);

impl Lanes {
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Iterator for Lanes {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then(|| self.0.trailing_zeros() as usize % WIDTH)?;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}

impl BitAnd for Lanes {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Lanes {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ ((1 << WIDTH) - 1))
    }
}
