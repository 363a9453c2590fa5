//! What holds for a whole group of bodies that touch: it gains no energy, characters launch no part
//! of it, and it falls asleep at once, so that none sleeps on a support that still moves.

use super::groups::Groups;
use super::solver::{GROUND, Rigid, Twist};
use super::tolerance::{MAX_SHOVE_SPEED, RESTLESS_SPEED, SLEEP_DELAY, STILL_SPEED};
use super::{Bodies, Body, Pusher};
use crate::math::max;
use crate::world::World;

#[derive(Clone, Copy, Default)]
struct Island {
    /// Twice its kinetic energy before the solve, and after, unless it is driven.
    energies: [f32; 2],
    /// The square of its highest speed before the solve.
    fastest: f32,
    /// An engine or a mover does work on it.
    driven: bool,
    has_character: bool,
    restless: bool,
}

/// Groups of the solver's bodies that are joined by contacts.
#[derive(Default)]
pub(super) struct Islands {
    /// An island's index is that of its first body.
    groups: Groups,
    islands: Vec<Island>,
}

impl Islands {
    /// Whether a body touches a character, or others that do.
    #[inline]
    pub fn is_pushed(&self, body: usize) -> bool {
        self.islands[self.groups.leader(body)].has_character
    }

    #[inline]
    fn of(&mut self, body: usize) -> &mut Island {
        &mut self.islands[self.groups.leader(body)]
    }
}

impl Bodies {
    /// Finds the islands, and notes how they move before the solve.
    pub(super) fn find_islands(&mut self, pushers: &[Pusher]) {
        let Self { solver, islands, crush, .. } = self;
        islands.groups.reset(solver.rigids.len());
        islands.islands.clear();
        islands.islands.resize(solver.rigids.len(), Island::default());
        crush.links.iter().for_each(|&bodies| islands.groups.enrol(bodies));
        let is_loose = |body: usize| solver.rigids[body].is_movable();
        solver
            .contacts
            .iter()
            .filter(|it| is_loose(it.bodies[0]))
            .for_each(|it| islands.groups.join(it.bodies));
        islands.groups.settle();

        let on_movers =
            solver.contacts.iter().filter(|it| it.bodies[0] != GROUND && !is_loose(it.bodies[0]));
        for body in on_movers.map(|it| it.bodies[1]).chain(solver.tyres.iter().map(|it| it.body)) {
            islands.of(body).driven = true;
        }
        for body in pushers.iter().filter_map(Pusher::rigid) {
            islands.of(body).has_character = true;
        }
        for (body, rigid) in solver.rigids.iter().enumerate() {
            let island = islands.of(body);
            island.fastest = max(island.fastest, rigid.velocity.linear.length_squared());
            if !island.driven {
                island.energies[0] += rigid.doubled_energy();
            }
        }
    }

    /// Takes back the energy that a solve cut short has added, and the speed of a body that
    /// characters have squeezed out like a pip.
    pub(super) fn restrain(&mut self) {
        let Self { solver, islands, .. } = self;
        for (body, rigid) in solver.rigids.iter().enumerate() {
            let island = islands.of(body);
            if !island.driven {
                island.energies[1] += rigid.doubled_energy();
            }
        }
        for (body, rigid) in solver.rigids.iter_mut().enumerate() {
            let Island { energies: [before, after], fastest, has_character, .. } =
                *islands.of(body);
            let Rigid { velocity: Twist { linear, angular }, .. } = rigid;
            if after > before {
                let kept = (before / after).sqrt();
                (*linear, *angular) = (*linear * kept, *angular * kept);
            }
            if has_character && linear.length_squared() > MAX_SHOVE_SPEED * MAX_SHOVE_SPEED {
                *linear = linear.limited(max(fastest.sqrt(), MAX_SHOVE_SPEED));
            }
        }
    }

    /// Updates the rest of every active body.
    pub(super) fn count_stillness(&mut self, world: &World<'_>) {
        let Self { roster, solver, islands, .. } = self;
        let (delay, dt) = (world.rules.ticks(SLEEP_DELAY) as u8, world.rules.tick_seconds());
        for active in &mut roster.actives {
            let Some(body) = &mut active.body else { continue };
            let travel = solver.rigids[active.rigid].travel;
            let squared = max(
                travel.linear.length_squared(),
                travel.angular.length_squared() * (active.radius * active.radius),
            );
            let reaches = |speed: f32| squared >= (speed * dt) * (speed * dt);
            body.rest = if reaches(RESTLESS_SPEED) || !world.rules.settings().body_sleep {
                0
            } else if reaches(STILL_SPEED) {
                body.rest.min(2 * delay).saturating_sub(2)
            } else {
                body.rest.saturating_add(1).min(2 * delay)
            };
            // One that has begun to move keeps its pile awake, however long it was still.
            islands.of(active.rigid).restless |= body.rest < delay || reaches(STILL_SPEED);
        }
        for active in roster.actives.iter_mut().filter(|it| !islands.of(it.rigid).restless) {
            active.body.iter_mut().for_each(|body| body.rest = Body::ASLEEP);
        }
    }
}
