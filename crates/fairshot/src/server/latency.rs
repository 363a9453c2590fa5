//! The server's own measure of a client's link.

use crate::wire::Stamp;

/// How much of each new sample goes into the mean round trip.
const SMOOTHING: f64 = 0.05;

/// How fast the worst round trip is forgotten, in seconds a second. It is slower than a client's
/// clock recovers from a spike, so that its shots are believed until it has.
const FORGETTING: f64 = 0.04;

#[derive(Default)]
pub(super) struct Latency {
    mean: Option<f64>,
    worst: f64,
    measured_at: f64,
    /// The client's clock less the server's, as the slowest packet since the last snapshot saw it.
    slowest: Option<Stamp>,
    /// As the client reports it, in seconds.
    pub interpolation_delay: f64,
}

impl Latency {
    pub fn note_arrival(&mut self, sent: Stamp, now: f64) {
        let offset = sent.after(-now);
        if self.slowest.is_none_or(|slowest| offset.since(slowest) < 0.0) {
            self.slowest = Some(offset);
        }
    }

    /// When the slowest recent packet would have had to leave, to arrive at `now`.
    pub fn take_deadline(&mut self, now: f64) -> Option<Stamp> {
        self.slowest.take().map(|offset| offset.after(now))
    }

    /// Takes the time from sending a snapshot to its first acknowledgement.
    pub fn note_round_trip(&mut self, seconds: f64, now: f64) {
        self.mean = Some(self.mean.map_or(seconds, |mean| mean + (seconds - mean) * SMOOTHING));
        let faded = self.worst - FORGETTING * (now - self.measured_at);
        (self.worst, self.measured_at) = (if seconds > faded { seconds } else { faded }, now);
    }

    pub fn round_trip(&self) -> f64 {
        self.mean.unwrap_or(0.0)
    }

    pub fn worst_round_trip(&self) -> f64 {
        self.worst
    }
}
