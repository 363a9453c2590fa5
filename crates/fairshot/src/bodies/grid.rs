//! The broad phase: boxes hashed into upright columns, built anew on each tick.

use wide::i32x4;

use crate::math::{Position, Vec3};

/// A column is 2¹³ steps of the position grid wide, which is 2 m: about two crates.
const COLUMN_BITS: u32 = 13;

/// A box across more columns than this is kept aside, and tested by every query.
const MOST_COLUMNS: i64 = 36;

/// A box along the world's axes, on the position grid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    low: i32x4,
    high: i32x4,
}

impl Bounds {
    /// The box that reaches `half` each way from a point as it moves by `motion`.
    #[inline]
    pub fn swept(centre: Position, half: Vec3, motion: Vec3) -> Self {
        let corner = |offset: Vec3| {
            let ([x, y, z], steps) = (centre.0, offset * Position::STEPS_PER_METRE);
            let along = |from: i32, steps: f32| from.saturating_add(steps as i32);
            i32x4::from([along(x, steps.x), along(y, steps.y), along(z, steps.z), 0])
        };
        Self {
            low: corner(motion.lowest(Vec3::ZERO) - half),
            high: corner(motion.highest(Vec3::ZERO) + half),
        }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        !(self.low.simd_gt(other.high) | other.low.simd_gt(self.high)).any()
    }

    /// The columns that it is in, or `None` if they are too many.
    #[inline]
    fn columns(&self) -> Option<impl Iterator<Item = [i32; 2]> + use<>> {
        let ([left, _, near, _], [right, _, far, _]) =
            ((self.low >> COLUMN_BITS).to_array(), (self.high >> COLUMN_BITS).to_array());
        let count = i64::from(right - left + 1) * i64::from(far - near + 1);
        (count <= MOST_COLUMNS)
            .then(|| (near..far + 1).flat_map(move |z| (left..right + 1).map(move |x| [x, z])))
    }
}

#[derive(Default)]
pub(super) struct Grid {
    /// The boxes, which are named by their index here.
    pub boxes: Vec<Bounds>,
    /// For each bucket, where its entries start.
    starts: Vec<u32>,
    entries: Vec<u32>,
    large: Vec<u32>,
    /// Each box with each of its buckets.
    pairs: Vec<(u32, u32)>,
}

impl Grid {
    pub fn build(&mut self) {
        self.starts.clear();
        self.starts.resize((2 * self.boxes.len()).next_power_of_two() + 1, 0);
        self.large.clear();
        self.pairs.clear();
        for (index, bounds) in (0..).zip(&self.boxes) {
            let Some(columns) = bounds.columns() else {
                self.large.push(index);
                continue;
            };
            columns.for_each(|column| {
                let bucket = bucket(column, &self.starts);
                self.starts[bucket] += 1;
                self.pairs.push((index, bucket as u32));
            });
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.entries.resize(self.pairs.len(), 0);
        for &(index, bucket) in &self.pairs {
            self.starts[bucket as usize] -= 1;
            self.entries[self.starts[bucket as usize] as usize] = index;
        }
    }

    /// Lists the boxes that meet `bounds`, in order, so that nothing depends on the hashing.
    pub fn find(&self, bounds: &Bounds, found: &mut Vec<u32>) {
        found.clear();
        let meets = |index: &u32| self.boxes[*index as usize].meets(bounds);
        let Some(columns) = bounds.columns() else {
            found.extend((0..self.boxes.len() as u32).filter(meets));
            return;
        };
        found.extend(self.large.iter().copied().filter(meets));
        columns.for_each(|column| {
            let bucket = bucket(column, &self.starts);
            let entries =
                &self.entries[self.starts[bucket] as usize..self.starts[bucket + 1] as usize];
            found.extend(entries.iter().copied().filter(meets));
        });
        found.sort_unstable();
        found.dedup();
    }
}

#[inline]
fn bucket([x, z]: [i32; 2], starts: &[u32]) -> usize {
    // An odd stride near the golden ratio spreads the rows of columns over the buckets.
    x.wrapping_add(z.wrapping_mul(0x61c8_8647)) as usize & (starts.len() - 2)
}
