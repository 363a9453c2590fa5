//! The world as it is drawn.

use std::sync::Arc;

use super::clearance::keep_clear;
use super::clock::Frame;
use super::near_props::NearProps;
use super::{Client, ClientSettings};
use crate::world::{
    EntityId, Kind, MAX_ENTITY_WORDS, Moment, Picture, PlayerId, Rules, Scene, State, Table, Tick,
};

pub(super) struct View {
    pub state: State,
    /// What the interpolated part of `state` was made from.
    pub picture: Picture,
    /// The last frame's state and time, if there was one.
    pub previous: State,
    pub previous_time: Option<Moment>,
    /// The props that are drawn predicted, wholly or in part, in order of id.
    pub near_props: Vec<EntityId>,
    is_drawn: bool,
}

impl View {
    pub fn new(rules: &Arc<Rules>) -> Self {
        let state = State::new(rules, Tick::default());
        Self {
            previous: state.clone(),
            state,
            picture: Picture::default(),
            previous_time: None,
            near_props: Vec::new(),
            is_drawn: false,
        }
    }

    /// Whether a snapshot is no later than the last one that a picture has been made from.
    pub fn has_reached(&self, snapshot: Tick) -> bool {
        self.is_drawn && self.picture.to - snapshot >= 0
    }
}

impl Client {
    pub(super) fn draw(&mut self, player: PlayerId, frame: &Frame) {
        let view = &mut self.view;
        view.previous_time =
            std::mem::replace(&mut view.is_drawn, true).then(|| view.picture.moment());
        std::mem::swap(&mut view.state, &mut view.previous);

        let time = view.previous_time.map_or(frame.view, |drawn| drawn.latest(frame.view));
        let Some((from, to)) = self.received.states.around(time.tick) else { return };
        view.picture = picture_between(from.tick(), to.tick(), time);
        Scene::between(from, to, view.picture.fraction).copy_into(&mut view.state);
        view.state.tables[Kind::PROJECTILE.index()].clear();

        let predicted = self.prediction.states.scene(frame.present);
        overlay_own(&mut view.state, predicted, player);
        let ClientSettings { prediction_radius, smoothing, .. } = &self.settings;
        self.smoother.apply_to_own(&mut view.state, player, &self.level, smoothing);
        let near = NearProps { predicted, player, radius: *prediction_radius, level: &self.level };
        near.blend(&mut view.state, &mut self.smoother, smoothing, &mut view.near_props);
        if smoothing.slide {
            keep_clear(&mut view.state, player, &view.near_props, &self.level);
        }
        self.received.states.drop_before(view.picture.from);
    }
}

/// When the snapshots have run out, the picture holds at the last. A guess would be drawn where
/// nobody ever was.
fn picture_between(from: Tick, to: Tick, time: Moment) -> Picture {
    let span = i64::from(to - from);
    // Rounding up keeps the picture's own time from slipping back behind the last frame's.
    let fraction = (time.since(from.into()) + span - 1).checked_div(span).unwrap_or(0);
    Picture::between(from, to, fraction.clamp(0, u16::MAX.into()) as u16)
}

/// Replaces what `player` owns with its prediction.
fn overlay_own(view: &mut State, predicted: Scene<'_>, player: PlayerId) {
    let buffer = &mut [0; MAX_ENTITY_WORDS];
    for (kind, _) in predicted.from.rules().kinds().filter(|(kind, _)| *kind != Kind::PROJECTILE) {
        let table = &mut view.tables[kind.index()];
        table.retain(|row| Table::owner_of(row) != Some(player));
        for own in predicted.from.of_kind(kind).filter(|entity| entity.owner() == Some(player)) {
            if let Some(entity) = predicted.entity(own.id(), buffer) {
                table.put(entity.row);
            }
        }
    }
}
