//! The parts of a glTF document that collision needs. Leaving out the rest means that no
//! texture, animation or extension of theirs can keep a level from loading.

use std::borrow::Cow;

use ::gltf::Glb;
use ::gltf::json::buffer::{Buffer, View};
use ::gltf::json::{Accessor, Index, Mesh, Node, deserialize};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::level::LevelError;
use crate::level::error::Place;

const GLB_MAGIC: &[u8] = b"glTF";
/// The magic, the version and the length of the whole file.
const GLB_HEADER_BYTES: usize = 12;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Document {
    extensions_required: Vec<String>,
    pub(super) accessors: Vec<Accessor>,
    pub(super) buffers: Vec<Buffer>,
    pub(super) buffer_views: Vec<View>,
    pub(super) materials: Vec<Material>,
    pub(super) meshes: Vec<Mesh>,
    pub(super) nodes: Vec<Node>,
    pub(super) scene: Option<Index<Scene>>,
    pub(super) scenes: Vec<Scene>,
}

#[derive(Deserialize)]
pub(super) struct Material {
    pub(super) name: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub(super) nodes: Vec<Index<Node>>,
}

/// Read first and alone, because glTF 1 differs in the type of nearly everything else.
#[derive(Deserialize)]
struct Versioned {
    asset: Asset,
}

#[derive(Deserialize)]
struct Asset {
    version: String,
}

type Chunk<'file> = Cow<'file, [u8]>;

/// The document, and the binary chunk if it came in a GLB that has one.
pub(crate) fn parse(bytes: &[u8]) -> Result<(Document, Option<Chunk<'_>>), LevelError> {
    let (json, chunk) = split(bytes)?;
    let version = from_json::<Versioned>(&json)?.asset.version;
    if version.split('.').next() != Some("2") {
        let cause = format!("it is {version:?}; only glTF 2 is supported");
        return Err(Place::Item("asset.version".into()).error(cause));
    }
    let document: Document = from_json(&json)?;
    let packs_geometry = |name: &&String| name.contains("draco") || name.contains("meshopt");
    if let Some(name) = document.extensions_required.iter().find(packs_geometry) {
        let cause =
            format!("{} is not supported; export it without mesh compression", name.escape_debug());
        return Err(Place::Item("extensionsRequired".into()).error(cause));
    }
    Ok((document, chunk))
}

/// Parts of the document that a [`Document`] leaves out.
pub(crate) fn parse_part<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, LevelError> {
    from_json(&split(bytes)?.0)
}

fn split(bytes: &[u8]) -> Result<(Chunk<'_>, Option<Chunk<'_>>), LevelError> {
    if !bytes.starts_with(GLB_MAGIC) {
        return Ok((bytes.into(), None));
    }
    let glb = unpack(bytes).map_err(|cause| Place::Item("GLB container".into()).error(cause))?;
    Ok((glb.json, glb.bin))
}

fn from_json<T: DeserializeOwned>(json: &[u8]) -> Result<T, LevelError> {
    // Some exporters pad the JSON chunk with zeros instead of spaces.
    deserialize::from_str(String::from_utf8_lossy(json).trim_end_matches('\0'))
        .map_err(|error| LevelError::new(format!("not valid glTF: {error}")))
}

fn unpack(bytes: &[u8]) -> Result<Glb<'_>, String> {
    let Some(&[.., a, b, c, d]) = bytes.first_chunk::<GLB_HEADER_BYTES>() else {
        return Err("the header is cut short; is the file truncated?".into());
    };
    let length = u32::from_le_bytes([a, b, c, d]) as usize;
    if !(GLB_HEADER_BYTES..=bytes.len()).contains(&length) {
        return Err(format!(
            "the header promises {length} bytes, but the file has {}; is it truncated?",
            bytes.len()
        ));
    }
    Glb::from_slice(&bytes[..length]).map_err(|error| error.to_string())
}

/// The item that an index refers to. `list` is the array's name in the document.
pub(super) fn lookup<'a, T, U>(
    items: &'a [T],
    index: Index<U>,
    list: &str,
) -> Result<&'a T, String> {
    items.get(index.value()).ok_or_else(|| format!("{list}[{}] does not exist", index.value()))
}
