//! What a server still holds of its last tick.

use std::ops::Range;

use super::{Figure, Outlook, ShotReport, Target, Verdict};
use crate::combat::{Fired, FlightStep, Impact, Refusal};
use crate::level::Level;
use crate::math::Position;
use crate::world::{
    Action, Command, Entity, EntityId, Event, History, PlayerId, Record, Scene, Shot, State,
};

#[derive(Clone, Copy)]
pub(crate) struct Evidence<'a> {
    pub level: &'a Level,
    pub state: &'a State,
    pub history: &'a History,
    pub record: &'a Record,
    pub events: &'a [Event],
    /// Where in `events` those of each of the record's commands are.
    pub command_events: &'a [Range<usize>],
    pub steps: &'a [FlightStep],
}

/// A shot as its client sent it, and as it entered the tick.
#[derive(Clone, Copy)]
pub(super) struct Versions {
    pub claimed: Shot,
    pub tested: Shot,
}

impl<'a> Evidence<'a> {
    pub fn shots(self) -> impl Iterator<Item = ShotReport> + 'a {
        (0..self.record.commands.len()).filter_map(move |index| {
            let (mut report, versions) = self.open_case(index)?;
            self.trace(&mut report, &versions);
            Some(report)
        })
    }

    /// The report of a command that is a shot, with no targets yet.
    fn open_case(self, index: usize) -> Option<(ShotReport, Versions)> {
        let (player, Command { tick: cause_tick, action }) = self.record.commands[index];
        let asked = self.record.asked.get(index)?.action;
        let claimed = shot_of(&asked)?;
        let tested = shot_of(&action).unwrap_or(claimed);

        let events = || self.events_of(index, player);
        let fired = events().find_map(|event| Some((event.source, event.get::<Fired>()?.weapon)));
        let refused = events().find_map(|event| Some((event.source, event.get::<Refusal>()?)));
        let (shooter, weapon) = match asked {
            Action::Fire(shot) => fired.or(refused.map(|(shooter, _)| (shooter, shot.weapon)))?,
            // An aimed command of the game's is a shot only if it fired something.
            _ => fired?,
        };
        let outlook = |shot: Shot| Outlook { origin: shot.origin, time: shot.picture.moment() };
        let report = ShotReport {
            player,
            shooter,
            weapon,
            tick: self.state.tick(),
            cause_tick,
            aim: tested.aim,
            claimed: outlook(claimed),
            tested: outlook(tested),
            refusal: refused.map(|(_, refusal)| refusal),
            impacts: events().filter_map(Event::get::<Impact>).collect(),
            targets: Vec::new(),
            verdict: Verdict::InFlight,
        };
        Some((report, Versions { claimed, tested }))
    }

    /// The events of the command with this index.
    fn events_of(self, index: usize, player: PlayerId) -> impl Iterator<Item = &'a Event> {
        let events = self.command_events.get(index).cloned().unwrap_or_default();
        self.events[events].iter().filter(move |event| event.owner == Some(player))
    }

    /// The world as a shot has it, unless the history no longer reaches that far.
    pub(super) fn scene<'b>(self, shot: &'b Shot) -> Option<Scene<'b>>
    where
        'a: 'b,
    {
        let scene = self.history.drawn(shot.picture, self.state, self.record);
        let is_held = [scene.from.tick(), scene.to.tick()] == [shot.picture.from, shot.picture.to];
        is_held.then_some(Scene { claims: &shot.props, ..scene })
    }

    pub(super) fn seen(self, claimed: &Shot, id: EntityId) -> Option<Figure> {
        Figure::of(self.scene(claimed)?, id, claimed.picture.moment())
    }

    /// A target, with its real pose as this tick began.
    pub(super) fn target(
        self,
        entity: Entity<'_>,
        tested: Figure,
        nearest: Position,
        gap: f32,
    ) -> Target {
        let (id, owner) = (entity.id(), entity.owner());
        let before = self.history.frame_or(self.state.tick() + -1, self.state);
        let same_life = before.entity(id).filter(|now| now.life() == entity.life());
        let actual =
            same_life.and_then(|_| Figure::of(Scene::still(before), id, before.tick().into()));
        Target { id, owner, seen: None, tested, actual, nearest, gap }
    }
}

fn shot_of(action: &Action) -> Option<Shot> {
    match *action {
        Action::Fire(shot) | Action::Game(_, Some(shot)) => Some(shot),
        _ => None,
    }
}

/// The entities that have hitboxes.
pub(super) fn with_hitboxes(state: &State) -> impl Iterator<Item = Entity<'_>> {
    let kinds = state.rules().kinds().filter(|(_, spec)| spec.poser.is_some());
    kinds.flat_map(|(kind, _)| state.of_kind(kind))
}
