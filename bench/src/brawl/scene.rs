//! The arena and what is in it, in terms that both engines share.

use fairshot::math::{Angle, Quat, Vec3};
use fairshot::motion::Profile;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::game::PLAYERS;

pub const CRATES: usize = 128;
pub const CARS: usize = 8;
pub const BODIES: usize = PLAYERS + CRATES + CARS;

pub const CRATE_HALF_SIZE: f32 = 0.5;
pub const CRATE_MASS: f32 = 20.0;

/// In metres a second.
pub const CAR_SPEED: f32 = 8.0;

/// The radius that cars keep to, in metres. It takes them through the corners of the stacks.
const LANE: f32 = 9.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Character,
    Crate,
    Car,
}

impl Role {
    /// Bodies are numbered alike in both engines: characters, then crates, then cars.
    pub fn of(body: usize) -> Self {
        match body {
            _ if body < PLAYERS => Self::Character,
            _ if body < PLAYERS + CRATES => Self::Crate,
            _ => Self::Car,
        }
    }
}

/// A body's pose and velocities. The place is that of its middle.
#[derive(Clone, Copy, PartialEq)]
pub struct Motion {
    pub place: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
}

/// Rounds onto the grids of a network snapshot.
pub mod wire {
    use fairshot::math::{Quat, Vec3};

    fn round(value: f32, steps: f32) -> f32 {
        (value * steps).round() / steps
    }

    pub fn place(place: Vec3) -> Vec3 {
        [place.x, place.y, place.z].map(|part| round(part, 4096.0)).into()
    }

    pub fn velocity(velocity: Vec3) -> Vec3 {
        [velocity.x, velocity.y, velocity.z].map(|part| round(part, 1024.0)).into()
    }

    /// Four integers of 15 bits, which are scaled to unit length when read. Their own length may
    /// be a step either side of full scale, so this takes the nearest of those lengths.
    pub fn rotation(rotation: Quat) -> Quat {
        let parts = <[f32; 4]>::from(rotation);
        let error = |near: &Quat| -> f32 {
            parts.iter().zip(<[f32; 4]>::from(*near)).map(|(part, near)| (part - near).abs()).sum()
        };
        let lengths = [16_383.0, 16_382.5, 16_383.5, 16_382.0, 16_384.0].into_iter();
        let candidates = lengths.map(|length| parts.map(|part| (part * length).round()).into());
        candidates.min_by(|one, other| error(one).total_cmp(&error(other))).unwrap_or(rotation)
    }
}

/// From a character's feet to its middle.
pub fn to_middle() -> Vec3 {
    Vec3::Y * (0.5 * Profile::default().height)
}

fn yaw(degrees: f32) -> Quat {
    Quat::from_axis_angle(Vec3::Y, Angle::from_degrees(degrees))
}

/// The floor, four walls, and 500 kerbs and pillars around a plaza: their centres and half extents.
pub fn fixed_boxes() -> Vec<(Vec3, Vec3)> {
    let mut boxes = vec![(-Vec3::Y, Vec3::new(31.0, 1.0, 31.0))];
    for side in [-30.5, 30.5] {
        boxes.push((Vec3::X * side, Vec3::new(0.5, 6.0, 31.0)));
        boxes.push((Vec3::Z * side, Vec3::new(31.0, 6.0, 0.5)));
    }
    let mut random = Pcg32::seed_from_u64(0);
    let mut along = || random.random_range(-30.0..30.0);
    let places = std::iter::repeat_with(|| Vec3::new(along(), 0.0, along()));
    let sizes = [Vec3::new(0.6, 0.15, 0.2), Vec3::new(0.25, 3.0, 0.25)].into_iter().cycle();
    boxes.extend(places.filter(|place| place.length() > 17.0).zip(sizes).take(500));
    boxes
}

/// Characters on a ring, crates in stacks of two within it, and cars between them.
pub fn starts() -> Vec<Motion> {
    let still =
        |place, rotation| Motion { place, rotation, velocity: Vec3::ZERO, spin: Vec3::ZERO };
    let ring = |count: usize| (0..count).map(move |at| yaw(360.0 * at as f32 / count as f32));
    let row = |at: usize| 2.0 * (at % 8) as f32 - 7.0;
    let characters = ring(PLAYERS).map(|turn| turn * Vec3::new(15.0, 0.003, 0.0) + to_middle());
    let crates = (0..CRATES).map(|at| Vec3::new(row(at), 0.5 + (at / 64) as f32, row(at / 8)));
    let cars = ring(CARS).map(|turn| still(turn * Vec3::new(12.5, 0.87, 0.0), turn));
    characters.chain(crates).map(|place| still(place, Quat::IDENTITY)).chain(cars).collect()
}

/// The way from a car to a point a little further round the lane.
pub fn along_lane(place: Vec3) -> Vec3 {
    yaw(50.0) * place.flat().normalized().unwrap_or(Vec3::X) * LANE - place.flat()
}

/// How a world is built anew from its bodies' poses and velocities.
#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    Plain,
    Shuffled,
    Rounded,
}

impl Build {
    /// The order in which the bodies go in.
    pub fn order(self) -> Vec<usize> {
        let mut order: Vec<_> = (0..BODIES).collect();
        if self == Self::Shuffled {
            order.shuffle(&mut Pcg32::seed_from_u64(0));
        }
        order
    }
}
