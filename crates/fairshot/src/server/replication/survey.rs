//! Where every entity is from one client's point of view, eight at a time.
//!
//! These only rank entities, so `f32` from the world's origin is precise enough.

use super::Recipient;
use super::census::{Member, Place};
use super::replica::Replica;
use crate::math::lanes::{Job, LANES, Lanes, Vectors, each};
use crate::math::{Position, Vec3, max};
use crate::world::{Kind, PlayerId};

/// Seconds ahead for which an entity's course counts towards its being near.
const LOOK_AHEAD: f32 = 0.5;

/// The line of fire is this many metres wide at the muzzle, and widens by this much a metre. That
/// covers the lead on a running target.
const LINE_WIDTH: f32 = 0.5;
const LINE_SPREAD: f32 = 0.025;

/// The distance that something counts as being at if it, or the client, has no place.
const PLACELESS: f32 = 10.0;

/// What a client has, it keeps until this many times the radius away, so that nothing flickers.
const HYSTERESIS: f32 = 1.1;

/// Eight entities.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Block {
    centres: [[f32; LANES]; 3],
    velocities: [[f32; LANES]; 3],
    radii: [f32; LANES],
    owners: [f32; LANES],
    /// A bit for each that exists, has a place, can be hit, is the match or a mover, and is a mover.
    pub exists: u8,
    placed: u8,
    targets: u8,
    fixtures: u8,
    pub movers: u8,
}

#[derive(Default)]
pub(super) struct Survey {
    pub blocks: Vec<Block>,
    /// By tag, the square of the way to each entity's centre.
    ranges: Vec<[f32; LANES]>,
    /// The least gap to it that there will soon be, in metres.
    pub distances: Vec<[f32; LANES]>,
    /// A bit for each that is in a line of fire.
    pub in_line: Vec<u8>,
}

impl Survey {
    pub fn renew(&mut self, members: &[Member]) {
        self.blocks.clear();
        self.blocks.extend(members.chunks(LANES).map(|members| {
            let mut block = Block::default();
            for (lane, member) in members.iter().enumerate().filter(|(_, it)| it.exists) {
                block.exists |= 1 << lane;
                block.owners[lane] = PlayerId::to_word(member.owner) as f32;
                block.fixtures |= u8::from(member.is_fixture()) << lane;
                block.movers |= u8::from(member.id.kind() == Kind::MOVER) << lane;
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

    /// Also makes relevant what is within `radius`, has no place, or cannot be done without, and
    /// nothing else. An entity that has gone keeps its last standing, for its last events.
    pub fn take(&mut self, recipient: &Recipient, radius: f32, replica: &mut Replica) {
        Surveying { survey: self, recipient, radius, replica }.run_widest();
    }

    /// The gap to an entity in metres, if it has a place and that is under `limit`.
    #[inline]
    pub fn range_within(&self, tag: u32, limit: f32) -> Option<f32> {
        let (index, lane) = (tag as usize / LANES, tag as usize % LANES);
        let (block, squared) = (&self.blocks[index], self.ranges[index][lane]);
        let reach = limit + block.radii[lane];
        (block.placed >> lane & 1 != 0 && squared < reach * reach)
            .then(|| max(squared.sqrt() - block.radii[lane], 0.0))
    }
}

struct Surveying<'a> {
    survey: &'a mut Survey,
    recipient: &'a Recipient,
    radius: f32,
    replica: &'a mut Replica,
}

impl Job for Surveying<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { survey, recipient, radius, replica } = self;
        let (centre, velocity) =
            recipient.place.map_or_else(Default::default, |own| (own.centre, own.velocity));
        let (centre, velocity) =
            (Vectors::<L>::splat(centre - Position::ORIGIN), Vectors::splat(velocity));
        let player = L::splat(PlayerId::to_word(Some(recipient.player)) as f32);
        let has_place = if recipient.place.is_some() { u8::MAX } else { 0 };

        let standings = replica.relevant.blocks_mut().iter_mut().zip(replica.hidden.blocks_mut());
        let findings = survey.ranges.iter_mut().zip(&mut survey.distances).zip(&mut survey.in_line);
        for ((block, (relevant, hidden)), ((ranges, distances), in_line)) in
            survey.blocks.iter().zip(standings).zip(findings)
        {
            if block.exists == 0 {
                continue;
            }
            let (offset, radii) = (lanes::<L>(&block.centres) - centre, L::new(block.radii));
            let way = (lanes(&block.velocities) - velocity) * L::splat(LOOK_AHEAD);
            let (squared, closing, length) =
                (offset.squared(), -offset.dot(way), way.squared() + 1e-6);
            let share = (closing / length).max(L::zero()).min(L::splat(1.0));
            *ranges = squared.numbers();
            *distances = (squared - share * (closing + closing - share * length)).numbers();

            let is_own = block.owned_by(player);
            let is_within = each!(slack in 2 => {
                let reach = radii + radius * [1.0, HYSTERESIS][slack];
                squared.is_at_most(reach * reach).bits() as u8
            });
            let is_near = is_within[0] | is_within[1] & *relevant;
            let is_wanted =
                is_near | !(block.placed & has_place) | block.fixtures | is_own.bits() as u8;
            *relevant = *relevant & !block.exists | is_wanted & block.exists;
            *hidden &= !block.exists;

            *in_line = 0;
            if block.targets & has_place != 0 {
                for &line in &recipient.lines_of_fire {
                    *in_line |= block.in_line::<L>(line) & block.targets;
                }
            }
        }

        // The roots have a loop of their own, so that they do not wait for the divisions.
        for (block, distances) in survey.blocks.iter().zip(&mut survey.distances) {
            if block.exists == 0 {
                continue;
            }
            let gap =
                (L::new(*distances).max(L::zero()).sqrt() - L::new(block.radii)).max(L::zero());
            let gap = L::mask(block.placed & has_place).select(gap, L::splat(PLACELESS));
            *distances = gap.unless(block.owned_by(player)).numbers();
        }
    }
}

impl Block {
    #[inline(always)]
    fn owned_by<L: Lanes>(&self, player: L) -> L {
        L::new(self.owners).is_at_most(player) & player.is_at_most(L::new(self.owners))
    }

    #[inline(always)]
    fn in_line<L: Lanes>(&self, (from, direction): (Position, Vec3)) -> u8 {
        let offset = lanes::<L>(&self.centres) - Vectors::splat(from - Position::ORIGIN);
        let (direction, radii) = (Vectors::splat(direction), L::new(self.radii));
        let along = offset.dot(direction);
        let width = radii + LINE_WIDTH + along * LINE_SPREAD;
        ((-radii).is_at_most(along)
            & (offset - direction * along).squared().is_at_most(width * width))
        .bits() as u8
    }
}

#[inline(always)]
fn lanes<L: Lanes>(vectors: &[[f32; LANES]; 3]) -> Vectors<L> {
    Vectors(each!(axis in 3 => L::new(vectors[axis])))
}
