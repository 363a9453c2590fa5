//! What a bot makes of its view: itself, and whom to shoot at.

use std::collections::VecDeque;

use fairshot::bodies::Body;
use fairshot::client::Client;
use fairshot::combat::Arms;
use fairshot::math::{Position, Vec3};
use fairshot::motion::Character;
use fairshot::weapons::WeaponId;
use fairshot::world::{EntityId, PlayerId, State};
use rand::seq::IndexedRandom;

use super::hands::Skill;
use super::{Frame, Tactics, Whim};

/// Seconds before a bot reacts to what it sees. Until then it expects more of the same.
const REACTION_TIME: f32 = 0.15;

/// The bot's own living character, as drawn.
#[derive(Clone, Copy)]
pub(super) struct Me {
    pub player: PlayerId,
    pub id: EntityId,
    pub feet: Position,
    pub eye: Position,
    pub character: Character,
    pub arms: Arms,
    pub weapon: Option<WeaponId>,
}

impl Me {
    pub fn in_view(client: &Client) -> Option<Self> {
        let (player, view) = (client.player()?, client.view());
        let body = view.viewpoint(player)?;
        let arms: Arms = body.get()?;
        Some(Self {
            player,
            id: body.id(),
            feet: view.pose(body.id())?.position,
            eye: view.eye(body.id())?,
            character: body.get::<Character>().filter(|character| character.alive)?,
            arms,
            weapon: arms.weapon(),
        })
    }
}

/// Someone else's living character, as drawn or as believed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Target {
    /// Who.
    pub id: EntityId,
    /// Where they stand.
    pub feet: Position,
    /// Where on them the bot aims.
    pub mark: Position,
    /// In metres a second.
    pub velocity: Vec3,
}

impl Target {
    fn in_view(view: &State, id: EntityId, tactics: &dyn Tactics) -> Option<Self> {
        let (body, feet) =
            (view.entity(id).filter(|it| it.capsule().is_some())?, view.pose(id)?.position);
        let mark = feet + tactics.aim_point(body);
        let ride = view.seat(id).and_then(|(vehicle, _)| view.get::<Body>(vehicle));
        Some(Self {
            id,
            feet,
            mark,
            velocity: ride.map_or(body.get::<Character>()?.velocity, |it| it.velocity),
        })
    }
}

#[derive(Default)]
pub(super) struct Eyes {
    /// Whether or not it is in sight. Players hear each other.
    pub nearest_enemy: Option<Position>,
    glance: Whim,
    /// What it has seen of its target, oldest first, with the age of each sight.
    sights: VecDeque<(f32, Target)>,
}

impl Eyes {
    /// Where the bot believes its target to be, once it has had time to react.
    pub fn look(&mut self, view: &State, frame: &mut Frame<'_>, skill: &Skill) -> Option<Target> {
        let mut target =
            self.sights.back().and_then(|(_, last)| Target::in_view(view, last.id, frame.tactics));
        if self.glance.strikes(frame.seconds, 0.08..0.16, frame.random) {
            target = self.choose(target, view, frame, skill);
        }
        self.sights.retain(|(_, seen)| target.is_some_and(|target| target.id == seen.id));
        self.sights.iter_mut().for_each(|(age, _)| *age += frame.seconds);
        self.sights.push_back((0.0, target?));
        while self.sights.get(1).is_some_and(|(age, _)| *age >= REACTION_TIME) {
            self.sights.pop_front();
        }

        let &(age, seen) = self.sights.front().filter(|(age, _)| *age >= REACTION_TIME)?;
        let since = seen.velocity * age;
        Some(Target { feet: seen.feet + since, mark: seen.mark + since, ..seen })
    }

    /// Stays with the current target while it is in sight.
    fn choose(
        &mut self,
        current: Option<Target>,
        view: &State,
        frame: &mut Frame<'_>,
        skill: &Skill,
    ) -> Option<Target> {
        let Me { player, eye, .. } = frame.me;
        let distance = |target: &Target| (target.mark - eye).length();
        let is_in_sight = |target: &Target| {
            distance(target) < skill.sight
                && frame.tactics.can_engage(view, &frame.ground.level, eye, target.mark)
        };
        if current.as_ref().is_some_and(is_in_sight) {
            self.nearest_enemy = current.map(|enemy| enemy.feet);
            return current;
        }
        let mut enemies: Vec<Target> = view
            .with::<Character>()
            .filter(|body| body.owner().is_none_or(|owner| !view.are_allies(player, owner)))
            .filter_map(|body| Target::in_view(view, body.id(), frame.tactics))
            .collect();
        enemies.sort_by(|one, other| distance(one).total_cmp(&distance(other)));
        self.nearest_enemy = enemies.first().map(|enemy| enemy.feet);
        let choices: Vec<Target> =
            enemies.into_iter().filter(is_in_sight).take(skill.choices).collect();
        choices.choose(frame.random).copied()
    }
}
