//! What the lab counts, and the summary that it makes of it.

mod corrections;
mod cover;
mod outages;
mod shooter;
mod shots;
mod summary;

pub(crate) use corrections::CorrectionLog;
pub(crate) use cover::CoverLog;
pub(crate) use outages::OutageLog;
pub use shooter::ShooterLog;
pub(crate) use shots::ShotLog;
pub use summary::{
    Bandwidth, Corrections, Cover, Hits, LagBand, Outages, Percentiles, Samples, Setup, Shots,
    Summary, Timing,
};

/// The value that a `share` of `sorted` is at or below, or 0 if there are none.
fn percentile(sorted: &[f32], share: f64) -> f32 {
    let rank = (share * sorted.len() as f64).ceil() as usize;
    sorted.get(rank.saturating_sub(1)).copied().unwrap_or(0.0)
}

fn sorted(samples: &[f32]) -> Vec<f32> {
    let mut sorted = samples.to_vec();
    sorted.sort_unstable_by(f32::total_cmp);
    sorted
}
