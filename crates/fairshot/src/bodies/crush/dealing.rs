//! Dealing contacts into fours that share no body, so that each four can be solved at once.

use super::lanes::LANES;
use crate::bodies::solver::Rigid;

/// A contact that finds none of these free is solved alone.
const COLOURS: usize = u64::BITS as usize;

/// The index of each lane's contact, or [`EMPTY`].
pub(super) type Hand = [u32; LANES];
pub(super) const EMPTY: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Dealer {
    /// For each body, a bit for each colour that one of its contacts has.
    taken: Vec<u64>,
    colours: Vec<u8>,
    hands: Vec<Hand>,
}

impl Dealer {
    /// Each contact takes the first colour that both its bodies have free, and colours are solved in
    /// turn. So the order in which a body meets its contacts depends on nothing that is apart from it.
    pub fn deal(&mut self, rigids: &[Rigid], contacts: impl Iterator<Item = [u32; 2]>) -> &[Hand] {
        self.taken.clear();
        self.taken.resize(rigids.len(), 0);
        self.colours.clear();
        let mut places = [0; COLOURS + 1];
        self.colours.extend(contacts.map(|bodies| {
            let [first, second] = [bodies[0] as usize, bodies[1] as usize];
            let taken = self.taken[first] | self.taken[second];
            let (colour, bit) = (taken.trailing_ones(), !taken & taken.wrapping_add(1));
            self.taken[first] |= if rigids[first].is_movable() { bit } else { 0 };
            self.taken[second] |= bit;
            places[colour as usize] += 1;
            colour as u8
        }));

        places[COLOURS] *= LANES;
        let mut total = 0;
        for place in &mut places {
            (*place, total) = (total, total + usize::next_multiple_of(*place, LANES));
        }
        self.hands.clear();
        self.hands.resize(total / LANES, [EMPTY; LANES]);
        let lanes = self.hands.as_flattened_mut();
        for (contact, colour) in (0..).zip(self.colours.iter().map(|&it| usize::from(it))) {
            lanes[places[colour]] = contact;
            places[colour] += if colour == COLOURS { LANES } else { 1 };
        }
        &self.hands
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Vec3;

    #[test]
    fn every_contact_is_dealt_once_and_no_hand_has_a_moving_body_twice() {
        let mut rigids = vec![Rigid::particle(1.0, Vec3::ZERO); 100];
        rigids[0] = Rigid::immovable(Vec3::ZERO);
        // Body 1 has more contacts than there are colours.
        let contacts: Vec<_> = (2..100).flat_map(|at| [[0, at], [1, at], [at / 2, at]]).collect();
        let mut dealer = Dealer::default();
        let mut dealt = Vec::new();
        for hand in dealer.deal(&rigids, contacts.iter().copied()) {
            let hand = hand.iter().filter(|&&it| it != EMPTY).map(|&it| it as usize);
            let mut bodies: Vec<_> = hand.clone().flat_map(|it| contacts[it]).collect();
            bodies.retain(|&body| body != 0);
            bodies.sort_unstable();
            assert!(bodies.windows(2).all(|pair| pair[0] != pair[1]), "{bodies:?}");
            dealt.extend(hand);
        }
        dealt.sort_unstable();
        assert_eq!(dealt, Vec::from_iter(0..contacts.len()));
    }
}
