//! Many short moves of spheres through the level at once.

use std::iter::Enumerate;
use std::slice::Iter;

use super::convex::Path;
use super::search::FirstAlongRay;
use super::tree::{Dart, Darts, Seeker};
use super::{Capsule, Contact, Layers, StaticGeometry, Surface, Sweep};
use crate::math::{Position, Vec3};

/// A longer move, in metres, is likely to hit something, and gains by looking at the nearest first.
const SHORT: f32 = 4.0;

/// The suspects of a move that walks the tree by itself.
const MANY: u32 = 2;

#[derive(Clone, Copy)]
struct Move {
    origin: Position,
    delta: Vec3,
    radius: f32,
    /// The last primitive whose box it meets, and how many it meets.
    suspect: u32,
    suspects: u32,
}

/// Reusable scratch. Its answers are those of [`StaticGeometry::sweep`].
#[derive(Default)]
pub(crate) struct Volley {
    moves: Vec<Move>,
    darts: Darts,
}

impl Volley {
    pub fn clear(&mut self) {
        self.moves.clear();
        self.moves.reserve(Darts::ROOM);
        self.darts.clear();
    }

    /// Adds a move by `delta` from `origin`.
    #[inline(always)]
    pub fn add(&mut self, origin: Position, delta: Vec3, radius: f32) {
        let is_short = delta.length_squared() < SHORT * SHORT;
        if is_short {
            self.darts.add(self.moves.len() as u32, Dart::new(origin, delta, radius));
        }
        let suspects = if is_short { 0 } else { MANY };
        self.moves.push(Move { origin, delta, radius, suspect: 0, suspects });
    }

    /// Gives the index of each move that hits, in order.
    pub fn sweep<'a>(&'a mut self, geometry: &'a StaticGeometry, layers: Layers) -> Hits<'a> {
        // Darts know nothing of placed parts.
        if geometry.has_parts() {
            self.darts.clear();
            self.moves.iter_mut().for_each(|it| it.suspects = MANY);
        }
        for &[number, primitive] in self.darts.throw(geometry.tree(), layers) {
            let it = &mut self.moves[number as usize];
            (it.suspect, it.suspects) = (primitive, it.suspects + 1);
        }
        Hits { moves: self.moves.iter().enumerate(), geometry, layers }
    }
}

pub(crate) struct Hits<'a> {
    moves: Enumerate<Iter<'a, Move>>,
    geometry: &'a StaticGeometry,
    layers: Layers,
}

impl Iterator for Hits<'_> {
    type Item = (usize, (Contact, Surface));

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let mut suspected = self.moves.by_ref().filter(|(_, it)| it.suspects > 0);
        suspected.find_map(|(number, it)| Some((number, it.sweep(self.geometry, self.layers)?)))
    }
}

impl Move {
    fn sweep(&self, geometry: &StaticGeometry, layers: Layers) -> Option<(Contact, Surface)> {
        let sweep =
            Sweep { shape: Capsule::sphere(self.radius), start: Vec3::ZERO, delta: self.delta };
        let path = Path::new(&sweep)?;
        if !path.is_ray || self.suspects > 1 {
            return geometry.sweep(self.origin, &sweep, layers);
        }
        let mut first = FirstAlongRay::new(geometry, self.origin.into(), &path);
        first.visit(self.suspect, 0.0);
        first.finish()
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::geometry::{Hull, Primitive};

    #[test]
    fn volley_hits_what_single_sweeps_do_near_the_origin_and_far_from_it() {
        let (mut random, mut volley, mut hits) = (Pcg32::seed_from_u64(1), Volley::default(), 0);
        for centre in [Position::ORIGIN, Position::new(7000.0, -300.0, -9000.0)] {
            let mut vector =
                |size: f32| Vec3::from([(); 3].map(|()| random.random_range(-size..size)));
            let mut primitive = |index: usize| match (centre + vector(12.0), index % 2) {
                (anchor, 0) => Primitive::Hull {
                    anchor,
                    hull: Hull::cuboid(vector(1.0).abs() + Vec3::splat(0.01)),
                },
                (anchor, _) => Primitive::Triangle([(); 3].map(|()| anchor + vector(2.0))),
            };
            let geometry = StaticGeometry::new(
                (0..600).map(|it| (primitive(it), Surface::default())).collect(),
            );
            let any_move = |index: usize| {
                let delta = [vector(3.0), vector(3.0).flat(), Vec3::Y * vector(3.0).y, Vec3::ZERO]
                    [index % 4];
                (centre + vector(12.0), delta, [0.0, 0.0, 0.2][index % 3])
            };
            let moves = Vec::from_iter((0..3000).map(any_move));
            let mut found = vec![None; moves.len()];
            volley.clear();
            moves.iter().for_each(|&(origin, delta, radius)| volley.add(origin, delta, radius));
            for (index, (contact, _)) in volley.sweep(&geometry, Layers::SHOTS) {
                found[index] = Some((contact.fraction, contact.normal));
            }
            for (&(origin, delta, radius), found) in moves.iter().zip(found) {
                let sweep = Sweep { shape: Capsule::sphere(radius), start: Vec3::ZERO, delta };
                let single = geometry.sweep(origin, &sweep, Layers::SHOTS);
                assert_eq!(found, single.map(|(it, _)| (it.fraction, it.normal)));
                hits += usize::from(found.is_some());
            }
        }
        assert!(hits > 500, "{hits}");
    }
}
