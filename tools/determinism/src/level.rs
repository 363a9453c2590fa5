//! Rolling ground 3 km from the origin, with every kind of solid, mover and trigger on it.

use fairshot::geometry::Surface;
use fairshot::level::{Cue, Level, Route, Terrain, Trigger};
use fairshot::math::{Angle, Position, Quat, Vec3};

/// The tags of walls that shots pass through, and glance off.
pub const THIN: u32 = 1;
pub const MIRROR: u32 = 2;

const SAMPLES: usize = 33;
const HALF_WIDTH: f32 = 24.0;

pub fn at(x: f32, y: f32, z: f32) -> Position {
    Position::new(3000.0, 0.0, -1000.0) + Vec3::new(x, y, z)
}

/// The middle of a flat floor.
pub fn stage() -> Position {
    at(10.0, 0.2, -14.0)
}

pub fn turn(degrees: f32) -> Quat {
    Quat::from_axis_angle(Vec3::Y, Angle::from_degrees(degrees))
}

pub fn build() -> Level {
    let mut level = Level::builder();
    let wave = |sample: usize| Angle::from_degrees(23.0 * sample as f32).sin_cos().0;
    let height = |it: usize| (32_000.0 * (1.0 + wave(it % SAMPLES) * wave(it / SAMPLES))) as u16;
    let size = Vec3::new(2.0 * HALF_WIDTH, 1.0, 2.0 * HALF_WIDTH);
    let terrain = Terrain::new(SAMPLES, (0..SAMPLES * SAMPLES).map(height).collect(), size)
        .and_then(|it| it.painted(|column, row| ((column, row) != (3, 3)).then(Surface::default)));
    level.terrain(at(-HALF_WIDTH, -1.0, -HALF_WIDTH), terrain.expect("the terrain is valid"));

    let steps = level.prefab(|prefab| {
        for step in [1.0, 2.0, 3.0] {
            let centre = Position::ORIGIN + Vec3::new(step, 0.0, 0.0);
            prefab.cuboid(centre, Vec3::new(0.5, 0.3 * step, 1.5));
        }
    });
    for side in 0..4 {
        let facing = turn(90.0 * side as f32);
        let place = |x: f32, y: f32, z: f32| at(0.0, y, 0.0) + facing * Vec3::new(x, 0.0, z);
        level.surface(Surface::default().with_tag(if side == 0 { MIRROR } else { 0 }));
        level.rotated_cuboid(place(0.0, 4.0, HALF_WIDTH), Vec3::new(HALF_WIDTH, 6.0, 0.5), facing);
        level.surface(Surface::default().with_tag(THIN));
        level.rotated_cuboid(place(3.0, 0.5, 9.0), Vec3::new(2.5, 2.0, 0.1), facing);
        level.surface(Surface::default());
        level.instance(steps, place(-14.0, -0.5, 6.0), facing * turn(17.0));
        level.hull(
            &[(15.0, -1.0, 15.0), (19.0, -1.0, 15.0), (15.0, -1.0, 19.0), (18.0, 2.0, 18.0)]
                .map(|(x, y, z)| place(x, y, z)),
        );
        level.triangle([place(8.0, -1.0, 17.0), place(12.0, -1.0, 17.0), place(10.0, 1.5, 21.0)]);
        for across in [-4.0, 6.0] {
            level.spawn(place(across, 0.1, 15.0), Angle::ZERO);
        }
    }

    level.cuboid(stage() + Vec3::Y * -0.5, Vec3::new(4.0, 0.5, 4.0));
    let pad = Vec3::new(1.5, 1.0, 1.5);
    level.trigger(at(6.0, 0.0, 0.0), pad, Trigger::Push { velocity: Vec3::new(-3.0, 12.0, 2.0) });
    level.trigger(at(-6.0, 0.0, 0.0), pad, Trigger::Hurt { damage_per_second: 20.0 });
    level.trigger(
        at(0.0, 0.0, 6.0),
        pad,
        Trigger::Teleport { feet: at(-10.0, 1.0, -10.0), yaw: Angle::ZERO },
    );
    level.mover(
        at(0.0, -0.3, -6.0),
        Vec3::new(2.0, 0.3, 2.0),
        Route::new(Cue::Always, Vec3::X * 5.0, 2.0),
    );
    level.mover(
        at(-4.0, 1.0, 4.0),
        Vec3::new(1.0, 1.5, 0.2),
        Route::new(Cue::Approach, Vec3::Y * 3.0, 3.0),
    );
    level.build().expect("the level is valid")
}
