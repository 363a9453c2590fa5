use std::collections::VecDeque;

use crate::combat::{Impact, Struck, Zone};
use crate::math::{Position, Vec3};
use crate::weapons::WeaponId;
use crate::world::{EntityId, Event, PlayerId, Tick};

/// Something that a game may want to show.
///
/// Each event comes once as `Predicted` and then once as `Confirmed` or `Withdrawn`, or else once
/// as `Reported`. So start an effect on `Predicted` and on `Reported`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// The client expects this event, and has not heard from the server yet.
    Predicted(Event),
    /// The server had the predicted event too. These are the server's values.
    Confirmed(Event),
    /// The server did not have the predicted event.
    Withdrawn(Event),
    /// An event that was not predicted. Other players' come when the view reaches their tick.
    Reported(Event),
    /// One of the player's shots met a hitbox as it was drawn: the moment for a hit marker.
    Sighted(Sighting),
    /// A snapshot was checked against the prediction.
    Reconciled(Correction),
    /// The breaker tripped for this entity, and it has snapped. Mask that with a stagger.
    Staggered(EntityId),
    /// An input or a command of this name had a value outside its range, and was sent clamped.
    Clamped(&'static str),
}

/// A hit as its shooter saw it, whatever the server goes on to say.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting {
    /// What [`fire`](super::Client::fire) or [`send_aimed`](super::Client::send_aimed) returned.
    pub shot: Tick,
    /// What it was fired or struck with.
    pub weapon: WeaponId,
    /// Which of the shot's rays or projectiles it was.
    pub pellet: u8,
    /// What it met.
    pub target: EntityId,
    /// The index of the hitbox.
    pub hitbox: u8,
    /// The zone of that hitbox.
    pub zone: Zone,
    /// Where.
    pub point: Position,
}

impl Sighting {
    /// The notice for an impact, if that is on a hitbox.
    pub(super) fn notice(shot: Tick, impact: &Impact) -> Option<Notice> {
        let Impact { weapon, pellet, hitbox, zone, point, .. } = *impact;
        let target = impact.target.filter(|_| impact.struck == Struck::Hitbox)?;
        Some(Notice::Sighted(Self { shot, weapon, pellet, target, hitbox, zone, point }))
    }
}

/// What one snapshot did to the player.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Correction {
    /// Ticks that were run again: 0 if the snapshot was as predicted.
    pub replayed: u32,
    /// How far the replay moved the player at the current tick, in metres.
    pub distance: f32,
    /// How that is shown.
    pub tier: Tier,
    /// Why the player was moved, if they were.
    pub blame: Option<Blame>,
}

impl Correction {
    pub(super) const NONE: Self =
        Self { replayed: 0, distance: 0.0, tier: Tier::None, blame: None };
}

/// How a correction is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Tier {
    /// Nothing moved.
    None,
    /// A spring absorbs it.
    Small,
    /// It decays more slowly, sliding along whatever is in the way.
    Medium,
    /// The breaker trips, and it snaps.
    Hard,
    /// Not an error of position: the snapshot told of a death, a respawn or a teleport.
    Warp,
}

/// The likeliest reason for a correction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Blame {
    /// One of the player's own inputs or commands missed its tick.
    LateInput,
    /// Something nearby was not known to the client, or was too far off to be predicted.
    UnknownEntity,
    /// Another player did something that could not be guessed.
    RemoteInput,
    /// Every input was right. A hook is not deterministic, or acts on the server alone.
    NonDeterminism,
}

/// A projectile as it should be drawn this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawnProjectile {
    /// The same for the whole flight, and on the server.
    pub id: EntityId,
    /// What fired it.
    pub weapon: WeaponId,
    /// Who fired it.
    pub owner: Option<PlayerId>,
    /// Where it is.
    pub position: Position,
    /// In metres a second.
    pub velocity: Vec3,
}

#[derive(Default)]
pub(super) struct Notices {
    waiting: VecDeque<Notice>,
    /// How many corrections there have been of each [`Tier`].
    pub corrections: [u64; Tier::Warp as usize + 1],
}

impl Notices {
    /// So that a game that never asks does not run out of memory.
    const LIMIT: usize = 4096;

    pub fn push(&mut self, notice: Notice) {
        if let Notice::Reconciled(correction) = notice {
            self.corrections[correction.tier as usize] += 1;
        }
        if self.waiting.len() == Self::LIMIT {
            self.waiting.pop_front();
        }
        self.waiting.push_back(notice);
    }

    pub fn extend(&mut self, notice: Option<Notice>) {
        notice.into_iter().for_each(|notice| self.push(notice));
    }

    pub fn pop(&mut self) -> Option<Notice> {
        self.waiting.pop_front()
    }
}
