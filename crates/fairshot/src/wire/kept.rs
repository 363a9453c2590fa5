use std::collections::VecDeque;

use crate::world::{State, Tick};

/// Snapshots in order of tick, kept as bases and for drawing. Their memory is reused.
#[derive(Default)]
pub(crate) struct KeptStates {
    states: VecDeque<State>,
    spare: Vec<State>,
}

impl KeptStates {
    /// Two seconds at the default rate. A link that is down for longer starts again with no base.
    const LIMIT: usize = 64;

    /// Keeps a copy of `state`, and returns it.
    pub fn keep(&mut self, state: &State) -> &mut State {
        if self.states.len() == Self::LIMIT {
            self.spare.extend(self.states.pop_front());
        }
        let mut copy = self.spare.pop().unwrap_or_else(|| State::new(state.rules(), state.tick()));
        copy.clone_from(state);
        let index = self.states.partition_point(|kept| kept.tick() - state.tick() < 0);
        self.states.insert(index, copy);
        &mut self.states[index]
    }

    pub fn get(&self, tick: Tick) -> Option<&State> {
        self.states.iter().find(|state| state.tick() == tick)
    }

    pub fn newest(&self) -> Option<&State> {
        self.states.back()
    }

    /// The last state at or before `tick` and the one after it, or the nearest one twice.
    pub fn around(&self, tick: Tick) -> Option<(&State, &State)> {
        let after = self.states.partition_point(|state| state.tick() - tick <= 0);
        let from = self.states.get(after.saturating_sub(1))?;
        Some((from, self.states.get(after).unwrap_or(from)))
    }

    pub fn drop_before(&mut self, tick: Tick) {
        while self.states.len() > 1 && self.states[0].tick() - tick < 0 {
            self.spare.extend(self.states.pop_front());
        }
    }
}
