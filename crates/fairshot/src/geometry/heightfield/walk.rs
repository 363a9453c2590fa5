//! Finds the cells that a moving box may meet, by going down the pyramid four squares at a time.
//! It works in the terrain's own units, in which every square's sides are whole numbers.

use wide::f32x4;

use super::Heightfield;
use crate::geometry::Layers;
use crate::geometry::convex::Path;
use crate::geometry::tolerance::{CULL_MARGIN_BY_SIZE, SNAP};
use crate::geometry::tree::Seeker;
use crate::geometry::vec3d::{Vec3d, max, min};
use crate::math::Position;

/// A stand-in for the inverse of no motion. Infinity would make NaN of a distance of zero.
const NEVER: f32 = 1e30;

struct Walk<'a> {
    terrain: &'a Heightfield,
    layers: Layers,
    axes: [Axis; 3],
}

/// Where the moving box starts along one axis, and one over its motion.
struct Axis {
    low: f32x4,
    high: f32x4,
    inverse: f32x4,
}

impl Heightfield {
    /// Shows a seeker the triangles on `layers` that a path in the world may meet within its limit.
    pub(in crate::geometry) fn seek(&self, path: &Path, layers: Layers, seeker: &mut impl Seeker) {
        let half = path.start.half_axis.abs() + [path.start.radius; 3].into();
        self.walk(path.start.centre, half, path.delta, layers, seeker);
    }

    /// Visits the triangles on `layers` that may reach into a box in the world.
    pub(in crate::geometry) fn each_in(
        &self,
        [low, high]: [Vec3d; 2],
        layers: Layers,
        visit: impl FnMut(u32),
    ) {
        self.walk((low + high) * 0.5, (high - low) * 0.5, Vec3d::ZERO, layers, &mut Every(visit));
    }

    fn walk(
        &self,
        centre: Vec3d,
        half: Vec3d,
        delta: Vec3d,
        layers: Layers,
        seeker: &mut impl Seeker,
    ) {
        let counts = self.ground.counts();
        let [centre, half, delta] = [centre - self.corner.into(), half, delta].map(Vec3d::to_array);
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let count = f64::from(counts[axis]);
            let per_metre =
                count * f64::from(Position::STEPS_PER_METRE) / f64::from(self.ground.size[axis]);
            let (centre, half) = (centre[axis] * per_metre, (half[axis] + SNAP) * per_metre);
            let half = half + (centre.abs() + half + count) * CULL_MARGIN_BY_SIZE;
            let (low, high, delta) = (centre - half, centre + half, delta[axis] * per_metre);
            let cells = [low + min(delta, 0.0), high + max(delta, 0.0)]
                .map(|at| (at as u32).min(counts[axis] - 1));
            let inverse = f32x4::splat(((1.0 / delta) as f32).clamp(-NEVER, NEVER));
            let [low, high] = [low, high].map(|side| f32x4::splat(side as f32));
            (Axis { low, high, inverse }, cells)
        });
        // The walk starts as low as it can: where two squares each way hold the whole of it.
        let holds = |level, [first, last]: [u32; 2]| last >> level <= (first >> level) + 1;
        let level = (0..u32::BITS).find(|&level| holds(level, x.1) && holds(level, z.1));
        let level = level.unwrap_or_default();
        let walk = Walk { terrain: self, layers, axes: [x.0, y.0, z.0] };
        walk.descend(level, [x.1[0] >> level, z.1[0] >> level], seeker);
    }
}

impl Walk<'_> {
    /// Goes into two by two squares of a level, from `[x, z]` on, nearest first.
    fn descend(&self, level: u32, [x, z]: [u32; 2], seeker: &mut impl Seeker) {
        let (mut met, entries) = self.met(level, [x, z], seeker.limit());
        while met != 0 {
            let mut lane = met.trailing_zeros() as usize % 4;
            for other in lane + 1..4 {
                if met >> other & 1 != 0 && entries[other] < entries[lane] {
                    lane = other;
                }
            }
            met &= !(1 << lane);
            let (entry, x, z) = (entries[lane], x + lane as u32 % 2, z + lane as u32 / 2);
            if entry > seeker.limit() {
                return;
            }
            if level > 0 {
                self.descend(level - 1, [2 * x, 2 * z], seeker);
                continue;
            }
            let first = 2 * (z * self.terrain.ground.cells[0] + x);
            if self.terrain.surface(first).is_some_and(|it| it.layers.intersects(self.layers)) {
                seeker.visit(first, entry);
                seeker.visit(first + 1, entry);
            }
        }
    }

    /// A bit for each of the four squares that the box meets by `limit`, and when it enters each.
    #[inline]
    fn met(&self, level: u32, [x, z]: [u32; 2], limit: f32) -> (u32, [f32; 4]) {
        let ground = &self.terrain.ground;
        let ranges = self.terrain.pyramid.four(ground, level, [x, z]);
        let side = f32x4::splat((1 << level) as f32);
        let across = |first: u32, steps: [f32; 4]| {
            let low = (f32x4::splat(first as f32) + f32x4::from_array(steps)) * side;
            [low, low + side]
        };
        let sides = [
            across(x, [0.0, 1.0, 0.0, 1.0]),
            [0, 1].map(|end| f32x4::from_array(ranges.map(|range| range[end].into()))),
            across(z, [0.0, 0.0, 1.0, 1.0]),
        ];
        let (mut enter, mut exit) = (f32x4::ZERO, f32x4::splat(limit));
        for ([low, high], axis) in sides.into_iter().zip(&self.axes) {
            let (a, b) = ((low - axis.high) * axis.inverse, (high - axis.low) * axis.inverse);
            (enter, exit) = (a.fast_min(b).fast_max(enter), a.fast_max(b).fast_min(exit));
        }
        let mask =
            |next: u32, cells: u32, short| if next << level < cells { 0b1111 } else { short };
        let inside = mask(x + 1, ground.cells[0], 0b0101) & mask(z + 1, ground.cells[1], 0b0011);
        (enter.simd_le(exit).to_bitmask() & inside, enter.to_array())
    }
}

/// A seeker that never has enough.
struct Every<F>(F);

impl<F: FnMut(u32)> Seeker for Every<F> {
    fn limit(&self) -> f32 {
        1.0
    }

    fn visit(&mut self, item: u32, _: f32) {
        self.0(item);
    }
}
