use std::fmt::Display;
use std::ops::RangeInclusive;

/// Why a scene or a match was refused. The message says what to change.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LabError(String);

impl LabError {
    /// An error with this message.
    pub fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }
}

/// Refuses a value that is outside its range, or is NaN.
pub(crate) fn within<T: PartialOrd + Display>(
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, String> {
    match range.contains(&value) {
        true => Ok(value),
        false => Err(format!(
            "{value} is out of range; it must be from {} to {}",
            range.start(),
            range.end()
        )),
    }
}
