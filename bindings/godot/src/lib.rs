//! The native half of the Godot add-on: `fairshot-script` as Godot classes.
//!
//! The nodes, the resources and the walk over a scene are GDScript, in `addons/fairshot`.

mod client;
mod convert;
mod failure;
mod hooks;
mod level;
mod level_builder;
mod rules;
mod server;
mod slot;
mod utility;
mod world;

// SAFETY: the trait is unsafe because Godot could call the library from any thread, or free what
// it is using. Every class here is counted by reference, holds Godot's objects only by count or by
// id, and is confined to its thread by the `godot` crate's own checks, which are left on.
#[expect(unsafe_code)]
mod entry {
    use godot::init::{ExtensionLibrary, gdextension};

    struct Extension;

    #[gdextension(entry_symbol = fairshot_godot_init)]
    unsafe impl ExtensionLibrary for Extension {}
}
