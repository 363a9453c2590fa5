//! Text for C to read.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::sync::{Mutex, PoisonError};

/// A zero inside would end it early, so it is replaced.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// A copy that is never freed. It is for the names in a game's rules, of which there are few.
pub fn intern(name: &str) -> *const c_char {
    static NAMES: Mutex<BTreeMap<String, CString>> = Mutex::new(BTreeMap::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    match names.get(name) {
        Some(known) => known.as_ptr(),
        None => names.entry(name.to_owned()).or_insert(c_string(name)).as_ptr(),
    }
}
