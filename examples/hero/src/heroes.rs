//! Four heroes, from a sprite to a titan. The heavy shove the light aside, and blasts throw them less.

use fairshot::motion::{Character, Profile};
use fairshot::world::{Hooks, PlayerId, World};

/// Radius, height, mass and walking speed.
const BUILDS: [[f32; 4]; 4] = [
    [0.25, 1.1, 25.0, 6.5],
    [0.4, 1.75, 80.0, 5.5],
    [0.7, 2.3, 240.0, 4.8],
    [1.2, 3.4, 900.0, 4.0],
];

pub fn profiles() -> Vec<Profile> {
    let profile = |[radius, height, mass, speed]: [f32; 4]| {
        let mut profile = Profile::default();
        (profile.radius, profile.height, profile.crouch_height) = (radius, height, 0.75 * height);
        (profile.mass, profile.walk_speed, profile.sprint_speed) = (mass, speed, 1.5 * speed);
        profile
    };
    BUILDS.map(profile).into()
}

/// Gives each of two teams one of every hero.
pub struct Casting;

impl Hooks for Casting {
    fn joined(&self, world: &mut World<'_>, player: PlayerId) {
        if let Some(hero) = world.viewpoint(player).map(|hero| hero.id()) {
            let build = player.index() / 2 % BUILDS.len();
            world.update(hero, |it: &mut Character| it.profile = build as u8);
        }
    }
}
