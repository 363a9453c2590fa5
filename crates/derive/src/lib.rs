//! The `Fields` derive macro. Use it through the `fairshot` crate.
