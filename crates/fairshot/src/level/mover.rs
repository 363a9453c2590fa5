use super::{Solid, limits};
use crate::geometry::{Hull, PrimitiveRef, Surface};
use crate::math::{Position, Vec3};

/// What sets a [`Mover`] off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cue {
    /// Nothing: it goes back and forth for ever, as a platform does.
    Always,
    /// A character within 2.5 m of where it is at home, as with a door.
    Approach,
    /// A character standing on it, as with a lift.
    Rider,
}

/// How a [`Mover`] moves: out along a straight line, and back once its cue has passed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// What sets it off.
    pub cue: Cue,
    /// From home to the far end.
    pub travel: Vec3,
    /// From 0.01 to 100 metres a second.
    pub speed: f32,
    /// How long it stays at the far end, and at home if it cycles: from 0 to 300 s.
    pub wait: f32,
}

impl Route {
    /// A route that waits for one second.
    pub fn new(cue: Cue, travel: Vec3, speed: f32) -> Self {
        Self { cue, travel, speed, wait: 1.0 }
    }

    /// The same route with another wait.
    #[must_use]
    pub fn with_wait(self, wait: f32) -> Self {
        Self { wait, ..self }
    }

    fn check(&self) -> Result<(), String> {
        let limits = [
            ("travel", self.travel.length(), 0.001..=limits::REACH as f32),
            ("speed", self.speed, 0.01..=100.0),
            ("wait", self.wait, 0.0..=300.0),
        ];
        match limits.into_iter().find(|(_, value, range)| !range.contains(value)) {
            Some((name, value, range)) => Err(format!(
                "its {name} is {value}; it must be from {} to {}",
                range.start(),
                range.end()
            )),
            None => Ok(()),
        }
    }
}

/// A lift, door or platform. The level's own rays and sweeps do not meet it, since where it is
/// belongs to the state: each match has an entity of [`Kind::MOVER`](crate::world::Kind::MOVER) for it.
#[derive(Clone, Debug)]
pub struct Mover {
    hulls: Vec<(Position, Hull, Surface)>,
    home: Position,
    half_extents: Vec3,
    route: Route,
}

impl Mover {
    /// `hulls` are where it starts.
    pub(super) fn new(hulls: Vec<(Position, Hull, Surface)>, route: Route) -> Result<Self, String> {
        route.check()?;
        let (home, half_extents) = box_around(&hulls);
        limits::within_reach((home + route.travel).metres())?;
        Ok(Self { hulls, home, half_extents, route })
    }

    /// Its entity's position at the start of a match, in the middle of its box.
    #[inline]
    pub fn home(&self) -> Position {
        self.home
    }

    /// How far its box reaches each way.
    #[inline]
    pub fn half_extents(&self) -> Vec3 {
        self.half_extents
    }

    /// How it moves.
    #[inline]
    pub fn route(&self) -> Route {
        self.route
    }

    /// Its hulls, where they are when it is at home.
    pub fn solids(&self) -> impl Iterator<Item = Solid<'_>> {
        self.hulls.iter().map(|&(anchor, ref hull, surface)| Solid {
            primitive: PrimitiveRef::Hull { anchor, hull },
            surface,
        })
    }
}

/// The centre and half extents of the box around some hulls.
pub(super) fn box_around(hulls: &[(Position, Hull, Surface)]) -> (Position, Vec3) {
    let origin = hulls.first().map_or(Position::ORIGIN, |hull| hull.0);
    let corners = || {
        hulls.iter().flat_map(|(anchor, hull, _)| hull.vertices().map(|at| (*anchor - origin) + at))
    };
    let [low, high] =
        [Vec3::lowest, Vec3::highest].map(|pick| corners().reduce(pick).unwrap_or_default());
    (origin + (low + high) * 0.5, (high - low) * 0.5)
}
