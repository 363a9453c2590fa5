use std::fmt;
use std::str::FromStr;

use super::{Drag, WeaponError};
use crate::math::max;

/// What a weapon launches, and how the network treats it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Projectile {
    /// Speed at the muzzle, in metres a second.
    pub speed: f32,
    /// Radius of the swept sphere, in metres. Zero sweeps a ray.
    pub radius: f32,
    /// Gravity, as a multiple of 9.80665 m/s².
    pub gravity: f32,
    /// How the air slows it. Wind acts through drag alone.
    pub drag: Drag,
    /// Seconds until it expires or, if `fused`, detonates.
    pub lifetime: f32,
    /// Whether the weapon's blast goes off at the end of the lifetime.
    pub fused: bool,
    /// How it bounces off the level. With `None` it stops there.
    pub bounce: Option<Bounce>,
    /// How holding the trigger strengthens it.
    pub draw: Option<Draw>,
    /// Metres at which a level shot in still air falls back to the line of sight. Zero is none.
    pub zero_range: f32,
    /// Metres within which it hits at once, as a hitscan ray does.
    pub instant_range: f32,
    /// How it makes up for the shooter's lag.
    pub hit_mode: HitMode,
    /// The most lag that a [`HitMode::Hybrid`] launch makes up, in seconds.
    pub catch_up_cap: Option<f32>,
    /// Which characters a [`HitMode::Hybrid`] launch meets while it makes up the lag.
    pub catch_up_against: CatchUp,
    /// Whether the shooter's client launches it on the click, rather than wait for the server.
    pub predicted: bool,
}

impl Default for Projectile {
    fn default() -> Self {
        Self {
            speed: 100.0,
            radius: 0.0,
            gravity: 1.0,
            drag: Drag::None,
            lifetime: 5.0,
            fused: false,
            bounce: None,
            draw: None,
            zero_range: 0.0,
            instant_range: 0.0,
            hit_mode: HitMode::default(),
            catch_up_cap: None,
            catch_up_against: CatchUp::default(),
            predicted: true,
        }
    }
}

/// What a projectile keeps of its speed when it bounces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounce {
    /// The share of the speed into the surface that comes back out.
    pub restitution: f32,
    /// The share of the speed along the surface that is lost.
    pub friction: f32,
}

impl Default for Bounce {
    fn default() -> Self {
        Self { restitution: 0.4, friction: 0.25 }
    }
}

/// A shot that grows stronger while the trigger is held, as a bow's does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Draw {
    /// Seconds to full strength.
    pub time: f32,
    /// The share of speed and damage with no draw at all.
    pub share: f32,
}

impl Draw {
    /// The share of speed and damage after holding for this long, from `share` up to exactly 1.
    pub fn strength(&self, seconds_held: f32) -> f32 {
        if seconds_held >= self.time {
            return 1.0;
        }
        self.share + (1.0 - self.share) * max(seconds_held / self.time, 0.0)
    }
}

impl Default for Draw {
    fn default() -> Self {
        Self { time: 0.8, share: 0.35 }
    }
}

/// How a projectile makes up for the time between what its shooter saw and the server's present.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HitMode {
    /// It starts now and meets characters where they are now, so shooters must lead by their lag.
    Realtime,
    /// It starts now and, all its life, meets characters as they were one lag ago.
    FullRewind,
    /// It flies the lag at once, and then meets characters where they are now.
    #[default]
    Hybrid,
}

impl HitMode {
    pub(super) const ALL: [Self; 3] = [Self::Realtime, Self::FullRewind, Self::Hybrid];
}

impl fmt::Display for HitMode {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Realtime => "realtime",
            Self::FullRewind => "full-rewind",
            Self::Hybrid => "hybrid",
        })
    }
}

impl FromStr for HitMode {
    type Err = WeaponError;

    fn from_str(name: &str) -> Result<Self, WeaponError> {
        let named = |mode: &Self| mode.to_string().eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(named).ok_or_else(|| {
            let names = Self::ALL.map(|mode| mode.to_string()).join(", ");
            WeaponError::new(format!("{name:?} is not a hit mode; it must be one of {names}"))
        })
    }
}

/// Which characters a [`HitMode::Hybrid`] projectile meets while it flies its shooter's lag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CatchUp {
    /// Characters as they were at each tick of the catch-up, which is what the shooter saw.
    #[default]
    History,
    /// Characters as they are now.
    Present,
}

impl CatchUp {
    pub(super) const ALL: [Self; 2] = [Self::History, Self::Present];
}

impl fmt::Display for CatchUp {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::History => "history",
            Self::Present => "present",
        })
    }
}
