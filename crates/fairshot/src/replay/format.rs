//! Format 1: what the chunks of a recording hold, in the encoding of `postcard`.
//!
//! Nothing here may ever change, not even the order of fields. It uses no type of the simulation,
//! so that those may. A new format gets new types, and keeps these to read old files.

use serde::{Deserialize, Serialize};

use super::error::{Outcome, corrupt};

/// The first byte is not text, so that no tool takes the file for any.
pub(super) const MAGIC: &[u8; 8] = b"\x89FSREPLY";
pub(super) const FORMAT: u32 = 1;

/// Steps in a metre, in a turn, and in one unit of a quaternion part, wherever no [`Field`] says.
pub(super) const METRE: f32 = 4096.0;
pub(super) const TURN: i32 = 1 << 20;
pub(super) const UNIT: f32 = 16384.0;

/// The first chunk: all that is fixed for the match, apart from the level.
#[derive(Serialize, Deserialize)]
pub(super) struct Description {
    pub note: String,
    pub first_tick: u32,
    pub tick_rate: u32,
    pub snapshot_rate: u32,
    /// The version of the simulation and the fingerprint of the rules, if there are tick records.
    pub simulation: Option<(u32, u64)>,
    pub kinds: Vec<Schema>,
    pub events: Vec<Schema>,
    /// Radius, height and crouched height.
    pub profiles: Vec<[f32; 3]>,
    pub weapons: Vec<Weapon>,
    pub models: Vec<Model>,
}

/// A kind of entity or of event.
#[derive(Serialize, Deserialize)]
pub(super) struct Schema {
    pub name: String,
    pub has_hitboxes: bool,
    pub fields: Vec<Field>,
}

/// One word.
#[derive(Serialize, Deserialize)]
pub(super) struct Field {
    /// Such as `Transform.position.x`.
    pub name: String,
    /// What 1 stands for, in metres, radians or the field's own units.
    pub step: f64,
    pub range: [i32; 2],
    pub interpolated: bool,
    pub names_entity: bool,
    /// It is expected to change by as much as it last did.
    pub keeps_moving: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Weapon {
    pub name: String,
    pub magazine: u16,
    pub pellets: u8,
    pub range: f32,
    /// Speed and radius.
    pub projectile: Option<[f32; 2]>,
    pub bounces: bool,
    pub blast_radius: Option<f32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Model {
    pub shape: Shape,
    pub mass: f32,
    pub vehicle: Option<Vehicle>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Shape {
    Cuboid { half_extents: [f32; 3] },
    Capsule { radius: f32, height: f32 },
    Hull { corners: Vec<[f32; 3]> },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Vehicle {
    /// Each with its share of the steering.
    pub wheels: Vec<([f32; 3], f32)>,
    /// Each with the name of its weapon.
    pub seats: Vec<([f32; 3], Option<String>)>,
    pub suspension: f32,
    pub steering_angle: f32,
    pub pivot_rate: f32,
}

/// One tick. Each part is a run of items, and can be skipped unread.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Entry<'a> {
    /// The state's hash, and a [`TableEdit`] for each kind. Empty between snapshots.
    pub state: &'a [u8],
    pub events: &'a [u8],
    pub shots: &'a [u8],
    /// This part alone belongs to the version of the simulation, and may change with it. It is
    /// empty if the tick cannot be run again.
    pub record: &'a [u8],
}

/// Differences from expected words: a count of those that are as expected, a count of those that
/// are not, their differences, and so on.
pub(super) type Changes = Vec<i32>;

/// How the entities of one kind differ from those of the last snapshot.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct TableEdit {
    /// Ids in rising order, each less the one before it.
    pub removed: Vec<u32>,
    pub added: Vec<u32>,
    /// Of every word of every row, with a new row expected to be zero but for its id.
    pub changes: Changes,
}

/// The index of an event's schema, and its words against the last of its kind in the chunk.
pub(super) type Message = (u8, Changes);

#[derive(Serialize, Deserialize)]
pub(super) struct Event {
    pub source: u32,
    /// The seat, counted from 1.
    pub owner: u8,
    /// Ticks since the command that caused it, if one did.
    pub command_age: Option<i32>,
    pub ordinal: u16,
    pub message: Message,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Shot {
    pub player: u8,
    pub shooter: u32,
    pub weapon: u8,
    pub verdict: u8,
    /// Ticks from its firing to this entry, and from the tick that it was meant for to its firing.
    pub age: i32,
    pub lateness: i32,
    /// Yaw and pitch.
    pub aim: [i32; 2],
    /// The tested origin, and the claimed one less that.
    pub origins: [[i32; 3]; 2],
    /// From the tested time to its firing, and from the claimed to the tested, in 65,536ths of a tick.
    pub lags: [i64; 2],
    /// Its refusal and its impacts.
    pub messages: Vec<Message>,
    pub targets: Vec<Target>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Target {
    pub id: u32,
    pub owner: u8,
    /// From the tested figure's position.
    pub nearest: [i32; 3],
    pub gap: u32,
    /// Its time and place are given from the shot's, and those of the other two from it.
    pub tested: Figure,
    pub seen: Option<Figure>,
    pub actual: Option<Figure>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Figure {
    pub later: i64,
    pub offset: [i32; 3],
    pub yaw: i32,
    pub hitbox_count: u8,
    /// [`HITBOX_WORDS`] for each, as if the yaw were 0, against the last figure in the chunk.
    pub hitboxes: Changes,
}

/// Zone, damage multiplier in [`UNIT`]s, and 0 for a box or 1 for a capsule. Then a box's centre,
/// half extents and rotation, or a capsule's two ends and radius.
pub(super) const HITBOX_WORDS: usize = 13;

pub(super) fn put(bytes: &mut Vec<u8>, item: &impl Serialize) {
    let appended = postcard::to_extend(item, std::mem::take(bytes));
    *bytes = appended.expect("every stored type can be written");
}

pub(super) fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Outcome<T> {
    let unreadable = |_| corrupt("a part of it does not decode, though its checksum is right");
    let (item, rest) = postcard::take_from_bytes(bytes).map_err(unreadable)?;
    *bytes = rest;
    Ok(item)
}
