//! A grid that finds who may be near whom, 64 characters at a time.

use crate::math::{Position, round};

/// Strips along each axis. They repeat, so that those far apart may share one: about 30 m apart,
/// for characters of the default size.
const STRIPS: usize = 128;

/// The strips that one range spans. More fit a circle closer, and take longer to mark.
const STRIPS_IN_RANGE: usize = 4;

const BATCH: usize = u64::BITS as usize;

/// For X and Z, and each strip across that axis, a bit for each point within range of it.
/// The extra strips at each end save wrapping while marking.
type Batch = [[u64; STRIPS + 2 * STRIPS_IN_RANGE]; 2];

#[derive(Default)]
pub(super) struct Neighbours {
    batches: Vec<Batch>,
    /// In steps of the position grid.
    strip_width: u32,
}

impl Neighbours {
    /// Empties it, to take `count` points and to find those within `range` metres of each other.
    pub fn reset(&mut self, count: usize, range: f32) {
        let width = range * Position::STEPS_PER_METRE / STRIPS_IN_RANGE as f32;
        self.strip_width = round(width).unsigned_abs() + 1;
        self.batches.clear();
        self.batches.resize(count.div_ceil(BATCH), [[0; _]; 2]);
    }

    /// Adds the next point. It visits, in order, all the earlier ones that are horizontally within
    /// range, and some that are not.
    #[inline]
    pub fn add(&mut self, index: usize, Position([x, _, z]): Position, mut visit: impl FnMut(usize)) {
        let strips = [x, z].map(|at| (at.abs_diff(i32::MIN) / self.strip_width) as usize % STRIPS);
        for (number, [along_x, along_z]) in self.batches[..=index / BATCH].iter().enumerate() {
            let mut near = marks(along_x, strips[0]) & marks(along_z, strips[1]);
            while near != 0 {
                visit(number * BATCH + near.trailing_zeros() as usize);
                near &= near - 1;
            }
        }
        for (along, strip) in self.batches[index / BATCH].iter_mut().zip(strips) {
            let in_range = &mut along[strip..=strip + 2 * STRIPS_IN_RANGE];
            in_range.iter_mut().for_each(|marks| *marks |= 1 << (index % BATCH));
        }
    }
}

#[inline]
fn marks(along: &[u64], strip: usize) -> u64 {
    let at = strip + STRIPS_IN_RANGE;
    along[at % STRIPS] | along.get(at % STRIPS + STRIPS).unwrap_or(&0)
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
            grid.reset(points.len(), 0.95);
            for (index, &point) in points.iter().enumerate() {
                let in_range = |other: &usize| (points[*other] - point).length() <= 0.95;
                let mut visited = Vec::new();
                grid.add(index, point, |other| visited.push(other));
                visited.retain(in_range);
                assert_eq!(visited, Vec::from_iter((0..index).filter(in_range)));
                pairs += visited.len();
            }
        }
        assert!(pairs > 10_000);
    }
}
