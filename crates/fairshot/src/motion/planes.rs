use arrayvec::ArrayVec;

use super::tolerance::{GRAZE, LIFT, MAX_SLIDES, SAME_PLANE};
use crate::math::Vec3;

/// The surfaces that one move has run into, by their normals.
#[derive(Default)]
pub(super) struct Planes(ArrayVec<Vec3, MAX_SLIDES>);

impl Planes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, normal: Vec3) {
        match self.0.iter_mut().find(|known| known.dot(normal) > SAME_PLANE) {
            Some(known) => *known = normal,
            None => self.0.push(normal),
        }
    }

    /// What is left of `motion` if it may go into none of the planes: all of it, a slide along
    /// one, a slide along the crease of two, or nothing.
    pub fn clip(&self, motion: Vec3) -> Vec3 {
        if self.is_empty() {
            return motion;
        }
        let slack = -GRAZE * motion.length();
        let is_free = |slide: &Vec3| self.0.iter().all(|normal| slide.dot(*normal) >= slack);
        let faces = self.0.iter().filter(|normal| motion.dot(**normal) < 0.0);
        let creases = self.0.iter().enumerate().flat_map(|(index, first)| {
            self.0[..index].iter().filter_map(|second| first.cross(*second).normalized())
        });
        std::iter::once(motion)
            .chain(faces.map(|normal| motion.along_plane(*normal)))
            .chain(creases.map(|crease| crease * motion.dot(crease)))
            .find(is_free)
            .unwrap_or(Vec3::ZERO)
    }

    /// A small move away from all the planes at once.
    pub fn lift(&self) -> Vec3 {
        self.0.iter().fold(Vec3::ZERO, |sum, normal| sum + *normal) * LIFT
    }
}
