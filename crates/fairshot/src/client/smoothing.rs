//! Hiding corrections: what a replay moved is drawn where it was, and eased to where it is.

use super::notice::Notices;
use super::prediction::Latest;
use super::spring::Spring;
use super::{ClientSettings, Notice, Smoothing, Tier};
use crate::geometry::{Capsule, Layers};
use crate::level::Level;
use crate::math::{Position, Quat, Vec3};
use crate::schema::Fields;
use crate::world::{Entity, EntityId, MAX_ENTITY_WORDS, Moment, PlayerId, Pose, State, Transform};

/// An offset below this, in metres or radians, is off the grid that it would be drawn on.
const GONE: f32 = 1e-4;

/// Surfaces that an offset may slide along. Any more, and it ends where it has got to.
const MAX_SLIDES: usize = 3;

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
        let earlier = entity.continued_in(before).filter(|earlier| earlier.life() == entity.life());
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
            !(offset.shift.is_within(GONE) && offset.turn.is_within(GONE))
        });
    }

    pub fn absorb(
        &mut self,
        replay: &Replay<'_>,
        player: PlayerId,
        settings: &ClientSettings,
        notices: &mut Notices,
    ) {
        let entities = replay.after.current.with::<Transform>();
        for entity in entities.filter(|entity| entity.owner() == Some(player)) {
            let id = entity.id();
            // A rider is drawn in its parent's frame, and shares its parent's offset.
            let Some(transform) = entity.get::<Transform>().filter(|it| it.parent.is_none()) else {
                continue;
            };
            match replay.error(entity, &settings.smoothing).1 {
                Tier::None => {}
                Tier::Warp => self.offsets.retain(|offset| offset.id != id),
                Tier::Hard => {
                    self.offsets.retain(|offset| offset.id != id);
                    notices.push(Notice::Staggered(id));
                }
                tier => {
                    let (shift, turn) = replay.drawn_jump(id);
                    let offset = self.offset_of(id, transform.warps);
                    offset.shift.offset += shift;
                    offset.turn.offset += turn;
                    offset.medium |= tier == Tier::Medium;
                }
            }
        }
    }

    fn offset_of(&mut self, id: EntityId, warps: u8) -> &mut Offset {
        let index =
            self.offsets.binary_search_by_key(&id, |offset| offset.id).unwrap_or_else(|index| {
                let (shift, turn) = Default::default();
                self.offsets.insert(index, Offset { id, warps, shift, turn, medium: false });
                index
            });
        &mut self.offsets[index]
    }

    /// Adds each offset to its entity in the view.
    pub fn apply(&mut self, view: &mut State, level: &Level, settings: &Smoothing) {
        for offset in &mut self.offsets {
            let Some(entity) = view.entity(offset.id) else { continue };
            let is_same = |it: &Transform| it.warps == offset.warps && it.parent.is_none();
            let Some(mut transform) = entity.get::<Transform>().filter(is_same) else {
                (offset.shift, offset.turn) = Default::default();
                continue;
            };
            if let Some(shape) = entity.capsule().filter(|_| settings.slide) {
                let centre = transform.position + Vec3::Y * shape.half_extents().y;
                offset.shift.offset = slide(level, shape, centre, offset.shift.offset);
            }
            transform.position = transform.position + offset.shift.offset;
            transform.rotation = Quat::from_turn(offset.turn.offset) * transform.rotation;
            view.part_mut::<Transform>(offset.id).map(|words| transform.write(words));
        }
    }
}

/// As much of `offset` as a shape can move by, losing the parts that go into the level.
fn slide(level: &Level, shape: Capsule, centre: Position, mut offset: Vec3) -> Vec3 {
    let mut moved = Vec3::ZERO;
    for _ in 0..MAX_SLIDES {
        let Some(hit) = level.sweep(shape, centre + moved, offset, Layers::MOVEMENT) else {
            return moved + offset;
        };
        moved += offset * hit.fraction;
        offset = (offset * (1.0 - hit.fraction)).along_plane(hit.normal) + hit.normal * GONE;
    }
    moved
}
