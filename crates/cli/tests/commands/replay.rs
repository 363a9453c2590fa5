//! `--record` and `fairshot replay`.

use serde_json::Value;

use crate::{fairshot, scratch};

fn json(command: &str, flags: &str) -> Value {
    let output = fairshot(command, flags);
    assert!(output.status.success(), "{flags}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn refusal(command: &str, flags: &str) -> String {
    let output = fairshot(command, flags);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{flags}");
    String::from_utf8(output.stderr).unwrap()
}

/// Gives the match's summary.
fn record(name: &str, flags: &str) -> Value {
    std::fs::remove_file(scratch(name)).ok();
    json("match", &format!("--json --record {name} {flags}"))
}

fn assert_verifies(name: &str, played: &Value) {
    for flags in ["--verify --json", "--json"] {
        let replayed = json("replay", &format!("{name} {flags}"));
        for key in ["ticks", "state_hash"] {
            assert_eq!(replayed[key], played[key], "{name} {flags}");
        }
    }
}

#[test]
fn every_built_in_scene_replays_to_the_recorded_hash() {
    for scene in fairshot_lab::Scene::built_in() {
        let name = format!("{scene}.replay");
        assert_verifies(
            &name,
            &record(&name, &format!("--scene {scene} --players 6 --seconds 4.5")),
        );
    }
}

#[test]
fn replay_verifies_after_the_files_of_its_match_are_gone() {
    let level = fairshot::level::Level::arena().bake().unwrap();
    let files: [(_, &[u8]); 3] = [
        (
            "gone-scene.toml",
            b"\xef\xbb\xbfplayers = 3\r\nwind = [3, 0, 1]\r\nshot_damage = 0.5\r\n",
        ),
        ("gone-weapons.toml", b"[gun]\ndamage = 7\n[dart]\nbase = 'bow'\n"),
        ("gone.fslevel", &level),
    ];
    files.iter().for_each(|(name, bytes)| std::fs::write(scratch(name), bytes).unwrap());
    let flags = "--scene gone-scene.toml --weapons gone-weapons.toml --map gone.fslevel \
                 --weapon dart --hit-mode realtime --tick-rate 100 --seconds 3";
    let played = record("gone.replay", flags);
    files.iter().for_each(|(name, _)| std::fs::remove_file(scratch(name)).unwrap());
    assert_verifies("gone.replay", &played);
}

#[test]
fn shots_are_listed_as_the_match_counted_them_and_each_can_be_explained() {
    let played = record("shots.replay", "--scene duel --weapon rifle --rewind off --seconds 8");
    let listing = fairshot("replay", "shots.replay --shots --json").stdout;
    let shots: Vec<Value> =
        serde_json::Deserializer::from_slice(&listing).into_iter().map(Result::unwrap).collect();
    assert_eq!(played["shots"]["fired"], shots.len());

    let lost = shots.iter().find(|shot| shot["verdict"] == "tested-elsewhere").unwrap();
    assert_ne!(lost["targets"][0]["seen"], lost["targets"][0]["tested"]);
    let flags = format!("shots.replay --shot {}", lost["shot"]);
    assert_eq!(&json("replay", &format!("{flags} --json")), lost);
    let text = String::from_utf8(fairshot("replay", &flags).stdout).unwrap();
    assert!(text.contains(lost["reason"].as_str().unwrap()) && text.contains(", really"), "{text}");
    assert!(refusal("replay", "shots.replay --shot 99999").contains("there is no shot 99999"));

    let dump = json("replay", "shots.replay --dump 2");
    let entities = dump["entities"].as_array().unwrap().iter();
    assert_eq!(entities.filter(|it| it["fields"]["Vitals.health"].is_number()).count(), 2);
    assert_eq!(dump["tick"], 128);
}

#[test]
fn damaged_files_are_refused_by_cause_and_a_short_one_opens_with_a_warning() {
    record("whole.replay", "--scene duel --seconds 3");
    let whole = std::fs::read(scratch("whole.replay")).unwrap();
    let changed = |at: usize| [&whole[..at], &[whole[at] ^ 2], &whole[at + 1..]].concat();
    let faults = [
        (changed(whole.len() - 500), "corrupt: the chunk at byte"),
        (changed(8), "format 3, from a newer release"),
        (changed(1), "not a Fairshot replay"),
        (whole[..100].to_vec(), "cut short before its first tick"),
    ];
    for (bytes, cause) in faults {
        std::fs::write(scratch("bad.replay"), bytes).unwrap();
        let message = refusal("replay", "bad.replay --verify");
        assert!(message.contains("bad.replay") && message.contains(cause), "{message}");
    }
    assert!(refusal("replay", "absent.replay --verify").contains("cannot read absent.replay"));

    std::fs::write(scratch("short.replay"), &whole[..whole.len() - 500]).unwrap();
    let warning = fairshot("replay", "short.replay --verify").stderr;
    assert!(String::from_utf8(warning).unwrap().contains("warning: short.replay was cut short"));
    let ticks = json("replay", "short.replay --verify --json")["ticks"].as_u64().unwrap();
    assert!((150..192).contains(&ticks), "{ticks}");
}

#[test]
fn recording_never_overwrites_a_file() {
    record("kept.replay", "--scene duel --seconds 1");
    let before = std::fs::read(scratch("kept.replay")).unwrap();
    for (command, flags) in [("match", ""), ("serve", "--open --bind 127.0.0.1:0")] {
        let message = refusal(command, &format!("{flags} --seconds 1 --record kept.replay"));
        assert!(message.contains("kept.replay: the file exists"), "{message}");
    }
    assert_eq!(std::fs::read(scratch("kept.replay")).unwrap(), before);

    std::fs::remove_file(scratch("busy.replay")).ok();
    let _busy = fairshot_lab::Recording::create(scratch("busy.replay")).unwrap();
    assert!(refusal("match", "--record busy.replay").contains("another match is being recorded"));
}

#[test]
#[cfg(target_os = "linux")]
fn full_disk_stops_the_recording_and_not_the_match() {
    let flags = "--scene duel --seconds 2 --json";
    let output = fairshot("match", &format!("{flags} --record /dev/full"));
    let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(summary["state_hash"], json("match", flags)["state_hash"]);
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && warnings.lines().count() == 1, "{warnings}");
    assert!(warnings.contains("/dev/full has stopped: No space left"), "{warnings}");
}

#[test]
fn server_records_each_of_its_matches_to_its_own_file() {
    let names = ["served-0.replay", "served-1.replay"];
    names.iter().for_each(|name| _ = std::fs::remove_file(scratch(name)));
    let flags =
        "--open --bind 127.0.0.1:0 --scene crates --seconds 1 --matches 2 --record served.replay";
    assert!(fairshot("serve", flags).status.success());
    for name in names {
        let replayed = json("replay", &format!("{name} --verify --json"));
        assert!(replayed["ticks"].as_u64() > Some(0) && replayed["cut_short"] == false);
    }
}

#[test]
#[ignore = "plays ten minutes"]
fn ten_minutes_of_sixteen_players_take_under_twelve_megabytes() {
    let played = record("long.replay", "--scene deathmatch --players 16 --seconds 600");
    assert!(std::fs::metadata(scratch("long.replay")).unwrap().len() < 12_000_000);
    assert_verifies("long.replay", &played);
}
