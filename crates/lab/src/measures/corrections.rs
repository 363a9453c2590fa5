use fairshot::client::{Blame, Correction, Tier};

use super::{Corrections, Percentiles};

#[derive(Default)]
pub(crate) struct CorrectionLog {
    counts: Corrections,
    pub distances: Vec<f32>,
}

impl CorrectionLog {
    pub fn add(&mut self, correction: &Correction) {
        let counts = &mut self.counts;
        counts.rollbacks += u64::from(correction.replayed > 0);
        *match correction.tier {
            Tier::None => &mut counts.none,
            Tier::Small => &mut counts.small,
            Tier::Medium => &mut counts.medium,
            Tier::Warp => &mut counts.warps,
            _ => &mut counts.hard,
        } += 1;
        if correction.tier != Tier::Warp {
            self.distances.push(correction.distance);
        }
        if let Some(blame) = correction.blame {
            *counts.causes.entry(name(blame).to_owned()).or_default() += 1;
        }
    }

    pub fn summarise(&self) -> Corrections {
        let Percentiles { p99, max, .. } = Percentiles::of(&self.distances);
        let total: f64 = self.distances.iter().copied().map(f64::from).sum();
        let mean_m = total.abs() / self.distances.len().max(1) as f64;
        Corrections { mean_m, p99_m: p99, max_m: max, ..self.counts.clone() }
    }
}

fn name(blame: Blame) -> &'static str {
    match blame {
        Blame::LateInput => "late_input",
        Blame::UnknownEntity => "unknown_entity",
        Blame::RemoteInput => "remote_input",
        Blame::NonDeterminism => "non_determinism",
        _ => "other",
    }
}
