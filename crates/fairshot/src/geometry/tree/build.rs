//! Builds a binary tree, then folds it into wide nodes in the way that gives them the least area
//! in all, and so the fewest visits.

use super::lanes::WIDTH;
use super::node::{Child, Node};
use super::split::{Bounds, Item, split};
use crate::geometry::Layers;

/// Below this depth items are simply halved, which bounds the recursion on any input.
const DEEPEST_SPLIT: usize = 48;

pub(super) fn nodes(mut items: Vec<Item>) -> Vec<Node> {
    if items.is_empty() {
        return vec![Node::default()];
    }
    let mut binary = BinaryTree(Vec::with_capacity(2 * items.len()));
    let (root, _) = binary.grow(&mut items, 0);
    let mut nodes = Vec::new();
    binary.fold(root, &mut nodes);
    nodes.shrink_to_fit();
    nodes
}

struct Branch {
    bounds: Bounds,
    layers: Layers,
    kind: Kind,
}

enum Kind {
    Leaf(u32),
    Fork {
        sides: [u32; 2],
        /// Given `n + 1` lanes, how many go to the first side; 0 if the fork is best left as one node.
        first_lanes: [u8; WIDTH],
    },
}

/// The least area of the nodes below a branch, if it may spread over `n + 1` lanes of its parent.
type Costs = [f32; WIDTH];

struct BinaryTree(Vec<Branch>);

impl BinaryTree {
    fn grow(&mut self, items: &mut [Item], depth: usize) -> (u32, Costs) {
        let (branch, costs) = if let [Item { bounds, layers, id }] = *items {
            (Branch { bounds, layers, kind: Kind::Leaf(id) }, [0.0; WIDTH])
        } else {
            let middle = if depth < DEEPEST_SPLIT { split(items) } else { items.len() / 2 };
            let (first, first_costs) = self.grow(&mut items[..middle], depth + 1);
            let (second, second_costs) = self.grow(&mut items[middle..], depth + 1);
            let (a, b) = (&self.0[first as usize], &self.0[second as usize]);
            let (bounds, layers) = (a.bounds.with(b.bounds), a.layers | b.layers);
            let (costs, first_lanes) = share_lanes(bounds.area(), &first_costs, &second_costs);
            let kind = Kind::Fork { sides: [first, second], first_lanes };
            (Branch { bounds, layers, kind }, costs)
        };
        self.0.push(branch);
        (self.0.len() as u32 - 1, costs)
    }

    /// Makes a node of a branch, and returns its index.
    fn fold(&self, branch: u32, nodes: &mut Vec<Node>) -> u32 {
        let at = nodes.len();
        nodes.push(Node::default());
        let mut children = Vec::with_capacity(WIDTH);
        self.spread(branch, WIDTH, &mut children);
        for (lane, child) in children.into_iter().enumerate() {
            let Branch { bounds, layers, kind } = &self.0[child as usize];
            let child = match *kind {
                Kind::Leaf(item) => Child::leaf(item),
                Kind::Fork { .. } => Child::node(self.fold(child, nodes)),
            };
            nodes[at].set(lane, child, bounds, *layers);
        }
        at as u32
    }

    /// Lists the branches that fill the lanes given to one branch.
    fn spread(&self, branch: u32, lanes: usize, children: &mut Vec<u32>) {
        match self.0[branch as usize].kind {
            Kind::Fork { sides, first_lanes } if first_lanes[lanes - 1] > 0 => {
                let first = usize::from(first_lanes[lanes - 1]);
                self.spread(sides[0], first, children);
                self.spread(sides[1], lanes - first, children);
            }
            _ => children.push(branch),
        }
    }
}

/// The best way to share each number of lanes between the sides of a fork.
fn share_lanes(area: f32, first: &Costs, second: &Costs) -> (Costs, [u8; WIDTH]) {
    let (mut costs, mut first_lanes) = ([f32::INFINITY; WIDTH], [1; WIDTH]);
    for lanes in 2..=WIDTH {
        for given in 1..lanes {
            let cost = first[given - 1] + second[lanes - given - 1];
            if cost < costs[lanes - 1] {
                (costs[lanes - 1], first_lanes[lanes - 1]) = (cost, given as u8);
            }
        }
    }
    let as_node = area + costs[WIDTH - 1];
    for lanes in 1..WIDTH {
        if lanes == 1 || as_node < costs[lanes - 1] {
            (costs[lanes - 1], first_lanes[lanes - 1]) = (as_node, 0);
        }
    }
    (costs, first_lanes)
}
