//! Where crowds gather.

use fairshot::geometry::Capsule;
use fairshot::level::Level;
use fairshot::math::{Position, Vec3};
use fairshot::motion::Profile;

use crate::game::PLAYERS;

/// Several, so that the result is not that of one lucky floor.
const MOST_SITES: usize = 4;

/// Between starts, in metres: nobody begins by touching.
const SPACING: f32 = 0.9;

/// Starts are looked for this many spacings from the centre.
const REACH: i32 = 12;

/// The tallest step on the way in, in metres. A dynamic capsule climbs no stairs.
const KERB: f32 = 0.1;

pub struct Site {
    pub centre: Position,
    pub starts: Vec<Position>,
}

impl Site {
    /// The first spawns that have room around them. Most have a wall within the crowd's reach.
    pub fn find(level: &Level) -> Vec<Self> {
        let centres = level.spawns().iter().map(|spawn| spawn.feet);
        centres.filter_map(|centre| Self::around(level, centre)).take(MOST_SITES).collect()
    }

    fn around(level: &Level, centre: Position) -> Option<Self> {
        let mut cells: Vec<_> =
            (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |z| (x, z))).collect();
        cells.sort_by_key(|(x, z)| x * x + z * z);
        let offsets = cells.into_iter().map(|(x, z)| Vec3::new(x as f32, 0.0, z as f32) * SPACING);
        let centre = level.probe_walk(centre, Vec3::ZERO, KERB)?;
        let starts: Vec<_> =
            offsets.filter_map(|offset| walk(level, centre, offset)).take(PLAYERS).collect();
        (starts.len() == PLAYERS).then_some(Self { centre, starts })
    }
}

/// The end of a straight walk, if it can be walked both ways and sets off no trigger.
fn walk(level: &Level, from: Position, offset: Vec3) -> Option<Position> {
    let Profile { radius, height, .. } = Profile::default();
    let body = Capsule::upright(radius, height);
    let strides = (offset.length() / radius).ceil().max(1.0);
    let stride = offset * strides.recip();
    (0..strides as usize).try_fold(from, |feet, _| {
        let next = level.probe_walk(feet, stride, KERB)?;
        let back = level.probe_walk(next, -stride, KERB)?;
        let triggered = level.trigger_at(body, next + Vec3::Y * (height / 2.0)).next().is_some();
        ((back - feet).length() < KERB && !triggered).then_some(next)
    })
}
