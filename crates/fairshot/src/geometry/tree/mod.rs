//! A static tree of boxes, eight to a node, with one item in each leaf.
//!
//! Walks recurse, to a depth that the builder bounds, so they need no stack of their own.

mod build;
mod node;
mod split;

use super::Layers;
use node::{Child, Lanes, Node};
pub(super) use node::{Probe, Region};
pub(super) use split::Item;

#[derive(Clone, Debug)]
pub(super) struct Tree {
    /// The root is first, and is there even if it holds nothing.
    nodes: Vec<Node>,
}

/// Some of the leaves of one node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Twig {
    node: u32,
    leaves: Lanes,
}

/// Looks for the first of the items along a probe.
pub(super) trait Seeker {
    /// The fraction past which nothing is of interest any more.
    fn limit(&self) -> f32;

    fn visit(&mut self, item: u32);
}

impl Tree {
    pub fn new(items: Vec<Item>) -> Self {
        Self { nodes: build::nodes(items) }
    }

    /// Shows the seeker each item whose box the probe meets within its limit, roughly nearest first.
    #[inline]
    pub fn seek(&self, probe: &Probe, layers: Layers, seeker: &mut impl Seeker) {
        self.seek_below(0, probe, layers, seeker);
    }

    fn seek_below(&self, node: u32, probe: &Probe, layers: Layers, seeker: &mut impl Seeker) {
        let node = &self.nodes[node as usize];
        let (met, entries) = node.met_by(probe, seeker.limit());
        let mut lanes = met & node.on_layers(layers);
        while let Some(lane) = lanes.take_least(&entries) {
            if entries[lane] > seeker.limit() {
                return;
            }
            match node.child(lane) {
                Child::Leaf(item) => seeker.visit(item),
                Child::Node(below) => self.seek_below(below, probe, layers, seeker),
            }
        }
    }

    /// As [`seek`](Self::seek), among the leaves of one twig.
    #[inline]
    pub fn seek_in(&self, twig: Twig, probe: &Probe, seeker: &mut impl Seeker) {
        let node = &self.nodes[twig.node as usize];
        let (met, entries) = node.met_by(probe, seeker.limit());
        for lane in met & twig.leaves {
            if entries[lane] <= seeker.limit() {
                seeker.visit(node.index(lane));
            }
        }
    }

    /// Reports the leaves whose boxes reach into a region.
    #[inline]
    pub fn gather(&self, region: &Region, layers: Layers, found: &mut impl FnMut(Twig)) {
        self.gather_below(0, region, layers, found);
    }

    fn gather_below(&self, at: u32, region: &Region, layers: Layers, found: &mut impl FnMut(Twig)) {
        let node = &self.nodes[at as usize];
        let lanes = node.reaching(region) & node.on_layers(layers);
        let leaves = lanes & node.leaves();
        if !leaves.is_empty() {
            found(Twig { node: at, leaves });
        }
        for lane in lanes & !leaves {
            self.gather_below(node.index(lane), region, layers, found);
        }
    }

    #[inline]
    pub fn items(&self, twig: Twig) -> impl Iterator<Item = u32> {
        let node = &self.nodes[twig.node as usize];
        twig.leaves.map(|lane| node.index(lane))
    }

    /// The part of a twig that reaches into a region.
    #[inline]
    pub fn narrow(&self, twig: Twig, region: &Region) -> Twig {
        Twig { leaves: twig.leaves & self.nodes[twig.node as usize].reaching(region), ..twig }
    }
}
