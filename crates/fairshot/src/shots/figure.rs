use crate::combat::{Hitbox, Passage, Posed};
use crate::math::{Angle, Position, Vec3, max, min};
use crate::world::{Controls, EntityId, MAX_ENTITY_WORDS, Moment, Scene};

/// Each keeps two thirds of a stretch, so that these narrow 20 m to under a millimetre.
const NARROWINGS: usize = 26;

/// An entity's hitboxes at one time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// When.
    pub time: Moment,
    /// Where the entity was. For a character, between the feet.
    pub position: Position,
    /// The way that a character faced.
    pub yaw: Angle,
    /// From `position`, along the world's axes. Draw each by its [`shape`](Hitbox::shape).
    pub hitboxes: Vec<Hitbox>,
}

/// Where a passage comes nearest to a figure.
#[derive(Clone, Copy, Debug)]
pub(super) struct Approach {
    /// Of the whole passage, whatever its limit.
    pub fraction: f32,
    pub gap: f32,
}

impl Figure {
    /// `None` for what is dead or has no hitboxes.
    pub(super) fn of(scene: Scene<'_>, id: EntityId, time: Moment) -> Option<Self> {
        let posed = Posed::new(scene, id).filter(|posed| !posed.hitboxes.is_empty())?;
        let controls = scene.entity(id, &mut [0; MAX_ENTITY_WORDS])?.get::<Controls>();
        let yaw = controls.unwrap_or_default().aim.yaw;
        Some(Self { time, position: posed.pose.position, yaw, hitboxes: posed.hitboxes.to_vec() })
    }

    pub(super) fn approach(&self, passage: &Passage) -> Approach {
        let (start, way) = (passage.from - self.position, passage.delta * passage.limit);
        let approaches = self.hitboxes.iter().map(|it| approach(it, start, way, passage.radius));
        let key = |it: &Approach| (it.gap, it.fraction);
        let nearest = approaches.reduce(|one, two| if key(&two) < key(&one) { two } else { one });
        let Approach { fraction, gap } =
            nearest.unwrap_or(Approach { fraction: 0.0, gap: f32::MAX });
        Approach { fraction: fraction * passage.limit, gap }
    }
}

/// A touch is found by the shot's own test. Otherwise the distance to a convex solid along a line
/// has one minimum, which lies within the solid's reach of its centre.
fn approach(hitbox: &Hitbox, start: Vec3, way: Vec3, radius: f32) -> Approach {
    if let Some((fraction, _)) = hitbox.sweep(start, way, radius) {
        return Approach { fraction, gap: 0.0 };
    }
    let length = max(way.length(), f32::EPSILON);
    let abreast = (hitbox.centre() - start).dot(way) / length;
    let [mut low, mut high] = [-hitbox.reach(), hitbox.reach()]
        .map(|reach| min(max((abreast + reach) / length, 0.0), 1.0));
    let distance = |fraction: f32| hitbox.distance(start + way * fraction);
    for _ in 0..NARROWINGS {
        let third = (high - low) / 3.0;
        match distance(low + third) < distance(high - third) {
            true => high -= third,
            false => low += third,
        }
    }
    // What the test missed has a gap, however small.
    Approach { fraction: low, gap: max(distance(low) - radius, 1.0 / Position::STEPS_PER_METRE) }
}
