//! Bodies that touch fall asleep together, so that none sleeps on a support that still moves.

use super::tolerance::{SLEEP_DELAY, STILL_SPEED};
use super::{Bodies, Body};
use crate::world::World;

/// Groups of the solver's bodies that are joined by contacts.
#[derive(Default)]
pub(super) struct Islands {
    leaders: Vec<usize>,
    restless: Vec<bool>,
}

impl Islands {
    fn reset(&mut self, count: usize) {
        self.leaders.clear();
        self.leaders.extend(0..count);
        self.restless.clear();
        self.restless.resize(count, false);
    }

    fn leader(&mut self, mut body: usize) -> usize {
        while self.leaders[body] != body {
            self.leaders[body] = self.leaders[self.leaders[body]];
            body = self.leaders[body];
        }
        body
    }

    fn join(&mut self, [first, second]: [usize; 2]) {
        let (first, second) = (self.leader(first), self.leader(second));
        self.leaders[first.max(second)] = first.min(second);
    }
}

impl Bodies {
    /// Updates the rest of every active body.
    pub(super) fn count_stillness(&mut self, world: &World<'_>) {
        let Self { roster, solver, islands, .. } = self;
        let (delay, dt) = (world.rules.ticks(SLEEP_DELAY) as u8, world.rules.tick_seconds());
        islands.reset(solver.rigids.len());
        for contact in solver.contacts.iter().filter(|it| solver.rigids[it.bodies[0]].is_movable())
        {
            islands.join(contact.bodies);
        }

        for index in 0..roster.actives.len() {
            let radius =
                roster.model(world, roster.actives[index].solid).map_or(0.0, |it| it.radius);
            let active = &mut roster.actives[index];
            let Some(body) = &mut active.body else { continue };
            let travel = solver.rigids[active.rigid].travel;
            let still =
                travel.linear.length() + travel.angular.length() * radius < STILL_SPEED * dt;
            let may_sleep = still && world.rules.settings().body_sleep;
            body.rest = if may_sleep { body.rest.saturating_add(1).min(delay) } else { 0 };
            let leader = islands.leader(active.rigid);
            islands.restless[leader] |= body.rest < delay;
        }
        for active in &mut roster.actives {
            let leader = islands.leader(active.rigid);
            if let Some(body) = active.body.as_mut().filter(|_| !islands.restless[leader]) {
                body.rest = Body::ASLEEP;
            }
        }
    }
}
