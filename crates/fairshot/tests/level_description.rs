//! Levels described in TOML, with terrain from PNG and raw files.
#![cfg(all(feature = "map", feature = "png"))]

use std::fs;
use std::path::{Path, PathBuf};

use fairshot::geometry::Layers;
use fairshot::level::Level;
use fairshot::math::{Angle, Position, Vec3};
use png::{BitDepth, ColorType};

/// A box of brick, from (0, 0, −1) to (2, 1, 0).
const HUT: &str = r#"{
"classname" "worldspawn"
{
( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) brick 0 0 0 1 1
( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) brick 0 0 0 1 1
( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) brick 0 0 0 1 1
( 64 32 32 ) ( 64 33 32 ) ( 65 32 32 ) brick 0 0 0 1 1
( 64 32 32 ) ( 65 32 32 ) ( 64 32 33 ) brick 0 0 0 1 1
( 64 32 32 ) ( 64 32 33 ) ( 64 33 32 ) brick 0 0 0 1 1
}
}"#;

const ISLAND: &str = r##"spawns = [[-3, 9, -1, 90]]

[[terrain]]
heights = "heights.png"
size = [8, 65.535, 4]
paint = "paint.png"
materials = { grass = "#00ff00", rock = "#808080" }
holes = "#000000"

[[instances]]
file = 'models\hut.map'
at = [[20, 0, 0], [30, 0, 0, 90]]
"##;

fn png(size: [u32; 2], colour: ColorType, depth: BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size[0], size[1]);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    file
}

/// Five by three samples, in millimetres: a metre up for each column, and two for each row.
fn heights() -> impl Iterator<Item = u16> {
    (0..15).map(|sample| sample % 5 * 1000 + sample / 5 * 2000)
}

fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(folder.join("models")).unwrap();
    let grey: Vec<u8> = heights().flat_map(u16::to_be_bytes).collect();
    let rgb: Vec<u8> = heights().flat_map(|it| [it; 3]).flat_map(u16::to_be_bytes).collect();
    let paint = [[0, 255, 0], [128; 3], [0; 3], [0, 255, 0]];
    let files = [
        ("heights.png", png([5, 3], ColorType::Grayscale, BitDepth::Sixteen, &grey)),
        ("rgb.PNG", png([5, 3], ColorType::Rgb, BitDepth::Sixteen, &rgb)),
        ("heights.raw", heights().flat_map(u16::to_le_bytes).collect()),
        ("cut.png", png([5, 3], ColorType::Grayscale, BitDepth::Sixteen, &grey)[..50].into()),
        ("paint.png", png([2, 2], ColorType::Rgb, BitDepth::Eight, paint.as_flattened())),
        ("models/hut.map", HUT.into()),
    ];
    files.into_iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
    folder
}

fn load(folder: &Path, text: &str) -> Result<Level, String> {
    fs::write(folder.join("island.toml"), text).unwrap();
    Level::load(folder.join("island.toml")).map_err(|error| error.to_string())
}

#[test]
fn terrain_paint_and_instances_are_where_the_description_puts_them() {
    let level = load(&folder("placed"), &format!("base = 'models/hut.map'\n{ISLAND}")).unwrap();
    let ground = |x, z| {
        let hit = level.cast_ray(Position::new(x, 50.0, z), Vec3::Y * -60.0, Layers::SHOTS)?;
        Some((hit.point.metres()[1], level.materials()[usize::from(hit.surface.material)].as_str()))
    };
    assert_eq!(ground(-3.0, -1.0), Some((1.5, "grass")));
    assert_eq!(ground(3.0, -1.0), Some((4.5, "rock")));
    assert_eq!(ground(-3.0, 1.0), None);
    assert_eq!([ground(21.5, -0.5), ground(29.5, -1.5)], [Some((1.0, "brick")); 2]);
    assert_eq!(level.solids().filter(|solid| solid.is_hull()).count(), 3);
    assert_eq!(level.spawns()[0].yaw, Angle::from_degrees(90.0));
}

#[test]
fn same_level_saved_in_other_ways_is_the_same() {
    let folder = folder("saved");
    let fingerprint = |text: &str| load(&folder, text).unwrap().fingerprint();
    for text in [
        ISLAND.replace("heights.png", "rgb.PNG"),
        ISLAND.replace("heights.png\"", "heights.raw\"\ncolumns = 5"),
        ISLAND.replace("holes", "corner = [-4, 0, -2]\nholes").replace("00ff00", "00FF00"),
        format!("\u{feff}# An island\n{ISLAND}").replace('\n', "\r\n"),
    ] {
        assert_eq!(fingerprint(&text), fingerprint(ISLAND), "{text}");
    }
}

#[test]
fn mistakes_are_refused_with_their_line_and_cause() {
    let folder = folder("mistaken");
    for (right, wrong, message) in [
        ("heights.png", "paint.png", "line 3: paint.png: it has 8 bits a sample"),
        ("heights.png", "cut.png", "line 3: cut.png: it is not a readable PNG"),
        ("heights.png", "heights.raw", "30 bytes are not 16-bit heights that make a square"),
        ("heights.png", "gone.png", "gone.png: cannot be read"),
        ("heights.png", "../placed/heights.png", "in the level's folder or below"),
        ("65.535, 4", "65.535", "line 3: `size` must be [x, y, z]"),
        ("65.535", "nan", "its size is"),
        ("holes = \"#000000\"", "", "pixel (0, 1) is #000000, which stands for nothing"),
        ("#000000", "black", "\"black\" is not a colour"),
        ("#000000", "#808080", "stands for two things"),
        ("paint =", "pain =", "line 6: unknown field `pain`"),
        ("[20, 0, 0]", "[20, 0]", "line 12: a place is [x, y, z]"),
        ("[20, 0, 0]", "[2e9, 0, 0]", "line 12: a coordinate is"),
        ("models\\hut.map", "island.toml", "line 11: island.toml: only a .map"),
    ] {
        let error = load(&folder, &ISLAND.replace(right, wrong)).unwrap_err();
        assert!(error.contains("island.toml: ") && error.contains(message), "{error}");
    }
}
