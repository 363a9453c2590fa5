//! Dealing contacts into hands that share no body, so that each hand can be solved at once.

use crate::math::lanes::LANES;

/// A contact that finds none of these free is solved alone.
const COLOURS: usize = u64::BITS as usize;

#[derive(Clone, Copy)]
struct Body {
    /// A bit for each colour that one of its contacts has.
    taken: u64,
    /// Every bit, unless it cannot move and so may be in any number of contacts at once.
    takes: u64,
}

#[derive(Default)]
pub(super) struct Dealer {
    bodies: Vec<Body>,
    colours: Vec<u8>,
}

impl Dealer {
    /// Takes, for each body, whether it can move.
    pub fn seat(&mut self, is_movable: impl Iterator<Item = bool>) {
        self.bodies.clear();
        self.bodies
            .extend(is_movable.map(|it| Body { taken: 0, takes: u64::from(it).wrapping_neg() }));
    }

    /// Each contact takes the first colour that both its bodies have free, and colours are solved in
    /// turn. So the order in which a body meets its contacts depends on nothing that is apart from it.
    ///
    /// The second body of a contact must be able to move. Lanes that are left over hold `none`.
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
        let (bodies, mut places) = (&mut self.bodies[..], [0_u32; COLOURS + 1]);
        for (contact, colour) in contacts.iter().zip(&mut self.colours) {
            let [first, second] = bodies_of(contact).map(|body| body as usize);
            let free = !(bodies[first].taken | bodies[second].taken);
            let bit = free & free.wrapping_neg();
            bodies[first].taken |= bit & bodies[first].takes;
            bodies[second].taken |= bit;
            *colour = free.trailing_zeros() as u8;
            places[free.trailing_zeros() as usize] += 1;
        }
        bodies.iter_mut().for_each(|body| body.taken = 0);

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
        dealer.seat((0..100).map(|body| body != 0));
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
