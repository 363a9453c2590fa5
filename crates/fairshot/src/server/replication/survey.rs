//! Where every entity is from one client's point of view, eight at a time.
//!
//! These only rank entities, so `f32` from the world's origin is precise enough.

use wide::f32x8;

use super::Recipient;
use super::census::{Member, Place};
use crate::math::{Position, Vec3};

const LANES: usize = 8;

/// Seconds ahead for which an entity's course counts towards its being near.
const LOOK_AHEAD: f32 = 0.5;

/// The line of fire is this many metres wide at the muzzle, and widens by this much a metre. That
/// covers the lead on a running target.
const LINE_WIDTH: f32 = 0.5;
const LINE_SPREAD: f32 = 0.025;

/// The distance that something counts as being at if it, or the client, has no place.
pub(super) const PLACELESS: f32 = 10.0;

#[derive(Clone, Copy, Default)]
struct Block {
    centres: [[f32; LANES]; 3],
    velocities: [[f32; LANES]; 3],
    radii: [f32; LANES],
    /// A bit for each lane that has a place, and for each that a shot can hit.
    placed: u8,
    targets: u8,
}

#[derive(Default)]
pub(super) struct Survey {
    blocks: Vec<Block>,
    /// By tag, in metres: the gap to each entity, and the least that it will soon be.
    ranges: Vec<[f32; LANES]>,
    distances: Vec<[f32; LANES]>,
    in_line: Vec<u8>,
}

impl Survey {
    pub fn renew(&mut self, members: &[Member]) {
        self.blocks.clear();
        self.blocks.extend(members.chunks(LANES).map(|members| {
            let mut block = Block::default();
            for (lane, member) in members.iter().enumerate().filter(|(_, it)| it.exists) {
                let Some(Place { centre, velocity, radius }) = member.place else { continue };
                for axis in 0..3 {
                    block.centres[axis][lane] = (centre - Position::ORIGIN)[axis];
                    block.velocities[axis][lane] = velocity[axis];
                }
                block.radii[lane] = radius;
                block.placed |= 1 << lane;
                block.targets |= u8::from(radius > 0.0) << lane;
            }
            block
        }));
        self.ranges.resize(self.blocks.len(), [0.0; LANES]);
        self.distances.resize(self.blocks.len(), [0.0; LANES]);
        self.in_line.resize(self.blocks.len(), 0);
    }

    pub fn take(&mut self, recipient: &Recipient) {
        let Some(own) = recipient.place else {
            self.ranges.fill([0.0; LANES]);
            self.distances.fill([PLACELESS; LANES]);
            return self.in_line.fill(0);
        };
        let (centre, velocity) = (splat(own.centre - Position::ORIGIN), splat(own.velocity));
        for (index, block) in self.blocks.iter().enumerate().filter(|(_, it)| it.placed != 0) {
            let (offset, radii) = (less(block.centres, centre), f32x8::from_array(block.radii));
            let way = less(block.velocities, velocity).map(|it| it * LOOK_AHEAD);
            let share = -dot(offset, way) / (dot(way, way) + 1e-6);
            let share = share.fast_max(f32x8::ZERO).fast_min(f32x8::ONE);
            let nearest = std::array::from_fn(|axis| offset[axis] + way[axis] * share);
            let gap = |to: Lanes| (dot(to, to).sqrt() - radii).fast_max(f32x8::ZERO).to_array();
            (self.ranges[index], self.distances[index]) = (gap(offset), gap(nearest));

            let lines = recipient.lines_of_fire.iter().filter(|_| block.targets != 0);
            let in_line = lines.fold(0, |lanes, line| lanes | block.in_line(*line));
            self.in_line[index] = in_line & block.targets;
        }
    }

    /// The gap to an entity that has a place, in metres.
    #[inline]
    pub fn range(&self, tag: usize) -> f32 {
        self.ranges.as_flattened()[tag]
    }

    /// The least that this will soon be, as they both go.
    #[inline]
    pub fn distance(&self, tag: usize) -> f32 {
        self.distances.as_flattened()[tag]
    }

    #[inline]
    pub fn is_in_line_of_fire(&self, tag: usize) -> bool {
        (self.in_line[tag / LANES] & self.blocks[tag / LANES].targets) >> (tag % LANES) & 1 != 0
    }
}

impl Block {
    #[inline]
    fn in_line(&self, (from, direction): (Position, Vec3)) -> u8 {
        let (offset, direction) =
            (less(self.centres, splat(from - Position::ORIGIN)), splat(direction));
        let (along, radii) = (dot(offset, direction), f32x8::from_array(self.radii));
        let aside = std::array::from_fn(|axis| offset[axis] - direction[axis] * along);
        let width = radii + LINE_WIDTH + along * LINE_SPREAD;
        ((-radii).simd_le(along) & dot(aside, aside).simd_le(width * width)).to_bitmask() as u8
    }
}

type Lanes = [f32x8; 3];

#[inline]
fn splat(vector: Vec3) -> Lanes {
    [f32x8::splat(vector.x), f32x8::splat(vector.y), f32x8::splat(vector.z)]
}

#[inline]
fn less([x, y, z]: [[f32; LANES]; 3], other: Lanes) -> Lanes {
    [
        f32x8::from_array(x) - other[0],
        f32x8::from_array(y) - other[1],
        f32x8::from_array(z) - other[2],
    ]
}

#[inline]
fn dot(one: Lanes, other: Lanes) -> f32x8 {
    one[0] * other[0] + one[1] * other[1] + one[2] * other[2]
}
