//! One patch as a constraint. Its four points are the four lanes of a vector and are solved at
//! once, so that a square hit stays square whichever corner is listed first.

use wide::f32x4;

use super::rigid::{Mobility, Rigid, Twist};
use crate::bodies::contact::Patch;
use crate::bodies::frame::Matrix;
use crate::bodies::tolerance::{
    BACKING, CRUSH_SHARE, CRUSH_SLOP, MAX_CRUSH_SPEED, MIN_IMPACT, TOUCHING,
};
use crate::math::{Vec3, max, min};

/// The gap of a lane that has no point, which nothing closes.
pub(in crate::bodies) const NO_POINT: f32 = 1e6;

/// Points whose gap is within this of the least bear the friction, in metres.
const BEARING: f32 = 0.005;

/// How two surfaces act on each other.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::bodies) struct Material {
    pub friction: f32,
    pub restitution: f32,
    /// The most moment against rolling, for each unit of load, in metres.
    pub rolling: f32,
}

/// One side of a contact: a body of the solver, and where its centre of mass is in the patch's frame.
#[derive(Clone, Copy)]
pub(in crate::bodies) struct Side {
    pub body: usize,
    pub centre: Vec3,
}

/// Four vectors, lane by lane.
#[derive(Clone, Copy)]
pub(in crate::bodies) struct Lanes(pub [f32x4; 3]);

impl Lanes {
    #[inline]
    fn dot(&self, vector: Vec3) -> f32x4 {
        self.0[0] * vector.x + self.0[1] * vector.y + self.0[2] * vector.z
    }

    #[inline]
    pub fn lane(&self, lane: usize) -> Vec3 {
        let [x, y, z] = &self.0;
        Vec3::new(x.as_array()[lane], y.as_array()[lane], z.as_array()[lane])
    }

    #[inline]
    pub fn weighted_sum(&self, weights: f32x4) -> Vec3 {
        Vec3::new(sum(self.0[0] * weights), sum(self.0[1] * weights), sum(self.0[2] * weights))
    }
}

/// In a fixed order, unlike the library's own sum.
#[inline]
pub(super) fn sum(lanes: f32x4) -> f32 {
    let [a, b, c, d] = lanes.to_array();
    (a + c) + (b + d)
}

/// As [`max`], in each lane.
#[inline]
pub(super) fn greater(a: f32x4, b: f32x4) -> f32x4 {
    a.simd_gt(b).select(a, b)
}

/// How the speeds at a contact answer to impulses there.
#[derive(Clone, Copy, Default)]
pub(super) struct Response {
    /// For each point, what a push there does to the speed of every point.
    points: [f32x4; 4],
    point_masses: f32x4,
    sliding_mass: f32,
    twisting_mass: f32,
    rolling_mass: f32,
    /// What it was worked out for, if it has been.
    first_yields: Option<bool>,
}

/// The first body is pushed against the normal, and the second along it.
#[derive(Clone)]
pub(in crate::bodies) struct Contact {
    pub bodies: [usize; 2],
    pub normal: Vec3,
    /// From each centre of mass to the middle of the patch.
    pub arms: [Vec3; 2],
    /// How fast the bodies were closing, if they meet within the tick.
    pub impact: f32,
    pub least_gap: f32,
    pub material: Material,
    pub(super) count: usize,
    /// The moment about the middle of a unit push at each point.
    pub levers: Lanes,
    pub gaps: f32x4,
    /// How fast each point may close.
    pub(super) slack: f32x4,
    /// Of the bearing points from the middle, which decides how well the patch resists a twist.
    pub radius: f32,
    pub(super) response: Response,
    /// What has been applied so far: at each point, across the normal, and about it.
    pub(super) pushes: f32x4,
    pub(super) drag: Vec3,
    pub(super) torsion: f32,
    roll: Vec3,
}

impl Contact {
    #[inline]
    pub fn new(
        sides: [Side; 2],
        patch: &Patch,
        material: Material,
        rigids: &[Rigid],
        dt: f32,
    ) -> Self {
        let (normal, least_gap) = (patch.normal, patch.least_gap());
        let bearing = || patch.points.iter().filter(|point| point.gap <= least_gap + BEARING);
        let (total, count) = bearing().fold((Vec3::ZERO, 0.0), |(at, n), it| (at + it.at, n + 1.0));
        let middle = total * (1.0 / count);
        let spread: f32 = bearing().map(|point| (point.at - middle).length_squared()).sum();

        let (mut levers, mut gaps) = ([[0.0; 4]; 3], [NO_POINT; 4]);
        for (lane, point) in patch.points.iter().enumerate() {
            let lever = (point.at - middle).cross(normal);
            (levers[0][lane], levers[1][lane], levers[2][lane]) = (lever.x, lever.y, lever.z);
            gaps[lane] = point.gap;
        }
        let gaps = f32x4::from(gaps);
        let mut contact = Self {
            bodies: [sides[0].body, sides[1].body],
            normal,
            arms: [middle + patch.advance - sides[0].centre, middle - sides[1].centre],
            impact: 0.0,
            least_gap,
            material,
            count: patch.points.len(),
            levers: Lanes([levers[0].into(), levers[1].into(), levers[2].into()]),
            gaps,
            slack: gaps.simd_gt(f32x4::splat(TOUCHING)) & (gaps * (1.0 / dt)),
            radius: max((spread / count).sqrt(), material.rolling),
            response: Response::default(),
            pushes: f32x4::ZERO,
            drag: Vec3::ZERO,
            torsion: 0.0,
            roll: Vec3::ZERO,
        };
        let [first, second] = contact.bodies.map(|body| &rigids[body].velocity);
        let closing = -normal.dot(contact.relative([first, second]).linear);
        if closing > MIN_IMPACT && closing * dt > least_gap {
            contact.impact = closing;
        }
        contact
    }

    /// The impulse along the normal, in newton seconds.
    #[inline]
    pub fn load(&self) -> f32 {
        sum(self.pushes)
    }

    #[inline]
    pub fn may_bounce(&self) -> bool {
        self.impact > 0.0 && self.material.restitution > 0.0
    }

    #[inline]
    pub(super) fn bounces(&self) -> bool {
        self.may_bounce() && self.load() > 0.0
    }

    #[inline]
    pub(super) fn bears_weight(&self) -> bool {
        self.normal.y > BACKING && self.least_gap <= TOUCHING
    }

    /// Spreads a load over the bearing points, with as much of a moment about the middle as they can
    /// give, and returns the impulse and moment that this adds.
    #[inline]
    pub(super) fn preload(&mut self, load: f32, moment: Vec3) -> Twist {
        let bearing = self.gaps.simd_le(f32x4::splat(self.least_gap + BEARING));
        let mut pushes = bearing & f32x4::splat(load / bearing.to_bitmask().count_ones() as f32);
        let mut unmet = moment;
        // Two steps of descent, which is all that the even patch under a crate needs.
        for _ in 0..2 {
            let lean = bearing & self.levers.dot(unmet);
            let (effect, size) = (self.levers.weighted_sum(lean), sum(lean * lean));
            // Points within a hair of each other, or of a line, have no leverage to speak of.
            if effect.length_squared() <= TOUCHING * TOUCHING * size || size < 1e-20 {
                break;
            }
            let share = size / effect.length_squared();
            pushes += lean * share;
            unmet -= effect * share;
        }
        let pushes = greater(pushes, f32x4::ZERO);
        self.pushes = if sum(pushes) > load { pushes * (load / sum(pushes)) } else { pushes };
        Twist { linear: self.normal * self.load(), angular: self.levers.weighted_sum(self.pushes) }
    }

    /// Has a deep overlap push back as a spring would. A crowd presses harder than a few passes can
    /// answer, and would otherwise go on driving crates into each other and into itself.
    #[inline]
    pub(super) fn stiffen(&mut self, dt: f32) {
        if self.least_gap < -CRUSH_SLOP && self.normal.y.abs() < BACKING {
            let closing = greater(
                (self.gaps + CRUSH_SLOP) * (CRUSH_SHARE / dt),
                f32x4::splat(-MAX_CRUSH_SPEED),
            );
            self.slack += closing.simd_lt(f32x4::ZERO) & closing;
        }
    }

    /// Swaps the bodies, before anything has been applied.
    pub(super) fn reverse(&mut self) {
        self.bodies.reverse();
        self.arms.reverse();
        self.normal = -self.normal;
        self.levers.0.iter_mut().for_each(|part| *part = -*part);
    }

    /// Readies the response, for bodies that give way by this much. The first may not at all.
    #[inline]
    pub(super) fn prepare(&mut self, mobilities: [&Mobility; 2]) {
        let yielding = Some(mobilities[0].linear > 0.0);
        if self.response.first_yields != yielding {
            self.work_out_response(mobilities);
            self.response.first_yields = yielding;
        }
    }

    /// Whether it pushes nowhere and has no need to, as with most contacts that are not yet closed.
    #[inline]
    pub(super) fn is_idle(&self, excess: f32x4) -> bool {
        !(excess.simd_lt(f32x4::ZERO) | self.pushes.simd_gt(f32x4::ZERO)).any()
            && self.drag == Vec3::ZERO
    }

    fn work_out_response(&mut self, mobilities: [&Mobility; 2]) {
        let (normal, mut points) = (self.normal, [f32x4::ZERO; 4]);
        let (mut sliding, mut twisting, mut turning) = ([0.0; 3], 0.0, 0.0);
        let (across, along) = normal.perpendiculars();
        for (mobility, arm) in mobilities.into_iter().zip(self.arms) {
            if mobility.linear == 0.0 {
                continue;
            }
            let (lever, Matrix(angular)) = (arm.cross(normal), mobility.angular);
            let [x, y, z] = self.levers.0;
            let levers = Lanes([x + lever.x, y + lever.y, z + lever.z]);
            let spins =
                Lanes([levers.dot(angular[0]), levers.dot(angular[1]), levers.dot(angular[2])]);
            for (lane, row) in points.iter_mut().enumerate() {
                *row += levers.dot(spins.lane(lane)) + mobility.linear;
            }
            turning += angular[0].x + angular[1].y + angular[2].z;
            twisting += normal.dot(mobility.angular * normal);
            let levers = [arm.cross(across), arm.cross(along)];
            let spins = [mobility.angular * levers[0], mobility.angular * levers[1]];
            sliding[0] += mobility.linear + levers[0].dot(spins[0]);
            sliding[1] += mobility.linear + levers[1].dot(spins[1]);
            sliding[2] += levers[0].dot(spins[1]);
        }
        let diagonal = f32x4::from([0, 1, 2, 3].map(|lane| points[lane].as_array()[lane]));
        self.response = Response {
            first_yields: None,
            points,
            point_masses: f32x4::ONE / diagonal,
            // No more than in any direction across the normal, so that friction never overshoots.
            sliding_mass: 1.0 / (max(sliding[0], sliding[1]) + sliding[2].abs()),
            twisting_mass: if twisting > 0.0 { 1.0 / twisting } else { 0.0 },
            rolling_mass: if twisting > 0.0 { 1.0 / (turning - twisting) } else { 0.0 },
        };
    }

    /// The motion of the second body past the first, at the middle of the patch.
    #[inline]
    pub(super) fn relative(&self, [first, second]: [&Twist; 2]) -> Twist {
        Twist {
            linear: second.at(self.arms[1]) - first.at(self.arms[0]),
            angular: second.angular - first.angular,
        }
    }

    /// How fast each point opens.
    #[inline]
    pub(super) fn opening(&self, relative: &Twist) -> f32x4 {
        self.levers.dot(relative.angular) + self.normal.dot(relative.linear)
    }

    /// Moves `pushes` toward where no point closes by more than its `excess` allows, and returns
    /// the impulse and moment that this adds. `None` if nothing changes.
    ///
    /// Each point asks for what it would need alone, and all get the share that is best together.
    #[inline]
    pub(super) fn press(&self, excess: f32x4, pushes: &mut f32x4) -> Option<Twist> {
        let Response { points, point_masses, .. } = &self.response;
        let wanted = greater(-excess * *point_masses, -*pushes);
        let gain = -sum(wanted * excess);
        if gain <= 0.0 {
            return None;
        }
        let [a, b, c, d] = wanted.to_array();
        let effect = (points[0] * a + points[1] * b) + (points[2] * c + points[3] * d);
        let change = wanted * (gain / max(sum(wanted * effect), gain));
        *pushes += change;
        Some(Twist { linear: self.normal * sum(change), angular: self.levers.weighted_sum(change) })
    }

    /// Opposes sliding and twisting as far as the load allows, and returns what this adds.
    #[inline]
    pub(super) fn rub(&mut self, relative: &Twist) -> Twist {
        let limit = self.material.friction * max(self.load(), 0.0);
        let slip = relative.linear.along_plane(self.normal);
        let drag = (self.drag - slip * self.response.sliding_mass).limited(limit);
        let torsion =
            self.torsion - relative.angular.dot(self.normal) * self.response.twisting_mass;
        let torsion = max(min(torsion, limit * self.radius), -limit * self.radius);
        let mut added =
            Twist { linear: drag - self.drag, angular: self.normal * (torsion - self.torsion) };
        (self.drag, self.torsion) = (drag, torsion);
        if self.material.rolling > 0.0 {
            let wanted =
                self.roll - relative.angular.along_plane(self.normal) * self.response.rolling_mass;
            let roll = wanted.limited(self.material.rolling * self.load());
            added.angular += roll - std::mem::replace(&mut self.roll, roll);
        }
        added
    }

    /// Gives one side its part of an impulse and a moment about the middle.
    #[inline]
    pub(super) fn apply(&self, side: usize, mobility: &Mobility, twist: &mut Twist, added: &Twist) {
        let moment = added.angular + self.arms[side].cross(added.linear);
        if side == 1 {
            mobility.apply(twist, added.linear, moment);
        } else if mobility.linear > 0.0 {
            mobility.apply(twist, -added.linear, -moment);
        }
    }
}
