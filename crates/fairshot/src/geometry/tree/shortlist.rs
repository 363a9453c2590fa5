use super::lanes::WIDTH;
use super::node::Node;
use super::{Rounded, Seeker};

/// Room from the start for this many items, so that walking into a detailed corner allocates nothing.
const ROOM: usize = 512;

/// Leaves from all over a tree, packed together so that each test of eight boxes does eight boxes' work.
#[derive(Clone, Debug)]
pub(in crate::geometry) struct Shortlist {
    /// Those past `count` hold stale boxes, which saves wiping them.
    nodes: Vec<Node>,
    count: usize,
}

impl Default for Shortlist {
    fn default() -> Self {
        Self { nodes: Vec::with_capacity(ROOM / WIDTH), count: 0 }
    }
}

impl Shortlist {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    #[inline]
    pub(super) fn push(&mut self, from: &Node, lane: usize) {
        if self.count == self.nodes.len() * WIDTH {
            self.grow();
        }
        self.nodes[self.count / WIDTH].copy_leaf(self.count % WIDTH, from, lane);
        self.count += 1;
    }

    #[cold]
    fn grow(&mut self) {
        self.nodes.push(Node::default());
    }

    /// Shows the seeker each item whose box a moving shape may meet within its limit.
    #[inline]
    pub fn seek(&self, shape: &Rounded, seeker: &mut impl Seeker) {
        let reach = &shape.reach();
        // A long list is mostly out of one move's reach, and a box shows that at a third of the cost.
        for node in self.in_use().iter().filter(|node| !node.reaching(reach).is_empty()) {
            let (neared, entries) = node.neared_by(shape, seeker.limit());
            for lane in neared & node.leaves() {
                if entries[lane] <= seeker.limit() {
                    seeker.visit(node.child(lane).index(), entries[lane]);
                }
            }
        }
    }

    /// Visits each item whose box a shape touches.
    #[inline]
    pub fn each_touching(&self, shape: &Rounded, mut visit: impl FnMut(u32)) {
        for node in self.in_use() {
            (node.touched_by(shape) & node.leaves())
                .for_each(|lane| visit(node.child(lane).index()));
        }
    }

    pub fn items(&self) -> impl Iterator<Item = u32> {
        self.in_use().iter().flat_map(|node| node.leaves().map(|lane| node.child(lane).index()))
    }

    #[inline]
    fn in_use(&self) -> &[Node] {
        &self.nodes[..self.count.div_ceil(WIDTH)]
    }
}
