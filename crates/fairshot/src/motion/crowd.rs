//! Characters as horizontal discs that are relaxed apart by position.

use wide::f32x4;

use super::Character;
use super::neighbours::Neighbours;
use super::tolerance::{CROWD_MARGIN, CROWD_PASSES};
use super::walker::Walker;
use crate::math::{Angle, Position, Vec3, max, min, mix, scatter};
use crate::world::Rules;

/// Pairs are dealt into this many waves, by their ids. Pairs that follow each other then rarely
/// share a disc, so the processor can work on several at once.
const WAVES: u32 = 32;

/// Room from the start for this many pairs for each disc, so that a jam, which has three,
/// allocates nothing when it forms.
const PAIRS_EACH: usize = 8;

struct Disc {
    /// Where its step would take its feet.
    goal: Position,
    radius: f32,
    height: f32,
    mass: f32,
    /// A hash of its id. Those of two discs pick their pair's wave.
    lot: u32,
    neighbours: u32,
    in_crush: bool,
}

#[derive(Clone, Copy, Default)]
struct Pair {
    first: u32,
    second: u32,
    lot: u32,
    /// From the first's goal to the second's, in X and Z.
    offset: [f32; 2],
    touching: f32,
    /// The part of an overlap that the first gives way by.
    share: f32,
}

#[derive(Default)]
pub(super) struct Crowd {
    discs: Vec<Disc>,
    neighbours: Neighbours,
    /// In order of id.
    found: Vec<Pair>,
    /// In order of wave.
    pairs: Vec<Pair>,
    pushes: Vec<f32x4>,
}

impl Crowd {
    /// Sets each walker's push.
    pub fn relax(&mut self, walkers: &mut [Walker], rules: &Rules) {
        if walkers.iter().all(|walker| walker.in_crush) {
            return;
        }
        self.find_pairs(walkers, rules);
        self.sort_into_waves();
        self.pushes.clear();
        self.pushes.resize(walkers.len(), f32x4::ZERO);
        for _ in 0..CROWD_PASSES {
            self.pairs.iter().for_each(|pair| pair.separate(&mut self.pushes, walkers));
        }
        for ((walker, &push), disc) in walkers.iter_mut().zip(&self.pushes).zip(&self.discs) {
            walker.push = horizontal(push);
            // Two alone come apart in one pass, so brushing past someone need cost no speed.
            if disc.neighbours > 1 {
                hold_back(&mut walker.character, walker.push, rules.tick_seconds());
            }
        }
    }

    /// The order of the pairs depends only on the ids of those in them, so a client that holds
    /// part of the world solves its own crowd as the server does.
    fn find_pairs(&mut self, walkers: &[Walker], rules: &Rules) {
        let widest =
            rules.settings().profiles.iter().fold(0.0, |widest, it| max(widest, it.radius));
        self.discs.clear();
        self.discs.extend(walkers.iter().map(|walker| Disc::of(walker, rules)));
        self.neighbours.refill(self.discs.iter().map(|it| it.goal), 2.0 * widest + CROWD_MARGIN);

        for pairs in [&mut self.found, &mut self.pairs] {
            pairs.clear();
            pairs.reserve(PAIRS_EACH * walkers.len());
        }
        for second in 0..self.discs.len() {
            let (earlier, [disc, ..]) = self.discs.split_at_mut(second) else { break };
            self.neighbours.each_before(second, |first| {
                if let Some(pair) = Pair::of((first, &earlier[first]), (second, disc)) {
                    earlier[first].neighbours += 1;
                    disc.neighbours += 1;
                    self.found.push(pair);
                }
            });
        }
    }

    fn sort_into_waves(&mut self) {
        let mut starts = [0; WAVES as usize];
        self.found.iter().for_each(|pair| starts[pair.wave()] += 1);
        let mut total = 0;
        for start in &mut starts {
            (*start, total) = (total, total + *start);
        }
        self.pairs.resize(total, Pair::default());
        for pair in &self.found {
            self.pairs[starts[pair.wave()]] = *pair;
            starts[pair.wave()] += 1;
        }
    }
}

impl Disc {
    fn of(walker: &Walker, rules: &Rules) -> Self {
        let profile = rules.profile(&walker.character);
        Self {
            goal: walker.feet + walker.step,
            radius: profile.radius,
            height: profile.height_at(walker.character.crouch),
            mass: profile.mass,
            lot: scatter(walker.id.to_bits()),
            neighbours: 0,
            in_crush: walker.in_crush,
        }
    }
}

impl Pair {
    fn of((first, a): (usize, &Disc), (second, b): (usize, &Disc)) -> Option<Self> {
        if a.in_crush && b.in_crush {
            return None;
        }
        let Vec3 { x, y, z } = b.goal - a.goal;
        let touching = a.radius + b.radius;
        let range = touching + CROWD_MARGIN;
        (x * x + z * z < range * range && y < a.height && -y < b.height).then(|| Self {
            first: first as u32,
            second: second as u32,
            lot: a.lot ^ b.lot,
            offset: [x, z],
            touching,
            share: b.mass / (a.mass + b.mass),
        })
    }

    fn wave(&self) -> usize {
        (self.lot >> (u32::BITS - WAVES.ilog2())) as usize
    }

    #[inline]
    fn separate(&self, pushes: &mut [f32x4], walkers: &[Walker]) {
        let (first, second) = (self.first as usize, self.second as usize);
        let (a, b) = (pushes[first], pushes[second]);
        let offset = lanes(self.offset) + (b - a);
        let [x, z, ..] = (offset * offset).to_array();
        let squared = x + z;
        // Closer than this, they may have passed through each other within the tick.
        let separation = if squared > self.touching * self.touching / 16.0 {
            // The root and the quotient are slow, and this way neither waits for the other.
            offset * max(squared.sqrt() * (self.touching / squared) - 1.0, 0.0)
        } else {
            let apart = way_apart(&walkers[first], &walkers[second]);
            lanes([apart.x, apart.z]) * (self.touching - horizontal(offset).dot(apart))
        };
        let given = separation * self.share;
        (pushes[first], pushes[second]) = (a - given, b + separation - given);
    }
}

#[inline]
fn lanes([x, z]: [f32; 2]) -> f32x4 {
    f32x4::from_array([x, z, 0.0, 0.0])
}

#[inline]
fn horizontal(lanes: f32x4) -> Vec3 {
    let [x, z, ..] = lanes.to_array();
    Vec3::new(x, 0.0, z)
}

/// Takes away as much of the velocity against a push as the push undoes, and never adds any.
/// Otherwise the pace of a whole crowd would press on its middle.
pub(super) fn hold_back(character: &mut Character, push: Vec3, dt: f32) {
    let against = -character.velocity.dot(push);
    if against > 0.0 {
        character.velocity += push * min(against / push.length_squared(), 1.0 / dt);
    }
}

/// The way that two walkers came from or, if they share a spot, one picked by their ids.
#[cold]
fn way_apart(first: &Walker, second: &Walker) -> Vec3 {
    (second.feet - first.feet).flat().normalized().unwrap_or_else(|| {
        let hash = mix(first.id.to_bits().into(), u64::from(second.id.to_bits()) << 32);
        let (sin, cos) = Angle::from_steps(hash as i32).sin_cos();
        Vec3::new(cos, 0.0, sin)
    })
}
