use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::error::{LabError, within};

/// A network path. Each direction gets half the round trip, and all of the rest.
///
/// Each packet is delayed on its own, so jitter reorders them.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Link {
    /// The round trip, from 0 to 2,000 ms.
    pub rtt_ms: f64,
    /// The most that a packet is earlier or later than that, from 0 to 1,000 ms.
    pub jitter_ms: f64,
    /// The share of packets that never arrive.
    pub loss_percent: f64,
    /// The share of packets that arrive twice.
    pub duplication_percent: f64,
}

impl Link {
    /// A link that only delays.
    pub fn with_rtt_ms(rtt_ms: f64) -> Self {
        Self { rtt_ms, ..Self::default() }
    }

    /// The same link with jitter and loss.
    pub fn rough(self, jitter_ms: f64, loss_percent: f64) -> Self {
        Self { jitter_ms, loss_percent, ..self }
    }

    /// Refuses a number that is outside its range.
    pub fn check(&self) -> Result<(), LabError> {
        let limits = [
            ("the round trip", self.rtt_ms, 2000.0),
            ("jitter", self.jitter_ms, 1000.0),
            ("loss", self.loss_percent, 100.0),
            ("duplication", self.duplication_percent, 100.0),
        ];
        for (name, value, most) in limits {
            within(value, 0.0..=most).map_err(|cause| LabError::new(format!("{name}: {cause}")))?;
        }
        Ok(())
    }
}

/// One direction of a [`Link`], to put between any sender and receiver.
pub struct Pipe {
    random: Pcg32,
    /// By time of arrival, and then by order of sending.
    in_flight: BinaryHeap<Reverse<(Duration, u64, Vec<u8>)>>,
    packets: u64,
    pub(crate) bytes: u64,
    pub(crate) largest: usize,
}

impl Pipe {
    /// An empty pipe. `seed` decides which packets it delays and loses.
    pub fn new(seed: u64) -> Self {
        Self {
            random: Pcg32::seed_from_u64(seed),
            in_flight: BinaryHeap::new(),
            packets: 0,
            bytes: 0,
            largest: 0,
        }
    }

    /// Treats a packet as `link` says.
    pub fn send(&mut self, link: &Link, now: Duration, packet: &[u8]) {
        self.packets += 1;
        self.bytes += packet.len() as u64;
        self.largest = self.largest.max(packet.len());
        if self.happens(link.loss_percent) {
            return;
        }
        for _ in 0..1 + usize::from(self.happens(link.duplication_percent)) {
            let delay_ms =
                0.5 * link.rtt_ms + link.jitter_ms * self.random.random_range(-1.0..=1.0);
            let delay = Duration::try_from_secs_f64(delay_ms / 1000.0).unwrap_or_default();
            self.in_flight.push(Reverse((now + delay, self.packets, packet.to_vec())));
        }
    }

    /// The next packet that has arrived by `now`, and when it did.
    pub fn receive(&mut self, now: Duration) -> Option<(Duration, Vec<u8>)> {
        self.in_flight.peek().filter(|Reverse((arrival, ..))| *arrival <= now)?;
        self.in_flight.pop().map(|Reverse((arrival, _, packet))| (arrival, packet))
    }

    fn happens(&mut self, percent: f64) -> bool {
        self.random.random::<f64>() * 100.0 < percent
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pipe_delays_loses_repeats_and_reorders_as_its_link_says() {
        let link = Link { duplication_percent: 2.0, ..Link::with_rtt_ms(150.0).rough(20.0, 5.0) };
        let mut pipe = Pipe::new(1);
        let sent_at = |number: u32| Duration::from_millis(16) * number;
        (0..20_000).for_each(|number| pipe.send(&link, sent_at(number), &number.to_le_bytes()));

        let mut numbers = Vec::new();
        while let Some((arrival, packet)) = pipe.receive(Duration::MAX) {
            let number = u32::from_le_bytes(packet.try_into().unwrap());
            assert!((55..=95).contains(&(arrival - sent_at(number)).as_millis()));
            numbers.push(number);
        }
        assert!(!numbers.is_sorted());
        let arrived = numbers.len();
        numbers.sort_unstable();
        numbers.dedup();
        assert!((18_900..19_100).contains(&numbers.len()));
        assert!((320..440).contains(&(arrived - numbers.len())));
    }
}
