//! A character against a box, in closed form and `f32`. It is most of what characters meet.

use wide::f32x4;

use crate::geometry::{Capsule, Clearance, Contact, Piece, Sweep};
use crate::math::{Vec3, max, min};

/// A capsule's axis that is nearer to the box than this, in metres, gives no sure normal.
pub(in crate::bodies) const BURIED: f32 = 0.01;

/// A sweep stops within this many metres: well above the rounding of a few metres, and well below
/// the gap that a character leaves.
const TOUCH: f32 = 2e-5;

/// Motion at less than this sine to the box runs along it.
const GRAZE: f32 = 1e-5;

/// A face takes one step and an edge about three. A sweep that takes more is left to the exact one.
const MOST_STEPS: usize = 6;

/// Boxes that reach further than this many metres are left to the exact queries too.
pub(in crate::bodies) const LARGEST: f32 = 8.0;

impl Piece<'_> {
    /// As [`Piece::clearance`].
    #[inline]
    pub(in crate::bodies) fn quick_clearance(
        self,
        shape: Capsule,
        centre: Vec3,
        range: f32,
    ) -> Option<Clearance> {
        let Some(half) = self.small_box() else { return self.clearance(shape, centre, range) };
        let least = (centre.abs() - shape.half_axis.abs() - half).highest(Vec3::ZERO);
        if least.length() > shape.radius + range {
            return None;
        }
        match clearance(half, shape, centre) {
            Some(near) => (near.gap <= range).then_some(near),
            None => self.clearance(shape, centre, range),
        }
    }

    /// As [`Piece::sweep`]. The gap is a convex function of the fraction, so Newton's method never
    /// steps past the contact.
    #[inline]
    pub(in crate::bodies) fn quick_sweep(self, sweep: &Sweep) -> Option<Contact> {
        let Some(half) = self.small_box().filter(|_| sweep.shape.radius > BURIED) else {
            return self.sweep(sweep);
        };
        let (least_closing, mut fraction) = (GRAZE * sweep.delta.length(), 0.0);
        for _ in 0..MOST_STEPS {
            let Some(Clearance { gap, normal, point }) =
                clearance(half, sweep.shape, sweep.start + sweep.delta * fraction)
            else {
                break;
            };
            let closing = -normal.dot(sweep.delta);
            if closing <= least_closing || gap > closing * (1.0 - fraction) {
                return None;
            }
            if gap <= TOUCH {
                return Some(Contact { fraction, normal, point });
            }
            fraction += gap / closing;
        }
        self.sweep(sweep)
    }

    #[inline]
    fn small_box(self) -> Option<Vec3> {
        let Self::Cuboid(half) = self else { return None };
        (half.length_squared() < LARGEST * LARGEST).then_some(half)
    }
}

/// `None` if the capsule's axis is in the box.
#[inline]
fn clearance(half: Vec3, shape: Capsule, centre: Vec3) -> Option<Clearance> {
    let core = centre + shape.half_axis * nearest_along(half, shape.half_axis, centre);
    let point = core.lowest(half).highest(-half);
    let distance = (core - point).length();
    let normal = (core - point) * (1.0 / distance);
    (distance > BURIED).then_some(Clearance { gap: distance - shape.radius, normal, point })
}

/// Where on a segment, from −1 to 1, it is nearest to the box.
///
/// The slope of the squared distance only rises, and is straight except where the segment crosses
/// the plane of a face. So it is worked out there and at both ends, and the zero is found between.
#[inline]
fn nearest_along(half: Vec3, axis: Vec3, centre: Vec3) -> f32 {
    /// Stands in for no slant at all, and for no value.
    const TINY: f32 = 1e-12;
    const HUGE: f32 = 1e12;
    let lanes = |vector: Vec3, last: f32| f32x4::from([vector.x, vector.y, vector.z, last]);
    let (slant, size, middle) = (lanes(axis, 1.0), lanes(half, 1.0), lanes(centre, 0.0));
    let slant = slant.abs().simd_gt(f32x4::splat(TINY)).select(slant, f32x4::splat(TINY));
    let samples = |side: f32x4| {
        let at = ((side - middle) / slant).fast_min(f32x4::ONE).fast_max(-f32x4::ONE);
        let slope = |centre: f32, axis: f32, half: f32| {
            let (place, half) = (at * axis + centre, f32x4::splat(half));
            (place - place.fast_min(half).fast_max(-half)) * axis
        };
        let slope = slope(centre.x, axis.x, half.x)
            + slope(centre.y, axis.y, half.y)
            + slope(centre.z, axis.z, half.z);
        (at, slope, slope.simd_gt(f32x4::ZERO))
    };
    let samples = [samples(-size), samples(size)];

    let last_falling = |[first, second]: [f32x4; 2]| {
        let none = f32x4::splat(-HUGE);
        let [a, b, c, d] =
            samples[0].2.select(none, first).fast_max(samples[1].2.select(none, second)).to_array();
        max(max(a, c), max(b, d))
    };
    let first_rising = |[first, second]: [f32x4; 2]| {
        let none = f32x4::splat(HUGE);
        let [a, b, c, d] =
            samples[0].2.select(first, none).fast_min(samples[1].2.select(second, none)).to_array();
        min(min(a, c), min(b, d))
    };
    let (places, slopes) = ([samples[0].0, samples[1].0], [samples[0].1, samples[1].1]);
    let (from, to) = (max(last_falling(places), -1.0), min(first_rising(places), 1.0));
    let (below, above) = (last_falling(slopes), first_rising(slopes));
    // Adding zero gives a zero the same sign on every platform.
    from + (to - from) * (below / (below - above)) + 0.0
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    #[test]
    fn quick_queries_agree_with_the_exact_ones() {
        let (mut random, mut hits) = (Pcg32::seed_from_u64(1), 0);
        for case in 0..20_000 {
            let mut vector =
                |size: f32| Vec3::from([(); 3].map(|()| random.random_range(-size..size)));
            let piece = Piece::Cuboid(vector(1.0).abs() + Vec3::splat(0.02));
            // Upright, nearly so, and anyhow.
            let shape =
                Capsule::new(0.4, Vec3::Y * 0.475 + vector(0.5) * [0.0, 1e-4, 1.0][case % 3]);
            let sweep = Sweep { shape, start: vector(2.0), delta: vector(1.0) };
            let gap_at = |fraction: f32| {
                piece.clearance(shape, sweep.start + sweep.delta * fraction, 9.0).unwrap().gap
            };
            let quick = piece.quick_clearance(shape, sweep.start, 9.0).unwrap();
            assert!((quick.gap - gap_at(0.0)).abs() < 1e-5, "case {case}");

            let [quick, exact] = [piece.quick_sweep(&sweep), piece.sweep(&sweep)]
                .map(|contact| contact.map(|it| it.fraction));
            assert_eq!(quick.is_some(), exact.is_some(), "case {case}");
            if let Some((quick, exact)) = quick.zip(exact) {
                assert!((gap_at(quick) - gap_at(exact)).abs() < 2.0 * TOUCH, "case {case}");
                hits += 1;
            }
        }
        assert!(hits > 2000, "{hits}");
    }
}
