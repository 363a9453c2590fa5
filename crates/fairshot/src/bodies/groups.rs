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

    #[inline(always)]
    pub fn join(&mut self, [one, other]: [usize; 2]) {
        let earlier = &mut self.earlier[..];
        let (first, second) = (climb(earlier, one), climb(earlier, other));
        for member in [one, other, first.max(second)] {
            earlier[member] = first.min(second) as u32;
        }
    }

    /// The same, and quicker if the second comes later and has joined nobody.
    #[inline(always)]
    pub fn enrol(&mut self, [one, other]: [usize; 2]) {
        if one < other && self.earlier[other] as usize == other {
            self.earlier[other] = one as u32;
        } else {
            self.join([one, other]);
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
}

/// Two steps nearly always reach the top, and taking them blindly saves a branch that is an even bet.
#[inline(always)]
fn climb(earlier: &[u32], member: usize) -> usize {
    let above = |member: usize| earlier[member] as usize;
    let mut member = above(above(member));
    while above(member) != member {
        member = above(member);
    }
    member
}
