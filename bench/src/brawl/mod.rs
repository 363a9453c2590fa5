//! Characters, crates and cars in one jam, beside Rapier: what a rollback costs, and where it errs.

pub mod causes;
mod load;
mod ours;
mod rapier;
mod scene;
mod timing;

use std::error::Error;

use self::load::Load;
use self::ours::Ours;
use self::rapier::{Rapier, SOLVER_ITERATIONS};
use self::scene::{Build, CARS, CRATES, Motion};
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

    /// Steers the characters to the centre and the cars round their lane, and runs a tick.
    fn tick(&mut self);

    /// By each body's number in the scene.
    fn motions(&self) -> Vec<Motion>;

    fn awake(&self) -> usize;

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
                loads.push(Load::of(&engine.motions(), engine.awake()));
            }
            truth.push(engine.motions());
            engine.tick();
        }
        Self { engine, points, truth, load: Load::median(&loads) }
    }
}

fn our_jam() -> Result<Jam<Ours>, Box<dyn Error>> {
    Ok(Jam::new(Ours::new()?))
}

fn rapier_jam(iterations: usize) -> Jam<Rapier> {
    Jam::new(Rapier::new(iterations, &scene::starts(), &Build::Plain.order()))
}

fn description() -> String {
    format!("{PLAYERS} characters, {CRATES} crates and {CARS} cars in a jam, with no projectiles")
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f32::total_cmp);
    values[values.len() / 2]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saved_bytes(mut engine: impl Engine) -> i64 {
        engine.run(GATHERING + POINTS * SPACING / 2);
        let mut saved = None;
        allocation_counter::measure(|| saved = Some(engine.save())).bytes_current
    }

    /// A test, so that the allocator which counts is not the one that is timed.
    #[test]
    fn saved_state_is_a_tenth_the_size_of_a_saved_rapier_world_or_less() {
        let ours = saved_bytes(Ours::new().unwrap());
        let order = Build::Plain.order();
        let peer = saved_bytes(Rapier::new(SOLVER_ITERATIONS[0], &scene::starts(), &order));
        println!("a saved world holds {ours} bytes here, and {peer} in Rapier");
        assert!(0 < ours && 10 * ours <= peer);
    }
}
