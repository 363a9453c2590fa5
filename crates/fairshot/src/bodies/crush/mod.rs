//! A crowd pressing on a heap of bodies.
//!
//! It has hundreds of contacts, never rests, and is held apart by force and not by weight. So it
//! has a solver of its own, which trades the last millimetre for speed: contacts are found and solved
//! eight at a time, in a fixed number of passes, and characters push each other in the same passes.

mod contacts;
mod dealing;
mod facing;
mod footings;
mod masses;
mod members;
mod patches;
mod shoves;

use dealing::Dealer;
use facing::Facing;
use footings::{Footing, Footings};
use masses::Mass;
use members::Members;
use patches::{Patches, Touch};
use shoves::{Shove, Shoves};

use super::block::Block;
use super::solver::{Contact, GROUND, Solver, grip};
use super::tolerance::CRUSH_PASSES;
use crate::math::lanes::{Job, LANES, Lanes, Scratch, each};

/// All the crushes of a tick, with their scratch memory.
#[derive(Default)]
pub(super) struct Crush {
    members: Members,
    /// Pairs of the solver's bodies, which join each crush into one island.
    pub links: Vec<[usize; 2]>,
    /// For each solid, its index among the blocks, if it is a slow one.
    block_of: Vec<u32>,
    /// Blocks that are near each other, those of them that may touch, and blocks on floors.
    pairs: Vec<[u32; 2]>,
    facings: Vec<Facing>,
    footings: Vec<Footing>,
    shoves: Vec<Shove>,
    /// How many of the solver's first contacts and tyres belong to crushes.
    contacts: usize,
    tyres: usize,
    taken: Vec<Contact>,
    dealer: Dealer,
    dealt_facings: Vec<Facing>,
    indices: Vec<u32>,
    dealt_indices: Vec<u32>,
    /// By the solver's bodies.
    masses: Vec<Mass>,
    hands: Scratch,
    least_gaps: Vec<[f32; LANES]>,
}

/// A crush's contacts, ready to be solved.
struct Hands<L> {
    patches: Vec<Patches<L>>,
    footings: Vec<Footings<L>>,
    shoves: Vec<Shoves<L>>,
}

impl<L> Default for Hands<L> {
    fn default() -> Self {
        Self { patches: Vec::new(), footings: Vec::new(), shoves: Vec::new() }
    }
}

struct Solving<'a> {
    crush: &'a mut Crush,
    blocks: &'a [Block],
    solver: &'a mut Solver,
}

impl Job for Solving<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { crush, blocks, solver } = self;
        let mut scratch = std::mem::take(&mut crush.hands);
        let hands: &mut Hands<L> = scratch.get();
        crush.find_facings::<L>(blocks);
        crush.deal_patches(&mut hands.patches, blocks, solver.dt);
        crush.deal_footings(&mut hands.footings, blocks, solver.dt);
        crush.deal_shoves(&mut hands.shoves, solver.dt);
        for pass in &CRUSH_PASSES {
            crush.grip(solver);
            for patches in &mut hands.patches {
                patches.solve(&mut crush.masses, pass);
            }
            for footings in &mut hands.footings {
                footings.solve(&mut crush.masses, pass);
            }
            for shoves in &mut hands.shoves {
                shoves.solve(&mut crush.masses, pass);
            }
        }
        crush.hands = scratch;
    }
}

impl Crush {
    pub fn clear(&mut self) {
        self.links.clear();
        self.pairs.clear();
        self.footings.clear();
        self.shoves.clear();
        self.least_gaps.clear();
    }

    /// Sets the velocities of all that is in a crush, and takes its contacts and tyres from `solver`.
    pub fn solve(&mut self, blocks: &[Block], solver: &mut Solver) {
        if self.links.is_empty() {
            return;
        }
        self.masses.clear();
        self.masses.extend(solver.rigids.iter().map(Mass::of));
        self.dealer.seat(solver.rigids.len().max(blocks.len()));
        // An impact that bounces is left to the exact solver, which runs afterwards.
        self.taken.clear();
        self.taken.extend(solver.contacts.extract_if(..self.contacts, |it| !it.may_bounce()));

        Solving { crush: self, blocks, solver }.run_widest();
        for &[_, body] in &self.links {
            solver.rigids[body].velocity = self.masses[body].velocity();
        }
        solver.tyres.drain(..self.tyres);
    }

    /// The least gap of each contact of a body.
    pub fn gaps(&self) -> impl Iterator<Item = f32> {
        let with_bodies = self.shoves.iter().filter(|shove| shove.is_with_body);
        self.least_gaps.as_flattened().iter().copied().chain(with_bodies.map(Shove::gap))
    }

    #[inline(always)]
    fn find_facings<L: Lanes>(&mut self, blocks: &[Block]) {
        self.pairs.resize(self.pairs.len().next_multiple_of(LANES), Block::SPARES);
        self.facings.resize(self.pairs.len(), Facing::NONE);
        let mut count = 0;
        for pairs in self.pairs.as_chunks().0 {
            count += facing::face::<L>(blocks, pairs, &mut self.facings[count..]);
        }
        self.facings.truncate(count);
    }

    /// Walls come last, so that they have the last word.
    #[inline(always)]
    fn deal_patches<L: Lanes>(&mut self, patches: &mut Vec<Patches<L>>, blocks: &[Block], dt: f32) {
        let Self { dealer, facings, taken, indices, masses, least_gaps, .. } = self;
        patches.clear();
        for hand in dealer.deal((facings, Facing::NONE), |it| it.blocks, &mut self.dealt_facings) {
            let touch = facing::touch::<L>(blocks, hand);
            least_gaps.push(touch.least_gap().numbers());
            patches.push(Patches::new(&touch, masses, dt));
        }

        indices.clear();
        indices.extend(0..taken.len() as u32);
        let named = |body: usize| if masses[body].is_movable() { body } else { GROUND } as u32;
        let bodies = |&index: &u32| taken[index as usize].bodies.map(named);
        for hand in dealer.deal((indices, u32::MAX), bodies, &mut self.dealt_indices) {
            let touch = Touch::<L>::of(each!(lane in LANES => taken.get(hand[lane] as usize)));
            least_gaps.push(touch.least_gap().numbers());
            patches.push(Patches::new(&touch, masses, dt));
        }
    }

    #[inline(always)]
    fn deal_footings<L: Lanes>(&mut self, hands: &mut Vec<Footings<L>>, blocks: &[Block], dt: f32) {
        hands.clear();
        self.footings.resize(self.footings.len().next_multiple_of(LANES), Footing::NONE);
        for hand in self.footings.as_chunks().0 {
            let footings = Footings::<L>::new(blocks, hand, &self.masses, dt);
            self.least_gaps.push(footings.least_gap.numbers());
            hands.push(footings);
        }
    }

    #[inline(always)]
    fn deal_shoves<L: Lanes>(&mut self, hands: &mut Vec<Shoves<L>>, dt: f32) {
        let Self { dealer, shoves, indices, masses, .. } = self;
        hands.clear();
        indices.clear();
        indices.extend(0..shoves.len() as u32);
        let bodies = |&index: &u32| shoves[index as usize].bodies;
        for hand in dealer.deal((indices, u32::MAX), bodies, &mut self.dealt_indices) {
            let hand =
                each!(lane in LANES => shoves.get(hand[lane] as usize).unwrap_or(&Shove::NONE));
            hands.push(Shoves::new(hand, masses, dt));
        }
    }

    #[inline(never)]
    fn grip(&mut self, solver: &mut Solver) {
        for tyres in solver.tyres[..self.tyres].chunk_by_mut(|a, b| a.body == b.body) {
            let (mass, rigid) =
                (&mut self.masses[tyres[0].body], &mut solver.rigids[tyres[0].body]);
            rigid.velocity = mass.velocity();
            grip(tyres, rigid);
            mass.set_velocity(rigid.velocity);
        }
    }
}
