//! Finds every place where the scene shows a mesh.

use ::gltf::json::{Index, Mesh, Node};

use super::accessor::Elements;
use super::buffers::Buffers;
use super::document::{Document, lookup};
use super::transform::Transform;
use crate::level::LevelError;
use crate::level::error::Place;

/// Nodes and their copies. Thirty nodes that each list the next one twice would make a billion.
const MAX_PLACEMENTS: usize = 1_000_000;

pub(super) struct Instance {
    pub(super) node: Index<Node>,
    pub(super) mesh: Index<Mesh>,
    pub(super) transform: Transform,
}

pub(super) fn place_of(node: Index<Node>) -> Place {
    Place::Item(format!("nodes[{node}]"))
}

pub(super) fn instances(
    document: &Document,
    buffers: &Buffers,
) -> Result<Vec<Instance>, LevelError> {
    let mut pending: Vec<_> =
        roots(document)?.into_iter().rev().map(|root| (root, Transform::IDENTITY, 0)).collect();
    let mut placements = pending.len();
    let mut instances = Vec::new();
    while let Some((index, parent, depth)) = pending.pop() {
        let at_node = |cause: String| place_of(index).error(cause);
        let node = lookup(&document.nodes, index, "nodes")
            .map_err(|cause| Place::Item("scene".into()).error(cause))?;
        if depth >= document.nodes.len() {
            return Err(at_node("the nodes above it form a cycle".into()));
        }
        let transform = parent.after(&Transform::of(node));
        let children = node.children.as_deref().unwrap_or_default();
        let copies = Copies::of(node, document, buffers).map_err(at_node)?;
        placements = placements.saturating_add(children.len()).saturating_add(copies.len() - 1);
        if placements > MAX_PLACEMENTS {
            return Err(at_node(format!("a scene may place at most {MAX_PLACEMENTS} nodes")));
        }
        if let Some(mesh) = node.mesh {
            lookup(&document.meshes, mesh, "meshes").map_err(at_node)?;
            let placed = (0..copies.len()).map(|copy| transform.after(&copies.transform(copy)));
            instances.extend(placed.map(|transform| Instance { node: index, mesh, transform }));
        }
        pending.extend(children.iter().rev().map(|&child| (child, transform, depth + 1)));
    }
    Ok(instances)
}

/// The default scene's nodes, or the first scene's, or else all that have no parent.
fn roots(document: &Document) -> Result<Vec<Index<Node>>, LevelError> {
    if document.scene.is_some() || !document.scenes.is_empty() {
        let scene = lookup(&document.scenes, document.scene.unwrap_or(Index::new(0)), "scenes");
        return Ok(scene.map_err(|cause| Place::Item("scene".into()).error(cause))?.nodes.clone());
    }
    let mut children: Vec<_> =
        document.nodes.iter().flat_map(|node| node.children.iter().flatten()).collect();
    children.sort_unstable();
    let nodes = (0..document.nodes.len() as u32).map(Index::new);
    Ok(nodes.filter(|node| children.binary_search(&node).is_err()).collect())
}

/// The copies that `EXT_mesh_gpu_instancing` makes of a node's mesh. Without it there is one.
struct Copies<'bytes> {
    translations: Option<Elements<'bytes, 3>>,
    rotations: Option<Elements<'bytes, 4>>,
    scales: Option<Elements<'bytes, 3>>,
}

impl<'bytes> Copies<'bytes> {
    fn of(node: &Node, document: &Document, buffers: &'bytes Buffers) -> Result<Self, String> {
        let extension =
            node.extensions.as_ref().and_then(|all| all.others.get("EXT_mesh_gpu_instancing"));
        let accessor = |name: &str| {
            let index = extension?.get("attributes")?.get(name)?.as_u64()?;
            Some(Index::new(index.try_into().unwrap_or(u32::MAX)))
        };
        Ok(Self {
            translations: accessor("TRANSLATION")
                .map(|index| Elements::new(document, index, buffers))
                .transpose()?,
            rotations: accessor("ROTATION")
                .map(|index| Elements::new(document, index, buffers))
                .transpose()?,
            scales: accessor("SCALE")
                .map(|index| Elements::new(document, index, buffers))
                .transpose()?,
        })
    }

    fn len(&self) -> usize {
        let lengths = [
            self.translations.as_ref().map(Elements::len),
            self.rotations.as_ref().map(Elements::len),
            self.scales.as_ref().map(Elements::len),
        ];
        lengths.into_iter().flatten().fold(1, usize::max)
    }

    fn transform(&self, copy: usize) -> Transform {
        Transform::from_parts(
            self.translations.as_ref().and_then(|all| all.get(copy)),
            self.rotations.as_ref().and_then(|all| all.get(copy)),
            self.scales.as_ref().and_then(|all| all.get(copy)),
        )
    }
}
