//! A tick of characters who all press to one point of a level, beside Rapier.

pub mod growth;
mod jam;
mod rapier;
mod site;

use std::error::Error;
use std::sync::Arc;

use fairshot::level::Level;
use fairshot::math::{Position, Vec3};
use fairshot::world::Settings;

use self::jam::Jam;
use self::rapier::{RapierCrowd, SetUp};
use self::site::Site;
use crate::game::{Game, PLAYERS, feet};
use crate::harness::{Contender, Outcome, race};

/// Ticks before timing starts, by when everyone has arrived and jammed.
const GATHERING: usize = 256;

/// Ticks timed together. The jam goes on from one round to the next, in both engines.
const BATCH: usize = 32;

/// Characters on a level, in one engine.
trait Crowd {
    /// Steers everyone to the centre, and runs a tick.
    fn tick(&mut self);

    /// Everyone's feet, from the centre.
    fn places(&self) -> Vec<Vec3>;
}

struct Ours {
    game: Game,
    centre: Position,
}

impl Crowd for Ours {
    fn tick(&mut self) {
        self.game.steer(|feet| Some((self.centre - feet).flat()));
        self.game.step();
    }

    fn places(&self) -> Vec<Vec3> {
        feet(&self.game.state).map(|(_, feet)| feet - self.centre).collect()
    }
}

pub fn run(level: &Arc<Level>, scene: &str) -> Result<Outcome, Box<dyn Error>> {
    let sites = Site::find(level);
    if sites.is_empty() {
        return Err(format!("no spawn of {scene} has room for {PLAYERS} characters").into());
    }
    let mut ours = Vec::new();
    for Site { centre, starts } in &sites {
        ours.push(Ours { game: Game::new(level, Settings::default(), starts)?, centre: *centre });
    }
    let set_ups = SetUp::all(level);
    let crowds = |set_up| sites.iter().map(|site| RapierCrowd::new(set_up, site)).collect();
    let mut peers: Vec<Vec<RapierCrowd>> = set_ups.iter().map(crowds).collect();

    let mut contenders = vec![contender(&mut ours)];
    contenders.extend(peers.iter_mut().map(|crowds| contender(crowds)));
    let times = race(sites.len(), &mut contenders);
    drop(contenders);

    let jam = Jam::of(ours.iter().map(Crowd::places));
    let jams = peers.iter().map(|crowds| Jam::of(crowds.iter().map(Crowd::places)));
    let ((set_up, peer_jam), peer_time) = (set_ups.iter().zip(jams).zip(&times[1..]))
        .min_by_key(|((_, peer_jam), time)| (!peer_jam.is_like(&jam), **time))
        .ok_or_else(|| format!("{scene} has nothing to stand on"))?;

    let ticks = (sites.len() * BATCH) as f64;
    let by_default =
        set_ups.iter().zip(&times[1..]).filter(|(set_up, _)| set_up.has_default_solver());
    let by_default = by_default.map(|(_, time)| *time).min().unwrap_or_default();
    Ok(Outcome {
        name: "crowd_tick".to_owned(),
        work: format!(
            "a tick of {PLAYERS} characters jammed at one point, at each of {} spawns of {scene}",
            sites.len()
        ),
        ours_ns: times[0].as_nanos() as f64 / ticks,
        peer_ns: peer_time.as_nanos() as f64 / ticks,
        peer: set_up.name.clone(),
        evidence: format!(
            "Here: {jam}. In Rapier: {peer_jam}. \
             With its default solver iterations, Rapier takes {:.0} µs.",
            by_default.as_secs_f64() * 1e6 / ticks
        ),
        same_work: peer_jam.is_like(&jam),
    })
}

/// Lets each crowd jam, and then makes it one part of the job.
fn contender(crowds: &mut [impl Crowd]) -> Contender<'_> {
    crowds.iter_mut().for_each(|crowd| (0..GATHERING).for_each(|_| crowd.tick()));
    Box::new(|site| (0..BATCH).for_each(|_| crowds[site].tick()))
}
