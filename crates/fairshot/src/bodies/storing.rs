//! Moving what was solved, and rounding it onto the state's grid.

use super::roster::{Active, Solid};
use super::solver::{Rigid, Twist};
use super::tolerance::{FALL_DEPTH, MARGIN, MAX_SPEED, MAX_TURN, ROLLING_DRAG, STRAY_DISTANCE};
use super::{Bodies, Body, Model, Shape, movers};
use crate::geometry::{Capsule, Layers};
use crate::math::{Position, Quat, Vec3, max};
use crate::schema::Fields;
use crate::world::{Pose, Transform, World};

impl Bodies {
    pub(super) fn store(&mut self, world: &mut World<'_>) {
        let dt = world.rules.tick_seconds();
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

            let surprise = (rigid.travel.linear - body.velocity * dt).length();
            let pose = moved(world, active, model, rigid, surprise);
            let rolls = matches!(model.shape(), Shape::Capsule { .. })
                && self.solver.is_supported(active.rigid);
            let kept = if rolls { 1.0 - ROLLING_DRAG * dt } else { 1.0 };
            let velocity = rigid.velocity.linear.limited(MAX_SPEED);
            let angular_velocity = rigid.velocity.angular.limited(MAX_TURN / dt) * kept;
            write(world, solid, Some(pose), &Body { velocity, angular_velocity, ..body });

            let swung = rigid.travel.angular.length() * 2.0 * model.radius;
            self.roster.overshoot = max(self.roster.overshoot, surprise + swung);
            if has_left(world, pose.position) {
                self.lost.push(solid.id);
            }
        }
    }
}

/// Where a body ends the tick. `surprise` is how far that is from where its contacts expected.
fn moved(world: &World<'_>, active: &Active, model: &Model, rigid: &Rigid, surprise: f32) -> Pose {
    let Twist { mut linear, angular } = rigid.travel;
    // Struck hard within the tick, it may reach a wall that it had no contact with.
    if surprise > max(0.5 * model.core, MARGIN) {
        let (core, centre) =
            (Capsule::sphere(0.5 * model.core), active.start.position + active.centre);
        linear *= world
            .level
            .sweep(core, centre, linear, Layers::MOVEMENT)
            .map_or(1.0, |hit| hit.fraction);
    }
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
