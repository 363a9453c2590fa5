//! What the hooks make of a shot that meets a hitbox or a prop, and what follows from that.

use super::round::STAND_OFF;
use super::{Cause, Damage, Impact, Meeting, Struck, Zone};
use crate::geometry::Surface;
use crate::math::{Position, Vec3};
use crate::weapons::{Projectile, WeaponId};
use crate::world::{Entity, EntityId, Scene, State, World};

/// A shot meeting a hitbox or a prop, as [`Hooks::hit`](crate::world::Hooks::hit) gets it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hit<'a> {
    /// Who fired.
    pub shooter: EntityId,
    /// With what.
    pub weapon: WeaponId,
    /// What was hit, as it was in the shooter's picture. It may have changed or gone since.
    pub target: Entity<'a>,
    /// The index of the hitbox, in the order that the target's kind adds them. 0 for a prop.
    pub hitbox: u8,
    /// The zone of that hitbox. A prop is all torso.
    pub zone: Zone,
    /// What a prop is made of. `None` for a hitbox.
    pub surface: Option<Surface>,
    /// Where, in the shooter's picture.
    pub point: Position,
    /// Out of the target, at unit length.
    pub normal: Vec3,
    /// The shot's unit direction.
    pub direction: Vec3,
    /// After range, strength and the hitbox's multiplier. A hook may change it.
    pub damage: f32,
    /// The share of its damage that the shot has if it goes on, from 0 to 1. A hook may change it.
    pub strength: f32,
    /// A hook may change it.
    pub response: Response,
}

/// What a shot does after a [`Hit`] or at a [`Wall`](super::Wall).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Response {
    /// It does its damage and ends. A projectile that bounces does so off a wall.
    Stop,
    /// It does its damage and goes on through.
    Continue,
    /// It does its damage and goes on in this direction. From then on it can hit its own shooter.
    Deflect(Vec3),
    /// It goes on as if nothing were there.
    Ignore,
}

impl Response {
    /// A deflection has a unit direction, or else is a stop.
    pub(super) fn checked(self) -> Self {
        match self {
            Self::Deflect(way) => way.normalized().map_or(Self::Stop, Self::Deflect),
            other => other,
        }
    }
}

/// The most hits and walls of one ray, or of one tick of a projectile's flight.
/// A ray ends at the last, and a projectile passes any more.
pub(crate) const MAX_PASSES: usize = 16;

/// One ray or projectile of a shot, on its way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pellet {
    pub shooter: EntityId,
    pub weapon: WeaponId,
    pub number: u8,
    pub origin: Position,
    pub strength: f32,
    pub by_hook: bool,
}

/// A meeting, with what the hooks made of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict {
    pub meeting: Meeting,
    pub response: Response,
    /// What the pellet has left.
    pub strength: f32,
    damage: f32,
    impulse: Vec3,
    /// As it is if the target still lives.
    pub impact: Impact,
}

impl Pellet {
    /// Its end with nothing struck, to build other impacts from.
    pub fn miss(&self, point: Position) -> Impact {
        Impact {
            weapon: self.weapon,
            pellet: self.number,
            struck: Struck::Nothing,
            point,
            normal: Vec3::ZERO,
            target: None,
            hitbox: 0,
            zone: Zone::Torso,
            void: false,
            ends: true,
            detonated: false,
            by_hook: self.by_hook,
            origin: self.origin,
        }
    }

    /// Asks the hooks about a meeting in `picture`. It changes nothing, so the shooter's client
    /// asks too, and gets the server's answer.
    pub fn judge(&self, meeting: Meeting, picture: Scene<'_>, state: &State) -> Verdict {
        let Meeting { hitbox, zone, surface, point, normal, direction, .. } = meeting;
        let weapon = state.rules().weapon(self.weapon);
        let full = weapon.map_or(0.0, |it| it.damage_at((point - self.origin).length()));
        let (mut damage, mut strength, mut response) =
            (full * self.strength * meeting.multiplier, self.strength, Response::Stop);

        let buffer = &mut None;
        let pictured = picture.from.entity(meeting.target).map(|it| picture.show(it, 0, buffer));
        if let Some(target) = pictured.or_else(|| state.entity(meeting.target)) {
            let Self { shooter, weapon, .. } = *self;
            let mut hit = Hit {
                shooter,
                weapon,
                target,
                hitbox,
                zone,
                surface,
                point,
                normal,
                direction,
                damage,
                strength,
                response,
            };
            state.rules().hooks.iter().for_each(|hooks| hooks.hit(state, &mut hit));
            (damage, strength, response) =
                (hit.damage, share(hit.strength), hit.response.checked());
        }

        let impact = Impact {
            struck: if meeting.is_prop() { Struck::Prop } else { Struck::Hitbox },
            normal,
            target: Some(meeting.target),
            hitbox,
            zone,
            ends: response == Response::Stop,
            // Clear of a prop, so that it shields what is behind it from a blast.
            ..self.miss(point + normal * if meeting.is_prop() { STAND_OFF } else { 0.0 })
        };
        let impulse = direction * (weapon.map_or(0.0, |it| it.impulse) * self.strength);
        Verdict { meeting, response, strength, damage, impulse, impact }
    }
}

impl Verdict {
    /// Whether a projectile comes off a prop unharmed, in place of striking it.
    pub fn bounces(&self, projectile: &Projectile) -> bool {
        self.response == Response::Stop && self.meeting.is_prop() && projectile.bounce.is_some()
    }

    /// Does the damage, and returns the impact.
    pub(super) fn land(&self, world: &mut World<'_>, shooter: EntityId) -> Impact {
        let Meeting { target, life, zone, local, .. } = self.meeting;
        // The shot goes as its shooter saw it go, but it cannot hurt a later life.
        let void = world.entity(target).and_then(|it| it.life()) != Some(life);
        if !void {
            let cause = Cause::Shot(self.impact.weapon, zone);
            world.damage(&Damage::new(target, self.damage, cause).by(shooter));
            shove(world, target, self.impulse, local);
        }
        Impact { void, ..self.impact }
    }
}

/// A strength that a hook has set, within its range. NaN is none.
pub(super) fn share(strength: f32) -> f32 {
    if strength > 0.0 { crate::math::min(strength, 1.0) } else { 0.0 }
}

/// Pushes a body at a point of its own frame, wherever it has got to since the picture.
pub(super) fn shove(world: &mut World<'_>, target: EntityId, impulse: Vec3, local: Vec3) {
    if impulse != Vec3::ZERO
        && let Some(pose) = world.pose(target)
    {
        world.impulse(target, impulse, pose.position + pose.rotation * local);
    }
}
