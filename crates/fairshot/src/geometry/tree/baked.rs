//! A tree in a baked level: only which child goes where, which is what takes time to find. The
//! boxes are added up again from the items, so that no file can make them wrong.
//!
//! A node is its number of children, and then for each an item, or [`BRANCH`] and another node.

use super::lanes::WIDTH;
use super::node::{Child, Node};
use super::split::Bounds;
use super::{Item, Tree};
use crate::geometry::{Layers, Read, Sink, Source};

const BRANCH: u32 = u32::MAX;
/// More than the builder ever makes, and few enough for any stack.
const DEEPEST: usize = 96;

impl Tree {
    /// Stored trees of any other layout are built again. Raise it whenever the builder would make
    /// another tree of the same items: bodies meet primitives in the tree's order, and must move
    /// alike on a level and on an older bake of it.
    pub const LAYOUT: u32 = 1;

    pub fn write(&self, sink: &mut impl Sink) {
        self.write_node(Child::ROOT, sink);
    }

    fn write_node(&self, node: Child, sink: &mut impl Sink) {
        let children = || self.nodes[node.index() as usize].children();
        sink.put(children().count() as u8);
        for child in children() {
            sink.put(if child.is_leaf() { child.index() } else { BRANCH });
            if !child.is_leaf() {
                self.write_node(child, sink);
            }
        }
    }

    /// `items` are in order of id.
    pub fn read(source: &mut Source, items: &[Item]) -> Read<Self> {
        let mut reader =
            Reader { source, items, seen: vec![false; items.len()], nodes: Vec::new() };
        reader.node(0)?;
        if reader.seen.contains(&false) {
            return Err("a tree leaves something out".into());
        }
        reader.nodes.shrink_to_fit();
        Ok(Self { nodes: reader.nodes })
    }
}

struct Reader<'a, 'file> {
    source: &'a mut Source<'file>,
    items: &'a [Item],
    seen: Vec<bool>,
    nodes: Vec<Node>,
}

impl Reader<'_, '_> {
    fn node(&mut self, depth: usize) -> Read<(Child, Bounds, Layers)> {
        let count = usize::from(self.source.get::<u8>()?);
        // With two children each, there can be no more nodes than items.
        if depth > DEEPEST || count > WIDTH || (count < 2 && depth > 0) {
            return Err("a tree is misshapen".into());
        }
        let (at, mut all_bounds, mut all_layers) = (self.nodes.len(), Bounds::EMPTY, Layers::NONE);
        self.nodes.push(Node::default());
        for lane in 0..count {
            let (child, bounds, layers) = match self.source.get()? {
                BRANCH => self.node(depth + 1)?,
                item => self.leaf(item)?,
            };
            self.nodes[at].set(lane, child, &bounds, layers);
            (all_bounds, all_layers) = (all_bounds.with(bounds), all_layers | layers);
        }
        Ok((Child::node(at as u32), all_bounds, all_layers))
    }

    fn leaf(&mut self, id: u32) -> Read<(Child, Bounds, Layers)> {
        let seen = self.seen.get_mut(id as usize).filter(|seen| !**seen);
        *seen.ok_or("a tree holds something twice, or something that is not there")? = true;
        let Item { bounds, layers, .. } = self.items[id as usize];
        Ok((Child::leaf(id), bounds, layers))
    }
}
