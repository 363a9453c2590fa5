//! The cost of a tick, of saving and restoring, and of a rollback.

use std::error::Error;
use std::hint::black_box;

use super::{Engine, Jam, POINTS, SOLVER_ITERATIONS, SPACING, description, our_jam, rapier_jam};
use crate::harness::{Contender, Outcome, race};

pub const WORKLOADS: [(&str, Job); 4] = [
    ("brawl_tick", Job::Tick),
    ("rollback_10", Job::Rollback { ticks: 10, points: 8 }),
    ("rollback_60", Job::Rollback { ticks: 60, points: 4 }),
    ("save_restore", Job::SaveRestore),
];

#[derive(Clone, Copy)]
pub enum Job {
    Tick,
    Rollback { ticks: usize, points: usize },
    SaveRestore,
}

impl Job {
    /// How many parts it has, and how many times they do what is reported. No part is longer
    /// than a tick and a restore, so that few are interrupted.
    fn size(self) -> (usize, usize) {
        match self {
            Self::Tick => (POINTS * SPACING, POINTS * SPACING),
            Self::Rollback { ticks, points } => (points * ticks, points),
            Self::SaveRestore => (16, 16),
        }
    }

    fn describe(self) -> String {
        match self {
            Self::Tick => "a tick".to_owned(),
            Self::Rollback { ticks, .. } => format!("a full restore and {ticks} ticks"),
            Self::SaveRestore => "a full save and restore".to_owned(),
        }
    }

    pub(super) fn contender<E: Engine>(self, jam: &mut Jam<E>) -> Contender<'_> {
        let Jam { engine, points: saved, .. } = jam;
        engine.restore(&saved[POINTS / 2]);
        let mut spare = engine.save();
        Box::new(move |part| match self {
            Self::Tick => {
                // Each round runs the same ticks. One restore is about a thousandth of their time.
                if part == 0 {
                    engine.restore(&saved[0]);
                }
                engine.tick();
            }
            Self::Rollback { ticks, points } => {
                if part % ticks == 0 {
                    engine.restore(&saved[part / ticks * POINTS / points]);
                }
                engine.tick();
            }
            Self::SaveRestore => {
                engine.save_over(black_box(&mut spare));
                engine.restore(black_box(&spare));
            }
        })
    }

    /// Each contender's time for one of what is reported, in nanoseconds.
    pub(super) fn race(self, contenders: &mut [Contender]) -> Vec<f64> {
        let (parts, repeats) = self.size();
        let times = race(parts, contenders);
        times.iter().map(|time| time.as_nanos() as f64 / repeats as f64).collect()
    }
}

/// Times the [`WORKLOADS`] that are wanted.
pub fn time(wants: impl Fn(&str) -> bool) -> Result<Vec<Outcome>, Box<dyn Error>> {
    let wanted: Vec<_> = WORKLOADS.into_iter().filter(|(name, _)| wants(name)).collect();
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let (mut ours, mut peers) = (our_jam()?, SOLVER_ITERATIONS.map(rapier_jam));
    let outcome = |(name, job): (&str, Job)| {
        eprintln!("timing {name}");
        let mut contenders = vec![job.contender(&mut ours)];
        contenders.extend(peers.iter_mut().map(|peer| job.contender(peer)));
        let times = job.race(&mut contenders);
        drop(contenders);

        let rank =
            |peer: &usize| (!ours.load.is_fair_to(&peers[*peer].load), times[peer + 1] as u64);
        let best = (0..peers.len()).min_by_key(rank).unwrap_or_default();
        let (peer, by_default) = (&peers[best], &peers[0]);
        Outcome {
            name: name.to_owned(),
            work: format!("{} of {}", job.describe(), description()),
            ours_ns: times[0],
            peer_ns: times[best + 1],
            peer: format!(
                "Rapier dynamic capsules, solver iterations {}",
                peer.engine.iterations()
            ),
            evidence: format!(
                "Here: {}. In Rapier: {}. With its default solver iterations, Rapier takes \
                 {:.0} µs, and {}.",
                ours.load,
                peer.load,
                times[1] / 1e3,
                by_default.load
            ),
            same_work: ours.load.is_fair_to(&peer.load),
        }
    };
    Ok(wanted.into_iter().map(outcome).collect())
}
