//! From a weapon command to rays and rounds.

use std::f32::consts::TAU;

use super::{Arms, Combat, Fired, Pellet, Ray, Reason, Refusal};
use crate::bodies::{Vehicle, seat_weapon};
use crate::level::Level;
use crate::math::{Aim, Angle, Vec3};
use crate::weapons::{Weapon, WeaponId};
use crate::world::{Action, EntityId, Kind, PlayerId, Rules, Shot, State, Tick, World, dice};

/// A shot that its weapon has allowed. The shooter's client and the server each make one, and
/// get the same rays and rounds from it.
#[derive(Clone, Copy)]
pub(crate) struct Discharge<'a> {
    pub shooter: EntityId,
    pub tick: Tick,
    pub shot: Shot,
    pub weapon: &'a Weapon,
    pub strength: f32,
    pub by_hook: bool,
    /// Along the barrel, and two ways across it.
    barrel: [Vec3; 3],
}

impl<'a> Discharge<'a> {
    /// At full strength, from a weapon in hand.
    pub fn new(shooter: EntityId, tick: Tick, shot: Shot, rules: &'a Rules) -> Option<Self> {
        let (weapon, Aim { yaw, pitch }) = (rules.weapon(shot.weapon)?, shot.aim);
        let ahead = Aim { yaw, pitch: pitch + rules.elevation(shot.weapon) }.direction();
        let (across, up) = ahead.perpendiculars();
        let barrel = [ahead, across, up];
        Some(Self { shooter, tick, shot, weapon, strength: 1.0, by_hook: false, barrel })
    }

    /// The unit direction of one pellet: along the barrel, and then somewhere in the spread.
    pub fn direction(&self, pellet: u8) -> Vec3 {
        let [ahead, across, up] = self.barrel;
        if self.weapon.spread == 0.0 {
            return ahead;
        }
        let mut dice = dice(self.shooter, self.tick, pellet.into());
        // The square root spreads pellets evenly over the disc.
        let (stray, straight) =
            Angle::from_degrees(self.weapon.spread * dice.unit().sqrt()).sin_cos();
        let (sin, cos) = Angle::from_radians(TAU * dice.unit()).sin_cos();
        ahead * straight + (across * cos + up * sin) * stray
    }

    /// One pellet as a hitscan ray.
    pub fn ray(&self, number: u8, level: &Level) -> Ray {
        let Self { shooter, strength, by_hook, shot: Shot { weapon, origin, .. }, .. } = *self;
        let pellet = Pellet { shooter, weapon, number, origin, strength, by_hook };
        Ray::new(pellet, self.direction(number) * self.weapon.range, level)
    }
}

impl Combat {
    /// Runs a weapon command for the entity that `player` sees from.
    pub fn handle_weapon(&mut self, world: &mut World<'_>, player: PlayerId, action: &Action) {
        let shooter = world.viewpoint(player).map_or(player.entity(), |entity| entity.id());
        match (use_arms(world, shooter, action, self.launched.len()), action) {
            (Ok(strength), &Action::Fire(shot)) => {
                if let Some(mut discharge) =
                    Discharge::new(shooter, world.cause_tick, shot, world.rules)
                {
                    discharge.strength = strength;
                    self.discharge(world, &discharge);
                }
            }
            (Err(reason), Action::Fire(_) | Action::Refuse(_)) => {
                world.emit(shooter, &Refusal { reason, fired: false });
            }
            _ => {}
        }
    }

    pub(super) fn discharge(&mut self, world: &mut World<'_>, discharge: &Discharge<'_>) {
        let Discharge { shooter, shot, weapon, .. } = *discharge;
        if let Some(reason) = shot.overruled {
            world.emit(shooter, &Refusal { reason, fired: true });
        }
        world.emit(shooter, &Fired { weapon: shot.weapon, view_time: shot.picture.moment() });
        for pellet in 0..weapon.pellets {
            match &weapon.projectile {
                None => self.trace(world, discharge, pellet),
                Some(projectile) if projectile.predicted || world.is_server() => {
                    self.launch(world, discharge, projectile, pellet);
                }
                Some(_) => {}
            }
        }
    }
}

/// Whether a shot's projectiles fit under the limit, with those `launched` in this tick.
pub(crate) fn has_room_for(weapon: WeaponId, state: &State, launched: usize) -> bool {
    let in_flight = state.tables[Kind::PROJECTILE.index()].len() + launched;
    let launcher = state.rules().weapon(weapon).filter(|weapon| weapon.projectile.is_some());
    launcher.is_none_or(|it| {
        in_flight + usize::from(it.pellets) <= state.rules().settings().max_projectiles
    })
}

fn use_arms(
    world: &mut World<'_>,
    shooter: EntityId,
    action: &Action,
    launched: usize,
) -> Result<f32, Reason> {
    let life = world.entity(shooter).and_then(|entity| entity.life()).ok_or(Reason::Dead)?;
    if let Action::Fire(shot) = action {
        if shot.life != life {
            return Err(Reason::Dead);
        }
        if !has_room_for(shot.weapon, world, launched) {
            return Err(Reason::TooManyProjectiles);
        }
    }
    let mut arms: Arms = world.get(shooter).ok_or(Reason::WeaponNotHeld)?;
    let strength = arms.apply(action, world.cause_tick, world.rules)?;
    world.set(shooter, &arms);
    Ok(strength)
}

/// Hands riders the weapons of their seats, and takes those from whoever has left one.
pub(crate) fn mount_weapons(world: &mut World<'_>) {
    if !world.rules.kinds().any(|(_, spec)| spec.has::<Vehicle>()) {
        return;
    }
    for (kind, _) in world.rules.kinds().filter(|(_, spec)| spec.has::<Arms>()) {
        world.for_each_row(kind, |world, id, index| {
            let rider = world.entity_at(kind, index);
            let weapon = seat_weapon(world, rider);
            if Arms::mounted_by(rider) != weapon {
                let (tick, rules) = (world.tick, world.rules);
                world.update(id, |arms: &mut Arms| arms.mount(weapon, tick, rules));
            }
        });
    }
}
