//! Moving what was solved, and rounding it onto the state's grid.

use super::form::Form;
use super::grid::Bounds;
use super::roster::{Active, Solid, Status};
use super::solver::Twist;
use super::tolerance::{FALL_DEPTH, JOLT, MAX_SPEED, MAX_TURN, STRAY_DISTANCE};
use super::{Bodies, Body, Model, movers};
use crate::geometry::{Capsule, Layers, Sweep};
use crate::math::{Position, Quat, Vec3, max, min};
use crate::schema::Fields;
use crate::world::{Pose, Transform, World};

impl Bodies {
    /// Cuts short a move that would take a body's middle into something immovable. Contacts miss
    /// that when it is struck within the tick, or glances off faster than it may spin.
    fn keep_out_of_walls(&mut self, world: &World<'_>, index: usize) {
        let active = &self.roster.actives[index];
        let Some(model) = self.roster.model(world, active.solid) else { return };
        let (radius, delta) = (0.5 * model.core, self.solver.rigids[active.rigid].travel.linear);
        if delta.length_squared() < radius * radius {
            return;
        }
        let (origin, solid) = (active.start.position, &self.roster.solids[active.solid]);
        let sweep = Sweep { shape: Capsule::sphere(radius), start: active.centre, delta };
        let level = world.level.geometry().sweep(origin, &sweep, Layers::MOVEMENT);
        let mut free = level.map_or(1.0, |(contact, _)| contact.fraction);

        let bounds = Bounds::swept(origin + active.centre, Vec3::splat(radius), delta);
        self.roster.grid.find(&bounds, &mut self.neighbours);
        for other in self.neighbours.iter().map(|&other| other as usize) {
            let wall = &self.roster.solids[other];
            if wall.status == Status::Fixed
                && solid.meets(wall)
                && let Some(form) = wall.form.form(world.rules, world.level)
                && let Some((contact, _)) = form
                    .sweep(&self.roster.frame(other, origin).sweep_inward(&sweep), Layers::MOVEMENT)
            {
                free = min(free, contact.fraction);
            }
        }
        self.solver.rigids[active.rigid].travel.linear = delta * free;
    }

    pub(super) fn store(&mut self, world: &mut World<'_>) {
        let dt = world.rules.tick_seconds();
        self.jolted.clear();
        (0..self.roster.actives.len()).for_each(|index| self.keep_out_of_walls(world, index));
        for index in 0..self.roster.actives.len() {
            let active = &self.roster.actives[index];
            let (model, rigid) =
                (self.roster.model(world, active.solid), &self.solver.rigids[active.rigid]);
            let solid = &mut self.roster.solids[active.solid];
            let Some((model, body)) = model.zip(active.body) else {
                solid.pose.position = movers::arrive(world, solid.id, active.blocked);
                continue;
            };
            if body.rest == Body::ASLEEP {
                if !active.was_asleep {
                    write(world, solid, None, &Body { rest: Body::ASLEEP, ..Body::default() });
                }
                continue;
            }

            debug_assert!(rigid.travel.linear.is_finite() && rigid.velocity.angular.is_finite());
            let surprise = (rigid.travel.linear - body.velocity * dt).length();
            let pose = moved(active, model, rigid.travel);
            let velocity = rigid.velocity.linear.limited(MAX_SPEED);
            let angular_velocity = rigid.velocity.angular.limited(MAX_TURN / dt);
            write(world, solid, Some(pose), &Body { velocity, angular_velocity, ..body });

            let swung = rigid.travel.angular.length() * 2.0 * model.radius;
            self.roster.overshoot = max(self.roster.overshoot, surprise + swung);
            if active.in_crush && surprise > JOLT {
                let half = Form::Model(model).half_extents(&pose.rotation.into());
                self.jolted.push(Bounds::swept(pose.position, half, Vec3::ZERO));
            }
            if has_left(world, pose.position) {
                self.lost.push(solid.id);
            }
        }
    }
}

/// Where a body ends the tick.
fn moved(active: &Active, model: &Model, Twist { linear, angular }: Twist) -> Pose {
    // The first terms of the tangent of half the angle.
    let half = angular.limited(MAX_TURN) * 0.5;
    let turn = Quat { vector: half * (1.0 + half.length_squared() / 3.0), scalar: 1.0 };
    let rotation = (turn * active.start.rotation).normalized();
    Pose {
        position: active.start.position + (linear + active.centre - rotation * model.centre),
        rotation,
    }
}

/// Writes a body's row, and reads the rounded pose back for the characters to sweep against.
fn write(world: &mut World<'_>, solid: &mut Solid, pose: Option<Pose>, body: &Body) {
    let kind = solid.id.kind().index();
    let layout = &world.rules.kinds[kind].layout;
    let (Some(transform), Some(part)) = (layout.offset::<Transform>(), layout.offset::<Body>())
    else {
        return;
    };
    let row = world.state.tables[kind].row_mut(solid.row);
    body.write(&mut row[part..]);
    if let Some(Pose { position, rotation }) = pose {
        let words = &mut row[transform..];
        Transform { position, rotation, ..Transform::read(words) }.write(words);
        solid.pose = Pose { position, rotation: Transform::read(words).rotation };
    }
}

fn has_left(world: &World<'_>, position: Position) -> bool {
    let [low, high] = world.level.bounds();
    let (under, over) = (low - position, position - high);
    let outside = under.highest(over).highest(Vec3::ZERO);
    under.y > FALL_DEPTH || outside.length_squared() > STRAY_DISTANCE * STRAY_DISTANCE
}
