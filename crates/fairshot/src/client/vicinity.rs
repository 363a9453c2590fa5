//! The part of a snapshot that is predicted: all but the props that nothing predicted can reach.
//!
//! Props are the bulk of a big world, so a replay costs what is near the player.

use std::sync::Arc;

use arrayvec::ArrayVec;

use crate::bodies::{Collider, collider_radius};
use crate::combat::Round;
use crate::level::Level;
use crate::math::{Position, Vec3, max, min};
use crate::world::{
    Course, Entity, EntityId, Kind, PlayerId, Rules, Shot, State, Table, Tick, Transform,
};

/// Seconds of each course that count. That is as far as prediction runs, and as early as a fast
/// body is predicted.
const LOOK_AHEAD: f32 = 1.0;

/// Metres around all that is predicted, for what it touches and what that leans on.
const MARGIN: f32 = 3.0;

/// Metres further out at which a prop is let go, and to which props are taken in when any must
/// be. A change of the set costs a replay.
const HYSTERESIS: f32 = 3.0;

/// How far a shot's rays are followed, in metres, and how much they spread in each.
const SHOT_RANGE: f32 = 2000.0;
const SHOT_SPREAD: f32 = 0.08;

/// Paths that count. The player's own come first.
const MAX_PATHS: usize = 24;

/// A stretch of space that something predicted may pass through.
#[derive(Clone, Copy)]
struct Path {
    from: Position,
    way: Vec3,
    /// Its radius at the start, and how much that has grown by the end.
    radius: f32,
    growth: f32,
}

impl Path {
    fn along(from: Position, velocity: Vec3, radius: f32) -> Self {
        Self { from, way: velocity * LOOK_AHEAD, radius, growth: 0.0 }
    }

    fn of_shot(shot: &Shot) -> Self {
        let way = shot.aim.direction() * SHOT_RANGE;
        Self { from: shot.origin, way, radius: 0.0, growth: SHOT_RANGE * SHOT_SPREAD }
    }

    /// How far a point is outside it.
    #[inline]
    fn gap_to(&self, point: Position) -> f32 {
        let offset = point - self.from;
        let share = min(max(offset.dot(self.way) / (self.way.length_squared() + 1e-6), 0.0), 1.0);
        (offset - self.way * share).length() - self.radius - self.growth * share
    }
}

pub(super) struct Vicinity {
    /// Of the newest snapshot.
    pub state: State,
    /// Scratch: each prop that may be left out, how far it is from mattering, and whether it is in.
    gaps: Vec<(f32, bool)>,
    parents: Vec<EntityId>,
}

impl Vicinity {
    pub fn new(rules: &Arc<Rules>) -> Self {
        Self { state: State::new(rules, Tick::default()), gaps: Vec::new(), parents: Vec::new() }
    }

    /// Takes from `snapshot` the props that are in `predicted`, if those will still do.
    pub fn select<'a>(
        &mut self,
        snapshot: &State,
        predicted: &State,
        player: PlayerId,
        radius: f32,
        shots: impl Iterator<Item = &'a Shot>,
        level: &Level,
    ) {
        self.parents.clear();
        self.parents
            .extend(snapshot.with::<Transform>().filter_map(|it| it.get::<Transform>()?.parent));
        self.parents.sort_unstable();
        let paths = paths(snapshot, predicted, player, radius, shots);

        self.gaps.clear();
        for kind in prop_kinds(snapshot.rules()) {
            let mut held = predicted.tables[kind.index()].rows().map(Table::id_of).peekable();
            for prop in snapshot.of_kind(kind) {
                while held.next_if(|id| *id < prop.id()).is_some() {}
                let is_tied =
                    prop.owner() == Some(player) || self.parents.binary_search(&prop.id()).is_ok();
                let gap = if is_tied { 0.0 } else { gap(prop, &paths, level) };
                self.gaps.push((gap, held.peek() == Some(&prop.id())));
            }
        }
        let will_do = self.gaps.iter().all(|&(gap, is_in)| match is_in {
            true => gap < MARGIN + 2.0 * HYSTERESIS,
            false => gap > MARGIN,
        });

        self.state.tick = snapshot.tick();
        let mut gaps = self.gaps.iter();
        let mut prop_kinds = prop_kinds(snapshot.rules()).peekable();
        for ((kind, _), table) in snapshot.rules().kinds().zip(&mut self.state.tables) {
            let source = &snapshot.tables[kind.index()];
            if prop_kinds.next_if_eq(&kind).is_none() {
                table.copy_from(source);
                continue;
            }
            table.clear();
            for (row, &(gap, is_in)) in source.rows().zip(&mut gaps) {
                if if will_do { is_in } else { gap < MARGIN + HYSTERESIS } {
                    table.push(row);
                }
            }
        }
    }

    /// Adds to `predicted` the props of `snapshot` that were left out, and that a shot might meet.
    pub fn admit(&mut self, shot: &Shot, snapshot: &State, predicted: &mut State, level: &Level) {
        let path = [Path::of_shot(shot)];
        for prop in prop_kinds(snapshot.rules()).flat_map(|kind| snapshot.of_kind(kind)) {
            if gap(prop, &path, level) < 0.0 && self.state.entity(prop.id()).is_none() {
                self.state.tables[prop.kind().index()].put(prop.row);
                predicted.tables[prop.kind().index()].put(prop.row);
            }
        }
    }
}

/// A mover follows its route wherever the player is, so it is always predicted.
fn prop_kinds(rules: &Rules) -> impl Iterator<Item = Kind> {
    rules
        .kinds()
        .filter(|(kind, spec)| spec.has::<Collider>() && *kind != Kind::MOVER)
        .map(|(kind, _)| kind)
}

/// How far a prop's surface is from the nearest path. One that has a parent is never far.
#[inline]
fn gap(prop: Entity<'_>, paths: &[Path], level: &Level) -> f32 {
    let Some(Transform { position, parent: None, .. }) = prop.get() else { return 0.0 };
    let nearest = paths.iter().fold(f32::MAX, |least, path| min(least, path.gap_to(position)));
    nearest - collider_radius(prop, level).unwrap_or(0.0)
}

fn paths<'a>(
    snapshot: &State,
    predicted: &State,
    player: PlayerId,
    radius: f32,
    shots: impl Iterator<Item = &'a Shot>,
) -> ArrayVec<Path, MAX_PATHS> {
    let around = |state: &State, entity: Entity<'_>, radius: f32| {
        let carrier = entity.get::<Transform>()?.parent.and_then(|it| state.entity(it));
        let velocity = Course::of(carrier.unwrap_or(entity)).velocity;
        Some(Path::along(state.pose_of(entity)?.position, velocity, radius))
    };
    // The prediction may have been through a teleport that the snapshot has yet to show.
    let centres =
        [snapshot, predicted].map(|state| around(state, state.viewpoint(player)?, radius));
    let centre = centres[0].map(|path| path.from);

    let is_own = |entity: &Entity<'_>| entity.owner() == Some(player);
    let moving = snapshot.with::<Transform>().filter_map(|entity| {
        let speed = Course::of(entity).velocity.length();
        let reach = radius + speed * LOOK_AHEAD;
        let is_coming = |path: &Path| centre.is_some_and(|it| (path.from - it).length() < reach);
        let is_fast = speed * LOOK_AHEAD > MARGIN && entity.get::<Collider>().is_some();
        let path = (is_fast || is_own(&entity)).then(|| around(snapshot, entity, 0.0)).flatten()?;
        (is_own(&entity) || is_coming(&path)).then_some(path)
    });
    let rounds = snapshot.of_kind(Kind::PROJECTILE).filter_map(|entity| {
        let flight = entity.get::<Round>()?.flight.0;
        let path = Path::along(flight.position(), flight.velocity(), 0.0);
        (is_own(&entity) || centre.is_some_and(|it| path.gap_to(it) < radius)).then_some(path)
    });
    let own = centres.into_iter().flatten().chain(shots.map(Path::of_shot));
    own.chain(moving).chain(rounds).take(MAX_PATHS).collect()
}
