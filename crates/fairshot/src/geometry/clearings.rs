//! Places where the level is nothing but one flat floor, remembered from tick to tick.
//!
//! Most of what moves is in one, and then need not ask the tree. What is remembered follows from
//! the geometry alone, so having it changes no answer.

use wide::i32x4;

use super::tolerance::{FLUSH, SNAP};
use super::vec3d::{Vec3d, max};
use super::{Contact, Layers, Nearby, StaticGeometry, Sweep};
use crate::math::{Position, Vec3};

/// A cell is 2 m each way.
const CELL_BITS: i32 = 13;
const HALF_CELL: f32 = (1 << (CELL_BITS - 1)) as f32 / Position::STEPS_PER_METRE;

/// How far a clearing reaches beyond its cell, in metres: enough for a character or a crate.
const REACH: f32 = 1.25;

/// Cells that are remembered: several plazas' worth.
const SLOTS: usize = 2048;

#[derive(Clone, Copy)]
struct Slot {
    cell: [i32; 3],
    /// The height of its floor.
    floor: Option<f64>,
}

/// Its queries must all be given the same geometry.
pub(crate) struct Clearings {
    slots: Vec<Slot>,
    nearby: Nearby,
}

impl Default for Clearings {
    fn default() -> Self {
        let unused = Slot { cell: [i32::MAX; 3], floor: None };
        Self { slots: vec![unused; SLOTS], nearby: Nearby::default() }
    }
}

impl Clearings {
    /// The height above `origin` of a level floor, if that lies all under a box and nothing else
    /// that stops movement is in it and higher. The box reaches `half` each way from `origin`.
    #[inline(always)]
    pub fn floor(
        &mut self,
        geometry: &StaticGeometry,
        origin: Position,
        half: Vec3,
    ) -> Option<f64> {
        if !(half.x <= REACH && half.y <= REACH && half.z <= REACH) {
            return None;
        }
        let [x, y, z, _] = (origin.lanes() >> CELL_BITS).to_array();
        // Neighbours, up to 32 cells each way, share no slot with each other on one storey.
        let index = x.wrapping_add(z.wrapping_mul(45)).wrapping_add(y.wrapping_mul(1013));
        let slot = &mut self.slots[index as usize % SLOTS];
        if slot.cell != [x, y, z] {
            *slot = Slot { cell: [x, y, z], floor: survey(geometry, [x, y, z], &mut self.nearby) };
        }
        slot.floor.map(|floor| floor - Vec3d::from(origin).y)
    }

    /// Where a short ray meets what stops movement. It is quickest if the ray goes down to a floor.
    #[inline]
    pub fn cast_down(
        &mut self,
        geometry: &StaticGeometry,
        origin: Position,
        ray: &Sweep,
    ) -> Option<Contact> {
        let middle = origin + (ray.start + ray.delta * 0.5);
        let (start, delta) = (Vec3d::from(ray.start), Vec3d::from(ray.delta));
        if let Some(floor) =
            self.floor(geometry, middle, ray.delta.abs() * 0.5 + Vec3::splat(SNAP as f32))
            && let height = start.y - (floor + (Vec3d::from(middle).y - Vec3d::from(origin).y))
            && height > SNAP
            && (height + delta.y).abs() > SNAP
        {
            let fraction = height / -delta.y;
            let point = (start + delta * fraction).to_f32();
            return (height < -delta.y).then_some(Contact {
                fraction: fraction as f32,
                normal: Vec3::Y,
                point,
            });
        }
        geometry.sweep(origin, ray, Layers::MOVEMENT).map(|(contact, _)| contact)
    }
}

#[cold]
fn survey(geometry: &StaticGeometry, [x, y, z]: [i32; 3], nearby: &mut Nearby) -> Option<f64> {
    let [x, y, z, _] =
        ((i32x4::from([x, y, z, 0]) << CELL_BITS) + (1 << (CELL_BITS - 1))).to_array();
    let (middle, half) = (Position([x, y, z]), Vec3::splat(HALF_CELL + REACH));
    geometry.gather(middle, -half, half, Layers::MOVEMENT, nearby);
    let top = nearby.0.iter().fold(f64::MIN, |top, &id| max(top, geometry.top(id)));
    let (middle, half) = (Vec3d::from(middle), f64::from(half.x));
    // A primitive is convex, so its top holds the whole square if it holds the corners.
    let is_floor = |&id: &u32| {
        let holds = |[x, z]: [f64; 2]| {
            geometry.is_top(id, middle, Vec3d::new(x, geometry.top(id) - middle.y, z))
        };
        geometry.top(id) > top - FLUSH
            && [[-half, -half], [-half, half], [half, -half], [half, half]].into_iter().all(holds)
    };
    nearby.0.iter().any(is_floor).then_some(top)
}
