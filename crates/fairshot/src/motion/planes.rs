use arrayvec::ArrayVec;

use super::tolerance::{GRAZE, LIFT, MAX_SLIDES, SAME_PLANE};
use crate::math::Vec3;

/// The surfaces that one move has run into, by their normals.
#[derive(Default)]
pub(super) struct Planes {
    normals: ArrayVec<Vec3, MAX_SLIDES>,
    /// A bit for each that belongs to a body.
    yielding: u8,
}

impl Planes {
    pub fn is_empty(&self) -> bool {
        self.normals.is_empty()
    }

    pub fn add(&mut self, normal: Vec3, yields: bool) {
        let known = self.normals.iter().position(|known| known.dot(normal) > SAME_PLANE);
        let index = known.unwrap_or(self.normals.len());
        match known {
            Some(known) => self.normals[known] = normal,
            None => self.normals.push(normal),
        }
        self.yielding = self.yielding & !(1 << index) | u8::from(yields) << index;
    }

    /// Whether any is more than a body.
    pub fn has_firm(&self) -> bool {
        (self.yielding.count_ones() as usize) < self.normals.len()
    }

    /// What is left of a velocity. Bodies have had their say about it already, and stopping dead
    /// at one that is being pushed would make the push stutter.
    pub fn clip_velocity(&self, velocity: Vec3) -> Vec3 {
        if self.yielding == 0 {
            return self.clip(velocity);
        }
        let firm =
            self.normals.iter().enumerate().filter(|(index, _)| self.yielding >> index & 1 == 0);
        Self { normals: firm.map(|(_, normal)| *normal).collect(), yielding: 0 }.clip(velocity)
    }

    /// What is left of `motion` if it may go into none of the planes: all of it, a slide along
    /// one, a slide along the crease of two, or nothing.
    pub fn clip(&self, motion: Vec3) -> Vec3 {
        if self.is_empty() {
            return motion;
        }
        let slack = -GRAZE * motion.length();
        let is_free = |slide: &Vec3| self.normals.iter().all(|normal| slide.dot(*normal) >= slack);
        let faces = self.normals.iter().filter(|normal| motion.dot(**normal) < 0.0);
        let creases = self.normals.iter().enumerate().flat_map(|(index, first)| {
            self.normals[..index].iter().filter_map(|second| first.cross(*second).normalized())
        });
        std::iter::once(motion)
            .chain(faces.map(|normal| motion.along_plane(*normal)))
            .chain(creases.map(|crease| crease * motion.dot(crease)))
            .find(is_free)
            .unwrap_or(Vec3::ZERO)
    }

    /// A small move away from all the planes at once.
    pub fn lift(&self) -> Vec3 {
        self.normals.iter().fold(Vec3::ZERO, |sum, normal| sum + *normal) * LIFT
    }
}
