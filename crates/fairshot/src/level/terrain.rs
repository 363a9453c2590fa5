//! Ground given as a grid of heights.

use super::{LevelError, limits};
use crate::geometry::{Ground, HOLE, Surface};
use crate::math::{Position, Vec3};

/// A grid of 16-bit heights, to place with [`LevelBuilder::terrain`](super::LevelBuilder::terrain).
///
/// Rows run along x, and follow each other along z. The cell between four samples is two
/// triangles, cut from its lowest x and z to its highest, and solid from both sides like any other.
///
/// ```
/// # use fairshot::{geometry::Surface, level::{Level, Terrain}, math::{Position, Vec3}};
/// let ramp = (0..65 * 65).map(|sample| sample % 65 * 1000).collect();
/// let terrain = Terrain::new(65, ramp, Vec3::new(64.0, 10.0, 64.0))?
///     .painted(|column, row| ((column, row) != (8, 8)).then(Surface::default))?;
/// let level = Level::builder().terrain(Position::new(-32.0, 0.0, -32.0), terrain).build()?;
/// # Ok::<(), fairshot::level::LevelError>(())
/// ```
#[derive(Clone)]
pub struct Terrain(pub(super) Ground);

impl Terrain {
    /// Terrain from `heights`, row by row, with `columns` of them in a row. `size` is how far it
    /// reaches along x and z, and how far a height of 65,535 is above one of 0, in metres.
    pub fn new(columns: usize, heights: Vec<u16>, size: Vec3) -> Result<Self, LevelError> {
        let rows = heights.len().checked_div(columns).unwrap_or(0);
        if rows * columns != heights.len() {
            let cause = format!("{} heights do not make whole rows of {columns}", heights.len());
            return Err(LevelError::new(cause));
        }
        let cells = cells_between([columns, rows]).map_err(LevelError::new)?;
        let Position(size) = Position::from(<[f32; 3]>::from(size).map(f64::from));
        check_size(cells, size).map_err(LevelError::new)?;
        Ok(Self(Ground { cells, size, heights, paint: Vec::new(), surfaces: Vec::new() }))
    }

    /// Terrain from a raw file of little-endian 16-bit heights, as Unity, Unreal, Gaea and World
    /// Machine write. With no `columns` it must be square. `size` is as for [`new`](Self::new).
    pub fn from_raw(bytes: &[u8], columns: Option<usize>, size: Vec3) -> Result<Self, LevelError> {
        let (length, side) = (bytes.len(), (bytes.len() / 2).isqrt());
        if !length.is_multiple_of(2) || (columns.is_none() && 2 * side * side != length) {
            let shape = if columns.is_none() { "a square; give its `columns`" } else { "rows" };
            return Err(LevelError::new(format!(
                "its {length} bytes are not 16-bit heights that make {shape}"
            )));
        }
        Self::new(columns.unwrap_or(side), little_endian(bytes), size)
    }

    /// Its cells along x and along z: one fewer than its samples.
    pub fn cells(&self) -> [usize; 2] {
        self.0.cells.map(|cells| cells as usize)
    }

    /// Gives each cell, by its column and row, one of up to 255 surfaces, or `None` for a hole.
    /// Terrain that is not painted has the builder's surface.
    pub fn painted(
        self,
        mut surface_of: impl FnMut(usize, usize) -> Option<Surface>,
    ) -> Result<Self, LevelError> {
        let [columns, rows] = self.cells();
        let (mut paint, mut surfaces) = (Vec::with_capacity(columns * rows), Vec::new());
        let mut last = (None, HOLE);
        for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |at| (at, row))) {
            let surface = surface_of(column, row);
            if surface != last.0 {
                last = (surface, surface.map_or(Ok(HOLE), |it| number_of(it, &mut surfaces))?);
            }
            paint.push(last.1);
        }
        Ok(Self(Ground { paint, surfaces, ..self.0 }))
    }
}

impl std::fmt::Debug for Terrain {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Terrain").field("cells", &self.cells()).finish_non_exhaustive()
    }
}

pub(super) fn little_endian(bytes: &[u8]) -> Vec<u16> {
    bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect()
}

fn number_of(surface: Surface, known: &mut Vec<Surface>) -> Result<u8, LevelError> {
    if let Some(number) = known.iter().position(|other| *other == surface) {
        return Ok(number as u8);
    }
    if known.len() == usize::from(HOLE) {
        return Err(LevelError::new(format!("a terrain may have at most {HOLE} surfaces")));
    }
    known.push(surface);
    Ok(known.len() as u8 - 1)
}

pub(super) fn cells_between(samples @ [columns, rows]: [usize; 2]) -> Result<[u32; 2], String> {
    let most = limits::TERRAIN_SIDE + 1;
    if samples.iter().all(|side| (2..=most).contains(side)) {
        return Ok(samples.map(|side| side as u32 - 1));
    }
    Err(format!("it is {columns} by {rows} samples; each side must be from 2 to {most}"))
}

/// `size` is in grid steps.
pub(super) fn check_size(cells: [u32; 2], size: [i32; 3]) -> Result<(), String> {
    /// Above the position grid's step.
    const LOWEST: f64 = 0.0009;
    let size @ [x, y, z] = Position(size).metres();
    let narrowest = limits::TERRAIN_CELL;
    if !size.iter().all(|part| (LOWEST..=2.0 * limits::REACH).contains(part)) {
        let most = 2.0 * limits::REACH;
        return Err(format!("its size is [{x}, {y}, {z}]; each must be from 0.001 to {most} m"));
    }
    let [across, along] = [x / f64::from(cells[0]), z / f64::from(cells[1])];
    if across < 0.999 * narrowest || along < 0.999 * narrowest {
        return Err(format!(
            "its cells are {across:.3} by {along:.3} m; they must be at least {narrowest} m wide"
        ));
    }
    Ok(())
}
