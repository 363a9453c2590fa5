//! A `[[terrain]]` table.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::files::Files;
use crate::geometry::Surface;
use crate::level::draft::Draft;
use crate::level::load::extension_of;
use crate::level::{LevelError, Terrain, limits};
use crate::math::Vec3;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TerrainTable {
    heights: String,
    size: Vec<f64>,
    corner: Option<Vec<f64>>,
    /// Of a raw file that is not square.
    columns: Option<usize>,
    material: Option<String>,
    /// An image, in which each of `materials` and the `holes` has a colour.
    paint: Option<String>,
    #[serde(default)]
    materials: BTreeMap<String, String>,
    holes: Option<String>,
}

/// What each colour of the paint stands for. `None` is a hole.
type Palette = BTreeMap<[u8; 3], Option<Surface>>;

impl TerrainTable {
    pub(super) fn add_to(&self, draft: &mut Draft, files: &mut Files) -> Result<(), String> {
        let size @ [x, _, z] = three("size", &self.size)?;
        let centred = Ok([-x / 2.0, 0.0, -z / 2.0]);
        let corner = self.corner.as_deref().map_or(centred, |corner| three("corner", corner))?;
        let size = Vec3::from(size.map(|metres| metres as f32));
        let mut terrain = files.open(&self.heights, |path, bytes| self.read(path, bytes, size))?;

        let mut surface_of =
            |name: &str| draft.material(name).map(|id| Surface::default().with_material(id));
        let plain = self.material.as_deref().map(&mut surface_of).transpose()?;
        let palette = self.palette(surface_of)?;
        match &self.paint {
            Some(name) => {
                terrain = files.open(name, |_, png| paint(terrain, png, &palette, plain))?
            }
            None if palette.is_empty() => {}
            None => return Err("`materials` and `holes` need a `paint` image".into()),
        }
        draft.parts.add_terrain(limits::within_reach(corner)?, terrain.0, plain.unwrap_or_default())
    }

    fn read(&self, path: &Path, bytes: &[u8], size: Vec3) -> Result<Terrain, LevelError> {
        match extension_of(path).as_str() {
            "raw" | "r16" => Terrain::from_raw(bytes, self.columns, size),
            #[cfg(feature = "png")]
            "png" => Terrain::from_png(bytes, size),
            #[cfg(not(feature = "png"))]
            "png" => Err(LevelError::new(NEEDS_PNG)),
            _ => Err(LevelError::new("heights must be in a 16-bit .png, .raw or .r16 file")),
        }
    }

    fn palette(
        &self,
        mut surface_of: impl FnMut(&str) -> Result<Surface, String>,
    ) -> Result<Palette, String> {
        let mut palette = Palette::new();
        let named = self.materials.iter().map(|(name, colour)| (Some(name.as_str()), colour));
        for (name, colour) in named.chain(self.holes.iter().map(|colour| (None, colour))) {
            if palette.insert(rgb(colour)?, name.map(&mut surface_of).transpose()?).is_some() {
                return Err(format!("the colour {colour} stands for two things"));
            }
        }
        Ok(palette)
    }
}

fn three(key: &str, numbers: &[f64]) -> Result<[f64; 3], String> {
    numbers.try_into().map_err(|_| format!("`{key}` must be [x, y, z], in metres"))
}

fn rgb(text: &str) -> Result<[u8; 3], String> {
    let digits = text.strip_prefix('#').filter(|it| it.len() == 6 && !it.starts_with('+'));
    let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    let [_, colour @ ..] =
        number.ok_or_else(|| format!("{text:?} is not a colour like \"#40a020\""))?.to_be_bytes();
    Ok(colour)
}

/// Stretches an image over the terrain. Colours that stand for nothing are `plain`, if there is one.
#[cfg(feature = "png")]
fn paint(
    terrain: Terrain,
    png: &[u8],
    palette: &Palette,
    plain: Option<Surface>,
) -> Result<Terrain, String> {
    let (image, cells) = (crate::level::image::Image::decode(png)?, terrain.cells());
    let pixel = |axis: usize, cell: usize| (2 * cell + 1) * image.size[axis] / (2 * cells[axis]);
    let mut stray = None;
    let painted = terrain.painted(|column, row| {
        let (x, y) = (pixel(0, column), pixel(1, row));
        let colour = image.colour(x, y);
        palette.get(&colour).copied().or(plain.map(Some)).unwrap_or_else(|| {
            stray.get_or_insert((x, y, colour));
            None
        })
    });
    if let Some((x, y, [red, green, blue])) = stray {
        return Err(format!(
            "pixel ({x}, {y}) is #{red:02x}{green:02x}{blue:02x}, which stands for nothing; add it \
             to `materials`, or name a `material` for all other colours"
        ));
    }
    painted.map_err(|error| error.to_string())
}

#[cfg(not(feature = "png"))]
fn paint(_: Terrain, _: &[u8], _: &Palette, _: Option<Surface>) -> Result<Terrain, String> {
    Err(NEEDS_PNG.into())
}

#[cfg(not(feature = "png"))]
const NEEDS_PNG: &str = "reading a PNG needs the cargo feature `png`";
