//! Shots, blasts and blows that hooks cause, with no weapon in hand.

use super::blast::{Burst, detonate};
use super::{Combat, Discharge, Impact, Pellet, Response, Touch, has_room_for};
use crate::math::{Aim, Position};
use crate::weapons::WeaponId;
use crate::world::{Claims, EntityId, OverflowCause, Picture, Shot, World};

/// The most shots and blasts that wait for one hook to return, with all that they set off in turn.
const MAX_WAITING: usize = 1024;

/// The highest number of a pellet, which tells apart the blows and blasts of one tick.
const LAST_PELLET: usize = 31;

/// Something that a hook has set off, and that happens when it returns.
#[derive(Clone, Copy)]
pub(crate) struct Attack {
    attacker: EntityId,
    weapon: WeaponId,
    place: Position,
    /// `None` for a blast.
    aim: Option<Aim>,
}

impl World<'_> {
    /// Fires a weapon from any entity, such as a turret or an aircraft, as soon as the hook returns.
    /// Its rate of fire and ammunition are the game's to keep.
    ///
    /// In an aimed command it is tested as the player [saw](Self::seen) the world.
    pub fn fire(&mut self, shooter: EntityId, weapon: WeaponId, from: Position, aim: Aim) {
        self.queue(Attack { attacker: shooter, weapon, place: from, aim: Some(aim) });
    }

    /// Sets off a weapon's blast as soon as the hook returns, on everything where it is now.
    pub fn blast(&mut self, attacker: EntityId, weapon: WeaponId, centre: Position) {
        self.queue(Attack { attacker, weapon, place: centre, aim: None });
    }

    /// Hits what a query touched, as a shot from `weapon` would: through
    /// [`Hooks::hit`](crate::world::Hooks::hit), with its damage and an [`Impact`].
    /// It returns the hooks' response. The level stops everything.
    pub fn strike(&mut self, attacker: EntityId, weapon: WeaponId, touch: &Touch) -> Response {
        let origin = self.sight.map_or(touch.point, |sight| sight.origin);
        let pellet = self.next_pellet(attacker, weapon, origin);
        let scene = self.scene(self.picture());
        let verdict = touch.meeting.map(|meeting| pellet.judge(meeting, scene, self.state));
        let impact = match verdict {
            Some(verdict) if verdict.response == Response::Ignore => return Response::Ignore,
            Some(verdict) => verdict.land(self, attacker),
            None => pellet.miss(touch.point).on_level(touch.normal, true),
        };
        self.report(attacker, &Impact { ends: true, ..impact });
        verdict.map_or(Response::Stop, |verdict| verdict.response)
    }

    fn queue(&mut self, attack: Attack) {
        match self.attacks.len() < MAX_WAITING {
            true => self.attacks.push(attack),
            false => self.overflow(attack.attacker, OverflowCause::Count),
        }
    }

    fn picture(&self) -> Picture {
        self.sight.map_or(Picture::at(self.tick.into()), |sight| sight.picture)
    }

    fn next_pellet(&self, shooter: EntityId, weapon: WeaponId, origin: Position) -> Pellet {
        let earlier = self.events.iter().filter(|event| {
            (event.source, event.cause_tick) == (shooter, self.cause_tick)
                && event.get::<Impact>().is_some_and(|impact| impact.by_hook)
        });
        let number = earlier.count().min(LAST_PELLET) as u8;
        Pellet { shooter, weapon, number, origin, strength: 1.0, by_hook: true }
    }

    fn report(&mut self, source: EntityId, impact: &Impact) {
        self.emit_as(source, self.in_command.then_some(self.cause_tick), impact.ordinal(0), impact);
    }
}

impl Combat {
    /// Carries out what the hooks have set off since the last call.
    #[inline]
    pub fn run_attacks(&mut self, world: &mut World<'_>) {
        if world.attacks.is_empty() {
            return;
        }
        self.forget_bounds();
        // The list grows as one blast sets off another.
        for index in 0..MAX_WAITING {
            let Some(&attack) = world.attacks.get(index) else { break };
            match attack.aim {
                Some(aim) => self.fire_for_hook(world, attack, aim),
                None => self.blast_for_hook(world, attack),
            }
        }
        world.attacks.clear();
        self.finish_launches(world);
    }

    fn fire_for_hook(&mut self, world: &mut World<'_>, attack: Attack, aim: Aim) {
        let Attack { attacker: shooter, weapon: id, place: origin, .. } = attack;
        if !has_room_for(id, world, self.launched.len()) {
            return world.overflow(shooter, OverflowCause::Count);
        }
        let (picture, props) = (world.picture(), Claims::NONE);
        let shot = Shot { weapon: id, life: 0, origin, aim, picture, props, overruled: None };
        if let Some(mut discharge) = Discharge::new(shooter, world.cause_tick, shot, world.rules) {
            discharge.by_hook = true;
            self.discharge(world, &discharge);
        }
    }

    fn blast_for_hook(&mut self, world: &mut World<'_>, attack: Attack) {
        let Attack { attacker, weapon, place: centre, .. } = attack;
        let end = world.next_pellet(attacker, weapon, centre).miss(centre);
        world.report(attacker, &Impact { detonated: true, ..end });
        let (burst, now) = (Burst { weapon, centre, shooter: Some(attacker) }, world.tick.into());
        detonate(world, (&mut self.bounds, &mut self.blows), burst, Picture::at(now), |_| true);
    }
}
