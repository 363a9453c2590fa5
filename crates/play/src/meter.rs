//! The last few seconds of lag, rollbacks and corrections, for the graph.

use std::collections::VecDeque;

use fairshot::client::{Client, Correction, Tier};

pub(crate) const BINS: usize = 120;
const BINS_PER_SECOND: f64 = 20.0;

/// The worst of each measure in one slice of time.
#[derive(Clone, Copy)]
pub(crate) struct Bin {
    number: u64,
    /// How far others are drawn behind the player's own present: what a shot must be rewound.
    pub lag_ms: f32,
    /// Whether that is further back than the server will go.
    pub is_past_cap: bool,
    pub replayed: u32,
    pub distance: f32,
    pub tier: Tier,
}

/// The newest is first.
#[derive(Default)]
pub(crate) struct Meter(pub VecDeque<Bin>);

impl Meter {
    pub fn watch(&mut self, client: &Client, now: f64) {
        let ticks = f64::from(client.predicted().tick().0) - client.view_time().ticks();
        let lag_ms = 1000.0 * ticks as f32 * client.view().rules().tick_seconds();
        let is_past_cap = lag_ms > 1000.0 * client.view().rules().settings().rewind_cap;
        let number = (now * BINS_PER_SECOND) as u64;
        let first = self.0.front().map_or(number, |newest| newest.number + 1);
        for number in first.max(number.saturating_sub(BINS as u64))..=number {
            self.0.push_front(Bin {
                number,
                lag_ms,
                is_past_cap,
                replayed: 0,
                distance: 0.0,
                tier: Tier::None,
            });
        }
        self.0.truncate(BINS);
    }

    pub fn note(&mut self, correction: &Correction) {
        let Some(bin) = self.0.front_mut() else { return };
        bin.replayed = bin.replayed.max(correction.replayed);
        if correction.tier != Tier::Warp {
            bin.distance = bin.distance.max(correction.distance);
            bin.tier = bin.tier.max(correction.tier);
        }
    }
}
