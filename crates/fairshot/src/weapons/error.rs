use std::fmt;

/// Why weapon data was refused. It prints the file and line, where there are any, and the fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WeaponError {
    file: Option<String>,
    line: Option<usize>,
    message: String,
}

impl WeaponError {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { file: None, line: None, message: message.into() }
    }

    pub(super) fn in_file(self, file: &str) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }

    /// Blames the line of `text` that holds the byte at `offset`.
    pub(super) fn at(self, text: impl AsRef<[u8]>, offset: Option<usize>) -> Self {
        let bytes = text.as_ref().iter();
        let breaks_before = |offset| bytes.take(offset).filter(|&&b| b == b'\n').count();
        Self { line: offset.map(|offset| breaks_before(offset) + 1), ..self }
    }
}

impl fmt::Display for WeaponError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(out, "{file}:{line}: {}", self.message),
            (Some(file), None) => write!(out, "{file}: {}", self.message),
            (None, _) => out.write_str(&self.message),
        }
    }
}

impl std::error::Error for WeaponError {}
