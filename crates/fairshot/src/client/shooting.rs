//! The player's weapon, on the frame of the click.

use super::view::View;
use super::{Client, Notice, Sighting};
use crate::combat::{
    Arms, Bounds, Discharge, Lineup, Meeting, Passage, has_room_for, is_shooters_own,
};
use crate::math::Aim;
use crate::weapons::WeaponId;
use crate::world::{Action, Claim, Claims, EntityId, Scene, Shot, Tick, Transform};

impl Client {
    /// Fires the weapon in hand from the drawn eye, at the picture that was last drawn. Call it on
    /// every frame that the trigger is down; for a bow, on the frame that it is let go.
    ///
    /// It gives the tick that names the shot in later events, or `None` if the weapon is not
    /// ready. A hit on what is drawn is a [`Notice::Sighted`] at once.
    pub fn fire(&mut self, aim: Aim) -> Option<Tick> {
        let (shooter, mut shot) = self.aim_shot(aim)?;
        let (rules, level) = (self.rules.clone(), self.level.clone());
        let strength = self
            .try_weapon(&Action::Fire(shot))
            .filter(|_| has_room_for(shot.weapon, self.predicted(), 0))?;
        let tick = self.outbox.next_tick()?;
        let discharge =
            Discharge { shooter, tick, shot, weapon: rules.weapon(shot.weapon)?, strength };
        let mut bounds = Bounds::default();
        bounds.enclose(&level, &self.view.state, &[]);

        for pellet in 0..discharge.weapon.pellets {
            if let Some(projectile) = &discharge.weapon.projectile {
                self.launch_own_round(&discharge, projectile, pellet, &bounds);
                continue;
            }
            let (ray, _) = discharge.ray(pellet, &rules, &level);
            let drawn = Lineup::still(&level, &bounds, Scene::still(&self.view.state));
            let seen = drawn
                .meet(&ray, |target| !is_shooters_own(&self.view.state, Some(shooter), target));
            self.claim_props(&mut shot.props, shooter, &ray, seen);
            self.notices.extend(seen.and_then(|meeting| sighted(tick, pellet, &meeting)));
        }
        self.outbox.shot_aim = Some(aim);
        self.outbox.queue(Action::Fire(shot))
    }

    /// Traces a ray as the server will, and names near props until that ends as it was `seen` to.
    fn claim_props(
        &self,
        claims: &mut Claims,
        shooter: EntityId,
        ray: &Passage,
        seen: Option<Meeting>,
    ) {
        let View { state: drawn, picture, near_props, .. } = &self.view;
        let snapshots =
            self.received.states.get(picture.from).zip(self.received.states.get(picture.to));
        let Some((from, to)) = snapshots.filter(|_| !near_props.is_empty()) else { return };
        let mut bounds = Bounds::default();
        bounds.enclose(&self.level, from, &[to]);
        let pictured =
            Lineup::still(&self.level, &bounds, Scene::between(from, to, picture.fraction));
        let claim_for = |meeting: Meeting| {
            let prop = drawn.get::<Transform>(meeting.target)?.parent.unwrap_or(meeting.target);
            Claim::of(drawn.entity(prop).filter(|_| near_props.contains(&prop))?)
        };
        let outcome = |meeting: Option<Meeting>| meeting.map(|it| (it.target, it.hitbox));

        loop {
            let traced = pictured
                .with(claims)
                .meet(ray, |target| !is_shooters_own(drawn, Some(shooter), target));
            let mut culprits = [traced, seen].into_iter().flatten().filter_map(claim_for);
            if outcome(traced) == outcome(seen) || !culprits.any(|claim| claims.add(claim)) {
                return;
            }
        }
    }

    /// The weapon that [`fire`](Self::fire) would use. After a switch, the view is a tick behind.
    pub fn weapon(&self) -> Option<WeaponId> {
        self.next_arms()?.weapon()
    }

    /// Starts to draw the weapon in hand, if it is a bow. False if that changes nothing.
    pub fn draw_weapon(&mut self) -> bool {
        self.use_weapon(Action::Draw)
    }

    /// Reloads the weapon in hand. An empty one reloads by itself. False if that changes nothing.
    pub fn reload(&mut self) -> bool {
        self.use_weapon(Action::Reload)
    }

    /// Takes another carried weapon in hand, which gives up a reload. False if that changes nothing.
    pub fn switch_weapon(&mut self, weapon: WeaponId) -> bool {
        self.use_weapon(Action::Switch(weapon))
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
            Shot {
                weapon,
                life,
                origin,
                aim,
                picture: self.view.picture,
                props: Claims::NONE,
                overruled: None,
            },
        ))
    }

    fn use_weapon(&mut self, action: Action) -> bool {
        self.try_weapon(&action).and_then(|_| self.outbox.queue(action)).is_some()
    }

    /// Whether a command would change anything in the next tick. For a shot, gives its strength.
    fn try_weapon(&self, action: &Action) -> Option<f32> {
        let before = self.next_arms()?;
        let mut after = before;
        let strength = after.apply(action, self.outbox.next_tick()?, &self.rules).ok()?;
        (after != before).then_some(strength)
    }

    /// The player's weapons as the next command will find them.
    fn next_arms(&self) -> Option<Arms> {
        let character = self.predicted().viewpoint(self.player()?)?;
        let mut arms = character.get::<Arms>().filter(|_| character.life().is_some())?;
        for queued in self.outbox.commands.iter().skip(self.prediction.commands_applied) {
            arms.apply(&queued.action, queued.tick, &self.rules).ok();
        }
        Some(arms)
    }
}

pub(super) fn sighted(shot: Tick, pellet: u8, meeting: &Meeting) -> Option<Notice> {
    let Meeting { target, hitbox, zone, point, .. } = *meeting;
    (!meeting.is_prop).then_some(Notice::Sighted(Sighting {
        shot,
        pellet,
        target,
        hitbox,
        zone,
        point,
    }))
}
