//! The player's weapon, on the frame of the click.

use super::{Client, Notice, Sighting};
use crate::combat::{Arms, Bounds, Discharge, Meeting};
use crate::math::Aim;
use crate::weapons::WeaponId;
use crate::world::{Action, EntityId, Scene, Shot, Tick};

impl Client {
    /// Fires the weapon in hand from the drawn eye, at the picture that was last drawn. Call it on
    /// every frame that the trigger is down; for a bow, on the frame that it is let go.
    ///
    /// It gives the tick that names the shot in later events, or `None` if the weapon is not
    /// ready. A hit on what is drawn is a [`Notice::Sighted`] at once.
    pub fn fire(&mut self, aim: Aim) -> Option<Tick> {
        let (shooter, shot) = self.aim_shot(aim)?;
        let (tick, strength) = self.use_weapon(Action::Fire(shot))?;
        self.outbox.shot_aim = Some(aim);

        let rules = self.rules.clone();
        let discharge =
            Discharge { shooter, tick, shot, weapon: rules.weapon(shot.weapon)?, strength };
        let mut bounds = Bounds::default();
        bounds.enclose(&self.view.state, &[]);
        for pellet in 0..discharge.weapon.pellets {
            match &discharge.weapon.projectile {
                Some(projectile) => self.launch_own_round(&discharge, projectile, pellet, &bounds),
                None => {
                    let (ray, _) = discharge.ray(pellet, &rules, &self.level);
                    let drawn = [Scene::still(&self.view.state); 2];
                    if let Some(meeting) = ray.meet(&bounds, drawn, |target| target != shooter) {
                        self.notices.push(sighted(tick, pellet, &meeting));
                    }
                }
            }
        }
        Some(tick)
    }

    /// The weapon that [`fire`](Self::fire) would use. After a switch, the view is a tick behind.
    pub fn weapon(&self) -> Option<WeaponId> {
        self.next_arms()?.weapon()
    }

    /// Starts to draw the weapon in hand, if it is a bow. False if that changes nothing.
    pub fn draw_weapon(&mut self) -> bool {
        self.use_weapon(Action::Draw).is_some()
    }

    /// Reloads the weapon in hand. An empty one reloads by itself. False if that changes nothing.
    pub fn reload(&mut self) -> bool {
        self.use_weapon(Action::Reload).is_some()
    }

    /// Takes another carried weapon in hand, which gives up a reload. False if that changes nothing.
    pub fn switch_weapon(&mut self, weapon: WeaponId) -> bool {
        self.use_weapon(Action::Switch(weapon)).is_some()
    }

    /// A shot from the drawn eye, with who fires it.
    pub(super) fn aim_shot(&self, aim: Aim) -> Option<(EntityId, Shot)> {
        let player = self.player()?;
        let (drawn, predicted) =
            (self.view().viewpoint(player)?, self.predicted().viewpoint(player)?);
        let life = predicted.life().filter(|life| drawn.life() == Some(*life))?;
        let (weapon, origin) = (self.next_arms()?.weapon()?, self.view().eye(drawn.id())?);
        Some((
            drawn.id(),
            Shot { weapon, life, origin, aim, picture: self.view.picture, overruled: None },
        ))
    }

    /// Sends a weapon command if the weapon will take it. Gives its tick, and a shot's strength.
    fn use_weapon(&mut self, action: Action) -> Option<(Tick, f32)> {
        let before = self.next_arms()?;
        let mut after = before;
        let strength = after.apply(&action, self.prediction.tick() + 1, &self.rules).ok()?;
        if after == before {
            return None;
        }
        Some((self.outbox.queue(action)?, strength))
    }

    /// The player's weapons as the next command will find them.
    fn next_arms(&self) -> Option<Arms> {
        let is_current = self.outbox.newest == Some(self.prediction.tick());
        let character = self.predicted().viewpoint(self.player()?)?;
        let mut arms =
            character.get::<Arms>().filter(|_| is_current && character.life().is_some())?;
        for queued in self.outbox.commands.iter().skip(self.prediction.commands_applied) {
            arms.apply(&queued.action, queued.tick, &self.rules).ok();
        }
        Some(arms)
    }
}

pub(super) fn sighted(shot: Tick, pellet: u8, meeting: &Meeting) -> Notice {
    let Meeting { target, hitbox, zone, point, .. } = *meeting;
    Notice::Sighted(Sighting { shot, pellet, target, hitbox, zone, point })
}
