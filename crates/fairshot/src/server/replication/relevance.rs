//! Which entities and events a client may have.

use arrayvec::ArrayVec;

use super::census::{Census, Member};
use super::replica::{Replica, Standing};
use super::survey::Survey;
use super::{Present, Recipient};
use crate::combat::{Fired, Impact};
use crate::math::Position;
use crate::schema::Audience;
use crate::world::{EntityId, Event, Interest, Kind, MAX_MESSAGE_WORDS, PlayerId, Pose, Tick};

/// What a client has, it keeps until this many times the radius away, so that nothing flickers.
const HYSTERESIS: f32 = 1.1;

/// Scratch for the game's choices.
#[derive(Default)]
pub(super) struct Relevance {
    shown: Vec<EntityId>,
    hidden: Vec<EntityId>,
}

impl Relevance {
    /// Sets the standing of every entity. One that has gone keeps its last, for its last events.
    pub fn judge(
        &mut self,
        replica: &mut Replica,
        recipient: &Recipient,
        survey: &Survey,
        present: &Present<'_>,
    ) {
        let (Present { census, state, level, settings }, viewer) = (*present, recipient.player);
        let holdings = &mut replica.holdings;
        let is_fixture = |member: &Member| {
            member.owner == Some(viewer) || matches!(member.id.kind(), Kind::MATCH | Kind::MOVER)
        };
        let members = holdings.iter_mut().zip(&census.members).enumerate();
        for (tag, (holding, member)) in members.filter(|(_, (_, it))| it.exists) {
            let slack = if holding.standing == Standing::Relevant { HYSTERESIS } else { 1.0 };
            let is_near =
                survey.range(tag) <= settings.relevance_radius * slack || member.place.is_none();
            holding.standing =
                if is_near || is_fixture(member) { Standing::Relevant } else { Standing::TooFar };
        }

        let Self { shown, hidden } = self;
        let interest = &mut Interest { state, level, viewer, shown, hidden };
        state.rules().hooks.iter().for_each(|hooks| hooks.interest(interest));
        for (ids, standing) in [(shown, Standing::Relevant), (hidden, Standing::Hidden)] {
            for tag in ids.drain(..).filter_map(|id| census.tag_of(id)) {
                if !is_fixture(&census.members[tag as usize]) {
                    holdings[tag as usize].standing = standing;
                }
            }
        }

        recipient
            .vitals
            .iter()
            .for_each(|&tag| holdings[tag as usize].standing = Standing::Relevant);
        for &rider in &census.riders {
            if holdings[rider as usize].standing == Standing::Relevant {
                census
                    .parents_of(rider)
                    .for_each(|tag| holdings[tag as usize].standing = Standing::Relevant);
            }
        }
    }
}

impl Census {
    /// Nearest first.
    pub fn parents_of(&self, tag: u32) -> impl Iterator<Item = u32> {
        let parent = |tag: &u32| self.members[*tag as usize].parent;
        std::iter::successors(parent(&tag), parent).take(Pose::MAX_DEPTH)
    }
}

/// What an event has to do with the world, from its public fields.
pub(super) struct Subject {
    pub tick: Tick,
    pub owner: Option<PlayerId>,
    pub audience: Audience,
    /// Whether it is a [`Fired`] or an [`Impact`].
    pub is_gunfire: bool,
    /// The tag of its source. For one that no snapshot saw, that of its owner's viewpoint.
    source: Option<u32>,
    /// The tags of the entities that it names.
    named: ArrayVec<u32, MAX_MESSAGE_WORDS>,
    place: Option<Position>,
}

/// What an event is to one client.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Concern {
    None,
    Witness,
    /// It comes from, or names, something of theirs.
    Party,
}

impl Subject {
    pub fn of(event: &Event, present: &Present<'_>) -> Self {
        let (census, words) = (present.census, &event.message.words);
        let known = &present.state.rules().events[usize::from(event.message.index)];
        let slots = &known.layout.slots;
        let named =
            known.layout.public_entities.iter().map(|&word| words[word]).filter(|id| *id != 0);
        let viewpoint = || census.tag_of(present.state.viewpoint(event.owner?)?.id());
        let place = slots.iter().position(|slot| slot.is_public_place());
        Self {
            tick: event.tick,
            owner: event.owner,
            audience: known.audience,
            is_gunfire: event.get::<Fired>().is_some() || event.get::<Impact>().is_some(),
            source: census.recent_tag_of(event.source).or_else(viewpoint),
            named: named.filter_map(|id| census.recent_tag_of(EntityId(id as u32))).collect(),
            place: place.and_then(|start| words[start..].first_chunk()).copied().map(Position),
        }
    }

    /// A shot from beyond the radius is of concern where it lands. One from hiding is not.
    #[inline]
    pub fn concern(
        &self,
        replica: &Replica,
        recipient: &Recipient,
        present: &Present<'_>,
    ) -> Concern {
        let is_own =
            |tag: &u32| present.census.members[*tag as usize].owner == Some(recipient.player);
        if self.owner == Some(recipient.player) || self.named.iter().any(is_own) {
            return Concern::Party;
        }
        let any = |standing: Standing| {
            self.source
                .iter()
                .chain(&self.named)
                .any(|tag| replica.holdings[*tag as usize].standing == standing)
        };
        let is_near =
            |place: Position| recipient.is_within(present.settings.relevance_radius, place);
        let is_around =
            self.source.is_none() || any(Standing::Relevant) || self.place.is_some_and(is_near);
        if is_around && !any(Standing::Hidden) { Concern::Witness } else { Concern::None }
    }
}
