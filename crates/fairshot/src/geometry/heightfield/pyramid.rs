//! The lowest and highest height in each square of 2ⁿ cells a side.

use super::Ground;

/// The first level that is stored. Those below would take more memory than the heights, from which
/// they are quick to work out.
const FIRST: u32 = 2;
const BLOCK: usize = 1 << FIRST;

/// The lowest and the highest.
pub(super) type Range = [u16; 2];

const EMPTY: Range = [u16::MAX, 0];

#[derive(Clone, Debug)]
pub(super) struct Pyramid {
    /// From [`FIRST`] up to a single square.
    levels: Vec<Squares>,
}

#[derive(Clone, Debug)]
struct Squares {
    columns: usize,
    ranges: Vec<Range>,
}

impl Pyramid {
    pub fn new(ground: &Ground) -> Self {
        let mut levels = vec![Squares::of_blocks(ground)];
        while let Some(top) = levels.last().filter(|top| top.ranges.len() > 1) {
            levels.push(top.halved());
        }
        Self { levels }
    }

    pub fn whole(&self) -> Range {
        self.levels[self.levels.len() - 1].ranges[0]
    }

    pub fn memory_bytes(&self) -> usize {
        self.levels.iter().map(|level| size_of::<Range>() * level.ranges.capacity()).sum()
    }

    /// The ranges of two by two squares of a level, from `[x, z]` on, row by row. Squares past the
    /// edge repeat the last.
    #[inline]
    pub fn four(&self, ground: &Ground, level: u32, [x, z]: [u32; 2]) -> [Range; 4] {
        let [last_x, last_z] = ground.cells.map(|cells| (cells - 1) >> level);
        let (next_x, next_z) = (last_x.min(x + 1), last_z.min(z + 1));
        [[x, z], [next_x, z], [x, next_z], [next_x, next_z]].map(|[x, z]| match level {
            0 => range_of::<2>(ground, [x, z]),
            1 => range_of::<3>(ground, [2 * x, 2 * z]),
            _ => {
                let squares = &self.levels[(level - FIRST) as usize];
                squares.ranges[z as usize * squares.columns + x as usize]
            }
        })
    }
}

/// Over `N` by `N` samples.
#[inline]
fn range_of<const N: u32>(ground: &Ground, [x, z]: [u32; 2]) -> Range {
    let (mut range, [last_x, last_z]) = (EMPTY, ground.cells);
    for row in z..z + N {
        for column in x..x + N {
            range = joined(range, [ground.height(column.min(last_x), row.min(last_z)); 2]);
        }
    }
    range
}

#[inline]
fn joined(a: Range, b: Range) -> Range {
    [a[0].min(b[0]), a[1].max(b[1])]
}

impl Squares {
    /// A whole row at a time, which the compiler does with vectors: a baked level's load waits for it.
    fn of_blocks(ground: &Ground) -> Self {
        let [columns, rows] = ground.cells.map(|cells| (cells as usize).div_ceil(BLOCK));
        let width = ground.cells[0] as usize + 1;
        let mut ranges = Vec::with_capacity(columns * rows);
        let [mut lows, mut highs] = EMPTY.map(|height| vec![height; columns * BLOCK + 1]);
        for row in 0..rows {
            lows.fill(EMPTY[0]);
            highs.fill(EMPTY[1]);
            for samples in ground.heights.chunks(width).skip(row * BLOCK).take(BLOCK + 1) {
                for ((low, high), &height) in lows.iter_mut().zip(&mut highs).zip(samples) {
                    (*low, *high) = (height.min(*low), height.max(*high));
                }
            }
            let blocks = lows.windows(BLOCK + 1).zip(highs.windows(BLOCK + 1)).step_by(BLOCK);
            ranges.extend(blocks.map(|(lows, highs)| {
                (0..=BLOCK).fold(EMPTY, |range, at| joined(range, [lows[at], highs[at]]))
            }));
        }
        Self { columns, ranges }
    }

    fn halved(&self) -> Self {
        let (columns, rows) = (self.columns.div_ceil(2), self.ranges.len() / self.columns);
        let mut ranges = vec![EMPTY; columns * rows.div_ceil(2)];
        for (row, below) in self.ranges.chunks(self.columns).enumerate() {
            for (range, pair) in ranges[row / 2 * columns..].iter_mut().zip(below.chunks(2)) {
                *range = pair.iter().copied().fold(*range, joined);
            }
        }
        Self { columns, ranges }
    }
}
