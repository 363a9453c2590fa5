//! Importing Quake `.map` files.
#![cfg(feature = "map")]

use fairshot::geometry::{Capsule, Layers};
use fairshot::level::{Cue, Level, LevelError, Route, Trigger};
use fairshot::math::{Aim, Position, Vec3};

/// The ways of writing what follows a face's points. `TEX` stands for the texture.
const STANDARD: &str = "TEX 0 0 0 1 1";
const VALVE: &str = "TEX [ 0 1 0 -0 ] [ 1e-16 0 -1 0 ] 0 1 1";
const QUAKE_2: &str = "TEX 0 0 0 1 1 0 0 0";

/// A box in map units, as eight lines.
fn brush([x, y, z]: [i32; 3], [far_x, far_y, far_z]: [i32; 3], tail: &str) -> String {
    let faces = [
        [[x, 0, 0], [x, 1, 0], [x, 0, 1]],
        [[0, y, 0], [0, y, 1], [1, y, 0]],
        [[0, 0, z], [1, 0, z], [0, 1, z]],
        [[far_x, 0, 0], [far_x, 0, 1], [far_x, 1, 0]],
        [[0, far_y, 0], [1, far_y, 0], [0, far_y, 1]],
        [[0, 0, far_z], [0, 1, far_z], [1, 0, far_z]],
    ];
    let line = |face: [[i32; 3]; 3]| {
        face.map(|[x, y, z]| format!("( {x} {y} {z} ) ")).concat() + tail + "\n"
    };
    format!("{{\n{}}}\n", faces.map(line).concat())
}

/// A 2 m cube on the floor, whose middle is at [`IN_CUBE`].
fn cube(tail: &str) -> String {
    brush([64, 64, 0], [128, 128, 64], tail)
}

const IN_CUBE: [f64; 3] = [3.0, 1.0, -3.0];

fn entity(class: &str, properties: &[(&str, &str)], brushes: &str) -> String {
    let properties: String =
        properties.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("{{\n\"classname\" \"{class}\"\n{properties}{brushes}}}\n")
}

/// A floor and a start, in 16 lines, and then `more`.
fn map(tail: &str, more: &str) -> String {
    entity("worldspawn", &[], &brush([-256, -320, -32], [256, 256, 0], tail))
        + &entity("info_player_deathmatch", &[("origin", "32 -64 24"), ("angle", "180")], "")
        + more
}

fn load(text: &str) -> Result<Level, LevelError> {
    Level::from_bytes("test.MAP", text.as_bytes())
}

fn trigger_in_cube(level: &Level) -> Option<Trigger> {
    level.trigger_at(Capsule::sphere(0.1), IN_CUBE.into()).next().copied()
}

fn trigger_of(tail: &str, class: &str, properties: &[(&str, &str)], more: &str) -> Option<Trigger> {
    trigger_in_cube(&load(&map(tail, &(entity(class, properties, &cube(tail)) + more))).unwrap())
}

/// Whether the cube stops movement and shots, and how much it hurts.
fn nature(entities: &str) -> (bool, bool, f32) {
    let level = load(&map(STANDARD, entities)).unwrap();
    let stops = |layers| level.penetration(Capsule::sphere(0.1), IN_CUBE.into(), layers) > 0.0;
    let harm = match trigger_in_cube(&level) {
        Some(Trigger::Hurt { damage_per_second }) => damage_per_second,
        _ => 0.0,
    };
    (stops(Layers::MOVEMENT), stops(Layers::SHOTS), harm)
}

const WALL: (bool, bool, f32) = (true, true, 0.0);
const CLIP: (bool, bool, f32) = (true, false, 0.0);
const AIR: (bool, bool, f32) = (false, false, 0.0);

#[test]
fn every_flavour_and_way_of_saving_gives_the_same_level() {
    let plain = map(STANDARD, "");
    let brush_def = map("( ( 1 0 0 ) ( 0 1 0 ) ) TEX 0 0 0", "")
        .replace("{\n(", "{\nbrushDef\n{\n(")
        .replace("0\n}", "0\n}\n}");
    let texts = [
        map(VALVE, ""),
        map(QUAKE_2, ""),
        map(&format!("{VALVE} 134217728 0 0"), ""),
        brush_def,
        format!("\u{feff}{}", plain.replace('\n', "\r\n\r\n")),
        plain.replace('\n', " // note\r"),
        plain.replace("( ", "(").replace(" )", ")").replace("TEX", "\"tex\""),
        plain.to_uppercase(),
        plain.replacen("{\n", "{\n\"wad\" \"c:\\id1\\\"\n\"message\" \"a \\\"b\\\" // {\"\n", 1),
        plain,
    ];
    for text in texts {
        let level = load(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(
            level.bounds(),
            [Position::new(-8.0, -1.0, -8.0), Position::new(8.0, 0.0, 10.0)]
        );
        assert_eq!(level.materials(), ["", "tex"]);
        let spawn = level.spawns()[0];
        assert_eq!(spawn.feet, Position::new(1.0, 0.0, 2.0));
        assert!((Aim { yaw: spawn.yaw, ..Aim::default() }.direction() + Vec3::X).length() < 1e-4);
    }
}

#[test]
fn scale_can_be_set_but_not_to_nonsense() {
    let load = |units| {
        Level::loader().map_units_per_metre(units).load_bytes("a.map", map(VALVE, "").as_bytes())
    };
    assert_eq!(load(64.0).unwrap().bounds()[1], Position::new(4.0, 0.0, 5.0));
    assert!(load(0.0).is_err() && load(f64::NAN).is_err());
}

#[test]
fn class_decides_whether_a_brush_is_solid() {
    for class in ["func_group", "func_detail", "func_detail_wall", "func_wall", "func_new"] {
        assert_eq!(nature(&entity(class, &[], &cube(STANDARD))), WALL, "{class}");
    }
    for class in ["func_illusionary", "func_detail_illusionary", "trigger_once", "func_door_secret"]
    {
        assert_eq!(nature(&entity(class, &[], &cube(STANDARD))), AIR, "{class}");
    }
}

#[test]
fn doors_and_lifts_become_movers_that_need_no_script() {
    let mover = |class, properties: &[_]| {
        let level = load(&map(STANDARD, &entity(class, properties, &cube(STANDARD)))).unwrap();
        let round = |way: Vec3| (Position::ORIGIN + way) - Position::ORIGIN;
        level.movers().first().map(|mover| {
            let Route { cue, travel, speed, wait, .. } = mover.route();
            (mover.home() - IN_CUBE.into(), cue, round(travel), speed * 32.0, wait)
        })
    };
    let (still, up) = (Vec3::ZERO, Vec3::Y);
    assert_eq!(mover("func_plat", &[]), Some((up * -1.75, Cue::Rider, up * 1.75, 150.0, 3.0)));
    let tall = [("height", "128"), ("speed", "400"), ("targetname", "button")];
    assert_eq!(mover("func_plat", &tall), Some((up * -4.0, Cue::Rider, up * 4.0, 400.0, 3.0)));
    assert_eq!(mover("func_door", &[]), Some((still, Cue::Approach, Vec3::X * 1.75, 100.0, 3.0)));
    let locked = [("angle", "90"), ("lip", "32"), ("wait", "-1"), ("spawnflags", "8")];
    assert_eq!(mover("func_door", &locked), Some((still, Cue::Approach, -Vec3::Z, 100.0, 300.0)));
    let floor = [("angle", "-1")];
    assert_eq!(mover("func_door", &floor), Some((still, Cue::Rider, up * 1.75, 100.0, 3.0)));
    assert_eq!(mover("func_door", &[("spawnflags", "1")]), None);
}

#[test]
fn textures_and_flags_decide_what_a_brush_is_made_of() {
    let (lava, slime) = ((false, false, 100.0), (false, false, 8.0));
    let cases = [
        ("{grate", "", WALL),
        ("sky1", "", WALL),
        ("skip", "", WALL),
        ("common/caulk", "0 0 0", WALL),
        ("gothic/lavarock", "0 0 0", WALL),
        ("CLIP", "", CLIP),
        ("e1u1/clip", "", CLIP),
        ("a", "65536 0 0", CLIP),
        ("*water2", "", AIR),
        ("*teleport", "", AIR),
        ("origin", "", AIR),
        ("hint", "", AIR),
        ("a", "32 0 0", AIR),
        ("common/skip", "0 0 0", AIR),
        ("common/botclip", "0 0 0", AIR),
        ("a", "131072 0 0", AIR),
        ("*lava1", "", lava),
        ("a", "8 0 0", lava),
        ("liquids/lavahell", "0 0 0", lava),
        ("*slime0", "", slime),
    ];
    for (texture, flags, expected) in cases {
        let brush = cube(&format!("{texture} 0 0 0 1 1 {flags}"));
        assert_eq!(nature(&entity("func_group", &[], &brush)), expected, "{texture} {flags}");
    }
}

#[test]
fn one_liquid_face_makes_a_pool_of_hidden_faces_but_not_of_a_wall() {
    let with_one = |liquid, rest| {
        entity("func_wall", &[], &cube(STANDARD).replacen("TEX", liquid, 1).replace("TEX", rest))
    };
    assert_eq!(nature(&with_one("liquids/water", "common/caulk")), AIR);
    assert_eq!(nature(&with_one("*tele3", "brick")), WALL);
}

#[test]
fn layer_omitted_from_export_is_left_out_with_the_groups_in_it() {
    let contents =
        entity("func_group", &[("_tb_type", "_tb_group"), ("_tb_id", "2"), ("_tb_layer", "1")], "")
            + &entity("func_wall", &[("_tb_group", "2")], &cube(STANDARD));
    let layer = |omit| {
        entity(
            "func_group",
            &[("_tb_type", "_tb_layer"), ("_tb_id", "1"), ("_tb_layer_omit_from_export", omit)],
            "",
        )
    };
    assert_eq!(nature(&(layer("1") + &contents)), AIR);
    assert_eq!(nature(&(layer("0") + &contents)), WALL);
}

#[test]
fn pads_push_by_angle_or_to_the_top_of_an_arc() {
    let apex = entity("target_position", &[("targetname", "top"), ("origin", "96 416 432")], "");
    let cases: [(&[_], _); 4] = [
        (&[("angle", "-1"), ("speed", "64")], Vec3::Y * 20.0),
        (&[("angles", "-30 90 0"), ("speed", "64")], Vec3::new(0.0, 10.0, -17.3205)),
        (&[("angle", "360")], Vec3::X * 62.5),
        (&[("target", "top")], Vec3::new(0.0, 25.0, -10.0)),
    ];
    for (properties, expected) in cases {
        let pad = trigger_of(STANDARD, "trigger_push", properties, &apex);
        assert!(
            matches!(pad, Some(Trigger::Push { velocity }) if (velocity - expected).length() < 1e-3),
            "{pad:?}"
        );
    }
}

#[test]
fn hurt_volume_strikes_once_a_second_in_quake_1_and_ten_times_later() {
    let hurt =
        |tail, flags| trigger_of(tail, "trigger_hurt", &[("dmg", "7"), ("spawnflags", flags)], "");
    let each_second = |damage_per_second| Some(Trigger::Hurt { damage_per_second });
    assert_eq!(
        [hurt(VALVE, "0"), hurt(QUAKE_2, "0"), hurt(QUAKE_2, "16"), hurt(QUAKE_2, "1")],
        [each_second(7.0), each_second(70.0), each_second(7.0), None]
    );
}

#[test]
fn teleporter_leads_to_its_target_or_is_skipped_with_the_reason() {
    let exit = |name, origin| {
        entity("info_teleport_destination", &[("targetname", name), ("origin", origin)], "")
    };
    let exits = exit("open", "-64 0 29")
        + &exit("buried", "0 0 -300")
        + &entity("func_wall", &[], &brush([-99, -99, -400], [99, 99, -99], VALVE));
    let gate = trigger_of(VALVE, "trigger_teleport", &[("target", "open")], &exits);
    assert!(
        matches!(gate, Some(Trigger::Teleport { feet, .. }) if feet == Position::new(-2.0, 1.0, 0.0))
    );

    for (target, name, reason) in [
        ("open", "t1", "only a script"),
        ("lost", "", "leads nowhere"),
        ("buried", "", "inside a wall"),
    ] {
        let gate =
            entity("trigger_teleport", &[("target", target), ("targetname", name)], &cube(VALVE));
        let level = load(&map(VALVE, &(gate + &exits))).unwrap();
        assert_eq!(trigger_in_cube(&level), None);
        assert!(
            level.warnings()[0].starts_with("line 17: ") && level.warnings()[0].contains(reason)
        );
    }
}

#[test]
fn patches_and_brushes_without_volume_are_warned_of_once() {
    let patch =
        "{\npatchDef2\n{\nbase/a\n( 3 3 0 0 0 )\n(\n( ( 0 0 0 0 0 ) ( 1 1 1 0 0 ) )\n)\n}\n}\n";
    let extras = patch.repeat(3) + &brush([0, 0, 0], [8, 8, 0], QUAKE_2);
    let level = load(&map(QUAKE_2, &entity("func_group", &[], &extras))).unwrap();
    assert_eq!(
        level.warnings(),
        [
            "line 19: skipped a curved patch (and 2 more)",
            "line 49: skipped a brush that has no volume"
        ]
    );
    assert_eq!(level.source_counts().brushes, 2);
}

#[test]
fn other_starts_count_only_without_deathmatch_starts() {
    let text = map(VALVE, &entity("info_player_start", &[("origin", "0 0 0")], ""));
    assert_eq!(load(&text).unwrap().spawns().len(), 1);
    assert_eq!(load(&text.replace("deathmatch", "coop")).unwrap().spawns().len(), 2);
}

#[test]
fn broken_map_is_refused_with_its_file_line_and_cause() {
    let good = map(STANDARD, "");
    let cases = [
        (" \n".into(), "the file is empty"),
        ("// nothing\n".into(), "it has no solid brush"),
        ("Version 2\n{}".into(), "only the Quake 1, 2 and 3"),
        (good.replacen("-320", "nan", 1), "line 5: expected a number, but found `nan`"),
        (good.replace("32 -64 24", "32,5 -64 24"), "line 14: \"origin\" is \"32,5 -64 24\""),
        (good.replace("32 -64 24", "1e9 0 0"), "line 12: a coordinate is"),
        (good.replace("\"180\"", "\"180"), "line 15: a string has no closing quote"),
        (good.replacen("( -256", "// ", 1), "line 3: bad brush: it is open"),
        (good.replace("-256", "-600000"), "line 3: "),
        (good[..60].into(), "line 4: expected"),
    ];
    for (text, expected) in cases {
        let message = load(&text).unwrap_err().to_string();
        assert!(message.starts_with("test.MAP: ") && message.contains(expected), "{message}");
    }
}

#[test]
fn map_cut_short_inside_an_entity_is_refused() {
    let text = map(VALVE, "");
    for length in 0..text.len() {
        let cut = &text[..length];
        assert_eq!(
            load(cut).is_ok(),
            length > 0 && cut.matches('{').count() == cut.matches('}').count(),
            "{cut}"
        );
    }
}

#[test]
#[ignore = "needs the shared data"]
fn real_maps_load_with_every_brush_and_start() {
    let data = std::env::var("FAIRSHOT_DATA").expect("FAIRSHOT_DATA names the data folder");
    let maps = [
        ("lqdm2", 130, 5),
        ("lqdm13", 246, 8),
        ("lqdm11", 389, 8),
        ("lqdm7", 1261, 12),
        ("lqdm6", 1476, 9),
        ("lq_e2m2", 2731, 9),
        ("q2valve_bevy_example", 83, 1),
    ];
    for (name, brushes, spawns) in maps {
        let level = Level::load(format!("{data}/maps/{name}.map")).unwrap();
        assert_eq!(
            (level.source_counts().brushes, level.spawns().len()),
            (brushes, spawns),
            "{name}"
        );
        assert!(level.warnings().iter().all(|warning| !warning.contains("brush")), "{name}");
    }
}
