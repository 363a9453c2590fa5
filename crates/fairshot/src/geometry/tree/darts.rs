//! Many short probes down the tree together, a level at a time.
//!
//! One walk alone is a few nodes, and a wrong guess at a branch for each. Together they are two
//! long loops for each level, with no branch to guess.

use std::hint::select_unpredictable;

use wide::f32x4;

use super::Tree;
use super::node::Child;
use super::probe::NEVER;
use crate::geometry::Layers;
use crate::geometry::tolerance::{CULL_MARGIN, CULL_MARGIN_BY_SIZE};
use crate::math::lanes::{Job, Lanes, packed};
use crate::math::{Position, Vec3};

/// A moving sphere's box, in world metres and a little too large.
#[derive(Clone, Copy)]
pub(in crate::geometry) struct Dart {
    pub(super) low: [f32; 4],
    pub(super) high: [f32; 4],
    /// One over the motion.
    pub(super) inverse: [f32; 4],
}

impl Dart {
    #[inline]
    pub fn new(origin: Position, delta: Vec3, radius: f32) -> Self {
        let (origin, delta) =
            (origin.padded().round_float() / Position::STEPS_PER_METRE, packed(delta, 0.0));
        let half = (origin.abs() + delta.abs() + radius) * CULL_MARGIN_BY_SIZE as f32
            + (radius + CULL_MARGIN as f32);
        let inverse =
            (f32x4::ONE / delta).fast_min(f32x4::splat(NEVER)).fast_max(f32x4::splat(-NEVER));
        Self {
            low: (origin - half).to_array(),
            high: (origin + half).to_array(),
            inverse: inverse.to_array(),
        }
    }
}

/// The children of a node that a dart meets.
#[derive(Clone, Copy, Default)]
struct Met {
    dart: u32,
    node: u32,
    lanes: u32,
}

#[derive(Default)]
pub(in crate::geometry) struct Darts {
    /// Each with the caller's name for it.
    darts: Vec<(Dart, u32)>,
    /// Darts with the nodes that they have got to, and names with the items that they have met.
    front: Vec<[u32; 2]>,
    items: Vec<[u32; 2]>,
    met: Vec<Met>,
}

impl Darts {
    /// Room from the start for this many, so that a match seldom makes the lists grow.
    pub const ROOM: usize = 256;

    pub fn clear(&mut self) {
        self.darts.clear();
        self.darts.reserve(Self::ROOM);
    }

    #[inline]
    pub fn add(&mut self, name: u32, dart: Dart) {
        self.darts.push((dart, name));
    }

    /// A name and an item for each box on `layers` that a dart meets.
    pub fn throw(&mut self, tree: &Tree, layers: Layers) -> &[[u32; 2]] {
        for list in [&mut self.items, &mut self.front] {
            list.clear();
            list.reserve(4 * Self::ROOM);
        }
        self.met.resize(self.met.len().max(4 * Self::ROOM), Met::default());
        self.front.extend((0..self.darts.len() as u32).map(|dart| [dart, Child::ROOT.index()]));
        Throwing { darts: self, tree, layers }.run_widest();
        &self.items
    }
}

struct Throwing<'a> {
    darts: &'a mut Darts,
    tree: &'a Tree,
    layers: Layers,
}

impl Job for Throwing<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { darts: Darts { darts, front, items, met }, tree: Tree { nodes }, layers } = self;
        while !front.is_empty() {
            // One more is read ahead.
            met.resize(met.len().max(front.len() + 1), Met::default());
            let (met, mut count, mut children) = (&mut met[..], 0, 0);
            for &[dart, index] in front.iter() {
                let node = &nodes[index as usize];
                let lanes =
                    node.pierced_by::<L>(&darts[dart as usize].0) & node.on_layers(layers).0;
                met[count] = Met { dart, node: index, lanes };
                count += usize::from(lanes != 0);
                children += lanes.count_ones() as usize;
            }

            let (mut branches, mut leaves) = (0, items.len());
            front.resize(children, [0; 2]);
            items.resize(leaves + children, [0; 2]);
            let (next, found, mut at, mut lanes) =
                (&mut front[..], &mut items[..], 0, met[0].lanes);
            for _ in 0..children {
                let Met { dart, node, .. } = met[at];
                let child =
                    nodes[node as usize].child(lanes.trailing_zeros() as usize % super::WIDTH);
                (next[branches], found[leaves]) = ([dart, child.index()], [dart, child.index()]);
                branches += usize::from(!child.is_leaf());
                leaves += usize::from(child.is_leaf());
                let rest = lanes & (lanes - 1);
                lanes = select_unpredictable(rest == 0, met[at + 1].lanes, rest);
                at += usize::from(rest == 0);
            }
            front.truncate(branches);
            items.truncate(leaves);
        }
        items.iter_mut().for_each(|[dart, _]| *dart = darts[*dart as usize].1);
    }
}
