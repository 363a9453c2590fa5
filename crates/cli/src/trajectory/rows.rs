//! Finds the moment at which a shot passes each range.

use anyhow::{Result, bail};
use fairshot::math::{Aim, Position, Vec3};
use fairshot::weapons::{Air, Projectile, Waypoint};

/// Halving a tick this often finds a moment to within the position grid, at any speed.
const HALVINGS: u32 = 22;

/// A projectile fired from the origin along −Z.
pub(super) struct Shot {
    pub(super) projectile: Projectile,
    air: Air,
    velocity: Vec3,
    dt: f32,
}

pub(super) struct Row {
    pub(super) range: f64,
    pub(super) time: f64,
    pub(super) height: f64,
    pub(super) drift: f64,
    pub(super) speed: f64,
}

impl Shot {
    pub(super) fn new(projectile: Projectile, air: Air, elevation: f64, tick_rate: f64) -> Self {
        // The level shot is turned here, since an `Aim` would round the elevation.
        let level = projectile.launch_velocity(Aim::default());
        let (sin, cos) = (elevation as f32).to_radians().sin_cos();
        let velocity = Vec3::new(0.0, level.y * cos - level.z * sin, level.z * cos + level.y * sin);
        Self { projectile, air, velocity, dt: tick_rate.recip() as f32 }
    }

    /// A row for each of `ranges`, which must rise.
    pub(super) fn rows(&self, ranges: &[f64]) -> Result<Vec<Row>> {
        let lifetime = self.projectile.lifetime;
        let mut rows = Vec::new();
        let mut wanted = ranges.iter().copied().peekable();
        let mut farthest = 0.0;
        for start in self.projectile.path(&self.air, Position::ORIGIN, self.velocity, self.dt) {
            let span = self.dt.min(lifetime - start.time);
            farthest = range_of(&self.fly_on(&start, span)).max(farthest);
            while let Some(range) = wanted.next_if(|&range| range <= farthest) {
                rows.push(self.row_within(&start, span, range));
            }
            if wanted.peek().is_none() {
                return Ok(rows);
            }
        }
        let last = ranges.last().copied().unwrap_or_default();
        let farthest = (farthest * 100.0).floor() / 100.0;
        bail!(
            "the projectile never reaches {last} m: in its {lifetime} s of flight it covers \
             {farthest} m; lower --to, or change --elevation"
        )
    }

    /// Flies parts of a tick until one ends at `range`. Unlike a curve fitted between ticks,
    /// this holds however hard the drag.
    fn row_within(&self, start: &Waypoint, span: f32, range: f64) -> Row {
        let (mut short, mut enough) = (0.0, if range_of(start) < range { span } else { 0.0 });
        for _ in 0..HALVINGS {
            let middle = (short + enough) / 2.0;
            let arrived = range_of(&self.fly_on(start, middle)) >= range;
            *(if arrived { &mut enough } else { &mut short }) = middle;
        }
        let point = self.fly_on(start, enough);
        let [drift, height, _] = point.position.metres();
        let time = f64::from(start.time) + f64::from(enough);
        Row { range, time, height, drift, speed: point.velocity.length().into() }
    }

    fn fly_on(&self, start: &Waypoint, time: f32) -> Waypoint {
        let mut path = self.projectile.path(&self.air, start.position, start.velocity, time);
        path.nth(1).unwrap_or(*start)
    }
}

fn range_of(point: &Waypoint) -> f64 {
    -point.position.metres()[2]
}
