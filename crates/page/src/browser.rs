//! All that passes between Rust and `site/page.js`.

#![expect(unsafe_code, reason = "a module cannot import or export a function without it")]

use std::time::Duration;

use fairshot_transport::{Connector, LinkState, MAX_PAYLOAD};

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    safe fn page_milliseconds() -> f64;
    safe fn page_is_hidden() -> bool;
    fn page_complain(text: *const u8, length: usize);
    fn page_report(json: *const u8, length: usize);
    safe fn link_open();
    safe fn link_state() -> u32;
    fn link_send(bytes: *const u8, length: usize);
    /// Writes at most `room` bytes, and says how many. It is negative if nothing has come.
    fn link_receive(bytes: *mut u8, room: usize) -> isize;
    safe fn link_close();
}

#[unsafe(no_mangle)]
extern "C" fn fairshot_step() {
    crate::page::step();
}

#[unsafe(no_mangle)]
extern "C" fn fairshot_leave() {
    crate::page::leave();
}

#[unsafe(no_mangle)]
extern "C" fn fairshot_report() {
    let json = crate::page::report().to_string();
    // SAFETY: the script only reads these bytes, during the call.
    unsafe { page_report(json.as_ptr(), json.len()) }
}

pub fn now() -> Duration {
    Duration::from_secs_f64(page_milliseconds() / 1000.0)
}

pub fn is_hidden() -> bool {
    page_is_hidden()
}

/// Shows this over the canvas.
pub fn complain(text: &str) {
    // SAFETY: the script only reads these bytes, during the call.
    unsafe { page_complain(text.as_ptr(), text.len()) }
}

/// The page's one connection to its server.
pub struct WebConnector(());

impl WebConnector {
    /// Starts to connect, in place of any earlier connection.
    pub fn open() -> Self {
        link_open();
        Self(())
    }
}

impl Connector for WebConnector {
    fn poll(&mut self, _: Duration, payload: &mut Vec<u8>) -> bool {
        payload.resize(MAX_PAYLOAD, 0);
        // SAFETY: the script writes only within these bytes, during the call.
        let length = unsafe { link_receive(payload.as_mut_ptr(), payload.len()) };
        usize::try_from(length).map(|length| payload.truncate(length)).is_ok()
    }

    fn send(&mut self, payload: &[u8]) {
        // SAFETY: the script only reads these bytes, during the call.
        unsafe { link_send(payload.as_ptr(), payload.len()) }
    }

    fn state(&self) -> LinkState {
        match link_state() {
            0 => LinkState::Connecting,
            1 => LinkState::Connected,
            _ => LinkState::Closed,
        }
    }

    fn close(&mut self) {
        link_close();
    }
}
