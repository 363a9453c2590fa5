//! Games described by calls, played as a binding plays them.

mod bad_input;
mod hooks;
mod matches;
#[path = "../../examples/scripted_match/reference.rs"]
mod reference;
mod rig;
