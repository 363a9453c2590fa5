//! Which entities and events a client may have.

use arrayvec::ArrayVec;

use super::census::Census;
use super::replica::Replica;
use super::tags::Tags;
use super::{Present, Recipient};
use crate::combat::{Fired, Impact};
use crate::math::Position;
use crate::schema::Audience;
use crate::world::{EntityId, Event, Interest, MAX_MESSAGE_WORDS, PlayerId, Pose, Tick};

/// Scratch for the game's choices.
#[derive(Default)]
pub(super) struct Relevance {
    shown: Vec<EntityId>,
    hidden: Vec<EntityId>,
}

impl Relevance {
    /// Lets the game overrule distance, and adds what the rest cannot do without.
    pub fn judge(&mut self, replica: &mut Replica, recipient: &Recipient, present: &Present<'_>) {
        let (Present { census, state, level, .. }, viewer) = (*present, recipient.player);
        let Self { shown, hidden } = self;
        let interest = &mut Interest { state, level, viewer, shown, hidden };
        state.rules().hooks.iter().for_each(|hooks| hooks.interest(interest));
        for (ids, is_shown) in [(shown, true), (hidden, false)] {
            for tag in ids.drain(..).filter_map(|id| census.tag_of(id)) {
                let member = &census.members[tag as usize];
                if !member.is_fixture() && member.owner != Some(viewer) {
                    replica.show(tag, is_shown);
                }
            }
        }

        recipient.vitals.iter().for_each(|&tag| replica.show(tag, true));
        for &rider in &census.riders {
            if replica.relevant.has(rider) {
                census.parents_of(rider).for_each(|tag| replica.show(tag, true));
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
    /// A bit for the seat of its owner, and of the owner of each entity that it names.
    parties: u128,
    has_source: bool,
    /// Its source, and the entities that it names. A source that no snapshot saw counts as its
    /// owner's viewpoint.
    tags: ArrayVec<u32, { MAX_MESSAGE_WORDS + 1 }>,
    place: Option<Position>,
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
        let source = census.recent_tag_of(event.source).or_else(viewpoint);
        let mut tags: ArrayVec<_, _> =
            named.filter_map(|id| census.recent_tag_of(EntityId(id as u32))).collect();
        let owners =
            tags.iter().map(|&tag| census.members[tag as usize].owner).chain([event.owner]);
        let parties = owners.flatten().fold(0, |seats, owner| seats | 1 << owner.index());
        tags.extend(source);
        Self {
            tick: event.tick,
            owner: event.owner,
            audience: known.audience,
            is_gunfire: event.get::<Fired>().is_some() || event.get::<Impact>().is_some(),
            parties,
            has_source: source.is_some(),
            tags,
            place: place.and_then(|start| words[start..].first_chunk()).copied().map(Position),
        }
    }

    /// Whether it comes from, or names, something of a player's.
    #[inline]
    pub fn involves(&self, player: PlayerId) -> bool {
        self.parties >> player.index() & 1 != 0
    }

    /// A shot from beyond the radius is witnessed where it lands. One from hiding is not.
    #[inline]
    pub fn is_witnessed(
        &self,
        replica: &Replica,
        recipient: &Recipient,
        present: &Present<'_>,
    ) -> bool {
        let any = |set: &Tags| self.tags.iter().fold(false, |any, &tag| any | set.has(tag));
        let is_near =
            |place: Position| recipient.is_within(present.settings.relevance_radius, place);
        let is_around =
            self.place.is_some_and(is_near) || !self.has_source || any(&replica.relevant);
        is_around && !any(&replica.hidden)
    }
}
