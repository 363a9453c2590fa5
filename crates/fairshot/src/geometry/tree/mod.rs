//! A static tree of boxes, eight to a node, with one item in each leaf.

mod baked;
mod build;
mod darts;
mod lanes;
mod node;
mod probe;
mod split;

use super::Layers;
use crate::math::lanes::{Job, Lanes};
pub(super) use darts::{Dart, Darts};
use lanes::WIDTH;
use node::{Child, Node};
pub(super) use probe::{Probe, Region, Rounded};
pub(super) use split::Item;

/// Children that a walk can leave waiting. It is cheap to clear and is rarely filled; a walk that
/// fills it recurses, to a depth that the builder bounds.
const MOST_WAITING: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Tree {
    /// The root is first, and is there even if it holds nothing.
    nodes: Vec<Node>,
}

/// Looks for the first of the items along a probe.
pub(super) trait Seeker {
    /// The fraction past which nothing is of interest any more.
    fn limit(&self) -> f32;

    /// The probe cannot meet the item before `earliest`.
    fn visit(&mut self, item: u32, earliest: f32);
}

impl Tree {
    pub fn new(items: Vec<Item>) -> Self {
        Self { nodes: build::nodes(items) }
    }

    pub fn memory_bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
    }

    /// Shows the seeker each item whose box the probe meets within its limit, nearest first at each level.
    #[inline]
    pub fn seek(&self, probe: &Probe, layers: Layers, seeker: &mut impl Seeker) {
        self.seek_below(Child::ROOT, probe, layers, seeker);
    }

    #[inline]
    fn seek_below(&self, top: Child, probe: &Probe, layers: Layers, seeker: &mut impl Seeker) {
        Seeking { tree: self, top, probe, layers, seeker }.run_widest();
    }

    #[inline(always)]
    fn walk<L: Lanes>(&self, top: Child, probe: &Probe, layers: Layers, seeker: &mut impl Seeker) {
        let mut next = Waiting::new(top, 0.0);
        let (mut stack, mut count) = ([Waiting(0); MOST_WAITING], 0);
        loop {
            let child = next.child();
            if next.entry() > seeker.limit() {
                // Something nearer was found while it waited.
            } else if child.is_leaf() {
                seeker.visit(child.index(), next.entry());
            } else if count + WIDTH > MOST_WAITING {
                self.seek_below(child, probe, layers, seeker);
            } else {
                let node = &self.nodes[child.index() as usize];
                let (lanes, entries) = node.along::<L>(probe, layers, seeker.limit());
                let mut met = lanes.map(|lane| Waiting::new(node.child(lane), entries[lane]));
                if let Some(first) = met.next() {
                    let older = count;
                    next = met.fold(first, |nearest, other| {
                        count += 1;
                        nearest.max(other).insert_into(&mut stack[older..count]);
                        nearest.min(other)
                    });
                    continue;
                }
            }
            let Some(below) = count.checked_sub(1) else { return };
            (next, count) = (stack[below % MOST_WAITING], below);
        }
    }

    /// Visits each item whose box reaches into a region and, if there is one, into a `closer` fit.
    #[inline]
    pub fn each_in(
        &self,
        region: &Region,
        closer: Option<&Rounded>,
        layers: Layers,
        mut visit: impl FnMut(u32),
    ) {
        self.leaves_below(0, region, closer, layers, &mut visit);
    }

    fn leaves_below(
        &self,
        mut at: u32,
        region: &Region,
        closer: Option<&Rounded>,
        layers: Layers,
        visit: &mut impl FnMut(u32),
    ) {
        let (mut stack, mut count) = ([0; MOST_WAITING], 0);
        loop {
            let node = &self.nodes[at as usize];
            let lanes = node.reaching(region) & node.on_layers(layers);
            let leaves = lanes & node.leaves();
            if !leaves.is_empty() {
                let leaves = closer.map_or(leaves, |shape| leaves & node.touched_by(shape));
                leaves.for_each(|lane| visit(node.child(lane).index()));
            }
            let mut branches = (lanes & !node.leaves()).map(|lane| node.child(lane).index());
            if let Some(first) = branches.next() {
                at = first;
                for next in branches {
                    let other = std::mem::replace(&mut at, next);
                    match stack.get_mut(count) {
                        Some(slot) => (*slot, count) = (other, count + 1),
                        None => self.leaves_below(other, region, closer, layers, visit),
                    }
                }
            } else {
                let Some(below) = count.checked_sub(1) else { return };
                (at, count) = (stack[below % MOST_WAITING], below);
            }
        }
    }
}

struct Seeking<'a, S> {
    tree: &'a Tree,
    top: Child,
    probe: &'a Probe,
    layers: Layers,
    seeker: &'a mut S,
}

impl<S: Seeker> Job for Seeking<'_, S> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        self.tree.walk::<L>(self.top, self.probe, self.layers, self.seeker);
    }
}

/// A child, with the fraction at which a probe enters its box, packed so that the nearer is the less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting(u64);

impl Waiting {
    /// Floats that are not negative order as their bits do.
    #[inline]
    fn new(child: Child, entry: f32) -> Self {
        Self(u64::from(entry.to_bits()) << 32 | u64::from(child.0))
    }

    /// Takes its place among siblings that wait nearest last. The last slot is free.
    #[inline]
    fn insert_into(mut self, siblings: &mut [Self]) {
        let Some((free, waiting)) = siblings.split_last_mut() else { return };
        for sibling in waiting {
            (*sibling, self) = (self.max(*sibling), self.min(*sibling));
        }
        *free = self;
    }

    #[inline]
    fn child(self) -> Child {
        Child(self.0 as u32)
    }

    #[inline]
    fn entry(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }
}
