//! One match, on its own thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use fairshot_transport::{DropCause, Ending, Host, HostEvent};
use tracing::{error, info, warn};

use crate::Stop;
use crate::metrics::Metrics;

/// The longest that a packet waits to be read, which is the error in the time of its arrival.
const POLL_INTERVAL: Duration = Duration::from_millis(1);
const SAMPLE_INTERVAL: Duration = Duration::from_secs(1);

/// What a game's server does outside the tick: chat, votes, changes of level. `()` does nothing.
///
/// It runs on its match's thread, so it must not block.
#[expect(unused_variables, reason = "the defaults do nothing, and the names are documentation")]
pub trait Director: Send + 'static {
    /// The match is about to begin. Another transport can [listen](Host::listen) from here.
    fn started(&mut self, host: &mut Host) {}

    /// Someone has come, gone or sent a message.
    fn heard(&mut self, host: &mut Host, event: HostEvent) {}

    /// A tick has run. [Close](Host::close) the host to end the match.
    fn ticked(&mut self, host: &mut Host) {}

    /// The last tick has run. It is not called after a panic.
    fn ended(&mut self, host: &mut Host) {}
}

impl Director for () {}

pub(crate) struct Running<D> {
    pub host: Host,
    pub director: D,
    pub metrics: Metrics,
    pub lifetime: Option<Duration>,
    pub stop_when_empty: bool,
    pub stop: Stop,
    /// Of all the matches in the process, as their sign of life.
    pub ticks: Arc<AtomicU64>,
}

impl<D: Director> Running<D> {
    /// Plays the match to its end, and tells its players. False if it panicked.
    pub fn run(mut self) -> bool {
        let clock = Instant::now();
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            self.play(clock);
            self.director.ended(&mut self.host);
        }));
        if let Err(panic) = &outcome {
            let cause = panic.downcast_ref::<String>().map(String::as_str);
            error!(cause = cause.or(panic.downcast_ref::<&str>().copied()), "the match failed");
            self.metrics.failures.inc();
        }
        if self.host.ending().is_none() {
            self.host.close(if outcome.is_ok() { Ending::Stopped } else { Ending::Failed });
        }
        // A closed host runs no tick, so the game's code is not entered again.
        while !self.host.is_quiet() {
            self.host.update(clock.elapsed());
            std::thread::sleep(POLL_INTERVAL);
        }
        while self.next_event().is_some() {}
        self.metrics.sample(&self.host);
        self.sum_up();
        outcome.is_ok()
    }

    fn play(&mut self, clock: Instant) {
        self.director.started(&mut self.host);
        let (mut next_sample, mut has_had_a_member) = (Duration::ZERO, false);
        loop {
            let (now, due) = (clock.elapsed(), self.host.server().next_tick());
            let is_over = self.lifetime.is_some_and(|lifetime| now >= lifetime);
            if is_over || self.stop.is_requested() || self.host.ending().is_some() {
                return;
            }
            if self.host.update(now) {
                self.metrics.note_tick(
                    self.host.server(),
                    now.saturating_sub(due),
                    clock.elapsed() - now,
                );
                self.ticks.fetch_add(1, Ordering::Relaxed);
                self.director.ticked(&mut self.host);
            }
            while let Some(event) = self.next_event() {
                has_had_a_member |= matches!(event, HostEvent::Seated(..));
                self.director.heard(&mut self.host, event);
            }
            if self.stop_when_empty && has_had_a_member && self.host.members().next().is_none() {
                return;
            }
            if now >= next_sample {
                next_sample = now + SAMPLE_INTERVAL;
                self.metrics.sample(&self.host);
            }
            let until_tick = self.host.server().next_tick().saturating_sub(clock.elapsed());
            std::thread::sleep(until_tick.min(POLL_INTERVAL));
        }
    }

    fn next_event(&mut self) -> Option<HostEvent> {
        let event = self.host.poll_event()?;
        self.metrics.note_event(&event);
        log(&event);
        Some(event)
    }

    fn sum_up(&self) {
        let counts = self.host.counts();
        info!(
            tick = self.host.server().state().tick().0,
            bytes_sent = counts.bytes_sent,
            bytes_received = counts.bytes_received,
            dropped_packets = DropCause::NAMED.iter().map(|(it, _)| counts.drops(*it)).sum::<u64>(),
            "the match has ended"
        );
    }
}

/// A name is a field of its own and never part of the message, so that subscribers escape it.
fn log(event: &HostEvent) {
    match event {
        HostEvent::Seated(who, seat) => {
            info!(user = who.user.0, name = who.name, seat = seat.index(), "seated")
        }
        HostEvent::Reconnected(who, seat) => {
            info!(user = who.user.0, name = who.name, seat = seat.index(), "reconnected")
        }
        HostEvent::Lost(who, why) => {
            info!(user = who.user.0, name = who.name, reason = why.name(), "lost")
        }
        HostEvent::Left(who, why) => {
            info!(user = who.user.0, name = who.name, reason = why.name(), "left")
        }
        HostEvent::Refused(who, why) => {
            warn!(user = who.user.0, name = who.name, reason = why.name(), "refused")
        }
        _ => {}
    }
}
