//! Moving what was solved, and rounding it onto the state's grid.

use super::grid::Bounds;
use super::roster::{Active, Roster, Status};
use super::tolerance::{FALL_DEPTH, JOLT, MAX_SPEED, MAX_TURN, STRAY_DISTANCE};
use super::{Bodies, Body, movers};
use crate::geometry::{Capsule, Layers, Sweep};
use crate::math::lanes::natively;
use crate::math::{Position, Quat, Vec3, max, min};
use crate::schema::Fields;
use crate::world::{Pose, Transform, World};

impl Bodies {
    /// Cuts short a move that would take a body's middle into something immovable. Contacts miss
    /// that when it is struck within the tick, or glances off faster than it may spin.
    #[inline(never)]
    fn keep_out_of_walls(&mut self, world: &World<'_>, index: usize) {
        let active = &self.roster.actives[index];
        let (radius, delta) = (active.heart, self.solver.rigids[active.rigid].travel.linear);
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

    /// Each stage is a loop of its own. All begin or end with a root or a division, and in a short
    /// loop the processor works on the next bodies while it waits.
    pub(super) fn store(&mut self, world: &mut World<'_>) {
        natively(
            #[inline(always)]
            || {
                self.turn(world);
                self.write_rows(world);
            },
        );
    }

    #[inline(always)]
    fn turn(&mut self, world: &World<'_>) {
        self.turned.clear();
        for index in 0..self.roster.actives.len() {
            let Active { start, rigid, heart, .. } = self.roster.actives[index];
            let travel = &self.solver.rigids[rigid].travel;
            self.turned.push(turned(start.rotation, travel.angular));
            if travel.linear.length_squared() >= heart * heart {
                self.keep_out_of_walls(world, index);
            }
        }
    }

    #[inline(always)]
    fn write_rows(&mut self, world: &mut World<'_>) {
        let (Roster { actives, solids, overshoot, .. }, dt) = (&mut self.roster, self.solver.dt);
        let [low, high] = world.level.bounds();
        let level = Bounds::between(low, high);
        self.jolted.clear();
        for (active, &rotation) in actives.iter().zip(&self.turned) {
            let (solid, rigid) = (&mut solids[active.solid], &self.solver.rigids[active.rigid]);
            let Some(body) = active.body else {
                solid.pose.position = movers::arrive(world, solid.id, active.blocked);
                continue;
            };
            let row = world.state.tables[solid.id.kind().index()].row_mut(solid.row);
            let [transform_at, body_at] = solid.columns.map(usize::from);
            if body.rest == Body::ASLEEP {
                if !active.was_asleep {
                    Body { rest: Body::ASLEEP, ..Body::default() }.write(&mut row[body_at..]);
                }
                continue;
            }
            debug_assert!(rigid.travel.linear.is_finite() && rigid.velocity.angular.is_finite());
            let velocity = rigid.velocity.linear.limited(MAX_SPEED);
            let angular_velocity = rigid.velocity.angular.limited(MAX_TURN / dt);
            Body { velocity, angular_velocity, ..body }.write(&mut row[body_at..]);

            let mut travel = rigid.travel.linear;
            if active.centre != Vec3::ZERO
                && let Some(model) = solid.model(world.rules)
            {
                travel += active.centre - rotation * model.centre;
            }
            let (position, steps) = (active.start.position + travel, rotation.steps());
            Transform::write_pose(position, steps, &mut row[transform_at..]);
            // As it was rounded, for the characters to sweep against.
            solid.pose = Pose { position, rotation: Quat::from_steps(steps) };

            let surprise = (rigid.travel.linear - body.velocity * dt).length();
            *overshoot =
                max(*overshoot, surprise + rigid.travel.angular.length() * 2.0 * active.radius);
            if active.in_crush && surprise > JOLT {
                self.jolted.extend(solid.bounds(world));
            }
            if !level.meets(&Bounds::between(position, position)) && has_left([low, high], position)
            {
                self.lost.push(solid.id);
            }
        }
    }
}

#[inline(always)]
fn turned(rotation: Quat, by: Vec3) -> Quat {
    // The first terms of the tangent of half the angle.
    let half = by.limited(MAX_TURN) * 0.5;
    let turn = Quat { vector: half * (1.0 + half.length_squared() * (1.0 / 3.0)), scalar: 1.0 };
    (turn * rotation).normalized()
}

fn has_left([low, high]: [Position; 2], position: Position) -> bool {
    let (under, over) = (low - position, position - high);
    let outside = under.highest(over).highest(Vec3::ZERO);
    under.y > FALL_DEPTH || outside.length_squared() > STRAY_DISTANCE * STRAY_DISTANCE
}
