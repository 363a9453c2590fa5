//! Baked levels: what survives, and what is refused.

mod depot;
mod yard;

use depot::{Depot, at, cube, turn};
use fairshot::geometry::{Capsule, Layers, Surface};
use fairshot::level::{Cue, Level, Route, Terrain, Trigger};
use fairshot::math::{Angle, Position, Vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use xxhash_rust::xxh3::xxh3_64;

/// [`sample`], as the first release baked it. It must never change.
const FORMAT_1: &[u8] = include_bytes!("data/format-1.fslevel");
const HEADER: usize = 28;
/// Where the trees' layout is, after the header and their length.
const LAYOUT: std::ops::Range<usize> = HEADER + 4..HEADER + 8;

/// A little of everything, with a small change to the part of this number, unless it is 0.
fn sample(changed: usize) -> Level {
    let change = |part: usize| f32::from(part == changed);
    let mut level = Level::builder();
    let [grass, steel] = ["grass", ["steel", "iron"][change(1) as usize]]
        .map(|name| Surface::default().with_material(level.material(name)));
    let heights = (0..7 * 6).map(|sample| sample * 997 % 4000 + change(2) as u16).collect();
    let terrain = Terrain::new(7, heights, Vec3::new(12.0, 8.0, 10.0)).unwrap();
    let terrain = terrain.painted(|x, z| (x + z != 8 + change(3) as usize).then_some(grass));
    level.terrain(at(-6.0, -0.5, -5.0), terrain.unwrap());
    let hut = level.prefab(|hut| {
        hut.surface(steel.with_tag(7 + change(4) as u32));
        hut.hull(&[at(0.0, 0.0, 0.0), at(1.0, 0.0, 0.0), at(0.0, 2.0, 0.0), at(0.0, 0.0, 1.0)]);
        hut.triangle([at(0.0, 2.0, 0.0), at(1.0, 2.0, 1.0), at(1.0, 2.0, -1.0)]);
    });
    level.instance(hut, at(2.0, 0.0, 2.0), turn(Vec3::Y, 30.0 + change(5)));
    level.instance(hut, at(-3.0, 0.0, 1.0), turn(Vec3::X, 90.0));
    level.surface(Surface::new(Layers::MOVEMENT | Layers::custom(2 + change(6) as u8)));
    for x in (-10..10).map(|step| step as f32 / 2.0) {
        level.triangle([at(x, 0.0, -4.0), at(x + 0.5, 0.0, -4.0), at(x, 2.0, -4.0)]);
    }
    level.surface(steel).cuboid(at(4.0, 0.0, -2.0), Vec3::splat(0.5));
    let route = Route::new(Cue::Always, Vec3::Y * 2.0, 1.5).with_wait(change(7));
    level.mover(at(-2.0, 0.0, -2.0), Vec3::splat(0.5), route);
    let triggers = [
        Trigger::Push { velocity: Vec3::Y * (9.0 + change(8)) },
        Trigger::Hurt { damage_per_second: 5.0 },
        Trigger::Teleport { feet: at(0.0, 3.0, 0.0), yaw: Angle::from_degrees(10.0) },
    ];
    for (x, trigger) in [-4.0, 0.0, 4.0].into_iter().zip(triggers) {
        level.trigger(at(x, 0.5, 3.0), Vec3::splat(1.0), trigger);
    }
    level.spawn(at(0.0, 0.1, 0.0), Angle::from_degrees(-45.0 + change(9))).build().unwrap()
}

/// All that can be seen of a level, with the answers to queries around each of its first spawns.
fn everything(level: &Level, queries: usize) -> Vec<String> {
    let listed = level.solids().take(10_000).map(|it| (it.surface(), it.triangles().collect()));
    let listed: Vec<(Surface, Vec<_>)> = listed.collect();
    let mut seen = vec![
        format!("{listed:?} {:?} {:?} {:?}", level.spawns(), level.movers(), level.bounds()),
        format!("{:?} {:?} {:?}", level.materials(), level.warnings(), level.source_counts()),
        format!("{:x}", level.fingerprint()),
    ];
    let mut random = Pcg32::seed_from_u64(1);
    let mut vector = || Vec3::from([6.0, 1.5, 6.0].map(|it| random.random_range(-it..it)));
    for spawn in level.spawns().iter().cycle().take(queries) {
        let (from, delta, body) = (spawn.feet + vector(), vector(), Capsule::upright(0.4, 1.75));
        let hits = [Capsule::POINT, body].map(|shape| level.sweep(shape, from, delta, Layers::ALL));
        let crossings: Vec<_> = level.crossings(from, delta, Layers::SHOTS).collect();
        let triggers: Vec<_> = level.trigger_at(body, from).collect();
        let depth = level.penetration(body, from, Layers::MOVEMENT);
        seen.push(format!("{hits:?} {crossings:?} {triggers:?} {depth}"));
    }
    seen
}

fn open(file: &[u8]) -> Result<Level, String> {
    Level::from_bytes("a.fslevel", file).map_err(|error| error.to_string())
}

fn assert_survives(level: &Level) {
    let file = level.bake().unwrap();
    let copy = Level::from_bytes("any name", &file).unwrap();
    assert!(everything(&copy, 500) == everything(level, 500));
    assert!(copy.bake().unwrap() == file);
}

fn rehashed(mut file: Vec<u8>) -> Vec<u8> {
    let hash = xxh3_64(&file[HEADER..]);
    file[HEADER - 8..HEADER].copy_from_slice(&hash.to_le_bytes());
    file
}

#[test]
fn everything_in_a_level_survives_baking() {
    assert_survives(&sample(0));
    assert_survives(&Level::arena());
    assert_survives(&Level::builder().build().unwrap());
}

#[test]
#[ignore = "needs the shared data"]
fn real_maps_and_meshes_survive_baking() {
    let data = std::path::PathBuf::from(std::env::var("FAIRSHOT_DATA").unwrap());
    let files = ["maps", "gltf"].map(|folder| std::fs::read_dir(data.join(folder)).unwrap());
    let levels = files.into_iter().flatten().flat_map(|file| Level::load(file.unwrap().path()));
    assert!(levels.inspect(assert_survives).count() >= 9);
}

#[test]
fn sample_of_format_1_still_opens() {
    let (stored, fresh) = (open(FORMAT_1).unwrap(), sample(0));
    assert!(everything(&stored, 500) == everything(&fresh, 500));
    assert_eq!(stored.materials(), ["", "grass", "steel"]);
    let fresh = fresh.bake().unwrap();
    assert!(fresh == FORMAT_1 || fresh[LAYOUT] != FORMAT_1[LAYOUT], "raise `Tree::LAYOUT`");
}

#[test]
fn trees_of_another_layout_are_built_again() {
    let mut file = sample(0).bake().unwrap();
    file[LAYOUT.start..LAYOUT.end + 20].fill(0xEE);
    assert!(open(&rehashed(file)).unwrap().bake() == sample(0).bake());
}

#[test]
fn every_change_to_a_level_changes_its_fingerprint() {
    let fingerprints = (0..10).map(|changed| sample(changed).fingerprint());
    assert_eq!(fingerprints.collect::<std::collections::BTreeSet<_>>().len(), 10);
}

#[test]
fn bad_files_are_refused_by_cause() {
    let assert_refused = |file: &[u8], cause: &str| {
        let error = open(file).unwrap_err();
        assert!(error.starts_with("a.fslevel: ") && error.contains(cause), "{error}");
    };
    for at in 0..FORMAT_1.len() {
        assert_refused(&FORMAT_1[..at], if at == 0 { "empty" } else { "truncated" });
        let mut flipped = FORMAT_1.to_vec();
        flipped[at] ^= 2;
        let cause = match at {
            0..8 => "not a baked level",
            8..12 => "newer release",
            _ => "damaged",
        };
        assert_refused(&flipped, cause);
    }
    assert_refused(&[FORMAT_1, b"\n"].concat(), "damaged");
    assert_refused(b"{ \"classname\" \"worldspawn\" }", "not a baked level");
}

#[test]
fn altered_file_with_a_right_hash_is_refused_or_can_be_played() {
    let words = [0, 1, u32::MAX, i32::MAX as u32, 1 << 31, 1 << 26, 0x7FF8_0000, 0x7F7F_FFFF];
    let (mut random, mut counts) = (Pcg32::seed_from_u64(2), [0; 2]);
    for at in HEADER..FORMAT_1.len() - 4 {
        let mut file = FORMAT_1.to_vec();
        match words.get(random.random_range(0..20_u32) as usize) {
            Some(word) => file[at..at + 4].copy_from_slice(&word.to_le_bytes()),
            None => file[at] ^= 1 << random.random_range(0..8),
        }
        let opened = open(&rehashed(file));
        counts[usize::from(opened.is_ok())] += 1;
        let Ok(level) = opened else { continue };
        everything(&level, 8);
        let mut depot = Depot::with(level, &[cube(20.0)], Default::default());
        let places = [just_above(2.3, 2.3), just_above(-2.0, -2.0), just_above(4.0, -2.0)];
        depot.put_all(places.map(|place| (0, place, turn(Vec3::X, 20.0))));
        [-4.0, 0.0, 4.0].into_iter().for_each(|x| _ = depot.join(just_above(x, 3.0)));
        depot.run(0.05);
    }
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
}

fn just_above(x: f32, z: f32) -> Position {
    at(x, 0.8, z)
}
