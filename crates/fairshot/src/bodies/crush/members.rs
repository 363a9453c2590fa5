//! Who is in a crush: all that is linked, by being near, to a few characters who press on bodies.

use crate::bodies::grid::{Done, Grid, Pairing};
use crate::bodies::groups::Groups;
use crate::bodies::pushers::{Press, Pusher};
use crate::bodies::roster::Roster;
use crate::bodies::tolerance::CRUSH_PUSHERS;

/// Solids are numbered as in the roster, and characters after them.
#[derive(Default)]
pub(super) struct Members {
    groups: Groups,
    /// For the leader of each group, how many of its characters press on a body.
    pressing: Vec<u32>,
    /// The bodies that are awake or lean on one that is.
    queue: Vec<u32>,
    /// For each solid, whether it is one of those and stops others.
    is_pressed: Vec<bool>,
    /// Each of those with each solid that it may meet, less the bodies before it.
    neighbours: Vec<[u32; 2]>,
    done: Done,
    pairing: Pairing,
    crowd: Grid,
    /// Characters who may meet within the tick.
    pub pairs: Vec<[u32; 2]>,
}

impl Members {
    /// False if there is no crush, and then nothing else may be asked.
    pub fn find(&mut self, roster: &Roster, pushers: &[Pusher], presses: &[Press]) -> bool {
        let by_pusher = || presses.chunk_by(|one, other| one.pusher == other.pusher);
        if by_pusher().count() < CRUSH_PUSHERS as usize {
            return false;
        }
        let solids = roster.solids.len();
        self.groups.reset(solids + pushers.len());
        self.link_bodies(roster);
        self.link_characters(pushers, solids);
        presses.iter().for_each(|press| self.groups.join([press.solid, solids + press.pusher]));
        self.groups.settle();

        self.pressing.clear();
        self.pressing.resize(solids, 0);
        by_pusher().for_each(|presses| self.pressing[self.groups.leader(presses[0].solid)] += 1);
        presses.iter().any(|press| self.crush_of(press.solid).is_some())
    }

    /// The first solid of the crush that a solid or character is in.
    #[inline]
    pub fn crush_of(&self, member: usize) -> Option<usize> {
        let leader = self.groups.leader(member);
        self.pressing.get(leader).is_some_and(|&count| count >= CRUSH_PUSHERS).then_some(leader)
    }

    /// The bodies that are in a crush.
    pub fn bodies(&self) -> impl Iterator<Item = usize> {
        self.queue
            .iter()
            .map(|&solid| solid as usize)
            .filter(|&solid| self.crush_of(solid).is_some())
    }

    /// Each body that may be in one, with each solid that it may meet. A pair of bodies comes once.
    pub fn neighbours(&self) -> &[[u32; 2]] {
        &self.neighbours
    }

    fn link_bodies(&mut self, roster: &Roster) {
        let Self { groups, queue, is_pressed, neighbours, done, pairing, .. } = self;
        queue.clear();
        neighbours.clear();
        done.reset(&roster.grid);
        is_pressed.clear();
        is_pressed.resize(roster.solids.len(), false);
        for active in roster.actives.iter().filter(|active| active.body.is_some()) {
            queue.push(active.solid as u32);
            is_pressed[active.solid] = roster.solids[active.solid].blocks;
        }
        // Those that are awake, then the sleepers beside them, then the sleepers beside those.
        let (mut asked, is_pressed) = (0, &mut is_pressed[..]);
        while asked < queue.len() {
            let waiting = &queue[std::mem::replace(&mut asked, queue.len())..];
            for &solid in waiting.iter().filter(|&&solid| is_pressed[solid as usize]) {
                pairing.ask(solid, roster.grid.boxes[solid as usize]);
            }
            let (found, mut kept) = (pairing.answer_in_turn(&roster.grid, done), 0);
            for (place, pair) in found.iter().enumerate() {
                let [solid, other] = pair.map(|index| index as usize);
                if !is_pressed[other] {
                    let neighbour = &roster.solids[other];
                    if !roster.solids[solid].meets(neighbour) {
                        neighbours.extend_from_slice(
                            &found[std::mem::replace(&mut kept, place + 1)..place],
                        );
                        continue;
                    } else if !neighbour.is_loose() {
                        continue;
                    }
                    is_pressed[other] = true;
                    queue.push(other as u32);
                }
                groups.join([solid, other]);
            }
            neighbours.extend_from_slice(&found[kept..]);
        }
    }

    fn link_characters(&mut self, pushers: &[Pusher], solids: usize) {
        self.crowd.boxes.clear();
        self.crowd.boxes.extend(pushers.iter().map(|pusher| pusher.outcome.bounds));
        self.crowd.build();
        self.pairs.clear();
        self.done.reset(&self.crowd);
        self.crowd
            .boxes
            .iter()
            .zip(0..)
            .for_each(|(bounds, first)| self.pairing.ask(first, *bounds));
        self.pairs.extend_from_slice(self.pairing.answer_in_turn(&self.crowd, &mut self.done));
        for &[first, second] in &self.pairs {
            self.groups.join([solids + first as usize, solids + second as usize]);
        }
    }
}
