//! The small counters that each side uses to learn what the other has, and when it got it.

use crate::world::Tick;

/// A time on a client's clock, in half milliseconds. It wraps every 32 s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stamp(pub u16);

impl Stamp {
    const PER_SECOND: f64 = 2000.0;

    pub fn at(seconds: f64) -> Self {
        Self::default().after(seconds)
    }

    pub fn after(self, seconds: f64) -> Self {
        Self(self.0.wrapping_add((seconds * Self::PER_SECOND).round() as i64 as u16))
    }

    /// Seconds since `earlier`, which must be within 16 s either way.
    pub fn since(self, earlier: Self) -> f64 {
        f64::from(self.0.wrapping_sub(earlier.0) as i16) / Self::PER_SECOND
    }
}

/// Which snapshots a client has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Acks {
    pub newest: Tick,
    /// Bit `n` is for the snapshot `n` intervals before the newest.
    pub recent: u32,
}

impl Acks {
    /// How many snapshots they tell of.
    pub const REACH: i32 = u32::BITS as i32;

    pub fn new(tick: Tick) -> Self {
        Self { newest: tick, recent: 1 }
    }

    pub fn add(&mut self, tick: Tick, interval: i32) {
        if tick - self.newest > 0 {
            let shift = snapshots_between(self.newest, tick, interval);
            *self = Self { newest: tick, recent: self.recent.unbounded_shl(shift) };
        }
        self.recent |= self.bit(tick, interval);
    }

    pub fn has(self, tick: Tick, interval: i32) -> bool {
        self.recent & self.bit(tick, interval) != 0
    }

    fn bit(self, tick: Tick, interval: i32) -> u32 {
        u32::from(self.newest - tick >= 0).unbounded_shl(snapshots_between(
            tick,
            self.newest,
            interval,
        ))
    }
}

/// How many snapshots `later` is after `earlier`, or 0. It rounds up, since the one interval in
/// which ticks wrap may be short.
#[inline]
pub(crate) fn snapshots_between(earlier: Tick, later: Tick, interval: i32) -> u32 {
    ((later - earlier).max(0) as u32).div_ceil(interval as u32)
}
