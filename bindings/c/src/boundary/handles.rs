//! Handles, and the table of what they name.
//!
//! A handle is its type above a generation, and no generation is given out twice. A call takes its
//! object out of the table while it runs, so no lock is held over a hook and nothing can deadlock.

use std::any::Any;
use std::collections::BTreeMap;
use std::mem::replace;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fairshot::level::Level;
use fairshot_script::{Client, Game, Server};

use super::{Failure, Result};
use crate::api::handles::{FsBuilder, FsClient, FsGame, FsLevel, FsServer, FsTurn};
use crate::api::level::Steps;
use crate::api::result::FsResult;

/// At a hundred million hooks a second, these last for twenty years.
const GENERATION_BITS: u32 = 56;

type Object = Box<dyn Any + Send>;

enum Slot {
    Ready(Object),
    Busy,
    Broken,
}

fn table() -> MutexGuard<'static, BTreeMap<u64, Slot>> {
    static TABLE: Mutex<BTreeMap<u64, Slot>> = Mutex::new(BTreeMap::new());
    // Each change to the table is a single step, so a panic cannot leave one half made.
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub trait Handle: Copy {
    const TYPE: u64;
    const NAME: &str;

    fn from_id(id: u64) -> Self;

    fn id(self) -> u64;

    fn of_generation(generation: u64) -> Self {
        Self::from_id(Self::TYPE << GENERATION_BITS | generation)
    }

    fn is_of_type(self) -> bool {
        self.id() >> GENERATION_BITS == Self::TYPE
    }

    fn generation(self) -> Result<u64> {
        if !self.is_of_type() {
            let flaw = if self.id() == 0 { "null" } else { "of another type" };
            return Err(FsResult::ErrorStale.because(format!("the {} is {flaw}", Self::NAME)));
        }
        Ok(self.id() & ((1 << GENERATION_BITS) - 1))
    }
}

/// A handle of something in the table.
pub trait Owner: Handle {
    type Owned: Any + Send;

    fn create(object: Self::Owned) -> Self {
        static GENERATIONS: AtomicU64 = AtomicU64::new(1);
        let handle = Self::of_generation(GENERATIONS.fetch_add(1, Ordering::Relaxed));
        table().insert(handle.id(), Slot::Ready(Box::new(object)));
        handle
    }

    fn with<T>(self, act: impl FnOnce(&mut Self::Owned) -> Result<T>) -> Result<T> {
        let mut object = {
            let mut table = table();
            let slot = find(&mut table, self)?;
            match replace(slot, Slot::Busy) {
                Slot::Ready(object) => object,
                other => {
                    *slot = other;
                    return Err(unusable::<Self>(slot));
                }
            }
        };
        let mut loan = Loan { id: self.id(), returned: Slot::Broken };
        let result = act(object.downcast_mut().expect("a handle's type is its object's"));
        loan.returned = Slot::Ready(object);
        result
    }

    /// Unlike `with`, this never makes another thread's call fail.
    fn copy(self) -> Result<Self::Owned>
    where
        Self::Owned: Clone,
    {
        match find(&mut table(), self)? {
            Slot::Ready(it) => Ok(it.downcast_ref().cloned().expect("a handle's type is its own")),
            other => Err(unusable::<Self>(other)),
        }
    }

    fn destroy(self) -> Result {
        let mut table = table();
        if let slot @ Slot::Busy = find(&mut table, self)? {
            return Err(unusable::<Self>(slot));
        }
        let object = table.remove(&self.id());
        // In this order, since dropping hooks calls C, which may call back.
        drop((table, object));
        Ok(())
    }
}

/// Refills a slot when its call ends, by a return or by a panic.
struct Loan {
    id: u64,
    returned: Slot,
}

impl Drop for Loan {
    fn drop(&mut self) {
        table().insert(self.id, replace(&mut self.returned, Slot::Broken));
    }
}

fn find<H: Handle>(table: &mut BTreeMap<u64, Slot>, handle: H) -> Result<&mut Slot> {
    handle.generation()?;
    let gone = || FsResult::ErrorStale.because(format!("the {} has been destroyed", H::NAME));
    table.get_mut(&handle.id()).ok_or_else(gone)
}

fn unusable<H: Handle>(slot: &Slot) -> Failure {
    let name = H::NAME;
    if let Slot::Busy = slot {
        let cause = "is in another call: on another thread, or the one that runs this hook";
        return FsResult::ErrorBusy.because(format!("the {name} {cause}"));
    }
    FsResult::ErrorPanic.because(format!("an earlier fault broke the {name}; destroy it"))
}

macro_rules! handles {
    ($($type:literal $name:literal $handle:ident $(owns $owned:ty)?;)*) => {$(
        impl Handle for $handle {
            const TYPE: u64 = $type;
            const NAME: &str = $name;

            fn from_id(id: u64) -> Self {
                Self { id }
            }

            fn id(self) -> u64 {
                self.id
            }
        }

        $(impl Owner for $handle {
            type Owned = $owned;
        })?
    )*};
}

handles! {
    1 "builder" FsBuilder owns Steps;
    2 "level" FsLevel owns Arc<Level>;
    3 "game" FsGame owns Game;
    4 "server" FsServer owns Server;
    5 "client" FsClient owns Client;
    6 "turn" FsTurn;
}
