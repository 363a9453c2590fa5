//! How a call ends.

use std::ffi::c_char;

/// How a call ended. Every error is below zero, and has changed and written nothing unless it says
/// otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum FsResult {
    /// It was done.
    Ok = 0,
    /// No error, but there was nothing to give or to do: no packet is due, or a ray missed.
    None = 1,
    /// A pointer is null, text is not UTF-8, or a value is of the wrong type, is not finite or is
    /// out of range.
    ErrorArgument = -1,
    /// There is no entity, kind, field, weapon or message of that name or number.
    ErrorUnknown = -2,
    /// A handle is null or of another type, or what it named is gone.
    ErrorStale = -3,
    /// The call is not allowed now, or not in this hook.
    ErrorOrder = -4,
    /// A level or a weapon table was refused.
    ErrorFile = -5,
    /// A packet, token or socket was refused.
    ErrorNetwork = -6,
    /// A replay differed from the real tick. That tick has run, and no later one is verified.
    ErrorMismatch = -7,
    /// The object is in another call: on another thread, or the one that runs this hook.
    ErrorBusy = -8,
    /// A fault in Fairshot. The object that it happened in can now only be destroyed.
    ErrorPanic = -9,
}

/// The message of this thread's last error. It is never null, and is good until the next error.
#[unsafe(no_mangle)]
pub extern "C" fn fs_error_message() -> *const c_char {
    crate::boundary::last_message()
}
