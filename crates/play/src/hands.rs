//! From what the player wants to what the client is told.

use std::f32::consts::FRAC_PI_2;

use fairshot::client::Client;
use fairshot::combat::Arms;
use fairshot::level::{Level, Spawn};
use fairshot::math::{Aim, Angle, Vec3};
use fairshot::world::{Controls, Entity, EntityId};

/// What the player does in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Intent {
    /// All but the aim.
    pub controls: Controls,
    /// Radians to the left, and up.
    pub turn: [f32; 2],
    pub trigger: bool,
    pub reload: bool,
    /// The place of a weapon among those carried.
    pub slot: Option<usize>,
    /// Steps through the weapons.
    pub cycle: isize,
}

#[derive(Default)]
pub(crate) struct Hands {
    pub aim: Aim,
    /// When the last shot was, in seconds.
    pub fired_at: Option<f64>,
    is_drawing: bool,
    character: Option<EntityId>,
    /// The heading of the vehicle that the player rides.
    heading: Option<Angle>,
}

/// The player's character, as it is drawn.
pub(crate) fn own(client: &Client) -> Option<Entity<'_>> {
    client.view().viewpoint(client.player()?)
}

impl Hands {
    pub fn turn(&mut self, [left, up]: [f32; 2]) {
        let pitch = (self.aim.pitch.radians() + up).clamp(-FRAC_PI_2, FRAC_PI_2);
        self.aim.yaw = self.aim.yaw + Angle::from_radians(left);
        self.aim.pitch = Angle::from_radians(pitch);
    }

    pub fn face(&mut self, yaw: Angle) {
        self.aim = Aim { yaw, pitch: Angle::ZERO };
    }

    /// Faces the way of the spawn that a new character is on, and turns with a vehicle.
    pub fn follow(&mut self, client: &Client, level: &Level) {
        let (Some(me), view) = (own(client).map(Entity::id), client.view()) else { return };
        if self.character.replace(me) != Some(me) {
            let feet = view.pose(me).unwrap_or_default().position;
            let range = |spawn: &&Spawn| (spawn.feet - feet).length();
            let nearest = level.spawns().iter().min_by(|a, b| range(a).total_cmp(&range(b)));
            nearest.into_iter().for_each(|spawn| self.face(spawn.yaw));
        }
        let vehicle = view.seat(me).and_then(|(vehicle, _)| view.pose(vehicle));
        let heading = vehicle.map(|pose| Aim::along(pose.rotation * -Vec3::Z).yaw);
        match (std::mem::replace(&mut self.heading, heading), heading) {
            (Some(before), Some(now)) => self.aim.yaw = self.aim.yaw + (now - before),
            (None, Some(now)) => self.face(now),
            (_, None) => {}
        }
    }

    pub fn use_weapons(&mut self, client: &mut Client, intent: &Intent, now: f64) {
        let Some((arms, held)) = own(client).and_then(Entity::get::<Arms>).zip(client.weapon())
        else {
            return;
        };
        let carried: Vec<_> = arms.carried().map(|it| it.weapon).collect();
        let place = carried.iter().position(|it| *it == held).filter(|_| intent.cycle != 0);
        let cycled =
            place.map(|at| (at as isize + intent.cycle).rem_euclid(carried.len() as isize));
        if let Some(weapon) =
            intent.slot.or(cycled.map(|it| it as usize)).and_then(|it| carried.get(it))
        {
            client.switch_weapon(*weapon);
            self.is_drawing = false;
            return;
        }
        if intent.reload {
            client.reload();
        }

        let weapon = client.view().rules().settings().weapons.get(held);
        let is_bow = weapon.and_then(|it| it.projectile?.draw).is_some();
        let was_drawing = std::mem::replace(&mut self.is_drawing, is_bow && intent.trigger);
        let fires = if is_bow { was_drawing && !intent.trigger } else { intent.trigger };
        if self.is_drawing {
            client.draw_weapon();
        } else if fires && client.fire(self.aim).is_some() {
            self.fired_at = Some(now);
        }
    }
}
