//! Two clocks that follow the server's: one far enough ahead for inputs to arrive in time, and one
//! far enough behind for snapshots to have arrived. They change pace rather than jump.

use std::collections::VecDeque;

use crate::wire::Stamp;
use crate::world::{Moment, Rules, Tick};

/// The longest that a client stays silent, in seconds. At low tick rates it repeats its inputs.
pub(super) const SEND_INTERVAL: f64 = 1.0 / 64.0;

/// Measurements of the link that a clock goes by: two seconds of snapshots.
const SAMPLES: usize = 64;

/// The share of measurements that may be worse than what a clock allows for. A single spike
/// then costs one late packet, and not seconds of extra lag.
const OUTLIERS: f64 = 0.05;

/// The newest measurements, three quarters of a second's, whose best is the link's present delay.
/// A queue that stalls drains again within that, so only a lasting change moves a clock far.
const RECENT: usize = 24;

/// Seconds that a clock may allow beyond that best and the usual jitter.
const BURST: f64 = 0.03;

/// Seconds over which a clock closes the gap to where it should be, and the most that it speeds
/// up or slows down to do so.
const SETTLING_TIME: f64 = 0.3;
const MAX_SLEW: f64 = 0.1;

/// A clock this many seconds out is not worth slewing. If behind it jumps, and if ahead it runs
/// at half speed.
const FAR_OUT: f64 = 0.15;

/// A clock this many seconds ahead has run on through a stall of the server's, and steps back.
const STALL: f64 = 1.0;

/// Snapshot intervals that the view stays behind by, so that one snapshot may be lost.
const INTERVALS_BEHIND: i32 = 2;

/// A frame longer than this many seconds is a hitch, and not the pace to plan for.
const LONGEST_FRAME: f64 = 0.1;

/// Where the clocks stand for one frame.
pub(super) struct Frame {
    pub present: Moment,
    pub view: Moment,
    pub seconds: f32,
}

/// Follows the server's clock, as an offset from the local one.
#[derive(Default)]
struct Follower {
    /// Each is higher the longer its packet took.
    samples: VecDeque<f64>,
    sorted: Vec<f64>,
    offset: Option<f64>,
}

impl Follower {
    fn sample(&mut self, offset: f64) {
        if self.samples.len() == SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(offset);
        self.sorted.clear();
        self.sorted.extend(&self.samples);
        self.sorted.sort_unstable_by(f64::total_cmp);
    }

    fn quantile(&self, share: f64) -> Option<f64> {
        let last = self.sorted.len().checked_sub(1)?;
        Some(self.sorted[(share * last as f64).round() as usize])
    }

    /// What to allow for: nearly the worst measurement, unless that is from a spike.
    fn allowance(&self) -> Option<f64> {
        let jitter = 4.0 * (self.quantile(0.25)? - self.quantile(0.0)?);
        let best = self.samples.iter().rev().take(RECENT).copied().min_by(f64::total_cmp)?;
        let ceiling = best + jitter + BURST;
        Some(self.quantile(1.0 - OUTLIERS)?.clamp(f64::MIN, ceiling))
    }

    fn follow(&mut self, target: f64, elapsed: f64) -> f64 {
        let offset = self.offset.get_or_insert(target);
        let gap = target - *offset;
        *offset += match gap {
            _ if !(-STALL..=FAR_OUT).contains(&gap) => gap,
            _ if gap < -FAR_OUT => (-0.5 * elapsed).clamp(gap, 0.0),
            _ => {
                (gap / SETTLING_TIME).clamp(-MAX_SLEW, MAX_SLEW) * elapsed.clamp(0.0, SETTLING_TIME)
            }
        };
        *offset
    }
}

pub(super) struct Clock {
    tick_seconds: f64,
    view_margin: f64,
    /// The tick from which the server's time is counted.
    epoch: Option<Tick>,
    present: Follower,
    view: Follower,
    last_frame: Option<f64>,
    frame_seconds: f64,
    /// Whether a snapshot has come since the last frame, after a hitch.
    has_waited: bool,
}

impl Clock {
    pub fn new(rules: &Rules) -> Self {
        Self {
            tick_seconds: rules.seconds(1),
            view_margin: rules.seconds(INTERVALS_BEHIND * rules.snapshot_interval()),
            epoch: None,
            present: Follower::default(),
            view: Follower::default(),
            last_frame: None,
            frame_seconds: SEND_INTERVAL,
            has_waited: false,
        }
    }

    /// Each measurement stands alone, and does not depend on where the clock was when it was
    /// taken. So there is no feedback loop to oscillate.
    pub fn note_snapshot(&mut self, tick: Tick, deadline: Option<Stamp>, now: f64) {
        let server_time = f64::from(tick - *self.epoch.get_or_insert(tick)) * self.tick_seconds;
        // Snapshots that waited out a hitch say nothing of the link, apart from the last.
        let has_hitched = self.last_frame.is_some_and(|last| now - last > LONGEST_FRAME);
        if std::mem::replace(&mut self.has_waited, has_hitched) {
            self.view.samples.pop_back();
        }
        self.view.sample(now - server_time);
        if let Some(deadline) = deadline {
            self.present.sample(server_time - (now - Stamp::at(now).since(deadline)));
        }
    }

    /// `None` until the link has been measured in both directions.
    pub fn advance(&mut self, now: f64) -> Option<Frame> {
        let last = self.last_frame.unwrap_or(now);
        let now = if now > last { now } else { last };
        let elapsed = now - last;
        (self.last_frame, self.has_waited) = (Some(now), false);
        self.frame_seconds +=
            (elapsed.clamp(SEND_INTERVAL, LONGEST_FRAME) - self.frame_seconds) * 0.1;

        // A tick's input is made as the tick before it ends. It may wait a frame to be sent, and
        // should still be in time if that packet is lost and the next one carries it.
        let margin = 2.25 * self.frame_seconds - self.tick_seconds;
        let (epoch, uplink, downlink) =
            (self.epoch?, self.present.allowance()?, self.view.allowance()?);
        let present = now + self.present.follow(uplink + margin, elapsed);
        let view = now + self.view.follow(-downlink - self.view_margin, elapsed);
        let moment = |seconds: f64| {
            Moment::from(epoch).shifted((seconds / self.tick_seconds * Moment::PARTS as f64) as i64)
        };
        Some(Frame { present: moment(present), view: moment(view), seconds: elapsed as f32 })
    }

    /// How long a typical snapshot waits before it is drawn, in seconds.
    pub fn interpolation_delay(&self) -> f64 {
        self.view.quantile(0.5).zip(self.view.offset).map_or(0.0, |(typical, view)| -typical - view)
    }
}
