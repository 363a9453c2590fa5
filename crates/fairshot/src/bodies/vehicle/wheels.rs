//! Springs and tyres. A wheel has no state: all that it does follows from where its ray ends.

use std::f32::consts::{PI, TAU};

use super::{Vehicle, VehicleSpec};
use crate::bodies::frame::Matrix;
use crate::bodies::grid::Bounds;
use crate::bodies::solver::{GROUND, Rigid, Tyre};
use crate::bodies::{Bodies, Model};
use crate::geometry::{Capsule, Contact, Layers, Sweep};
use crate::math::{Angle, Position, Vec3, max, min};
use crate::world::World;

/// A wheel does not stand on ground that leans further from its ray than this cosine.
const STEEPEST: f32 = 0.4;

/// With no throttle, a vehicle brakes below this speed in metres a second, so that it stays parked.
const PARKING_SPEED: f32 = 1.0;

/// The share of full braking that slows a coasting vehicle.
const ENGINE_BRAKING: f32 = 0.15;

/// Tyres act at this share of their depth below the centre of mass, or cars would roll in a turn.
const ROLL_SHARE: f32 = 0.3;

/// The share of its tyres' grip that full steering asks for at speed.
const CORNERING: f32 = 0.9;

/// The most speed that a wheel gives a light body under it in a tick, in metres a second.
const MAX_STAMP: f32 = 0.5;

/// One wheel's impulse, kept until every contact has been found from the velocities before it.
pub(in crate::bodies) struct Spring {
    bodies: [usize; 2],
    /// From the centres of mass of the ground and the vehicle.
    arms: [Vec3; 2],
    normal: Vec3,
    impulse: f32,
}

impl Spring {
    pub fn apply(&self, rigids: &mut [Rigid]) {
        rigids[self.bodies[1]].push(self.normal * self.impulse, self.arms[1]);
        let ground = &mut rigids[self.bodies[0]];
        if ground.is_movable() {
            let most = MAX_STAMP / ground.mobility.along(self.arms[0], self.normal);
            ground.push(self.normal * -min(self.impulse, most), self.arms[0]);
        }
    }
}

/// What the controls ask of every wheel.
struct Demand {
    speed: f32,
    acceleration: f32,
    /// In radians, and radians a second, to the right.
    angle: f32,
    pivot: f32,
}

impl Demand {
    fn new(spec: &VehicleSpec, controls: &Vehicle, rolling: f32, gravity: f32) -> Self {
        let Vehicle { throttle, steering, brake, .. } = *controls;
        let (speed, acceleration) = if brake || throttle * rolling < -PARKING_SPEED * throttle.abs()
        {
            (0.0, spec.braking)
        } else if throttle != 0.0 {
            (throttle * spec.top_speed * if throttle < 0.0 { 0.5 } else { 1.0 }, spec.acceleration)
        } else if rolling.abs() < PARKING_SPEED || spec.pivot_rate > 0.0 {
            (0.0, spec.braking)
        } else {
            (0.0, spec.braking * ENGINE_BRAKING)
        };
        // Held to what the tyres can give, so that a key pressed at speed turns and does not spin.
        let wheelbase = 2.0 * spec.wheels.iter().fold(0.0, |most, it| max(most, it.mount.z.abs()));
        let gripped = CORNERING * spec.grip * gravity * wheelbase / max(rolling * rolling, 1.0);
        let angle = steering * min(spec.steering_angle * (PI / 180.0), gripped);
        Self { speed, acceleration, angle, pivot: steering * spec.pivot_rate * (PI / 180.0) }
    }
}

impl Bodies {
    /// Adds the springs and tyres of a body, if it is a vehicle.
    pub(in crate::bodies) fn roll(
        &mut self,
        world: &World<'_>,
        active: usize,
        model: &Model,
        neighbours: &[u32],
    ) {
        let Some(spec) = model.vehicle() else { return };
        let this = &self.roster.actives[active];
        let (body, origin, centre, rotation) =
            (this.rigid, this.start.position, this.centre, this.rotation);
        let controls = world.get::<Vehicle>(self.roster.solids[this.solid].id).unwrap_or_default();
        let (Matrix([right, up, back]), velocity) = (rotation, self.solver.rigids[body].velocity);
        let (dt, share) = (world.rules.tick_seconds(), model.mass / spec.wheels.len() as f32);
        // Any stiffer, and a spring would overshoot within one tick.
        let rate = min(TAU * spec.stiffness, 0.4 / dt);

        for wheel in &spec.wheels {
            let ray = Sweep {
                shape: Capsule::POINT,
                start: rotation * wheel.mount,
                delta: up * -spec.suspension,
            };
            let Some((hit, ground)) = self.feel(world, origin, &ray, neighbours) else { continue };
            let (normal, arm) = (hit.normal, hit.point - centre);
            let (mut under, mut ground_arm) = (GROUND, Vec3::ZERO);
            if let Some(ground) = ground {
                self.roster.wake(world, ground, &mut self.solver);
                let side =
                    self.roster.side(ground, self.roster.solids[ground].pose.position - origin);
                (under, ground_arm) = (side.body, hit.point - side.centre);
            }
            let carried = self.solver.rigids[under].velocity.at(ground_arm);
            let squeeze = spec.suspension * (1.0 - hit.fraction);
            let rising = (velocity.at(arm) - carried).dot(normal);
            let impulse =
                max(share * rate * (rate * squeeze - 2.0 * spec.damping * rising), 0.0) * dt;
            self.springs.push(Spring {
                bodies: [under, body],
                arms: [ground_arm, arm],
                normal,
                impulse,
            });

            let rolling = (carried - velocity.linear).dot(back);
            let demand = Demand::new(spec, &controls, rolling, world.rules.settings().body_gravity);
            let (sin, cos) = Angle::from_radians(demand.angle * wheel.steering).sin_cos();
            let Some(ahead) = (right * sin - back * cos).along_plane(normal).normalized() else {
                continue;
            };
            let arm = arm - up * (arm.dot(up) * (1.0 - ROLL_SHARE));
            let (effort, grip) = (share * demand.acceleration * dt, spec.grip * impulse);
            // Tracks steer by running at different speeds, which the engine must not even out.
            let reach = demand.acceleration * dt;
            let speed = if spec.pivot_rate > 0.0 {
                rolling + max(min(demand.speed - rolling, 2.0 * reach), -2.0 * reach)
            } else {
                demand.speed
            };
            let goal = carried + ahead * speed + arm.cross(up) * demand.pivot;
            let directions = [ahead, ahead.cross(normal)];
            self.solver.add_tyre(body, Tyre { arm, directions, goal, effort, grip });
        }
    }

    /// The ground under a wheel, with the solid that it belongs to unless that is the level.
    fn feel(
        &mut self,
        world: &World<'_>,
        origin: Position,
        ray: &Sweep,
        neighbours: &[u32],
    ) -> Option<(Contact, Option<usize>)> {
        let level = self.clearings.cast_down(world.level.geometry(), origin, ray);
        let mut first = level.map(|contact| (contact, None));
        let bounds = Bounds::swept(origin + ray.start, Vec3::ZERO, ray.delta);
        for index in neighbours.iter().map(|&index| index as usize) {
            if self.roster.grid.boxes[index].meets(&bounds)
                && let Some(form) = self.roster.solids[index].form.form(world.rules, world.level)
                && let frame = self.roster.frame(index, origin)
                && let inward = frame.sweep_inward(ray)
                && form.may_meet(&inward)
                && let Some((contact, _)) = form.sweep(&inward, Layers::MOVEMENT)
                && first.is_none_or(|(first, _)| contact.fraction < first.fraction)
            {
                first = Some((frame.contact_outward(contact), Some(index)));
            }
        }
        // A ray that starts inside something says nothing about the ground.
        first.filter(|(hit, _)| {
            hit.fraction > 0.0 && hit.normal.dot(ray.delta) < -STEEPEST * ray.delta.length()
        })
    }
}
