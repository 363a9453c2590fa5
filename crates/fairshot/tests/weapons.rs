//! Weapon tables, from files and from code.

use std::path::PathBuf;

use fairshot::weapons::{Blast, CatchUp, Drag, HitMode, Weapon, WeaponTable};

const SAMPLE: &str = r#"# Our weapons
[zapper]
damage = 12.5
reserve = 90
falloff = { start = 10, end = 30, share = 0.25 }

[mortar]
base = "rocket"
blast.radius = 7

[mortar.projectile]
gravity = 1
drag = { g1 = 0.4 }
hit_mode = "full-rewind"
catch_up_cap = 0.125
catch_up_against = "present"
predicted = false
"#;

fn parse(text: &str) -> WeaponTable {
    WeaponTable::parse(text, "weapons.toml").unwrap()
}

fn refusal(text: &str) -> String {
    WeaponTable::parse(text, "weapons.toml").unwrap_err().to_string()
}

fn named(table: &WeaponTable, name: &str) -> Weapon {
    table.get(table.find(name).unwrap()).unwrap().clone()
}

fn names(table: &WeaponTable) -> Vec<&str> {
    table.iter().map(|(_, weapon)| weapon.name.as_str()).collect()
}

fn saved(name: &str, bytes: &[u8]) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

#[test]
fn weapons_keep_the_order_of_their_file() {
    assert_eq!(names(&parse(SAMPLE)), ["zapper", "mortar"]);
    assert_eq!(
        names(&WeaponTable::presets()),
        [
            "rifle",
            "shotgun",
            "sniper",
            "rocket",
            "grenade",
            "bow",
            "crossbow",
            "shell",
            "machine_gun"
        ]
    );
}

#[test]
fn variant_changes_only_the_keys_that_it_writes() {
    let mut expected = named(&WeaponTable::presets(), "rocket");
    expected.name = "mortar".into();
    expected.blast.as_mut().unwrap().radius = 7.0;
    let round = expected.projectile.as_mut().unwrap();
    (round.gravity, round.drag, round.hit_mode) = (1.0, Drag::G1(0.4), HitMode::FullRewind);
    (round.catch_up_cap, round.catch_up_against) = (Some(0.125), CatchUp::Present);
    round.predicted = false;
    assert_eq!(named(&parse(SAMPLE), "mortar"), expected);
}

#[test]
fn earlier_entry_is_preferred_to_the_preset_of_its_name() {
    let table = parse(
        "[bow]\nbase = 'bow'\nreserve = 5\nprojectile.drag.mass = 0.05\n\
         [twin]\nbase = 'bow'\n\
         [bare]\nbase = 'bow'\nreserve = 'endless'\nprojectile = { drag = 'none', draw = 'none' }",
    );
    let (twin, bare) = (named(&table, "twin"), named(&table, "bare"));
    let heavy = Drag::Body { mass: 0.05, area: 0.00005, coefficient: 1.9 };
    assert_eq!((twin.reserve, twin.projectile.unwrap().drag), (Some(5), heavy));
    let arrow = bare.projectile.unwrap();
    assert_eq!((bare.reserve, arrow.drag, arrow.draw), (None, Drag::None, None));
}

#[test]
fn damage_fades_between_the_falloff_distances() {
    let zapper = named(&parse(SAMPLE), "zapper");
    let damage = [0.0, 10.0, 20.0, 30.0, 500.0].map(|distance| zapper.damage_at(distance));
    assert_eq!(damage, [12.5, 12.5, 7.8125, 3.125, 3.125]);
    assert_eq!(Weapon::new("plain").damage_at(900.0), 20.0);
}

#[test]
fn draw_grows_from_its_share_to_full_strength() {
    let table = parse("[bow]\nprojectile.draw = { time = 2, share = 0.5 }");
    let draw = named(&table, "bow").projectile.unwrap().draw.unwrap();
    let strengths = [-1.0, 0.0, 1.0, 2.0, 9.0].map(|held| draw.strength(held));
    assert_eq!(strengths, [0.5, 0.5, 0.75, 1.0, 1.0]);
}

#[test]
fn hit_modes_go_by_their_command_line_names() {
    use HitMode::{FullRewind, Hybrid, Realtime};
    for (name, mode) in [("realtime", Realtime), ("full-rewind", FullRewind), ("hybrid", Hybrid)] {
        assert_eq!((name.parse(), mode.to_string()), (Ok(mode), name.to_owned()));
    }
    assert!("rewind".parse::<HitMode>().unwrap_err().to_string().contains("full-rewind, hybrid"));
}

#[test]
fn impossible_value_is_refused_with_its_line_and_range() {
    assert_eq!(
        refusal(&SAMPLE.replace("radius = 7", "radius = -3")),
        r#"weapons.toml:9: "mortar" has blast radius -3; it must be from 0.1 to 100"#
    );
    for (line, fault) in [
        ("damage = nan", "damage nan; it must be from 0 to 10000"),
        ("rate = inf", "rate inf; it must be from 0.05 to 100"),
        ("rate = '10'", "rate '10' in quotes; it must be from 0.05 to 100"),
        ("range = 1e999", "range 1e999; it must be from 0.1 to 2000"),
        ("range = [1]", "range as a list; it must be from 0.1 to 2000"),
        ("pellets = 257", "pellets 257; it must be a whole number from 1 to 32"),
        ("magazine = 2.5", "magazine 2.5; it must be a whole number from 1 to 4000"),
        ("reserve = -1", r#"reserve -1; it must be a whole number from 0 to 4000, or "endless""#),
        ("falloff = { start = 9, end = 5 }", "falloff end 5; it must be from 9 to 10000"),
        ("blast = true", r#"blast true; it must be a table of keys, or "none""#),
        ("blast.radius = 2", "a blast but no projectile"),
        ("projectile.fused = 1", "projectile fused 1; it must be true or false"),
        ("projectile.hit_mode = 'x'", r#"projectile hit_mode 'x'; it must be one of "realtime""#),
        ("projectile.drag.g7 = 0", "projectile drag g7 0; it must be from 0.005 to 20"),
        ("projectile.drag = { g1 = 1, g7 = 1 }", "a drag of no one model"),
        ("projectile.drag = { mass = 1 }", "a drag of no one model"),
        ("projectile.drag = {}", "a drag of no one model"),
        ("projectile.drag = { mass = 0.1, area = 2, coefficient = 1 }", "a drag of 12.25 a metre"),
        ("projectile = { speed = 9, zero_range = 50 }", "projectile zero_range 50; it must be a"),
        ("base = 'gun'", "base 'gun'; it must be a weapon above it, or a preset: rifle,"),
        ("damge = 1", r#"an unknown key "damge"; the keys are base, damage, rate,"#),
        ("projectile.draw.Time = 1", r#"an unknown projectile draw key "Time"; the keys are time"#),
        ("projectile.drag.bc = 1", r#"an unknown projectile drag key "bc"; the keys are g1, g7,"#),
    ] {
        let message = refusal(&format!("[gun]\n\n{line}\nspread = 1"));
        assert!(message.starts_with(&format!("weapons.toml:3: \"gun\" has {fault}")), "{message}");
    }
}

#[test]
fn file_of_the_wrong_shape_is_refused_with_its_line() {
    let crowded: String = (0..64).map(|number| format!("[gun{number}]\n")).collect();
    for (text, start) in [
        ("[gun]\ndamage = 1,5", "weapons.toml:2: this is not valid TOML"),
        ("[gun]\n[gun]", "weapons.toml:2: this is not valid TOML: duplicate key"),
        ("[gun]\n[Gun]", "weapons.toml:2: \"Gun\" has the name of an earlier weapon"),
        ("\ndamage = 3", "weapons.toml:2: \"damage\" is not a weapon"),
        ("[[weapon]]\nname = 'gun'", "weapons.toml:1: \"weapon\" is not a weapon"),
        ("['']", "weapons.toml:1: \"\" has a bad name"),
        ("# nothing yet", "weapons.toml: the table has no weapons"),
        (&crowded, "weapons.toml:64: \"gun63\" has no room; a table holds at most 63"),
        (&format!("a = {}", "[".repeat(100_000)), "weapons.toml:1: this is not valid TOML"),
    ] {
        assert!(refusal(text).starts_with(start), "{}", refusal(text));
    }
}

#[test]
fn weapon_built_in_code_meets_the_same_limits() {
    let presets = WeaponTable::presets();
    let rebuilt = WeaponTable::new(presets.iter().map(|(_, weapon)| weapon.clone()).collect());
    assert_eq!(rebuilt.as_ref(), Ok(&presets));

    let refused = |change: fn(&mut Weapon)| {
        let mut weapon = named(&presets, "sniper");
        change(&mut weapon);
        WeaponTable::new(vec![weapon]).unwrap_err().to_string()
    };
    assert_eq!(
        refused(|weapon| weapon.projectile.as_mut().unwrap().drag = Drag::G7(f32::NAN)),
        r#""sniper" has projectile drag g7 NaN; it must be from 0.005 to 20"#
    );
    assert_eq!(
        refused(|weapon| weapon.reserve = Some(4001)),
        r#""sniper" has reserve 4001; it must be a whole number from 0 to 4000"#
    );
    assert_eq!(
        refused(|weapon| (weapon.projectile, weapon.blast) = (None, Some(Blast::default()))),
        r#""sniper" has a blast but no projectile to carry it"#
    );
}

#[test]
fn file_saved_on_windows_reads_the_same() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let path = saved("windows.toml", windows(&SAMPLE.replace("present", "Present")).as_bytes());
    assert_eq!(WeaponTable::load(path), Ok(parse(SAMPLE)));

    let faulty = SAMPLE.replace("reserve = 90", "reserve = 9000");
    assert_eq!(refusal(&windows(&faulty)), refusal(&faulty));
}

#[test]
fn unreadable_file_is_refused_by_name() {
    for (path, cause) in [
        (saved("latin1.toml", b"[gun]\n# caf\xe9\n"), "latin1.toml:2: this is not UTF-8"),
        (saved("huge.toml", &vec![b'\n'; 2 << 20]), "huge.toml: it is too large; the limit is 1"),
        ("missing.toml".into(), "missing.toml: cannot read it"),
    ] {
        let message = WeaponTable::load(path).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
