//! Rays and sweeps against a level, beside Parry.

pub mod parry;
mod tally;
mod workloads;

use std::hint::black_box;

use fairshot::level::Level;

use self::parry::ParryLevel;
use self::tally::{Stop, Tally};
use self::workloads::Query;
pub use self::workloads::{RAY, WORKLOADS, Workload, heading};
use crate::harness::{Contender, Outcome, race};

/// Enough different queries that the branch predictor cannot learn them.
const QUERIES: usize = 16_384;

/// Queries timed together: thousands of times the cost of reading the clock.
const BATCH: usize = 256;

impl Workload {
    pub fn run(&self, level: &Level, scene: &str) -> Result<Outcome, String> {
        let queries = self.queries(level, QUERIES);
        let peers = ParryLevel::set_ups(level, self.layers);
        let (ours_shape, peer_shape) = (self.shape(), parry::shape(self.radius, self.height));
        let peer_queries: Vec<_> = queries.iter().map(parry::motion).collect();
        let ours = |query: &Query| level.sweep(ours_shape, query.from, query.delta, self.layers);

        let mut contenders = vec![contender(&queries, ours)];
        for peer in &peers {
            contenders.push(contender(&peer_queries, |motion| peer.cast(&peer_shape, motion)));
        }
        let times = race(QUERIES / BATCH, &mut contenders);
        let (peer, peer_time) = (peers.iter().zip(&times[1..]).min_by_key(|(_, time)| **time))
            .ok_or_else(|| format!("nothing in {scene} can stop a {}", self.name))?;

        let mut tally = Tally::default();
        for (query, motion) in queries.iter().zip(&peer_queries) {
            let length = query.delta.length();
            let stop = |hit: Option<f32>| Stop {
                hit: hit.is_some(),
                distance: hit.unwrap_or(1.0) * length,
            };
            tally.add(
                &stop(ours(query).map(|hit| hit.fraction)),
                &stop(peer.cast(&peer_shape, motion).map(|(fraction, _)| fraction)),
                |distance| peer.clearance(&peer_shape, motion.point_at(distance / length)),
            );
        }
        Ok(Outcome {
            name: self.name.to_owned(),
            work: format!("{}, in {scene}", self.about),
            ours_ns: times[0].as_nanos() as f64 / QUERIES as f64,
            peer_ns: peer_time.as_nanos() as f64 / QUERIES as f64,
            peer: peer.name.to_owned(),
            evidence: tally.to_string(),
            same_work: tally.shows_same_work(),
        })
    }
}

fn contender<'a, Q, A>(queries: &'a [Q], answer: impl Fn(&Q) -> A + 'a) -> Contender<'a> {
    Box::new(move |batch| {
        for query in &queries[batch * BATCH..][..BATCH] {
            black_box(answer(black_box(query)));
        }
    })
}
