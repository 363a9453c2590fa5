//! Sorting many boxes into groups of neighbours, so that a query seldom meets more than one.
//!
//! Any grouping gives the same answers, so one is kept for as long as it is likely to be quick.

use super::Bounds;
use super::strips::GROUP;

/// The builds from one sorting to the next, which costs about as much as ten.
const LIFE: u32 = 64;

/// The builds for which the number of boxes must stay the same before they are first sorted.
const PATIENCE: u32 = 4;

#[derive(Default)]
pub(super) struct Districts {
    /// The indices of each group's boxes, in order, from a multiple of [`GROUP`] on.
    pub members: Vec<u32>,
    sizes: Vec<usize>,
    /// For each box, where it is among those.
    pub places: Vec<u32>,
    builds_to_go: u32,
    unsorted: Vec<u32>,
}

impl Districts {
    pub fn update(&mut self, boxes: &[Bounds]) {
        let is_new = boxes.len() != self.places.len();
        self.builds_to_go = if is_new { PATIENCE } else { (self.builds_to_go + LIFE - 1) % LIFE };
        if !is_new && (self.builds_to_go > 0 || boxes.len() <= GROUP) {
            return;
        }
        let mut all = std::mem::take(&mut self.unsorted);
        all.clear();
        all.extend(0..boxes.len() as u32);
        self.members.clear();
        self.sizes.clear();
        self.places.resize(boxes.len(), 0);
        match is_new {
            true => all.chunks(GROUP).for_each(|members| self.add(members)),
            false => self.divide(boxes, &mut all),
        }
        self.unsorted = all;
    }

    pub fn groups(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.members.chunks(GROUP).zip(&self.sizes).map(|(members, &size)| &members[..size])
    }

    /// Cuts across the longest side, at the widest gap that leaves a quarter or more in each part.
    fn divide(&mut self, boxes: &[Bounds], members: &mut [u32]) {
        if members.len() <= GROUP {
            members.sort_unstable();
            return self.add(members);
        }
        let Bounds { low, high } = Bounds::around(boxes, members);
        let (low, high) = (low.to_array(), high.to_array());
        let axis = (0..3).max_by_key(|&axis| high[axis].abs_diff(low[axis])).unwrap_or(0);
        let start = |member: u32| boxes[member as usize].low.as_array()[axis];
        members.sort_unstable_by_key(|&member| start(member));

        let quarter = members.len() / 4;
        let gap = |&cut: &usize| start(members[cut]).abs_diff(start(members[cut - 1]));
        let cut = (quarter..3 * quarter).max_by_key(gap).unwrap_or(quarter);
        let (before, after) = members.split_at_mut(cut);
        self.divide(boxes, before);
        self.divide(boxes, after);
    }

    fn add(&mut self, members: &[u32]) {
        for (&member, place) in members.iter().zip(self.members.len() as u32..) {
            self.places[member as usize] = place;
        }
        self.sizes.push(members.len());
        self.members.extend_from_slice(members);
        self.members.resize(self.sizes.len() * GROUP, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Position, Vec3};

    #[test]
    fn heaps_that_are_far_apart_get_a_group_each_however_they_were_listed() {
        let heap_of = |index: u32| index % 6;
        let boxes = Vec::from_iter((0..6 * 200).map(|index| {
            let corner = Vec3::new((heap_of(index) % 3) as f32, 0.0, (heap_of(index) / 3) as f32);
            let within = Vec3::new((index % 17) as f32, 0.0, (index % 19) as f32);
            Bounds::swept(Position::ORIGIN + (corner * 70.0 + within), Vec3::splat(0.5), Vec3::ZERO)
        }));
        let mut districts = Districts::default();
        (0..=PATIENCE).for_each(|_| districts.update(&boxes));
        assert_eq!(districts.groups().len(), 6);
        for members in districts.groups() {
            assert!(members.iter().all(|&it| heap_of(it) == heap_of(members[0])), "{members:?}");
        }
    }
}
