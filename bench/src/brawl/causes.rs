//! Why rollback fails on a general engine: each cause reproduced on Rapier, and tried on Fairshot.

use std::error::Error;
use std::hint::black_box;

use serde_json::{Value, json};

use super::load::Load;
use super::rapier::SetUp;
use super::scene::{Build, Motion, Scene};
use super::timing::Job;
use super::{Engine, Jam, POINTS, SPACING, description, median, our_jam, rapier_jam};
use crate::harness::race;
use crate::report::time;

/// Ticks replayed from each restore point: a round trip of 156 ms.
pub(super) const REPLAY: usize = 10;

/// A way to go back to a restore point, and what the replay is compared with.
#[derive(Clone, Copy)]
enum Trial {
    /// A new world, beside one that is built plainly. Neither has a past, so only the build differs.
    Against(Build),
    /// A new world, beside the unbroken run.
    Rebuilt,
    /// A snapshot put into a world that has run ahead, beside the unbroken run.
    Snapshot,
    /// The whole world put back after running ahead, beside the unbroken run.
    Whole,
}

const TRIALS: [(&str, &str, Trial); 6] = [
    ("same_order", "Built twice in one order", Trial::Against(Build::Plain)),
    ("order", "Built in another order", Trial::Against(Build::Shuffled)),
    ("rounding", "Rounded to the wire's grid", Trial::Against(Build::Rounded)),
    ("rebuilt", "Rebuilt from a snapshot", Trial::Rebuilt),
    ("stale_contacts", "Snapshot put in after running ahead", Trial::Snapshot),
    ("whole_world", "Whole world put back after running ahead", Trial::Whole),
];

/// How far the worst body is from where it should be, in metres, over the restore points.
struct Errors {
    median: f32,
    worst: f32,
    /// The replays in which every pose and velocity was right.
    exact: usize,
}

impl Errors {
    fn of<E: Engine>(trial: Trial, jam: &mut Jam<E>) -> Self {
        let replays: Vec<_> = (0..POINTS).map(|point| trial.replay(jam, point)).collect();
        let worst_bodies = replays.iter().map(|[expected, found]| {
            let pairs = expected.iter().zip(found);
            pairs.map(|(one, other)| (one.place - other.place).length()).fold(0.0, f32::max)
        });
        Self {
            median: median(worst_bodies.clone()),
            worst: worst_bodies.fold(0.0, f32::max),
            exact: replays.iter().filter(|[expected, found]| expected == found).count(),
        }
    }

    fn cells(&self) -> String {
        let (median, worst) = (self.median * 100.0, self.worst * 100.0);
        format!("{median:>6.2} cm {worst:>6.2} cm {:>3}/{POINTS}", self.exact)
    }

    fn json(&self) -> Value {
        json!({ "median_m": self.median, "worst_m": self.worst, "exact": self.exact })
    }
}

impl Trial {
    /// The bodies as they should be after a replay, and as they are.
    fn replay<E: Engine>(self, jam: &mut Jam<E>, point: usize) -> [Vec<Motion>; 2] {
        let (engine, saved) = (&mut jam.engine, &jam.points[point]);
        let truth = jam.truth[point * SPACING + REPLAY].clone();
        let replayed = |engine: &mut E| {
            engine.run(REPLAY);
            engine.motions()
        };
        let mut rolled_back = |restore: fn(&mut E, &E::Saved)| {
            engine.restore(saved);
            engine.run(REPLAY);
            restore(engine, saved);
            replayed(engine)
        };
        match self {
            Self::Snapshot => [truth, rolled_back(E::restore_snapshot)],
            Self::Whole => [truth, rolled_back(E::restore)],
            Self::Rebuilt => [truth, replayed(&mut engine.joining(saved))],
            Self::Against(build) => {
                [Build::Plain, build].map(|build| replayed(&mut engine.rebuilt(saved, build)))
            }
        }
    }
}

pub struct Causes {
    /// For each of [`TRIALS`]: ours, and Rapier's.
    errors: [[Errors; 2]; TRIALS.len()],
    loads: [Load; 2],
    save_restore_ns: [f64; 2],
    /// For Rapier to build a new world, its tree and its contacts.
    rebuild_ns: f64,
}

impl Causes {
    pub fn measure() -> Result<Self, Box<dyn Error>> {
        let (mut ours, mut peer) = (our_jam(Scene::BRAWL)?, rapier_jam(SetUp::DEFAULT));
        let errors =
            TRIALS.map(|(.., trial)| [Errors::of(trial, &mut ours), Errors::of(trial, &mut peer)]);

        let job = Job::SaveRestore;
        let times = job.race(&mut [job.contender(&mut ours), job.contender(&mut peer)]);
        let rebuild = |_| {
            black_box(peer.engine.joining(&peer.points[POINTS / 2])).find_contacts();
        };
        Ok(Self {
            errors,
            loads: [ours.load, peer.load],
            save_restore_ns: [times[0], times[1]],
            rebuild_ns: race(1, &mut [Box::new(rebuild)])[0].as_nanos() as f64,
        })
    }

    /// Fails unless Fairshot was always exact, and Rapier was wherever it promises to be.
    pub fn check(&self) -> Result<(), String> {
        for ((name, _, trial), [ours, peer]) in TRIALS.iter().zip(&self.errors) {
            if ours.exact < POINTS {
                return Err(format!("Fairshot did not replay exactly in {name}"));
            }
            if matches!(trial, Trial::Whole | Trial::Against(Build::Plain)) && peer.exact < POINTS {
                return Err(format!(
                    "Rapier is set up wrongly: it did not replay exactly in {name}"
                ));
            }
        }
        let same_work = self.loads[0].is_fair_to(&self.loads[1]);
        same_work.then_some(()).ok_or("the evidence does not show the same work".to_owned())
    }

    pub fn table(&self) -> String {
        let row = |what: &str, ours: &str, peer: &str| format!("{what:40}  {ours:>26}  {peer:>26}");
        let heading = format!("{:>9} {:>9} {:>6}", "median", "worst", "exact");
        let mut lines = vec![
            row("", "Fairshot", "Rapier"),
            row(&format!("Worst body's error after {REPLAY} ticks"), &heading, &heading),
        ];
        for ((_, what, _), [ours, peer]) in TRIALS.iter().zip(&self.errors) {
            lines.push(row(what, &ours.cells(), &peer.cells()));
        }
        let [ours, peer] = self.save_restore_ns.map(time);
        lines.push(String::new());
        lines.push(row("Save and restore the whole world", &ours, &peer));
        lines.push(row("Build a world, its tree and contacts", "", &time(self.rebuild_ns)));
        lines.push(format!("\n{}\n  {}", description(), self.evidence()));
        lines.join("\n")
    }

    pub fn json(&self) -> String {
        let entry = |((name, ..), [ours, peer]): (&(&str, _, _), &[Errors; 2])| {
            (name.to_string(), json!({ "ours": ours.json(), "peer": peer.json() }))
        };
        let all = json!({
            "work": description(),
            "evidence": self.evidence(),
            "restore_points": POINTS,
            "replayed_ticks": REPLAY,
            "errors": TRIALS.iter().zip(&self.errors).map(entry).collect::<Value>(),
            "save_restore": { "ours_ns": self.save_restore_ns[0], "peer_ns": self.save_restore_ns[1] },
            "peer_rebuild_ns": self.rebuild_ns,
        });
        format!("{all:#}")
    }

    fn evidence(&self) -> String {
        format!("Here: {}. In Rapier: {}.", self.loads[0], self.loads[1])
    }
}
