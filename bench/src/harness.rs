//! Times contenders on the same work.

use std::sync::OnceLock;
use std::time::Duration;
#[cfg(not(unix))]
use std::time::Instant as Clock;

/// It stands still while another process has the core. Elsewhere it is too coarse.
#[cfg(unix)]
use cpu_time::ThreadTime as Clock;

/// Times that each contender does the whole job. Its first, with cold caches, is rarely its best.
pub const DEFAULT_ROUNDS: u16 = 9;

/// What the command line asked for in its place.
pub static ROUNDS: OnceLock<u16> = OnceLock::new();

fn rounds() -> usize {
    (*ROUNDS.get().unwrap_or(&DEFAULT_ROUNDS)).into()
}

/// The rounds of a race in which one tick takes many milliseconds.
pub fn few_rounds() -> usize {
    rounds().div_ceil(3)
}

/// Does one numbered part of a job.
pub type Contender<'a> = Box<dyn FnMut(usize) + 'a>;

/// One workload's result.
#[derive(Clone)]
pub struct Outcome {
    pub name: String,
    /// What was done, and where.
    pub work: String,
    /// For one query or tick.
    pub ours_ns: f64,
    pub peer_ns: f64,
    /// The fastest set-up of the peer.
    pub peer: String,
    /// What shows whether both did the same work.
    pub evidence: String,
    pub same_work: bool,
}

/// How long each contender takes over parts `0..parts` of a job.
///
/// They take turns at the whole job, so that all meet the same machine. Each part counts at its
/// best over the rounds, so that being interrupted spoils one sample of one part.
pub fn race(parts: usize, contenders: &mut [Contender]) -> Vec<Duration> {
    best_times(rounds(), parts, contenders).iter().map(|parts| parts.iter().sum()).collect()
}

/// As [`race`], for each contender and each part.
pub fn best_times(rounds: usize, parts: usize, contenders: &mut [Contender]) -> Vec<Vec<Duration>> {
    let mut best = vec![vec![Duration::MAX; parts]; contenders.len()];
    for _ in 0..rounds {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            for (part, best) in best.iter_mut().enumerate() {
                let start = Clock::now();
                contender(part);
                *best = start.elapsed().min(*best);
            }
        }
    }
    best
}
