//! Props are drawn predicted when near, so that the player can push them, and interpolated when
//! far, so that they match the characters around them. In between, the two are blended.

use super::Smoothing;
use super::smoothing::Smoother;
use crate::bodies::{Collider, collider_radius};
use crate::level::Level;
use crate::math::{Position, Quat, min};
use crate::world::{EntityId, Kind, MAX_ENTITY_WORDS, PlayerId, Scene, State, Transform};

/// The blend's band, as shares of the prediction radius. It ends short of the radius, so that a
/// prop is being predicted before any of that is drawn.
const WHOLLY_PREDICTED: f32 = 0.4;
const WHOLLY_INTERPOLATED: f32 = 0.9;

/// The steepest slope of the blend's curve. The band grows by this many times the gap between the
/// timelines, or a fast car would be drawn backing up as it left.
const STEEPEST: f32 = 1.5;

/// The most of a prop's size that counts towards its being near, as a share of the radius.
const MAX_BULK: f32 = 0.1;

pub(super) struct NearProps<'a> {
    pub predicted: Scene<'a>,
    pub player: PlayerId,
    pub radius: f32,
    pub level: &'a Level,
}

impl NearProps<'_> {
    /// Moves the near props of `view` towards their prediction, and lists them in order of id.
    pub fn blend(
        &self,
        view: &mut State,
        smoother: &mut Smoother,
        settings: &Smoothing,
        near: &mut Vec<EntityId>,
    ) {
        near.clear();
        let Some(own) = self.predicted.from.viewpoint(self.player).map(|own| own.id()) else {
            return;
        };
        let ride = view.get::<Transform>(own).and_then(|transform| transform.parent);
        // The ride comes first, since the player's place depends on it.
        if let Some(ride) = ride {
            self.place(ride, view, smoother, settings, |_, _| 1.0);
        }
        let Some(centre) = view.pose(own).map(|pose| pose.position) else { return };

        for prop in self.predicted.from.with::<Collider>() {
            let id = prop.id();
            let size = collider_radius(prop, self.level).unwrap_or(0.0);
            // A lift is always predicted, and the player may stand far from its middle.
            let bulk =
                if id.kind() == Kind::MOVER { size } else { min(size, MAX_BULK * self.radius) };
            let weight = |at: Position, gap: f32| self.weight((at - centre).length() - bulk, gap);
            let is_predicted = prop.owner() == Some(self.player) || ride == Some(id);
            if is_predicted || self.place(id, view, smoother, settings, weight) {
                near.push(id);
            }
        }
    }

    /// `gap` is how far apart the two timelines have the prop.
    fn weight(&self, distance: f32, gap: f32) -> f32 {
        if self.radius <= 0.0 {
            return 0.0;
        }
        let band = (WHOLLY_INTERPOLATED - WHOLLY_PREDICTED) * self.radius + STEEPEST * gap;
        let nearness = 1.0 - (distance - WHOLLY_PREDICTED * self.radius) / band;
        let nearness = nearness.clamp(0.0, 1.0);
        nearness * nearness * (3.0 - 2.0 * nearness)
    }

    /// Draws a prop by the weight of its smoothed prediction. False if that has none.
    fn place(
        &self,
        id: EntityId,
        view: &mut State,
        smoother: &mut Smoother,
        settings: &Smoothing,
        weight: impl Fn(Position, f32) -> f32,
    ) -> bool {
        let buffer = &mut [0; MAX_ENTITY_WORDS];
        let Some(prop) = self.predicted.entity(id, buffer) else { return false };
        let is_free = |transform: &Transform| transform.parent.is_none();
        let Some(ahead) = smoother.smoothed(prop, self.level, settings).filter(is_free) else {
            return false;
        };
        let behind = view.get::<Transform>(id).filter(|it| is_free(it) && it.warps == ahead.warps);
        let weight = weight(
            ahead.position,
            behind.map_or(0.0, |it| (it.position - ahead.position).length()),
        );
        if weight <= 0.0 {
            return false;
        }
        // Fields that cannot be blended, such as whether it is solid, come from the nearer timeline.
        if weight >= 0.5 {
            view.tables[id.kind().index()].put(prop.row);
        } else if behind.is_none() {
            return false;
        }
        let behind = behind.unwrap_or(ahead);
        let turn = (behind.rotation * ahead.rotation.inverse()).to_turn();
        let position = ahead.position + (behind.position - ahead.position) * (1.0 - weight);
        let rotation = Quat::from_turn(turn * (1.0 - weight)) * ahead.rotation;
        view.store(id, &Transform { position, rotation, ..ahead });
        true
    }
}
