//! Characters among the bodies: pushing, being pushed, and weighing on what they stand on.

use super::block::Block;
use super::brushing::{Brush, Measuring, Upright};
use super::contact::{LARGEST, Point};
use super::form::Form;
use super::grid::Bounds;
use super::roster::{Active, Solid, Status};
use super::solver::{GROUND, Rigid, Side, Solver};
use super::tolerance::{JOLT, MARGIN};
use super::{Bodies, Model, movers};
use crate::geometry::{Capsule, Clearance, Layers};
use crate::math::lanes::{Job, LANES, packed};
use crate::math::{Position, Vec3, max, min};
use crate::world::{EntityId, World};

/// Bodies are kept this far from a character, in metres: more than its own sweeps keep, so that
/// those do not also stop at a crate that it is pushing.
const CUSHION: f32 = 0.006;

/// A contact whose normal has more of an upward or downward part than this is underfoot or overhead.
const UPRIGHT: f32 = 0.7;

/// The share of its leverage with which a character turns a body no heavier than itself. People
/// push with two hands; one point would spin a crate away, and differently after every small error.
const LEVERAGE: f32 = 0.2;

/// A low body that comes faster than this, in metres a second, shoves a character's feet.
const SHOVING_SPEED: f32 = 0.5;

/// In a crush, a character that is this deep in a body, in metres, gets out of it by sweeps.
const SUNK: f32 = 0.025;

/// A character, as the bodies see it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pusher {
    pub id: EntityId,
    pub feet: Position,
    pub shape: Capsule,
    pub mass: f32,
    /// It walks onto a body that is lower than this, and pushes a taller one.
    pub step_height: f32,
    /// What it means to move at, on top of being carried.
    pub velocity: Vec3,
    pub support: Option<EntityId>,
    /// It has a wall behind it, and cannot give way.
    pub pinned: bool,
    pub outcome: Outcome,
}

/// What the bodies did to a character.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outcome {
    /// Horizontal changes to its velocity, and to its move in this tick.
    pub shove: Vec3,
    pub shift: Vec3,
    /// How far what it stands on took its feet.
    pub carry: Vec3,
    /// It is in a crush, where the solver also keeps characters apart.
    pub in_crush: bool,
    /// It is near a collider that the solver does not keep it out of.
    needs_sweep: bool,
    /// What it means to move at, with being carried.
    pace: Vec3,
    /// The box that it means to move through.
    pub(super) bounds: Bounds,
    /// Its place in the solver.
    rigid: Option<usize>,
}

impl Outcome {
    /// Whether its move, with the shift, already keeps it out of every collider.
    pub fn is_parted(&self) -> bool {
        self.in_crush && !self.needs_sweep && self.shift.length_squared() < JOLT * JOLT
    }
}

/// A contact with no friction. The first side is a character, and the normal is from it.
#[derive(Clone, Copy)]
pub(super) struct Press {
    pub pusher: usize,
    pub solid: usize,
    pub sides: [Side; 2],
    pub normal: Vec3,
    pub point: Point,
}

impl Pusher {
    /// Its place in the solver, if it met a body.
    pub(super) fn rigid(&self) -> Option<usize> {
        self.outcome.rigid
    }

    /// Its place in the solver, which it is given if it has none.
    pub(super) fn enter(&mut self, solver: &mut Solver) -> usize {
        let add = || solver.add(Rigid::particle(self.mass, self.outcome.pace.flat()));
        *self.outcome.rigid.get_or_insert_with(add)
    }

    #[inline]
    fn set_pace(&mut self, pace: Vec3, dt: f32) {
        let half = self.shape.half_extents() + Vec3::splat(MARGIN);
        self.outcome.pace = pace;
        self.outcome.bounds = Bounds::swept(self.feet + self.centre(), half, pace * dt);
    }

    /// From its feet.
    pub(super) fn centre(&self) -> Vec3 {
        Vec3::Y * self.shape.half_extents().y
    }
}

impl Bodies {
    pub(super) fn meet_characters(&mut self, world: &World<'_>, pushers: &mut [Pusher]) {
        self.list_brushes(pushers);
        let (brushes, mut found) =
            (std::mem::take(&mut self.brushes), std::mem::take(&mut self.clearances));
        let (uprights, blocks) = (&self.uprights, &self.roster.blocks);
        Measuring { uprights, blocks, brushes: &brushes, found: &mut found }.run_widest();

        for (place, brush) in brushes.iter().enumerate() {
            let (found, lane) = (&found[place / LANES], place % LANES);
            let is_measured = brush.block != Block::SPARES[0] && found.buried >> lane & 1 == 0;
            if is_measured && found.near >> lane & 1 == 0 {
                continue;
            }
            let (number, index) = (brush.pusher as usize, brush.solid as usize);
            let pusher = &mut pushers[number];
            match self.roster.solids[index].form.form(world.rules, world.level) {
                Some(Form::Model(model)) => {
                    let near = if is_measured {
                        Some(found.of(lane))
                    } else {
                        self.clearance(pusher, index, model)
                    };
                    if let Some(near) = near {
                        self.meet_character(world, (number, pusher), (index, model), near);
                    }
                }
                Some(form) if pusher.pinned => self.squeeze(pusher, index, form),
                _ => {}
            }
        }
        (self.brushes, self.clearances) = (brushes, found);
    }

    /// Lists, for one character after another, what it may meet that moves or could.
    fn list_brushes(&mut self, pushers: &mut [Pusher]) {
        let dt = self.solver.dt;
        self.uprights.clear();
        self.brushes.clear();
        for (pusher, number) in pushers.iter_mut().zip(0..) {
            let support = pusher.support.and_then(|id| self.roster.find(id));
            let carried = support.map_or(Vec3::ZERO, |index| self.velocity_at(index, pusher.feet));
            pusher.set_pace(pusher.velocity + carried, dt);
            self.uprights.push(Upright {
                feet: pusher.feet.lanes(),
                motion: packed(pusher.outcome.pace * dt, pusher.shape.radius),
                half_axis: pusher.shape.half_axis.y,
            });
            self.pairing.ask(number, pusher.outcome.bounds);
        }
        for &[pusher, index] in self.pairing.answer(&self.roster.grid) {
            let solid = &self.roster.solids[index as usize];
            if !solid.blocks {
                continue;
            }
            if !solid.is_loose() {
                pushers[pusher as usize].outcome.needs_sweep = true;
            }
            let block = match solid.status {
                Status::Fixed | Status::Distant => continue,
                Status::Asleep => None,
                Status::Active(active) => {
                    let Active { block, radius, .. } = self.roster.actives[active];
                    block.filter(|_| radius < LARGEST)
                }
            };
            self.brushes.push(Brush {
                pusher,
                solid: index,
                block: block.unwrap_or(Block::SPARES[0]),
            });
        }
    }

    /// How a character lies from a body that it may touch within the tick, in the frame of its feet.
    #[inline(never)]
    fn clearance(&self, pusher: &Pusher, index: usize, model: &Model) -> Option<Clearance> {
        let (velocity, frame) = (pusher.outcome.pace, self.roster.frame(index, pusher.feet));
        let swing = self.roster.active(index).map_or(0.0, |active| active.swing);
        let oncoming = self.velocity_at(index, self.roster.solids[index].pose.position);
        // Of two that move together, the one in front may stop dead within the tick.
        let shared = max(velocity.dot(oncoming), 0.0).sqrt();
        let range = MARGIN + swing + ((velocity - oncoming).length() + shared) * self.solver.dt;
        let (shape, centre) = (frame.capsule_inward(pusher.shape), frame.inward(pusher.centre()));
        let near = model.piece().quick_clearance(shape, centre, range)?;
        Some(Clearance {
            normal: frame.rotation * near.normal,
            point: frame.outward(near.point),
            ..near
        })
    }

    /// The velocity of the part of a solid that is at `point`.
    #[inline(always)]
    pub(super) fn velocity_at(&self, index: usize, point: Position) -> Vec3 {
        self.roster.active(index).map_or(Vec3::ZERO, |active| {
            self.solver.rigids[active.rigid]
                .velocity
                .at(point - active.start.position - active.centre)
        })
    }

    #[inline(always)]
    fn meet_character(
        &mut self,
        world: &World<'_>,
        (number, pusher): (usize, &mut Pusher),
        (index, model): (usize, &Model),
        near: Clearance,
    ) {
        let (dt, velocity) = (self.solver.dt, pusher.outcome.pace);
        let Clearance { gap, normal, point } = near;
        let (solid, active) = (&self.roster.solids[index], self.roster.active(index));
        let (origin, is_awake) = (solid.pose.position - pusher.feet, active.is_some());
        let (oncoming, top) = match active {
            Some(Active { rigid, centre, half, .. }) => (
                self.solver.rigids[*rigid].velocity.at(point - origin - *centre),
                origin.y + half.y,
            ),
            None => (Vec3::ZERO, origin.y + sleeping_height(model, solid)),
        };
        pusher.outcome.needs_sweep |= gap < -SUNK;

        let stands = pusher.support == Some(solid.id);
        let meeting = (number, index, origin);
        if stands || normal.y > UPRIGHT {
            pusher.outcome.needs_sweep = true;
            if pusher.velocity != Vec3::ZERO {
                self.roster.wake(world, index, &mut self.solver);
            }
            if stands && self.roster.active(index).is_some() {
                let rigid = pusher.enter(&mut self.solver);
                let fall = world.rules.settings().body_gravity * dt;
                self.solver.rigids[rigid].velocity.linear.y = oncoming.y - fall;
                self.press(meeting, rigid, Vec3::Y, Point { at: point, gap: 0.0 }, None);
            }
            return;
        }
        if normal.y < -UPRIGHT {
            // A character does not sink under a load, and one that walks away must not leave it hanging.
            self.roster.wake(world, index, &mut self.solver);
            pusher.outcome.needs_sweep = true;
            return self.press(
                meeting,
                GROUND,
                normal,
                Point { at: point, gap: gap - CUSHION },
                None,
            );
        }

        let stretch = 1.0 / normal.flat().length();
        let (normal, gap) = (normal.flat() * stretch, (gap - CUSHION) * stretch);
        let steps_over = top <= pusher.step_height && oncoming.dot(normal) < SHOVING_SPEED;
        let closing = (oncoming - velocity).dot(normal);
        let leans = near.normal.y < -0.1 && gap < MARGIN;
        if steps_over || !is_awake && gap >= closing * dt && !leans {
            pusher.outcome.needs_sweep = true;
            return;
        }
        self.roster.wake(world, index, &mut self.solver);
        if model.vehicle.is_some() && gap < closing * dt {
            self.ram_character(index, pusher.id, min(closing, oncoming.dot(normal)));
        }
        let leverage = min(LEVERAGE * max(model.mass / pusher.mass, 1.0), 1.0);
        let rigid = if pusher.pinned { GROUND } else { pusher.enter(&mut self.solver) };
        self.press(meeting, rigid, normal, Point { at: point, gap }, Some(leverage));
    }

    /// The normal is from the body toward the character, and `origin` is the body's from its feet.
    ///
    /// With a share of its leverage, it is level with the centre of mass, so that a pushed crate
    /// slides and does not trip.
    #[inline(always)]
    fn press(
        &mut self,
        (pusher, solid, origin): (usize, usize, Vec3),
        character: usize,
        normal: Vec3,
        mut point: Point,
        leverage: Option<f32>,
    ) {
        let body = self.roster.side(solid, origin);
        if let Some(leverage) = leverage {
            let at = body.centre + (point.at - body.centre).flat() * leverage;
            // The solver misses the rest of the spin, which would drive a corner into the character.
            let missed = self.solver.rigids[body.body].velocity.angular.cross(point.at - at);
            point = Point { at, gap: point.gap - max(missed.dot(normal), 0.0) * self.solver.dt };
        }
        let sides = [Side { body: character, centre: point.at }, body];
        self.presses.push(Press { pusher, solid, sides, normal: -normal, point });
    }

    fn squeeze(&mut self, pusher: &Pusher, index: usize, form: Form<'_>) {
        let Status::Active(active) = self.roster.solids[index].status else { return };
        let frame = self.roster.frame(index, pusher.feet);
        let (shape, centre) = (frame.capsule_inward(pusher.shape), frame.inward(pusher.centre()));
        if let Some(overlap) = form.overlap(shape, centre, Layers::MOVEMENT) {
            let mover = &mut self.roster.actives[active];
            let velocity = self.solver.rigids[mover.rigid].velocity.linear;
            mover.blocked |=
                movers::crushes(velocity, frame.rotation * overlap.normal, overlap.depth, 0.0);
        }
    }

    /// Tells each character what became of it, once the bodies are stored.
    pub(super) fn answer(&self, pushers: &mut [Pusher]) {
        for pusher in pushers {
            if pusher.outcome.in_crush && !self.jolted.is_empty() {
                let bounds = pusher.outcome.bounds;
                pusher.outcome.needs_sweep |= self.jolted.iter().any(|it| it.meets(&bounds));
            }
            let Pusher { feet, support, outcome, .. } = pusher;
            if let Some(rigid) = outcome.rigid {
                let before = outcome.pace;
                let Rigid { velocity, travel, .. } = &self.solver.rigids[rigid];
                outcome.shove = (velocity.linear - before).flat();
                outcome.shift = (travel.linear - before * self.solver.dt).flat();
            }
            if let Some(index) = support.and_then(|id| self.roster.find(id))
                && let Some(active) = self.roster.active(index)
            {
                let (now, arm) = (self.roster.solids[index].pose, *feet - active.start.position);
                outcome.carry = now.position - active.start.position;
                if now.rotation != active.start.rotation {
                    outcome.carry += now.rotation * active.rotation.undo(arm) - arm;
                }
            }
        }
    }
}

/// How far a body that is asleep reaches above its position.
fn sleeping_height(model: &Model, solid: &Solid) -> f32 {
    Form::Model(model).half_extents(&solid.pose.rotation.into()).y
}
