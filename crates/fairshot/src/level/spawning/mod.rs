//! Finds places to start in a level that names none.

mod floors;

use self::floors::{Above, Floor};
use super::walk::{self, COMPASS};
use super::{Level, Spawn};
use crate::geometry::Layers;
use crate::math::{Aim, Angle, Position, Vec3, min};

const MOST_SPAWNS: usize = 32;
/// Two bodies and room to turn.
const LEAST_SEPARATION: f32 = 2.0;
/// Bounds the sweeps, to about a second.
const MOST_SPOTS: usize = 200_000;
/// A little under what the default character can jump onto.
const CLIMB: f32 = 1.3;

/// A place where a character can stand.
struct Spot {
    column: [i32; 2],
    feet: Position,
    appeal: u32,
    /// The spots in the four neighbouring columns that can be walked to and back from.
    links: Vec<usize>,
}

pub(super) fn add_spawns(level: &mut Level) {
    let floors = floors::find(level);
    let mut spots: Vec<Spot> =
        floors.iter().filter_map(|floor| Spot::on(floor, level)).take(MOST_SPOTS).collect();
    link(&mut spots, level);
    let places = spread_out(best_region(&spots));
    level.spawns =
        places.into_iter().map(|feet| Spawn { feet, yaw: most_open_way(level, feet) }).collect();

    if level.spawns.is_empty() {
        let [low, high] = level.bounds();
        let feet = high + (low - high).flat() / 2.0 + Vec3::Y;
        level.spawns.push(Spawn { feet, yaw: Angle::ZERO });
        level
            .warnings
            .push("no starts, and no floor to stand on; added one above the level".into());
    }
}

impl Spot {
    fn on(floor: &Floor, level: &Level) -> Option<Self> {
        /// Lifts a capsule clear of the steepest walkable slope.
        const DROP_FROM: f32 = 0.2;
        /// So that rounding cannot leave the feet in the floor.
        const GAP: f32 = 0.004;
        let is_clear = |feet| {
            level.penetration(walk::body(), walk::centre_above(feet), Layers::MOVEMENT) == 0.0
        };
        let start = [DROP_FROM, walk::STEP_HEIGHT]
            .map(|rise| floor.point + Vec3::Y * rise)
            .into_iter()
            .find(|&feet| is_clear(feet))?;
        let feet = level.probe_walk(start, Vec3::ZERO, 0.0)? + Vec3::Y * GAP;
        let is_quiet = level.trigger_at(walk::body(), walk::centre_above(feet)).next().is_none();
        let appeal = appeal(floor, level);
        (is_clear(feet) && is_quiet).then(|| Self {
            column: floor.column,
            feet,
            appeal,
            links: Vec::new(),
        })
    }
}

/// How likely it is that play is meant to happen on a floor. The top of a sealed level, and the
/// ground that it stands on, are larger than any floor inside, so they must count for much less.
fn appeal(floor: &Floor, level: &Level) -> u32 {
    const BY_WALLS_AROUND: [u32; 5] = [2, 2, 3, 5, 12];
    const ACROSS_ANY_YARD: f32 = 200.0;
    let eye = floor.point + Vec3::Y * walk::HEIGHT;
    let meets_wall =
        |way: &&Vec3| level.cast_ray(eye, **way * ACROSS_ANY_YARD, Layers::MOVEMENT).is_some();
    match (floor.above, floor.is_upstairs) {
        (Above::Ceiling, _) => 16,
        (Above::Sky, false) => BY_WALLS_AROUND[COMPASS[..4].iter().filter(meets_wall).count()],
        (Above::Sky, true) => 1,
        (Above::BackFace, _) => 0,
    }
}

fn link(spots: &mut [Spot], level: &Level) {
    let leads_to = |from: Position, to: Position| {
        level.probe_walk(from, to - from, CLIMB).is_some_and(|end| (end - to).length() < 0.1)
    };
    for here in 0..spots.len() {
        let Spot { column: [x, z], feet, .. } = spots[here];
        for column in [[x + 1, z], [x, z + 1]] {
            let key = |spot: &Spot| (spot.column, spot.feet.0[1]);
            let [first, end] = [-CLIMB, CLIMB].map(|rise| {
                spots.partition_point(|spot| key(spot) < (column, (feet + Vec3::Y * rise).0[1]))
            });
            for there in first..end {
                if leads_to(feet, spots[there].feet) && leads_to(spots[there].feet, feet) {
                    spots[here].links.push(there);
                    spots[there].links.push(here);
                }
            }
        }
    }
}

/// The connected spots with the most appeal in all.
fn best_region(spots: &[Spot]) -> Vec<&Spot> {
    let mut seen = vec![false; spots.len()];
    let regions = (0..spots.len()).map(|seed| {
        let (mut region, mut pending) = (Vec::new(), vec![seed]);
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut seen[index], true) {
                region.push(&spots[index]);
                pending.extend(&spots[index].links);
            }
        }
        region
    });
    let worth =
        |region: &Vec<&Spot>| (region.iter().map(|spot| spot.appeal).sum::<u32>(), region.len());
    regions.max_by_key(worth).unwrap_or_default()
}

/// Each place is the furthest from those before it, among the spots away from walls and edges.
fn spread_out(mut region: Vec<&Spot>) -> Vec<Position> {
    let preferences: [fn(&&Spot) -> bool; 2] =
        [|spot| spot.appeal > 0, |spot| spot.links.len() >= 4];
    for is_preferred in preferences {
        if region.iter().any(is_preferred) {
            region.retain(is_preferred);
        }
    }
    let sum = region.iter().fold(Vec3::ZERO, |sum, spot| sum + (spot.feet - region[0].feet));
    let off_centre =
        |spot: &&&Spot| (spot.feet - region[0].feet - sum / region.len() as f32).length_squared();
    let mut next =
        region.iter().min_by(|a, b| off_centre(a).total_cmp(&off_centre(b))).map(|spot| spot.feet);

    let mut gaps: Vec<(f32, Position)> =
        region.iter().map(|spot| (f32::INFINITY, spot.feet)).collect();
    let mut places = Vec::new();
    while let Some(place) = next.filter(|_| places.len() < MOST_SPAWNS) {
        places.push(place);
        gaps.iter_mut().for_each(|(gap, feet)| *gap = min(*gap, (*feet - place).length()));
        let widest = gaps.iter().max_by(|a, b| a.0.total_cmp(&b.0));
        next = widest.filter(|(gap, _)| *gap >= LEAST_SEPARATION).map(|&(_, feet)| feet);
    }
    places
}

/// Towards the longest view, so that nobody starts with their nose to a wall.
fn most_open_way(level: &Level, feet: Position) -> Angle {
    const FAR_ENOUGH: f32 = 50.0;
    let [low, high] = level.bounds();
    let inward = low + (high - low) / 2.0 - feet;
    let openness = |way: &Vec3| {
        let hit =
            level.cast_ray(feet + Vec3::Y * walk::HEIGHT, *way * FAR_ENOUGH, Layers::MOVEMENT);
        (hit.map_or(1.0, |hit| hit.fraction), way.dot(inward))
    };
    let best = COMPASS
        .into_iter()
        .max_by(|a, b| openness(a).partial_cmp(&openness(b)).unwrap_or(std::cmp::Ordering::Equal));
    Aim::along(best.unwrap_or_default()).yaw
}
