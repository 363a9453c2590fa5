use std::f32::consts::PI;

use super::standard_drag;

/// In the standard atmosphere at sea level, in metres a second.
const SPEED_OF_SOUND: f32 = 340.294;
/// Ballistic coefficients are quoted in pounds a square inch. This is one, in kg/m².
const POUND_PER_SQUARE_INCH: f32 = 703.0696;

/// How the air slows a projectile.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Drag {
    /// It flies as in a vacuum.
    #[default]
    None,
    /// A drag coefficient that is the same at every speed, which suits arrows and thrown things.
    Body {
        /// In kilograms.
        mass: f32,
        /// Seen from the front, in square metres.
        area: f32,
        /// About 0.47 for a sphere.
        coefficient: f32,
    },
    /// A ballistic coefficient in lb/in², against the flat-based standard bullet.
    G1(f32),
    /// A ballistic coefficient in lb/in², against the boat-tailed standard bullet.
    G7(f32),
}

/// A [`Drag`] in air of some density.
#[derive(Clone, Copy)]
pub(super) struct Resistance {
    per_metre: f32,
    curve: Option<&'static Curve>,
}

impl Resistance {
    #[inline]
    pub(super) fn new(drag: Drag, density: f32) -> Self {
        let standard = |bc: f32| density / bc * (PI / 8.0 / POUND_PER_SQUARE_INCH);
        let (per_metre, curve) = match drag {
            Drag::None => (0.0, None),
            Drag::Body { mass, area, coefficient } => {
                (0.5 * density * coefficient * area / mass, None)
            }
            Drag::G1(bc) => (standard(bc), Some(&G1)),
            Drag::G7(bc) => (standard(bc), Some(&G7)),
        };
        Self { per_metre, curve }
    }

    /// The share of its speed that a projectile loses in a second, at this speed through the air.
    #[inline]
    pub(super) fn slowing(self, airspeed: f32) -> f32 {
        let slowing = self.per_metre * airspeed;
        self.curve.map_or(slowing, |curve| slowing * curve.at(airspeed))
    }
}

static G1: Curve = Curve::through(standard_drag::G1);
static G7: Curve = Curve::through(standard_drag::G7);

/// A drag function in straight pieces of equal width, so that a look-up needs no search.
struct Curve([Line; Curve::PIECES + 1]);

#[derive(Clone, Copy)]
struct Line {
    at_rest: f32,
    per_airspeed: f32,
}

impl Curve {
    /// Every published point falls on the end of a piece.
    const PIECES_PER_MACH: f32 = 40.0;
    /// The published points end at Mach 5. Above that the coefficient stays as it is there.
    const PIECES: usize = 200;

    const fn through(points: &[(f32, f32)]) -> Self {
        let beyond = Line { at_rest: points[points.len() - 1].1, per_airspeed: 0.0 };
        let mut lines = [beyond; Self::PIECES + 1];
        let (mut piece, mut point) = (0, 0);
        while piece < Self::PIECES {
            if (piece as f32 + 0.5) / Self::PIECES_PER_MACH > points[point + 1].0 {
                point += 1;
            }
            let (from, to) = (points[point], points[point + 1]);
            let slope = (to.1 - from.1) / (to.0 - from.0);
            lines[piece] =
                Line { at_rest: from.1 - slope * from.0, per_airspeed: slope / SPEED_OF_SOUND };
            piece += 1;
        }
        Self(lines)
    }

    #[inline]
    fn at(&self, airspeed: f32) -> f32 {
        // From 256 to 512, the bits of a float from the 15th up count in ones. This is quicker
        // than a cast, and the rest of the step waits for it.
        let place = airspeed * (Self::PIECES_PER_MACH / SPEED_OF_SOUND) + 256.0;
        let piece = place.to_bits().wrapping_sub(256_f32.to_bits()) >> 15;
        let line = self.0[(piece as usize).min(Self::PIECES)];
        line.at_rest + line.per_airspeed * airspeed
    }
}
