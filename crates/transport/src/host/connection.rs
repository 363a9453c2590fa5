//! One connection, from its transport's handshake to its last word.

use std::time::Duration;

use crate::session::{Allowance, Report, Stream};
use crate::{Counts, Identity, Peer};

/// What a guest may send. An honest one sends at most 128 inputs, 64 chunks, 64 receipts and 4
/// pulses a second, and a link that stalls delivers a second or two of that at once.
const PAYLOADS_PER_SECOND: u32 = 300;
const PAYLOAD_BURST: u32 = 400;

/// More than a total can grow between two pulses, or in a timeout's worth of lost ones.
const MAX_REPORTED_STEP: u16 = 1024;

/// Which listener, and which of its peers.
pub(super) type Route = (usize, Peer);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    /// It has yet to give its version.
    Unknown,
    /// It has yet to say what it wants.
    Compatible,
    Loading,
    Playing,
    /// It has been told why it is going, and that may take a few tries.
    Parting,
}

pub(super) struct Connection {
    pub identity: Identity,
    pub stream: Stream,
    pub allowance: Allowance,
    pub phase: Phase,
    /// When the phase began, or in play when it was last heard from.
    pub since: Duration,
    pub sent_at: Duration,
    reported: Report,
}

impl Connection {
    pub fn new(identity: Identity, now: Duration) -> Self {
        Self {
            identity,
            stream: Stream::new(),
            allowance: Allowance::new(PAYLOADS_PER_SECOND, PAYLOAD_BURST),
            phase: Phase::Unknown,
            since: now,
            sent_at: now,
            reported: Report::default(),
        }
    }

    pub fn enter(&mut self, phase: Phase, now: Duration) {
        (self.phase, self.since) = (phase, now);
    }

    /// Adds what is new in a report. One that has been overtaken seems a huge step, and is ignored.
    pub fn take_report(&mut self, report: Report, counts: &mut Counts) {
        let totals = std::iter::once(&mut counts.desyncs).chain(&mut counts.corrections);
        for ((total, known), reported) in totals.zip(&mut self.reported).zip(report) {
            let step = reported.wrapping_sub(*known);
            if step <= u16::MAX / 2 {
                *total += u64::from(step.min(MAX_REPORTED_STEP));
                *known = reported;
            }
        }
    }
}
