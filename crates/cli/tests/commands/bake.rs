use std::fs;

use crate::{fairshot, scratch};

fn succeed(command: &str, flags: &str) -> String {
    let output = fairshot(command, flags);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn refusal(command: &str, flags: &str) -> String {
    let output = fairshot(command, flags);
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn terrain_is_described_and_played_alike_before_and_after_baking() {
    let heights = (0..33 * 33_u16).flat_map(|sample| (sample % 33 * 900).to_le_bytes());
    fs::write(scratch("slope.r16"), heights.collect::<Vec<_>>()).unwrap();
    let text = "[[terrain]]\nheights = 'slope.r16'\nsize = [32, 8, 32]\nmaterial = 'grass'";
    fs::write(scratch("slope.toml"), text).unwrap();
    assert!(succeed("bake", "slope.toml -o slope.fslevel").contains("loads in"));

    let described = succeed("level", "slope.toml --json");
    assert!(described.contains(r#""terrain_cells":1024"#) && described.contains("grass"));
    assert_eq!(succeed("level", "slope.fslevel --json"), described);
    let shots = ["slope.toml", "slope.fslevel"].map(|map| {
        succeed("match", &format!("--map {map} --players 4 --seconds 3 --shots {map}.csv"));
        fs::read_to_string(scratch(&format!("{map}.csv"))).unwrap()
    });
    assert!(shots[0].lines().count() > 10);
    assert_eq!(shots[0], shots[1]);
}

#[test]
fn scene_is_baked_and_a_cut_copy_is_refused() {
    succeed("bake", "--scene duel -o duel.fslevel");
    fs::write(scratch("cut.fslevel"), &fs::read(scratch("duel.fslevel")).unwrap()[..99]).unwrap();
    assert!(refusal("match", "--map cut.fslevel").contains("cut.fslevel: it is truncated"));
}

#[test]
fn baking_never_overwrites_a_source() {
    fs::write(scratch("precious.MAP"), "{}").unwrap();
    assert!(refusal("bake", "--scene duel -o precious.MAP").contains("left alone"));
    assert_eq!(fs::read(scratch("precious.MAP")).unwrap(), b"{}");
}
