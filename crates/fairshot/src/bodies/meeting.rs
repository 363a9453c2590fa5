//! Finding the contacts of all that moves, which wakes what it touches.

use super::contact::{Approach, Patch, Placed};
use super::form::Form;
use super::frame::Frame;
use super::pushers::Press;
use super::roster::{Roster, Status};
use super::solver::{GROUND, Material, Side};
use super::tolerance::{MARGIN, SAME_SURFACE};
use super::{Bodies, Model, burial, movers};
use crate::geometry::Layers;
use crate::math::{Quat, Vec3, max, min};
use crate::world::World;

impl Bodies {
    /// A body that is woken joins the end of the list, so a whole pile wakes within the tick.
    pub(super) fn find_contacts(&mut self, world: &World<'_>) {
        for Press { sides, normal, point, .. } in self.presses.drain(..) {
            self.solver.touch(
                sides,
                &Patch::single(normal, Vec3::ZERO, point),
                Material::default(),
            );
        }
        let mut next = 0;
        while let Some(active) = self.roster.actives.get(next) {
            if active.in_crush {
                next += 1;
                continue;
            }
            let index = active.solid;
            let neighbours = self.neighbours_of(index);
            if let Some(model) = self.roster.model(world, index) {
                for &other in &neighbours {
                    self.meet_solid(world, next, model, other as usize);
                }
                let approach = self.gather_level(world, next, model);
                self.meet_level(world, next, model, &approach);
                self.roll(world, next, model, &neighbours);
            } else {
                neighbours
                    .iter()
                    .for_each(|&other| self.roster.wake(world, other as usize, &mut self.solver));
            }
            self.neighbours = neighbours;
            next += 1;
        }
    }

    /// The solids that one may meet, in the scratch list, which the caller puts back.
    pub(super) fn neighbours_of(&mut self, index: usize) -> Vec<u32> {
        let (Roster { solids, grid, .. }, mut neighbours) =
            (&self.roster, std::mem::take(&mut self.neighbours));
        grid.find(&grid.boxes[index], &mut neighbours);
        neighbours.retain(|&other| solids[index].meets(&solids[other as usize]));
        neighbours
    }

    /// A collider that is attached to something awake may move from under what rests on it.
    pub(super) fn wake_around_attachments(&mut self, world: &World<'_>) {
        let Self { roster, solver, neighbours, .. } = self;
        for index in 0..roster.solids.len() {
            let Some(parent) = roster.solids[index].parent else { continue };
            if roster.find(parent).is_none_or(|parent| roster.active(parent).is_some()) {
                roster.grid.find(&roster.grid.boxes[index], neighbours);
                neighbours.iter().for_each(|&other| roster.wake(world, other as usize, solver));
            }
        }
    }

    pub(super) fn meet_solid(
        &mut self,
        world: &World<'_>,
        active: usize,
        model: &Model,
        other: usize,
    ) {
        let (this, that) = (&self.roster.actives[active], self.roster.active(other));
        // Two bodies meet on the turn of the earlier.
        if matches!(self.roster.solids[other].status, Status::Active(turn) if turn < active)
            && that.is_some_and(|that| that.body.is_some())
        {
            return;
        }
        let Some(form) = self.roster.solids[other].form.form(world.rules, world.level) else {
            return;
        };
        let (material, seam) = match form {
            Form::Model(other) => {
                (mixed(model.material, other.material), min(model.seam(), other.seam()))
            }
            Form::Mover(_) => (model.material, model.seam()),
        };
        let [own, others] = [this.rigid, that.map_or(GROUND, |it| it.rigid)]
            .map(|rigid| self.solver.rigids[rigid].velocity.linear * world.rules.tick_seconds());
        // Of two that fall together, the lower may stop dead within the tick.
        let shared = max(own.dot(others), 0.0).sqrt();
        let margin = MARGIN + shared + this.swing + that.map_or(0.0, |that| that.swing);
        let approach = Approach { motion: own - others, margin, seam };
        let frame = self.roster.frame(other, this.start.position);
        let body = Placed {
            piece: model.piece(),
            frame: Frame { rotation: this.rotation, origin: Vec3::ZERO },
        };
        let this_swing = this.swing;
        let side = Side { body: this.rigid, centre: this.centre };
        // A vehicle may stand on this body by its wheels alone.
        if this.body.is_some_and(|body| body.rest == 0)
            && matches!(form, Form::Model(it) if it.vehicle.is_some())
        {
            self.roster.wake(world, other, &mut self.solver);
        }

        form.each_piece(Layers::MOVEMENT, |piece, offset, _| {
            let obstacle = Placed { piece, frame: frame.shifted(offset) };
            let Some(patch) = self.narrow.collide(&obstacle, &body, &approach) else { return };
            self.roster.wake(world, other, &mut self.solver);
            let contact =
                self.solver.touch([self.roster.side(other, frame.origin), side], &patch, material);
            match (form, self.roster.solids[other].status) {
                (Form::Mover(_), Status::Active(mover)) => {
                    let mover = &mut self.roster.actives[mover];
                    let velocity = self.solver.rigids[mover.rigid].velocity.linear;
                    mover.blocked |= movers::crushes(
                        velocity,
                        patch.normal,
                        -patch.least_gap(),
                        MARGIN + this_swing,
                    );
                }
                (Form::Model(_), Status::Fixed) if model.vehicle.is_some() => {
                    self.ram_collider(active, model, other, contact);
                }
                _ => {}
            }
        });
    }

    /// Lists the level that a body may meet.
    pub(super) fn gather_level(
        &mut self,
        world: &World<'_>,
        active: usize,
        model: &Model,
    ) -> Approach {
        let (this, geometry) = (&self.roster.actives[active], world.level.geometry());
        let dt = world.rules.tick_seconds();
        let motion = self.solver.rigids[this.rigid].velocity.linear * dt;
        let fall = world.rules.settings().body_gravity * dt * dt;
        let approach = Approach { motion, margin: MARGIN + this.swing + fall, seam: model.seam() };
        let half = this.half + Vec3::splat(approach.margin);
        let (low, high) = (motion.lowest(Vec3::ZERO) - half, motion.highest(Vec3::ZERO) + half);
        geometry.gather(this.start.position, low, high, Layers::MOVEMENT, &mut self.nearby);
        approach
    }

    /// Makes one contact of all the gathered primitives that form one surface.
    pub(super) fn meet_level(
        &mut self,
        world: &World<'_>,
        active: usize,
        model: &Model,
        approach: &Approach,
    ) {
        let (this, geometry) = (&self.roster.actives[active], world.level.geometry());
        let body = Placed {
            piece: model.piece(),
            frame: Frame { rotation: this.rotation, origin: Vec3::ZERO },
        };
        self.surfaces.clear();
        for (primitive, _) in self.nearby.primitives(geometry) {
            let (piece, origin) = primitive.piece(this.start.position);
            let turned = |rotation: Quat| Frame { rotation: rotation.into(), origin };
            let frame = primitive.rotation().map_or(Frame::at(origin), turned);
            let obstacle = Placed { piece, frame };
            let Some(patch) = self.narrow.collide(&obstacle, &body, approach) else { continue };
            match self
                .surfaces
                .iter_mut()
                .find(|known| known.normal.dot(patch.normal) > SAME_SURFACE)
            {
                Some(known) => known.merge(&patch),
                None => self.surfaces.push(patch),
            }
        }
        burial::dig_out(&mut self.surfaces, world.level, model, this.start.position, this.centre);
        let sides = [
            Side { body: GROUND, centre: Vec3::ZERO },
            Side { body: this.rigid, centre: this.centre },
        ];
        for patch in &self.surfaces {
            self.solver.touch(sides, patch, model.material);
        }
    }
}

fn mixed(first: Material, second: Material) -> Material {
    Material {
        friction: (first.friction * second.friction).sqrt(),
        restitution: max(first.restitution, second.restitution),
        rolling: max(first.rolling, second.rolling),
    }
}
