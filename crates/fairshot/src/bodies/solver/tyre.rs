//! The grip of wheels, solved among the contacts so that a parked car holds when it is pushed.

use wide::f32x4;

use super::Solver;
use super::rigid::Rigid;
use crate::math::lanes::each;
use crate::math::{Vec3, max};

/// What one wheel asks of the ground.
pub(in crate::bodies) struct Tyre {
    /// From the centre of mass.
    pub arm: Vec3,
    /// The way that it rolls, and the way that its axle points.
    pub directions: [Vec3; 2],
    /// The velocity that the engine or the brake wants it to have.
    pub goal: Vec3,
    /// The most impulse that the engine or the brake gives, and the most that the ground takes.
    pub effort: f32,
    pub grip: f32,
}

/// Up to four of one vehicle, side by side. A lane with none is all zeros, and does nothing.
#[derive(Default)]
pub(in crate::bodies) struct Tyres {
    pub body: usize,
    count: usize,
    axes: [Axis; 2],
    effort: f32x4,
    grip: f32x4,
}

#[derive(Default)]
struct Axis {
    direction: [f32x4; 3],
    /// The moment of a unit push that way.
    lever: [f32x4; 3],
    /// The speed that the engine or the brake wants.
    goal: f32x4,
    /// The impulse that changes that speed by one, and what has been applied so far.
    mass: f32x4,
    applied: f32x4,
}

impl Solver {
    /// Those of one vehicle must be added one after another.
    #[inline]
    pub fn add_tyre(&mut self, body: usize, Tyre { arm, directions, goal, effort, grip }: Tyre) {
        if self.tyres.last().is_none_or(|last| last.body != body || last.count == 4) {
            self.tyres.push(Tyres { body, ..Tyres::default() });
        }
        let (Some(tyres), mobility) = (self.tyres.last_mut(), &self.rigids[body].mobility) else {
            return;
        };
        let lane = tyres.count % 4;
        let set = |lanes: &mut f32x4, number: f32| lanes.as_mut_array()[lane] = number;
        for (axis, direction) in tyres.axes.iter_mut().zip(directions) {
            let lever = arm.cross(direction);
            each!(part in 3 => set(&mut axis.direction[part], direction[part]));
            each!(part in 3 => set(&mut axis.lever[part], lever[part]));
            set(&mut axis.goal, goal.dot(direction));
            set(&mut axis.mass, 1.0 / mobility.along(arm, direction));
        }
        set(&mut tyres.effort, effort);
        set(&mut tyres.grip, grip);
        tyres.count += 1;
    }
}

/// One pass over the tyres of one vehicle. They act at once, so that it pulls to neither side.
#[inline]
pub(in crate::bodies) fn grip(tyres: &mut [Tyres], rigid: &mut Rigid) {
    // Tyres at different corners overlap in only part of what they do.
    let share = 1.0 / max(0.6 * tyres.iter().map(|it| it.count).sum::<usize>() as f32, 1.0);
    let dot = |[x, y, z]: [f32x4; 3], vector: Vec3| x * vector.x + y * vector.y + z * vector.z;
    let (velocity, mut impulse, mut moment) = (rigid.velocity, [f32x4::ZERO; 3], [f32x4::ZERO; 3]);
    for Tyres { axes, effort, grip, .. } in tyres {
        let [rolling, sideways] = each!(way in 2 => {
            let axis = &axes[way];
            let slip = dot(axis.direction, velocity.linear) + dot(axis.lever, velocity.angular) - axis.goal;
            axis.applied - slip * (axis.mass * share)
        });
        let rolling = rolling.simd_lt(*effort).select(rolling, *effort);
        let rolling = rolling.simd_gt(-*effort).select(rolling, -*effort);
        let length = (rolling * rolling + sideways * sideways).sqrt();
        let kept = length.simd_gt(*grip).select(*grip / length, f32x4::ONE);
        for (axis, total) in axes.iter_mut().zip([rolling * kept, sideways * kept]) {
            let added = total - std::mem::replace(&mut axis.applied, total);
            impulse = each!(part in 3 => impulse[part] + axis.direction[part] * added);
            moment = each!(part in 3 => moment[part] + axis.lever[part] * added);
        }
    }
    let total = |parts: [f32x4; 3]| {
        let [a, b, c, d] = f32x4::transpose([parts[0], parts[1], parts[2], f32x4::ZERO]);
        let [x, y, z, _] = ((a + b) + (c + d)).to_array();
        Vec3::new(x, y, z)
    };
    rigid.mobility.apply(&mut rigid.velocity, total(impulse), total(moment));
}
