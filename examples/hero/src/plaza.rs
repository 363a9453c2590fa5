//! A walled and roofed square, with towers to grapple and room for a titan.

use fairshot::level::{Level, LevelError};
use fairshot::math::{Aim, Angle, Position, Quat, Vec3};

const HALF_WIDTH: f32 = 22.0;

/// The centres and half sizes of one side's wall, tower and low cover.
const SIDE: [(Vec3, Vec3); 3] = [
    (Vec3::new(0.0, 7.0, HALF_WIDTH + 1.0), Vec3::new(HALF_WIDTH + 2.0, 7.0, 1.0)),
    (Vec3::new(10.0, 3.0, 10.0), Vec3::new(1.5, 3.0, 1.5)),
    (Vec3::new(0.0, 0.5, 8.0), Vec3::new(2.5, 0.5, 0.4)),
];

pub fn build() -> Result<Level, LevelError> {
    let mut level = Level::builder();
    for height in [-1.0, 15.0] {
        level.cuboid(Position::new(0.0, height, 0.0), Vec3::new(HALF_WIDTH, 1.0, HALF_WIDTH));
    }
    for degrees in [0.0, 180.0, 90.0, 270.0] {
        let turn = Quat::from_axis_angle(Vec3::Y, Angle::from_degrees(degrees));
        for (centre, half) in SIDE {
            level.rotated_cuboid(Position::ORIGIN + turn * centre, half, turn);
        }
        for across in [-5.0, 5.0] {
            let start = turn * Vec3::new(across, 0.0, 17.0);
            level.spawn(Position::ORIGIN + start, Aim::along(-start).yaw);
        }
    }
    level.build()
}
