//! The built-in level: a walled yard 50 m across, the same when turned half round.
//!
//! ```text
//!     +--------- gallery, 3 m up ---------+
//!     | stairs     |  ramp  |        pad  |
//!     |     o                       o     |
//!     | gate         plaza           pit  |      o  pillar
//!     | pit                         gate  |
//!     |     o                       o     |
//!     |  pad        |  ramp  |     stairs |
//!     +--------------- gallery -----------+
//! ```

use super::{Level, LevelBuilder, Trigger};
use crate::math::{Aim, Position, Vec3};

/// From the centre to the inside of the outer wall.
const YARD: f64 = 25.0;
/// Out of reach from the top of a jump pad's flight.
const WALL_HEIGHT: f64 = 10.0;
const GALLERY_HEIGHT: f64 = 3.0;
/// From the centre to the gallery's edge.
const GALLERY_EDGE: f64 = 19.0;
/// Shallow enough to jump out of.
const PIT_DEPTH: f64 = 1.0;
const FLOOR_BASE: f64 = -2.0;

impl Level {
    /// The built-in deathmatch level, with 16 spawns.
    ///
    /// It is 50 m across and centred on the origin, with its main floor at y = 0. Nothing stands
    /// within 10 m of the centre.
    pub fn arena() -> Self {
        let mut builder = Self::builder();
        for turn in [1.0, -1.0] {
            let mut half = Half { builder: &mut builder, turn };
            half.floor_and_pit();
            half.walls();
            half.gallery();
            half.cover();
            half.jump_pad();
            half.gate();
            half.spawns();
        }
        builder.build().expect("the arena is a valid level")
    }
}

/// Builds the half of the arena towards −Z, or the same turned half round.
struct Half<'a> {
    builder: &'a mut LevelBuilder,
    turn: f64,
}

impl Half<'_> {
    fn floor_and_pit(&mut self) {
        let ([west, east], [north, south]) = ([17.0, 21.0], [-7.0, -3.0]);
        self.block([-YARD, FLOOR_BASE, -YARD], [west, 0.0, 0.0]);
        self.block([east, FLOOR_BASE, -YARD], [YARD, 0.0, 0.0]);
        self.block([west, FLOOR_BASE, -YARD], [east, 0.0, north]);
        self.block([west, FLOOR_BASE, south], [east, 0.0, 0.0]);
        self.block([west, FLOOR_BASE, north], [east, -PIT_DEPTH, south]);
        let lava = Trigger::Hurt { damage_per_second: 50.0 };
        self.trigger([west, -PIT_DEPTH, north], [east, -PIT_DEPTH / 2.0, south], lava);
    }

    fn walls(&mut self) {
        let outside = YARD + 1.0;
        self.block([-outside, FLOOR_BASE, -outside], [outside, WALL_HEIGHT, -YARD]);
        self.block([YARD, FLOOR_BASE, -YARD], [outside, WALL_HEIGHT, YARD]);
    }

    fn gallery(&mut self) {
        self.block([-YARD, 0.0, -YARD], [YARD, GALLERY_HEIGHT, -GALLERY_EDGE]);
        for x in [-14.0, -7.0, 7.0, 14.0] {
            let parapet_top = GALLERY_HEIGHT + 1.1;
            self.block(
                [x - 1.5, GALLERY_HEIGHT, -GALLERY_EDGE - 0.5],
                [x + 1.5, parapet_top, -GALLERY_EDGE],
            );
        }

        let profile = [[0.0, -11.5], [0.0, -GALLERY_EDGE], [GALLERY_HEIGHT, -GALLERY_EDGE]];
        let ramp = [-2.0, 2.0].map(|x| profile.map(|[y, z]| self.place([x, y, z])));
        self.builder.hull(ramp.as_flattened());

        let (rise, tread) = (0.25, 0.5);
        for stair in 1..(GALLERY_HEIGHT / rise) as u32 {
            let (down, out) = (f64::from(stair) * rise, f64::from(stair) * tread);
            self.block(
                [-YARD, 0.0, out - tread - GALLERY_EDGE],
                [-21.0, GALLERY_HEIGHT - down, out - GALLERY_EDGE],
            );
        }
    }

    fn cover(&mut self) {
        for [x, z] in [[-9.5, -9.5], [9.5, -9.5]] {
            // An octagon: each corner of a square, cut both ways.
            let corners = [[1.0, 0.4], [0.4, 1.0]]
                .into_iter()
                .flat_map(|[a, b]| [[a, b], [-a, b], [a, -b], [-a, -b]]);
            let pillar: Vec<_> = corners
                .flat_map(|[a, b]| [0.0, 6.0].map(|y| self.place([x + a, y, z + b])))
                .collect();
            self.builder.hull(&pillar);
        }
        // Low enough to shoot over and to hide behind when crouched.
        self.block([13.0, 0.0, -5.0], [13.6, 1.2, -1.0]);
        self.block([5.0, 0.0, -15.0], [9.0, 1.2, -14.4]);
        // Two crates that make a way up to the gallery for those who jump.
        self.block([-11.5, 0.0, -17.5], [-9.5, 1.0, -16.0]);
        self.block([-11.5, 0.0, -GALLERY_EDGE], [-9.5, 2.0, -17.5]);
        // A screen, so that the gate cannot be watched from the plaza.
        self.block([-17.0, 0.0, -9.0], [-16.4, 3.0, -3.0]);
    }

    fn jump_pad(&mut self) {
        self.block([19.0, 0.0, -15.0], [21.0, 0.1, -13.0]);
        let velocity = Vec3::new(0.0, 16.0, -7.0 * self.turn as f32);
        self.trigger([19.2, 0.1, -14.8], [20.8, 0.4, -13.2], Trigger::Push { velocity });
    }

    /// A teleporter to the far gallery.
    fn gate(&mut self) {
        self.block([-YARD, 0.0, -7.5], [-24.0, 3.0, -7.0]);
        self.block([-YARD, 0.0, -5.0], [-24.0, 3.0, -4.5]);
        self.block([-YARD, 3.0, -7.5], [-24.0, 3.5, -4.5]);
        let feet = self.place([3.5, GALLERY_HEIGHT, 23.0]);
        let exit = Trigger::Teleport { feet, yaw: Aim::along(Position::ORIGIN - feet).yaw };
        self.trigger([-YARD, 0.0, -7.0], [-24.3, 3.0, -5.0], exit);
    }

    fn spawns(&mut self) {
        let on_floor = [
            [-19.0, -1.5],
            [-16.0, -15.0],
            [-5.5, -16.5],
            [13.0, -16.0],
            [15.0, -9.0],
            [23.0, -9.0],
        ];
        let on_gallery = [[-18.0, -22.5], [10.5, -22.5]];
        let on_floor = on_floor.map(|[x, z]| [x, 0.0, z]);
        for spot in on_floor.into_iter().chain(on_gallery.map(|[x, z]| [x, GALLERY_HEIGHT, z])) {
            let feet = self.place(spot);
            self.builder.spawn(feet, Aim::along(Position::ORIGIN - feet).yaw);
        }
    }

    fn block(&mut self, low: [f64; 3], high: [f64; 3]) {
        let (centre, half_extents) = self.span(low, high);
        self.builder.cuboid(centre, half_extents);
    }

    fn trigger(&mut self, low: [f64; 3], high: [f64; 3], trigger: Trigger) {
        let (centre, half_extents) = self.span(low, high);
        self.builder.trigger(centre, half_extents, trigger);
    }

    fn span(&self, low: [f64; 3], high: [f64; 3]) -> (Position, Vec3) {
        let centre = self.place([0, 1, 2].map(|axis| low[axis].midpoint(high[axis])));
        (centre, [0, 1, 2].map(|axis| (high[axis] - low[axis]) as f32 / 2.0).into())
    }

    fn place(&self, [x, y, z]: [f64; 3]) -> Position {
        Position::new(x * self.turn, y, z * self.turn)
    }
}
