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
pub(crate) struct Triggers {
    pub(super) volumes: Vec<Volume>,
    batches: Vec<Batch>,
    corner: Position,
    /// For each axis, a slab is two to this power of grid steps wide.
    slab_bits: [u32; 3],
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
        let slab_bits = [0, 1, 2].map(|axis| {
            let steps = (size[axis] * Position::STEPS_PER_METRE / SLABS as f32) as u32;
            steps.next_power_of_two().ilog2()
        });
        let mut triggers =
            Self { corner: Position::ORIGIN + (low - margin), slab_bits, ..Self::default() };
        triggers.batches =
            volumes.chunks(BATCH).map(|volumes| triggers.batch_of(volumes)).collect();
        Self { volumes, ..triggers }
    }

    pub(super) fn outlines(&self) -> impl Iterator<Item = (Trigger, Vec<[Position; 3]>)> {
        self.volumes.iter().map(|Volume { anchor, hull, trigger }| {
            let triangles = hull.triangles().map(|corners| corners.map(|it| *anchor + it));
            (*trigger, triangles.collect())
        })
    }

    /// A quick test of whether any volume may be within `reach` of a place, along each axis.
    #[inline]
    pub(crate) fn near(&self, reach: Vec3) -> impl Fn(Position) -> bool {
        let reach = steps_over(reach);
        move |centre| {
            let slabs = || [0, 1, 2].map(|axis| self.slabs(axis, centre, reach[axis]));
            self.batches.iter().any(|batch| batch.within(&slabs()) != 0)
        }
    }

    #[inline]
    pub(super) fn touching(
        &self,
        shape: Capsule,
        centre: Position,
    ) -> impl Iterator<Item = &Trigger> {
        let reach = steps_over(shape.half_extents());
        let slabs = [0, 1, 2].map(|axis| self.slabs(axis, centre, reach[axis]));
        let mut batches = self.batches.iter().enumerate();
        let (mut near, mut first_of_batch) = (0_u64, 0);
        std::iter::from_fn(move || {
            loop {
                while near == 0 {
                    let (index, batch) = batches.next()?;
                    (near, first_of_batch) = (batch.within(&slabs), index * BATCH);
                }
                let volume = &self.volumes[first_of_batch + near.trailing_zeros() as usize];
                near &= near - 1;
                if volume.hull.overlap(shape, centre - volume.anchor).is_some() {
                    return Some(&volume.trigger);
                }
            }
        })
    }

    fn batch_of(&self, volumes: &[Volume]) -> Batch {
        /// More than `f32` can be out by across the largest level.
        const SLACK: f32 = 0.01;
        let mut batch = Batch { begun_by: [[0; SLABS]; 3], not_ended_before: [[0; SLABS]; 3] };
        for (bit, volume) in volumes.iter().enumerate() {
            let [low, high] = volume.span_from(self.corner);
            let middle = self.corner + (low + high) / 2.0;
            let reach = steps_over((high - low) / 2.0 + Vec3::splat(SLACK));
            for (axis, reach) in reach.into_iter().enumerate() {
                let [first, last] = self.slabs(axis, middle, reach);
                let begun = &mut batch.begun_by[axis][first..];
                let not_ended = &mut batch.not_ended_before[axis][..=last];
                begun.iter_mut().chain(not_ended).for_each(|slab| *slab |= 1 << bit);
            }
        }
        batch
    }

    /// The first and the last slab within `reach` grid steps of `centre`.
    #[inline]
    fn slabs(&self, axis: usize, centre: Position, reach: i64) -> [usize; 2] {
        let offset = i64::from(centre.0[axis]) - i64::from(self.corner.0[axis]);
        let slab = |steps: i64| (steps >> self.slab_bits[axis]).clamp(0, SLABS as i64 - 1) as usize;
        [slab(offset - reach), slab(offset + reach)]
    }
}

/// Grid steps that cover each part of a length.
#[inline]
fn steps_over(lengths: Vec3) -> [i64; 3] {
    <[f32; 3]>::from(lengths * Position::STEPS_PER_METRE).map(|steps| i64::from(steps as i32) + 1)
}

impl Batch {
    #[inline]
    fn within(&self, slabs: &[[usize; 2]; 3]) -> u64 {
        let on_axis = |axis: usize| {
            let [first, last] = slabs[axis];
            self.begun_by[axis][last] & self.not_ended_before[axis][first]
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
