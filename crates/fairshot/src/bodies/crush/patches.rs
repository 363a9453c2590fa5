//! Four contacts between bodies, each of four points and with friction.

use wide::f32x4;

use super::lanes::{LANES, TINY, Vectors, each_axis, each_lane, packed, total, within};
use super::masses::{Four, Mass, Speeds};
use crate::bodies::solver::{Contact, GROUND, NO_POINT};
use crate::bodies::tolerance::{CRUSH_SLOP, Pass};
use crate::math::Vec3;

/// Where the bodies touch. The first is pushed against the normal, and the second along it.
pub(super) struct Touch {
    pub bodies: [Four; 2],
    pub normal: Vectors,
    /// From each centre of mass to the middle of the patch.
    pub arms: [Vectors; 2],
    /// For each point, the moment about the middle of a unit push there, and its gap.
    pub levers: [Vectors; 4],
    pub gaps: [f32x4; 4],
    /// Of the points from the middle, which decides how well the patch resists a twist.
    pub radius: f32x4,
    pub friction: f32x4,
}

impl Touch {
    /// From contacts that were found one by one.
    pub fn of(contacts: [Option<&Contact>; LANES]) -> Self {
        let gather = |part: fn(&Contact) -> (Vec3, f32)| {
            Vectors::gather(|lane| {
                contacts[lane]
                    .map(part)
                    .map_or(f32x4::ZERO, |(vector, number)| packed(vector, number))
            })
        };
        let (normal, friction) = gather(|it| (it.normal, it.material.friction));
        let (first_arm, radius) = gather(|it| (it.arms[0], it.radius));
        let levers = each_axis(|axis| {
            f32x4::transpose(contacts.map(|it| it.map_or(f32x4::ZERO, |it| it.levers.0[axis])))
        });
        Self {
            bodies: [0, 1]
                .map(|side| contacts.map(|it| it.map_or(GROUND, |it| it.bodies[side]) as u32)),
            normal,
            arms: [first_arm, gather(|it| (it.arms[1], 0.0)).0],
            levers: each_lane(|point| Vectors(each_axis(|axis| levers[axis][point]))),
            gaps: f32x4::transpose(
                contacts.map(|it| it.map_or(f32x4::splat(NO_POINT), |it| it.gaps)),
            ),
            radius,
            friction,
        }
    }

    #[inline]
    pub fn least_gap(&self) -> f32x4 {
        let [a, b, c, d] = self.gaps;
        a.fast_min(b).fast_min(c.fast_min(d))
    }
}

/// The speed that would close a gap in the tick. Below zero, it would open an overlap.
#[inline(always)]
pub(super) fn room(gap: f32x4, dt: f32) -> f32x4 {
    (gap - within(gap + 0.5 * CRUSH_SLOP, f32x4::splat(0.5 * CRUSH_SLOP)) + 0.5 * CRUSH_SLOP)
        * (1.0 / dt)
}

/// How fast a point with this much [`room`] may close in a pass.
#[inline(always)]
pub(super) fn slack(room: f32x4, pass: &Pass) -> f32x4 {
    (room + room.fast_min(f32x4::ZERO) * (pass.spring - 1.0)).fast_max(f32x4::splat(-pass.fastest))
}

pub(super) struct Patches {
    bodies: [Four; 2],
    normal: Vectors,
    arms: [Vectors; 2],
    /// The moment about each centre of mass of a unit push at the middle.
    turns: [Vectors; 2],
    levers: [Vectors; 4],
    room: [f32x4; 4],
    radius: f32x4,
    friction: f32x4,
    /// The impulse that stops a unit of closing, of sliding and of twisting.
    pressing_mass: f32x4,
    sliding_mass: f32x4,
    twisting_mass: f32x4,
    /// What has been applied so far: at each point, across the normal, and about it.
    pushes: [f32x4; 4],
    drag: Vectors,
    torsion: f32x4,
}

/// The sliding and the turning of the first bodies and of the second.
struct Pairs {
    linear: [Speeds; 2],
    angular: [Speeds; 2],
}

impl Pairs {
    #[inline(always)]
    fn load(masses: &[Mass], [first, second]: &[Four; 2]) -> Self {
        Self {
            linear: [Speeds::linear(masses, first), Speeds::linear(masses, second)],
            angular: [Speeds::angular(masses, first), Speeds::angular(masses, second)],
        }
    }

    /// Gives the second bodies `share` of an impulse and their moment, and the first the opposite.
    #[inline(always)]
    fn apply(&mut self, impulse: Vectors, moments: [Vectors; 2], share: f32x4) {
        self.linear[0].add(impulse, -share);
        self.linear[1].add(impulse, share);
        self.angular[0].add(moments[0], -share);
        self.angular[1].add(moments[1], share);
    }
}

impl Patches {
    #[inline]
    pub fn new(touch: &Touch, masses: &[Mass], dt: f32) -> Self {
        let &Touch { bodies, normal, arms, levers, gaps, radius, friction } = touch;
        let Pairs { linear, angular } = Pairs::load(masses, &bodies);
        let sliding = linear[0].mobility + linear[1].mobility + TINY;
        let rocking = |side: usize| angular[side].mobility * arms[side].squared();
        Self {
            bodies,
            normal,
            arms,
            turns: [arms[0].cross(normal), arms[1].cross(normal)],
            levers,
            room: each_lane(|point| room(gaps[point], dt)),
            radius,
            friction,
            pressing_mass: f32x4::ONE / sliding,
            sliding_mass: f32x4::ONE / (sliding + rocking(0) + rocking(1)),
            twisting_mass: f32x4::ONE / (angular[0].mobility + angular[1].mobility + TINY),
            pushes: [f32x4::ZERO; 4],
            drag: Vectors::default(),
            torsion: f32x4::ZERO,
        }
    }

    #[inline(never)]
    pub fn solve(&mut self, masses: &mut [Mass], pass: &Pass) {
        let mut pairs = Pairs::load(masses, &self.bodies);
        if pass.rubs {
            self.rub(&mut pairs);
        }
        self.press(&mut pairs, pass);
        for side in 0..2 {
            pairs.linear[side].store_linear(masses, &self.bodies[side]);
            pairs.angular[side].store_angular(masses, &self.bodies[side]);
        }
    }

    /// Each point asks for a push in step with how fast it closes, and all get the share that is
    /// best together. So a square hit stays square, and no matrix is needed.
    #[inline(always)]
    fn press(&mut self, pairs: &mut Pairs, pass: &Pass) {
        let eagerness = pass.eagerness;
        let Pairs { linear, angular } = &*pairs;
        let spin = angular[1].speed - angular[0].speed;
        let opening = self.normal.dot(linear[1].speed - linear[0].speed)
            + (self.turns[1].dot(angular[1].speed) - self.turns[0].dot(angular[0].speed));
        let excess = each_lane(|point| {
            self.levers[point].dot(spin) + slack(self.room[point], pass) + opening
        });
        let mass = self.pressing_mass * eagerness;
        let eased = each_lane(|point| (excess[point] * mass).fast_min(self.pushes[point]));

        let (force, gain) = (total(eased), total(each_lane(|point| eased[point] * excess[point])));
        let [a, b, c, d] = each_lane(|point| self.levers[point] * eased[point]);
        let moment = (a + b) + (c + d);
        let moments = [moment + self.turns[0] * force, moment + self.turns[1] * force];
        let effect = force * force * (linear[0].mobility + linear[1].mobility)
            + moments[0].squared() * angular[0].mobility
            + moments[1].squared() * angular[1].mobility;
        let gain = gain.fast_max(f32x4::ZERO) * eagerness;
        let share = gain / (effect.fast_max(gain) + TINY);

        self.pushes = each_lane(|point| self.pushes[point] - eased[point] * share);
        pairs.apply(self.normal * force, moments, -share);
    }

    /// Opposes sliding and twisting as far as the load allows.
    #[inline(always)]
    fn rub(&mut self, pairs: &mut Pairs) {
        let Pairs { linear, angular } = &*pairs;
        let at_middle =
            |side: usize| linear[side].speed + angular[side].speed.cross(self.arms[side]);
        let relative = at_middle(1) - at_middle(0);
        let slip = relative - self.normal * self.normal.dot(relative);
        let limit = self.friction * total(self.pushes).fast_max(f32x4::ZERO);
        let wanted = self.drag - slip * self.sliding_mass;
        let drag = wanted * (limit / (wanted.squared().sqrt().fast_max(limit) + TINY));
        let twist = self.normal.dot(angular[1].speed - angular[0].speed);
        let torsion = within(self.torsion - twist * self.twisting_mass, limit * self.radius);

        let (impulse, moment) = (drag - self.drag, self.normal * (torsion - self.torsion));
        (self.drag, self.torsion) = (drag, torsion);
        let moments = [moment + self.arms[0].cross(impulse), moment + self.arms[1].cross(impulse)];
        pairs.apply(impulse, moments, f32x4::ONE);
    }
}
