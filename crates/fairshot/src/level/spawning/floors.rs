//! Finds the floors of a level, storey above storey, on a grid of columns a metre apart.

use crate::geometry::Layers;
use crate::level::walk::{HEIGHT, WALKABLE_NORMAL_Y};
use crate::level::{Level, Solid, limits};
use crate::math::{Position, Vec3};

/// Columns each way from the middle. Players further apart than this would never meet.
const HALF_WIDTH: i32 = 80;
/// Bounds the work on a level that is a deep pile of huge triangles.
const MAX_COLUMN_TESTS: usize = 20_000_000;
const MAX_CROSSINGS: usize = 1_000_000;

/// Where a column passes through a surface that faces up and is not too steep.
pub(super) struct Floor {
    pub(super) column: [i32; 2],
    pub(super) point: Position,
    pub(super) above: Above,
    /// Whether there is a room beneath.
    pub(super) is_upstairs: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Above {
    Sky,
    Ceiling,
    /// The back of a surface, as seen from inside a closed mesh.
    BackFace,
}

struct Crossing {
    column: [i32; 2],
    height: f32,
    normal_y: f32,
}

/// The floors around the busiest part of the level, in order of column and height.
pub(super) fn find(level: &Level) -> Vec<Floor> {
    let Some(middle) = middle(level) else { return Vec::new() };
    let mut crossings = crossings(level, middle);
    // With no floor the right way up, the winding tells nothing.
    if !crossings.iter().any(|crossing| crossing.normal_y >= WALKABLE_NORMAL_Y) {
        crossings.iter_mut().for_each(|crossing| crossing.normal_y = crossing.normal_y.abs());
    }
    crossings.sort_by(|a, b| a.column.cmp(&b.column).then(a.height.total_cmp(&b.height)));

    let mut floors = Vec::new();
    for column in crossings.chunk_by(|a, b| a.column == b.column) {
        let mut is_upstairs = false;
        for (index, crossing) in column.iter().enumerate() {
            if crossing.normal_y < WALKABLE_NORMAL_Y {
                continue;
            }
            // A face that lies on this one, such as the bottom of a crate, says nothing.
            let higher = &column[index + 1..];
            let next =
                higher.get(higher.partition_point(|other| other.height <= crossing.height + 0.01));
            let above = match next {
                None => Above::Sky,
                Some(next) if next.height < crossing.height + HEIGHT => continue,
                Some(next) if next.normal_y < 0.0 => Above::Ceiling,
                Some(_) => Above::BackFace,
            };
            let [x, z] = crossing.column.map(|metres| metres as f32);
            let point = middle + Vec3::new(x, crossing.height, z);
            if floors.last().is_none_or(|last: &Floor| (point - last.point).length() > 0.02) {
                floors.push(Floor { column: crossing.column, point, above, is_upstairs });
                is_upstairs |= above == Above::Ceiling;
            }
        }
    }
    floors
}

fn triangles<'a>(solids: impl Iterator<Item = Solid<'a>>) -> impl Iterator<Item = [Position; 3]> {
    solids
        .filter(|solid| solid.surface().layers.intersects(Layers::MOVEMENT))
        .flat_map(|solid| solid.triangles())
}

/// The triangles in or near the columns about `middle`.
fn triangles_around(level: &Level, middle: Position) -> impl Iterator<Item = [Position; 3]> {
    let reach = Vec3::new(HALF_WIDTH as f32, 2.0 * limits::REACH as f32, HALF_WIDTH as f32);
    triangles(level.solids_in([middle + -reach, middle + reach]))
}

fn normal([a, b, c]: [Position; 3]) -> Vec3 {
    (b - a).cross(c - a).normalized().unwrap_or_default()
}

/// Where the detail is: a town, and not the middle of the plain that it stands on. If no floor
/// lies there, the nearest one.
fn middle(level: &Level) -> Option<Position> {
    let centroid = |[a, b, c]: [Position; 3]| a + ((b - a) + (c - a)) / 3.0;
    let stored = level.geometry.stored_primitives();
    let mut details: Vec<Position> =
        triangles(stored.map(|(primitive, surface)| Solid { primitive, surface }))
            .map(centroid)
            .chain(level.geometry.parts().instances.iter().map(|it| it.placement.position))
            .collect();
    if details.is_empty() {
        details.extend(level.bounds());
    }
    let busiest = Position([0, 1, 2].map(|axis| {
        details.sort_unstable_by_key(|detail| detail.0[axis]);
        let middle_half = &details[details.len() / 4..details.len() - details.len() / 4];
        let sum: i64 = middle_half.iter().map(|detail| i64::from(detail.0[axis])).sum();
        (sum / middle_half.len() as i64) as i32
    }));
    let is_floor = |corners: &[Position; 3]| normal(*corners).y.abs() >= WALKABLE_NORMAL_Y;
    if triangles_around(level, busiest).filter(is_floor).any(|corners| {
        columns_inside(corners.map(|corner| corner - busiest)).any(|hit| hit.is_some())
    }) {
        return Some(busiest);
    }
    let distance = |point: &Position| (*point - busiest).length_squared();
    let floors = triangles(level.solids()).filter(is_floor);
    floors.map(centroid).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

fn crossings(level: &Level, middle: Position) -> Vec<Crossing> {
    let tests = triangles_around(level, middle).flat_map(|corners| {
        let normal_y = normal(corners).y;
        let hits = columns_inside(corners.map(|corner| corner - middle));
        hits.map(move |hit| hit.map(|(column, height)| Crossing { column, height, normal_y }))
    });
    tests.take(MAX_COLUMN_TESTS).flatten().take(MAX_CROSSINGS).collect()
}

/// For each column in a triangle's bounds, where it passes through the triangle, if it does.
fn columns_inside([a, b, c]: [Vec3; 3]) -> impl Iterator<Item = Option<([i32; 2], f32)>> {
    let twice_area = |u: Vec3, v: Vec3| u.z * v.x - u.x * v.z;
    let whole = twice_area(b - a, c - a);
    let (low, high) = (a.lowest(b).lowest(c), a.highest(b).highest(c));
    let span = |axis: usize| {
        (low[axis].ceil() as i32).max(-HALF_WIDTH)..=(high[axis].floor() as i32).min(HALF_WIDTH)
    };
    let (xs, zs) = (span(0).filter(move |_| whole != 0.0), span(2));
    xs.flat_map(move |x| zs.clone().map(move |z| [x, z])).map(move |column| {
        let at = Vec3::new(column[0] as f32, 0.0, column[1] as f32);
        let weights = [(b, c), (c, a), (a, b)].map(|(u, v)| twice_area(u - at, v - at) / whole);
        let height = a.y + weights[1] * (b.y - a.y) + weights[2] * (c.y - a.y);
        weights.iter().all(|&weight| weight >= 0.0).then_some((column, height))
    })
}
