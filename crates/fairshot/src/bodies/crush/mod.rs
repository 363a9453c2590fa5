//! A crowd pressing on a heap of bodies.
//!
//! It has hundreds of contacts, never rests, and is held apart by force and not by weight. So it
//! has a solver of its own, which trades the last millimetre for speed: contacts are found and solved
//! four at a time, in a fixed number of passes, and characters push each other in the same passes.

mod blocks;
mod contacts;
mod dealing;
mod lanes;
mod masses;
mod members;
mod patches;
mod shoves;

use wide::f32x4;

use blocks::{Block, Facing};
use dealing::Dealer;
use lanes::{LANES, each_lane};
use masses::Mass;
use members::Members;
use patches::{Patches, Touch};
use shoves::{Shove, Shoves};

use super::solver::{Contact, Solver, grip};
use super::tolerance::CRUSH_PASSES;

/// All the crushes of a tick, with their scratch memory.
#[derive(Default)]
pub(super) struct Crush {
    members: Members,
    /// Pairs of the solver's bodies, which join each crush into one island.
    pub links: Vec<[usize; 2]>,
    blocks: Vec<Block>,
    /// For each solid, its index among the blocks.
    block_of: Vec<u32>,
    /// Blocks that are near each other, those of them that may touch, and blocks on floors.
    pairs: Vec<[u32; 2]>,
    facings: Vec<Facing>,
    floors: Vec<Facing>,
    shoves: Vec<Shove>,
    /// How many of the solver's first contacts and tyres belong to crushes.
    contacts: usize,
    tyres: usize,
    taken: Vec<Contact>,
    dealer: Dealer,
    masses: Vec<Mass>,
    dealt_patches: Vec<Patches>,
    dealt_shoves: Vec<Shoves>,
    least_gaps: Vec<f32x4>,
}

impl Crush {
    pub fn clear(&mut self) {
        self.links.clear();
        self.blocks.clear();
        self.pairs.clear();
        self.facings.clear();
        self.floors.clear();
        self.shoves.clear();
        self.least_gaps.clear();
    }

    /// Sets the velocities of all that is in a crush, and takes its contacts and tyres from `solver`.
    pub fn solve(&mut self, solver: &mut Solver) {
        if self.links.is_empty() {
            return;
        }
        self.masses.clear();
        self.masses.extend(solver.rigids.iter().map(Mass::of));
        self.deal_patches(solver);
        self.deal_shoves(solver);

        let Self { masses, dealt_patches: patches, dealt_shoves: shoves, .. } = self;
        for pass in &CRUSH_PASSES {
            for tyres in solver.tyres[..self.tyres].chunk_by_mut(|a, b| a.body == b.body) {
                let (mass, rigid) = (&mut masses[tyres[0].body], &mut solver.rigids[tyres[0].body]);
                rigid.velocity = mass.velocity();
                grip(tyres, rigid);
                *mass = Mass::of(rigid);
            }
            patches.iter_mut().for_each(|it| it.solve(masses, pass));
            shoves.iter_mut().for_each(|it| it.solve(masses, pass));
        }
        for &[_, body] in &self.links {
            solver.rigids[body].velocity = masses[body].velocity();
        }
        solver.tyres.drain(..self.tyres);
    }

    /// The least gap of each contact of a body.
    pub fn gaps(&self) -> impl Iterator<Item = f32> {
        let with_bodies = self.shoves.iter().filter(|shove| shove.is_with_body);
        self.least_gaps.iter().flat_map(|gaps| gaps.to_array()).chain(with_bodies.map(|it| it.gap))
    }

    /// Floors and walls come last, so that they have the last word.
    fn deal_patches(&mut self, solver: &mut Solver) {
        let Self {
            blocks, facings, floors, taken, dealer, masses, dealt_patches, least_gaps, ..
        } = self;
        // An impact that bounces is left to the exact solver, which runs afterwards.
        taken.clear();
        taken.extend(solver.contacts.extract_if(..self.contacts, |it| !it.may_bounce()));
        dealt_patches.clear();
        let mut add = |touch: Touch| {
            least_gaps.push(touch.least_gap());
            dealt_patches.push(Patches::new(&touch, masses, solver.dt));
        };

        let bodies = facings
            .iter()
            .map(|it| [blocks[it.blocks[0] as usize].rigid, blocks[it.blocks[1] as usize].rigid]);
        for hand in dealer.deal(&solver.rigids, bodies) {
            add(blocks::touch(
                blocks,
                each_lane(|lane| facings.get(hand[lane] as usize)),
                &facings[0],
            ));
        }
        for hand in
            dealer.deal(&solver.rigids, taken.iter().map(|it| it.bodies.map(|it| it as u32)))
        {
            add(Touch::of(each_lane(|lane| taken.get(hand[lane] as usize))));
        }
        for floors in floors.chunks(LANES) {
            add(blocks::touch(blocks, each_lane(|lane| floors.get(lane)), &floors[0]));
        }
    }

    fn deal_shoves(&mut self, solver: &Solver) {
        let Self { shoves, dealer, masses, dealt_shoves, .. } = self;
        dealt_shoves.clear();
        for hand in dealer.deal(&solver.rigids, shoves.iter().map(|it| it.bodies)) {
            let four = each_lane(|lane| shoves.get(hand[lane] as usize).unwrap_or(&Shove::NONE));
            dealt_shoves.push(Shoves::new(four, masses, solver.dt));
        }
    }
}
