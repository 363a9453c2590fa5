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

/// Arenas stand in rows of five, this many metres apart.
const ARENA_SPACING: f32 = 70.0;
pub const MOST_ARENAS: usize = 10;

/// How much of the brawl there is, and what its level is made of.
#[derive(Clone, Copy)]
pub struct Scene {
    pub arenas: usize,
    /// For a level of triangles in place of boxes, the longest side of a pair of them, in metres.
    pub mesh: Option<f32>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Character,
    Crate,
    Car,
}

/// A body's pose and velocities. The place is that of its middle.
#[derive(Clone, Copy, PartialEq)]
pub struct Motion {
    pub role: Role,
    pub place: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
}

/// The projectiles of one arena.
pub mod shots {
    use fairshot::math::{Aim, Angle};
    use rand::RngExt;
    use rand_pcg::Pcg32;

    pub const IN_FLIGHT: usize = 256;
    pub const PELLETS: usize = 5;
    /// In degrees, metres a second and seconds. One that misses everything else reaches a wall.
    pub const SPREAD: f32 = 2.0;
    pub const SPEED: f32 = 100.0;
    pub const LIFETIME: f32 = 0.6;

    /// Which of the `shooters` fire in a tick, and where: from the eye, any way, and nearly level.
    pub fn due(
        tick: usize,
        in_flight: usize,
        shooters: usize,
    ) -> impl Iterator<Item = (usize, Aim)> {
        let mut random = Pcg32::new(tick as u64, in_flight as u64);
        let first = random.random_range(0..shooters);
        let count = IN_FLIGHT.saturating_sub(in_flight).div_ceil(PELLETS).min(shooters);
        (first..first + count).map(move |shooter| {
            let mut up_to = |most: f32| Angle::from_degrees(random.random_range(0.0..most));
            (shooter % shooters, Aim { yaw: up_to(360.0), pitch: up_to(4.0) })
        })
    }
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
fn fixed_boxes() -> Vec<(Vec3, Vec3)> {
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
fn starts() -> Vec<Motion> {
    let (velocity, spin) = (Vec3::ZERO, Vec3::ZERO);
    let still = |role, place, rotation| Motion { role, place, rotation, velocity, spin };
    let ring = |count: usize| (0..count).map(move |at| yaw(360.0 * at as f32 / count as f32));
    let row = |at: usize| 2.0 * (at % 8) as f32 - 7.0;
    let characters = ring(PLAYERS).map(|turn| turn * Vec3::new(15.0, 0.003, 0.0) + to_middle());
    let crates = (0..CRATES).map(|at| Vec3::new(row(at), 0.5 + (at / 64) as f32, row(at / 8)));
    let cars = ring(CARS).map(|turn| still(Role::Car, turn * Vec3::new(12.5, 0.87, 0.0), turn));
    let characters = characters.map(|place| still(Role::Character, place, Quat::IDENTITY));
    let crates = crates.map(|place| still(Role::Crate, place, Quat::IDENTITY));
    characters.chain(crates).chain(cars).collect()
}

impl Scene {
    pub const BRAWL: Self = Self { arenas: 1, mesh: None };

    fn centres(self) -> impl Iterator<Item = Vec3> {
        (0..self.arenas).map(|at| Vec3::new((at % 5) as f32, 0.0, (at / 5) as f32) * ARENA_SPACING)
    }

    pub fn fixed_boxes(self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let at = |centre| fixed_boxes().into_iter().map(move |(at, half)| (centre + at, half));
        self.centres().flat_map(at)
    }

    /// The characters of every arena, then the crates, then the cars.
    pub fn starts(self) -> Vec<Motion> {
        let at =
            |centre| starts().into_iter().map(move |it| Motion { place: it.place + centre, ..it });
        let mut all: Vec<_> = self.centres().flat_map(at).collect();
        all.sort_by_key(|start| start.role as u8);
        all
    }
}

/// The surface of a box about the origin, cut into squares of at most `cell` metres.
pub fn triangles(half: Vec3, cell: f32) -> Vec<[Vec3; 3]> {
    let arms = [Vec3::X * half.x, Vec3::Y * half.y, Vec3::Z * half.z];
    let mut triangles = Vec::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let (u, v) = (arms[(axis + 1) % 3] * side, arms[(axis + 2) % 3]);
        let [columns, rows] = [u, v].map(|arm| (2.0 * arm.length() / cell).ceil() as usize);
        let along = |arm: Vec3, at: usize, of: usize| arm * (2.0 * at as f32 / of as f32 - 1.0);
        for (x, y) in (0..columns).flat_map(|x| (0..rows).map(move |y| (x, y))) {
            let [a, b, c, d] = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
                .map(|(x, y)| arms[axis] * side + along(u, x, columns) + along(v, y, rows));
            triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    triangles
}

/// From a place to the centre of its arena.
pub fn inward(place: Vec3) -> Vec3 {
    let to_centre = |at: f32| ((at / ARENA_SPACING + 0.5) as i32) as f32 * ARENA_SPACING - at;
    Vec3::new(to_centre(place.x), 0.0, to_centre(place.z))
}

/// The way from a car to a point a little further round the lane.
pub fn along_lane(place: Vec3) -> Vec3 {
    let inward = inward(place);
    inward - yaw(50.0) * inward.normalized().unwrap_or(Vec3::X) * LANE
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
    pub fn order(self, bodies: usize) -> Vec<usize> {
        let mut order: Vec<_> = (0..bodies).collect();
        if self == Self::Shuffled {
            order.shuffle(&mut Pcg32::seed_from_u64(0));
        }
        order
    }
}
