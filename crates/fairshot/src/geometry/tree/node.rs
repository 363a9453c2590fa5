//! A node's eight boxes, and the tests that run on all of them at once.

use std::ops::{BitAnd, Not};

use wide::{f32x4, i16x8};

use super::split::Bounds;
use crate::geometry::Layers;
use crate::geometry::convex::{Path, Placed};
use crate::geometry::tolerance::{CULL_MARGIN, CULL_MARGIN_BY_PLACE, CULL_MARGIN_BY_SIZE};
use crate::geometry::vec3d::Vec3d;

pub(super) const WIDTH: usize = 8;

/// A stand-in for the inverse of no motion. Infinity would make NaN of a distance of zero.
const NEVER: f32 = 1e30;

#[derive(Clone, Copy)]
pub(super) enum Child {
    Leaf(u32),
    Node(u32),
}

/// Four cache lines. A lane that is not in use is on no layer.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Node {
    /// In world metres, by axis, then low or high, then lane.
    sides: [[[f32x4; 2]; 2]; 3],
    children: [u32; WIDTH],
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
        let (Child::Leaf(index) | Child::Node(index)) = child;
        self.children[lane] = index;
        self.leaves.0 |= u32::from(matches!(child, Child::Leaf(_))) << lane;
    }

    #[inline]
    pub fn child(&self, lane: usize) -> Child {
        let index = self.index(lane);
        if self.leaves.0 >> lane & 1 == 1 { Child::Leaf(index) } else { Child::Node(index) }
    }

    #[inline]
    pub fn index(&self, lane: usize) -> u32 {
        self.children[lane]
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

    /// The boxes that a probe meets by `limit`, and the fraction at which it enters each.
    #[inline]
    pub fn met_by(&self, probe: &Probe, limit: f32) -> (Lanes, [f32; WIDTH]) {
        let half = |half: usize| {
            let (mut enter, mut exit) = (f32x4::ZERO, f32x4::splat(limit));
            for (sides, axis) in self.sides.iter().zip(&probe.axes) {
                let near = sides[usize::from(axis.backwards)][half];
                let far = sides[usize::from(!axis.backwards)][half];
                enter = enter.fast_max((near - axis.front) * axis.inverse);
                exit = exit.fast_min((far - axis.back) * axis.inverse);
            }
            (enter.simd_le(exit).to_bitmask(), enter)
        };
        let (first, second) = (half(0), half(1));
        (Lanes(first.0 | second.0 << 4), bytemuck::cast([first.1, second.1]))
    }
}

/// A set of a node's lanes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lanes(u32);

impl Lanes {
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Removes the lane with the least value, or nearly so. No value may be negative.
    #[inline]
    pub fn take_least(&mut self, values: &[f32; WIDTH]) -> Option<usize> {
        // Such floats order as their bits do, and the lane rides in the lowest three.
        let key = |lane: usize| values[lane].abs().to_bits() as usize & !(WIDTH - 1) | lane;
        let lane = (*self).map(key).min()? % WIDTH;
        self.0 &= !(1 << lane);
        Some(lane)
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

/// What to add to a box of this size at this place, so that rounding to `f32` loses none of it.
#[inline]
fn margin(place: Vec3d, size: f64) -> f64 {
    CULL_MARGIN + place.largest() * CULL_MARGIN_BY_PLACE + size * CULL_MARGIN_BY_SIZE
}

/// A box in the world, rounded outward.
pub(in crate::geometry) struct Region {
    low: [f32x4; 3],
    high: [f32x4; 3],
}

impl Region {
    #[inline]
    pub fn new(origin: Vec3d, [low, high]: [Vec3d; 2]) -> Self {
        let margin = Vec3d::from([margin(origin + low, (high - low).largest()); 3]);
        let spread = |corner: Vec3d| corner.to_array().map(|part| f32x4::splat(part as f32));
        Self { low: spread(origin + low - margin), high: spread(origin + high + margin) }
    }
}

/// The box around a moving capsule, in the world.
pub(in crate::geometry) struct Probe {
    axes: [ProbeAxis; 3],
}

struct ProbeAxis {
    /// Where the leading and trailing sides of the box start.
    front: f32x4,
    back: f32x4,
    /// One over the motion.
    inverse: f32x4,
    backwards: bool,
}

impl Probe {
    #[inline]
    pub fn new(origin: Vec3d, path: &Path) -> Self {
        let Placed { centre, half_axis, radius } = path.start.moved(origin);
        let radius = radius + margin(centre, path.delta.largest() + half_axis.largest() + radius);
        let axis = |centre: f64, half_axis: f64, delta: f64| {
            let lead = (half_axis.abs() + radius).copysign(delta);
            ProbeAxis {
                front: f32x4::splat((centre + lead) as f32),
                back: f32x4::splat((centre - lead) as f32),
                inverse: f32x4::splat((1.0 / delta as f32).clamp(-NEVER, NEVER)),
                backwards: delta.is_sign_negative(),
            }
        };
        Self {
            axes: [
                axis(centre.x, half_axis.x, path.delta.x),
                axis(centre.y, half_axis.y, path.delta.y),
                axis(centre.z, half_axis.z, path.delta.z),
            ],
        }
    }
}
