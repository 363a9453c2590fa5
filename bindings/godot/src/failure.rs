//! How a refused call reaches GDScript, which has no exceptions: as an error in Godot's log, with
//! the script's stack, and as a code or a zero.

use std::cell::RefCell;

use fairshot_script::{Error, Fault, Result};
pub use godot::global::Error as Code;
use godot::prelude::*;

thread_local! {
    /// How many calls have been refused, and why the last was.
    pub static REFUSALS: RefCell<(i64, String)> = RefCell::default();
}

/// For a call that gives nothing else.
pub fn code(call: impl FnOnce() -> Result) -> Code {
    call().map_or_else(report, |()| Code::OK)
}

/// For a call that gives a value. A refusal gives null, 0, false or something empty.
pub fn or_zero<T: Default>(call: impl FnOnce() -> Result<T>) -> T {
    call().map_err(report).unwrap_or_default()
}

pub fn report(error: Error) -> Code {
    godot::global::push_error(&[format!("Fairshot: {error}").to_variant()]);
    REFUSALS.with_borrow_mut(|refusals| *refusals = (refusals.0 + 1, error.message));
    match error.fault {
        Fault::Argument => Code::ERR_INVALID_PARAMETER,
        Fault::Unknown | Fault::Stale => Code::ERR_DOES_NOT_EXIST,
        Fault::Order => Code::ERR_UNAVAILABLE,
        Fault::File => Code::ERR_PARSE_ERROR,
        Fault::Network => Code::ERR_CONNECTION_ERROR,
        Fault::Mismatch => Code::ERR_INVALID_DATA,
    }
}
