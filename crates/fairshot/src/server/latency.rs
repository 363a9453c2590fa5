//! The server's own measure of a client's link.

use std::collections::VecDeque;

use crate::wire::Stamp;

/// How much of each new sample goes into the mean round trip.
const SMOOTHING: f64 = 0.05;

/// Round trips that are remembered: four seconds of snapshots, which is longer than a client's
/// clock takes to recover from a spike, so that its shots are believed until it has.
const SAMPLES: usize = 128;

/// How many of those may be longer than the worst that counts. One withheld acknowledgement
/// then buys no extra rewind.
const OUTLIERS: usize = 3;

#[derive(Default)]
pub(super) struct Latency {
    mean: Option<f64>,
    samples: VecDeque<f64>,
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
    pub fn note_round_trip(&mut self, seconds: f64) {
        self.mean = Some(self.mean.map_or(seconds, |mean| mean + (seconds - mean) * SMOOTHING));
        if self.samples.len() == SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(seconds);
    }

    pub fn round_trip(&self) -> f64 {
        self.mean.unwrap_or(0.0)
    }

    pub fn worst_round_trip(&self) -> f64 {
        let mut longest = [0.0; OUTLIERS + 1];
        for &sample in &self.samples {
            if sample > longest[0] {
                longest[0] = sample;
                longest.sort_unstable_by(f64::total_cmp);
            }
        }
        // With few samples, all but the least count as outliers.
        longest.get(longest.len().saturating_sub(self.samples.len())).copied().unwrap_or(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn worst_round_trip_is_the_fourth_longest_or_else_the_shortest() {
        let mut latency = Latency::default();
        assert_eq!(latency.worst_round_trip(), 0.0);
        let worst = [0.5, 0.2, 0.9, 0.3, 0.4, 0.1, 0.8].map(|seconds| {
            latency.note_round_trip(seconds);
            latency.worst_round_trip()
        });
        assert_eq!(worst, [0.5, 0.2, 0.2, 0.2, 0.3, 0.3, 0.4]);
    }
}
