use std::f32::consts::PI;

use super::standard_drag;
use crate::math::min;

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

/// A drag function in even pieces, so that a look-up needs no search.
struct Curve([f32; Curve::PIECES + 2]);

impl Curve {
    /// Every published point falls on the end of a piece.
    const PIECES_PER_MACH: f32 = 40.0;
    /// The published points end at Mach 5. Above that the coefficient stays as it is there.
    const PIECES: usize = 200;

    const fn through(points: &[(f32, f32)]) -> Self {
        let mut values = [points[points.len() - 1].1; Self::PIECES + 2];
        let (mut piece, mut point) = (0, 0);
        while piece < Self::PIECES {
            let mach = piece as f32 / Self::PIECES_PER_MACH;
            if mach > points[point + 1].0 {
                point += 1;
            }
            let (from, to) = (points[point], points[point + 1]);
            values[piece] = from.1 + (to.1 - from.1) * (mach - from.0) / (to.0 - from.0);
            piece += 1;
        }
        Self(values)
    }

    #[inline]
    fn at(&self, airspeed: f32) -> f32 {
        let place = min(airspeed * (Self::PIECES_PER_MACH / SPEED_OF_SOUND), Self::PIECES as f32);
        let piece = place as u8;
        let (from, to) = (self.0[usize::from(piece)], self.0[usize::from(piece) + 1]);
        from + (to - from) * (place - f32::from(piece))
    }
}
