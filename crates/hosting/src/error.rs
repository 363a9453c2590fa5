use std::fmt::Display;
use std::io::Read;
use std::path::Path;

/// Far more than any settings or key, so that a wrong file is refused at once.
const MAX_FILE_BYTES: u64 = 1 << 20;

/// Why a server did not start, or did not end well. It names the cause, and any file and line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct HostingError(String);

impl HostingError {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }

    pub(crate) fn about(subject: impl Display, cause: impl Display) -> Self {
        Self(format!("{subject}: {cause}"))
    }
}

pub(crate) fn read_text(path: &Path) -> Result<String, HostingError> {
    let refuse = |cause: &dyn Display| HostingError::about(path.display(), cause);
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).map_err(|cause| refuse(&cause))?;
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| refuse(&cause))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(refuse(&"the file is over the limit of 1 MiB"));
    }
    String::from_utf8(bytes).map_err(|_| refuse(&"this is not UTF-8; save the file as UTF-8"))
}
