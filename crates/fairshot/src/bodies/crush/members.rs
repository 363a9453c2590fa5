//! Who is in a crush: all that is linked, by being near, to a few characters who press on bodies.

use crate::bodies::grid::Grid;
use crate::bodies::groups::Groups;
use crate::bodies::pairing::{Pairing, Skipped};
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
    is_queued: Vec<bool>,
    /// Each of those with each solid that it may meet, less the bodies before it.
    neighbours: Vec<[u32; 2]>,
    /// Those that have had their turn, so that a pair is found once.
    done: Skipped,
    pairing: Pairing,
    crowd: Grid,
    /// Characters who may meet within the tick.
    pub pairs: Vec<[u32; 2]>,
}

impl Members {
    /// False if there is no crush, and then nothing else may be asked.
    pub fn find(
        &mut self,
        roster: &Roster,
        pushers: &[Pusher],
        presses: &[Press],
        dt: f32,
    ) -> bool {
        let by_pusher = || presses.chunk_by(|one, other| one.pusher == other.pusher);
        if by_pusher().count() < CRUSH_PUSHERS as usize {
            return false;
        }
        let solids = roster.solids.len();
        self.groups.reset(solids + pushers.len());
        self.link_bodies(roster);
        self.link_characters(pushers, solids, dt);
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

    /// Each of them with each solid that it may meet. A pair of them comes once.
    pub fn neighbours(&self) -> impl Iterator<Item = [usize; 2]> {
        let all = self.neighbours.iter().map(|&[solid, other]| [solid as usize, other as usize]);
        all.filter(|&[solid, _]| self.crush_of(solid).is_some())
    }

    fn link_bodies(&mut self, roster: &Roster) {
        self.queue.clear();
        self.neighbours.clear();
        self.done.reset(&roster.grid);
        self.is_queued.clear();
        self.is_queued.resize(roster.solids.len(), false);
        for active in roster.actives.iter().filter(|active| active.body.is_some()) {
            self.queue.push(active.solid as u32);
            self.is_queued[active.solid] = true;
        }
        // Those that are awake, then the sleepers beside them, then the sleepers beside those.
        let mut asked = 0;
        while asked < self.queue.len() {
            for &solid in &self.queue[std::mem::replace(&mut asked, self.queue.len())..] {
                let index = solid as usize;
                self.done.add(index);
                self.pairing.ask(&roster.grid, solid, roster.grid.boxes[index], Some(&self.done));
            }
            for &[solid, other] in self.pairing.answer(&roster.grid) {
                let neighbour = &roster.solids[other as usize];
                if !roster.solids[solid as usize].meets(neighbour) {
                    continue;
                }
                self.neighbours.push([solid, other]);
                if neighbour.is_loose() {
                    self.groups.join([solid as usize, other as usize]);
                    if !std::mem::replace(&mut self.is_queued[other as usize], true) {
                        self.queue.push(other);
                    }
                }
            }
        }
    }

    fn link_characters(&mut self, pushers: &[Pusher], solids: usize, dt: f32) {
        self.crowd.boxes.clear();
        self.crowd.boxes.extend(pushers.iter().map(|pusher| pusher.bounds(dt)));
        self.crowd.build();
        self.pairs.clear();
        self.done.reset(&self.crowd);
        for (first, bounds) in self.crowd.boxes.iter().enumerate() {
            self.done.add(first);
            self.pairing.ask(&self.crowd, first as u32, *bounds, Some(&self.done));
        }
        self.pairs.extend_from_slice(self.pairing.answer(&self.crowd));
        for &[first, second] in &self.pairs {
            self.groups.join([solids + first as usize, solids + second as usize]);
        }
    }
}
