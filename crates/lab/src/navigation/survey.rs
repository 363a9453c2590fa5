//! Floods a level from its spawns, trying each way out of each place that it reaches.

use fairshot::geometry::Layers;
use fairshot::level::{Level, Trigger};
use fairshot::math::{Position, Vec3};

use super::flight::{self, BODY, centre_above, trigger_at};
use super::graph::{self, Edge, Graph, NodeId, WAYS, centimetres};

const STEP_HEIGHT: f32 = 0.57;
/// Under the 1.42 m that the default character jumps, to allow for a late take-off.
const JUMP_CLIMB: f32 = 1.3;
/// Upward, for a 1.42 m jump.
const JUMP_SPEED: f32 = 8.42;
/// Under the 5 m/s walk, to allow for an early take-off.
const LEAP_SPEED: f32 = 4.5;
/// A small share of air control, in m/s², for pads that throw straight up.
const AIR_STEERING: f32 = 4.0;

// What a route would walk, in metres, to avoid each of these.
const JUMP_PENALTY: f32 = 3.0;
const DROP_PENALTY: f32 = 2.0;
const LEAP_PENALTY: f32 = 15.0;

/// Bounds the time on a huge level. Indoor levels need about a tenth of this.
const MAX_NODES: usize = 30_000;
/// Cells grow beyond a metre when the spawns span more than this many, so that they still join.
const CELLS_ACROSS_SPAWNS: f32 = 120.0;

struct Survey<'level> {
    level: &'level Level,
    graph: Graph,
}

/// What lies one stride away.
enum Outcome {
    Ground {
        feet: Position,
        jump: bool,
    },
    Gateway {
        touched_at: Position,
        trigger: Trigger,
    },
    Wall,
    /// Harm, the void, or ground that cannot be stood on.
    Danger,
}

/// The graph, and the nodes of the spawns.
pub(super) fn flood(level: &Level) -> (Graph, Vec<NodeId>) {
    let mut survey = Survey { level, graph: Graph::new(spacing_for(level)) };
    let landings = level
        .spawns()
        .iter()
        .filter_map(|spawn| flight::land(level, spawn.feet, Vec3::ZERO, Vec3::ZERO));
    let starts = landings.map(|feet| survey.node_at(feet)).collect();
    for id in 0..MAX_NODES {
        if id == survey.graph.len() {
            break;
        }
        if survey.graph[id].is_ground {
            survey.explore(id);
        }
    }
    (survey.graph, starts)
}

fn spacing_for(level: &Level) -> f32 {
    let span = |axis: usize| {
        let places = || level.spawns().iter().map(|spawn| spawn.feet.metres()[axis] as f32);
        places().fold(f32::MIN, f32::max) - places().fold(f32::MAX, f32::min)
    };
    (span(0).max(span(2)) / CELLS_ACROSS_SPAWNS).max(1.0)
}

impl Survey<'_> {
    fn explore(&mut self, from: NodeId) {
        let (along_axes, diagonals) = ([0, 2, 4, 6], [1, 3, 5, 7]);
        along_axes.into_iter().for_each(|way| self.explore_way(from, way));
        for way in diagonals {
            // Cutting the corner of a pit is how bots fall in.
            let beside = (1 << (way - 1)) | (1 << ((way + 1) % WAYS.len()));
            if self.graph[from].brinks & beside == 0 {
                self.explore_way(from, way);
            } else {
                self.leap(from, way);
            }
        }
    }

    fn explore_way(&mut self, from: NodeId, way: usize) {
        let feet = self.graph[from].feet;
        let [x, z] = self.graph.cell_of(feet);
        let cell = [x + WAYS[way][0], z + WAYS[way][1]];
        let rise_to = |id: NodeId| (self.graph[id].feet - feet).y.abs();
        let known = self.graph.in_cell(cell).find(|&id| rise_to(id) <= JUMP_CLIMB);
        // Level ground is the same both ways.
        if let Some(to) = known.filter(|&id| rise_to(id) < 0.01)
            && let Some(back) = self.graph.edge(to, from).filter(|back| !back.jump)
        {
            return self.graph[from].edges.push(Edge { to, ..back });
        }

        // The middle of a cell may be in a door frame or on the lip of a ledge, so try around it.
        let middle = self.graph.middle_of(cell, feet);
        let ahead = graph::direction(way) * self.graph.spacing();
        let aside = ahead.cross(Vec3::Y);
        let spares = [aside * 0.35, aside * -0.35, ahead * 0.45].map(|offset| middle + offset);
        let spares = spares.into_iter().filter(|_| way.is_multiple_of(2));
        let mut is_brink = false;
        for target in known.map(|id| self.graph[id].feet).into_iter().chain([middle]).chain(spares)
        {
            match self.stride(feet, (target - feet).flat()) {
                Outcome::Wall => continue,
                Outcome::Danger => {
                    is_brink = true;
                    continue;
                }
                Outcome::Gateway { touched_at, trigger } => {
                    self.add_gateway(from, touched_at, way, trigger)
                }
                Outcome::Ground { feet: end, jump } => {
                    let is_drop = (feet - end).y > JUMP_CLIMB * self.graph.spacing();
                    // Ground found only by sidling along a danger is no place for a bot.
                    if is_brink && !is_drop {
                        continue;
                    }
                    is_brink = is_drop;
                    let penalty = if jump {
                        JUMP_PENALTY
                    } else if is_drop {
                        DROP_PENALTY
                    } else {
                        0.0
                    };
                    self.connect(from, end, jump, penalty);
                }
            }
            break;
        }
        if is_brink {
            self.graph[from].brinks |= 1 << way;
            self.leap(from, way);
        }
    }

    fn stride(&self, feet: Position, stride: Vec3) -> Outcome {
        let walk = |climb| self.level.probe_walk(feet, stride, climb);
        let end =
            walk(STEP_HEIGHT).map(|end| (end, false)).or_else(|| Some((walk(JUMP_CLIMB)?, true)));
        let Some((end, jump)) = end else {
            let clear_of_floor = centre_above(feet) + Vec3::Y * 0.05;
            let wall = self.level.sweep(BODY, clear_of_floor, stride, Layers::MOVEMENT);
            let stop = feet + stride * wall.map_or(1.0, |hit| hit.fraction);
            let otherwise = if wall.is_some() { Outcome::Wall } else { Outcome::Danger };
            return self.first_trigger(feet, stop).unwrap_or(otherwise);
        };
        let top = if (end - feet).y < -STEP_HEIGHT { feet + stride } else { end };
        match (self.first_trigger(feet, top), self.first_trigger(top, end)) {
            (Some(outcome), _) | (None, Some(outcome)) => outcome,
            (None, None) => Outcome::Ground { feet: end, jump },
        }
    }

    fn first_trigger(&self, from: Position, to: Position) -> Option<Outcome> {
        /// Metres between samples. Under the body's radius, so that a graze is noticed.
        const INTERVAL: f32 = 0.3;
        let samples = ((to - from).length() / INTERVAL).ceil() as u32;
        (1..=samples).find_map(|sample| {
            let touched_at = from + (to - from) * (sample as f32 / samples as f32);
            Some(match trigger_at(self.level, touched_at)? {
                trigger @ (Trigger::Teleport { .. } | Trigger::Push { .. }) => {
                    Outcome::Gateway { touched_at, trigger }
                }
                _ => Outcome::Danger,
            })
        })
    }

    fn add_gateway(&mut self, from: NodeId, touched_at: Position, way: usize, trigger: Trigger) {
        /// More than the distance at which a bot counts a waypoint as reached.
        const FOLLOW_THROUGH: f32 = 0.8;
        let land = |steering| flight::land(self.level, touched_at, Vec3::ZERO, steering);
        let mut exits: Vec<Position> = land(Vec3::ZERO).into_iter().collect();
        if exits.is_empty() && matches!(trigger, Trigger::Push { .. }) {
            exits.extend(
                (0..WAYS.len()).filter_map(|way| land(graph::direction(way) * AIR_STEERING)),
            );
        }
        if exits.is_empty() {
            self.graph[from].brinks |= 1 << way;
            return;
        }
        let heading = (touched_at - self.graph[from].feet).flat().normalized().unwrap_or_default();
        let gateway = self.graph.add(touched_at + heading * FOLLOW_THROUGH, false);
        let cost = centimetres(self.graph.spacing());
        self.graph[from].edges.push(Edge { to: gateway, cost, jump: false });
        for exit in exits {
            let to = self.node_at(exit);
            self.graph[gateway].edges.push(Edge {
                to,
                cost: centimetres(JUMP_PENALTY),
                jump: false,
            });
        }
    }

    /// Jumps off a brink, to cross a gap or to clear whatever juts out below.
    fn leap(&mut self, from: NodeId, way: usize) {
        let velocity = graph::direction(way) * LEAP_SPEED + Vec3::Y * JUMP_SPEED;
        if let Some(end) = flight::land(self.level, self.graph[from].feet, velocity, Vec3::ZERO) {
            self.connect(from, end, true, LEAP_PENALTY);
        }
    }

    fn connect(&mut self, from: NodeId, end: Position, jump: bool, penalty: f32) {
        let to = self.node_at(end);
        if to != from && self.graph.edge(from, to).is_none() {
            let cost =
                centimetres((self.graph[to].feet - self.graph[from].feet).length() + penalty);
            self.graph[from].edges.push(Edge { to, cost, jump });
        }
    }

    /// The node for this storey of this cell. A new one is put in the middle if there is room.
    fn node_at(&mut self, feet: Position) -> NodeId {
        let cell = self.graph.cell_of(feet);
        let same_storey =
            |other: Position| (other - feet).y.abs() <= STEP_HEIGHT * self.graph.spacing();
        if let Some(id) = self.graph.in_cell(cell).find(|&id| same_storey(self.graph[id].feet)) {
            return id;
        }
        let to_middle = self.graph.middle_of(cell, feet) - feet;
        let centred = (to_middle != Vec3::ZERO).then(|| self.stride(feet, to_middle));
        match centred {
            Some(Outcome::Ground { feet: middle, jump: false }) if same_storey(middle) => {
                self.graph.add(middle, true)
            }
            _ => self.graph.add(feet, true),
        }
    }
}
