//! Bakes a glTF file's joints and animations. Every number is rounded onto a grid, by
//! arithmetic that gives the same bits everywhere.

mod bones;
mod clips;

use std::path::Path;

use ::gltf::json::{Accessor, Index};
use serde::Deserialize;

use super::{Skeleton, SkeletonError};
use crate::level::gltf::{Buffers, parse, parse_part};
use crate::level::{FILE_BYTES, read_file};
use crate::math::{Quat, Vec3};

/// Steps in a metre of an offset, and in one unit of a quaternion's part.
const GRID: f64 = 16_384.0;

/// The furthest that a bone may be from its parent along an axis, in metres.
const LONGEST_BONE: f64 = 100.0;

/// How far two scales may differ, as a share, and be the same. Exporters leave noise in them.
const SCALE_NOISE: f64 = 0.01;

/// What a skeleton needs of a document, beyond what a level does.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Source {
    nodes: Vec<Node>,
    skins: Vec<Skin>,
    animations: Vec<Animation>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Node {
    name: Option<String>,
    children: Vec<usize>,
    matrix: Option<[f64; 16]>,
    translation: [f64; 3],
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
}

#[derive(Deserialize)]
struct Skin {
    joints: Vec<usize>,
}

#[derive(Deserialize)]
struct Animation {
    name: Option<String>,
    channels: Vec<Channel>,
    samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
struct Channel {
    sampler: usize,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    node: Option<usize>,
    path: String,
}

#[derive(Deserialize)]
struct Sampler {
    input: Index<Accessor>,
    output: Index<Accessor>,
    interpolation: Option<String>,
}

impl Skeleton {
    /// Loads the joints and the animations of a glTF or GLB file. With no skin, every node is a bone.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SkeletonError> {
        let path = path.as_ref();
        read_file(path, FILE_BYTES)
            .map_err(|error| format!("cannot be read: {error}"))
            .and_then(|bytes| import(&bytes, path.parent()))
            .map_err(|cause| SkeletonError(format!("{}: {cause}", path.display())))
    }

    /// The same from memory, where the file must embed its buffers. `name` appears in errors.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, SkeletonError> {
        import(bytes, None).map_err(|cause| SkeletonError(format!("{name}: {cause}")))
    }
}

fn import(bytes: &[u8], folder: Option<&Path>) -> Result<Skeleton, String> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let (document, chunk) = parse(bytes).map_err(|error| error.to_string())?;
    let source: Source = parse_part(bytes).map_err(|error| error.to_string())?;
    let buffers = Buffers::new(&document, chunk.as_deref(), folder, bytes.len());
    let (bones, bone_of_node) = bones::bake(&source)?;
    let baker = clips::Baker::new(&document, &buffers, &bones, &bone_of_node);
    let clips = baker.bake(&source.animations)?;
    Ok(Skeleton { bones, clips })
}

fn offset(metres: [f64; 3]) -> Result<Vec3, String> {
    match metres.into_iter().find(|part| !(-LONGEST_BONE..=LONGEST_BONE).contains(part)) {
        Some(part) => Err(format!("a translation is {part} m; the limit is {LONGEST_BONE}")),
        None => Ok(metres.map(|part| ((part * GRID).round() / GRID) as f32).into()),
    }
}

fn rotation(parts: [f64; 4]) -> Result<Quat, String> {
    let length = length(&parts);
    match length.is_normal() {
        true => Ok(parts.map(|part| (part / length * GRID).round() as f32).into()),
        false => Err(format!("{parts:?} is not a rotation")),
    }
}

fn length(parts: &[f64]) -> f64 {
    parts.iter().map(|part| part * part).sum::<f64>().sqrt()
}

fn is_scale(parts: [f64; 3], scale: f64) -> bool {
    parts.iter().all(|part| (part / scale - 1.0).abs() <= SCALE_NOISE)
}
