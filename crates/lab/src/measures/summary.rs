//! The result of a match. Its fields are the keys of `fairshot match --json`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{percentile, sorted};
use crate::Link;

/// The result of a match.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// What was played.
    pub setup: Setup,
    /// The server's last tick.
    pub ticks: u32,
    /// The hash of the server's last state, in hexadecimal.
    pub state_hash: String,
    /// Snapshots that a client decoded to other values than the server holds.
    pub desyncs: u64,
    /// Clients that never heard enough from the server to play.
    pub never_played: usize,
    /// Inputs that missed their tick, after the first two seconds.
    pub late_inputs: u64,
    /// What happened when links lost everything.
    pub outages: Outages,
    /// The deepest that a character ever was in the level, in metres.
    pub deepest_in_wall_m: f32,
    /// The fastest that a crate ever went, in metres a second.
    pub fastest_crate_m_s: f32,
    /// All shots.
    pub shots: Shots,
    /// The shots of each weapon that was fired.
    pub shots_by_weapon: BTreeMap<String, Shots>,
    /// The shots by their shooter's lag, in bands of 10 ms.
    pub shots_by_lag: Vec<LagBand>,
    /// The seen hits of rays, by the index of the hitbox that was seen.
    pub hits_by_hitbox: BTreeMap<u8, Hits>,
    /// The seen hits of rays with some of the level between the shooter's eye and the target.
    pub hits_through_walls: Hits,
    /// The seen hits on characters who were drawn in a vehicle, by the name of the weapon.
    pub hits_on_riders: BTreeMap<String, Hits>,
    /// The refusals of each reason, both of whole shots and of their origin or time.
    pub refusals: BTreeMap<String, u64>,
    /// What lag compensation cost those who were hit.
    pub cover: Cover,
    /// What snapshots did to each client's own player.
    pub corrections: Corrections,
    /// Payload for each client.
    pub bandwidth: Bandwidth,
    /// Real time. It is the only part that differs between two runs of one match.
    pub timing: Timing,
    /// The measurements behind the percentiles, for plots.
    #[serde(skip)]
    pub samples: Samples,
}

/// What a match was played with.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Setup {
    /// The scene's name.
    pub scene: String,
    /// The level's file, if one replaced the scene's level.
    pub map: Option<String>,
    /// How many bots played.
    pub players: usize,
    /// For how long, before the last shots settled.
    pub seconds: f64,
    /// The seed.
    pub seed: u64,
    /// Ticks a second.
    pub tick_rate: u32,
    /// Every client's link.
    pub link: Link,
    /// The trace that was played on top of the link.
    pub trace: Option<String>,
    /// `exact`, `estimate` or `off`.
    pub rewind: String,
    /// The hit mode that overrode the weapons' own.
    pub hit_mode: Option<String>,
    /// `all` or `self`.
    pub predict: String,
}

/// Rays and projectiles, by what their shooter saw and what the server said.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Shots {
    /// All of them.
    pub fired: u64,
    /// The hits that the shooter's client found on characters as they were drawn. A ray that
    /// passes through one may have several.
    pub seen_hits: u64,
    /// Seen hits whose shooter or target was already dead on the server.
    pub void: u64,
    /// Other seen hits that the server gave to the same character and, for a ray, the same hitbox.
    pub confirmed: u64,
    /// The server's hits on a character that the shooter did not see hit.
    pub unseen_hits: u64,
    /// Those that validation refused. A dead shooter's are not counted.
    pub rejected: u64,
    /// Those that were fired from the server's origin or at its time, in place of the claimed one.
    pub overruled: u64,
    /// `confirmed / (seen_hits − void)`, if there were any such hits.
    pub agreement: Option<f64>,
}

/// Some of the seen hits, counted as in [`Shots`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hits {
    /// All of them.
    pub seen_hits: u64,
    /// Those whose shooter or target was already dead on the server.
    pub void: u64,
    /// The others that the server gave to the same hitbox.
    pub confirmed: u64,
    /// `confirmed / (seen_hits − void)`, if there were any such hits.
    pub agreement: Option<f64>,
}

/// The shots whose shooter had about one lag.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct LagBand {
    /// The least lag of the band: from the shooter's picture to the tick that fired the shot.
    pub lag_ms: u32,
    /// Its shots.
    pub shots: Shots,
}

/// Direct hits on characters who had already got out of the muzzle's sight on the server.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Cover {
    /// All direct hits that were not void.
    pub hits: u64,
    /// Those on a character in cover.
    pub hits_in_cover: u64,
    /// How long those had been in cover.
    pub in_cover_ms: Percentiles,
}

/// Snapshots, by how far they moved the local player.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Corrections {
    /// Not at all.
    pub none: u64,
    /// Under 0.1 m.
    pub small: u64,
    /// Up to 1.5 m.
    pub medium: u64,
    /// Further.
    pub hard: u64,
    /// Those that told of an unforeseen death, respawn or teleport. They have no distance, and
    /// are in none of the other figures.
    pub warps: u64,
    /// Those that caused a replay, whether or not it moved the player.
    pub rollbacks: u64,
    /// The mean distance, over all snapshots.
    pub mean_m: f64,
    /// The 99th percentile of it.
    pub p99_m: f32,
    /// The most of it.
    pub max_m: f32,
    /// Those that moved the player, by their likeliest cause.
    pub causes: BTreeMap<String, u64>,
}

/// Payload for each client, without transport headers.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Bandwidth {
    /// From the server.
    pub down_kbit_s: f64,
    /// To the server.
    pub up_kbit_s: f64,
    /// The largest packet either way, in bytes.
    pub max_datagram: usize,
}

/// Real time, in microseconds.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Timing {
    /// One tick of the server, with reading inputs and coding every snapshot.
    pub server_tick_us: Percentiles,
    /// One client update in which there was a replay.
    pub rollback_us: Percentiles,
}

/// A spread of measurements. All are 0 if there were none.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Percentiles {
    /// The median.
    pub p50: f32,
    /// The 99th percentile.
    pub p99: f32,
    /// The most.
    pub max: f32,
}

impl Percentiles {
    pub(crate) fn of(samples: &[f32]) -> Self {
        let sorted = sorted(samples);
        let [p50, p99, max] = [0.5, 0.99, 1.0].map(|share| percentile(&sorted, share));
        Self { p50, p99, max }
    }
}

/// Measurements, in the order that they were taken.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Samples {
    /// For each snapshot, how far it moved the local player.
    pub correction_m: Vec<f32>,
    /// For each tick of the server, its real time.
    pub server_tick_us: Vec<f32>,
    /// For each replay, the real time of its update.
    pub rollback_us: Vec<f32>,
    /// For each hit on a character in cover, how long it had been there.
    pub in_cover_ms: Vec<f32>,
}

/// Times when a client's link lost every packet.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Outages {
    /// How many ended during the match.
    pub ended: u64,
    /// The longest from a link's return until the server steered that player by an input from
    /// after it, and their client was predicting.
    pub slowest_control_s: f64,
    /// The same, until their inputs were on time as well.
    pub slowest_on_time_s: f64,
}
