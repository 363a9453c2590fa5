//! A level described in TOML, which names the files that its terrain and meshes are in.

mod files;
mod terrain;

use serde::Deserialize;
use toml::Spanned;

use self::files::Files;
use self::terrain::TerrainTable;
use super::draft::Draft;
use super::error::Place;
use super::{LevelError, LevelLoader, Spawn, limits};
use crate::geometry::StaticGeometry;
use crate::math::{Angle, Position, Quat, Vec3};
use crate::stored;

/// Room for some hundred thousand instances.
const MOST_BYTES: usize = 16 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Description {
    base: Option<Spanned<String>>,
    #[serde(default)]
    spawns: Vec<Stand>,
    #[serde(default)]
    terrain: Vec<Spanned<TerrainTable>>,
    #[serde(default)]
    instances: Vec<InstancesTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct InstancesTable {
    file: Spanned<String>,
    at: Vec<Stand>,
}

/// `[x, y, z]` or `[x, y, z, yaw]`.
type Stand = Spanned<Vec<f64>>;

/// Where each line but the first starts.
struct Lines(Vec<usize>);

impl Lines {
    fn at(&self, offset: usize) -> Place {
        Place::Line(self.0.partition_point(|&start| start <= offset) as u32 + 1)
    }

    fn of<T>(&self, value: &Spanned<T>) -> Place {
        self.at(value.span().start)
    }
}

pub(super) fn import(
    bytes: &[u8],
    folder: Option<&std::path::Path>,
    loader: &LevelLoader,
) -> Result<Draft, LevelError> {
    let (description, lines) = parse(bytes)?;
    let mut files = Files::new(folder, loader);
    let mut draft = Draft::default();
    if let Some(name) = &description.base {
        draft = files.level(name.get_ref()).map_err(|cause| lines.of(name).error(cause))?;
        let warnings = std::mem::take(&mut draft.warnings);
        draft.warnings.absorb(warnings, &lines.of(name));
    }
    for table in &description.terrain {
        let added = table.get_ref().add_to(&mut draft, &mut files);
        added.map_err(|cause| lines.of(table).error(cause))?;
    }
    for InstancesTable { file, at } in &description.instances {
        let (prefab, place) = (draft.parts.parts.prefabs.len() as u32, lines.of(file));
        let added = files.level(file.get_ref()).and_then(|it| add_prefab(&mut draft, it, &place));
        added.map_err(|cause| place.error(cause))?;
        for stand in at {
            let added = place_and_yaw(stand).and_then(|(position, yaw)| {
                draft.parts.add_instance(prefab, position, Quat::from_axis_angle(Vec3::Y, yaw))
            });
            added.map_err(|cause| lines.of(stand).error(cause))?;
        }
    }
    for stand in &description.spawns {
        let place = lines.of(stand);
        draft.source.spawns += 1;
        let added = place_and_yaw(stand)
            .and_then(|(feet, yaw)| draft.add_spawn(Spawn { feet, yaw }, &place));
        added.map_err(|cause| place.error(cause))?;
    }
    Ok(draft)
}

fn parse(bytes: &[u8]) -> Result<(Description, Lines), LevelError> {
    if bytes.len() > MOST_BYTES {
        let most = MOST_BYTES >> 20;
        return Err(LevelError::new(format!("a level description may be at most {most} MiB")));
    }
    let lines = Lines((1..=bytes.len()).filter(|&at| bytes[at - 1] == b'\n').collect());
    let text = str::from_utf8(bytes).map_err(|error| {
        lines.at(error.valid_up_to()).error("this is not UTF-8 text; save the file as UTF-8")
    })?;
    let description = stored::parse(text).map_err(|it| lines.at(it.offset).error(it.cause))?;
    Ok((description, lines))
}

fn place_and_yaw(stand: &Stand) -> Result<(Position, Angle), String> {
    let (place, yaw) = match *stand.get_ref().as_slice() {
        [x, y, z] => ([x, y, z], 0.0),
        [x, y, z, yaw] if yaw.is_finite() => ([x, y, z], yaw % 360.0),
        _ => return Err("a place is [x, y, z] or [x, y, z, yaw], in metres and degrees".into()),
    };
    Ok((limits::within_reach(place)?, Angle::from_degrees(yaw as f32)))
}

/// Makes a prefab of another file's solids, with their materials renumbered.
fn add_prefab(draft: &mut Draft, mut other: Draft, place: &Place) -> Result<(), String> {
    if other.has_more_than_solids() {
        draft.warnings.add(place, "skipped the starts, triggers and movers of an instanced file");
    }
    let names = other.material_names();
    let ids: Vec<u16> = names.iter().map(|name| draft.material(name)).collect::<Result<_, _>>()?;
    for (_, surface) in &mut other.solids {
        surface.material = ids[usize::from(surface.material)];
    }
    draft.source.brushes += other.source.brushes;
    draft.source.triangles += other.source.triangles;
    draft.warnings.absorb(other.warnings, place);
    draft.parts.add_prefab(StaticGeometry::new(other.solids), draft.solids.len())
}
