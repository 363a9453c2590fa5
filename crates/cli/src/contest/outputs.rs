//! Finds out before a match is played whether its results can be saved.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, bail};
use same_file::Handle;

use super::tables::cannot_write;

/// A flag, and the path that it was given.
pub type Named<'a> = (&'a str, Option<&'a Path>);

/// Opens each output without emptying it. Refuses one that is another output, or an input.
///
/// Keep the result until the files are written: closing a named pipe would end its reader.
pub fn claim<'a>(
    outputs: &[Named<'a>],
    inputs: &[Named<'a>],
) -> anyhow::Result<Vec<(&'a str, Handle)>> {
    let mut claimed = Vec::new();
    for &(flag, path) in inputs {
        let file = path.filter(|path| path.is_file()).and_then(|path| Handle::from_path(path).ok());
        claimed.extend(file.map(|file| (flag, file)));
    }
    for &(flag, path) in outputs {
        let Some(path) = path else { continue };
        let opened = File::options().write(true).create(true).truncate(false).open(path);
        let file = opened.and_then(Handle::from_file).with_context(|| cannot_write(path))?;
        if let Some((other, _)) = claimed.iter().find(|(_, other)| *other == file) {
            bail!("{other} and {flag} both name {}; give each its own file", path.display());
        }
        claimed.push((flag, file));
    }
    Ok(claimed)
}
