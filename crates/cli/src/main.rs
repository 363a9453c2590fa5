//! The `fairshot` command.

fn main() {}
