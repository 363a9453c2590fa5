//! Calls into C, and the calls that come back from them.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use fairshot_script::{Hook, Script, Turn};

use super::{Handle, Result};
use crate::api::game::{FsHook, FsHooks};
use crate::api::handles::FsTurn;
use crate::api::result::FsResult;

// The turn that a panic interrupted. A panic must not unwind through its hook, which is C, so it
// waits here until that returns.
thread_local!(static BROKEN: Cell<Option<Turn>> = const { Cell::new(None) });

const HALF_DONE: &str = "a call from a hook was left half done";

pub struct Callbacks(pub FsHooks);

// SAFETY: the header says that hooks run on whichever thread calls a server or a client, so it is
// the caller who shares `user` between threads. Nothing here reads through it.
unsafe impl Send for Callbacks {}
// SAFETY: as above.
unsafe impl Sync for Callbacks {}

impl Callbacks {
    pub fn wanted(&self) -> Vec<Hook> {
        self.all().into_iter().filter_map(|(hook, function)| function.map(|_| hook)).collect()
    }

    fn all(&self) -> [(Hook, FsHook); 14] {
        let hooks = &self.0;
        [
            (Hook::Started, hooks.started),
            (Hook::Left, hooks.left),
            (Hook::Joined, hooks.joined),
            (Hook::ServerCommand, hooks.server_command),
            (Hook::Command, hooks.command),
            (Hook::BeforeMovement, hooks.before_movement),
            (Hook::Motor, hooks.motor),
            (Hook::AfterMovement, hooks.after_movement),
            (Hook::EndTick, hooks.end_tick),
            (Hook::Hit, hooks.hit),
            (Hook::Wall, hooks.wall),
            (Hook::BeforeDamage, hooks.before_damage),
            (Hook::Damaged, hooks.damaged),
            (Hook::Interest, hooks.interest),
        ]
    }
}

impl Script for Callbacks {
    fn run(&self, hook: Hook, turn: Turn) {
        if let Some((_, Some(function))) = self.all().into_iter().find(|it| it.0 == hook) {
            // SAFETY: the header asks that it can be called with `user` until `release` is.
            unsafe { function(FsTurn::of_generation(turn.0), self.0.user) };
        }
        if BROKEN.get() == Some(turn) {
            resume_unwind(Box::new(HALF_DONE));
        }
    }
}

impl Drop for Callbacks {
    fn drop(&mut self) {
        if let Some(release) = self.0.release {
            // SAFETY: it was given for this one call.
            unsafe { release(self.0.user) };
        }
    }
}

impl FsTurn {
    pub(crate) fn with<T>(self, act: impl FnOnce(Turn) -> fairshot_script::Result<T>) -> Result<T> {
        let turn = Turn(self.generation()?);
        if BROKEN.get() == Some(turn) {
            return Err(FsResult::ErrorPanic.because(HALF_DONE));
        }
        let result = catch_unwind(AssertUnwindSafe(|| act(turn))).unwrap_or_else(|panic| {
            BROKEN.set(Some(turn));
            resume_unwind(panic)
        });
        Ok(result?)
    }
}
