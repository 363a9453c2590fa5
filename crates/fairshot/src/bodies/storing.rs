//! Moving what was solved, and rounding it onto the state's grid.

use super::form::Form;
use super::grid::Bounds;
use super::roster::{Active, Roster, Solid, Status};
use super::tolerance::{FALL_DEPTH, JOLT, MAX_SPEED, MAX_TURN, STRAY_DISTANCE};
use super::{Bodies, Body, movers};
use crate::geometry::{Capsule, Layers, Sweep};
use crate::math::{Position, Quat, Vec3, max, min};
use crate::schema::{Fields, words_of};
use crate::world::{Transform, World};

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

    /// Each stage is a loop of its own. All begin or end with a root or a division, and in a short
    /// loop the processor works on the next bodies while it waits.
    pub(super) fn store(&mut self, world: &mut World<'_>) {
        (0..self.roster.actives.len()).for_each(|index| self.keep_out_of_walls(world, index));
        self.turned.clear();
        for Active { start, rigid, .. } in &self.roster.actives {
            self.turned.push(turned(start.rotation, self.solver.rigids[*rigid].travel.angular));
        }
        self.write_rows(world);
        self.note_surprises(world);
    }

    fn write_rows(&mut self, world: &mut World<'_>) {
        let (Roster { actives, solids, .. }, dt) = (&mut self.roster, self.solver.dt);
        for (active, &rotation) in actives.iter().zip(&self.turned) {
            let (solid, rigid) = (&mut solids[active.solid], &self.solver.rigids[active.rigid]);
            let Some(body) = active.body else {
                solid.pose.position = movers::arrive(world, solid.id, active.blocked);
                continue;
            };
            let centre = solid.model(world.rules).map_or(Vec3::ZERO, |model| model.centre);
            let Some((transform, words)) = parts(world, solid) else { continue };
            if body.rest == Body::ASLEEP {
                if !active.was_asleep {
                    Body { rest: Body::ASLEEP, ..Body::default() }.write(words);
                }
                continue;
            }
            debug_assert!(rigid.travel.linear.is_finite() && rigid.velocity.angular.is_finite());
            let velocity = rigid.velocity.linear.limited(MAX_SPEED);
            let angular_velocity = rigid.velocity.angular.limited(MAX_TURN / dt);
            Body { velocity, angular_velocity, ..body }.write(words);

            let swing =
                if centre == Vec3::ZERO { centre } else { active.centre - rotation * centre };
            solid.pose.position = active.start.position + (rigid.travel.linear + swing);
            let steps = rotation.steps();
            Transform::write_pose(solid.pose.position, steps, transform);
            // As it was rounded, for the characters to sweep against.
            solid.pose.rotation = Quat::from_steps(steps);
        }
    }

    /// Notes which bodies went further than was foreseen, or out of the world.
    fn note_surprises(&mut self, world: &World<'_>) {
        let (Roster { actives, solids, overshoot, .. }, bounds) =
            (&mut self.roster, world.level.bounds());
        self.jolted.clear();
        for active in actives.iter() {
            let (solid, travel) = (&solids[active.solid], self.solver.rigids[active.rigid].travel);
            let Some((model, body)) =
                solid.model(world.rules).zip(active.body.filter(|it| it.rest != Body::ASLEEP))
            else {
                continue;
            };
            let surprise = (travel.linear - body.velocity * self.solver.dt).length();
            *overshoot = max(*overshoot, surprise + travel.angular.length() * 2.0 * model.radius);
            if active.in_crush && surprise > JOLT {
                let half = Form::Model(model).half_extents(&solid.pose.rotation.into());
                self.jolted.push(Bounds::swept(solid.pose.position, half, Vec3::ZERO));
            }
            if has_left(bounds, solid.pose.position) {
                self.lost.push(solid.id);
            }
        }
    }
}

#[inline]
fn turned(rotation: Quat, by: Vec3) -> Quat {
    // The first terms of the tangent of half the angle.
    let half = by.limited(MAX_TURN) * 0.5;
    let turn = Quat { vector: half * (1.0 + half.length_squared() * (1.0 / 3.0)), scalar: 1.0 };
    (turn * rotation).normalized()
}

/// The words of a body's [`Transform`] and of its [`Body`].
#[inline]
fn parts<'a>(world: &'a mut World<'_>, solid: &Solid) -> Option<(&'a mut [i32], &'a mut [i32])> {
    let kind = solid.id.kind().index();
    let layout = &world.rules.kinds[kind].layout;
    let (transform, body) = (layout.offset::<Transform>()?, layout.offset::<Body>()?);
    let parts = [
        transform..transform + const { words_of::<Transform>() },
        body..body + const { words_of::<Body>() },
    ];
    world.state.tables[kind].row_mut(solid.row).get_disjoint_mut(parts).ok().map(Into::into)
}

#[inline]
fn has_left([low, high]: [Position; 2], position: Position) -> bool {
    let (under, over) = (low - position, position - high);
    let outside = under.highest(over).highest(Vec3::ZERO);
    under.y > FALL_DEPTH || outside.length_squared() > STRAY_DISTANCE * STRAY_DISTANCE
}
