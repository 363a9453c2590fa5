//! What bots do with props. Each gives `None` when there is nothing to do it with.

use fairshot::bodies::{Body, Collider, Vehicle};
use fairshot::cover::Piece;
use fairshot::math::{Aim, Position, Vec3};
use fairshot::world::{Entity, EntityId, State};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::legs::{Stride, toward};
use super::{Frame, Whim};

/// How near a vehicle's middle a bot tries to get in, in metres.
const BOARDING_RANGE: f32 = 3.2;

/// How far behind a piece of cover a bot hides, in metres.
const HIDING_DEPTH: f32 = 0.9;

/// The wheel's position that turns a vehicle that faces `ahead` towards `goal`.
pub(crate) fn steering_towards(ahead: Vec3, goal: Vec3) -> f32 {
    (2.0 * (Aim::along(ahead).yaw - Aim::along(goal).yaw).radians()).clamp(-1.0, 1.0)
}

/// The solid props that pass `wanted`, with their places, nearest to `from` first.
fn nearest(
    view: &State,
    from: Position,
    wanted: impl Fn(Entity<'_>) -> bool,
) -> Vec<(EntityId, Position)> {
    let is_solid =
        |prop: &Entity<'_>| prop.get::<Collider>().is_some_and(|collider| collider.solid);
    let props = view.with::<Collider>().filter(|prop| is_solid(prop) && wanted(*prop));
    let mut places: Vec<_> =
        props.filter_map(|prop| Some((prop.id(), view.pose(prop.id())?.position))).collect();
    places.sort_by(|(_, one), (_, other)| {
        (*one - from).length().total_cmp(&(*other - from).length())
    });
    places
}

fn is_crate(prop: Entity<'_>) -> bool {
    prop.kind_name() == "crate"
}

#[derive(Default)]
pub(super) struct Errands {
    prop: Option<EntityId>,
    /// When it next changes its plan, and when it next corrects its course.
    plan: Whim,
    course: Whim,
    stride: Option<Stride>,
    is_hiding: bool,
    driving: Driving,
}

impl Errands {
    pub fn shove(&mut self, view: &State, frame: &mut Frame<'_>) -> Option<Stride> {
        if self.plan.strikes(frame.seconds, 1.5..4.0, frame.random) {
            let crates = nearest(view, frame.me.feet, is_crate);
            self.prop = crates[..crates.len().min(6)].choose(frame.random).map(|(id, _)| *id);
        }
        self.chase(view, frame, false)
    }

    pub fn race(&mut self, view: &State, frame: &mut Frame<'_>) -> Option<Stride> {
        self.prop =
            self.prop.or_else(|| Some(nearest(view, frame.ground.centre, is_crate).first()?.0));
        self.chase(view, frame, true)
    }

    /// Runs at its prop, correcting its course about as often as a crowd changes its mind.
    fn chase(&mut self, view: &State, frame: &mut Frame<'_>, sprint: bool) -> Option<Stride> {
        if self.course.strikes(frame.seconds, 0.17..0.5, frame.random) {
            let place = self.prop.and_then(|prop| view.pose(prop));
            self.stride = place.map(|it| Stride {
                direction: toward(frame.me.feet, it.position),
                sprint,
                ..Stride::default()
            });
        }
        self.stride
    }

    pub fn drive(
        &mut self,
        view: &State,
        frame: &mut Frame<'_>,
        enemy: Option<Position>,
    ) -> Option<Stride> {
        if let Some((vehicle, seat)) = view.seat(frame.me.id) {
            let has_had_enough =
                self.plan.strikes(frame.seconds * (1 + 3 * seat) as f32, 8.0..16.0, frame.random);
            let pedals =
                self.driving.pedals(view, frame, vehicle, enemy.unwrap_or(frame.ground.centre));
            return Some(Stride { pedals, interact: has_had_enough, ..Stride::default() });
        }
        self.plan.left = frame.random.random_range(8.0..16.0);
        if self.course.strikes(frame.seconds, 0.17..0.5, frame.random) {
            let is_free =
                |prop: Entity<'_>| prop.get::<Vehicle>().is_some_and(|it| it.driver.is_none());
            let was_pressing = self.stride.is_some_and(|stride| stride.interact);
            self.stride = nearest(view, frame.me.feet, is_free).first().map(|&(_, place)| Stride {
                direction: toward(frame.me.feet, place),
                sprint: true,
                interact: !was_pressing && (place - frame.me.feet).length() < BOARDING_RANGE,
                ..Stride::default()
            });
        }
        self.stride
    }

    /// Keeps a piece between itself and the enemy for a few seconds, and then comes out to fight.
    pub fn hide(
        &mut self,
        view: &State,
        frame: &mut Frame<'_>,
        enemy: Option<Position>,
    ) -> Option<Stride> {
        let wait = if self.is_hiding { 1.0..2.0 } else { 2.5..5.0 };
        self.is_hiding ^= self.plan.strikes(frame.seconds, wait, frame.random);
        let enemy = enemy.filter(|_| self.is_hiding)?;
        if self.course.strikes(frame.seconds, 0.1..0.25, frame.random) {
            let feet = frame.me.feet;
            self.stride = nearest(view, feet, |prop| prop.get::<Piece>().is_some()).first().map(
                |&(_, piece)| {
                    let spot = piece + toward(enemy, piece) * HIDING_DEPTH;
                    let has_arrived = (spot - feet).flat().length() < 0.6;
                    let direction = if has_arrived { Vec3::ZERO } else { toward(feet, spot) };
                    Stride { direction, crouch: has_arrived, ..Stride::default() }
                },
            );
        }
        self.stride
    }
}

#[derive(Default)]
pub(super) struct Driving {
    seconds_stuck: f32,
}

impl Driving {
    /// Drives at `goal`, and backs off for a moment when it is stuck.
    pub fn pedals(
        &mut self,
        view: &State,
        frame: &Frame<'_>,
        vehicle: EntityId,
        goal: Position,
    ) -> Option<[f32; 2]> {
        const PATIENCE: f32 = 1.0;
        const BACKING: f32 = 1.2;
        let (pose, speed) = (view.pose(vehicle)?, view.get::<Body>(vehicle)?.velocity.length());
        let is_backing = self.seconds_stuck > PATIENCE;
        self.seconds_stuck = if is_backing || speed < 1.0 {
            (self.seconds_stuck + frame.seconds) % (PATIENCE + BACKING)
        } else {
            0.0
        };
        let steering = steering_towards(pose.rotation * -Vec3::Z, goal - pose.position);
        Some(if is_backing { [-1.0, -steering] } else { [1.0, steering] })
    }
}
