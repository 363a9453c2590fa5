//! Seeded shapes, with many of the alignments that levels are full of and chance never gives.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::geometry::{Capsule, Hull, Sweep};
use crate::math::Vec3;

pub struct Random(Pcg64Mcg);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count as u32) as usize
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0.random_range(low..high)
    }

    pub fn vector(&mut self, reach: f32) -> Vec3 {
        [(); 3].map(|()| self.between(-reach, reach)).into()
    }

    pub fn direction(&mut self) -> Vec3 {
        self.vector(1.0).normalized().unwrap()
    }

    /// With each part one of five values.
    pub fn aligned(&mut self, reach: f32) -> Vec3 {
        [(); 3].map(|()| (self.below(5) as f32 - 2.0) * reach / 2.0).into()
    }

    pub fn point(&mut self, reach: f32, aligned: bool) -> Vec3 {
        if aligned { self.aligned(reach) } else { self.vector(reach) }
    }

    pub fn shape(&mut self, aligned: bool) -> Capsule {
        let radius = if aligned { 0.5 } else { self.between(0.01, 0.8) };
        match self.below(9) {
            0 | 1 => Capsule::POINT,
            2 | 3 => Capsule::sphere(radius),
            4 | 5 => Capsule::upright(radius, 2.0),
            6 | 7 => Capsule::new(radius, self.point(1.0, aligned)),
            _ => Capsule::new(0.0, self.point(1.0, aligned)),
        }
    }

    /// Near an obstacle about 2 m across, and often starting in it.
    pub fn sweep(&mut self, aligned: bool) -> Sweep {
        let start = self.point(2.0, aligned);
        let scale = [1.0 / 8192.0, 0.25, 1.0, 1.0, 2.0, 16.0][self.below(6)];
        let delta = (self.point(1.0, aligned) - start) * scale;
        Sweep { shape: self.shape(aligned), start, delta }
    }

    pub fn hull(&mut self, aligned: bool) -> (Vec<Vec3>, Hull) {
        loop {
            let points: Vec<_> = (0..4 + self.below(4)).map(|_| self.point(1.0, aligned)).collect();
            if let Ok(hull) = Hull::from_points(&points) {
                return (points, hull);
            }
        }
    }
}
