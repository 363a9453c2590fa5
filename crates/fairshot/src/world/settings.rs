use std::fmt::Display;
use std::ops::RangeInclusive;

use super::KindSpec;
use crate::motion::Profile;
use crate::schema::SchemaError;
use crate::weapons::{Air, WeaponTable};

/// The numbers of a match, which the server and every client must share.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Ticks a second, from 20 to 128. The default is 64.
    pub tick_rate: u32,
    /// Snapshots a second, from 10 to 128, met as nearly as whole ticks allow. The default is 32.
    pub snapshot_rate: u32,
    /// The furthest back that a shot is tested, from 0 to 1 s. The default is 0.4.
    pub rewind_cap: f32,
    /// Sizes and movement settings, from 1 to 256 of them. A character starts with the first.
    pub profiles: Vec<Profile>,
    /// The weapons. The default is the presets.
    pub weapons: WeaponTable,
    /// What projectiles fly through.
    pub air: Air,
    /// The most projectiles in flight, up to 65,536. A shot that would pass it is refused.
    /// The default is 16,384.
    pub max_projectiles: usize,
    /// What pulls bodies and vehicles down, from 0 to 100 m/s². The default is 9.81.
    pub body_gravity: f32,
    /// Whether bodies that have come to rest stop being simulated. The default is true.
    pub body_sleep: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tick_rate: 64,
            snapshot_rate: 32,
            rewind_cap: 0.4,
            profiles: vec![Profile::default()],
            weapons: WeaponTable::presets(),
            air: Air::default(),
            max_projectiles: 16_384,
            body_gravity: 9.81,
            body_sleep: true,
        }
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result<(), SchemaError> {
        within("tick_rate", self.tick_rate, 20..=128)?;
        within("snapshot_rate", self.snapshot_rate, 10..=128)?;
        within("rewind_cap", self.rewind_cap, 0.0..=1.0)?;
        within("max_projectiles", self.max_projectiles, 1..=KindSpec::MAX_LIMIT)?;
        within("body_gravity", self.body_gravity, 0.0..=100.0)?;
        within("the number of profiles", self.profiles.len(), 1..=256)?;
        within("the wind speed", self.air.wind.length(), 0.0..=100.0)?;
        within("the air density", self.air.density, 0.0..=10.0)?;
        self.profiles.iter().try_for_each(Profile::check)
    }
}

/// Refuses a setting that is outside its range, or is NaN.
pub(crate) fn within<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), SchemaError> {
    if range.contains(&value) {
        return Ok(());
    }
    let (low, high) = range.into_inner();
    Err(SchemaError(format!("{name} is {value}; it must be from {low} to {high}")))
}
