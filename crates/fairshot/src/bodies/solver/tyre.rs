use super::rigid::{Mobility, Rigid};
use crate::math::{Vec3, max, min};

/// The grip of one wheel, solved among the contacts so that a parked car holds when it is pushed.
pub(in crate::bodies) struct Tyre {
    pub body: usize,
    /// The way that it rolls, and the way that its axle points.
    axes: [Axis; 2],
    /// The most impulse that the engine or the brake gives.
    effort: f32,
    /// The most impulse that the ground takes.
    grip: f32,
}

struct Axis {
    direction: Vec3,
    /// The moment of a unit push that way.
    lever: Vec3,
    /// The speed that the engine or the brake wants.
    goal: f32,
    /// The impulse that changes that speed by one, and what has been applied so far.
    mass: f32,
    applied: f32,
}

impl Tyre {
    /// `goal` is the velocity that the engine or the brake wants the point at `arm` to have.
    #[inline]
    pub fn new(
        (body, mobility): (usize, &Mobility),
        arm: Vec3,
        [rolling, sideways]: [Vec3; 2],
        goal: Vec3,
        [effort, grip]: [f32; 2],
    ) -> Self {
        let axis = |direction: Vec3| Axis {
            direction,
            lever: arm.cross(direction),
            goal: goal.dot(direction),
            mass: 1.0 / mobility.along(arm, direction),
            applied: 0.0,
        };
        Self { body, axes: [axis(rolling), axis(sideways)], effort, grip }
    }
}

/// One pass over the tyres of one vehicle. They act at once, so that it pulls to neither side.
pub(in crate::bodies) fn grip(tyres: &mut [Tyre], rigid: &mut Rigid) {
    // Tyres at different corners overlap in only part of what they do.
    let share = 1.0 / max(0.6 * tyres.len() as f32, 1.0);
    let (velocity, mut impulse, mut moment) = (rigid.velocity, Vec3::ZERO, Vec3::ZERO);
    for Tyre { axes, effort, grip, .. } in tyres {
        let wanted = |axis: &Axis| {
            let slip =
                velocity.linear.dot(axis.direction) + velocity.angular.dot(axis.lever) - axis.goal;
            axis.applied - slip * (axis.mass * share)
        };
        let rolling = max(min(wanted(&axes[0]), *effort), -*effort);
        let total = Vec3::new(rolling, wanted(&axes[1]), 0.0).limited(*grip);
        for (axis, total) in axes.iter_mut().zip([total.x, total.y]) {
            let added = total - std::mem::replace(&mut axis.applied, total);
            impulse += axis.direction * added;
            moment += axis.lever * added;
        }
    }
    rigid.mobility.apply(&mut rigid.velocity, impulse, moment);
}
