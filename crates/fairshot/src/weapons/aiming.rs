//! Lead, drop, wind and zeroing.
//!
//! Once the drag along a flight is known, the place that it reaches at any time is linear in the
//! launch velocity. So the places that all aims reach form a growing sphere, and the low arc is
//! the aim for the moment at which that sphere first touches the target. Drag depends a little on
//! the aim, so the search is run again along each new aim until it stays the same.

use super::forces::Forces;
use super::{Air, Drag, Projectile};
use crate::math::{Aim, Angle, Vec3, min};

/// Flat fire settles in a few passes. A lob at the edge of reach takes more, or never does.
const MAX_PASSES: usize = 32;
/// A change of aim this small, in radians, is 2 cm at a kilometre. The next would be far smaller.
const SETTLED: f32 = 2e-5;
/// In seconds. Near the edge of reach the sphere holds the target only briefly, and longer
/// strides would step over that moment.
const LONGEST_STRIDE: f32 = 0.125;
/// More strides than the longest life takes under the strongest drag that a table allows.
const MAX_STRIDES: usize = 16_384;
/// The gap is nearly linear within a stride, so false position needs few rounds.
const MAX_REFINEMENTS: usize = 12;
/// The sphere touches the target when the gap is this share of its radius: about `f32`'s limit.
const TOUCHING: f32 = 2e-6;

/// How to hit a target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Where to point the sights. It allows for their zeroing.
    pub aim: Aim,
    /// Seconds from launch to impact.
    pub time: f32,
}

impl Projectile {
    /// The aim that hits a target which is `offset_to_target` from the muzzle and keeps its
    /// velocity, allowing for drop and wind, on the lower of the two arcs and at full draw.
    ///
    /// It is `None` if the projectile cannot get there in its lifetime and, with drag, in the last
    /// few percent of the greatest range.
    pub fn solve(
        &self,
        air: &Air,
        offset_to_target: Vec3,
        target_velocity: Vec3,
    ) -> Option<Solution> {
        let (direction, time) = Chase::new(self, air, offset_to_target, target_velocity).solve()?;
        let barrel = Aim::along(direction);
        Some(Solution { aim: Aim { pitch: barrel.pitch - self.elevation(), ..barrel }, time })
    }

    /// The velocity at the muzzle, at full draw, when the sights point along `aim`.
    pub fn launch_velocity(&self, aim: Aim) -> Vec3 {
        Aim { pitch: aim.pitch + self.elevation(), ..aim }.direction() * self.speed
    }

    /// What zeroing adds to the pitch of the sights. It takes a search, so keep the answer.
    pub(crate) fn elevation(&self) -> Angle {
        self.zeroing().unwrap_or(Angle::ZERO)
    }

    /// The elevation, or `None` if the zero range is out of reach.
    pub(super) fn zeroing(&self) -> Option<Angle> {
        if self.zero_range == 0.0 {
            return Some(Angle::ZERO);
        }
        let mark = Vec3::new(0.0, 0.0, -self.zero_range);
        let (direction, _) = Chase::new(self, &Air::default(), mark, Vec3::ZERO).solve()?;
        Some(Aim::along(direction).pitch)
    }
}

/// A projectile's pursuit of a target.
struct Chase<'a> {
    projectile: &'a Projectile,
    forces: Forces,
    wind: Vec3,
    offset: Vec3,
    target_velocity: Vec3,
}

/// The sphere of reach at one moment of a trial flight.
#[derive(Clone, Copy)]
struct Reach {
    time: f32,
    /// The trial flight's velocity through the air, which sets the drag.
    through_air: Vec3,
    /// Metres flown for each m/s at launch (in `x`), and for each m/s² of gravity (in `y`).
    response: Vec3,
    response_rate: Vec3,
    /// From the centre of the sphere to the target.
    to_target: Vec3,
    /// From the surface of the sphere to the target.
    gap: f32,
}

impl<'a> Chase<'a> {
    fn new(projectile: &'a Projectile, air: &Air, offset: Vec3, target_velocity: Vec3) -> Self {
        let forces = Forces::new(projectile, air);
        Self { projectile, forces, wind: air.wind, offset, target_velocity }
    }

    /// The direction of the barrel, and the time of flight.
    fn solve(&self) -> Option<(Vec3, f32)> {
        let Some(mut direction) = self.offset.normalized() else {
            return (self.offset.length() < 1.0).then_some((-Vec3::Z, 0.0));
        };
        for _ in 0..MAX_PASSES {
            let (reach, touches) = self.nearest_reach(direction);
            let better = reach.to_target.normalized()?;
            if self.projectile.drag == Drag::None || (better - direction).length() < SETTLED {
                return touches.then_some((better, reach.time));
            }
            direction = better;
        }
        None
    }

    /// Under the drag of a flight along `direction`, the moment at which the sphere comes nearest
    /// to the target, and whether it touches.
    fn nearest_reach(&self, direction: Vec3) -> (Reach, bool) {
        let mut reach = Reach {
            time: 0.0,
            through_air: direction * self.projectile.speed - self.wind,
            response: Vec3::ZERO,
            response_rate: Vec3::X,
            to_target: self.offset,
            gap: self.offset.length(),
        };
        for _ in 0..MAX_STRIDES {
            let next =
                self.after(&reach, min(self.projectile.lifetime - reach.time, LONGEST_STRIDE));
            if next.gap <= 0.0 {
                return (self.touch_between(reach, next), true);
            }
            if next.gap < reach.gap {
                reach = next;
            } else {
                break;
            }
        }
        (reach, false)
    }

    fn touch_between(&self, mut short: Reach, mut past: Reach) -> Reach {
        let mut middle = past;
        for _ in 0..MAX_REFINEMENTS {
            if middle.gap.abs() <= TOUCHING * self.projectile.speed * middle.response.x {
                break;
            }
            let share = short.gap / (short.gap - past.gap);
            middle = self.after(&short, (past.time - short.time) * share);
            *(if middle.gap > 0.0 { &mut short } else { &mut past }) = middle;
        }
        middle
    }

    /// The sphere one stride later.
    fn after(&self, reach: &Reach, longest: f32) -> Reach {
        let stride = self.forces.stride(reach.through_air, longest);
        let unit = stride.apply(reach.response_rate, Vec3::Y);
        let time = reach.time + stride.time;
        let response = reach.response + unit.position;
        let centre = self.wind * (time - response.x) + self.forces.gravity * response.y;
        let to_target = self.offset + self.target_velocity * time - centre;
        Reach {
            time,
            through_air: reach.through_air
                + stride.apply(reach.through_air, self.forces.gravity).velocity,
            response,
            response_rate: reach.response_rate + unit.velocity,
            to_target,
            gap: to_target.length() - self.projectile.speed * response.x,
        }
    }
}
