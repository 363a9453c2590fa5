use std::fmt;
use std::ops::{Add, Sub};

use crate::schema::{Field, Meaning, Value, word_value};

/// The number of a tick. It wraps, so compare ticks by subtracting them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tick(pub u32);

impl Add<i32> for Tick {
    type Output = Self;

    #[inline]
    fn add(self, ticks: i32) -> Self {
        Self(self.0.wrapping_add_signed(ticks))
    }
}

impl Sub for Tick {
    type Output = i32;

    /// Ticks since `earlier`: negative if that is in fact later.
    #[inline]
    fn sub(self, earlier: Self) -> i32 {
        self.0.wrapping_sub(earlier.0) as i32
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

word_value!(Tick, Field::new(Meaning::Label), |word| Tick(word as u32), |tick: Tick| tick.0 as i32);

/// A time that may fall between two ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    pub(crate) tick: Tick,
    pub(crate) fraction: u16,
}

impl Moment {
    /// The parts that a tick is divided into.
    pub(crate) const PARTS: i64 = 1 << 16;

    /// The time as a fractional tick number.
    pub fn ticks(self) -> f64 {
        f64::from(self.tick.0) + f64::from(self.fraction) / Self::PARTS as f64
    }

    /// The moment that is `parts` later.
    pub(crate) fn shifted(self, parts: i64) -> Self {
        let total = i64::from(self.fraction) + parts;
        Self { tick: self.tick + (total >> 16) as i32, fraction: total as u16 }
    }

    /// Parts since `earlier`.
    pub(crate) fn since(self, earlier: Self) -> i64 {
        i64::from(self.tick - earlier.tick) * Self::PARTS + i64::from(self.fraction)
            - i64::from(earlier.fraction)
    }

    pub(crate) fn latest(self, other: Self) -> Self {
        if self.since(other) > 0 { self } else { other }
    }
}

impl From<Tick> for Moment {
    fn from(tick: Tick) -> Self {
        Self { tick, fraction: 0 }
    }
}

impl Value for Moment {
    const FIELD: Field = Field::new(Meaning::Label).lanes(&["tick", "fraction"]);

    #[inline]
    fn read(words: &[i32], field: Field) -> Self {
        Self { tick: Tick::read(words, field), fraction: words[1] as u16 }
    }

    #[inline]
    fn write(self, words: &mut [i32], field: Field) -> bool {
        words[1] = self.fraction.into();
        self.tick.write(words, field)
    }
}

/// What a client drew: the two snapshots that it blended, and how far between them it was.
///
/// The time alone is not enough, since a lost snapshot changes what is drawn at that time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Picture {
    pub from: Tick,
    pub to: Tick,
    pub fraction: u16,
    /// The start and end, in the tick's record, of what the client reckoned. The server adds it.
    pub reckoned: [u32; 2],
}

impl Picture {
    pub fn between(from: Tick, to: Tick, fraction: u16) -> Self {
        Self { from, to, fraction, reckoned: [0; 2] }
    }

    /// The picture of someone who holds every tick.
    pub fn at(moment: Moment) -> Self {
        let Moment { tick, fraction } = moment;
        Self::between(tick, tick + i32::from(fraction > 0), fraction)
    }

    pub fn has_reckonings(self) -> bool {
        self.reckoned[0] != self.reckoned[1]
    }

    pub fn moment(self) -> Moment {
        Moment::from(self.from).shifted(i64::from(self.to - self.from) * i64::from(self.fraction))
    }
}
