//! Bones posed from glTF files, against answers worked out by hand.

use fairshot::combat::{Hitbox, Zone};
use fairshot::math::{Aim, Angle, Vec3};
use fairshot::skeleton::{Animation, Rig, Skeleton, SkeletonError};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// A post a metre tall, with an arm that sticks out a metre towards +X from its top.
const CRANE: &str = r#"{"name": "post", "children": [1]},
    {"name": "arm", "translation": [0, 1, 0], "children": [2]},
    {"name": "tip", "translation": [1, 0, 0]}"#;

const STILL: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// A clip with one channel, on the arm: its path, interpolation, times and values.
type Clip<'a> = (&'a str, &'a str, &'a [f32], &'a [f32]);

fn gltf(nodes: &str, clips: &[Clip<'_>]) -> String {
    let (mut bytes, mut accessors, mut animations) = (Vec::new(), Vec::new(), Vec::new());
    for (index, &(path, interpolation, times, values)) in clips.iter().enumerate() {
        let shape = if path == "rotation" { ("VEC4", 4) } else { ("VEC3", 3) };
        for (numbers, (shape, width)) in [(times, ("SCALAR", 1)), (values, shape)] {
            let (start, count) = (bytes.len(), numbers.len() / width);
            accessors.push(format!(
                r#"{{"bufferView": 0, "byteOffset": {start}, "componentType": 5126, "count": {count}, "type": "{shape}"}}"#
            ));
            bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        }
        let (input, output) = (2 * index, 2 * index + 1);
        animations.push(format!(
            r#"{{"name": "{index}", "channels": [{{"sampler": 0, "target": {{"node": 1, "path": "{path}"}}}}],
            "samplers": [{{"input": {input}, "output": {output}, "interpolation": "{interpolation}"}}]}}"#
        ));
    }
    let data: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    let (length, accessors, animations) = (bytes.len(), accessors.join(","), animations.join(","));
    format!(
        r#"{{"asset": {{"version": "2.0"}}, "nodes": [{nodes}], "animations": [{animations}],
        "accessors": [{accessors}], "bufferViews": [{{"buffer": 0, "byteLength": {length}}}],
        "buffers": [{{"byteLength": {length}, "uri": "data:,{data}"}}]}}"#
    )
}

fn load(nodes: &str, clips: &[Clip<'_>]) -> Result<Skeleton, SkeletonError> {
    Skeleton::from_bytes("crane.gltf", gltf(nodes, clips).as_bytes())
}

fn crane(clips: &[Clip<'_>]) -> Rig {
    Rig::new(load(CRANE, clips).unwrap())
}

fn about_z(degrees: f32) -> [f32; 4] {
    let (sin, cos) = Angle::from_degrees(degrees / 2.0).sin_cos();
    [0.0, 0.0, sin, cos]
}

fn at(share: f32) -> Animation {
    let mut animation = Animation::default();
    animation.phase = Angle::from_degrees(360.0 * share);
    animation
}

/// Where the tip is in the file's own frame, which faces +Z.
fn tip(rig: &Rig, animation: &Animation) -> Vec3 {
    let aim = Aim { yaw: Angle::from_degrees(180.0), pitch: Angle::ZERO };
    rig.pose(animation, aim)[rig.skeleton().bone("tip").unwrap()].position
}

#[track_caller]
fn assert_near(actual: Vec3, expected: [f32; 3]) {
    assert!((actual - expected.into()).length() < 1e-3, "{actual:?} is not {expected:?}");
}

#[test]
fn linear_rotation_turns_at_an_even_speed_the_short_way() {
    for end in [about_z(120.0), about_z(120.0).map(|part| -part)] {
        let rig = crane(&[("rotation", "LINEAR", &[0.0, 2.0], &[STILL, end].concat())]);
        assert_near(tip(&rig, &at(0.25)), [0.866, 1.5, 0.0]);
        assert_near(tip(&rig, &at(0.75)), [0.0, 2.0, 0.0]);
    }
}

#[test]
fn step_holds_each_key_and_the_first_holds_before_it() {
    let heights = [0.0, 2.0, 0.0, 0.0, 3.0, 0.0, 0.0, 4.0, 0.0];
    let rig = crane(&[("translation", "STEP", &[1.0, 2.0, 4.0], &heights)]);
    for (share, height) in [(0.0, 2.0), (0.49, 2.0), (0.5, 3.0), (0.99, 3.0)] {
        assert_near(tip(&rig, &at(share)), [1.0, height, 0.0]);
    }
}

#[test]
fn cubic_spline_follows_its_tangents() {
    // y = t³ and z = t, for two seconds. Each key is the tangent in, the value and the tangent out.
    let keys =
        [[9., 9., 9.], [0., 0., 0.], [0., 0., 1.], [0., 12., 1.], [0., 8., 2.], [9., 9., 9.]];
    let rig = crane(&[("translation", "CUBICSPLINE", &[0.0, 2.0], &keys.concat())]);
    for time in [0.25, 1.0, 1.5] {
        assert_near(tip(&rig, &at(time / 2.0)), [1.0, time * time * time, time]);
    }
}

#[test]
fn rig_in_centimetres_under_a_matrix_comes_out_in_metres() {
    let nodes = r#"{"matrix": [0.01,0,0,0, 0,0,-0.01,0, 0,0.01,0,0, 0,0.5,0,1], "children": [1]},
        {"name": "arm", "children": [2]}, {"name": "tip", "translation": [100, 200, 0]}"#;
    let clips: [Clip<'_>; 2] = [
        ("translation", "LINEAR", &[0.0], &[0.0, 0.0, 100.0]),
        ("scale", "LINEAR", &[0.0], &[1.0; 3]),
    ];
    let rig = Rig::new(load(nodes, &clips).unwrap());
    assert_near(tip(&rig, &at(0.0)), [1.0, 1.5, -2.0]);
    let [x, .., place] = rig.pose(&at(0.0), Aim::default())[2].matrix();
    assert_near(Vec3::new(x[0], x[1], x[2]) * 100.0, [-1.0, 0.0, 0.0]);
    assert_near(Vec3::new(place[0], place[1], place[2]), [-1.0, 1.5, 2.0]);
}

#[test]
fn looking_up_tips_a_bone_back_and_leaning_tips_it_right() {
    let nodes = r#"{"name": "spine", "rotation": [0, 1, 0, 1], "children": [1]}, {"translation": [0, 1, 0]}"#;
    let mut rig = Rig::new(load(nodes, &[]).unwrap());
    rig.bend("spine", 0.5, 1.0).unwrap();
    // It faces −X, so its right is −Z.
    let facing = |pitch| Aim { yaw: Angle::from_degrees(90.0), pitch: Angle::from_degrees(pitch) };
    let mut animation = Animation::default();
    assert_near(rig.pose(&animation, facing(60.0))[1].position, [0.5, 0.866, 0.0]);
    animation.lean = Angle::from_degrees(30.0);
    assert_near(rig.pose(&animation, facing(0.0))[1].position, [0.0, 0.866, -0.5]);
}

#[test]
fn clips_that_change_at_random_never_make_the_pose_jump() {
    let heights = [0.0, 1.0, 0.5].map(|height| [0.0, height, 0.0]);
    let rig = crane(&heights.each_ref().map(|key| ("translation", "LINEAR", &[0.0][..], &key[..])));
    let (mut animation, mut random) = (Animation::default(), Pcg32::seed_from_u64(1));
    for _ in 0..500 {
        let (wanted, ticks) = (random.random_range(0..3), random.random_range(1..20));
        for _ in 0..ticks {
            let before = tip(&rig, &animation);
            animation.fade_to(rig.skeleton().clip(&wanted.to_string()).unwrap(), 0.125);
            assert!((tip(&rig, &animation) - before).length() < 1.5 * 0.125);
        }
        if ticks >= 12 {
            assert_near(tip(&rig, &animation), [1.0, heights[wanted][1], 0.0]);
        }
    }
}

#[test]
fn phase_loops_forwards_and_backwards() {
    let rig = crane(&[("translation", "LINEAR", &[0.0, 2.0], &[0.0, 0.0, 0.0, 0.0, 2.0, 0.0])]);
    let mut animation = Animation::default();
    for (seconds, height) in [(1.5, 1.5), (1.0, 0.5), (-0.75, 1.75), (4000.0, 1.75)] {
        animation.advance(rig.skeleton(), seconds);
        assert_near(tip(&rig, &animation), [1.0, height, 0.0]);
    }
}

#[test]
fn reach_is_the_longest_that_a_limb_can_be() {
    let mut rig = crane(&[("translation", "LINEAR", &[0.0], &[0.0, 3.0, 0.0])]);
    rig.attach("tip", Hitbox::capsule(Zone::Limb, Vec3::ZERO, Vec3::X, 0.25)).unwrap();
    assert_eq!(rig.reach(), 3.0 + 1.0 + 1.25);
}

#[test]
fn posing_does_not_allocate() {
    let rig = crane(&[("rotation", "LINEAR", &[0.0, 2.0], &[STILL, about_z(90.0)].concat())]);
    let pose = || assert_eq!(rig.pose(&at(0.3), Aim::default()).len(), 3);
    assert_eq!(allocation_counter::measure(pose).count_total, 0);
}

#[test]
fn file_with_a_byte_order_mark_and_crlf_is_the_same() {
    let clips: [Clip<'_>; 1] = [("rotation", "STEP", &[0.0], &STILL)];
    let saved = format!("\u{feff}{}", gltf(CRANE, &clips).replace('\n', "\r\n"));
    assert_eq!(Skeleton::from_bytes("", saved.as_bytes()).unwrap(), load(CRANE, &clips).unwrap());
}

#[test]
fn faulty_skeleton_is_refused_by_cause() {
    let crowd = ["{}"; 257].join(",");
    for (nodes, cause) in [
        ("", "it has no bones"),
        (&crowd, "at most 256 bones"),
        (r#"{"children": [1]}, {"children": [0]}"#, "form a cycle"),
        (r#"{"children": [1, 1]}, {}"#, "nodes[1] has two parents"),
        (r#"{"children": [7]}"#, "the child 7, which does not exist"),
        (r#"{"name": "hip", "scale": [1, 2, 1]}"#, "bone \"hip\": its scale is [1.0, 2.0, 1.0]"),
        (r#"{"matrix": [1,0,0,0, 0,1,0,0, 0,0,-1,0, 0,0,0,1]}"#, "must be above 0"),
        (r#"{"translation": [0, 170, 0]}"#, "170 m; the limit is 100"),
    ] {
        let error = load(nodes, &[]).unwrap_err().to_string();
        assert!(error.starts_with("crane.gltf: ") && error.contains(cause), "{error}");
    }
    let error = crane(&[]).bend("Arm", 1.0, 0.0).unwrap_err().to_string();
    assert_eq!(error, r#"there is no bone "Arm"; there are ["post", "arm", "tip"]"#);
}

#[test]
fn faulty_clip_is_refused_by_name() {
    let faults: [(Clip<'_>, &str); 8] = [
        (("scale", "LINEAR", &[0.0], &[2.0; 3]), "bone \"arm\": its scale changes"),
        (("rotation", "BEZIER", &[0.0], &STILL), "\"BEZIER\" is not LINEAR"),
        (("rotation", "LINEAR", &[0.0], &[0.0; 4]), "is not a rotation"),
        (("rotation", "CUBICSPLINE", &[0.0], &STILL), "1 times, but 1 values"),
        (("rotation", "LINEAR", &[], &[]), "no keys"),
        (("rotation", "LINEAR", &[601.0], &STILL), "it ends at 601 s"),
        (("translation", "LINEAR", &[0.0], &[f32::NAN; 3]), "a translation is NaN"),
        (("translation", "LINEAR", &[1.0, 0.5, 2.0], &[0.0; 9]), "key at 0.5 s is out of order"),
    ];
    for (clip, cause) in faults {
        let error = load(CRANE, &[clip]).unwrap_err().to_string();
        assert!(error.starts_with("crane.gltf: clip \"0\": ") && error.contains(cause), "{error}");
    }
    let endless = gltf(CRANE, &[("rotation", "LINEAR", &[0.0], &STILL)])
        .replace("\"bufferView\": 0,", "")
        .replace("\"count\": 1", "\"count\": 4000000000");
    let error = Skeleton::from_bytes("", endless.as_bytes()).unwrap_err().to_string();
    assert!(error.contains("at most 4000000 keys"), "{error}");
}

#[test]
fn damaged_file_is_refused_or_gives_finite_bones() {
    let keys = [STILL, STILL, STILL, STILL, about_z(90.0), STILL].concat();
    let clean = gltf(CRANE, &[("rotation", "CUBICSPLINE", &[0.0, 1.0], &keys)]).into_bytes();
    let (mut random, mut loaded) = (Pcg32::seed_from_u64(2), 0);
    for _ in 0..3000 {
        let mut bytes = clean.clone();
        for _ in 0..20 {
            let byte = &mut bytes[random.random_range(0..clean.len())];
            if byte.is_ascii_digit() {
                *byte = b"0123456789f"[random.random_range(0..11)];
            }
        }
        if let Ok(skeleton) = Skeleton::from_bytes("", &bytes) {
            let bones = Rig::new(skeleton).pose(&at(random.random()), Aim::default());
            assert!(bones.iter().all(|bone| bone.position.is_finite()));
            loaded += 1;
        }
    }
    assert!((300..2700).contains(&loaded), "{loaded}");
}
