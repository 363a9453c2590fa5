//! A node's eight boxes, and the tests that run on all of them at once.

use wide::{f32x4, i16x8};

use super::darts::Dart;
use super::lanes::{Lanes, WIDTH};
use super::probe::{Probe, ProbeAxis, Region, Rounded};
use super::split::Bounds;
use crate::geometry::Layers;
use crate::math::lanes::{self, Vectors, each};

/// The index of an item, or of another node.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Child(pub u32);

impl Child {
    pub const ROOT: Self = Self::node(0);
    const LEAF: u32 = 1 << 31;

    pub const fn node(index: u32) -> Self {
        Self(index)
    }

    pub const fn leaf(item: u32) -> Self {
        Self(item | Self::LEAF)
    }

    #[inline]
    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    #[inline]
    pub fn index(self) -> u32 {
        self.0 & !Self::LEAF
    }
}

/// Four cache lines. A lane that is not in use is on no layer.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Node {
    /// In world metres, by axis, then low or high, then lane.
    sides: [[[f32x4; 2]; 2]; 3],
    children: [Child; WIDTH],
    /// Every layer that is found below each child.
    layers: i16x8,
    leaves: Lanes,
}

impl Node {
    pub fn set(&mut self, lane: usize, child: Child, bounds: &Bounds, layers: Layers) {
        for (axis, sides) in self.sides.iter_mut().enumerate() {
            sides[0][lane / 4].as_mut_array()[lane % 4] = bounds.low.as_array()[axis];
            sides[1][lane / 4].as_mut_array()[lane % 4] = bounds.high.as_array()[axis];
        }
        self.layers.as_mut_array()[lane] = layers.0.cast_signed();
        self.children[lane] = child;
        self.leaves.0 |= u32::from(child.is_leaf()) << lane;
    }

    #[inline]
    pub fn child(&self, lane: usize) -> Child {
        self.children[lane]
    }

    /// The lanes in use come first. The root is nobody's child, so its index marks the others.
    pub fn children(&self) -> impl Iterator<Item = Child> {
        self.children.into_iter().take_while(|child| child.0 != Child::ROOT.0)
    }

    #[inline]
    pub fn leaves(&self) -> Lanes {
        self.leaves
    }

    #[inline]
    pub fn on_layers(&self, layers: Layers) -> Lanes {
        let shared = self.layers & i16x8::splat(layers.0.cast_signed());
        !Lanes(shared.simd_eq(i16x8::ZERO).to_bitmask())
    }

    #[inline]
    pub fn reaching(&self, region: &Region) -> Lanes {
        let half = |half: usize| {
            let along = |axis: usize| {
                let [low, high] = &self.sides[axis];
                low[half].simd_le(region.high[axis]) & high[half].simd_ge(region.low[axis])
            };
            (along(0) & along(1) & along(2)).to_bitmask()
        };
        Lanes(half(0) | half(1) << 4)
    }

    /// A bit for each box that a dart meets.
    #[inline(always)]
    pub fn pierced_by<L: lanes::Lanes>(&self, dart: &Dart) -> u32 {
        let spans = each!(axis in 3 => {
            let (low, high) = (self.side::<L>(axis, false), self.side::<L>(axis, true));
            let ends = [low - L::splat(dart.high[axis]), high - L::splat(dart.low[axis])];
            let [one, other] = each!(end in 2 => ends[end] * dart.inverse[axis]);
            [one.min(other), one.max(other)]
        });
        let enter = spans[0][0].max(spans[1][0]).max(spans[2][0].max(L::zero()));
        let exit = spans[0][1].min(spans[1][1]).min(spans[2][1].min(L::splat(1.0)));
        enter.is_at_most(exit).bits()
    }

    /// The children on `layers` that a probe may meet by `limit`, and the earliest it can meet each.
    #[inline(always)]
    pub fn along<L: lanes::Lanes>(
        &self,
        probe: &Probe,
        layers: Layers,
        limit: f32,
    ) -> (Lanes, [f32; WIDTH]) {
        let (met, entries) = self.met_by(probe, L::splat(limit));
        let lanes = Lanes(met.bits()) & self.on_layers(layers);
        match &probe.rounded {
            Some(rounded) if !(lanes & self.leaves).is_empty() => {
                let earliest = self.neared_by::<L>(rounded);
                let neared = Lanes(earliest.is_at_most(L::splat(limit)).bits());
                (lanes & neared, entries.max(earliest).numbers())
            }
            _ => (lanes, entries.numbers()),
        }
    }

    #[inline(always)]
    fn side<L: lanes::Lanes>(&self, axis: usize, is_high: bool) -> L {
        L::new(bytemuck::cast(self.sides[axis][usize::from(is_high)]))
    }

    /// The boxes that a probe's box meets by `limit`, and the fraction at which it enters each.
    #[inline(always)]
    fn met_by<L: lanes::Lanes>(&self, probe: &Probe, limit: L) -> (L, L) {
        let [x, y, z] = each!(axis in 3 => {
            let ProbeAxis { front, back, inverse, backwards } = probe.axes[axis];
            let (near, far) = (self.side::<L>(axis, backwards), self.side::<L>(axis, !backwards));
            [(near - L::splat(front)) * inverse, (far - L::splat(back)) * inverse]
        });
        let enter = x[0].max(y[0]).max(z[0].max(L::zero()));
        (enter.is_at_most(x[1].min(y[1]).min(z[1].min(limit))), enter)
    }

    /// For each box, a fraction before which a rounded shape does not meet it: one step of Newton's
    /// method on the distance.
    #[inline(always)]
    fn neared_by<L: lanes::Lanes>(&self, shape: &Rounded) -> L {
        let offset = Vectors(each!(axis in 3 => {
            let (low, high) = (shape.core.low[axis].as_array()[0], shape.core.high[axis].as_array()[0]);
            (self.side::<L>(axis, false) - L::splat(high)).max(L::zero())
                + (self.side::<L>(axis, true) - L::splat(low)).min(L::zero())
        }));
        let (distance, closing) =
            (offset.squared().sqrt(), offset.dot(Vectors::splat(shape.delta)));
        let clearance = distance - L::splat(shape.radius.as_array()[0]);
        L::zero().is_below(clearance)
            & (clearance * distance / closing.max(L::splat(f32::MIN_POSITIVE)))
    }

    /// The boxes that a rounded shape touches where it starts.
    #[inline]
    pub fn touched_by(&self, shape: &Rounded) -> Lanes {
        let half = |half: usize| {
            let [x, y, z] = self.offsets(half, &shape.core);
            (x * x + y * y + z * z).simd_le(shape.radius * shape.radius).to_bitmask()
        };
        Lanes(half(0) | half(1) << 4)
    }

    /// The shortest way from a region to each of four boxes.
    #[inline]
    fn offsets(&self, half: usize, from: &Region) -> [f32x4; 3] {
        let along = |axis: usize| {
            let [low, high] = &self.sides[axis];
            (low[half] - from.high[axis]).fast_max(f32x4::ZERO)
                + (high[half] - from.low[axis]).fast_min(f32x4::ZERO)
        };
        [along(0), along(1), along(2)]
    }
}
