use std::path::Path;

use fairshot_transport::udp::Key;

use crate::HostingError;
use crate::error::read_text;

const KEY_VARIABLE: &str = "FAIRSHOT_KEY";

/// The key in this file, or with no file the one in `FAIRSHOT_KEY`, if that is set.
pub fn find_key(file: Option<&Path>) -> Result<Option<Key>, HostingError> {
    let (source, text) = match (file, std::env::var_os(KEY_VARIABLE)) {
        (Some(file), _) => (file.display().to_string(), read_text(file)?),
        (None, Some(text)) => (KEY_VARIABLE.to_owned(), text.to_string_lossy().into_owned()),
        (None, None) => return Ok(None),
    };
    text.parse().map(Some).map_err(|cause| HostingError::about(source, cause))
}
