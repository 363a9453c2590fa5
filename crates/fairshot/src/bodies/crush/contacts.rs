//! Finding the contacts of a crush. Slow boxes take the quick way, and all else the exact one.

use super::Crush;
use super::footings::Footing;
use super::shoves::Shove;
use crate::bodies::frame::Matrix;
use crate::bodies::pushers::{Press, Pusher};
use crate::bodies::roster::{Active, Status};
use crate::bodies::solver::GROUND;
use crate::bodies::tolerance::{CRUSH_MARGIN, MARGIN, SLOW_SHARE};
use crate::bodies::{Bodies, Model};
use crate::math::lanes::{each, packed};
use crate::math::{Vec3, min};
use crate::world::World;

/// Stands for a solid that is not a slow box in a crush.
const NO_BLOCK: u32 = u32::MAX;

impl Bodies {
    /// Wakes the bodies of every crush and finds their contacts. It takes its own `presses`.
    pub(in crate::bodies) fn meet_crushes(&mut self, world: &World<'_>, pushers: &mut [Pusher]) {
        let mut crush = std::mem::take(&mut self.crush);
        if crush.members.find(&self.roster, pushers, &self.presses) {
            self.enlist_bodies(world, &mut crush);
            self.meet_bodies(world, &mut crush);
            self.meet_pushers(pushers, &mut crush);
            (crush.contacts, crush.tyres) = (self.solver.contacts.len(), self.solver.tyres.len());
        }
        self.crush = crush;
    }

    fn enlist_bodies(&mut self, world: &World<'_>, crush: &mut Crush) {
        let Self { roster, solver, .. } = self;
        crush.block_of.clear();
        crush.block_of.resize(roster.solids.len(), NO_BLOCK);
        for solid in crush.members.bodies() {
            roster.wake(world, solid, solver);
            let (Status::Active(active), Some(model)) =
                (roster.solids[solid].status, roster.model(world, solid))
            else {
                continue;
            };
            let active = &mut roster.actives[active];
            active.in_crush = true;
            let motion = solver.rigids[active.rigid].velocity.linear.length() * solver.dt;
            let is_slow = model.material.restitution == 0.0
                && motion + active.swing < SLOW_SHARE * model.core;
            crush.block_of[solid] = active.block.filter(|_| is_slow).unwrap_or(NO_BLOCK);
        }
    }

    fn meet_bodies(&mut self, world: &World<'_>, crush: &mut Crush) {
        let (block_of, pairs) = (&crush.block_of[..], &mut crush.pairs);
        for pair in crush.members.neighbours() {
            let [solid, other] = pair.map(|index| index as usize);
            let blocks = [block_of[solid], block_of[other]];
            if blocks[0].max(blocks[1]) != NO_BLOCK {
                pairs.push(blocks);
            } else if crush.members.crush_of(solid).is_some()
                && let Status::Active(active) = self.roster.solids[solid].status
                && let Some(model) = self.roster.model(world, solid)
            {
                self.meet_solid(world, active, model, other);
            }
        }
        for solid in crush.members.bodies() {
            let (Status::Active(active), Some(model)) =
                (self.roster.solids[solid].status, self.roster.model(world, solid))
            else {
                continue;
            };
            let leader = crush.members.crush_of(solid).and_then(|it| self.roster.active(it));
            crush.links.extend(leader.map(|it| [it.rigid, self.roster.actives[active].rigid]));

            let block = crush.block_of[solid];
            if block == NO_BLOCK {
                let approach = self.gather_level(world, active, model);
                self.meet_level(world, active, model, &approach);
            } else if let Some(height) = self.stand(world, active, model) {
                crush.footings.push(Footing { block, height });
            }
            if model.vehicle.is_some() {
                let neighbours = self.neighbours_of(solid);
                self.roll(world, active, model, &neighbours);
                self.neighbours = neighbours;
            }
        }
    }

    /// The height of a slow box's middle above a level floor, if that is all of the level that it may
    /// meet. Otherwise it gets the exact contacts.
    fn stand(&mut self, world: &World<'_>, active: usize, model: &Model) -> Option<f32> {
        let (this, dt) = (&self.roster.actives[active], self.solver.dt);
        let motion = self.solver.rigids[this.rigid].velocity.linear * dt;
        let margin = MARGIN + this.swing + world.rules.settings().body_gravity * dt * dt;
        let half = this.half;
        let reach = half + motion.abs() + Vec3::splat(margin);
        if let Some(floor) =
            self.clearings.floor(world.level.geometry(), this.start.position, reach)
            && let floor = floor as f32
            && floor < 0.5 * model.core - half.y
        {
            return (floor >= min(motion.y, 0.0) - half.y - margin).then_some(-floor);
        }

        let approach = self.gather_level(world, active, model);
        if self.nearby.is_empty() {
            return None;
        }
        let floor = self
            .floor_under(world, active, model)
            .filter(|floor| *floor < 0.5 * model.core - half.y);
        if floor.is_none() {
            self.meet_level(world, active, model, &approach);
        }
        floor.map(|floor| -floor)
    }

    /// The height of the floor from a box's middle, if all that was gathered is one level floor under it.
    fn floor_under(&self, world: &World<'_>, active: usize, model: &Model) -> Option<f32> {
        let Active { start, rotation: Matrix(axes), .. } = self.roster.actives[active];
        let arms = each!(axis in 3 => axes[axis] * model.half_extents[axis]);
        let lean = |axis: usize| axes[axis].y.abs();
        let steepest = if lean(0) > lean(1) { 0 } else { 1 };
        let steepest = if lean(steepest) > lean(2) { steepest } else { 2 };
        let middle = if arms[steepest].y > 0.0 { -arms[steepest] } else { arms[steepest] };
        let (u, v) = (arms[(steepest + 1) % 3], arms[(steepest + 2) % 3]);
        let corners = [middle + u + v, middle - u + v, middle - u - v, middle + u - v];
        self.nearby.floor_under(world.level.geometry(), start.position, &corners)
    }

    fn meet_pushers(&mut self, pushers: &mut [Pusher], crush: &mut Crush) {
        let Self { roster, solver, presses, .. } = self;
        let members = &crush.members;
        presses.retain(
            #[inline(always)]
            |&Press { solid, sides: [character, body], normal, point, .. }| {
                let is_crushed = members.crush_of(solid).is_some();
                if is_crushed {
                    let (bodies, turn) = (
                        [character.body, body.body].map(|it| it as u32),
                        (point.at - body.centre).cross(normal),
                    );
                    let (normal, turn) = (packed(normal, point.gap), packed(turn, 0.0));
                    crush.shoves.push(Shove { bodies, normal, turn, is_with_body: true });
                }
                !is_crushed
            },
        );
        for (index, pusher) in pushers.iter_mut().enumerate() {
            if let Some(leader) = members.crush_of(roster.solids.len() + index) {
                pusher.outcome.in_crush = true;
                let rigid = pusher.enter(solver);
                crush.links.extend(roster.active(leader).map(|it| [it.rigid, rigid]));
            }
        }
        for pair in &members.pairs {
            let [one, other] = pair.map(|index| &pushers[index as usize]);
            if one.outcome.in_crush {
                crush.shoves.extend(if other.pinned {
                    jostle(other, one)
                } else {
                    jostle(one, other)
                });
            }
        }
    }
}

/// The contact of two characters, as upright cylinders. A pinned one does not give way.
#[inline]
fn jostle(first: &Pusher, second: &Pusher) -> Option<Shove> {
    let offset = second.feet - first.feet;
    let distance = offset.flat().length();
    let meets = offset.y < first.shape.height() && -offset.y < second.shape.height();
    let normal = if distance > 0.0 { offset.flat() * (1.0 / distance) } else { Vec3::X };
    let gap = distance - first.shape.radius - second.shape.radius;
    let behind = if first.pinned && !second.pinned { GROUND } else { first.rigid()? };
    let bodies = [behind as u32, second.rigid()? as u32];
    (meets && gap < CRUSH_MARGIN).then_some(Shove {
        bodies,
        normal: packed(normal, gap),
        ..Shove::NONE
    })
}
