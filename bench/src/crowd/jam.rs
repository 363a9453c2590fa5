//! Measures a crowd, to show that both engines made the same of it.

use std::fmt;

use fairshot::math::Vec3;
use fairshot::motion::Profile;

/// Within this many metres of the centre is near it. A crowd in a corner just fits.
const NEAR: f32 = 8.0;

/// A gap under this many metres is a touch.
const TOUCH: f32 = 0.02;

#[derive(Default)]
pub struct Jam {
    characters: usize,
    near: usize,
    pub touching: usize,
    deepest: f32,
}

impl Jam {
    /// Sums up crowds, each given as its feet from its centre.
    pub fn of(crowds: impl Iterator<Item = Vec<Vec3>>) -> Self {
        let Profile { radius, height, .. } = Profile::default();
        let mut jam = Self::default();
        for places in crowds {
            jam.characters += places.len();
            jam.near += places.iter().filter(|place| place.length() < NEAR).count();
            for (index, one) in places.iter().enumerate() {
                for between in places[..index].iter().map(|other| *other - *one) {
                    let rise = (between.y.abs() - (height - 2.0 * radius)).max(0.0);
                    let overlap = 2.0 * radius - between.flat().length().hypot(rise);
                    jam.touching += usize::from(overlap > -TOUCH);
                    jam.deepest = jam.deepest.max(overlap);
                }
            }
        }
        jam
    }

    /// Whether both have gathered nearly everyone, with about as many pairs to keep apart, and
    /// nobody's middle inside anyone else.
    pub fn is_like(&self, other: &Self) -> bool {
        [(self, other), (other, self)].iter().all(|(one, other)| {
            let gathered = 10 * one.near >= 9 * one.characters && one.touching >= one.characters;
            gathered
                && 3 * one.touching >= 2 * other.touching
                && one.deepest < Profile::default().radius
        })
    }
}

impl fmt::Display for Jam {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { characters, near, touching, deepest } = self;
        write!(out, "{near} of {characters} are within {NEAR} m of the point, ")?;
        write!(out, "{touching} pairs touch, and the deepest overlap is {:.1} cm", deepest * 100.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(spacing: f32, height: f32) -> Jam {
        let place =
            |at: u8| Vec3::new(f32::from(at % 6) * spacing, height, f32::from(at / 6) * spacing);
        Jam::of([(0..36).map(place).collect()].into_iter())
    }

    #[test]
    fn crowd_that_is_loose_or_crushed_or_has_fallen_is_not_like_a_jam() {
        let jam = square(0.79, 0.0);
        assert!(square(0.75, 0.0).is_like(&jam));
        for other in [square(0.9, 0.0), square(0.3, 0.0), square(0.79, -20.0)] {
            assert!(!other.is_like(&jam) && !jam.is_like(&other));
        }
    }
}
