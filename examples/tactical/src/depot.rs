//! The level: a walled yard that is the same from both ends.

use fairshot::geometry::Surface;
use fairshot::level::{Level, LevelError};
use fairshot::math::{Angle, Position, Vec3};

const HEIGHT: f32 = 3.0;

/// One end's walls: the material, the middle's x and z, and the size along x and z, in metres.
const WALLS: &[(&str, [f32; 2], [f32; 2])] = &[
    // The perimeter, and the screen in front of the spawns.
    ("concrete", [0.0, 22.5], [30.0, 1.0]),
    ("concrete", [14.5, 0.0], [1.0, 44.0]),
    ("concrete", [0.0, 16.0], [14.0, 0.6]),
    // A shed: planks on two sides, and a sheet of tin on the third.
    ("wood", [-7.0, 9.0], [6.0, 0.05]),
    ("wood", [-4.0, 7.0], [0.1, 4.0]),
    ("metal", [-10.0, 7.5], [0.005, 3.0]),
    // A fence that is lined with steel, a partition of blocks, and a stack of timber.
    ("wood", [4.0, 3.0], [5.0, 0.1]),
    ("metal", [4.0, 3.055], [5.0, 0.01]),
    ("concrete", [9.0, 9.0], [5.0, 0.1]),
    ("wood", [1.5, 10.0], [3.0, 0.35]),
    // A door, a blast shield and a pillar.
    ("metal", [11.0, 1.0], [3.0, 0.02]),
    ("metal", [-1.5, 4.5], [2.0, 0.08]),
    ("concrete", [7.0, -3.5], [1.0, 1.0]),
];

/// Builds the level. The first five spawns are at one end, and the rest at the other.
pub fn build() -> Result<Level, LevelError> {
    let mut level = Level::builder();
    level.cuboid(Position::new(0.0, -0.5, 0.0), Vec3::new(15.0, 0.5, 23.0));
    for (end, yaw) in [(1.0, 0.0), (-1.0, 180.0)] {
        for &(material, [x, z], [across, along]) in WALLS {
            let surface = Surface::default().with_material(level.material(material));
            let centre = Position::ORIGIN + Vec3::new(x * end, 0.5 * HEIGHT, z * end);
            level.surface(surface).cuboid(centre, Vec3::new(across, HEIGHT, along) * 0.5);
        }
        for x in [-5.0, -2.5, 0.0, 2.5, 5.0] {
            let feet = Position::ORIGIN + Vec3::new(x, 0.0, 19.0) * end;
            level.spawn(feet, Angle::from_degrees(yaw));
        }
    }
    level.build()
}
