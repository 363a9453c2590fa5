//! Prints the public API in a file of rustdoc's JSON, an item a line. `.ci/api` runs it.

use std::collections::HashSet;
use std::error::Error;

/// Traits that the compiler implements, and that no program should lean on.
const INCIDENTAL: [&str; 6] =
    ["::Freeze ", "::Unpin ", "::UnsafeUnpin ", "UnwindSafe ", "::StructuralPartialEq ", "Trivial"];

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: fairshot-api CRATE.json")?;
    let api = public_api::Builder::from_rustdoc_json(path).omit_blanket_impls(true).build()?;

    // An implementation's items follow from its trait, so its first line is enough.
    let mut implementations = HashSet::new();
    for item in api.items() {
        let line = item.to_string();
        let is_implementation = line.starts_with("impl") && line.contains(" for ");
        if is_implementation {
            implementations.insert(item.id());
        }
        let is_implied = item.parent_id().is_some_and(|parent| implementations.contains(&parent))
            && !line.starts_with("pub type");
        let is_incidental = is_implementation && INCIDENTAL.iter().any(|it| line.contains(it));
        if !is_implied && !is_incidental {
            println!("{line}");
        }
    }
    Ok(())
}
