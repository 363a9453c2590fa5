//! What lies ahead of projectiles, found for all of them before any hook runs.
//!
//! Each stage is a loop of its own over every round. Rounds do not wait for each other, so the
//! processor works on several at once, and most turn out to have nothing ahead.

use super::bounds::{BoundsCache, Target};
use super::projectiles::{Targets, View};
use super::{Leg, Lineup, Passage, Phase, Round, is_prop};
use crate::geometry::{Layers, Volley};
use crate::level::LevelHit;
use crate::world::{EntityId, Kind, Table, World};

/// Ends a list of [`Near`].
const NONE: u32 = u32::MAX;

/// Room from the start for this many rounds, so that a match seldom makes the lists grow.
const ROOM: usize = 256;

/// One round's next step.
pub(super) struct Prospect {
    pub id: EntityId,
    pub leg: Leg,
    pub near: NearList,
    /// Whether it just flies on, unless something is in its way.
    is_cruising: bool,
    /// Whom it cannot hit, whatever else is so.
    spared: Option<EntityId>,
}

impl Prospect {
    #[inline]
    pub fn is_uneventful(&self) -> bool {
        self.is_cruising & (self.near.0 == NONE) & self.leg.is_open()
    }
}

/// A target whose bound a step comes near, in one of the step's views.
#[derive(Clone, Copy)]
pub(super) struct Near {
    pub id: EntityId,
    /// Its likely index in its table.
    pub row: u32,
    pub view: View,
    next: u32,
}

/// The first of a step's [`Near`].
#[derive(Clone, Copy)]
pub(super) struct NearList(u32);

#[derive(Default)]
pub(super) struct Lookout {
    /// In order of id.
    pub prospects: Vec<Prospect>,
    near: Vec<Near>,
    volley: Volley,
}

impl Lookout {
    /// Looks ahead of every projectile in the state.
    pub fn survey(&mut self, world: &World<'_>, bounds: &mut BoundsCache) {
        self.fly_blind(world);
        let moves = self
            .prospects
            .iter()
            .map(|it| (it.leg.passage.from, it.leg.passage.delta, it.leg.passage.radius));
        for (number, found) in self.volley.sweep(world.level.geometry(), moves, Layers::SHOTS) {
            let leg = &mut self.prospects[number].leg;
            leg.stop_at(LevelHit::new(leg.passage.from, found));
        }
        self.find_targets(world, bounds);
    }

    /// Takes each round's step as if the world were empty.
    fn fly_blind(&mut self, world: &World<'_>) {
        self.near.clear();
        self.near.reserve(ROOM);
        self.prospects.clear();
        self.prospects.reserve(ROOM);
        for row in world.tables[Kind::PROJECTILE.index()].rows() {
            let round = Round::in_row(row);
            let projectile = round.projectile(world.rules);
            let lifetime = projectile.map_or(0, |it| world.rules.ticks(it.lifetime));
            self.prospects.push(Prospect {
                id: Table::id_of(row),
                leg: round.open_leg(projectile, world.rules),
                near: NearList(NONE),
                is_cruising: projectile.is_some()
                    & (round.phase != Phase::Spent)
                    & (round.age_after(world.tick) < lifetime),
                spared: round.shooter.filter(|_| !round.deflected),
            });
        }
    }

    fn find_targets(&mut self, world: &World<'_>, bounds: &mut BoundsCache) {
        let table = &world.tables[Kind::PROJECTILE.index()];
        for ((Prospect { leg, .. }, row), number) in
            self.prospects.iter().zip(table.rows()).zip(0..)
        {
            let round = Round::in_row(row);
            let targets = Targets::in_flight(&round, world.tick);
            bounds.over(world, targets.lagged).ask(2 * number, &leg.passage);
            if targets.may_be_present(&round, &leg.passage) {
                bounds.over(world, targets.present).ask(2 * number + 1, &leg.passage);
            }
        }
        for bounds in bounds.in_use() {
            self.note_answers(world, bounds.answers());
        }
    }

    fn note_answers<'a>(
        &mut self,
        world: &World<'_>,
        answers: impl ExactSizeIterator<Item = (u32, &'a Target)>,
    ) {
        let mut count = self.near.len();
        self.near.resize(
            count + answers.len(),
            Near { id: EntityId::MATCH, row: 0, view: View::Lagged, next: NONE },
        );
        for (name, target) in answers {
            let prospect = &mut self.prospects[name as usize / 2];
            let view = if name % 2 == 0 { View::Lagged } else { View::Present };
            let is_near = target.sphere.is_beside(&prospect.leg.passage)
                & (prospect.spared != Some(target.id))
                & (view == View::Lagged || is_prop(world.rules, target.id));
            self.near[count] =
                Near { id: target.id, row: target.row as u32, view, next: prospect.near.0 };
            prospect.near.0 =
                std::hint::select_unpredictable(is_near, count as u32, prospect.near.0);
            count += usize::from(is_near);
        }
        self.near.truncate(count);
    }

    /// Looks along one step of a round that is being launched, and forgets all else.
    pub fn look_along(
        &mut self,
        world: &World<'_>,
        bounds: &mut BoundsCache,
        passage: &Passage,
        targets: Targets,
    ) -> NearList {
        self.near.clear();
        let mut next = NONE;
        for view in [View::Lagged, View::Present, View::Instant] {
            let Some(span) = targets.span(view) else { continue };
            Lineup::during(span, world, bounds).each_near(passage, |id, row| {
                self.near.push(Near { id, row: row as u32, view, next });
                next = self.near.len() as u32 - 1;
            });
        }
        NearList(next)
    }

    #[inline]
    pub fn each(&self, NearList(first): NearList) -> impl Iterator<Item = &Near> {
        std::iter::successors(self.near.get(first as usize), |near| {
            self.near.get(near.next as usize)
        })
    }
}
