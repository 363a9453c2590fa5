use std::collections::HashMap;
use std::ops::{Index, IndexMut, Range};

use fairshot::math::{Position, Vec3};

pub(super) type NodeId = usize;
pub(super) type Cell = [i32; 2];

/// The steps to a cell's neighbours, in order round it. The even ones are along the axes.
pub(super) const WAYS: [Cell; 8] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

pub(super) fn direction(way: usize) -> Vec3 {
    let [x, z] = WAYS[way];
    Vec3::new(x as f32, 0.0, z as f32).normalized().unwrap_or_default()
}

pub(super) fn centimetres(metres: f32) -> u32 {
    (metres * 100.0).ceil() as u32
}

/// Standing places, at most one for each storey of each square cell, and the ways between them.
pub(super) struct Graph {
    nodes: Vec<Node>,
    cells: HashMap<Cell, Vec<NodeId>>,
    spacing: f32,
}

pub(super) struct Node {
    pub(super) feet: Position,
    pub(super) edges: Vec<Edge>,
    /// If not, it is the way into a teleporter or onto a jump pad, and in no cell.
    pub(super) is_ground: bool,
    /// A bit for each of [`WAYS`] that leads to harm, the void or a long fall.
    pub(super) brinks: u8,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) to: NodeId,
    /// In centimetres of plain walking.
    pub(super) cost: u32,
    pub(super) jump: bool,
}

impl Node {
    /// The extra cost of coming here. Bots steer loosely, so routes keep off brinks and walls.
    pub(super) fn toll(&self) -> u32 {
        match (self.brinks, self.edges.len() < WAYS.len()) {
            (1.., _) => 150,
            (0, true) => 30,
            (0, false) => 0,
        }
    }
}

impl Graph {
    pub(super) fn new(spacing: f32) -> Self {
        Self { nodes: Vec::new(), cells: HashMap::new(), spacing }
    }

    pub(super) fn spacing(&self) -> f32 {
        self.spacing
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn ids(&self) -> Range<NodeId> {
        0..self.nodes.len()
    }

    pub(super) fn add(&mut self, feet: Position, is_ground: bool) -> NodeId {
        let id = self.nodes.len();
        self.nodes.push(Node { feet, edges: Vec::new(), is_ground, brinks: 0 });
        if is_ground {
            self.cells.entry(self.cell_of(feet)).or_default().push(id);
        }
        id
    }

    pub(super) fn edge(&self, from: NodeId, to: NodeId) -> Option<Edge> {
        self[from].edges.iter().find(|edge| edge.to == to).copied()
    }

    pub(super) fn cell_of(&self, feet: Position) -> Cell {
        let [x, _, z] = feet.metres();
        [x, z].map(|metres| (metres / f64::from(self.spacing)).floor() as i32)
    }

    /// The middle of a cell, at the height of `level_with`.
    pub(super) fn middle_of(&self, cell: Cell, level_with: Position) -> Position {
        let [x, z] = cell.map(|index| (f64::from(index) + 0.5) * f64::from(self.spacing));
        Position::new(x, level_with.metres()[1], z)
    }

    pub(super) fn in_cell(&self, cell: Cell) -> impl Iterator<Item = NodeId> {
        self.cells.get(&cell).into_iter().flatten().copied()
    }

    /// The ground that someone at `feet` stands on, or is about to land on.
    pub(super) fn nearest(&self, feet: Position) -> Option<NodeId> {
        let closer = |a: &NodeId, b: &NodeId| {
            self.remoteness(*a, feet).total_cmp(&self.remoteness(*b, feet))
        };
        let [x, z] = self.cell_of(feet);
        let around = (-2..=2).flat_map(|dx| (-2..=2).map(move |dz| [x + dx, z + dz]));
        let nearby = around.flat_map(|cell| self.in_cell(cell)).min_by(closer);
        nearby.or_else(|| self.ids().filter(|&id| self[id].is_ground).min_by(closer))
    }

    pub(super) fn is_near(&self, id: NodeId, feet: Position) -> bool {
        self.remoteness(id, feet) <= 2.0 * self.spacing
    }

    /// Ground that is overhead is much further than it looks, and ground below is nearer.
    fn remoteness(&self, id: NodeId, feet: Position) -> f32 {
        let offset = self[id].feet - feet;
        let weight = if offset.y > 0.6 { 4.0 } else { 0.8 };
        Vec3::new(offset.x, offset.y * weight, offset.z).length()
    }
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl IndexMut<NodeId> for Graph {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id]
    }
}
