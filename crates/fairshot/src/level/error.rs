use std::fmt;
use std::path::PathBuf;

/// Why a level was refused. It prints as the file, the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelError {
    file: Option<PathBuf>,
    place: Option<Place>,
    cause: String,
}

/// Where in a level's source something is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Line(u32),
    /// A part of a glTF document, or a call to the builder.
    Item(String),
}

impl LevelError {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self { file: None, place: None, cause: cause.into() }
    }

    pub(super) fn in_file(self, file: &std::path::Path) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }
}

impl Place {
    pub(super) fn error(&self, cause: impl Into<String>) -> LevelError {
        LevelError { place: Some(self.clone()), ..LevelError::new(cause) }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(out, "line {line}"),
            Self::Item(item) => out.write_str(item),
        }
    }
}

impl fmt::Display for LevelError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(out, "{}: ", file.display())?;
        }
        if let Some(place) = &self.place {
            write!(out, "{place}: ")?;
        }
        out.write_str(&self.cause)
    }
}

impl std::error::Error for LevelError {}

/// What a level left out. Each cause is told once, so a thousand patches make one line.
#[derive(Debug, Default)]
pub(super) struct Warnings(Vec<Warning>);

#[derive(Debug)]
struct Warning {
    cause: &'static str,
    first: Place,
    repeats: usize,
}

impl Warnings {
    pub(super) fn add(&mut self, place: &Place, cause: &'static str) {
        match self.0.iter_mut().find(|warning| warning.cause == cause) {
            Some(warning) => warning.repeats += 1,
            None => self.0.push(Warning { cause, first: place.clone(), repeats: 0 }),
        }
    }

    /// Takes in the warnings of a file that is named at `place`.
    pub(super) fn absorb(&mut self, other: Self, place: &Place) {
        for Warning { cause, first, repeats } in other.0 {
            let place = Place::Item(format!("{place}, in that file: {first}"));
            (0..=repeats).for_each(|_| self.add(&place, cause));
        }
    }

    pub(super) fn into_lines(self) -> Vec<String> {
        let line = |Warning { cause, first, repeats }| match repeats {
            0 => format!("{first}: {cause}"),
            _ => format!("{first}: {cause} (and {repeats} more)"),
        };
        self.0.into_iter().map(line).collect()
    }
}
