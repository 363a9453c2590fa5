//! What stands on the land. Each reaches below its origin, so that it can stand on a slope.

use fairshot::geometry::{Layers, Surface};
use fairshot::level::{LevelBuilder, Prefab};
use fairshot::math::{Position, Vec3};

/// How far below its origin each reaches, in metres.
const FOOTING: f32 = 3.0;
const WALL: f32 = 0.3;

fn made_of(level: &mut LevelBuilder, material: &str, layers: Layers) {
    let surface = Surface::new(layers).with_material(level.material(material));
    level.surface(surface);
}

fn block(level: &mut LevelBuilder, low: [f32; 3], high: [f32; 3]) {
    let half = (Vec3::from(high) - Vec3::from(low)) * 0.5;
    level.cuboid(Position::ORIGIN + (Vec3::from(low) + half), half);
}

fn hull(level: &mut LevelBuilder, points: &[[f32; 3]]) {
    level.hull(&points.iter().map(|&at| Position::ORIGIN + Vec3::from(at)).collect::<Vec<_>>());
}

/// One room under a pitched roof, with a door at each end and a window in each side.
pub(super) fn building(level: &mut LevelBuilder, material: &str, size: [f32; 3]) -> Prefab {
    let [x, eaves, z] = [size[0] / 2.0, size[1], size[2] / 2.0];
    level.prefab(|level| {
        made_of(level, material, Layers::SOLID);
        for (end, side) in [(-z, -x), (z - WALL, x - WALL)] {
            block(level, [-x, -FOOTING, end], [-0.8, eaves, end + WALL]);
            block(level, [0.8, -FOOTING, end], [x, eaves, end + WALL]);
            block(level, [-0.8, 2.4, end], [0.8, eaves, end + WALL]);
            block(level, [side, -FOOTING, -z], [side + WALL, eaves, -1.0]);
            block(level, [side, -FOOTING, 1.0], [side + WALL, eaves, z]);
            block(level, [side, -FOOTING, -1.0], [side + WALL, 1.0, 1.0]);
            block(level, [side, 2.2, -1.0], [side + WALL, eaves, 1.0]);
        }
        made_of(level, "tile", Layers::SOLID);
        let gable = |z| [[-x, eaves, z], [x, eaves, z], [0.0, eaves + 0.6 * x, z]];
        hull(level, [gable(-z), gable(z)].as_flattened());
    })
}

pub(super) fn boulder(level: &mut LevelBuilder) -> Prefab {
    level.prefab(|level| {
        made_of(level, "rock", Layers::SOLID);
        let foot = [[-1.6, -1.0, -1.1], [1.4, -1.0, -1.3], [1.7, -1.0, 1.0], [-1.2, -1.0, 1.4]];
        let top = [[-0.9, 1.1, -0.5], [0.7, 1.4, -0.6], [0.9, 0.9, 0.6], [-0.5, 1.2, 0.8]];
        hull(level, [foot, top].as_flattened());
    })
}

/// Its crown blocks only sight.
pub(super) fn tree(level: &mut LevelBuilder) -> Prefab {
    level.prefab(|level| {
        made_of(level, "wood", Layers::SOLID);
        block(level, [-0.2, -FOOTING, -0.2], [0.2, 6.0, 0.2]);
        made_of(level, "leaves", Layers::SIGHT);
        hull(
            level,
            &[
                [-2.0, 3.0, 0.0],
                [2.0, 3.0, 0.0],
                [0.0, 3.0, -2.0],
                [0.0, 3.0, 2.0],
                [0.0, 11.0, 0.0],
            ],
        );
    })
}
