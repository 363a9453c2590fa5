//! The cost of a tick, of saving and restoring, and of a rollback.

use std::error::Error;
use std::hint::black_box;
use std::time::Duration;

use super::ours::Ours;
use super::rapier::{Rapier, SOLVER_ITERATIONS, SetUp};
use super::scene::{MOST_ARENAS, Scene};
use super::{
    Engine, GATHERING, Jam, POINTS, SPACING, client, description, our_jam, rapier_jam, server,
};
use crate::harness::{Contender, Outcome, best_times, few_rounds, race};

type Run = fn(&mut Jams) -> Result<Outcome, Box<dyn Error>>;

pub const WORKLOADS: [(&str, Run); 9] = [
    ("tick", |jams| Ok(jams.race(Job::Tick))),
    ("rollback_10", |jams| Ok(jams.race(Job::Rollback { ticks: 10, points: 8 }))),
    ("rollback_60", |jams| Ok(jams.race(Job::Rollback { ticks: 60, points: 4 }))),
    ("save_restore", |jams| Ok(jams.race(Job::SaveRestore))),
    ("tick_controller", Jams::beside_controller),
    ("tick_10x", Jams::ten_arenas),
    ("server_tick", Jams::server),
    ("client_10x", |_| client_in_ten_arenas()),
    ("triangles_10x", Jams::finer_mesh),
];

/// The sides of the squares of two meshes of the level, in metres. One has ten times the triangles.
const MESHES: [f32; 2] = [2.0, 0.49];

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

/// The brawl in Fairshot, and in Rapier with each number of solver iterations.
pub struct Jams {
    ours: Jam<Ours>,
    peers: [Jam<Rapier>; SOLVER_ITERATIONS.len()],
}

/// Times the [`WORKLOADS`] that are wanted.
pub fn time(wants: impl Fn(&str) -> bool) -> Result<Vec<Outcome>, Box<dyn Error>> {
    let wanted: Vec<_> = WORKLOADS.into_iter().filter(|(name, _)| wants(name)).collect();
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let peers =
        SOLVER_ITERATIONS.map(|iterations| rapier_jam(SetUp { iterations, ..SetUp::DEFAULT }));
    let mut jams = Jams { ours: our_jam(Scene::BRAWL)?, peers };
    let outcome = |(name, run): (&str, Run)| {
        eprintln!("timing {name}");
        Ok(Outcome { name: name.to_owned(), ..run(&mut jams)? })
    };
    wanted.into_iter().map(outcome).collect()
}

impl Jams {
    /// The peer with the fewest iterations that still hold the jam apart, which is the fastest.
    fn fastest_peer(&self) -> usize {
        self.peers.iter().rposition(|peer| self.ours.load.is_fair_to(&peer.load)).unwrap_or(0)
    }

    fn race(&mut self, job: Job) -> Outcome {
        let fastest = self.fastest_peer();
        let mut contenders = vec![job.contender(&mut self.ours)];
        let peers = self.peers.iter_mut().enumerate().filter(|(at, _)| [0, fastest].contains(at));
        contenders.extend(peers.map(|(_, peer)| job.contender(peer)));
        let times = job.race(&mut contenders);
        drop(contenders);

        let best = [times[0], times[times.len() - 1]];
        let mut outcome = beside_peer(job.describe(), best, &self.ours, &self.peers[fastest]);
        outcome.evidence += &format!(
            " With its default solver iterations, Rapier takes {:.0} µs, and {}.",
            times[1] / 1e3,
            self.peers[0].load
        );
        outcome
    }

    fn beside_controller(&mut self) -> Result<Outcome, Box<dyn Error>> {
        let set_up = self.peers[self.fastest_peer()].engine.set_up;
        let mut peer = rapier_jam(SetUp { controller: true, ..set_up });
        let times = race_ticks(&mut self.ours, &mut peer);
        // Nothing can push a controller's character, so that jam is not held to the same measures.
        let same_work = self.ours.load.is_busy() && peer.load.has_projectiles();
        Ok(Outcome { same_work, ..beside_peer(Job::Tick.describe(), times, &self.ours, &peer) })
    }

    fn ten_arenas(&mut self) -> Result<Outcome, Box<dyn Error>> {
        let scene = Scene { arenas: MOST_ARENAS, mesh: None };
        let set_up = self.peers[self.fastest_peer()].engine.set_up;
        let (mut ours, mut peer) = (our_jam(scene)?, rapier_jam(SetUp { scene, ..set_up }));
        let times = race_ticks(&mut ours, &mut peer);
        Ok(beside_peer(format!("a tick of {MOST_ARENAS} arenas, each"), times, &ours, &peer))
    }

    fn server(&mut self) -> Result<Outcome, Box<dyn Error>> {
        let mut recording = server::Recording::play()?;
        let fastest = self.fastest_peer();
        let peer = &mut self.peers[fastest];
        // The server cannot be put back, so each round runs it from the start of the match.
        let (gathering, ticks) = (server::TICKS - POINTS * SPACING, POINTS * SPACING);
        let mut tick = Job::Tick.contender(peer);
        let late_tick =
            Box::new(move |part: usize| part.checked_sub(gathering).map_or((), &mut tick));
        let best = best_times(
            few_rounds(),
            server::TICKS,
            &mut [Box::new(|tick| recording.replay(tick)), late_tick],
        );
        let [ours_ns, peer_ns] = [0, 1].map(|at| mean_ns(&best[at][gathering..], ticks));
        Ok(Outcome {
            name: String::new(),
            work: format!(
                "a server's whole tick, with packets read, history, and a snapshot for each client \
                 on every second tick, beside Rapier's bare tick, of {}",
                description()
            ),
            ours_ns,
            peer_ns,
            peer: peer.engine.set_up.name(),
            evidence: format!("Here: {recording}. In Rapier: {}.", peer.load),
            same_work: recording.is_full() && peer.load.is_busy(),
        })
    }

    fn finer_mesh(&mut self) -> Result<Outcome, Box<dyn Error>> {
        let [coarse, fine] = MESHES.map(|cell| our_jam(Scene { arenas: 1, mesh: Some(cell) }));
        let (mut coarse, mut fine) = (coarse?, fine?);
        let [ours_ns, peer_ns] = race_ticks(&mut fine, &mut coarse);
        let [few, many] = [&coarse, &fine].map(|jam| jam.engine.triangles());
        Ok(Outcome {
            name: String::new(),
            work: format!("a tick of {}, on a mesh of {many} triangles", description()),
            ours_ns,
            peer_ns,
            peer: format!("Fairshot on {few} triangles"),
            evidence: format!("On the fine mesh: {}. On the coarse: {}.", fine.load, coarse.load),
            same_work: many >= 10 * few && fine.load.is_busy() && coarse.load.is_busy(),
        })
    }
}

fn client_in_ten_arenas() -> Result<Outcome, Box<dyn Error>> {
    let [many, one] =
        [MOST_ARENAS, 1].map(|arenas| client::Recording::play(Scene { arenas, mesh: None }));
    let (mut many, mut one) = (many?, one?);
    let best = best_times(
        few_rounds(),
        server::TICKS,
        &mut [
            Box::new(|tick| _ = black_box(many.replay(tick))),
            Box::new(|tick| _ = black_box(one.replay(tick))),
        ],
    );
    let [ours_ns, peer_ns] = [0, 1].map(|at| mean_ns(&best[at][GATHERING..], POINTS * SPACING));
    Ok(Outcome {
        name: String::new(),
        work: format!("a client's whole frame in one of {MOST_ARENAS} arenas, with its rollbacks"),
        ours_ns,
        peer_ns,
        peer: "Fairshot in one arena".to_owned(),
        evidence: format!("Among ten arenas, {many}. In one, {one}."),
        same_work: many.is_full() && one.is_full(),
    })
}

fn mean_ns(times: &[Duration], count: usize) -> f64 {
    times.iter().sum::<Duration>().as_nanos() as f64 / count as f64
}

fn race_ticks(one: &mut Jam<impl Engine>, other: &mut Jam<impl Engine>) -> [f64; 2] {
    let (ticks, job) = (POINTS * SPACING, Job::Tick);
    let best = best_times(few_rounds(), ticks, &mut [job.contender(one), job.contender(other)]);
    [0, 1].map(|at| mean_ns(&best[at], ticks))
}

fn beside_peer(what: String, times: [f64; 2], ours: &Jam<Ours>, peer: &Jam<Rapier>) -> Outcome {
    Outcome {
        name: String::new(),
        work: format!("{what} of {}", description()),
        ours_ns: times[0],
        peer_ns: times[1],
        peer: peer.engine.set_up.name(),
        evidence: format!("Here: {}. In Rapier: {}.", ours.load, peer.load),
        same_work: ours.load.is_fair_to(&peer.load),
    }
}
