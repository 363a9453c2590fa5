//! Reads and checks the keys of one part of a weapon, and words the refusals.

use std::fmt::Display;
use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::WeaponError;

pub(super) type Checked = Result<(), WeaponError>;
pub(super) type Value<'a> = Spanned<DeValue<'a>>;

/// A weapon, or a part of one such as its blast.
///
/// Each method overwrites a field if the file has its key, and then checks the field either way.
/// A weapon built in code is a section with no keys, so it meets the very same checks.
pub(super) struct Section<'a> {
    weapon: &'a str,
    /// The keys that lead here, each followed by a space.
    path: String,
    text: &'a str,
    written: Option<&'a Value<'a>>,
    known: Vec<&'static str>,
    /// How a file may leave out the key being read, for the message that refuses it.
    alternative: Option<&'static str>,
}

impl<'a> Section<'a> {
    pub(super) fn in_code(weapon: &'a str) -> Self {
        Self::new(weapon, "", None)
    }

    pub(super) fn new(weapon: &'a str, text: &'a str, written: Option<&'a Value<'a>>) -> Self {
        Self { weapon, path: String::new(), text, written, known: Vec::new(), alternative: None }
    }

    pub(super) fn number(
        &mut self,
        key: &'static str,
        field: &mut f32,
        range: RangeInclusive<f32>,
    ) -> Checked {
        let number = self.read(key).map_or(Some(*field), |value| Some(number(value)? as f32));
        // Adding zero turns −0 into 0, so that equal tables have equal bits.
        *field = number.filter(|number| range.contains(number)).ok_or_else(|| {
            self.refuse_value(key, *field, format!("from {} to {}", range.start(), range.end()))
        })? + 0.0;
        Ok(())
    }

    pub(super) fn count<T>(
        &mut self,
        key: &'static str,
        field: &mut T,
        range: RangeInclusive<T>,
    ) -> Checked
    where
        T: Copy + Display + PartialOrd + TryFrom<i64>,
    {
        let whole = |value| T::try_from(number(value).filter(|n| n.fract() == 0.0)? as i64).ok();
        let count = self.read(key).map_or(Some(*field), whole);
        *field = count.filter(|count| range.contains(count)).ok_or_else(|| {
            let allowed = format!("a whole number from {} to {}", range.start(), range.end());
            self.refuse_value(key, *field, allowed)
        })?;
        Ok(())
    }

    pub(super) fn flag(&mut self, key: &'static str, field: &mut bool) -> Checked {
        let flag = self.read(key).map_or(Some(*field), DeValue::as_bool);
        *field = flag.ok_or_else(|| self.refuse_value(key, *field, "true or false"))?;
        Ok(())
    }

    pub(super) fn choice<T: Copy + Display>(
        &mut self,
        key: &'static str,
        field: &mut T,
        choices: &[T],
    ) -> Checked {
        let Some(value) = self.read(key) else { return Ok(()) };
        *field = *choices.iter().find(|c| is_word(value, &c.to_string())).ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|choice| format!("\"{choice}\"")).collect();
            self.refuse_value(key, *field, format!("one of {}", words.join(", ")))
        })?;
        Ok(())
    }

    /// A field that the word `absent` empties, and that `read` reads and checks otherwise.
    pub(super) fn optional<T: Default>(
        &mut self,
        key: &'static str,
        field: &mut Option<T>,
        absent: &'static str,
        read: impl FnOnce(&mut Self, &'static str, &mut T) -> Checked,
    ) -> Checked {
        match self.read(key) {
            Some(value) if is_word(value, absent) => *field = None,
            Some(_) => _ = field.get_or_insert_default(),
            None => {}
        }
        self.alternative = self.written.and(Some(absent));
        let checked = field.as_mut().map_or(Ok(()), |value| read(self, key, value));
        self.alternative = None;
        checked
    }

    /// An optional part that has keys of its own.
    pub(super) fn part<T: Default>(
        &mut self,
        key: &'static str,
        field: &mut Option<T>,
        keys: fn(&mut Section, &mut T) -> Checked,
    ) -> Checked {
        self.optional(key, field, "none", |outer, key, part| {
            let written = outer.value(key);
            if written.is_some_and(|value| !value.get_ref().is_table()) {
                return Err(outer.refuse_value(key, "", "a table of keys"));
            }
            let path = format!("{}{key} ", outer.path);
            keys(&mut Section { path, ..Section::new(outer.weapon, outer.text, written) }, part)
        })
    }

    /// The value of a key that this section accepts, if the file has it.
    pub(super) fn read(&mut self, key: &'static str) -> Option<&'a DeValue<'a>> {
        if !self.known.contains(&key) {
            self.known.push(key);
        }
        self.value(key).map(Spanned::get_ref)
    }

    /// Refuses the first key in the file that nothing has read.
    pub(super) fn no_other_keys(&self) -> Checked {
        let keys = self.table().into_iter().flat_map(DeTable::keys);
        let unknown = keys.filter(|key| !self.known.contains(&key.get_ref().as_ref()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else { return Ok(()) };
        let (path, known) = (&self.path, self.known.join(", "));
        let fault = format!("an unknown {path}key {:?}; the keys are {known}", key.get_ref());
        Err(self.refuse(key.get_ref(), fault))
    }

    /// Says what is `allowed`. It quotes the file if that has the key, and `held` if not.
    pub(super) fn refuse_value(
        &self,
        key: &str,
        held: impl Display,
        allowed: impl Display,
    ) -> WeaponError {
        let quoted = |value: &Value| match value.get_ref() {
            DeValue::Table(_) => "as a table",
            DeValue::Array(_) => "as a list",
            _ => self.text.get(value.span()).unwrap_or_default(),
        };
        let shown = self.value(key).map(quoted).map_or_else(|| held.to_string(), str::to_owned);
        let is_literal = |text: &str| text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok();
        let in_quotes = self.value(key).and_then(|value| value.get_ref().as_str());
        let hint = if in_quotes.is_some_and(is_literal) { " in quotes" } else { "" };
        let or = self.alternative.map(|word| format!(", or {word:?}")).unwrap_or_default();
        self.refuse(key, format!("{}{key} {shown}{hint}; it must be {allowed}{or}", self.path))
    }

    /// Says that the weapon has this `fault`, on the line of `key` or else of the section.
    pub(super) fn refuse(&self, key: &str, fault: impl Display) -> WeaponError {
        self.refuse_at(self.value(key).or(self.written), fault)
    }

    /// Says that the weapon has this `fault`, on the section's first line.
    pub(super) fn refuse_whole(&self, fault: impl Display) -> WeaponError {
        self.refuse_at(self.written, fault)
    }

    fn refuse_at(&self, value: Option<&Value>, fault: impl Display) -> WeaponError {
        let offset = value.map(|value| value.span().start);
        WeaponError::new(format!("{:?} has {fault}", self.weapon)).at(self.text, offset)
    }

    fn table(&self) -> Option<&'a DeTable<'a>> {
        self.written?.get_ref().as_table()
    }

    fn value(&self, key: &str) -> Option<&'a Value<'a>> {
        self.table()?.get(key)
    }
}

fn number(value: &DeValue) -> Option<f64> {
    match value {
        DeValue::Integer(whole) => {
            i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64)
        }
        DeValue::Float(float) => float.as_str().parse().ok(),
        _ => None,
    }
}

fn is_word(value: &DeValue, word: &str) -> bool {
    value.as_str().is_some_and(|text| text.eq_ignore_ascii_case(word))
}
