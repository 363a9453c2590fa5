//! What stands between C and safe Rust.

pub mod callbacks;
mod handles;
mod pointers;
mod scalars;
mod text;

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use fairshot_script::Fault;
pub use handles::{Handle, Owner};
pub use pointers::{In, Out};
pub(crate) use scalars::choices;
pub use scalars::{Flag, Raw};
pub use text::{c_string, intern};

use crate::api::result::FsResult;

thread_local!(static MESSAGE: RefCell<CString> = RefCell::default());

pub type Result<T = ()> = std::result::Result<T, Failure>;

/// Why a call does not end in `FS_OK`.
#[derive(Debug)]
pub struct Failure(FsResult, String);

/// Ends a call that has nothing to give.
pub const NOTHING: Failure = Failure(FsResult::None, String::new());

impl FsResult {
    pub(crate) fn because(self, message: impl ToString) -> Failure {
        Failure(self, message.to_string())
    }
}

impl<E: Into<fairshot_script::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        let error = error.into();
        let code = match error.fault {
            Fault::Argument => FsResult::ErrorArgument,
            Fault::Unknown => FsResult::ErrorUnknown,
            Fault::Stale => FsResult::ErrorStale,
            Fault::Order => FsResult::ErrorOrder,
            Fault::File => FsResult::ErrorFile,
            Fault::Network => FsResult::ErrorNetwork,
            Fault::Mismatch => FsResult::ErrorMismatch,
        };
        Self(code, error.message)
    }
}

/// Runs the body of an exported function.
pub fn call(body: impl FnOnce() -> Result) -> FsResult {
    // Whatever a panic interrupts is marked as broken by `Owner::with` or `FsTurn::with`.
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(FsResult::ErrorPanic.because(format!("a fault in Fairshot: {text}")))
    });
    let Err(Failure(code, message)) = result else { return FsResult::Ok };
    if code != FsResult::None {
        // This fails only on a thread that is ending.
        _ = MESSAGE.try_with(|last| last.replace(c_string(&message)));
    }
    code
}

pub fn last_message() -> *const c_char {
    static EMPTY: c_char = 0;
    MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(&EMPTY)
}

pub fn bad_argument(message: impl ToString) -> Failure {
    FsResult::ErrorArgument.because(message)
}
