//! Why a shot hit or missed: what its shooter saw, what the server tested, and the verdict.
//!
//! [`Server::shots`] reports the shots of the last tick. A projectile is decided later, so use a
//! [`Spotter`] to follow it to its end. Both only read the server, and change nothing in a match.
//!
//! [`Server::shots`]: crate::server::Server::shots

mod evidence;
mod figure;
mod rays;
mod spotter;
mod verdict;

pub(crate) use evidence::Evidence;
pub use figure::Figure;
pub use spotter::Spotter;
pub use verdict::Verdict;

use crate::combat::{Impact, Refusal};
use crate::math::{Aim, Position};
use crate::weapons::WeaponId;
use crate::world::{EntityId, Moment, PlayerId, Tick};

/// One pull of a player's trigger, as the server judged it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShotReport {
    /// Who pulled it.
    pub player: PlayerId,
    /// The entity that fired.
    pub shooter: EntityId,
    /// With what.
    pub weapon: WeaponId,
    /// The tick in which the server fired or refused it.
    pub tick: Tick,
    /// The tick that the player meant it for: the [cause](crate::world::Event::cause_tick) of its
    /// events.
    pub cause_tick: Tick,
    /// Where the sights pointed, before spread and the barrel's elevation.
    pub aim: Aim,
    /// What the shooter's client says that it drew.
    pub claimed: Outlook,
    /// What the server used. It is the same, unless rewind is not exact or a claim was overruled.
    pub tested: Outlook,
    /// Whether the server turned it down or overruled it.
    pub refusal: Option<Refusal>,
    /// All that its rays or projectiles struck, in order.
    pub impacts: Vec<Impact>,
    /// Up to three targets near its line. The first is the one that the verdict is about.
    pub targets: Vec<Target>,
    /// How it ended.
    pub verdict: Verdict,
}

/// Where and when a shot was fired from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outlook {
    /// The eye.
    pub origin: Position,
    /// The time at which other characters were drawn.
    pub time: Moment,
}

/// Something with hitboxes that a shot hit or came near.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// Which entity.
    pub id: EntityId,
    /// Whose it is.
    pub owner: Option<PlayerId>,
    /// As the shooter drew it at the click. `None` if they did not, or if that was longer ago than
    /// the server remembers.
    pub seen: Option<Figure>,
    /// As the server tested it: for a projectile, when that came nearest.
    pub tested: Figure,
    /// As it really was when it was tested. `None` if it had died.
    pub actual: Option<Figure>,
    /// Where the shot came nearest. For a ray that was stopped short, where it would have.
    pub nearest: Position,
    /// How far the shot was from a tested hitbox there, in metres. 0 if it touched one.
    pub gap: f32,
}
