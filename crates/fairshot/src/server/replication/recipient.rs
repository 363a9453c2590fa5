use arrayvec::ArrayVec;

use super::Present;
use super::census::{MAX_ROUNDS_EACH, Place};
use crate::math::{Position, Vec3};
use crate::schema::Audience;
use crate::world::{Controls, EntityId, MAX_PLAYERS, PlayerId, Tick};

/// A player's aim, and the courses of their newest projectiles.
const MAX_LINES_OF_FIRE: usize = MAX_ROUNDS_EACH;

/// The match, the player, their viewpoint, and its parents.
const MAX_VITALS: usize = 8;

/// Who one snapshot is for, and where they are.
pub(super) struct Recipient {
    pub player: PlayerId,
    /// The last tick before they took their seat.
    pub seated: Tick,
    /// Of their viewpoint. Someone with none, such as a spectator, is as near to all as to any.
    pub place: Option<Place>,
    /// Each is a start and a unit direction.
    pub lines_of_fire: ArrayVec<(Position, Vec3), MAX_LINES_OF_FIRE>,
    /// The tags of what their client cannot predict without.
    pub vitals: ArrayVec<u32, MAX_VITALS>,
    /// For no owner, and then for the player in each seat.
    accesses: [Audience; MAX_PLAYERS + 1],
}

impl Recipient {
    /// `teams` is by seat.
    pub fn new(
        player: PlayerId,
        seated: Tick,
        teams: &[u8; MAX_PLAYERS],
        present: &Present<'_>,
    ) -> Self {
        let Present { census, state, .. } = *present;
        let viewpoint = state.viewpoint(player);
        let tag = viewpoint.and_then(|it| census.tag_of(it.id()));
        let place = tag.and_then(|tag| census.members[tag as usize].place);

        let aim = viewpoint.and_then(|it| {
            let from = state.eye(it.id()).or(place.map(|place| place.centre))?;
            Some((from, it.get::<Controls>()?.aim.direction()))
        });
        let courses = census.courses[player.index()].iter().copied();

        let fixed =
            [EntityId::MATCH, player.entity()].into_iter().filter_map(|id| census.tag_of(id));
        let body = tag.into_iter().flat_map(|tag| census.parents_of(tag).chain([tag]));
        let team = teams[player.index()];
        let mut accesses = [Audience::All; _];
        for (access, other) in accesses[1..].iter_mut().zip(teams) {
            *access = if team != 0 && team == *other { Audience::Team } else { Audience::All };
        }
        accesses[1 + player.index()] = Audience::Owner;
        Self {
            player,
            seated,
            place,
            lines_of_fire: aim.into_iter().chain(courses).take(MAX_LINES_OF_FIRE).collect(),
            vitals: fixed.chain(body).collect(),
            accesses,
        }
    }

    /// The narrowest audience that they are in, for what `owner` owns.
    #[inline]
    pub fn access(&self, owner: Option<PlayerId>) -> Audience {
        self.accesses[PlayerId::to_word(owner) as usize]
    }

    #[inline]
    pub fn is_within(&self, radius: f32, of: Position) -> bool {
        self.place.is_none_or(|own| (of - own.centre).length_squared() <= radius * radius)
    }
}
