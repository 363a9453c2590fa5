//! Fighting for villages in open country, which is too large for a walk graph: bots head straight
//! for where they are going, and feel their way round what is in between.

use fairshot::bodies::{Body, Collider, Vehicle};
use fairshot::geometry::{Capsule, Layers};
use fairshot::math::{Angle, Position, Quat, Vec3};
use fairshot::motion::Character;
use fairshot::world::{Entity, EntityId, State};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::errands::Driving;
use super::legs::{Stride, toward};
use super::{Frame, Whim};

/// How far from a village's middle bots go, on foot and driving, in metres.
const STREETS: std::ops::Range<f32> = 5.0..60.0;
const FIELDS: std::ops::Range<f32> = 60.0..130.0;

/// The furthest that a bot walks to a vehicle, in metres.
const LONGEST_WALK: f32 = 150.0;
/// Seconds that a driver waits for a crew.
const PATIENCE: f32 = 5.0;
/// Across country, in metres a second.
const CRUISE: f32 = 15.0;
/// The chance that a driver's next goal is at any village, and not at the nearest.
const RESTLESSNESS: f64 = 0.04;

#[derive(Default)]
pub(super) struct Campaign {
    goal: Option<Position>,
    /// When it gives its goal up, next corrects its course, and next dodges.
    plan: Whim,
    course: Whim,
    dodge: Whim,
    swerve: Angle,
    stride: Stride,
    /// What it last decided to do about vehicles, and when it next does.
    duty: Option<Stride>,
    look_round: Whim,
    seconds_seated: f32,
    driving: Driving,
}

impl Campaign {
    /// Runs from place to place in the nearest village, and zigzags under fire.
    pub fn assault(&mut self, frame: &mut Frame<'_>, is_engaged: bool) -> Stride {
        if self.dodge.strikes(frame.seconds, 0.5..1.8, frame.random) {
            let degrees = if is_engaged { frame.random.random_range(-80.0..80.0) } else { 0.0 };
            self.swerve = Angle::from_degrees(degrees);
            self.stride.crouch = is_engaged && frame.random.random_bool(0.15);
        }
        if self.course.strikes(frame.seconds, 0.15..0.3, frame.random) {
            let goal = self.goal(frame, false);
            let way = Quat::from_axis_angle(Vec3::Y, self.swerve) * toward(frame.me.feet, goal);
            let (direction, crouch) = (way_round(frame, way, 0.45, 3.0), self.stride.crouch);
            self.stride = Stride { direction, sprint: !is_engaged, crouch, ..Stride::default() };
        }
        self.stride
    }

    /// Takes any free seat that is near, and drives or rides round the fields.
    pub fn crew(&mut self, view: &State, frame: &mut Frame<'_>, is_engaged: bool) -> Stride {
        let seat = view.seat(frame.me.id);
        self.seconds_seated = seat.map_or(0.0, |_| self.seconds_seated + frame.seconds);
        if self.look_round.strikes(frame.seconds, 0.1..0.2, frame.random) {
            self.duty = match seat {
                Some((vehicle, seat)) => Some(self.ride(view, frame, vehicle, seat)),
                None => self.board(view, frame),
            };
        }
        match (self.duty, seat) {
            (Some(Stride { direction, .. }), Some((vehicle, 0))) if direction != Vec3::ZERO => {
                Stride { pedals: self.drive(view, frame, vehicle, direction), ..Stride::default() }
            }
            (Some(duty), Some(_)) => Stride { interact: duty.interact, ..Stride::default() },
            (duty, _) => duty.unwrap_or_else(|| self.assault(frame, is_engaged)),
        }
    }

    /// Which way to drive, if at all, or whether to get out.
    fn ride(
        &mut self,
        view: &State,
        frame: &mut Frame<'_>,
        vehicle: EntityId,
        seat: usize,
    ) -> Stride {
        let has_waited = self.seconds_seated > PATIENCE;
        let has_no_driver = view.get::<Vehicle>(vehicle).is_some_and(|it| it.driver.is_none());
        let mut stride = Stride::default();
        if !is_upright(view, vehicle) || (has_no_driver && has_waited) {
            stride.interact = !self.is_pressing();
        } else if seat == 0 && (has_waited || !has_room(view, vehicle)) {
            let goal = self.goal(frame, true);
            stride.direction = way_round(frame, toward(frame.me.feet, goal), 1.3, 18.0);
        }
        stride
    }

    /// Runs to the back of the nearest vehicle with room, which is where its gun is.
    fn board(&self, view: &State, frame: &Frame<'_>) -> Option<Stride> {
        let feet = frame.me.feet;
        let is_enemy = |rider: Entity<'_>| {
            rider.owner().is_none_or(|owner| !view.are_allies(frame.me.player, owner))
        };
        let is_free =
            |id| is_upright(view, id) && has_room(view, id) && !riders(view, id).any(is_enemy);
        let tails = view.with::<Vehicle>().filter_map(|vehicle| {
            let pose = view.pose(vehicle.id())?;
            let tail = pose.position + pose.rotation * Vec3::Z * 2.5;
            let distance = (tail - feet).flat().length();
            (distance < LONGEST_WALK && is_free(vehicle.id())).then_some((distance, tail))
        });
        let (distance, tail) = tails.min_by(|one, other| one.0.total_cmp(&other.0))?;
        let direction = way_round(frame, toward(feet, tail), 0.45, 3.0);
        let interact = !self.is_pressing() && distance < 2.5;
        Some(Stride { direction, sprint: true, interact, ..Stride::default() })
    }

    fn is_pressing(&self) -> bool {
        self.duty.is_some_and(|duty| duty.interact)
    }

    fn drive(
        &mut self,
        view: &State,
        frame: &Frame<'_>,
        vehicle: EntityId,
        way: Vec3,
    ) -> Option<[f32; 2]> {
        let ahead = frame.me.feet + way * 20.0;
        let [throttle, steering] = self.driving.pedals(view, frame, vehicle, ahead)?;
        let speed = view.get::<Body>(vehicle)?.velocity.length();
        let is_too_fast = speed > CRUISE * (1.0 - 0.5 * steering.abs());
        Some([if is_too_fast { 0.0 } else { throttle }, steering])
    }

    /// Keeps its goal until it is there, or has tried for long enough.
    fn goal(&mut self, frame: &mut Frame<'_>, is_driving: bool) -> Position {
        const GLANCE: f32 = 0.2;
        let (feet, villages) = (frame.me.feet, &frame.ground.villages);
        let distance = |place: &Position| (*place - feet).flat().length();
        let (ring, near) = if is_driving { (FIELDS, 15.0) } else { (STREETS, 3.0) };
        let is_travelling =
            is_driving && self.goal.is_some_and(|it| distance(&it) > 2.0 * ring.end);
        let is_bored = self.plan.strikes(GLANCE, 10.0..20.0, frame.random) && !is_travelling;
        if let Some(goal) = self.goal.filter(|goal| !is_bored && distance(goal) > near) {
            return goal;
        }
        let village = if is_driving && frame.random.random_bool(RESTLESSNESS) {
            villages.choose(frame.random)
        } else {
            villages.iter().min_by(|one, other| distance(one).total_cmp(&distance(other)))
        };
        let village = *village.unwrap_or(&frame.ground.centre);
        let onward = Angle::from_degrees(frame.random.random_range(30.0..90.0));
        let bearing = Quat::from_axis_angle(Vec3::Y, onward) * toward(village, feet);
        *self.goal.insert(village + bearing * frame.random.random_range(ring))
    }
}

/// The nearest direction to `way` in which something of this radius meets no wall within `reach`.
fn way_round(frame: &Frame<'_>, way: Vec3, radius: f32, reach: f32) -> Vec3 {
    /// The least upward part of the normal of ground that can be climbed.
    const CLIMBABLE: f32 = 0.75;
    let (shape, centre) = (Capsule::sphere(radius), frame.me.feet + Vec3::Y * (radius + 0.3));
    let is_open = |way: &Vec3| {
        let hit = frame.ground.level.sweep(shape, centre, *way * reach, Layers::MOVEMENT);
        hit.is_none_or(|hit| hit.normal.y > CLIMBABLE)
    };
    let turns = [0.0, 20.0, -20.0, 45.0, -45.0, 90.0, -90.0, 135.0].map(Angle::from_degrees);
    let mut ways = turns.into_iter().map(|turn| Quat::from_axis_angle(Vec3::Y, turn) * way);
    ways.find(is_open).unwrap_or(-way)
}

fn riders(view: &State, vehicle: EntityId) -> impl Iterator<Item = Entity<'_>> {
    let rides = move |it: &Entity<'_>| view.seat(it.id()).is_some_and(|seat| seat.0 == vehicle);
    view.with::<Character>().filter(rides)
}

fn has_room(view: &State, vehicle: EntityId) -> bool {
    let model = view.get::<Collider>(vehicle).and_then(|it| view.rules().model(it.model));
    let seats = model.and_then(|model| model.vehicle()).map_or(0, |spec| spec.seats.len());
    riders(view, vehicle).count() < seats
}

fn is_upright(view: &State, vehicle: EntityId) -> bool {
    view.pose(vehicle).is_some_and(|pose| (pose.rotation * Vec3::Y).y > 0.3)
}
