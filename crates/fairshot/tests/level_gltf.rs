//! Importing glTF and GLB files.
#![cfg(feature = "gltf")]

use std::path::Path;

use fairshot::level::{Level, LevelError};
use fairshot::math::Position;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// A 4 m square that faces up, as a strip. The other accessors are there for tests to switch to:
/// 1 indices for a fan, 2 the square quantised, 3 the square with one corner lifted.
const SQUARE: &str = r#"{
"asset": {"version": "2.0"},
"scenes": [{"nodes": [0]}, {}],
"nodes": [{"mesh": 0}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]}],
"materials": [{"name": "Gravel"}],
"accessors": [
  {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
  {"bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR"},
  {"bufferView": 2, "componentType": 5120, "count": 4, "type": "VEC3", "normalized": true},
  {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "sparse": {"count": 1,
    "indices": {"bufferView": 1, "byteOffset": 2, "componentType": 5121}, "values": {"bufferView": 3}}}],
"bufferViews": [
  {"buffer": 0, "byteLength": 48},
  {"buffer": 0, "byteOffset": 48, "byteLength": 4},
  {"buffer": 0, "byteOffset": 52, "byteLength": 16, "byteStride": 4},
  {"buffer": 0, "byteOffset": 68, "byteLength": 12}],
"buffers": [{"byteLength": 80}]
}"#;

fn buffer() -> Vec<u8> {
    let floats =
        |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    let corners = floats(&[0.0, 0.0, 0.0, 0.0, 0.0, 4.0, 4.0, 0.0, 0.0, 4.0, 0.0, 4.0]);
    let quantised = vec![0, 0, 0, 9, 0, 0, 127, 9, 127, 0, 0, 9, 127, 0, 127, 9];
    [corners, vec![0, 1, 3, 2], quantised, floats(&[4.0, 1.0, 4.0])].concat()
}

fn glb(json: &str) -> Vec<u8> {
    let chunk =
        |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
    let chunks = [chunk(b"JSON", json.as_bytes()), chunk(b"BIN\0", &buffer())].concat();
    [b"glTF\x02\0\0\0", &(chunks.len() as u32 + 12).to_le_bytes()[..], &chunks].concat()
}

fn square_with(old: &str, new: &str) -> Result<Level, LevelError> {
    assert!(SQUARE.contains(old));
    Level::from_bytes("test.glb", &glb(&SQUARE.replacen(old, new, 1)))
}

fn with_nodes(nodes: &str) -> Result<Level, LevelError> {
    square_with(r#"{"mesh": 0}"#, nodes)
}

fn with_uri(uri: &str) -> String {
    SQUARE.replace("80}", &format!("80, \"uri\": \"{uri}\"}}"))
}

/// Checks the bounds and the number of triangles, and that they all face up.
#[track_caller]
fn assert_floor(level: Result<Level, LevelError>, triangles: usize, bounds: [[f64; 3]; 2]) {
    let level = level.unwrap();
    assert_eq!(
        (level.source_counts().triangles, level.bounds()),
        (triangles, bounds.map(Position::from))
    );
    assert!(
        level
            .solids()
            .flat_map(|solid| solid.triangles())
            .all(|[a, b, c]| (b - a).cross(c - a).y > 0.0)
    );
}

const PLAIN: [[f64; 3]; 2] = [[0.0; 3], [4.0, 0.0, 4.0]];

#[test]
fn strips_fans_quantised_and_sparse_positions_all_load() {
    assert_floor(square_with("", ""), 2, PLAIN);
    assert_floor(square_with(r#""mode": 5"#, r#""mode": 6, "indices": 1"#), 2, PLAIN);
    assert_floor(square_with(r#""mode": 5"#, r#""indices": 1"#), 1, PLAIN);
    assert_floor(square_with(r#"ION": 0"#, r#"ION": 2"#), 2, [[0.0; 3], [1.0, 0.0, 1.0]]);
    assert_floor(square_with(r#"ION": 0"#, r#"ION": 3"#), 2, [[0.0; 3], [4.0, 1.0, 4.0]]);
}

#[test]
fn nodes_nest_mirror_and_repeat() {
    let turned = r#"{"translation": [10, 1, 0], "rotation": [0, 0.7071, 0, 0.7071], "children": [1]}, {"mesh": 0, "scale": [2, 1, 1]}"#;
    assert_floor(with_nodes(turned), 2, [[10.0, 1.0, -8.0], [14.0, 1.0, 0.0]]);
    let mirrored = r#"{"mesh": 0, "children": [1]}, {"mesh": 0, "matrix": [-1,0,0,0, 0,1,0,0, 0,0,1,0, 0,2,0,1]}"#;
    assert_floor(with_nodes(mirrored), 4, [[-4.0, 0.0, 0.0], [4.0, 2.0, 4.0]]);
    let tiled = r#"{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}}"#;
    assert_floor(with_nodes(tiled), 8, [[0.0; 3], [8.0, 0.0, 8.0]]);
    assert_floor(square_with(r#""scenes": [{"nodes": [0]}, {}],"#, ""), 2, PLAIN);
}

#[test]
fn material_names_become_ids() {
    let level = square_with("", "").unwrap();
    let material = level.solids().next().unwrap().surface().material;
    assert_eq!(level.materials()[usize::from(material)], "Gravel");
}

#[test]
fn required_extension_blocks_only_if_it_packs_the_geometry() {
    let requiring = |name| square_with("{", &format!("{{\"extensionsRequired\": [\"{name}\"],"));
    assert_floor(requiring("KHR_texture_basisu"), 2, PLAIN);
    for name in ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"]
    {
        assert!(requiring(name).unwrap_err().to_string().contains(name));
    }
}

#[test]
fn buffer_loads_from_a_data_uri_or_a_regular_file_in_the_folder() {
    let escaped: String = buffer().iter().map(|byte| format!("%{byte:02X}")).collect();
    let embedded =
        format!("\u{feff}{}", with_uri(&format!("data:,{escaped}")).replace('\n', "\r\n"));
    assert_floor(Level::from_bytes("test.GLTF", embedded.as_bytes()), 2, PLAIN);

    let outer = Path::new(env!("CARGO_TARGET_TMPDIR")).join("gltf_buffers");
    let folder = outer.join("level");
    std::fs::create_dir_all(folder.join("meshes")).unwrap();
    std::fs::write(folder.join("my floor.bin"), buffer()).unwrap();
    std::fs::write(folder.join("short.bin"), &buffer()[..40]).unwrap();
    std::fs::write(outer.join("outside.bin"), buffer()).unwrap();
    let load = |uri| {
        std::fs::write(folder.join("test.gltf"), with_uri(uri)).unwrap();
        Level::load(folder.join("test.gltf"))
    };
    assert_floor(load("my%20floor.bin"), 2, PLAIN);
    let cases = [
        ("lost.bin", "\"lost.bin\""),
        ("meshes", "not a regular file"),
        ("short.bin", "truncated"),
        ("../outside.bin", "in the glTF's folder"),
    ];
    for (uri, cause) in cases {
        let message = load(uri).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn broken_document_is_refused_with_its_place_and_cause() {
    let doubling: String =
        (1..40).map(|next| format!("{{\"children\": [{next}, {next}]}},")).collect();
    let cases = [
        (with_nodes(r#"{"children": [0]}"#), "nodes[0]: the nodes above it form a cycle"),
        (with_nodes(&(doubling + "{}")), "at most 1000000 nodes"),
        (with_nodes(r#"{"mesh": 7}"#), "nodes[0]: meshes[7] does not exist"),
        (with_nodes(r#"{"mesh": 0, "scale": [1e9, 1, 1]}"#), "within 16384 m"),
        (with_nodes("{,}"), "line 4 column"),
        (square_with("2.0", "1.0"), "only glTF 2"),
        (square_with(r#""mode": 5"#, r#""mode": 3"#), "no triangle"),
        (
            square_with(r#""count": 4"#, r#""count": 5"#),
            "primitives[0]: accessors[0]: its 5 elements do not fit",
        ),
        (
            square_with(
                r#""bufferView": 0, "componentType": 5126, "count": 4"#,
                r#""componentType": 5126, "count": 4000000000"#,
            ),
            "at most 4000000 triangles",
        ),
        (Level::from_bytes("test.glb", &glb(SQUARE)[..200]), "truncated"),
    ];
    for (level, expected) in cases {
        let message = level.unwrap_err().to_string();
        assert!(message.starts_with("test.glb: ") && message.contains(expected), "{message}");
    }
}

#[test]
fn file_with_damaged_numbers_loads_or_is_refused_without_a_panic() {
    let mut random = Pcg64Mcg::seed_from_u64(2);
    let whole = glb(&SQUARE
        .replace(r#"ION": 0"#, r#"ION": 3"#)
        .replace(r#""mode": 5"#, r#""mode": 6, "indices": 1"#));
    let numbers: Vec<usize> =
        (0..whole.len()).filter(|&at| whole[at].is_ascii_digit() || whole[at] < 9).collect();
    let loads = (0..3000).filter(|_| {
        let mut bytes = whole.clone();
        for _ in 0..2 {
            let at = numbers[random.random_range(0..numbers.len())];
            bytes[at] = if bytes[at].is_ascii_digit() {
                random.random_range(b'0'..=b'9')
            } else {
                random.random()
            };
        }
        Level::from_bytes("test.glb", &bytes).is_ok()
    });
    assert!((100..2900).contains(&loads.count()));
}

#[test]
#[ignore = "needs the shared data"]
fn real_levels_load_with_every_triangle_and_get_spawns_where_play_is() {
    let data = std::env::var("FAIRSHOT_DATA").expect("FAIRSHOT_DATA names the data folder");
    let load = |name| Level::load(format!("{data}/gltf/{name}")).unwrap();
    let counts = [
        ("zdm2.glb", 58_772),
        ("truck_town/town_model.gltf", 30_477),
        ("living_room.glb", 5_088),
        ("variants/living_room.quantized.glb", 1_568),
    ];
    for (name, triangles) in counts {
        assert_eq!(load(name).source_counts().triangles, triangles, "{name}");
    }
    // Its roofs are all higher than this.
    let zdm2 = load("zdm2.glb");
    assert_eq!(zdm2.spawns().iter().filter(|spawn| spawn.feet.metres()[1] < 6.0).count(), 32);
}
