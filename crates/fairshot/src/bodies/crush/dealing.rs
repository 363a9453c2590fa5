//! Dealing contacts into hands that share no body, so that each hand can be solved at once.

use crate::bodies::solver::GROUND;
use crate::math::lanes::LANES;

/// A contact that finds none of these free is solved alone.
const COLOURS: usize = u64::BITS as usize;

#[derive(Default)]
pub(super) struct Dealer {
    /// For each body, a bit for each colour that one of its contacts has.
    taken: Vec<u64>,
    colours: Vec<u8>,
}

impl Dealer {
    /// Makes room for bodies that are numbered below `count`.
    pub fn seat(&mut self, count: usize) {
        self.taken.resize(count, 0);
    }

    /// Each contact takes the first colour that both its bodies have free, and colours are solved in
    /// turn. So the order in which a body meets its contacts depends on nothing that is apart from it.
    ///
    /// A body that cannot move may be in any number of contacts at once: name it [`GROUND`]. Lanes
    /// that are left over hold `none`.
    #[inline(always)]
    pub fn deal<'a, T: Copy>(
        &mut self,
        (contacts, none): (&[T], T),
        bodies_of: impl Fn(&T) -> [u32; 2],
        dealt: &'a mut Vec<T>,
    ) -> &'a [[T; LANES]] {
        if contacts.is_empty() {
            return &[];
        }
        self.colours.resize(contacts.len(), 0);
        let (taken, mut places) = (&mut self.taken[..], [0_u32; COLOURS + 1]);
        for (contact, colour) in contacts.iter().zip(&mut self.colours) {
            let [first, second] = bodies_of(contact).map(|body| body as usize);
            let free = !(taken[first] | taken[second]);
            let bit = free & free.wrapping_neg();
            taken[first] |= bit;
            taken[second] |= bit;
            taken[GROUND] = 0;
            *colour = free.trailing_zeros() as u8;
            places[free.trailing_zeros() as usize] += 1;
        }
        taken.fill(0);

        places[COLOURS] *= LANES as u32;
        let mut total = 0;
        for place in places.iter_mut().take_while(|count| **count > 0) {
            (*place, total) = (total, total + place.next_multiple_of(LANES as u32));
        }
        dealt.clear();
        dealt.resize(total as usize, none);
        let dealt = &mut dealt[..];
        for (contact, colour) in contacts.iter().zip(self.colours.iter().map(|&it| usize::from(it)))
        {
            dealt[places[colour] as usize] = *contact;
            places[colour] += if colour == COLOURS { LANES as u32 } else { 1 };
        }
        dealt.as_chunks().0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_contact_is_dealt_once_and_no_hand_has_a_moving_body_twice() {
        let mut dealer = Dealer::default();
        dealer.seat(100);
        // Body 1 has more contacts than there are colours.
        let mut contacts: Vec<_> =
            (2..100).flat_map(|at| [[0, at], [1, at], [at / 2, at]]).collect();
        let mut dealt = Vec::new();
        for hand in dealer.deal((&contacts, [0; 2]), |it| *it, &mut dealt) {
            let mut bodies = hand.as_flattened().to_vec();
            bodies.retain(|&body| body != 0);
            bodies.sort_unstable();
            assert!(bodies.windows(2).all(|pair| pair[0] != pair[1]), "{bodies:?}");
        }
        dealt.retain(|contact| *contact != [0; 2]);
        dealt.sort_unstable();
        contacts.sort_unstable();
        assert_eq!(dealt, contacts);
    }
}
