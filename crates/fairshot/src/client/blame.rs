//! Why a snapshot was not what the client predicted.

use super::Blame;
use crate::bodies::Body;
use crate::math::Position;
use crate::wire::Snapshot;
use crate::world::{Entity, EntityId, Kind, PlayerId, State, Tick, Transform};

/// Metres from the player within which a newcomer is taken to be the cause of a correction.
const TOUCHING_DISTANCE: f32 = 4.0;

/// What the prediction was built on.
#[derive(Default)]
pub(super) struct Suspects {
    tick: Tick,
    had_forwarded_inputs: bool,
    was_partial: bool,
    /// The entities that it moved, in order.
    predicted: Vec<EntityId>,
    spare: Vec<EntityId>,
    /// Scratch for where things are that move.
    moving: Vec<Position>,
}

impl Suspects {
    /// The likeliest reason for `snapshot` to differ from what was predicted since the last one, if
    /// any is plain. Call it for every snapshot.
    pub fn plain_blame(
        &mut self,
        snapshot: &State,
        header: &Snapshot,
        player: PlayerId,
        radius: f32,
    ) -> Option<Blame> {
        let centre = centre_of(player, snapshot);
        let earlier = std::mem::replace(&mut self.predicted, std::mem::take(&mut self.spare));
        self.predicted.clear();
        let mut newcomer = false;
        for entity in snapshot.with::<Transform>().filter(|entity| entity.life().is_some()) {
            let distance =
                (snapshot.pose_of(entity).unwrap_or_default().position - centre).length();
            let is_own = entity.owner() == Some(player);
            newcomer |= !is_own
                && distance < TOUCHING_DISTANCE
                && earlier.binary_search(&entity.id()).is_err();
            if is_own || distance < radius {
                self.predicted.push(entity.id());
            }
        }
        self.spare = earlier;

        let ticks = snapshot.tick() - std::mem::replace(&mut self.tick, snapshot.tick());
        let is_recent = |age: u8| i32::from(age) < ticks;
        let forwarded = !header.forwarded.is_empty();
        let surprise = std::mem::replace(&mut self.had_forwarded_inputs, forwarded) | forwarded;
        // A round in flight may have met someone whom the client does not test it against.
        let rounds_fly = snapshot.of_kind(Kind::PROJECTILE).next().is_some();
        let is_partial =
            std::mem::replace(&mut self.was_partial, header.is_partial) | header.is_partial;
        match () {
            () if is_recent(header.heading.since_late) => Some(Blame::LateInput),
            () if newcomer => Some(Blame::UnknownEntity),
            () if surprise || is_recent(header.heading.since_surprise) => Some(Blame::RemoteInput),
            () => (rounds_fly || is_partial).then_some(Blame::UnknownEntity),
        }
    }

    /// The reason for a correction that has no plain one. Non-determinism is named only when
    /// nothing else can be.
    pub fn last_blame(&mut self, snapshot: &State, player: PlayerId, radius: f32) -> Blame {
        match self.is_chained_out(snapshot, centre_of(player, snapshot), radius) {
            true => Blame::UnknownEntity,
            false => Blame::NonDeterminism,
        }
    }

    /// Whether moving things, each near the last, lead from `centre` to one that is not predicted.
    /// A push goes along such a chain within a tick.
    fn is_chained_out(&mut self, snapshot: &State, centre: Position, radius: f32) -> bool {
        let is_awake = |it: &Entity<'_>| it.get::<Body>().is_some_and(|body| !body.is_asleep());
        let moves = |it: &Entity<'_>| it.capsule().is_some() || it.is_loose() && is_awake(it);
        let places =
            snapshot.with::<Transform>().filter(moves).filter_map(|it| snapshot.pose_of(it));
        self.moving.clear();
        self.moving.extend([centre].into_iter().chain(places.map(|pose| pose.position)));
        // Those that are in the chain come first.
        let (mut link, mut chained) = (0, 1);
        while link < chained {
            let unchained = chained..self.moving.len();
            for other in unchained {
                if (self.moving[other] - self.moving[link]).length() < TOUCHING_DISTANCE {
                    self.moving.swap(other, chained);
                    chained += 1;
                }
            }
            link += 1;
        }
        self.moving[1..chained].iter().any(|&place| (place - centre).length() > radius)
    }
}

fn centre_of(player: PlayerId, snapshot: &State) -> Position {
    snapshot.viewpoint(player).and_then(|it| snapshot.pose_of(it)).unwrap_or_default().position
}
