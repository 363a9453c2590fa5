//! Every format of level, terrain and skeleton. Whatever loads must also answer queries, and bake.
#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;

use fairshot::geometry::{Capsule, Layers};
use fairshot::level::{Level, LevelError, Terrain};
use fairshot::math::{Position, Vec3};
use fairshot::skeleton::{Animation, Rig, Skeleton};
use fairshot_fuzz::plant;
use xxhash_rust::xxh3::xxh3_64;

const MAP: u8 = 0;
const GLTF: u8 = 1;
/// A glTF's text and its buffer, which get their headers here so that either may change in length.
const GLB_PARTS: u8 = 2;
const BAKED: u8 = 3;
const DESCRIPTION: u8 = 4;
const PNG: u8 = 5;
const RAW: u8 = 6;

const SAMPLE_MAP: &[u8] = include_bytes!("../../samples/level.map");
const SIZE: Vec3 = Vec3::new(64.0, 8.0, 64.0);
/// The magic and the format, before the length and the hash.
const BAKED_LENGTH_AT: usize = 12;

/// The files that a description may name.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("target/level-files");
    std::fs::create_dir_all(&folder).unwrap();
    let files = [("level.map", SAMPLE_MAP), ("heights.raw", &heights()), ("image.png", &image())];
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes).unwrap());
    folder
});

libfuzzer_sys::fuzz_target!(init: plant(seeds), |input: &[u8]| {
    if let Some((&format, bytes)) = input.split_first()
        && let Some(Ok(level)) = load(format, bytes)
    {
        query(&level);
    }
});

fn load(format: u8, bytes: &[u8]) -> Option<Result<Level, LevelError>> {
    let place = |terrain| Level::builder().terrain(Position::ORIGIN, terrain).build();
    Some(match format {
        MAP => Level::from_bytes("a.map", bytes),
        GLTF => load_gltf(bytes),
        GLB_PARTS => load_gltf(&glb(bytes)),
        BAKED => Level::from_bytes("a.fslevel", &rehashed(bytes)?),
        DESCRIPTION => {
            let path = FOLDER.join("level.toml");
            std::fs::write(&path, bytes).unwrap();
            Level::load(path)
        }
        PNG => Terrain::from_png(bytes, SIZE).and_then(place),
        RAW => {
            let (&columns, heights) = bytes.split_first()?;
            Terrain::from_raw(heights, (columns > 0).then_some(columns.into()), SIZE)
                .and_then(place)
        }
        _ => return None,
    })
}

fn load_gltf(bytes: &[u8]) -> Result<Level, LevelError> {
    if let Ok(skeleton) = Skeleton::from_bytes("a.gltf", bytes) {
        Rig::new(skeleton).pose(&Animation::default(), Default::default());
    }
    Level::from_bytes("a.gltf", bytes)
}

fn query(level: &Level) {
    let ([low, high], body) = (level.bounds(), Capsule::upright(0.4, 1.75));
    for from in level.spawns().iter().take(2).map(|spawn| spawn.feet).chain([low]) {
        for delta in [high - from, Vec3::new(1.0, -2.0, 0.5)] {
            level.cast_ray(from, delta, Layers::ALL);
            level.sweep(body, from, delta, Layers::ALL);
            level.crossings(from, delta, Layers::ALL).count();
        }
        level.penetration(body, from, Layers::ALL);
        level.trigger_at(body, from).count();
    }
    if let Ok(baked) = level.bake() {
        assert_eq!(
            Level::from_bytes("a.fslevel", &baked).unwrap().fingerprint(),
            level.fingerprint()
        );
    }
}

/// The text ends at the first zero byte.
fn glb(parts: &[u8]) -> Vec<u8> {
    let text = parts.split(|byte| *byte == 0).next().unwrap_or_default();
    let chunk =
        |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
    let buffer = parts.get(text.len() + 1..).unwrap_or_default();
    let chunks = [chunk(b"JSON", text), chunk(b"BIN\0", buffer)].concat();
    [b"glTF\x02\0\0\0", &(chunks.len() as u32 + 12).to_le_bytes()[..], &chunks].concat()
}

/// With its length and hash made right, as someone who means harm would.
fn rehashed(file: &[u8]) -> Option<Vec<u8>> {
    let body = file.get(BAKED_LENGTH_AT + 16..)?;
    let [length, hash] = [body.len() as u64, xxh3_64(body)].map(u64::to_le_bytes);
    Some([&file[..BAKED_LENGTH_AT], &length, &hash, body].concat())
}

fn heights() -> Vec<u8> {
    (0..15).flat_map(|sample: u16| (sample * 257).to_be_bytes()).collect()
}

fn image() -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 5, 3);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.write_header().unwrap().write_image_data(&heights()).unwrap();
    file
}

fn seeds() -> Vec<(u8, Vec<u8>)> {
    let floats = |all: &[u8]| all.iter().flat_map(|it| f32::from(*it).to_le_bytes()).collect();
    let buffer =
        [floats(&[0, 0, 0, 0, 0, 4, 4, 0, 0, 4, 0, 4]), vec![0, 1, 3, 2], floats(&[0, 1, 2, 3])];
    let (text, buffer) = (include_str!("../../samples/level.gltf"), buffer.concat());
    let escaped: String = buffer.iter().map(|byte| format!("%{byte:02x}")).collect();
    let embedded = text.replace("68}", &format!("68, \"uri\": \"data:,{escaped}\"}}"));
    Skeleton::from_bytes("a.gltf", embedded.as_bytes()).unwrap();
    let parts = [text.as_bytes(), &[0], &buffer].concat();
    let seeds = vec![
        (MAP, SAMPLE_MAP.to_vec()),
        (GLTF, embedded.into()),
        (GLTF, glb(&parts)),
        (GLB_PARTS, parts),
        (BAKED, include_bytes!("../../../crates/fairshot/tests/data/format-1.fslevel").to_vec()),
        (DESCRIPTION, include_bytes!("../../samples/level.toml").to_vec()),
        (PNG, image()),
        (RAW, [vec![5], heights()].concat()),
    ];
    for (format, bytes) in &seeds {
        load(*format, bytes).unwrap().expect("a seed that is refused reaches little");
    }
    seeds
}
