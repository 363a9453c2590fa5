use super::{SourceCounts, limits};
use crate::geometry::{Ground, Heightfield, Instance, Parts, Placement, StaticGeometry, Surface};
use crate::math::{Position, Quat};

/// The terrain and instances of a level being put together, held to the limits. Its errors are
/// causes, to which the caller adds the place.
#[derive(Default)]
pub(super) struct PartsDraft {
    pub(super) parts: Parts,
    /// Hulls and triangles in the prefabs.
    pub(super) stored: usize,
    /// The same, for each time that they are placed.
    placed: usize,
    cells: usize,
}

impl PartsDraft {
    /// Ground that is not painted gets `surface`.
    pub(super) fn add_terrain(
        &mut self,
        corner: Position,
        mut ground: Ground,
        surface: Surface,
    ) -> Result<(), String> {
        limits::room_for_one_more(self.parts.terrains.len(), limits::TERRAINS, "terrains")?;
        self.cells += ground.cells[0] as usize * ground.cells[1] as usize;
        limits::room_for_one_more(self.cells - 1, limits::TERRAIN_CELLS, "cells of terrain")?;
        let (low, size) = (corner.metres(), Position(ground.size).metres());
        limits::within_reach(low)?;
        limits::within_reach([0, 1, 2].map(|axis| low[axis] + size[axis]))?;
        if ground.paint.is_empty() {
            ground.surfaces = vec![surface];
        }
        ground.heights.shrink_to_fit();
        self.parts.terrains.push(Heightfield::new(corner, ground));
        Ok(())
    }

    /// `outside` is how many hulls and triangles the level has outside prefabs.
    pub(super) fn add_prefab(
        &mut self,
        prefab: StaticGeometry,
        outside: usize,
    ) -> Result<(), String> {
        limits::room_for_one_more(self.parts.prefabs.len(), limits::PREFABS, "prefabs")?;
        if prefab.stored_count() == 0 {
            return Err("it has no hull and no triangle with an area".into());
        }
        self.stored += prefab.stored_count() as usize;
        let count = outside + self.stored - 1;
        limits::room_for_one_more(count, limits::PRIMITIVES, "hulls and triangles")?;
        self.parts.prefabs.push(prefab);
        Ok(())
    }

    pub(super) fn add_instance(
        &mut self,
        prefab: u32,
        position: Position,
        rotation: Quat,
    ) -> Result<(), String> {
        limits::room_for_one_more(self.parts.instances.len(), limits::INSTANCES, "instances")?;
        let solids = self.parts.prefabs.get(prefab as usize);
        let solids = solids.ok_or("its prefab is not one of this level's")?;
        self.placed += solids.stored_count() as usize;
        let what = "hulls and triangles in its instances";
        limits::room_for_one_more(self.placed - 1, limits::PLACED_PRIMITIVES, what)?;
        let length_squared: f32 = <[f32; 4]>::from(rotation).iter().map(|part| part * part).sum();
        if !(0.999..1.001).contains(&length_squared) {
            return Err("its rotation is not of unit length".into());
        }
        limits::within_reach(position.metres())?;
        let placement = Placement::new(position, rotation);
        for corner in placement.bounds_of(solids) {
            limits::within_reach(corner)?;
        }
        self.parts.instances.push(Instance { prefab, placement });
        Ok(())
    }

    pub(super) fn counted_in(&self, source: SourceCounts) -> SourceCounts {
        SourceCounts { terrain_cells: self.cells, instances: self.parts.instances.len(), ..source }
    }
}
