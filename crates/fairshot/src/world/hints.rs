use std::sync::atomic::{AtomicU16, Ordering};

use super::EntityId;

/// As many as a tick goes back and forth between.
const SLOTS: usize = 256;

/// The rows in which entities were last found. Hooks ask for one entity many times over, and a
/// search is most of what that costs. A hint is checked before use, so it changes no answer.
pub(super) struct Hints([AtomicU16; SLOTS]);

impl Hints {
    pub fn new() -> Self {
        Self([const { AtomicU16::new(0) }; SLOTS])
    }

    #[inline]
    pub fn get(&self, id: EntityId) -> usize {
        self.slot(id).load(Ordering::Relaxed).into()
    }

    #[inline]
    pub fn set(&self, id: EntityId, row: usize) {
        self.slot(id).store(row as u16, Ordering::Relaxed);
    }

    #[inline]
    fn slot(&self, id: EntityId) -> &AtomicU16 {
        &self.0[usize::from(id.scattered()) % SLOTS]
    }
}
