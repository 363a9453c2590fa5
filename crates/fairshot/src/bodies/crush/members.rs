//! Who is in a crush: all that is linked, by being near, to a few characters who press on bodies.

use crate::bodies::grid::{Grid, WORD};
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
    /// The bodies that are awake or lean on one that is, each with where its neighbours end.
    queue: Vec<(u32, u32)>,
    is_queued: Vec<bool>,
    neighbours: Vec<u32>,
    /// A bit for each that has had its turn, so that a pair is found once.
    done: Vec<u64>,
    room: Vec<u32>,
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
        self.room.resize(solids.max(pushers.len()), 0);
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

    /// Each body that is in a crush, with the solids that it may meet, less the bodies before it.
    pub fn bodies(&self) -> impl Iterator<Item = (usize, &[u32])> {
        let mut start = 0;
        let all = self.queue.iter().map(move |&(solid, end)| {
            let range = std::mem::replace(&mut start, end as usize)..end as usize;
            (solid as usize, &self.neighbours[range])
        });
        all.filter(|(solid, _)| self.crush_of(*solid).is_some())
    }

    fn link_bodies(&mut self, roster: &Roster) {
        self.queue.clear();
        self.neighbours.clear();
        self.done.clear();
        self.done.resize(roster.solids.len().div_ceil(WORD), 0);
        self.is_queued.clear();
        self.is_queued.resize(roster.solids.len(), false);
        for active in roster.actives.iter().filter(|active| active.body.is_some()) {
            self.queue.push((active.solid as u32, 0));
            self.is_queued[active.solid] = true;
        }
        let mut next = 0;
        while let Some(&(index, _)) = self.queue.get(next) {
            let (index, solid) = (index as usize, &roster.solids[index as usize]);
            self.done[index / WORD] |= 1 << (index % WORD);
            for &other in roster.grid.list(&roster.grid.boxes[index], &self.done, &mut self.room) {
                let (other, neighbour) = (other as usize, &roster.solids[other as usize]);
                if !solid.meets(neighbour) {
                    continue;
                }
                self.neighbours.push(other as u32);
                if neighbour.is_loose() {
                    self.groups.join([index, other]);
                    if !std::mem::replace(&mut self.is_queued[other], true) {
                        self.queue.push((other as u32, 0));
                    }
                }
            }
            self.queue[next].1 = self.neighbours.len() as u32;
            next += 1;
        }
    }

    fn link_characters(&mut self, pushers: &[Pusher], solids: usize, dt: f32) {
        self.crowd.boxes.clear();
        self.crowd.boxes.extend(pushers.iter().map(|pusher| pusher.bounds(dt)));
        self.crowd.build();
        self.pairs.clear();
        self.done.clear();
        self.done.resize(pushers.len().div_ceil(WORD), 0);
        for (first, bounds) in self.crowd.boxes.iter().enumerate() {
            self.done[first / WORD] |= 1 << (first % WORD);
            for &second in self.crowd.list(bounds, &self.done, &mut self.room) {
                self.pairs.push([first as u32, second]);
                self.groups.join([solids + first, solids + second as usize]);
            }
        }
    }
}
