//! The solid entities of one tick. All are listed, and only those that move are unpacked.

use super::block::Block;
use super::form::{Form, FormId};
use super::frame::{Frame, Matrix};
use super::grid::{Bounds, Grid};
use super::solver::{GROUND, Mobility, Rigid, Side, Solver, Twist};
use super::tolerance::{MARGIN, MAX_SPEED, MAX_TURN};
use super::{Body, Collider, Model, Shape, Vehicle, movers};
use crate::geometry::Layers;
use crate::math::lanes::natively;
use crate::math::{Position, Vec3};
use crate::schema::Fields;
use crate::world::{Entity, EntityId, Pose, Rules, Transform, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Status {
    Fixed,
    /// A body that this client does not predict. It stays as it is.
    Distant,
    Asleep,
    /// With its index among the actives.
    Active(usize),
}

pub(super) struct Solid {
    pub id: EntityId,
    /// Its index in its kind's table.
    pub row: usize,
    /// Where its [`Transform`] starts in its row, and its [`Body`] if it has one.
    pub columns: [u8; 2],
    pub form: FormId,
    /// At the start of the tick until it has been stored, and then at the end.
    pub pose: Pose,
    pub parent: Option<EntityId>,
    pub status: Status,
    /// Whether it stops characters and bodies.
    pub blocks: bool,
}

impl Solid {
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        other.id != self.id && self.blocks && other.blocks && other.parent != Some(self.id)
    }

    #[inline]
    pub fn model<'a>(&self, rules: &'a Rules) -> Option<&'a Model> {
        match self.form {
            FormId::Model(id) => rules.model(id),
            FormId::Mover(_) => None,
        }
    }

    /// The box that holds it where it now is.
    pub fn bounds(&self, world: &World<'_>) -> Option<Bounds> {
        let half =
            self.form.form(world.rules, world.level)?.half_extents(&self.pose.rotation.into());
        Some(Bounds::swept(self.pose.position, half, Vec3::ZERO))
    }

    /// Whether it is a body that gives way.
    #[inline]
    pub fn is_loose(&self) -> bool {
        matches!((self.form, self.status), (FormId::Model(_), Status::Active(_) | Status::Asleep))
    }
}

/// A body that is awake, or a mover that is moving.
pub(super) struct Active {
    pub solid: usize,
    pub rigid: usize,
    pub start: Pose,
    pub rotation: Matrix,
    /// From its position to its centre of mass.
    pub centre: Vec3,
    /// How far turning can move its surface in the tick.
    pub swing: f32,
    /// Of the ball that holds it, and of the box along the world's axes.
    pub radius: f32,
    pub half: Vec3,
    /// The radius of a ball deep inside it, which nothing immovable may enter. A mover's is endless,
    /// since no move of one is cut short.
    pub heart: f32,
    /// Its index among the blocks, if it is a box.
    pub block: Option<u32>,
    /// As it was at the start of the tick, apart from its rest. `None` for a mover.
    pub body: Option<Body>,
    pub was_asleep: bool,
    /// For a mover, that something could not get out of its way.
    pub blocked: bool,
    pub in_crush: bool,
}

#[derive(Default)]
pub(super) struct Roster {
    /// In order of id, as are the grid's boxes.
    pub solids: Vec<Solid>,
    /// Those that start awake in order of id, and then those that they wake.
    pub actives: Vec<Active>,
    /// The spares, and then the actives that are boxes.
    pub blocks: Vec<Block>,
    pub grid: Grid,
    /// The furthest that anything moved beyond what its box in the grid allowed for.
    pub overshoot: f32,
}

impl Roster {
    pub fn survey(&mut self, world: &World<'_>, solver: &mut Solver) {
        natively(
            #[inline(always)]
            || self.list_all(world, solver),
        );
        self.grid.build();
    }

    #[inline(always)]
    fn list_all(&mut self, world: &World<'_>, solver: &mut Solver) {
        self.solids.clear();
        self.actives.clear();
        self.blocks.clear();
        self.blocks.extend(Block::spares());
        self.grid.boxes.clear();
        self.overshoot = 0.0;
        let scope = world.scope();
        for (kind, spec) in world.rules.kinds() {
            let layout = &spec.layout;
            let (Some(_), Some(transform)) =
                (layout.offset::<Collider>(), layout.offset::<Transform>())
            else {
                continue;
            };
            let (body, vehicle) = (layout.offset::<Body>(), layout.offset::<Vehicle>());
            // Poses are read in a loop of their own, so that nothing waits for their roots.
            let first = self.solids.len();
            for (row, entity) in world.of_kind(kind).enumerate() {
                self.list(world, entity, row, [transform, body.unwrap_or(0)]);
            }
            self.grid.boxes.resize(self.solids.len(), Bounds::default());
            for index in first..self.solids.len() {
                let Solid { row, form, parent, pose, .. } = self.solids[index];
                let Some(form) = form.form(world.rules, world.level) else { continue };
                let entity = world.entity_at(kind, row);
                let body = body.map(|at| Body::read(&entity.row[at..]));
                match (form, body.filter(|body| !body.fixed && parent.is_none())) {
                    (Form::Mover(_), _) => self.start_mover(world, index, form, solver),
                    (Form::Model(model), Some(body)) => {
                        let driven =
                            vehicle.is_some_and(|at| !Vehicle::read(&entity.row[at..]).is_idle());
                        if !scope.holds(entity, pose.position, body.velocity) {
                            self.solids[index].status = Status::Distant;
                        } else if body.is_asleep() && !driven && world.rules.settings().body_sleep {
                            self.solids[index].status = Status::Asleep;
                        } else {
                            let rest =
                                if body.rest == Body::ASLEEP || driven { 0 } else { body.rest };
                            self.activate(world, index, model, Body { rest, ..body }, solver);
                        }
                    }
                    _ => {}
                }
                if self.active(index).is_none() {
                    self.grid.boxes[index] = resting_bounds(form, &self.solids[index].pose);
                }
            }
        }
    }

    /// Lists an entity as fixed, if it is solid. Its box is still to be worked out.
    #[inline(always)]
    fn list(&mut self, world: &World<'_>, entity: Entity<'_>, row: usize, columns: [usize; 2]) {
        let Some(form) = FormId::of(entity) else { return };
        let blocks = match form.form(world.rules, world.level) {
            Some(Form::Model(model)) => model.surface.layers.intersects(Layers::MOVEMENT),
            Some(Form::Mover(_)) => true,
            None => return,
        };
        let transform = Transform::read(&entity.row[columns[0]..]);
        let columns = columns.map(|column| column as u8);
        let pose = Pose::resolve(transform, |parent| world.get(parent));
        let (parent, status) = (transform.parent, Status::Fixed);
        self.solids.push(Solid {
            id: entity.id(),
            row,
            columns,
            form,
            pose,
            parent,
            status,
            blocks,
        });
    }

    /// Wakes a body if it sleeps. Unless something moves it, it goes back to sleep unchanged.
    #[inline]
    pub fn wake(&mut self, world: &World<'_>, index: usize, solver: &mut Solver) {
        if self.solids[index].status == Status::Asleep {
            self.rouse(world, index, solver);
        }
    }

    #[inline(never)]
    fn rouse(&mut self, world: &World<'_>, index: usize, solver: &mut Solver) {
        if let Some(model) = self.model(world, index) {
            self.activate(
                world,
                index,
                model,
                Body { rest: Body::ASLEEP, ..Body::default() },
                solver,
            );
        }
    }

    #[inline(always)]
    fn activate(
        &mut self,
        world: &World<'_>,
        index: usize,
        model: &Model,
        body: Body,
        solver: &mut Solver,
    ) {
        let (start, dt) = (self.solids[index].pose, world.rules.tick_seconds());
        let rotation = Matrix::from(start.rotation);
        let velocity = Twist {
            linear: body.velocity.limited(MAX_SPEED),
            angular: body.angular_velocity.limited(MAX_TURN / dt),
        };
        let [inertia, angular] = model.inertias(&rotation);
        let mobility = Mobility { linear: 1.0 / model.mass, angular };
        let rigid = solver.add(Rigid { velocity, travel: Twist::default(), mobility, inertia });

        let round = if matches!(model.shape(), Shape::Capsule { .. }) { model.core } else { 0.0 };
        let swing = velocity.angular.length() * dt * (model.radius + model.centre.length() - round);
        let half = Form::Model(model).half_extents(&rotation);
        let reach = half + Vec3::splat(MARGIN + swing + model.wheel_reach());
        self.grid.boxes[index] = Bounds::swept(start.position, reach, velocity.linear * dt);
        let block = matches!(model.shape(), Shape::Cuboid { .. }).then(|| {
            let block = Block::new(start.position, &rotation, model.half_extents);
            self.blocks.push(block.moving(
                rigid,
                velocity.linear * dt,
                swing,
                model.material.friction,
            ));
            self.blocks.len() as u32 - 1
        });
        self.enlist(Active {
            solid: index,
            rigid,
            start,
            rotation,
            centre: rotation * model.centre,
            swing,
            radius: model.radius,
            half,
            heart: 0.5 * model.core,
            block,
            body: Some(body),
            was_asleep: body.rest == Body::ASLEEP,
            blocked: false,
            in_crush: false,
        });
    }

    fn start_mover(
        &mut self,
        world: &World<'_>,
        index: usize,
        form: Form<'_>,
        solver: &mut Solver,
    ) {
        let Solid { id, pose: start, .. } = self.solids[index];
        let Some(motion) = movers::goal(world, id).map(|goal| goal - start.position) else {
            return;
        };
        if motion == Vec3::ZERO {
            return;
        }
        let rotation = Matrix::from(start.rotation);
        let half = form.half_extents(&rotation);
        self.grid.boxes[index] = Bounds::swept(start.position, half + Vec3::splat(MARGIN), motion);
        self.enlist(Active {
            solid: index,
            rigid: solver.add(Rigid::immovable(motion / world.rules.tick_seconds())),
            start,
            rotation,
            centre: Vec3::ZERO,
            swing: 0.0,
            radius: form.radius(),
            half,
            heart: f32::INFINITY,
            block: None,
            body: None,
            was_asleep: false,
            blocked: false,
            in_crush: false,
        });
    }

    #[inline(always)]
    fn enlist(&mut self, active: Active) {
        self.solids[active.solid].status = Status::Active(self.actives.len());
        self.actives.push(active);
    }

    #[inline]
    pub fn model<'a>(&self, world: &World<'a>, index: usize) -> Option<&'a Model> {
        self.solids[index].model(world.rules)
    }

    #[inline]
    pub fn active(&self, index: usize) -> Option<&Active> {
        match self.solids[index].status {
            Status::Active(active) => self.actives.get(active),
            _ => None,
        }
    }

    /// Where a solid is at the start of the tick, as seen from `origin`.
    #[inline]
    pub fn frame(&self, index: usize, origin: Position) -> Frame {
        let pose = &self.solids[index].pose;
        let rotation = self.active(index).map_or_else(|| pose.rotation.into(), |it| it.rotation);
        Frame { rotation, origin: pose.position - origin }
    }

    /// A solid that is at `origin`, as one side of a contact. It is part of the ground unless it is active.
    #[inline]
    pub fn side(&self, index: usize, origin: Vec3) -> Side {
        let (body, centre) =
            self.active(index).map_or((GROUND, Vec3::ZERO), |it| (it.rigid, it.centre));
        Side { body, centre: origin + centre }
    }

    pub fn find(&self, id: EntityId) -> Option<usize> {
        self.solids.binary_search_by_key(&id, |solid| solid.id).ok()
    }
}

#[inline]
fn resting_bounds(form: Form<'_>, pose: &Pose) -> Bounds {
    let below = if let Form::Model(model) = form { model.wheel_reach() } else { 0.0 };
    let half = form.half_extents(&pose.rotation.into()) + Vec3::splat(MARGIN + below);
    Bounds::swept(pose.position, half, Vec3::ZERO)
}
