use std::time::Duration;

/// Lets something happen at a steady rate, with room for a burst.
pub(crate) struct Allowance {
    interval: Duration,
    burst: u32,
    /// When all that has happened so far will have been paid for.
    paid_at: Duration,
}

impl Allowance {
    pub fn new(per_second: u32, burst: u32) -> Self {
        Self { interval: Duration::from_secs(1) / per_second, burst, paid_at: Duration::ZERO }
    }

    /// Whether one more may happen now.
    pub fn take(&mut self, now: Duration) -> bool {
        let paid_at = self.paid_at.max(now) + self.interval;
        let is_allowed = paid_at <= now + self.interval * self.burst;
        if is_allowed {
            self.paid_at = paid_at;
        }
        is_allowed
    }
}
