use crate::level::LevelError;
use crate::level::error::Place;

/// Reads the words, numbers and strings of a `.map`, and knows its line.
///
/// The parser says what it wants next, because `{` opens a brush but also starts the name of a
/// texture such as `{grate`.
pub(super) struct Scanner<'text> {
    rest: &'text str,
    line: u32,
}

impl<'text> Scanner<'text> {
    pub(super) fn new(text: &'text str) -> Self {
        Self { rest: text, line: 1 }
    }

    /// The place of whatever comes next.
    pub(super) fn place(&mut self) -> Place {
        self.skip_blanks();
        Place::Line(self.line)
    }

    pub(super) fn peek(&mut self) -> Option<char> {
        self.skip_blanks();
        self.rest.chars().next()
    }

    /// Takes `mark` if it comes next.
    pub(super) fn accept(&mut self, mark: char) -> bool {
        let found = self.peek() == Some(mark);
        if found {
            self.take(mark.len_utf8());
        }
        found
    }

    pub(super) fn expect(&mut self, mark: char) -> Result<(), LevelError> {
        if self.accept(mark) { Ok(()) } else { Err(self.unexpected(&format!("`{mark}`"))) }
    }

    /// Takes `keyword` if it comes next, in any case.
    pub(super) fn accept_keyword(&mut self, keyword: &str) -> bool {
        let found = self.next_token().eq_ignore_ascii_case(keyword);
        if found {
            self.take(keyword.len());
        }
        found
    }

    pub(super) fn accept_number(&mut self) -> Option<f64> {
        let token = self.next_token();
        let number = token.parse().ok()?;
        self.take(token.len());
        Some(number)
    }

    pub(super) fn finite_number(&mut self) -> Result<f64, LevelError> {
        match self.next_token().parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(self.accept_number().unwrap_or(number)),
            _ => Err(self.unexpected("a number")),
        }
    }

    /// A quoted string, or else everything up to the next space.
    pub(super) fn word(&mut self, wanted: &str) -> Result<&'text str, LevelError> {
        match self.peek() {
            None => Err(self.unexpected(wanted)),
            Some('"') => self.quoted(wanted),
            Some(_) => {
                Ok(self.take(self.rest.find(char::is_whitespace).unwrap_or(self.rest.len())))
            }
        }
    }

    pub(super) fn quoted(&mut self, wanted: &str) -> Result<&'text str, LevelError> {
        if !self.accept('"') {
            return Err(self.unexpected(wanted));
        }
        let rest = self.rest;
        // `\"` is a quote inside the string, except at the end of a line, where it is the end
        // of a Windows path.
        let is_escaped = |at: usize| {
            rest[..at].ends_with('\\')
                && !rest[at + 1..].trim_start_matches([' ', '\t']).starts_with(['\r', '\n'])
        };
        let end = rest
            .match_indices(['"', '\r', '\n'])
            .find(|&(at, mark)| mark != "\"" || !is_escaped(at));
        match end {
            Some((at, "\"")) => Ok(&self.take(at + 1)[..at]),
            _ => Err(Place::Line(self.line).error("a string has no closing quote")),
        }
    }

    pub(super) fn unexpected(&mut self, wanted: &str) -> LevelError {
        /// Enough to find the spot, without printing a whole binary file.
        const SHOWN_CHARACTERS: usize = 24;
        let place = self.place();
        let found: String =
            self.rest.chars().take_while(|c| !c.is_whitespace()).take(SHOWN_CHARACTERS).collect();
        match found.as_str() {
            "" => place.error(format!("expected {wanted}, but the file ends; is it truncated?")),
            _ => place.error(format!("expected {wanted}, but found `{}`", found.escape_debug())),
        }
    }

    fn next_token(&mut self) -> &'text str {
        self.skip_blanks();
        let ends_token = |c: char| c.is_whitespace() || "()[]{}/".contains(c);
        &self.rest[..self.rest.find(ends_token).unwrap_or(self.rest.len())]
    }

    fn skip_blanks(&mut self) {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            let comment_end = if self.rest.starts_with("//") || self.rest.starts_with(';') {
                self.rest.find(['\r', '\n'])
            } else if self.rest.starts_with("/*") {
                self.rest.find("*/").map(|at| at + 2)
            } else {
                return;
            };
            self.take(comment_end.unwrap_or(self.rest.len()));
        }
    }

    fn take(&mut self, length: usize) -> &'text str {
        let (taken, rest) = self.rest.split_at(length);
        let bytes = self.rest.as_bytes();
        let ends_line = |&at: &usize| {
            bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
        };
        self.line += (0..length).filter(ends_line).count() as u32;
        self.rest = rest;
        taken
    }
}
