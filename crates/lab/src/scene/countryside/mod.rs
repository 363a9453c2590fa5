//! A level made by the scene: hills in cells of a metre, with farms, woods, and villages that two
//! sides contest. It is the same in every match.

mod prefabs;
mod relief;

use fairshot::geometry::Surface;
use fairshot::level::{Level, LevelBuilder, LevelError, Terrain};
use fairshot::math::{Aim, Angle, Position, Quat, Vec3};
use fairshot::world::{MAX_PLAYERS, Pose};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::Deserialize;

use self::relief::{HIGHEST, Relief};
use super::on_circle;
use super::values::{Count, Number};
use crate::bots::Behaviour;

/// From a village to each side's camp, in metres. The sides are east and west of it.
const CAMP: f32 = 130.0;
/// The distances from its village at which a sniper may lie up, in metres.
const OVERLOOK: std::ops::Range<f32> = 250.0..700.0;
/// Square metres of country for each farm building, boulder and tree.
const ROOM_EACH: [f32; 3] = [60_000.0, 4_000.0, 2_000.0];
/// Ground that rises more than this in a metre is bare rock.
const STEEP: f32 = 0.3;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Countryside {
    size: Count<512, 8192>,
    villages: Vec<Village>,
    /// How many players in a row go to one village.
    players_each: Count<1, MAX_PLAYERS>,
    #[serde(default)]
    jeeps_each: Count<0, 16>,
}

/// From the middle of the level.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Vec<Number<-4096, 4096>>")]
struct Village(Vec3);

impl TryFrom<Vec<Number<-4096, 4096>>> for Village {
    type Error = &'static str;

    fn try_from(numbers: Vec<Number<-4096, 4096>>) -> Result<Self, Self::Error> {
        match numbers[..] {
            [x, z] => Ok(Self(Vec3::new(x.0 as f32, 0.0, z.0 as f32))),
            _ => Err("a village is at [x, z]"),
        }
    }
}

impl Countryside {
    pub fn check(&self) -> Result<(), String> {
        let reach = self.half_size() - 1.5 * CAMP;
        if !(1..=32).contains(&self.villages.len()) {
            return Err("the countryside needs from 1 to 32 villages".into());
        }
        match self.sites().find(|at| at.x.abs() > reach || at.z.abs() > reach) {
            Some(Vec3 { x, z, .. }) => Err(format!(
                "the village at [{x}, {z}] is too near the edge; each number must be within ±{reach}"
            )),
            None => Ok(()),
        }
    }

    /// The middle of each village.
    pub fn villages(&self) -> Vec<Position> {
        let relief = self.relief();
        self.sites().map(|site| relief.place(site, 0.0)).collect()
    }

    /// Where the wheels of each jeep touch the ground: abreast in the camps, facing the village.
    pub fn jeeps(&self) -> Vec<Pose> {
        let relief = self.relief();
        let park = |site: Vec3, index: usize| {
            let side = side_of(index);
            let at = site + side * CAMP + Vec3::Z * (14.0 * (index / 2) as f32 - 7.0);
            let rotation = Quat::from_axis_angle(Vec3::Y, Aim::along(-side).yaw);
            Pose { position: relief.place(at, 0.0), rotation }
        };
        let places = self.sites().flat_map(|site| (0..self.jeeps_each.0).map(move |it| (site, it)));
        places.map(|(site, index)| park(site, index)).collect()
    }

    /// It has a spawn for each player, whose behaviours these are.
    pub fn level(&self, players: impl Iterator<Item = Behaviour>) -> Result<Level, LevelError> {
        let (mut level, relief) = (Level::builder(), self.relief());
        self.lay_ground(&mut level, &relief)?;
        let starts: Vec<_> =
            players.enumerate().map(|player| self.start(player, &relief)).collect();
        self.build_on(&mut level, &relief, &starts);
        for (feet, village) in starts {
            level.spawn(relief.place(feet, 0.2), Aim::along(village - feet).yaw);
        }
        level.build()
    }

    fn half_size(&self) -> f32 {
        self.size.0 as f32 / 2.0
    }

    fn sites(&self) -> impl Iterator<Item = Vec3> {
        self.villages.iter().map(|village| village.0)
    }

    fn relief(&self) -> Relief {
        Relief::new(self.sites())
    }

    fn lay_ground(&self, level: &mut LevelBuilder, relief: &Relief) -> Result<(), LevelError> {
        const UNITS_PER_METRE: f32 = u16::MAX as f32 / HIGHEST;
        let (side, half) = (self.size.0 + 1, self.half_size());
        let mut heights = Vec::with_capacity(side * side);
        for z in (0..side).map(|row| row as f32 - half) {
            let row = (0..side).map(|column| relief.height(column as f32 - half, z));
            heights.extend(row.map(|height| (height * UNITS_PER_METRE + 0.5) as u16));
        }
        let [grass, rock] =
            ["grass", "rock"].map(|name| Surface::default().with_material(level.material(name)));
        let size = Vec3::new(2.0 * half, HIGHEST, 2.0 * half);
        let terrain = Terrain::new(side, heights.clone(), size)?.painted(|column, row| {
            let here = row * side + column;
            let rise = |to: usize| heights[to].abs_diff(heights[here]);
            let is_steep =
                f32::from(rise(here + 1).max(rise(here + side))) > STEEP * UNITS_PER_METRE;
            Some(if is_steep { rock } else { grass })
        })?;
        level.terrain(Position::ORIGIN + Vec3::new(-half, 0.0, -half), terrain);
        Ok(())
    }

    /// Where a player starts, and their village. The sides take players in turn, as teams do.
    fn start(&self, (player, behaviour): (usize, Behaviour), relief: &Relief) -> (Vec3, Vec3) {
        let village = self.villages[player / self.players_each.0 % self.villages.len()].0;
        let (side, mut random) = (side_of(player), Pcg32::seed_from_u64(player as u64));
        let rank = (player / 2 % 16) as f32 - 7.5;
        let in_camp = village + side * (CAMP + 8.0) + Vec3::Z * (1.5 * rank);
        if behaviour != Behaviour::Snipe {
            return (in_camp, village);
        }
        let candidates = (0..100).map(|_| {
            let turn = Angle::from_degrees(random.random_range(-85.0..85.0));
            village + Quat::from_axis_angle(Vec3::Y, turn) * side * random.random_range(OVERLOOK)
        });
        let reach = self.half_size() - 5.0;
        let sees_the_fields = |at: &Vec3| {
            let fields = (0..8).map(|index| relief.place(village + on_circle(80.0, index, 8), 1.0));
            fields.filter(|&field| relief.has_view(relief.place(*at, 1.5), field)).count() >= 6
        };
        let mut inland = candidates.filter(|at| at.x.abs() < reach && at.z.abs() < reach);
        (inland.find(sees_the_fields).unwrap_or(in_camp), village)
    }

    fn build_on(&self, level: &mut LevelBuilder, relief: &Relief, starts: &[(Vec3, Vec3)]) {
        let house = prefabs::building(level, "brick", [7.0, 3.0, 9.0]);
        let barn = prefabs::building(level, "wood", [10.0, 4.5, 16.0]);
        let strewn = [barn, prefabs::boulder(level), prefabs::tree(level)];
        let (mut random, half) = (Pcg32::seed_from_u64(0), self.half_size() - 10.0);
        let mut put = |prefab, at: Vec3, random: &mut Pcg32| {
            let yaw = Angle::from_degrees(random.random_range(0.0..360.0));
            level.instance(prefab, relief.place(at, 0.0), Quat::from_axis_angle(Vec3::Y, yaw));
        };
        for site in self.sites() {
            for index in 0..12 {
                let radius = if index % 3 == 0 { 17.0 } else { 40.0 };
                let prefab = if index % 6 == 1 { barn } else { house };
                put(prefab, site + on_circle(radius, index, 12), &mut random);
            }
        }
        let parked = self.jeeps().into_iter().map(|jeep| (jeep.position - Position::ORIGIN).flat());
        let kept_clear: Vec<Vec3> = starts.iter().map(|start| start.0).chain(parked).collect();
        for (prefab, room) in strewn.into_iter().zip(ROOM_EACH) {
            for _ in 0..(4.0 * half * half / room) as usize {
                let [x, z] = [0; 2].map(|_| random.random_range(-half..half));
                let at = Vec3::new(x, 0.0, z);
                if kept_clear.iter().all(|other| (*other - at).length() > 14.0) {
                    put(prefab, at, &mut random);
                }
            }
        }
    }
}

fn side_of(index: usize) -> Vec3 {
    if index.is_multiple_of(2) { -Vec3::X } else { Vec3::X }
}
