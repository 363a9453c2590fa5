//! Tracers, sparks, smoke and blasts.

use std::collections::VecDeque;

use fairshot::client::DrawnProjectile;
use fairshot::combat::{Fired, Impact, Struck};
use fairshot::cover::Broken;
use fairshot::deathmatch::Killed;
use fairshot::math::{Position, Quat, Vec3};
use fairshot::world::{Controls, EntityId, Event, Pose, Rules, State};
use macroquad::color::Color;
use macroquad::rand::gen_range;

use super::camera::facing;
use super::glow::Glow;
use super::palette::{self, FIRE, FLASH, SMOKE, blend};
use super::shapes::{Paint, shifted};
use super::{Sketch, player_colour};

/// Past this many, the oldest go.
const MAX_PARTICLES: usize = 1500;

#[derive(Clone, Copy)]
enum Look {
    /// A line to this point.
    Tracer(Position),
    /// It grows to this radius, and turns to smoke.
    Puff(f32),
    /// A falling cube of this half extent.
    Chip(f32),
}

struct Particle {
    look: Look,
    colour: Color,
    start: Position,
    velocity: Vec3,
    age: f32,
    lifetime: f32,
}

/// What events leave to be seen for a moment.
#[derive(Default)]
pub struct Effects(VecDeque<Particle>);

impl Effects {
    /// Starts the effect of an event, if it has one. `state` is what is drawn at the time.
    pub fn start(&mut self, event: &Event, state: &State) {
        let source = event.source();
        let place = state.pose(source).map(|pose| pose.position);
        if let Some(impact) = event.get::<Impact>() {
            self.impact(&impact, muzzle(state, source), state.rules());
        } else if let Some((_, muzzle)) = event.get::<Fired>().zip(muzzle(state, source)) {
            self.add(Look::Puff(0.14), FLASH, muzzle, Vec3::ZERO, 0.07);
        } else if let Some((_, place)) = event.get::<Broken>().zip(place) {
            self.burst(10, Look::Chip(0.13), palette::COVER, place, 3.0, 0.8);
        } else if let Some((_, feet)) = event.get::<Killed>().zip(place) {
            let colour = event.owner().map_or(SMOKE, |owner| player_colour(state, owner));
            self.burst(16, Look::Chip(0.09), colour, feet + Vec3::Y * 1.1, 3.5, 0.8);
        }
    }

    /// Leaves smoke where an explosive projectile has been for the last `seconds`.
    pub fn trail(&mut self, projectile: &DrawnProjectile, rules: &Rules, seconds: f32) {
        const PUFFS_PER_SECOND: f32 = 70.0;
        if rules.settings().weapons.get(projectile.weapon).is_some_and(|it| it.blast.is_some()) {
            for _ in 0..(seconds * PUFFS_PER_SECOND + gen_range(0.0, 1.0)) as usize {
                let place = projectile.position + projectile.velocity * -gen_range(0.0, seconds);
                self.add(Look::Puff(0.3), SMOKE.with_alpha(0.45), place, Vec3::Y * 0.4, 0.6);
            }
        }
    }

    /// Lets time pass.
    pub fn advance(&mut self, seconds: f32) {
        self.0.iter_mut().for_each(|particle| particle.age += seconds);
        self.0.retain(|particle| particle.age < particle.lifetime);
    }

    /// Adds them to a frame.
    pub fn sketch(&self, sketch: &mut Sketch) {
        for &Particle { look, colour, start, velocity, age, lifetime } in &self.0 {
            let (place, spent) = (start + velocity * age, age / lifetime);
            let faded = |to: Color| to.with_alpha(colour.a * (1.0 - spent * spent));
            match look {
                Look::Tracer(end) => {
                    let ends = [start + (end - start) * (0.6 * spent), end];
                    sketch.glows.push((Glow::Line(ends, 0.012), faded(colour)));
                }
                Look::Puff(radius) => {
                    let puff = Glow::Puff(place, radius * (0.5 + 0.5 * spent.sqrt()));
                    sketch.glows.push((puff, faded(blend(colour, SMOKE, spent * spent))));
                }
                Look::Chip(size) => {
                    let position = place + Vec3::Y * (-5.0 * age * age);
                    let axis = velocity.normalized().unwrap_or(Vec3::Y);
                    let turn = fairshot::math::Angle::from_radians(9.0 * age);
                    let pose = Pose { position, rotation: Quat::from_axis_angle(axis, turn) };
                    let half = Vec3::splat(size * (1.0 - spent * spent));
                    sketch.solids.cuboid(pose, half, Paint::plain(colour));
                }
            }
        }
    }

    fn impact(&mut self, impact: &Impact, muzzle: Option<Position>, rules: &Rules) {
        let Some(weapon) = rules.settings().weapons.get(impact.weapon) else { return };
        let point = impact.point + impact.normal * 0.1;
        if let Some(muzzle) = muzzle.filter(|_| weapon.projectile.is_none() && impact.ends) {
            self.add(Look::Tracer(impact.point), FLASH, muzzle, Vec3::ZERO, 0.12);
        }
        if let Some(blast) = weapon.blast.filter(|_| impact.detonated) {
            let (centre, radius) = (point + impact.normal * 0.4, blast.radius);
            self.add(Look::Puff(0.8 * radius), FLASH, centre, Vec3::ZERO, 0.2);
            self.burst(14, Look::Puff(0.36 * radius), FIRE, centre, 0.9 * radius, 0.65);
            self.burst(7, Look::Puff(0.25 * radius), FLASH, centre, 0.7 * radius, 0.4);
            self.burst(12, Look::Chip(0.05), palette::RUBBER, centre, 2.5 * radius, 0.7);
        } else if impact.struck == Struck::Hitbox {
            self.burst(4, Look::Chip(0.03), palette::BAD, point, 2.0, 0.35);
        } else if impact.struck != Struck::Nothing {
            self.add(Look::Puff(0.2), FLASH.with_alpha(0.8), point, impact.normal * 0.5, 0.25);
            self.burst(2, Look::Chip(0.02), palette::METAL, point, 2.5, 0.35);
        }
    }

    fn burst(
        &mut self,
        count: u32,
        look: Look,
        colour: Color,
        at: Position,
        speed: f32,
        lifetime: f32,
    ) {
        for _ in 0..count {
            let scatter =
                Vec3::new(gen_range(-1.0, 1.0), gen_range(-0.3, 1.0), gen_range(-1.0, 1.0));
            self.add(look, colour, at, scatter * speed, lifetime * gen_range(0.6, 1.0));
        }
    }

    fn add(&mut self, look: Look, colour: Color, start: Position, velocity: Vec3, lifetime: f32) {
        if self.0.len() == MAX_PARTICLES {
            self.0.pop_front();
        }
        self.0.push_back(Particle { look, colour, start, velocity, age: 0.0, lifetime });
    }
}

/// A place that passes for the end of a gun, from its owner's eyes and from outside.
fn muzzle(state: &State, shooter: EntityId) -> Option<Position> {
    let rotation = facing(state.get::<Controls>(shooter)?.aim);
    Some(shifted(Pose { position: state.eye(shooter)?, rotation }, 0.24, -0.24, -0.95).position)
}
