//! Characters, crates and cars in one jam, beside Rapier: what a rollback costs, and where it errs.

pub mod causes;
mod client;
mod load;
mod ours;
mod rapier;
mod scene;
mod script;
mod server;
mod timing;

use std::error::Error;

use self::load::Load;
use self::ours::Ours;
use self::rapier::{Rapier, SetUp};
use self::scene::{Build, CARS, CRATES, Motion, Scene, shots};
pub use self::timing::{WORKLOADS, time};
use crate::game::PLAYERS;

/// Ticks before anything is measured, by when everyone has arrived and jammed.
const GATHERING: usize = 256;

/// The restore points that follow, and the ticks from each to the next.
const POINTS: usize = 32;
const SPACING: usize = 8;

/// The brawl in one engine.
trait Engine {
    /// The whole world, as far as a tick changes it.
    type Saved;

    /// Steers the characters to the centre and the cars round their lane, fires, and runs a tick.
    fn tick(&mut self);

    /// By each body's number in the scene.
    fn motions(&self) -> Vec<Motion>;

    fn awake(&self) -> usize;

    /// How many the last tick swept, and how many of those ended.
    fn projectiles(&self) -> [usize; 2];

    fn save(&self) -> Self::Saved;

    fn save_over(&self, saved: &mut Self::Saved);

    fn restore(&mut self, saved: &Self::Saved);

    /// Restores only what a network snapshot carries.
    fn restore_snapshot(&mut self, saved: &Self::Saved);

    /// A new world, which has only a network snapshot to go on.
    fn joining(&self, saved: &Self::Saved) -> Self;

    /// A new world, into which the bodies of a snapshot are put one by one.
    fn rebuilt(&self, saved: &Self::Saved, build: Build) -> Self;

    fn run(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.tick());
    }
}

/// An engine that has run through the jam once, unbroken.
struct Jam<E: Engine> {
    engine: E,
    points: Vec<E::Saved>,
    /// The bodies at each tick from the first restore point on.
    truth: Vec<Vec<Motion>>,
    load: Load,
}

impl<E: Engine> Jam<E> {
    fn new(mut engine: E) -> Self {
        engine.run(GATHERING);
        let (mut points, mut truth, mut loads) = (Vec::new(), Vec::new(), Vec::new());
        for tick in 0..POINTS * SPACING + causes::REPLAY {
            if tick % SPACING == 0 && points.len() < POINTS {
                points.push(engine.save());
                loads.push(Load::of(&engine));
            }
            truth.push(engine.motions());
            engine.tick();
        }
        Self { engine, points, truth, load: Load::median(&loads) }
    }
}

fn our_jam(scene: Scene) -> Result<Jam<Ours>, Box<dyn Error>> {
    Ok(Jam::new(Ours::new(scene)?))
}

fn rapier_jam(set_up: SetUp) -> Jam<Rapier> {
    Jam::new(Rapier::new(set_up, &set_up.scene.starts(), Build::Plain))
}

fn description() -> String {
    let projectiles = shots::IN_FLIGHT;
    format!(
        "{PLAYERS} characters, {CRATES} crates and {CARS} cars in a jam, with {projectiles} projectiles"
    )
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f32::total_cmp);
    values[values.len() / 2]
}

/// These are tests, so that the allocator which counts is not the one that is timed.
#[cfg(test)]
mod tests {
    use allocation_counter::measure;

    use super::*;

    fn bytes_held<T>(make: impl FnOnce() -> T) -> i64 {
        let mut made = None;
        measure(|| made = Some(make())).bytes_current
    }

    #[test]
    fn saved_state_is_a_tenth_the_size_of_a_saved_rapier_world_or_less() {
        let mut ours = Ours::new(Scene::BRAWL).unwrap();
        let mut peer = Rapier::new(SetUp::DEFAULT, &Scene::BRAWL.starts(), Build::Plain);
        ours.run(GATHERING + POINTS * SPACING / 2);
        peer.run(GATHERING + POINTS * SPACING / 2);
        let (state, world) = (bytes_held(|| ours.save()), bytes_held(|| peer.save()));
        let history = bytes_held(|| ours.history.clone());
        println!("a state holds {state} bytes and its history {history}; Rapier's holds {world}");
        assert!(0 < state && 10 * state <= world);
        assert!(state < history && history < 2_000_000);
    }

    #[test]
    fn warm_tick_and_rollback_of_the_brawl_allocate_nothing() {
        let Jam { mut engine, points, .. } = our_jam(Scene::BRAWL).unwrap();
        let allocations = measure(|| {
            for saved in &points {
                engine.restore(saved);
                engine.run(causes::REPLAY);
            }
        });
        assert_eq!(allocations.count_total, 0);
    }
}
