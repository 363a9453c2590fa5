use super::{State, Tick, World};
use crate::schema::{Field, Meaning, word_value};

/// A cooldown or a fuse, to keep in a field. It holds the tick at which it ends, so it costs no
/// work and no bytes while it runs. The default has never run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timer(u32);

word_value!(Timer, Field::new(Meaning::Label), |word| Timer(word as u32), |it: Timer| it.0 as i32);

impl Timer {
    /// Whether it has been started, and has yet to end.
    pub fn is_running(self, state: &State) -> bool {
        self.seconds_left(state) > 0.0
    }

    /// The time until it ends, or 0.
    pub fn seconds_left(self, state: &State) -> f32 {
        self.ticks_after(state.tick()) as f32 * state.rules().tick_seconds()
    }

    fn ticks_after(self, now: Tick) -> i32 {
        if self == Self::default() { 0 } else { (Tick(self.0) - now).max(0) }
    }
}

impl World<'_> {
    /// A timer that starts now. In a command it starts at the tick that the player meant, so that
    /// a late command leaves the same state as a punctual one.
    pub fn timer(&self, seconds: f32) -> Timer {
        Timer((self.cause_tick + self.rules.ticks(seconds)).0.max(1))
    }
}
