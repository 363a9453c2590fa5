//! The version of the TOML files that users keep. Only Fairshot's own crates may use this.

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

/// What a file with no `format` key is, for ever, and so far the only one.
const FORMAT: &str = "1";

/// What is wrong with a file.
pub struct Fault {
    /// Where, in bytes.
    pub offset: usize,
    /// Why.
    pub cause: String,
}

impl From<toml::de::Error> for Fault {
    fn from(error: toml::de::Error) -> Self {
        Self {
            offset: error.span().map_or(0, |span| span.start),
            cause: error.message().to_owned(),
        }
    }
}

/// Reads a file's text. Its format is checked first, since a later one explains any other fault.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Fault> {
    let mut document = DeTable::parse(text)?;
    take_format(&mut document, text)?;
    Ok(T::deserialize(Deserializer::from(document))?)
}

/// Checks the `format` key, and removes it. A table of that name is the file's own.
pub(crate) fn take_format(document: &mut Spanned<DeTable<'_>>, text: &str) -> Result<(), Fault> {
    let table = document.get_mut();
    let Some(format) = table.get("format").filter(|it| !it.get_ref().is_table()) else {
        return Ok(());
    };
    if !matches!(format.get_ref(), DeValue::Integer(number) if number.as_str() == FORMAT) {
        let given = &text[format.span()];
        let cause = format!("the file is in format {given}, and this release reads only {FORMAT}");
        return Err(Fault { offset: format.span().start, cause });
    }
    table.remove("format");
    Ok(())
}
