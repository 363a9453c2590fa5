//! Reading the text files that users write.

use std::io::Read;
use std::path::Path;

use crate::LabError;

/// The text of a file of at most `limit` bytes, which is a whole number of MiB.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String, LabError> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|it| it.take(limit + 1).read_to_end(&mut bytes));
    read.map_err(|cause| LabError::new(format!("{name}: {cause}")))?;
    check_size(&bytes, limit, &name)?;
    String::from_utf8(bytes).map_err(|error| {
        let offset = error.utf8_error().valid_up_to();
        error_at(&name, error.as_bytes(), offset, "this is not UTF-8; save the file as UTF-8")
    })
}

pub(crate) fn check_size(text: &[u8], limit: u64, name: &str) -> Result<(), LabError> {
    if text.len() as u64 > limit {
        return Err(LabError::new(format!("{name}: it is over the limit of {} MiB", limit >> 20)));
    }
    Ok(())
}

pub(crate) fn error_at(name: &str, text: &[u8], offset: usize, cause: &str) -> LabError {
    let line = text.iter().take(offset).filter(|byte| **byte == b'\n').count() + 1;
    LabError::new(format!("{name}:{line}: {cause}"))
}
