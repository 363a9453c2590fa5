//! The most that a level may hold. `docs/levels.md` states the same figures.

use crate::math::Position;

/// Metres from the origin along each axis. Beyond it, the `f32` offset from one side of a level
/// to the other would be coarser than a character's skin.
pub(super) const REACH: f64 = 16_384.0;
/// A level file with its external buffers. A GLB's textures count, hence the room.
pub(crate) const FILE_BYTES: u64 = 512 << 20;
/// Hulls and triangles together, which take about a gigabyte while the tree is built.
pub(super) const PRIMITIVES: usize = 4_000_000;
/// The same for all instances together. Listing a level's solids goes through every one.
pub(super) const PLACED_PRIMITIVES: usize = 64_000_000;
/// Each takes about 200 bytes.
pub(super) const INSTANCES: usize = 1_000_000;
/// Each has a tree of its own.
pub(super) const PREFABS: usize = 65_536;
/// Tiles of terrain, such as 32 by 32.
pub(super) const TERRAINS: usize = 1_024;
/// Cells along a side of one terrain.
pub(super) const TERRAIN_SIDE: usize = 8_192;
/// Cells of all terrains. Baked, they still fit in [`FILE_BYTES`].
pub(super) const TERRAIN_CELLS: usize = 1 << 27;
/// The narrowest cell, in metres. A car already stands over 2,000 such triangles.
pub(super) const TERRAIN_CELL: f64 = 0.1;
/// Each trigger volume adds a little to every character's tick.
pub(super) const TRIGGERS: usize = 16_384;
/// Every door looks at every character on each tick.
pub(crate) const MOVERS: usize = 1_024;
/// Every respawn weighs every spawn.
pub(super) const SPAWNS: usize = 4_096;

/// The nearest position, if the point is a number and within reach.
pub(super) fn within_reach(metres: [f64; 3]) -> Result<Position, String> {
    match metres.into_iter().find(|part| !(-REACH..=REACH).contains(part)) {
        None => Ok(metres.into()),
        Some(part) if part.is_nan() => Err("a coordinate is not a number".into()),
        Some(part) => Err(format!(
            "a coordinate is {:?} m; a level must stay within {REACH} m of the origin",
            part as f32
        )),
    }
}

/// Refuses one more of something when `count` of them have reached the limit.
pub(super) fn room_for_one_more(count: usize, limit: usize, what: &str) -> Result<(), String> {
    if count < limit { Ok(()) } else { Err(format!("a level may have at most {limit} {what}")) }
}
