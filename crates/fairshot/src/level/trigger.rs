use super::limits;
use crate::geometry::{Capsule, Hull};
use crate::math::{Angle, Position, Vec3};

/// What a volume does to a character that touches it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Trigger {
    /// Moves it elsewhere.
    Teleport {
        /// Where its lowest point arrives. There is room for a standing default character.
        feet: Position,
        /// The way it then faces.
        yaw: Angle,
    },
    /// Throws it, as a jump pad does.
    Push {
        /// Replaces its velocity, in metres a second.
        velocity: Vec3,
    },
    /// Wears down its health, as lava does.
    Hurt {
        /// The damage for each second inside.
        damage_per_second: f32,
    },
}

impl Trigger {
    pub(super) fn check(&self) -> Result<(), String> {
        match *self {
            Self::Teleport { feet, .. } => limits::within_reach(feet.metres()).map(drop),
            Self::Push { velocity } if !velocity.is_finite() => {
                Err("its velocity must be finite".into())
            }
            Self::Hurt { damage_per_second: damage } if !(0.0..f32::INFINITY).contains(&damage) => {
                Err(format!("its damage is {damage} a second; it must be finite, and 0 or more"))
            }
            Self::Push { .. } | Self::Hurt { .. } => Ok(()),
        }
    }
}

pub(super) struct Volume {
    pub(super) anchor: Position,
    pub(super) hull: Hull,
    pub(super) trigger: Trigger,
}

/// Slices of the triggers' bounds along each axis. On a 100 m level each is about a body wide.
const SLABS: usize = 128;
const BATCH: usize = u64::BITS as usize;

/// All of a level's trigger volumes, indexed so that six loads rule out 64 of them. Unlike a
/// tree or a grid, it gives them in their own order and once each, with nothing to sort.
#[derive(Default)]
pub(super) struct Triggers {
    volumes: Vec<Volume>,
    batches: Vec<Batch>,
    corner: Position,
    slabs_per_metre: [f32; 3],
}

/// For each axis and slab, a bit for each of 64 volumes.
struct Batch {
    begun_by: [[u64; SLABS]; 3],
    not_ended_before: [[u64; SLABS]; 3],
}

impl Triggers {
    pub(super) fn new(volumes: Vec<Volume>) -> Self {
        let corner_of_all = |pick: fn(Vec3, Vec3) -> Vec3| {
            let corners = volumes.iter().flat_map(|volume| volume.span_from(Position::ORIGIN));
            corners.reduce(pick).unwrap_or_default()
        };
        // The margin leaves the outermost slabs empty, for whatever lies beyond them.
        let (low, high) = (corner_of_all(Vec3::lowest), corner_of_all(Vec3::highest));
        let margin = (high - low) * (2.0 / SLABS as f32) + Vec3::splat(1.0);
        let size = high - low + margin * 2.0;
        let mut triggers = Self {
            corner: Position::ORIGIN + (low - margin),
            slabs_per_metre: [0, 1, 2].map(|axis| SLABS as f32 / size[axis]),
            ..Self::default()
        };
        triggers.batches =
            volumes.chunks(BATCH).map(|volumes| triggers.batch_of(volumes)).collect();
        Self { volumes, ..triggers }
    }

    #[inline]
    pub(super) fn touching(
        &self,
        shape: Capsule,
        centre: Position,
    ) -> impl Iterator<Item = &Trigger> {
        let (offset, reach) = (centre - self.corner, shape.half_extents());
        let (first, last) = (self.slabs_of(offset - reach), self.slabs_of(offset + reach));
        let mut batches = self.batches.iter().zip(self.volumes.chunks(BATCH));
        let (mut near, mut volumes): (u64, &[Volume]) = (0, &[]);
        std::iter::from_fn(move || {
            loop {
                while near == 0 {
                    let batch;
                    (batch, volumes) = batches.next()?;
                    near = batch.between(first, last);
                }
                let volume = &volumes[near.trailing_zeros() as usize];
                near &= near - 1;
                if volume.hull.overlap(shape, centre - volume.anchor).is_some() {
                    return Some(&volume.trigger);
                }
            }
        })
    }

    fn batch_of(&self, volumes: &[Volume]) -> Batch {
        /// More than `f32` can be out by across the largest level.
        const SLACK: Vec3 = Vec3::splat(0.01);
        let mut batch = Batch { begun_by: [[0; SLABS]; 3], not_ended_before: [[0; SLABS]; 3] };
        for (bit, volume) in volumes.iter().enumerate() {
            let [low, high] = volume.span_from(self.corner);
            let (first, last) = (self.slabs_of(low - SLACK), self.slabs_of(high + SLACK));
            for axis in 0..3 {
                let begun = &mut batch.begun_by[axis][first[axis]..];
                let not_ended = &mut batch.not_ended_before[axis][..=last[axis]];
                begun.iter_mut().chain(not_ended).for_each(|slab| *slab |= 1 << bit);
            }
        }
        batch
    }

    #[inline]
    fn slabs_of(&self, offset: Vec3) -> [usize; 3] {
        [0, 1, 2].map(|axis| {
            usize::from((offset[axis] * self.slabs_per_metre[axis]) as u8).min(SLABS - 1)
        })
    }
}

impl Batch {
    #[inline]
    fn between(&self, first: [usize; 3], last: [usize; 3]) -> u64 {
        let on_axis = |axis: usize| {
            self.begun_by[axis][last[axis]] & self.not_ended_before[axis][first[axis]]
        };
        on_axis(0) & on_axis(1) & on_axis(2)
    }
}

impl Volume {
    fn span_from(&self, origin: Position) -> [Vec3; 2] {
        [Vec3::lowest, Vec3::highest].map(|pick| {
            (self.anchor - origin) + self.hull.vertices().reduce(pick).unwrap_or_default()
        })
    }
}
