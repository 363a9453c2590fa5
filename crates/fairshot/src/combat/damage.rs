use super::Zone;
use crate::weapons::WeaponId;
use crate::world::{EntityId, State};

/// Harm done to an entity, as [`Hooks::damaged`](crate::world::Hooks::damaged) gets it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Damage {
    /// Who is hurt.
    pub target: EntityId,
    /// How much.
    pub amount: f32,
    /// By what.
    pub cause: Cause,
    /// Who is to blame, if anyone.
    pub attacker: Option<EntityId>,
}

impl Damage {
    /// Damage with nobody to blame.
    pub fn new(target: EntityId, amount: f32, cause: Cause) -> Self {
        Self { target, amount, cause, attacker: None }
    }

    /// The same damage, blamed on `attacker`.
    pub fn by(self, attacker: EntityId) -> Self {
        Self { attacker: Some(attacker), ..self }
    }

    /// Whether it comes from anyone but the target's owner and their team.
    pub fn is_hostile(&self, state: &State) -> bool {
        let sides = state.entity(self.target).zip(self.attacker);
        !sides.is_some_and(|(target, attacker)| state.are_friends(target, attacker))
    }
}

/// What did some [`Damage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// A direct hit.
    Shot(WeaponId, Zone),
    /// A weapon's blast.
    Blast(WeaponId),
    /// A hurt volume of the level.
    Hazard,
    /// Falling out of the level. The amount is `f32::MAX`, every tick.
    OutOfWorld,
    /// A vehicle ran into it. The blame is the driver's, or else the vehicle's.
    Ram,
    /// The game's own, with a number of its choosing.
    Game(u16),
}
