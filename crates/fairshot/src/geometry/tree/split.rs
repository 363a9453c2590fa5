//! Splits items in two by the surface area heuristic: a query meets a box about as often as the box
//! has area.

use wide::f32x4;

use crate::geometry::Layers;
use crate::geometry::vec3d::Vec3d;

/// Places tried along each axis. More than this barely improves a tree.
const BINS: usize = 32;

/// A box in world metres. The fourth lane is unused.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub low: f32x4,
    pub high: f32x4,
}

impl Bounds {
    pub const EMPTY: Self =
        Self { low: f32x4::from_array([f32::MAX; 4]), high: f32x4::from_array([f32::MIN; 4]) };

    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self { low: self.low.fast_min(other.low), high: self.high.fast_max(other.high) }
    }

    #[inline]
    pub fn area(&self) -> f32 {
        let [x, y, z, _] = (self.high - self.low).to_array();
        x * y + y * z + z * x
    }

    #[inline]
    fn twice_centre(&self) -> f32x4 {
        self.low + self.high
    }
}

/// Something for the tree to hold.
#[derive(Clone, Copy)]
pub(in crate::geometry) struct Item {
    pub(super) bounds: Bounds,
    pub(super) layers: Layers,
    pub(super) id: u32,
}

impl Item {
    pub fn new(id: u32, [low, high]: [Vec3d; 2], layers: Layers) -> Self {
        let round = |corner: Vec3d, outward: fn(f32) -> f32| {
            let [x, y, z] = corner.to_array().map(|part| outward(part as f32));
            f32x4::from_array([x, y, z, 0.0])
        };
        let bounds = Bounds { low: round(low, f32::next_down), high: round(high, f32::next_up) };
        Self { bounds, layers, id }
    }
}

/// Reorders two or more items into two groups, neither empty, and returns the size of the first.
pub(super) fn split(items: &mut [Item]) -> usize {
    if items.len() == 2 {
        return 1;
    }
    let centres = items.iter().fold(Bounds::EMPTY, |all, item| {
        all.with(Bounds { low: item.bounds.twice_centre(), high: item.bounds.twice_centre() })
    });
    let used = BINS.min(4 * items.len());
    let spread = (centres.high - centres.low).fast_max(f32x4::splat(f32::EPSILON));
    let scale = f32x4::splat(used as f32) / spread;
    let bins_of = |item: &Item| {
        let bins = ((item.bounds.twice_centre() - centres.low) * scale).trunc_int();
        bins.to_array().map(|bin| (bin as usize).min(used - 1))
    };

    let mut bins = [[Group::EMPTY; BINS]; 3];
    for item in items.iter() {
        for (bins, bin) in bins.iter_mut().zip(bins_of(item)) {
            bins[bin] = bins[bin].with(Group { bounds: item.bounds, count: 1 });
        }
    }
    let Some((axis, first_above)) = cheapest_cut(&bins, used) else { return items.len() / 2 };

    let mut below = 0;
    for at in 0..items.len() {
        let is_below = bins_of(&items[at])[axis] < first_above;
        items.swap(at, below);
        below += usize::from(is_below);
    }
    below
}

/// The axis to cut, and the first bin above the cut. `None` if the items share one centre.
fn cheapest_cut(bins: &[[Group; BINS]; 3], used: usize) -> Option<(usize, usize)> {
    let (mut least, mut best) = (f32::INFINITY, None);
    for (axis, bins) in bins.iter().enumerate() {
        let mut costs_above = [0.0; BINS];
        let (mut below, mut above) = (Group::EMPTY, Group::EMPTY);
        for cut in (1..used).rev() {
            above = above.with(bins[cut]);
            costs_above[cut] = above.cost();
        }
        for cut in 1..used {
            below = below.with(bins[cut - 1]);
            let cost = below.cost() + costs_above[cut];
            if cost < least {
                (least, best) = (cost, Some((axis, cut)));
            }
        }
    }
    best
}

#[derive(Clone, Copy)]
struct Group {
    bounds: Bounds,
    count: u32,
}

impl Group {
    const EMPTY: Self = Self { bounds: Bounds::EMPTY, count: 0 };

    #[inline]
    fn with(self, other: Self) -> Self {
        Self { bounds: self.bounds.with(other.bounds), count: self.count + other.count }
    }

    /// Infinite for an empty group, which is never worth making.
    #[inline]
    fn cost(&self) -> f32 {
        if self.count == 0 { f32::INFINITY } else { self.bounds.area() * self.count as f32 }
    }
}
