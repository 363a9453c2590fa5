//! Turns the shapes that `scene.gd` finds into a level.

use fairshot::geometry::{Layers, Surface};
use fairshot::level::{Level, LevelBuilder, Terrain};
use fairshot::math::{Aim, Position, Vec3};
use fairshot_script::Fault;
use godot::prelude::*;

use crate::failure::or_zero;
use crate::level::FairshotLevel;

/// Its calls return nothing: `build` reports the first bad one.
#[derive(GodotClass)]
#[class(init)]
struct FairshotLevelBuilder {
    #[init(val = Level::builder())]
    level: LevelBuilder,
    label: String,
    surface: Surface,
    first_refusal: Option<String>,
}

#[godot_api]
impl FairshotLevelBuilder {
    /// Says what the shapes that follow are called in errors, and what they are made of.
    #[func]
    fn begin(&mut self, label: String, material: String, is_fence: bool) {
        let layers = if is_fence { Layers::MOVEMENT } else { Layers::SOLID };
        self.surface = Surface::new(layers).with_material(self.level.material(&material));
        self.level.label(&label).surface(self.surface);
        self.label = label;
    }

    #[func]
    fn add_hull(&mut self, points: PackedVector3Array) {
        if let Some(points) = self.positions(points.as_slice().iter().copied()) {
            self.level.hull(&points);
        }
    }

    #[func]
    fn add_triangles(&mut self, corners: PackedVector3Array, frame: Transform3D) {
        let corners = self.positions(corners.as_slice().iter().map(|&corner| frame * corner));
        // A front face runs clockwise in Godot, and the other way in Fairshot or in a mirror.
        let is_mirrored = frame.basis.determinant() < 0.0;
        for &[a, b, c] in corners.unwrap_or_default().as_chunks().0 {
            self.level.triangle(if is_mirrored { [a, b, c] } else { [a, c, b] });
        }
    }

    /// As in a `HeightMapShape3D`: samples a unit apart about the origin, and NaN for a hole.
    #[func]
    fn add_height_map(&mut self, heights: PackedFloat32Array, columns: i64, frame: Transform3D) {
        let heights = heights.as_slice();
        let columns = usize::try_from(columns).unwrap_or(0);
        if columns < 2 || heights.len() / columns < 2 || !heights.len().is_multiple_of(columns) {
            return self.refuse("its heights are not two or more whole rows of two or more".into());
        }
        let map = HeightMap { heights, columns, rows: heights.len() / columns };
        let scale = frame.basis.get_scale();
        let is_upright = frame.basis == Basis::from_scale(scale) && scale.x > 0.0;
        if is_upright {
            self.add_terrain(&map, frame, scale);
        } else {
            self.add_triangles(map.triangles().collect(), frame);
        }
    }

    #[func]
    fn add_spawn(&mut self, feet: Vector3, facing: Vector3) {
        if let Some(&[feet, _]) = self.positions([feet, facing]).as_deref() {
            self.level.spawn(feet, Aim::along(facing.to_array().into()).yaw);
        }
    }

    /// Makes `build` fail, with this cause.
    #[func]
    fn refuse(&mut self, cause: String) {
        self.first_refusal.get_or_insert_with(|| format!("{}: {cause}", self.label));
    }

    /// The level, or null after an error. Either way the builder is left empty.
    #[func]
    fn build(&mut self) -> Option<Gd<FairshotLevel>> {
        let mut level = std::mem::replace(&mut self.level, Level::builder());
        self.surface = Surface::default();
        or_zero(|| match self.first_refusal.take() {
            Some(refusal) => Err(Fault::Argument.because(refusal)),
            None => Ok(Some(FairshotLevel::holding(level.build()?))),
        })
    }
}

impl FairshotLevelBuilder {
    fn add_terrain(&mut self, map: &HeightMap<'_>, frame: Transform3D, scale: Vector3) {
        /// Level ground still needs a span for its heights to be shares of.
        const LEAST_SPAN: f32 = 0.01;
        let low = map.heights.iter().copied().fold(f32::INFINITY, f32::min);
        let high = map.heights.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        let span = (high - low).max(LEAST_SPAN / scale.y);
        let corner = frame * Vector3 { y: low, ..map.sample([0, 0]) };
        let size = scale * Vector3::new(map.columns as f32 - 1.0, span, map.rows as f32 - 1.0);
        let Some(&[corner, _]) = self.positions([corner, size]).as_deref() else { return };

        let share = |height: &f32| ((height - low) / span * f32::from(u16::MAX)).round() as u16;
        let heights = map.heights.iter().map(share).collect();
        let mut terrain = Terrain::new(map.columns, heights, Vec3::from(size.to_array()));
        if map.heights.iter().any(|height| height.is_nan()) {
            let paint = |column, row| map.cell([column, row]).map(|_| self.surface);
            terrain = terrain.and_then(|terrain| terrain.painted(paint));
        }
        match terrain {
            Ok(terrain) => _ = self.level.terrain(corner, terrain),
            Err(error) => self.refuse(error.to_string()),
        }
    }

    fn positions(&mut self, points: impl IntoIterator<Item = Vector3>) -> Option<Vec<Position>> {
        let position = |point: Vector3| {
            point.is_finite().then(|| Position::from(point.to_array().map(f64::from)))
        };
        let positions: Option<_> = points.into_iter().map(position).collect();
        if positions.is_none() {
            self.refuse("its size or its transform is not finite".into());
        }
        positions
    }
}

struct HeightMap<'a> {
    heights: &'a [f32],
    columns: usize,
    rows: usize,
}

impl HeightMap<'_> {
    fn sample(&self, [column, row]: [usize; 2]) -> Vector3 {
        let centred = |index: usize, count: usize| index as f32 - (count - 1) as f32 / 2.0;
        let height = self.heights[row * self.columns + column];
        Vector3::new(centred(column, self.columns), height, centred(row, self.rows))
    }

    /// Its corners, clockwise from above, unless it is a hole.
    fn cell(&self, [x, z]: [usize; 2]) -> Option<[Vector3; 4]> {
        let corners = [[x, z], [x + 1, z], [x + 1, z + 1], [x, z + 1]].map(|at| self.sample(at));
        corners.iter().all(|corner| !corner.y.is_nan()).then_some(corners)
    }

    /// Each cell is cut along the same diagonal as one of terrain.
    fn triangles(&self) -> impl Iterator<Item = Vector3> {
        let cells = (0..self.rows - 1).flat_map(|z| (0..self.columns - 1).map(move |x| [x, z]));
        cells.filter_map(|at| self.cell(at)).flat_map(|[a, b, c, d]| [a, b, c, a, c, d])
    }
}
