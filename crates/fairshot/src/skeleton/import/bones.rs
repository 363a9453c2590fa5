//! Which nodes are bones, and how they rest.

use super::{Node, Source, is_scale, length, offset, rotation};
use crate::skeleton::{Bone, MAX_BONES};

/// The joints and all above them, parents first, and which bone each node became.
pub(super) fn bake(source: &Source) -> Result<(Vec<Bone>, Vec<Option<usize>>), String> {
    let Source { nodes, skins, .. } = source;
    let parents = parents(nodes)?;
    let joints: Vec<usize> = match skins.is_empty() {
        true => (0..nodes.len()).collect(),
        false => skins.iter().flat_map(|skin| &skin.joints).copied().collect(),
    };
    let (mut bones, mut bone_of_node) = (Vec::<Bone>::new(), vec![None; nodes.len()]);
    for joint in joints {
        if joint >= nodes.len() {
            return Err(format!("a skin has the joint nodes[{joint}], which does not exist"));
        }
        let lineage = std::iter::successors(Some(joint), |&node| parents[node]);
        let new = lineage.take_while(|&node| bone_of_node[node].is_none());
        let new: Vec<usize> = new.take(nodes.len() + 1).collect();
        if new.len() > nodes.len() {
            return Err(format!("nodes[{joint}]: the nodes above it form a cycle"));
        }
        if bones.len() + new.len() > MAX_BONES {
            return Err(format!("a skeleton may have at most {MAX_BONES} bones"));
        }
        for index in new.into_iter().rev() {
            let name = nodes[index].name.clone().unwrap_or_else(|| format!("nodes[{index}]"));
            let parent = parents[index].and_then(|node| bone_of_node[node]);
            let bone = at_rest(&nodes[index], &name, parent, &bones);
            bone_of_node[index] = Some(bones.len());
            bones.push(bone.map_err(|cause| format!("bone {name:?}: {cause}"))?);
        }
    }
    if bones.is_empty() { Err("it has no bones".into()) } else { Ok((bones, bone_of_node)) }
}

fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>, String> {
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            let missing = || format!("nodes[{index}] has the child {child}, which does not exist");
            if parents.get_mut(child).ok_or_else(missing)?.replace(index).is_some() {
                return Err(format!("nodes[{child}] has two parents"));
            }
        }
    }
    Ok(parents)
}

fn at_rest(node: &Node, name: &str, parent: Option<usize>, bones: &[Bone]) -> Result<Bone, String> {
    let (translation, turn, scales) = match &node.matrix {
        Some(matrix) => decompose(matrix),
        None => (
            node.translation,
            node.rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]),
            node.scale.unwrap_or([1.0; 3]),
        ),
    };
    let above = scale_above(parent, bones);
    let scale = (above * scales[0]) as f32;
    if !(scale.is_normal() && scale > 0.0 && is_scale(scales, scales[0])) {
        return Err(format!("its scale is {scales:?}; it must be above 0, and alike on each axis"));
    }
    let (offset, rotation) = (offset(translation.map(|part| part * above))?, rotation(turn)?);
    Ok(Bone { name: name.to_owned(), parent, offset, rotation, scale })
}

pub(super) fn scale_above(parent: Option<usize>, bones: &[Bone]) -> f64 {
    parent.map_or(1.0, |parent| bones[parent].scale.into())
}

/// A matrix's translation, rotation of any length, and scale. A mirror has a negative scale.
fn decompose(matrix: &[f64; 16]) -> ([f64; 3], [f64; 4], [f64; 3]) {
    let column = |index: usize| [0, 1, 2].map(|row| matrix[4 * index + row]);
    let mut scales = [0, 1, 2].map(|index| length(&column(index)));
    let [x, y, z] = [0, 1, 2].map(|index| column(index).map(|part| part / scales[index]));
    let volume = x[0] * (y[1] * z[2] - y[2] * z[1])
        + x[1] * (y[2] * z[0] - y[0] * z[2])
        + x[2] * (y[0] * z[1] - y[1] * z[0]);
    scales[0] = scales[0].copysign(volume);
    // Each row is the quaternion times four of one of its parts. The longest is the most exact.
    let rows = [
        [1.0 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]],
        [x[1] + y[0], 1.0 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
        [z[0] + x[2], y[2] + z[1], 1.0 - x[0] - y[1] + z[2], x[1] - y[0]],
        [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1.0 + x[0] + y[1] + z[2]],
    ];
    let longer =
        |best: [f64; 4], row: [f64; 4]| if length(&row) > length(&best) { row } else { best };
    (column(3), rows.into_iter().fold(rows[0], longer), scales)
}
