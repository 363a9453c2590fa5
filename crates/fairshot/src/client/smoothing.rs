//! Hiding corrections: what a replay moved is drawn where it was, and eased to where it is.

use super::clearance::slide;
use super::notice::Notices;
use super::prediction::Latest;
use super::spring::Spring;
use super::{Notice, Smoothing, Tier};
use crate::bodies::Collider;
use crate::geometry::Capsule;
use crate::level::Level;
use crate::math::{Quat, Vec3};
use crate::world::{Entity, EntityId, MAX_ENTITY_WORDS, Moment, PlayerId, Pose, State, Transform};

/// An offset below this, in metres or radians, is off the grid that it would be drawn on.
const GONE: f32 = 1e-4;

/// Seconds after the breaker trips in which it cannot trip again for that entity. One surprise
/// is often told over several snapshots, and should be one snap.
const BREAKER_REST: f32 = 0.5;

/// The prediction on both sides of a rollback.
pub(super) struct Replay<'a> {
    pub before: &'a Latest,
    pub after: &'a Latest,
    pub present: Moment,
}

impl Replay<'_> {
    /// How far the replay moved a player, and the tier of that.
    pub fn error_of(&self, player: PlayerId, settings: &Smoothing) -> (f32, Tier) {
        self.after
            .current
            .viewpoint(player)
            .map_or((0.0, Tier::None), |it| self.error(it, settings))
    }

    fn error(&self, entity: Entity<'_>, settings: &Smoothing) -> (f32, Tier) {
        let (before, after) = (&self.before.current, &self.after.current);
        let era =
            |it: Entity<'_>| (it.life(), it.get::<Transform>().map(|transform| transform.warps));
        let earlier = before.entity(entity.id()).filter(|earlier| era(*earlier) == era(entity));
        let Some(earlier) = earlier else { return (0.0, Tier::Warp) };
        let (shift, turn) = difference(before.pose_of(earlier), after.pose_of(entity));
        let (distance, angle) = (shift.length(), turn.length());
        let tier = if distance > settings.breaker_distance || angle > settings.breaker_angle {
            Tier::Hard
        } else if distance >= settings.small_distance || angle >= settings.small_angle {
            Tier::Medium
        } else if distance > 0.0 || angle > 0.0 {
            Tier::Small
        } else {
            Tier::None
        };
        (distance, tier)
    }

    /// What must be added to an entity to draw it, this frame, where it would have been drawn.
    fn drawn_jump(&self, id: EntityId) -> (Vec3, Vec3) {
        let pose = |latest: &Latest| {
            let scene = latest.scene(self.present);
            scene.pose(scene.entity(id, &mut [0; MAX_ENTITY_WORDS])?)
        };
        difference(pose(self.before), pose(self.after))
    }
}

/// The shift and the turn that take `after` back to `before`.
fn difference(before: Option<Pose>, after: Option<Pose>) -> (Vec3, Vec3) {
    before.zip(after).filter(|(before, after)| before != after).map_or_else(
        Default::default,
        |(before, after)| {
            (
                before.position - after.position,
                (before.rotation * after.rotation.inverse()).to_turn(),
            )
        },
    )
}

struct Offset {
    id: EntityId,
    /// The entity's count of teleports. An offset does not follow it through one.
    warps: u8,
    shift: Spring,
    turn: Spring,
    medium: bool,
    breaker_rest: f32,
}

#[derive(Default)]
pub(super) struct Smoother {
    offsets: Vec<Offset>,
}

impl Smoother {
    pub fn decay(&mut self, seconds: f32, settings: &Smoothing) {
        self.offsets.retain_mut(|offset| {
            let time = if offset.medium { settings.medium_time } else { settings.small_time };
            offset.shift.decay(seconds, time);
            offset.turn.decay(seconds, time);
            // Once a medium error is as good as gone, the small ones after it get their own pace.
            offset.medium &= !(offset.shift.is_within(0.1 * settings.small_distance)
                && offset.turn.is_within(0.1 * settings.small_angle));
            offset.breaker_rest -= seconds;
            offset.breaker_rest > 0.0
                || !(offset.shift.is_within(GONE) && offset.turn.is_within(GONE))
        });
    }

    /// Takes up what a replay did to the player's own entities, and to the props that are drawn near.
    pub fn absorb(
        &mut self,
        replay: &Replay<'_>,
        player: PlayerId,
        near_props: &[EntityId],
        settings: &Smoothing,
        notices: &mut Notices,
    ) {
        let is_drawn = |entity: &Entity<'_>| {
            entity.owner() == Some(player) || near_props.binary_search(&entity.id()).is_ok()
        };
        for entity in replay.after.current.with::<Transform>().filter(is_drawn) {
            // A rider is drawn in its parent's frame, and shares its parent's offset.
            let Some(transform) = entity.get::<Transform>().filter(|it| it.parent.is_none()) else {
                continue;
            };
            let (id, (_, tier)) = (entity.id(), replay.error(entity, settings));
            if tier == Tier::None {
                continue;
            }
            let offset = self.offset_of(id);
            let trips = tier == Tier::Hard && offset.breaker_rest <= 0.0;
            if trips || tier == Tier::Warp || offset.warps != transform.warps {
                (offset.shift, offset.turn, offset.warps) =
                    (Spring::default(), Spring::default(), transform.warps);
            }
            if trips {
                offset.breaker_rest = BREAKER_REST;
                notices.push(Notice::Staggered(id));
            } else if tier != Tier::Warp {
                let (shift, turn) = replay.drawn_jump(id);
                offset.shift.offset += shift;
                offset.turn.offset += turn;
                offset.medium |= tier > Tier::Small;
            }
        }
    }

    fn offset_of(&mut self, id: EntityId) -> &mut Offset {
        let index =
            self.offsets.binary_search_by_key(&id, |offset| offset.id).unwrap_or_else(|index| {
                let (warps, shift, turn, medium, breaker_rest) = Default::default();
                self.offsets.insert(index, Offset { id, warps, shift, turn, medium, breaker_rest });
                index
            });
        &mut self.offsets[index]
    }

    /// Where to draw a predicted entity. The part of its offset that goes into the level is lost.
    pub fn smoothed(
        &mut self,
        entity: Entity<'_>,
        level: &Level,
        settings: &Smoothing,
    ) -> Option<Transform> {
        let mut transform = entity.get::<Transform>()?;
        let Ok(index) = self.offsets.binary_search_by_key(&entity.id(), |offset| offset.id) else {
            return Some(transform);
        };
        let offset = &mut self.offsets[index];
        if transform.warps != offset.warps || transform.parent.is_some() {
            (offset.shift, offset.turn) = Default::default();
            return Some(transform);
        }
        if let Some((shape, lift)) = sliding_shape(entity).filter(|_| settings.slide) {
            offset.shift.offset =
                slide(level, shape, transform.position + lift, offset.shift.offset);
        }
        transform.position = transform.position + offset.shift.offset;
        transform.rotation = Quat::from_turn(offset.turn.offset) * transform.rotation;
        Some(transform)
    }

    /// Adds their offsets to the player's own entities in the view.
    pub fn apply_to_own(
        &mut self,
        view: &mut State,
        player: PlayerId,
        level: &Level,
        settings: &Smoothing,
    ) {
        for index in 0..self.offsets.len() {
            let id = self.offsets[index].id;
            let own = view.entity(id).filter(|entity| entity.owner() == Some(player));
            if let Some(transform) = own.and_then(|own| self.smoothed(own, level, settings)) {
                view.store(id, &transform);
            }
        }
    }
}

/// A character's capsule or the largest ball inside a body, and the way to its centre.
fn sliding_shape(entity: Entity<'_>) -> Option<(Capsule, Vec3)> {
    let standing = entity.capsule().map(|capsule| (capsule, Vec3::Y * (0.5 * capsule.height())));
    standing.or_else(|| {
        let (centre, radius) = entity.rules.model(entity.get::<Collider>()?.model)?.core();
        Some((Capsule::sphere(radius), entity.get::<Transform>()?.rotation * centre))
    })
}
