//! Fairshot's C interface. `write-header` makes `include/fairshot.h` from `api`, comments and all.
//!
//! Every pointer arrives as an `In` or an `Out`, every enum as a `Raw` and every `bool` as a `Flag`.
//! Only C can make those, so the functions of `api` are safe Rust, and `boundary` does the rest.

// Exporting a function counts as unsafe.
#![allow(unsafe_code)]
#![deny(clippy::undocumented_unsafe_blocks)]

pub mod api;
mod boundary;
#[cfg(test)]
mod tests;
