//! Imports glTF and GLB: every triangle that the scene shows is solid.

mod accessor;
mod buffers;
mod document;
mod mesh;
mod scene;
mod transform;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use ::gltf::json::mesh::Primitive;

pub(crate) use self::accessor::Elements;
pub(crate) use self::buffers::Buffers;
use self::document::lookup;
pub(crate) use self::document::{Document, parse, parse_part};
use self::mesh::Part;
use self::scene::Instance;
use super::draft::Draft;
use super::error::Place;
use super::{LevelError, limits};
use crate::geometry::{Layers, Surface};

/// The parts of each mesh that is shown, with their material ids, by the mesh's index.
type Meshes<'file> = BTreeMap<usize, Vec<(Part<'file>, u16)>>;

/// External buffers are looked for in `folder`, and refused without one.
pub(super) fn import(bytes: &[u8], folder: Option<&Path>) -> Result<Draft, LevelError> {
    let (document, chunk) = document::parse(bytes)?;
    let buffers = Buffers::new(&document, chunk.as_deref(), folder, bytes.len());
    let instances = scene::instances(&document, &buffers)?;

    let mut draft = Draft::default();
    let meshes = open_meshes(&instances, &document, &buffers, &mut draft)?;
    draft.source.triangles = count_triangles(&instances, &meshes)?;
    for instance in &instances {
        add_instance(instance, &meshes, &mut draft).map_err(|cause| {
            scene::place_of(instance.node).error(format!("meshes[{}]: {cause}", instance.mesh))
        })?;
    }
    Ok(draft)
}

fn open_meshes<'file>(
    instances: &[Instance],
    document: &Document,
    buffers: &'file Buffers,
    draft: &mut Draft,
) -> Result<Meshes<'file>, LevelError> {
    let mut meshes: Meshes =
        instances.iter().map(|instance| (instance.mesh.value(), Vec::new())).collect();
    let mut material_ids = BTreeMap::new();
    for (&mesh, parts) in &mut meshes {
        for (index, primitive) in document.meshes[mesh].primitives.iter().enumerate() {
            let place = Place::Item(format!("meshes[{mesh}].primitives[{index}]"));
            match Part::new(primitive, document, buffers).map_err(|cause| place.error(cause))? {
                Some(part) => {
                    let material =
                        match material_ids.entry(primitive.material.map(|index| index.value())) {
                            Entry::Occupied(known) => *known.get(),
                            Entry::Vacant(new) => *new.insert(
                                material_id(primitive, document, draft)
                                    .map_err(|cause| place.error(cause))?,
                            ),
                        };
                    parts.push((part, material));
                }
                None => draft.warnings.add(&place, "skipped a primitive that has no triangles"),
            }
        }
    }
    Ok(meshes)
}

fn material_id(
    primitive: &Primitive,
    document: &Document,
    draft: &mut Draft,
) -> Result<u16, String> {
    let Some(index) = primitive.material else { return Ok(0) };
    match &lookup(&document.materials, index, "materials")?.name {
        Some(name) => draft.material(name),
        None => draft.material(&format!("material {index}")),
    }
}

/// Counts before anything is built, so that a small file of many instances is refused at once.
fn count_triangles(instances: &[Instance], meshes: &Meshes) -> Result<usize, LevelError> {
    let mut total: usize = 0;
    for instance in instances {
        for (part, _) in &meshes[&instance.mesh.value()] {
            total = total.saturating_add(part.triangle_count());
            limits::room_for_one_more(total - 1, limits::PRIMITIVES, "triangles")
                .map_err(|cause| scene::place_of(instance.node).error(cause))?;
        }
    }
    Ok(total)
}

fn add_instance(instance: &Instance, meshes: &Meshes, draft: &mut Draft) -> Result<(), String> {
    let mirrored = instance.transform.mirrors();
    for &(ref part, material) in &meshes[&instance.mesh.value()] {
        let surface =
            Surface { layers: Layers::SOLID, material, tag: instance.node.value() as u32 };
        for n in 0..part.triangle_count() {
            let [a, b, c] = part
                .triangle(n)?
                .map(|corner| limits::within_reach(instance.transform.point(corner)));
            draft.add_triangle(if mirrored { [a?, c?, b?] } else { [a?, b?, c?] }, surface)?;
        }
    }
    Ok(())
}
