//! What is worked out about each entity once a snapshot, for all clients together.

use std::collections::VecDeque;

use arrayvec::ArrayVec;

use super::drift::{Drifts, Sample};
use super::tags::{Tags, WORD};
use crate::bodies::collider_radius;
use crate::combat::Round;
use crate::level::Level;
use crate::math::lanes::natively;
use crate::math::{Position, Vec3};
use crate::schema::{Audience, Meaning};
use crate::weapons::Flight;
use crate::wire::{BASE_REACH, snapshots_between, tag_limit};
use crate::world::{
    Course, Entity, EntityId, Kind, MAX_PLAYERS, PlayerId, Rules, State, Table, Tick, Transform,
};

/// Snapshots for which a tag rests before it is lent again, so that its departure is sent a few
/// times. A longer rest makes for longer tags, and more of them to go through.
const TAG_REST: i32 = 4;

/// The projectiles of one player whose courses count as lines of fire.
pub(super) const MAX_ROUNDS_EACH: usize = 4;

/// Where an entity is and goes, in the world.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// For a character, its middle.
    pub centre: Position,
    pub velocity: Vec3,
    /// Zero if no shot can hit it.
    pub radius: f32,
}

/// The entity that has a tag, or last had it.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub id: EntityId,
    pub exists: bool,
    /// How many earlier snapshots had it, up to 255.
    pub age: u8,
    pub owner: Option<PlayerId>,
    pub place: Option<Place>,
    /// The tag of its parent.
    pub parent: Option<u32>,
    /// Snapshots for which it has had that parent, or none.
    pub attached_for: u8,
    /// Whether a client that hears no more of it leaves it where it is.
    pub is_still: bool,
    pub has_secrets: bool,
    /// Snapshots since what everyone, its team and its owner may know of it last changed.
    unchanged: [u8; 3],
}

impl Member {
    fn digest(&self) -> Digest {
        let current =
            |unchanged: u8| (unchanged.min(BASE_REACH as u8 - 1) + 1) * u8::from(self.is_still);
        let [all, team, owner] = self.unchanged.map(current);
        Digest {
            current: [all, team, owner, 0],
            attached_for: self.attached_for,
            keeper: self.owner.filter(|_| self.has_secrets),
        }
    }

    #[inline]
    pub fn radius(&self) -> f32 {
        self.place.map_or(0.0, |place| place.radius)
    }

    /// Whether every client has it, from any distance.
    #[inline]
    pub fn is_fixture(&self) -> bool {
        matches!(self.id.kind(), Kind::MATCH | Kind::MOVER)
    }
}

/// The little of a [`Member`] that is read for every client.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(super) struct Digest {
    current: [u8; 4],
    pub attached_for: u8,
    /// Its owner, if it has secrets. One that has none is the same for everyone, and so is coded once.
    pub keeper: Option<PlayerId>,
}

impl Digest {
    /// Whoever has its row from fewer snapshots ago than this has it as it is.
    #[inline]
    pub fn current_for(&self, access: Audience) -> u32 {
        self.current[access as usize].into()
    }
}

/// The state at one snapshot, and the index in its table of each tag's row.
pub(super) struct Frame {
    pub state: State,
    rows: Vec<u32>,
    /// By tag, up to the last that has one.
    pub samples: Vec<Option<Sample>>,
}

#[derive(Default)]
pub(super) struct Census {
    /// By tag.
    pub members: Vec<Member>,
    pub existing: Tags,
    pub digests: Vec<Digest>,
    pub drifts: Vec<Drifts>,
    /// The tags of those that have a parent.
    pub riders: Vec<u32>,
    /// By seat, the start and direction of their newest projectiles.
    pub courses: Vec<ArrayVec<(Position, Vec3), MAX_ROUNDS_EACH>>,
    /// Ticks from one snapshot to the next.
    pub interval: i32,
    /// Newest first.
    pub frames: VecDeque<Frame>,
    /// The tag of each entity in this snapshot and in the last, in order of id.
    pub tags: Vec<(EntityId, u32)>,
    last_tags: Vec<(EntityId, u32)>,
    /// Oldest first, with when each was given up.
    resting: VecDeque<(u32, Tick)>,
}

impl Census {
    /// Call it on every snapshot tick.
    pub fn take(&mut self, state: &State, level: &Level) {
        let spent = (self.frames.len() == BASE_REACH as usize).then(|| self.frames.pop_back());
        let mut frame = spent.flatten().unwrap_or_else(|| Frame {
            state: state.clone(),
            rows: Vec::new(),
            samples: Vec::new(),
        });
        frame.state.clone_from(state);
        self.frames.push_front(frame);
        self.interval = state.rules().snapshot_interval();
        self.lend_tags(state);

        self.riders.clear();
        self.existing.reset(self.members.len());
        self.frames[0].rows.resize(self.members.len(), 0);
        self.frames[0].samples.clear();
        let mut next = 0;
        for (kind, spec) in state.rules().kinds() {
            let has_secrets = spec.layout.has_secrets();
            for (entity, row) in state.of_kind(kind).zip(0..) {
                let tag = self.tags[next].1;
                next += 1;
                self.frames[0].rows[tag as usize] = row;
                self.members[tag as usize].has_secrets = has_secrets;
                self.examine(tag, entity, state, level);
                self.sample(tag, entity);
            }
        }
        self.note_courses(state);
        self.digests.clear();
        self.digests.extend(self.members.iter().map(Member::digest));
        self.digests.resize(self.members.len().next_multiple_of(WORD), Digest::default());
        natively(
            #[inline(always)]
            || self.measure_drifts(),
        );
    }

    pub fn rules(&self) -> &Rules {
        self.frames[0].state.rules()
    }

    /// An entity as it was `age` snapshots ago. It must have existed since then.
    #[inline(always)]
    pub fn entity(&self, tag: u32, age: u32) -> Entity<'_> {
        let Frame { state, rows, .. } = &self.frames[age as usize];
        state.entity_at(self.members[tag as usize].id.kind(), rows[tag as usize] as usize)
    }

    /// How many snapshots ago `tick` was.
    pub fn age_of(&self, tick: Tick) -> Option<u32> {
        let newest = &self.frames.front()?.state;
        let age = snapshots_between(tick, newest.tick(), self.interval);
        (self.frames.get(age as usize)?.state.tick() == tick).then_some(age)
    }

    pub fn tick_of(&self, age: u32) -> Tick {
        self.frames[age as usize].state.tick()
    }

    #[inline]
    pub fn tag_of(&self, id: EntityId) -> Option<u32> {
        find(&self.tags, id)
    }

    /// Also finds an entity that has gone since the last snapshot.
    #[inline]
    pub fn recent_tag_of(&self, id: EntityId) -> Option<u32> {
        self.tag_of(id).or_else(|| find(&self.last_tags, id))
    }

    fn lend_tags(&mut self, state: &State) {
        std::mem::swap(&mut self.tags, &mut self.last_tags);
        self.tags.clear();
        let last_tags = std::mem::take(&mut self.last_tags);
        let mut earlier = last_tags.iter().copied().peekable();
        for id in state.entities().map(Entity::id) {
            while let Some((_, tag)) = earlier.next_if(|(old, _)| *old < id) {
                self.retire(tag, state.tick());
            }
            let kept = earlier.next_if(|(old, _)| *old == id);
            let tagged = kept.unwrap_or_else(|| (id, self.lend(id, state)));
            self.tags.push(tagged);
        }
        earlier.for_each(|(_, tag)| self.retire(tag, state.tick()));
        self.last_tags = last_tags;
    }

    fn retire(&mut self, tag: u32, now: Tick) {
        self.members[tag as usize].exists = false;
        self.resting.push_back((tag, now));
    }

    fn lend(&mut self, id: EntityId, state: &State) -> u32 {
        let rest = TAG_REST * self.interval;
        let is_full = || self.members.len() == tag_limit(state.rules());
        let rested =
            self.resting.pop_front_if(|(_, since)| state.tick() - *since >= rest || is_full());
        let (owner, place, parent, unchanged) = Default::default();
        let (exists, age, is_still, has_secrets) = Default::default();
        let attached_for = u8::MAX;
        let member = Member {
            id,
            exists,
            age,
            attached_for,
            owner,
            place,
            parent,
            is_still,
            has_secrets,
            unchanged,
        };
        match rested {
            Some((tag, _)) => self.members[tag as usize] = member,
            None => self.members.push(member),
        }
        rested.map_or(self.members.len() as u32 - 1, |(tag, _)| tag)
    }

    fn examine(&mut self, tag: u32, entity: Entity<'_>, state: &State, level: &Level) {
        let mut member = self.members[tag as usize];
        let changed_for = match member.exists {
            true => widest_change(self.entity(tag, 1), entity),
            false => Audience::All,
        };
        let audiences = [Audience::All, Audience::Team, Audience::Owner];
        for (unchanged, access) in member.unchanged.iter_mut().zip(audiences) {
            *unchanged = if changed_for <= access { 0 } else { unchanged.saturating_add(1) };
        }
        member.age = member.age.saturating_add(member.exists.into());
        (member.exists, member.owner) = (true, entity.owner());
        self.existing.set(tag, true);

        if entity.kind() == Kind::PROJECTILE {
            member.is_still = true;
            member.place = entity.get::<Round>().map(|round| round.flight.0).map(|flight| Place {
                centre: flight.position(),
                velocity: flight.velocity(),
                radius: 0.0,
            });
        } else {
            let parent = entity.get::<Transform>().and_then(|it| it.parent);
            let was = std::mem::replace(&mut member.parent, parent.and_then(|it| self.tag_of(it)));
            member.attached_for =
                if was == member.parent { member.attached_for.saturating_add(1) } else { 0 };
            self.riders.extend(member.parent.map(|_| tag));
            if changed_for == Audience::All || parent.is_some() {
                member.is_still = Course::of(entity).is_still();
                member.place = place_of(entity, parent, state, level);
            }
        }
        self.members[tag as usize] = member;
    }

    fn sample(&mut self, tag: u32, entity: Entity<'_>) {
        let (sample, samples) = (Sample::of(entity), &mut self.frames[0].samples);
        if sample.is_some() {
            samples.resize(samples.len().max(tag as usize + 1), None);
            samples[tag as usize] = sample;
        }
    }

    fn note_courses(&mut self, state: &State) {
        self.courses.resize(MAX_PLAYERS, ArrayVec::new());
        self.courses.iter_mut().for_each(ArrayVec::clear);
        for row in state.tables[Kind::PROJECTILE.index()].rows().rev() {
            let flight = Round::in_row(row).flight.0;
            if let Some((owner, direction)) =
                Table::owner_of(row).zip(flight.velocity().normalized())
            {
                _ = self.courses[owner.index()].try_push((flight.position(), direction));
            }
        }
    }
}

#[inline]
fn find(tags: &[(EntityId, u32)], id: EntityId) -> Option<u32> {
    tags.binary_search_by_key(&id, |(id, _)| *id).ok().map(|index| tags[index].1)
}

/// The widest audience for which two rows differ in a word that is sent.
fn widest_change(before: Entity<'_>, after: Entity<'_>) -> Audience {
    let mut widest = Audience::Server;
    // All that mostly changes in a projectile is its flight, which leads it and is never sent.
    let skipped = if after.kind() == Kind::PROJECTILE { Round::OFFSET + Flight::WORDS } else { 0 };
    if before.row[skipped..] != after.row[skipped..] {
        for (slot, (old, new)) in
            after.spec.layout.slots.iter().zip(before.row.iter().zip(after.row))
        {
            if old != new && slot.meaning != Meaning::Derived {
                widest = widest.min(slot.audience);
                if widest == Audience::All {
                    break;
                }
            }
        }
    }
    widest
}

fn place_of(
    entity: Entity<'_>,
    parent: Option<EntityId>,
    state: &State,
    level: &Level,
) -> Option<Place> {
    let pose = state.pose_of(entity)?;
    let half_height = entity.capsule().map_or(0.0, |capsule| 0.5 * capsule.height());
    let radius = match entity.spec.poser {
        Some(_) => half_height + entity.spec.hitbox_reach,
        None => collider_radius(entity, level).unwrap_or(0.0),
    };
    let carrier = parent.and_then(|parent| state.entity(parent)).unwrap_or(entity);
    let centre = pose.position + Vec3::Y * half_height;
    Some(Place { centre, velocity: Course::of(carrier).velocity, radius })
}
