//! Eight contacts between bodies, each of four points and with friction.

use wide::f32x4;

use super::masses::{Hand, Mass, Motions, Speeds};
use crate::bodies::solver::{Contact, GROUND, NO_POINT};
use crate::bodies::tolerance::{CRUSH_SLOP, Pass};
use crate::math::Vec3;
use crate::math::lanes::{LANES, Lanes, Vectors, each, packed};

/// Added to a divisor that is zero in a lane with no contact.
pub(super) const TINY: f32 = 1e-20;

#[inline(always)]
pub(super) fn total<L: Lanes>([a, b, c, d]: [L; 4]) -> L {
    (a + b) + (c + d)
}

/// Has what follows read its fields again. The compiler would copy them to the stack to keep them.
#[inline(always)]
fn afresh<L>(patches: &mut Patches<L>) -> &mut Patches<L> {
    std::hint::black_box(patches)
}

/// Where the bodies touch. The first is pushed against the normal, and the second along it.
pub(super) struct Touch<L> {
    pub bodies: [Hand; 2],
    pub normal: Vectors<L>,
    /// From each centre of mass to the middle of the patch.
    pub arms: [Vectors<L>; 2],
    /// For each point, the moment about the middle of a unit push there, and its gap.
    pub levers: [Vectors<L>; 4],
    pub gaps: [L; 4],
    /// Of the points from the middle, which decides how well the patch resists a twist.
    pub radius: L,
    pub friction: L,
}

impl<L: Lanes> Touch<L> {
    /// From contacts that were found one by one.
    #[inline(always)]
    pub fn of(contacts: [Option<&Contact>; LANES]) -> Self {
        let rows = |part: fn(&Contact) -> f32x4| contacts.map(|it| it.map_or(f32x4::ZERO, part));
        let (normal, friction) =
            Vectors::gather(rows(|it| packed(it.normal, it.material.friction)));
        let (first_arm, radius) = Vectors::gather(rows(|it| packed(it.arms[0], it.radius)));
        let levers =
            [rows(|it| it.levers.0[0]), rows(|it| it.levers.0[1]), rows(|it| it.levers.0[2])];
        let levers = each!(axis in 3 => L::gather(levers[axis]));
        Self {
            bodies: [0, 1].map(|side| {
                Hand::new(contacts.map(|it| it.map_or(GROUND, |it| it.bodies[side]) as u32))
            }),
            normal,
            arms: [first_arm, Vectors::gather(rows(|it| packed(it.arms[1], 0.0))).0],
            levers: each!(point in 4 => Vectors(each!(axis in 3 => levers[axis][point]))),
            gaps: L::gather(contacts.map(|it| it.map_or(f32x4::splat(NO_POINT), |it| it.gaps))),
            radius,
            friction,
        }
    }

    #[inline(always)]
    pub fn least_gap(&self) -> L {
        let [a, b, c, d] = self.gaps;
        a.min(b).min(c.min(d))
    }
}

/// The speed that would close a gap in the tick. Below zero, it would open an overlap.
#[inline(always)]
pub(super) fn room<L: Lanes>(gap: L, dt: f32) -> L {
    (gap - gap.min(L::zero()).max(L::splat(-CRUSH_SLOP))) * (1.0 / dt)
}

/// How fast a point with this much [`room`] may close in a pass.
#[inline(always)]
pub(super) fn slack<L: Lanes>(room: L, pass: &Pass) -> L {
    (room + room.min(L::zero()) * (pass.spring - 1.0)).max(L::splat(-pass.fastest))
}

pub(super) struct Patches<L> {
    bodies: [Hand; 2],
    normal: Vectors<L>,
    arms: [Vectors<L>; 2],
    /// The moment about each centre of mass of a unit push at the middle.
    turns: [Vectors<L>; 2],
    levers: [Vectors<L>; 4],
    room: [L; 4],
    radius: L,
    friction: L,
    /// The impulse that stops a unit of closing, of sliding and of twisting.
    pressing_mass: L,
    sliding_mass: L,
    twisting_mass: L,
    /// What has been applied so far: at each point, across the normal, and about it.
    pushes: [L; 4],
    drag: Vectors<L>,
    torsion: L,
}

/// The sliding and the turning of the first bodies and of the second.
struct Pairs<L> {
    linear: [Speeds<L>; 2],
    angular: [Speeds<L>; 2],
}

impl<L: Lanes> Pairs<L> {
    #[inline(always)]
    fn load(masses: &[Mass], [first, second]: &[Hand; 2]) -> Self {
        let (first, second) = (Motions::load(masses, first), Motions::load(masses, second));
        Self { linear: [first.linear, second.linear], angular: [first.angular, second.angular] }
    }

    /// Gives the second bodies `share` of an impulse and their moment, and the first the opposite.
    #[inline(always)]
    fn apply(&mut self, impulse: Vectors<L>, moments: [Vectors<L>; 2], share: L) {
        self.linear[0].add(impulse, -share);
        self.linear[1].add(impulse, share);
        self.angular[0].add(moments[0], -share);
        self.angular[1].add(moments[1], share);
    }
}

impl<L: Lanes> Patches<L> {
    #[inline(always)]
    pub fn new(touch: &Touch<L>, masses: &[Mass], dt: f32) -> Self {
        let &Touch { bodies, normal, arms, levers, gaps, radius, friction } = touch;
        let Pairs { linear, angular } = Pairs::<L>::load(masses, &bodies);
        let sliding = linear[0].mobility + linear[1].mobility + TINY;
        let rocking = each!(side in 2 => angular[side].mobility * arms[side].squared());
        Self {
            bodies,
            normal,
            arms,
            turns: [arms[0].cross(normal), arms[1].cross(normal)],
            levers,
            room: each!(point in 4 => room(gaps[point], dt)),
            radius,
            friction,
            pressing_mass: L::splat(1.0) / sliding,
            sliding_mass: L::splat(1.0) / (sliding + rocking[0] + rocking[1]),
            twisting_mass: L::splat(1.0) / (angular[0].mobility + angular[1].mobility + TINY),
            pushes: [L::zero(); 4],
            drag: Vectors::splat(Vec3::ZERO),
            torsion: L::zero(),
        }
    }

    #[inline(always)]
    pub fn solve(&mut self, masses: &mut [Mass], pass: &Pass) {
        let mut pairs = Pairs::load(masses, &self.bodies);
        if pass.rubs {
            self.rub(&mut pairs);
        }
        self.press(&mut pairs, pass);
        let Pairs { linear, angular } = pairs;
        each!(side in 2 => Motions { linear: linear[side], angular: angular[side] }.store(masses, &self.bodies[side]));
    }

    /// Each point asks for a push in step with how fast it closes, and all get the share that is
    /// best together. So a square hit stays square, and no matrix is needed.
    #[inline(always)]
    fn press(&mut self, pairs: &mut Pairs<L>, pass: &Pass) {
        let eagerness = pass.eagerness;
        let Pairs { linear, angular } = &*pairs;
        let spin = angular[1].speed - angular[0].speed;
        let opening = self.normal.dot(linear[1].speed - linear[0].speed)
            + (self.turns[1].dot(angular[1].speed) - self.turns[0].dot(angular[0].speed));
        let excess = each!(point in 4 => {
            self.levers[point].dot(spin) + slack(self.room[point], pass) + opening
        });
        let mass = self.pressing_mass * eagerness;
        let eased = each!(point in 4 => (excess[point] * mass).min(self.pushes[point]));

        let this = afresh(self);
        let (force, gain) =
            (total(eased), total(each!(point in 4 => eased[point] * excess[point])));
        let [a, b, c, d] = each!(point in 4 => this.levers[point] * eased[point]);
        let moment = (a + b) + (c + d);
        let moments = [moment + this.turns[0] * force, moment + this.turns[1] * force];
        let effect = force * force * (linear[0].mobility + linear[1].mobility)
            + moments[0].squared() * angular[0].mobility
            + moments[1].squared() * angular[1].mobility;
        let gain = gain.max(L::zero()) * eagerness;
        let share = gain / (effect.max(gain) + TINY);

        this.pushes = each!(point in 4 => this.pushes[point] - eased[point] * share);
        pairs.apply(this.normal * force, moments, -share);
    }

    /// Opposes sliding and twisting as far as the load allows.
    #[inline(always)]
    fn rub(&mut self, pairs: &mut Pairs<L>) {
        let Pairs { linear, angular } = &*pairs;
        let [behind, ahead] =
            each!(side in 2 => linear[side].speed + angular[side].speed.cross(self.arms[side]));
        let relative = ahead - behind;
        let slip = relative - self.normal * self.normal.dot(relative);
        let limit = self.friction * total(self.pushes).max(L::zero());
        let wanted = self.drag - slip * self.sliding_mass;
        let drag = wanted * (limit / (wanted.squared().sqrt().max(limit) + TINY));

        let this = afresh(self);
        let twist = this.normal.dot(angular[1].speed - angular[0].speed);
        let torsion = (this.torsion - twist * this.twisting_mass).within(limit * this.radius);

        let (impulse, moment) = (drag - this.drag, this.normal * (torsion - this.torsion));
        (this.drag, this.torsion) = (drag, torsion);
        let moments = [moment + this.arms[0].cross(impulse), moment + this.arms[1].cross(impulse)];
        pairs.apply(impulse, moments, L::splat(1.0));
    }
}
