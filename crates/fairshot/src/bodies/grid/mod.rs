//! The broad phase: strips across the world, with a bit for each box, built anew on each tick.

mod bounds;
mod districts;
mod pairing;
mod strips;

pub(crate) use bounds::Bounds;
use districts::Districts;
pub(crate) use pairing::{Done, Pairing};
use strips::{Bits, GROUP, Strips, WORD};

use crate::math::lanes::{Job, Lanes, Portable};

#[derive(Default)]
pub(crate) struct Grid {
    /// The boxes, which are named by their index here.
    pub boxes: Vec<Bounds>,
    districts: Districts,
    /// For each of their groups, and perhaps more. Each is too big to move.
    strips: Vec<Box<Strips>>,
    /// Around each group. In a wide world these rule out all but one.
    wholes: Vec<Bounds>,
}

struct Marking<'a>(&'a mut Grid);

impl Job for Marking<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Grid { boxes, districts, strips, wholes } = self.0;
        for (strips, members) in strips.iter_mut().zip(districts.groups()) {
            wholes.push(strips.mark::<L>(boxes, members));
        }
    }
}

impl Grid {
    pub fn build(&mut self) {
        self.districts.update(&self.boxes);
        self.wholes.clear();
        self.strips
            .resize_with(self.strips.len().max(self.districts.groups().len()), Strips::blank);
        Marking(self).run_widest();
    }

    /// Lists the boxes that meet `bounds`, in order.
    pub fn find(&self, bounds: &Bounds, found: &mut Vec<u32>) {
        found.clear();
        self.each_meeting(bounds, |index| found.push(index as u32));
        if self.wholes.len() > 1 {
            found.sort_unstable();
        }
    }

    /// Visits them, in an order that nothing may depend on.
    #[inline(always)]
    pub fn each_meeting(&self, bounds: &Bounds, mut visit: impl FnMut(usize)) {
        self.each_group(bounds, |group, close: Portable| {
            let members = self.districts.members[group * GROUP..][..GROUP].as_chunks::<WORD>().0;
            for (members, mut close) in members.iter().zip(Bits::of(close).0) {
                // Tested first and visited after, since the test is too even a bet to branch on.
                let mut met = 0_u64;
                while close != 0 {
                    let bit = close.trailing_zeros() as usize;
                    met |= u64::from(self.boxes[members[bit] as usize].meets(bounds)) << bit;
                    close &= close - 1;
                }
                while met != 0 {
                    visit(members[met.trailing_zeros() as usize] as usize);
                    met &= met - 1;
                }
            }
        });
    }

    /// Gives each group's index, and a bit for each of its boxes that shares strips with `bounds`.
    #[inline(always)]
    fn each_group<L: Lanes>(&self, bounds: &Bounds, mut visit: impl FnMut(usize, L)) {
        for (group, (whole, strips)) in self.wholes.iter().zip(&self.strips).enumerate() {
            if whole.meets(bounds) {
                visit(group, strips.sharing(bounds));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::math::{Position, Vec3};

    #[test]
    fn grid_finds_the_boxes_that_testing_them_all_finds_however_they_are_grouped() {
        let (mut random, mut grid, mut pairs) = (Pcg32::seed_from_u64(1), Grid::default(), 0);
        // The same count again is another world under the groups that were sorted for the last.
        let worlds = [(0, 1.0), (1, 1.0), (64, 5.0), (300, 20.0), (1500, 9000.0), (1500, 30.0)];
        for ((count, spread), builds) in worlds.into_iter().flat_map(|it| [(it, 1), (it, 8)]) {
            let mut any_box = |_| {
                let mut vector =
                    |size: f32| Vec3::from([(); 3].map(|()| random.random_range(-size..size)));
                Bounds::swept(
                    Position::ORIGIN + vector(spread),
                    vector(0.1 * spread).abs(),
                    vector(2.0),
                )
            };
            grid.boxes = (0..count).map(&mut any_box).collect();
            (0..builds).for_each(|_| grid.build());
            let (mut found, mut all, mut pairing) = (Vec::new(), Vec::new(), Pairing::default());
            for (bounds, name) in (0..300).map(any_box).zip(0..) {
                grid.find(&bounds, &mut found);
                let meets = |index: &u32| grid.boxes[*index as usize].meets(&bounds);
                assert_eq!(found, Vec::from_iter((0..count).filter(meets)));
                pairing.ask(name, bounds);
                all.extend(found.iter().map(|&index| [name, index]));
            }
            assert_eq!(pairing.answer(&grid), all);
            pairs += all.len();

            let (mut done, mut all) = (Done::default(), Vec::new());
            done.reset(&grid);
            for (bounds, name) in grid.boxes.iter().zip(0..) {
                pairing.ask(name, *bounds);
                grid.find(bounds, &mut found);
                all.extend(found.iter().filter(|&&index| index > name).map(|&index| [name, index]));
            }
            assert_eq!(pairing.answer_in_turn(&grid, &mut done), all);
        }
        assert!(pairs > 500, "{pairs}");
    }
}
