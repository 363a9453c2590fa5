use super::rigid::Rigid;
use crate::math::{Vec3, max, min};

/// The grip of one wheel, solved among the contacts so that a parked car holds when it is pushed.
pub(in crate::bodies) struct Tyre {
    pub body: usize,
    pub arm: Vec3,
    /// The way that it rolls, and the way that its axle points.
    pub directions: [Vec3; 2],
    /// The velocity that the engine or the brake wants the point at `arm` to have.
    pub goal: Vec3,
    /// The most impulse that the engine or the brake gives.
    pub effort: f32,
    /// The most impulse that the ground takes.
    pub grip: f32,
    pub applied: [f32; 2],
}

impl Tyre {
    /// What this tyre would add if it were one of `count` that all acted at once.
    pub(super) fn wanted(&mut self, rigid: &Rigid, count: f32) -> Vec3 {
        let slip = rigid.velocity.at(self.arm) - self.goal;
        let [rolling, sideways] = [0, 1].map(|axis| {
            let direction = self.directions[axis];
            let mobility = rigid.mobility.along(self.arm, direction) * count;
            self.applied[axis] - slip.dot(direction) / mobility
        });
        let rolling = max(min(rolling, self.effort), -self.effort);
        let total = Vec3::new(rolling, sideways, 0.0).limited(self.grip);
        let before = std::mem::replace(&mut self.applied, [total.x, total.y]);
        self.directions[0] * (total.x - before[0]) + self.directions[1] * (total.y - before[1])
    }
}

/// One pass over the tyres of one vehicle. They act at once, so that it pulls to neither side.
pub(in crate::bodies) fn grip(tyres: &mut [Tyre], rigid: &mut Rigid) {
    // Tyres at different corners overlap in only part of what they do.
    let count = max(0.6 * tyres.len() as f32, 1.0);
    let (mut impulse, mut moment) = (Vec3::ZERO, Vec3::ZERO);
    for tyre in tyres {
        let wanted = tyre.wanted(rigid, count);
        impulse += wanted;
        moment += tyre.arm.cross(wanted);
    }
    rigid.mobility.apply(&mut rigid.velocity, impulse, moment);
}
