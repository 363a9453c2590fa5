//! The program, run as a user runs it.

use std::process::Command;

/// What it printed, as a result or as an error.
fn tactical(flags: &str) -> Result<String, String> {
    let output =
        Command::new(env!("CARGO_BIN_EXE_tactical")).args(flags.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn game_has_its_own_defaults_and_takes_the_match_flags() {
    let summary = tactical("--seconds 1 --json").unwrap();
    for part in [r#""scene":"tactical""#, r#""players":10"#, r#""ticks":128"#] {
        assert!(summary.contains(part), "{summary}");
    }
    assert!(tactical("--seconds 1 --tick-rate 30 --json").unwrap().contains(r#""ticks":30"#));
    assert!(tactical("verify --seconds 1 --players 3").unwrap().starts_with("All 128 ticks"));
    assert!(tactical("--weapon bow").unwrap_err().contains("are pistol, rifle, shotgun"));
}

#[test]
fn ray_that_passes_through_a_character_is_listed_with_them() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("tactical_shots.csv");
    let mut program = Command::new(env!("CARGO_BIN_EXE_tactical"));
    program.args("--seconds 15 --players 4 --rtt 0 --shots".split(' ')).arg(&path);
    assert!(program.output().unwrap().status.success());
    let table = std::fs::read_to_string(path).unwrap();
    let rows = table.lines().skip(1).map(|row| row.split(',').collect::<Vec<_>>());
    let seen: Vec<_> = rows.filter(|row| !row[10].is_empty()).collect();
    assert!(seen.len() > 5 && seen.iter().all(|row| row[8] == "character" && row[9] == row[10]));
}
