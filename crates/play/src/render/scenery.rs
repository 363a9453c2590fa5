//! A level as meshes.
//!
//! Most levels are meshed whole. A vast one is meshed in tiles around the camera, and the land
//! beyond those is a coarse sheet that is dropped onto it from above.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use fairshot::geometry::Layers;
use fairshot::level::{Level, Solid};
use fairshot::math::{Position, Vec3};

use super::Camera;
use super::facets::{Facet, creases, normal};
use super::palette;
use super::shapes::{Paint, Triangles};

/// The most solids in a level that is meshed whole. All that is in view is sent on every frame.
const WHOLE: usize = 200_000;

/// The side of a tile, and how many are meshed on each side of the camera's.
const TILE: f64 = 64.0;
const TILES_AROUND: i32 = 2;

/// The side of the cubes that are left out when they are out of view, in metres.
const PATCH: f64 = 16.0;

type Tile = [i32; 2];

/// Triangles, and a ball around them.
struct Patch {
    centre: Position,
    radius: f32,
    triangles: Triangles,
}

pub(super) struct Scenery {
    level: Arc<Level>,
    is_vast: bool,
    /// A level that is meshed whole has one.
    tiles: HashMap<Tile, Vec<Patch>>,
    distant: HashMap<Tile, Patch>,
}

impl Scenery {
    pub fn new(level: Arc<Level>) -> Self {
        let is_vast = level.solids().nth(WHOLE).is_some();
        let distant = if is_vast { distant_land(&level) } else { HashMap::new() };
        Self { level, is_vast, tiles: HashMap::new(), distant }
    }

    pub fn is_of(&self, level: &Arc<Level>) -> bool {
        Arc::ptr_eq(&self.level, level)
    }

    /// The distance at which haze hides everything, in metres.
    pub fn range(&self) -> f32 {
        let [low, high] = self.level.bounds();
        ((high - low).length() * 0.6).clamp(260.0, 0.5 * Camera::FAR)
    }

    /// Meshes the nearest tile that is missing, and says whether there was one.
    pub fn build_around(&mut self, eye: Position) -> bool {
        let level = &*self.level;
        if !self.is_vast {
            let is_new = self.tiles.is_empty();
            self.tiles.entry([0; 2]).or_insert_with(|| patches(level, level.solids(), |_| true));
            return is_new;
        }
        let [x, z] = tile_of(eye);
        let remoteness = |tile: &Tile| (tile[0] - x).abs().max((tile[1] - z).abs());
        self.tiles.retain(|tile, _| remoteness(tile) <= TILES_AROUND + 1);
        let around = || -TILES_AROUND..=TILES_AROUND;
        let wanted = around().flat_map(|east| around().map(move |south| [x + east, z + south]));
        let missing = wanted.filter(|tile| !self.tiles.contains_key(tile));
        let Some(tile) = missing.min_by_key(remoteness) else { return false };

        let [low, high] = level.bounds().map(|corner| corner.metres()[1]);
        let solids = level.solids_in([place(tile, [0.0; 2], low), place(tile, [1.0; 2], high)]);
        // A triangle is drawn with the tile of its centre, unless that may be far away.
        let is_ours = |facet: &Facet| {
            let is_large =
                |corner: &Position| f64::from((*corner - facet.centre()).length()) > TILE;
            tile_of(facet.centre()) == tile || facet.corners.iter().any(is_large)
        };
        self.tiles.insert(tile, patches(level, solids, is_ours));
        true
    }

    /// Draws each patch whose ball `shows`, the nearest first so that it hides the rest.
    pub fn draw(&self, eye: Position, shows: impl Fn(Position, f32) -> bool) {
        let distant = self.distant.iter().filter(|(tile, _)| !self.tiles.contains_key(*tile));
        let all = self.tiles.values().flatten().chain(distant.map(|(_, patch)| patch));
        let range = |patch: &Patch| (patch.centre - eye).length() - patch.radius;
        let limit = self.range();
        let mut shown: Vec<_> =
            all.filter(|patch| range(patch) < limit && shows(patch.centre, patch.radius)).collect();
        shown.sort_by(|one, other| range(one).total_cmp(&range(other)));
        shown.iter().for_each(|patch| patch.triangles.draw());
    }
}

impl Patch {
    fn at(centre: Position) -> Self {
        Self { centre, radius: 0.0, triangles: Triangles::default() }
    }

    fn add(&mut self, Facet { corners, paint }: &Facet, lined: [bool; 3]) {
        let reaches = corners.iter().map(|corner| (*corner - self.centre).length());
        self.radius = reaches.fold(self.radius, f32::max);
        self.triangles.facet(*corners, lined, *paint);
    }
}

fn tile_of(point: Position) -> Tile {
    let [x, _, z] = point.metres();
    [x, z].map(|metres| (metres / TILE).floor() as i32)
}

/// The point at these shares of the way across a tile.
fn place([x, z]: Tile, [east, south]: [f64; 2], height: f64) -> Position {
    Position::new((f64::from(x) + east) * TILE, height, (f64::from(z) + south) * TILE)
}

/// The paint for a material and a normal.
fn painter(level: &Level) -> impl Fn(u16, Vec3) -> Option<Paint> {
    let paints: Vec<_> = level.materials().iter().map(|name| palette::material(name)).collect();
    // A level from code numbers its materials, and has no names for them.
    move |material, normal| match paints.get(usize::from(material)) {
        Some(paint) => Some(paint.as_ref()?(normal)),
        None => Some(palette::material(&material.to_string())?(normal)),
    }
}

fn patches<'a>(
    level: &Level,
    solids: impl Iterator<Item = Solid<'a>>,
    keeps: impl Fn(&Facet) -> bool,
) -> Vec<Patch> {
    let paint = &painter(level);
    let visible = solids.filter(|it| it.surface().layers.intersects(Layers::SIGHT | Layers::SHOTS));
    let facets: Vec<_> = visible
        .flat_map(|solid| {
            solid.triangles().filter_map(move |corners| {
                Some(Facet { corners, paint: paint(solid.surface().material, normal(corners))? })
            })
        })
        .collect();

    let mut patches = BTreeMap::new();
    for (facet, lined) in facets.iter().zip(creases(&facets)).filter(|(facet, _)| keeps(facet)) {
        let cube = facet.centre().metres().map(|metres| (metres / PATCH).floor() as i32);
        let middle = cube.map(|index| (f64::from(index) + 0.5) * PATCH);
        patches.entry(cube).or_insert_with(|| Patch::at(middle.into())).add(facet, lined);
    }
    patches.into_values().collect()
}

/// For each tile, eight triangles through the ground.
fn distant_land(level: &Level) -> HashMap<Tile, Patch> {
    let ([low, high], paint) = (level.bounds(), painter(level));
    let down = Vec3::Y * ((low - high).y - 2.0);
    let land = |tile: Tile| {
        let top = |shares: [f64; 2]| {
            let above = place(tile, shares, high.metres()[1] + 1.0);
            let probe = |aside: Vec3| level.cast_ray(above + aside, down, Layers::SIGHT);
            // The lowest of a few, so that a roof or a tree does not become a hill.
            let hits = [Vec3::ZERO, Vec3::X * 8.0, Vec3::Z * 8.0].into_iter().filter_map(probe);
            let hit = hits.max_by(|one, other| one.fraction.total_cmp(&other.fraction))?;
            Some((above + down * hit.fraction, hit.surface.material))
        };
        let (middle, _) = top([0.5; 2])?;
        let rim = [[0, 0], [0, 1], [0, 2], [1, 2], [2, 2], [2, 1], [2, 0], [1, 0], [0, 0]];
        let rim = rim.map(|halves| top(halves.map(|it| 0.5 * f64::from(it))));
        let mut patch = Patch::at(middle);
        for ((from, material), (to, _)) in rim.windows(2).filter_map(|pair| pair[0].zip(pair[1])) {
            let corners = [middle, from, to];
            let paint = paint(material, normal(corners))?;
            patch.add(&Facet { corners, paint }, [false; 3]);
        }
        Some((tile, patch))
    };
    let [[west, north], [east, south]] = [low, high].map(tile_of);
    (west..=east).flat_map(|x| (north..=south).map(move |z| [x, z])).filter_map(land).collect()
}
