//! Replays. Their checksums are made right here, as someone who means harm would.
#![no_main]

use std::sync::{Arc, LazyLock};

use fairshot::replay::{Recorder, Replay};
use fairshot::world::Rules;
use fairshot_fuzz::plant;
use fairshot_lab::{Match, MatchSettings, Scene};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const WHOLE_FILE: u8 = 0;
const DESCRIPTION: u8 = 1;
/// The count of shots, and then entries without their checksums.
const TICKS: u8 = 2;

const SCENE: &str =
    "players = 3\nseconds = 3.5\nweapons = ['rifle', 'rocket']\nyard.size = 14\nyard.ring = 4";

/// The state, the events, the shots and the record of one tick.
type Entry<'a> = [&'a [u8]; 4];

/// The parts of a real recording, with its ticks as an input of the kind `TICKS` has them.
struct Parts {
    file: Vec<u8>,
    description: Vec<u8>,
    level: Vec<u8>,
    ticks: Vec<u8>,
    rules: Arc<Rules>,
}

static REAL: LazyLock<Parts> = LazyLock::new(|| {
    let mut contest = Match::new(&MatchSettings::new(Scene::parse(SCENE, "a").unwrap())).unwrap();
    let mut file = Vec::new();
    let mut recorder = Recorder::new(&mut file, contest.server(), "").unwrap();
    while contest.advance() && contest.progress() < 1.0 {
        recorder.record(contest.server()).unwrap();
    }
    drop(recorder);

    let (mut rest, mut contents) = (&file[12..], Vec::new());
    while let Some(header) = rest.split_off(..20) {
        let length = u32::from_le_bytes(header.as_chunks().0[2]);
        let body = rest.split_off(..length as usize).unwrap();
        contents.push(miniz_oxide::inflate::decompress_to_vec(body).unwrap());
    }
    let (mut ticks, entries) = (vec![0], contents.split_off(2).concat());
    let mut rest = &entries[..];
    while let Ok((_, after)) = postcard::take_from_bytes::<Entry<'_>>(rest) {
        ticks.extend(&rest[..rest.len() - after.len()]);
        rest = &after[4..];
    }
    ticks[0] = Replay::read(&file[..]).unwrap().shot_count() as u8;
    let [description, level] = contents.try_into().unwrap();
    Parts { file, description, level, ticks, rules: contest.server().state().rules().clone() }
});

libfuzzer_sys::fuzz_target!(init: plant(seeds), |input: &[u8]| {
    if let Some((&part, bytes)) = input.split_first()
        && let Ok(replay) = Replay::read(&file(part, bytes)[..])
    {
        play(replay);
    }
});

fn file(part: u8, bytes: &[u8]) -> Vec<u8> {
    let (description, ticks) = match part {
        DESCRIPTION => (bytes, &REAL.ticks[..]),
        TICKS if !bytes.is_empty() => (&REAL.description[..], bytes),
        _ => return bytes.to_vec(),
    };
    let (mut rest, mut entries, mut count) = (&ticks[1..], Vec::new(), 0);
    while let Ok((_, after)) = postcard::take_from_bytes::<Entry<'_>>(rest) {
        let entry = &rest[..rest.len() - after.len()];
        entries.extend([entry, &checksum(entry, 0).to_le_bytes()].concat());
        (rest, count) = (after, count + 1);
    }
    let mut file = REAL.file[..12].to_vec();
    let chunks = [(1, 0, description), (2, 0, &REAL.level), (3 | count << 8, ticks[0], &entries)];
    for (lead, shots, content) in chunks {
        let body = miniz_oxide::deflate::compress_to_vec(content, 0);
        let header = [lead, shots.into(), body.len() as u32, checksum(&body, 0)];
        let header = header.map(u32::to_le_bytes).concat();
        let sum = checksum(&header, file.len() as u64).to_le_bytes();
        file.extend([&header[..], &sum, &body].concat());
    }
    file
}

fn checksum(bytes: &[u8], seed: u64) -> u32 {
    xxh3_64_with_seed(bytes, seed) as u32
}

fn play(mut replay: Replay) {
    for share in [0.71, 0.2, 1.0] {
        replay.seek(share * replay.seconds()).ok();
        let state = replay.state();
        for entity in state.entities() {
            std::hint::black_box((
                entity.hitboxes(),
                state.eye(entity.id()),
                state.pose(entity.id()),
            ));
        }
        std::hint::black_box((state.projectiles().count(), replay.named_entities().count()));
    }
    replay.events(0.0..10.0).ok();
    replay.named_events(1.0..2.0).ok();
    for shot in replay.shots(0).flatten() {
        std::hint::black_box((
            shot.explain(replay.state().rules()),
            replay.time_of(shot.claimed.time),
        ));
    }
    replay.verify(&REAL.rules).ok();
}

fn seeds() -> Vec<(u8, Vec<u8>)> {
    let seeds = vec![
        (WHOLE_FILE, REAL.file.clone()),
        (DESCRIPTION, REAL.description.clone()),
        (TICKS, REAL.ticks.clone()),
    ];
    for (part, bytes) in &seeds {
        let replay =
            Replay::read(&file(*part, bytes)[..]).expect("a seed that is refused reaches little");
        assert!(replay.verify(&REAL.rules).is_ok() && replay.shots(0).flatten().count() > 0);
    }
    seeds
}
