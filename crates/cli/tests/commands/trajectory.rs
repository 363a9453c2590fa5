//! `fairshot trajectory`.

use std::path::PathBuf;
use std::process::Output;

use crate::{fairshot, scratch};

fn run(flags: &str) -> Output {
    fairshot("trajectory", flags)
}

fn numbers(cells: &[&str]) -> [f64; 5] {
    std::array::from_fn(|column| cells[column].parse().unwrap())
}

fn table(flags: &str) -> Vec<[f64; 5]> {
    let output = run(flags);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.starts_with("range_m,time_s,height_m,drift_m,speed_mps\n"));
    text.lines().skip(1).map(|line| numbers(&line.split(',').collect::<Vec<_>>())).collect()
}

#[test]
#[ignore = "needs the shared data"]
fn reference_trajectories_match_within_a_fifth_of_the_tolerance() {
    let data = PathBuf::from(std::env::var("FAIRSHOT_DATA").expect("FAIRSHOT_DATA is set"));
    let text = std::fs::read_to_string(data.join("ballistics/trajectories.csv")).unwrap();
    let lines: Vec<Vec<_>> = text.lines().skip(1).map(|line| line.split(',').collect()).collect();
    assert!(lines.len() > 100);
    for case in lines.chunk_by(|a, b| a[0] == b[0]) {
        let [name, drag, bc, speed, elevation, wind, every, ..] = case[1][..] else { panic!() };
        let to = case[case.len() - 1][6];
        for hz in [20, 30, 64, 128] {
            let rows = table(&format!(
                "--drag {drag} --bc {bc} --speed {speed} --elevation {elevation} \
                 --crosswind {wind} --to {to} --every {every} --tick-rate {hz}"
            ));
            assert_eq!(rows.len(), case.len());
            for (row, line) in rows.iter().zip(case) {
                let expected = numbers(&line[6..]);
                assert_eq!(row[0], expected[0]);
                for (column, floor) in [(1, 0.001), (2, 0.01), (3, 0.01), (4, 0.0)] {
                    let tolerance = floor + 0.005 * expected[column].abs();
                    let error = (row[column] - expected[column]).abs();
                    assert!(error <= tolerance / 5.0, "{name}, {hz} Hz: {row:?}, {expected:?}");
                }
            }
        }
    }
}

#[test]
fn rows_between_ticks_lie_on_a_grenades_parabola() {
    let rows = table("--weapon grenade --elevation -60 --to 2.3 --every 0.1 --tick-rate 20");
    assert_eq!(rows.len(), 24);
    for (step, [range, time, height, drift, _]) in rows.into_iter().enumerate() {
        assert_eq!((range, drift), (step as f64 / 10.0, 0.0));
        assert!((time - range / 12.0).abs() < 5e-5);
        let expected = -range * 3_f64.sqrt() - 0.75 * 9.80665 * (range / 12.0).powi(2);
        assert!((height - expected).abs() < 0.001, "{height} at {range}");
    }
}

#[test]
fn sniper_is_zeroed_and_drifts_downwind() {
    let rows = table("--weapon sniper --crosswind -5 --to 250 --every 50");
    assert!(rows[1][2] > 0.01 && rows[2][2].abs() < 0.001 && rows[4][2] < -0.1);
    // A crosswind moves a bullet by its speed times the time that drag has cost.
    let [range, time, _, drift, _] = rows[5];
    assert!((drift + 5.0 * (time - range / 900.0)).abs() < 0.001);
}

#[test]
fn plot_keeps_a_weapons_name_as_text() {
    std::fs::write(scratch("marked.toml"), "['<b>&']\nbase = 'rocket'").unwrap();
    let rows = table("--weapons marked.toml --weapon <b>& --to 320 --every 160 --plot marked.svg");
    assert_eq!((rows[2][0], rows[2][4]), (320.0, 40.0));
    let svg = std::fs::read_to_string(scratch("marked.svg")).unwrap();
    assert!(svg.contains("&lt;b&gt;&amp; at 40 m/s") && svg.contains("height (m)"));
}

#[test]
fn bad_flags_are_refused_with_the_cause() {
    std::fs::write(scratch("faulty.toml"), "[gun]\nrate = 0").unwrap();
    for (flags, cause) in [
        ("--weapon rocket --to 400 --every 100", "never reaches 400 m: in its 8 s of flight"),
        ("--drag g1 --bc 0.02 --speed 300 --to 5000 --every 100", "never reaches 5000 m"),
        ("--drag g7 --bc 0 --speed 800 --to 9 --every 1", "from 0.005 to 20"),
        ("--drag g7 --bc 0.3 --speed nan --to 9 --every 1", "from 1 to 2000"),
        ("--drag g7 --speed 800 --to 9 --every 1", "--bc"),
        ("--weapon bow --to 9 --every 0", "from 0.01 to 100000"),
        ("--weapon bow --to 9 --every 10", "no more than --to 9"),
        ("--weapon bow --to 9000 --every 0.01", "the limit is 100000"),
        ("--weapon rifle --to 9 --every 1", "\"rifle\" is hitscan"),
        ("--weapon sling --to 9 --every 1", "with a projectile are sniper, rocket"),
        ("--weapons faulty.toml --weapon gun --to 9 --every 1", "faulty.toml:2: \"gun\" has rate"),
        ("--weapon bow --to 9 --every 1 --plot nowhere/a.svg", "cannot write the plot"),
    ] {
        let output = run(flags);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && output.stdout.is_empty(), "{flags}");
        assert!(message.contains(cause), "{flags}: {message}");
    }
}
