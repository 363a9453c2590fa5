//! The player's weapon, on the frame of the click.

use arrayvec::ArrayVec;

use super::view::View;
use super::{Client, Sighting};
use crate::combat::{
    Arms, Bounds, Discharge, Lineup, MAX_PASSES, Ray, Stage, Verdict, has_room_for,
};
use crate::math::Aim;
use crate::weapons::WeaponId;
use crate::world::{Action, Claim, Claims, EntityId, Scene, Shot, State, Tick, Transform};

impl Client {
    /// Fires the weapon in hand from the drawn eye, at the picture that was last drawn. Call it on
    /// every frame that the trigger is down; for a bow, on the frame that it is let go.
    ///
    /// It gives the tick that names the shot in later events, or `None` if the weapon is not
    /// ready. A hit on what is drawn is a [`Sighted`](super::Notice::Sighted) at once.
    pub fn fire(&mut self, aim: Aim) -> Option<Tick> {
        let (shooter, mut shot) = self.aim_shot(aim)?;
        let (rules, level) = (self.rules.clone(), self.level.clone());
        let strength = self
            .try_weapon(&Action::Fire(shot))
            .filter(|_| has_room_for(shot.weapon, self.predicted(), 0))?;
        let tick = self.outbox.next_tick()?;
        let mut discharge = Discharge::new(shooter, tick, shot, &rules)?;
        discharge.strength = strength;
        let bounds = Bounds::around(&level, &self.view.state, &[]);

        let mut pictured = None;
        for pellet in 0..discharge.weapon.pellets {
            if let Some(projectile) = &discharge.weapon.projectile {
                self.launch_own_round(&discharge, projectile, pellet, &bounds);
                continue;
            }
            let ray = discharge.ray(pellet, &level);
            let drawn = Lineup::still(&level, &bounds, Scene::still(&self.view.state));
            let seen = verdicts(ray.clone(), drawn, &self.view.state);
            self.claim_props(&mut shot.props, &ray, &seen, &mut pictured);
            for verdict in &seen {
                self.notices.extend(Sighting::notice(tick, &verdict.impact));
            }
        }
        self.predict_along(&shot);
        self.outbox.shot_aim = Some(aim);
        self.outbox.queue(Action::Fire(shot))
    }

    /// Traces a ray as the server will, and names near props until that ends as it was `seen` to.
    fn claim_props(
        &self,
        claims: &mut Claims,
        ray: &Ray,
        seen: &[Verdict],
        bounds: &mut Option<Bounds>,
    ) {
        let View { state: drawn, picture, near_props, .. } = &self.view;
        let snapshots =
            self.received.states.get(picture.from).zip(self.received.states.get(picture.to));
        let Some((from, to)) = snapshots.filter(|_| !near_props.is_empty()) else { return };
        let bounds = bounds.get_or_insert_with(|| Bounds::around(&self.level, from, &[to]));
        let pictured =
            Lineup::still(&self.level, bounds, Scene::between(from, to, picture.fraction));
        let claim_for = |target: EntityId| {
            let prop = drawn.get::<Transform>(target)?.parent.unwrap_or(target);
            Claim::of(drawn.entity(prop).filter(|_| near_props.contains(&prop))?)
        };
        let outcome = |all: &[Verdict], index: usize| {
            all.get(index).map(|verdict| (verdict.meeting.target, verdict.meeting.hitbox))
        };

        loop {
            let traced = verdicts(ray.clone(), pictured.with(claims), drawn);
            let mut pairs = (0..MAX_PASSES).map(|it| [outcome(&traced, it), outcome(seen, it)]);
            let culprits = pairs.find(|[one, other]| one != other).into_iter().flatten().flatten();
            if !culprits.filter_map(|(target, _)| claim_for(target)).any(|it| claims.add(it)) {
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
        let (shooter, sight) = self.sight(aim)?;
        Some((shooter, Shot { weapon: self.weapon()?, ..sight }))
    }

    /// The same with the first weapon there is, for a command that needs none.
    pub(super) fn sight(&self, aim: Aim) -> Option<(EntityId, Shot)> {
        let player = self.player()?;
        let (drawn, predicted) =
            (self.view().viewpoint(player)?, self.predicted().viewpoint(player)?);
        let life = predicted.life().filter(|life| drawn.life() == Some(*life))?;
        let (weapon, origin) = (WeaponId(0), self.view().eye(drawn.id())?);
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

/// Every hitbox and prop that a ray strikes, in order.
fn verdicts(mut ray: Ray, lineup: Lineup<'_>, state: &State) -> ArrayVec<Verdict, MAX_PASSES> {
    std::iter::from_fn(|| ray.next(lineup, state)).filter_map(Stage::verdict).collect()
}
