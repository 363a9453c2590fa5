use std::collections::VecDeque;
use std::sync::Arc;

use crate::world::{Rules, State, Tick};

/// Snapshots in order of tick, kept for drawing. Their memory is reused.
#[derive(Default)]
pub(crate) struct KeptStates {
    states: VecDeque<State>,
    spare: Vec<State>,
}

impl KeptStates {
    /// Two seconds at the default rate, for a client that takes packets but draws no frames.
    const LIMIT: usize = 64;

    /// Adds the state of `tick`, or makes it anew. `build` is also given the state before it.
    pub fn build(
        &mut self,
        rules: &Arc<Rules>,
        tick: Tick,
        build: impl FnOnce(&mut State, Option<&State>),
    ) {
        let index = self.states.partition_point(|kept| kept.tick() - tick < 0);
        let is_kept = self.states.get(index).is_some_and(|kept| kept.tick() == tick);
        let used = if is_kept { self.states.remove(index) } else { self.spare.pop() };
        let mut state = used.unwrap_or_else(|| State::new(rules, tick));
        state.tick = tick;
        build(&mut state, self.before(tick));
        self.states.insert(index, state);
        if self.states.len() > Self::LIMIT {
            self.spare.extend(self.states.pop_front());
        }
    }

    pub fn before(&self, tick: Tick) -> Option<&State> {
        self.states.iter().rfind(|state| state.tick() - tick < 0)
    }

    pub fn after(&self, tick: Tick) -> Option<&State> {
        self.states.iter().find(|state| state.tick() - tick > 0)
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
