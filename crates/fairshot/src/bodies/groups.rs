//! Sets of numbers that are merged pair by pair.

#[derive(Default)]
pub(super) struct Groups {
    /// For each member, an earlier one of its group, or itself if it is the first.
    earlier: Vec<u32>,
}

impl Groups {
    /// Puts each of `0..count` in a group of its own.
    pub fn reset(&mut self, count: usize) {
        self.earlier.clear();
        self.earlier.extend(0..count as u32);
    }

    #[inline]
    pub fn join(&mut self, [one, other]: [usize; 2]) {
        if self.earlier[one] != self.earlier[other] {
            let (one, other) = (self.climb(one), self.climb(other));
            self.earlier[one.max(other)] = one.min(other) as u32;
        }
    }

    /// Ends the joining, so that [`leader`](Self::leader) may be asked.
    pub fn settle(&mut self) {
        for member in 0..self.earlier.len() {
            self.earlier[member] = self.earlier[self.earlier[member] as usize];
        }
    }

    /// The first of a member's group.
    #[inline]
    pub fn leader(&self, member: usize) -> usize {
        self.earlier[member] as usize
    }

    fn climb(&mut self, mut member: usize) -> usize {
        while self.earlier[member] as usize != member {
            self.earlier[member] = self.earlier[self.earlier[member] as usize];
            member = self.earlier[member] as usize;
        }
        member
    }
}
