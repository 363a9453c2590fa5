//! Where a node keeps its server or client.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use fairshot::level::Level;
use fairshot_script::{Error, Fault, Game, Result};
use godot::prelude::*;

use crate::convert::present;
use crate::level::FairshotLevel;
use crate::rules::FairshotRulesCore;

/// A hook can call back into the node that is running it, so every borrow here may be refused.
pub struct Slot<T>(RefCell<Option<Running<T>>>);

struct Running<T> {
    peer: Rc<RefCell<T>>,
    /// The rules know these only by id.
    _hooks: Vec<Gd<RefCounted>>,
}

impl<T> Default for Slot<T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<T> Slot<T> {
    pub fn start(
        &self,
        rules: Option<Gd<FairshotRulesCore>>,
        level: Option<Gd<FairshotLevel>>,
        start: impl FnOnce(&Game, Arc<Level>) -> Result<T>,
    ) -> Result {
        if self.is_running() {
            return Err(Fault::Order.because("it is running already; stop it first"));
        }
        let (rules, level) = (present("the game", rules)?, present("the level", level)?);
        let rules = rules.bind();
        let peer = Rc::new(RefCell::new(start(&rules.game, level.bind().level.clone())?));
        self.0.replace(Some(Running { peer, _hooks: rules.hook_objects.clone() }));
        Ok(())
    }

    pub fn stop(&self) -> Result {
        self.with(|_| Ok(()))?;
        self.0.take();
        Ok(())
    }

    pub fn is_running(&self) -> bool {
        self.0.borrow().is_some()
    }

    pub fn with<R>(&self, act: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let stopped = || Fault::Order.because("it has not been started");
        let peer = self.downgrade().upgrade().ok_or_else(stopped)?;
        act(&mut *peer.try_borrow_mut().map_err(|_| busy())?)
    }

    pub fn downgrade(&self) -> Weak<RefCell<T>> {
        self.0.borrow().as_ref().map_or_else(Weak::new, |running| Rc::downgrade(&running.peer))
    }
}

pub fn busy() -> Error {
    Fault::Order.because("a hook may use only the world that it is given, and not its node")
}
