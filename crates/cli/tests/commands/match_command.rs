//! `fairshot match`.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use crate::{fairshot, scratch};

const DUEL: &str = "--scene duel --seconds 5";

fn play(flags: &str) -> String {
    let output = fairshot("match", flags);
    assert!(output.status.success(), "{flags}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn summary(flags: &str) -> Value {
    serde_json::from_str(&play(&format!("{flags} --json"))).unwrap()
}

/// The report of a match, with its summary.
fn report(name: &str, flags: &str) -> (String, Value) {
    let summary = summary(&format!("{flags} --report {name}"));
    (fs::read_to_string(scratch(name)).unwrap(), summary)
}

#[track_caller]
fn assert_refused(flags: &str, causes: &[&str]) {
    let output = fairshot("match", flags);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(1 | 2)), "{flags}: {message}");
    assert!(output.stdout.is_empty(), "{flags}");
    assert!(causes.iter().all(|cause| message.contains(cause)), "{flags}: {message}");
}

#[derive(Debug)]
struct Row(BTreeMap<String, String>);

impl Row {
    fn text(&self, column: &str) -> &str {
        &self.0[column]
    }

    fn numbers<const N: usize>(&self, columns: [&str; N]) -> [f64; N] {
        columns.map(|column| self.text(column).parse().unwrap())
    }
}

fn rows(name: &str, header: &str) -> Vec<Row> {
    let text = fs::read_to_string(scratch(name)).unwrap();
    assert_eq!(text.lines().next(), Some(header));
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(|row| Row(row.unwrap())).collect()
}

#[test]
fn json_has_every_documented_key_and_its_counts_add_up() {
    let json = summary(DUEL);
    let number =
        |key: &str| key.split('.').fold(&json, |value, name| &value[name]).as_f64().expect(key);
    let positive = "shots.fired shots.seen_hits shots.confirmed corrections.none \
        bandwidth.down_kbit_s bandwidth.up_kbit_s bandwidth.max_datagram \
        timing.server_tick_us.p50 timing.server_tick_us.p99 \
        timing.rollback_us.p50 timing.rollback_us.p99";
    positive.split(' ').for_each(|key| assert!(number(key) > 0.0, "{key}"));
    let others = "late_inputs shots.void shots.unseen_hits shots.rejected corrections.small \
        corrections.medium corrections.hard corrections.mean_m corrections.p99_m corrections.max_m";
    others.split(' ').for_each(|key| assert!(number(key) >= 0.0, "{key}"));

    assert_eq!((number("ticks"), number("desyncs")), (5.0 * 64.0, 0.0));
    assert_eq!(json["state_hash"].as_str().unwrap().len(), 16);
    assert!(number("shots.seen_hits") <= number("shots.fired"));
    let contested = number("shots.seen_hits") - number("shots.void");
    assert_eq!(number("shots.agreement"), number("shots.confirmed") / contested);
}

#[test]
fn same_seed_gives_the_same_match_and_another_does_not() {
    let [first, again, other] = [7, 7, 8].map(|seed| {
        let mut json = summary(&format!("{DUEL} --seed {seed}"));
        json["timing"].take();
        json
    });
    assert_eq!(first, again);
    assert_ne!(first["state_hash"], other["state_hash"]);
    assert!(play(&format!("{DUEL} --seed 7")).contains(first["state_hash"].as_str().unwrap()));
}

#[test]
fn poses_and_shots_tell_of_the_same_duel() {
    let json = summary(&format!("{DUEL} --poses poses.csv --shots shots.csv"));
    let poses = rows("poses.csv", "tick,id,kind,life,x,y,z,vx,vy,vz,height");
    let shots =
        rows("shots.csv", "tick,shooter,ox,oy,oz,ex,ey,ez,hit,target,seen_target,view_tick");

    let mut centres = BTreeMap::new();
    for pose in &poses {
        let [tick, x, y, z, height] = pose.numbers(["tick", "x", "y", "z", "height"]);
        assert_eq!(pose.text("kind"), "character");
        let in_yard = x.abs() < 14.6 && z.abs() < 14.6 && y >= height / 2.0;
        assert!(in_yard && (1.14..=1.75).contains(&height), "{pose:?}");
        assert!(centres.insert((tick as u32, pose.text("id")), [x, y, z]).is_none());
    }
    assert!((320..=2 * 320).contains(&poses.len()));
    assert!(poses.iter().any(|pose| pose.numbers(["vx"])[0].abs() > 1.0));

    let is_on = |id: &str, tick: f64, point: [f64; 3], reach: f64| {
        let [x, y, z] = centres[&(tick as u32, id)];
        (point[0] - x).hypot(point[2] - z) < reach && (point[1] - y).abs() < 1.0
    };
    let mut hits = 0;
    for shot in &shots {
        let [tick, view_tick] = shot.numbers(["tick", "view_tick"]);
        assert!((0.15..0.4).contains(&((tick - view_tick) / 64.0)), "{shot:?}");
        assert!(is_on(shot.text("shooter"), tick - 1.0, shot.numbers(["ox", "oy", "oz"]), 1.0));
        assert_eq!(shot.text("target"), shot.text("seen_target"));
        if shot.text("hit") == "character" {
            assert!(is_on(shot.text("target"), view_tick, shot.numbers(["ex", "ey", "ez"]), 0.9));
            hits += 1;
        } else {
            assert!(
                ["level", "none"].contains(&shot.text("hit")) && shot.text("target").is_empty()
            );
        }
    }
    let count = |value: &Value| value.as_u64().unwrap_or(0) as usize;
    assert_eq!(shots.len() + count(&json["refusals"]["Dead"]), count(&json["shots"]["fired"]));
    assert!(hits > 0 && hits >= count(&json["shots"]["confirmed"]));
}

#[test]
fn report_gives_the_matchs_figures_and_fetches_nothing() {
    let (page, json) = report("figures.html", "--players 8 --seconds 8 --rewind off");
    let [seen, void, confirmed] =
        ["seen_hits", "void", "confirmed"].map(|key| json["shots"][key].as_u64().unwrap());
    assert!(confirmed < seen - void);
    assert!(page.contains(&format!("{confirmed} of {} seen hits counted", seen - void)));
    assert!(
        page.contains(&format!("{:.2}%", 100.0 * json["shots"]["agreement"].as_f64().unwrap()))
    );
    for plot in ["size of correction", "agreement (%)", "rollbacks"] {
        assert!(page.contains(plot), "{plot}");
    }
    for outside in ["<script", "<link", "src=", "href=", "url(", "@import"] {
        assert!(!page.contains(outside), "{outside}");
    }
}

#[test]
fn report_says_so_when_there_is_nothing_to_measure() {
    let (alone, _) = report("alone.html", "--scene crowd --players 1 --seconds 2 --rtt 200");
    assert!(alone.contains("No shots") && alone.contains("Not at all"));
    let (cut_off, _) = report("cut_off.html", "--scene duel --seconds 1 --loss 100");
    assert!(cut_off.contains("No snapshots") && cut_off.contains("No client had to replay"));
    assert!(!alone.contains("NaN") && !cut_off.contains("NaN"));
}

#[test]
fn hostile_names_stay_text_in_the_report() {
    // Windows allows no angle brackets in a file's name.
    let scene = if cfg!(windows) { "&lt.toml" } else { "<script>&lt.toml" };
    fs::write(scratch(scene), "players = 2\n[yard]\nsize = 20\nring = 4").unwrap();
    fs::write(scratch("hostile.toml"), "['<img/src=x>\"']\nbase = 'rifle'").unwrap();
    let flags =
        format!("--scene {scene} --seconds 3 --weapons hostile.toml --weapon <img/src=x>\"");
    let (page, _) = report("hostile.html", &flags);
    assert!(page.contains("&amp;lt.toml") && page.contains("&lt;img/src=x&gt;&quot;"));
    assert!(!page.contains("<script") && !page.contains("<img"));
}

#[test]
fn output_that_cannot_be_saved_is_refused_before_play_and_spoils_no_file() {
    fs::write(scratch("kept"), "players = 2").unwrap();
    for (flags, cause) in [
        ("--poses kept --report nowhere/a.html", "cannot write nowhere/a.html"),
        ("--report kept --shots nowhere/a.csv", "cannot write nowhere/a.csv"),
        ("--report kept --poses ./kept", "--report and --poses both name"),
        ("--poses kept --shots kept", "--poses and --shots both name"),
        ("--scene kept --report kept", "--scene and --report both name"),
        ("--report kept --players 0", "players"),
    ] {
        assert_refused(&format!("{flags} --seconds 86400"), &[cause]);
        assert_eq!(fs::read_to_string(scratch("kept")).unwrap(), "players = 2", "{flags}");
    }
}

#[test]
fn flags_out_of_range_are_refused_with_what_is_allowed() {
    for (flag, values, allowed) in [
        ("players", "0 129", "from 1 to 128"),
        ("players", "-1 nan 2.5", "--players"),
        ("seconds", "0 -1 nan inf 86401", "from 0.1 to 86400"),
        ("seed", "-1 nan 18446744073709551616", "--seed"),
        ("tick-rate", "0 19 129", "from 20 to 128"),
        ("tick-rate", "-64 nan", "--tick-rate"),
        ("rtt", "-1 nan inf 2001", "from 0 to 2000"),
        ("jitter", "-1 nan inf 1001", "from 0 to 1000"),
        ("loss", "-1 nan 100.5", "from 0 to 100"),
        ("duplication", "-1 nan 100.5", "from 0 to 100"),
        ("weapon", "sling", "the weapons are rifle, shotgun"),
        ("rewind", "maybe", "exact, estimate, off"),
        ("hit-mode", "maybe", "realtime, full-rewind, hybrid"),
        ("predict", "maybe", "all, self"),
        ("scene", "absent", "the built-in scenes are deathmatch"),
        ("map", "absent.map", "cannot be read"),
        ("weapons", "absent.toml", "absent.toml"),
    ] {
        for value in values.split(' ') {
            let shown = if allowed.starts_with("from") {
                value.replace("nan", "NaN")
            } else {
                value.to_owned()
            };
            assert_refused(&format!("--{flag} {value}"), &[&shown, allowed]);
        }
    }
}

#[test]
fn flags_at_the_ends_of_their_ranges_play() {
    let slow = summary("--players 128 --tick-rate 20 --seconds 0.5 --rtt 0");
    let fast = summary("--players 1 --tick-rate 128 --seconds 0.5 --rtt 2000 --jitter 1000");
    assert_eq!((slow["ticks"].as_u64(), fast["ticks"].as_u64()), (Some(10), Some(64)));
}

#[test]
fn bad_scene_is_refused_with_its_file_line_and_cause() {
    // The limit falls inside a character.
    let oversized = format!("# {}", "é".repeat(600_000));
    let scenes: [(&[u8], &str, &str); _] = [
        (b"", ": ", "empty"),
        (b"# Only a comment\n\n", ": ", "empty"),
        (oversized.as_bytes(), ": ", "1 MiB"),
        (b"players = 2\n# caf\xe9", ":2: ", "UTF-8"),
        (b"players = 2\nweapons = [\"rifle\",", ":2: ", "unclosed array"),
        (b"players = 2\r\n\r\nplayer = 3\r\n", ":3: ", "`player`"),
        (b"[yard]\nsize = 20\nrnig = 4", ":3: ", "`rnig`"),
        (b"players = 2\nplayers = 3", ":2: ", "duplicate"),
        (b"\nplayers = 129", ":2: ", "from 1 to 128"),
        (b"\nplayers = 'two'", ":2: ", "two"),
        (b"\nseconds = nan", ":2: ", "NaN"),
        (b"\nwind = [1, 2, 3, 4]", ":2: ", "3 numbers"),
        (b"weapons = [\n'rifle',\n'sling']", ":3: ", "\"sling\""),
        (b"\nbehaviours = ['dance']", ":2: ", "`dance`"),
        (b"\n[yard]\nring = 4", ":2: ", "`size`"),
        (b"\nmap = 'absent.map'", ":2: ", "absent.map"),
        (b"\nmap = 'a.map'\n[yard]\nsize = 20", ":2: ", "keep one"),
    ];
    for (text, line, cause) in scenes {
        fs::write(scratch("bad.toml"), text).unwrap();
        assert_refused("--scene bad.toml", &[&format!("bad.toml{line}"), cause]);
    }
}

#[test]
fn scene_saved_on_windows_plays_the_same_match() {
    let clean = "players = 3\nseconds = 2\nweapons = ['rifle']\n\n[yard]\nsize = 20\nring = 4\n";
    let windows = format!("\u{feff}{}", clean.replace('\n', " \r\n"));
    let [clean, windows] = [clean, &windows].map(|text| {
        fs::write(scratch("saved.toml"), text).unwrap();
        summary("--scene saved.toml")["state_hash"].take()
    });
    assert_eq!(clean, windows);
}
