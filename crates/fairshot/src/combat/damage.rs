use super::round::STAND_OFF;
use super::{Impact, Meeting, Struck, Zone};
use crate::math::{Position, Vec3};
use crate::weapons::WeaponId;
use crate::world::{EntityId, World};

/// A ray or projectile meeting a hitbox or a prop, as [`Hooks::hit`](crate::world::Hooks::hit) gets it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// Who fired.
    pub shooter: EntityId,
    /// With what.
    pub weapon: WeaponId,
    /// What was hit.
    pub target: EntityId,
    /// The index of the hitbox, in the order that the target's kind adds them. 0 for a prop.
    pub hitbox: u8,
    /// The zone of that hitbox. A prop is all torso.
    pub zone: Zone,
    /// Where, in the picture that the shot was tested against.
    pub point: Position,
    /// The shot's unit direction.
    pub direction: Vec3,
    /// After range and the hitbox's multiplier. A hook may change it.
    pub damage: f32,
    /// A hook may change it.
    pub response: Response,
}

/// What a shot does after a [`Hit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Response {
    /// It does its damage and ends.
    Stop,
    /// It does its damage and goes on.
    Continue,
    /// It goes on as if the target were not there.
    Ignore,
}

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

/// The most targets that one ray, or one tick of a projectile's flight, passes through.
/// Past that, hitboxes no longer stop it.
pub(super) const MAX_PASSES: usize = 8;

/// Asks the hooks what a meeting comes to, does the damage, and fills in `impact`.
/// False if the meeting is to be ignored.
pub(super) fn strike(
    world: &mut World<'_>,
    shooter: EntityId,
    meeting: &Meeting,
    strength: f32,
    impact: &mut Impact,
) -> bool {
    meeting.describe(impact);
    // The shot stops where its shooter saw it stop, but it cannot hurt a later life.
    impact.void = world.entity(meeting.target).and_then(|it| it.life()) != Some(meeting.life);
    if impact.void {
        return true;
    }
    let distance = (meeting.point - impact.origin).length();
    let damage = world.rules.weapon(impact.weapon).map_or(0.0, |it| it.damage_at(distance));
    let mut hit = Hit {
        shooter,
        weapon: impact.weapon,
        target: meeting.target,
        hitbox: meeting.hitbox,
        zone: meeting.zone,
        point: meeting.point,
        direction: meeting.direction,
        damage: damage * strength * meeting.multiplier,
        response: Response::Stop,
    };
    world.rules.hooks.iter().for_each(|hooks| hooks.hit(world, &mut hit));
    if hit.response == Response::Ignore {
        return false;
    }
    impact.ends = hit.response == Response::Stop;
    let cause = Cause::Shot(impact.weapon, meeting.zone);
    world.damage(&Damage::new(meeting.target, hit.damage, cause).by(shooter));
    let impulse = world.rules.weapon(impact.weapon).map_or(0.0, |weapon| weapon.impulse);
    shove(world, meeting.target, meeting.direction * (impulse * strength), meeting.local);
    true
}

/// Pushes a body at a point of its own frame, wherever it has got to since the picture.
pub(super) fn shove(world: &mut World<'_>, target: EntityId, impulse: Vec3, local: Vec3) {
    if let Some(pose) = world.pose(target).filter(|_| impulse != Vec3::ZERO) {
        world.impulse(target, impulse, pose.position + pose.rotation * local);
    }
}

impl Meeting {
    pub fn describe(&self, impact: &mut Impact) {
        impact.struck = if self.is_prop { Struck::Prop } else { Struck::Hitbox };
        // Clear of a prop, so that it shields what is behind it from a blast.
        impact.point = self.point + self.normal * if self.is_prop { STAND_OFF } else { 0.0 };
        impact.normal = self.normal;
        impact.target = Some(self.target);
        impact.hitbox = self.hitbox;
        impact.zone = self.zone;
    }
}
