use fairshot::level::{Level, LevelBuilder};
use fairshot::math::{Aim, Position, Vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::Deserialize;

use super::on_circle;
use super::values::{Count, Number, Place, Triple};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Block {
    centre: Place,
    size: Triple<0, 8000>,
}

/// A level made by the scene: a walled square with its floor at height 0.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Yard {
    size: Number<4, 8000>,
    /// Players start evenly spaced on a circle of this radius.
    ring: Option<Number<0, 4000>>,
    #[serde(default)]
    spawns: Vec<Place>,
    #[serde(default, rename = "box")]
    blocks: Vec<Block>,
    scatter: Option<Scatter>,
}

/// Kerbs and pillars in turn, strewn around a clear plaza. They are the same in every match.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Scatter {
    boxes: Count<0, 100_000>,
    /// The plaza's radius.
    clear: Number<0, 4000>,
}

impl Scatter {
    const KERB: Vec3 = Vec3::new(0.6, 0.15, 0.2);
    const PILLAR: Vec3 = Vec3::new(0.25, 3.0, 0.25);

    fn strew(&self, level: &mut LevelBuilder, half_size: f64) {
        let mut random = Pcg32::seed_from_u64(0);
        // Bounded, since the plaza may cover the whole yard.
        let places = (0..20 * self.boxes.0)
            .map(|_| [0; 2].map(|_| random.random_range(-half_size..half_size)));
        let outside = places.filter(|[x, z]| x * x + z * z > self.clear.0 * self.clear.0);
        for ([x, z], size) in
            outside.take(self.boxes.0).zip([Self::KERB, Self::PILLAR].into_iter().cycle())
        {
            level.cuboid(Position::new(x, 0.0, z), size);
        }
    }
}

impl Yard {
    const WALL_HEIGHT: f32 = 6.0;

    pub fn level(&self, players: usize) -> LevelBuilder {
        let mut level = Level::builder();
        let (edge, half) = (0.5 * self.size.0 + 0.5, 0.5 * self.size.0 as f32 + 1.0);
        level.cuboid(Position::new(0.0, -1.0, 0.0), Vec3::new(half, 1.0, half));
        for side in [-edge, edge] {
            level.cuboid(Position::new(side, 0.0, 0.0), Vec3::new(0.5, Self::WALL_HEIGHT, half));
            level.cuboid(Position::new(0.0, 0.0, side), Vec3::new(half, Self::WALL_HEIGHT, 0.5));
        }
        for block in &self.blocks {
            level.cuboid(block.centre.0.into(), block.size.vector() * 0.5);
        }

        self.scatter.iter().for_each(|scatter| scatter.strew(&mut level, 0.5 * self.size.0));

        let ring = |radius: f64| {
            (0..players).map(move |index| Position::ORIGIN + on_circle(radius, index, players))
        };
        let on_ring = self.ring.into_iter().flat_map(|radius| ring(radius.0));
        for feet in self.spawns.iter().map(|place| Position::from(place.0)).chain(on_ring) {
            level.spawn(feet, Aim::along((Position::ORIGIN - feet).flat()).yaw);
        }
        level
    }
}
