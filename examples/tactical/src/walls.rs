//! Shots go through thin walls and through bodies, and lose damage on the way.

use fairshot::combat::{Hit, Response, Wall};
use fairshot::world::{Hooks, State};

/// The share of a shot's full strength that a body takes from it.
const BODY: f32 = 0.6;

/// The share of a shot's full strength that a metre of a material takes from it.
pub fn resistance(material: &str) -> f32 {
    match material {
        "wood" => 1.5,
        "metal" => 20.0,
        _ => 4.0,
    }
}

pub struct Penetration;

impl Hooks for Penetration {
    fn wall(&self, _: &State, wall: &mut Wall<'_>) {
        wall.strength -= wall.thickness * resistance(wall.material);
        if wall.strength > 0.0 {
            wall.response = Response::Continue;
        }
    }

    fn hit(&self, state: &State, hit: &mut Hit<'_>) {
        if state.are_friends(hit.target, hit.shooter) {
            hit.response = Response::Ignore;
        } else if hit.surface.is_none() && hit.strength > BODY {
            (hit.strength, hit.response) = (hit.strength - BODY, Response::Continue);
        }
    }
}
