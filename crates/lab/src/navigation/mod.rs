//! Where bots can go: a directed graph of standing places, flooded from a level's spawns.

mod flight;
mod graph;
mod survey;
#[cfg(test)]
mod tests;

use fairshot::level::Level;
use fairshot::math::Position;
use pathfinding::prelude::{astar, bfs_reach};

use self::graph::{Graph, NodeId, WAYS, centimetres};

/// The walk graph of a level, for the default character.
pub(crate) struct Navigation {
    graph: Graph,
    /// For each node, whether a spawn can be reached from it. The others are traps.
    has_way_out: Vec<bool>,
    /// The places worth roaming to. There is always one.
    destinations: Vec<Position>,
}

/// A place to head straight for.
///
/// The one before a teleporter's exit or a jump pad's landing lies a little way past where the
/// trigger starts, so that walking at it sets the trigger off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Waypoint {
    pub(crate) feet: Position,
    /// Whether to jump on leaving the waypoint before it.
    pub(crate) jump: bool,
}

impl Navigation {
    pub(crate) fn new(level: &Level) -> Self {
        let (graph, starts) = survey::flood(level);
        let has_way_out = can_reach_any(&graph, &starts);
        let is_inviting =
            |&id: &NodeId| has_way_out[id] && graph[id].is_ground && graph[id].brinks == 0;
        let mut destinations: Vec<_> =
            graph.ids().filter(is_inviting).map(|id| graph[id].feet).collect();
        destinations.extend(level.spawns().iter().map(|spawn| spawn.feet));
        Self { graph, has_way_out, destinations }
    }

    /// Replaces `into` with the way from one place to another, in walking order, and says whether
    /// it gets there. If not, it leads to the nearest place that can be reached and left again.
    pub(crate) fn route(
        &self,
        from_feet: Position,
        to_feet: Position,
        into: &mut Vec<Waypoint>,
    ) -> bool {
        into.clear();
        let (Some(start), Some(goal)) =
            (self.graph.nearest(from_feet), self.graph.nearest(to_feet))
        else {
            return false;
        };
        let mut closest = (f32::INFINITY, start);
        let whole_way = self.search(start, goal, |id| {
            let distance = (self.graph[id].feet - to_feet).length_squared();
            if distance < closest.0 && self.graph[id].is_ground && self.has_way_out[id] {
                closest = (distance, id);
            }
        });
        let arrives = whole_way.is_some() && self.graph.is_near(goal, to_feet);
        let path = whole_way.or_else(|| self.search(start, closest.1, |_| {})).unwrap_or_default();

        // The start is where the bot already is, unless it has strayed from the graph.
        if path.len() == 1
            || (self.graph[start].feet - from_feet).flat().length() > self.graph.spacing()
        {
            into.push(Waypoint { feet: self.graph[start].feet, jump: false });
        }
        into.extend(path.windows(2).map(|pair| Waypoint {
            feet: self.graph[pair[1]].feet,
            jump: self.graph.edge(pair[0], pair[1]).is_some_and(|edge| edge.jump),
        }));
        arrives
    }

    /// Somewhere to roam to, chosen by any random number.
    pub(crate) fn random_place(&self, roll: u32) -> Position {
        self.destinations[roll as usize % self.destinations.len()]
    }

    /// Whether there is harmless ground at `feet`, or a jump's height below, that is not a trap.
    pub(crate) fn is_safe(&self, feet: Position) -> bool {
        const HEIGHTS: std::ops::Range<f32> = -1.0..2.0;
        /// A bot this far past a node, towards a fall, is on the last of the ground.
        const LEEWAY: f32 = 0.2;
        self.graph.in_cell(self.graph.cell_of(feet)).any(|id| {
            let node = &self.graph[id];
            let offset = feet - node.feet;
            let leans_over = |way: usize| {
                node.brinks & (1 << way) != 0 && offset.dot(graph::direction(way)) > LEEWAY
            };
            HEIGHTS.contains(&offset.y) && self.has_way_out[id] && !(0..WAYS.len()).any(leans_over)
        })
    }

    /// The straight-line estimate overlooks teleporters, so a route takes one only if it lies on
    /// the way or nothing else leads there.
    fn search(
        &self,
        start: NodeId,
        goal: NodeId,
        mut visit: impl FnMut(NodeId),
    ) -> Option<Vec<NodeId>> {
        let graph = &self.graph;
        let onward = |&id: &NodeId| {
            graph[id].edges.iter().map(|edge| (edge.to, edge.cost + graph[edge.to].toll()))
        };
        let estimate = |&id: &NodeId| centimetres((graph[id].feet - graph[goal].feet).length());
        let is_goal = |&id: &NodeId| {
            visit(id);
            id == goal
        };
        astar(&start, onward, estimate, is_goal).map(|(path, _)| path)
    }
}

fn can_reach_any(graph: &Graph, goals: &[NodeId]) -> Vec<bool> {
    let mut sources = vec![Vec::new(); graph.len()];
    for id in graph.ids() {
        graph[id].edges.iter().for_each(|edge| sources[edge.to].push(id));
    }
    // The search starts from one extra node, which every goal leads to.
    sources.push(goals.to_vec());
    let mut reaches = vec![false; sources.len()];
    bfs_reach(graph.len(), |&id| sources[id].iter().copied()).for_each(|id| reaches[id] = true);
    reaches
}
