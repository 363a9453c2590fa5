//! A grid that finds who may be near whom, 64 characters at a time.

use crate::math::{Position, round};

/// Strips across each axis. They repeat, so that points far apart may share one: about 30 m apart,
/// for characters of the default size.
const STRIPS: usize = 128;

/// The strips that one range spans. More would fit it closer, and repeat sooner.
const STRIPS_IN_RANGE: usize = 4;

const BATCH: usize = u64::BITS as usize;

/// For X and Z, and each strip, a bit for each of 64 points that is in an earlier strip.
type Batch = [[u64; STRIPS + 1]; 2];

#[derive(Default)]
pub(super) struct Neighbours {
    /// Each point's strips.
    strips: Vec<[u8; 2]>,
    batches: Vec<Batch>,
}

impl Neighbours {
    /// Takes a new set of points, to find those within `range` metres of each other.
    pub fn refill(&mut self, points: impl Iterator<Item = Position>, range: f32) {
        let width = range * Position::STEPS_PER_METRE / STRIPS_IN_RANGE as f32;
        let width = round(width).unsigned_abs() + 1;
        let strip = |at: i32| (at.abs_diff(i32::MIN) / width % STRIPS as u32) as u8;
        self.strips.clear();
        self.strips.extend(points.map(|Position([x, _, z])| [strip(x), strip(z)]));
        self.batches.clear();
        self.batches.resize(self.strips.len().div_ceil(BATCH), [[0; _]; 2]);

        for (points, [before_x, before_z]) in self.strips.chunks(BATCH).zip(&mut self.batches) {
            for (bit, &[x, z]) in points.iter().enumerate() {
                before_x[usize::from(x) % STRIPS + 1] |= 1 << bit;
                before_z[usize::from(z) % STRIPS + 1] |= 1 << bit;
            }
            let mut so_far = (0, 0);
            for (x, z) in before_x.iter_mut().zip(before_z) {
                so_far = (so_far.0 | *x, so_far.1 | *z);
                (*x, *z) = so_far;
            }
        }
    }

    /// Visits, in order, all the earlier points that are horizontally within range of one, and some
    /// that are not.
    #[inline]
    pub fn each_before(&self, index: usize, mut visit: impl FnMut(usize)) {
        let ([x, z], own) = (self.strips[index], index / BATCH);
        for (number, [before_x, before_z]) in self.batches[..=own].iter().enumerate() {
            let earlier = if number < own { u64::MAX } else { (1 << (index % BATCH)) - 1 };
            let mut near = around(before_x, x.into()) & around(before_z, z.into()) & earlier;
            while near != 0 {
                visit(number * BATCH + near.trailing_zeros() as usize);
                near &= near - 1;
            }
        }
    }
}

/// The points within range of a strip.
#[inline]
fn around(before: &[u64; STRIPS + 1], strip: usize) -> u64 {
    let first = (strip + STRIPS - STRIPS_IN_RANGE) % STRIPS;
    let last = (strip + STRIPS_IN_RANGE) % STRIPS;
    let (up_to_last, from_first) = (before[last + 1], before[STRIPS] & !before[first]);
    if first < last { up_to_last & from_first } else { up_to_last | from_first }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    #[test]
    fn every_earlier_point_in_range_is_visited_in_order() {
        let (mut random, mut grid, mut pairs) = (Pcg32::seed_from_u64(1), Neighbours::default(), 0);
        for centre in -40..40 {
            let mut near_centre = || f64::from(centre) + random.random_range(-4.0..4.0);
            let points = [(); 150].map(|()| Position::new(near_centre(), 0.0, near_centre()));
            grid.refill(points.into_iter(), 0.95);
            for (index, &point) in points.iter().enumerate() {
                let in_range = |other: &usize| (points[*other] - point).length() <= 0.95;
                let mut visited = Vec::new();
                grid.each_before(index, |other| visited.push(other));
                visited.retain(in_range);
                assert_eq!(visited, Vec::from_iter((0..index).filter(in_range)));
                pairs += visited.len();
            }
        }
        assert!(pairs > 10_000);
    }
}
