//! Lag compensation alone, for a game that keeps its own netcode and animation.

use std::collections::VecDeque;
use std::ops::Range;

use super::{Hitbox, Zone};
use crate::geometry::{Capsule, Layers, Surface};
use crate::level::Level;
use crate::math::{Position, Vec3, max};

/// Where your own targets' hitboxes have been, to test shots against the past. It needs no
/// server, client or rules of Fairshot's, which keep a history of their own.
///
/// Times are seconds on any steady clock. Between two records each hitbox is blended with the one
/// of the same index. A time outside the records counts as the nearest of them.
///
/// `Id` is whatever names a target. Change it when the target jumps, as a pair of player and life
/// does, so that nothing is hit on the line of the jump.
///
/// ```
/// use fairshot::combat::{Hitbox, HitboxHistory, Zone};
/// use fairshot::level::Level;
/// use fairshot::math::{Position, Vec3};
///
/// let head = Hitbox::capsule(Zone::Head, Vec3::Y * 1.6, Vec3::Y * 1.7, 0.12);
/// let mut history = HitboxHistory::new(0.4);
/// history.record(1.0, [("runner", Position::new(-1.0, 0.0, -5.0), [head])]);
/// history.record(1.2, [("runner", Position::new(1.0, 0.0, -5.0), [head])]);
///
/// let (level, eye) = (Level::arena(), Position::new(0.0, 1.6, 0.0));
/// let hit = history.cast_ray(&level, 1.1, eye, Vec3::Z * -100.0, |_| true).unwrap();
/// assert_eq!(hit.target, Some("runner"));
/// ```
#[derive(Clone, Debug)]
pub struct HitboxHistory<Id> {
    seconds: f64,
    /// Oldest first.
    frames: VecDeque<Frame<Id>>,
    /// The last frame to be forgotten, kept for its memory.
    spare: Option<Frame<Id>>,
}

/// What a query of a [`HitboxHistory`] met first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PastHit<Id> {
    /// The target, or `None` for the level.
    pub target: Option<Id>,
    /// The index and zone of the target's hitbox.
    pub hitbox: Option<(usize, Zone)>,
    /// That hitbox's damage multiplier, or 1 for the level.
    pub multiplier: f32,
    /// What the level is made of there. `None` for a target.
    pub surface: Option<Surface>,
    /// Where the ray or the sphere's centre got to.
    pub point: Position,
    /// Out of what it met, at unit length.
    pub normal: Vec3,
    /// From where the query started to `point`, in metres.
    pub distance: f32,
}

#[derive(Clone, Debug)]
struct Frame<Id> {
    time: f64,
    /// In order of id.
    targets: Vec<Target<Id>>,
    hitboxes: Vec<Hitbox>,
}

#[derive(Clone, Debug)]
struct Target<Id> {
    id: Id,
    position: Position,
    extent: Extent,
    hitboxes: Range<usize>,
}

impl<Id: Copy + Ord> HitboxHistory<Id> {
    /// A history that reaches this many seconds back, which is the most that it will rewind.
    pub fn new(seconds: f64) -> Self {
        Self {
            seconds: if seconds > 0.0 { seconds } else { 0.0 },
            frames: VecDeque::new(),
            spare: None,
        }
    }

    /// Records every target as it is at `time`: its id, its position, and its hitboxes about that
    /// position along the world's axes. Record what you send to clients, when you send it, and
    /// the history blends as they do.
    ///
    /// False, with nothing recorded, unless `time` is finite and later than the last, and the ids
    /// all differ.
    pub fn record(
        &mut self,
        time: f64,
        targets: impl IntoIterator<Item = (Id, Position, impl IntoIterator<Item = Hitbox>)>,
    ) -> bool {
        if !time.is_finite() || self.frames.back().is_some_and(|last| time <= last.time) {
            return false;
        }
        let blank = || Frame { time, targets: Vec::new(), hitboxes: Vec::new() };
        let mut frame = self.spare.take().unwrap_or_else(blank);
        frame.fill(time, targets);
        if frame.targets.windows(2).any(|pair| pair[0].id == pair[1].id) {
            return false;
        }
        self.frames.push_back(frame);
        while self.frames.get(1).is_some_and(|next| next.time <= time - self.seconds) {
            self.spare = self.frames.pop_front();
        }
        true
    }

    /// A target's position and hitboxes at `time`, as queries meet them, for drawing.
    pub fn pose(&self, id: Id, time: f64) -> Option<(Position, impl Iterator<Item = Hitbox>)> {
        let blend = self.at(time)?.find(id)?;
        Some((blend.position(), blend.hitboxes()))
    }

    /// The first thing between `from` and `from + delta`, with targets as they were at `time`.
    /// `accept` picks the targets that count: leave out the shooter.
    pub fn cast_ray(
        &self,
        level: &Level,
        time: f64,
        from: Position,
        delta: Vec3,
        accept: impl Fn(Id) -> bool,
    ) -> Option<PastHit<Id>> {
        self.sweep(level, time..time, 0.0, from, delta, accept)
    }

    /// The first thing that a sphere meets as its centre moves by `delta` over `times`. Hitboxes
    /// move meanwhile, each in a straight line, so keep it to a tick: one step of a projectile's
    /// [`path`](crate::weapons::Projectile::path).
    pub fn sweep(
        &self,
        level: &Level,
        times: Range<f64>,
        radius: f32,
        from: Position,
        delta: Vec3,
        accept: impl Fn(Id) -> bool,
    ) -> Option<PastHit<Id>> {
        let radius = max(radius, 0.0);
        if !delta.is_finite() || !radius.is_finite() {
            return None;
        }
        let bare = |fraction: f32, normal: Vec3| PastHit {
            target: None,
            hitbox: None,
            multiplier: 1.0,
            surface: None,
            point: from + delta * fraction,
            normal,
            distance: delta.length() * fraction,
        };
        let wall = level.sweep(Capsule::sphere(radius), from, delta, Layers::SHOTS);
        let mut first =
            wall.map(|it| PastHit { surface: Some(it.surface), ..bare(it.fraction, it.normal) });
        // A target wins a tie with the level, and the lower id a tie between targets.
        let mut limit = wall.map_or(1.0, |wall| wall.fraction).next_up();

        let Some((start, end)) = self.at(times.start).zip(self.at(times.end)) else { return first };
        for early in start.all().filter(|blend| accept(blend.id)) {
            let late = end.find(early.id).unwrap_or(early);
            let (offset, travel) = (from - early.position(), late.position() - early.position());
            let bound = early.extent().or(late.extent()).sphere();
            if bound.sweep(offset, delta - travel, radius).is_none() {
                continue;
            }
            let mut later = late.hitboxes();
            for (index, hitbox) in early.hitboxes().enumerate() {
                let drift = travel + (later.next().unwrap_or(hitbox).centre() - hitbox.centre());
                if let Some((fraction, normal)) = hitbox.sweep(offset, delta - drift, radius)
                    && fraction < limit
                {
                    limit = fraction;
                    first = Some(PastHit {
                        target: Some(early.id),
                        hitbox: Some((index, hitbox.zone)),
                        multiplier: hitbox.multiplier,
                        ..bare(fraction, normal)
                    });
                }
            }
        }
        first
    }

    fn at(&self, time: f64) -> Option<Between<'_, Id>> {
        let newest = self.frames.back()?;
        let oldest = newest.time - self.seconds;
        // NaN is the present, so that a client gains nothing by naming it.
        let time = if time < oldest { oldest } else { time };
        let next = self.frames.partition_point(|frame| time.is_nan() || frame.time <= time);
        let (from, to) =
            (&self.frames[next.saturating_sub(1)], self.frames.get(next).unwrap_or(newest));
        let share =
            if from.time < to.time { (time - from.time) / (to.time - from.time) } else { 0.0 };
        Some(Between { from, to, share: share as f32 })
    }
}

/// The furthest centre and the largest size among hitboxes, which bound any blend of them.
#[derive(Clone, Copy, Debug)]
struct Extent {
    centre: f32,
    size: f32,
}

impl Extent {
    const NONE: Self = Self { centre: 0.0, size: 0.0 };

    fn of(hitbox: &Hitbox) -> Self {
        Self { centre: hitbox.centre().length(), size: hitbox.reach() }
    }

    fn or(self, other: Self) -> Self {
        Self { centre: max(other.centre, self.centre), size: max(other.size, self.size) }
    }

    fn sphere(self) -> Hitbox {
        /// In metres, so that rounding cannot lose a graze.
        const SLACK: f32 = 0.01;
        Hitbox::capsule(Zone::Torso, Vec3::ZERO, Vec3::ZERO, self.centre + self.size + SLACK)
    }
}

impl<Id: Copy + Ord> Frame<Id> {
    fn fill(
        &mut self,
        time: f64,
        targets: impl IntoIterator<Item = (Id, Position, impl IntoIterator<Item = Hitbox>)>,
    ) {
        self.time = time;
        self.targets.clear();
        self.hitboxes.clear();
        for (id, position, hitboxes) in targets {
            let start = self.hitboxes.len();
            self.hitboxes.extend(hitboxes);
            let extent =
                self.hitboxes[start..].iter().map(Extent::of).fold(Extent::NONE, Extent::or);
            self.targets.push(Target {
                id,
                position,
                extent,
                hitboxes: start..self.hitboxes.len(),
            });
        }
        self.targets.sort_unstable_by_key(|target| target.id);
    }

    fn find(&self, id: Id) -> Option<Stance<'_>> {
        let index = self.targets.binary_search_by_key(&id, |target| target.id).ok()?;
        Some(self.stance(&self.targets[index]))
    }

    fn stance(&self, target: &Target<Id>) -> Stance<'_> {
        let hitboxes = &self.hitboxes[target.hitboxes.clone()];
        Stance { position: target.position, extent: target.extent, hitboxes }
    }
}

/// A time between two frames. The targets are those of the first.
#[derive(Clone, Copy)]
struct Between<'a, Id> {
    from: &'a Frame<Id>,
    to: &'a Frame<Id>,
    share: f32,
}

impl<'a, Id: Copy + Ord> Between<'a, Id> {
    fn all(self) -> impl Iterator<Item = Blend<'a, Id>> {
        self.from.targets.iter().map(move |target| self.blend(target.id, self.from.stance(target)))
    }

    fn find(self, id: Id) -> Option<Blend<'a, Id>> {
        Some(self.blend(id, self.from.find(id)?))
    }

    fn blend(self, id: Id, from: Stance<'a>) -> Blend<'a, Id> {
        Blend { id, from, to: self.to.find(id).unwrap_or(from), share: self.share }
    }
}

/// One target in one frame.
#[derive(Clone, Copy)]
struct Stance<'a> {
    position: Position,
    extent: Extent,
    hitboxes: &'a [Hitbox],
}

/// One target between two frames.
#[derive(Clone, Copy)]
struct Blend<'a, Id> {
    id: Id,
    from: Stance<'a>,
    to: Stance<'a>,
    share: f32,
}

impl<Id: Copy> Blend<'_, Id> {
    fn position(self) -> Position {
        self.from.position + (self.to.position - self.from.position) * self.share
    }

    fn extent(self) -> Extent {
        self.from.extent.or(self.to.extent)
    }

    fn hitboxes(self) -> impl Iterator<Item = Hitbox> {
        let blend = move |(index, hitbox): (usize, &Hitbox)| {
            self.to.hitboxes.get(index).map_or(*hitbox, |later| hitbox.towards(later, self.share))
        };
        self.from.hitboxes.iter().enumerate().map(blend)
    }
}
