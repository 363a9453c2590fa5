//! A hook in progress, as a script sees it.

mod actions;
mod scope;

use std::sync::atomic::{AtomicU64, Ordering};

use fairshot::world::{EntityId, World};
pub(crate) use scope::{Occasion, Scope};
use scoped_tls_hkt::scoped_thread_local;

use crate::{Contact, Error, Fault, Query, Result, Value, View, numbers};

// The turn of the hook that is running, and how many hooks deep that is.
scoped_thread_local!(static INNERMOST: (Turn, usize));
scoped_thread_local!(static mut SCOPE: for<'a> &'a mut (dyn Scope + 'a));

/// One call of a hook. It is only a number, so a script can keep it too long and come to no harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn(pub u64);

impl Turn {
    pub(crate) fn take(scope: &mut dyn Scope, play: impl FnOnce(Self)) {
        static TAKEN: AtomicU64 = AtomicU64::new(0);
        let turn = Self(TAKEN.fetch_add(1, Ordering::Relaxed) + 1);
        INNERMOST.set(&(turn, Self::innermost().1 + 1), || SCOPE.set(scope, || play(turn)));
    }

    fn innermost() -> (Self, usize) {
        if INNERMOST.is_set() { INNERMOST.with(|innermost| *innermost) } else { (Self(0), 0) }
    }

    fn with<T>(self, act: impl FnOnce(&mut dyn Scope) -> Result<T>) -> Result<T> {
        if !SCOPE.is_set() || Self::innermost().0 != self {
            return Err(Fault::Stale.because("this turn's hook is not the one that is running"));
        }
        SCOPE.with(|scope| act(scope))
    }

    fn with_world<T>(self, read: impl FnOnce(&World<'_>) -> Result<T>) -> Result<T> {
        self.with(|scope| read(scope.world().ok_or_else(|| misplaced("read the tick"))?))
    }

    /// Reads the state as it now is.
    pub fn read<T>(self, read: impl FnOnce(View<'_>) -> Result<T>) -> Result<T> {
        self.with(|scope| read(scope.view()))
    }

    /// One of the arguments that [`Hook`](crate::Hook) lists.
    pub fn argument(self, name: &str) -> Result<Value> {
        let unknown = || Fault::Unknown.because(format!("this hook has no argument {name:?}"));
        self.with(|scope| scope.argument(name).ok_or_else(unknown))
    }

    /// Changes one of the arguments that [`Hook`](crate::Hook) stars.
    pub fn set_argument(self, name: &str, value: Value) -> Result {
        self.with(|scope| scope.set_argument(name, value))
    }

    /// The name of the command that is being handled.
    pub fn command(self) -> Result<String> {
        self.with(|scope| {
            let command = scope.command().zip(scope.world());
            let described = command.and_then(|(command, world)| command.describe(world.rules()));
            described.map(|(name, _)| name.to_owned()).ok_or_else(|| misplaced("read a command"))
        })
    }

    /// One field of a player's input. It is `None` while their input is only a guess.
    pub fn input(self, player: u32, field: &str) -> Result<Option<Value>> {
        self.with_world(|world| Ok(world.input_value(numbers::player(player)?, field)?))
    }

    /// Whether this is the real tick, and not a client's prediction of it.
    pub fn is_server(self) -> Result<bool> {
        self.with_world(|world| Ok(world.is_server()))
    }

    /// Whether this side knows what an entity really does: the server of all, a client of its own.
    pub fn is_certain(self, entity: u32) -> Result<bool> {
        self.with_world(|world| Ok(world.is_certain(existing(world, entity)?)))
    }

    /// A number from 0 up to 1 that depends only on an entity, the tick and `ordinal`.
    pub fn roll(self, entity: u32, ordinal: u32) -> Result<f64> {
        self.with_world(|world| Ok(world.dice(existing(world, entity)?, ordinal).unit().into()))
    }

    /// As [`View::cast`], in the world as the player saw it when they aimed this command.
    pub fn cast_as_seen(self, query: &Query) -> Result<Option<Contact>> {
        self.with_world(|world| {
            query.cast(world.seen().ok_or_else(|| misplaced("read what a player saw"))?.space)
        })
    }
}

fn existing(world: &World<'_>, entity: u32) -> Result<EntityId> {
    Ok(View::new(world, None).entity(entity)?.id())
}

fn misplaced(action: &str) -> Error {
    Fault::Order.because(format!("this hook cannot {action}"))
}
