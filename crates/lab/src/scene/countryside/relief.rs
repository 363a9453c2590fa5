//! The lie of the land, from integer hashes and plain arithmetic, so that it is the same everywhere.

use fairshot::math::{Position, Vec3};

/// No ground is higher, in metres.
pub(super) const HIGHEST: f32 = 200.0;

/// The wavelength and height of each scale of hill, in metres.
const HILLS: [(f32, f32); 4] = [(1100.0, 110.0), (470.0, 50.0), (190.0, 16.0), (83.0, 4.0)];
/// The same for the bumps that shake a vehicle, which a village has too.
const BUMPS: [(f32, f32); 2] = [(29.0, 0.9), (7.0, 0.12)];

/// The hills give way to a village's level ground between these distances from it, in metres.
const VALE: [f32; 2] = [50.0, 420.0];

pub(super) struct Relief {
    /// Each one's x, z and height.
    villages: Vec<[f32; 3]>,
}

impl Relief {
    pub fn new(villages: impl Iterator<Item = Vec3>) -> Self {
        Self { villages: villages.map(|at| [at.x, at.z, waves(&HILLS, at.x, at.z)]).collect() }
    }

    pub fn height(&self, x: f32, z: f32) -> f32 {
        let mut hills = waves(&HILLS, x, z);
        for &[village_x, village_z, level] in &self.villages {
            let squared = (x - village_x) * (x - village_x) + (z - village_z) * (z - village_z);
            if squared < VALE[1] * VALE[1] {
                let share = ((squared.sqrt() - VALE[0]) / (VALE[1] - VALE[0])).clamp(0.0, 1.0);
                hills = blend(level, hills, share);
            }
        }
        hills + waves(&BUMPS, x, z)
    }

    /// The point `above` the ground, over or under `at`.
    pub fn place(&self, at: Vec3, above: f32) -> Position {
        Position::ORIGIN + Vec3::new(at.x, self.height(at.x, at.z) + above, at.z)
    }

    /// Whether no hill is between two points.
    pub fn has_view(&self, from: Position, to: Position) -> bool {
        const STEPS: u16 = 100;
        let (start, delta) = (from - Position::ORIGIN, to - from);
        let mut points =
            (1..STEPS).map(|step| start + delta * (f32::from(step) / f32::from(STEPS)));
        points.all(|point| point.y > self.height(point.x, point.z))
    }
}

fn waves(scales: &[(f32, f32)], x: f32, z: f32) -> f32 {
    let wave =
        |&(length, height): &(f32, f32)| height * noise(x / length, z / length, length as u32);
    scales.iter().map(wave).sum()
}

/// From 0 to 1: a random value at each whole x and z, joined smoothly.
fn noise(x: f32, z: f32, salt: u32) -> f32 {
    let split = |at: f32| {
        let whole = at as i32 - i32::from(at < 0.0);
        (whole, at - whole as f32)
    };
    let ((column, across), (row, along)) = (split(x), split(z));
    let value = |column: i32, row: i32| {
        let mixed =
            (column as u32).wrapping_mul(0x9E37_79B1) ^ (row as u32).wrapping_mul(0x85EB_CA77);
        let mixed = (mixed ^ mixed >> 15).wrapping_add(salt).wrapping_mul(0xC2B2_AE3D);
        f32::from((((mixed ^ mixed >> 13).wrapping_mul(0x27D4_EB2F)) >> 16) as u16) / 65_535.0
    };
    let edge = |row| blend(value(column, row), value(column + 1, row), across);
    blend(edge(row), edge(row + 1), along)
}

/// Leaves `from` and reaches `to` with no slope.
fn blend(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * (share * share * (3.0 - 2.0 * share))
}
