//! The bodies of a crush, stored so that any eight load into lanes at once.

use wide::f32x4;

use crate::bodies::solver::{Rigid, Twist};
use crate::math::lanes::{LANES, Lanes, Vectors, each, packed};
use crate::math::{Vec3, max};

/// A body that is as hard to turn about every axis as about its hardest, which is exact for a
/// cube or a ball.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Mass {
    /// Its velocity, and the inverse of its mass.
    linear: f32x4,
    /// Its spin, and the inverse of its inertia.
    angular: f32x4,
}

impl Mass {
    #[inline]
    pub fn of(rigid: &Rigid) -> Self {
        let [x, y, z] = rigid.inertia.0;
        let inertia = max(max(x.x, y.y), z.z);
        let turning = if inertia > 0.0 { 1.0 / inertia } else { 0.0 };
        Self {
            linear: packed(rigid.velocity.linear, rigid.mobility.linear),
            angular: packed(rigid.velocity.angular, turning),
        }
    }

    #[inline]
    pub fn is_movable(&self) -> bool {
        self.linear.to_array()[3] > 0.0
    }

    #[inline]
    pub fn set_velocity(&mut self, Twist { linear, angular }: Twist) {
        self.linear = packed(linear, self.linear.to_array()[3]);
        self.angular = packed(angular, self.angular.to_array()[3]);
    }

    #[inline]
    pub fn velocity(&self) -> Twist {
        let vector = |lanes: f32x4| {
            // Adding zero gives every zero the same sign.
            let [x, y, z, _] = (lanes + f32x4::ZERO).to_array();
            Vec3::new(x, y, z)
        };
        Twist { linear: vector(self.linear), angular: vector(self.angular) }
    }
}

/// The body in each lane. Only one that cannot move may be in several.
///
/// It is checked against the masses as a whole. Checking each lane took a sixth of the solver's time.
#[derive(Clone, Copy)]
pub(super) struct Hand {
    /// In bytes, and each a whole number of masses.
    places: [u32; LANES],
    furthest: u32,
}

#[expect(unsafe_code, reason = "one check of bounds serves eight lanes")]
impl Hand {
    #[inline(always)]
    pub fn new(bodies: [u32; LANES]) -> Self {
        let places = each!(lane in LANES => bodies[lane] << size_of::<Mass>().ilog2());
        let pairs = each!(lane in 4 => places[lane].max(places[lane + 4]));
        Self { places, furthest: pairs[0].max(pairs[2]).max(pairs[1].max(pairs[3])) }
    }

    #[inline(always)]
    fn read<'a>(&self, masses: &'a [Mass]) -> [&'a Mass; LANES] {
        assert!((self.furthest as usize) < size_of_val(masses));
        // SAFETY: each place is the start of a mass, and none is past the furthest.
        each!(lane in LANES => unsafe { &*masses.as_ptr().byte_add(self.places[lane] as usize) })
    }

    #[inline(always)]
    fn write(&self, masses: &mut [Mass], mut write: impl FnMut(usize, &mut Mass)) {
        assert!((self.furthest as usize) < size_of_val(masses));
        let first = masses.as_mut_ptr();
        // SAFETY: as for `read`, and each borrow ends before the next begins.
        each!(lane in LANES => write(lane, unsafe { &mut *first.byte_add(self.places[lane] as usize) }));
    }
}

const _: () = assert!(size_of::<Mass>().is_power_of_two(), "a shift must give whole masses");

/// The sliding or the turning of eight bodies.
#[derive(Clone, Copy)]
pub(super) struct Speeds<L> {
    pub speed: Vectors<L>,
    pub mobility: L,
}

impl<L: Lanes> Speeds<L> {
    #[inline(always)]
    fn of(rows: [f32x4; LANES]) -> Self {
        let (speed, mobility) = Vectors::gather(rows);
        Self { speed, mobility }
    }

    /// The sliding alone.
    #[inline(always)]
    pub fn load(masses: &[Mass], bodies: &Hand) -> Self {
        let masses = bodies.read(masses);
        Self::of(each!(lane in LANES => masses[lane].linear))
    }

    #[inline(always)]
    pub fn store(self, masses: &mut [Mass], bodies: &Hand) {
        let rows = self.speed.scatter(self.mobility);
        bodies.write(masses, |lane, mass| mass.linear = rows[lane]);
    }

    /// Applies `share` of an impulse or a moment.
    #[inline(always)]
    pub fn add(&mut self, impulse: Vectors<L>, share: L) {
        self.speed = self.speed + impulse * (self.mobility * share);
    }
}

/// Both the sliding and the turning.
#[derive(Clone, Copy)]
pub(super) struct Motions<L> {
    pub linear: Speeds<L>,
    pub angular: Speeds<L>,
}

impl<L: Lanes> Motions<L> {
    #[inline(always)]
    pub fn load(masses: &[Mass], bodies: &Hand) -> Self {
        let masses = bodies.read(masses);
        Self {
            linear: Speeds::of(each!(lane in LANES => masses[lane].linear)),
            angular: Speeds::of(each!(lane in LANES => masses[lane].angular)),
        }
    }

    #[inline(always)]
    pub fn store(self, masses: &mut [Mass], bodies: &Hand) {
        let Self { linear, angular } = self;
        let (linear, angular) =
            (linear.speed.scatter(linear.mobility), angular.speed.scatter(angular.mobility));
        bodies.write(masses, |lane, mass| {
            *mass = Mass { linear: linear[lane], angular: angular[lane] }
        });
    }
}
