//! Characters as horizontal discs that are relaxed apart by position.

use super::tolerance::{CROWD_DRAG, CROWD_MARGIN, CROWD_PASSES};
use super::walker::Walker;
use crate::math::{Angle, Position, Vec3, max, mix, round};
use crate::world::Rules;

/// Ends a chain of discs.
const NONE: u32 = u32::MAX;

struct Disc {
    /// Where its step would take its feet.
    goal: Position,
    step: Vec3,
    radius: f32,
    height: f32,
    mass: f32,
    cell: [i32; 2],
    /// The disc before it in its bucket of the grid.
    next: u32,
}

struct Pair {
    first: usize,
    second: usize,
    /// From the first's goal to the second's.
    offset: Vec3,
    /// The second's step less the first's.
    passing: Vec3,
    touching: f32,
    /// The part of an overlap that the first gives way by.
    share: f32,
}

#[derive(Default)]
pub(super) struct Crowd {
    discs: Vec<Disc>,
    buckets: Vec<u32>,
    pairs: Vec<Pair>,
    pushes: Vec<Vec3>,
}

impl Crowd {
    /// Sets each walker's push.
    pub fn relax(&mut self, walkers: &mut [Walker], rules: &Rules) {
        self.find_pairs(walkers, rules);
        self.pushes.clear();
        self.pushes.resize(walkers.len(), Vec3::ZERO);
        for _ in 0..CROWD_PASSES {
            self.pairs.iter().for_each(|pair| pair.separate(&mut self.pushes, walkers));
        }
        walkers.iter_mut().zip(&self.pushes).for_each(|(walker, push)| walker.push = *push);
    }

    /// The order of the pairs depends only on the ids and places of those in them, so a client
    /// that holds part of the world solves its own crowd as the server does.
    fn find_pairs(&mut self, walkers: &[Walker], rules: &Rules) {
        let widest =
            rules.settings().profiles.iter().fold(0.0, |widest, it| max(widest, it.radius));
        let cell_steps = round((2.0 * widest + CROWD_MARGIN) * Position::STEPS_PER_METRE) + 1;
        self.discs.clear();
        self.pairs.clear();
        self.buckets.clear();
        self.buckets.resize((4 * walkers.len()).next_power_of_two(), NONE);

        for (index, walker) in walkers.iter().enumerate() {
            let profile = rules.profile(&walker.character);
            let goal = walker.feet() + walker.step;
            let cell = [goal.0[0].div_euclid(cell_steps), goal.0[2].div_euclid(cell_steps)];
            let bucket = self.bucket(cell);
            let disc = Disc {
                goal,
                step: walker.step.flat(),
                radius: profile.radius,
                height: profile.height_at(walker.character.crouch),
                mass: profile.mass,
                cell,
                next: self.buckets[bucket],
            };
            self.pair_with_earlier(&disc, index);
            self.buckets[bucket] = index as u32;
            self.discs.push(disc);
        }
    }

    fn pair_with_earlier(&mut self, disc: &Disc, index: usize) {
        for z in -1..=1 {
            for x in -1..=1 {
                let cell = [disc.cell[0] + x, disc.cell[1] + z];
                let mut link = self.buckets[self.bucket(cell)] as usize;
                while let Some(other) = self.discs.get(link) {
                    if other.cell == cell {
                        self.pairs.extend(Pair::of((link, other), (index, disc)));
                    }
                    link = other.next as usize;
                }
            }
        }
    }

    fn bucket(&self, [x, z]: [i32; 2]) -> usize {
        // An odd stride near the golden ratio spreads the rows of cells over the buckets.
        x.wrapping_add(z.wrapping_mul(0x61c8_8647)) as usize & (self.buckets.len() - 1)
    }
}

impl Pair {
    fn of((first, a): (usize, &Disc), (second, b): (usize, &Disc)) -> Option<Self> {
        let offset = b.goal - a.goal;
        let touching = a.radius + b.radius;
        let range = touching + CROWD_MARGIN;
        let near = offset.flat().length_squared() < range * range;
        let level = offset.y < a.height && -offset.y < b.height;
        (near && level).then(|| Self {
            first,
            second,
            offset: offset.flat(),
            passing: b.step - a.step,
            touching,
            share: b.mass / (a.mass + b.mass),
        })
    }

    fn separate(&self, pushes: &mut [Vec3], walkers: &[Walker]) {
        let pushed = pushes[self.second] - pushes[self.first];
        let offset = self.offset + pushed;
        let squared = offset.length_squared();
        if squared >= self.touching * self.touching {
            return;
        }
        let distance = squared.sqrt();
        // Closer than this, they may have passed through each other within the tick.
        let separation = if distance > 0.25 * self.touching {
            let (normal, overlap) = (offset * (1.0 / distance), self.touching - distance);
            let slip = (self.passing + pushed).along_plane(normal);
            normal * overlap - (slip * CROWD_DRAG).limited(overlap)
        } else {
            let apart = way_apart(&walkers[self.first], &walkers[self.second]);
            apart * (self.touching - offset.dot(apart))
        };
        pushes[self.first] -= separation * self.share;
        pushes[self.second] += separation * (1.0 - self.share);
    }
}

/// The way that two walkers came from or, if they share a spot, one picked by their ids.
#[cold]
fn way_apart(first: &Walker, second: &Walker) -> Vec3 {
    (second.feet() - first.feet()).flat().normalized().unwrap_or_else(|| {
        let hash = mix(first.id.to_bits().into(), u64::from(second.id.to_bits()) << 32);
        let (sin, cos) = Angle::from_steps(hash as i32).sin_cos();
        Vec3::new(cos, 0.0, sin)
    })
}
