//! What lies ahead of projectiles, found for all of them before any hook runs.
//!
//! Each stage is a loop of its own over every round. Rounds do not wait for each other, so the
//! processor works on several at once, and most turn out to have nothing ahead.

use super::bounds::{BoundsCache, Target};
use super::envelope::Envelope;
use super::projectiles::{Targets, View, is_near_muzzle};
use super::{Leg, Lineup, Passage, Phase, Round, is_prop};
use crate::geometry::{Layers, Volley};
use crate::level::LevelHit;
use crate::math::lanes::{Job, LANES, Lanes, each, natively};
use crate::world::{EntityId, Kind, Rules, Table, World};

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
    /// A bit for each answer, as it is sifted.
    met: Vec<u8>,
}

impl Lookout {
    /// Looks ahead of every projectile in the state.
    pub fn survey(&mut self, world: &World<'_>, bounds: &mut BoundsCache) {
        natively(
            #[inline(always)]
            || self.fly_blind(world),
        );
        for (number, found) in self.volley.sweep(world.level.geometry(), Layers::SHOTS) {
            let leg = &mut self.prospects[number].leg;
            leg.stop_at(LevelHit::new(leg.passage.from, found));
        }
        natively(
            #[inline(always)]
            || self.ask_for_targets(world, bounds),
        );
        for bounds in bounds.in_use() {
            let (answers, targets) = bounds.answers();
            Sifting { lookout: self, rules: world.rules, answers, targets }.run_widest();
        }
    }

    /// Takes each round's step as if the world were empty.
    #[inline(always)]
    fn fly_blind(&mut self, world: &World<'_>) {
        self.near.clear();
        self.near.reserve(ROOM);
        self.prospects.clear();
        self.prospects.reserve(ROOM);
        self.volley.clear();
        let (mut weapon, mut projectile, mut lifetime) = (None, None, 0);
        for row in world.tables[Kind::PROJECTILE.index()].rows() {
            let round = Round::in_row(row);
            if weapon.replace(round.weapon) != Some(round.weapon) {
                projectile = round.projectile(world.rules);
                lifetime = projectile.map_or(i32::MIN, |it| world.rules.ticks(it.lifetime));
            }
            let leg = round.open_leg(projectile, world.rules);
            self.volley.add(leg.passage.from, leg.passage.delta, leg.passage.radius);
            self.prospects.push(Prospect {
                id: Table::id_of(row),
                leg,
                near: NearList(NONE),
                is_cruising: (round.phase != Phase::Spent)
                    & (round.age_after(world.tick) < lifetime),
                spared: round.shooter.filter(|_| !round.deflected),
            });
        }
    }

    /// A query's name is twice the round's number, and one more if it is of the present.
    #[inline(always)]
    fn ask_for_targets(&mut self, world: &World<'_>, cache: &mut BoundsCache) {
        let table = &world.tables[Kind::PROJECTILE.index()];
        // The pellets of a shot have one lag, and follow each other.
        let (mut lag, mut lagged) = (None, 0);
        for ((Prospect { leg, .. }, row), number) in
            self.prospects.iter().zip(table.rows()).zip(0..)
        {
            let round = Round::in_row(row);
            if lag.replace(round.lag) != Some(round.lag) {
                lagged = cache.index_over(world, Targets::in_flight(&round, world.tick).lagged);
            }
            cache.in_use()[lagged].ask(2 * number, &leg.passage);
            if round.lag != 0 && is_near_muzzle(&round, &leg.passage) {
                let present = Targets::in_flight(&round, world.tick).present;
                cache.over(world, present).ask(2 * number + 1, &leg.passage);
            }
        }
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

/// Keeps those of some [answers](super::Bounds::answers) whose envelopes the steps come near.
struct Sifting<'a> {
    lookout: &'a mut Lookout,
    rules: &'a Rules,
    answers: &'a [[u32; 2]],
    targets: &'a [Target],
}

impl Job for Sifting<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { lookout: Lookout { prospects, near, met, .. }, rules, answers, targets } = self;
        let (whole, rest) = answers.as_chunks::<LANES>();
        let last = rest.last().map(|last| each!(lane in LANES => *rest.get(lane).unwrap_or(last)));
        met.clear();
        met.resize(answers.len().next_multiple_of(u64::BITS as usize) / LANES, 0);
        for (hand, met) in whole.iter().chain(&last).zip(met.iter_mut()) {
            let passages =
                each!(lane in LANES => &prospects[hand[lane][0] as usize / 2].leg.passage);
            let envelopes = each!(lane in LANES => &targets[hand[lane][1] as usize].envelope);
            *met = Envelope::are_near::<L>(envelopes, passages) as u8;
        }

        for (bytes, answers) in met.as_chunks().0.iter().zip(answers.chunks(u64::BITS as usize)) {
            let mut bits = u64::from_le_bytes(*bytes);
            while let Some(&[name, index]) = answers.get(bits.trailing_zeros() as usize) {
                bits &= bits - 1;
                let (prospect, &Target { id, row, .. }) =
                    (&mut prospects[name as usize / 2], &targets[index as usize]);
                let view = if name % 2 == 0 { View::Lagged } else { View::Present };
                if prospect.spared != Some(id) && (view == View::Lagged || is_prop(rules, id)) {
                    near.push(Near { id, row, view, next: prospect.near.0 });
                    prospect.near.0 = near.len() as u32 - 1;
                }
            }
        }
    }
}
