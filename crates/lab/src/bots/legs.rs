//! Where a bot goes.

use fairshot::math::{Angle, Position, Quat, Vec3};
use rand::RngExt;

use super::{Frame, Whim};
use crate::navigation::Waypoint;

/// A waypoint is reached within this many metres, across and up.
const ARRIVAL: f32 = 0.45;
const ARRIVAL_HEIGHT: f32 = 1.0;

/// How far ahead a strafing bot checks for a fall or a hazard, in metres.
const LOOK_AHEAD: f32 = 1.2;

/// The distances that a bot likes to fight between, in metres.
const FIGHTING_RANGE: std::ops::Range<f32> = 5.0..18.0;

/// How far a fleeing bot strays from where it started, in metres.
const LEASH: f32 = 15.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Stride {
    /// Level, and of unit length or none.
    pub direction: Vec3,
    pub jump: bool,
    pub crouch: bool,
    pub sprint: bool,
    pub interact: bool,
    /// Throttle and steering, in a vehicle.
    pub pedals: Option<[f32; 2]>,
}

#[derive(Default)]
pub(super) struct Legs {
    /// The rest of its way, last waypoint first.
    route: Vec<Waypoint>,
    replan: Whim,
    wander: Option<Position>,
    /// Where it was when it last planned, to tell that it is stuck.
    planned_at: Position,
    mind: Whim,
    /// What it has made up its mind to: a turn from some bearing, and a gait.
    turn: Angle,
    gait: Stride,
    home: Option<Position>,
}

pub(super) fn toward(from: Position, to: Position) -> Vec3 {
    (to - from).flat().normalized().unwrap_or_default()
}

impl Legs {
    /// Follows a route to the enemy, or roams if there is none or no way there.
    pub fn hunt(&mut self, frame: &mut Frame<'_>, enemy: Option<Position>) -> Stride {
        let (feet, grounded) = (frame.me.feet, frame.me.character.grounded);
        let is_lost = self.route.last().is_none_or(|next| (next.feet - feet).length() > 8.0);
        let hurry = if is_lost { 5.0 } else { 1.0 };
        let mut jump = false;
        if grounded && self.replan.strikes(hurry * frame.seconds, 0.8..1.6, frame.random) {
            jump =
                !is_lost && (std::mem::replace(&mut self.planned_at, feet) - feet).length() < 0.5;
            self.plan(frame, enemy.filter(|_| !jump), jump);
        }
        let has_reached = |next: &mut Waypoint| {
            (next.feet - feet).flat().length() < ARRIVAL
                && (next.feet - feet).y.abs() < ARRIVAL_HEIGHT
        };
        self.route.pop_if(has_reached);
        let Some(next) = self.route.last() else { return Stride::default() };
        // Jumps on the route are measured for a walk.
        let sprint = !self.route.iter().rev().take(3).any(|waypoint| waypoint.jump);
        Stride {
            direction: toward(feet, next.feet),
            jump: jump || next.jump && grounded,
            sprint,
            ..Stride::default()
        }
    }

    fn plan(&mut self, frame: &mut Frame<'_>, enemy: Option<Position>, is_stuck: bool) {
        let (navigation, feet) = (frame.ground.navigation(), frame.me.feet);
        if !enemy.is_some_and(|enemy| navigation.route(feet, enemy, &mut self.route)) {
            let unvisited = self.wander.filter(|place| !is_stuck && (*place - feet).length() > 3.0);
            let place = unvisited.unwrap_or_else(|| navigation.random_place(frame.random.random()));
            self.wander = navigation.route(feet, place, &mut self.route).then_some(place);
        }
        self.route.reverse();
    }

    /// Sidesteps, reversing without warning, with the odd jump, crouch and sprint.
    pub fn strafe(&mut self, frame: &mut Frame<'_>, enemy: Position) -> Stride {
        self.route.clear();
        let feet = frame.me.feet;
        if self.mind.strikes(frame.seconds, 0.3..1.0, frame.random) {
            let distance = (enemy - feet).length();
            let degrees = match distance {
                _ if distance > FIGHTING_RANGE.end => 55.0,
                _ if distance < FIGHTING_RANGE.start => 120.0,
                _ => 90.0,
            };
            self.turn = Angle::from_degrees(if frame.random.random() { degrees } else { -degrees });
            let [jump, crouch, sprint] =
                [0.12, 0.12, 0.25].map(|odds| frame.random.random_bool(odds));
            self.gait = Stride { jump, crouch, sprint, ..Stride::default() };
        }
        let bearing = toward(feet, enemy);
        let is_safe = |way: Vec3| frame.ground.navigation().is_safe(feet + way * LOOK_AHEAD);
        if frame.me.character.grounded && !is_safe(self.turned(bearing)) {
            let other_way = Angle::ZERO - self.turn;
            let safe = [other_way, Angle::ZERO, Angle::from_degrees(180.0)]
                .into_iter()
                .find(|turn| is_safe(Quat::from_axis_angle(Vec3::Y, *turn) * bearing));
            let Some(turn) = safe else { return Stride::default() };
            self.turn = turn;
        }
        Stride { direction: self.turned(bearing), ..self.gait }
    }

    /// About three times a second, turns to walk at `centre`, off by up to 70°.
    pub fn press(&mut self, frame: &mut Frame<'_>, centre: Position) -> Stride {
        if self.mind.strikes(frame.seconds, 0.17..0.5, frame.random) {
            self.turn = Angle::from_degrees(frame.random.random_range(-70.0..=70.0));
            self.gait.direction = self.turned(toward(frame.me.feet, centre));
        }
        self.gait
    }

    /// Runs straight for a few seconds at a time, mostly across the line to the centre.
    pub fn dodge(&mut self, frame: &mut Frame<'_>) -> Stride {
        let feet = frame.me.feet;
        let home = *self.home.get_or_insert(feet);
        if self.mind.strikes(frame.seconds, 1.0..3.5, frame.random) {
            let side = if frame.random.random() { 90.0 } else { -90.0 };
            self.turn = Angle::from_degrees(side + frame.random.random_range(-35.0..=35.0));
            let across = self.turned(toward(feet, frame.ground.centre));
            let direction =
                if (feet - home).length() > LEASH { toward(feet, home) } else { across };
            self.gait =
                Stride { direction, sprint: frame.random.random_bool(0.3), ..Stride::default() };
        }
        self.gait
    }

    fn turned(&self, bearing: Vec3) -> Vec3 {
        Quat::from_axis_angle(Vec3::Y, self.turn) * bearing
    }
}
