//! Lag compensation and ballistics alone, for a game that has its own netcode and animation.
//! There is no server, client or rules of Fairshot's here.

use std::error::Error;

use fairshot::combat::{Hitbox, HitboxHistory, Zone};
use fairshot::level::Level;
use fairshot::math::{Angle, Position, Quat, Vec3};
use fairshot::weapons::{Air, WeaponTable};

const TICK: f64 = 1.0 / 30.0;
/// How far in the past the shooter draws others. Your netcode sends it with each shot.
const LAG: f64 = 0.15;
const RUNNER: u32 = 7;
const VELOCITY: Vec3 = Vec3::new(6.0, 0.0, 0.0);

/// Your game's movement and animation: a runner who sways from side to side.
fn runner(time: f64) -> (u32, Position, [Hitbox; 2]) {
    let (sway, _) = Angle::from_radians(time as f32 * 5.0).sin_cos();
    let lean = Quat::from_axis_angle(Vec3::Z, Angle::from_degrees(8.0 * sway));
    let head = Hitbox::capsule(Zone::Head, Vec3::Y * 1.6, Vec3::Y * 1.7, 0.12);
    let torso = Hitbox::cuboid(Zone::Torso, Vec3::Y * 1.1, Vec3::new(0.25, 0.35, 0.15));
    let feet = Position::new(-6.0, 0.0, -40.0) + VELOCITY * time as f32;
    (RUNNER, feet, [head, torso].map(|hitbox| hitbox.turned(lean)))
}

fn main() -> Result<(), Box<dyn Error>> {
    let floor = (Position::new(0.0, -1.0, 0.0), Vec3::new(100.0, 1.0, 100.0));
    let level = Level::builder().cuboid(floor.0, floor.1).build()?;
    let (eye, anyone) = (Position::new(0.0, 1.6, 0.0), |_: u32| true);

    // Every tick, record everyone who can be hit.
    let mut history = HitboxHistory::new(0.4);
    for tick in 0..=30 {
        let time = f64::from(tick) * TICK;
        history.record(time, [runner(time)]);
    }

    // A rifle shot arrives, aimed at the head that its shooter saw.
    let now = 30.0 * TICK;
    let (_, feet, [head, torso]) = runner(now - LAG);
    let ray = (feet + head.centre() - eye) * 2.0;
    let hit = history.cast_ray(&level, now - LAG, eye, ray, anyone).ok_or("the rifle missed")?;
    println!("Rewound, the rifle hits {:?} at {:.1} m.", hit.hitbox, hit.distance);
    assert_eq!((hit.target, hit.hitbox), (Some(RUNNER), Some((0, Zone::Head))));
    assert_eq!(history.cast_ray(&level, now, eye, ray, anyone), None, "by now they have moved");

    // An arrow is aimed ahead of the torso and above it, for the flight's time, drop and drag.
    let weapons = WeaponTable::presets();
    let bow = weapons.find("bow").and_then(|id| weapons.get(id)).ok_or("there is no bow")?;
    let (arrow, air) = (bow.projectile.ok_or("the bow is hitscan")?, Air::default());
    let lead = arrow.solve(&air, feet + torso.centre() - eye, VELOCITY).ok_or("out of range")?;

    // Each tick it flies one step, through the world as its shooter sees it.
    let mut from = eye;
    let path = arrow.path(&air, eye, arrow.launch_velocity(lead.aim), TICK as f32);
    for (tick, to) in (31..).zip(path.skip(1)) {
        let now = f64::from(tick) * TICK;
        history.record(now, [runner(now)]);
        let (times, step) = (now - LAG - TICK..now - LAG, to.position - from);
        if let Some(hit) = history.sweep(&level, times, arrow.radius, from, step, anyone) {
            let damage = bow.damage_at((hit.point - eye).length()) * hit.multiplier;
            println!("After {:.2} s, the arrow hits {:?} for {damage}.", to.time, hit.hitbox);
            assert_eq!((hit.target, hit.hitbox), (Some(RUNNER), Some((1, Zone::Torso))));
            return Ok(());
        }
        from = to.position;
    }
    Err("the arrow hit nothing".into())
}
